"""Tables as people save them: the delimiter, the header, and then a stream of rows."""

from __future__ import annotations

import codecs
import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

from exactprob.display.whole_files import file_at
from exactprob.errors import ParseError, UsageError, located
from exactprob.files.packing import inner_suffix, is_packed, short_lines, unpacked
from exactprob.files.tables import workbooks
from exactprob.files.tables.cells import composed, is_numeral
from exactprob.files.tables.headers import IsData, Line, Top, is_observation
from exactprob.progress import progress

Row = list[str]

_DELIMITERS = "\t;,"  # a tie goes to the one that is rarer inside a cell
_SAMPLED_ROWS, _MOST_SAMPLED_LINES = 200, 100_000
_STATED_DELIMITER = re.compile(r'"?sep=([^\r\n])"?[\t;, ]*\s*', re.IGNORECASE)
_QUOTED_THEN_SPACE = re.compile(r'("[^"]*(?:""[^"]*)*")(?: +(?=[\t;,\r\n]|$))?')
_UNDECODED = re.compile("[\0\udc80-\udcff]")


@dataclass(frozen=True)
class Layout:
    """What the user has said of a file."""

    header: bool | None = None
    skip: int = 0
    sheet: str | None = None
    delimiter: str | None = None
    encoding: str = "utf-8"
    decimal: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.header, bool | None):
            raise UsageError(
                f"header is True or False, not {self.header!r:.80}: to pass over lines above the "
                "header, say how many with skip="
            )
        if type(self.skip) is not int or not 0 <= self.skip < 2**31:
            raise UsageError(f"skip is a number of lines, not {self.skip!r:.80}")
        mark = self.delimiter
        if mark is not None and not (isinstance(mark, str) and len(mark) == 1):
            raise UsageError(f"the delimiter is one character, not {mark!r:.80}")
        try:
            codecs.lookup(self.encoding)
        except LookupError:
            raise UsageError(f"{self.encoding!r} is no encoding: try utf-16 or cp1252") from None

    def is_file(self, source: object) -> bool:
        """Whether a source is a path or an open file, as opposed to a dataframe."""
        if isinstance(source, (str, os.PathLike, io.IOBase)) or hasattr(type(source), "__enter__"):
            return True
        if self.header is False or self.skip or self.sheet is not None:
            raise UsageError("header=False, skip and sheet apply to files only: leave them out")
        return False


@contextmanager
def open_sheet(
    source: Any, layout: Layout, names: Sequence[object] = (), is_data: IsData = is_observation
) -> Iterator[Sheet]:
    """The table in a file, whose header has these names. An error in the block gains the line."""
    with ExitStack() as stack:
        name = getattr(source, "name", "the table")
        if isinstance(source, (str, os.PathLike)):
            name = stack.enter_context(file_at(source, "read"))
            source = stack.enter_context(unpacked(name))
        path, delimiter = Path(str(name)), layout.delimiter
        if layout.sheet is not None or inner_suffix(path) in workbooks.SUFFIXES:
            with located(str(name)):
                text = workbooks.sheet_text(source, layout.sheet, layout.decimal or ".")
            source, delimiter = io.StringIO(text), "\t"
        elif isinstance(source.read(0), bytes):
            source = io.TextIOWrapper(source, layout.encoding, errors="surrogateescape", newline="")
            stack.callback(source.detach)
        sheet = Sheet(short_lines(source) if is_packed(path) else iter(source), str(name))
        with located(sheet.place):
            try:
                searched = _searched(names, layout)
                top = sheet.sample(layout.skip, delimiter, searched)
                sheet.start(top, layout.header, is_data, named=bool(searched))
                yield sheet
            except csv.Error as error:
                sheet.line = sheet.open_quote
                raise ParseError(f"a quotation mark is out of place ({error}): pair it") from None
            except UnicodeError as error:
                raise ParseError(f"the text has another encoding ({error}): give it") from None


def _searched(names: Sequence[object], layout: Layout) -> list[str]:
    """The names that mark the header. Numbers alone do not, since data may hold them."""
    texts = [composed(str(name)).strip().casefold() for name in names]
    return [] if layout.header is False or all(map(is_numeral, texts)) else texts


class Sheet:
    """A ``header``, and the ``rows`` below it, which are read once."""

    header: Row  # column numbers, if the file has none
    first: Line  # the header, or else the first row
    guessed: bool  # whether the header was found by its shape alone
    single: bool  # whether there is one column, so that an empty line may be a blank cell
    rows: Any
    delimiter: str

    def __init__(self, lines: Iterator[str], name: str) -> None:
        self._name, self._lines, self.rows = name, lines, None
        self._sample: list[str] = []
        self.line: int | None = None  # a line to speak of instead of the current one; 0 for none
        self.open_quote: int | None = None  # the line of a quotation mark that has no partner yet
        self._quoted = 0  # the last line with a quotation mark
        self._again = 0  # where in the stream a row ends that is being gone over again
        self._above = 0  # the lines before the sample, and later those before the stream

    def line_number(self) -> int:
        """The line that is being read."""
        return self._above + (self._again or self.rows.line_num) if self.rows else 0

    def place(self) -> str:
        """The file and the line, for a message."""
        line = self.line_number() if self.line is None else self.line
        return f"{self._name}, line {line}" if line else self._name

    def _tidied(self, lines: Iterable[str]) -> Iterator[str]:
        """The lines, checked, and without the spaces after a quoted cell that csv refuses."""
        self.open_quote, self._quoted = None, 0
        for number, line in enumerate(lines, self._above + 1):
            if "\0" in line or not line.isascii():
                if _UNDECODED.search(line):
                    self.line = number
                    raise ParseError(
                        "this is not UTF-8 text: save the table as UTF-8 CSV or as .xlsx, or give "
                        'its encoding, such as encoding="cp1252" or encoding="utf-16"'
                    )
                line = composed(line)
            if '"' in line:
                self._quoted = number
                if '" ' in line and not self.open_quote:
                    line = _QUOTED_THEN_SPACE.sub(r"\1", line)
                if line.count('"') % 2:
                    self.open_quote = None if self.open_quote else number
            yield line

    def sample(self, skip: int, delimiter: str | None, names: list[str]) -> Top:
        """The first rows, under the delimiter that suits them."""
        first = next(self._lines, "").removeprefix("\ufeff")
        if stated := _STATED_DELIMITER.fullmatch(first):
            delimiter, skip = delimiter or stated[1], max(skip, 1)
        self._lines, self._above = islice(chain([first], self._lines), skip, None), skip
        filled = 0
        for line in islice(self._lines, _MOST_SAMPLED_LINES):
            self._sample.append(line)
            if (filled := filled + (not line.isspace())) > _SAMPLED_ROWS:
                break
        tidy = list(self._tidied(self._sample))
        tops = (Top(_split(tidy, mark, skip), mark, names) for mark in delimiter or _DELIMITERS)
        top = max(tops, key=Top.merit)
        if not top.lines:
            raise ParseError("the table is empty: it needs a header and rows")
        return top

    def start(self, top: Top, header: bool | None, is_data: IsData, named: bool) -> None:
        """Settle the header, and begin the stream of rows below it."""
        if header is not None:
            first = top.lines[0] if header else top.first_data()
        elif top.named:
            first = top.named_header(is_data)
        else:  # names that are not found are reported with the likeliest header
            first = top.widest() if named else top.header(is_data)
        self.first, self.delimiter = first, top.delimiter
        self.guessed = header is None and not named
        lines = chain(self._sample[first.number - 1 - self._above :], self._lines)
        self._above = first.number - 1
        stream = self._tidied(progress(lines, "lines read"))
        self.rows = _reader(stream, top.delimiter, strict=True)
        table = [first, *top.below(first)]
        if header is False:
            width = min(max(line.extent for line in table), top.length)
            self.header = [str(j) for j in range(width)]
        else:
            next(self.rows)
            corner = [""] * top.lacks_corner(first, told=bool(header))
            self.header = corner + first.cells[: first.extent]
        self._lengths = {len(self.header), len(first.cells), top.length}
        used = {j for line in table for j, cell in enumerate(line.cells) if cell}
        spacing = {b.number - a.number for a, b in pairwise(table)}
        self.single = len(used) == 1 and not (len(table) > 2 and spacing == {2})

    def ahead(self, size: int) -> tuple[Sequence[Row], Iterator[Row]]:
        """Some more rows at once, and the same rows as if they were being read one by one."""
        stream = self.rows
        read = [(row, stream.line_num, self._quoted) for row in islice(stream, size)]

        def again() -> Iterator[Row]:
            for row, self._again, self._quoted in read:
                yield row
            self._again = 0

        return [row for row, _, _ in read], again()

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
        return bool(extent) or (width == len(row) == 1 and self._quoted == self.line_number())


def _split(lines: list[str], delimiter: str, above: int) -> list[Line]:
    """The rows that are not empty."""
    rows, reader, start = [], _reader(lines, delimiter, strict=False), 0
    with suppress(csv.Error):  # the stream meets that line too, and reports it
        for row in reader:
            if _extent(row):
                rows.append(Line(above + start + 1, lines[start], [cell.strip() for cell in row]))
            start = reader.line_num
    return rows


def _reader(lines: Iterable[str], delimiter: str, strict: bool) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _extent(row: Row) -> int:
    """The number of cells up to the last that is not blank. A Markdown fence has none."""
    size = 0 if len(row) == 1 and row[0].startswith("```") else len(row)
    while size and not row[size - 1].strip():
        size -= 1
    return size
