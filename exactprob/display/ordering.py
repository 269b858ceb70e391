"""The order of outcomes: as ``sorted()`` gives it, and as tables and plots show numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

from sympy import Expr, Rational

from exactprob.display.numerals.numbers import Number
from exactprob.display.text import label_text
from exactprob.errors import WeightError
from exactprob.weights.balls.digits import sign
from exactprob.weights.numbers.exact_floats import ExactFloat
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.numbers.literals import exact_number

_LOWEST, _NUMBER, _HIGHEST, _TEXT, _TUPLE, _OTHER = range(6)


class _Irrational:
    """A constant that compares exactly with rationals, and with others of its kind."""

    def __init__(self, value: Scalar) -> None:
        self.value = value

    def _side(self, other: object) -> int:
        return sign(self.value - (other.value if isinstance(other, _Irrational) else other))

    def __eq__(self, other: object) -> bool:
        return self._side(other) == 0

    def __lt__(self, other: object) -> bool:
        return self._side(other) < 0

    def __gt__(self, other: object) -> bool:
        return self._side(other) > 0


def sort_key(label: object) -> tuple[int, Any]:
    """Real numbers by size, then text, then tuples part by part, then the rest as it is written.

    >>> sorted([(2, "b"), "a", None, 10, (2, 1), 0.5], key=sort_key)
    [0.5, 10, 'a', (2, 1), (2, 'b'), None]
    """
    if isinstance(label, (int, str)):
        return _TEXT if isinstance(label, str) else _NUMBER, label
    if isinstance(label, tuple):
        return _TUPLE, tuple(map(sort_key, label))
    if isinstance(label, (Real, Decimal, Expr)):
        try:
            if (rational := exact_number(label)) is not None:
                return _NUMBER, rational
        except WeightError:  # a float that stands for no short number
            if math.isinf(near := float(label)):
                return _HIGHEST if near > 0 else _LOWEST, 0
            return sort_key(Fraction(near))
        if label in (math.inf, -math.inf):
            return sort_key(float(label))
        if (constant := Number(label).constant) is not None:
            return _NUMBER, _Irrational(constant)
    return _OTHER, label_text(label)


def is_number(label: object) -> bool:
    """Whether an outcome is a real number. A truth value is not."""
    return not isinstance(label, bool) and sort_key(label)[0] < _TEXT


def sorted_positions(labels: Sequence[object], reverse: bool = False) -> list[int]:
    """The positions of some outcomes, in the order of ``sort_key``."""
    keys = list(map(sort_key, labels))
    return sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)


def in_number_order(labels: Sequence[object], rising: bool = False) -> list[int]:
    """The positions in order if the outcomes are numbers or tuples of them, or else as given.

    Three or more that already fall stay so, unless they must be ``rising``.
    """
    parts = (part for x in labels if x is not ... for part in (x if isinstance(x, tuple) else (x,)))
    given = list(range(len(labels)))
    order = sorted_positions(labels) if all(map(is_number, parts)) else given
    return given if not rising and given[2:] and order == given[::-1] else order


def alike(labels: Sequence[object]) -> Sequence[object]:
    """Outcomes that all print as fractions if one does: 1/3, 1/2 and 1, and not 0.5 or 1.0."""
    if not any(
        "/" in label_text(x) for x in labels if isinstance(x, (ExactFloat, Fraction, Rational))
    ):
        return labels
    return [
        ExactFloat(f"{x.numerator}/{x.denominator}") if isinstance(x, ExactFloat) else x
        for x in labels
    ]
