"""Weights, labels and kets as plain text that reads back."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import singledispatch
from typing import Any

from sympy import Add, Expr, Mul, Pow, Rational, S, default_sort_key
from sympy.core.exprtools import decompose_power
from sympy.core.function import AppliedUndef
from sympy.printing.str import StrPrinter

from exactprob.notation.expressions import NAME, NOT_FINITE
from exactprob.notation.kets import KEYWORDS
from exactprob.weights.balls.digits import rounded
from exactprob.weights.caches import cached
from exactprob.weights.numbers.exact_floats import ExactFloat
from exactprob.weights.numbers.integers import Scalar, integer_text
from exactprob.weights.numbers.literals import whole_number
from exactprob.weights.scalars.expressions.to_sympy import LongExponent

_as_power = cached(1024)(decompose_power)


@cached(256)
def ordered_terms(expr: Expr) -> list[Expr]:
    """The terms of a sum in sympy's order, but the subtracted ones last, so that it is 1 - p."""
    try:
        terms = _by_powers(expr) or expr.as_ordered_terms()
    except (ValueError, OverflowError):  # that order cannot take very long integers
        terms = expr.args
    return sorted(terms, key=lambda term: _is_negative(term.as_coeff_Mul()[0]))


def _by_powers(expr: Expr) -> list[Expr] | None:
    """sympy's order of three or more terms, where that needs no float of any number in them."""
    terms = Add.make_args(expr)
    factors = [[f for f in Mul.make_args(term) if not f.is_Rational] for term in terms]
    if len(terms) < 3 or any(f.is_number for own in factors for f in own):
        return None
    powers = [dict(map(_as_power, own)) for own in factors]
    bases = sorted({base for own in powers for base in own}, key=default_sort_key)
    keys = [[-own.get(base, 0) for base in bases] for own in powers]
    return [terms[i] for i in sorted(range(len(terms)), key=keys.__getitem__)]


def _is_negative(number: Expr) -> bool:
    return bool(number.p < 0 if number.is_Rational else number.is_negative)


class _Printer(StrPrinter):  # type: ignore[misc]
    """sympy's printer, with integers of any length and only spellings that we read back."""

    def _as_ordered_terms(self, expr: Expr, order: Any = None) -> list[Expr]:
        return ordered_terms(expr)

    def _print_Add(self, expr: Expr, order: Any = None) -> str:
        return _sum_text(expr)

    def _print_Mul(self, expr: Expr) -> str:
        """A number and one factor are in order already, and the key to sort a long sum is slow."""
        plain = len(expr.args) == 2 and expr.args[0].is_Rational and not expr.args[1].is_Number
        if plain and expr.args[0] is not S.One and (sides := _sides(expr.args[1])):
            return _scaled_text(expr.args[0], *sides)
        self._settings["order"] = "none" if plain else None
        return str(super()._print_Mul(expr))

    def _print_Rational(self, expr: Rational) -> str:
        return _fraction(expr.p, expr.q)

    _print_Integer = _print_Rational

    def _print_Symbol(self, expr: Any) -> str:
        name: str = expr.name
        plain = NAME.fullmatch(name) and name.isidentifier() and name.lower() not in NOT_FINITE
        return name if plain or type(expr) is LongExponent else _backticked(name)

    _print_Dummy = _print_Symbol

    def _print_Function(self, expr: Expr) -> str:
        name = expr.func.__name__
        name = _backticked(name) if isinstance(expr, AppliedUndef) else name
        return f"{name}({self.stringify(expr.args, ', ')})"

    def _print_Exp1(self, expr: Expr) -> str:
        return "exp(1)"

    def _print_Pi(self, expr: Expr) -> str:
        return f"{expr}()"

    _print_EulerGamma = _print_GoldenRatio = _print_Catalan = _print_Pi

    def _print_Relational(self, expr: Any) -> str:
        return f"{self._print(expr.lhs)} {expr.rel_op} {self._print(expr.rhs)}"


@cached(1024)  # the entries of a distribution repeat their denominator
def _sum_text(expression: Expr) -> str:
    write, terms = _Printer()._print, ordered_terms(expression)
    first, *others = (f"({write(term)})" if term.is_Add else write(term) for term in terms)
    return " ".join([first, *(f"- {t[1:]}" if t[0] == "-" else f"+ {t}" for t in others)])


@cached(1024)
def _sides(factor: Expr) -> tuple[str, str] | None:
    """What a sum, or a power such as (2/3)**n, puts above and below the line of a product."""
    if factor.is_Add:
        return f"({_sum_text(factor)})", ""
    if not (factor.is_Pow and factor.base.is_Rational and factor.base.p != 1):
        return None
    if factor.exp.is_Symbol:
        return expression_text(factor), ""
    turned = Pow(factor.base, -factor.exp, evaluate=False)
    return ("", expression_text(turned)) if turned.exp.is_Symbol else None


def _scaled_text(number: Rational, above: str, below: str) -> str:
    """A product as sympy writes it, without asking its slow logic for the sign of the number."""
    top, bottom = (_fraction(n, 1) if n > 1 else "" for n in (abs(number.p), number.q))
    text = "-" * (number.p < 0) + ("*".join(filter(None, [top, above])) or "1")
    under = f"({bottom}*{below})" if bottom and below else bottom or below
    return f"{text}/{under}" if under else text


def _backticked(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _fraction(numerator: int, denominator: int) -> str:
    if numerator.bit_length() < 2000 and denominator.bit_length() < 2000:
        return f"{numerator}" if denominator == 1 else f"{numerator}/{denominator}"
    above = integer_text(numerator)
    return above if denominator == 1 else f"{above}/{integer_text(denominator)}"


def expression_text(expression: Any) -> str:
    """A sympy expression or relation as text, however long its integers."""
    if isinstance(expression, Rational):
        return _fraction(expression.p, expression.q)
    return str(_Printer().doprint(expression))


def decimal_text(w: Scalar, places: int) -> str:
    """A number correctly rounded. One that only rounds to 0 or 1 is marked with ≈."""
    places = whole_number(places, "the number of places")
    nearest, exact = rounded(w, places)
    digits = integer_text(abs(nearest)).rjust(places + 1, "0")
    whole, fraction = digits[: len(digits) - places], digits[len(digits) - places :]
    mark = "≈" if not exact and whole in "01" and not fraction.strip("0") else ""
    return f"{mark}{'-' if nearest < 0 else ''}{whole}{'.' if places else ''}{fraction}"


@singledispatch
def nested_text(label: object) -> str | None:
    """The text of a value that stands in braces inside a ket. Such classes register here."""
    return None


def label_text(
    label: Hashable, inner: bool = False, value: Callable[[Any], str] | None = None
) -> str:
    """An outcome as it is written in a ket. ``value`` writes the values in it some other way."""
    if isinstance(label, str):
        return label if label.isidentifier() and label not in KEYWORDS else repr(str(label))
    if isinstance(label, tuple):
        parts = ",".join(label_text(part, True, value) for part in label)
        parts += "," if len(label) == 1 else ""
        return f"({parts})" if inner or not label else parts
    if isinstance(label, ExactFloat) and label.is_short_decimal():
        return repr(label)
    if isinstance(label, (int, Fraction, Rational, ExactFloat)) and not isinstance(label, bool):
        return _fraction(int(label.numerator), int(label.denominator))
    if label is ...:
        return "..."
    if isinstance(label, frozenset):
        return f"set({','.join(sorted(label_text(member, True, value) for member in label))})"
    if isinstance(label, Expr):
        return f"expr({expression_text(label)})"
    if (nested := nested_text(label)) is not None:
        return value(label) if value else f"{{{nested}}}"
    return repr(label if isinstance(label, (bool, float, bytes, type(None))) else str(label))


def coefficient_text(weight: Expr) -> str:
    """A weight as it is written before a ket."""
    text = expression_text(weight)
    return f"({text})" if weight.is_Add or weight.as_coeff_Mul()[0] < S.Zero else text


def ket_text(terms: Iterable[tuple[Hashable, str]]) -> str:
    """A formal sum of labels with their written weights."""
    return " + ".join(f"{weight}|{label_text(label)}>" for label, weight in terms) or "0"


def listing(labels: Sequence[Hashable], most: int = 12) -> str:
    """Some labels, for a message."""
    shown = ", ".join(label_text(label, inner=True)[:80] for label in labels[:most])
    return f"{{{shown}, ... ({len(labels):,} in all)}}" if len(labels) > most else f"{{{shown}}}"
