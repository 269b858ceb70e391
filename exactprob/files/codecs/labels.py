"""Python's own types, as outcomes and as containers of results."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from exactprob.files.codecs import register, register_parts
from exactprob.files.saved_expressions import expect
from exactprob.spaces.space import in_order
from exactprob.weights.numbers.exact_floats import ExactFloat, exact_if_readable
from exactprob.weights.numbers.integers import integer_text, parse_integer


def _as_text(kind: type, write: Callable[[Any], str], read: Callable[[str], Any]) -> None:
    register(
        kind.__name__,
        kind,
        lambda value, _: {"text": write(value)},
        lambda record, _: read(expect(record["text"], str)),
    )


def _as_items(kind: type, items: Callable[[Any], Any]) -> None:
    register_parts(
        kind.__name__,
        kind,
        lambda value: {"items": tuple(items(value))},
        lambda items: kind(expect(items, tuple)),
    )


def _float(text: str) -> float:
    """A saved float. It adds exactly if it is a short decimal."""
    number = exact_if_readable(float(text))
    return number if repr(number) == text else float(text)


def _fraction(numerator: int, denominator: int) -> Fraction | ExactFloat:
    number = Fraction(expect(numerator, int), expect(denominator, int))
    return ExactFloat(number) if denominator < 0 else number


def exact_float_as_saved(x: ExactFloat) -> tuple[str, dict[str, str | int]]:
    """The type and the fields of its record. A negative denominator tells it from a Fraction."""
    if x.is_short_decimal():
        return "float", {"text": repr(x)}
    return "Fraction", {"numerator": -x.numerator, "denominator": -x.denominator}


_as_text(int, integer_text, parse_integer)  # only those that a double cannot hold
_as_text(float, repr, _float)
_as_text(complex, repr, complex)
_as_text(Decimal, str, Decimal)
_as_text(bytes, bytes.hex, bytes.fromhex)
for _kind in date, time, datetime:
    _as_text(_kind, _kind.isoformat, _kind.fromisoformat)

_as_items(list, iter)
_as_items(dict, dict.items)
_as_items(set, in_order)
_as_items(frozenset, in_order)

register_parts(
    "Fraction",
    Fraction,
    lambda r: {"numerator": r.numerator, "denominator": r.denominator},
    _fraction,
)
register_parts(
    "timedelta",
    timedelta,
    lambda span: {"microseconds": span // timedelta(microseconds=1)},
    lambda microseconds: timedelta(microseconds=expect(microseconds, int)),
)
