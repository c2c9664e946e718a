import math
import statistics
from functools import cache

import pytest

from benchmarks.intervals import KINDS, coverage
from queens.bots import HeuristicBot, RandomBot
from queens.simulation import compare, simulate
from queens.simulation._estimates import Sums, _student_t
from tests.helpers import MILLE, SOLO


def sums_of(rows):
    total = Sums()
    for row in rows:
        total.add(row)
    return total


def test_a_mean_holds_students_interval_and_the_one_with_its_extremes_repeated():
    numbers = [1] * 6 + [2] * 4 + [40]
    mean = sums_of([(number, 1) for number in numbers]).mean()
    assert mean.low == pytest.approx(54 / 11 - 2.22814 * statistics.stdev(numbers) / 11**0.5, 1e-4)
    more = [*numbers, 1, 40]
    assert mean.high == pytest.approx(95 / 13 + 2.22814 * statistics.stdev(more) / 13**0.5, 1e-4)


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
def test_students_t(freedom, t):
    assert _student_t(freedom) == pytest.approx(t, abs=2e-5)


@pytest.mark.long
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_interval_covers_the_truth(kind):
    # 91% is 2.6 standard errors below 95%, at this number of trials.
    assert coverage(kind, matches=50, trials=200) >= 0.91


@pytest.mark.proof
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_interval_covers_the_truth_in_many_trials(kind):
    assert coverage(kind, matches=200, trials=1_000) >= 0.935


@cache
def after_events(events, usual, rare):
    """The share in 100 matches, of which so many gave the `rare` half-wins and not the `usual`."""
    return sums_of([(rare, 2)] * events + [(usual, 2)] * (100 - events)).share()


@pytest.mark.parametrize(("usual", "rare"), [(1, 2), (1, 0), (0, 2), (2, 0), (0, 1)])
def test_a_share_is_covered_however_rare_the_outcome(usual, rare):
    """The coverage is exact: every likely outcome is weighed by its chance."""
    for chance in (thousandths / 1_000 for thousandths in range(1, 100)):
        truth, covered = (usual + chance * (rare - usual)) / 2, 0
        for events in range(25):
            found = after_events(events, usual, rare)
            weight = math.comb(100, events) * chance**events * (1 - chance) ** (100 - events)
            covered += weight * (found.low <= truth <= found.high)
        assert covered > 0.93, chance


def test_one_decisive_deal_in_100_leaves_room_for_three():
    found = after_events(1, usual=1, rare=2)
    assert (found.low, found.value, found.high) == pytest.approx((0.488, 0.505, 0.522), abs=5e-4)


def test_a_count_that_was_never_seen_may_be_above_0_but_not_below():
    piles = simulate(SOLO.replace(max_rounds=1), HeuristicBot, 5, workers=1).piles_per_round
    assert piles.low == piles.value == 0 < piles.high


def paired(matches, lost, gained):
    """The interval when only the first variant had an event `lost` times, and only the second
    `gained` times."""
    pairs = [(1, 0)] * lost + [(0, 1)] * gained + [(0, 0)] * (matches - lost - gained)
    total = Sums()
    for first, second in pairs:
        total.add((second, 1), baseline=(first, 1))
    return total.share(least=-1)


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


@pytest.mark.parametrize(("differing", "is_known"), [(0, False), (4, False), (5, True)])
def test_a_mean_has_no_finite_interval_until_enough_matches_differ(differing, is_known):
    estimate = sums_of([(300, 1)] * differing + [(0, 1)] * (30 - differing)).mean()
    assert (estimate.value, math.isfinite(estimate.high)) == (10 * differing, is_known)
    assert ("too few matches differ" in str(estimate)) != is_known


def test_a_sides_wins_are_printed_only_if_the_bots_differ():
    short = MILLE.replace(max_rounds=1)
    for bots, is_shown in [
        (RandomBot, False),
        ([RandomBot] * 2, False),
        ([RandomBot, HeuristicBot], True),
    ]:
        result = compare(short, short, bots, 2, workers=1)
        assert [("Side 0 wins" in str(one)) for one in (result, result.first)] == [is_shown] * 2
        assert len(result.first.wins_by_side) == 2
