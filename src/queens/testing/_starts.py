"""Rounds that play from the first deal is slow to reach: late ones, and those with odd scores."""

from collections.abc import Iterator
from itertools import product

from queens._engine.dealing import deal_round
from queens._engine.rounds import new_round, rulebook_for
from queens._model.chain import Chain
from queens._play.positions import GameState, state_at
from queens._variant.rounds import RoundStart
from queens._variant.variant import Variant

_ROUNDS = 30  # Each of these is asked about, and then a few more.
_USUAL_TARGET = 2_000


def later_starts(variant: Variant) -> Iterator[RoundStart]:
    """By round. The dealer moves on from each to the next, and round 1 has no scores."""
    last, sides = variant.max_rounds or 100, range(variant.side_count)
    top = variant.target or _USUAL_TARGET
    levels = [0, -5, -top, top // 4, top // 2, top - 5, top, 2 * top, 50 * top, -50 * top]
    # All sides level, and the first or the last alone on that score.
    totals = [tuple(level for _ in sides) for level in levels]
    for level, alone in product(levels[1:], (sides[0], sides[-1])):
        totals.append(tuple(level if side == alone else 0 for side in sides))
    numbers = sorted({*range(2, min(last, _ROUNDS) + 1), last // 2, last} - {0, 1})
    first = [(1, totals[0])] * variant.players
    for count, (number, scores) in enumerate([*first, *product(numbers, totals)]):
        dealer = (count + number) % variant.players
        yield RoundStart(variant=variant, round_number=number, dealer=dealer, scores=scores)


def dealt(start: RoundStart, seed: int) -> GameState:
    match = rulebook_for(start.variant)
    round = new_round(match, start.round_number, start.dealer, start.scores, Chain())
    position, _ = deal_round(round, seed)
    return state_at(position)
