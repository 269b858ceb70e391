"""Side conditions, alone and under the value that assumes them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from sympy import Add, Expr, S

from exactprob.display.displayable import Displayable
from exactprob.display.elements.kets import kept, more
from exactprob.display.elements.prose import Note, Stack
from exactprob.display.style import BOUNDED, Style
from exactprob.display.views import Exactly, Formula, Inline, Tex, View
from exactprob.weights.conditions.substitution import wholeness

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

    def __repr__(self) -> str:
        return f"({self.text()})"

    def text(self, **options: Any) -> str:
        """One line of bounded length, which is empty if nothing is assumed."""
        return _Listed(self).text(BOUNDED.but(**options)) if self else ""


class _Listed(Inline):
    """Relations with commas between them, exact in any style."""

    def __init__(self, relations: Iterable[Any]) -> None:
        self.relations = tuple(relations)

    def _formula(self, style: Style) -> Inline:
        items: list[Any]
        shown, skipped = kept(_chains(self.relations), style.most)
        items = [Formula(*chain) for chain in shown]
        if skipped:
            items.insert(-1, more(skipped))
        parts = [part for item in items for part in (Tex(r",\quad ", ", "), item)]
        return Formula(*parts[1:] or ["no conditions"])

    def tex(self, style: Style) -> str:
        return Exactly(self._formula(style)).tex(style)

    def text(self, style: Style) -> str:
        return Exactly(self._formula(style)).text(style)


def _sign(operator: str) -> Tex:
    return Tex(f" {_SIGNS.get(operator, operator)} ", f" {operator} ")


def _chains(relations: Iterable[Any]) -> list[list[Any]]:
    """The parts of each relation as it is read: p ≥ 0 and 1 - p ≥ 0 are one, 0 ≤ p ≤ 1."""
    chains: list[list[Any]] = []
    bounds: dict[tuple[Expr, bool], tuple[int, Expr]] = {}  # by term, and whether from below
    for r in relations:
        if not getattr(r, "is_Relational", False):
            chains.append([r])
        elif r.rhs == 0 and (whole := wholeness(r.rel_op, r.lhs)):
            n, words = whole
            chains.append([n, Tex(rf"\text{{ {words}}}", f" {words}")])
        elif r.rel_op != ">=" or r.rhs != 0:
            chains.append([r.lhs, _sign(r.rel_op), r.rhs])
        else:
            term, is_low, bound = _bound(r.lhs)
            place, other = bounds.pop((term, not is_low), (None, None))
            if place is None:
                bounds[term, is_low] = len(chains), bound
                chains.append([term, _sign(">=" if is_low else "<="), bound])
            else:
                low, high = (bound, other) if is_low else (other, bound)
                chains[place] = [low, _sign("<="), term, _sign("<="), high]
    return chains


def _bound(e: Expr) -> tuple[Expr, bool, Expr]:
    """``e >= 0`` as a term, whether it is bounded from below, and the bound."""
    constant, terms = e.as_coeff_add()
    if constant > 0 and terms and all(term.as_coeff_Mul()[0] < 0 for term in terms):
        return Add(*(-term for term in terms)), False, constant
    return (Add(*terms), True, -constant) if constant < 0 else (e, True, S.Zero)


class Provided(Stack):
    """A view, and under it the relations that it assumes if there are any."""

    def __init__(self, view: View, relations: Iterable[Any], words: str = "provided ") -> None:
        self.view, self.relations = view, tuple(relations)
        super().__init__(view, Note(words, _Listed(self.relations)) if self.relations else None)
        self.is_math = view.is_math

    def math(self, style: Style) -> str:
        return super().math(style) if self.views[1:] else self.views[0].math(style)
