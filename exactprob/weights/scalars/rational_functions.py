"""Quotients of polynomials in lowest terms: the normal form of symbolic probabilities."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from flint import arb, fmpq
from flint.utils.flint_exceptions import DomainError
from sympy import Expr

from exactprob.errors import SymbolClashError
from exactprob.weights.caches import cached
from exactprob.weights.numbers.integers import (
    RATIONAL,
    Scalar,
    common_factor,
    common_multiple,
    product,
    residue,
)
from exactprob.weights.scalars.kinds import Point, Symbolic
from exactprob.weights.scalars.rings import (
    Polynomial,
    Ring,
    gcd,
    join,
    lift,
    multiply,
    raise_to,
    ring_of,
)

Parts = tuple[Polynomial, Polynomial | None]

# Past these sizes flint's full factorisation can take seconds, so only repeated factors split.
_FACTORED_TERMS = 200
_FACTORED_DEGREE = 40
_SQUAREFREE_TERMS = 20_000


class RationalFunction(Symbolic):
    """``num / den``: coprime, never constant, with ``den`` monic, or None for 1."""

    __slots__ = ("_lifted", "_probed", "den", "num", "ring")

    def __init__(self, ring: Ring, num: Polynomial, den: Polynomial | None = None) -> None:
        self.ring, self.num, self.den = ring, num, den
        self._lifted: tuple[Ring, Parts] | None = None
        self._probed: fmpq | None = None

    def parts(self, ring: Ring) -> Parts:
        """Numerator and denominator in a ring that holds this one."""
        if ring is self.ring:
            return self.num, self.den
        lifted = self._lifted  # read once: another thread may be lifting to another ring
        if lifted is None or lifted[0] is not ring:
            den = None if self.den is None else lift(self.den, self.ring, ring)
            self._lifted = lifted = ring, (lift(self.num, self.ring, ring), den)
        return lifted[1]

    def _meet(self, other: RationalFunction) -> tuple[Ring, Parts, Parts]:
        ring = self.ring if self.ring is other.ring else join(self.ring, other.ring)
        return ring, self.parts(ring), other.parts(ring)

    def __add__(self, other: Scalar) -> Scalar:
        if type(other) is RationalFunction:
            ring, (a, b), (c, d) = self._meet(other)
            if b is None and d is None:
                return polynomial(ring, a + c)
            if b is None or d is None:
                return RationalFunction(ring, _times(a, d) + _times(c, b), d if b is None else b)
            if b == d:
                return _monic(ring, *_cancel(a + c, b))
            shared = gcd(b, d)
            b, d = b / shared, d / shared
            num, rest = _cancel(multiply(a, d) + multiply(c, b), shared)
            return _monic(ring, num, _times(multiply(b, d), rest))
        if isinstance(other, RATIONAL):
            more = other if self.den is None else self.den * other
            return RationalFunction(self.ring, self.num + more, self.den)
        return NotImplemented

    def __mul__(self, other: Scalar) -> Scalar:
        if type(other) is RationalFunction:
            ring, (a, b), (c, d) = self._meet(other)
            if b is None and d is None:
                return RationalFunction(ring, multiply(a, c))
            (a, d), (c, b) = _cancel(a, d), _cancel(c, b)
            return _monic(ring, multiply(a, c), d if b is None else _times(b, d))
        if isinstance(other, RATIONAL):
            if other == 1:
                return self
            return RationalFunction(self.ring, self.num * other, self.den) if other else fmpq()
        return NotImplemented

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> RationalFunction:
        return RationalFunction(self.ring, -self.num, self.den)

    def inverse(self) -> Scalar:
        """``1 / self``."""
        den = self.ring.context.constant(1) if self.den is None else self.den
        return _monic(self.ring, den, self.num)

    def __pow__(self, n: int) -> Scalar:
        if n < 0:
            return self.inverse() ** -n
        den = None if self.den is None else raise_to(self.den, n)
        return _monic(self.ring, raise_to(self.num, n), den)

    def __eq__(self, other: object) -> bool:
        if type(other) is not RationalFunction:
            return NotImplemented
        try:
            _, (a, b), (c, d) = self._meet(other)
        except SymbolClashError:
            return False
        return bool(a == c and (b is d if b is None or d is None else b == d))

    __hash__ = Symbolic.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        tables = [p.to_dict() for p in (self.num, self.den) if p is not None]
        return _from_tables, (self.ring.generators, tables)

    def fingerprint(self) -> int:
        """The value at a fixed point, modulo a prime: the same in every ring."""
        if self._probed is None:
            self._probed = self.at(self.ring.probe)
        return residue(self._probed)

    def at(self, point: tuple[fmpq, ...]) -> fmpq:
        """The value with a rational for each generator of the ring."""
        value: fmpq = self.num(*point)
        return value if self.den is None else value / self.den(*point)

    def ball(self, at: Point) -> arb:
        used = set(self.generators())
        point = [at(g) if g in used else arb() for g in self.ring.generators]
        return _ball(self.num, point) / (1 if self.den is None else _ball(self.den, point))

    @property
    def length(self) -> int:
        return len(self.num)

    @property
    def top(self) -> Scalar:
        """The numerator."""
        return polynomial(self.ring, self.num)

    @property
    def bottom(self) -> Scalar:
        """The denominator."""
        return fmpq(1) if self.den is None else RationalFunction(self.ring, self.den)

    @property
    def degree(self) -> int:
        """The larger total degree of numerator and denominator."""
        return int(max(self.num.total_degree(), 0 if self.den is None else self.den.total_degree()))

    def square_root(self) -> RationalFunction | None:
        """The polynomial whose square this polynomial is, if there is one."""
        if self.den is not None or any(d % 2 for d in self.num.degrees()):
            return None
        try:
            return RationalFunction(self.ring, self.num.sqrt())
        except DomainError:
            return None

    def generators(self) -> list[Expr]:
        """The generators that really occur."""
        degrees = self.num.degrees()
        if self.den is not None:
            degrees = map(max, degrees, self.den.degrees())
        return [g for g, degree in zip(self.ring.generators, degrees, strict=True) if degree > 0]

    def terms(self) -> Iterator[tuple[Scalar, fmpq]]:
        """The monomials of the numerator, each with its coefficient."""
        for exponents, coefficient in self.num.terms():
            yield polynomial(self.ring, self.ring.context.term(1, exponents)), coefficient

    def factors(self) -> tuple[fmpq, list[tuple[RationalFunction, int]]]:
        """A constant and powers of polynomials in ``primitive`` form whose product this is."""
        constant, above = factor(self.num)
        if self.den is not None:
            scale, below = factor(self.den)
            constant, above = constant / scale, above + [(f, -k) for f, k in below]
        return constant, [(RationalFunction(self.ring, f), k) for f, k in above]


@cached(4096)
def generator(expression: Expr) -> RationalFunction:
    """A symbol, or an expression that is treated as one."""
    ring = ring_of(frozenset([expression]))
    return RationalFunction(ring, ring.context.gen(0))


def polynomial(ring: Ring, p: Polynomial) -> Scalar:
    """The scalar that a flint polynomial stands for."""
    if p.is_constant():
        return p.leading_coefficient() if len(p) else fmpq()
    return RationalFunction(ring, p)


def content(coefficients: list[Scalar]) -> fmpq:
    """The positive rational that leaves coprime integers when it is divided out."""
    denominators = [d for c in coefficients if (d := c.denominator) != 1]
    return fmpq(common_factor(c.numerator for c in coefficients), common_multiple(denominators))


def primitive(p: Polynomial) -> tuple[fmpq, Polynomial]:
    """Split off the constant that leaves coprime integers, the last positive: 1 - p, not p - 1."""
    coefficients = p.coeffs()
    scale = content(coefficients) if coefficients[-1] > 0 else -content(coefficients)
    return scale, p if scale == 1 else p / scale


def factor(p: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    """Factor a polynomial as far as is quick, into ``primitive`` factors."""
    if p.total_degree() == 1:
        constant, found = fmpq(1), [(p, 1)]
    elif len(p) <= _FACTORED_TERMS and p.total_degree() <= _FACTORED_DEGREE:
        constant, found = p.factor()
    elif len(p) <= _SQUAREFREE_TERMS:
        constant, found = p.factor_squarefree()
        if len(found) > 1 or (found and found[0][1] > 1):
            pieces = [(factor(f), k) for f, k in found]
            found = [(f, j * k) for (_, inner), k in pieces for f, j in inner]
            for (scale, _), k in pieces:
                constant *= scale**k
    else:
        constant, found = fmpq(1), [(p, 1)]
    factors = []
    for f, k in found:
        scale, f = primitive(f)
        constant *= scale**k
        factors.append((f, int(k)))
    return constant, factors


def polynomial_gcd(a: Scalar, b: Scalar) -> Scalar:
    """The monic greatest common divisor of two polynomials, either of which may be constant."""
    if type(a) is not RationalFunction or type(b) is not RationalFunction:
        return fmpq(1)
    ring, (p, _), (q, _) = a._meet(b)
    return polynomial(ring, gcd(p, q))


def common_denominator(values: Iterable[Scalar]) -> Scalar:
    """The least monic polynomial that makes polynomials of some rational functions."""
    below: Scalar = fmpq(1)
    for w in values:
        if type(w) is RationalFunction and type(rest := w * below) is RationalFunction:
            below *= rest.bottom
    return below


def _ball(p: Polynomial, point: list[arb]) -> arb:
    terms = (
        product([arb(c), *(x**n for x, n in zip(point, exponents, strict=True) if n)])
        for exponents, c in p.terms()
    )
    return sum(terms, arb())


def _from_tables(generators: tuple[Expr, ...], tables: list[Any]) -> RationalFunction:
    ring = ring_of(frozenset(generators))
    return RationalFunction(ring, *map(ring.context.from_dict, tables))


def _times(a: Polynomial, b: Polynomial | None) -> Polynomial:
    return a if b is None or a.is_zero() else multiply(a, b)


def _cancel(num: Polynomial, den: Polynomial | None) -> Parts:
    if den is None:
        return num, None
    shared = gcd(num, den)
    return (num, den) if shared.is_one() else (num / shared, den / shared)


def _monic(ring: Ring, num: Polynomial, den: Polynomial | None) -> Scalar:
    if den is None or num.is_zero():
        return polynomial(ring, num)
    lead = den.leading_coefficient()
    if den.is_constant():
        return polynomial(ring, num / lead)
    return RationalFunction(ring, num / lead, den / lead)
