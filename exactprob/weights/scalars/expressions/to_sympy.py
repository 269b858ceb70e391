"""Scalars as sympy expressions."""

from __future__ import annotations

from math import inf

import sympy
from flint import fmpq
from sympy import Add, Expr, Pow, Symbol

from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE, RATIONAL, Scalar, integer_text
from exactprob.weights.numbers.long_numbers import printable
from exactprob.weights.numbers.lowest_terms import coprime
from exactprob.weights.scalars.expressions.canonical import expanded, inverse, multiplied, raised
from exactprob.weights.scalars.expressions.layouts import Product, Sum, layout
from exactprob.weights.scalars.kinds import AbstractScalar
from exactprob.weights.scalars.monomials import (
    EULER,
    Monomial,
    Terms,
    Vanishing,
    is_short,
    linear_parts,
    write_out,
)
from exactprob.weights.scalars.operations import divide
from exactprob.weights.scalars.power_forms import PowerForm, written_out
from exactprob.weights.scalars.rational_functions import RationalFunction, content
from exactprob.weights.scalars.rings import Ring

_SUMMED_PARTS = 64
_ROOTED_BITS = 2000
_UNEXPANDED = "Use .decimal(n), or .closed_form(outcome) for the product of powers"


class LongExponent(Symbol):  # type: ignore[misc]
    """An integer in a power, held as a symbol named by its digits so that sympy leaves it be."""

    __slots__ = ()


def to_sympy(w: Scalar) -> Expr:
    """A scalar as an ordinary sympy value in lowest terms."""
    if isinstance(w, RATIONAL):
        return coprime(int(w.numerator), int(w.denominator))
    return w if isinstance(w, AbstractScalar) else Writer().scalar(w)


def to_display(w: Scalar) -> Expr:
    """A scalar as a sympy tree for printing: 2(1 - p) and 3^1000000000 stay as they are."""
    return Writer(display=True).scalar(w)


class Writer:
    """Writes scalars, and the entries of one vector, which share the work on their divisor."""

    def __init__(self, display: bool = False) -> None:
        self.display = display
        self._divisors: list[tuple[Terms, Expr]] = []
        self._shared: tuple[Scalar, list[Expr], fmpq] | None = None
        self._below: tuple[Scalar, fmpq, list[Expr]] | None = None
        self._layouts: dict[int, tuple[Scalar, Product]] = {}  # holds each scalar, so ids last
        self._written: dict[int, tuple[fmpq, list[Expr]]] = {}

    def scalar(self, w: Scalar) -> Expr:
        """One scalar."""
        return self._finished(self._scalar(w))

    def _finished(self, e: Expr) -> Expr:
        return e if self.display else printable(e)

    def _scalar(self, w: Scalar) -> Expr:
        if type(w) is PowerForm and not self.display:
            w = written_out(w, _UNEXPANDED)
        if isinstance(w, RATIONAL):
            return to_sympy(w)
        if type(w) is RationalFunction:
            return self._product(*self._factors(w))
        if w.den is None:
            return self._sum(w.num)
        below = next(
            (written for den, written in self._divisors if den is w.den or den == w.den), None
        )
        if below is None:
            below = self._sum(w.den)
            self._divisors = [*self._divisors[-3:], (w.den, below)]
        return self._sum(w.num) / below

    def share(self, parts: list[Scalar], whole: Scalar) -> None:
        """Let quotients by ``whole`` write it as the sum of ``parts``, where that is shorter."""
        if not _is_polynomial(whole) or isinstance(whole, RATIONAL):
            return
        summed = 1 < len(parts) <= _SUMMED_PARTS and all(map(_is_polynomial, parts))
        cost = sum(self._layout(part).cost for part in parts) if summed else inf
        if cost > len(whole.num) and cost > self._layout(whole).cost + 1:
            constant, factors = self._factors(whole)
            self._shared = whole, [inverse(f) for f in factors], constant
        else:
            below = Add(*(self._product(*self._factors(part)) for part in parts))
            self._shared = whole, [raised(below, -1)], fmpq(1)

    def quotient(self, a: Scalar, b: Scalar) -> Expr:
        """``a / b``."""
        value = divide(a, b)
        if self._shared is None or self._shared[0] is not b or type(value) is not RationalFunction:
            return self.scalar(value)
        if value.den is None or value.den.total_degree() != b.degree or getattr(a, "den", None):
            return self.scalar(value)
        constant, factors = self._factors(a)
        return self._finished(
            self._product(constant / self._shared[2], [*factors, *self._shared[1]])
        )

    def _layout(self, w: Scalar) -> Product:
        """The layout of a numerator."""
        if isinstance(w, RATIONAL):
            return Product(1, fmpq(w), ())
        if id(w) not in self._layouts:
            self._layouts[id(w)] = w, layout(w.num)
        return self._layouts[id(w)][1]

    def _factors(self, w: Scalar) -> tuple[fmpq, list[Expr]]:
        """A rational or a rational function, as a constant and written factors."""
        if isinstance(w, RATIONAL):
            return fmpq(w), []
        if id(w) not in self._written:
            above = self._layout(w)
            scale, bottom = (fmpq(1), []) if w.den is None else self._denominator(w.bottom)
            constant, top = self._signed(above.constant / scale, list(above.factors), w.ring)
            if constant < 0 and bottom and _is_difference(bottom[0]):
                constant, bottom = -constant, [-bottom[0], *bottom[1:]]
            self._written[id(w)] = constant, top + list(map(inverse, bottom))
        return self._written[id(w)]

    def _denominator(self, monic: RationalFunction) -> tuple[fmpq, list[Expr]]:
        """Entries in a row mostly have one denominator, which is written once."""
        if self._below is None or self._below[0] != monic:
            laid = layout(monic.num)
            bottom = [raised(self._polynomial(f, monic.ring), k) for f, k in laid.factors]
            self._below = monic, laid.constant, bottom
        return self._below[1:]

    def _signed(
        self, constant: fmpq, factors: list[tuple[Sum, int]], ring: Ring
    ) -> tuple[fmpq, list[Expr]]:
        """Write factors, moving a minus sign into one of them: n - 1, not -(1 - n)."""
        written = []
        for f, k in factors:
            if constant < 0 and k % 2 and not f.parts and min(f.polynomial.coeffs()) < 0:
                constant, f = -constant, Sum(f.cost, -f.polynomial)
            written.append(raised(self._polynomial(f, ring), k))
        return constant, written

    def _polynomial(self, laid: Sum, ring: Ring) -> Expr:
        if not laid.parts:
            return expanded(laid.polynomial, ring)
        parts = [self._signed(part.constant, list(part.factors), ring) for part in laid.parts]
        return Add(*(self._product(*part) for part in parts))

    def _product(self, constant: Scalar, factors: list[Expr]) -> Expr:
        return multiplied(to_sympy(constant), factors, distribute=not self.display)

    def _sum(self, terms: Terms) -> Expr:
        return Add(*(self._term(monomial, c) for monomial, c in terms.items()))

    def _term(self, monomial: Monomial, coefficient: Scalar) -> Expr:
        powers = dict(monomial.powers)
        if type(coefficient) is RationalFunction:
            for factor, k in coefficient.factors()[1]:
                base = factor if factor in powers else -factor
                if base in powers:
                    powers[base] = powers[base] + k
                    coefficient = coefficient * base**-k
        constant, written = self._factors(coefficient)
        factors = list(written)
        numbers: dict[Scalar, dict[int, fmpq]] = {}
        for base, exponent in powers.items():
            if type(base) is int:
                if base in monomial.wholes:
                    whole = monomial.wholes[base]
                    long = LongExponent(integer_text(abs(whole)))
                    factors.append(Pow(base, long if whole > 0 else -long))
                    exponent = exponent - whole
                for part, c in linear_parts(exponent).items():
                    numbers.setdefault(part, {})[base] = c
            elif base is EULER:
                factors.append(sympy.exp(to_sympy(exponent)))
            elif type(base) is Vanishing:
                factors.append(Pow(0, to_sympy(base.exponent)))
            else:
                factors.append(self._symbolic_power(base, exponent))
        for part, exponents in numbers.items():
            factors += self._number_powers(part, exponents)
        return self._product(constant, factors)

    def _symbolic_power(self, base: Scalar, exponent: Scalar) -> Expr:
        written, times = self._scalar(base), to_sympy(exponent)
        return raised(written, times) if written.is_Add and times.is_Integer else written**times

    def _number_powers(self, part: Scalar, exponents: dict[int, fmpq]) -> list[Expr]:
        """Gather primes under one symbolic exponent: (3/5)^h."""
        step = content(list(exponents.values()))
        if part is not ONE:
            for unit in fmpq(1, step.q), step:
                wholes = {base: int((c / unit).p) for base, c in exponents.items()}
                if is_short(wholes):
                    return [Pow(to_sympy(write_out(wholes)), to_sympy(part * unit))]
        return [Pow(self._base(base), to_sympy(part * c)) for base, c in exponents.items()]

    def _base(self, base: int) -> Expr:
        """sympy tests the base of a root for primality, which for a long one never ends."""
        if base.bit_length() > _ROOTED_BITS and self.display:
            return LongExponent(integer_text(base))
        limits.check(
            "degree", 2 * base.bit_length(), "sympy's root of so long a number", _UNEXPANDED
        )
        return to_sympy(base)


def _is_polynomial(w: Scalar) -> bool:
    return isinstance(w, RATIONAL) or (type(w) is RationalFunction and w.den is None)


def _is_difference(e: Expr) -> bool:
    return bool(e.is_Add) and any(term.as_coeff_Mul()[0].is_negative for term in e.args)
