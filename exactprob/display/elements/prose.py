"""Paragraphs, headings, theorems, pictures, and views one under another."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from exactprob.display.elements.derivations import Derivation, Derivations
from exactprob.display.latex.escaping import for_web, text_latex, text_markdown
from exactprob.display.latex.measuring import broken
from exactprob.display.style import Style
from exactprob.display.views import Formula, View, Words
from exactprob.errors import UsageError

_SECTIONS = ("section", "subsection", "subsubsection")
_PAR = r"\par}"
_DISPLAYS = (r"\[", r"\noindent\begin{align*}", r"\noindent\begingroup")
_DISPLAY_ENDS = (r"\]", r"\end{align*}", r"\endgroup")
_LONG_WORD = re.compile(r"(\S{24})(?=\S)")


def prose_latex(text: str) -> str:
    """Running text, in which a line may break inside a very long word."""
    pieces = (piece for piece in _LONG_WORD.split(text) if piece)
    return r"\allowbreak{}".join(map(text_latex, pieces)).replace("{[}U+", r"\allowbreak{[}U+")


def _breakable(tex: str, room: float) -> str:
    """Mathematics in a sentence. TeX breaks it at operators, and we do where it has none."""
    pieces = (piece.replace(r"\quad ", r"\quad\allowbreak ") for piece in broken(tex, room, 1))
    return " ".join(f"${'{}' * bool(i)}{piece}$" for i, piece in enumerate(pieces) if piece)


def stacked(rows: Iterable[str]) -> str:
    """Pieces of mathematics one under another."""
    return (
        "\\begin{array}{l}\n"
        + " \\\\[1ex]\n".join(rf"\displaystyle {r}" for r in rows)
        + "\n\\end{array}"
    )


class Paragraph(Formula):
    """A sentence or more: text, with any other parts as mathematics inside it."""

    is_math = False

    def rows(self, style: Style) -> list[str]:
        return [f"&{line}" for line in broken(self.tex(style), style.width, 0)]

    def running(self, style: Style) -> str:
        """The LaTeX of the paragraph's contents, for text mode."""
        return "".join(
            prose_latex(part.words)
            if isinstance(part, Words)
            else _breakable(part.tex(style), style.width)
            for part in self.parts
        )

    def block(self, style: Style) -> str:
        return rf"{{\raggedright\noindent {self.running(style)}\par}}"

    def markdown(self, style: Style) -> str:
        return "".join(
            text_markdown(part.words)
            if isinstance(part, Words)
            else f"${for_web(part.tex(style))}$"
            for part in self.parts
        )


class Heading(Paragraph):
    """The title of a section, at level 1, 2 or 3."""

    def __init__(self, *parts: Any, level: int = 1) -> None:
        if level not in (1, 2, 3):
            raise UsageError(f"a section's level is 1, 2 or 3, not {level!r:.80}")
        super().__init__(*parts)
        self.level = level

    def block(self, style: Style) -> str:
        return rf"\{_SECTIONS[self.level - 1]}*{{\raggedright {self.running(style)}}}"

    def markdown(self, style: Style) -> str:
        return f"{'#' * (self.level + 1)} {super().markdown(style)}"


class Stack(View):
    """Views one under another. A str is a paragraph, and None is left out."""

    is_math = False

    def __init__(self, *views: View | str | None) -> None:
        self.views = [Paragraph(v) if isinstance(v, str) else v for v in views if v is not None]

    def text(self, style: Style) -> str:
        return "\n".join(view.text(style) for view in self.views)

    def math(self, style: Style) -> str:
        return stacked(view.math(style.within(style.width - 1)) for view in self.views)

    def block(self, style: Style) -> str:
        blocks: list[str] = []
        for chained, run in groupby(self.views, key=lambda view: type(view) is Derivation):
            views: list[Any] = list(run)
            blocks += (view.block(style) for view in ([Derivations(views)] if chained else views))
        return joined_blocks(blocks)

    def markdown(self, style: Style) -> str:
        return "\n\n".join(view.markdown(style) for view in self.views)

    def plot(self, ax: Any, style: Style) -> Any:
        drawn = (view for view in self.views if type(view).plot is not View.plot)
        return next(drawn, View()).plot(ax, style)


def joined_blocks(blocks: Iterable[str]) -> str:
    """Blocks in order. A display carries on what is before it, which spares an empty line."""
    groups: list[list[str]] = []
    for block in blocks:
        lone = block.startswith(_DISPLAYS) and block.endswith(_DISPLAY_ENDS)
        if lone and groups and groups[-1][-1].endswith((_PAR, *_DISPLAY_ENDS)):
            groups[-1].append(block)
        else:
            groups.append([block])
    return "\n\n".join(
        "\n".join([first.removesuffix(_PAR), *rest]) + _PAR * first.endswith(_PAR)
        for first, *rest in groups
    )


class Setting(NamedTuple):
    """How LaTeX sets a theorem: its environment, the words after its number, and its label."""

    environment: str
    note: str = ""
    label: str = ""


class Theorem(Stack):
    """A heading, a statement, and the views of its proof, if any."""

    def __init__(
        self,
        heading: str,
        statement: View | str,
        proof: Iterable[View | str | None] = (),
        setting: Setting | None = None,
    ) -> None:
        self.statement, self.proof = Stack(statement), Stack(*proof)
        self.setting = setting or Setting("theorem", heading)
        proved = Stack("Proof.", self.proof) if self.proof.views else None
        super().__init__(heading, self.statement, proved)

    def block(self, style: Style) -> str:
        environment, note, label = self.setting
        opening = rf"\begin{{{environment}}}" + (f"[{{{prose_latex(note)}}}]" if note else "")
        opening += rf"\label{{{label}}}" if label else ""
        blocks = [opening, self.statement.block(style), rf"\end{{{environment}}}"]
        if self.proof.views:
            # Without words around a display, "Proof" and the closing box each take a line.
            first, last = (isinstance(self.proof.views[i], Derivation) for i in (0, -1))
            proof = "We calculate:\n" * first + self.proof.block(style) + "\nas required." * last
            blocks.append(f"\\begin{{proof}}\n{proof}\n\\end{{proof}}")
        return "\n".join(blocks)


@dataclass(frozen=True)
class Picture(View):
    """A whole ``tikzpicture``, scaled down if it passes the line or the page.

    ``otherwise`` is shown where TikZ cannot be: in a terminal, a notebook or Markdown.
    """

    tikz: str
    otherwise: View
    libraries: tuple[str, ...] = ()

    is_math = False

    def text(self, style: Style) -> str:
        return self.otherwise.text(style)

    def math(self, style: Style) -> str:
        return self.otherwise.math(style)

    def block(self, style: Style) -> str:
        needs = "".join(f"% Needs \\usetikzlibrary{{{name}}}\n" for name in self.libraries)
        return (
            f"{needs}\\begin{{center}}\n\\sbox0{{{self.tikz.strip()}}}%\n"
            "\\ifdim\\wd0>\\linewidth \\sbox0{\\resizebox{\\linewidth}{!}{\\usebox0}}\\fi\n"
            "\\ifdim\\dimexpr\\ht0+\\dp0>0.9\\textheight\n"
            "  \\resizebox*{!}{0.9\\textheight}{\\usebox0}\\else\\usebox0\\fi\n\\end{center}"
        )
