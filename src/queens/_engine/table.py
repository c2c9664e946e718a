"""A side's sets, and what each of them accepts."""

from functools import lru_cache
from typing import NamedTuple

from queens._engine.rulebook import JOKERS, SLOTS, WILD_SET, Rulebook, rank_of
from queens._model.cards import CARDS
from queens._model.codes import SINGLE, all_but, decode, distinct, in_order, inserted, swapped
from queens._model.refusals import Fault, Reason
from queens._model.sets import CardSet

NO_SETS = (b"",) * len(SLOTS)


class Wants(NamedTuple):
    """What a side's table accepts, worked out ahead so that `lays` need not try each card."""

    opened: bool
    most_wilds: int  # in a new set of a rank
    new_wild_set: bool
    settled: bytes  # cards that cannot start the set of a rank
    fitting: bytes  # cards that can be laid off on their own slot
    wild_room: bytes  # slots of ranks that take a wild
    unwanted: bytes  # cards that cannot be laid off anywhere


class Table(NamedTuple):
    sets: tuple[bytes, ...]  # By slot. Only jokers can lie there as one or two cards.
    wants: Wants


def set_fault(rulebook: Rulebook, naturals: int, wilds: int) -> Fault | None:
    """The one test of what a set of three or more may hold.

    `Wants` and the opening solver count on two things. A set that passes always takes one more
    card of its own (a natural, or for the wild set a wild), and one that refuses a wild would
    refuse two.
    """
    variant = rulebook.variant
    if not naturals:
        return None if variant.wild_sets else Fault(Reason.WILD_SETS_NOT_ALLOWED, card=None)
    if naturals < variant.min_naturals:
        return Fault(Reason.TOO_FEW_NATURALS, limit=variant.min_naturals)
    if variant.max_wilds is not None and wilds > variant.max_wilds:
        return Fault(Reason.TOO_MANY_WILDS, limit=variant.max_wilds)
    return None


def grown_set_fault(rulebook: Rulebook, laid: bytes, naturals: int, wilds: int) -> Fault | None:
    """May a set that holds `laid` have so many naturals and wilds more?"""
    wilds_laid = len(rulebook.wilds_in(laid))
    return set_fault(rulebook, len(laid) - wilds_laid + naturals, wilds_laid + wilds)


def new_set_fault(rulebook: Rulebook, wilds: int, opened: bool) -> Fault | None:
    """May three cards, of which `wilds` are wild, start a set?"""
    if fault := set_fault(rulebook, 3 - wilds, wilds):
        return fault
    if 0 < wilds < 3 and rulebook.variant.natural_opening and not opened:
        return Fault(Reason.OPENING_MUST_BE_NATURAL)
    return None


@lru_cache(maxsize=1 << 10)
def wilds_allowed(rulebook: Rulebook, naturals: int) -> int:
    """The most wilds that a set with so many naturals can come to hold, once it is started."""
    wilds, in_deck = max(0, 3 - naturals), len(rulebook.wilds_in(rulebook.deck))
    while wilds < in_deck and not set_fault(rulebook, naturals, wilds + 1):
        wilds += 1
    return wilds


def first_card_fault(
    rulebook: Rulebook, card: int, opened: bool, wild_room: bytes = b""
) -> Fault | None:
    """May one card, laid off, start its set?"""
    slot = rulebook.slot_of[card]
    if slot != JOKERS or not rulebook.lays_single_jokers:
        return no_such_set(card, slot, fits_elsewhere=slot == WILD_SET and bool(wild_room))
    return None if opened else Fault(Reason.JOKER_NEEDS_OPENING)


def no_such_set(card: int, slot: int, fits_elsewhere: bool) -> Fault:
    rank = rank_of(slot)
    return Fault(Reason.NO_SUCH_SET, card=CARDS[card], rank=rank, fits_elsewhere=fits_elsewhere)


def wild_card_fault(rulebook: Rulebook, laid: bytes, opened: bool) -> Fault | None:
    """Does the set of a rank, which holds `laid`, take one more wild?"""
    if len(laid) >= 3:
        return grown_set_fault(rulebook, laid, naturals=0, wilds=1)
    return new_set_fault(rulebook, 1, opened) if len(laid) == 2 else Fault(Reason.LONE_JOKER)


def is_natural(rulebook: Rulebook, sets: tuple[bytes, ...]) -> bool:
    """Whether no set of a rank holds a wild."""
    return not rulebook.wilds_in(b"".join(sets[:WILD_SET]))


@lru_cache(maxsize=256)
def card_sets(sets: tuple[bytes, ...]) -> tuple[CardSet, ...]:
    return tuple([_card_set(slot, cards) for slot, cards in enumerate(sets) if cards])


@lru_cache(maxsize=1 << 12)
def _card_set(slot: int, cards: bytes) -> CardSet:
    return CardSet(rank_of(slot), decode(cards))


def table_with(rulebook: Rulebook, sets: tuple[bytes, ...]) -> Table:
    wants = wants_of_no_set(rulebook, opened=max(map(len, sets)) >= 3)
    for slot, laid in enumerate(sets):
        if laid:
            wants = _wants_with(rulebook, wants, slot, laid)
    return Table(sets, wants)


def lay(rulebook: Rulebook, table: Table, slot: int, cards: bytes) -> Table:
    sets, wants = table
    before = sets[slot]
    laid = in_order(before + cards) if len(cards) > 1 else inserted(before, cards[0])
    sets = swapped(sets, slot, laid)
    if not wants.opened and len(laid) >= 3:
        return table_with(rulebook, sets)
    had_room = slot in wants.wild_room
    if len(before) < 3 or _takes_a_wild(rulebook, slot, laid, wants.opened) != had_room:
        wants = _wants_with(rulebook, wants, slot, laid)
    return Table(sets, wants)


@lru_cache(maxsize=128)
def wants_of_no_set(rulebook: Rulebook, opened: bool) -> Wants:
    most_wilds = max(wilds for wilds in range(3) if not new_set_fault(rulebook, wilds, opened))
    new_wild_set = not new_set_fault(rulebook, 3, opened)
    fitting = bytes(
        card for card in range(len(CARDS)) if not first_card_fault(rulebook, card, opened)
    )
    return Wants(opened, most_wilds, new_wild_set, rulebook.wilds, fitting, b"", all_but(fitting))


def _wants_with(rulebook: Rulebook, wants: Wants, slot: int, laid: bytes) -> Wants:
    """`wants` once the set in one slot has grown to `laid`."""
    opened, most_wilds, new_wild_set, settled, fitting, wild_room, _ = wants
    own = rulebook.cards_of[slot]
    if len(laid) >= 3:
        settled = _joined(settled, own)
    fitting = _joined(fitting, own)
    if _takes_a_wild(rulebook, slot, laid, opened):
        wild_room = _joined(wild_room, SINGLE[slot])
    else:
        wild_room = wild_room.replace(SINGLE[slot], b"")
    unwanted = _neither(fitting, rulebook.wilds if wild_room else b"")
    new_wild_set = new_wild_set and slot != WILD_SET
    return Wants(opened, most_wilds, new_wild_set, settled, fitting, wild_room, unwanted)


@lru_cache(maxsize=1 << 14)
def _takes_a_wild(rulebook: Rulebook, slot: int, laid: bytes, opened: bool) -> bool:
    return slot != WILD_SET and not wild_card_fault(rulebook, laid, opened)


# Besides saving time, these caches let a long history share the values that they give.
@lru_cache(maxsize=1 << 14)
def _joined(some: bytes, more: bytes) -> bytes:
    return distinct(some + more)


@lru_cache(maxsize=1 << 13)
def _neither(some: bytes, more: bytes) -> bytes:
    return all_but(some + more)
