"""The paper's definitions with the numbers put in.

Each function gives the chains of equalities for one operation. A chain's last line is what the
library's own operation returned, and the lines before it are made of its operands' weights.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from sympy import Expr, Piecewise

from exactprob.core import internal
from exactprob.core.channels import Channel, Kernel
from exactprob.core.multisets import Distribution
from exactprob.core.presenting import row_pairs
from exactprob.core.tabulating import weights_of
from exactprob.core.weighted import Weighted
from exactprob.display.elements.derivations import Equations
from exactprob.display.elements.kets import Kets
from exactprob.display.elements.prose import Paragraph
from exactprob.display.elements.unworked import Power, Product, Quotient, Sum
from exactprob.display.style import PLAIN, Style
from exactprob.display.views import Exactly, Formula, Inline, Label, Tex, View, Weight, inline
from exactprob.learning.learners import flrn
from exactprob.spaces.space import Space

MOST_TERMS = 12  # of a sum, and the chains of a part, in a working that is elided

_SPELLINGS = {
    "π": r"\pi ",
    "σ": r"\sigma ",
    "∣": r"\mid",
    "ω": r"\omega ",
    "υ": r"\upsilon ",
    "φ": r"\phi ",
    "ψ": r"\psi ",
    "ℓ": r"\ell ",
    "≫": r"\gg",
    "≪": r"\ll",
    "⋘": r"\lll",
    "⊨": r"\models",
    "∘": r"\circ",
    "†": r"^\dagger",
    "Σ": r"\sum",
    "Π": r"\prod",
    "·": r"\cdot",
    ">": r"\rangle",
    "[": r"\Bigl(",
    "]": r"\Bigr)",
    "⟦": r"\frac{",
    "÷": "}{",
    "⟧": "}",
}
_PLAIN = {"∣": "|", "⟦": "", "÷": "/", "⟧": "", "{": "(", "}": ")", "[": "(", "]": ")"}


def formula(notation: str) -> Tex:
    """The paper's notation, from text in which ``⟦a ÷ b⟧`` is a fraction and ``[a]`` is tall."""
    tex, plain = (notation.translate(str.maketrans(table)) for table in (_SPELLINGS, _PLAIN))
    return Tex(re.sub(r" (?=[ ()_|,}]|$)", "", tex), plain)


def sentence(words: str) -> Paragraph:
    """Our own words, in which a ``formula`` stands between dollars."""
    return Paragraph(*(formula(s) if k % 2 else s for k, s in enumerate(words.split("$"))))


def _grouped(name: str) -> str:
    return f"({name})" if " " in name else name


class Chain(NamedTuple):
    """A quantity, the definitions that it unfolds to, their numbers, and its value.

    An equation has no value. A ``final`` value is a result, which the style may round.
    """

    left: Inline
    definitions: Sequence[tuple[str | Inline, Any]]
    numbers: list[Inline]
    value: Any
    final: bool = False

    @property
    def is_defined(self) -> bool:
        """Whether there is anything on the right."""
        return self.value is not None or bool(self.definitions)

    @property
    def cites(self) -> bool:
        """Whether a reason is one of the paper's equation numbers."""
        return any(inline(reason).text(PLAIN).startswith("by (") for _, reason in self.definitions)


Part = tuple[str | View, Sequence[Chain]]  # some words, and the chains that follow them


class Working(NamedTuple):
    """An explanation in one notation. ``most`` bounds its sums and its parts.

    If ``name=`` can name a random variable of it, ``taken`` has the letters that mean other things.
    """

    given: Callable[[Style], Sequence[View]]
    parts: Sequence[Part]
    most: int | None = None
    taken: Sequence[object] | None = None


class Named(NamedTuple):
    """A value, and what the formulas call it."""

    name: Any
    value: Any

    def at(self, variable: str) -> str:
        """The notation for its weight or row at a variable."""
        return f"{_grouped(self.name)}({variable})"

    @property
    def weight(self) -> Callable[[int], Weight]:
        """Its weights by position."""
        return weights_of(internal.weights(self.value), isinstance(self.value, Distribution))

    @property
    def support(self) -> list[int]:
        """The positions where it has weight."""
        return sorted(internal.weights(self.value).entries)

    @property
    def entry(self) -> Callable[[int, int], Weight]:
        """The weights of a channel, by row and column."""
        totals_one = isinstance(self.value, Channel)
        row = cache(lambda i: weights_of(internal.matrix(self.value).row(i), totals_one))
        return lambda i, j: row(i)(j)


def in_kets(given: Sequence[Named], chains: Sequence[Chain], most: int | None = None) -> Working:
    """Chains that start from an equation for each value, or for each row of a channel."""

    def equations(style: Style) -> list[View]:
        style = style.but(most=style.most or (most and 4 * most))
        pairs: list[tuple[Any, Any]] = []
        for name, value in given:
            left = formula(name) if isinstance(name, str) else name
            if isinstance(value, Kernel):
                pairs += row_pairs(value.domain, internal.shown_rows(value).kets, style, left)
            elif isinstance(value, Weighted):
                pairs.append((left, internal.shown_kets(value).kets(True).at_most(style.most)))
            else:
                pairs.append((left, value))
        return [Equations((left, Exactly(right)) for left, right in pairs)]

    return Working(equations, [("we have", chains)], most)


def shown(result: Expr) -> Weight:
    """A scalar result without its guard, as the conditions stand under the derivation."""
    is_guarded = isinstance(result, Piecewise) and len(result.args) == 1
    return Weight(result.args[0].expr if is_guarded else result)


def _kets(space: Space, positions: Iterable[int], term: Callable[[int], Weight]) -> Kets:
    chosen = list(positions)
    return Kets([space[i] for i in chosen], lambda k: term(chosen[k]))


def _all(space: Space, term: Callable[[int], Weight]) -> Kets:
    return Kets(space[:], term)


def learning(phi: Named, value: Any) -> Chain:
    """Equation (2)."""
    count, support, space = phi.weight, phi.support, phi.value.outcomes
    totals = Sum(support, count), Weight(internal.weights(phi.value).total())
    numbers = [_kets(space, support, lambda i, t=t: Quotient(count(i), t)) for t in totals]  # type: ignore[misc]
    definition = f"Σ_x ⟦{phi.at('x')} ÷ Σ_y {phi.at('y')}⟧ |x>"
    return Chain(formula(f"ℓ({phi.name})"), [(definition, "by (2)")], [*numbers], value)


def validity(omega: Named, p: Named) -> Chain:
    """The validity that equation (4) divides by."""
    w, q = omega.weight, p.weight
    weighed = internal.weights(omega.value).times(internal.weights(p.value))
    numbers: list[Inline] = [
        Sum(omega.support, lambda i: Product([w(i), q(i)])),
        Sum(omega.support, weights_of(weighed)),
    ]
    definitions = [(f"Σ_x {omega.at('x')} · {p.at('x')}", "by definition")]
    left = formula(f"{omega.name} ⊨ {_grouped(p.name)}")
    return Chain(left, definitions, numbers, Weight(weighed.total()))


def conditioning(omega: Named, p: Named, value: Any) -> list[Chain]:
    """Equation (4)."""
    valid, w, q = validity(omega, p), omega.weight, p.weight
    numbers = _kets(
        omega.value.outcomes, omega.support, lambda i: Quotient(Product([w(i), q(i)]), valid.value)
    )
    below = f"({omega.name} ⊨ {_grouped(p.name)})"
    definition = f"Σ_x ⟦{omega.at('x')} · {p.at('x')} ÷ {below}⟧ |x>"
    left = formula(f"{omega.name}|_{{{p.name}}}" if " " in p.name else f"{omega.name}|_{p.name}")
    return [valid, Chain(left, [(definition, "by (4)")], [numbers], value)]


def pushing(e: Named, omega: Named, value: Any, letters: str = "xy") -> Chain:
    """State transformation, of a state on the channel's domain."""
    (x, y), w, entry, support = list(letters), omega.weight, e.entry, omega.support
    numbers = _all(
        internal.columns(e.value), lambda j: Sum(support, lambda i: Product([w(i), entry(i, j)]))
    )
    definition = f"Σ_{y} [Σ_{x} {omega.at(x)} · {e.at(x)}({y})] |{y}>"
    left = formula(f"{e.name} ≫ {omega.name}")
    return Chain(left, [(definition, "by definition")], [numbers], value)


def pulling(e: Named, q: Named, value: Any) -> Chain:
    """Equation (6), for weights on the channel's codomain."""
    w, entry, support = q.weight, e.entry, q.support
    numbers = _all(e.value.domain, lambda i: Sum(support, lambda j: Product([w(j), entry(i, j)])))
    definition = f"Σ_x [Σ_y {q.at('y')} · {e.at('x')}(y)] |x>"
    return Chain(formula(f"{e.name} ≪ {q.name}"), [(definition, "by (6)")], [numbers], value)


def likelihood(e: Named, psi: Named, value: Any) -> Chain:
    """Equation (10), for data on the channel's codomain."""
    n, entry, support = psi.weight, e.entry, psi.support
    numbers = _all(e.value.domain, lambda i: Product(support, lambda j: Power(entry(i, j), n(j))))
    definition = f"Σ_x [Π_y {e.at('x')}(y)^{{{psi.at('y')}}}] |x>"
    return Chain(formula(f"{e.name} ⋘ {psi.name}"), [(definition, "by (10)")], [numbers], value)


def inverting(e: Named, omega: Named, dagger: Any, observed: Iterable[int]) -> list[Chain]:
    """Equation (14), at some positions of the codomain. An undefined row has the value None."""
    predicted = Named(f"{e.name} ≫ {omega.name}", e.value >> omega.value)
    w, entry, evidence, support = omega.weight, e.entry, predicted.weight, omega.support
    definition = f"Σ_x ⟦{omega.at('x')} · {e.at('x')}(y) ÷ {predicted.at('y')}⟧ |x>"

    def row(j: int) -> Chain:
        y = Label(internal.columns(e.value)[j])
        left = Formula(formula(f"{e.name}†_{omega.name}("), y, Tex(")"))
        if j in internal.gaps(dagger).undefined:
            return Chain(left, [], [], None)
        numbers = _kets(
            e.value.domain, support, lambda i: Quotient(Product([w(i), entry(i, j)]), evidence(j))
        )
        return Chain(
            left,
            [(definition, Formula("by (14), with ", Tex("y = "), y))],
            [numbers],
            internal.row(dagger, j),
        )

    return [pushing(e, omega, predicted.value), *map(row, observed)]


def backtracking(e: Named, omega: Named, psi: Named, value: Any) -> list[Chain]:
    """Equation (15)."""
    learned = Named(f"ℓ({psi.name})", flrn(psi.value))
    dagger = Named(f"{e.name}†_{omega.name}", e.value.dagger(omega.value))
    return [
        learning(psi, learned.value),
        *inverting(e, omega, dagger.value, psi.support),
        pushing(dagger, learned, value, "yx"),
    ]
