"""Beliefs in textbook notation: Beta(9, 6), Dirichlet(1, 2, 3) and weighted sums of them."""

from __future__ import annotations

from exactprob.display.elements.events import BESIDE, FOLLOWS, applied, upright
from exactprob.display.elements.kets import Kets, Mapped, abridged
from exactprob.display.elements.unworked import Sum, Term
from exactprob.display.style import Style
from exactprob.display.views import Formula, Inline, Label, Tex, listed
from exactprob.spaces.space import Space


def drawn_as(name: str | None, space: Space) -> Inline | None:
    """``θ_H ~``, which tells what each parameter is for. True and False need no telling."""
    if name:
        return Formula(Tex(name), FOLLOWS)
    if repr(space.labels) == "(True, False)":
        return None
    shown = space[:1] if len(space) == 2 else space.labels
    chances = abridged([Formula(Tex(r"\theta_{", "θ_"), Label(x), Tex("}", "")) for x in shown], 12)
    return Formula(applied(Tex(""), *chances) if chances[1:] else chances[0], FOLLOWS)


def with_parameters(counts: Kets, style: Style) -> Inline:
    """A Dirichlet by its pseudo-counts, in the order of its outcomes."""
    parameters = abridged(Mapped(range(len(counts.labels)), counts.weight), style.most)
    return applied(upright("Beta" if len(counts.labels) == 2 else "Dirichlet"), listed(parameters))


def mixed(parts: Kets) -> Inline:
    """Dirichlets with their weights, as a sum."""

    def term(i: int) -> Term:
        w = parts.weight(i)
        return Term(applied(Tex(""), w) if w.is_formula else w, BESIDE, Label(parts.labels[i]))

    return Sum(range(len(parts.labels)), term)
