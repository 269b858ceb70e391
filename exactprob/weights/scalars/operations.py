"""Operations on a scalar of any kind."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from flint import fmpq, fmpz
from sympy import Expr, Symbol

from exactprob.weights.numbers.integers import ONE, RATIONAL, Scalar
from exactprob.weights.scalars.formulas.formula import (
    Formula,
    add_all,
    from_factors,
    normal,
    shaped,
    varies,
)
from exactprob.weights.scalars.formulas.nodes import factors_of
from exactprob.weights.scalars.formulas.shortening import shortest
from exactprob.weights.scalars.kinds import Symbolic
from exactprob.weights.scalars.normal_forms import normal_quotient, normal_total
from exactprob.weights.scalars.rational_functions import RationalFunction, content


def rational(numerator: int, denominator: int = 1) -> Scalar:
    """The scalar ``numerator / denominator``."""
    return fmpz(numerator) if denominator == 1 else fmpq(numerator, denominator)


def is_rational(w: Scalar) -> bool:
    """Whether a scalar is a written-out rational, with ``.numerator`` and ``.denominator``."""
    return isinstance(w, RATIONAL)


def divide(a: Scalar, b: Scalar) -> Scalar:
    """``a / b``. The caller has recorded that ``b`` is not zero."""
    if type(a) is type(b) is fmpz:
        return a if b == ONE else fmpq(a, b)
    if isinstance(b, RATIONAL):
        return a if b == 1 else a * (1 / fmpq(b))
    if type(a) is Formula or type(b) is Formula:
        return a * b.inverse() if type(b) is Formula else a * shaped(b).inverse()
    return normal_quotient(a, b)


def total(values: Sequence[Scalar]) -> Scalar:
    """The sum of scalars."""
    if len(values) > 2 and Formula in map(type, values):
        return add_all(values)
    return normal_total(values)


def reciprocal(w: Scalar) -> Scalar:
    """``1 / w``. The caller has recorded that ``w`` is not zero."""
    return 1 / w if type(w) is fmpq else divide(ONE, w)


def shared_factor(values: Sequence[Scalar]) -> Scalar:
    """The factor that shows in all of some scalars, to cancel from them and from their total."""
    if not all(type(w) is Formula or isinstance(w, RATIONAL) for w in values):
        return ONE
    first, *others = (factors_of(w.node) if type(w) is Formula else {} for w in values)
    exponents = {base: [k, *(each.get(base, 0) for each in others)] for base, k in first.items()}
    shared = {b: min(ks, key=abs) for b, ks in exponents.items() if min(ks) > 0 or max(ks) < 0}
    numbers = [w.coefficient if type(w) is Formula else w for w in values]
    return from_factors(content(numbers), shared)


def row_denominator(row: Sequence[Scalar]) -> tuple[object, int, int]:
    """Something that rows with the same denominator share, and its bits and degree."""
    row = list(map(normal, row))
    below = max((w.denominator for w in row if isinstance(w, RATIONAL)), default=1)
    functions = [w for w in row if type(w) is RationalFunction]
    if not functions:
        return below, int(below - 1).bit_length(), 0
    longest = max(functions, key=lambda w: w.degree)
    return longest, max(3, *(int(c.height_bits()) for c in longest.num.coeffs())), longest.degree


def generators(w: Scalar) -> Iterable[Expr]:
    """The symbols and opaque expressions that a scalar is built from, perhaps with repeats."""
    return w.generators() if isinstance(w, Symbolic) else ()


def free_symbols(w: Scalar) -> set[Symbol]:
    """The symbols that a scalar depends on."""
    found = _symbols(w)
    return _symbols(shortest(w)) if found and type(w) is Formula else found


def _symbols(w: Scalar) -> set[Symbol]:
    return {symbol for g in set(generators(w)) for symbol in g.free_symbols}


def as_number(w: Scalar) -> Scalar:
    """A constant, without any symbols that cancel from it."""
    return shortest(w) if type(w) is Formula and _symbols(w) else w


def is_constant(w: Scalar) -> bool:
    """Whether a scalar is a number."""
    if type(w) is Formula:
        return not varies(w)
    if type(w) is RationalFunction and w.ring.only_symbols:
        return False
    return isinstance(w, RATIONAL) or not any(g.free_symbols for g in generators(w))
