"""Outcomes: when two are the same, and how tuples come apart."""

from __future__ import annotations

from collections.abc import Hashable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from sympy import Rational

from exactprob.errors import SpaceError, UsageError, WeightError
from exactprob.spaces.values import Value
from exactprob.weights.limits import limits
from exactprob.weights.numbers.exact_decimals import ComparableDecimal
from exactprob.weights.numbers.exact_floats import ExactFloat, exact_if_readable
from exactprob.weights.numbers.literals import exact_number

Outcome = Any  # any hashable value

OWN_KEYS = frozenset([str, int, bool, Fraction, type(None)])
_OWN_ARGUMENTS = OWN_KEYS - {Fraction}


def key_of(outcome: Outcome, depth: int = 0) -> Hashable:
    """The dict key of an outcome. Equal numbers share one, whatever their types."""
    if type(outcome) in OWN_KEYS:
        return outcome  # type: ignore[no-any-return]
    if isinstance(outcome, tuple) and OWN_KEYS.issuperset(map(type, outcome)):
        return outcome
    if type(outcome) is ExactFloat:
        return Fraction(*outcome.as_integer_ratio())
    if isinstance(outcome, (tuple, frozenset)):
        limits.check("nesting", depth, "this outcome")
        keys = [key_of(part, depth + 1) for part in outcome]
        return tuple(keys) if isinstance(outcome, tuple) else frozenset(keys)
    if isinstance(outcome, Value):
        limits.check("nesting", depth + 2 * depth_of(outcome), "this outcome")
        return outcome
    if isinstance(outcome, slice):
        raise UsageError("a slice is no outcome: to split a joint table use disintegrate(...)")
    if not isinstance(outcome, Hashable):
        raise UsageError(
            f"{outcome!r:.80} cannot be an outcome: use a hashable value, such as tuple(items)"
        )
    if isinstance(outcome, (float, Decimal)) and outcome != outcome:
        raise SpaceError("NaN cannot be an outcome, since it equals nothing: give it a label")
    try:
        number = exact_number(outcome)
    except WeightError:
        return outcome
    return outcome if number is None else Fraction(int(number.numerator), int(number.denominator))


def depth_of(outcome: Outcome) -> int:
    """How many multisets deep an outcome is."""
    if isinstance(outcome, (tuple, frozenset)):
        return max(map(depth_of, outcome), default=0)
    return outcome._depth() if isinstance(outcome, Value) else 0


def plain(outcome: Outcome) -> Outcome:
    """An outcome as it is stored: numpy's scalars are Python's, and floats are exact if they can.

    >>> plain((1 - 0.7, 1 / 3))
    (0.3, 1/3)
    """
    kind = type(outcome)
    if kind in OWN_KEYS:
        return outcome
    if kind is tuple or kind is frozenset:
        return outcome if OWN_KEYS.issuperset(map(type, outcome)) else kind(map(plain, outcome))
    if kind is ExactFloat:
        return outcome.as_given()
    if kind is ComparableDecimal:
        return Decimal(outcome)
    if kind.__module__ == "numpy" and not outcome.ndim:
        outcome = exact_if_readable(outcome) if outcome.dtype.kind == "f" else outcome
        return outcome if type(outcome) is ExactFloat else outcome.item()
    return exact_if_readable(outcome) if kind is float else outcome


def components(outcome: Outcome) -> tuple[Outcome, ...]:
    """An outcome as a tuple."""
    return outcome if isinstance(outcome, tuple) else (outcome,)


def bare(parts: tuple[Outcome, ...]) -> Outcome:
    """The outcome with these components: a single one stands alone."""
    return parts[0] if len(parts) == 1 else parts


def as_argument(outcome: Outcome) -> Outcome:
    """An outcome as a user's function receives it: a fraction also compares with floats.

    >>> x = as_argument(Fraction(3, 10))
    >>> x == 0.3, x in {Fraction(3, 10)}
    (True, True)
    """
    kind = type(outcome)
    if kind in _OWN_ARGUMENTS:
        return outcome
    if kind is tuple:
        own = _OWN_ARGUMENTS.issuperset(map(type, outcome))
        return outcome if own else tuple(map(as_argument, outcome))
    if kind is Fraction or isinstance(outcome, Rational):
        return ExactFloat.standing_for(outcome)
    return ComparableDecimal(outcome) if kind is Decimal and outcome.is_finite() else outcome
