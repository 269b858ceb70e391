"""Formal sums of kets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from math import lcm
from typing import Any, TypeVar

from exactprob.display import plots
from exactprob.display.figures import Number, Written, enclosed, in_form
from exactprob.display.labels import label_latex
from exactprob.display.style import Style
from exactprob.display.text import label_text
from exactprob.display.views import Inline, Weight

T = TypeVar("T")

_LONGEST_LABEL = 200  # characters, in a bounded display


def kept(items: Sequence[T], most: int | None) -> tuple[Sequence[T], int]:
    """All the items, or the first few and the last if they are too many; and how many are not."""
    if most is None or len(items) <= most:
        return items, 0
    shown = [*items[: max(most // 4, 1)], items[-1]]
    return shown, len(items) - len(shown)


def with_denominator(style: Style, numbers: Iterable[Number]) -> Style:
    """A style whose ``denominator=True`` has become the least one that these numbers share."""
    if style.denominator is not True:
        return style
    rationals = (number.rational for number in numbers)
    return style.but(denominator=lcm(*(int(w.denominator) for w in rationals if w is not None)))


class Kets(Inline):
    r"""Labels with their weights: a sequence of them, or a function from the position to one.

    >>> from exactprob.display.style import PLAIN
    >>> print(Kets("HT", [2, 0.5]).math(PLAIN))
    2|H\rangle + \frac{1}{2}|T\rangle
    """

    def __init__(self, labels: Sequence[Any], weights: Sequence[Any] | Callable[[int], Any]):
        self.labels = labels
        self._weight = weights if callable(weights) else weights.__getitem__
        self._most: int | None = None

    def at_most(self, most: int | None) -> Kets:
        """The same sum, of which a bounded display shows fewer terms."""
        fewer = copy(self)
        fewer._most = most
        return fewer

    def weight(self, position: int) -> Weight:
        """The weight of one term."""
        weight = self._weight(position)
        return weight if isinstance(weight, Weight) else Weight(weight)

    def tex(self, style: Style) -> str:
        return self._shown(style, latex=True)

    def text(self, style: Style) -> str:
        return self._shown(style, latex=False)

    def _shown(self, style: Style, latex: bool) -> str:
        positions, skipped = kept(range(len(self.labels)), self._most or style.most)
        weights = [self.weight(i) for i in positions]
        kets = [_ket(self.labels[i], style, latex) for i in positions]
        style = with_denominator(style, weights)

        def summed(rounded: bool) -> Written:
            written = [(w.decimal if rounded else w.exact)(style, latex) for w in weights]
            terms = [enclosed(w, style, latex) + ket for w, ket in zip(written, kets, strict=True)]
            if skipped:
                terms.insert(-1, left_out(skipped, latex))
            return Written(" + ".join(terms) or "0", all(w.exact for w in written))

        return in_form(style, latex, lambda: summed(False), lambda: summed(True))

    def plot(self, ax: Any, style: Style) -> Any:
        plots.check_bars(len(self.labels))
        weights = [self.weight(i) for i in range(len(self.labels))]
        names = [plots.name_of(label, style) for label in self.labels]
        return plots.bars(ax, names, {"": weights}, with_denominator(style, weights))


def left_out(count: int, latex: bool) -> str:
    """What stands for the terms that a bounded display skips."""
    return rf"\cdots\text{{ ({count:,} more)}}" if latex else f"... ({count:,} more)"


def _ket(label: Any, style: Style, latex: bool) -> str:
    if latex:
        return rf"|{label_latex(label, style)}\rangle"
    text = label_text(label)
    cut = style.most is not None and len(text) > _LONGEST_LABEL
    return f"|{text[:_LONGEST_LABEL]}...>" if cut else f"|{text}>"
