"""CSV and TSV files as people save them: the delimiter, the header, and then a stream of rows."""

from __future__ import annotations

import codecs
import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from typing import Any, TextIO

from exactprob.display.progress import progress
from exactprob.display.writing import file_at
from exactprob.errors import ParseError, UsageError
from exactprob.files.cells import is_numeral, located

Row = list[str]

_DELIMITERS = "\t;,"  # a tie goes to the one that is rarer inside a cell
_SAMPLED_LINES = 200
_QUOTED_THEN_SPACE = re.compile(r'("[^"]*(?:""[^"]*)*")(?: +(?=[\t;,\r\n]|$))?')
_UNDECODED = re.compile("[\0\udc80-\udcff]")


def is_delimited(source: Any) -> bool:
    """Whether a source is a path or an open file, as opposed to a dataframe."""
    return isinstance(source, (str, os.PathLike, io.IOBase)) or hasattr(type(source), "__enter__")


@contextmanager
def open_sheet(
    source: Any, names: Sequence[Any], delimiter: str | None, encoding: str
) -> Iterator[Sheet]:
    """The table in a file, whose header has these names. An error in the block gains the line."""
    if delimiter is not None and not (isinstance(delimiter, str) and len(delimiter) == 1):
        raise UsageError(f"the delimiter is one character, not {delimiter!r:.80}")
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise UsageError(f"{encoding!r} is no encoding: try utf-16 or cp1252") from None
    with ExitStack() as stack:
        if isinstance(source, (str, os.PathLike)):
            source = stack.enter_context(stack.enter_context(file_at(source, "read")).open("rb"))
        name = getattr(source, "name", "the table")
        if isinstance(source.read(0), bytes):
            source = io.TextIOWrapper(source, encoding, errors="surrogateescape", newline="")
            stack.callback(source.detach)
        sheet = Sheet(source, name)
        with located(sheet.place):
            try:
                sheet.find_header([str(name).strip().casefold() for name in names], delimiter)
                yield sheet
            except csv.Error as error:
                sheet.line = sheet.open_quote
                raise ParseError(f"a quotation mark is out of place ({error}): pair it") from None
            except UnicodeError as error:
                raise ParseError(f"the text has another encoding ({error}): give it") from None


class Sheet:
    """A ``header``, and the ``rows`` below it, which are read once."""

    header: Row
    rows: Any
    delimiter: str

    def __init__(self, file: TextIO, name: str) -> None:
        self._name, self._file, self.rows = name, file, None
        self.line: int | None = None  # set to speak of a line other than the one being read
        self.open_quote: int | None = None  # the line of a quotation mark that has no partner yet
        self._quoted = 0  # the last line with a quotation mark

    def place(self) -> str:
        """The file and the line, for a message."""
        line = self.line or (self.rows and self.rows.line_num)
        return f"{self._name}, line {line}" if line else f"{self._name}"

    def _tidied(self, lines: Iterable[str]) -> Iterator[str]:
        """The lines, checked, and without the spaces after a quoted cell that csv refuses."""
        self.open_quote, self._quoted = None, 0
        for number, line in enumerate(lines, 1):
            if ("\0" in line or not line.isascii()) and _UNDECODED.search(line):
                self.line = number
                raise ParseError(
                    "this is not UTF-8 text: save the table as UTF-8 CSV, or give its encoding, "
                    'such as encoding="cp1252" or encoding="utf-16"'
                )
            if '"' in line:
                self._quoted = number
                if '" ' in line and not self.open_quote:
                    line = _QUOTED_THEN_SPACE.sub(r"\1", line)
                if line.count('"') % 2:
                    self.open_quote = None if self.open_quote else number
            yield line

    def find_header(self, names: list[str], delimiter: str | None) -> None:
        """Choose the delimiter and read up to the header, which has the names if any are given."""
        lines, sample = iter(self._file), [self._file.readline().removeprefix("\ufeff")]
        for _ in range(_SAMPLED_LINES):
            for line in lines:
                sample.append(line)
                if not line.isspace():
                    break
        tidy = list(self._tidied(sample))
        layouts = [_Layout(tidy, mark, names) for mark in delimiter or _DELIMITERS]
        layout = max(layouts, key=_Layout.merit)
        start = layout.header_number()
        self.delimiter = layout.delimiter
        stream = self._tidied(progress(chain(sample, lines), "lines read"))
        self.rows = _reader(stream, layout.delimiter, strict=True)
        raw = next(islice(self.rows, start, None))
        self.header = [cell.strip() for cell in raw[: max(_extent(raw), 1)]]
        self._lengths = {len(self.header), len(raw), layout.length}

    def is_header(self, row: Row) -> bool:
        """Whether a row repeats the header."""
        return row[0].strip() == self.header[0] and list(map(str.strip, row)) == self.header

    def holds_data(self, row: Row) -> bool:
        """Whether a row is not empty. One that does not fit the header is an error."""
        extent, width = _extent(row), len(self.header)
        if extent and (extent > width or len(row) < width or len(row) not in self._lengths):
            comma = " A decimal comma needs quotation marks." * (self.delimiter == ",")
            raise ParseError(
                f"the row {row!r:.120} is ragged: it has {len(row)} cells, and the header has "
                f"{width}. Give every row one cell for each column.{comma * (len(row) > width)}"
            )
        # A table of one column writes a blank cell as "", to tell it from an empty row.
        return bool(extent) or (width == len(row) == 1 and self._quoted == self.rows.line_num)


class _Layout:
    """How the first lines of a file look under one delimiter."""

    def __init__(self, lines: list[str], delimiter: str, names: list[str]) -> None:
        self.delimiter, self._names = delimiter, names
        rows: list[Row] = []
        with suppress(csv.Error):  # the stream meets that line too, and reports it
            rows.extend(_reader(lines, delimiter, strict=False))
        self._rows = {i: row for i, row in enumerate(rows) if _extent(row)}
        self._named = [i for i, row in self._rows.items() if names and _has(row, names)]
        self._width, self._agreeing = _usual(map(_extent, self._rows.values()))
        self.length = _usual(map(len, self._rows.values()))[0]

    def merit(self) -> tuple[bool, bool, int]:
        return bool(self._named), self._width > 1, self._agreeing

    def header_number(self) -> int:
        """The number of the header's row. Rows above it are a title."""
        if not self._rows:
            raise ParseError("the table is empty: it needs a header and rows")
        if self._named:
            return next((i for i in self._named if _filled(self._rows[i]) > 1), self._named[0])
        first = min(self._rows)
        if self._width == 1 and len(self._rows) > 1 and first + 1 not in self._rows:
            if not self._names:
                raise ParseError(
                    f"{self._rows[first][0]!r:.80} may be a title or the header: "
                    "name the column with columns=[...]"
                )
            return first
        wide = next(i for i, row in self._rows.items() if _extent(row) >= self._width)
        if self._heads(wide):
            return wide
        # Only a lone cell passes for a title. Anything more may be a header with ragged rows.
        return next((i for i, row in self._rows.items() if i < wide and _filled(row) > 1), wide)

    def _heads(self, number: int) -> bool:
        """Whether a row is plainly a header: words alone, above a row with numbers."""
        below = next((row for i, row in self._rows.items() if i > number), [])
        return not any(map(is_numeral, self._rows[number])) and any(map(is_numeral, below))


def _reader(lines: Iterable[str], delimiter: str, strict: bool) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _extent(row: Row) -> int:
    """The number of cells up to the last that is not blank."""
    size = len(row)
    while size and not row[size - 1].strip():
        size -= 1
    return size


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _has(row: Row, names: list[str]) -> bool:
    return {cell.strip().casefold() for cell in row}.issuperset(names)


def _usual(sizes: Iterable[int]) -> tuple[int, int]:
    """The commonest size, the larger in a tie, and how often it occurs."""
    return max(Counter(sizes).items(), key=lambda pair: pair[::-1], default=(0, 0))
