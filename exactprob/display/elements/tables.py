"""Tables as aligned text, Markdown and booktabs, split where they pass the page."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from math import ceil, inf
from typing import Any

from exactprob.display.elements.columns import Cell, crowded, fitted, hung
from exactprob.display.elements.kets import kept, more, with_denominator
from exactprob.display.elements.prose import stacked
from exactprob.display.latex.escaping import text_markdown
from exactprob.display.latex.measuring import broken
from exactprob.display.ordering import alike, in_number_order
from exactprob.display.plots import charts as plots
from exactprob.display.style import Style
from exactprob.display.views import DOTS, Formula, Inline, Label, Tex, View, Weight, inline

_FONTS = {"": 1.0, r"\small": 0.94, r"\footnotesize": 0.87}
_LINES_ON_A_PAGE = 32
_AIR = r" \addlinespace[0.7em]"


class Table(View):
    """Cells under a header. ``views.inline`` reads each cell.

    The first ``stubs`` columns name the rows, and are repeated when a wide table is split.
    With ``totals``, the last row and column are sums. The plot is a heat map of the rest.
    A ``title`` stands over the header.

    >>> from exactprob.display.style import PLAIN
    >>> print(Table(["coin", "heads"], [["fair", 0.5], ["bent", 0.75]]).text(PLAIN))
    coin  heads
    ----  -----
    fair    1/2
    bent    3/4
    """

    is_math = False

    def __init__(
        self,
        header: Sequence[Any],
        rows: Iterable[Sequence[Any]],
        stubs: int = 1,
        totals: bool = False,
        title: Inline | None = None,
    ) -> None:
        self.header, self.body, self.stubs, self.totals = header, list(rows), stubs, totals
        self.title = title

    def _cells(self, style: Style) -> tuple[list[list[Inline]], str, Style]:
        """The rows shown, header first; each column's alignment; and the style of the cells."""
        most = style.most and max(style.most // 2, self.stubs * 4)
        rows, more_rows = kept(self.body, most)
        columns, more_columns = kept(range(len(self.header)), most)
        grid = [[inline(row[j]) for j in columns] for row in (self.header, *rows)]
        grid[0][self.stubs :] = _alike(grid[0][self.stubs :])
        for j in range(self.stubs):
            for row, cell in zip(grid, _alike([row[j] for row in grid]), strict=True):
                row[j] = cell
        if more_rows:
            grid.insert(-1, [inline(more(more_rows)), *[DOTS] * (len(columns) - 1)])
        for i, row in enumerate(grid if more_columns else ()):
            row.insert(-1, DOTS if i else inline(more(more_columns)))
        sides = "".join(
            "r" if j >= self.stubs and any(isinstance(cell, Weight) for cell in column) else "l"
            for j, column in enumerate(zip(*grid, strict=True))
        )
        weights = (cell for row in grid for cell in row if isinstance(cell, Weight))
        return grid, sides, with_denominator(style, weights)

    def text(self, style: Style) -> str:
        grid, sides, style = self._cells(style)
        columns = (
            hung([c.text(style) for c in column], "≈ ", "  ") for column in zip(*grid, strict=True)
        )
        rows, sizes = _padded(list(zip(*columns, strict=True)), sides)
        rule = ["-" * size for size in sizes]
        rows.insert(1, rule)
        if self.totals:
            rows.insert(-1, rule)
        title = [[self.title.text(style)]] if self.title else []
        return "\n".join("  ".join(row).rstrip() for row in title + rows)

    def markdown(self, style: Style) -> str:
        grid, sides, style = self._cells(style)
        texts = [[text_markdown(cell.text(style)) for cell in row] for row in grid]
        rows, sizes = _padded(texts, sides)
        rule = ("-" * max(n - 1, 1) + ":-"[s == "l"] for n, s in zip(sizes, sides, strict=True))
        rows.insert(1, list(rule))
        title = f"{text_markdown(self.title.text(style))}\n\n" if self.title else ""
        return title + "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _title(self, style: Style) -> list[str]:
        return broken(self.title.tex(style), style.width - 2, 0) if self.title else []

    def lines(self, style: Style) -> int:
        """How many lines the typeset parts take together."""
        title = len(self._title(style))
        return sum(title + _height(grid) for _, _, grid in self._parts(style, _FONTS))

    def _parts(
        self, style: Style, fonts: dict[str, float]
    ) -> Iterator[tuple[str, str, list[tuple[Cell, ...]]]]:
        """The font, the alignments and the rows of each part that fits the line."""
        grid, sides, style = self._cells(style)
        stubs = self.stubs
        if crowded(grid, stubs, style):
            grid = [[Formula(*_between_commas(row[:stubs])), *row[stubs:]] for row in grid]
            stubs, sides = 1, sides[stubs - 1 :]
        font, parts = fitted(grid, stubs, style, fonts)
        for part in parts:
            rows = zip(*(column.cells for column in part.values()), strict=True)
            yield font, "".join(sides[j] for j in part), list(rows)

    def math(self, style: Style) -> str:
        """Arrays. No page can break inside them, so tall ones have small fractions."""
        parts = list(self._parts(style.within(style.width - 1), {"": 1.0}))
        roomy = sum(_height(grid) for _, _, grid in parts) <= _LINES_ON_A_PAGE
        gap = "[2ex]" if roomy else "[0.6ex]"

        def row(cells: tuple[Cell, ...]) -> str:
            lines = _lines(cells, displayed=roomy)
            return "\n".join(" & ".join(line) + r" \\" + gap * _tall(line) for line in lines)

        bodies = ("\n".join(_ruled(grid, row, r"\hline", self.totals)) for *_, grid in parts)
        arrays = [
            f"\\begin{{array}}{{{sides}}}\n{body}\n\\end{{array}}"
            for (_, sides, _), body in zip(parts, bodies, strict=True)
        ]
        arrays[:0] = self._title(style)
        return arrays[0] if len(arrays) == 1 else stacked(arrays)

    def block(self, style: Style) -> str:
        title = self._title(style)
        return "\n\n".join(
            self._booktabs(font, sides, title, rows, totals, long=not style.height)
            for font, sides, grid in self._parts(style, _FONTS)
            for rows, totals in _chunks(
                grid, style.height and style.height - len(title), self.totals
            )
        )

    def _booktabs(
        self,
        font: str,
        sides: str,
        title: list[str],
        grid: list[tuple[Cell, ...]],
        totals: bool,
        long: bool,
    ) -> str:
        def row(cells: tuple[Cell, ...]) -> str:
            lines = _lines(cells)
            return "\n".join(
                " & ".join(f"${tex}$" if tex else "" for tex in line)
                + r" \\"
                + _AIR * (_tall(line) or (k > 0 and k == len(lines) - 1))
                for k, line in enumerate(lines)
            )

        head, rule, *body = _ruled(grid, row, r"\midrule", totals)
        head = "\n".join(
            [*(rf"\multicolumn{{{len(sides)}}}{{c}}{{${t}$}} \\" for t in title), head]
        )
        body[-1:] = (last.removesuffix(_AIR) for last in body[-1:])
        if not long or _height(grid) <= _LINES_ON_A_PAGE:
            base = "" if long else "[b]"  # beamer does not count what hangs below a baseline
            opening = rf"\begin{{center}}{font}\begin{{tabular}}{base}{{{sides}}}"
            lines = [r"\toprule", head, rule, *body, r"\bottomrule", r"\end{tabular}\end{center}"]
        else:
            # longtable takes a table's number, and the command for captions.
            undoing = r"\addtocounter{table}{-1}\let\outercaption\caption"
            opening = rf"{{{font}{undoing}\begin{{longtable}}{{{sides}}}"
            repeated = r"\endhead" if _height(grid[:1]) < _LINES_ON_A_PAGE / 2 else ""
            lines = [r"\toprule", head, rule + repeated, *body, r"\bottomrule", r"\end{longtable}}"]
        return "\n".join([opening, *lines])

    def plot(self, ax: Any, style: Style) -> Any:
        end = -1 if self.totals else None
        rows = [[inline(cell) for cell in row[:end]] for row in (self.header, *self.body[:end])]
        across, down = _rising(rows[0][self.stubs :]), _rising([row[0] for row in rows[1:]])
        columns = [*range(self.stubs), *(self.stubs + j for j in across)]
        rows = [[row[j] for j in columns] for row in (rows[0], *(rows[i + 1] for i in down))]
        weights = (cell for row in rows for cell in row if isinstance(cell, Weight))
        return plots.heat_map(ax, rows, self.stubs, with_denominator(style, weights))


def _outcomes(cells: Sequence[Inline]) -> list[Any]:
    return [cell.label if isinstance(cell, Label) else None for cell in cells]


def _rising(cells: Sequence[Inline]) -> list[int]:
    return in_number_order(_outcomes(cells), rising=True)


def _alike(cells: Sequence[Inline]) -> list[Inline]:
    pairs = zip(cells, alike(_outcomes(cells)), strict=True)
    return [Label(x) if isinstance(cell, Label) else cell for cell, x in pairs]


def _ruled(
    grid: list[tuple[Cell, ...]], row: Callable[..., str], rule: str, totals: bool
) -> list[str]:
    """The header, a rule, and the body, with another rule above the totals."""
    head, *body = map(row, grid)
    return [head, rule, *body[:-1], rule, body[-1]] if totals and body[1:] else [head, rule, *body]


def _chunks(
    grid: list[tuple[Cell, ...]], height: float | None, totals: bool
) -> Iterator[tuple[list[tuple[Cell, ...]], bool]]:
    """Tables of like size and at most so many lines, and whether each ends in the totals.

    They stand in for longtable, which works neither in a frame nor in a column.
    """
    head, *body = grid
    room = (height or inf) - _size(head) - 2  # for the rules and the space around
    rows: list[tuple[Cell, ...]] = []
    for row in body:  # a row that is too tall is taken line by line
        lines = zip_longest(*row, fillvalue="&")
        rows += [row] if _size(row) <= room else (tuple([tex] for tex in line) for line in lines)
    total = sum(map(_size, rows))
    share = total / max(ceil(total / max(room, 1)), 1)
    chunk, used = [head], 0.0
    for row in rows:
        if used and (used + _size(row) > room or used >= share):
            yield chunk, False
            chunk, used = [head], 0.0
        chunk.append(row)
        used += _size(row)
    yield chunk, totals and chunk[-1] is body[-1]


def _size(row: tuple[Cell, ...]) -> float:
    """The lines that a row takes, with the space under it."""
    lines = list(zip_longest(*row, fillvalue=""))
    return sum(2.45 if _tall(line) else 1 for line in lines) + 0.7 * (len(lines) > 1)


def _between_commas(cells: list[Inline]) -> list[Inline]:
    return [part for cell in cells for part in (Tex(r",\ "), cell)][1:]


def _padded(rows: Sequence[Sequence[str]], sides: str) -> tuple[list[list[str]], list[int]]:
    from wcwidth import wcswidth

    lengths = [[max(wcswidth(text), 0) for text in row] for row in rows]
    sizes = [max(column) for column in zip(*lengths, strict=True)]
    padded = [
        [
            " " * (size - n) + text if side == "r" else text + " " * (size - n)
            for text, n, size, side in zip(row, ns, sizes, sides, strict=True)
        ]
        for row, ns in zip(rows, lengths, strict=True)
    ]
    return padded, sizes


def _lines(cells: tuple[Cell, ...], displayed: bool = True) -> list[list[str]]:
    """A row as lines of the table, so that a page can break inside a tall cell."""
    return [
        [
            r"\displaystyle " * (displayed and _tall([tex]))
            + tex[1:].replace(r"\quad ", r"\quad{} ", 1)
            for tex in line
        ]
        for line in zip_longest(*cells, fillvalue="&")
    ]


def _tall(line: Sequence[str]) -> bool:
    return any(r"\frac" in tex or r"\underbrace" in tex for tex in line)


def _height(grid: list[tuple[Cell, ...]]) -> int:
    return sum(1 + _tall(line) for cells in grid for line in zip_longest(*cells, fillvalue=""))
