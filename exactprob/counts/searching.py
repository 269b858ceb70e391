"""Quantiles and samples, by searching the cdf."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from math import isqrt
from random import Random

from exactprob.core.reading import short_text
from exactprob.counts.laws import Law
from exactprob.errors import WeightError
from exactprob.progress import progress, waiting
from exactprob.weights.balls.digits import floor, rounded, running_digits, sign
from exactprob.weights.caches import cached
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.numbers.integers import ZERO, Scalar
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.operations import is_constant, total

_DIGITS = 18
_DEVIATIONS = 7  # on each side of the mean, for which the cdf is tabulated
_SHARP = 1000  # the bars of a plot total at least so many times their errors
_WIDEST = 2000  # a larger standard deviation makes the table too long


class _Search:
    """The cdf of a law without symbols: its digits, and where they reach a value."""

    def __init__(self, law: Law, question: str) -> None:
        self._law, self._question = law, question

    @cached_property
    def _shape(self) -> tuple[int, int]:
        """About the mean and the standard deviation."""
        _, mean, pairs = self._law.moments(3)
        if not (is_constant(mean) and is_constant(pairs)):
            raise depends(self._question, [mean, pairs])
        return int(floor(mean)), isqrt(int(floor(2 * pairs + mean - mean * mean))) + 1

    @cached_property
    def _bulk(self) -> range:
        if self._law.ratio(0) is None:
            return range(0)
        mean, spread = self._shape
        reach = _DEVIATIONS * spread
        return range(max(mean - reach, 0), mean + reach) if spread <= _WIDEST else range(0)

    def _tries(self) -> Iterator[int]:
        """Rising counts, soon near the mean, so that what is too large is refused at once."""
        early = self._law.early
        yield from (2**j for j in range(early.bit_length()))
        mean, spread = self._shape
        k = max(mean, 2 * early) if early else max(mean - spread, 0)
        step = k // 4 if early else spread if k else 1
        while True:
            yield k
            k, step = k + step, 2 * step

    def least(self, holds: Callable[[int], bool]) -> int:
        """The least count from which on something holds."""
        low = -1
        for high in self._tries():
            if holds(high):
                break
            low = high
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
        if bounds := law.bounds(k):
            low, high = bounds
            return at_least(low, level) or (at_least(high, level) and at_least(law.cdf(k), level))
        gap = search.digits(k) - near  # digits come far sooner than a difference
        return gap > 0 if gap else at_least(law.cdf(k), level)

    return search.least(reaches)


def heights(law: Law, counts: Sequence[int]) -> list[Scalar]:
    """Some entries, near enough to draw."""
    bounds = cache(lambda k: law.bounds(k) if k >= 0 else (ZERO, ZERO))
    lows, error = {}, ZERO
    for k in progress(sorted(counts, reverse=True), "bars"):
        if not (after := bounds(k)):
            return law.entries(counts)
        before = bounds(k - 1) or [law.cdf(k - 1)] * 2
        low = after[0] - before[1]
        lows[k] = low if sign(low) > 0 else ZERO
        error += after[1] - before[0] - low
    is_sharp = sign(total(list(lows.values())) - _SHARP * error) > 0
    return [lows[k] for k in counts] if is_sharp else law.entries(counts)


@cached(16)
def _decider(law: Law) -> Callable[[int, int], int | None]:
    """A function from the first places of a uniform number to its quantile, if that is certain."""
    search = _Search(law, "a sample")
    digits = cache(search.digits)

    @cache
    def rough(k: int, places: int) -> list[int]:
        return [rounded(w, places)[0] for w in law.bounds(k) or ()]

    def reaches(k: int, number: int, places: int) -> bool:
        verdicts = {end >= number for end in rough(k, places)}
        return verdicts.pop() if len(verdicts) == 1 else digits(k, places) >= number

    def decided(number: int, places: int) -> int | None:
        k = search.least(lambda j: reaches(j, number, places))
        return k if reaches(k, number + 2, places) else None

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
