"""Two-way tables, laid out like table (1): counts, or the rows of a channel."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from sympy import Symbol

from exactprob.core import internal
from exactprob.core.channels import Channel
from exactprob.core.frames import Frame
from exactprob.core.multisets import Multiset
from exactprob.core.reading import short_text
from exactprob.display.text import label_text
from exactprob.errors import ParseError, UsageError, WeightError, located
from exactprob.files.tables.cells import MARGINS, TOTALS, Cells, is_blank, is_numeral, is_total
from exactprob.files.tables.headers import Line, counts_up, shape
from exactprob.progress import waiting
from exactprob.spaces.outcomes import Outcome, key_of
from exactprob.spaces.space import Space, SpaceBuilder
from exactprob.weights.limits import limits
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ZERO, Scalar
from exactprob.weights.numbers.literals import decimal_value, exact_float
from exactprob.weights.scalars.operations import is_rational, total

if TYPE_CHECKING:
    from exactprob.files.tables.delimited import Layout

_FLOAT_FORMATS = ("", ".15g", ".17g", ".18e")  # of Python, of R and spreadsheets, of C, of numpy


@waiting("reading the table")
def read_table(
    source: Any,
    axes: Iterable[str] | None = None,
    *,
    header: bool | None = None,
    skip: int = 0,
    sheet: str | None = None,
    totals: bool | None = None,
    labels: Callable[[Any], Outcome] | None = None,
    decimal: str | None = None,
    symbols: Iterable[Symbol] = (),
    delimiter: str | None = None,
    encoding: str = "utf-8",
) -> Multiset:
    """The multiset on (row, column) of a two-way table. Its totals are checked, not counted.

    >>> from io import StringIO
    >>> read_table(StringIO(",0,1,totals\\nH,10,35,45\\nL,5,10,15\\ntotals,15,45,60"))
    10|H,0> + 35|H,1> + 5|L,0> + 10|L,1>
    """
    from exactprob.files.tables.delimited import Layout

    cells = Cells(labels, ..., decimal, symbols)
    layout = Layout(header, skip, sheet, delimiter, encoding, decimal)
    table = _TwoWay(source, axes, cells, layout, totals)
    limits.check("outcomes", len(table.rows) * len(table.columns), "this table")
    pairs = Space(tuple((x, y) for x in table.rows for y in table.columns))
    weights = Vector.of(dict(enumerate(w for row in table.weights for w in row)))
    return internal.make_kets(Multiset, pairs.named(table.axes), weights, cells.ledger.close())


@waiting("reading the table")
def read_channel(
    source: Any,
    axes: Iterable[str] | None = None,
    *,
    header: bool | None = None,
    skip: int = 0,
    sheet: str | None = None,
    totals: bool | None = None,
    labels: Callable[[Any], Outcome] | None = None,
    decimal: str | None = None,
    symbols: Iterable[Symbol] = (),
    delimiter: str | None = None,
    encoding: str = "utf-8",
) -> Channel:
    """The channel whose rows are those of a two-way table. Each must total exactly 1.

    >>> from io import StringIO
    >>> read_channel(StringIO("coin,H,T\\n0,p,1-p\\n1,0.5,50%"))
    0 -> p|H> + (1 - p)|T>
    1 -> 1/2|H> + 1/2|T>
    """
    from exactprob.files.tables.delimited import Layout

    cells = Cells(labels, ..., decimal, symbols)
    cells.channel = True
    layout = Layout(header, skip, sheet, delimiter, encoding, decimal)
    table = _TwoWay(source, axes, cells, layout, totals)
    rows = [Vector.of(dict(enumerate(row))) for row in table.weights]
    for line, row in zip(table.lines, rows, strict=True):
        if not row.totals_one():
            raise WeightError(
                f"{line.place}: a channel's row must total 1, but this one totals "
                f"{short_text(row.total())}. Correct it, or rescale every row with "
                "flrn(disintegrate(read_table(...)))"
            )
    matrix = Matrix.of(rows, len(table.columns))
    channel = internal.make_rows(Channel, table.rows, table.columns, matrix, cells.ledger.close())
    return channel.named(*(table.axes or (None, None)))


class _Line(NamedTuple):
    place: str
    cells: list[Any]


def _two_names(axes: Iterable[str] | None) -> list[str] | None:
    names = None if axes is None else [axes] if isinstance(axes, str) else list(axes)
    if names is not None and len(names) != 2:
        raise UsageError(f"axes names the rows and the columns, so give two, not {names}")
    return names


def _lines(
    source: Any, cells: Cells, layout: Layout, axes: list[str] | None
) -> tuple[_Line, list[_Line]]:
    """The header and the rows of a table, without any column that is wholly blank."""
    from exactprob.files.tables.delimited import open_sheet

    row_axis = axes[0] if axes else None
    if layout.is_file(source):
        is_data = partial(_may_be_weights, cells, row_axis)
        with open_sheet(source, layout, is_data=is_data) as sheet:
            cells.delimiter = sheet.delimiter
            titles = [""] * len(sheet.header) if layout.header is False else sheet.header
            lines = [_Line(sheet.place(), titles)]
            for row in filter(sheet.holds_data, sheet.rows):
                lines.append(_Line(sheet.place(), row))
                limits.check("entries", (len(lines) - 1) * (len(sheet.header) - 1), "this table")
    else:
        header, rows = Frame(source).table(row_axis, stochastic=cells.channel)
        cells.typed = True
        lines = [_Line("the dataframe's header", header)]
        lines += [_Line(f"the dataframe's row {i}", list(row)) for i, row in enumerate(rows)]
    used = [j for j in range(len(lines[0].cells)) if not all(is_blank(c[j]) for _, c in lines)]
    head, *body = (_Line(place, [row[j] for j in used]) for place, row in lines)
    if len(used) < 2 or not body:
        raise ParseError(
            f"{head.place}: a two-way table has column labels in its header, and below that "
            "rows with a label and weights. For a list of observations use read_counts"
        )
    if layout.header is False:
        _check_row_labels(body, cells)
        return _Line(head.place, ["", *map(str, range(len(used) - 1))]), body
    return head, body


def _check_row_labels(body: list[_Line], cells: Cells) -> None:
    """Refuse a bare matrix, whose first column would pass for labels."""
    labels = [line.cells[0].strip() for line in body]
    if all(map(is_numeral, labels)) and not (counts_up(labels) or cells.channel or cells.labels):
        raise ParseError(
            f"{body[0].place}: the first column may hold labels or weights: put a column of "
            "labels before it, or if it holds them say how to read them, as with labels=str"
        )


def _may_be_weights(cells: Cells, row_axis: str | None, line: Line, below: list[Line]) -> bool:
    """Whether a row may be a label and its weights, as opposed to a corner and column labels."""
    start = min((j for row in below[-1:] for j, cell in enumerate(row.cells) if cell), default=0)
    corner, titles = line.at(start), [cell for cell in line.cells[start + 1 :] if cell]
    if corner.casefold() in ("", str(row_axis or "").casefold()) or "\\" in corner:
        return False
    if not (weights := cells.trial(titles)):
        return False
    labels = [row.at(start) for row in below if not is_total(row.at(start), TOTALS | MARGINS)]
    if _stands_over(corner, labels):
        return False
    if cells.channel:  # a label such as H reads as a symbol, and no row holds a 2
        return bool(total(weights) == 1 or (all(map(is_rational, weights)) and max(weights) <= 1))
    runs = [counts_up(row.cells[start + 1 : row.extent]) for row in [line, *below]]
    unlikely = len(titles) > 2 or (len(titles) == 2 and not 1 <= weights[0] < 1000)  # as counts
    numbered = runs[0] and not any(runs[1:]) and unlikely
    unlike = len(corner) > 1 and shape(corner) not in map(shape, labels)
    return not (numbered and unlike)


def _stands_over(corner: str, labels: list[str]) -> bool:
    """Whether a corner cell is a word above row labels that are all numbers."""
    return bool(labels) and corner[0].isalpha() and all(map(is_numeral, labels))


def _unrounded(row: list[Any], last: int | None) -> list[Scalar]:
    """The fractions that a program rounded to floats as it wrote a row, if they total 1."""
    with suppress(WeightError):
        meant = [w and _before_printing(w) for w in row]
        if meant != row and total(_without(meant, last)) == 1:
            return meant
    return row


def _before_printing(weight: Scalar) -> Scalar:
    if not is_rational(weight) or weight.denominator < 10**9 or weight > 2:
        return weight
    near = int(weight.numerator) / int(weight.denominator)
    printed = any(decimal_value(format(near, form)) == weight for form in _FLOAT_FORMATS)
    return exact_float(near) if printed else weight


class _TwoWay:
    """The labels and the weights of a table, once its totals are checked and taken off."""

    def __init__(
        self,
        source: object,
        axes: Iterable[str] | None,
        cells: Cells,
        layout: Layout,
        totals: bool | None,
    ) -> None:
        names = _two_names(axes)
        head, body = _lines(source, cells, layout, names)
        corner, *titles = head.cells
        self.axes = names or _corner_names(corner)
        with located(head.place):
            last_row = _totals_among([line.cells[0] for line in body], totals)
            last_column = _totals_among(titles, totals)
        grid = []
        for i, line in enumerate(body):
            row: list[Any] = []
            with located(line.place):
                for j, (title, cell) in enumerate(zip(titles, line.cells[1:], strict=True)):
                    totalled = last_row not in (None, i) or last_column not in (None, j)
                    if is_blank(cell) and (i, j) == (last_row, last_column):
                        row.append(None)  # the grand total may be left out
                    elif is_blank(cell) and totalled:
                        row.append(ZERO)  # as in a pivot table: a total will bear it out
                    else:
                        row.append(cells.amount(cell, f"the column {title}"))
            grid.append(_unrounded(row, last_column) if cells.channel else row)
        columns = [list(column) for column in zip(*grid, strict=True)]
        for line, row in zip(body, grid, strict=True):
            what = f"{line.place}: the row {line.cells[0]}"
            blanks = ", with 0 for a blank cell," * any(map(is_blank, line.cells[1:]))
            _check_total(row, last_column, what + blanks)
        for title, column in zip(titles, columns, strict=True):
            _check_total(column, last_row, f"{body[last_row or 0].place}: the column {title}")
        if totals is None and last_row is last_column is None and _ends_in_sums(grid + columns):
            raise ParseError(
                f"{body[-1].place}: the last row and column are the sums of the others: "
                "say totals=True if they are totals, or totals=False to count them"
            )
        self.lines = _without(body, last_row)
        self.weights = [_without(row, last_column) for row in _without(grid, last_row)]
        self.rows = _labels([(line.place, line.cells[0]) for line in self.lines], "row", cells)
        headings = [(head.place, title) for title in _without(titles, last_column)]
        self.columns = _labels(headings, "column", cells)


def _corner_names(corner: object) -> list[str] | None:
    """The names in a corner cell such as ``pressure \\ medicine``."""
    names = [name.strip() for name in str(corner).split("\\")]
    return names if len(set(names) - {""}) == len(names) == 2 else None


def _totals_among(labels: list[Any], totals: bool | None) -> int | None:
    """Which row or column holds the totals: the last if told so, or else the one so named."""
    if totals is not None:
        return len(labels) - 1 if totals else None
    named = [i for i, label in enumerate(labels) if is_total(label)]
    if len(named) > 1:
        raise ParseError(f"{len(named)} rows or columns are labelled as totals: keep one")
    if len(labels) == 1:  # nothing is left for it to total
        return None
    return named[0] if named else len(labels) - 1 if is_total(labels[-1], MARGINS) else None


def _without(items: list[Any], position: int | None) -> list[Any]:
    return items if position is None else items[:position] + items[position + 1 :]


def _check_total(weights: list[Scalar], position: int | None, what: str) -> None:
    if position is not None and weights[position] is not None:
        found = total(_without(weights, position))
        if found != weights[position]:
            raise ParseError(
                f"{what} totals {short_text(found)}, but its total is given as "
                f"{short_text(weights[position])}: correct it, or say totals=False to count it"
            )


def _ends_in_sums(lines: list[list[Scalar]]) -> bool:
    return all(len(line) > 2 and total(line[:-1]) == line[-1] for line in lines)


def _labels(found: list[tuple[str, Any]], kind: str, cells: Cells) -> Space:
    builder, read = SpaceBuilder(), cells.column(role := f"the {kind} labels")
    for i, (place, cell) in enumerate(found):
        with located(place):
            if is_blank(cell):
                raise ParseError(f"a {kind} has a blank label: fill it in")
            label = read(cell)
            if builder.add(label) < i:
                raise ParseError(f"two {kind}s are labelled {label_text(label)}: rename one")
    texts = cells.as_text(role, builder.space())
    return Space(tuple(texts.get(key_of(x), x) for x in builder.space()))
