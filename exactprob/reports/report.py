"""A document made of text and values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count, groupby
from numbers import Number
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from sympy import Basic

from exactprob.display.displayable import Displayable, styled
from exactprob.display.elements.conditions import Provided
from exactprob.display.elements.markup import Tex
from exactprob.display.elements.prose import Captioned, Heading, Paragraph, joined_blocks
from exactprob.display.latex import documents
from exactprob.display.plots.snapshots import MARK, Snapshot, is_plot
from exactprob.display.style import PLAIN, Style
from exactprob.display.views import View, inline, with_name
from exactprob.display.whole_files import PathLike, file_at, write_atomically
from exactprob.errors import UsageError
from exactprob.progress import waiting
from exactprob.reports.engine import typeset
from exactprob.reports.explanation import cited_once
from exactprob.reports.frames import frames

Prose = str | Tex | list[object] | tuple[object, ...]


class _Item(NamedTuple):
    """A view, its style in a fragment and in the standalone document, and its LaTeX in that."""

    view: View
    style: Style
    alone: Style
    block: str

    @staticmethod
    def of(view: View, style: Style, alone: Style) -> _Item:
        return _Item(view, style, alone, view.block(alone))


class Report:
    r"""Text, sections, values and plots in order, as an article or with ``slides`` for beamer.

    The options of ``.latex()`` apply to all of them. A title, an author or a caption is text,
    ``Tex``, or a list of those and values.

    >>> from exactprob import Distribution
    >>> report = Report("Coins").add("A fair one:").add(Distribution("1/2|H> + 1/2|T>"))
    >>> print(report.latex(fragment=True))
    % Needs \usepackage{amsmath,amssymb}
    \par
    {\raggedright\noindent A fair one:
    \[
    \frac{1}{2}|H\rangle + \frac{1}{2}|T\rangle
    \]\par}
    """

    def __init__(
        self, title: Prose = "", *, author: Prose = "", slides: bool = False, **options: Any
    ) -> None:
        if not isinstance(slides, bool):
            raise UsageError(f"slides must be True or False, not {slides!r:.80}")
        self.title, self.author, self.slides = title, author, slides
        self._options = {"fit": "slide"} | options if slides else options
        self._style = PLAIN.but(**self._options)
        self._heading()
        self._items: list[_Item] = []
        self._plots: list[Snapshot] = []

    def _heading(self) -> list[Paragraph]:
        return [Paragraph(*_parts(self.title, "title")), Paragraph(*_parts(self.author, "author"))]

    @waiting("writing")
    def add(self, *items: object, caption: Prose | None = None, **options: Any) -> Report:
        """Append text, ``Tex``, values, numbers or plots, each on its own, and return the report.

        Text is printed as typed, and an empty line in it starts a new paragraph. A plot is
        matplotlib Axes or a Figure, taken as it is now. A caption stands under its one value.
        """
        views = list(
            cited_once(_views(items, self._options, options), (i.block for i in self._items))
        )
        plots = [view for view, _ in views if isinstance(view, Snapshot)]
        if caption is not None and (words := _parts(caption, "caption")):
            shown = [i for i, (v, _) in enumerate(views) if not isinstance(v, (Paragraph, Tex))]
            shown = shown or [i for i, (v, _) in enumerate(views) if isinstance(v, Tex)]
            if len(shown) != 1:
                raise UsageError("a caption belongs to one plot, table or value: add each alone")
            view, style = views[shown[0]]
            views[shown[0]] = _captioned(view, Paragraph(*words)), style
        room = self._room(self._options | options)
        self._items += [_Item.of(view, style, style.but(**room)) for view, style in views]
        self._plots += plots
        return self

    def _room(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The options for the standalone document, which is wider than most."""
        if not self.slides and given.get("fit", "page") != "page":
            return {}
        room: Mapping[str, Any] = documents.SLIDE if self.slides else documents.PAGE
        return {**room, **{key: given[key] for key in ("width", "height") if key in given}}

    def section(self, title: Prose, level: int = 1) -> Report:
        """Start a section, or at level 2 or 3 a part of one. On slides, each starts a frame."""
        parts = title if isinstance(title, (list, tuple)) else [title]
        return self.add(Heading(*parts, level=level))

    def paragraph(self, *parts: object, **options: Any) -> Report:
        """Append one paragraph of text with ``Tex``, numbers and kets inside it."""
        return self.add(Paragraph(*parts), **options)

    def _shown(self) -> Iterator[_Item]:
        """The items, with conditions only under the last of the neighbours that share them."""
        for conditions, run in groupby(self._items, _conditions):
            items = list(run)
            for k, item in enumerate(items, start=1):
                if conditions and items[1:] and isinstance(view := item.view, Provided):
                    words = f"in {'both' if k == 2 else f'all {k}'} cases provided "
                    view = Provided(view.view, view.relations if k == len(items) else (), words)
                    item = _Item.of(view, item.style, item.alone)
                yield item

    @waiting("writing")
    def latex(self, *, fragment: bool = False) -> str:
        r"""A standalone document, or a fragment for ``\input`` that has no title.

        Only ``save`` writes the files of the plots.
        """
        items = list(self._shown())
        if self.slides:
            body = "\n\n".join(frames((i.view, i.style if fragment else i.alone) for i in items))
        else:
            blocks = (i.view.block(i.style) if fragment else i.block for i in items)
            body = joined_blocks(blocks, leading=self._style.fit != "slide")
        if fragment:
            return documents.fragment(body, "page" if self.slides else self._style.fit)
        title, author = (part.running(self._style) for part in self._heading())
        return documents.document(body, title, author, self.slides)

    @waiting("writing")
    def markdown(self) -> str:
        """The report as Markdown, with the images of its plots inside it."""
        title, author = (part.markdown(self._style) for part in self._heading())
        blocks = (item.view.markdown(item.style) for item in self._shown())
        return "\n\n".join(filter(None, [title and f"# {title}", author, *blocks])) + "\n"

    _repr_markdown_ = markdown

    def save(self, path: PathLike, *, fragment: bool = False) -> Path:
        """Write a .pdf file, or a .tex or .md file with its plots beside it.

        If that fails, a file already there is untouched.
        """
        with file_at(path, "write") as target:
            kind = target.suffix.lower()
        if kind not in (".tex", ".pdf", ".md") or (fragment and kind != ".tex"):
            kinds = "a fragment is saved as .tex" if fragment else "use .tex, .pdf or .md"
            raise UsageError(f"cannot save the report as {target.name!r}: {kinds}")
        source = self.markdown() if kind == ".md" else self.latex(fragment=fragment)
        if kind == ".pdf":
            write_atomically(target, typeset(source, {p.file: p.pdf for p in self._plots}).pdf)
            return target
        files = _figure_files(target, "png" if kind == ".md" else "pdf")
        for plot, file in zip(self._plots, files, strict=False):
            mention, image = (plot.address, plot.png) if kind == ".md" else (plot.file, plot.pdf)
            source = source.replace(mention, file.name, 1)
            write_atomically(file, image)
        write_atomically(target, source)
        return target

    def __str__(self) -> str:
        heading = (part.text(self._style) for part in self._heading())
        texts = (item.view.text(item.style) for item in self._shown())
        return "\n\n".join(filter(None, [*heading, *texts]))

    def __repr__(self) -> str:
        return f"<Report {self.title!r}: {len(self._items)} items>"


def _parts(prose: object, what: str) -> list[object]:
    if not isinstance(prose, (str, Tex, list, tuple)):
        raise UsageError(
            f"a report's {what} is text, Tex or a list of parts, not {prose!r:.80}: "
            "use .add for values"
        )
    parts = list(prose) if isinstance(prose, (list, tuple)) else [prose] if prose else []
    if what == "author" and all(isinstance(part, str) for part in parts):
        return [", ".join(map(str, parts))]
    return parts


def _captioned(view: View, caption: Paragraph) -> View:
    if isinstance(view, Provided):
        return Provided(Captioned(view.view, caption), view.relations)
    return Captioned(view, caption)


def _conditions(item: _Item) -> frozenset[object]:
    return frozenset(item.view.relations if isinstance(item.view, Provided) else ())


def _figure_files(target: Path, suffix: str) -> Iterator[Path]:
    """Names beside a file that TeX can read, and that are free or hold plots saved before."""
    stem = re.sub(r"[^A-Za-z0-9_-]", "", target.stem)
    if stem != target.stem:
        stem += f"{crc32(ascii(target.stem).encode()):08x}"
    for n in count(1):
        with file_at(target.with_name(f"{stem}-figure-{n}.{suffix}"), "write") as file:
            is_ours = file.is_file() and MARK.encode() in file.read_bytes()
            is_usable = not file.is_symlink() and (is_ours or not file.exists())
        if is_usable:
            yield file


def _views(item: object, shared: dict[str, Any], own: dict[str, Any]) -> list[tuple[View, Style]]:
    base = replace(PLAIN, conditions=True)
    if isinstance(item, Displayable):
        return [styled(item, base, **shared | own)]
    style = base.but(**shared | own)
    if isinstance(item, View):
        return [(item, style)]
    if is_plot(item):
        return [(Snapshot(item), style)]
    if isinstance(item, str):
        return [(Paragraph(text.strip()), style) for text in item.split("\n\n") if text.strip()]
    if isinstance(item, (list, tuple)):
        return [pair for part in item for pair in _views(part, shared, own)]
    if not isinstance(item, (Number, Basic)):
        raise UsageError(
            f"a report takes text, formulas, plots and exactprob's values, not {item!r:.80}"
        )
    return [(with_name(inline(item), style), style)]
