"""Formal sums of kets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from itertools import accumulate
from math import lcm
from typing import Any, TypeVar

from sympy import Mul

from exactprob.display.latex.expressions import expression_latex
from exactprob.display.latex.labels import label_latex
from exactprob.display.latex.measuring import width
from exactprob.display.numerals.numbers import Number, Written, enclosed, in_form
from exactprob.display.ordering import in_number_order
from exactprob.display.plots import charts as plots
from exactprob.display.style import EXACT, Style
from exactprob.display.text import label_text
from exactprob.display.views import Formula, Inline, Label, Tex, Weight, listed
from exactprob.progress import progress

T = TypeVar("T")

_TERM = 40  # characters that a bounded display allows for each of its terms
_LONGEST_LABEL = 200  # characters, in a bounded display


class Mapped(Sequence[T]):
    """A function's result for each item, made only when it is read."""

    def __init__(self, items: Sequence[Any], f: Callable[[Any], T]) -> None:
        self._items, self._f = items, f

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, i: Any) -> Any:
        return Mapped(self._items[i], self._f) if isinstance(i, slice) else self._f(self._items[i])


def kept(items: Sequence[T], most: int | None) -> tuple[Sequence[T], int]:
    """All the items, or the first few and the last if they are too many; and how many are not."""
    if most is None or len(items) <= most:
        return items, 0
    shown = [*items[: max(most // 4, 1)], items[-1]]
    return shown, len(items) - len(shown)


def more(count: int, what: str = "") -> str:
    """The note of how many items a bounded display skips."""
    return f"({count:,} more {what}".rstrip() + ")"


def left_out(count: int) -> Tex:
    """What stands for the skipped terms of a sum."""
    return Tex(rf"\cdots\text{{ {more(count)}}}", f"... {more(count)}")


def abridged(items: Sequence[Inline], most: int | None) -> list[Inline]:
    """Parts of a formula, with a note in place of those that are too many."""
    shown, skipped = kept(items, most)
    return [*shown[:-1], left_out(skipped), shown[-1]] if skipped else list(shown)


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

    Textbook notation lists them inside a line, with P if they are ``probabilities``.

    >>> print(Kets("HT", [2, 0.5]).text(PLAIN.but(notation="textbook")))
    {H: 2, T: 1/2}
    """

    def __init__(
        self,
        labels: Sequence[Any],
        weights: Sequence[Any] | Callable[[int], Any],
        probabilities: bool = False,
    ) -> None:
        self.labels, self.probabilities = labels, probabilities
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
        return self._listed(style).tex(style) if style.is_textbook else self._shown(style, True)

    def text(self, style: Style) -> str:
        return self._listed(style).text(style) if style.is_textbook else self._shown(style, False)

    def closed(self) -> Kets:
        return Kets(self.labels, self._weight)

    def _listed(self, style: Style) -> Inline:
        before, after = ("P(", Tex(") = ")) if self.probabilities else ("", Tex(r"\colon ", ": "))
        items = Mapped(
            range(len(self.labels)),
            lambda i: Formula(Tex(before), Label(self.labels[i]), after, self.weight(i)),
        )
        line = listed(abridged(items, self._most or style.most), Tex(r",\ ", ", "))
        return line if self.probabilities else Formula(Tex(r"\{", "{"), line, Tex(r"\}", "}"))

    def _shown(self, style: Style, latex: bool) -> str:
        most = self._most or style.most
        positions, skipped = kept(range(len(self.labels)), most)
        weights = [self.weight(i) for i in progress(positions, "terms")]
        kets = [_ket(self.labels[i], style, latex) for i in positions]
        style = with_denominator(style, weights)

        def summed(weights: list[Weight], rounded: bool) -> Written:
            each = progress(weights, "terms")
            written = [(w.decimal if rounded else w.exact)(style, latex) for w in each]
            terms = [enclosed(w, style, latex) + ket for w, ket in zip(written, kets, strict=True)]
            if most is not None:
                terms = _within(terms, most * _TERM * (3 if latex else 1), skipped, latex)
            return Written(" + ".join(terms) or "0", all(w.exact for w in written))

        def exact() -> Written:
            shared = latex and _over_one_divisor(weights, style)
            if not shared:
                return summed(weights, False)
            above, below = summed(shared[0], False).source, shared[1].exact(style, latex).source
            return Written(rf"\bigl({above}\bigr) \big/ \bigl({below}\bigr)")

        if style.form != EXACT and all(w.constant is None for w in weights):
            return exact().source
        return in_form(style, latex, exact, lambda: summed(weights, True))

    def plot(self, ax: Any, style: Style) -> Any:
        plots.check_bars(len(self.labels))
        order = in_number_order(self.labels, rising=True)
        weights = [self.weight(i) for i in order]
        scale = plots.scale_of([self.labels[i] for i in order], style)
        return plots.bars(ax, scale, {"": weights}, with_denominator(style, weights))


def _within(terms: list[str], room: int, skipped: int, latex: bool) -> list[str]:
    """The terms that fit some characters, and at least the first and the last."""
    fitting = max(sum(used <= room for used in accumulate(map(len, terms[:-1]))), 1)
    skipped += len(terms[fitting:-1])
    return [*terms[:fitting], left_out(skipped).written(latex), terms[-1]] if skipped else terms


def _over_one_divisor(weights: list[Weight], style: Style) -> tuple[list[Weight], Weight] | None:
    """The numerators and the divisor, if all the weights have one that is wider than a line."""
    if len(weights) < 2 or not all(w.is_formula for w in weights):
        return None
    factors = [Mul.make_args(w.tree) for w in weights]
    for f in factors[0]:
        if f.is_Pow and f.exp == -1 and f.base.is_Add and all(f in own for own in factors):
            below = Weight(f.base)
            if width(expression_latex(f.base, style)) > style.width:
                return [
                    Weight(Mul._from_args([g for g in own if g != f])) for own in factors
                ], below
    return None


def _ket(label: Any, style: Style, latex: bool) -> str:
    if style.most is not None and len(text := label_text(label)) > _LONGEST_LABEL:
        start = f"{text[:_LONGEST_LABEL]}..."
        return _ket(start, replace(style, most=None), latex) if latex else f"|{start}>"
    return rf"|{label_latex(label, style)}\rangle" if latex else f"|{label_text(label)}>"
