"""The ways in which a side could take the pile, whatever it holds, and so what to advise it."""

from typing import TYPE_CHECKING, TypeAlias

from queens._engine.board import Mover
from queens._engine.drawing import (
    could_lay_off,
    seat_may_not_take_pile_fault,
    slot_fault,
    top_lay_off_fault,
)
from queens._engine.rule_calls import first_objection
from queens._engine.rulebook import WILD_SET
from queens._engine.tableau import set_fault
from queens._model.cards import CARDS
from queens._model.moves import Take
from queens._model.refusals import Fault, Reason

if TYPE_CHECKING:
    from queens import PlayerView

Ways: TypeAlias = dict[Take, Fault | None]


def pile_ways(mover: Mover, spectator: "PlayerView | None") -> Ways:
    """The ways that the options offer for the top card, each with any fault that no hand avoids."""
    rulebook, pile = mover.rulebook, mover.board.pile
    if not (rulebook.has_take_pile and pile) or pile[-1] in rulebook.aside:
        return {}
    ways = _ways_by_sets(mover, pile[-1])
    for way, fault in ways.items():
        if not fault or fault.reason is Reason.HOUSE_RULE:
            barred = seat_may_not_take_pile_fault(mover) or _barred_fault(mover, way, spectator)
            ways[way] = barred or fault
    return ways


def _ways_by_sets(mover: Mover, top: int) -> Ways:
    rulebook, tableau, slot = mover.rulebook, mover.tableau, mover.rulebook.slot_of[top]

    def fault(slot: int, wilds: int) -> Fault | None:
        return slot_fault(rulebook, slot, tableau.sets[slot], wilds, tableau.accepts.has_a_set)

    if slot != WILD_SET:
        ways = {Take.NATURAL_PAIR: fault(slot, wilds=0)}
        if rulebook.pair_may_include_wild and rulebook.wilds_in(rulebook.deck):
            ways[Take.PAIR_WITH_WILD] = fault(slot, wilds=1)
        if could_lay_off(mover, top):
            ways[Take.LAY_OFF] = top_lay_off_fault(mover, top)
        return ways
    if not rulebook.natural_pair_takes_wild_top:
        no_wild_sets = Fault(Reason.WILD_SETS_NOT_ALLOWED, card=CARDS[top])
        has_wild_sets = rulebook.variant.wild_sets
        return {Take.PAIR_WITH_WILD: fault(WILD_SET, wilds=3) if has_wild_sets else no_wild_sets}
    faults = [fault(rank, wilds=1) for rank in sorted(set(rulebook.slot_of) - {WILD_SET})]
    if not all(faults):
        return {Take.NATURAL_PAIR: None}
    if faults[0] and faults[0].reason is Reason.OPENING_MUST_BE_NATURAL:
        return {Take.NATURAL_PAIR: faults[0]}
    return {Take.NATURAL_PAIR: Fault(Reason.PILE_STOPPED, card=CARDS[top])}


def _barred_fault(mover: Mover, way: Take, spectator: "PlayerView | None") -> Fault | None:
    """What `refuse_take`, or a demand that some cards are never laid, has against a way."""
    rulebook, terms = mover.rulebook, mover.terms
    rules = rulebook.refuse_take_rules if spectator else ()
    if objection := first_objection(rules, "refuse_take", spectator, mover.side, way):
        return objection.fault()
    wilds = rulebook.wilds_in(rulebook.deck) if way is Take.PAIR_WITH_WILD else b""
    if wilds and not wilds.translate(None, terms.never_laid):
        return terms.fault_of_rank(CARDS[wilds[0]].rank)
    return terms.fault_of_rank(CARDS[mover.board.pile[-1]].rank)


def pile_stopped_fault(mover: Mover, ways: Ways, tried: Take | None = None) -> Fault | None:
    """Why no cards at all could take the pile. It is the first thing to report."""
    pile = mover.board.pile
    if not all(ways.values()):
        return None
    if first := next(iter(ways.values()), None):
        own = (tried and ways.get(tried)) or first
        if own.reason is not Reason.HOUSE_RULE or own.details == first.details:
            return own
        # This rule's own sentence may advise another way, and that is barred too.
        sentence = f"Nothing can take the pile while {CARDS[pile[-1]]} is on top."
        return Fault(Reason.HOUSE_RULE, **own.details | {"sentence": sentence})
    if not pile:
        return Fault(Reason.PILE_EMPTY)
    if not mover.rulebook.has_take_pile:
        return Fault(Reason.TAKE_PILE_NOT_ALLOWED)
    return Fault(Reason.ASIDE_CARD_ON_TOP, card=CARDS[pile[-1]])


def needs_pair_fault(mover: Mover, ways: Ways) -> Fault:
    """What it takes to take a pile that is not stopped."""
    left = {way for way, fault in ways.items() if not fault}
    by_pair, by_wild = Take.NATURAL_PAIR in left, Take.PAIR_WITH_WILD in left
    top = mover.board.pile[-1]
    if top in mover.rulebook.wilds:
        pair = "any_pair" if by_pair else "two_wilds"
    elif by_pair:
        pair = "pair_or_wild" if by_wild else "natural_pair"
    else:
        pair = "one_and_wild" if by_wild else "none"
    fault = Fault(Reason.PILE_NEEDS_PAIR, card=CARDS[top], pair=pair)
    if Take.LAY_OFF in left:
        fault.details["or_set"] = True
    if by_pair and any(one and one.reason is Reason.HOUSE_RULE for one in ways.values()):
        fault.details["frozen"] = True
    return fault


def would_take_by_set(mover: Mover, spectator: "PlayerView | None") -> bool:
    """Whether a set of the top card's rank would take the pile, if the side had one."""
    rulebook, top = mover.rulebook, mover.board.pile[-1]
    variant, slot = rulebook.variant, rulebook.slot_of[top]
    if not variant.pile_by_lay_off or variant.pile_needs_new_set or slot == WILD_SET:
        return False
    if could_lay_off(mover, top) or set_fault(rulebook, slot, 4, 0):
        return False
    return not _barred_fault(mover, Take.LAY_OFF, spectator)
