"""Scalars as sympy expressions."""

from __future__ import annotations

from weakref import WeakKeyDictionary

import sympy
from flint import fmpq
from sympy import Add, Expr, Pow, Symbol

from exactprob.progress import waiting_if
from exactprob.weights.balls.special import Special
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE, RATIONAL, Scalar, integer_text
from exactprob.weights.numbers.long_numbers import printable
from exactprob.weights.numbers.lowest_terms import coprime
from exactprob.weights.scalars.expressions.canonical import added, multiplied, raised
from exactprob.weights.scalars.expressions.long_roots import LongRoot
from exactprob.weights.scalars.formulas.formula import Formula, multiple, shaped
from exactprob.weights.scalars.formulas.nodes import (
    NO_SIMPLICES,
    Node,
    Op,
    factors_of,
    simplices_of,
)
from exactprob.weights.scalars.formulas.shaping import shape_of
from exactprob.weights.scalars.formulas.shortening import has_fractions, shortest, sprawls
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
from exactprob.weights.scalars.power_forms import PowerForm, written_out
from exactprob.weights.scalars.rational_functions import RationalFunction, content

_FLOAT_BITS = 900  # a sum with longer coefficients is scaled down, so that floats can hold them
_ROOTED_BITS, _LONG_ROOT_BITS = 2000, 10_000
_UNEXPANDED = "Use .decimal(n), or .closed_form(outcome) for the product of powers"


# Each node as it was written, for display and not, for as long as the node lives.
_WRITTEN = {display: WeakKeyDictionary[Node, tuple[fmpq, Expr]]() for display in (False, True)}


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
    """Writes scalars, such as the entries of one vector."""

    def __init__(self, display: bool = False) -> None:
        self.display = display
        self._divisors: list[tuple[Terms, Expr]] = []
        self._written = _WRITTEN[display]
        self._simplices = NO_SIMPLICES  # those of the power that is being written

    def scalar(self, w: Scalar) -> Expr:
        """One scalar."""
        with waiting_if(type(w) is Formula and sprawls(w.node), "writing"):
            written = self._scalar(w)
        return written if self.display else printable(written)

    def _scalar(self, w: Scalar) -> Expr:
        if type(w) is not PowerForm:
            w = shortest(shaped(w, self._simplices))
        if type(w) is not Formula:
            return self._number_or_powers(w)
        if w.node.op is Op.SUM and (not self.display or has_fractions(w.node)):
            scale, written = self._node(w.node) if w.coefficient == 1 else (0, None)
            return written if scale == 1 else self._terms(w.node, w.coefficient)
        return self._product(*self._factors(w))

    def _factors(self, w: Scalar, in_sum: bool = False) -> tuple[fmpq, list[Expr]]:
        """A rational or a formula, as a constant and written factors.

        Outside a sum, a minus sign moves into a difference: n - 1, and not -(1 - n).
        """
        if isinstance(w, RATIONAL):
            return fmpq(w), []
        constant, factors = w.coefficient, []
        for base, k in sorted(factors_of(w.node).items(), key=lambda pair: pair[1] < 0):
            scale, written = self._node(base)
            turns = constant < 0 and k % 2 and not in_sum
            if turns and base.op is Op.SUM and min(base.parts.values()) < 0:
                scale, written = -scale, self._terms(base, -1 / scale)
            constant = constant if scale == 1 else constant * scale**k
            factors.append(raised(written, k))
        return constant, factors

    def _node(self, node: Node) -> tuple[fmpq, Expr]:
        """A sum or a leaf, as a constant times an expression."""
        if node not in self._written:
            scale = fmpq(1)
            if node.op is Op.ATOM:
                written = node.normal.generators()[0]
                if isinstance(written, Special) and not self.display:
                    written = written.exported()
            elif node.op is Op.SUM:
                bits = max(node.parts.values()).bit_length()
                scale = fmpq(2) ** bits if bits > _FLOAT_BITS else scale
                written = self._terms(node, 1 / scale)
            else:
                outer, self._simplices = self._simplices, simplices_of(node)
                written, self._simplices = self._number_or_powers(node.normal), outer
            self._written[node] = scale, written
        return self._written[node]

    def _terms(self, node: Node, scale: fmpq) -> Expr:
        terms = (multiple(scale * c, n) for n, c in node.parts.items())
        return added([self._product(*self._factors(term, in_sum=True)) for term in terms])

    def _product(self, constant: Scalar, factors: list[Expr]) -> Expr:
        return multiplied(to_sympy(constant), factors, distribute=not self.display)

    def _number_or_powers(self, w: Scalar) -> Expr:
        w = w if self.display else written_out(w, _UNEXPANDED)
        if type(w) is not PowerForm:
            return to_sympy(w) if isinstance(w, RATIONAL) else self._scalar(w)
        if w.den is None:
            return self._sum(w.num)
        below = next((e for den, e in self._divisors if den is w.den or den == w.den), None)
        if below is None:
            below = self._sum(w.den)
            self._divisors = [*self._divisors[-3:], (w.den, below)]
        return self._sum(w.num) / below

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
        constant, written = self._factors(shape_of(coefficient, self._simplices).value)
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
        return [self._root(base, to_sympy(part * c)) for base, c in exponents.items()]

    def _root(self, base: int, exponent: Expr) -> Expr:
        """sympy tests the base of a root for primality, which for a long one never ends."""
        if base.bit_length() > _ROOTED_BITS and self.display:
            return Pow(LongExponent(integer_text(base)), exponent)
        if base.bit_length() > _LONG_ROOT_BITS and exponent.is_Rational:
            return LongRoot(to_sympy(base), exponent)
        limits.check(
            "degree", 2 * base.bit_length(), "sympy's power of so long a number", _UNEXPANDED
        )
        return Pow(to_sympy(base), exponent)
