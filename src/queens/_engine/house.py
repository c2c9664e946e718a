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
        """The rules are asked once, however often the answer is needed."""
        if self._ruling is None:
            self._ruling = self._filtered(super().legal_moves())
        return self._ruling

    def _filtered(self, moves: tuple[Move, ...]) -> Ruling:
        refused: dict[Move, Objection] = {}
        gave_way: list[Objection] = []
        for rule in self.rulebook.refusers:
            sentences = refusals(rule, self.view, moves)
            if len(sentences) == len(moves):
                gave_way.append(Objection(rule, sentences[0]))
            elif sentences:
                refused |= {moves[place]: Objection(rule, why) for place, why in sentences.items()}
                moves = tuple([move for place, move in enumerate(moves) if place not in sentences])
        return Ruling(moves, refused, tuple(gave_way))

    def _house_fault(self, move: Move) -> Fault | None:
        # Only a move that some rule objects to depends on what else could be played.
        if self._ruling is None and not self._is_objected_to(move):
            return None
        if (objection := self.ruling().refused.get(move)) is None:
            return None
        rule, sentence = objection
        return Fault(Reason.HOUSE_RULE, rule=rule.name, sentence=one_line(sentence))

    def _is_objected_to(self, move: Move) -> bool:
        return any(refusals(rule, self.view, (move,)) for rule in self.rulebook.refusers)

    def _sifted(self, moves: list[M]) -> list[M]:
        return [move for move in super()._sifted(moves) if not self._house_fault(move)]

    def _at(self, board: Board, hand: bytes, hand_sizes: tuple[int, ...]) -> Self:
        return type(self)(board, hand, hand_sizes, self.stock_size, self._view_of)
