"""Estimates with 95% intervals, from sums that take no more room as matches are added."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import final

import attrs

_Z = 1.959964
_STUDENT = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}


@final
@attrs.frozen
class Estimate:
    """A figure and its 95% confidence interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        width = self.high - self.low
        digits = 0 if 50 <= width < math.inf else 1 if width >= 2 else 2
        return f"{self.value:.{digits}f} ({self.low:.{digits}f} to {self.high:.{digits}f})"


@attrs.define
class Sums:
    """The sums, and the sums of products, of some whole numbers observed in each match.

    Whole numbers add up exactly, so the result does not depend on how matches are shared out.
    """

    matches: int
    totals: list[int]
    products: list[list[int]]

    @staticmethod
    def of(observed: Sequence[int]) -> "Sums":
        return Sums(1, list(observed), [[a * b for b in observed] for a in observed])

    def add(self, other: "Sums") -> None:
        self.matches += other.matches
        for mine, theirs in zip(
            [self.totals, *self.products], [other.totals, *other.products], strict=True
        ):
            mine[:] = map(sum, zip(mine, theirs, strict=True))

    def mean(self, at: int) -> Estimate:
        """The ratio of the numbers at `at` and `at + 1`, such as turns to rounds."""
        return self._interval({at: 1})

    def share(self, at: int) -> Estimate:
        """As `mean` for a ratio from 0 to 1, with Wilson's interval, which holds near the ends."""
        share, variance = self._combine({at: 1})
        count = share * (1 - share) / variance if 0 < variance < math.inf else self.matches
        pull = _Z**2 / count
        middle = (share + pull / 2) / (1 + pull)
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return Estimate(
            share, max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach))
        )

    def difference(self) -> Estimate:
        """The second ratio less the first, taken match by match."""
        return self._interval({0: -1, 2: 1})

    def _interval(self, signs: dict[int, int]) -> Estimate:
        value, variance = self._combine(signs)
        reach = _student(max(1, self.matches - 1)) * math.sqrt(variance)
        return Estimate(value, value - reach, value + reach)

    def _combine(self, signs: dict[int, int]) -> tuple[float, float]:
        """A signed sum of ratios, and its variance by the delta method."""
        value, slopes = Fraction(0), dict[int, Fraction]()
        for at, sign in signs.items():
            top, bottom = self.totals[at : at + 2]
            value += Fraction(sign * top, bottom)
            slopes |= {at: Fraction(sign, bottom), at + 1: Fraction(-sign * top, bottom**2)}
        if self.matches == 1:
            return float(value), math.inf
        scatter = sum(slopes[i] * slopes[j] * self.products[i][j] for i in slopes for j in slopes)
        return float(value), float(scatter * self.matches / (self.matches - 1))


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t: a table, then the Cornish-Fisher series."""
    series = (
        _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
    )
    return _STUDENT.get(freedom, series)
