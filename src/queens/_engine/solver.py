"""The solver: whether some lays reach a `Goal`, and which lays do it best.

Once a side has a set, lays on different sets compete only for the wilds. So the solver lists the
`outcomes` of each slot apart, and folds the lists together. Each count is capped at what the goal
needs, which keeps the totals few however large the hand is.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, compress, islice
from operator import add, itemgetter
from typing import NamedTuple, TypeAlias

from queens._engine.outcomes import (
    BOOKS,
    HIDDEN,
    LEFT,
    POINTS,
    SCORE,
    SETS,
    UNLIMITED,
    Counting,
    Growth,
    Outcome,
    Stages,
    Tally,
    best_cards,
    outcomes,
    wild_choices,
)
from queens._engine.rulebook import JOKERS, SLOTS, WILD_SET, Rulebook, rank_of
from queens._engine.tableau import accepts_with_no_sets, shape_of, shapes_of
from queens._engine.terms import Quota
from queens._model.cards import Card
from queens._model.codes import JOKER, decode, rank_groups, replace_at, without
from queens._model.moves import Lay, LayOff, Meld

_FEW_WILDS = 6


class Goal(NamedTuple):
    """What some lays must achieve. They come in several stages only if their order matters."""

    rulebook: Rulebook
    sets: tuple[bytes, ...]
    hand_size: int
    stages: Stages
    # The points and new sets that must be laid by the end of one stage, for the opening.
    opening_stage: int
    points: int
    new_sets: int
    # The books, and the number of cards in the hand, that there must be at the end.
    quotas: tuple[Quota, ...]
    fewest_left: int
    most_left: int
    # So many of the first stages may lay only in some slots.
    bound_stages: int = 0
    onto: Collection[int] = SLOTS
    # So many cards of the hand are hidden. The solver picks them from these naturals.
    hidden_count: int = 0
    unseen: bytes = b""


def is_possible(goal: Goal) -> bool:
    rulebook, (may, must) = goal.rulebook, goal.stages[-1]
    # Most hands fail this quick test: they lack the sets, or the points even if all else goes down.
    slots, useful = _useful(rulebook, goal.sets, may, must)
    if goal.hand_size - len(useful) > goal.most_left or goal.points > rulebook.value(useful):
        return False
    if goal.new_sets > len(slots) and not rulebook.variant.close_sets_at:
        return False
    # The work grows with the wilds, and a goal that may leave cards seldom needs more than a few.
    wilds, few = rulebook.wilds_in(may), _FEW_WILDS
    while len(wilds) > few and goal.most_left == UNLIMITED and len(goal.stages) == 1:
        spare = without(rulebook.highest_first(wilds)[few:], must)
        fewer = goal._replace(stages=((without(may, spare), must),))
        if any(_Fold(fewer).finishes(goal.points, goal.new_sets)):
            return True
        few *= 2
    return any(_Fold(goal).finishes(goal.points, goal.new_sets))


def best_opening(goal: Goal) -> tuple[int, int]:
    """The most new sets that the goal allows, up to those that it needs, and then points."""
    finishes = _Fold(goal._replace(points=UNLIMITED)).finishes(0, 0)
    openings = [(tally[SETS], tally[POINTS] + more[POINTS]) for tally, more, _ in finishes]
    return max(openings, default=(0, 0))


def best_lays(goal: Goal) -> list[Lay] | None:
    """The lays that reach the goal and score the most, in order. None if there are none."""
    fold = _Fold(goal, is_scored=True)
    if not (finishes := list(fold.finishes(goal.points, goal.new_sets))):
        return None
    tally, _, packed = max(finishes, key=lambda finish: finish[0][SCORE] + finish[1][SCORE])
    return _as_lays(goal, fold.ways_to(tally, packed))


# For each tally, the packed counts of wilds that it can go with. They are the bits of an int, so
# that one shift adds to all of them.
_Layer: TypeAlias = dict[Tally, int]
_Way: TypeAlias = tuple[int, tuple[Growth, ...]]  # A slot's hidden cards, and its growth by stage.


class _Fold:
    """All that the lays of a goal can come to."""

    __slots__ = ("caps", "choices", "fewest_left", "goal", "layers", "most_left", "slots")

    def __init__(self, goal: Goal, is_scored: bool = False) -> None:
        self.goal = goal
        self.layers: tuple[_Layer, ...] = ({},)
        may, must = goal.stages[-1]
        slots, useful = _useful(goal.rulebook, goal.sets, may, must)
        if goal.hidden_count:  # Hidden cards could give any rank a set.
            slots, useful = SLOTS, may
        idle = goal.hand_size - goal.hidden_count - len(useful)  # These are left whatever is laid.
        if idle > goal.most_left:
            return
        rulebook, sets, equivalents = goal.rulebook, goal.sets, goal.rulebook.equivalents
        self.fewest_left = max(0, goal.fewest_left - idle)
        if goal.most_left == UNLIMITED:
            self.most_left, left_cap = UNLIMITED, self.fewest_left
        else:
            self.most_left, left_cap = goal.most_left - idle, UNLIMITED
        books = _books_to_make(goal) if goal.quotas else ()
        self.caps = (left_cap, UNLIMITED, goal.new_sets, goal.points, UNLIMITED, *books)
        # For more cache hits, a slot's points are capped only when they are added up.
        slot_caps = replace_at(self.caps, POINTS, UNLIMITED) if goal.points else self.caps
        wilds = _only(goal.stages, equivalents, rulebook.naturals)
        wild_counts, new_wilds, within_hand, self.choices = wild_choices(
            rulebook, wilds, goal.opening_stage
        )
        counting = Counting(
            rulebook,
            wild_counts,
            new_wilds,
            goal.opening_stage,
            goal.quotas,
            slot_caps,
            self.most_left,
            is_scored,
        )
        self.slots = []
        for slot in slots:
            own = _only(goal.stages, equivalents, rulebook.other_cards[slot])
            resting = 0 if slot in goal.onto else goal.bound_stages
            unseen = goal.unseen and _unseen_for(goal, slot)
            start = shape_of(rulebook, slot, sets[slot])
            self.slots.append(outcomes(counting, start, own, resting, unseen))
        self.slots.sort(key=itemgetter(0))  # Which rank is which makes no difference to the fold.
        by_slot = tuple([listed for listed, _ in self.slots])
        self.layers = _fold(by_slot, self.caps, self.most_left, goal.hidden_count, within_hand)

    def finishes(self, points: int, new_sets: int) -> Iterator[tuple[Tally, Tally, int]]:
        """Each end that meets the goal with this opening: its naturals' tally, and its wilds."""
        for tally, reached in self.layers[-1].items():
            if tally[SETS] >= new_sets and tally[BOOKS:] == self.caps[BOOKS:]:
                left = tally[LEFT] + self.goal.hidden_count - tally[HIDDEN]
                for more, packed in self.choices:
                    if (
                        reached >> packed & 1
                        and tally[POINTS] + more[POINTS] >= points
                        and self.fewest_left <= left + more[LEFT] <= self.most_left
                    ):
                        yield tally, more, packed

    def ways_to(self, tally: Tally, packed: int) -> list[_Way]:
        """Trace an end back through the layers, to what each slot did."""
        found = []
        for layer, (listed, ways) in zip(self.layers[-2::-1], self.slots[::-1], strict=True):
            tally, packed, way = next(
                (earlier, packed - wilds, (more[HIDDEN], way))
                for (more, wilds), way in zip(listed, ways, strict=True)
                for earlier, reached in layer.items()
                if wilds <= packed and reached >> (packed - wilds) & 1
                if _plus(earlier, more, self.caps) == tally
            )
            found.append(way)
        return found


@lru_cache(maxsize=16)
def _useful(
    rulebook: Rulebook, sets: tuple[bytes, ...], may: bytes, must: bytes
) -> tuple[Collection[int], bytes]:
    """The slots that may matter, and those of the cards that could go in one of them."""
    naturals = may.translate(None, rulebook.wilds)
    wilds = len(may) - len(naturals)
    slots = {*compress(SLOTS, sets), *must.translate(rulebook.to_slots)}
    # Most ranks have no set, and too few cards to start one.
    fewest = 3 - min(wilds, accepts_with_no_sets(rulebook, True).most_wilds)
    slots.update([rulebook.slot_of[group[0]] for group in rank_groups(naturals, fewest)])
    if JOKER in naturals:
        slots.add(JOKERS)
    if wilds >= 3:
        slots.add(WILD_SET)
    fitting = [card for card in naturals if rulebook.slot_of[card] in slots]
    return slots, bytes(fitting) + rulebook.wilds_in(may)


def _books_to_make(goal: Goal) -> list[int]:
    """For each quota, how many books it needs besides those that are closed."""
    closed = shapes_of(goal.rulebook, goal.sets[len(SLOTS) :])
    return [max(0, quota.needed - quota.met_by(closed)) for quota in goal.quotas]


def _only(stages: Stages, table: bytes | None, others: bytes) -> Stages:
    """The stages without the cards among `others`, and translated by a table."""
    return tuple(
        [(may.translate(table, others), must.translate(table, others)) for may, must in stages]
    )


def _unseen_for(goal: Goal, slot: int) -> bytes:
    cards = goal.unseen.translate(None, goal.rulebook.other_cards[slot])
    return goal.rulebook.highest_first(cards)[: goal.hidden_count]


@lru_cache(maxsize=1 << 12)
def _fold(
    by_slot: tuple[tuple[Outcome, ...], ...],
    caps: Tally,
    most_left: int,
    hidden_count: int,
    within_hand: int,
) -> tuple[_Layer, ...]:
    """What can be reached with no slot, with the first, with the first two, and so on."""
    layers: list[_Layer] = [{(0,) * len(caps): 1}]
    for listed in by_slot:
        layer: _Layer = defaultdict(int)
        for tally, reached in layers[-1].items():
            for more, wilds in listed:
                if still := reached << wilds & within_hand:
                    total = _plus(tally, more, caps)
                    if total[LEFT] <= most_left and total[HIDDEN] <= hidden_count:
                        layer[total] |= still
        layers.append(layer)
    return tuple(layers)


@lru_cache(maxsize=1 << 15)
def _plus(tally: Tally, more: Tally, caps: Tally) -> Tally:
    return tuple(map(min, map(add, tally, more), caps))


def _as_lays(goal: Goal, ways: list[_Way]) -> list[Lay]:
    """Deal the cards out to the lays that each slot's growths stand for."""
    rulebook = goal.rulebook

    def cards(others: bytes, counts: Iterable[int], picked: bytes = b"") -> Iterator[Card]:
        stages = tuple([(may + picked, must) for may, must in _only(goal.stages, None, others)])
        return iter(decode(best_cards(rulebook, stages, tuple(accumulate(counts)))))

    naturals = {}
    for hidden, grown in ways:
        slot = grown[0].shape.slot
        counts = [growth.naturals for growth in grown]
        naturals[slot] = cards(rulebook.other_cards[slot], counts, _unseen_for(goal, slot)[:hidden])
    by_stage = [[grown[stage] for _, grown in ways] for stage in range(len(goal.stages))]
    wilds = cards(rulebook.naturals, [sum(one.wilds for one in stage) for stage in by_stage])
    lays: list[Lay] = []
    for stage in by_stage:
        # A single joker needs a set on the table, so the jokers come last.
        for growth in sorted(stage, key=lambda one: (one.shape.slot == JOKERS, one.shape.slot)):
            slot = growth.shape.slot
            for natural_count, wild_count in growth.steps():
                laid = [*islice(naturals[slot], natural_count), *islice(wilds, wild_count)]
                lays.append(Meld(laid) if len(laid) == 3 else LayOff(laid[0], rank_of(slot)))
    return lays
