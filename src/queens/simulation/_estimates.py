"""Estimates with 95% intervals, from running sums, so that more matches need no more memory."""

import math
from collections import Counter
from fractions import Fraction
from typing import TypeAlias, final

import attrs

# A numerator and a denominator, such as turns and rounds. A match with (0, 0) does not count.
Ratio: TypeAlias = tuple[int | Fraction, int]
_TERMS = ("numerator", "denominator", "base_numerator", "base_denominator")

_Z = 1.959964  # The 97.5th percentile of the normal distribution.
# Student's t for 1 to 9 degrees of freedom, where the series in `_student_t` is too inaccurate.
_STUDENT_T = (12.70620, 4.30265, 3.18245, 2.77645, 2.57058, 2.44691, 2.36462, 2.30600, 2.26216)
# If most matches give one value, so many must differ from it to show how large the others are.
_ENOUGH_UNUSUAL = 5


@final
@attrs.frozen
class Estimate:
    """An estimated value and its 95% confidence interval, which is infinite if it is unknown."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        digits = self._decimals()
        if math.isinf(self.high):
            return f"{self.value:.{digits}f} (too few matches differ to tell)"
        return f"{self.value:.{digits}f} ({self.low:.{digits}f} to {self.high:.{digits}f})"

    def _decimals(self) -> int:
        """How many decimals suit the width of the interval."""
        width = self.high - self.low
        size = abs(self.value) + width
        if 0 < size < 0.1:  # Keep two significant digits.
            return 1 - math.floor(math.log10(size))
        if 50 <= width < math.inf:
            return 0
        return 1 if width >= 2 else 2


_UNKNOWN = Estimate(math.nan, -math.inf, math.inf)  # One object, so that equal reports are equal.


@attrs.define
class Sums:
    """Exact running sums of the four terms of a ratio and its baseline, and of their products."""

    count: int = 0
    totals: Counter[str] = attrs.Factory(Counter)
    products: Counter[tuple[str, str]] = attrs.Factory(Counter)
    repeats: Counter[float] = attrs.Factory(Counter)  # Of the first few values that were seen.
    lowest: float = math.inf
    highest: float = -math.inf

    def add(self, ratio: Ratio, baseline: Ratio = (0, 1)) -> None:
        """Add one match. In a comparison, `baseline` is the first variant's ratio."""
        if not (ratio[1] and baseline[1]):
            return
        terms = dict(zip(_TERMS, (*ratio, *baseline), strict=True))
        self.totals.update(terms)
        self.products.update({(a, b): terms[a] * terms[b] for a in terms for b in terms})
        self.count += 1
        value = float(ratio[0] / ratio[1] - baseline[0] / baseline[1])
        self.lowest, self.highest = min(self.lowest, value), max(self.highest, value)
        if value in self.repeats or len(self.repeats) < _ENOUGH_UNUSUAL:
            self.repeats[value] += 1

    def mean(self, least: float = -math.inf) -> Estimate:
        """Estimate the ratio minus its baseline, paired by match. It is never below `least`."""
        estimate = self._estimate((self.lowest, self.highest), least, math.inf)
        usual = max(self.repeats.values(), default=0)
        if self.count - usual < min(usual, _ENOUGH_UNUSUAL):
            return Estimate(estimate.value, least, math.inf)
        return estimate

    def share(self, least: float = 0.0) -> Estimate:
        """Estimate a ratio from 0 to 1. For a difference of two such ratios, `least` is -1."""
        return self._estimate((least, 1.0), least, 1.0)

    def _estimate(self, imagined: tuple[float, float], least: float, most: float) -> Estimate:
        """Student's interval, widened to hold the one that two more, imagined, matches would give.

        Without those, an outcome that has seldom been seen would seem to be known exactly.
        """
        if not (count := self.count):
            return _UNKNOWN
        value, variance = self._value_and_variance()
        if count == 1:
            return Estimate(value, least, most)
        t = _student_t(count - 1)
        margin = t * math.sqrt(variance)
        # The imagined matches shift the mean, and add to the sum of squares around it.
        gaps = [each - value for each in imagined]
        shift = sum(gaps) / (count + 2)
        squares = variance * count * (count - 1) + sum(gap**2 for gap in gaps) - shift * sum(gaps)
        wide_margin = t * math.sqrt(squares / (count + 1) / (count + 2))
        low = value + min(-margin, shift - wide_margin)
        high = value + max(margin, shift + wide_margin)
        return Estimate(value, max(least, low), min(most, high))

    def _value_and_variance(self) -> tuple[float, float]:
        """The estimate, and its variance by the delta method, from its slope in each total."""
        numerator, denominator, base_numerator, base_denominator = (
            Fraction(self.totals[term]) for term in _TERMS
        )
        value = numerator / denominator - base_numerator / base_denominator
        slopes = {
            "numerator": 1 / denominator,
            "denominator": -numerator / denominator**2,
            "base_numerator": -1 / base_denominator,
            "base_denominator": base_numerator / base_denominator**2,
        }
        sum_of_squares = sum(
            slopes[a] * slopes[b] * total for (a, b), total in self.products.items()
        )
        return float(value), float(sum_of_squares * self.count / max(1, self.count - 1))


def _student_t(degrees_of_freedom: int) -> float:
    """The 97.5th percentile of Student's t: a table, then the Cornish-Fisher series."""
    if degrees_of_freedom <= len(_STUDENT_T):
        return _STUDENT_T[degrees_of_freedom - 1]
    terms = (
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return sum(term / degrees_of_freedom**power for power, term in enumerate(terms))
