"""What ``explain`` returns, and how it shows itself."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sympy import Basic, Expr

from exactprob.core import internal
from exactprob.core.channels import Kernel
from exactprob.core.multisets import Multiset
from exactprob.core.predicates import Predicate
from exactprob.core.presenting import row_pairs
from exactprob.display.displayable import Printable
from exactprob.display.elements.conditions import Provided, SideConditions
from exactprob.display.elements.derivations import Derivation, Derivations, Equations, Step
from exactprob.display.elements.kets import kept, left_out
from exactprob.display.elements.prose import Stack
from exactprob.display.style import BOUNDED, PLAIN, Style
from exactprob.display.views import Exactly, Inline, View, inline
from exactprob.reports.workings import Chain, Named, formula

_BRIEF = BOUNDED.but(most=12)


class Line(NamedTuple):
    """One equality of an explanation, as text: ``left = right``, for a reason."""

    left: str
    right: str
    reason: str


class Explanation(Printable):
    """What ``explain`` returns. ``result`` is the operation's own, and ``steps`` are the work."""

    _prompt = _BRIEF

    def __init__(
        self,
        given: Sequence[Named],
        chains: Sequence[Chain],
        result: Multiset | Predicate | Kernel | Expr,
        conditions: Iterable[Basic],
    ) -> None:
        self._given, self._chains = given, chains
        self.result, self.conditions = result, SideConditions(conditions)

    @property
    def steps(self) -> list[Line]:
        """Every equality in order. The right sides that hold numbers read back as weights."""
        return [
            Line(chain.left.text(PLAIN), step.right.text(PLAIN), inline(step.reason).text(PLAIN))
            for chain in self._chains
            if chain.value is not None
            for step in _steps(chain, PLAIN, last=False)
        ]

    def _view(self, style: Style) -> View:
        chains, skipped = kept(self._chains, style.most)
        work = [Derivation(c.left, _steps(c, style, last=c is chains[-1])) for c in chains]
        if skipped:
            work.insert(-1, Derivation(str(left_out(skipped)), []))
        return Provided(
            Stack("Given", self._inputs(style), "we have", Derivations(work)), self.conditions
        )

    def _inputs(self, style: Style) -> Equations:
        pairs: list[tuple[Any, Any]] = []
        for name, value in self._given:
            if isinstance(value, Kernel):
                pairs += row_pairs(
                    value.domain, internal.shown_rows(value).kets, style, formula(name)
                )
            else:
                pairs.append((formula(name), value))
        return Equations((left, Exactly(right)) for left, right in pairs)


def _steps(chain: Chain, style: Style, last: bool) -> list[Step]:
    """A chain's lines, without repeats. A result that later lines use is never rounded."""
    if chain.value is None:
        return [Step("undefined", "the observation is impossible")]
    steps = [Step(formula(right), reason) for right, reason in chain.definitions]
    value = inline(chain.value)
    lines: dict[str, Inline] = {}
    for line in map(Exactly, (*chain.numbers, value)):
        lines[line.text(_BRIEF)] = line
    steps += map(Step, lines.values())
    if last and value.text(style) != Exactly(value).text(style):
        rounded = style.form != "exact"
        steps.append(Step(_Rounded(value) if rounded else value))
    return steps


class _Rounded(Inline):
    """The decimal form of a value, which follows its exact form."""

    def __init__(self, value: Inline) -> None:
        self.value = value

    def tex(self, style: Style) -> str:
        return self.value.tex(style.but(form="decimal"))

    def text(self, style: Style) -> str:
        return self.value.text(style.but(form="decimal"))
