"""One weight as text and as LaTeX: exact, shortened, or correctly rounded."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from sympy import Expr, S

from exactprob.display.latex.expressions import bracketed, expression_latex
from exactprob.display.latex.measuring import width
from exactprob.display.numerals.shortening import (
    digit_count,
    fraction_digits,
    shorter_forms,
    sprawls,
)
from exactprob.display.style import BOTH, EXACT, Style
from exactprob.display.text import decimal_text, expression_text
from exactprob.errors import ExactProbError, UsageError
from exactprob.notation.expressions import WeightReader
from exactprob.weights.balls.digits import rounded, scientific, sign
from exactprob.weights.numbers.integers import ONE, Scalar, bit_size, integer_text
from exactprob.weights.scalars.expressions.long_roots import LongRoot
from exactprob.weights.scalars.expressions.to_sympy import LongExponent, to_display
from exactprob.weights.scalars.operations import is_constant, is_rational

EASY = 7  # the characters of a fraction that is taken in at a glance, such as 125/216

_LINE = 76  # the digits of the longest integer that text shows in full
_LONGEST_TEXT = 1200  # the characters of one weight in a bounded display
_BESIDE = 4  # ems that a number leaves free on its line
_STAND_IN_PLACES = 10
_TERMINATING = 16  # the most places of a decimal that stands for a fraction
_SMALL = 3  # the zeros after the point from which a stand-in takes a power of ten
_LARGE = 15  # the digits before the point from which a decimal takes a power of ten


class Written(NamedTuple):
    """A weight in one notation. A ``compound`` one needs brackets before a ket."""

    source: str
    exact: bool = True
    compound: bool = False


class Number:
    """A weight to show, from a scalar, a Python number or a sympy expression.

    ``tree`` makes its sympy form, and ``parts`` are those of ``shorter_forms``.
    """

    def __init__(
        self, value: Any, tree: Callable[[], Expr] | None = None, parts: Sequence[Scalar] = ()
    ) -> None:
        self._value, self._tree, self._parts = value, tree, parts

    @cached_property
    def constant(self) -> Scalar | None:
        """The scalar, unless it has symbols or is no finite real number."""
        value = self._value
        if isinstance(value, Expr):
            if not all(type(symbol) is LongExponent for symbol in value.free_symbols):
                return None
            try:
                return WeightReader().weight(
                    expression_text(value) if value.free_symbols else value
                )
            except ExactProbError:
                return None
        is_scalar = type(value).__module__.startswith(("flint", "exactprob.weights"))
        if isinstance(value, float) or not is_scalar:
            value = WeightReader().weight(value)
        return value if is_constant(value) else None

    @cached_property
    def rational(self) -> Scalar | None:
        """The scalar if it is a written-out rational."""
        if isinstance(self._value, Expr) and not self._value.is_Rational:
            return None
        return self.constant if is_rational(self.constant) else None

    @property
    def is_formula(self) -> bool:
        """Whether it is written from its tree, being no plain fraction."""
        return self.rational is None and not sprawls(self.constant)

    @cached_property
    def tree(self) -> Expr:
        """The sympy expression, with long powers left as powers."""
        if isinstance(self._value, Expr):
            return self._value
        if self._tree is not None:
            return self._tree()
        return to_display(self._value if self.constant is None else self.constant)

    def exact(self, style: Style, latex: bool) -> Written:
        """In full if that fits a line; else in a shorter form, or rounded with its digit count."""
        w = self.rational
        if w is None:
            if self.is_formula:
                return _written(self.tree, style, latex, self.constant)
            digits = digit_count(self.constant)
            count = "long powers" if digits is None else f"{digits:,} digits"
            return _stand_in(self.constant, count, style, latex)
        n, d = w.numerator, w.denominator
        if style.terminating and d > 1 and 10**_TERMINATING % d == 0 and abs(w) < 10**_LARGE:
            return Written(decimal_text(w, _TERMINATING).rstrip("0"), compound=n < 0)
        if style.denominator > 1 and n:
            if style.denominator % d:
                raise UsageError(
                    f"{style.denominator} is not a multiple of the denominator of "
                    f"{expression_text(self.tree):.80}: give denominator=True for the least one"
                )
            n, d = n * (style.denominator // d), style.denominator
        if max(abs(n), d).bit_length() * 0.30103 < _room(style, latex) - 1:
            top, minus = integer_text(abs(n)), "-" * (n < 0)
            full = rf"\frac{{{top}}}{{{d}}}" if latex else f"{top}/{d}"
            return Written(minus + (top if d == 1 else full), compound=n < 0)
        return long_fraction(w, w, self._parts, style, latex)

    def decimal(self, style: Style, latex: bool) -> Written:
        """Correctly rounded. Whole numbers and weights with symbols stay exact."""
        w = self.constant
        if w is None or (is_rational(w) and w.denominator == 1):
            return self.exact(replace(style, denominator=False), latex)
        return _decimal(w, style.places, latex)

    def shown(self, style: Style, latex: bool) -> str:
        """Standing alone, in the form that the style asks for."""
        return in_form(
            style, latex, lambda: self.exact(style, latex), lambda: self.decimal(style, latex)
        )

    def __float__(self) -> float:
        if self.constant is None:
            raise UsageError(
                f"{expression_text(self.tree):.80} is no number to draw: use .subs(...) first"
            )
        if not self.constant:
            return 0.0
        if is_rational(self.constant) and bit_size(self.constant) < 1000:
            return int(self.constant.numerator) / int(self.constant.denominator)
        mantissa, exponent = scientific(self.constant, 17)
        return float(f"{mantissa}e{max(min(exponent, 400), -400)}")


def in_form(
    style: Style, latex: bool, exact: Callable[[], Written], decimal: Callable[[], Written]
) -> str:
    """The exact writing, the decimal one with ≈ if it is rounded, or the two equated."""
    if style.form == EXACT:
        return exact().source
    near, about = decimal(), r"\approx" if latex else "≈"
    if style.form == BOTH and (full := exact().source) != near.source:
        return f"{full} {'=' if near.exact else about} {near.source}"
    return near.source if near.exact else f"{about} {near.source}"


def enclosed(weight: Written, style: Style, latex: bool) -> str:
    """A weight as a factor: in brackets if it is compound."""
    if not weight.compound:
        return weight.source
    return bracketed(weight.source, style.width) if latex else f"({weight.source})"


def long_fraction(
    w: Scalar, near: Scalar, parts: Sequence[Scalar], style: Style, latex: bool
) -> Written:
    """A rational that fits no line: in a shorter form, or as ``near``, which rounds alike."""
    most = 3 * (style.width if latex else _room(style, latex))
    for form in shorter_forms(w, parts):
        written = _written(form, style, latex)
        if (width if latex else len)(written.source) < most:
            return written
    return _stand_in(near, f"{fraction_digits(w):,} digits", style, latex)


def _room(style: Style, latex: bool) -> float:
    return 2 * (style.width - _BESIDE) if latex else _LINE


def _stand_in(w: Scalar, count: str, style: Style, latex: bool) -> Written:
    """A marked decimal, with the length of what it stands for."""
    places = _STAND_IN_PLACES if not latex or style.width > 2 * _STAND_IN_PLACES else 4
    write = _scientific if scientific(w, 1)[1] < -_SMALL else _decimal
    near = enclosed(write(w, places, latex), style, latex)
    if latex:
        return Written(rf"\underbrace{{{{\approx}}{near}}}_{{\text{{{count}}}}}")
    return Written(f"≈{near}[{count}]")


def _written(tree: Expr, style: Style, latex: bool, constant: Scalar | None = None) -> Written:
    source = expression_latex(tree, style) if latex else expression_text(tree)
    bounded = style.most is not None or (constant is not None and tree.has(LongRoot))
    if bounded and len(source) > _LONGEST_TEXT * (4 if latex else 1):
        count = f"{len(expression_text(tree) if latex else source):,} characters"
        with suppress(ExactProbError):  # where no digit can be guaranteed, the formula is cut
            if constant is not None:
                return _stand_in(constant, count, style, latex)
        short = rf"\text{{[a formula of {count}]}}" if latex else f"({source[:200]} ...)[{count}]"
        return Written(short)
    negative = tree.as_coeff_Mul()[0] < S.Zero
    return Written(source, compound=bool(tree.is_Add or negative or r"\big/" in source))


def _decimal(w: Scalar, places: int, latex: bool) -> Written:
    """Rounded, except that what would round to 0 or 1 shows how far it is from there."""
    digits = max(min(places, _STAND_IN_PLACES), 2)
    if abs(w) >= 10**_LARGE if is_rational(w) else scientific(w, 1)[1] >= _LARGE:
        return _scientific(w, digits, latex)
    nearest, exact = rounded(w, places)
    if exact or nearest not in (0, 10**places):
        return Written(decimal_text(w, places).lstrip("≈"), exact, nearest < 0)
    if nearest == 0:
        return _scientific(w, digits, latex)
    side = sign(w - ONE)
    gap = _scientific((w - ONE) * side, digits, latex)
    return Written(f"1 {'+' if side > 0 else '-'} {gap.source}", gap.exact, True)


def _scientific(w: Scalar, digits: int, latex: bool) -> Written:
    mantissa, exponent = scientific(w, digits)
    exact = is_rational(w) and rounded(w, -exponent)[1]
    figures = str(abs(mantissa))
    head = f"{'-' * (mantissa < 0)}{figures[0]}.{figures[1:]}"
    power = integer_text(exponent + digits - 1)
    source = rf"{head}{{\times}}10^{{{power}}}" if latex else f"{head}e{power}"
    return Written(source, exact, mantissa < 0)
