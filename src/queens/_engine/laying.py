"""Melds and lay-offs: which are legal, and why another is not."""

from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement

from queens._engine.board import Mover
from queens._engine.rulebook import WILD_SET, Rulebook
from queens._engine.tableau import (
    Accepts,
    new_set_fault,
    no_such_set,
    own_card_fault,
    shape_of,
    takes_lay_offs,
    wild_card_fault,
)
from queens._model.cards import CARDS
from queens._model.codes import RANKS, SINGLE, decode, distinct, holds, rank_groups
from queens._model.moves import Lay, LayOff, Meld
from queens._model.refusals import Fault, Reason

_LAY_OFFS = tuple(LayOff(card) for card in CARDS)
# With more wilds than this, a list of melds is so long that only a few are cached.
_FEW_WILDS = 6


def lays(rulebook: Rulebook, accepts: Accepts, hand: bytes) -> list[Lay]:
    """The lays of the basic rules that can be made from a sorted hand, in their fixed order."""
    moves: list[Lay] = []
    wilds = rulebook.wilds_in(hand)
    most_wilds = min(accepts.most_wilds, len(wilds)) if wilds else 0
    melds = _cached_melds if len(wilds) <= _FEW_WILDS else _cached_many_melds
    for naturals in rank_groups(hand.translate(None, accepts.cannot_meld), 3 - most_wilds):
        moves += melds(naturals, wilds, accepts.rooms[rulebook.slot_of[naturals[0]]].meld_wilds)
    if len(wilds) >= 3:
        moves += melds(b"", wilds, accepts.rooms[WILD_SET].meld_wilds)
    last = -1
    for card in hand.translate(None, accepts.cannot_lay_off):
        if card != last:
            if card in accepts.fit_own_set:
                moves.append(_LAY_OFFS[card])
            if card in wilds:
                moves += _wild_lay_offs(card, accepts.slots_for_wilds)
        last = card
    return moves


def meld_fault(mover: Mover, move: Meld) -> Fault | None:
    rulebook, tableau, cards = mover.rulebook, mover.tableau, move._codes
    if fault := mover.not_in_hand_fault(cards):
        return fault
    slot = rulebook.slot_for(cards)
    if cards.translate(None, rulebook.other_naturals[slot]) != cards:
        return Fault(Reason.MIXED_RANKS)
    if (wilds := len(rulebook.wilds_in(cards))) in tableau.accepts.rooms[slot].meld_wilds:
        return None
    laid = shape_of(rulebook, slot, tableau.sets[slot])
    if laid.size >= 3:
        return Fault(Reason.SET_EXISTS)
    fault = new_set_fault(rulebook, laid, wilds, tableau.accepts.has_a_set)
    if fault and fault.reason in (Reason.TOO_FEW_NATURALS, Reason.TOO_MANY_WILDS):
        # These advise a count of wilds, so report any stricter limit instead.
        for card in move.cards:
            if never_laid := mover.terms.fault_of_rank(card.rank):
                return never_laid
        allowed = [count for count in tableau.accepts.rooms[slot].meld_wilds if count < wilds]
        too_many = max(allowed, default=-1) + 1
        return new_set_fault(rulebook, laid, too_many, tableau.accepts.has_a_set)
    return fault


def lay_off_fault(mover: Mover, move: LayOff) -> Fault | None:
    rulebook, card = mover.rulebook, move.card._code
    sets, accepts = mover.tableau.sets, mover.tableau.accepts
    if card not in mover.hand:
        return mover.not_in_hand_fault(SINGLE[card])
    if move.onto is None:
        if card in accepts.fit_own_set:
            return None
        slot = rulebook.slot_of[card]
        if takes_lay_offs(rulebook, laid := shape_of(rulebook, slot, sets[slot])):
            return own_card_fault(rulebook, laid, accepts.has_a_set)
        fits_elsewhere = slot == WILD_SET and bool(accepts.slots_for_wilds)
        return no_such_set(sets, card, slot, fits_elsewhere)
    if card not in rulebook.wilds:
        return Fault(Reason.NOT_WILD, card=move.card, rank=move.onto)
    if (slot := move.onto._place) in accepts.slots_for_wilds:
        return None
    if sets[slot]:
        return wild_card_fault(rulebook, shape_of(rulebook, slot, sets[slot]), accepts.has_a_set)
    fits_elsewhere = bool(accepts.slots_for_wilds) or card in accepts.fit_own_set
    return no_such_set(sets, card, slot, fits_elsewhere)


def _find_melds(naturals: bytes, wilds: bytes, counts: tuple[int, ...]) -> tuple[Meld, ...]:
    """Every meld of these cards that has one of these counts of wilds, sorted."""
    threes = {
        tuple(sorted(some + others))
        for count in counts
        for others in combinations_with_replacement(distinct(wilds), count)
        if count < 2 or holds(wilds, bytes(others))
        for some in combinations(naturals, 3 - count)
    }
    return tuple(map(_meld, sorted(threes)))


_cached_melds = lru_cache(maxsize=1 << 15)(_find_melds)
_cached_many_melds = lru_cache(maxsize=32)(_find_melds)


@cache  # There are only 26,235 ways to pick three cards.
def _meld(cards: tuple[int, ...]) -> Meld:
    return Meld(decode(cards))


@lru_cache(maxsize=1 << 14)
def _wild_lay_offs(wild: int, slots: bytes) -> tuple[LayOff, ...]:
    return tuple([_wild_lay_off(wild, slot) for slot in slots])


@cache  # One for each card and rank.
def _wild_lay_off(wild: int, slot: int) -> LayOff:
    return LayOff(CARDS[wild], onto=RANKS[slot])
