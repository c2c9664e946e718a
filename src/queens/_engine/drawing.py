"""The three ways to start a turn."""

from functools import cache
from itertools import combinations

from queens._engine.board import Board, movers_table
from queens._engine.rulebook import WILD_SET, Rulebook
from queens._engine.table import Table, new_set_fault, wild_card_fault
from queens._model.codes import decode, holds
from queens._model.errors import Reason
from queens._model.moves import Draw, Move, TakePile, TakeTop
from queens._variant.options import TakePileRule, TakeTopRule

_NO_TOP, _ANY_TOP, _LONE_CARD, _WILD_UPCARD = TakeTopRule
_NO_PILE, _NATURAL_PAIR, _PAIR_OR_WILD = TakePileRule
_DRAW: tuple[Move, ...] = (Draw(),)
_DRAW_OR_TAKE: tuple[Move, ...] = (Draw(), TakeTop())


def draws(board: Board, hand: bytes) -> tuple[Move, ...]:
    rules, top = board.round.rules, board.pile[-1]
    moves = _DRAW if _top_fault(rules, board) else _DRAW_OR_TAKE
    matching = hand.translate(None, rules.strangers_to[rules.slot_of[top]])
    if len(matching) >= 2 and not _pile_fault(rules, board):
        table = movers_table(board)
        for pair in dict.fromkeys(combinations(matching, 2)):
            move = _take_pile(pair)
            if not _pair_fault(rules, table, top, move._codes):
                moves += (move,)
    return moves


def take_top_fault(board: Board, hand: bytes, move: TakeTop) -> Reason | None:
    return _top_fault(board.round.rules, board)


def take_pile_fault(board: Board, hand: bytes, move: TakePile) -> Reason | None:
    rules = board.round.rules
    if reason := _pile_fault(rules, board):
        return reason
    if not holds(hand, move._codes):
        return Reason.NOT_IN_HAND
    return _pair_fault(rules, movers_table(board), board.pile[-1], move._codes)


def can_restock(board: Board) -> bool:
    round = board.round
    return round.reshuffled < round.rules.variant.reshuffles and len(board.pile) >= 2


def _top_fault(rules: Rulebook, board: Board) -> Reason | None:
    variant = rules.variant
    if variant.take_top is _NO_TOP:
        return Reason.TAKE_TOP_NOT_ALLOWED
    if variant.first_turn_from_stock and board.turn < variant.players:
        return Reason.FIRST_TURN_FROM_STOCK
    if variant.take_top is _LONE_CARD and len(board.pile) > 1:
        return Reason.NOT_LONE_CARD
    if variant.take_top is _WILD_UPCARD and (board.turn or board.pile[-1] not in rules.wilds):
        return Reason.NOT_WILD_UPCARD
    return None


def _pile_fault(rules: Rulebook, board: Board) -> Reason | None:
    variant = rules.variant
    if variant.take_pile is _NO_PILE:
        return Reason.TAKE_PILE_NOT_ALLOWED
    if variant.first_turn_from_stock and board.turn < variant.players:
        return Reason.FIRST_TURN_FROM_STOCK
    if variant.take_pile_needs_opening and not movers_table(board).wants.opened:
        return Reason.PILE_NEEDS_OPENING
    return None


def _pair_fault(rules: Rulebook, table: Table, top: int, pair: bytes) -> Reason | None:
    slot = rules.slot_of[top]
    laid, opened = table.sets[slot], table.wants.opened
    others = pair.translate(None, rules.cards_of[slot])
    # In place of one natural of the top card's rank, some variants take one wild.
    if others and not (
        rules.variant.take_pile is _PAIR_OR_WILD and len(others) == 1 and others in rules.wilds
    ):
        return Reason.PILE_NEEDS_PAIR
    if len(laid) < 3:
        return new_set_fault(rules, 3 if slot == WILD_SET else len(others), opened)
    return wild_card_fault(rules, laid, opened) if others else None


@cache  # There are only 1,431 pairs.
def _take_pile(pair: tuple[int, int]) -> TakePile:
    return TakePile(decode(pair))
