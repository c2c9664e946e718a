"""A turn at a table where users' rules may refuse moves."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from queens._engine.asking import refusals
from queens._engine.board import Board
from queens._engine.turn import M, Turn
from queens._model.moves import Move
from queens._model.names import one_line
from queens._model.refusals import Fault, Reason
from queens._variant.rule import Rule

if TYPE_CHECKING:
    from queens import PlayerView


class Objection(NamedTuple):
    rule: Rule
    sentence: str
    ahead: bool = False  # Whether it is to what would have to follow the move.

    def fault(self) -> Fault:
        details = {"rule": self.rule.name, "sentence": one_line(self.sentence)}
        return Fault(Reason.HOUSE_RULE, **details, **({"ahead": True} if self.ahead else {}))


class Ruling(NamedTuple):
    """What the rules make of the moves that the options allow."""

    moves: tuple[Move, ...]  # those that are left
    refused: dict[Move, Objection]
    gave_way: tuple[Objection, ...]  # of each rule that refused all that was left, and was skipped


class HouseTurn(Turn):
    """The rules filter the options' moves in their order. One that would leave none is skipped."""

    __slots__ = ("_ruling", "_view_of", "view")

    def __init__(
        self,
        board: Board,
        hand: bytes,
        hand_sizes: tuple[int, ...],
        stock_size: int,
        view_of: Callable[[Turn], PlayerView],
    ) -> None:
        """Rules are written against the public view, which `view_of` makes of a turn."""
        super().__init__(board, hand, hand_sizes, stock_size)
        self._view_of = view_of
        self._ruling: Ruling | None = None
        # A rule that asked its view for the legal moves would otherwise be asking itself.
        plain = board._replace(round=board.round.options_alone or board.round)
        self.view = view_of(Turn(plain, hand, hand_sizes, stock_size))

    def legal_moves(self) -> tuple[Move, ...]:
        return self.ruling().moves

    def fault(self, move: Any) -> Fault | None:
        return super().fault(move) or self._house_fault(move)

    def ruling(self) -> Ruling:
        """Worked out once."""
        if self._ruling is None:
            self._ruling = self._work_out_ruling()
        return self._ruling

    def _work_out_ruling(self) -> Ruling:
        return self.filtered()

    def filtered(self) -> Ruling:
        """Each rule in turn judges the moves that are left, as they stand."""
        moves = super().legal_moves()
        refused: dict[Move, Objection] = {}
        gave_way: tuple[Objection, ...] = ()
        for rule in self.rulebook.refusers:
            if not (sentences := refusals(rule, self.view, moves)):
                continue
            if len(sentences) == len(moves):
                gave_way += (Objection(rule, sentences[0]),)
            else:
                refused |= {moves[place]: Objection(rule, why) for place, why in sentences.items()}
                moves = tuple([move for place, move in enumerate(moves) if place not in sentences])
        return Ruling(moves, refused, gave_way)

    def _house_fault(self, move: Move) -> Fault | None:
        # Ask about this move alone first. Only if a rule objects do the others matter, as a rule
        # that refuses them all is skipped.
        if self._ruling is None and self._passes_alone(move):
            return None
        refused = self.ruling().refused
        return refused[move].fault() if refused and move in refused else None

    def _passes_alone(self, move: Move) -> bool:
        """Whether one of the options' moves is legal whatever the rules say of the others."""
        return not any(refusals(rule, self.view, (move,)) for rule in self.rulebook.refusers)

    def _sifted(self, moves: list[M]) -> list[M]:
        return [move for move in super()._sifted(moves) if not self._house_fault(move)]

    def _at(self, board: Board, hand: bytes, hand_sizes: tuple[int, ...]) -> Self:
        return type(self)(board, hand, hand_sizes, self.stock_size, self._view_of)
