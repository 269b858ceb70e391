"""Scalars as sympy expressions."""

from __future__ import annotations

from functools import cmp_to_key
from typing import Any

import sympy
from flint import fmpq
from sympy import Add, Basic, Expr, Mul, Pow, S, Symbol

from exactprob.weights.caches import cached
from exactprob.weights.fractions import coprime
from exactprob.weights.integers import ONE, RATIONAL, Scalar, integer_text
from exactprob.weights.layouts import Product, Sum, layout, sum_of
from exactprob.weights.monomials import (
    EULER,
    Monomial,
    Terms,
    Vanishing,
    is_short,
    linear_parts,
    write_out,
)
from exactprob.weights.power_forms import PowerForm, written_out
from exactprob.weights.rational_functions import RationalFunction, content
from exactprob.weights.rings import Polynomial, Ring, join
from exactprob.weights.scalars import AbstractScalar, divide

_CANONICAL = cmp_to_key(Basic.compare)
_SUMMED_PARTS = 64
_UNEXPANDED = "Use .decimal(n), or .closed_form(outcome) for the product of powers"


class LongExponent(Symbol):  # type: ignore[misc]
    """An integer exponent held as a symbol named by its digits, so sympy leaves the power be."""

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
        self._shared: tuple[Scalar, Expr, fmpq] | None = None

    def scalar(self, w: Scalar) -> Expr:
        """One scalar."""
        if type(w) is PowerForm and not self.display:
            w = written_out(w, _UNEXPANDED)
        if isinstance(w, RATIONAL):
            return to_sympy(w)
        if type(w) is RationalFunction:
            return self._product(*self._factors(w))
        if w.den is None:
            return self._sum(w.num)
        below = next((written for den, written in self._divisors if den == w.den), None)
        if below is None:
            below = self._sum(w.den)
            self._divisors = [*self._divisors[-3:], (w.den, below)]
        return self._sum(w.num) / below

    def share(self, parts: list[Scalar], whole: Scalar) -> None:
        """Let quotients by ``whole`` write it as the sum of ``parts``, where that is shorter."""
        if type(whole) is not RationalFunction or whole.den is not None:
            return
        ring, best = whole.ring, layout(whole.num)
        polynomials = all(isinstance(p, RATIONAL) or getattr(p, "den", 0) is None for p in parts)
        if 1 < len(parts) <= _SUMMED_PARTS and polynomials and PowerForm not in map(type, parts):
            for part in parts:
                ring = join(ring, part.ring) if type(part) is RationalFunction else ring
            summed = sum_of([_in(ring, part) for part in parts], whole.parts(ring)[0])
            if summed.cost <= best.cost + 1:
                self._shared = whole, _power(self._polynomial(summed, ring), -1), fmpq(1)
                return
        if len(best.factors) == 1:
            [(f, k)] = best.factors
            self._shared = whole, _power(self._polynomial(f, whole.ring), -k), best.constant

    def quotient(self, a: Scalar, b: Scalar) -> Expr:
        """``a / b``."""
        value = divide(a, b)
        if self._shared is None or self._shared[0] is not b or type(value) is not RationalFunction:
            return self.scalar(value)
        if value.den is None or value.den.total_degree() != b.degree or getattr(a, "den", None):
            return self.scalar(value)
        constant, factors = (a, []) if isinstance(a, RATIONAL) else self._factors(a)
        return self._product(constant / self._shared[2], [*factors, self._shared[1]])

    def _factors(self, w: RationalFunction) -> tuple[fmpq, list[Expr]]:
        above = layout(w.num)
        below = Product(0, fmpq(1), ()) if w.den is None else layout(w.den)
        factors = [*above.factors, *((f, -k) for f, k in below.factors)]
        return self._signed(above.constant / below.constant, factors, w.ring)

    def _signed(
        self, constant: fmpq, factors: list[tuple[Sum, int]], ring: Ring
    ) -> tuple[fmpq, list[Expr]]:
        """Write factors, moving a minus sign into one of them: n - 1, not -(1 - n)."""
        written = []
        for f, k in factors:
            if constant < 0 and k % 2 and not f.parts and min(f.polynomial.coeffs()) < 0:
                constant, f = -constant, Sum(f.cost, -f.polynomial)
            written.append(_power(self._polynomial(f, ring), k))
        return constant, written

    def _polynomial(self, laid: Sum, ring: Ring) -> Expr:
        if not laid.parts:
            return _expanded(laid.polynomial, ring)
        parts = [self._signed(part.constant, list(part.factors), ring) for part in laid.parts]
        return Add(*(self._product(*part) for part in parts))

    def _product(self, constant: Scalar, factors: list[Expr]) -> Expr:
        number = to_sympy(constant)
        if not all(_is_plain(f) for f in factors):
            factors = list(Mul.make_args(Mul(*factors)))
            if factors[0].is_Rational:
                number *= factors.pop(0)
        if number is S.One or not factors:
            return _assembled(Mul, factors) if factors else number
        if len(factors) == 1 and factors[0].is_Add and not self.display:
            return number * factors[0]  # sympy distributes a number over a lone sum
        return Mul._from_args([number, *sorted(factors, key=_CANONICAL)], True)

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
        constant, factors = (
            (coefficient, []) if isinstance(coefficient, RATIONAL) else self._factors(coefficient)
        )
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
        written, times = self.scalar(base), to_sympy(exponent)
        return _power(written, times) if written.is_Add and times.is_Integer else written**times

    def _number_powers(self, part: Scalar, exponents: dict[int, fmpq]) -> list[Expr]:
        """Gather primes under one symbolic exponent: (3/5)^h."""
        step = content(list(exponents.values()))
        if part is not ONE:
            for unit in fmpq(1, step.q), step:
                wholes = {base: int((c / unit).p) for base, c in exponents.items()}
                if is_short(wholes):
                    return [Pow(to_sympy(write_out(wholes)), to_sympy(part * unit))]
        return [Pow(base, to_sympy(part * c)) for base, c in exponents.items()]


def _in(ring: Ring, w: Scalar) -> Polynomial:
    return ring.context.constant(w) if isinstance(w, RATIONAL) else w.parts(ring)[0]


def _is_plain(factor: Expr) -> bool:
    """Whether sympy would leave this factor as it is beside others of its kind."""
    base, exponent = factor.args if factor.is_Pow else (factor, S.One)
    return bool(exponent.is_Integer and (base.is_Symbol or base.is_Add))


def _power(base: Expr, k: Any) -> Expr:
    if k == 1:
        return base
    return Pow(base, k, evaluate=not (base.is_Add or base.is_Symbol) or k == 0)


_generator_power = cached(65536)(_power)


def _assembled(kind: Any, args: list[Expr]) -> Expr:
    """A sum or product of parts that sympy would only sort."""
    return args[0] if len(args) == 1 else kind._from_args(sorted(args, key=_CANONICAL), True)


@cached(65536)
def _monomial(ring: Ring, exponents: tuple[int, ...]) -> tuple[Expr, ...]:
    used = zip(ring.generators, exponents, strict=True)
    return tuple(sorted((_generator_power(g, n) for g, n in used if n), key=_CANONICAL))


def _expanded(p: Polynomial, ring: Ring) -> Expr:
    terms, constant = [], []
    for exponents, coefficient in p.terms():
        factors, number = _monomial(ring, tuple(map(int, exponents))), to_sympy(coefficient)
        if factors:
            terms.append(Mul._from_args(factors if number is S.One else (number, *factors), True))
        else:
            constant.append(number)
    if not all(g.is_Symbol for g in ring.generators):
        return Add(*constant, *(Mul(*Mul.make_args(t)) for t in terms))
    return Add._from_args(constant + sorted(terms, key=_CANONICAL), True)
