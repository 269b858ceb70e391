"""Paragraphs, headings, theorems, pictures, and views one under another."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from exactprob.display.elements.derivations import Derivation, Derivations
from exactprob.display.elements.markup import Tex
from exactprob.display.latex.escaping import (
    cut,
    for_web,
    is_greek,
    is_right_to_left,
    text_latex,
    text_markdown,
)
from exactprob.display.latex.measuring import broken, width
from exactprob.display.style import Style
from exactprob.display.views import Formula, View, Words
from exactprob.errors import UsageError

_SECTIONS = ("section", "subsection", "subsubsection")
_PAR = r"\par}"
_DISPLAYS = (r"\[", r"\noindent\begin{align*}", r"\noindent\begingroup")
_DISPLAY_ENDS = (r"\]", r"\end{align*}", r"\endgroup")
_LAST_DISPLAY = re.compile(
    r"(.*)(\\\[\n.*\\\]|\\begin\{align\*\}.*\\end\{align\*\})(\s*\\endgroup)?", re.DOTALL
)
_ENDGRAF = r"\endgraf}"  # ends a paragraph that no display may carry on
_BOX_END = "\\else\\usebox0\\fi\n\\end{center}"
TIED = r"{\nobreak"
_PARAGRAPH = re.compile(r"\{\\raggedright.*\\par\}")
_SECTION = re.compile(r"\\(sub)*section")
_ROOM = r"\par\penalty-100\vskip8\baselineskip\penalty9999\vskip-8\baselineskip" + "\n"
_LEADING = r"\nopagebreak\medskip\csname @afterheading\endcsname"  # stays with what follows
_LONGEST_WORD = 24
# TeX breaks Chinese and Japanese between their characters.
_LONG_WORD = re.compile(rf"([^\s\u3000-\u9fff\uff00-\uffef]{{{_LONGEST_WORD + 1},}})")
_THEOREMS = {"theorem": "Theorem", "nontheorem": "False claim", "conjecture": "Conjecture"}


def prose_latex(text: str) -> str:
    """Running text, in which a line may break inside a very long word."""
    greek = is_greek(text)
    return "".join(
        r"\allowbreak{}".join(text_latex(piece, greek) for piece in cut(part, 8))
        if i % 2
        else text_latex(part, greek)
        for i, part in enumerate(_LONG_WORD.split(text))
    )


def _breakable(tex: str, room: float) -> str:
    """Mathematics in a sentence. TeX breaks it at operators, and we do where it has none."""
    pieces = (piece.replace(r"\quad ", r"\quad\allowbreak ") for piece in broken(tex, room, 1))
    return " ".join(f"${'{}' * bool(i)}{piece}$" for i, piece in enumerate(pieces) if piece)


def stacked(rows: Iterable[str]) -> str:
    """Pieces of mathematics one under another."""
    lines = " \\\\[1ex]\n".join(f"&{row}" for row in rows)
    return f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}"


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
            else part.running()
            if isinstance(part, Tex)
            else _breakable(part.tex(style), style.width)
            for part in self.parts
        )

    def leaving(self, style: Style, gap: float = 1) -> Style:
        """The style for a picture or a table that shares its height with this paragraph."""
        if not style.height:
            return style
        lines = gap + width(self.tex(style)) // style.width
        return replace(style, height=max(style.height - lines, style.height / 2))

    def block(self, style: Style) -> str:
        tex = self.running(style)
        air = r"\lineskip=3pt\lineskiplimit=3pt" * (r"\frac" in tex)
        words = (c for part in self.parts if isinstance(part, Words) for c in part.words)
        if is_right_to_left(next(filter(str.isalpha, words), "a")):
            turn = r"\csname bbl@setdirs\endcsname{1}"  # babel's direction, without its fonts
            return rf"{{\raggedright{air}{turn}\noindent {tex}{_ENDGRAF}"
        return rf"{{\raggedright{air}\noindent {tex}\par}}"

    def markdown(self, style: Style) -> str:
        return "".join(
            text_markdown(part.words)
            if isinstance(part, Words)
            else part.source
            if isinstance(part, Tex)
            else f"${for_web(part.tex(style))}$".replace("$$", "")
            for part in self.parts
        )


class Note(Paragraph):
    """A paragraph that no page break parts from what stands above it."""

    def block(self, style: Style) -> str:
        return TIED + super().block(style)[1:]


class Heading(Paragraph):
    """The title of a section, at level 1, 2 or 3."""

    def __init__(self, *parts: Any, level: int = 1) -> None:
        if level not in (1, 2, 3):
            raise UsageError(f"a section's level is 1, 2 or 3, not {level!r:.80}")
        super().__init__(*parts)
        self.level = level

    def block(self, style: Style) -> str:
        if style.fit == "slide":  # in a frame, beamer prints nothing for a section
            title = rf"\medskip{{\raggedright\bfseries {self.running(style)}\par}}"
            return title + _LEADING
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
        if self.views and isinstance(self.views[-1], Note):
            style = self.views[-1].leaving(style)
        for chained, run in groupby(self.views, key=lambda view: type(view) is Derivation):
            views: list[Any] = list(run)
            for view in [Derivations(views)] if chained else views:
                follows = blocks and not blocks[-1].endswith((_PAR, _LEADING))
                if style.fit == "slide" and follows and type(view) is Paragraph:
                    blocks.append(r"\filbreak")  # a frame's best end
                blocks.append(view.block(style))
        return joined_blocks(blocks, leading=style.fit != "slide")

    def markdown(self, style: Style) -> str:
        return "\n\n".join(view.markdown(style) for view in self.views)

    def plot(self, ax: Any, style: Style) -> Any:
        drawn = (view for view in self.views if type(view).plot is not View.plot)
        return next(drawn, View()).plot(ax, style)


class Captioned(Stack):
    """A view over its caption, in place. Tables and figures are numbered."""

    def __init__(self, view: View, caption: Paragraph) -> None:
        super().__init__(view, caption)
        self.view, self.caption = view, caption

    def block(self, style: Style) -> str:
        words = self.caption.running(style)
        block = self.view.block(self.caption.leaving(style, 2.5))
        pictures, end, rest = block.rpartition(_BOX_END)
        kind = "figure" if end else "table" if r"\toprule" in block else None
        caption = rf"\captionof{{{kind}}}[]{{{words}}}" if kind else rf"\centering {words}"
        box = rf"\noindent\parbox[b]{{\linewidth}}{{\abovecaptionskip=0pt {caption}\par\medskip}}"
        above, below = (pictures + end, rest.lstrip()) if end else (block, "")
        return f"{_tied(above, TIED + box + _ENDGRAF)}\n\n{below}".rstrip()


def joined_blocks(blocks: Iterable[str], leading: bool = False) -> str:
    """Blocks in order. A display carries on what is before it, which spares an empty line.

    With ``leading``, a paragraph stays on the page of the table or picture that follows it.
    """
    joined: list[str] = []
    for block in blocks:
        last = joined[-1] if joined else ""
        if block.startswith(TIED):
            joined[-1:] = [_tied(last, block)]
        elif block.startswith(_DISPLAYS) and last.endswith(_PAR):
            first, gap, rest = block.partition("\n\n")
            joined[-1] = f"{last.removesuffix(_PAR)}\n{first}{_PAR}{gap}{rest}"
        elif block.startswith(_DISPLAYS) and last.endswith(_DISPLAY_ENDS):
            joined[-1] += f"\n{block}"
        else:
            if _SECTION.match(last) and r"\begin{longtable}" in block.partition("\n")[0]:
                joined[-1] = _ROOM + last  # longtable lets a page break under a heading
            elif leading and block.startswith(r"\begin{center}") and _PARAGRAPH.fullmatch(last):
                joined[-1] += _LEADING
            joined.append(block)
    return "\n\n".join(joined)


def _tied(block: str, note: str) -> str:
    """A block and a note, without the place to break a page that the block would end in."""
    if block.endswith(end := r"\end{longtable}}"):
        note = rf"\unskip\nobreak\medskip\normalsize\let\caption\outercaption{note}"
        return rf"{block.removesuffix(end)}\noalign{{{note}}}{end}"
    if block.endswith(end := r"\end{center}"):
        return rf"{block.removesuffix(end)}\samepage{end}" + f"\n{note}"
    closing = _PAR * block.endswith(_PAR)
    if display := _LAST_DISPLAY.fullmatch(block.removesuffix(closing)):
        before, last, after = display.groups("")
        last = last.replace(r"\end{align*}", r"\samepage\end{align*}")
        block = rf"{before}\begingroup\postdisplaypenalty=10000{last}\endgroup{after}{closing}"
    return f"{block}\n\n{note}"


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
        statement, proof = self.statement.block(style), self.proof.block(style)
        # Without words around a display, "Proof" and the closing box each take a line.
        first, last = (proof and isinstance(self.proof.views[i], Derivation) for i in (0, -1))
        proof = f"We calculate:\n{proof}" if first else proof
        if style.fit == "slide":  # beamer's own theorems and proofs are boxes, which cannot break
            title = Heading(_THEOREMS[environment], note and f" ({note})", ".").block(style)
            end = rf"{TIED}\noindent {'as required.' if last else ''}\hfill$\square$\par}}"
            proved = [rf"\filbreak\smallskip\textit{{Proof.}} {proof}", end] if proof else []
            return joined_blocks([title, statement, *proved])
        proof = f"{proof}\nas required." if last else proof
        opening = rf"\begin{{{environment}}}" + (f"[{{{prose_latex(note)}}}]" if note else "")
        opening += rf"\label{{{label}}}" if label else ""
        blocks = [opening, statement, rf"\end{{{environment}}}"]
        return "\n".join(blocks + [r"\begin{proof}", proof, r"\end{proof}"] * bool(proof))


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
        return needs + fitted_box(self.tikz.strip(), style.height)


def fitted_box(tex: str, lines: float | None) -> str:
    """Something centred, and scaled down if it passes the line, or so many lines, or the page."""
    height = rf"{lines - 1:g}\baselineskip" if lines else r"0.85\textheight"
    return (
        f"\\begin{{center}}\n\\sbox0{{{tex}}}%\n"
        "\\ifdim\\wd0>\\linewidth \\sbox0{\\resizebox{\\linewidth}{!}{\\usebox0}}\\fi\n"
        f"\\ifdim\\dimexpr\\ht0+\\dp0>{height}\n"
        f"  \\resizebox*{{!}}{{{height}}}{{\\usebox0}}{_BOX_END}"
    )
