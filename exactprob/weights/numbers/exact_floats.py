"""A float that carries its exact value: what a decimal is as an outcome and at the prompt."""

from __future__ import annotations

import math
import numbers
import operator
import sys
from collections.abc import Callable
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from typing import Any, SupportsIndex

import sympy.core.numbers
from flint import fmpq
from sympy import Expr, Rational
from sympy.core.sympify import converter

from exactprob.errors import WeightError
from exactprob.weights.limits import limits
from exactprob.weights.numbers.float_formats import formatted
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.numbers.literals import exact_number, float_reading, plain_number
from exactprob.weights.numbers.lowest_terms import coprime

Operation = Callable[[Any, Any], Any]
Twin = Callable[[int, int], Any]  # makes a Fraction or a sympy Rational

_ROUND = "Round as you go, with round(x, 30) or float(x)"


class Spelling(IntEnum):
    """How a number came about, which decides how it prints. A result takes the highest."""

    DECIMAL = 0
    FROM_DECIMALS = 1
    FRACTION = 2


def _arithmetic(exact: Operation, usual: Operation) -> tuple[Operation, Operation]:
    """An operator and its reflection, from what it does to rationals and to anything else."""

    def forward(self: ExactFloat, other: Any) -> Any:
        return self._combined(other, exact, usual)

    def reflected(self: ExactFloat, other: Any) -> Any:
        return self._combined(other, lambda a, b: exact(b, a), lambda a, b: usual(b, a))

    return forward, reflected


def _comparison(holds: Operation) -> Operation:
    def compare(self: ExactFloat, other: Any) -> Any:
        if (value := _exact(other)) is not None:
            return holds(self._value, value)
        if isinstance(other, Expr):
            return holds(self.rational, other)
        if isinstance(other, numbers.Real):
            return holds(*self._beside(other))
        return holds(float(self), other) if isinstance(other, Decimal) else NotImplemented

    return compare


def _power(base: fmpq, exponent: fmpq) -> fmpq | None:
    """A power, or None if it is not rational."""
    if exponent.q != 1 and base not in (0, 1):
        if base < 0 or exponent.q > base.height_bits():
            return None
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        return _power(root, fmpq(exponent.p)) if root ** int(exponent.q) == base else None
    times = int(exponent.p)
    if base in (0, 1, -1):
        return base ** (times and (2 - times % 2) * (1 if times > 0 else -1))
    bits = Fraction(math.log2(int(max(abs(base.p), base.q)))) * abs(times)
    limits.check_bits(int(bits), "this power", remedy="Use math.pow for a float")
    return base**times


class ExactFloat(float):
    """A rational of any size, which other libraries take for the nearest float.

    >>> x = ExactFloat("0.1") + 0.2
    >>> x, x == 0.3, x / 9, f"{x**2000:.2e}"
    (0.3, True, 1/30, '1.75e-1046')

    A plain float counts as the number that the rule for floats reads in it. If there is none,
    the result is a plain float too.
    """

    __slots__ = ("_twin", "_value", "spelling")
    _value: Scalar
    _twin: Twin | None
    spelling: Spelling

    def __new__(cls, number: object = 0) -> ExactFloat:
        """From a number, or from text such as ``0.25`` or ``1/3``."""
        value = plain_number(number) if isinstance(number, str) else exact_number(number)
        if value is None:
            raise WeightError(f"{number!r:.80} is not a number such as 0.25 or 1/3")
        pointed = "/" not in number if isinstance(number, str) else _is_pointed(number)
        return _made(fmpq(value), Spelling.DECIMAL if pointed else Spelling.FRACTION)

    @staticmethod
    def standing_for(number: Fraction | Rational) -> ExactFloat:
        """A number that, like those computed from it, is found in a set of the given type."""
        twin = Fraction if isinstance(number, Fraction) else coprime
        return _made(fmpq(number.numerator, number.denominator), Spelling.FRACTION, twin)

    def as_given(self) -> ExactFloat | Fraction | Rational:
        """This number in the type that it stands for, if any."""
        return self._twin(*self.as_integer_ratio()) if self._twin else self

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.numerator, self.denominator

    @property
    def numerator(self) -> int:
        """The numerator of the exact value, in lowest terms."""
        return int(self._value.p)

    @property
    def denominator(self) -> int:
        """The denominator of the exact value, in lowest terms."""
        return int(self._value.q)

    @property
    def rational(self) -> Rational:
        """The same number in sympy."""
        return coprime(*self.as_integer_ratio())

    def __getattr__(self, name: str) -> Any:
        """What a sympy Rational has, such as ``p``, ``q`` and ``evalf``."""
        if name.startswith("_") or not hasattr(Rational, name):
            raise AttributeError(f"'ExactFloat' object has no attribute {name!r}")
        return getattr(self.rational, name)

    def _combined(self, other: Any, exact: Operation, usual: Operation) -> Any:
        value = _exact(other)
        if value is None:
            if isinstance(other, Expr):
                return usual(self.rational, other)
            if not isinstance(other, numbers.Complex):
                return NotImplemented
            value = float_reading(other) if isinstance(other, numbers.Real) else None
        result = None if value is None else exact(self._value, fmpq(value))
        if result is None:
            return self._inexact(other, exact, usual)
        limits.check_bits(result.height_bits(), "this exact number", remedy=_ROUND)
        spelling = max(Spelling.FROM_DECIMALS, self.spelling, _spelling(other))
        twin = self._twin or (other._twin if type(other) is ExactFloat else None)
        return _made(result, spelling, twin)

    def _inexact(self, other: Any, exact: Operation, usual: Operation) -> Any:
        """A plain float, which is right even if this number is outside the range of floats."""
        outside = self._value and not sys.float_info.min <= abs(float(self)) < math.inf
        if outside and isinstance(other, numbers.Real) and math.isfinite(other):
            result = exact(self._value, fmpq(*float(other).as_integer_ratio()))
            if result is None:
                raise OverflowError("this power is outside the range of floats: use sympy.Pow")
            return _nearest(result)
        return usual(float(self), float(other) if _exact(other) is not None else other)

    def _beside(self, other: Any) -> tuple[Any, Any]:
        """This number and a plain float, as two things that compare as they should."""
        mine = float(self)
        if not math.isfinite(other):
            return 0.0, other
        if isinstance(other, float) and not math.isclose(mine, other, abs_tol=1e-14):
            return mine, other
        value = float_reading(other)
        if value is None or mine == other != _nearest(fmpq(value)):
            return mine, other
        return self._value, value

    __add__, __radd__ = _arithmetic(operator.add, operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub, operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul, operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(lambda a, b: _quotient(a, b), operator.truediv)
    __floordiv__, __rfloordiv__ = _arithmetic(lambda a, b: _floor(a, b), operator.floordiv)
    __mod__, __rmod__ = _arithmetic(lambda a, b: a - b * _floor(a, b), operator.mod)
    __pow__, __rpow__ = _arithmetic(_power, operator.pow)  # type: ignore[assignment]
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Any, Any]:
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __hash__(self) -> int:
        if self._twin:
            return hash(self.as_given())
        return hash(self.numerator) if self.is_integer() else float.__hash__(self)

    def __neg__(self) -> ExactFloat:
        return _made(-self._value, self.spelling, self._twin)

    def __pos__(self) -> ExactFloat:
        return self

    conjugate = __pos__
    real = property(__pos__)

    def __abs__(self) -> ExactFloat:
        return -self if self._value < 0 else self

    def __bool__(self) -> bool:
        return bool(self._value)

    def is_integer(self) -> bool:
        return bool(self._value.q == 1)

    def __floor__(self) -> int:
        return int(self._value.floor())

    def __ceil__(self) -> int:
        return int(self._value.ceil())

    def __trunc__(self) -> int:
        return math.ceil(self) if self._value < 0 else math.floor(self)

    __int__ = __trunc__

    def __index__(self) -> int:
        if not self.is_integer():
            raise TypeError(f"{self!r:.80} cannot be interpreted as an integer")
        return self.numerator

    def __round__(self, places: SupportsIndex | None = None) -> Any:
        """The nearest number with so many places. A tie goes to the even digit."""
        if places is None:
            return int(self._value.round())
        scale: Scalar = _power(fmpq(10), fmpq(operator.index(places)))
        return _made(fmpq((self._value * scale).round()) / scale, Spelling.DECIMAL, self._twin)

    def is_short_decimal(self) -> bool:
        """Whether it prints as a decimal in which the rule for floats reads this very number."""
        return self._prints_as_float() and float_reading(float(self)) == self._value

    def _prints_as_float(self) -> bool:
        pointed = self.spelling != Spelling.FRACTION
        return pointed and plain_number(float.__repr__(self)) == self._value

    def __repr__(self) -> str:
        return float.__repr__(self) if self._prints_as_float() else str(self._value)

    def __format__(self, spec: str) -> str:
        return formatted(self._value, spec, repr(self))

    def _latex(self, printer: Any) -> str:
        """For ``sympy.latex``, which would round a float to 15 digits."""
        return str(printer._print(self.rational))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (*self.as_integer_ratio(), self.spelling, self._twin)


def exact_if_readable(number: float) -> float:
    """A float as an ExactFloat, unless the rule for floats reads no number in it."""
    value = float_reading(number)
    return number if value is None else _made(fmpq(value), Spelling.DECIMAL)


def _made(value: fmpq, spelling: Spelling, twin: Twin | None = None) -> ExactFloat:
    number = float.__new__(ExactFloat, _nearest(value))
    number._value, number.spelling, number._twin = value, spelling, twin
    return number


def _restored(p: int, q: int, spelling: Spelling, twin: Twin | None) -> ExactFloat:
    return _made(fmpq(p, q), spelling, twin)


def _nearest(value: fmpq) -> float:
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _exact(number: object) -> fmpq | None:
    """The value of a number of an exact type."""
    if type(number) is ExactFloat:
        return fmpq(number._value)
    if isinstance(number, int):
        return fmpq(int(number))
    if isinstance(number, numbers.Rational) or (isinstance(number, Decimal) and number.is_finite()):
        value: Scalar = exact_number(number)
        return fmpq(value)
    return None


def _is_pointed(number: object) -> bool:
    return not isinstance(number, numbers.Integral) and _spelling(number) != Spelling.FRACTION


def _spelling(number: object) -> Spelling:
    if type(number) is ExactFloat:
        return number.spelling
    fraction = isinstance(number, (numbers.Rational, fmpq)) and number.denominator != 1
    return Spelling.FRACTION if fraction else Spelling.DECIMAL


def _quotient(a: fmpq, b: fmpq) -> fmpq:
    if not b:
        raise ZeroDivisionError("division by zero")
    return a / b


def _floor(a: fmpq, b: fmpq) -> fmpq:
    return fmpq(_quotient(a, b).floor())


def _integer_ratio(number: Any) -> Any:
    return number.as_integer_ratio() if type(number) is ExactFloat else _binary_ratio(number)


numbers.Rational.register(ExactFloat)
converter[ExactFloat] = operator.attrgetter("rational")

# Rational(x) asks no converter about a float: it takes the bits, through this function.
_binary_ratio: Any = getattr(sympy.core.numbers, "_as_integer_ratio", None)
sympy.core.numbers._as_integer_ratio = _integer_ratio
