"""`HeuristicBot`: a club player's rules of thumb."""

from random import Random
from typing import TypeAlias, final

from queens._engine.board import DRAW, PLAY, movers_table
from queens._model.cards import CARDS
from queens._model.moves import Discard, Move
from queens._play.view import PlayerView
from queens.bots._bot import check_on_turn, dice
from queens.bots._discarding import discard_costs
from queens.bots._drawing import best_draw
from queens.bots._laying import Plan, first_plan
from queens.bots._lore import Lore, lore_of
from queens.bots._pace import pace_of
from queens.bots._playing import lays_for

# Moves that a seat makes one after another: a draw, or some lays and the discard.
Line: TypeAlias = tuple[Move, ...]
# By card, a number too small to do more than settle a tie between discards.
Whims: TypeAlias = tuple[float, ...]

_LARGEST_WHIM = 1e-6


@final
class HeuristicBot:
    """Plays by rules of thumb, worked out from the variant's values and options.

    It gets dear cards down early, saves wilds for going out, takes the pile when that pays, and
    discards what is of least use to itself and to the next player.

    Args:
        seed: Settles ties between discards. By default, fresh randomness.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._whims = whims_from(dice(seed))

    def choose(self, view: PlayerView) -> Move:
        """A legal move for the seat to move, whose view this must be."""
        check_on_turn(view)
        return advice(view, lore_of(view._board.round.rules), self._whims)[0]


def whims_from(dice: Random) -> Whims:
    return tuple(dice.random() * _LARGEST_WHIM for _ in CARDS)


def advice(view: PlayerView, lore: Lore, whims: Whims) -> Line:
    board = view._board
    if board.phase is DRAW:
        return (best_draw(view, lore),)
    if board.phase is not PLAY:
        return view.legal_moves()
    pace = pace_of(view, lore)
    plan = first_plan(board.round.rules, movers_table(board), view._hand)
    plan = lays_for(view, lore, plan, pace)
    if not plan.hand:
        return plan.moves
    return (*plan.moves, ranked_discards(view, lore, plan, pace, whims)[0])


def ranked_discards(
    view: PlayerView, lore: Lore, plan: Plan, pace: int, whims: Whims
) -> list[Discard]:
    """The legal discards after `plan`, the best first."""
    costs = discard_costs(view, lore, plan, pace)
    costs.sort(key=lambda entry: entry[0] + whims[entry[1].card._code])
    return [move for _, move in costs]
