"""Operations on a scalar of any kind.

A scalar is always of the simplest kind that holds it: a flint rational, a RationalFunction or a
PowerForm. Only a rational can be zero, so ``not w`` is an exact test.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import add

from flint import fmpq, fmpz
from sympy import Expr, Symbol

from exactprob.weights.numbers.integers import RATIONAL, ZERO, Scalar, fold
from exactprob.weights.scalars.monomials import Vanishing, fingerprint
from exactprob.weights.scalars.power_forms import PowerForm, add_forms, parts
from exactprob.weights.scalars.rational_functions import RationalFunction


class AbstractScalar:
    """The base of scalars that another back end, such as the prover, computes with.

    They pass through ``weight`` and ``to_sympy`` untouched and keep their own side conditions.
    """

    __slots__ = ()


def rational(numerator: int, denominator: int = 1) -> Scalar:
    """The scalar ``numerator / denominator``."""
    return fmpz(numerator) if denominator == 1 else fmpq(numerator, denominator)


def is_rational(w: Scalar) -> bool:
    """Whether a scalar is a written-out rational, with ``.numerator`` and ``.denominator``."""
    return isinstance(w, RATIONAL)


def divide(a: Scalar, b: Scalar) -> Scalar:
    """``a / b``. The caller has recorded that ``b`` is not zero."""
    if isinstance(b, RATIONAL):
        return a if b == 1 else fmpq(a, b) if type(a) is type(b) is fmpz else a * (1 / fmpq(b))
    if type(b) is PowerForm and b.den is None and parts(a)[1] is None:
        return b.under(parts(a)[0])
    return a * b.inverse()


def total(values: Sequence[Scalar]) -> Scalar:
    """The sum of scalars."""
    if len(values) < 3:
        return values[0] + values[1] if len(values) == 2 else values[0] if values else ZERO
    kinds = set(map(type, values))
    if kinds == {fmpz}:
        return sum(values)
    if PowerForm in kinds and all(parts(w)[1] is None for w in values):
        return add_forms(list(values))
    return fold(add, values)


def scalar_hash(w: Scalar) -> int:
    """A hash that equal scalars of different kinds share."""
    try:
        return fingerprint(w)
    except (ValueError, ZeroDivisionError):
        return 0


def generators(w: Scalar) -> Iterator[Expr]:
    """The symbols and opaque expressions that a scalar is built from, with repeats."""
    if type(w) is RationalFunction:
        yield from w.generators()
    elif type(w) is Vanishing:
        yield from generators(w.exponent)
    elif type(w) is PowerForm:
        for terms in w.num, w.den or {}:
            for monomial, coefficient in terms.items():
                for part in (coefficient, *monomial.symbolic):
                    if not isinstance(part, RATIONAL):
                        yield from generators(part)


def free_symbols(w: Scalar) -> set[Symbol]:
    """The symbols that a scalar depends on."""
    return {symbol for g in set(generators(w)) for symbol in g.free_symbols}


def is_constant(w: Scalar) -> bool:
    """Whether a scalar is a number."""
    if type(w) is RationalFunction and w.ring.only_symbols:
        return False
    return isinstance(w, RATIONAL) or not any(g.free_symbols for g in generators(w))
