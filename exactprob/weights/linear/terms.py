"""The weights of a long draw from two colours, which are computed only when they are asked for."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from flint import arb, fmpq, fmpz

from exactprob.weights.balls.precision import precision
from exactprob.weights.limits import limits
from exactprob.weights.linear.two_colours import TwoColours
from exactprob.weights.linear.vectors import Entries, Places, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar
from exactprob.weights.scalars.expressions.to_sympy import Writer
from exactprob.weights.scalars.operations import divide

_MOST_DEGREE = 12  # of a polynomial whose mean is taken from the moments
_MOST_GROUPS = 16  # of positions that are added up without listing them
_ROUGH_BITS = 128


class Terms(Vector):
    """``law.term(i) * factors[i] / divisor`` at each position i that has a factor.

    The methods here work without the entries. Every other one lists them, within the limits.
    """

    def __init__(self, law: TwoColours, factors: Entries, divisor: Scalar) -> None:
        self._law, self._factors = law, factors
        self.divisor, self.integral, self.smooth = divisor, law.integral, 0
        self._short: dict[int, Entries] = {}  # by the number of places

    @staticmethod
    def of_law(law: TwoColours) -> Vector:
        """The probability of each draw."""
        return Terms(law, dict.fromkeys(range(law.count), ONE), law.whole)

    def __reduce__(self) -> tuple[Any, ...]:
        return Terms, (self._law, self._factors, self.divisor)

    @cached_property
    def entries(self) -> Entries:  # type: ignore[override]
        """Every entry, refused first if together they are too long."""
        remedy = (
            "Ask for one entry, a cdf, a quantile, a moment, a sample or the validity of an event"
        )
        limits.check_bits(self._law.bits, "listing this draw", len(self._factors), remedy)
        return {i: w * self._factors[i] for i, w in self._law.terms(sorted(self._factors))}

    def positions(self) -> Collection[int]:
        return self._factors

    def alone(self, position: int) -> Scalar:
        if position not in self._factors:
            return ZERO
        if "entries" in vars(self):
            return self.at(position)
        return divide(self._law.term(position) * self._factors[position], self.divisor)

    def near(self, position: int, places: int) -> Scalar:
        if not self.integral or "entries" in vars(self):
            return super().near(position, places)
        if places not in self._short:
            self._short[places] = self._shortened(places)
        return self._short[places].get(position) or self.alone(position)

    def _shortened(self, places: int) -> Entries:
        """The fractions of ``near``, at the positions where balls decide them."""
        limits.check("total_digits", places * len(self._factors), "these decimals")
        halves, found = 2 * fmpz(10) ** places, {}
        with precision(_ROUGH_BITS + halves.bit_length()):
            scale = halves / arb(self.divisor)
            for i, w in self._balls():
                below = (w := w * scale).floor().unique_fmpz()
                if below is not None and w > below:
                    found[i] = fmpq(2 * below + 1, 2 * halves)
        return found

    def reader(self, display: bool = False) -> Callable[[int], Any]:
        writer = Writer(display)
        return lambda i: writer.scalar(self.alone(i))

    def _sum(self) -> Scalar:
        plain = list(self._factors.values()).count(ONE) == self._law.count
        return self._law.whole if plain else self._law.sum(self._factors)

    def sum_over(self, positions: Iterable[int]) -> Scalar:
        return divide(self._law.sum({i: self._factors[i] for i in positions}), self.divisor)

    def dot(self, term: Callable[[int], Scalar]) -> Scalar:
        values = {i: w * term(i) for i, w in self._factors.items()}
        if len(values) == self._law.count and (steps := _differences(list(values.values()))):
            return self._law.mean(steps) * divide(self._law.whole, self.divisor)
        if not (self.integral and (common := Vector.of(values)).integral):
            return super().dot(term)
        limits.check_bits(common.bits(), "this mean", len(values))
        return divide(self._law.sum(common.entries), self.divisor * common.divisor)

    def times(self, other: Vector) -> Vector:
        if not other.integral:
            return super().times(other)
        mine = self._factors
        factors = {i: w * mine[i] for i, w in other.entries.items() if i in mine}
        return Terms(self._law, factors, self.divisor * other.divisor)

    def normalised(self) -> tuple[Vector, Scalar]:
        if not self.integral:
            return super().normalised()
        whole = self._sum()
        return Terms(self._law, self._factors, whole or ONE), whole

    def reindexed(self, places: Places) -> Vector:
        if all(places[i] == i for i in self._factors):
            return self
        groups: dict[int, Entries] = {}
        for i, w in self._factors.items():
            groups.setdefault(places[i], {})[i] = w
        if len(groups) > _MOST_GROUPS:
            return super().reindexed(places)
        return Vector.of({j: self._law.sum(group) for j, group in groups.items()}, self.divisor)

    def first_reaching(self, order: Sequence[int], level: Scalar) -> int:
        """The first position in an order at which rational entries add up to a rational level.

        Balls find it, and exact sums decide among the positions that they cannot tell apart.
        """
        order = [i for i in order if i in self._factors]
        with precision(_ROUGH_BITS):
            balls, goal = dict(self._balls()), arb(level) * self.divisor
            sums = list(accumulate(map(balls.__getitem__, order)))
        low = next(k for k, s in enumerate(sums) if not s < goal)
        high = next((k for k in range(low, len(sums)) if sums[k] > goal), len(sums) - 1)
        ends, low = range(1, len(order) + 1), high if level == 1 else low
        return order[bisect_left(ends, level, low, high, key=lambda k: self.sum_over(order[:k]))]

    def contenders(self) -> Vector:
        """Some of these rational entries, with all the greatest among them."""
        with precision(_ROUGH_BITS):
            balls = dict(self._balls())
        best = max(balls.values(), key=arb.mid)
        return self.times(Vector.ones(i for i, w in balls.items() if not w < best))

    def _balls(self) -> Iterator[tuple[int, arb]]:
        return ((i, w * self._factors[i]) for i, w in self._law.terms(sorted(self._factors), arb))


def _differences(values: list[Scalar]) -> list[Scalar]:
    """The differences of each order at the start, if the values are those of a short polynomial."""
    for some in values[: 2 * _MOST_DEGREE], values:  # the first few rule most out
        found: list[Scalar] = []
        while any(some):
            if len(found) > _MOST_DEGREE:
                return []
            found.append(some[0])
            some = [b - a for a, b in pairwise(some)]
    return found
