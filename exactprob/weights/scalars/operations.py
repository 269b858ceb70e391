"""Operations on a scalar of any kind."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import add

from flint import fmpq, fmpz
from sympy import Expr, Symbol

from exactprob.weights.numbers.integers import ONE, RATIONAL, ZERO, Scalar, fold
from exactprob.weights.scalars.cancelling import common_content
from exactprob.weights.scalars.kinds import Symbolic
from exactprob.weights.scalars.power_forms import PowerForm, add_forms, parts
from exactprob.weights.scalars.rational_functions import RationalFunction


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


def reciprocal(w: Scalar) -> Scalar:
    """``1 / w``. The caller has recorded that ``w`` is not zero."""
    return divide(ONE, w)


def cleared(values: list[Scalar], whole: Scalar) -> Scalar:
    """What to multiply some values and their total by, so that shared factors cancel."""
    if PowerForm in map(type, values):
        return ONE
    scale = whole.bottom if type(whole) is RationalFunction else ONE
    return scale * reciprocal(common_content([w * scale for w in values]))


def row_denominator(row: Sequence[Scalar]) -> tuple[object, int, int]:
    """Something that rows with the same denominator share, and its bits and degree."""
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
    return {symbol for g in set(generators(w)) for symbol in g.free_symbols}


def is_constant(w: Scalar) -> bool:
    """Whether a scalar is a number."""
    if type(w) is RationalFunction and w.ring.only_symbols:
        return False
    return isinstance(w, RATIONAL) or not any(g.free_symbols for g in generators(w))
