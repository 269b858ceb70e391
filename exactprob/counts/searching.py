"""Quantiles and samples, by searching the cdf."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import isqrt
from random import Random

from exactprob.core.reading import short_text
from exactprob.counts.laws import Law
from exactprob.errors import WeightError
from exactprob.weights.balls.digits import floor, rounded
from exactprob.weights.caches import cached
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.operations import is_constant

_DIGITS = 18


def _searcher(law: Law, question: str) -> Callable[[Callable[[int], bool]], int]:
    """A function that finds the least count from which on something holds.

    It starts a standard deviation below the mean, so what is too large is refused at once.
    """
    _, mean, pairs = law.moments(3)
    if not (is_constant(mean) and is_constant(pairs)):
        raise depends(question, [mean, pairs])
    spread = isqrt(int(floor(2 * pairs + mean - mean * mean))) + 1
    start = max(int(floor(mean)) - spread, 0)

    def least(holds: Callable[[int], bool]) -> int:
        low, high, step = -1, start, spread if start else 1
        while not holds(high):
            low, high, step = high, high + step, 2 * step
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if holds(middle) else (middle, high)
        return high

    return least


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
    least, near = _searcher(law, "the quantile"), rounded(level, _DIGITS)[0]

    def reaches(k: int) -> bool:
        cdf = law.cdf(k)
        gap = rounded(cdf, _DIGITS)[0] - near  # digits come far sooner than a difference
        return gap > 0 if gap else at_least(cdf, level)

    return least(reaches)


@cached(16)
def _decider(law: Law) -> Callable[[int, int], int | None]:
    """A function from the first places of a uniform number to its quantile, if that is certain."""

    least = _searcher(law, "a sample")

    @cache
    def cdf(k: int, places: int) -> int:
        return rounded(law.cdf(k), places)[0]

    def decided(number: int, places: int) -> int | None:
        k = least(lambda j: cdf(j, places) >= number)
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
