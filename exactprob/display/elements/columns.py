"""Fit a table's columns to the line: a smaller font, then sums on several lines, then parts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from exactprob.display.latex.measuring import width
from exactprob.display.style import Style
from exactprob.display.views import Inline, continued

_GAP = 1.2  # ems between columns
_STUB_SHARE = 0.4  # of the line, at most, for a lone column that names the rows
_NARROWEST = 9  # ems that a number may count on
_SHRINK = 0.85

Cell = list[str]  # its lines, each after an &


class Column(NamedTuple):
    """The LaTeX of some cells, those cells broken into lines, and the width with its gap."""

    sources: list[str]
    cells: list[Cell]
    width: float

    @staticmethod
    def of(sources: list[str], room: float) -> Column:
        """Cells broken to fit the room."""
        cells = [continued(tex, room) for tex in sources]
        return Column(sources, cells, _GAP + max(width(line[1:]) for c in cells for line in c))

    def narrowed(self, room: float) -> Column:
        """This within less room, if its cells need break only between their terms."""
        if self.width - _GAP <= room or not any(" + " in tex for tex in self.sources):
            return self
        column = Column.of(self.sources, room)
        clean = all(
            line.startswith((r"&\quad +", r"&\quad =", r"&\quad \approx"))
            for cell in column.cells
            for line in cell[1:]
        )
        return column if clean else self


def hung(cells: list[str], mark: str, blank: str) -> list[str]:
    """A column in which sums without the mark of rounding leave room for it if others have it."""
    if not any(cell.startswith(mark) for cell in cells):
        return cells
    return [blank + cell if cell[:1].isdigit() and "|" in cell else cell for cell in cells]


def crowded(grid: Sequence[Sequence[Inline]], stubs: int, style: Style) -> bool:
    """Whether several stubs leave so little of the line that they must share one column."""
    if not 1 < stubs < len(grid[0]):
        return False
    widths = (max(width(row[j].tex(style)) for row in grid) + _GAP for j in range(stubs))
    return sum(widths) > style.width - _NARROWEST - 2 * _GAP


def fitted(
    grid: Sequence[Sequence[Inline]], stubs: int, style: Style, fonts: dict[str, float]
) -> tuple[str, list[dict[int, Column]]]:
    """One of the fonts, and the numbered columns of each part. Every part repeats the stubs."""

    def column(j: int, room: float) -> Column:
        narrow = style.within(max(room, _NARROWEST))
        return Column.of(
            hung([row[j].tex(narrow) for row in grid], r"\approx ", r"\phantom{\approx}\;"), room
        )

    line, count = style.width, len(grid[0])
    stubs = min(stubs, count - 1)
    columns = [column(j, _STUB_SHARE * line if stubs == 1 else line) for j in range(stubs)]
    rest = line - sum(c.width for c in columns)
    columns += [column(j, rest - _GAP) for j in range(stubs, count)]
    trial, room = columns, max(c.width for c in columns)
    while room > _NARROWEST / 2:
        for font, scale in fonts.items():
            if sum(scale * (c.width - _GAP) + _GAP for c in trial) <= line:
                return font, [dict(enumerate(trial))]
        room *= _SHRINK
        trial = [c.narrowed(room) for c in trial] if count * _NARROWEST / 2 < line else trial
    groups = _groups(columns, stubs, rest, count)
    even = _groups(columns, stubs, rest, -(-(count - stubs) // len(groups)))
    groups = even if len(even) == len(groups) else groups
    return "", [{j: columns[j] for j in (*range(stubs), *group)} for group in groups]


def _groups(columns: list[Column], stubs: int, room: float, most: int) -> list[list[int]]:
    groups: list[list[int]] = []
    left = 0.0
    for j in range(stubs, len(columns)):
        if columns[j].width > left or len(groups[-1]) == most:
            groups.append([])
            left = room
        groups[-1].append(j)
        left -= columns[j].width
    return groups
