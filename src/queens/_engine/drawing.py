"""The three ways to start a turn."""

from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from queens._engine.board import Board
from queens._engine.mover import Mover
from queens._engine.rulebook import WILD_SET, Rulebook
from queens._engine.table import Table, new_set_fault, wild_card_fault
from queens._model.cards import CARDS
from queens._model.codes import SINGLE, decode
from queens._model.moves import Draw, Move, TakePile, TakeTop
from queens._model.refusals import Fault, Reason

_DRAW: tuple[Move, ...] = (Draw(),)
_DRAW_OR_TAKE: tuple[Move, ...] = (Draw(), TakeTop())
_NOT_WILD_UPCARD = Fault(Reason.NOT_WILD_UPCARD)  # Made once, as nearly every turn meets it.


def draws(mover: Mover) -> tuple[Move, ...]:
    rules, board = mover.rules, mover.board
    moves = _DRAW_OR_TAKE if rules.has_take_top and not take_top_fault(mover) else _DRAW
    if rules.has_take_pile:
        top = board.pile[-1]
        useful = mover.hand.translate(None, rules.no_use_for_pile[rules.slot_of[top]])
        if len(useful) >= 2 and not _pile_fault(mover):
            for pair in map(bytes, dict.fromkeys(combinations(useful, 2))):
                if _matches(rules, top, pair) and not _three_fault(rules, mover.table, top, pair):
                    moves += (_take_pile(pair),)
    return moves


def take_top_fault(mover: Mover, move: TakeTop | None = None) -> Fault | None:
    rules, board = mover.rules, mover.board
    if not rules.has_take_top:
        return Fault(Reason.TAKE_TOP_NOT_ALLOWED)
    if _must_draw_from_stock(mover):
        return Fault(Reason.FIRST_TURN_FROM_STOCK)
    if rules.always_gives_top:
        return None
    if rules.gives_lone_card:
        return Fault(Reason.NOT_LONE_CARD) if len(board.pile) > 1 else None
    is_wild_upcard = board.turn == 0 and board.pile[-1] in rules.wilds
    return None if is_wild_upcard else _NOT_WILD_UPCARD


def take_pile_fault(mover: Mover, move: TakePile) -> Fault | None:
    rules, top, pair = mover.rules, mover.board.pile[-1], move._codes
    if fault := _top_fault(mover) or _pile_fault(mover) or mover.lacks(pair):
        return fault
    if not _matches(rules, top, pair):
        return no_pair_fault(mover)
    return _three_fault(rules, mover.table, top, pair)


def no_pair_fault(mover: Mover) -> Fault:
    """Why a hand that holds no two cards to match it cannot take the pile."""
    rules, (sets, wants), top = mover.rules, mover.table, mover.board.pile[-1]
    if top in rules.wilds:
        pair = "any_pair" if rules.pair_takes_wild else "two_wilds"
    else:
        claim = claim_on_pile(rules, sets[rules.slot_of[top]], wants.opened)
        pair = "pair_or_wild" if claim.by_wild else "natural_pair"
    needs_pair = Fault(Reason.PILE_NEEDS_PAIR, card=CARDS[top], pair=pair)
    return _top_fault(mover) or _pile_fault(mover) or needs_pair


def _top_fault(mover: Mover) -> Fault | None:
    """What no two cards could get past. A player hears this first, as nothing else would help."""
    rules, (sets, wants), top = mover.rules, mover.table, mover.board.pile[-1]
    if not rules.has_take_pile:
        return None
    if top not in rules.wilds:
        return _set_fault(rules, sets[rules.slot_of[top]], 0, wants.opened)
    if rules.pair_takes_wild:
        stopped = all(_set_fault(rules, laid, 1, opened=True) for laid in sets[:WILD_SET])
        return Fault(Reason.PILE_STOPPED, card=CARDS[top]) if stopped else None
    if not rules.variant.wild_sets:
        return Fault(Reason.WILD_SETS_NOT_ALLOWED, card=CARDS[top])
    return _set_fault(rules, sets[WILD_SET], 3, wants.opened)


class Claim(NamedTuple):
    """Whether a side could take a pile that has a natural on top."""

    by_pair: bool
    by_wild: bool  # Whether a wild would do for one of that pair.


@lru_cache(maxsize=1 << 12)
def claim_on_pile(rules: Rulebook, laid: bytes, opened: bool) -> Claim:
    """The claim of a side whose set of that natural's rank holds `laid`."""
    may_take = rules.has_take_pile and not _unopened_fault(rules, opened)
    return Claim(
        by_pair=may_take and not _set_fault(rules, laid, 0, opened),
        by_wild=rules.wild_takes_pile and not _set_fault(rules, laid, 1, opened),
    )


def can_restock(board: Board) -> bool:
    round = board.round
    return round.reshuffled < round.rules.variant.reshuffles and len(board.pile) >= 2


def turns_left(mover: Mover) -> int:
    """How many more turns the round can be counted on to last, if nobody goes out."""
    turns = mover.rules.variant.turn_limit - mover.board.turn - 1
    return turns if can_restock(mover.board) else min(turns, mover.stock_size)


def _pile_fault(mover: Mover) -> Fault | None:
    rules = mover.rules
    if not rules.has_take_pile:
        return Fault(Reason.TAKE_PILE_NOT_ALLOWED)
    if _must_draw_from_stock(mover):
        return Fault(Reason.FIRST_TURN_FROM_STOCK)
    return _unopened_fault(rules, mover.table.wants.opened)


def _must_draw_from_stock(mover: Mover) -> bool:
    variant = mover.rules.variant
    return variant.first_turn_from_stock and mover.board.turn < variant.players


def _unopened_fault(rules: Rulebook, opened: bool) -> Fault | None:
    if rules.variant.take_pile_needs_opening and not opened:
        return Fault(Reason.PILE_NEEDS_OPENING)
    return None


def _matches(rules: Rulebook, top: int, pair: bytes) -> bool:
    slot = rules.slot_of[top]
    if slot == WILD_SET and rules.pair_takes_wild:
        return rules.slot_of[pair[0]] == rules.slot_of[pair[1]] != WILD_SET
    others = pair.translate(None, rules.cards_of[slot])
    # In place of one natural of the top card's rank, some variants take one wild.
    return not others or (rules.wild_takes_pile and len(others) == 1 and others in rules.wilds)


def _three_fault(rules: Rulebook, table: Table, top: int, pair: bytes) -> Fault | None:
    three = pair + SINGLE[top]
    laid = table.sets[rules.slot_for(three)]
    return _set_fault(rules, laid, len(rules.wilds_in(three)), table.wants.opened)


def _set_fault(rules: Rulebook, laid: bytes, wilds: int, opened: bool) -> Fault | None:
    """May the top card and a pair, `wilds` of them wild, go where `laid` lies?"""
    if len(laid) < 3:
        return new_set_fault(rules, wilds, opened)
    if rules.variant.pile_needs_new_set:
        return Fault(Reason.PILE_NEEDS_NEW_SET)
    return wild_card_fault(rules, laid, opened) if wilds == 1 else None


@cache  # There are only 1,431 pairs.
def _take_pile(pair: bytes) -> TakePile:
    return TakePile(decode(pair))
