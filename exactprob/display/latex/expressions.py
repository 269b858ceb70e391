"""Symbols and sympy expressions as LaTeX that ``measuring.broken`` can fit to a line."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

from sympy import Expr, Rational, S, Symbol
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter

from exactprob.display.latex.escaping import MATH, cut, is_greek, is_right_to_left, text_latex
from exactprob.display.latex.measuring import width
from exactprob.display.numerals.shortening import as_powers
from exactprob.display.style import PLAIN, Style
from exactprob.display.text import ordered_terms
from exactprob.weights.caches import cached
from exactprob.weights.numbers.integers import integer_text
from exactprob.weights.scalars.expressions.to_sympy import LongExponent

_GREEK = {tex[1:] for c, tex in MATH.items() if c.isalpha() and tex[1:].isalpha()}
_INDEXED = re.compile(r"([^\W\d_]+)(?:_?([0-9]+)|_([^\W_]+)|_\{([\w,]+)\})")
_BARE = re.compile(r"\d+|(\\[A-Za-z]+|[A-Za-z])(_\{[^{}]*\})?|\\textit\{\w*\}")
_UNBROKEN = 8  # ems of text in one piece
_LONGEST_INDEXED = 16
_MARGIN = 3.5  # ems beside a fraction, for an indent and a sign
_CUTS: Sequence[Callable[[str], list[str]]] = (
    re.compile(r"\S+\s*|\s+").findall,
    re.compile(r"[^!-/:-@\[-^`{-~]+[!-/:-@\[-^`{-~]?|.").findall,  # after punctuation
    lambda word: cut(word, 5),
    lambda word: cut(word, 1),
)
_RELATIONS = {"==": "=", "!=": r"\neq", ">=": r"\geq", "<=": r"\leq"}


def words_latex(text: str, command: str = "text") -> str:
    r"""Text inside mathematics, in pieces between which a line may break.

    >>> print(words_latex("R&D"))
    \text{R\&D}
    """
    text, greek = unicodedata.normalize("NFC", text), is_greek(text)

    def pieces(part: str, cuts: Sequence[Callable[[str], list[str]]]) -> str:
        tex = rf"\{command}{{{text_latex(part, greek)}}}"
        room = _UNBROKEN if tex.isascii() else 2 * _UNBROKEN  # other scripts are measured amply
        if not cuts or (len(part) <= 3 * _UNBROKEN and width(tex) <= room):
            return tex
        return "".join(pieces(piece, cuts[1:]) for piece in cuts[0](part))

    turn = next((i for i, c in enumerate(text) if is_right_to_left(c)), None)
    if turn is None:
        return pieces(text, _CUTS)
    # Pieces stand from left to right, and babel reverses what precedes the turn in the same piece.
    return (pieces(text[:turn], _CUTS) if turn else "") + pieces(text[turn:], ())


def letter_latex(text: str) -> str | None:
    """A single Latin or Greek letter, as mathematics writes it."""
    if len(text) != 1 or not text.isalpha():
        return None
    return text if text.isascii() else MATH.get(text)


@cached(4096)
def symbol_latex(name: str) -> str:
    r"""A symbol's name. Greek names and one index are typeset, and the rest is as typed.

    >>> print(*map(symbol_latex, ["theta_1", "local", "_w"]))
    \theta_{1} \textit{local} \textit{\_w}
    """
    if letter := _letter(name):
        return letter
    indexed = _INDEXED.fullmatch(name.removeprefix("\\"))
    if indexed and len(name) <= _LONGEST_INDEXED and (letter := _letter(indexed[1])):
        index = indexed[2] or indexed[3] or indexed[4]
        bare = re.fullmatch("[0-9,]+", index) and index
        return f"{letter}_{{{bare or _letter(index) or words_latex(index)}}}"
    return words_latex(name, "textit")


def _letter(name: str) -> str | None:
    name = name.removeprefix("\\") if name[1:] in _GREEK else name
    return rf"\{name}" if name in _GREEK else letter_latex(name)


def bracketed(tex: str, room: float) -> str:
    """In parentheses, which grow with a fraction unless a line may have to break inside."""
    if r"\frac" not in tex and r"\sum" not in tex and r"\prod" not in tex:
        return f"({tex})"
    return rf"\left({tex}\right)" if width(tex) < room / 2 else rf"\bigl({tex}\bigr)"


def fraction_latex(above: str, below: str, room: float) -> str:
    """A stacked fraction, or with a slash if that is too wide for a line."""
    if max(width(above), width(below)) <= room - _MARGIN:
        return rf"\frac{{{above}}}{{{below}}}"
    above, below = (side if side.isalnum() else rf"\bigl({side}\bigr)" for side in (above, below))
    return rf"{above} \big/ {below}"


def power_latex(base: str, exponent: str, room: float) -> str:
    """A power. An exponent too wide to raise follows an arrow."""
    base = base if _BARE.fullmatch(base) else bracketed(base, room)
    exponent = re.sub(r"^\\frac\{(\d+)\}\{(\d+)\}$", r"\1/\2", exponent)
    if width(exponent) > room / 2:
        return rf"{base} \mathbin{{\uparrow}} \bigl({exponent}\bigr)"
    return f"{base}^{{{exponent}}}"


class Printer(LatexPrinter):  # type: ignore[misc]
    """sympy's printer, with names kept as text and no unbreakable part wider than a line."""

    def __init__(self, style: Style) -> None:
        super().__init__()
        self.style = style

    def _print_Rational(self, expr: Rational) -> str:
        sign, above = "-" if expr.p < 0 else "", self._whole(abs(expr.p))
        if expr.q == 1:
            return sign + above
        return sign + fraction_latex(above, self._whole(expr.q), self.style.width)

    def _whole(self, n: int) -> str:
        digits = integer_text(n)
        short = as_powers(n) if len(digits) > 2 * self.style.width else None
        return digits if short is None or short.is_Integer else str(self._print(short))

    def _print_Symbol(self, expr: Symbol, style: str = "plain") -> str:
        if type(expr) is LongExponent:
            return str(expr.name)
        return self.style.labels.get(expr) or symbol_latex(expr.name)

    _print_Dummy = _print_Symbol

    def _print_Add(self, expr: Expr, order: Any = None) -> str:
        return _sum_latex(self, expr)

    def _print_Mul(self, expr: Expr) -> str:
        number, factors = expr.as_coeff_mul()
        above = [Rational(abs(number.p))] if abs(number.p) != 1 else []
        below = [Rational(number.q)] if number.q != 1 else []
        for factor in sorted(factors, key=_place_in_product):
            base, exponent = factor.args if factor.is_Pow else (factor, S.One)
            if exponent.as_coeff_Mul()[0].is_negative:
                below.append((base, -exponent))
            else:
                above.append((base, exponent))
        sign = "-" if number.p < 0 else ""
        if not below:
            return sign + self._product(above, alone=not sign)
        return sign + fraction_latex(self._product(above), self._product(below), self.style.width)

    _print_Pow = _print_Mul

    def _product(self, factors: list[Any], alone: bool = True) -> str:
        tex = ""
        for factor in factors:
            base, exponent = factor if isinstance(factor, tuple) else (factor, S.One)
            if exponent is not S.One:
                written = self._power(base, exponent)
            elif base.is_Add and not (alone and len(factors) == 1):
                written = bracketed(self._print(base), self.style.width)
            else:
                written = self._print(base)
            if tex and (written[0].isdigit() or written.startswith(r"\frac")):
                tex += r" \cdot "
            elif tex:
                tex += r"\," if r"\textit" in tex or r"\textit" in written else " "
            tex += written
        return tex or "1"

    def _power(self, base: Expr, exponent: Expr) -> str:
        room, tex = self.style.width, self._print(base)
        if exponent is S.Half and width(tex) < room / 2:
            return rf"\sqrt{{{tex}}}"
        return power_latex(tex, self._print(exponent), room)

    def _print_Function(self, expr: Expr, exp: Any = None) -> str:
        name, room = expr.func.__name__, self.style.width
        if not isinstance(expr, AppliedUndef) and name not in ("exp", "log", "sin", "cos", "tan"):
            return str(super()._print_Function(expr, exp))
        head = symbol_latex(name) if isinstance(expr, AppliedUndef) else rf"\{name}"
        return head + bracketed(", ".join(map(self._print, expr.args)), room)

    _print_log = _print_ExpBase = _print_Function

    def _print_Relational(self, expr: Any) -> str:
        relation = _RELATIONS.get(expr.rel_op, expr.rel_op)
        return f"{self._print(expr.lhs)} {relation} {self._print(expr.rhs)}"


@cached(16)
def _printer(room: float, labels: frozenset[tuple[Any, str]]) -> Printer:
    return Printer(Style(width=room, labels=dict(labels)))


@cached(256)  # the entries of a table repeat their denominators
def _sum_latex(printer: Printer, expr: Expr) -> str:
    first, *rest = (str(printer._print(term)) for term in ordered_terms(expr))
    return first + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in rest)


def _place_in_product(factor: Expr) -> tuple[int, Any]:
    base = factor.base if factor.is_Pow else factor
    if base.is_Rational:
        return 0, base
    return (
        (1, base.name)
        if base.is_Symbol
        else (4 if base.is_Function else 2 + base.is_Add, len(base.args))
    )


def expression_latex(expression: Any, style: Style = PLAIN) -> str:
    r"""A sympy expression or relation, however long its integers.

    >>> from sympy.abc import h, p
    >>> print(expression_latex(p**h * (1 - p) / 2))
    \frac{p^{h} (1 - p)}{2}
    """
    return str(_printer(style.width, frozenset(style.labels.items()))._print(expression))
