"""The three ways to start a turn."""

from functools import cache, lru_cache
from itertools import combinations
from math import ceil
from typing import NamedTuple

from queens._engine.board import Board
from queens._engine.mover import Mover
from queens._engine.rulebook import WILD_SET, Rulebook
from queens._engine.table import Table, grown_set_fault, new_set_fault, set_fault
from queens._model.cards import CARDS
from queens._model.codes import SINGLE, decode
from queens._model.moves import Draw, Move, TakePile, TakeTop
from queens._model.refusals import Fault, Reason

_DRAW: tuple[Move, ...] = (Draw(),)
_DRAW_OR_TAKE: tuple[Move, ...] = (Draw(), TakeTop())
_NOT_WILD_UPCARD = Fault(Reason.NOT_WILD_UPCARD)  # Made once, as nearly every turn meets it.


def draws(mover: Mover) -> tuple[Move, ...]:
    rulebook, board = mover.rulebook, mover.board
    moves = _DRAW_OR_TAKE if rulebook.has_take_top and not take_top_fault(mover) else _DRAW
    if rulebook.has_take_pile:
        top = board.pile[-1]
        if rulebook.variant.pile_by_lay_off and not take_pile_fault(mover, _take_pile(b"")):
            moves += (_take_pile(b""),)
        useful = mover.hand.translate(None, rulebook.no_use_for_pile[rulebook.slot_of[top]])
        if len(useful) >= 2 and not _pile_fault(mover):
            for pair in map(bytes, dict.fromkeys(combinations(useful, 2))):
                if _matches(rulebook, top, pair) and not _three_fault(
                    rulebook, mover.table, top, pair
                ):
                    moves += (_take_pile(pair),)
    return moves


def take_top_fault(mover: Mover, move: TakeTop | None = None) -> Fault | None:
    rulebook, board = mover.rulebook, mover.board
    if not rulebook.has_take_top:
        return Fault(Reason.TAKE_TOP_NOT_ALLOWED)
    if _must_draw_from_stock(mover):
        return Fault(Reason.FIRST_TURN_FROM_STOCK)
    if rulebook.always_gives_top:
        return None
    if rulebook.gives_lone_card:
        return Fault(Reason.NOT_LONE_CARD) if len(board.pile) > 1 else None
    is_wild_upcard = board.turns_played == 0 and board.pile[-1] in rulebook.wilds
    return None if is_wild_upcard else _NOT_WILD_UPCARD


def take_pile_fault(mover: Mover, move: TakePile) -> Fault | None:
    rulebook, top, pair = mover.rulebook, mover.board.pile[-1], move._codes
    if fault := _top_fault(mover) or _pile_fault(mover) or mover.lacks(pair):
        return fault
    if not pair:
        return _lay_off_fault(mover, top)
    if not _matches(rulebook, top, pair):
        return no_pair_fault(mover)
    return _three_fault(rulebook, mover.table, top, pair)


def _lay_off_fault(mover: Mover, top: int) -> Fault | None:
    """Taking the pile with no cards needs the option, and a set on which the top card fits."""
    slot = mover.rulebook.slot_of[top]
    fits = slot != WILD_SET and len(mover.table.sets[slot]) >= 3
    return None if mover.rulebook.variant.pile_by_lay_off and fits else no_pair_fault(mover)


def no_pair_fault(mover: Mover) -> Fault:
    """Why a hand that holds no two cards to match it cannot take the pile."""
    rulebook, (sets, wants), top = mover.rulebook, mover.table, mover.board.pile[-1]
    if top in rulebook.wilds:
        pair = "any_pair" if rulebook.pair_takes_wild else "two_wilds"
    else:
        claim = claim_on_pile(rulebook, sets[rulebook.slot_of[top]], wants.opened)
        pair = "pair_or_wild" if claim.by_wild else "natural_pair"
    variant = rulebook.variant
    or_set = variant.pile_by_lay_off and not (top in rulebook.wilds or variant.pile_needs_new_set)
    needs_pair = Fault(
        Reason.PILE_NEEDS_PAIR, card=CARDS[top], pair=pair, **({"or_set": True} if or_set else {})
    )
    return _top_fault(mover) or _pile_fault(mover) or needs_pair


def _top_fault(mover: Mover) -> Fault | None:
    """What no two cards could get past. A player hears this first, as nothing else would help."""
    rulebook, (sets, wants), top = mover.rulebook, mover.table, mover.board.pile[-1]
    if not rulebook.has_take_pile:
        return None
    if top not in rulebook.wilds:
        return _joining_fault(rulebook, sets[rulebook.slot_of[top]], 0, wants.opened)
    if rulebook.pair_takes_wild:
        stopped = all(_joining_fault(rulebook, laid, 1, opened=True) for laid in sets[:WILD_SET])
        return Fault(Reason.PILE_STOPPED, card=CARDS[top]) if stopped else None
    if set_fault(rulebook, naturals=0, wilds=3):
        return Fault(Reason.WILD_SETS_NOT_ALLOWED, card=CARDS[top])
    return _joining_fault(rulebook, sets[WILD_SET], 3, wants.opened)


class Claim(NamedTuple):
    """Whether a side could take a pile that has a natural on top."""

    by_pair: bool
    by_wild: bool  # Whether a wild would do for one of that pair.


@lru_cache(maxsize=1 << 12)
def claim_on_pile(rulebook: Rulebook, laid: bytes, opened: bool) -> Claim:
    """The claim of a side whose set of that natural's rank holds `laid`."""
    may_take = rulebook.has_take_pile and not _unopened_fault(rulebook, opened)
    return Claim(
        by_pair=may_take and not _joining_fault(rulebook, laid, 0, opened),
        by_wild=rulebook.wild_takes_pile and not _joining_fault(rulebook, laid, 1, opened),
    )


def can_restock(board: Board) -> bool:
    round = board.round
    return round.reshuffled < round.rulebook.variant.reshuffles and len(board.pile) >= 2


def turns_left(mover: Mover) -> int:
    """How many more turns the round can be counted on to last, if nobody goes out."""
    variant = mover.rulebook.variant
    turns = variant.turn_limit - mover.board.turns_played - 1
    draws_left = ceil(mover.stock_size / variant.draw_count)
    return turns if can_restock(mover.board) else min(turns, draws_left)


def _pile_fault(mover: Mover) -> Fault | None:
    rulebook = mover.rulebook
    if not rulebook.has_take_pile:
        return Fault(Reason.TAKE_PILE_NOT_ALLOWED)
    if _must_draw_from_stock(mover):
        return Fault(Reason.FIRST_TURN_FROM_STOCK)
    return _unopened_fault(rulebook, mover.table.wants.opened)


def _must_draw_from_stock(mover: Mover) -> bool:
    variant = mover.rulebook.variant
    return variant.first_turn_from_stock and mover.board.turns_played < variant.players


def _unopened_fault(rulebook: Rulebook, opened: bool) -> Fault | None:
    if rulebook.variant.take_pile_needs_opening and not opened:
        return Fault(Reason.PILE_NEEDS_OPENING)
    return None


def _matches(rulebook: Rulebook, top: int, pair: bytes) -> bool:
    slot = rulebook.slot_of[top]
    if slot == WILD_SET and rulebook.pair_takes_wild:
        return rulebook.slot_of[pair[0]] == rulebook.slot_of[pair[1]] != WILD_SET
    others = pair.translate(None, rulebook.cards_of[slot])
    # In place of one natural of the top card's rank, some variants take one wild.
    return not others or (
        rulebook.wild_takes_pile and len(others) == 1 and others in rulebook.wilds
    )


def _three_fault(rulebook: Rulebook, table: Table, top: int, pair: bytes) -> Fault | None:
    three = pair + SINGLE[top]
    laid = table.sets[rulebook.slot_for(three)]
    return _joining_fault(rulebook, laid, len(rulebook.wilds_in(three)), table.wants.opened)


def _joining_fault(rulebook: Rulebook, laid: bytes, wilds: int, opened: bool) -> Fault | None:
    """May the top card and a pair, `wilds` of them wild, go where `laid` lies?"""
    if len(laid) < 3:
        return new_set_fault(rulebook, wilds, opened)
    if rulebook.variant.pile_needs_new_set:
        return Fault(Reason.PILE_NEEDS_NEW_SET)
    return grown_set_fault(rulebook, laid, 3 - wilds, wilds)


@cache  # There are only 1,431 pairs.
def _take_pile(pair: bytes) -> TakePile:
    return TakePile(decode(pair))
