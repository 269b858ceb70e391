"""Count the rows of a table: one row for each observation, or a column of counts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, repeat, starmap
from operator import eq, itemgetter
from typing import TYPE_CHECKING, Any

from sympy import Symbol

from exactprob.core import internal
from exactprob.core.frames import Frame
from exactprob.core.multisets import Multiset
from exactprob.core.reading import short_text
from exactprob.display.text import label_text
from exactprob.errors import ExactProbError, ParseError, UsageError, located
from exactprob.files.tables.cells import MARGINS, TOTALS, Cells, find_column, is_blank, is_total
from exactprob.files.tables.headers import is_observation, maybe_data
from exactprob.progress import waiting
from exactprob.spaces.inputs import COUNTED
from exactprob.spaces.outcomes import Outcome, bare, components, key_of
from exactprob.spaces.space import Space, SpaceBuilder
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ZERO, Scalar
from exactprob.weights.scalars.operations import total

if TYPE_CHECKING:
    from exactprob.files.tables.delimited import Row, Sheet

_REMEMBERED_WEIGHTS = 10_000
_BLOCK = 64  # rows; more at once keep the cycle collector busy
_COUNT_TITLES = (*COUNTED, "counts", "freq", "frequency")
_SUMS = TOTALS | MARGINS
_SPACES_AND_COLONS = repeat(" :")
_TOTAL_CELLS = frozenset(f(word) for word in TOTALS for f in (str, str.title, str.upper))


def read_counts(
    source: Any,
    columns: str | int | Iterable[str | int] | None = None,
    count: str | int | None = None,
    *,
    header: bool | None = None,
    skip: int = 0,
    sheet: str | None = None,
    labels: Callable[[Any], Outcome] | None = None,
    missing: Outcome = ...,
    skip_blank_lines: bool = False,
    decimal: str | None = None,
    symbols: Iterable[Symbol] = (),
    totals: bool = True,
    delimiter: str | None = None,
    encoding: str = "utf-8",
) -> Multiset:
    """The multiset of the rows of a CSV, TSV or Excel file or a dataframe, with columns as axes.

    Each row counts once, or as much as its cell in the ``count`` column. With no ``columns``,
    all the named ones but that are used. docs/data.md explains the other options.

    >>> from io import StringIO
    >>> read_counts(StringIO("pressure,medicine\\nH,0\\nL,2\\nH,0"))
    2|H,0> + 1|L,2>
    >>> read_counts(StringIO("side;n\\nH;9\\nT;0,5"), "side", count="n")
    9|H> + 1/2|T>
    >>> read_counts(StringIO("H,9\\nT,1"), count=1, header=False)
    9|H> + 1|T>
    """
    from exactprob.files.tables.delimited import Layout, open_sheet

    columns = [columns] if isinstance(columns, (str, int)) else columns
    names = None if columns is None else list(columns)
    cells = Cells(labels, missing, decimal, symbols)
    layout = Layout(header, skip, sheet, delimiter, encoding, decimal)
    if not layout.is_file(source):
        frame, cells.typed = Frame(source), True
        tally = _Tally(frame.header, names, count, cells, totals)
        tally.add_frame(frame)
        with located("the dataframe"):
            return tally.multiset(tally.margin(), named=True)
    wanted = [*(names or ()), *([] if count is None else [count])]
    if header is False and not all(str(name).isdecimal() for name in wanted):
        raise UsageError(f"with header=False the columns are numbered from 0, not named {wanted}")
    # A row of words under a named count column holds symbols, or is refused as having no count.
    counted = isinstance(count, str) and not count.isdecimal()
    is_data = (lambda line, below: True) if counted else is_observation
    with open_sheet(source, layout, wanted, is_data) as file:
        cells.delimiter = file.delimiter
        tally = _Tally(file.header, names, count, cells, totals)
        tally.add_sheet(file, header, skip_blank_lines)
        margin = tally.margin()
        file.line = 0  # what is found from here on is about a whole column
        return tally.multiset(margin, named=header is not False)


class _Tally:
    """A running weight for each distinct outcome."""

    def __init__(
        self,
        header: list[str],
        names: list[str | int] | None,
        count: str | int | None,
        cells: Cells,
        totals: bool,
    ) -> None:
        self._count = None if count is None else find_column(count, header)
        if names is None:
            if count is None and header[1:] and header[-1].casefold() in _COUNT_TITLES:
                raise UsageError(
                    f"the last column may hold counts: say count={header[-1]!r} if so, "
                    "or else name the columns"
                )
            names = [name for i, name in enumerate(header) if name and i != self._count]
        self._columns = [find_column(name, header) for name in names]
        if not names or len({*self._columns, self._count}) <= len(names):
            raise UsageError(
                f"name at least one column, each once and apart from the count, not {names}"
            )
        self._axes, self._cells = tuple(map(str, names)), cells
        self._roles = [f"the column {header[i]}" for i in self._columns]
        self._labels = list(map(cells.column, self._roles))
        self._count_role = f"the count in the column {count}"
        self._written_amount = lru_cache(_REMEMBERED_WEIGHTS)(cells.amount)
        self._totals = totals and count is not None
        self._space, self._most = SpaceBuilder(), limits.outcomes
        self._weights: list[Any] = []
        self._margins: list[int] = []  # the outcomes that may be totals
        self._last = -1  # the outcome of the last row
        self._gaps = 0  # the empty lines since that row, in a table of one column

    @waiting("counting")
    def multiset(self, margin: int | None, named: bool) -> Multiset:
        labels, weights = self._outcomes(), self._weights
        if margin is not None:
            labels = labels[:margin] + labels[margin + 1 :]
            del weights[margin]
        scalar = lru_cache(_REMEMBERED_WEIGHTS)(ZERO.__add__)  # equal counts are one object
        for i, w in enumerate(weights):
            weights[i] = scalar(w) if type(w) is int else w
        vector = Vector.of(dict(enumerate(weights)))
        space = Space(labels, self._axes if named else None)
        return internal.make_kets(Multiset, space, vector, self._cells.ledger.close())

    def _outcomes(self) -> tuple[Outcome, ...]:
        """The outcomes in order. Their index, which takes as much room as they do, is let go."""
        labels, self._space = self._space.space().labels, SpaceBuilder()
        texts = []
        for k, role in enumerate(self._roles):
            self._cells.check_case(role, _column(labels, k))
            texts.append(self._cells.as_text(role, _column(labels, k)))
        if not any(texts):
            return labels
        pairs = (zip(texts, components(outcome), strict=True) for outcome in labels)
        return tuple(bare(tuple(t.get(key_of(x), x) for t, x in row)) for row in pairs)

    def margin(self) -> int | None:
        """The outcome named Sum or All that totals the others. Other totals are refused."""
        others = set(range(len(self._weights))).difference(self._margins) if self._margins else ()
        if not others:
            return None
        found = ZERO + total([self._weights[i] for i in others])
        sums = [i for i in self._margins if ZERO + self._weights[i] == found]
        if len(self._margins) > 1 and (sums or self._last in self._margins):
            raise _subtotals()
        if not sums and self._last in self._margins:
            raise _wrong_total(ZERO + self._weights[self._last], found)
        return sums[0] if sums else None

    def _position(self, row: Any, columns: Sequence[int], notable: bool = True) -> int:
        """Where the outcome in some columns stands. Only a ``notable`` row may be a total."""
        parts = [label(row[i]) for label, i in zip(self._labels, columns)]  # noqa: B905
        position = self._space.add(tuple(parts) if len(parts) > 1 else parts[0])
        if position == len(self._weights):
            self._weights.append(0)
            if position >= self._most:
                limits.check(
                    "outcomes", position + 1, "this table", "Choose fewer columns", so_far=True
                )
            if notable and self._totals and any(is_total(row[i], _SUMS) for i in columns):
                self._margins.append(position)
        return position

    @waiting("counting")
    def add_frame(self, frame: Frame) -> None:
        cells: list[Any] = []
        with located(
            lambda: f"the dataframe, at {label_text(bare(tuple(cells)), inner=True):.200}"
        ):
            for cells, weight, rows in frame.groups(self._columns, self._count):
                position = self._position(cells, range(len(cells)))
                self._weights[position] += rows * self._cells.amount(weight, self._count_role)
                if any(map(is_total, cells)):  # wherever it stands, as rows may have no order
                    self._last = position

    def add_sheet(self, sheet: Sheet, header: bool | None, skip_blank_lines: bool) -> None:
        """The loop over the lines. A spelling is examined until it is known."""
        width, count, weights = len(sheet.header), self._count, self._weights
        spelling = itemgetter(*self._columns)
        positions: dict[Any, int] = {}
        unseen = self._totals and len(self._columns) + 1 < width  # a total in another column
        notable = {"", *_SUMS, *_words(sheet.header)}  # other words need no examining
        for row in chain.from_iterable(self._single_rows(sheet, notable)):
            fits = len(row) == width and not self._gaps
            known = positions.get(spelling(row)) if fits else None
            if known is None and fits and notable.isdisjoint(_words(row)) and "`" not in row[0]:
                known = self._position(row, self._columns, False)
                if weights[known]:  # only a spelling that recurs is worth its room
                    positions[spelling(row)] = known
            elif known is None or (unseen and not _TOTAL_CELLS.isdisjoint(row)):
                if not sheet.holds_data(row):
                    self._gaps += sheet.single and not skip_blank_lines
                    continue
                if self._gaps:
                    self._add_gaps(sheet)
                if self._totals and self._is_total(row):
                    self._last = -1
                    continue
                if (known := positions.get(spelling(row))) is None:
                    _check_against_header(sheet, row, header)
                    known = self._position(row, self._columns)
                    if not all(is_blank(row[i]) for i in self._columns):  # or empty rows count
                        positions[spelling(row)] = known
            weights[known] += 1 if count is None else self._amount(row[count])
            self._last = known

    def _single_rows(self, sheet: Sheet, notable: set[str]) -> Iterator[Iterable[Row]]:
        """The rows to take one by one. While many outcomes are new, whole blocks may be added."""
        line, known = -1, 0
        while line < (line := sheet.line_number()):
            new, known = len(self._weights) - known, len(self._weights)
            if 8 * new < _BLOCK or self._gaps or known + _BLOCK > self._most:
                yield islice(sheet.rows, _BLOCK)
                continue
            rows, again = sheet.ahead(_BLOCK)
            if set(map(len, rows)) != {len(sheet.header)} or not self._added(rows, notable):
                yield again

    def _added(self, rows: Sequence[Row], notable: set[str]) -> bool:
        """Add rows column by column, unless one needs examining or has an error."""
        columns, count, weights = list(zip(*rows, strict=True)), self._count, self._weights
        if "`" in "".join(columns[0]) or not notable.isdisjoint(_words(chain(*columns))):
            return False
        try:
            labels = [
                columns[i] if self._cells.are_labels(role, columns[i]) else [*map(f, columns[i])]
                for f, i, role in zip(self._labels, self._columns, self._roles, strict=True)
            ]
            amounts = [1] * len(rows) if count is None else [*map(self._amount, columns[count])]
        except ExactProbError:
            return False
        positions = self._space.add_columns(labels)
        weights += [0] * (max(positions) + 1 - len(weights))
        for i, amount in zip(positions, amounts, strict=True):
            weights[i] = weights[i] + amount if weights[i] else amount
        self._last = positions[-1]
        return True

    def _amount(self, text: str) -> Scalar:
        whole = text.isdecimal() and len(text) < 100
        return int(text) if whole else self._written_amount(text, self._count_role)

    def _add_gaps(self, sheet: Sheet) -> None:
        """Count the empty lines above this row, in a table of one column."""
        if self._cells.missing is ...:
            sheet.line = sheet.line_number() - 1
            raise ParseError(
                "in a table of one column, a blank line may be a missing value: say "
                'skip_blank_lines=True to leave it out, or missing="unknown" to count it'
            )
        self._weights[self._position([""], [0])] += self._gaps
        self._gaps = 0

    def _is_total(self, row: Row) -> bool:
        """Whether a row is headed as the total of those above, which it then must be."""
        labels = [cell for i, cell in enumerate(row) if i != self._count]
        words = [cell for cell in labels if cell.strip()]
        sparse = any(is_blank(row[i]) for i in self._columns)
        if not (words and is_total(words[0], _SUMS if sparse else TOTALS)):
            if any(map(is_total, words)):
                raise _subtotals()
            return False
        stated = self._cells.amount(row[self._count or 0], self._count_role)
        if stated != (found := ZERO + total(self._weights)):
            raise _wrong_total(stated, found)
        return True


def _column(outcomes: Iterable[Outcome], k: int) -> Iterator[Outcome]:
    return map(itemgetter(k), map(components, outcomes))


def _words(row: Iterable[str]) -> Iterator[str]:
    """The cells without their case, and without spaces and colons around them."""
    return map(str.casefold, map(str.strip, map(str.strip, row), _SPACES_AND_COLONS))


def _check_against_header(sheet: Sheet, row: Row, header: bool | None) -> None:
    """Refuse a row that repeats the header, or that shows that the header may be data."""
    if header is False or (header and sheet.single):
        return
    recurs = any(map(eq, map(str.strip, row), sheet.header))
    if not recurs and row[0].strip().casefold() != sheet.header[0].casefold():
        return
    pairs = [(cell.strip(), name) for cell, name in zip(row, sheet.header, strict=False) if name]
    if all(cell.casefold() == name.casefold() for cell, name in pairs):
        raise ParseError(
            "this row repeats the header: keep one header, at the top. Say header=False if there "
            f"is none{', or header=True if this is a value' * sheet.single}"
        )
    if sheet.guessed and any(starmap(eq, pairs)):
        raise maybe_data(sheet.first)


def _wrong_total(stated: Scalar, found: Scalar) -> ParseError:
    return ParseError(
        f"the total is given as {short_text(stated)}, but the rows above it total "
        f"{short_text(found)}: correct it, or say totals=False if it is a category"
    )


def _subtotals() -> ParseError:
    return ParseError(
        "rows labelled Total, Sum or All may be subtotals, which would count twice: remove them, "
        "or say totals=False if these are categories"
    )
