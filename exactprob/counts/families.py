"""The Poisson, negative binomial and binomial families."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import sympy
from sympy import Expr

from exactprob.core.reading import Reader, short_text
from exactprob.counts.formulas import from_on
from exactprob.counts.laws import Law, called, certain
from exactprob.display.views import Inline
from exactprob.errors import WeightError
from exactprob.stats.generating import chance
from exactprob.weights.balls.digits import floor
from exactprob.weights.conditions.ledger import NONNEGATIVE, Ledger
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, is_integer, product
from exactprob.weights.scalars.comparing import certain_sign, depends
from exactprob.weights.scalars.exponentiation import power
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.factorials import choose, rising, whole_power
from exactprob.weights.scalars.operations import divide, is_constant, is_rational, rational, total
from exactprob.weights.series import from_ratios, sum_from_ratios, tidy


def _factorial(k: int) -> Scalar:
    return rising(ONE, rational(k), Ledger())


def _choose(n: Scalar, k: int) -> Scalar:
    """The binomial coefficient, for any n."""
    if is_integer(n) and n >= 0:
        return choose(int(n.numerator), k)
    return divide(rising(n - k + 1, rational(k), Ledger()), _factorial(k))


def _near(peak: Scalar) -> Iterable[int]:
    """The counts that may be likeliest, if the entries grow while k + 1 is below ``peak``."""
    if not is_constant(peak):
        raise depends("the mode", [peak])
    k = max(int(floor(peak)), 0)
    return range(max(k - 1, 0), k + 1)


@dataclass(frozen=True)
class Poisson(Law):
    """exp(rate (z - 1))."""

    rate: Scalar

    @staticmethod
    def of(rate: Scalar) -> Law:
        return Poisson(rate) if rate else certain(0)

    def check(self, reader: Reader) -> None:
        reader.checked(self.rate, "the rate")

    def ratio(self, k: int) -> Scalar:
        return self.rate * rational(1, k + 1)

    def entry(self, k: int) -> Scalar:
        below = _factorial(k)
        return divide(whole_power(self.rate, k), below) * self.pgf(ZERO, Reader())

    def series(self, n: int) -> list[Scalar]:
        none = self.entry(0)
        return [w * none for w in from_ratios(self.ratio, n)]

    def cdf(self, k: int) -> Scalar:
        return sum_from_ratios(self.ratio, k + 1) * self.entry(0)

    def formula(self, k: Expr, cumulative: bool) -> Expr:
        rate = to_sympy(self.rate)
        if cumulative:
            return from_on(k, 0, sympy.uppergamma(k + 1, rate) / sympy.factorial(k))
        return rate**k * sympy.exp(-rate) / sympy.factorial(k)

    def moments(self, n: int) -> list[Scalar]:
        return from_ratios(self.ratio, n)

    def pgf(self, z: Scalar, reader: Reader) -> Scalar:
        return reader.exponential(self.rate * (z - 1))

    def thin(self, p: Scalar) -> Law:
        return Poisson.of(self.rate * p)

    def near_mode(self, ledger: Ledger) -> Iterable[int]:
        return _near(self.rate)

    def name(self) -> Inline:
        return called("poisson", "Poisson", self.rate)


@dataclass(frozen=True)
class NegativeBinomial(Law):
    """(p / (1 - (1 - p) z))^r: the failures before success number r."""

    r: Scalar
    p: Scalar

    @staticmethod
    def of(r: Scalar, p: Scalar) -> Law:
        return NegativeBinomial(r, p) if r and p != 1 else certain(0)

    def check(self, reader: Reader) -> None:
        reader.checked(self.r, "the number of successes")
        if not reader.ledger.require(chance(self.p, reader.ledger)):
            raise WeightError("with probability 0 no trial ever succeeds: give a p above 0")

    def entry(self, k: int) -> Scalar:
        r, p = self.r, self.p
        return product([_choose(r + k - 1, k), power(p, r, Ledger()), whole_power(1 - p, k)])

    def ratio(self, k: int) -> Scalar:
        return (self.r + k) * (1 - self.p) * rational(1, k + 1)

    def series(self, n: int) -> list[Scalar]:
        none = self.entry(0)
        return [w * none for w in from_ratios(self.ratio, n)]

    def cdf(self, k: int) -> Scalar:
        if not (is_integer(self.r) and self.r <= k):
            return sum_from_ratios(self.ratio, k + 1) * self.entry(0)
        r = int(self.r.numerator)  # there are more than k failures if k + r trials do not do
        return ONE - Binomial(self.r + k, self.p).cdf(r - 1)

    def formula(self, k: Expr, cumulative: bool) -> Expr | None:
        r, p, q = map(to_sympy, (self.r, self.p, tidy(1 - self.p)))
        if not cumulative:
            return from_on(k, 0, p * q**k) if r == 1 else sympy.binomial(k + r - 1, k) * p**r * q**k
        if not r.is_Integer:
            return None
        limits.check("degree", 20 * int(r), "this closed form")
        short = (sympy.binomial(k + r, j) * p**j * q ** (k + r - j) for j in range(r))
        return from_on(k, 0, 1 - sympy.Add(*short))

    def moments(self, n: int) -> list[Scalar]:
        odds = divide(1 - self.p, self.p)
        return [_choose(self.r + j - 1, j) * whole_power(odds, j) for j in range(n)]

    def pgf(self, z: Scalar, reader: Reader) -> Scalar:
        return reader.raised(divide(self.p, 1 - (1 - self.p) * z), self.r)

    def converges(self, size: Scalar, ledger: Ledger) -> bool:
        room = 1 - (1 - self.p) * size
        if (found := certain_sign(room, ledger)) is None:
            raise depends("whether the generating function converges", [room])
        return found > 0

    def thin(self, p: Scalar) -> Law:
        return NegativeBinomial.of(self.r, tidy(divide(self.p, self.p + p * (1 - self.p))))

    def near_mode(self, ledger: Ledger) -> Iterable[int]:
        if certain_sign(self.r - 1, ledger) in (-1, 0):
            return [0]
        return _near(divide((self.r - 1) * (1 - self.p), self.p))

    def name(self) -> Inline:
        return called("negative_binomial", "NegBin", self.r, self.p)


@dataclass(frozen=True)
class Binomial(Law):
    """(1 - p + p z)^n."""

    n: Scalar
    p: Scalar

    @staticmethod
    def of(n: Scalar, p: Scalar) -> Law:
        if p == 1 and is_integer(n):
            return certain(int(n.numerator))
        return Binomial(n, p) if n and p else certain(0)

    def check(self, reader: Reader) -> None:
        chance(self.p, reader.ledger)
        n = reader.checked(self.n, "the number of trials")
        if not reader.ledger.assume(NONNEGATIVE, reader.call(sympy.floor, [n]) - n):
            raise WeightError(f"the number of trials must be whole, not {short_text(n)}")

    def entry(self, k: int) -> Scalar:
        if not (ways := _choose(self.n, k)):
            return ZERO
        return ways * whole_power(self.p, k) * power(1 - self.p, self.n - k, Ledger())

    def series(self, n: int) -> list[Scalar]:
        limits.check("degree", n, "listing these entries")
        return list(map(self.entry, range(n)))

    def cdf(self, k: int) -> Scalar:
        if self.top is not None and k >= self.top:
            return ONE
        if not is_rational(self.p) or self.p == 1:
            return total(self.series(k + 1))
        odds = divide(self.p, 1 - self.p)
        return sum_from_ratios(
            lambda j: (self.n - j) * odds * rational(1, j + 1), k + 1
        ) * self.entry(0)

    def formula(self, k: Expr, cumulative: bool) -> Expr | None:
        n, p, q = map(to_sympy, (self.n, self.p, 1 - self.p))
        if cumulative:
            j = sympy.Dummy("j", integer=True)
            return (
                sympy.S.One
                if k == n
                else from_on(k, 0, sympy.Sum(self.formula(j, False), (j, 0, k)))
            )
        if q == 0:
            return sympy.Piecewise((1, sympy.Eq(k, n)), (0, True))
        return p**n if k == n else sympy.binomial(n, k) * p**k * q ** (n - k)

    def moments(self, n: int) -> list[Scalar]:
        return [_choose(self.n, j) * whole_power(self.p, j) for j in range(n)]

    def pgf(self, z: Scalar, reader: Reader) -> Scalar:
        return reader.raised(1 - self.p + self.p * z, self.n)

    def thin(self, p: Scalar) -> Law:
        return Binomial.of(self.n, self.p * p)

    @property
    def top(self) -> int | None:
        return int(self.n.numerator) if is_integer(self.n) else None

    def near_mode(self, ledger: Ledger) -> Iterable[int]:
        return _near((self.n + 1) * self.p)

    def name(self) -> Inline:
        return called("binomial", "Binomial", self.n, self.p)
