"""Numbers mean what was typed: Python's, numpy's and gmpy2's numbers as exact rationals."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

from flint import fmpq, fmpz

from exactprob.errors import UsageError, WeightError
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import Scalar, parse_integer

DECIMAL = r"(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_PLAIN_NUMBER = re.compile(rf"\s*([-+]?{DECIMAL})(?:\s*/\s*({DECIMAL}))?\s*")

# A double holds 15.9 digits. A computed one matches a 12-digit decimal, or a fraction with a
# denominator this small, by accident about once in 10,000 times.
SHORT_DIGITS = 12
_SMALL_DENOMINATOR = 10**6
_SLIP = Fraction(1, 10**15)


def decimal_value(text: str) -> Scalar:
    """The exact value of a numeral that matches ``DECIMAL``, with an optional sign."""
    whole, _, fraction = text.partition(".")
    if len(text) < 20 and fraction.isdecimal() and whole.isdecimal():  # the usual case
        return fmpq(int(whole + fraction), 10 ** len(fraction))
    mantissa, _, exponent = text.replace("_", "").lower().lstrip("+").partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = fmpz(parse_integer(whole + fraction))
    shift = (parse_integer(exponent.lstrip("+")) if exponent else 0) - len(fraction)
    if shift and digits:
        limits.check("digits", abs(shift), f"the number {text[:40]}")
        return digits * fmpz(10) ** shift if shift > 0 else fmpq(digits, fmpz(10) ** -shift)
    return digits


def plain_number(text: str) -> Scalar | None:
    """The value of text such as ``3``, ``0.25`` or ``1/3``, or None for any other text."""
    match = _PLAIN_NUMBER.fullmatch(text)
    if match is None:
        return None
    if match[2] is None:
        return decimal_value(match[1])
    below = decimal_value(match[2])
    return fmpq(decimal_value(match[1])) / below if below else None


def exact_number(value: Any) -> Scalar | None:
    """The rational that a number stands for, or None if it is of no numeric type."""
    kind = type(value)
    if kind is int:
        return fmpz(value)
    if kind is Fraction:
        return fmpq(value.numerator, value.denominator)
    if kind is fmpz or kind is fmpq:
        return value
    if isinstance(value, bool):
        return None
    if isinstance(value, Integral):
        return fmpz(int(value))
    if isinstance(value, Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, Decimal):
        return decimal_value(str(value)) if value.is_finite() else _not_finite(value)
    return exact_float(value) if isinstance(value, Real) else None


def is_natural(n: object) -> bool:
    """Whether something is one of 0, 1, 2, ..., in any exact type but bool."""
    if isinstance(n, bool) or not isinstance(n, Rational):
        return False
    return bool(n.denominator == 1 and int(n.numerator) >= 0)


def whole_number(n: Any, what: str) -> int:
    """A count that says how much to build, and so cannot be a symbol."""
    if not (n >= 0 if type(n) is int else is_natural(n)):
        raise UsageError(f"{what} must be a whole number from 0, such as 3, not {n!r:.80}")
    return int(n)


def exact_float(value: Any) -> Scalar:
    """The rational that a float stands for, or a WeightError if there is none."""
    if not math.isfinite(value):
        return _not_finite(value)
    number = float_reading(value)
    if number is None:
        text = _float_text(value)
        raise WeightError(
            f"the float {text} is neither a short decimal nor a small fraction, so it probably "
            f'carries rounding error. Say it exactly, as text such as "{float(value):.12g}" or '
            f'"sqrt(2)/2", or as a Fraction; "{text}" keeps every digit. For functions such as '
            "math.sqrt and math.exp, use sympy's"
        )
    return number


def float_reading(value: Any) -> Scalar | None:
    """The short decimal that a float prints as, or the small fraction that it is rounded from.

    >>> [float_reading(x) for x in (0.1, 1 / 3, 1 - 0.7, 2**0.5)]
    [1/10, 1/3, 3/10, None]
    """
    if not math.isfinite(value):
        return None
    size, text = getattr(value, "itemsize", 8), _float_text(value)
    digits = len(text.lower().partition("e")[0].replace(".", "").strip("-0"))
    short, small = {2: (3, 16), 4: (5, 300)}.get(size, (SHORT_DIGITS, _SMALL_DENOMINATOR))
    if digits <= short or (value == int(value) and abs(value) <= 2 ** (size * 6)):
        return decimal_value(text)
    binary = Fraction(float(value))
    near = binary.limit_denominator(small)
    rounding = type(value)(float(near)) if size < 8 else float(near)
    is_rounded = rounding == value and abs(near.numerator) * near.denominator <= small**2
    if is_rounded or (size >= 8 and _is_slip(binary, near)):
        return fmpq(near.numerator, near.denominator)
    return None


def _is_slip(binary: Fraction, near: Fraction) -> bool:
    """Whether a float is a plain number but for a few roundings, as 1 - 0.7 is.

    What is next to 0 or 1 may be a rare event, and large floats all have small denominators.
    """
    plain = near.denominator <= 10**4 or 10**6 % near.denominator == 0
    return plain and near not in (0, 1) and abs(near) < 10**6 and abs(binary - near) <= _SLIP


def _float_text(value: Any) -> str:
    """The digits that a float prints as. numpy's narrower floats hold fewer."""
    return repr(float(value)) if isinstance(value, float) else str(value)


def _not_finite(value: object) -> Scalar:
    raise WeightError(f"{value} is not a finite number: give a weight such as 1/2")
