"""The three ways to start a turn: which are legal, and why another is not."""

from functools import cache, lru_cache
from itertools import combinations
from math import ceil
from typing import NamedTuple

from queens._engine.board import Board, Mover
from queens._engine.rulebook import WILD_SET, Rulebook
from queens._engine.tableau import Tableau, new_set_fault, set_fault, shape_of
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
        may_lay_off = rulebook.variant.pile_by_lay_off and _could_lay_off(mover, top)
        if may_lay_off and not (_seat_may_not_take_pile_fault(mover) or _lay_off_fault(mover, top)):
            moves += (_take_pile(b""),)
        useful = mover.hand.translate(None, rulebook.no_use_for_pile[rulebook.slot_of[top]])
        if len(useful) >= 2 and not _seat_may_not_take_pile_fault(mover):
            for pair in map(bytes, dict.fromkeys(combinations(useful, 2))):
                if _matches(rulebook, top, pair) and not _pair_fault(
                    rulebook, mover.tableau, top, pair
                ):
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
    if not mover.board.pile:
        return why_pile_cannot_be_taken(mover)
    rulebook, top, pair = mover.rulebook, mover.board.pile[-1], move._codes
    # `refuse_set` depends on the pair, so leave a house rule's refusal to `_pair_fault`, below.
    if (fault := _top_card_stops_pile_fault(mover)) and fault.reason is not Reason.HOUSE_RULE:
        return fault
    if fault := _seat_may_not_take_pile_fault(mover) or mover.not_in_hand_fault(pair):
        return fault
    if not pair and _could_lay_off(mover, top):
        return _lay_off_fault(mover, top)
    if not (pair and _matches(rulebook, top, pair)):
        return why_pile_cannot_be_taken(mover)
    return _pair_fault(rulebook, mover.tableau, top, pair)


def _could_lay_off(mover: Mover, top: int) -> bool:
    """Taking the pile with no cards needs the option, and a set of the top card's rank."""
    slot = mover.rulebook.slot_of[top]
    has_set = slot != WILD_SET and len(mover.tableau.sets[slot]) >= 3
    return has_set and mover.rulebook.variant.pile_by_lay_off


def _lay_off_fault(mover: Mover, top: int) -> Fault | None:
    rulebook, slot = mover.rulebook, mover.rulebook.slot_of[top]
    if rulebook.variant.pile_needs_new_set:
        return Fault(Reason.PILE_NEEDS_NEW_SET)
    return set_fault(rulebook, *shape_of(rulebook, slot, mover.tableau.sets[slot]).plus(1, 0))


def why_pile_cannot_be_taken(mover: Mover) -> Fault:
    """The most useful fault to report to a hand that has no two cards to match the pile."""
    if not mover.board.pile:
        return Fault(Reason.PILE_EMPTY)
    rulebook, top = mover.rulebook, mover.board.pile[-1]
    sets, accepts = mover.tableau.sets, mover.tableau.accepts
    if top in rulebook.wilds:
        pair = "any_pair" if rulebook.natural_pair_takes_wild_top else "two_wilds"
    else:
        slot = rulebook.slot_of[top]
        ways = ways_to_take_pile(rulebook, slot, sets[slot], accepts.has_a_set)
        pair = "pair_or_wild" if ways.by_wild else "natural_pair"
    variant = rulebook.variant
    needs_pair = Fault(Reason.PILE_NEEDS_PAIR, card=CARDS[top], pair=pair)
    if variant.pile_by_lay_off and not (top in rulebook.wilds or variant.pile_needs_new_set):
        needs_pair.details["or_set"] = True
    return _top_card_stops_pile_fault(mover) or _seat_may_not_take_pile_fault(mover) or needs_pair


def _top_card_stops_pile_fault(mover: Mover) -> Fault | None:
    """Why no cards at all could take a pile with this top card. It is the first thing to report."""
    rulebook, top = mover.rulebook, mover.board.pile[-1]
    sets, accepts = mover.tableau.sets, mover.tableau.accepts
    if not rulebook.has_take_pile:
        return None
    if top in rulebook.aside:
        return Fault(Reason.ASIDE_CARD_ON_TOP, card=CARDS[top])

    def fault(slot: int, wilds: int, has_a_set: bool = accepts.has_a_set) -> Fault | None:
        return _slot_fault(rulebook, slot, sets[slot], wilds, has_a_set)

    if top not in rulebook.wilds:
        slot = rulebook.slot_of[top]
        if (by_pair := fault(slot, wilds=0)) is None:
            return None
        by_wild = rulebook.pair_may_include_wild and not fault(slot, wilds=1)
        by_lay_off = _could_lay_off(mover, top) and not _lay_off_fault(mover, top)
        return None if by_wild or by_lay_off else by_pair
    if rulebook.natural_pair_takes_wild_top:
        ranks = {rulebook.slot_of[card] for card in rulebook.naturals}
        stopped = all(fault(slot, wilds=1, has_a_set=True) for slot in ranks)
        return Fault(Reason.PILE_STOPPED, card=CARDS[top]) if stopped else None
    if not rulebook.variant.wild_sets:
        return Fault(Reason.WILD_SETS_NOT_ALLOWED, card=CARDS[top])
    return fault(WILD_SET, wilds=3)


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
    return WaysToTakePile(
        by_pair=may_take and not _slot_fault(rulebook, slot, laid, 0, has_a_set),
        by_wild=rulebook.pair_may_include_wild
        and not _slot_fault(rulebook, slot, laid, 1, has_a_set),
    )


def can_reshuffle(board: Board) -> bool:
    round = board.round
    return round.reshuffled < round.rulebook.variant.reshuffles and len(board.pile) >= 2


def turns_left(mover: Mover) -> int:
    """How many more turns the round can be counted on to last, if nobody goes out."""
    variant = mover.rulebook.variant
    turns = variant.turn_limit - mover.board.turns_played - 1
    draws_left = ceil(mover.stock_size / variant.draw_count)
    return turns if can_reshuffle(mover.board) else min(turns, draws_left)


def _seat_may_not_take_pile_fault(mover: Mover) -> Fault | None:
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


def _pair_fault(rulebook: Rulebook, tableau: Tableau, top: int, pair: bytes) -> Fault | None:
    three = pair + SINGLE[top]
    slot, wilds = rulebook.slot_for(three), len(rulebook.wilds_in(three))
    return _slot_fault(rulebook, slot, tableau.sets[slot], wilds, tableau.accepts.has_a_set)


@lru_cache(maxsize=1 << 13)
def _slot_fault(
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
