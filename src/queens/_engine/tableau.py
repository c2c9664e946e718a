"""A side's tableau: its sets on the table, and which cards each of them accepts."""

from functools import lru_cache
from itertools import compress, cycle
from operator import itemgetter
from typing import NamedTuple

from queens._engine.rule_calls import first_objection
from queens._engine.rulebook import JOKERS, SLOTS, WILD_SET, Rulebook, rank_of
from queens._model.cards import CARDS
from queens._model.codes import SINGLE, all_but, decode, distinct, replace_at, sort_cards
from queens._model.refusals import Fault, Reason
from queens._model.sets import CardSet

# A side's sets are a tuple with a row of slots for its open sets. Only jokers can lie there as one
# or two cards. A set that is closed moves to the same slot of a further row, so most code can treat
# all the sets alike, and `sets[slot]` is always the open one.
NO_SETS = (b"",) * len(SLOTS)


@lru_cache(maxsize=1 << 15)
def set_fault(rulebook: Rulebook, slot: int, naturals: int, wilds: int) -> Fault | None:
    """The one test of what a set may hold, by the options and by every `refuse_set`.

    Every way in which cards reach a set asks it about the set as it would then be. Nothing is
    assumed about its answers: it may allow three cards and five, but not four.
    """
    variant = rulebook.variant
    if slot == WILD_SET:
        if not variant.wild_sets:
            return Fault(Reason.WILD_SETS_NOT_ALLOWED, card=None)
    elif wilds and naturals < variant.min_naturals:
        return Fault(Reason.TOO_FEW_NATURALS, limit=variant.min_naturals)
    elif variant.max_wilds is not None and wilds > variant.max_wilds:
        return Fault(Reason.TOO_MANY_WILDS, limit=variant.max_wilds)
    if variant.close_sets_at and naturals + wilds > variant.close_sets_at:
        return Fault(Reason.SET_TOO_LONG, limit=variant.close_sets_at)
    rules = rulebook.refuse_set_rules
    objection = first_objection(rules, "refuse_set", rank_of(slot), naturals, wilds)
    return objection.fault() if objection else None


class Shape(NamedTuple):
    """A set, or an empty slot, reduced to the counts that decide what it accepts."""

    slot: int
    naturals: int = 0
    wilds: int = 0

    @property
    def size(self) -> int:
        return self.naturals + self.wilds

    def plus(self, naturals: int, wilds: int) -> "Shape":
        return Shape(self.slot, self.naturals + naturals, self.wilds + wilds)

    def with_own_card(self) -> "Shape":
        """With one more natural or, for the wild set, one more wild."""
        return self.plus(0, 1) if self.slot == WILD_SET else self.plus(1, 0)


@lru_cache(maxsize=1 << 14)
def shape_of(rulebook: Rulebook, slot: int, cards: bytes) -> Shape:
    wilds = len(rulebook.wilds_in(cards))
    return Shape(slot, len(cards) - wilds, wilds)


@lru_cache(maxsize=256)
def shapes_of(rulebook: Rulebook, sets: tuple[bytes, ...]) -> tuple[Shape, ...]:
    return tuple([shape_of(rulebook, slot, cards) for slot, cards in each_set(sets)])


def new_set_fault(rulebook: Rulebook, laid: Shape, wilds: int, has_a_set: bool) -> Fault | None:
    """Why three cards, `wilds` of them wild, cannot start a set. `laid` may hold single jokers."""
    if fault := set_fault(rulebook.options_only, laid.slot, 3 - wilds, wilds):
        return fault
    if 0 < wilds < 3 and rulebook.variant.natural_opening and not has_a_set:
        return Fault(Reason.OPENING_MUST_BE_NATURAL)
    return set_fault(rulebook, *laid.plus(3 - wilds, wilds))


def own_card_fault(rulebook: Rulebook, laid: Shape, has_a_set: bool) -> Fault | None:
    """Why a slot that `takes_lay_offs` cannot take one more card of its own kind."""
    if fault := set_fault(rulebook, *laid.with_own_card()):
        return fault
    return None if laid.size or has_a_set else Fault(Reason.JOKER_NEEDS_OPENING)


def wild_card_fault(rulebook: Rulebook, laid: Shape, has_a_set: bool) -> Fault | None:
    """Why the set of a rank cannot take one more wild."""
    if laid.size >= 3:
        return set_fault(rulebook, *laid.plus(0, 1))
    if laid.size == 2:
        return new_set_fault(rulebook, Shape(laid.slot), 1, has_a_set)
    return Fault(Reason.LONE_JOKER)


def takes_lay_offs(rulebook: Rulebook, laid: Shape) -> bool:
    """Whether single cards can go in this slot: it has a set, or is for jokers laid singly."""
    return laid.size > 0 or (laid.slot == JOKERS and rulebook.lays_single_jokers)


def no_such_set(sets: tuple[bytes, ...], card: int, slot: int, fits_elsewhere: bool) -> Fault:
    details = {"card": CARDS[card], "rank": rank_of(slot), "fits_elsewhere": fits_elsewhere}
    if closed_sets(sets, slot):
        details["closed"] = True
    return Fault(Reason.NO_SUCH_SET, **details)


class Room(NamedTuple):
    """The lays that one slot accepts next."""

    meld_wilds: tuple[int, ...]  # How many wilds a meld there may have. Empty if none can be made.
    takes_own_card: bool
    takes_a_wild: bool  # On the set of a rank.


@lru_cache(maxsize=1 << 15)
def room_in(rulebook: Rulebook, laid: Shape, has_a_set: bool) -> Room:
    is_wild_set = laid.slot == WILD_SET
    counts = (3,) if is_wild_set else (0, 1, 2)
    melds = [n for n in counts if laid.size < 3 and not new_set_fault(rulebook, laid, n, has_a_set)]
    takes_own = takes_lay_offs(rulebook, laid) and not own_card_fault(rulebook, laid, has_a_set)
    takes_a_wild = not (is_wild_set or wild_card_fault(rulebook, laid, has_a_set))
    return Room(tuple(melds), takes_own, takes_a_wild)


class Accepts(NamedTuple):
    """What a whole tableau accepts, worked out ahead so that `lays` need not try each card."""

    has_a_set: bool  # Whether the side has a set of three or more.
    most_wilds: int  # that the options allow in a new set of a rank
    rooms: tuple[Room, ...]  # by slot
    cannot_meld: bytes  # cards that cannot start the set of a rank
    fit_own_set: bytes  # cards that can be laid off on their own slot
    slots_for_wilds: bytes  # slots of ranks that take a wild
    cannot_lay_off: bytes  # cards that cannot be laid off anywhere


class Tableau(NamedTuple):
    """One side's cards on the table."""

    sets: tuple[bytes, ...]  # By slot. See `NO_SETS`.
    accepts: Accepts
    by_options: "Tableau | None"  # The same with no `refuse_set`, where a rule has one.


def each_set(sets: tuple[bytes, ...]) -> list[tuple[int, bytes]]:
    """The slot and the cards of every set, by slot, with closed sets before the open one."""
    closed_first = sets[len(SLOTS) :] + sets[: len(SLOTS)]
    return sorted(compress(zip(cycle(SLOTS), closed_first), closed_first), key=itemgetter(0))


def closed_sets(sets: tuple[bytes, ...], slot: int) -> list[bytes]:
    return [cards for cards in sets[len(SLOTS) + slot :: len(SLOTS)] if cards]


def add_to_set(
    rulebook: Rulebook, sets: tuple[bytes, ...], slot: int, cards: bytes
) -> tuple[bytes, ...]:
    """The sets with cards added to one slot. Banked jokers may close a set and start the next."""
    laid, size = sets[slot] + cards, rulebook.variant.close_sets_at
    while size and len(laid) >= size:
        sets = add_closed_set(sets, slot, sort_cards(laid[:size]))
        laid = laid[size:]
    return replace_at(sets, slot, sort_cards(laid))


def add_closed_set(sets: tuple[bytes, ...], slot: int, cards: bytes) -> tuple[bytes, ...]:
    # They are kept sorted, so that the order in which they were closed leaves no trace.
    closed = sorted([*closed_sets(sets, slot), cards])
    if len(sets) == len(SLOTS) * len(closed):
        sets += NO_SETS
    for row, one in enumerate(closed, 1):
        sets = replace_at(sets, row * len(SLOTS) + slot, one)
    return sets


def is_natural(rulebook: Rulebook, sets: tuple[bytes, ...]) -> bool:
    """Whether no set of a rank holds a wild."""
    return not any(rulebook.wilds_in(cards) for slot, cards in each_set(sets) if slot != WILD_SET)


@lru_cache(maxsize=256)
def card_sets(sets: tuple[bytes, ...]) -> tuple[CardSet, ...]:
    return tuple([_card_set(slot, cards) for slot, cards in each_set(sets)])


@lru_cache(maxsize=1 << 12)
def _card_set(slot: int, cards: bytes) -> CardSet:
    return CardSet(rank_of(slot), decode(cards))


@lru_cache(maxsize=256)
def tableau_with(rulebook: Rulebook, sets: tuple[bytes, ...]) -> Tableau:
    has_a_set = max(map(len, sets)) >= 3
    accepts = accepts_with_no_sets(rulebook, has_a_set)
    for slot in compress(SLOTS, sets):
        room = _room_for(rulebook, slot, sets[slot], has_a_set)
        accepts = _accepts_with(rulebook, accepts, slot, room)
    by_options = tableau_with(rulebook.options_only, sets) if rulebook.refuse_set_rules else None
    return Tableau(sets, accepts, by_options)


def with_cards_laid(rulebook: Rulebook, tableau: Tableau, slot: int, cards: bytes) -> Tableau:
    sets = add_to_set(rulebook, tableau.sets, slot, cards)
    if not tableau.accepts.has_a_set:  # Opening can change what every slot accepts.
        return tableau_with(rulebook, sets)
    return _with_slot_changed(rulebook, tableau, sets, slot)


def _with_slot_changed(
    rulebook: Rulebook, tableau: Tableau, sets: tuple[bytes, ...], slot: int
) -> Tableau:
    _, accepts, by_options = tableau
    if (room := _room_for(rulebook, slot, sets[slot], True)) != accepts.rooms[slot]:
        accepts = _accepts_with(rulebook, accepts, slot, room)
    if by_options:
        by_options = _with_slot_changed(rulebook.options_only, by_options, sets, slot)
    return Tableau(sets, accepts, by_options)


@lru_cache(maxsize=128)
def accepts_with_no_sets(rulebook: Rulebook, has_a_set: bool) -> Accepts:
    rooms = tuple(room_in(rulebook, Shape(slot), has_a_set) for slot in SLOTS)
    by_options = [
        room_in(rulebook.options_only, Shape(slot), has_a_set) for slot in range(WILD_SET)
    ]
    most_wilds = max(wilds for room in by_options for wilds in (0, *room.meld_wilds))
    accepts = Accepts(has_a_set, most_wilds, rooms, b"", b"", b"", b"")
    for slot, room in enumerate(rooms):
        accepts = _accepts_with(rulebook, accepts, slot, room)
    return accepts


def _accepts_with(rulebook: Rulebook, accepts: Accepts, slot: int, room: Room) -> Accepts:
    """`accepts`, updated for one slot whose room has changed."""
    own = rulebook.cards_of[slot]
    cannot_meld = _add_or_remove(accepts.cannot_meld, own, slot == WILD_SET or not room.meld_wilds)
    fit_own_set = _add_or_remove(accepts.fit_own_set, own, room.takes_own_card)
    slots_for_wilds = _add_or_remove(accepts.slots_for_wilds, SINGLE[slot], room.takes_a_wild)
    cannot_lay_off = _cards_in_neither(fit_own_set, rulebook.wilds if slots_for_wilds else b"")
    rooms = replace_at(accepts.rooms, slot, room)
    return Accepts(
        accepts.has_a_set,
        accepts.most_wilds,
        rooms,
        cannot_meld,
        fit_own_set,
        slots_for_wilds,
        cannot_lay_off,
    )


@lru_cache(maxsize=1 << 14)
def _room_for(rulebook: Rulebook, slot: int, laid: bytes, has_a_set: bool) -> Room:
    return room_in(rulebook, shape_of(rulebook, slot, laid), has_a_set)


# These two are cached to save memory too: the states of a long game then share their results.
@lru_cache(maxsize=1 << 15)
def _add_or_remove(codes: bytes, others: bytes, include: bool) -> bytes:
    return distinct(codes + others) if include else codes.translate(None, others)


@lru_cache(maxsize=1 << 13)
def _cards_in_neither(some: bytes, more: bytes) -> bytes:
    return all_but(some + more)
