"""A claim's givens, its term or its code, and the values of a counterexample, as views."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from sympy import Expr, Symbol

from exactprob.core import internal
from exactprob.core.channels import Kernel
from exactprob.core.weighted import Weighted
from exactprob.display.elements.prose import Paragraph, stacked
from exactprob.display.latex.escaping import text_latex
from exactprob.display.latex.expressions import words_latex
from exactprob.display.style import Style
from exactprob.display.views import Aligned, Formula, Label, Tex, View
from exactprob.prover.claims.deciding import is_number
from exactprob.prover.claims.givens import Declaration
from exactprob.prover.search.instances import Function
from exactprob.prover.verdicts.expressions import Assertion, Expression
from exactprob.prover.verdicts.naming import COMMAS, named
from exactprob.prover.verdicts.notation import written
from exactprob.prover.verdicts.textbook import Pointwise
from exactprob.spaces.space import Space

_ON = Tex(r"%s \text{ on } %s", "%s on %s")
_FROM_TO = Tex(r"%s \text{ from } %s \text{ to } %s", "%s from %s to %s")
_KINDS = {
    "space": ("finite sets", Tex("%s")),
    "size": ("whole numbers", Tex(r"%s \geq 1", "%s ≥ 1")),
    "scalar": ("numbers", Tex(r"%s \geq 0", "%s ≥ 0")),
    "element": ("elements", Tex(r"%s \in %s", "%s ∈ %s")),
    "multiset": ("multisets", Tex(r"%s \in \mathcal{M}(%s)", "%s ∈ M(%s)")),
    "distribution": ("distributions", Tex(r"%s \in \mathcal{D}(%s)", "%s ∈ D(%s)")),
    "predicate": ("predicates", _ON),
    "function": ("functions", Tex(r"%s \colon %s \to %s", "%s: %s → %s")),
    "channel": ("channels", Tex(r"%s \colon %s \multimap %s", "%s: %s ⊸ %s")),
    "kernel": ("kernels", Tex(r"%s \colon %s \to \mathcal{M}(%s)", "%s: %s → M(%s)")),
}
_IN_TEXTBOOKS = _KINDS | {
    "multiset": ("weights", Tex(r"%s \geq 0 \text{ on } %s", "%s ≥ 0 on %s")),
    "distribution": ("distributions", _ON),
    "predicate": ("functions", Tex(r"%s \geq 0 \text{ on } %s", "%s ≥ 0 on %s")),
    "channel": ("conditional distributions", _FROM_TO),
    "kernel": ("conditional weights", _FROM_TO),
}
_TRAITS = {"sharp": "0/1-valued", "fuzzy": "[0, 1]-valued"}  # in a textbook's words
_RANGES = {  # of a scalar that is positive, fuzzy or both
    (True, False): Tex("%s > 0"),
    (False, True): Tex(r"%s \in [0, 1]", "%s ∈ [0, 1]"),
    (True, True): Tex(r"%s \in (0, 1]", "%s ∈ (0, 1]"),
}
_SIGNS = {
    "is_positive": Tex("%s > 0"),
    "is_negative": Tex("%s < 0"),
    "is_nonnegative": Tex(r"%s \geq 0", "%s ≥ 0"),
    "is_nonpositive": Tex(r"%s \leq 0", "%s ≤ 0"),
    "is_nonzero": Tex(r"%s \neq 0", "%s ≠ 0"),
}
_CODE_LETTER = 0.56  # ems, in typewriter type


def stated(
    givens: Sequence[Declaration],
    term: Assertion | None,
    code: Sequence[str],
    textbook: bool = False,
) -> list[View]:
    """A claim: its givens, and then its term, or else its code."""
    symbols = _symbols(term) if term else []
    opening, taken = _givens(givens, textbook), [each.name for each in (*givens, *symbols)]
    if symbols:
        opening += [f"{'; ' if opening else 'For all '}numbers ", COMMAS.join(map(_range, symbols))]

    def lines(relations: Sequence[Expression]) -> View:
        if textbook:
            relations = list(map(Pointwise(givens, taken).relation, relations))
        return _Lines([written(relation, taken, {}) for relation in relations])

    if term and term.hypotheses:
        supposing = Paragraph(*opening, ", if") if opening else Paragraph("If")
        return [supposing, lines(term.hypotheses), Paragraph("then"), lines(term.conclusions)]
    views: list[View] = [Paragraph(*opening, ":")] if opening else []
    return views + ([lines(term.conclusions)] if term else [Code(code)] if code else [])


def _symbols(term: Assertion) -> list[Symbol]:
    parts = (
        part for relation in (*term.hypotheses, *term.conclusions) for part in relation.parts()
    )
    expressions = (part.data for part in parts if isinstance(part.data, Expr))
    return sorted({symbol for each in expressions for symbol in each.free_symbols}, key=str)


def _range(symbol: Symbol) -> Tex:
    """A free symbol, with what it assumes of its sign and of being whole."""
    sign = next((text for fact, text in _SIGNS.items() if getattr(symbol, fact)), Tex("%s"))
    whole = Tex(r"%s \text{ (whole)}", "%s (whole)") if symbol.is_integer else Tex("%s")
    return whole.filled(sign.filled(named(symbol.name)))


def _givens(givens: Sequence[Declaration], textbook: bool) -> list[Any]:
    """The words "For all finite sets X, Y; channels e: X ⊸ Y; ..."."""
    parts: list[Any] = []
    for (kind, traits), same_kind in groupby(givens, lambda given: (given.kind, given.traits)):
        plural, pattern = (_IN_TEXTBOOKS if textbook else _KINDS)[kind]
        if kind == "scalar" and traits:
            traits, pattern = (), _RANGES["positive" in traits, "fuzzy" in traits]
        traits = tuple(_TRAITS.get(trait, trait) if textbook else trait for trait in traits)
        parts.append(f"{'; ' if parts else 'For all '}{' '.join([*traits, plural])} ")
        for spaces, alike in groupby(same_kind, lambda given: given.spaces):
            names = COMMAS.join(named(given.name) for given in alike)
            parts += [pattern.filled(names, *map(_product, spaces)), " and "]
        parts.pop()
    return parts


class _Lines(Aligned):
    """Relations, each on a line of its own."""

    def __init__(self, relations: Sequence[Tex]) -> None:
        self.relations = relations

    def text(self, style: Style) -> str:
        return "\n".join(f"  {relation}" for relation in self.relations)

    def rows(self, style: Style) -> list[str]:
        return [row for relation in self.relations for row in relation.rows(style)]


def _product(factors: Sequence[str]) -> Tex:
    return Tex(r" \times ", " × ").join(map(named, factors))


@dataclass(frozen=True)
class Code(View):
    """Lines of Python, as typed."""

    lines: Sequence[str]

    is_math = False

    def text(self, style: Style) -> str:
        return "\n".join(f"  {line}" for line in self.lines)

    def _wrapped(self, style: Style) -> Iterator[str]:
        room = int((style.width - 2) / _CODE_LETTER)
        for line in self.lines:
            yield from textwrap.wrap(line, room, subsequent_indent="    ")

    def math(self, style: Style) -> str:
        return stacked(words_latex(line, "texttt") for line in self._wrapped(style))

    def block(self, style: Style) -> str:
        lines = (text_latex(line).replace(" ", "~") for line in self._wrapped(style))
        rows = "\\\\\n".join(rf"\mbox{{}}\quad {line}" for line in lines)
        return f"{{\\smallskip\\raggedright\\noindent\\ttfamily\n{rows}\\par\\smallskip}}"

    def markdown(self, style: Style) -> str:
        return "\n".join(f"    {line}" for line in self.lines)


def equation(name: Any, value: Any) -> Iterator[tuple[Any, Any]]:
    """A value as equations: one for each row of a channel, or each argument of a function."""
    if isinstance(value, (Kernel, Function)):
        for x in value:
            missing = isinstance(value, Kernel) and x in value.undefined
            at = Formula(name, Tex("("), Label(x), Tex(")"))
            yield from equation(at, "undefined" if missing else value[x])
    elif isinstance(value, Space):
        members = [part for x in value for part in (Tex(", "), Label(x))]
        yield name, Formula(Tex(r"\{", "{"), *members[1:], Tex(r"\}", "}"))
    elif isinstance(value, Weighted):
        yield name, internal.shown_kets(value).kets()
    else:
        yield name, value if is_number(value) else str(value)
