"""A turn at a table where users' rules may refuse moves."""

from typing import Any, Self

from queens._engine.asking import is_objected_to
from queens._engine.board import Board
from queens._engine.looking_ahead import LookAhead, ViewOf
from queens._engine.mover import M
from queens._engine.ruling import Ruling, filtered
from queens._engine.turn import Turn
from queens._model.moves import Move
from queens._model.refusals import Fault


class HouseTurn(Turn):
    """The options' moves, less those that a rule refuses or that would lead into a corner."""

    __slots__ = ("_plain", "_ruling", "_view_of", "view")

    def __init__(
        self,
        board: Board,
        hand: bytes,
        hand_sizes: tuple[int, ...],
        stock_size: int,
        view_of: ViewOf,
    ) -> None:
        """Rules are written against the public view, which `view_of` makes of a turn."""
        Turn.__init__(self, board, hand, hand_sizes, stock_size)
        self._view_of = view_of
        self._ruling: Ruling | None = None
        # Rules see the turn under the options alone, or asking for its moves would never end.
        self._plain = Turn(board.without_rules(), hand, hand_sizes, stock_size)
        self.view = view_of(self._plain)

    def legal_moves(self) -> tuple[Move, ...]:
        return self.ruling().moves

    def fault(self, move: Any) -> Fault | None:
        return self._plain.fault(move) or self._house_fault(move)

    def ruling(self) -> Ruling:
        """Worked out once."""
        if self._ruling is None:
            ruling = filtered(self.rulebook.refusers, self.view)
            if self.rulebook.lookers:
                ruling = self._look_ahead().without_corners(ruling)
            self._ruling = ruling
        return self._ruling

    def _house_fault(self, move: Move) -> Fault | None:
        if self._ruling is None and self._passes_alone(move):
            return None
        refused = self.ruling().refused
        return refused[move].fault() if refused and move in refused else None

    def _passes_alone(self, move: Move) -> bool:
        """A shortcut. Where a rule objects the other moves matter too, as it may be skipped."""
        if is_objected_to(self.rulebook.refusers, self.view, move):
            return False
        return not self.rulebook.lookers or self._look_ahead().needs_no_search(move)

    def _look_ahead(self) -> LookAhead:
        return LookAhead(self.rulebook, self._plain, self._view_of)

    def _sifted(self, moves: list[M]) -> list[M]:
        return [move for move in super()._sifted(moves) if not self._house_fault(move)]

    def _at(self, board: Board, hand: bytes, hand_sizes: tuple[int, ...]) -> Self:
        return type(self)(board, hand, hand_sizes, self.stock_size, self._view_of)
