"""Mixtures of laws, and the laws of sums of independent counts."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import sympy
from sympy import Expr

from exactprob.core.reading import Reader
from exactprob.counts.families import Binomial, NegativeBinomial, Poisson
from exactprob.counts.laws import PLUS, Finite, Law, called, certain, check_weights
from exactprob.counts.ratios import Rational
from exactprob.display.views import Formula, Inline, Tex
from exactprob.weights import series
from exactprob.weights.balls.absorption import Bounds
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.linear.convolution import convolution
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, product
from exactprob.weights.numbers.literals import whole_number
from exactprob.weights.scalars.expressions.to_sympy import to_display, to_sympy
from exactprob.weights.scalars.factorials import whole_power
from exactprob.weights.scalars.operations import is_constant, total

Shares = tuple[tuple[Scalar, Law], ...]
Copies = tuple[tuple[int, Law], ...]


def _weighted_sum(terms: list[tuple[Scalar, Expr | None]]) -> Expr | None:
    if any(formula is None for _, formula in terms):
        return None
    return sympy.Add(*(to_sympy(w) * formula for w, formula in terms))


def _weighted_bounds(terms: list[tuple[Scalar, Law, int]]) -> Bounds | None:
    """Bounds on Σ w cdf(k), if some of the laws have them and there are no symbols."""
    found = [law.bounds(k) for _, law, k in terms]
    if not any(found):
        return None
    low = high = ZERO
    for (w, law, k), bounds in zip(terms, found, strict=True):
        a, b = bounds or [law.cdf(k)] * 2
        low, high = low + w * a, high + w * b
    return (low, high) if is_constant(low) and is_constant(high) else None


def _bracketed(part: object, needed: bool) -> Inline:
    return Formula(Tex("("), part, Tex(")")) if needed else Formula(part)


def _operand(law: Law) -> Inline:
    """A law's name, in brackets if that is a sum of kets."""
    is_sum = isinstance(law, Rational) or (isinstance(law, Finite) and len(law.weights) > 1)
    return _bracketed(law.name(), is_sum)


def shares_name(shares: Shares) -> Inline:
    """Laws with their weights, as a sum."""
    terms = (
        Formula(_bracketed(w, to_display(w).is_Add), Tex(r" \cdot ", "*"), _operand(law))
        for w, law in shares
    )
    return Formula(*[part for term in terms for part in (PLUS, term)][1:])


def merged(shares: Iterable[tuple[Scalar, Law]]) -> Shares:
    """The same weighted sum, with no mixture inside, each law once, and no weight 0."""
    weights: dict[Law, Scalar] = {}
    for w, law in shares:
        for v, part in law.shares if isinstance(law, Mixture) else [(ONE, law)]:
            weights[part] = weights.get(part, ZERO) + w * v
    return tuple((w, law) for law, w in weights.items() if w)


@dataclass(frozen=True)
class Mixture(Law):
    """Σ w G(z)."""

    shares: Shares

    @staticmethod
    def of(shares: Iterable[tuple[Scalar, Law]]) -> Law:
        shares = merged(shares)
        tables = [(w, law) for w, law in shares if isinstance(law, Finite)]
        if len(tables) < len(shares):
            return Mixture(shares) if len(shares) > 1 else shares[0][1]
        vectors = (Vector.of(law.table).scaled(w) for w, law in tables)
        return Finite.of(reduce(Vector.plus, vectors).scalars())

    def check(self, reader: Reader) -> None:
        check_weights((w for w, _ in self.shares), reader)

    def _mixed(self, values: Iterable[Scalar]) -> Scalar:
        return total([w * value for (w, _), value in zip(self.shares, values, strict=True)])

    def entry(self, k: int) -> Scalar:
        return self._mixed(law.entry(k) for _, law in self.shares)

    def series(self, n: int) -> list[Scalar]:
        return list(map(self._mixed, zip(*(law.first(n) for _, law in self.shares), strict=True)))

    def cdf(self, k: int) -> Scalar:
        return self._mixed(law.cdf(k) for _, law in self.shares)

    def bounds(self, k: int) -> Bounds | None:
        return _weighted_bounds([(w, law, k) for w, law in self.shares])

    def formula(self, k: Expr, cumulative: bool) -> Expr | None:
        return _weighted_sum([(w, law.formula(k, cumulative)) for w, law in self.shares])

    def moments(self, n: int) -> list[Scalar]:
        return list(map(self._mixed, zip(*(law.moments(n) for _, law in self.shares), strict=True)))

    def pgf(self, z: Scalar, reader: Reader) -> Scalar:
        return self._mixed(law.pgf(z, reader) for _, law in self.shares)

    def converges(self, size: Scalar, ledger: Ledger) -> bool:
        return all(law.converges(size, ledger) for _, law in self.shares)

    def thin(self, p: Scalar) -> Law:
        return Mixture.of((w, law.thin(p)) for w, law in self.shares)

    @property
    def top(self) -> int | None:
        tops = [top for _, law in self.shares if (top := law.top) is not None]
        return max(tops) if len(tops) == len(self.shares) else None

    def name(self) -> Inline:
        return shares_name(self.shares)


@dataclass(frozen=True)
class Convolution(Law):
    """Π G(z)^m: the sum of m independent counts from each law."""

    copies: Copies

    @staticmethod
    def of(copies: Iterable[tuple[int, Law]]) -> Law:
        tables: list[tuple[Vector, int]] = []
        sizes: dict[tuple[type[Law], tuple[Scalar, ...]], Scalar] = {}  # of each family with one p
        others: dict[Law, int] = {}
        pending = [pair for pair in copies if pair[0]][::-1]
        while pending:
            m, law = pending.pop()
            if isinstance(law, Convolution):
                pending += [(m * n, part) for n, part in reversed(law.copies)]
            elif isinstance(law, Finite):
                tables.append((Vector.of(law.table), m))
            elif isinstance(law, (Poisson, NegativeBinomial, Binomial)):
                size, *chance = law.parts()
                family = type(law), tuple(chance)
                sizes[family] = sizes.get(family, ZERO) + size * m
            else:
                others[law] = others.get(law, 0) + m
        factors = [(1, kind.of(size, *chance)) for (kind, chance), size in sizes.items()]
        factors += [(m, law) for law, m in others.items()]
        by = Finite.of(convolution(tables, "this sum").scalars()) if tables else certain(0)
        if not factors:
            return by
        alone = len(factors) == 1 == factors[0][0]
        rest = factors[0][1] if alone else Convolution(tuple(factors))
        return rest if by == certain(0) else Shift(((1, by), (1, rest)))

    def check(self, reader: Reader) -> None:
        for m, _ in self.copies:
            whole_number(m, "the number of copies")

    def _multiplied(self, factors: Iterable[list[Scalar]], n: int) -> list[Scalar]:
        powers = (series.raised(a, m, n) for a, (m, _) in zip(factors, self.copies, strict=True))
        return reduce(lambda a, b: series.multiplied(a, b, n), powers)

    def series(self, n: int) -> list[Scalar]:
        return self._multiplied((law.first(n) for _, law in self.copies), n)

    def moments(self, n: int) -> list[Scalar]:
        return self._multiplied((law.moments(n) for _, law in self.copies), n)

    def pgf(self, z: Scalar, reader: Reader) -> Scalar:
        return product([whole_power(law.pgf(z, reader), m) for m, law in self.copies])

    def converges(self, size: Scalar, ledger: Ledger) -> bool:
        return all(law.converges(size, ledger) for _, law in self.copies)

    def thin(self, p: Scalar) -> Law:
        return Convolution.of((m, law.thin(p)) for m, law in self.copies)

    @property
    def top(self) -> int | None:
        tops = [m * top for m, law in self.copies if (top := law.top) is not None]
        return sum(tops) if len(tops) == len(self.copies) else None

    def name(self) -> Inline:
        def summand(m: int, law: Law) -> Inline:
            times = Formula(Tex(r"\text{times} = ", "times="), m)
            name = law.name().closed()
            return name if m == 1 else called("convolve", "convolve", name, times)

        names = [summand(m, law) for m, law in self.copies]
        return called("convolve", "convolve", *names) if len(names) > 1 else names[0]


class Shift(Convolution):
    """A finite count plus another count, whose entries are read without those before them."""

    @property
    def _by(self) -> Entries:
        return self.copies[0][1].head()

    @property
    def _law(self) -> Law:
        return self.copies[1][1]

    def entry(self, k: int) -> Scalar:
        near = [j for j in self._by if j <= k]
        entries = self._law.entries([k - j for j in near])
        return total([self._by[j] * w for j, w in zip(near, entries, strict=True)])

    def cdf(self, k: int) -> Scalar:
        return total([w * self._law.cdf(k - j) for j, w in self._by.items() if j <= k])

    def bounds(self, k: int) -> Bounds | None:
        return _weighted_bounds([(w, self._law, k - j) for j, w in self._by.items() if j <= k])

    def formula(self, k: Expr, cumulative: bool) -> Expr | None:
        return _weighted_sum(
            [(w, self._law.formula(k - j, cumulative)) for j, w in self._by.items()]
        )

    def near_mode(self, ledger: Ledger) -> Iterable[int]:
        if len(self._by) > 1:
            return super().near_mode(ledger)
        return [j + k for j in self._by for k in self._law.near_mode(ledger)]

    def name(self) -> Inline:
        law = self._law
        if isinstance(law, NegativeBinomial) and self == geometric(law.p):
            return called("geometric", "Geometric", law.p)
        return super().name()


def geometric(p: Scalar) -> Law:
    """p z / (1 - (1 - p) z): the trials up to the first success."""
    return Convolution.of([(1, certain(1)), (1, NegativeBinomial.of(ONE, p))])
