import math
import random
import statistics

import pytest

from queens.bots import HeuristicBot
from queens.simulation import compare
from queens.simulation._estimates import WHOLE, Sums
from tests.helpers import MILLE


def sums_of(rows):
    total = Sums()
    for row in rows:
        total.add(row)
    return total


def test_intervals_agree_with_the_textbook():
    numbers = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5]
    mean = sums_of([(number, 1) for number in numbers]).mean()
    assert mean.high - 4 == pytest.approx(2.228 * statistics.stdev(numbers) / 11**0.5, rel=0.002)
    assert sums_of([(0, 1)] * 100).share().high == pytest.approx(0.037, abs=0.0005)


# The values are scipy's `stats.t.ppf(0.975, freedom)`.
@pytest.mark.parametrize(
    ("freedom", "t"),
    [
        (1, 12.70620),
        (2, 4.30265),
        (3, 3.18245),
        (4, 2.77645),
        (5, 2.57058),
        (6, 2.44691),
        (7, 2.36462),
        (8, 2.30600),
        (9, 2.26216),
        (10, 2.22814),
        (11, 2.20099),
        (12, 2.17881),
        (13, 2.16037),
        (14, 2.14479),
        (15, 2.13145),
        (20, 2.08596),
        (30, 2.04227),
        (60, 2.00030),
        (200, 1.97190),
        (1000, 1.96234),
    ],
)
def test_a_mean_reaches_students_t_standard_errors(freedom, t):
    numbers = range(freedom + 1)
    mean = sums_of([(number, 1) for number in numbers]).mean()
    error = statistics.stdev(numbers) / math.sqrt(len(numbers))
    assert (mean.high - mean.value) / error == pytest.approx(t, abs=2e-5)


def test_intervals_for_a_rate_by_round_cover_the_truth_95_times_in_100():
    rng, covered = random.Random(0), 0
    for _ in range(400):
        # Rounds of one match are alike, so counting them as independent would be too sure.
        matches = [(rng.randint(1, 9), rng.choice([0.1, 0.5])) for _ in range(60)]
        share = sums_of([(sum(rng.random() < p for _ in range(n)), n) for n, p in matches]).share()
        covered += share.low < 0.3 < share.high
    assert 365 < covered < 394


def paired(matches, lost, gained):
    """The interval when only the first variant had an event `lost` times, and only the second
    `gained` times."""
    pairs = [(1, 0)] * lost + [(0, 1)] * gained + [(0, 0)] * (matches - lost - gained)
    total = Sums()
    for first, second in pairs:
        total.add((second * WHOLE, WHOLE), baseline=(first * WHOLE, WHOLE))
    return total.difference_of_shares()


def test_a_difference_of_shares_agrees_with_bonett_and_prices_formula():
    lost, gained, count = 3 + 1, 12 + 1, 500 + 2
    middle = (gained - lost) / count
    reach = 1.96 * math.sqrt(((gained + lost) / count - middle**2) / count)
    found = paired(500, 3, 12)
    assert found.value == 9 / 500
    assert (found.low, found.high) == pytest.approx((middle - reach, middle + reach), abs=1e-4)
    assert (paired(3, 0, 3).high, paired(3, 3, 0).low) == (1, -1)


@pytest.mark.parametrize(
    ("lose", "gain"), [(0, 0.005), (0, 0.015), (0, 0.025), (0.025, 0), (0, 0.06), (0.005, 0.015)]
)
def test_a_rare_difference_is_covered_at_200_matches(lose, gain):
    """The coverage is exact: every likely outcome is weighed by its chance."""
    covered = 0
    for lost in range(31):
        for gained in range(31):
            ways = math.comb(200, lost) * math.comb(200 - lost, gained)
            chance = ways * lose**lost * gain**gained * (1 - lose - gain) ** (200 - lost - gained)
            if chance > 1e-4:
                found = paired(200, lost, gained)
                covered += chance * (found.low <= gain - lose <= found.high)
    assert covered > 0.94


def test_a_difference_of_shares_that_was_never_seen_is_not_taken_to_be_0():
    short = MILLE.replace(max_rounds=1)
    difference = compare(short, short, HeuristicBot, 5, workers=1).difference
    for share in (difference.cut_off_share, difference.blocked_share, *difference.wins_by_side):
        assert share.low < share.value == 0 < share.high
