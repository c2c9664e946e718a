"""Going through a history, to find where it disagrees with the table."""

from typing import assert_never

from queens._engine.board import PLAY, Board
from queens._engine.tableau import closed_sets
from queens._model.codes import JOKER, SINGLE, encode, holds, without
from queens._model.history import Played
from queens._model.moves import Deal, Discard, Draw, LayOff, Meld, Move, Pass, TakePile, TakeTop


class Replay:
    """Goes through a history, tracking what it implies. Each method returns a problem, or None."""

    def __init__(self, board: Board) -> None:
        self.board, self.rulebook = board, board.round.rulebook
        self.is_complete = True
        self.time = _time(0, has_drawn=False)
        self.pile = b""  # The top of the pile, as far as the moves have shown it.
        self.taken: bytes | None = None  # By `TakeTop` in this turn. None if the draw is left out.
        # By side, the cards on the table that no move has laid yet.
        self.unexplained = [b"".join(sets) for sets in board.sets()]
        self.maybe_laid = 0  # How many of those a move may have laid, without saying which.
        # The turns that ended with a pass, and whose lays may so have been taken back.
        passes = [played.turn for played in board.history or () if isinstance(played.move, Pass)]
        self.passed = set(passes if board.round.has_opening_minimum else ())
        # Seats take turns, so any one turn shows which seat had every other.
        first = board.history[0] if board.history and not board.in_play else None
        self.first_seat = first.seat - first.turn if first else board.to_move - board.turns_played

    def add(self, played: Played) -> str | None:
        move, took, players = played.move, encode(played.took), len(self.board.known)
        if isinstance(move, Deal) or not isinstance(move, Move):
            return "is no move of a turn"
        if played.seat != (seat := (self.first_seat + played.turn) % players):
            return f"is by seat {played.seat}, but turn {played.turn} was seat {seat}'s"
        count = 1 if isinstance(move, TakeTop) else 0
        if not isinstance(move, TakePile) and len(took) != count:
            return f"takes {'one card' if count else 'nothing'} from the pile"
        if isinstance(move, Pass) and self.time == _time(played.turn, has_drawn=False):
            self.time += 1  # A pass may come before the draw.
        is_draw = isinstance(move, Draw | TakeTop | TakePile)
        if not self._advance_to(_time(played.turn, has_drawn=not is_draw)):
            return "is out of order"
        match move:
            case Draw() | TakeTop():
                self._tick(taken=took)
                return self._take(took)
            case TakePile():
                self._tick(taken=b"")
                top, self.pile = self.pile[-1:], self.pile[:-1]
                if not top:
                    self.maybe_laid += 1
                return self._lay(played, move._codes + top) or self._take(took)
            case Meld() | LayOff():
                slot, cards = self.board.placement(move)
                sets = self.board.tableau_of(seat).sets
                in_slot = [sets[slot], *closed_sets(sets, slot)]
                if not (any(holds(laid, cards) for laid in in_slot) or played.turn in self.passed):
                    return "is not among its side's sets"
                return self._lay(played, cards)
            case Discard():
                self._tick(taken=None)
                self.pile += SINGLE[move.card._code]
            case Pass():
                self._tick(taken=None)
            case _:
                assert_never(move)
        return None

    def finish(self) -> str | None:
        board = self.board
        # A round can end before or after the draw, and its board no longer says which.
        has_drawn = board.phase is PLAY if board.in_play else self.time % 2 == 1
        if not self._advance_to(_time(board.turns_played, has_drawn)):
            return f"goes on past this position, which is in turn {board.turns_played}"
        was_reshuffled = board.round.reshuffled and self.pile.endswith(board.pile)
        if not (board.pile.endswith(self.pile) or was_reshuffled):
            return "leaves cards on top of the pile that differ from those in pile"
        taken = b"" if board.taken is None else SINGLE[board.taken]
        if board.in_play and self.taken not in (None, taken):
            return "and taken disagree on this turn's draw"
        left = b"".join(self.unexplained)
        banked = left.count(JOKER) if self.rulebook.banks_jokers else 0
        self.is_complete &= len(left) - banked <= self.maybe_laid
        return None

    def _tick(self, taken: bytes | None) -> None:
        self.time += 1
        self.taken = taken

    def _advance_to(self, time: int) -> bool:
        """False if that time has passed. Anything may have happened in a gap before it."""
        if time > self.time:
            self.is_complete = False
            self.time = time
            self.pile, self.taken = b"", None
        return time == self.time

    def _take(self, cards: bytes) -> str | None:
        if not (self.pile.endswith(cards) or cards.endswith(self.pile)):
            return "took cards that the pile did not hold"
        self.pile = self.pile[: max(0, len(self.pile) - len(cards))]
        return None

    def _lay(self, played: Played, cards: bytes) -> str | None:
        if played.turn in self.passed:
            self.maybe_laid += len(cards)
            return None
        side = self.rulebook.side_of[played.seat]
        if not holds(self.unexplained[side], cards):
            return "is not among its side's sets"
        self.unexplained[side] = without(self.unexplained[side], cards)
        return None


def _time(turn: int, has_drawn: bool) -> int:
    """A clock that goes up by one with each draw and each end of a turn."""
    return 2 * turn + (1 if has_drawn else 0)
