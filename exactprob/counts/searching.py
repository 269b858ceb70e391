"""Quantiles and samples, by searching the cdf."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property
from math import isqrt
from random import Random

from exactprob.core.reading import short_text
from exactprob.counts.laws import Law
from exactprob.errors import WeightError
from exactprob.progress import waiting
from exactprob.weights.balls.digits import floor, rounded, running_digits
from exactprob.weights.caches import cached
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.operations import is_constant

_DIGITS = 18
_DEVIATIONS = 7  # on each side of the mean, for which the cdf is tabulated
_WIDEST = 2000  # a larger standard deviation makes the table too long


class _Search:
    """The cdf of a law without symbols: its digits, and where they reach a value."""

    def __init__(self, law: Law, question: str) -> None:
        _, mean, pairs = law.moments(3)
        if not (is_constant(mean) and is_constant(pairs)):
            raise depends(question, [mean, pairs])
        self._law, self._mean = law, int(floor(mean))
        self._spread = isqrt(int(floor(2 * pairs + mean - mean * mean))) + 1
        self._bulk = range(0)
        if law.ratio(0) is not None and self._spread <= _WIDEST:
            reach = _DEVIATIONS * self._spread
            self._bulk = range(max(self._mean - reach, 0), self._mean + reach)

    def least(self, holds: Callable[[int], bool]) -> int:
        """The least count from which on something holds.

        It starts a standard deviation below the mean, so what is too large is refused at once.
        """
        start = max(self._mean - self._spread, 0)
        low, high, step = -1, start, self._spread if start else 1
        while not holds(high):
            low, high, step = high, high + step, 2 * step
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if holds(middle) else (middle, high)
        return high

    @cached_property
    def _table(self) -> list[int | None]:
        """The digits across the bulk, for the price of one exact value of the cdf."""
        law, first = self._law, self._bulk.start
        return running_digits(law.cdf(first), law.entry(first), map(law.ratio, self._bulk), _DIGITS)

    def digits(self, k: int, places: int = _DIGITS) -> int:
        """The cdf at a count, times ten to the ``places``, to the nearest integer."""
        tabled = places == _DIGITS and k in self._bulk
        known = self._table[k - self._bulk.start] if tabled else None
        return rounded(self._law.cdf(k), places)[0] if known is None else known


@waiting("searching the cdf")
def quantile(law: Law, level: Scalar, ledger: Ledger) -> int:
    """The least count at which the cdf reaches a level."""

    def at_least(a: Scalar, b: Scalar) -> bool:
        found = certain_sign(a - b, ledger)
        if found is None:
            raise depends("the quantile", [a - b])
        return found >= 0

    if at_least(0, level) or not at_least(1, level):
        raise WeightError(
            f"a quantile is taken at a level above 0 and at most 1, not {short_text(level)}"
        )
    if level == 1 and law.top is None:
        raise WeightError("no count is the largest, so the cdf never reaches 1: give a lower level")
    search, near = _Search(law, "the quantile"), rounded(level, _DIGITS)[0]

    def reaches(k: int) -> bool:
        gap = search.digits(k) - near  # digits come far sooner than a difference
        return gap > 0 if gap else at_least(law.cdf(k), level)

    return search.least(reaches)


@cached(16)
def _decider(law: Law) -> Callable[[int, int], int | None]:
    """A function from the first places of a uniform number to its quantile, if that is certain."""
    search = _Search(law, "a sample")
    cdf = cache(search.digits)

    def decided(number: int, places: int) -> int | None:
        k = search.least(lambda j: cdf(j, places) >= number)
        return k if cdf(k, places) > number + 1 and (not k or cdf(k - 1, places) < number) else None

    return decided


def sampler(law: Law, source: Random) -> Callable[[], int]:
    """A function that reveals the digits of a uniform number until its quantile is certain."""
    decided = _decider(law)

    def draw() -> int:
        number, places, k = 0, 0, None
        while k is None:
            number, places = number * 10**_DIGITS + source.randrange(10**_DIGITS), places + _DIGITS
            k = decided(number, places)
        return k

    return draw
