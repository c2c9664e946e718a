"""All that the lays in one slot can come to, as counts. The `solver` combines the slots."""

from collections import defaultdict
from functools import lru_cache
from itertools import accumulate, product
from operator import ge, sub
from typing import NamedTuple, TypeAlias

from queens._engine.rulebook import Rulebook
from queens._engine.scoring import set_points
from queens._engine.tableau import Shape, room_in
from queens._engine.terms import Quota
from queens._model.codes import without

UNLIMITED = 10**18

# For each stage of a turn: the cards that may be on the table by its end, sorted, and those of them
# that must be. Both include what earlier stages have laid.
Stages: TypeAlias = tuple[tuple[bytes, bytes], ...]

# A tally counts the cards left in the hand, the hidden cards used, the new sets and the points for
# the opening, the score, and then the books for each quota.
Tally: TypeAlias = tuple[int, ...]
LEFT, HIDDEN, SETS, POINTS, SCORE, BOOKS = range(6)

# A tally, and the wilds that are laid by the end of each stage, packed into one number.
Outcome: TypeAlias = tuple[Tally, int]


class Counting(NamedTuple):
    """The part of a goal that the outcomes of a slot depend on."""

    rulebook: Rulebook
    wild_counts: tuple[int, ...]  # By stage, the most wilds that may be laid by its end.
    new_wilds: tuple[int, ...]  # By stage, the most that may be laid in it.
    opening_stage: int
    quotas: tuple[Quota, ...]
    caps: Tally
    most_left: int
    is_scored: bool


class Growth(NamedTuple):
    """What some lays add to one slot."""

    naturals: int
    wilds: int
    shape: Shape  # of the set that is then open
    closed: tuple[Shape, ...] = ()  # The sets that they close.
    previous: "Growth | None" = None  # The same without the last lay.

    def steps(self) -> list[tuple[int, int]]:
        """The naturals and the wilds of each lay, in order."""
        steps, later = [], self
        while earlier := later.previous:
            steps.append((later.naturals - earlier.naturals, later.wilds - earlier.wilds))
            later = earlier
        return steps[::-1]


@lru_cache(maxsize=1 << 14)
def outcomes(
    counting: Counting, start: Shape, own: Stages, resting: int, unseen: bytes
) -> tuple[tuple[Outcome, ...], tuple[tuple[Growth, ...], ...]]:
    """The outcomes of a slot that no other beats, and for each its growth by stage.

    Args:
        counting: What to count.
        start: The slot's open set.
        own: The naturals that may be added, by stage.
        resting: For how many stages nothing may be added.
        unseen: The naturals that the hand may hold besides, best first.
    """
    found: dict[Outcome, tuple[Growth, ...]] = {}
    for hidden in range(len(unseen) + 1):
        stages = tuple([(may + unseen[:hidden], must) for may, must in own])
        for way in _ways(counting, start, stages, resting):
            found.setdefault(_outcome_of(counting, start, stages, way, hidden), way)
    kept = []
    rivals: defaultdict[tuple[int, ...], list[Tally]] = defaultdict(list)
    for tally, packed in sorted(found, reverse=True):
        better = rivals[tally[LEFT], tally[HIDDEN], packed]
        if not any(all(map(ge, other, tally)) for other in better):
            better.append(tally)
            kept.append((tally, packed))
    return tuple(kept), tuple([found[outcome] for outcome in kept])


def _ways(
    counting: Counting, start: Shape, stages: Stages, resting: int
) -> list[tuple[Growth, ...]]:
    """Every way for one slot to grow through the stages."""
    ways: list[tuple[tuple[Growth, ...], Shape, int, int]] = [((), start, 0, 0)]
    for stage, (may, must) in enumerate(stages):
        fewest = len(must)
        if stage == len(stages) - 1:
            fewest = max(fewest, len(may) - counting.most_left)
        earlier, ways = ways, []
        for way, shape, naturals, wilds in earlier:
            spare_naturals = len(may) - naturals
            spare_wilds = min(counting.wild_counts[stage] - wilds, counting.new_wilds[stage])
            if stage < resting:
                spare_naturals = spare_wilds = 0
            for more in _growths(counting.rulebook, shape, spare_naturals, spare_wilds):
                if naturals + more.naturals >= fewest:
                    totals = naturals + more.naturals, wilds + more.wilds
                    ways.append(((*way, more), more.shape, *totals))
    return [way for way, _, _, _ in ways]


def _outcome_of(
    counting: Counting, start: Shape, stages: Stages, way: tuple[Growth, ...], hidden: int
) -> Outcome:
    rulebook, opening_stage = counting.rulebook, counting.opening_stage
    counts = tuple(accumulate([growth.naturals for growth in way]))
    left, points, value = _cards_tally(rulebook, stages, counts, opening_stage)
    bonus, books = _sets_tally(rulebook, counting.quotas, _sets_after(way), counting.is_scored)
    opened_with = [shape for shape in _sets_after(way[: opening_stage + 1]) if shape.size >= 3]
    new_sets = len(opened_with) - (1 if start.size >= 3 else 0)
    tally = (left, hidden, new_sets, points, value + bonus if counting.is_scored else 0, *books)
    wilds = tuple(accumulate([growth.wilds for growth in way]))
    return tuple(map(min, tally, counting.caps)), _packed(wilds, counting.wild_counts)


@lru_cache(maxsize=1 << 12)
def _cards_tally(
    rulebook: Rulebook, stages: Stages, counts: tuple[int, ...], opening_stage: int
) -> tuple[int, int, int]:
    """The cards left after so many are laid, their points for the opening, and their value."""
    laid = best_cards(rulebook, stages, counts)
    points = rulebook.value(laid[: counts[opening_stage]])
    return len(stages[-1][0]) - len(laid), points, rulebook.value(laid)


@lru_cache(maxsize=1 << 12)
def _sets_tally(
    rulebook: Rulebook, quotas: tuple[Quota, ...], sets: tuple[Shape, ...], is_scored: bool
) -> tuple[int, list[int]]:
    """What `score_set` gives for some sets, and how many of them count for each quota."""
    bonus = sum([set_points(rulebook, shape) for shape in sets]) if is_scored else 0
    return bonus, [quota.met_by(sets) for quota in quotas]


def _sets_after(way: tuple[Growth, ...]) -> tuple[Shape, ...]:
    """The sets that a slot has closed in these stages, and then its open one."""
    return (*[shape for growth in way for shape in growth.closed], way[-1].shape)


@lru_cache(maxsize=1 << 12)
def _growths(rulebook: Rulebook, start: Shape, naturals: int, wilds: int) -> list[Growth]:
    """Every way in which a slot can grow by up to so many cards, each by the fewest lays."""
    found, seen = [Growth(0, 0, start)], set()
    for growth in found:
        for shape in _next_shapes(rulebook, growth.shape):
            used_naturals = growth.naturals + shape.naturals - growth.shape.naturals
            used_wilds = growth.wilds + shape.wilds - growth.shape.wilds
            if used_naturals > naturals or used_wilds > wilds:
                continue
            closed = growth.closed
            if shape.size == rulebook.variant.close_sets_at:
                closed, shape = (*closed, shape), Shape(start.slot)
            # Closed sets take no more, so all that matters of them is how many are clean.
            key = used_naturals, used_wilds, shape, sum([not one.wilds for one in closed])
            if key not in seen:
                seen.add(key)
                found.append(Growth(used_naturals, used_wilds, shape, closed, growth))
    return found


@lru_cache(maxsize=1 << 15)
def _next_shapes(rulebook: Rulebook, laid: Shape) -> list[Shape]:
    """The shapes that one more lay can give a slot, once the side has a set."""
    room = room_in(rulebook, laid, True)
    grown = [laid.plus(3 - wilds, wilds) for wilds in room.meld_wilds]
    if room.takes_own_card:
        grown.append(laid.with_own_card())
    return [*grown, laid.plus(0, 1)] if room.takes_a_wild else grown


class WildChoices(NamedTuple):
    """The ways to lay the wilds of a goal. The first two fields are as in `Counting`."""

    wild_counts: tuple[int, ...]
    new_wilds: tuple[int, ...]
    within_hand: int  # A bit for each packed count that is within `wild_counts`.
    outcomes: tuple[Outcome, ...]  # What each count that the stages allow is worth.


@lru_cache(maxsize=1 << 12)
def wild_choices(rulebook: Rulebook, wilds: Stages, opening_stage: int) -> WildChoices:
    most = tuple([len(may) for may, _ in wilds])
    fewest = [len(must) for _, must in wilds]
    within_hand = digit = 1
    for limit in reversed(most):
        within_hand = sum([within_hand << (count * digit) for count in range(limit + 1)])
        digit *= 2 * limit + 1
    choices = []
    for counts in product(*[range(low, high + 1) for low, high in zip(fewest, most, strict=True)]):
        left, points, value = _cards_tally(rulebook, wilds, counts, opening_stage)
        choices.append(((left, 0, 0, points, value), _packed(counts, most)))
    new_wilds = tuple(map(sub, most, [0, *fewest]))
    return WildChoices(most, new_wilds, within_hand, tuple(choices))


def _packed(counts: tuple[int, ...], limits: tuple[int, ...]) -> int:
    """Counts as the digits of one number. Each has room for twice its limit, so no sum carries."""
    packed = 0
    for count, limit in zip(counts, limits, strict=True):
        packed = packed * (2 * limit + 1) + count
    return packed


def best_cards(rulebook: Rulebook, stages: Stages, counts: tuple[int, ...]) -> bytes:
    """The cards to lay, in order, so as to have laid so many by the end of each stage."""
    laid = b""
    for (may, must), count in zip(stages, counts, strict=True):
        laid += without(must, laid)
        laid += rulebook.highest_first(without(may, laid))[: count - len(laid)]
    return laid
