"""A caller's own figures, in records and reports."""

import math
import statistics

import numpy as np
import pytest

from queens import QueensError
from queens.bots import HeuristicBot
from queens.simulation import Estimate, compare, records, simulate
from tests.helpers import MILLE, SOLO

SHORT = MILLE.replace(max_rounds=1)
MEASURES = {
    "moves": lambda game: game.move_count,
    "share": lambda game: np.float32(len(game.state.pile) / 104),
    "over": lambda game: game.state.is_over,
}


def test_each_record_has_them_and_the_report_their_means():
    found = list(records(SHORT, HeuristicBot, 12, workers=1, measures=MEASURES))
    assert [record.measures["moves"] for record in found] == [record.moves for record in found]
    assert len(set(found)) == 12
    report = simulate(SHORT, HeuristicBot, 12, workers=1, measures=MEASURES)
    shares, mean = [record.measures["share"] for record in found], report.measures["share"]
    assert mean.value == pytest.approx(statistics.mean(shares))
    assert mean.high - mean.value > 2.2 * statistics.stdev(shares) / 12**0.5
    assert str(report).endswith("1.0 (too few matches differ to tell) in 12 matches")
    assert report == simulate(SHORT, HeuristicBot, 12, workers=2, measures=MEASURES)


def test_a_comparison_pairs_them_even_if_the_sides_differ():
    sides = {"sides": lambda game: len(game.state.scores)}
    result = compare(SHORT, SOLO.replace(max_rounds=1), HeuristicBot, 3, workers=1, measures=sides)
    assert (result.first.measures["sides"].value, result.difference.measures["sides"].value) == (
        2,
        1,
    )


def test_a_match_for_which_a_measure_returns_none_does_not_count_for_it():
    measures = {"even": lambda game: None if game.move_count % 2 else game.move_count}
    other = SHORT.replace(hand_size=9)
    first, second = (
        [one.measures["even"] for one in records(v, HeuristicBot, 12, workers=1, measures=measures)]
        for v in (SHORT, other)
    )
    counted = [moves for moves in first if moves is not None]
    gaps = [b - a for a, b in zip(first, second, strict=True) if None not in (a, b)]
    assert 1 < len(gaps) < len(counted) < 12
    result = compare(SHORT, other, HeuristicBot, 12, workers=1, measures=measures)
    for found, values in [(result.first, counted), (result.difference, gaps)]:
        assert found.measures["even"].value == pytest.approx(statistics.mean(values))
        assert found.measure_counts == {"even": len(values)}
        assert str(found).endswith(f") in {len(values)} matches")
    assert result.first.matches == 12


def test_a_measure_for_which_no_match_counts_has_no_value():
    measures = {"never": lambda game: None}
    report = simulate(SHORT, HeuristicBot, 2, workers=1, measures=measures)
    assert math.isnan(report.measures["never"].value)
    assert str(report).endswith("nan (too few matches differ to tell) in 0 matches")
    assert report == simulate(SHORT, HeuristicBot, 2, workers=1, measures=measures)


def test_a_name_stays_text_and_hides_no_other_row():
    measures = dict.fromkeys(["Score spread", "$\\x1b[2J$\x1b"], lambda game: 7)
    measures["never"] = lambda game: None
    report = simulate(SHORT, HeuristicBot, 2, workers=1, measures=measures)
    assert report.rows()["Score spread"] == report.score_spread
    assert (report.rows()["Score spread*"].value, "\x1b" in str(report)) == (7, False)
    assert report.plot()._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("measures", "message"),
    [
        ([len], "must map names to functions"),
        ({"a": 1}, "must map names to functions"),
        ({1: len}, "must map names to functions"),
        ({"a": len}, "'a', in the match with seed=0, failed. TypeError"),
        (
            {"a": lambda game: "3"},
            "'a', in the match with seed=0, returned '3', which is not a finite number",
        ),
        ({"a": lambda game: float("nan")}, "returned nan"),
        ({"a": lambda game: 1e200}, "not a finite number below 1e100"),
    ],
)
def test_a_bad_measure_is_named(measures, message):
    with pytest.raises(QueensError, match=message):
        simulate(SHORT, HeuristicBot, 1, workers=1, measures=measures)


def test_a_rare_thing_is_printed_with_enough_decimals():
    assert str(Estimate(0.00123, 0.0011, 0.0014)) == "0.0012 (0.0011 to 0.0014)"
    assert str(Estimate(0, 0, 0)) == "0.00 (0.00 to 0.00)"
