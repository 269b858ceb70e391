"""How the dialect lets sympy's numbers, which the library returns, behave as Python's do."""

from __future__ import annotations

import re
from collections.abc import Callable, Set
from decimal import Decimal
from fractions import Fraction
from types import BuiltinFunctionType
from typing import Any

from sympy import Expr, Float, Rational
from sympy.logic.boolalg import BooleanAtom

from exactprob.shell.operators import floor_divide, power
from exactprob.weights.numbers.exact_floats import ExactFloat

_AS_THEY_ARE = frozenset([int, str, float, bool, ExactFloat])
_SPARE_DIGITS = 40


def comparable(x: Any) -> Any:
    """A side of a comparison: an exact number of any type becomes an ExactFloat."""
    if type(x) in _AS_THEY_ARE:
        return x
    exact = isinstance(x, (Rational, Fraction)) or (isinstance(x, Decimal) and x.is_finite())
    return ExactFloat(x) if exact else x


def equatable(x: Any) -> Any:
    """A side of ``==``. Equal numbers in a set, or among a dict's keys, come to hash alike."""
    if type(x) in _AS_THEY_ARE:
        return x
    if type(x) not in (set, frozenset, dict) or _AS_THEY_ARE.issuperset(map(type, x)):
        return comparable(x)
    keys = list(map(subject, x))
    if len(set(keys)) < len(keys) and type(x) is dict:
        return x
    return dict(zip(keys, x.values(), strict=True)) if type(x) is dict else set(keys)


def truth(verdict: Any) -> Any:
    """The value of a comparison, with sympy's true and false as Python's."""
    return bool(verdict) if isinstance(verdict, BooleanAtom) else verdict


def subject(x: Any) -> Any:
    """The subject of a ``match`` that has decimals in its patterns."""
    return _retyped(x, ExactFloat)


def is_in(x: Any, container: Any) -> bool:
    """``x in container``, whichever exact type the container holds a fraction as."""
    return _as_held(x, container) in container


def item(container: Any, key: Any) -> Any:
    """``container[key]``, whichever exact type a dict holds a fraction as."""
    as_given = type(key) is int or not isinstance(container, dict)
    return container[key if as_given else _as_held(key, container)]


def _as_held(x: Any, container: Any) -> Any:
    if type(x) in (int, str) or not isinstance(container, (Set, dict, list, tuple)):
        return x
    if _retyped(x, Fraction) is x or x in container:
        return x
    others = (_retyped(x, kind) for kind in (ExactFloat, Fraction, Rational))
    return next((other for other in others if other in container), x)


def _retyped(x: Any, kind: Callable[[ExactFloat], object]) -> Any:
    """A fraction, or each one in a tuple, in another type. Anything else is itself."""
    if type(x) is tuple:
        parts = tuple(_retyped(part, kind) for part in x)
        return x if all(new is old for new, old in zip(parts, x, strict=True)) else parts
    number = comparable(x)
    return kind(number) if type(number) is ExactFloat and not number.is_integer() else x


def function(f: Any) -> Any:
    """The dialect's ``pow``, ``round``, ``divmod``, ``format``, ``str.format`` or ``dict.get``.

    Any other function is itself.
    """
    if not isinstance(f, BuiltinFunctionType):
        return f
    if isinstance(f.__self__, str) and f.__name__ == "format":
        return lambda *args, **named: f(
            *map(_field, args), **{name: _field(x) for name, x in named.items()}
        )
    if isinstance(f.__self__, dict) and f.__name__ == "get":
        return lambda key, *default: f(_as_held(key, f.__self__), *default)
    return _BUILT_INS.get(f, f)


def _pow(base: Any, exp: Any, mod: Any = None) -> Any:
    return power(base, exp) if mod is None else pow(base, exp, mod)


def _round(number: Any, ndigits: Any = None) -> Any:
    rounded = round(ExactFloat(number) if isinstance(number, Rational) else number, ndigits)
    return ExactFloat(str(rounded)) if isinstance(rounded, Float) else rounded


_BUILT_INS: dict[object, Callable[..., object]] = {
    pow: _pow,
    round: _round,
    divmod: lambda a, b: floor_divide(a, b, divmod),
    format: lambda value, spec="": format(Formatted(value), spec),
}


def _field(x: Any) -> Any:
    return Formatted(x) if isinstance(x, Expr) else x


class Formatted:
    """A field of a format, so that a sympy number takes a float's formats, such as ``.1%``."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __getattr__(self, name: str) -> Any:
        return getattr(self._value, name)

    def __repr__(self) -> str:
        return repr(self._value)

    def __format__(self, spec: str) -> str:
        value = self._value
        if not isinstance(value, Expr):
            return format(value, spec)
        if value.is_Rational:
            return format(ExactFloat(value), spec)
        if not (value.is_number and re.search(r"\.[0-9]|[eEfFgG%,_]$", spec)):
            return format(str(value), spec)
        if not value.is_real:
            return format(float(value) if value.is_infinite else complex(value), spec)
        places = re.search(r"\.([0-9]+)", spec)
        whole = len(str(int(value))) if spec[-1] in "fF%" else 0
        digits = whole + int(places[1] if places else 0) + _SPARE_DIGITS
        return format(ExactFloat(str(value.evalf(digits, strict=True))), spec)
