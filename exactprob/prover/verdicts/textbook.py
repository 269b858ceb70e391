"""A claim's term as a textbook has it, outcome by outcome, and the meaning of signs that remain."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from exactprob.display.elements.prose import Paragraph
from exactprob.display.views import Tex
from exactprob.prover.claims.givens import Declaration
from exactprob.prover.verdicts.expressions import Expression, constant, node
from exactprob.prover.verdicts.naming import letters

_ON_SETS = ("distribution", "multiset", "predicate", "channel", "kernel")
_POINTWISE = {"times": "multiply", "plus": "plus"}

# A pattern for the text of a sign, and an equation that defines it.
_MEANINGS = {
    r"\b\w\(\w′*\)\(": Tex(r"c(x)(y) = c(y \mid x)", "c(x)(y) = c(y | x)"),
    "⊨": Tex(
        r"(\mu \models g) = \mathbb{E}_\mu[g] = \sum_x \mu(x)\,g(x)",
        "(μ ⊨ g) = E_μ[g] = Σ_x μ(x) g(x)",
    ),
    "≫": Tex(r"(c \gg \mu)(y) = \sum_x \mu(x)\,c(y \mid x)", "(c ≫ μ)(y) = Σ_x μ(x) c(y | x)"),
    "≪": Tex(r"(c \ll g)(x) = \sum_y c(y \mid x)\,g(y)", "(c ≪ g)(x) = Σ_y c(y | x) g(y)"),
    "⋘": Tex(r"(c \lll n)(x) = \prod_y c(y \mid x)^{n(y)}", "(c ⋘ n)(x) = Π_y c(y | x)^n(y)"),
    r"\|[_ₐ-ₜᵢ-ᵥⱼ]": Tex(
        r"\mu|_g(x) = \mu(x \mid g) \propto \mu(x)\,g(x)", "μ|_g(x) = μ(x | g) ∝ μ(x) g(x)"
    ),
    "†": Tex(r"c^\dagger_\mu(y)(x) \propto \mu(x)\,c(y \mid x)", "c†μ(y)(x) ∝ μ(x) c(y | x)"),
    "∘": Tex(
        r"(d \circ c)(x)(z) = \sum_y c(y \mid x)\,d(z \mid y)",
        "(d ∘ c)(x)(z) = Σ_y c(y | x) d(z | y)",
    ),
    "&": Tex(r"(g \mathbin{\&} h)(x) = g(x)\,h(x)", "(g & h)(x) = g(x) h(x)"),
    "⊗": Tex(r"(\mu \otimes \nu)(x, y) = \mu(x)\,\nu(y)", "(μ ⊗ ν)(x, y) = μ(x) ν(y)"),
    r"\^⊥": Tex(r"g^\perp = 1 - g", "g^⊥ = 1 - g"),
    "ℓ": Tex(r"\ell(n)(x) = n(x) / \sum_y n(y)", "ℓ(n)(x) = n(x) / Σ_y n(y)"),
    "‖": Tex(r"\|n\| = \sum_x n(x)", "‖n‖ = Σ_x n(x)"),
    "υ_": Tex(r"\upsilon_X(x) = 1/|X|", "υ_X(x) = 1/|X|"),
    r"\|[^|\s]+⟩": Tex(
        r"w|x\rangle \text{ puts weight } w \text{ on } x", "w|x⟩ puts weight w on x"
    ),
    r"\bM\(": Tex(r"\mathcal{M}(f)(n)(y) = \sum_{f(x) = y} n(x)", "M(f)(n)(y) = Σ_(f(x) = y) n(x)"),
    r"\bM[₁-₉]": Tex(
        r"\mathsf{M}_i \text{ is the marginal on axis } i", "Mᵢ is the marginal on axis i"
    ),
    r"\bev\(": Tex(
        r"\overline{\mathrm{ev}}(n)(\mu) = \prod_x \mu(x)^{n(x)}", "ev(n)(μ) = Π_x μ(x)^n(x)"
    ),
    "Δ_": Tex(r"\Delta \text{ sends } x \text{ to } (x, x)", "Δ sends x to (x, x)"),
    "!_": Tex(r"{!} \text{ discards its input}", "! discards its input"),
    "⟨": Tex(
        r"\langle c, d\rangle(x)(y, z) = c(y \mid x)\,d(z \mid x)",
        "⟨c, d⟩(x)(y, z) = c(y | x) d(z | x)",
    ),
    r"\bal\(": Tex(
        r"a\ell(n, c, \mu)(x) \propto \mu(x) \sum_y n(y)\,c(y \mid x)",
        "al(n, c, μ)(x) ∝ μ(x) Σ_y n(y) c(y | x)",
    ),
    r"\bml\(": Tex(
        r"m\ell(n, c, \mu)(x) \propto \mu(x) \prod_y c(y \mid x)^{n(y)}",
        "ml(n, c, μ)(x) ∝ μ(x) Π_y c(y | x)^n(y)",
    ),
    r"\bbl\(": Tex(
        r"b\ell(n, c, \mu) \text{ is the mean posterior of the data } n",
        "bl(n, c, μ) is the mean posterior of the data n",
    ),
}


def legend(text: str, quotients: bool) -> Paragraph | None:
    """A sentence that defines the paper's signs in some text, and says what 0/0 is."""
    meanings: list[Tex | str] = [m for sign, m in _MEANINGS.items() if re.search(sign, text)]
    meanings += ["a quotient by 0 counts as 0"] * quotients
    parts = [part for meaning in meanings for part in ("; ", meaning)]
    return Paragraph("Notation: ", *parts[1:], ".") if parts else None


class _NoForm(Exception):
    """A value whose weights have no formula here."""


class Pointwise:
    """Rewrites one relation with sums over outcomes, where its operations are the common ones."""

    def __init__(self, givens: Sequence[Declaration], taken: Collection[str]) -> None:
        self._givens, self._taken = {g.name: g for g in givens}, set(taken)

    def relation(self, term: Expression) -> Expression:
        """An equation of distributions, functions or channels becomes one for each outcome."""
        if term.operation in ("equal", "AtMost"):
            try:
                points: list[Expression] = []
                for space in self._spaces(term.operands[0]):
                    points.append(self._fresh(space, points))
                sides = (self._weight(side, points, points) for side in term.operands)
                return node("for_all", node(term.operation, *sides), *points)
            except _NoForm:
                pass
        return self._numbers(term)

    def _fresh(self, space: str, bound: Sequence[Expression]) -> Expression:
        used = self._taken | {str(x.data) for x in bound}
        return Expression("outcome", data=next(x for x in letters(space) if str(x) not in used))

    def _spaces(self, term: Expression) -> list[str]:
        """The set that a value has weights on, or the two of a channel."""
        match term:
            case Expression("given", _, name) if found := self._givens.get(name):
                if found.kind in _ON_SETS and all(len(s) == 1 for s in found.spaces):
                    return [space for (space,) in found.spaces]
            case Expression("push", (e, _)) | Expression("at", (e, _)) if self._spaces(e)[1:]:
                return self._spaces(e)[1:]
            case Expression("pull" | "likelihoods", (e, _)):
                return self._spaces(e)[:1]
            case Expression("dagger", (e, _)):
                return self._spaces(e)[::-1]
            case Expression("after", (d, c)):
                return self._spaces(c)[:1] + self._spaces(d)[1:]
            case Expression("condition" | "times" | "plus" | "flrn" | "complement", (first, *_)):
                return self._spaces(first)
        raise _NoForm

    def _weight(
        self, term: Expression, at: list[Expression], bound: list[Expression]
    ) -> Expression:
        """The weight of a value at an outcome, or that of a channel at two."""
        if len(self._spaces(term)) != len(at):
            raise _NoForm
        x = at[0]

        def w(value: Expression, *points: Expression) -> Expression:
            return self._weight(value, list(points), bound)

        def over(value: Expression) -> Expression:
            """A new variable for the outcomes of a value."""
            return self._fresh(self._spaces(value)[-1], bound)

        def inside(v: Expression, value: Expression, *points: Expression) -> Expression:
            return self._weight(value, list(points), [*bound, v])

        def total(v: Expression, *factors: tuple[Expression, ...]) -> Expression:
            parts = [inside(v, *factor) for factor in factors]
            return node("summed", v, node("multiply", *parts) if parts[1:] else parts[0])

        match term, at:
            case Expression("given"), [_]:
                return node("at", term, x)
            case Expression("given"), [_, y]:
                return node("at_given", term, y, x)
            case Expression("at", (e, Expression("given" | "variable") as row)), [_]:
                return self._weight(e, [row, x], bound)
            case Expression("push", (e, omega)), [_]:
                return total(v := over(omega), (omega, v), (e, v, x))
            case Expression("pull", (e, q)), [_]:
                return total(v := over(e), (e, x, v), (q, v))
            case Expression("likelihoods", (e, psi)), [_]:
                v = over(e)
                return node("multiplied", v, node("power", inside(v, e, x, v), inside(v, psi, v)))
            case Expression("after", (d, c)), [_, z]:
                return total(v := over(c), (c, x, v), (d, v, z))
            case Expression("dagger", (e, omega)), [y, x]:
                above = node("multiply", w(omega, x), w(e, x, y))
                return node("truediv", above, w(node("push", e, omega), y))
            case Expression("condition", (omega, p)), [_]:
                if omega.operation == p.operation == "given" and self._spaces(p):
                    return node("at_given", omega, x, p)
                return node(
                    "truediv", w(node("times", omega, p), x), self._validity(omega, p, bound)
                )
            case Expression("flrn", (phi,)), [_]:
                return node("truediv", w(phi, x), total(v := over(phi), (phi, v)))
            case Expression("complement", (p,)), [_]:
                return node("minus", constant(1), w(p, x))
            case Expression("times" | "plus", (a, b)), [_]:
                return node(_POINTWISE[term.operation], w(a, x), w(b, x))
        raise _NoForm

    def _validity(self, omega: Expression, p: Expression, bound: list[Expression]) -> Expression:
        v = self._fresh(self._spaces(omega)[0], bound)
        if (
            omega.operation == p.operation == "given"
            and self._is_distribution(omega)
            and self._spaces(p)
        ):
            return node("expectation", omega, p)
        return node("summed", v, self._weight(node("times", omega, p), [v], [*bound, v]))

    def _is_distribution(self, omega: Expression) -> bool:
        return self._givens[omega.data].kind == "distribution"

    def _numbers(self, term: Expression) -> Expression:
        """A term in which each validity, total and weight is written out, if it can be."""
        try:
            match term:
                case Expression("validity", (omega, p)):
                    return self._validity(omega, p, [])
                case Expression("total", (phi,)):
                    v = self._fresh(self._spaces(phi)[0], [])
                    return node("summed", v, self._weight(phi, [v], [v]))
                case Expression("at", (value, Expression("given" | "variable") as x)):
                    return self._weight(value, [x], [])
        except _NoForm:
            pass
        return term._replace(operands=tuple(map(self._numbers, term.operands)))
