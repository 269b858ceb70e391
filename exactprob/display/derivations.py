"""Chains of equalities with their reasons, and lists of equations."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from exactprob.display.measuring import broken, width
from exactprob.display.style import Style
from exactprob.display.views import Aligned, Formula, Inline, Tex, continued, displayed, inline

EQUALS = Tex("=")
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

    def rows(self, style: Style, tags: bool = False) -> list[str]:
        left = self.left.tex(style)
        beside = bool(self.steps) and width(left) <= _LEFT_SHARE * style.width
        room = style.width - (width(left) if beside else 0)
        rows = [] if beside else continued(left, room)
        for step in self.steps:
            rows += continued(step.formula().tex(style.within(room)), room)
            if step.reason:
                reason = inline(step.reason).tex(style.within(room))
                if tags and width(reason) < style.width / 2:
                    rows[-1] += rf" \tag*{{\small${reason}$}}"
                elif width(rows[-1][1:]) + width(reason) + 2 <= room:
                    rows[-1] += rf" \qquad {reason}"
                else:
                    rows += [rf"&\qquad {line}" for line in broken(reason, room - 2, 0)]
        return [f"{left} {rows[0]}", *rows[1:]] if beside else rows

    def block(self, style: Style) -> str:
        return displayed(self.rows(style, tags=True))


class Equations(Aligned):
    """Pairs of a left and a right side, aligned at the relation."""

    def __init__(self, pairs: Iterable[tuple[Any, Any]], relation: Tex = EQUALS) -> None:
        self.pairs = [(inline(a), Step(b, None, relation).formula()) for a, b in pairs]

    def text(self, style: Style) -> str:
        return "\n".join(f"{left.text(style)} {right.text(style)}" for left, right in self.pairs)

    def rows(self, style: Style) -> list[str]:
        lefts = [left.tex(style) for left, _ in self.pairs]
        margin = max((w for w in map(width, lefts) if w <= _LEFT_SHARE * style.width), default=0)
        room, rows = style.width - margin, []
        for left, (_, right) in zip(lefts, self.pairs, strict=True):
            first, *rest = continued(right.tex(style.within(room)), room)
            if width(left) <= margin:
                rows += [f"{left} {first}", *rest]
            else:
                rows += [*continued(left, room), first, *rest]
        return rows or [r"&\emptyset"]
