"""What decimals, ``/``, ``**`` and ``<<<`` do in the dialect. Integers stay Python's own."""

from __future__ import annotations

import operator
from collections.abc import Callable
from numbers import Integral
from typing import Any

from sympy import Expr, Mul, Rational, S

from exactprob.core.channels import Kernel
from exactprob.errors import UsageError
from exactprob.notation.expressions import WeightReader
from exactprob.weights.integers import integer_text
from exactprob.weights.limits import limits
from exactprob.weights.numbers import decimal_value
from exactprob.weights.writing import to_sympy


def literal(text: str) -> Expr:
    """The exact value of a decimal literal."""
    return to_sympy(decimal_value(text))


def decimal(digits: int, shift: int) -> Expr:
    """``digits`` times ten to the ``shift``."""
    return literal(f"{integer_text(digits)}e{shift}")


def divide(a: Any, b: Any, otherwise: Callable[[Any, Any], Any] = operator.truediv) -> Any:
    """``a / b``, which is a fraction for integers.

    >>> divide(1, 3)
    1/3
    """
    if isinstance(a, (Integral, Expr)) and isinstance(b, (Integral, Expr)) and b == 0:
        raise ZeroDivisionError("division by zero")
    if isinstance(a, Integral) and isinstance(b, Integral):
        return Rational(int(a), int(b))
    return otherwise(a, b)


def power(a: Any, n: Any, otherwise: Callable[[Any, Any], Any] = operator.pow) -> Any:
    """``a ** n``: exact for a negative or fractional n, and refused if it is too long.

    >>> power(2, -1), power(2, 3)
    (1/2, 8)
    """
    if isinstance(a, int) and isinstance(n, int) and n >= 0 and a.bit_length() * n < 10_000:
        return a**n
    if not (_is_rational(n) and (_is_rational(a) or isinstance(a, Expr))):
        return otherwise(a, n)
    base, exponent = S(a + 0), S(n + 0)
    if base == 0 and exponent < 0:
        raise ZeroDivisionError("zero cannot be raised to a negative power")
    for number, times in (factor.as_base_exp() for factor in Mul.make_args(base)):
        if number.is_Rational and times.is_Rational:
            height = max(abs(number.p), number.q)
            sixteenths = (
                (height**16).bit_length() - 1 if height < 2**64 else 16 * height.bit_length()
            )
            limits.check_bits(int(abs(times * exponent) * sixteenths / 16), "this power")
    if base.is_Rational and base > 0 and not exponent.is_Integer:  # sympy may take minutes here
        reader = WeightReader()
        return to_sympy(reader.raised(reader.value(base), reader.value(exponent)))
    return base**exponent if isinstance(a, Integral) and n < 0 else otherwise(a, n)


def _is_rational(value: Any) -> bool:
    return hasattr(type(value), "denominator")


def likelihood(e: Any, psi: Any) -> Any:
    """``e <<< ψ``."""
    if not isinstance(e, Kernel):
        raise UsageError(f"e <<< psi needs a channel on its left, not {e!r:.80}")
    return e.likelihood(psi)


class Formatted:
    """A field of an f-string, so that a fraction takes a float's formats, such as ``.1%``."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __format__(self, spec: str) -> str:
        try:
            return format(self._value, spec)
        except TypeError:
            if not isinstance(self._value, Expr):
                raise
        as_float = self._value.is_number and ("." in spec or spec.endswith(tuple("eEfFgG%,_")))
        return format(float(self._value) if as_float else str(self._value), spec)


class Operand:
    """The old value in ``x /= n`` or ``x **= n``."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __truediv__(self, n: Any) -> Any:
        return divide(self._value, n, operator.itruediv)

    def __pow__(self, n: Any) -> Any:
        return power(self._value, n, operator.ipow)


class Holder:
    """Stands for ``x`` in ``x[i] /= n`` and ``x.a **= n``, so that x and i are evaluated once."""

    def __init__(self, held: Any) -> None:
        object.__setattr__(self, "held", held)

    def __getitem__(self, key: Any) -> Operand:
        return Operand(_held(self)[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        _held(self)[key] = value

    def __getattribute__(self, name: str) -> Operand:
        return Operand(getattr(_held(self), name))

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(_held(self), name, value)


def _held(holder: Holder) -> Any:
    return object.__getattribute__(holder, "held")
