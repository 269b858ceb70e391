"""Sums, products, powers and quotients of weights, shown as they stand before being worked out."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from exactprob.display.elements.kets import kept, left_out
from exactprob.display.latex.expressions import fraction_latex, power_latex
from exactprob.display.numerals.numbers import Written, enclosed
from exactprob.display.style import Style
from exactprob.display.views import Formula, Inline, Weight

_ATOM = re.compile(r"\\?[\w.]+")
_FRACTION = re.compile(r"^\\frac\{(\d+)\}\{(\d+)\}$")


class Arithmetic(Weight):
    """An operation on weights. It is never rounded, so that it equals its result."""

    def __init__(self) -> None:
        super().__init__(None)

    constant = rational = None
    is_formula = False

    def decimal(self, style: Style, latex: bool) -> Written:
        return self.exact(style, latex)


class Term(Arithmetic):
    """Any mathematics, such as P(x), where a weight can stand."""

    def __init__(self, *parts: Any) -> None:
        super().__init__()
        self.formula = Formula(*parts)

    def exact(self, style: Style, latex: bool) -> Written:
        return Written(self.formula.tex(style) if latex else self.formula.text(style))


class Sum(Arithmetic):
    """A term for each item, made only when it is shown."""

    _empty = "0"

    def __init__(self, items: Sequence[Any], term: Callable[[Any], Weight] = lambda w: w) -> None:
        super().__init__()
        self.items, self.term = items, term

    def exact(self, style: Style, latex: bool) -> Written:
        shown, skipped = kept(self.items, style.most)
        terms = [self.term(item).exact(style, latex) for item in shown]
        if skipped:
            terms.insert(-1, Written(left_out(skipped).written(latex)))
        if len(terms) < 2:
            return terms[0] if terms else Written(self._empty)
        return self._joined(terms, style, latex)

    def _joined(self, terms: list[Written], style: Style, latex: bool) -> Written:
        return Written(" + ".join(term.source for term in terms), compound=True)


class Product(Sum):
    """A factor for each item."""

    _empty = "1"

    def _joined(self, terms: list[Written], style: Style, latex: bool) -> Written:
        factors = (enclosed(term, style, latex) for term in terms)
        return Written((r" \cdot " if latex else " * ").join(factors))


class Power(Arithmetic):
    """``base ** exponent``."""

    def __init__(self, base: Weight, exponent: Weight) -> None:
        super().__init__()
        self.base, self.exponent = base, exponent

    def exact(self, style: Style, latex: bool) -> Written:
        base, exponent = (w.exact(style, latex).source for w in (self.base, self.exponent))
        if latex:
            return Written(power_latex(base, exponent, style.width))
        return Written(f"{_operand(base)}**{_operand(exponent)}")


class Quotient(Arithmetic):
    """``above / below``."""

    def __init__(self, above: Weight, below: Weight) -> None:
        super().__init__()
        self.above, self.below = above, below

    def exact(self, style: Style, latex: bool) -> Written:
        above, below = (w.exact(style, latex).source for w in (self.above, self.below))
        if latex:
            if style.is_textbook:
                above, below = (_FRACTION.sub(r"\1/\2", side) for side in (above, below))
            tex = fraction_latex(above, below, style.width)
            return Written(tex, compound=not tex.startswith(r"\frac"))
        return Written(f"{_operand(above)}/{_operand(below)}")


class Over(Quotient):
    """A quotient of formulas. In text, the lower one is in brackets unless it is ``single``.

    If the lower one is too wide for a stacked fraction, a ``shorter`` one stands for it.
    """

    def __init__(
        self, above: Inline, below: Inline, single: bool = False, shorter: Inline | None = None
    ) -> None:
        super().__init__(Term(above), Term(below))
        self.shorter = Over(above, shorter) if shorter else None
        self.pattern = "{} / {}" if single else "{} / ({})"

    def exact(self, style: Style, latex: bool) -> Written:
        if latex:
            full = super().exact(style, latex)
            return self.shorter.exact(style, latex) if self.shorter and full.compound else full
        return Written(self.pattern.format(self.above.text(style), self.below.text(style)))


def _operand(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"
