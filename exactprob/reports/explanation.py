"""What ``explain`` returns, and how it shows itself."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sympy import Basic, Expr

from exactprob.core.channels import Kernel
from exactprob.core.multisets import Multiset
from exactprob.core.predicates import Predicate
from exactprob.display.displayable import Displayable, Printable, view_of
from exactprob.display.elements.conditions import Provided, SideConditions
from exactprob.display.elements.derivations import Derivation, Derivations, Step
from exactprob.display.elements.events import IS
from exactprob.display.elements.kets import Mapped, abridged, kept, left_out
from exactprob.display.elements.prose import Paragraph, Stack
from exactprob.display.elements.unworked import Quotient
from exactprob.display.latex.measuring import width
from exactprob.display.numerals.numbers import EASY
from exactprob.display.style import BOUNDED, DECIMAL, PLAIN, Style
from exactprob.display.views import (
    Exactly,
    Formula,
    Inline,
    Tex,
    View,
    Words,
    inline,
    listed,
    with_name,
)
from exactprob.errors import UsageError
from exactprob.reports.workings import Chain, Working, formula, shown

_BRIEF = BOUNDED.but(most=12)
_SHARED = 0.6  # of a line, for steps side by side
_MOST_RESULTS = 60
_PAPER = "Learning along a Channel"
_CITATION = f"we have, with the equation numbers of Bart Jacobs, “{_PAPER}”,"


class Line(NamedTuple):
    """One equality of an explanation, as text: ``left = right``, for a reason."""

    left: str
    right: str
    reason: str


class Citing(Provided):
    """A derivation that names the paper. A document shows it ``uncited`` after the first."""

    def __init__(self, cited: View, uncited: View, relations: Iterable[Basic]) -> None:
        super().__init__(cited, relations)
        self.uncited = Provided(uncited, relations)


class Explanation(Printable):
    """What ``explain`` returns. ``result`` is the operation's own, and ``steps`` are the work."""

    _prompt = _BRIEF

    def __init__(
        self,
        paper: Working,
        textbook: Working,
        result: Multiset | Predicate | Kernel | Expr,
        conditions: Iterable[Basic],
    ) -> None:
        self._paper, self._textbook = paper, textbook
        self.result, self.conditions = result, SideConditions(conditions)

    @property
    def steps(self) -> list[Line]:
        """Every equality in order. The right sides that hold numbers read back as weights."""
        asked = PLAIN.but(**self._options)
        style = PLAIN.but(notation=asked.notation, name=asked.name)
        return [
            Line(chain.left.text(style), step.right.text(style), inline(step.reason).text(style))
            for _, chains in (self._textbook if style.is_textbook else self._paper).parts
            for chain in chains
            if chain.is_defined
            for step in _steps(chain, style, None, rounded=False)
        ]

    def _view(self, style: Style) -> View:
        given, parts, most, taken = self._textbook if style.is_textbook else self._paper
        if style.names_variable and style.name in (taken or ()):
            raise UsageError(f"{style.name} stands for something else here: give another name")
        start = given(style)
        style = replace(style, terminating=_is_in_decimals(start, style))
        views: list[View | str] = []
        cites = is_cut = False
        for k, (words, all_chains) in enumerate(parts, start=1):
            chains, skipped = kept(all_chains, style.most or most)
            chains = list(chains)  # each is made once
            last = chains[-1] if chains and k == len(parts) else None
            lines = ((c.left, _steps(c, style, most, c.final or c is last)) for c in chains)
            work = [_Compact(*line, style) if most else Derivation(*line) for line in lines]
            work[-1:-1] = [Derivation(str(left_out(skipped)), [])] * bool(skipped)
            views += [words, Derivations(work)]
            cites, is_cut = cites or any(c.cites for c in chains), bool(skipped)
        if is_cut and most:
            views.append(_in_all(parts[-1][1], style.most or _MOST_RESULTS))
        if style.name and (taken is None or not style.names_variable):
            views += ["The result is", self._named_result(replace(style, conditions=False))]
        plain = (_InDecimals if style.terminating else Stack)("Given", *start, *views)
        if cites:
            return Citing(Stack("Given", *start, _CITATION, *views[1:]), plain, self.conditions)
        return Provided(plain, self.conditions)

    def _named_result(self, style: Style) -> View:
        if isinstance(self.result, Displayable):
            return view_of(self.result, style)
        return with_name(shown(self.result), style)


def _is_in_decimals(given: Sequence[View], style: Style) -> bool:
    """Whether decimals are asked for, and all the given numbers can be written so exactly."""
    if not style.is_textbook or style.form != DECIMAL:
        return False
    return not re.search(r"\d/\d", _InDecimals(*given).text(style))


class _InDecimals(Stack):
    """Views whose exact numbers are decimals wherever those terminate."""

    def text(self, style: Style) -> str:
        return super().text(replace(style, terminating=True))

    def math(self, style: Style) -> str:
        return super().math(replace(style, terminating=True))

    def block(self, style: Style) -> str:
        return super().block(replace(style, terminating=True))

    def markdown(self, style: Style) -> str:
        return super().markdown(replace(style, terminating=True))


def with_options(explanation: Explanation, options: dict[str, Any]) -> Explanation:
    """An explanation that is shown with these options, unless it is given others."""
    explanation._options = options
    return explanation


def cited_once(views: list[tuple[View, Style]], before: Iterable[str]) -> list[tuple[View, Style]]:
    """Views for a document that has this LaTeX ``before`` them, and names the paper only once."""
    citing = [(i, view) for i, (view, _) in enumerate(views) if isinstance(view, Citing)]
    is_named = bool(citing) and any(_PAPER in block for block in before)
    plain = {i: view.uncited for i, view in citing[0 if is_named else 1 :]}
    return [(plain.get(i, view), style) for i, (view, style) in enumerate(views)]


def _in_all(chains: Sequence[Chain], most: int) -> View:
    """The results of chains that are too many to work out."""
    results = Mapped(chains, lambda c: Formula(c.left, IS, c.value or "undefined"))
    return Paragraph("In all, ", *listed(abridged(results, most), Words(", ")).parts, ".")


def _steps(chain: Chain, style: Style, most: int | None, rounded: bool) -> list[Step]:
    """A chain's lines, without repeats. A result that later lines use is never rounded."""
    if not chain.is_defined:
        return [Step("undefined", "the observation is impossible")]
    steps = [
        Step(formula(right) if isinstance(right, str) else _Brief(right, most), reason)
        for right, reason in chain.definitions
    ]
    if chain.value is None:
        return steps
    value = inline(chain.value)
    lines: dict[str, Inline] = {}
    for line in (*(_Brief(numbers, most) for numbers in chain.numbers), Exactly(value)):
        lines[line.text(replace(_BRIEF, terminating=style.terminating))] = line
    steps += map(Step, lines.values())
    if not rounded:
        return steps
    exact, asked = Exactly(value).text(style), value.text(style)
    if style.terminating and "/" not in exact and not asked.startswith("≈"):
        return steps  # the same decimal, but for zeros at its end
    is_quotient = bool(chain.numbers) and isinstance(chain.numbers[-1], Quotient)
    if style.terminating and is_quotient and "/" in exact and len(lines) > 1 and exact[EASY:]:
        steps.pop()  # a long fraction says no more than the quotient of decimals before it
    if asked != exact:
        steps.append(Step(value if style.form == "exact" else _Rounded(value)))
    return steps


class _Compact(Derivation):
    """A derivation whose short last steps share a row. In text, a lone step follows its left."""

    def __init__(self, left: Inline, steps: list[Step], style: Style) -> None:
        self.whole, rows = Derivation(left, steps), steps[:1]
        for step in steps[1:]:
            both = Formula(rows[-1].right, Tex(" "), step.formula())
            if rows[-1].reason or step.reason or width(both.tex(style)) > _SHARED * style.width:
                rows.append(step)
            else:
                rows[-1] = Step(both)
        super().__init__(left, rows)

    def text(self, style: Style) -> str:
        text = self.whole.text(style)
        return text if self.whole.steps[1:] else text.replace("\n  ", " ")


class _Brief(Exactly):
    """Exact arithmetic whose sums have at ``most`` so many terms, unless the style has a bound."""

    def __init__(self, part: Inline, most: int | None) -> None:
        super().__init__(part)
        self.most = most

    def tex(self, style: Style) -> str:
        return super().tex(replace(style, most=style.most or self.most))

    def text(self, style: Style) -> str:
        return super().text(replace(style, most=style.most or self.most))


class _Rounded(Inline):
    """The decimal form of a value, which follows its exact form."""

    def __init__(self, value: Inline) -> None:
        self.value = value

    def tex(self, style: Style) -> str:
        return self.value.tex(style.but(form="decimal"))

    def text(self, style: Style) -> str:
        return self.value.text(style.but(form="decimal"))
