"""Chains of equalities with their reasons, and lists of equations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from exactprob.display.latex.measuring import broken, width
from exactprob.display.style import Style
from exactprob.display.views import (
    Aligned,
    Formula,
    Inline,
    Tex,
    View,
    aligned,
    continued,
    displayed,
    inline,
)

T = TypeVar("T")

EQUALS = Tex("=")
_BEFORE_RELATION = 0.3
_ROWS_ON_A_PAGE = 19
_LEFT_SHARE = 0.3  # of the line; a wider left side stands on a row of its own


class Step(NamedTuple):
    """What the line before equals, and why. Both are read by ``views.inline``."""

    right: Any
    reason: Any = None
    relation: Tex = EQUALS

    def formula(self) -> Inline:
        """The relation and the right side."""
        return Formula(self.relation, Tex(" "), self.right)


class Derivation(Aligned):
    """``left = right = right ...``, one step on each row, with its reason at the margin."""

    is_math = False

    def __init__(self, left: Any, steps: Iterable[Step]) -> None:
        self.left, self.steps = inline(left), list(steps)

    def text(self, style: Style) -> str:
        lines = [self.left.text(style)]
        for step in self.steps:
            reason = f"    [{inline(step.reason).text(style)}]" if step.reason else ""
            lines.append(f"  {step.formula().text(style)}{reason}")
        return "\n".join(lines)

    def rows(self, style: Style) -> list[str]:
        return Derivations([self]).rows(style)

    def block(self, style: Style) -> str:
        return Derivations([self]).block(style)


class Derivations(Aligned):
    """Several derivations, aligned at one place."""

    is_math = False

    def __init__(self, derivations: Iterable[Derivation]) -> None:
        self.derivations = list(derivations)

    def text(self, style: Style) -> str:
        return "\n".join(derivation.text(style) for derivation in self.derivations)

    def rows(self, style: Style, tags: bool = False) -> list[str]:
        def right(steps: list[Step], room: float) -> list[str]:
            rows: list[str] = []
            for step in steps:
                rows += continued(step.formula().tex(style.within(room)), room)
                if step.reason:
                    reason = inline(step.reason).tex(style.within(room))
                    if tags and width(reason) < style.width / 2:
                        rows[-1] += rf" \tag*{{\small${reason}$}}"
                    elif width(rows[-1][1:]) + width(reason) + 2.3 <= room:
                        rows[-1] += rf" \qquad {reason}"
                    else:
                        rows += [rf"&\qquad {line}" for line in broken(reason, room - 2.3, 0)]
            return rows

        between = r"\noalign{\filbreak}" * (tags and style.fit == "slide")  # a frame's best end
        return list(
            _two_sided([(d.left, d.steps) for d in self.derivations], right, style, between)
        )

    def block(self, style: Style) -> str:
        return displayed(self.rows(style, tags=True), style)


def _two_sided(
    pairs: Sequence[tuple[Inline, T]],
    right: Callable[[T, float], list[str]],
    style: Style,
    between: str = "",
) -> Iterator[str]:
    """Left sides in a margin, each before the rows of its right side in the room that is left."""
    lefts = [left.tex(style.within(style.width * (1 - _LEFT_SHARE))) for left, _ in pairs]
    margin = max((w for w in map(width, lefts) if w <= _LEFT_SHARE * style.width), default=0)
    room = style.width - margin - _BEFORE_RELATION
    for k, (left, (_, side)) in enumerate(zip(lefts, pairs, strict=True)):
        own = right(side, room)
        if own and width(left) <= margin:
            first, *rest = f"{left} {own[0]}", *own[1:]
        else:
            first, *rest = *continued(left, room), *own
        yield from (between * bool(k) + first, *rest)
    if not pairs:
        yield r"&\emptyset"


class Equations(Aligned):
    """Pairs of a left and a right side, aligned at the relation."""

    compact: Callable[[], View] | None = None

    def __init__(
        self,
        pairs: Iterable[tuple[Any, Any]],
        relation: Tex = EQUALS,
        compact: Callable[[], View] | None = None,
    ) -> None:
        """``compact`` gives a view for math mode, should the rows be too many for one page."""
        self.compact = compact
        self.pairs = [(inline(a), Step(b, None, relation).formula()) for a, b in pairs]

    def text(self, style: Style) -> str:
        return "\n".join(f"{left.text(style)} {right.text(style)}" for left, right in self.pairs)

    def math(self, style: Style) -> str:
        if self.compact and style.most is None:
            rows = list(islice(self._rows(style), _ROWS_ON_A_PAGE + 1))
            return self.compact().math(style) if len(rows) > _ROWS_ON_A_PAGE else aligned(rows)
        return aligned(self.rows(style))

    def rows(self, style: Style) -> list[str]:
        return list(self._rows(style))

    def _rows(self, style: Style) -> Iterator[str]:
        return _two_sided(
            self.pairs, lambda right, room: continued(right.tex(style.within(room)), room), style
        )
