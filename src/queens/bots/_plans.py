"""A `Plan` of lays for one turn, and the ways to extend it.

Each `lay_...` function takes a plan and returns a longer one, or the same one if it can lay
nothing. It offers the engine a few cards and picks among the lays that the engine allows with
them, so every plan is legal. The bots decide which plan to play.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import filterfalse
from operator import attrgetter

from queens._engine.plan_lay import SetBonuses, find_lays
from queens._engine.rulebook import Rulebook, rank_of
from queens._engine.search import lay_cost
from queens._engine.tableau import is_natural
from queens._engine.turn import Turn
from queens._model.cards import CARDS
from queens._model.codes import SINGLE, distinct, rank_groups, sort_cards, without
from queens._model.moves import Lay, LayOff, Meld
from queens.bots._bot import deck_facts

# The chance that a new set later gets the highest-value card of its rank, from a partner or from
# the stock.
_CHANCE_OF_BEST_CARD = 0.5


class Plan:
    """A sequence of lays, and the turn after them. A plan is never modified."""

    __slots__ = ("_bonus", "bonuses", "moves", "previous", "turn", "wilds")

    def __init__(
        self, turn: Turn, moves: tuple[Lay, ...] = (), previous: "Plan | None" = None
    ) -> None:
        self.turn = turn
        self.moves = moves
        self.previous = previous  # The same plan without its last move.
        self.wilds = turn.rulebook.wilds_in(turn.hand)
        self.bonuses: SetBonuses = previous.bonuses if previous else SetBonuses(turn)
        self._bonus: int | None = None

    def then(self, move: Lay) -> "Plan":
        """This plan with one more lay."""
        return Plan(self.turn.after(move), (*self.moves, move), self)

    def then_all(self, moves: Iterable[Lay]) -> "Plan":
        """This plan with these lays, as far as they are legal."""
        plan = self
        for move in moves:
            if plan.turn.fault(move):
                break
            plan = plan.then(move)
        return plan

    @property
    def first(self) -> "Plan":
        """The plan with no lay, from which this one grew."""
        return self.previous.first if self.previous else self

    @property
    def bonus(self) -> int:
        """What the side's sets would now earn beyond their cards' values, as for a book."""
        if self._bonus is None:
            can_change = SetBonuses.can_change(self.turn)
            self._bonus = self.bonuses.at(self.turn) if can_change else 0
        return self._bonus

    def is_worse_than(self, earlier: "Plan") -> bool:
        """Whether the lays since an earlier plan lose more in bonuses than they gain."""
        lost, value = earlier.bonus - self.bonus, self.turn.rulebook.value
        # A card that is laid counts twice: it is scored, and it is no longer charged.
        return lost > 0 and lost > 2 * (value(earlier.turn.hand) - value(self.turn.hand))

    def highest_wilds(self, count: int) -> bytes:
        """Up to `count` of the hand's wilds: those with the highest values."""
        if len(self.wilds) <= count:
            return self.wilds
        return sort_cards(self.turn.rulebook.highest_first(self.wilds)[:count])


def lay_naturals(plan: Plan) -> Plan:
    """Lay every natural that needs no wild and loses no points. Every turn's plan starts so."""
    rulebook = plan.turn.rulebook
    # Whether to go out is decided later, so nothing is laid that would force it.
    kept = rulebook.wilds + plan.turn.terms.only_to_go_out
    while True:
        naturals = plan.turn.hand.translate(None, kept)
        longer: Iterator[Plan] = map(plan.then, plan.turn.lays(naturals))
        if rulebook.rules_give_points:
            longer = filterfalse(partial(Plan.is_worse_than, earlier=plan), longer)
        if not (first := next(longer, None)):
            return plan
        plan = first


def lay_everything(plan: Plan, keep_wilds: int) -> Plan:
    """Lay as much as possible, but lay off none of the last `keep_wilds` wilds.

    The plan must already have laid its naturals.
    """
    if not plan.wilds:
        return plan
    if not plan.turn.tableau.accepts.has_a_set:
        plan = _lay_mixed_sets(plan, 2)
    if not plan.turn.tableau.accepts.has_a_set:
        plan = lay_mixed_set(plan, b"")  # Open with three wilds, and keep the others for pairs.
    plan = _lay_mixed_sets(_lay_mixed_sets(plan, 2), 1)
    if not keep_wilds:
        plan = lay_wild_set(plan)
    # The side may have opened only now, which allows it to lay a single joker.
    return lay_naturals(_lay_off_wilds(plan, keep_wilds))


def lay_valuable_sets(plan: Plan, points_per_wild: float) -> Plan:
    """Spend wilds only on sets that are worth at least `points_per_wild` for each wild."""
    with_pairs = _lay_mixed_sets(plan, 2, points_per_wild)
    with_singles = _lay_mixed_sets(with_pairs, 1, 2 * points_per_wild)
    return plan if with_singles is plan else lay_naturals(with_singles)


def lay_mixed_set(plan: Plan, group: bytes) -> Plan:
    """Meld a group of up to two naturals with wilds, if that is legal."""
    for move in plan.turn.lays(sort_cards(group + plan.highest_wilds(max(1, 3 - len(group))))):
        if isinstance(move, Meld):
            return plan.then(move)
    return plan


def lay_wild_set(plan: Plan) -> Plan:
    """Lay the wilds in a set of their own, so that every natural set stays natural."""
    while True:
        lays = plan.turn.lays(plan.highest_wilds(3))
        on_wild_set = (move for move in lays if isinstance(move, Meld) or move.onto is None)
        if not (move := next(on_wild_set, None)):
            return plan
        plan = plan.then(move)


def lay_wilds_onto(plan: Plan, slot: int, count: int) -> Plan:
    """Lay off up to `count` wilds on the set in one slot."""
    for _ in range(count):
        wild = plan.highest_wilds(1)
        if not wild or plan.turn.fault(move := LayOff(CARDS[wild[0]], rank_of(slot))):
            break
        plan = plan.then(move)
    return plan


def lay_one_more(plan: Plan) -> Plan | None:
    """Make the lay that spends the fewest wilds and scores the most. None if no lay is legal."""
    move = plan.turn.best_lay(partial(lay_cost, plan.turn))
    return plan.then(move) if move else None


def plan_to_empty_hand(plan: Plan) -> Plan | None:
    """The best plan that goes out or reaches the foot, or None. `plan` has laid its naturals."""
    if not plan.turn.hand:
        return plan
    # Where lays are limited, the naturals may have been needed elsewhere.
    round = plan.turn.board.round
    is_limited = (
        round.has_restrictions or round.has_refusals or round.rulebook.variant.close_sets_at
    )
    start = plan.first if is_limited else plan
    if not start.turn.can_empty_hand():
        return None
    plans = [_try_to_empty_hand(plan)]
    # The solver counts only this turn's points, and so is best only if the round then ends.
    may_score_more = round.rulebook.score_set_rules and not plan.turn.has_foot
    if may_score_more or not plans[0].turn.empties_hand():
        plans.append(start.then_all(start.turn.duties().plan(empties_hand=True) or ()))
    if plans := [one for one in plans if one.turn.empties_hand()]:
        return max(plans, key=attrgetter("bonus"))
    # A rule's `refuse` bars those, so it may matter which card is last.
    return next(plans_to_go_out_by_discard(start.turn), None)


def plans_to_go_out_by_discard(turn: Turn) -> Iterator[Plan]:
    """A plan that goes out for each card that can be the last discard, lowest value first."""
    for card in sorted(distinct(turn.hand), key=turn.rulebook.values.__getitem__):
        attempt = Plan(turn).then_all(find_lays(turn, without(turn.hand, SINGLE[card])))
        if attempt.turn.empties_hand():
            yield attempt


def unmelded_groups(plan: Plan, min_size: int) -> list[bytes]:
    """The naturals that have no set, in groups of one rank, the most valuable group first."""
    turn = plan.turn
    groups = rank_groups(plan.turn.hand.translate(None, turn.tableau.accepts.cannot_meld), min_size)
    return sorted(groups, key=lambda group: -_expected_points(turn.rulebook, group))


def _try_to_empty_hand(plan: Plan) -> Plan:
    """The plan that leaves the fewest cards. It keeps the sets natural if that scores more."""
    rulebook = plan.turn.rulebook
    if rulebook.variant.natural_out_multiplier > 1 and is_natural(rulebook, plan.turn.tableau.sets):
        natural = lay_wild_set(plan)
        if natural.turn.empties_hand():
            return natural
    return lay_everything(plan, keep_wilds=0)


def _lay_mixed_sets(plan: Plan, group_size: int, min_points: float = 0) -> Plan:
    """Meld pairs (`group_size` 2) or single cards (1) with wilds, the most valuable first."""
    rulebook = plan.turn.rulebook
    while len(plan.wilds) >= 3 - group_size and (groups := unmelded_groups(plan, group_size)):
        lacking = min_points - _expected_points(rulebook, groups[0])
        if lacking > 0 and not rulebook.rules_give_points:  # Only a bonus could make it up.
            break
        longer = lay_mixed_set(plan, groups[0])
        if longer is plan or longer.is_worse_than(plan) or longer.bonus - plan.bonus < lacking:
            break
        plan = longer
    return plan


def _lay_off_wilds(plan: Plan, keep: int) -> Plan:
    """Lay off all but `keep` wilds, each where it earns the most, unless it would lose points."""
    while len(plan.wilds) > keep:
        choices = map(plan.then, plan.turn.lays(plan.highest_wilds(1)))
        if SetBonuses.can_change(plan.turn):
            best = max(choices, key=attrgetter("bonus"), default=None)
        else:
            best = next(choices, None)
        if not best or best.is_worse_than(plan):
            break
        plan = best
    return plan


@lru_cache(maxsize=1 << 12)
def _expected_points(rulebook: Rulebook, group: bytes) -> float:
    """What these naturals score in a set, plus what the best card of their rank may add later."""
    highest = deck_facts(rulebook).highest_value[rulebook.slot_of[group[0]]]
    return rulebook.value(group) + _CHANCE_OF_BEST_CARD * (highest - rulebook.values[group[0]])
