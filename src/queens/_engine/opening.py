"""Openings that need so many points or sets, and whether a hand can still complete one.

Nothing is tried move by move. Once a side has a set, the order of its lays no longer matters: each
rank can go down in only a few ways, and the ranks compete only for the wilds.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from queens._engine.rulebook import JOKERS, WILD_SET, Rulebook
from queens._engine.table import wants_of_no_set
from queens._model.codes import in_order, swapped, without
from queens._variant.variant import Variant


class Opening(NamedTuple):
    """What a side has on the table, or could have. Sets beyond those needed are not counted."""

    sets: int
    points: int
    hidden: bytes = b""  # The unseen cards that it takes, if any were on offer.

    def is_enough(self, variant: Variant) -> bool:
        return self.sets >= variant.opening_sets and self.points >= variant.opening_points


# All that the choices for some ranks mean for the others: how many sets they start, how many wilds
# those need, whether a card is left to discard, and how many hidden cards they use.
_Choices: TypeAlias = tuple[int, int, bool, int]


def is_demanding(variant: Variant) -> bool:
    """Whether a first set may not be enough to open with."""
    return variant.opening_points > 0 or variant.opening_sets > 1


@lru_cache(maxsize=256)
def laid_so_far(rulebook: Rulebook, sets: tuple[bytes, ...]) -> Opening:
    count = sum(len(cards) >= 3 for cards in sets)
    return Opening(min(count, rulebook.variant.opening_sets), rulebook.value(b"".join(sets)))


def is_short_of_opening(rulebook: Rulebook, sets: tuple[bytes, ...]) -> bool:
    """Whether a side has opened, but with too little so far."""
    laid = laid_so_far(rulebook, sets)
    return laid.sets > 0 and not laid.is_enough(rulebook.variant)


def best_after(
    rulebook: Rulebook, sets: tuple[bytes, ...], hand: bytes, slot: int, cards: bytes
) -> Opening:
    """`best_opening` once `cards` have gone from the hand to a slot."""
    # A hand full of wilds has thousands of melds, but they differ in only a few ways.
    return _best_after(rulebook, sets, hand, slot, in_order(cards.translate(_alike(rulebook))))


@lru_cache(maxsize=1 << 10)
def _best_after(
    rulebook: Rulebook, sets: tuple[bytes, ...], hand: bytes, slot: int, cards: bytes
) -> Opening:
    left = without(hand.translate(_alike(rulebook)), cards)
    return best_opening(rulebook, swapped(sets, slot, sets[slot] + cards), left)


@lru_cache(maxsize=64)
def _alike(rulebook: Rulebook) -> bytes:
    """A table that turns each card into the first with the same slot and value."""
    kinds = list(zip(rulebook.slot_of, rulebook.values, strict=True))
    return bytes(map(kinds.index, kinds)).ljust(256, b"\0")


@lru_cache(maxsize=1 << 8)
def best_opening(
    rulebook: Rulebook, sets: tuple[bytes, ...], hand: bytes, unseen: bytes = b"", hidden: int = 0
) -> Opening:
    """The most that a side can have this turn: first as many sets as it needs, then points.

    Besides `hand`, the mover holds `hidden` more cards, taken to be the best of those `unseen`.
    """
    held, on_offer = _by_slot(rulebook, hand), _by_slot(rulebook, unseen)
    laid = laid_so_far(rulebook, sets)
    openings = [laid]
    for choices, (points, cards) in _natural_lays(rulebook, sets, held, on_offer, hidden).items():
        new_sets, wilds_needed, has_discard, hidden_used = choices
        # The hidden cards that are left are wilds, as far as there are any.
        picked = on_offer[WILD_SET][: hidden - hidden_used]
        wilds = _dearest_first(rulebook, held[WILD_SET] + picked)
        if not has_discard and hidden_used + len(picked) == hidden:  # A wild must be kept for it.
            if not wilds:
                continue
            wilds = wilds[:-1]
        for wild_sets, wild_points in _wild_ways(rulebook, sets, new_sets, wilds_needed, wilds):
            count = min(laid.sets + new_sets + wild_sets, rulebook.variant.opening_sets)
            openings.append(Opening(count, laid.points + points + wild_points, cards + picked))
    return max(openings)


def _natural_lays(
    rulebook: Rulebook,
    sets: tuple[bytes, ...],
    held: list[bytes],
    on_offer: list[bytes],
    hidden: int,
) -> dict[_Choices, tuple[int, bytes]]:
    """For each outcome of the choices for all ranks: the most points, and the hidden cards used."""
    wilds = len(held[WILD_SET]) + min(hidden, len(on_offer[WILD_SET]))
    best = {(0, 0, not rulebook.variant.discard_to_go_out, 0): (0, b"")}
    for slot in range(WILD_SET):
        if not (held[slot] or on_offer[slot] or 0 < len(sets[slot]) < 3):
            continue
        ways = _recall_ways(rulebook, slot, len(sets[slot]), held[slot], on_offer[slot][:hidden])
        before, best = best, {}
        for (new_sets, wilds_needed, has_discard, hidden_used), (points, cards) in before.items():
            for (more_sets, more_wilds, keeps_one, more_hidden), more_points, more_cards in ways:
                needed, used = wilds_needed + more_wilds, hidden_used + more_hidden
                if needed <= wilds and used <= hidden:
                    choices = (new_sets + more_sets, needed, has_discard or keeps_one, used)
                    if choices not in best or best[choices][0] < points + more_points:
                        best[choices] = points + more_points, cards + more_cards
    return best


def _ways(
    rulebook: Rulebook, slot: int, laid: int, held: bytes, on_offer: bytes
) -> Iterator[tuple[_Choices, int, bytes]]:
    """How the naturals of one rank can go down, with their points and the hidden cards used."""
    most_wilds = wants_of_no_set(rulebook, opened=True).most_wilds
    one_by_one = laid > 0 or (slot == JOKERS and rulebook.lays_single_jokers)
    yield (0, 0, bool(held), 0), 0, b""
    for count in range(len(on_offer) + 1):
        hidden = on_offer[:count]
        cards = _dearest_first(rulebook, held + hidden)
        for keeps in (False, True) if cards and rulebook.variant.discard_to_go_out else (False,):
            going = cards[:-1] if keeps else cards
            points, wilds = rulebook.value(going), max(0, 3 - laid - len(going))
            if one_by_one:
                yield (0, 0, keeps, count), points, hidden
            # A lone joker on the table takes no wild, and a meld needs a natural.
            if laid < 3 and wilds <= most_wilds and (going or laid == 2):
                yield (1, wilds, keeps, count), points, hidden


@lru_cache(maxsize=1 << 12)
def _recall_ways(
    rulebook: Rulebook, slot: int, laid: int, held: bytes, on_offer: bytes
) -> tuple[tuple[_Choices, int, bytes], ...]:
    return tuple(_ways(rulebook, slot, laid, held, on_offer))


def _wild_ways(
    rulebook: Rulebook, sets: tuple[bytes, ...], new_sets: int, needed: int, wilds: bytes
) -> Iterator[tuple[int, int]]:
    """How the wilds, dearest first, can go down: the sets that they add, and their points."""
    variant, spare = rulebook.variant, len(wilds) - needed
    if spare < 0:
        return
    if variant.wild_sets and not sets[WILD_SET] and spare >= 3:
        yield 1, rulebook.value(wilds)
    ranks = sets[:WILD_SET]
    each = len(wilds) + sum(map(len, ranks)) if variant.max_wilds is None else variant.max_wilds
    room = each * (new_sets + sum(len(cards) >= 3 for cards in ranks))
    room -= len(rulebook.wilds_in(b"".join(ranks)))
    yield 0, rulebook.value(wilds if sets[WILD_SET] else wilds[:room])


def _by_slot(rulebook: Rulebook, cards: bytes) -> list[bytes]:
    groups = [bytearray() for _ in rulebook.cards_of]
    for card in _dearest_first(rulebook, cards):
        groups[rulebook.slot_of[card]].append(card)
    return list(map(bytes, groups))


def _dearest_first(rulebook: Rulebook, cards: bytes) -> bytes:
    return bytes(sorted(cards, key=rulebook.values.__getitem__, reverse=True))
