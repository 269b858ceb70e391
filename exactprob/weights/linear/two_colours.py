"""Draws from an urn of two colours, where each weight is a short ratio times the one before."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from flint import fmpz

from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, fold, product
from exactprob.weights.scalars.factorials import choose, choose_bits, whole_power
from exactprob.weights.scalars.operations import divide, total

_WHAT = "this draw"
_Run = tuple[Scalar, Scalar, Scalar]


class TwoColours:
    """n draws from a and b balls. Each ball that is drawn leaves ``step`` more of its colour.

    Position i is the draw with ``least + i`` balls of the second colour, and has probability
    ``term(i) / whole``. The balls are whole numbers above 0, or with a step of 0 any weights.
    """

    def __init__(self, a: Scalar, b: Scalar, n: int, step: int) -> None:
        self.a, self.b, self.n, self.step = a, b, n, step
        self.integral = type(a) is type(b) is fmpz
        self.least = max(n - int(a), 0) if step < 0 else 0
        self.count = (min(n, int(b)) if step < 0 else n) - self.least + 1
        limits.check("outcomes", self.count, _WHAT)
        self.whole = self._ways(a + b, n)
        self.bits = self.whole.bit_length() if self.integral else choose_bits(n, n // 2)
        limits.check_bits(self.bits, _WHAT)

    def _ways(self, balls: Scalar, k: int) -> Scalar:
        if not self.step:
            return whole_power(balls, k)
        return choose(int(balls) + (k - 1 if self.step > 0 else 0), k)

    def term(self, i: int) -> Scalar:
        """The weight at one position."""
        k = self.least + i
        orders = ONE if self.step else choose(self.n, k)
        return orders * self._ways(self.a, self.n - k) * self._ways(self.b, k)

    def _ratio(self, i: int) -> tuple[Scalar, Scalar]:
        """``term(i) / term(i - 1)``, as a numerator and a denominator."""
        k, step = self.least + i, self.step
        return (self.n - k + 1) * (self.b + (k - 1) * step), k * (self.a + (self.n - k) * step)

    def terms(
        self, rising: Iterable[int], kind: Callable[[Scalar], Scalar] = lambda w: w
    ) -> Iterator[tuple[int, Scalar]]:
        """Some positions with their weights, which ``kind`` may turn into balls."""
        last, w = None, ONE
        for i in rising:
            if last is None or not self.integral:
                w = kind(self.term(i))
            else:
                for above, below in map(self._ratio, range(last + 1, i + 1)):
                    w = w * above / below  # flint divides integers exactly
            yield i, w
            last = i

    def sum(self, factors: Entries) -> Scalar:
        """``Σ term(i) factors[i]`` for whole factors, by binary splitting."""
        if not (factors and self.integral):
            limits.check_bits(self.bits, "this symbolic sum", len(factors))
            return total([self.term(i) * w for i, w in factors.items()])
        first = min(factors)
        runs = [(ONE, ONE, factors[first])]
        for i in range(first + 1, max(factors) + 1):
            above, below = self._ratio(i)
            runs.append((above, below, above * factors.get(i, ZERO)))
        _, below, above = fold(_joined, runs)
        return self.term(first) * above // below

    def mean(self, differences: list[Scalar]) -> Scalar:
        """The mean of the polynomial in the position that has these differences at 0.

        For the count k of the second colour, the mean of C(k, m) is C(n, m) times the chance
        that m draws all have that colour.
        """
        parts = []
        for m in range(min(len(differences), self.n + 1)):
            at_zero = [d * _choose(-self.least, j) for j, d in enumerate(differences[m:])]
            above, below = (
                product([balls + j * self.step for j in range(m)])
                for balls in (self.b, self.a + self.b)
            )
            parts.append(total(at_zero) * choose(self.n, m) * divide(above, below))
        return total(parts)


def _choose(x: int, k: int) -> Scalar:
    """The binomial coefficient of any integer."""
    return fmpz(x - k + 1).rising(k) // fmpz.fac_ui(fmpz(k))


def _joined(left: _Run, right: _Run) -> _Run:
    """A run (p, q, t) of terms multiplies the term before it by p/q, and adds up to t/q of it."""
    (p, q, t), (r, s, u) = left, right
    return p * r, q * s, t * s + p * u
