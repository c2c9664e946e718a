"""Estimating the scores of an unfinished round, with every hand visible.

`SearchBot` uses this at the end of a playout. Each seat is described by two groups of features: one
predicts who wins the race to go out, and the other predicts the points. `make evaluation` fits the
weights of the features to rounds that `HeuristicBot` plays against itself.
"""

from collections.abc import Sequence
from math import exp, sqrt
from operator import mul
from typing import NamedTuple

from queens._engine.board import Hands
from queens._engine.rulebook import SLOTS, WILD_SET
from queens._engine.tableau import is_natural
from queens._engine.turn import Turn, hypothetical_turn
from queens._model.codes import rank_groups
from queens.bots._bot import DeckFacts
from queens.bots._plans import Plan, lay_naturals


def expected_scores(turn: Turn, hands: Hands, stock: bytes, deck: DeckFacts) -> list[float]:
    """By side, the points that it can expect to score in this round."""
    rulebook, unit = turn.rulebook, deck.average_value
    variant = rulebook.variant
    laid = [rulebook.value(b"".join(tableau.sets)) for tableau in turn.board.tableaus]
    if_out = [float(points + variant.going_out_bonus) for points in laid]
    if_not_out = [float(points) if variant.losers_score_sets else 0.0 for points in laid]
    if_long_round, odds = [0.0] * len(laid), [0.0] * len(laid)
    losing_weights = IF_NOT_OUT if variant.losers_score_sets else IF_SETS_FORFEITED
    features = features_by_seat(turn, hands, stock, deck)
    for side, (race, points) in zip(rulebook.side_of, features, strict=True):
        odds[side] += exp(_weighted_sum(race, RACE_WEIGHTS))
        if_out[side] += unit * _weighted_sum(points, IF_OUT)
        if_not_out[side] += unit * _weighted_sum(points, losing_weights)
        if_long_round[side] += unit * _weighted_sum(points, IF_LONG_ROUND)
    total_odds = sum(odds)
    return [
        low + (high - low) * side_odds / total_odds + extra / (1 + total_odds)
        for low, high, side_odds, extra in zip(if_not_out, if_out, odds, if_long_round, strict=True)
    ]


class RaceFeatures(NamedTuple):
    """How near a seat is to going out, after it has laid its naturals."""

    wait: float  # How long until its turn, as a fraction of one circuit of the table.
    out_next: float  # The chance that its next card lets it go out.
    wilds: float  # How many wilds it holds.
    # The square roots of three counts:
    sqrt_missing: float  # the cards that it lacks: one a pair and two a single, minus its wilds
    sqrt_singles: float  # its singles
    sqrt_stuck: float  # its singles that cannot be melded even with two wilds
    next_fits: float  # The chance that its next card fits a set or a pair.


class PointFeatures(NamedTuple):
    """What a seat may score or be charged. Values are in average cards."""

    # The value of the cards that it can lay now, and of its pairs, singles and wilds.
    layable_value: float
    pair_value: float
    single_value: float
    wild_value: float
    # How many pairs and singles it holds.
    pairs: float
    singles: float
    # The expected value of its next card, counting only cards that fit its sets, pairs or singles.
    draw_for_sets: float
    draw_for_pairs: float
    draw_for_singles: float
    # What its side would gain by going out with no wild in a set: if it holds no wild, or some.
    natural_bonus: float
    natural_bonus_at_risk: float
    constant: float  # Always 1, for what a seat adds whatever it holds.


# The weighted sum is the log of a seat's odds of going out first.
RACE_WEIGHTS = RaceFeatures(
    wait=-0.7,
    out_next=3.38,
    wilds=0.26,
    sqrt_missing=-1.14,
    sqrt_singles=0.44,
    sqrt_stuck=0.1,
    next_fits=1.01,
)
# Each column gives what a seat adds to its side's score in one case:
# 1. the side goes out;
# 2. the side does not go out;
# 3. the side does not go out, in a variant where the losers' sets score nothing;
# 4. in addition to those, nobody is near to going out.
POINT_WEIGHTS = {
    "layable_value": (1.38, 0.86, 0.25, -0.35),
    "pair_value": (0.0, -0.69, -1.14, 0.99),
    "single_value": (0.11, -0.69, -0.74, 0.31),
    "wild_value": (0.99, -0.26, 0.7, 1.97),
    "pairs": (0.79, 0.29, -0.16, -0.93),
    "singles": (-0.86, -0.39, -2.04, 0.59),
    "draw_for_sets": (1.06, 0.54, 0.25, 3.59),
    "draw_for_pairs": (1.47, 0.73, 0.47, 3.4),
    "draw_for_singles": (1.44, 1.44, -0.41, 0.8),
    "natural_bonus": (0.69, 0.09, 0.0, -0.09),
    "natural_bonus_at_risk": (0.07, 0.06, 0.0, 0.01),
    "constant": (-1.28, -2.54, 3.82, 0.0),
}
IF_OUT, IF_NOT_OUT, IF_SETS_FORFEITED, IF_LONG_ROUND = zip(
    *[POINT_WEIGHTS[feature] for feature in PointFeatures._fields], strict=True
)


def features_by_seat(
    turn: Turn, hands: Hands, stock: bytes, deck: DeckFacts
) -> list[tuple[RaceFeatures, PointFeatures]]:
    slot_of, values = turn.rulebook.slot_of, turn.rulebook.values
    drawable = stock or turn.board.pile
    chance_per_card = 1 / max(1, len(drawable))
    draw_chances, draw_values = [0.0] * len(SLOTS), [0.0] * len(SLOTS)
    for card in drawable:
        draw_chances[slot_of[card]] += chance_per_card
        draw_values[slot_of[card]] += chance_per_card * values[card]
    return [
        _seat_features(turn, seat, hand, draw_chances, draw_values, deck)
        for seat, hand in enumerate(hands)
    ]


def _seat_features(
    turn: Turn,
    seat: int,
    hand: bytes,
    draw_chances: list[float],
    draw_values: list[float],
    deck: DeckFacts,
) -> tuple[RaceFeatures, PointFeatures]:
    """The features of one seat.

    By slot, `draw_chances` is the chance that the next card belongs there, and `draw_values` is
    that slot's share of the next card's expected value.
    """
    rulebook, seats, unit = turn.rulebook, len(turn.hand_sizes), deck.average_value
    value = rulebook.value
    after = lay_naturals(Plan(hypothetical_turn(turn, seat, hand))).turn
    sets, accepts = after.tableau.sets, after.tableau.accepts
    wild_cards = rulebook.wilds_in(after.hand)
    groups = rank_groups(rulebook.naturals_in(after.hand), 1)
    pair_cards = b"".join([group for group in groups if len(group) > 1])
    single_cards = b"".join([group for group in groups if len(group) == 1])
    # The slots of the cards that would fit a set, a pair and a single.
    fitting = [
        {*cards.translate(rulebook.to_slots)} - {WILD_SET}
        for cards in (accepts.fit_own_set, pair_cards, single_cards)
    ]
    fits_set, fits_pair, fits_single = [
        sum([draw_chances[slot] for slot in slots]) for slots in fitting
    ]
    for_sets, for_pairs, for_singles = [
        sum([draw_values[slot] for slot in slots]) for slots in fitting
    ]
    fits_nothing = 1 - fits_set - fits_pair - fits_single - draw_chances[WILD_SET]
    pairs, singles, wilds = len(fitting[1]), len(single_cards), len(wild_cards)
    foot_size = turn.board.foot_sizes[seat]  # Its cards count as so many missing, average singles.

    def goes_out(pairs: int, singles: int, wilds: int) -> bool:
        """Whether the wilds can meld every pair and single, except one single to discard."""
        if foot_size:
            return False
        if singles < 2:
            return pairs <= wilds
        return accepts.most_wilds == 2 and pairs + 2 * (singles - 1) <= wilds

    race = RaceFeatures(
        wait=(seat - turn.board.to_move) % seats / seats,
        out_next=fits_set * goes_out(pairs, singles, wilds)
        + fits_pair * goes_out(pairs - 1, singles, wilds)
        + fits_single * goes_out(pairs + 1, singles - 1, wilds)
        + draw_chances[WILD_SET] * goes_out(pairs, singles, wilds + 1)
        + fits_nothing * goes_out(pairs, singles + 1, wilds),
        wilds=wilds,
        sqrt_missing=sqrt(max(0, pairs + 2 * singles - wilds) + foot_size),
        sqrt_singles=sqrt(singles),
        sqrt_stuck=sqrt(singles) if accepts.most_wilds < 2 else 0,
        next_fits=fits_set + fits_pair,
    )
    extra_multiplier = rulebook.variant.natural_out_multiplier - 1
    natural_bonus = 0.0
    if extra_multiplier and is_natural(rulebook, sets):  # Each partner counts its share of it.
        natural_bonus = extra_multiplier * value(b"".join(sets)) * rulebook.side_count / seats
    points = PointFeatures(
        layable_value=(value(hand) - value(after.hand)) / unit,
        pair_value=value(pair_cards) / unit,
        single_value=value(single_cards) / unit + foot_size,
        wild_value=value(wild_cards) / unit,
        pairs=pairs,
        singles=singles,
        draw_for_sets=for_sets / unit,
        draw_for_pairs=for_pairs / unit,
        draw_for_singles=for_singles / unit,
        natural_bonus=0 if wilds else natural_bonus / unit,
        natural_bonus_at_risk=natural_bonus / unit if wilds else 0,
        constant=1,
    )
    return race, points


def _weighted_sum(features: Sequence[float], weights: Sequence[float]) -> float:
    total: float = sum(map(mul, features, weights))
    return total
