"""A side's sets, and what each of them accepts."""

from typing import NamedTuple

from queens._codes import in_order, swapped
from queens._errors import Reason
from queens._rules.rulebook import JOKERS, SLOTS, WILD_SET, Rulebook

NO_SETS = (b"",) * len(SLOTS)


class Wants(NamedTuple):
    """The answers of the functions below for one table, kept until a lay changes them."""

    opened: bool
    most_wilds: int  # in a new set of a rank
    new_wild_set: bool
    settled: bytes  # cards that cannot start the set of a rank
    fitting: bytes  # cards that can be laid off on their own slot
    wild_room: bytes  # slots of ranks that take a wild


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
    opened = max(map(len, sets)) >= 3
    settled, fitting, wild_room = rules.wilds, b"", []
    for slot, laid in enumerate(sets):
        if not laid and slot != JOKERS:
            continue
        if len(laid) >= 3:
            settled += rules.cards_of[slot]
        if not own_card_fault(rules, slot, laid, opened):
            fitting += rules.cards_of[slot]
        if slot != WILD_SET and not wild_card_fault(rules, laid, opened):
            wild_room.append(slot)
    most_wilds = 2
    while new_set_fault(rules, most_wilds, opened):
        most_wilds -= 1
    new_wild_set = not sets[WILD_SET] and not new_set_fault(rules, 3, opened)
    return Table(sets, Wants(opened, most_wilds, new_wild_set, settled, fitting, bytes(wild_room)))


def lay(rules: Rulebook, table: Table, slot: int, cards: bytes) -> Table:
    before = table.sets[slot]
    sets = swapped(table.sets, slot, in_order(before + cards))
    if len(before) >= 3 and (rules.variant.max_wilds is None or not rules.wilds_in(cards)):
        return Table(sets, table.wants)
    return table_of(rules, sets)
