r"""Views: what a value looks like, apart from the medium.

A class shows itself by deriving from ``displayable.Displayable`` and returning a view from
``_view(style)``. The kinds of view are:

========================  ======================================================================
``views``                 ``Tex``, ``Label``, ``Weight``, ``Formula``: mathematics that can break
``elements.kets``         ``Kets``: a formal sum
``elements.unworked``     ``Sum``, ``Product``, ``Power``, ``Quotient``: arithmetic left standing
``elements.tables``       ``Table``: booktabs, split when wide or long
``elements.events``       ``Random`` variables, P(...) and their tables, for textbook notation
``elements.courses``      ``Course``: a belief after each datum
``elements.derivations``  ``Derivation`` of ``Step``\ s, and ``Equations``
``elements.conditions``   ``Provided``: a view with side conditions under it
``elements.prose``        ``Paragraph``, ``Heading``, ``Theorem``, ``Picture``, ``Stack`` of views
``diagrams.graphs``       ``GraphView``: a network with its tables
``diagrams.forests``      ``Forest``: the trees of a polynomial
========================  ======================================================================

Wherever a view takes parts or cells, ``inline`` reads them: **a str is always plain text**, and
is escaped; a number or sympy expression is a ``Weight``; a multiset is its kets. Only ``Tex`` and
``Picture`` take LaTeX, so pass users' text to them through ``latex.labels.label_latex``
(mathematics) or ``latex.escaping.text_latex`` (text). A new kind of view derives from ``View``.

>>> from sympy import Rational
>>> formula = Formula(Tex(r"\Pr(", "P("), Label("R&D"), Tex(") = "), Rational(1, 3))
>>> print(formula.math(PLAIN), formula.text(PLAIN.but(places=2)), sep="\n")
\Pr(\text{R\&D}) = \frac{1}{3}
P('R&D') ≈ 0.33
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch
from itertools import pairwise
from typing import Any

from sympy import Basic, Expr

from exactprob.display.latex.escaping import for_web
from exactprob.display.latex.expressions import bracketed, expression_latex, words_latex
from exactprob.display.latex.labels import label_latex
from exactprob.display.latex.measuring import broken, width
from exactprob.display.numerals.numbers import Number
from exactprob.display.style import EXACT, PLAIN, Style
from exactprob.display.text import expression_text, label_text
from exactprob.errors import UsageError

_SIDES = re.compile(r"(\\noalign\{\\filbreak\}|)(.*?)(?<!\\)&(.*?)( \\tag\*.*|)", re.DOTALL)
_STEP = re.compile(r"&(\\resizebox.*?\\displaystyle\{\})?(=|\\approx|\\leq|\\geq)")
_ROWS_KEPT_TOGETHER = 6
_ROWS_AT_ONCE = 150  # TeX holds a whole alignment in memory


class View:
    """Something to show. A subclass gives ``text`` and ``math``, and more where it can."""

    # Whether ``.latex()`` gives ``math`` rather than ``block``.
    is_math = True

    def text(self, style: Style) -> str:
        """Plain text, for a terminal."""
        raise NotImplementedError

    def math(self, style: Style) -> str:
        """LaTeX for math mode, no wider than ``style.width``. Notebooks show this."""
        raise NotImplementedError

    def block(self, style: Style) -> str:
        """LaTeX for the body of a document."""
        return f"\\[\n{self.math(style)}\n\\]"

    def markdown(self, style: Style) -> str:
        """Markdown, with mathematics between dollars."""
        return f"$$\n{for_web(self.math(style))}\n$$"

    def plot(self, ax: Any, style: Style) -> Any:
        """Draw on matplotlib Axes, or on new ones if ``ax`` is None, and return them."""
        raise UsageError("this value has no plot: plot a distribution, a channel or a comparison")


class Aligned(View):
    """Rows of mathematics, each with one ``&``, that may run over several pages."""

    def rows(self, style: Style) -> list[str]:
        """The rows, without their line ends."""
        raise NotImplementedError

    def math(self, style: Style) -> str:
        return aligned(self.rows(style))

    def block(self, style: Style) -> str:
        return displayed(self.rows(style), style)


def aligned(rows: Sequence[str]) -> str:
    """Rows as one piece of mathematics."""
    if len(rows) == 1 and rows[0].startswith("&"):
        return rows[0][1:]
    return f"\\begin{{aligned}}\n{_ended(rows)}\n\\end{{aligned}}"


def _ended(rows: Sequence[str], tied: Container[int] = ()) -> str:
    """Rows with their line ends, and air around fractions. No page breaks above a ``tied`` one."""
    ends = (
        r" \\" + "*" * (i in tied) + "[1ex]" * (r"\frac" in above + row)
        for i, (above, row) in enumerate(pairwise(rows), start=1)
    )
    return "\n".join(row + end for row, end in zip(rows, [*ends, ""], strict=True))


def _last_steps(rows: Sequence[str]) -> set[int]:
    """The rows that start with a relation, and after which their chain has no other such row."""
    starts = [i for i, row in enumerate(rows) if not row.startswith((r"&\quad", r"&\qquad"))]
    steps = {i for i in starts if _STEP.match(rows[i])}
    return {i for i, after in pairwise([*starts, -1]) if i in steps and after not in steps}


def displayed(rows: Sequence[str], style: Style) -> str:
    """Rows as a display that pages can break."""
    rows = rows if style.fit == "page" else _squeezed(rows, style.width)
    if len(rows) == 1 and r"\tag" not in rows[0]:
        return f"\\[\n{aligned(rows)}\n\\]"
    tied = _last_steps(rows)
    cuts = [i - (i in tied and i > 0) for i in range(0, len(rows), _ROWS_AT_ONCE)]
    groups = (_ended(rows[a:b], _last_steps(rows[a:b])) for a, b in pairwise([*cuts, len(rows)]))
    parts = (f"\\begin{{align*}}\n{group}\n\\end{{align*}}" for group in groups)
    if len(rows) >= _ROWS_KEPT_TOGETHER:
        parts = (f"\\begingroup\\allowdisplaybreaks\n{tex}\n\\endgroup" for tex in parts)
    return "\n\n".join(rf"\noindent{tex}" for tex in parts)


def _squeezed(rows: Sequence[str], line: float) -> list[str]:
    """Rows, scaled down where a part that was laid out for a page cannot break."""
    found = [match.groups() for match in map(_SIDES.fullmatch, rows) if match]
    if len(found) < len(rows):
        return list(rows)
    room = line - max(width(left) for _, left, _, _ in found)
    return [
        rf"{start}{left}&\resizebox{{{room:.1f}em}}{{!}}{{$\displaystyle{{}}{right}$}}{tag}"
        if width(right) > room + 1.5
        else row
        for row, (start, left, right, tag) in zip(rows, found, strict=True)
    ]


def continued(tex: str, room: float) -> list[str]:
    """Mathematics as rows that start with ``&``, indented after the first."""
    first, *rest = broken(tex, room)
    return [f"&{first}", *(rf"&\quad {line}" for line in rest)]


class Inline(Aligned):
    """Mathematics that can stand inside other mathematics, a sentence or a cell."""

    def tex(self, style: Style) -> str:
        """One line, none of whose unbreakable parts is wider than ``style.width``."""
        raise NotImplementedError

    def rows(self, style: Style) -> list[str]:
        return continued(self.tex(style), style.width)

    def closed(self) -> Inline:
        """The same, in a form that can stand as one item of a list."""
        return self


@dataclass(frozen=True)
class Tex(Inline):
    r"""LaTeX written by a programmer, and its plain text if that differs. ``str`` is the text.

    >>> product = Tex(r" \cdot ", " * ").join([Tex("a + b").bracketed(), Tex(r"\pi", "π")])
    >>> claim = Tex(r"%s \geq 0", "%s ≥ 0").filled(product)
    >>> print(claim.source, claim, sep="\n")
    (a + b) \cdot \pi \geq 0
    (a + b) * π ≥ 0
    """

    source: str
    plain: str | None = None

    def __str__(self) -> str:
        return self.source if self.plain is None else self.plain

    def tex(self, style: Style) -> str:
        return self.source

    def text(self, style: Style) -> str:
        return str(self)

    def written(self, latex: bool) -> str:
        """The LaTeX or the text."""
        return self.source if latex else str(self)

    def filled(self, *parts: Tex) -> Tex:
        """This pattern with a part in place of each ``%s``."""
        return Tex(self.source % tuple(p.source for p in parts), str(self) % tuple(map(str, parts)))

    def join(self, parts: Iterable[Tex]) -> Tex:
        """Parts with this between them."""
        parts = list(parts)
        return Tex(self.source.join(p.source for p in parts), str(self).join(map(str, parts)))

    def bracketed(self, room: float = PLAIN.width) -> Tex:
        """In parentheses, which grow with a fraction if it takes under half of ``room`` ems."""
        return Tex(bracketed(self.source, room), f"({self})")


DOTS, COMMA = Tex(r"\cdots", "..."), Tex(", ")


@dataclass(frozen=True)
class Words(Inline):
    """Plain text."""

    words: str

    def tex(self, style: Style) -> str:
        return words_latex(self.words)

    def text(self, style: Style) -> str:
        return self.words


@dataclass(frozen=True)
class Label(Inline):
    """An outcome, or the LaTeX that the user chose for it."""

    label: Any

    def tex(self, style: Style) -> str:
        return label_latex(self.label, style, inner=style.is_textbook)

    def text(self, style: Style) -> str:
        if style.is_textbook:
            return label_text(self.label, True, lambda value: as_outcome(value).text(style))
        return label_text(self.label)


class Weight(Number, Inline):
    """A number or an expression, exact or rounded as the style asks."""

    def tex(self, style: Style) -> str:
        return self.shown(style, latex=True)

    def text(self, style: Style) -> str:
        return self.shown(style, latex=False)


@dataclass(frozen=True)
class Symbolic(Inline):
    """A sympy object that is no weight, such as a relation."""

    expression: Basic

    def tex(self, style: Style) -> str:
        return expression_latex(self.expression, style)

    def text(self, style: Style) -> str:
        return expression_text(self.expression)


class Exactly(Inline):
    """A part that is in lowest terms whatever the style."""

    def __init__(self, part: Any) -> None:
        self.part = inline(part)

    def tex(self, style: Style) -> str:
        return self.part.tex(replace(style, form=EXACT, denominator=False))

    def text(self, style: Style) -> str:
        return self.part.text(replace(style, form=EXACT, denominator=False))


class Formula(Inline):
    """Parts side by side. An equals sign gives way to the ≈ of a rounded part after it."""

    def __init__(self, *parts: Any) -> None:
        self.parts = [inline(part) for part in parts]

    def tex(self, style: Style) -> str:
        written: list[str] = []
        for tex in filter(None, (part.tex(style) for part in self.parts)):
            runs_on = written and tex[0].isalpha() and re.search(r"\\[A-Za-z]+$", written[-1][-30:])
            written.append(f" {tex}" if runs_on else tex)
        return "".join(written).replace(r"= \approx ", r"\approx ")

    def text(self, style: Style) -> str:
        written = ""
        for text in (part.text(style) for part in self.parts):
            written = (written.removesuffix("= ") if text.startswith("≈ ") else written) + text
        return written


class ByNotation(Inline):
    """A part with a textbook form, which is made from the style only if that asks for it."""

    def __init__(self, paper: Inline, textbook: Callable[[Style], Inline]) -> None:
        self.paper, self.textbook = paper, textbook

    def tex(self, style: Style) -> str:
        return (self.textbook(style) if style.is_textbook else self.paper).tex(style)

    def text(self, style: Style) -> str:
        return (self.textbook(style) if style.is_textbook else self.paper).text(style)


def listed(parts: Iterable[Any], between: Inline = COMMA) -> Formula:
    """Parts with commas, or some other sign, between them."""
    return Formula(*[piece for part in parts for piece in (between, part)][1:])


def as_outcome(value: object) -> Inline:
    """A value that is itself an outcome, in textbook notation: exact, and closed in by brackets."""
    return Exactly(inline(value).closed())


def with_name(view: Inline, style: Style) -> Inline:
    """A view, after ``name =`` if the style has a name."""
    return Formula(Tex(f"{style.name} = "), view) if style.name else view


@singledispatch
def inline(part: Any) -> Inline:
    """The view of a part or a cell. None is blank. ``Displayable`` registers its own."""
    if isinstance(part, Inline):
        return part
    if part is None or isinstance(part, (str, bool)):
        return Tex("") if part is None or part == "" else Words(str(part))
    return (
        Symbolic(part) if isinstance(part, Basic) and not isinstance(part, Expr) else Weight(part)
    )
