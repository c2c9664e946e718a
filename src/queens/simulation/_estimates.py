"""Estimates with 95% intervals, from sums that take no more room as matches are added."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import zip_longest
from typing import final

import attrs

# The unit in which shares are counted, so that any number of tied sides can split a win.
WHOLE = math.lcm(*range(1, 17))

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
        value, low, high = (rounded(each, self) for each in (self.value, self.low, self.high))
        return f"{value} ({low} to {high})"


def rounded(number: float, estimate: Estimate) -> str:
    """With as many decimals as the width of the estimate's interval warrants."""
    width = estimate.high - estimate.low
    digits = 0 if 50 <= width < math.inf else 1 if width >= 2 else 2
    return f"{number:.{digits}f}"


@attrs.define
class Sums:
    """The sums, and the sums of products, of some whole numbers observed in each match."""

    count: int = 0
    totals: tuple[int, ...] = ()
    products: tuple[int, ...] = ()  # of every two of the numbers, row by row

    def add(self, observed: Sequence[int]) -> None:
        """Count the top and bottom of one ratio, such as turns to rounds, or of two."""
        products = [a * b for a in observed for b in observed]
        self.totals = tuple(map(sum, zip_longest(self.totals, observed, fillvalue=0)))
        self.products = tuple(map(sum, zip_longest(self.products, products, fillvalue=0)))
        self.count += 1

    def mean(self) -> Estimate:
        return self._interval({0: 1})

    def share(self) -> Estimate:
        """As `mean` for a ratio from 0 to 1, with Wilson's interval, which holds near the ends."""
        share, variance = self._combine({0: 1})
        count = share * (1 - share) / variance if 0 < variance < math.inf else self.count
        pull = _Z**2 / count
        middle = (share + pull / 2) / (1 + pull)
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return Estimate(
            share, max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach))
        )

    def difference(self) -> Estimate:
        """The second ratio less the first, taken match by match."""
        return self._interval({0: -1, 2: 1})

    def difference_of_shares(self) -> Estimate:
        """As `difference`, by Bonett and Price's method for paired shares.

        It imagines two more pairs, which differ one in each direction. Without them, a difference
        that has seldom been seen would seem to be known exactly.
        """
        widened = attrs.evolve(self)
        widened.add((WHOLE, WHOLE, 0, WHOLE))
        widened.add((0, WHOLE, WHOLE, WHOLE))
        value, wide = self.difference().value, widened.difference()
        return Estimate(value, max(-1.0, min(value, wide.low)), min(1.0, max(value, wide.high)))

    def _interval(self, signs: dict[int, int]) -> Estimate:
        value, variance = self._combine(signs)
        reach = _student(max(1, self.count - 1)) * math.sqrt(variance)
        return Estimate(value, value - reach, value + reach)

    def _combine(self, signs: dict[int, int]) -> tuple[float, float]:
        """A signed sum of ratios, and its variance by the delta method."""
        value, slopes = Fraction(0), dict[int, Fraction]()
        for at, sign in signs.items():
            top, bottom = self.totals[at : at + 2]
            value += Fraction(sign * top, bottom)
            slopes |= {at: Fraction(sign, bottom), at + 1: Fraction(-sign * top, bottom**2)}
        if self.count == 1:
            return float(value), math.inf
        width, products = len(self.totals), self.products
        scatter = sum(
            slopes[i] * slopes[j] * products[i * width + j] for i in slopes for j in slopes
        )
        return float(value), float(scatter * self.count / (self.count - 1))


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t: a table, then the Cornish-Fisher series."""
    series = (
        _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
    )
    return _STUDENT.get(freedom, series)
