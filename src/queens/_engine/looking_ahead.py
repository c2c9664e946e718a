"""A turn at a table where some rule looks ahead, so that no move leads into a corner.

A corner is a position from which the turn cannot be ended without such a rule giving way.
"""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from queens._engine.discarding import discards
from queens._engine.house import HouseTurn, Objection, Ruling
from queens._engine.mover import Foreseeable
from queens._engine.restrictions import restricted
from queens._model.moves import Discard, Move

# The search of one decision stops after this many positions, and keeps the moves that it has not
# decided. A position counts once more for every ten moves that it has, as they take the time.
# A saved game may hold such a move, so the limit, the counting and the order can never change.
MOST_POSITIONS = 2_000
_MOVES_A_POSITION = 10


class CarefulTurn(HouseTurn):
    """Once the rules have filtered the moves, those that lead into a corner go too."""

    __slots__ = ()

    def can_end_at_once(self) -> bool:
        """Whether the hand is empty, or has a discard that no rule objects to."""
        return not self.hand or any(
            not restricted(self, move) and self._passes_alone(move) for move in discards(self)
        )

    def _work_out_ruling(self) -> Ruling:
        ruling, search = self.filtered(), _Search()
        search.count(ruling)
        corners: dict[Move, Objection] = {}
        for move in ruling.moves:
            if isinstance(move, Foreseeable) and (objection := search.corner(self, (move,))):
                corners[move] = objection._replace(ahead=True)
        if len(corners) in (0, len(ruling.moves)):
            return ruling
        moves = tuple([move for move in ruling.moves if move not in corners])
        return Ruling(moves, ruling.refused | corners, ruling.gave_way)

    def _passes_alone(self, move: Move) -> bool:
        if not super()._passes_alone(move):
            return False
        # The search would keep such a move too, whether or not it got as far as that one.
        return not isinstance(move, Foreseeable) or self.after(move).can_end_at_once()


class _Search:
    """Depth first, in the order of the legal moves."""

    def __init__(self) -> None:
        self._positions_left = MOST_POSITIONS
        self._found: dict[Hashable, Objection | None] = {}

    def count(self, ruling: Ruling) -> None:
        self._positions_left -= (len(ruling.moves) + len(ruling.refused)) // _MOVES_A_POSITION

    def corner(self, before: CarefulTurn, line: tuple[Any, ...]) -> Objection | None:
        """What would have to give way after the last move of a line, however the turn went on."""
        if self._positions_left <= 0:
            return None
        self._positions_left -= 1
        turn = before.after(line[-1])
        if turn.can_end_at_once():
            return None
        if (key := _likeness(turn, line)) not in self._found:
            self._found[key] = self._corner_beyond(turn, line)
        return self._found[key]

    def _corner_beyond(self, turn: CarefulTurn, line: tuple[Move, ...]) -> Objection | None:
        ruling = turn.filtered()
        self.count(ruling)
        for objection in ruling.gave_way:
            if objection.rule in turn.rulebook.lookers:
                return objection
        if any(isinstance(move, Discard) for move in ruling.moves):
            return None
        first = None
        for lay in ruling.moves:
            if not (later := self.corner(turn, (*line, lay))):
                return None
            first = first or later
        return first


def _likeness(turn: CarefulTurn, line: tuple[Move, ...]) -> Hashable:
    """Equal for two lines whose ends no rule could tell apart, but by the order of their lays."""
    board = turn.board
    moves = None if board.history is None else frozenset(Counter(line).items())
    return turn.table.sets, board.taken, board.known[board.to_move], moves
