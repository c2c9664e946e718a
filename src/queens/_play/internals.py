"""Access to the private parts of states, views, moves, games and pads, for the other packages."""

from collections.abc import Iterable

from queens._engine.board import Board, Position
from queens._engine.dealing import DealRecord
from queens._engine.turn import Turn
from queens._model.moves import Meld, Move, TakeOrLay, TakePile
from queens._play.game import Game
from queens._play.pad_entries import Entry
from queens._play.public_fields import PublicFields
from queens._play.score_pad import ScorePad
from queens._play.state import GameState, PlayerView, view_of
from queens._variant.variant import Variant


def turn_of(source: GameState | PlayerView) -> Turn:
    """The turn of the seat to move. A view must be that seat's."""
    return source._turn if isinstance(source, GameState) else source._own_turn()


def view_after(view: PlayerView, move: TakeOrLay) -> PlayerView:
    """Like `preview`, but without checking the move."""
    return view_of(view._own_turn().after(move))


def board_of(source: PublicFields) -> Board:
    return source._board


def hand_of(view: PlayerView) -> bytes:
    return view._hand


def codes_of(move: Meld | TakePile) -> bytes:
    return move._codes


def position_of(state: GameState) -> Position:
    """All that a state holds, secrets included. `state_at` makes a state from it."""
    return state._position


def first_deal_of(state: GameState) -> DealRecord | None:
    return state._first_deal


def entries_of(pad: ScorePad) -> tuple[Entry, ...]:
    return tuple(line.entry for line in pad._lines)


def carried_over(pad: ScorePad) -> tuple[int, ...]:
    return pad._after(0).scores


def first_round_of(pad: ScorePad) -> int:
    return pad._first_round


def blank_pad(variant: Variant, scores: Iterable[int] | None, round_number: int) -> ScorePad:
    """Like `ScorePad`, but without checking the variant, which a saved pad may fail."""
    pad = object.__new__(ScorePad)
    pad._start(variant, scores, round_number)
    return pad


def with_entry(pad: ScorePad, entry: Entry) -> ScorePad:
    """Like `add`, but it accepts a round that breaks a rule, which a saved pad may hold."""
    return pad._then(entry, must_be_possible=False)


def with_move(game: Game, move: Move) -> Game:
    """Like `apply`, but without checking the move, which in a saved game may be refused now."""
    return game._then(move)


def last_move_of(game: Game) -> Move:
    return game._steps[-1].move
