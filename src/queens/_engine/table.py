"""A side's sets, and what each of them accepts."""

from functools import lru_cache
from typing import NamedTuple

from queens._engine.rulebook import JOKERS, SLOTS, WILD_SET, Rulebook
from queens._model.codes import SINGLE, all_but, distinct, in_order, swapped
from queens._model.errors import Reason

NO_SETS = (b"",) * len(SLOTS)


class Wants(NamedTuple):
    """The answers of the functions below for one table, kept until a lay changes them."""

    opened: bool
    most_wilds: int  # in a new set of a rank
    new_wild_set: bool
    settled: bytes  # cards that cannot start the set of a rank
    fitting: bytes  # cards that can be laid off on their own slot
    wild_room: bytes  # slots of ranks that take a wild
    unwanted: bytes  # cards that cannot be laid off anywhere


class Table(NamedTuple):
    sets: tuple[bytes, ...]  # by slot
    wants: Wants


def new_set_fault(rules: Rulebook, wilds: int, opened: bool) -> Reason | None:
    """May three cards, of which `wilds` are wild, start a set?"""
    variant = rules.variant
    if wilds == 3:
        return None if variant.wild_sets else Reason.WILD_SETS_NOT_ALLOWED
    if 3 - wilds < variant.min_naturals:
        return Reason.TOO_FEW_NATURALS
    if variant.max_wilds is not None and wilds > variant.max_wilds:
        return Reason.TOO_MANY_WILDS
    if wilds and variant.natural_opening and not opened:
        return Reason.OPENING_MUST_BE_NATURAL
    return None


def own_card_fault(rules: Rulebook, slot: int, laid: bytes, opened: bool) -> Reason | None:
    """Does a slot, which holds `laid`, take one more of its own cards?"""
    if laid:
        return None
    if slot == JOKERS and rules.lays_single_jokers:
        return None if opened else Reason.JOKER_NEEDS_OPENING
    return Reason.NO_SUCH_SET


def wild_card_fault(rules: Rulebook, laid: bytes, opened: bool) -> Reason | None:
    """Does the set of a rank take one more wild?"""
    if len(laid) >= 3:
        most = rules.variant.max_wilds
        if most is not None and len(rules.wilds_in(laid)) >= most:
            return Reason.TOO_MANY_WILDS
        return None
    if len(laid) == 2:
        return new_set_fault(rules, 1, opened)
    return Reason.LONE_JOKER if laid else Reason.NO_SUCH_SET


def table_of(rules: Rulebook, sets: tuple[bytes, ...]) -> Table:
    wants = _wants_of_no_set(rules, opened=max(map(len, sets)) >= 3)
    for slot, laid in enumerate(sets):
        if laid:
            wants = _wants_with(rules, wants, slot, laid)
    return Table(sets, wants)


def lay(rules: Rulebook, table: Table, slot: int, cards: bytes) -> Table:
    sets, wants = table
    before = sets[slot]
    sets = swapped(sets, slot, in_order(before + cards))
    if not wants.opened:
        return table_of(rules, sets)
    if len(before) < 3 or (rules.variant.max_wilds is not None and rules.wilds_in(cards)):
        wants = _wants_with(rules, wants, slot, sets[slot])
    return Table(sets, wants)


@lru_cache(maxsize=128)
def _wants_of_no_set(rules: Rulebook, opened: bool) -> Wants:
    most_wilds = max(wilds for wilds in range(3) if not new_set_fault(rules, wilds, opened))
    new_wild_set = not new_set_fault(rules, 3, opened)
    fitting = b"".join(
        rules.cards_of[s] for s in SLOTS if not own_card_fault(rules, s, b"", opened)
    )
    return Wants(opened, most_wilds, new_wild_set, rules.wilds, fitting, b"", all_but(fitting))


def _wants_with(rules: Rulebook, wants: Wants, slot: int, laid: bytes) -> Wants:
    """`wants` once the set in one slot has grown to `laid`."""
    opened, most_wilds, new_wild_set, settled, fitting, wild_room, _ = wants
    own = rules.cards_of[slot]
    if len(laid) >= 3 and own[0] not in settled:
        settled = distinct(settled + own)
    if own[0] not in fitting and not own_card_fault(rules, slot, laid, opened):
        fitting = distinct(fitting + own)
    if slot == WILD_SET:
        new_wild_set = False
    elif wild_card_fault(rules, laid, opened):
        wild_room = wild_room.replace(SINGLE[slot], b"")
    else:
        wild_room = distinct(wild_room + SINGLE[slot])
    unwanted = all_but(fitting + rules.wilds if wild_room else fitting)
    groups = map(_shared, (settled, fitting, wild_room, unwanted))
    return Wants(opened, most_wilds, new_wild_set, *groups)


@lru_cache(maxsize=1 << 13)
def _shared(cards: bytes) -> bytes:
    """One copy of each of these oft-repeated values, which keeps a long history small."""
    return cards
