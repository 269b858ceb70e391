"""Which row of a file is its header. docs/data.md states the rule.

The header is the first row that has the columns' names, or else the first that is as wide as the
table. Where that row may be data, or the next may be the header, the user is asked.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from exactprob.errors import ParseError
from exactprob.files.tables.cells import is_numeral

_ENOUGH_ROWS = 10  # to tell a value that is alone in its column from chance
_DIGITS = re.compile(r"[0-9]+")
_FIGURES = re.compile(r"\W*[0-9][\W0-9]*")  # a date, a time, a price or a range
_CONSTANTS = frozenset("True TRUE true False FALSE false NA N/A NaN nan None NULL null".split())  # noqa: SIM905


class Line(NamedTuple):
    """A row near the top of a file, which is not empty."""

    number: int  # of its first line, from 1
    text: str  # that line
    cells: list[str]  # stripped

    @property
    def extent(self) -> int:
        """The number of cells up to the last that is not blank."""
        return max(i for i, cell in enumerate(self.cells, 1) if cell)

    def at(self, column: int) -> str:
        """A cell, which is blank past the end of the row."""
        return self.cells[column] if column < len(self.cells) else ""


IsData = Callable[[Line, list[Line]], bool]  # whether a row may be one of those below it


def shape(cell: str) -> str:
    """A cell without regard to its digits, so that ``p1`` is like ``p27``."""
    return _DIGITS.sub("0", cell)


def is_observation(line: Line, below: list[Line]) -> bool:
    """Whether a row holds a value that names no column, or one that recurs in its column."""
    return any(map(_is_value, line.cells)) or _recurs(line, below)


def counts_up(cells: Sequence[str]) -> bool:
    """Whether cells are consecutive whole numbers."""
    cells = [cell.removesuffix(".0") for cell in cells]
    whole = all(cell.isdecimal() and len(cell) < 20 for cell in cells)
    return whole and all(int(a) + 1 == int(b) for a, b in pairwise(cells))


def maybe_data(line: Line) -> ParseError:
    """The error for a first row that may be data."""
    return ParseError(
        f"{line.cells!r:.120} on line {line.number} does not look like a header, as it resembles "
        "the rows below. Say header=False if it is data, header=True if it is the header, or "
        f"skip={line.number} if it is a title"
    )


class Top:
    """The first rows of a file, as one delimiter splits them."""

    def __init__(self, lines: list[Line], delimiter: str, names: Sequence[str]) -> None:
        self.lines, self.delimiter = lines, delimiter
        table = [line for line in lines if not line.text.startswith("#")] or lines
        self.width, self._agreeing = _usual(line.extent for line in table)
        self.length = _usual(len(line.cells) for line in table)[0]
        self.named = [line for line in lines if names and _has(line, names)]

    def merit(self) -> tuple[bool, bool, bool, int]:
        """The delimiter that finds the names wins, or else the one that splits most rows alike."""
        return bool(self.named), self.width > 1, self.length > 1, self._agreeing

    def below(self, line: Line) -> list[Line]:
        """The rows after a row."""
        return self.lines[self.lines.index(line) + 1 :]

    def first_data(self) -> Line:
        """The first row of a file without a header."""
        return next((line for line in self.lines if not self._is_comment(line)), self.lines[0])

    def named_header(self, is_data: IsData) -> Line:
        """The row with the names. A title that is just the name of a column is passed over."""
        header = next((line for line in self.named if _filled(line) > 1), self.named[0])
        below = self.below(header)
        if below and not is_data(below[0], below[1:]) and _over_numbers(below[0], below[1:]):
            raise ParseError(
                f"{below[0].cells!r:.120} on line {below[0].number} may be a second row of the "
                f"header: remove it, or say {_choosing(header)} to count it"
            )
        return header

    def widest(self) -> Line:
        """The first row that is as wide as the table, and no comment."""
        wide = filter(self._spans, self.lines)
        return next((line for line in wide if not self._is_comment(line)), self.lines[0])

    def header(self, is_data: IsData) -> Line:
        """The first row that is as wide as the table, if it is plainly the header."""
        lines = self.lines
        while lines[1:] and self._is_comment(lines[0]):
            if lines[0].extent >= self.width and is_data(lines[1], lines[2:]):
                break  # numpy writes its header as a comment
            lines = lines[1:]
        header = next(filter(self._spans, lines), lines[0])
        titles, below = lines[: lines.index(header)], self.below(header)
        if self.lacks_corner(header):
            return header
        for title in titles:
            if _recurs(title, below) or (_filled(title) > 1 and not _over_a_number(header, below)):
                raise ParseError(
                    f"{title.cells!r:.120} on line {title.number} is a title, or the table is "
                    f"ragged: say skip={header.number - 1} if the table starts on line "
                    f"{header.number}, or give every row one cell for each column"
                )
        if is_data(header, below):
            raise maybe_data(header)
        if below and not is_data(below[0], below[1:]) and self._may_be_title(header, below):
            raise ParseError(
                f"{header.cells!r:.120} on line {header.number} may be a title or the header: say "
                f"skip={below[0].number - 1} if the header is on line {below[0].number}, or else "
                f"{_choosing(header)}. If it takes both lines, make them one"
            )
        return header

    def lacks_corner(self, line: Line, told: bool = False) -> bool:
        """Whether a header has no cell above the rows' names, as R's ``write.table`` leaves it."""
        below = self.below(line)
        if not below or not all(line.cells) or line.extent != self.length - 1:
            return False
        names = [row.cells[0] for row in below]
        quoted = line.text.startswith('"') and below[0].text.startswith('"')
        if len(set(names) - {""}) < len(names) or not (quoted or self.delimiter != ","):
            return False  # an unquoted decimal comma lengthens a row too
        return told or counts_up(names) or (quoted and (line.extent > 1 or names[0].isdecimal()))

    def _spans(self, line: Line) -> bool:
        """Whether a row has a cell for each column, as a header must."""
        return line.extent >= self.width or self.lacks_corner(line)

    def _is_comment(self, line: Line) -> bool:
        """Whether a line starts with ``#``, other than a row such as ``#,name`` or ``#ff0000``."""
        if not line.text.startswith("#"):
            return False
        spaced = line.text.startswith(("# ", "##")) or line.cells == ["#"]
        return line.extent != self.width or (spaced and (self.width == 1 or self._is_prose(line)))

    def _is_prose(self, line: Line) -> bool:
        """Whether a line has a space after its delimiter, as a sentence has, and the last none."""
        spaced = f"{self.delimiter} "
        return spaced in line.text and spaced not in self.lines[-1].text

    def _may_be_title(self, line: Line, below: list[Line]) -> bool:
        """Whether a row is set apart as a title is, or the next differs from those under it."""
        second, *rest = below
        gap = second.number - line.number
        return (
            line.text.startswith("#")
            or ("\\" in second.cells[0] and is_numeral(second.at(1)))  # a two-way table's corner
            or (gap > 1 and not (rest and rest[0].number - second.number == gap))
            or (self._is_prose(line) and '"' not in line.text)
            or any(not line.at(j) and second.at(j) for j in range(1, self.width))
            or _over_numbers(second, rest)
            or _over_categories(second, rest)
        )


def _choosing(header: Line) -> str:
    """The options that make a row the header."""
    return f"skip={header.number - 1} and header=True" if header.number > 1 else "header=True"


def _is_value(cell: str) -> bool:
    return cell in _CONSTANTS or is_numeral(cell) or _FIGURES.fullmatch(cell) is not None


def _recurs(line: Line, below: list[Line]) -> bool:
    shapes = [(j, shape(cell)) for j, cell in enumerate(line.cells) if cell]
    return any(shape(row.at(j)) == mine for j, mine in shapes for row in below)


def _over_a_number(line: Line, below: list[Line]) -> bool:
    """Whether a row of words stands above a row with a number."""
    numbers = line.cells[0] and all(map(is_numeral, line.cells[1 : line.extent]))
    return bool(below) and not numbers and any(map(is_numeral, below[0].cells))


def _columns(line: Line, below: list[Line]) -> list[list[str]]:
    """What stands under each cell of a row, if that row may be a header."""
    if is_observation(line, below):
        return []
    return [[row.at(j) for row in below if row.at(j)] for j, cell in enumerate(line.cells) if cell]


def _over_numbers(line: Line, below: list[Line]) -> bool:
    """Whether a word in a row has only numbers under it."""
    return any(len(cells) > 1 and all(map(_is_value, cells)) for cells in _columns(line, below))


def _over_categories(line: Line, below: list[Line]) -> bool:
    """Whether a word in a row is the only one in a long column that does not recur."""
    tallies = (Counter(cells) for cells in _columns(line, below) if len(cells) >= _ENOUGH_ROWS)
    return any(len(tally) > 1 and min(tally.values()) > 1 for tally in tallies)


def _filled(line: Line) -> int:
    return sum(map(bool, line.cells))


def _has(line: Line, names: Sequence[str]) -> bool:
    return {cell.casefold() for cell in line.cells}.issuperset(names)


def _usual(sizes: Iterable[int]) -> tuple[int, int]:
    """The commonest size, the larger in a tie, and how often it occurs."""
    return max(Counter(sizes).items(), key=lambda pair: pair[::-1], default=(0, 0))
