"""What decimals, the arithmetic operators and ``<<<`` do in the dialect. Integers stay ``int``."""

from __future__ import annotations

import operator
import sys
from numbers import Integral, Rational
from typing import Any

from sympy import Expr, Mul, S

from exactprob.core.channels import Kernel
from exactprob.core.multisets import Distribution
from exactprob.display.ordering import is_number
from exactprob.errors import UsageError
from exactprob.notation.expressions import WeightReader
from exactprob.weights.caches import cached
from exactprob.weights.limits import limits
from exactprob.weights.numbers.exact_floats import ExactFloat, Operation
from exactprob.weights.numbers.integers import integer_text
from exactprob.weights.scalars.expressions.to_sympy import to_sympy

# What ``x += n`` and the like pass as ``otherwise``.
IN_PLACE = {
    "add": operator.iadd,
    "subtract": operator.isub,
    "multiply": operator.imul,
    "divide": operator.itruediv,
    "floor_divide": operator.ifloordiv,
    "modulo": operator.imod,
    "power": operator.ipow,
}


@cached(1024)
def literal(text: str) -> ExactFloat:
    """The exact value of a decimal literal."""
    return ExactFloat(text)


def decimal(digits: int, shift: int) -> ExactFloat:
    """``digits`` times ten to the ``shift``."""
    return ExactFloat(f"{integer_text(digits)}e{shift}")


def _apply(a: Any, b: Any, operation: Operation) -> Any:
    """An operation in which a Fraction or a numpy integer does not take a decimal for a float."""
    if type(b) is ExactFloat and not isinstance(a, (int, float, Expr)) and isinstance(a, Rational):
        a = int(a) if isinstance(a, Integral) else ExactFloat(a)
    return operation(a, b)


def add(a: Any, b: Any, otherwise: Operation = operator.add) -> Any:
    """``a + b``."""
    return _apply(a, b, otherwise) if type(b) is ExactFloat else otherwise(a, b)


def add_with_hint(a: Any, b: Any) -> Any:
    """``a + b`` at the prompt, where the sum of two dice may have been meant."""
    total = add(a, b)
    if isinstance(a, Distribution) and isinstance(b, Distribution) and all(map(is_number, total)):
        print("Hint: + adds the weights. To add the outcomes, use convolve(a, b).", file=sys.stderr)
    return total


def subtract(a: Any, b: Any, otherwise: Operation = operator.sub) -> Any:
    """``a - b``."""
    return _apply(a, b, otherwise) if type(b) is ExactFloat else otherwise(a, b)


def multiply(a: Any, b: Any, otherwise: Operation = operator.mul) -> Any:
    """``a * b``."""
    return _apply(a, b, otherwise) if type(b) is ExactFloat else otherwise(a, b)


def floor_divide(a: Any, b: Any, otherwise: Operation = operator.floordiv) -> Any:
    """``a // b``, which sympy gets wrong for some negative fractions."""
    if type(a) is type(b) is int:
        return otherwise(a, b)
    in_sympy = isinstance(a, Expr) or isinstance(b, Expr)
    if in_sympy and isinstance(a, Rational) and isinstance(b, Rational):
        a = ExactFloat(S(a + 0))
    return _apply(a, b, otherwise)


def modulo(a: Any, b: Any, otherwise: Operation = operator.mod) -> Any:
    """``a % b``."""
    return a % b if type(a) is type(b) is int else floor_divide(a, b, otherwise)


def divide(a: Any, b: Any, otherwise: Operation = operator.truediv) -> Any:
    """``a / b``, which is a fraction for integers.

    >>> divide(1, 3)
    1/3
    """
    if isinstance(a, (Rational, Expr)) and isinstance(b, (Rational, Expr)) and b == 0:
        raise ZeroDivisionError("division by zero")
    if isinstance(a, Integral) and isinstance(b, Integral):
        return ExactFloat(int(a)) / int(b)
    return _apply(a, b, otherwise)


def power(a: Any, n: Any, otherwise: Operation = operator.pow) -> Any:
    """``a ** n``: exact for a negative or fractional n, and refused if it is too long.

    >>> power(2, -1), power(2, 3)
    (1/2, 8)
    """
    if isinstance(a, int) and isinstance(n, int) and n >= 0 and a.bit_length() * n < 10_000:
        return a**n
    if not (isinstance(n, Rational) and isinstance(a, (Rational, Expr))):
        return otherwise(a, n)
    if type(a) is ExactFloat and n.denominator == 1:
        return a**n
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
        root = to_sympy(reader.raised(reader.value(base), reader.value(exponent)))
        return ExactFloat(root) if root.is_Rational else root
    if not exponent.is_Integer:
        return ExactFloat(0) if base == 0 else base**exponent
    return ExactFloat(base) ** n if isinstance(a, Integral) and n < 0 else _apply(a, n, otherwise)


def likelihood(e: Any, psi: Any) -> Any:
    """``e <<< ψ``."""
    if not isinstance(e, Kernel):
        raise UsageError(f"e <<< psi needs a channel on its left, not {e!r:.80}")
    return e.likelihood(psi)


class _Operand:
    """The old value in ``x[i] /= n`` and the like, whose operators work in place."""

    __slots__ = ("_value",)

    def __init__(self, value: Any) -> None:
        self._value = value

    def __add__(self, n: Any) -> Any:
        return add(self._value, n, operator.iadd)

    def __sub__(self, n: Any) -> Any:
        return subtract(self._value, n, operator.isub)

    def __mul__(self, n: Any) -> Any:
        return multiply(self._value, n, operator.imul)

    def __truediv__(self, n: Any) -> Any:
        return divide(self._value, n, operator.itruediv)

    def __floordiv__(self, n: Any) -> Any:
        return floor_divide(self._value, n, operator.ifloordiv)

    def __mod__(self, n: Any) -> Any:
        return modulo(self._value, n, operator.imod)

    def __pow__(self, n: Any) -> Any:
        return power(self._value, n, operator.ipow)


class Holder:
    """Stands for ``x`` in ``x[i] /= n`` and ``x.a **= n``, so that x and i are evaluated once."""

    def __init__(self, held: Any) -> None:
        object.__setattr__(self, "held", held)

    def __getitem__(self, key: Any) -> _Operand:
        return _Operand(_held(self)[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        _held(self)[key] = value

    def __getattribute__(self, name: str) -> _Operand:
        return _Operand(getattr(_held(self), name))

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(_held(self), name, value)


def _held(holder: Holder) -> Any:
    return object.__getattribute__(holder, "held")
