"""Side conditions, alone and under the value that assumes them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from exactprob.display.displayable import Displayable
from exactprob.display.elements.kets import kept, more
from exactprob.display.elements.prose import Paragraph, Stack
from exactprob.display.style import BOUNDED, Style
from exactprob.display.views import Exactly, Formula, Inline, Tex, View

_SIGNS = {">=": r"\geq", "!=": r"\neq", "<=": r"\leq", "==": "="}


class SideConditions(tuple[Any, ...], Displayable):
    r"""A tuple of sympy relations that can be typeset.

    >>> from sympy import Ne, Symbol
    >>> conditions = SideConditions([Symbol("p") >= 0, Ne(Symbol("q"), 0)])
    >>> print(conditions.latex(), conditions.text(), sep="\n")
    p \geq 0,\quad q \neq 0
    p >= 0, q != 0
    """

    __slots__ = ()

    def _view(self, style: Style) -> Inline:
        return _Listed(self)

    def text(self) -> str:
        """One line of bounded length, which is empty if nothing is assumed."""
        return _Listed(self).text(BOUNDED) if self else ""


class _Listed(Inline):
    """Relations with commas between them, exact in any style."""

    def __init__(self, relations: Iterable[Any]) -> None:
        self.relations = tuple(relations)

    def _formula(self, style: Style) -> Inline:
        shown, skipped = kept(self.relations, style.most)
        items: list[Any] = [
            Formula(r.lhs, Tex(f" {_SIGNS.get(r.rel_op, r.rel_op)} ", f" {r.rel_op} "), r.rhs)
            if getattr(r, "is_Relational", False)
            else r
            for r in shown
        ]
        if skipped:
            items.insert(-1, more(skipped))
        parts = [part for item in items for part in (Tex(r",\quad ", ", "), item)]
        return Formula(*parts[1:] or ["no conditions"])

    def tex(self, style: Style) -> str:
        return Exactly(self._formula(style)).tex(style)

    def text(self, style: Style) -> str:
        return Exactly(self._formula(style)).text(style)


class Provided(Stack):
    """A view, and under it the relations that it assumes if there are any."""

    def __init__(self, view: View, relations: Iterable[Any]) -> None:
        listed = _Listed(relations)
        super().__init__(view, Paragraph("provided ", listed) if listed.relations else None)
        self.is_math = view.is_math

    def math(self, style: Style) -> str:
        return super().math(style) if self.views[1:] else self.views[0].math(style)
