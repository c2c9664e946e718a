"""Ways to lay a hand. Each offers the engine a few cards, and plays what it allows with them."""

from functools import lru_cache

import attrs

from queens._engine.laying import lay_off_slot, lays, meld_slot
from queens._engine.rulebook import WILD_SET, Rulebook
from queens._engine.table import Table, lay
from queens._model.codes import JOKER, SINGLE, in_order, rank_groups, without
from queens._model.moves import LayOff, Meld
from queens.bots._lore import lore_of

# The chance that a new set brings home the dearest card of its rank, from a partner or the stock.
_HOPE = 0.5
# The playouts of one search meet the same hands again and again.
_PLANS_KEPT = 1 << 10


@attrs.define(eq=False)  # Never changed, but a frozen class is slower to make.
class Plan:
    """Some lays, and the table and the hand that they leave."""

    rules: Rulebook
    table: Table
    hand: bytes
    moves: tuple[Meld | LayOff, ...] = ()
    before: "Plan | None" = None  # without the last move

    @property
    def goes_out(self) -> bool:
        """Is there at most the discard left?"""
        return len(self.hand) <= 1

    @property
    def is_natural(self) -> bool:
        return not self.rules.wilds_in(b"".join(self.table.sets[:WILD_SET]))

    def wilds(self, count: int) -> bytes:
        """The dearest wilds of the hand, at most `count` of them."""
        wilds = sorted(self.rules.wilds_in(self.hand), key=lambda card: -self.rules.values[card])
        return in_order(bytes(wilds[:count]))

    def then(self, move: Meld | LayOff) -> "Plan":
        rules = self.rules
        if isinstance(move, Meld):
            slot, cards = meld_slot(rules, move._codes), move._codes
        else:
            slot, cards = lay_off_slot(rules, move), SINGLE[move.card._code]
        table = lay(rules, self.table, slot, cards)
        return Plan(rules, table, without(self.hand, cards), (*self.moves, move), self)

    def options(self, cards: bytes) -> list[Meld | LayOff]:
        return lays(self.rules, self.table.wants, cards)


@lru_cache(maxsize=_PLANS_KEPT)
def first_plan(rules: Rulebook, table: Table, hand: bytes) -> Plan:
    """Where every turn starts from: the naturals down."""
    return naturals(Plan(rules, table, hand))


def naturals(plan: Plan) -> Plan:
    """Lay every natural that needs no wild."""
    while options := plan.options(plan.rules.naturals_in(plan.hand)):
        plan = plan.then(options[0])
    return plan


def _mixed_sets(plan: Plan, size: int, worth: float = 0) -> Plan:
    """Make sets with wilds of the pairs (or for `size` 1 the single cards), the dearest first."""
    while len(plan.rules.wilds_in(plan.hand)) >= 3 - size:
        groups = loose_groups(plan, size)
        if not groups or _worth(plan.rules, groups[0]) < worth:
            break
        before, plan = plan, mixed_set(plan, groups[0])
        if plan is before:
            break
    return plan


def loose_groups(plan: Plan, size: int) -> list[bytes]:
    """The naturals that have no set, by rank where there are `size` or more, the dearest first."""
    groups = rank_groups(plan.hand.translate(None, plan.table.wants.settled), size)
    return sorted(groups, key=lambda group: -_worth(plan.rules, group))


def mixed_set(plan: Plan, group: bytes) -> Plan:
    """Make a set of one or two naturals with wilds, if it can be done."""
    for move in plan.options(in_order(group + plan.wilds(3 - len(group)))):
        if isinstance(move, Meld):
            return plan.then(move)
    return plan


def _wild_set(plan: Plan) -> Plan:
    """Lay the wilds together, where they spoil no natural set."""
    while options := plan.options(plan.wilds(3)):
        together = [move for move in options if isinstance(move, Meld) or move.onto is None]
        if not together:
            break
        plan = plan.then(together[0])
    return plan


def _spare_wilds(plan: Plan, keep: int) -> Plan:
    """Lay off all but `keep` wilds, wherever there is room."""
    while len(plan.rules.wilds_in(plan.hand)) > keep and (options := plan.options(plan.wilds(1))):
        plan = plan.then(options[0])
    return plan


@lru_cache(maxsize=_PLANS_KEPT)
def dear_sets(plan: Plan, worth: float) -> Plan:
    """Spend wilds only on sets that bring `worth` for each."""
    mixed = _mixed_sets(_mixed_sets(plan, 2, worth), 1, 2 * worth)
    return plan if mixed is plan else naturals(mixed)


@lru_cache(maxsize=_PLANS_KEPT)
def everything(plan: Plan, keep_wilds: int) -> Plan:
    """Lay as much as can be laid, once the naturals are down."""
    if not plan.rules.wilds_in(plan.hand):
        return plan
    if not plan.table.wants.opened:
        plan = _mixed_sets(plan, 2)
    if not plan.table.wants.opened:
        plan = _wild_set(plan)
    plan = _mixed_sets(_mixed_sets(plan, 2), 1)
    if not keep_wilds:
        plan = _wild_set(plan)
    # The side may have opened only now, and that lets a single joker go down.
    return naturals(_spare_wilds(plan, keep_wilds))


@lru_cache(maxsize=_PLANS_KEPT)
def way_out(plan: Plan) -> Plan | None:
    """The best way to go out, once the naturals are down."""
    if not plan.hand:
        return plan
    wilds = len(plan.rules.wilds_in(plan.hand))
    # Too many cards: a wild brings down itself and at most a pair, and one card is the discard.
    if len(plan.hand) - plan.hand.count(JOKER) > 3 * wilds + 1:
        return None
    if plan.rules.variant.natural_out_multiplier > 1 and plan.is_natural:
        natural = _wild_set(plan)
        if natural.goes_out:
            return natural
    plan = everything(plan, 0)
    return plan if plan.goes_out else None


def _worth(rules: Rulebook, group: bytes) -> float:
    """What a set of these naturals scores, and may come to."""
    prize = lore_of(rules).dearest[rules.slot_of[group[0]]] - rules.values[group[0]]
    return rules.value(group) + _HOPE * prize
