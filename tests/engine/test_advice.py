"""A refusal never advises what would itself be refused, and `pile_status` says what can be done.

Each piece of advice is followed, with a hand that is given the cards for it.
"""

import random
from collections import Counter
from itertools import combinations_with_replacement

import pytest

from queens import (
    Draw,
    GameState,
    InvalidStateError,
    LayOff,
    Meld,
    Reason,
    Take,
    TakePile,
    Variant,
    tables,
)
from queens._engine.playable import can_anybody_go_out
from queens.testing._strategies import near_moves
from tests.reference.house_rules import options_by_side
from tests.reference.test_demands import random_options, random_rules, stacked_deck

# These are about the rest of the turn, of which no advice speaks.
FURTHER_ON = (Reason.OPENING_OUT_OF_REACH, Reason.MUST_KEEP_DISCARD)


def positions(count):
    rng = random.Random(0)
    while count > 0:
        ranks = [*rng.sample(["3", "4", "9", "K", "A"], 3), "2", "JK"]
        options = random_options(rng)
        mixed = Variant().replace(**options, rules=random_rules(rng, options, ranks))
        variant = rng.choice([mixed, mixed, mixed, tables.canasta(), tables.hand_and_foot()])
        if not can_anybody_go_out(variant):
            continue
        deck = stacked_deck(rng, options_by_side(variant, 1, [0] * variant.side_count)[0], ranks)
        state = GameState.new(variant, seed=count, deck=deck)
        while not state.rounds and state.turn < 12:
            yield state
            state, count = state.apply(rng.choice(state.legal_moves())), count - 1


def with_cards(state, cards):
    """The position with these cards and some spare ones added to the hand. None if it cannot be."""
    stock = Counter(state.stock)
    if not Counter(cards) <= stock:
        return None
    spare = [card for card in stock - Counter(cards) if str(card.rank) in "5678"][:5]
    hands = list(state.hands)
    hands[state.to_move] = [*hands[state.to_move], *cards, *spare]
    try:
        return state.replace(hands=hands)
    except InvalidStateError:
        return None


def is_allowed(state, move):
    """None if the stock lacks the cards to try it with."""
    if not (given := with_cards(state, move.cards)):
        return None
    why = given.view(given.to_move).why_not(move)
    if why and why.details.get("rule") in ("must_use_top_card", "laid_only_to_go_out"):
        return "no wild" not in str(why)
    return not why or why.reason in FURTHER_ON or "ahead" in why.details


def takes_by_way(state):
    variant, top = state.variant, state.pile[-1]
    kinds = {card.rank: card for card in state.stock if card not in variant.aside_cards}
    useful = [
        c
        for c in kinds.values()
        if top.rank is c.rank or variant.is_wild(c) or variant.is_wild(top)
    ]
    by_way = {way: [] for way in (Take.NATURAL_PAIR, Take.PAIR_WITH_WILD)}
    for ranks in combinations_with_replacement([card.rank for card in useful], 2):
        pair = cards_of(state, ranks)
        has_wild = any(rank in variant.wild_ranks for rank in ranks)
        if pair and (has_wild or ranks[0] is ranks[1]):
            by_way[Take.PAIR_WITH_WILD if has_wild else Take.NATURAL_PAIR].append(TakePile(pair))
    return by_way | {Take.LAY_OFF: [TakePile()]}


def cards_of(state, ranks):
    """Cards of these ranks from the stock, or none if it lacks one."""
    cards = [card for card in state.stock if card not in state.variant.aside_cards]
    found = []
    for rank, count in Counter(ranks).items():
        found += [card for card in cards if card.rank is rank][:count]
    return found if len(found) == len(ranks) else []


def is_well_stocked(state, rank):
    return all(
        cards_of(state, [one] * 3) for one in {rank, *state.variant.wild_ranks} if str(one) != "JK"
    )


ADVISED = {
    "natural_pair": [Take.NATURAL_PAIR],
    "any_pair": [Take.NATURAL_PAIR],
    "pair_or_wild": [Take.NATURAL_PAIR, Take.PAIR_WITH_WILD],
    "one_and_wild": [Take.PAIR_WITH_WILD],
    "two_wilds": [Take.PAIR_WITH_WILD],
    "none": [Take.LAY_OFF],
}


def follow(state, move, why, open_ways):
    """Whether the advice of a refusal works. None if it gives none that can be tried."""
    legal, variant = state.legal_moves(), state.variant
    if why.reason is Reason.PILE_NEEDS_PAIR and open_ways is not None:
        top, sets = state.pile[-1], state.sets[variant.side_of(state.to_move)]
        has_set = any(s.rank is top.rank and s.cards[2:] and not state.is_closed(s) for s in sets)
        by_set = [Take.LAY_OFF] if "or_set" in why.details and has_set else []
        return {*ADVISED[why.details["pair"]], *by_set} == open_ways
    if "you need two natural cards" in str(why) and open_ways is not None:
        return Take.NATURAL_PAIR in open_ways
    if why.reason is Reason.TOO_FEW_NATURALS and isinstance(move, Meld):
        wilds = [card.rank for card in move.cards if variant.is_wild(card)]
        natural = next(card.rank for card in move.cards if not variant.is_wild(card))
        cards = cards_of(state, ([natural] * why.details["limit"] + wilds)[:3])
        return is_allowed(state, Meld(cards)) if cards else None
    if why.details.get("fits_elsewhere"):
        return any(isinstance(one, LayOff) and one.card == move.card for one in legal)
    if why.reason in (Reason.MUST_LAY_SET, Reason.OPENING_UNFINISHED):
        return any(isinstance(one, Meld | LayOff) for one in legal)
    if why.reason is Reason.FIRST_TURN_FROM_STOCK:
        return Draw() in legal
    if "so take the pile" in str(why):
        return any(isinstance(one, TakePile) for one in legal)
    return None


@pytest.mark.long
def test_following_the_advice_of_each_refusal():
    followed = Counter()
    for state in positions(4_000):
        view, open_ways = state.view(state.to_move), None
        if state.phase == "draw" and state.pile and is_well_stocked(state, state.pile[-1].rank):
            by_way = takes_by_way(state).items()
            open_ways = {way for way, takes in by_way if any(is_allowed(state, m) for m in takes)}
            status = view.pile_status[state.variant.side_of(state.to_move)]
            if str(state.pile[-1]) != "JK":
                assert status.ways - {Take.TOP} == open_ways, (state.variant, state.pile)
                followed["ways"] += 1
            else:
                open_ways = None
        for move in near_moves(state):
            if why := view.why_not(move):
                assert "_" not in str(why)
                works = follow(state, move, why, open_ways)
                assert works is not False, (state.variant, move, str(why))
                followed[str(why.reason)] += bool(works)
    wanted = ["ways", "pile_needs_pair", "house_rule", "too_few_naturals", "no_such_set"]
    wanted += ["must_lay_set", "opening_unfinished", "first_turn_from_stock"]
    assert [what for what in wanted if followed[what] < 10] == [], followed
