"""The three ways to start a turn: which are legal, and why another is not."""

from functools import cache, lru_cache
from itertools import combinations
from math import ceil
from typing import NamedTuple

from queens._engine.board import Board, Mover
from queens._engine.rulebook import WILD_SET, Rulebook
from queens._engine.tableau import new_set_fault, set_fault, shape_of
from queens._model.cards import CARDS
from queens._model.codes import SINGLE, decode
from queens._model.moves import Draw, Move, Take, TakePile, TakeTop
from queens._model.refusals import Fault, Reason

_DRAW: tuple[Move, ...] = (Draw(),)
_DRAW_OR_TAKE: tuple[Move, ...] = (Draw(), TakeTop())
_NOT_WILD_UPCARD = Fault(Reason.NOT_WILD_UPCARD)  # Made once, as nearly every turn meets it.


def draws(mover: Mover) -> tuple[Move, ...]:
    rulebook, board = mover.rulebook, mover.board
    if not board.pile or board.pile[-1] in rulebook.aside:  # Only a pass can leave it empty.
        return _DRAW
    moves = _DRAW_OR_TAKE if rulebook.has_take_top and not take_top_fault(mover) else _DRAW
    if rulebook.has_take_pile:
        top = board.pile[-1]
        may_lay_off = rulebook.variant.pile_by_lay_off and could_lay_off(mover, top)
        if may_lay_off and not take_pile_fault(mover, _take_pile(b"")):
            moves += (_take_pile(b""),)
        useful = mover.hand.translate(None, rulebook.no_use_for_pile[rulebook.slot_of[top]])
        if len(useful) >= 2 and not seat_may_not_take_pile_fault(mover):
            for pair in map(bytes, dict.fromkeys(combinations(useful, 2))):
                if _matches(rulebook, top, pair) and not _pair_fault(mover, top, pair):
                    moves += (_take_pile(pair),)
    return moves


def way_of(rulebook: Rulebook, move: TakeTop | TakePile) -> Take:
    if isinstance(move, TakeTop):
        return Take.TOP
    if not move.cards:
        return Take.LAY_OFF
    return Take.PAIR_WITH_WILD if rulebook.wilds_in(move._codes) else Take.NATURAL_PAIR


def take_top_fault(mover: Mover) -> Fault | None:
    rulebook, board = mover.rulebook, mover.board
    if not rulebook.has_take_top:
        return Fault(Reason.TAKE_TOP_NOT_ALLOWED)
    if _must_draw_from_stock(mover):
        return Fault(Reason.FIRST_TURN_FROM_STOCK)
    if not board.pile:
        return Fault(Reason.PILE_EMPTY)
    if board.pile[-1] in rulebook.aside:
        return Fault(Reason.ASIDE_CARD_ON_TOP, card=CARDS[board.pile[-1]])
    if rulebook.always_gives_top:
        return None
    if rulebook.gives_lone_card:
        return Fault(Reason.NOT_LONE_CARD) if len(board.pile) > 1 else None
    is_wild_upcard = board.turns_played == 0 and board.pile[-1] in rulebook.wilds
    return None if is_wild_upcard else _NOT_WILD_UPCARD


def take_pile_fault(mover: Mover, move: TakePile) -> Fault | None:
    """It may give a bare `PILE_NEEDS_PAIR`, whose advice is left to `Turn.pile_fault`."""
    rulebook, pile, pair = mover.rulebook, mover.board.pile, move._codes
    if fault := seat_may_not_take_pile_fault(mover) or mover.not_in_hand_fault(pair):
        return fault
    if pile and pile[-1] not in rulebook.aside:
        if not pair and could_lay_off(mover, pile[-1]):
            return top_lay_off_fault(mover, pile[-1])
        if pair and _matches(rulebook, pile[-1], pair):
            return _pair_fault(mover, pile[-1], pair)
    return Fault(Reason.PILE_NEEDS_PAIR)


def could_lay_off(mover: Mover, top: int) -> bool:
    """Taking the pile with no cards needs the option, and a set of the top card's rank."""
    slot = mover.rulebook.slot_of[top]
    has_set = slot != WILD_SET and len(mover.tableau.sets[slot]) >= 3
    return has_set and mover.rulebook.variant.pile_by_lay_off


def top_lay_off_fault(mover: Mover, top: int) -> Fault | None:
    rulebook, slot = mover.rulebook, mover.rulebook.slot_of[top]
    if rulebook.variant.pile_needs_new_set:
        return Fault(Reason.PILE_NEEDS_NEW_SET)
    return set_fault(rulebook, *shape_of(rulebook, slot, mover.tableau.sets[slot]).plus(1, 0))


class WaysToTakePile(NamedTuple):
    """The cards with which a side could take a pile that has a natural on top."""

    by_pair: bool  # With two naturals of its rank.
    by_wild: bool  # With one such natural and a wild.


@lru_cache(maxsize=1 << 12)
def ways_to_take_pile(
    rulebook: Rulebook, slot: int, laid: bytes, has_a_set: bool
) -> WaysToTakePile:
    """The ways of a side whose set of the top card's rank holds the cards `laid`."""
    may_take = rulebook.has_take_pile and not _unopened_fault(rulebook, has_a_set)
    by_pair = may_take and not slot_fault(rulebook, slot, laid, 0, has_a_set)
    by_wild = rulebook.pair_may_include_wild and not slot_fault(rulebook, slot, laid, 1, has_a_set)
    return WaysToTakePile(by_pair, by_wild)


def can_reshuffle(board: Board) -> bool:
    round = board.round
    return round.reshuffled < round.rulebook.variant.reshuffles and len(board.pile) >= 2


def draw_size(board: Board) -> int:
    """How many cards a draw gives, if the stock has them. Nothing else works that out."""
    return board.round.rulebook.variant.draw_count


def turns_left(mover: Mover) -> int:
    """How many more turns the round can be counted on to last, if nobody goes out."""
    turns = mover.rulebook.variant.turn_limit - mover.board.turns_played - 1
    draws_left = ceil(mover.stock_size / draw_size(mover.board))
    return turns if can_reshuffle(mover.board) else min(turns, draws_left)


def seat_may_not_take_pile_fault(mover: Mover) -> Fault | None:
    """Why this seat may not take the pile now, whatever is on it."""
    rulebook = mover.rulebook
    if not rulebook.has_take_pile:
        return Fault(Reason.TAKE_PILE_NOT_ALLOWED)
    if _must_draw_from_stock(mover):
        return Fault(Reason.FIRST_TURN_FROM_STOCK)
    return _unopened_fault(rulebook, mover.tableau.accepts.has_a_set)


def _must_draw_from_stock(mover: Mover) -> bool:
    variant = mover.rulebook.variant
    return variant.first_turn_from_stock and mover.board.turns_played < variant.players


def _unopened_fault(rulebook: Rulebook, has_a_set: bool) -> Fault | None:
    if rulebook.variant.take_pile_needs_opening and not has_a_set:
        return Fault(Reason.PILE_NEEDS_OPENING)
    return None


def _matches(rulebook: Rulebook, top: int, pair: bytes) -> bool:
    """Whether these two cards are of the kind that takes this top card."""
    slot = rulebook.slot_of[top]
    if slot == WILD_SET and rulebook.natural_pair_takes_wild_top:
        return rulebook.slot_of[pair[0]] == rulebook.slot_of[pair[1]] != WILD_SET
    others = pair.translate(None, rulebook.cards_of[slot])
    # In place of one natural of the top card's rank, some variants take one wild.
    return not others or (
        rulebook.pair_may_include_wild and len(others) == 1 and others in rulebook.wilds
    )


def _pair_fault(mover: Mover, top: int, pair: bytes) -> Fault | None:
    rulebook, tableau = mover.rulebook, mover.tableau
    three = pair + SINGLE[top]
    slot, wilds = rulebook.slot_for(three), len(rulebook.wilds_in(three))
    return slot_fault(rulebook, slot, tableau.sets[slot], wilds, tableau.accepts.has_a_set)


@lru_cache(maxsize=1 << 13)
def slot_fault(
    rulebook: Rulebook, slot: int, laid: bytes, wilds: int, has_a_set: bool
) -> Fault | None:
    """Why the top card and a pair cannot join the cards `laid`. `wilds` of the three are wild."""
    shape = shape_of(rulebook, slot, laid)
    if shape.size < 3:
        return new_set_fault(rulebook, shape, wilds, has_a_set)
    if rulebook.variant.pile_needs_new_set:
        return Fault(Reason.PILE_NEEDS_NEW_SET)
    return set_fault(rulebook, *shape.plus(3 - wilds, wilds))


@cache  # There are only 1,431 pairs.
def _take_pile(pair: bytes) -> TakePile:
    return TakePile(decode(pair))
