"""sympy values that print although they hold an integer past Python's limit of 4,300 digits.

Such a value is of a subclass that differs from sympy's own class only in how it prints.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from sympy import Add, Basic, Expr, Integer, Mul, Pow, Rational, Symbol

from exactprob.weights.caches import cached
from exactprob.weights.numbers.integers import integer_text, parse_integer

LONG = 10**4300


class _Digits(Symbol):  # type: ignore[misc]
    """Stands for a long integer while it is printed."""

    __slots__ = ()

    def _sympyrepr(self, printer: object) -> str:
        return f"Integer({parse_integer(self.name):#x})"  # Python reads any length of hexadecimal


class _Alias(type):
    """A subclass that compares equal to its base, since sympy compares the classes of terms."""

    def __eq__(cls, other: object) -> bool:
        return other is cls or other is cls.__base__

    def __hash__(cls) -> int:
        return hash(cls.__base__)


def _plain(e: Expr) -> Expr:
    return _recast(e, e.func)


def _recast(e: Expr, kind: type[Expr]) -> Expr:
    made = Expr.__new__(kind, *e.args)
    if e.is_Integer:
        made.p = e.p
    elif e.is_Rational:
        made.p, made.q = e.p, e.q
    else:
        made.is_commutative = e.is_commutative
    return made


def _printed(e: Expr, printer: Any, **options: object) -> object:
    def spelt(n: int) -> Expr:
        return Integer(n) if abs(n) < LONG else _Digits(integer_text(abs(n))) * (1 if n > 0 else -1)

    try:
        return printer._print(_plain(e), **options)
    except (ValueError, OverflowError):
        digits = {r: spelt(r.p) / spelt(r.q) for r in e.atoms(Rational) if _holds_long(r)}
        return printer._print(_plain(e).xreplace(digits), **options)


def _operator(name: str) -> Callable[..., object]:
    def method(e: Expr, *others: object) -> object:
        result = getattr(_plain(e), name)(*others)
        return printable(result) if isinstance(result, Expr) else result

    return method


def _printing(kind: type[Expr]) -> type[Expr]:
    operators = "add", "sub", "mul", "truediv", "floordiv", "mod", "pow"
    binary = [f"__{side}{name}__" for name in operators for side in ("", "r")]
    members = {
        "__slots__": (),
        "func": property(lambda e: kind),
        "__reduce_ex__": lambda e, protocol: (printable, (_plain(e),)),
        **dict.fromkeys(("_sympystr", "_sympyrepr", "_latex", "_pretty"), _printed),
        **{name: _operator(name) for name in (*binary, "__neg__", "__abs__", "subs")},
    }
    return _Alias(kind.__name__, (kind,), members)


_PRINTING = {kind: _printing(kind) for kind in (Integer, Rational, Add, Mul, Pow)}


def _holds_long(e: Basic) -> bool:
    if e.is_Rational:
        return not -LONG < e.p < LONG > e.q
    return _sum_holds_long(e) if e.is_Add else any(map(_holds_long, e.args))


@cached(16)  # the entries of a distribution repeat their denominator
def _sum_holds_long(e: Add) -> bool:
    return any(map(_holds_long, e.args))


def printable(e: Expr) -> Expr:
    """An equal expression that sympy's printers take, however long its integers.

    >>> len(str(printable(Integer(10) ** 5000)))
    5001
    """
    if not _holds_long(e):
        return e
    if type(e) in _PRINTING:
        return _recast(e, _PRINTING[type(e)])
    return Basic.__new__(type(e), *map(printable, e.args))
