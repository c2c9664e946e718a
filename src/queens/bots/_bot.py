"""The `Bot` protocol, `RandomBot`, and what the bots share: seeds, lines and `DeckFacts`."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple, Protocol, TypeAlias, cast, final

from queens._engine.board import GAME_OVER, PLAY
from queens._engine.rulebook import SLOTS, Rulebook
from queens._model.arguments import as_tuple, check_instance
from queens._model.chance import derived_seed, to_seed
from queens._model.codes import distinct
from queens._model.errors import QueensError, quoted
from queens._model.moves import Lay, Move
from queens._play.internals import board_of, view_after
from queens._play.state import PlayerView
from queens._variant.variant import Variant


class Bot(Protocol):
    """Any object that picks a move from a view. A class need not inherit from this one."""

    def choose(self, view: PlayerView, /) -> Move:
        """Return one of ``view.legal_moves()``. The view is that of the seat to move."""
        ...


@final
class RandomBot:
    """Picks a legal move at random, each with the same chance.

    Args:
        seed: Decides every choice. By default the seed is random.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._rng = bot_rng(seed)

    def choose(self, view: PlayerView) -> Move:
        """Return a legal move. The view must be that of the seat to move."""
        check_on_turn(view)
        return self._rng.choice(view.legal_moves())


def check_on_turn(view: PlayerView) -> None:
    """Check that `view` is the view of the seat to move, in a match that is not over."""
    board = board_of(check_instance("view", view, PlayerView))
    if board.phase is GAME_OVER:
        raise QueensError("The match is over, so there is no move to choose.")
    if board.phase is PLAY and not view.hand_sizes[board.to_move]:
        raise QueensError("This preview has emptied the hand, so there is no move to choose.")
    if view.seat != board.to_move:
        whose = "a spectator" if view.seat is None else f"seat {view.seat}"
        raise QueensError(
            f"Seat {view.to_move} is to move, but this is the view of {whose}. "
            "Give the bot state.view(state.to_move)."
        )


# A line of play: moves that a seat makes one after another. It is a draw, or lays and a discard.
Line: TypeAlias = tuple[Move, ...]


class LineFollower:
    """Remembers the line that a bot has begun, so that it plans a turn's lays only once."""

    def __init__(self) -> None:
        self._planned: list[tuple[PlayerView, Move]] = []

    def next_move(self, view: PlayerView, choose_line: Callable[[PlayerView], Line]) -> Move:
        check_on_turn(view)
        for expected, move in self._planned:
            if view == expected:
                return move
        line = choose_line(view)
        planned = [(view, line[0])]
        for lay, next_move in pairwise(line):
            planned.append((view_after(planned[-1][0], cast(Lay, lay)), next_move))
        self._planned = planned
        return line[0]


def bot_rng(seed: int | None) -> Random:
    """A bot's random number generator. It is independent of a match that has the same seed."""
    return Random(derived_seed(to_seed(seed), "bot"))


def bot_seed(match_seed: int, seat: int) -> int:
    """The seed for the bot in one seat of a match."""
    return derived_seed(match_seed, f"bot/{seat}")


BotFactory: TypeAlias = Callable[[int], Bot]  # Makes a bot from a seed.


def check_bot_factory(name: str, value: object) -> BotFactory:
    """Check that the argument called `name` can be used as a `BotFactory`, and return it."""
    if not callable(value):
        raise QueensError(
            f"{name} must make a bot from a seed, as the class HeuristicBot does, "
            f"and {quoted(value)} does not."
        )
    return value


def factories_by_seat(variant: Variant, bots: Any) -> tuple[BotFactory, ...]:
    """A factory for each seat. `bots` is one factory, or a list with one for each side or seat."""
    given = (bots,) if callable(bots) or hasattr(bots, "choose") else as_tuple("bots", bots)
    factories = tuple(check_bot_factory("bots", factory) for factory in given)
    if len(factories) not in (1, variant.side_count, variant.players):
        raise QueensError(
            f"There are {len(factories)} bots. Give one for all, or one for each of the "
            f"{variant.side_count} sides or {variant.players} seats."
        )
    return factories * (variant.players // len(factories))


class DeckFacts(NamedTuple):
    """What a player knows about the deck before the deal."""

    # The average value of a card. The bots measure points in these "average cards", so that their
    # constants suit any table of values.
    average_value: float
    typical_card: int  # The card whose value is nearest to the average.
    wild_share: float  # The fraction of the deck that is wild.
    card_count: tuple[int, ...]  # By slot, how many cards of the deck belong there.
    highest_value: tuple[int, ...]  # By slot, the highest value among those cards.


@lru_cache(maxsize=64)
def deck_facts(rulebook: Rulebook) -> DeckFacts:
    deck, values = rulebook.deck, rulebook.values
    playable = distinct(rulebook.without_aside(deck))
    values_by_slot = [
        [values[card] for card in playable if rulebook.slot_of[card] == slot] for slot in SLOTS
    ]
    # Even if no card has a value there is still a round to win, so the unit must not be 0.
    average = rulebook.value(deck) / len(deck) or 1.0
    return DeckFacts(
        average_value=average,
        typical_card=min(playable, key=lambda card: abs(values[card] - average)),
        wild_share=len(rulebook.wilds_in(deck)) / len(deck),
        card_count=tuple(map(deck.translate(rulebook.to_slots).count, SLOTS)),
        highest_value=tuple(max(slot_values, default=0) for slot_values in values_by_slot),
    )
