"""A document made of text and values."""

from __future__ import annotations

from dataclasses import replace
from numbers import Number
from pathlib import Path
from typing import Any, NamedTuple

from sympy import Basic

from exactprob.display.displayable import Displayable, styled
from exactprob.display.elements.prose import Heading, Paragraph, joined_blocks, prose_latex
from exactprob.display.latex import documents
from exactprob.display.latex.escaping import text_markdown
from exactprob.display.style import PLAIN, Style
from exactprob.display.views import View, inline, with_name
from exactprob.display.whole_files import PathLike, file_at, write_atomically
from exactprob.errors import UsageError
from exactprob.reports.engine import typeset
from exactprob.reports.explanation import cited_once


class _Item(NamedTuple):
    """A view in its style, and its LaTeX for the standalone page."""

    view: View
    style: Style
    block: str


class Report:
    r"""Text, sections and values in order. The options of ``.latex()`` apply to all of them.

    >>> from exactprob import Distribution
    >>> report = Report("Coins").add("A fair one:").add(Distribution("1/2|H> + 1/2|T>"))
    >>> print(report.latex(fragment=True))
    % Needs \usepackage{amsmath,amssymb}
    {\raggedright\noindent A fair one:
    \[
    \frac{1}{2}|H\rangle + \frac{1}{2}|T\rangle
    \]\par}
    """

    def __init__(self, title: str = "", **options: Any) -> None:
        if not isinstance(title, str):
            raise UsageError(f"a report's title is text, not {title!r:.80}: use .add for values")
        PLAIN.but(**options)
        self.title, self._options = title, options
        self._items: list[_Item] = []

    def add(self, *items: object, **options: Any) -> Report:
        """Append text, values, numbers or views, each on its own, and return the report.

        Text is printed as typed, and an empty line in it starts a new paragraph.
        """
        given, added = (self._options, options), []
        for view, style in cited_once(_views(items, *given), (i.block for i in self._items)):
            page = style if any("width" in o for o in given) else style.within(documents.PAGE_WIDTH)
            added.append(_Item(view, style, view.block(page)))
        self._items += added
        return self

    def section(self, title: str, level: int = 1) -> Report:
        """Start a section, or at level 2 or 3 a part of one."""
        return self.add(Heading(title, level=level))

    def paragraph(self, *parts: object, **options: Any) -> Report:
        """Append one paragraph of text with numbers and kets inside it."""
        return self.add(Paragraph(*parts), **options)

    def latex(self, *, fragment: bool = False) -> str:
        r"""A standalone document, or a fragment for ``\input`` that has no title."""
        if fragment:
            blocks = (view.block(style) for view, style, _ in self._items)
            return documents.fragment(joined_blocks(blocks))
        body = joined_blocks(item.block for item in self._items)
        return documents.document(body, prose_latex(self.title))

    def markdown(self) -> str:
        """The report as Markdown."""
        title = [f"# {text_markdown(self.title)}"] if self.title else []
        return "\n\n".join(title + [view.markdown(style) for view, style, _ in self._items]) + "\n"

    _repr_markdown_ = markdown

    def save(self, path: PathLike, *, fragment: bool = False) -> Path:
        """Write a .tex, .pdf or .md file. If that fails, a file already there is untouched."""
        with file_at(path, "write") as target:
            kind = target.suffix.lower()
        if kind not in (".tex", ".pdf", ".md") or (fragment and kind != ".tex"):
            kinds = "a fragment is saved as .tex" if fragment else "use .tex, .pdf or .md"
            raise UsageError(f"cannot save the report as {target.name!r}: {kinds}")
        source = self.markdown() if kind == ".md" else self.latex(fragment=fragment)
        write_atomically(target, typeset(source).pdf if kind == ".pdf" else source)
        return target

    def __str__(self) -> str:
        texts = [self.title, *(view.text(style) for view, style, _ in self._items)]
        return "\n\n".join(filter(None, texts))

    def __repr__(self) -> str:
        return f"<Report {self.title!r}: {len(self._items)} items>"


def _views(item: object, shared: dict[str, Any], own: dict[str, Any]) -> list[tuple[View, Style]]:
    base = replace(PLAIN, conditions=True)
    if isinstance(item, Displayable):
        return [styled(item, base, **shared | own)]
    style = base.but(**shared | own)
    if isinstance(item, View):
        return [(item, style)]
    if isinstance(item, str):
        return [(Paragraph(text.strip()), style) for text in item.split("\n\n") if text.strip()]
    if isinstance(item, (list, tuple)):
        return [pair for part in item for pair in _views(part, shared, own)]
    if not isinstance(item, (Number, Basic)):
        raise UsageError(
            f"a report takes text, numbers, formulas and exactprob's values, not {item!r:.80}"
        )
    return [(with_name(inline(item), style), style)]
