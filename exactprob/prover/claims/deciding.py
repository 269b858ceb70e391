"""Deciding a goal about ordinary values: True, False, or None where neither is certain."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

from sympy import Basic, Expr, S, Symbol

from exactprob.core import internal
from exactprob.core.channels import Kernel
from exactprob.core.multisets import Multiset
from exactprob.core.weighted import Weighted
from exactprob.errors import SpaceError, WeightError, ZeroProbabilityError
from exactprob.notation.expressions import WeightReader
from exactprob.prover.algebra.inequalities import least_point
from exactprob.prover.claims.givens import ClaimError
from exactprob.prover.claims.goals import AT_MOST, Goal
from exactprob.weights.balls.digits import sign
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.conditions.substitution import relations
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import is_constant
from exactprob.weights.scalars.signs import evident_sign

# What the calculator raises where a side has no value.
UNDEFINED = (ZeroDivisionError, WeightError, SpaceError)


def is_number(value: Any) -> bool:
    """Whether a side is a scalar."""
    return isinstance(value, (Expr, Number)) and not isinstance(value, bool)


def holds(goal: Goal) -> bool | None:
    """Whether a goal holds. With symbols in it, True means for all their values."""
    if goal.relation != AT_MOST:
        return _equal(goal.left, goal.right)
    return _at_most(goal.left, goal.right)


def _at_most(left: Any, right: Any) -> bool | None:
    if isinstance(left, Weighted) and isinstance(right, Weighted):
        return _all(map(_not_negative, gaps(right, left)))
    if not (is_number(left) and is_number(right)):
        raise ClaimError("AtMost compares two numbers, or two multisets or predicates")
    if any(ends := _infinities(left, right)):
        return ends[0] <= ends[1]
    return _not_negative(_difference(right, left))


def _infinities(*sides: Any) -> list[int]:
    """For each number, 1 if it is oo, -1 if it is -oo, and otherwise 0."""
    if any(isinstance(side, Expr) and side.has(S.NaN, S.ComplexInfinity) for side in sides):
        raise ZeroProbabilityError("a side is no number, as 0 log 0 and oo - oo are not")
    return [(side is S.Infinity) - (side is S.NegativeInfinity) for side in sides]


def gaps(left: Any, right: Any) -> list[Scalar]:
    """The differences between the numbers in two sides, as far as they have any."""
    if is_number(left) and is_number(right):
        return [_difference(left, right)]
    if isinstance(left, Kernel) and isinstance(right, Kernel):
        rows = dict(right.items())
        return [gap for x, row in left.items() if x in rows for gap in gaps(row, rows[x])]
    if isinstance(left, (tuple, list)) and isinstance(right, (tuple, list)):
        return [gap for pair in zip(left, right, strict=False) for gap in gaps(*pair)]
    if not (isinstance(left, Weighted) and isinstance(right, Weighted)):
        return []
    space = left.outcomes.union(right.outcomes)
    a, b = internal.weights_on(left, space), internal.weights_on(right, space)
    return [a.at(i) - b.at(i) for i in a.entries.keys() | b.entries.keys()]


def _not_negative(gap: Scalar) -> bool | None:
    if is_constant(gap):
        return sign(gap) >= 0
    return evident_sign(gap)[0] == 1 or least_point(to_sympy(gap)) is not None or None


def _all(verdicts: Iterable[bool | None]) -> bool | None:
    found = list(verdicts)
    return False if False in found else None if None in found else True


def _difference(left: Any, right: Any) -> Scalar:
    reader = WeightReader()
    return reader.weight(left) - reader.weight(right)


def _is_zero(w: Scalar) -> bool | None:
    return True if not w else sign(w) == 0 if is_constant(w) else None


def _equal(left: Any, right: Any) -> bool | None:
    if isinstance(left, str) != isinstance(right, str):
        text, other = (left, right) if isinstance(left, str) else (right, left)
        if isinstance(other, Weighted):
            return _equal(Multiset(text), other)
        if is_number(other):
            return _is_zero(_difference(text, other))
    if is_number(left) and is_number(right):
        if any(ends := _infinities(left, right)):
            return ends[0] == ends[1]
        return _is_zero(_difference(left, right))
    if isinstance(left, Weighted) and isinstance(right, Weighted):
        return left == right or _all(map(_is_zero, gaps(left, right)))
    if isinstance(left, Kernel) and isinstance(right, Kernel):
        return _equal_rows(left, right)
    if isinstance(left, (tuple, list)) and isinstance(right, (tuple, list)):
        return len(left) == len(right) and _all(map(_equal, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and _all(_equal(left[k], right[k]) for k in left)
    return True if left == right else None if symbols_in([left, right]) else False


def _equal_rows(left: Kernel, right: Kernel) -> bool | None:
    """Channels are compared at the rows that neither leaves undefined."""
    if left == right:
        return True
    mine, theirs = dict(left.items()), dict(right.items())
    if not (mine.keys() <= set(right.domain) and theirs.keys() <= set(left.domain)):
        return False
    shared = [x for x in mine if x in theirs]
    if not shared:
        raise ZeroProbabilityError("no row is defined on both sides")
    return _all(_equal(mine[x], theirs[x]) for x in shared)


def symbols_in(value: Any) -> set[Symbol]:
    """The symbols of a side."""
    if isinstance(value, (tuple, list, dict)):
        return set().union(*map(symbols_in, value.values() if isinstance(value, dict) else value))
    return set(getattr(value, "free_symbols", ()))


def conditions_in(value: Any) -> list[Any]:
    """What the calculator assumed of the symbols of a side."""
    if isinstance(value, (tuple, list, dict)):
        parts = value.values() if isinstance(value, dict) else value
        return [condition for part in parts for condition in conditions_in(part)]
    if isinstance(value, Expr) and value.free_symbols:
        reader = WeightReader()
        reader.weight(value)
        return list(relations(reader.ledger.close()))
    return list(getattr(value, "conditions", ()))


def substituted(value: Any, numbers: Mapping[Symbol, Expr]) -> Any:
    """A side with numbers put in for its symbols."""
    if not symbols_in(value):
        return value
    if isinstance(value, (tuple, list)):
        return [substituted(part, numbers) for part in value]
    if isinstance(value, dict):
        return {key: substituted(part, numbers) for key, part in value.items()}
    if isinstance(value, Expr):
        scalars = {symbol: WeightReader().weight(number) for symbol, number in numbers.items()}
        return to_sympy(Evaluator(Ledger(), scalars).expression(value))
    if isinstance(value, Basic):
        return value.xreplace(numbers)
    return value.subs(dict(numbers))
