"""The search that keeps a player out of corners.

A corner is a position from which the turn cannot be ended without a rule that looks ahead giving
way. The turns here are those that the rules see, under the options alone.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

from queens._engine.asking import is_objected_to
from queens._engine.discarding import discards
from queens._engine.laying import lays
from queens._engine.mover import FORESEEN, Lay
from queens._engine.restrictions import restricted
from queens._engine.rulebook import Rulebook
from queens._engine.ruling import Objection, Ruling, filtered
from queens._engine.turn import Turn
from queens._model.moves import Discard, Move

if TYPE_CHECKING:
    from queens import PlayerView

ViewOf: TypeAlias = Callable[[Turn], "PlayerView"]

# The search of one decision stops after this many positions, and keeps the moves that it has not
# decided. A position counts once more for every ten cards and lays in it, as they take the time.
# A saved game may hold such a move, so the limit, the counting and the order can never change.
MOST_POSITIONS = 2_000
_SIZE_OF_A_POSITION = 10


class LookAhead:
    """The search of one decision: depth first, in the order of the legal moves."""

    __slots__ = ("_found", "_positions_left", "_rulebook", "_start", "_view_of")

    def __init__(self, rulebook: Rulebook, start: Turn, view_of: ViewOf) -> None:
        self._rulebook, self._start, self._view_of = rulebook, start, view_of
        self._positions_left = MOST_POSITIONS
        self._found: dict[Hashable, Objection | None] = {}

    def without_corners(self, ruling: Ruling) -> Ruling:
        self._positions_left -= len(ruling.moves) // _SIZE_OF_A_POSITION
        corners: dict[Move, Objection] = {}
        undecided = []
        for move in ruling.moves:
            if type(move) not in FORESEEN:
                continue
            if objection := self._corner(self._start, (move,)):
                corners[move] = objection._replace(ahead=True)
            elif self._positions_left <= 0:
                undecided.append(move)
        if not (corners or undecided):
            return ruling
        if len(corners) == len(ruling.moves):  # As a rule does, the look-ahead then gives way.
            return ruling._replace(gave_way=(*ruling.gave_way, corners[ruling.moves[0]]))
        moves = tuple([move for move in ruling.moves if move not in corners])
        return Ruling(moves, ruling.refused | corners, ruling.gave_way, tuple(undecided))

    def needs_no_search(self, move: Any) -> bool:
        """Whether a move is sure to be kept, whether or not the search would get as far as it."""
        return type(move) not in FORESEEN or self._can_end_at_once(self._start.after(move))

    def _corner(self, before: Turn, line: tuple[Any, ...]) -> Objection | None:
        """What would have to give way after the last move of a line, however the turn went on."""
        if self._positions_left <= 0:
            return None
        turn = before.after(line[-1])
        self._positions_left -= 1 + len(turn.hand) // _SIZE_OF_A_POSITION
        return None if self._can_end_at_once(turn) else self._beyond(turn, line)

    def _can_end_at_once(self, turn: Turn) -> bool:
        return not turn.hand or any(self._unopposed(turn, discards(turn)))

    def _beyond(self, turn: Turn, line: tuple[Move, ...]) -> Objection | None:
        possible = lays(turn.rulebook, turn.table.wants, turn.hand)
        self._positions_left -= len(possible) // _SIZE_OF_A_POSITION
        if self._positions_left <= 0:
            return None
        # While any move is unopposed no rule gives way, so the others can wait until needed.
        unopposed = self._unopposed(turn, possible)
        if first := next(unopposed, None):
            onward: Iterable[Move] = chain([first], unopposed)
        else:
            ruling = filtered(self._rulebook.refusers, self._view_of(turn))
            onward = ruling.moves
            for objection in ruling.gave_way:
                if objection.rule in self._rulebook.lookers:
                    return objection
            if any(isinstance(move, Discard) for move in onward):
                return None
        found = None
        for lay in onward:
            if (key := _likeness(turn, (*line, lay))) not in self._found:
                self._found[key] = self._corner(turn, (*line, lay))
            if not self._found[key]:
                return None
            found = found or self._found[key]
        return found

    def _unopposed(self, turn: Turn, moves: Iterable[Move]) -> Iterator[Move]:
        """Of moves that the basic rules allow, those that no restriction and no rule objects to."""
        rules, view = self._rulebook.refusers, self._view_of(turn)
        for move in moves:
            if not (restricted(turn, move) or is_objected_to(rules, view, move)):
                yield move


def _likeness(before: Turn, line: tuple[Move, ...]) -> Hashable:
    """Equal for two lines whose ends no rule could tell apart, but by the order of their lays."""
    if before.board.history is not None:
        return frozenset(Counter(line).items())
    _, sets = before.cards_after(line[-1])
    return None if isinstance(line[0], Lay) else line[0], sets
