"""Openings that need so many points or sets, and whether a hand can still complete one.

Nothing is tried move by move. Once a side has a set, the order of its lays no longer matters: each
rank can go down in only a few ways, and the ranks compete only for the wilds.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from queens._engine.board import Round
from queens._engine.mover import Mover
from queens._engine.rulebook import JOKERS, WILD_SET, Rulebook
from queens._engine.table import wants_of_no_set, wilds_allowed
from queens._model.codes import in_order, swapped, without
from queens._model.sets import Opening
from queens._variant.variant import Variant


class Spread(NamedTuple):
    """What a side has on the table, or could have. Sets beyond those needed are not counted.

    It compares as a tuple, so the better of two has more sets, and then more points.
    """

    sets: int
    points: int
    picked: bytes = b""  # The unseen cards that it takes, if any were on offer.

    def is_enough(self, needed: Opening) -> bool:
        return self.sets >= needed.sets and self.points >= needed.points


class _Way(NamedTuple):
    """One way to lay the naturals of some ranks: all that it means for the other cards."""

    new_sets: int = 0
    wilds_needed: int = 0  # to start those sets
    wild_room: int = 0  # How many wilds can go down, those that are needed included.
    keeps_a_card: bool = False  # for the discard
    hidden_used: int = 0


class _Gain(NamedTuple):
    points: int = 0
    picked: bytes = b""


def is_demanding(variant: Variant) -> bool:
    """Whether by the options a first set may not be enough to open with."""
    return variant.opening_points > 0 or variant.opening_sets > 1


def asks_for_more(round: Round) -> bool:
    """Whether in this round a first set may not be enough for some side."""
    return any(needed.points > 0 or needed.sets > 1 for needed in round.openings)


@lru_cache(maxsize=256)
def laid_so_far(rulebook: Rulebook, sets: tuple[bytes, ...]) -> Spread:
    count = sum(len(cards) >= 3 for cards in sets)
    return Spread(min(count, rulebook.variant.opening_sets), rulebook.value(b"".join(sets)))


def still_to_lay(rulebook: Rulebook, sets: tuple[bytes, ...], needed: Opening) -> Opening:
    laid = laid_so_far(rulebook, sets)
    return Opening(max(0, needed.points - laid.points), needed.sets - laid.sets)


def is_short_of_opening(rulebook: Rulebook, sets: tuple[bytes, ...], needed: Opening) -> bool:
    """Whether a side has begun to open, and has laid too little so far."""
    laid = laid_so_far(rulebook, sets)
    return laid.sets > 0 and not laid.is_enough(needed)


def has_opened(mover: Mover) -> bool:
    """Whether the mover's side has laid all that its opening needs."""
    return laid_so_far(mover.rulebook, mover.table.sets).is_enough(mover.opening)


def best_after(
    rulebook: Rulebook, sets: tuple[bytes, ...], hand: bytes, slot: int, cards: bytes
) -> Spread:
    """`best_opening` once `cards` have gone from the hand to a slot."""
    # A hand full of wilds has thousands of melds, but they differ in only a few ways.
    return _best_after(rulebook, sets, hand, slot, in_order(cards.translate(_alike(rulebook))))


@lru_cache(maxsize=1 << 10)
def _best_after(
    rulebook: Rulebook, sets: tuple[bytes, ...], hand: bytes, slot: int, cards: bytes
) -> Spread:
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
) -> Spread:
    """The most that a side can have this turn: first as many sets as it needs, then points.

    Only sampling gives the last two arguments, to deal a hand that can finish its opening: besides
    `hand`, the mover then holds so many `hidden` cards, the best of those `unseen`.
    """
    held, on_offer = _by_slot(rulebook, hand), _by_slot(rulebook, unseen)
    laid = laid_so_far(rulebook, sets)
    spreads = [laid]
    for way, gain in _ways_for_all_ranks(rulebook, sets, held, on_offer, hidden).items():
        # The hidden cards that are left are wilds, as far as there are any.
        picked = on_offer[WILD_SET][: hidden - way.hidden_used]
        wilds = _dearest_first(rulebook, held[WILD_SET] + picked)
        if not way.keeps_a_card and way.hidden_used + len(picked) == hidden:
            if not wilds:
                continue
            wilds = wilds[:-1]  # The cheapest is the discard.
        for more in _with_wilds(rulebook, sets, way, wilds):
            count = min(laid.sets + way.new_sets + more.sets, rulebook.variant.opening_sets)
            points = laid.points + gain.points + more.points
            spreads.append(Spread(count, points, gain.picked + picked))
    return max(spreads)


def _ways_for_all_ranks(
    rulebook: Rulebook,
    sets: tuple[bytes, ...],
    held: list[bytes],
    on_offer: list[bytes],
    hidden: int,
) -> dict[_Way, _Gain]:
    """Rank by rank. Of the choices that mean the same for the other cards, the best is kept."""
    wilds = len(held[WILD_SET]) + min(hidden, len(on_offer[WILD_SET]))
    best = {_Way(keeps_a_card=not rulebook.variant.discard_to_go_out): _Gain()}
    for slot in range(WILD_SET):
        if not (held[slot] or on_offer[slot] or sets[slot]):
            continue
        choices = _ways_for_rank(rulebook, slot, sets[slot], held[slot], on_offer[slot][:hidden])
        so_far, best = best, {}
        for way, gain in so_far.items():
            for choice, more in choices:
                both = _Way(
                    way.new_sets + choice.new_sets,
                    way.wilds_needed + choice.wilds_needed,
                    min(way.wild_room + choice.wild_room, wilds),
                    way.keeps_a_card or choice.keeps_a_card,
                    way.hidden_used + choice.hidden_used,
                )
                points = gain.points + more.points
                is_possible = both.wilds_needed <= wilds and both.hidden_used <= hidden
                if is_possible and (both not in best or best[both].points < points):
                    best[both] = _Gain(points, gain.picked + more.picked)
    return best


@lru_cache(maxsize=1 << 12)
def _ways_for_rank(
    rulebook: Rulebook, slot: int, laid: bytes, held: bytes, on_offer: bytes
) -> tuple[tuple[_Way, _Gain], ...]:
    """How the naturals of one rank can go down, where its set holds `laid`."""
    wilds_laid = len(rulebook.wilds_in(laid))

    def room(added: int) -> int:
        return wilds_allowed(rulebook, len(laid) - wilds_laid + added) - wilds_laid

    is_down, most_wilds = len(laid) >= 3, wants_of_no_set(rulebook, opened=True).most_wilds
    can_lay_off = bool(laid) or (slot == JOKERS and rulebook.lays_single_jokers)
    lay_none = _Way(wild_room=room(0) if is_down else 0, keeps_a_card=bool(held))
    ways = [(lay_none, _Gain())]
    for used in range(len(on_offer) + 1):
        cards = _dearest_first(rulebook, held + on_offer[:used])
        for keeps in (False, True) if cards and rulebook.variant.discard_to_go_out else (False,):
            going = cards[:-1] if keeps else cards
            gain = _Gain(rulebook.value(going), on_offer[:used])
            way = _Way(wild_room=room(len(going)), keeps_a_card=keeps, hidden_used=used)
            if can_lay_off:
                ways.append((way if is_down else way._replace(wild_room=0), gain))
            # A meld needs a natural. With none, only two jokers on the table can take a wild.
            needed = max(0, 3 - len(laid) - len(going))
            if not is_down and needed <= most_wilds and (going or len(laid) == 2):
                ways.append((way._replace(new_sets=1, wilds_needed=needed), gain))
    return tuple(ways)


def _with_wilds(
    rulebook: Rulebook, sets: tuple[bytes, ...], way: _Way, wilds: bytes
) -> Iterator[Spread]:
    """What the wilds, dearest first, can add to a way of laying the naturals."""
    spare = len(wilds) - way.wilds_needed
    if spare >= 3 and not sets[WILD_SET] and wants_of_no_set(rulebook, opened=True).new_wild_set:
        yield Spread(1, rulebook.value(wilds))
    if spare >= 0:
        yield Spread(0, rulebook.value(wilds if sets[WILD_SET] else wilds[: way.wild_room]))


def _by_slot(rulebook: Rulebook, cards: bytes) -> list[bytes]:
    groups = [bytearray() for _ in rulebook.cards_of]
    for card in _dearest_first(rulebook, cards):
        groups[rulebook.slot_of[card]].append(card)
    return list(map(bytes, groups))


def _dearest_first(rulebook: Rulebook, cards: bytes) -> bytes:
    return bytes(sorted(cards, key=rulebook.values.__getitem__, reverse=True))
