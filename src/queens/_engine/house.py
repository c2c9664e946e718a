"""A turn at a table where users' rules may refuse moves."""

from typing import Any, ClassVar

from queens._engine.asking import one_line, refusals
from queens._engine.board import Board, Round
from queens._engine.turn import M, Turn
from queens._model.moves import Move
from queens._model.refusals import Fault, Reason
from queens._variant.rule import Rule

# The moves that are left, each refused move with its rule and sentence, and who gave way.
Ruling = tuple[tuple[Move, ...], tuple[tuple[Move, Rule, str], ...], tuple[Rule, ...]]


class HouseTurn(Turn):
    """The rules filter the options' moves in their order. One that would leave none is skipped."""

    __slots__ = ("_ruling", "view")

    # Makes a `PlayerView`. Views live above the engine, so a subclass there supplies it.
    make_view: ClassVar[Any]

    def __init__(
        self, board: Board, hand: bytes, hand_sizes: tuple[int, ...], stock_size: int
    ) -> None:
        Turn.__init__(self, board, hand, hand_sizes, stock_size)
        self._ruling: Ruling | None = None
        # The rules see the mover's view under the options alone. This is `_replace`, done quickly.
        round = tuple.__new__(Round, (self.rulebook.options_alone, *board.round[1:]))
        plain = tuple.__new__(Board, (round, *board[1:]))
        self.view = self.make_view(plain, board.to_move, hand, hand_sizes, stock_size)

    def legal_moves(self) -> tuple[Move, ...]:
        moves, _, _ = self._ruling or self._ask_about_all()
        return moves

    def gave_way(self) -> tuple[Rule, ...]:
        _, _, rulebook = self._ruling or self._ask_about_all()
        return rulebook

    def fault(self, move: Any) -> Fault | None:
        return Turn.fault(self, move) or self._house_fault(move)

    def _sifted(self, moves: list[M]) -> list[M]:
        return [move for move in Turn._sifted(self, moves) if not self._house_fault(move)]

    def _ask_about_all(self) -> Ruling:
        moves, view = Turn.legal_moves(self), self.view
        refused: tuple[tuple[Move, Rule, str], ...] = ()
        gave_way: tuple[Rule, ...] = ()
        for rule in self.rulebook.refusers:
            if not (sentences := refusals(rule, view, moves)):
                continue
            if len(sentences) == len(moves):
                gave_way += (rule,)
            else:
                refused += tuple([(moves[place], rule, why) for place, why in sentences.items()])
                moves = tuple([move for place, move in enumerate(moves) if place not in sentences])
        self._ruling = moves, refused, gave_way
        return self._ruling

    def _house_fault(self, move: Move) -> Fault | None:
        # Only a move that some rule objects to depends on what else could be played.
        if self._ruling is None and not self._is_objected_to(move):
            return None
        _, refused, _ = self._ruling or self._ask_about_all()
        for other, rule, sentence in refused:
            if other == move:
                return Fault(Reason.HOUSE_RULE, rule=rule.name, sentence=one_line(sentence))
        return None

    def _is_objected_to(self, move: Move) -> bool:
        return any(refusals(rule, self.view, (move,)) for rule in self.rulebook.refusers)
