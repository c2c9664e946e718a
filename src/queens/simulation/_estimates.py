"""Estimates with 95% intervals, from sums that take no more room as matches are added."""

import math
from collections import Counter
from copy import deepcopy
from fractions import Fraction
from typing import TypeAlias, final

import attrs

# The unit in which shares are counted, so that any number of tied sides can split a win.
WHOLE = math.lcm(*range(1, 17))

# A top and a bottom, such as turns and rounds.
Ratio: TypeAlias = tuple[int | Fraction, int]
_TERMS = ("top", "bottom", "base_top", "base_bottom")

_Z = 1.959964
# Student's t for 1 to 9 degrees of freedom, where the series in `_student` falls short.
_STUDENT = (12.70620, 4.30265, 3.18245, 2.77645, 2.57058, 2.44691, 2.36462, 2.30600, 2.26216)


@final
@attrs.frozen
class Estimate:
    """A figure and its 95% confidence interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        value, low, high = (rounded(each, self) for each in (self.value, self.low, self.high))
        return f"{value} ({low} to {high})"


def rounded(number: float, estimate: Estimate) -> str:
    """With as many decimals as the width of the estimate's interval warrants."""
    width = estimate.high - estimate.low
    digits = 0 if 50 <= width < math.inf else 1 if width >= 2 else 2
    if 0 < (size := abs(estimate.value) + width) < 0.1:  # A rare thing still shows two figures.
        digits = 1 - math.floor(math.log10(size))
    return f"{number:.{digits}f}"


@attrs.define
class Sums:
    """The sums, and the sums of products, of the exact numbers in a ratio and its baseline."""

    count: int = 0
    totals: Counter[str] = attrs.Factory(Counter)
    products: Counter[tuple[str, str]] = attrs.Factory(Counter)

    def add(self, ratio: Ratio, baseline: Ratio = (0, 1)) -> None:
        """Count one match. In a comparison, `baseline` is the first variant's ratio."""
        seen = dict(zip(_TERMS, (*ratio, *baseline), strict=True))
        self.totals.update(seen)
        self.products.update({(a, b): seen[a] * seen[b] for a in seen for b in seen})
        self.count += 1

    def mean(self) -> Estimate:
        """The ratio less its baseline, taken match by match."""
        value, variance = self._value_and_variance()
        reach = _student(max(1, self.count - 1)) * math.sqrt(variance)
        return Estimate(value, value - reach, value + reach)

    def share(self) -> Estimate:
        """As `mean` for a ratio from 0 to 1, with Wilson's interval, which holds near the ends."""
        share, variance = self._value_and_variance()
        count = share * (1 - share) / variance if 0 < variance < math.inf else self.count
        pull = _Z**2 / count
        middle = (share + pull / 2) / (1 + pull)
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return Estimate(
            share, max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach))
        )

    def difference_of_shares(self) -> Estimate:
        """As `mean`, by Bonett and Price's method for paired shares.

        It imagines two more pairs, which differ one in each direction. Without them, a difference
        that has seldom been seen would seem to be known exactly.
        """
        widened, always, never = deepcopy(self), (WHOLE, WHOLE), (0, WHOLE)
        widened.add(never, baseline=always)
        widened.add(always, baseline=never)
        value, wide = self.mean().value, widened.mean()
        return Estimate(value, max(-1.0, min(value, wide.low)), min(1.0, max(value, wide.high)))

    def _value_and_variance(self) -> tuple[float, float]:
        """The variance is by the delta method, from the value's slope in each total."""
        top, bottom, base_top, base_bottom = (Fraction(self.totals[term]) for term in _TERMS)
        value = top / bottom - base_top / base_bottom
        if self.count == 1:
            return float(value), math.inf
        slopes = {
            "top": 1 / bottom,
            "bottom": -top / bottom**2,
            "base_top": -1 / base_bottom,
            "base_bottom": base_top / base_bottom**2,
        }
        scatter = sum(slopes[a] * slopes[b] * total for (a, b), total in self.products.items())
        return float(value), float(scatter * self.count / (self.count - 1))


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t: a table, then the Cornish-Fisher series."""
    if freedom <= len(_STUDENT):
        return _STUDENT[freedom - 1]
    terms = (
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))
