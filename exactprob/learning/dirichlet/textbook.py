"""Beliefs in textbook notation: Beta(9, 6), Dirichlet(1, 2, 3) and weighted sums of them."""

from __future__ import annotations

from exactprob.display.elements.events import BESIDE, FOLLOWS, applied, upright
from exactprob.display.elements.kets import Kets, kept, left_out
from exactprob.display.elements.unworked import Sum, Term
from exactprob.display.style import Style
from exactprob.display.views import DOTS, Formula, Inline, Label, Tex, listed
from exactprob.spaces.space import Space


def drawn_as(name: str | None, space: Space) -> Inline | None:
    """``θ_H ~``, which tells what each parameter is for. True and False need no telling."""
    if name:
        return Formula(Tex(name), FOLLOWS)
    if repr(space.labels) == "(True, False)":
        return None
    shown, skipped = kept(space[:1] if len(space) == 2 else space.labels, 12)
    chances: list[Inline] = [Formula(Tex(r"\theta_{", "θ_"), Label(x), Tex("}", "")) for x in shown]
    chances[-1:-1] = [DOTS] * bool(skipped)
    return Formula(applied(Tex(""), *chances) if chances[1:] else chances[0], FOLLOWS)


def with_parameters(counts: Kets, style: Style) -> Inline:
    """A Dirichlet by its pseudo-counts, in the order of its outcomes."""
    shown, skipped = kept(range(len(counts.labels)), style.most)
    parameters: list[Inline] = [counts.weight(i) for i in shown]
    parameters[-1:-1] = [left_out(skipped)] * bool(skipped)
    return applied(upright("Beta" if len(counts.labels) == 2 else "Dirichlet"), listed(parameters))


def mixed(parts: Kets) -> Inline:
    """Dirichlets with their weights, as a sum."""

    def term(i: int) -> Term:
        w = parts.weight(i)
        return Term(applied(Tex(""), w) if w.is_formula else w, BESIDE, Label(parts.labels[i]))

    return Sum(range(len(parts.labels)), term)
