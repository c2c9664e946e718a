"""What an unfinished round is likely to come to, with every hand on view.

The weights are rounded from a least-squares fit to rounds of `HeuristicBot` against itself.
"""

from math import exp, sqrt

from queens._engine.board import Hands
from queens._engine.turn import Turn, supposed
from queens._model.codes import rank_groups
from queens.bots._deck import DeckFacts
from queens.bots._laying import Plan, naturals

# The log of a seat's odds of going out first: for each wild that it holds, for the root of the
# number of cards that it lacks, and for waiting a whole circuit for its turn.
_PER_WILD = 0.45
_PER_LACK = -1.05
_PER_WAIT = -0.85
# What a point in the hand comes to if its side does not go out first, and if it does. A wild
# brings more than its own value, because it takes other cards down with it.
_PAIRED = (-0.3, 0.55)
_SINGLE = (-0.6, 0.2)
_WILD = (0.45, 1.9)


def outlook(turn: Turn, hands: Hands, deck: DeckFacts) -> list[float]:
    """By side, the points that it can expect for the round."""
    rules, tables, seats = turn.rules, turn.board.tables, len(hands)
    variant, value = rules.variant, rules.value
    laid = [value(b"".join(table.sets)) for table in tables]
    if_out = [float(points + variant.going_out_bonus) + deck.average for points in laid]
    if_not = [float(points * variant.losers_score_sets) for points in laid]
    odds = [0.0] * len(tables)
    for seat, hand in enumerate(hands):
        side = rules.side_of[seat]
        left = naturals(Plan(supposed(turn, seat, hand))).turn.hand
        loose, wilds = rules.naturals_in(left), rules.wilds_in(left)
        pairs = rank_groups(loose, 2)
        # A pair lacks one card and a single card two.
        lack = max(0, 2 * len(loose) - 3 * len(pairs) - len(wilds))
        wait = (seat - turn.board.to_move) % seats / seats
        odds[side] += exp(_PER_WILD * len(wilds) + _PER_LACK * sqrt(lack) + _PER_WAIT * wait)

        paired, natural, wild = value(b"".join(pairs)), value(loose), value(wilds)
        ready, single = value(hand) - natural - wild, natural - paired
        if_not[side] += ready + _PAIRED[0] * paired + _SINGLE[0] * single + _WILD[0] * wild
        if_out[side] += ready + _PAIRED[1] * paired + _SINGLE[1] * single + _WILD[1] * wild
    total = sum(odds)
    return [
        low + (high - low) * chance / total
        for low, high, chance in zip(if_not, if_out, odds, strict=True)
    ]
