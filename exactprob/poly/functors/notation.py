"""How a polynomial is spelled. Each shape writes itself once, in whichever notation it is given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from exactprob.display.elements.kets import kept
from exactprob.display.latex.escaping import MATH
from exactprob.display.latex.expressions import words_latex
from exactprob.display.latex.measuring import width
from exactprob.display.style import BOUNDED, PLAIN, Style
from exactprob.display.text import label_text, listing
from exactprob.display.views import DOTS, Inline, Label, Tex, Weight, Words
from exactprob.poly.functors.sets import Labels, is_numbered
from exactprob.spaces.space import Space
from exactprob.weights.numbers.integers import integer_text
from exactprob.weights.scalars.generating_polynomials import Counts

_MOST_LABELS = 6
_LONGEST_LABEL = 24  # characters

Captions = tuple[Inline | None, Callable[[int], Inline | None]]


def caption(label: Any) -> Inline:
    """A label, cut short if it is too long for a picture or an exponent."""
    text = label if isinstance(label, str) else label_text(label)
    return Label(label) if len(text) <= _LONGEST_LABEL else Words(text[: _LONGEST_LABEL - 1] + "…")


_SIGNS = (
    Tex(r"\mathrm{lott}", "lott"),
    Tex(r" \triangleleft ", " ◁ "),
    Tex(r" \times ", " × "),
    DOTS,
    Tex("y^{%s}", "y**%s"),
    Tex("%s%s", "%s*%s"),
)


class Notation:
    """Text or LaTeX. A style may shorten long numbers and sums; without one, Python reads it."""

    def __init__(self, style: Style | None = None, latex: bool = False) -> None:
        self.style, self.latex = style, latex
        signs = (sign.written(latex) for sign in _SIGNS)
        self.lott, self.after, self.times, self.dots, self.power, self.scaled = signs

    def labels(self, labels: Labels) -> str:
        """A set."""
        if self.latex:
            return _set_latex(labels, self.style or PLAIN)
        return listing(labels[:], _MOST_LABELS) if isinstance(labels, Space) else labels.name

    def number(self, n: int) -> str:
        """The size of a set without labels."""
        if self.style is None:
            return integer_text(n)
        return Weight(n).exact(self.style.but(denominator=False), self.latex).source

    def term(self, positions: Labels | int, directions: Space | int) -> str:
        """``A y^B``, where a number stands for a set without labels."""
        if isinstance(directions, Space) and is_numbered(directions):
            directions = len(directions)
        coefficient, exponent = (
            self.number(part) if isinstance(part, int) else self.labels(part)
            for part in (positions, directions)
        )
        if exponent == "0":
            return coefficient
        power = "y" if exponent == "1" else self.power % exponent
        return power if coefficient == "1" else self.scaled % (coefficient, power)

    def terms(self, items: Sequence[Any], write: Callable[[Any], str]) -> list[str]:
        """The terms of a sum, with dots for those that are too many to show."""
        shown, skipped = kept(items, (self.style or PLAIN).most)
        terms = list(map(write, shown)) or ["0"]
        return [*terms[:-1], self.dots, terms[-1]] if skipped else terms

    def algebra(self, counts: Counts) -> list[str]:
        """The terms of a polynomial without labels, the highest power first."""
        return self.terms(sorted(counts, reverse=True), lambda k: self.term(counts[k], k))


TEXT, BRIEF = Notation(), Notation(BOUNDED)


def _set_latex(labels: Labels, style: Style) -> str:
    """A set may stand in an exponent, where no line breaks, so it is cut to fit."""
    if not isinstance(labels, Space):
        return MATH.get(labels.name) or words_latex(labels.name)
    shown: list[str] = []
    for x in labels[:_MOST_LABELS]:
        tex = caption(x).tex(style)
        tex = f"({tex})" if isinstance(x, tuple) and len(x) > 1 else tex
        if shown and width(", ".join([*shown, tex])) > 0.75 * style.width:
            break
        shown.append(tex)
    return r"\{" + ", ".join(shown + [r"\ldots"] * (len(shown) < len(labels))) + r"\}"
