"""A directed graph with a table at each node, as TikZ, as SVG and on matplotlib Axes.

A small graph has its tables inside its boxes. A larger one has names there, and the tables follow.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from html import escape
from itertools import accumulate
from math import sqrt
from typing import Any, NamedTuple

from exactprob.display.diagrams.graphs_layout import layout
from exactprob.display.diagrams.graphs_media import Drawing, plotted, svg, tikz
from exactprob.display.elements.kets import kept, more
from exactprob.display.elements.prose import Heading, Picture, Stack
from exactprob.display.elements.tables import Table
from exactprob.display.latex.measuring import width
from exactprob.display.style import Style
from exactprob.display.views import Inline, Label, View, inline
from exactprob.errors import TooLargeError

_MOST_NODES, _MOST_ARROWS = 150, 400  # that are drawn at all
_MOST_TABLES, _MOST_ROWS, _LONGEST_CELL = 12, 9, 24  # that are drawn inside the boxes
_LONGEST_NAME = 40
_LINE, _PAD = 1.45, 0.45  # ems
_SHRINK = 1.5  # how far a picture may be scaled down and still be read
_SCREEN = 60  # ems
_FRACTION = re.compile(r"^\\frac\{(\d+)\}\{(\d+)\}$")


class Node(NamedTuple):
    """A name, the positions of its parents, its table, and what stands over that table."""

    name: str
    parents: Sequence[int]
    table: Table
    title: Inline | str


class GraphView(View):
    """Nodes with their tables. ``summary`` stands in where nothing can be drawn."""

    is_math = False

    def __init__(self, nodes: Sequence[Node], summary: View, notes: View | None = None) -> None:
        self.nodes, self.summary, self.notes = nodes, summary, notes

    def text(self, style: Style) -> str:
        return Stack(self.summary, self.notes).text(style)

    def _tables(self, style: Style) -> Stack:
        shown, skipped = kept(self.nodes, style.most)
        tables = [view for node in shown for view in (Heading(node.title, level=3), node.table)]
        return Stack(*tables, more(skipped, "tables") if skipped else None)

    def math(self, style: Style) -> str:
        return Stack(self._tables(style), self.notes).math(style)

    def markdown(self, style: Style) -> str:
        return Stack(self._tables(style), self.notes).markdown(style)

    def block(self, style: Style) -> str:
        drawing = self._drawing(
            style, lambda cell: _FRACTION.sub(r"\1/\2", cell.tex(style)), width, style.width
        )
        picture = drawing and Picture(tikz(drawing), self.summary)
        tables = None if drawing and drawing.has_tables else self._tables(style)
        return Stack(picture, tables, self.notes).block(style)

    def svg(self, style: Style) -> str | None:
        """The picture, unless the graph is too large for one."""
        drawing = self._in_text(style)
        return drawing and svg(drawing)

    def html(self, style: Style) -> str | None:
        """The picture with what it leaves out, or None if it leaves out nothing."""
        drawing = self._in_text(style)
        parts = [svg(drawing) if drawing else f"<pre>{escape(self.summary.text(style))}</pre>"]
        if not (drawing and drawing.has_tables):
            parts += [
                f"<details><summary><code>{escape(node.name)}</code></summary>"
                f"<pre>{escape(node.table.text(style))}</pre></details>"
                for node in (self.nodes if drawing else kept(self.nodes, style.most)[0])
            ]
        if self.notes is not None:
            parts.append(f"<pre>{escape(self.notes.text(style))}</pre>")
        return "\n".join(parts) if parts[1:] else None

    def plot(self, ax: Any, style: Style) -> Any:
        drawing = self._in_text(style)
        if drawing is None:
            raise TooLargeError(
                f"a picture holds at most {_MOST_NODES} variables and {_MOST_ARROWS} arrows: "
                "plot a table or a query instead"
            )
        return plotted(drawing, ax)

    def _in_text(self, style: Style) -> Drawing | None:
        from wcwidth import wcswidth

        def write(cell: Inline) -> str:
            as_typed = isinstance(cell, Label) and isinstance(cell.label, str)
            text = cell.label if as_typed else cell.text(style)  # type: ignore[attr-defined]
            return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)

        return self._drawing(style, write, lambda text: 0.61 * wcswidth(text), _SCREEN)

    def _drawing(
        self,
        style: Style,
        write: Callable[[Inline], str],
        measure: Callable[[str], float],
        line: float,
    ) -> Drawing | None:
        parents = [node.parents for node in self.nodes]
        if len(parents) > _MOST_NODES or sum(map(len, parents)) > _MOST_ARROWS:
            return None
        names = [write(Label(_cut(node.name))) for node in self.nodes]
        if (cells := self._cells(style)) is not None:
            grids = [[list(map(write, row)) for row in grid] for grid in cells]
            drawing = _drawn(names, grids, parents, measure, _SHRINK * line)
            if max(drawing.size[0], drawing.size[1] / 1.4) <= _SHRINK * line:
                return drawing
        room = max(line, 2.2 * sqrt(sum(measure(name) + 2 for name in names)))
        return _drawn(names, [[] for _ in names], parents, measure, room)

    def _cells(self, style: Style) -> list[list[list[Inline]]] | None:
        """The cells of every table, if they are few and short enough to stand in the boxes."""
        tables = [node.table for node in self.nodes]
        longest = max(max(len(table.body), len(table.header)) for table in tables)
        if style.table or len(tables) > _MOST_TABLES or longest > _MOST_ROWS:
            return None
        grids = [[list(map(inline, row)) for row in (t.header, *t.body)] for t in tables]
        texts = (cell.text(style) for grid in grids for row in grid for cell in row)
        return grids if all(len(text) <= _LONGEST_CELL for text in texts) else None


def _cut(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "..."


def _drawn(
    names: list[str],
    grids: list[list[list[str]]],
    parents: list[Sequence[int]],
    measure: Callable[[str], float],
    room: float,
) -> Drawing:
    """A box for each name, with its grid of cells under it."""
    columns = [
        [max(map(measure, column)) + 2 * _PAD for column in zip(*grid, strict=True)]
        for grid in grids
    ]
    sizes = [
        (max(measure(name) + 2 * _PAD, sum(widths)), _LINE * (1 + len(grid)) + 0.1)
        for name, grid, widths in zip(names, grids, columns, strict=True)
    ]
    placed = layout(sizes, parents, room)
    drawing = Drawing([], [], placed.arrows, [], placed.size, any(grids))
    for k, ((x, y), (w, h)) in enumerate(zip(placed.corners, sizes, strict=True)):
        drawing.boxes.append(((x, y), (x + w, y + h)))
        drawing.texts.append(((x + w / 2, y + _LINE / 2), names[k]))
        ends = list(accumulate(columns[k], initial=x + (w - sum(columns[k])) / 2))
        if grids[k] and parents[k]:
            edge = ends[len(parents[k])]
            drawing.rules.append([(edge, y + _LINE), (edge, y + h)])
        for i, row in enumerate(grids[k], start=1):
            if i < 3:
                drawing.rules.append([(x, y + i * _LINE), (x + w, y + i * _LINE)])
            for j, text in enumerate(row):
                drawing.texts.append((((ends[j] + ends[j + 1]) / 2, y + (i + 0.5) * _LINE), text))
    return drawing
