"""Count the rows of a table: one row for each observation, or a column of counts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import itemgetter
from typing import Any

from sympy import Symbol

from exactprob.core.frames import Frame
from exactprob.core.multisets import Multiset
from exactprob.core.outcomes import Outcome, bare
from exactprob.core.reading import short_text
from exactprob.core.spaces import SpaceBuilder
from exactprob.display.text import label_text
from exactprob.errors import ParseError, UsageError
from exactprob.files.cells import Cells, find_column, is_blank, is_numeral, is_total, located
from exactprob.files.delimited import Row, Sheet, is_delimited, open_sheet
from exactprob.weights.integers import ZERO
from exactprob.weights.limits import limits
from exactprob.weights.scalars import total
from exactprob.weights.vectors import Vector

_REMEMBERED_WEIGHTS = 10_000


def read_counts(
    source: Any,
    columns: str | Iterable[str] | None = None,
    count: str | None = None,
    *,
    labels: Callable[[Any], Outcome] | None = None,
    missing: Outcome = ...,
    decimal: str | None = None,
    symbols: Iterable[Symbol] = (),
    totals: bool = True,
    delimiter: str | None = None,
    encoding: str = "utf-8",
) -> Multiset:
    """The multiset of the rows of a CSV or TSV file or a dataframe, with the columns as its axes.

    Each row counts once, or as much as its cell in the ``count`` column. With no ``columns``,
    all the named ones but that are used. docs/data.md explains the other options.

    >>> from io import StringIO
    >>> read_counts(StringIO("pressure,medicine\\nH,0\\nL,2\\nH,0"))
    2|H,0> + 1|L,2>
    >>> read_counts(StringIO("side;n\\nH;9\\nT;0,5"), "side", count="n")
    9|H> + 1/2|T>
    """
    names = None if columns is None else [columns] if isinstance(columns, str) else list(columns)
    cells = Cells(labels, missing, decimal, symbols)
    if not is_delimited(source):
        frame, cells.typed = Frame(source), True
        tally = _Tally(frame.header, names, count, cells)
        tally.add_frame(frame)
        return tally.multiset()
    wanted = [*(names or ()), *([] if count is None else [count])]
    with open_sheet(source, wanted, delimiter, encoding) as sheet:
        cells.delimiter = sheet.delimiter
        tally = _Tally(sheet.header, names, count, cells)
        tally.add_sheet(sheet, totals and count is not None, guessed=not wanted)
    return tally.multiset()


class _Tally:
    """A running weight for each distinct outcome."""

    def __init__(
        self, header: list[str], names: list[str] | None, count: str | None, cells: Cells
    ) -> None:
        self._count = None if count is None else find_column(count, header)
        if names is None:
            names = [name for i, name in enumerate(header) if name and i != self._count]
        self._columns = [find_column(name, header) for name in names]
        if not names or len({*self._columns, self._count}) <= len(names):
            raise UsageError(
                f"name at least one column, each once and apart from the count, not {names}"
            )
        self._axes, self._cells = tuple(map(str, names)), cells
        self._labels = [cells.column(f"the column {header[i]}") for i in self._columns]
        self._count_role = f"the count in the column {count}"
        self._space = SpaceBuilder()
        self._weights: list[Any] = []

    def multiset(self) -> Multiset:
        weights = Vector.of({i: ZERO + w for i, w in enumerate(self._weights)})
        return Multiset._make(self._space.space(self._axes), weights, self._cells.ledger.close())

    def _position(self, cells: list[Any]) -> int:
        parts = [label(cell) for label, cell in zip(self._labels, cells, strict=True)]
        position = self._space.add(bare(tuple(parts)))
        if position == len(self._weights):
            self._weights.append(0)
            limits.check("outcomes", position + 1, "this table", "Choose fewer columns")
        return position

    def add_frame(self, frame: Frame) -> None:
        cells: list[Any] = []
        with located(
            lambda: f"the dataframe, at {label_text(bare(tuple(cells)), inner=True):.200}"
        ):
            for cells, weight, rows in frame.groups(self._columns, self._count):
                position = self._position(cells)
                self._weights[position] += rows * self._cells.amount(weight, self._count_role)

    def add_sheet(self, sheet: Sheet, totals: bool, guessed: bool) -> None:
        """The loop that every line passes through. A spelling is examined when first seen."""
        if guessed and all(map(is_numeral, self._axes)):
            raise ParseError(f"{sheet.header!r:.120} does not look like a header: add one")
        width, count, weights = len(sheet.header), self._count, self._weights
        spelling = itemgetter(*self._columns)
        positions: dict[Any, int] = {}
        amount = lru_cache(_REMEMBERED_WEIGHTS)(self._cells.amount)
        for row in sheet.rows:
            position = positions.get(spelling(row)) if len(row) == width else None
            if position is None:
                if not sheet.holds_data(row):
                    continue
                if totals and is_total(next(filter(str.strip, row), None)):
                    self._check_total(row)
                    continue
                if (guessed or width > 1) and sheet.is_header(row):
                    raise ParseError("this row repeats the header: keep one header, at the top")
                position = positions.get(spelling(row))
                if position is None:
                    cells = [row[i] for i in self._columns]
                    position = self._position(cells)
                    if not all(map(is_blank, cells)):  # or an empty row would be counted
                        positions[spelling(row)] = position
            if count is None:
                weights[position] += 1
            elif (text := row[count]).isdecimal() and len(text) < 100:
                weights[position] += int(text)
            else:
                weights[position] += amount(text, self._count_role)

    def _check_total(self, row: Row) -> None:
        stated = self._cells.amount(row[self._count or 0], self._count_role)
        found = ZERO + total(self._weights)
        if stated != found:
            raise ParseError(
                f"the total is given as {short_text(stated)}, but the rows above it total "
                f"{short_text(found)}: correct it, or say totals=False if it is a category"
            )
