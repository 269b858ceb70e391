"""A report's views as beamer frames. TeX itself breaks a frame that is too full."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from exactprob.display.elements.markup import Tex
from exactprob.display.elements.prose import TIED, Heading, Paragraph, joined_blocks
from exactprob.display.latex.measuring import width
from exactprob.display.style import Style
from exactprob.display.views import View

# A frame ends here rather than inside the next value, if that does not fit in what is left.
_BETWEEN = "\n\n\\filbreak\\medskip\n"
_TOKEN = re.compile(r"\\begin|\\endgroup|\\end\b|\\.|[{}]")
_GROUPING = {"{": 1, "}": -1, r"\begin": 1, r"\end": -1, r"\endgroup": -1}
_LONGEST = 200  # lines of source in one frame environment: TeX measures nothing over 5.7 metres


def frames(items: Iterable[tuple[View, Style]]) -> Iterator[str]:
    """A frame for each section."""
    titles: dict[int, str] = {}
    groups: list[list[str]] = []  # each is a value under the prose that leads to it
    lead: Paragraph | None = None
    for view, style in items:
        is_prose = isinstance(view, (Paragraph, Tex))
        if style.height:  # a title's letters and lines are 1.5 times as large as the text's
            more = 1.5 * width(rf"\text{{{': '.join(titles.values())} (cont.)}}") // style.width
            style = replace(style, height=max(style.height - 1.5 * more, style.height / 2))
        if isinstance(view, Heading):
            if groups or max(titles, default=0) >= view.level:
                yield _frame(list(titles.values()), groups)
            titles = {level: title for level, title in titles.items() if level < view.level}
            titles[view.level], groups = view.running(style), []
        elif groups and lead and not is_prose:
            groups[-1].append(view.block(lead.leaving(style)))
        else:
            groups.append([view.block(style)])
        lead = view if isinstance(view, Paragraph) else Paragraph(view) if is_prose else None
    if groups or titles:
        yield _frame(list(titles.values()), groups)


def _frame(titles: list[str], groups: list[list[str]]) -> str:
    title = rf"\frametitle{{{': '.join(titles)}}}" if titles else ""
    opening = r"\begin{frame}[allowframebreaks,fragile=singleslide]"
    bodies = _bodies(_BETWEEN.join(map(joined_blocks, groups)))
    return "\n\n".join(f"{opening}{title}\\allowdisplaybreaks\n{b}\n\\end{{frame}}" for b in bodies)


def _bodies(tex: str) -> Iterator[str]:
    """LaTeX in parts that TeX can measure, cut at empty lines outside any group."""
    pieces: list[str] = []
    lines = depth = 0
    for piece in tex.split("\n\n"):
        size = 1 + piece.count("\n") + len(piece) // 400
        if pieces and not depth and lines + size > _LONGEST and not piece.startswith(TIED):
            yield "\n\n".join(pieces)
            pieces, lines, piece = [], 0, piece.removeprefix(r"\filbreak")
        pieces.append(piece)
        lines += size
        depth += sum(_GROUPING.get(t, 0) for t in _TOKEN.findall(piece))
    yield "\n\n".join(pieces)
