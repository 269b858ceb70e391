"""Corolla forests as text, TikZ, mathematics and plots. Roots are at the bottom."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from exactprob.display.diagrams.forests_layout import Dot, Fan, Node, Row, Sizes, rows_of
from exactprob.display.elements.prose import Picture
from exactprob.display.latex.measuring import width
from exactprob.display.plots import charts as plots
from exactprob.display.style import Style
from exactprob.display.views import Aligned, Inline, Label

_COLUMNS = 79
_TEXT = Sizes(slot=1, gap=1, between=3, line=1, arrow=1, dot=1, whole=True)
_DRAWN = Sizes(slot=0.4, gap=0.7, between=1.6, line=1.5, arrow=2.2, dot=0.4)
_SMALL = 0.92  # of an em, in the captions' font
_CAPTION_ROOM = 16
_LARGEST_EM = 14  # points, in a plot
_PLOT_ROOMS = (240, 120, 60, 45, 30, 20)  # the widths of a row to choose from


class Forest(Aligned):
    """Trees side by side, in as many rows as they need.

    >>> from exactprob.display.style import PLAIN
    >>> from exactprob.display.views import Words
    >>> toss = Node(Words("toss"), [(Words("H"), None), (Words("T"), None)])
    >>> print(Forest([toss, Node(Words("stop"))]).text(PLAIN))
    H T
    ↑ ↑
    └●┘     ●
    toss   stop
    """

    is_math = False

    def __init__(self, trees: Sequence[Node]) -> None:
        self.trees = trees

    def text(self, style: Style) -> str:
        from wcwidth import wcswidth

        def write(caption: Inline) -> tuple[str, float]:
            text = caption.text(style)
            return text, max(wcswidth(text), 1)

        return "\n\n".join(map(_as_text, rows_of(self.trees, write, _TEXT, _COLUMNS)))

    def block(self, style: Style) -> str:
        def write(caption: Inline) -> tuple[str, float]:
            tex = caption.tex(style.within(_CAPTION_ROOM))
            return tex, _SMALL * width(tex)

        rows = rows_of(self.trees, write, _DRAWN, style.width)
        return "\n".join(Picture(_as_tikz(row), self).block(style) for row in rows)

    def rows(self, style: Style) -> list[str]:
        """Where TikZ cannot be, as in a notebook, a brace stands for each corolla."""
        rows, left = [""], style.width
        for tree in self.trees:
            tex = _as_braces(tree, style.within(_CAPTION_ROOM))
            if width(tex) > left and rows[-1]:
                rows.append("")
                left = style.width
            rows[-1] += rf"{tex}\quad "
            left -= width(tex) + 1
        return [f"&{row.strip()}" for row in rows]

    def plot(self, ax: Any, style: Style) -> Any:
        def write(caption: Inline) -> tuple[str, float]:
            text = (
                plots.name_of(caption.label, style)
                if isinstance(caption, Label)
                else caption.text(style).replace("$", r"\$")
            )
            return text, 0.62 * len(text)

        ax = plots.axes(ax)
        choices = (rows_of(self.trees, write, _DRAWN, room) for room in _PLOT_ROOMS)
        return _as_plot(ax, max(choices, key=lambda rows: _em(ax, rows)))


def _as_text(row: Row) -> str:
    cells = [[" "] * int(row.width) for _ in range(int(row.height))]
    for mark in row.marks:
        if isinstance(mark, Fan):
            line, ends = cells[int(mark.y)], list(map(int, mark.ends))
            first, last = min(ends[0], int(mark.x)), max(ends[-1], int(mark.x))
            line[first : last + 1] = "─" * (last + 1 - first)
            for x in ends:
                line[x] = "└" if x == first else "┘" if x == last else "┴"
                cells[int(mark.top)][x] = "↑"
        elif isinstance(mark, Dot):
            cells[int(mark.y)][int(mark.x)] = "●"
        else:
            size = int(mark.width)
            start = int(mark.x) - (size - 1) // 2
            cells[int(mark.y)][start : start + size] = [mark.source, *[""] * (size - 1)]
    return "\n".join("".join(line).rstrip() for line in reversed(cells)).strip("\n")


def _as_tikz(row: Row) -> str:
    lines = [r"\begin{tikzpicture}[x=1em, y=1em, >=stealth, inner sep=0, font=\small]"]
    for mark in row.marks:
        if isinstance(mark, Dot):
            lines.append(rf"\fill ({mark.x:.2f},{mark.y:.2f}) circle (0.2);")
        elif isinstance(mark, Fan):
            start = f"({mark.x:.2f},{mark.y:.2f})"
            lines += [rf"\draw[->] {start} -- ({x:.2f},{mark.top:.2f});" for x in mark.ends]
        else:
            place = f"({mark.x:.2f},{mark.y + 0.45:.2f})"
            lines.append(rf"\node[anchor=base] at {place} {{${mark.source}$}};")
    return "\n".join([*lines, r"\end{tikzpicture}"])


def _as_braces(node: Node, style: Style) -> str:
    caption = node.caption.tex(style) if node.caption else ""
    if not node.is_position:
        return caption
    branches = [
        _column(
            _as_braces(child, style) if child else "", end.tex(style) if end else "", r"\uparrow"
        )
        for end, child in node.edges
    ]
    if len(branches) < 2:
        return _column(*branches, r"\bullet", caption)
    return _column(r"\underbrace{" + r"\;".join(branches) + "}", r"\bullet", caption)


def _column(*lines: str) -> str:
    """Lines one above another, on the baseline of the last."""
    *above, tex = filter(None, lines)
    return rf"\overset{{\textstyle {_column(*above)}}}{{{tex}}}" if above else tex


def _extent(rows: Sequence[Row]) -> tuple[float, float]:
    return max(row.width for row in rows) + 2, sum(row.height + _DRAWN.between for row in rows)


def _points(ax: Any) -> Any:
    return 72 * ax.get_position().size * ax.figure.get_size_inches()


def _em(ax: Any, rows: Sequence[Row]) -> float:
    """The points in an em, if these rows are to fit the Axes."""
    return float(min(*_points(ax) / _extent(rows), _LARGEST_EM))


def _as_plot(ax: Any, rows: Sequence[Row]) -> Any:
    (across, down), em = _extent(rows), _em(ax, rows)
    arrow = {"arrowstyle": "-|>", "mutation_scale": 0.7 * em, "linewidth": em / 14}
    arrow |= {"color": "black", "shrinkA": 0, "shrinkB": 0}
    floor = down + _DRAWN.between / 2
    for row in rows:
        floor, shift = floor - row.height - _DRAWN.between, (across - row.width) / 2
        for mark in row.marks:
            x, y = mark.x + shift, mark.y + floor
            if isinstance(mark, Dot):
                ax.plot(x, y, "o", color="black", markersize=0.4 * em)
            elif isinstance(mark, Fan):
                for end in mark.ends:
                    ax.annotate("", (end + shift, mark.top + floor), (x, y), arrowprops=arrow)
            else:
                ax.text(x, y + 0.45, mark.source, ha="center", fontsize=_SMALL * em)
    spare = _points(ax) / em - (across, down)
    ax.set(xlim=(-spare[0] / 2, across + spare[0] / 2), ylim=(-spare[1] / 2, down + spare[1] / 2))
    ax.set_axis_off()
    return ax
