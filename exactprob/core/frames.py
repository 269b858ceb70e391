"""Dataframes, through Narwhals. The frame's own engine groups the rows."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import isclose
from typing import Any

from sympy import Expr

from exactprob.core.converting import narwhals
from exactprob.errors import MissingExtraError, UsageError
from exactprob.spaces.inputs import has_labels, is_mapping
from exactprob.spaces.space import in_order
from exactprob.weights.limits import limits
from exactprob.weights.numbers.literals import plain_number

Group = tuple[list[Any], Any, int]  # the labels, a weight, and how many rows have just those


class Frame:
    """A dataframe of any library that Narwhals knows, eager or lazy."""

    def __init__(self, source: Any) -> None:
        if is_mapping(source):
            raise UsageError(
                "these are weights by label, not rows to count: write Multiset(weights), "
                "or to count the values themselves Multiset.count(list(values))"
            )
        self._nw = nw = narwhals()
        frame = nw.from_native(source, pass_through=True, allow_series=True)
        frame = frame.to_frame() if isinstance(frame, nw.Series) else frame
        if not isinstance(frame, (nw.DataFrame, nw.LazyFrame)):
            raise UsageError(
                f"expected the path of a table, an open file or a dataframe, not {source!r:.80}. "
                "For a list of observations use Multiset.count(...)"
            )
        self._frame, self._names = frame, frame.collect_schema().names()
        self._source = source
        self.header = [str(name).strip() for name in self._names]

    def groups(self, columns: list[int], count: int | None) -> Iterator[Group]:
        """The distinct rows of some columns: in order of appearance, or sorted if lazy."""
        nw, keys = self._nw, [f"key{i}" for i in range(len(columns))]
        chosen = dict(zip(keys, columns, strict=True)) | ({} if count is None else {"n": count})
        frame = self._frame.select(**{key: nw.nth(i) for key, i in chosen.items()})
        if frame.implementation.is_pandas():  # pandas 2 drops a null in an Arrow dictionary
            native = frame.to_native()
            coded = [key for key in chosen if str(native[key].dtype).startswith("dictionary<")]
            frame = nw.from_native(native.astype(dict.fromkeys(coded, object)))
        eager = isinstance(frame, nw.DataFrame)
        first = {"first": nw.col("place").min()} if eager else {}
        if eager:
            frame = frame.with_row_index("place")
        if count is not None and self._sums_exactly(frame):
            frame = frame.with_columns(nw.col("n").cast(nw.Int64))
            grouped = frame.group_by(keys).agg(n=nw.col("n").sum(), **first)
            grouped = grouped.with_columns(rows=nw.lit(1))
        else:  # equal weights are counted there, and multiplied exactly here
            grouped = frame.group_by(list(chosen)).agg(rows=nw.len(), **first)
        found = self._collected(grouped)
        rows = self._rows((found.sort("first") if eager else found).select(*chosen, "rows"))
        for row in rows if eager else in_order(rows):
            yield list(row[: len(keys)]), 1 if count is None else row[-2], int(row[-1])

    def _sums_exactly(self, frame: Any) -> bool:
        """Whether the counts are all whole and not negative, and cannot overflow 64 bits."""
        nw, n = self._nw, self._nw.col("n")
        if not frame.collect_schema()["n"].is_integer():
            return False
        facts = frame.select(least=n.min(), most=n.max(), nulls=n.null_count(), rows=nw.len())
        [(least, most, nulls, rows)] = self._rows(self._collected(facts))
        return bool(rows and not nulls and least >= 0 and int(most) * int(rows) < 2**63)

    def axes(self) -> tuple[str, ...] | None:
        """The names of the rows and of the columns, if a pandas frame has both."""
        names = [
            getattr(getattr(self._source, a, None), "name", None) for a in ("index", "columns")
        ]
        named = tuple(name for name in names if isinstance(name, str))
        return named if len(set(named)) == 2 else None

    def table(
        self, row_axis: str | None = None, stochastic: bool = False
    ) -> tuple[list[Any], list[tuple[Any, ...]]]:
        """The header and all the rows, each with its label first.

        The labels are a pandas index of labels, or else the first column, or else row numbers.
        """
        frame = self._collected(self._frame)
        limits.check("entries", len(frame) * len(self.header), "this table")
        rows, index = self._rows(frame), self._nw.maybe_get_index(frame)
        if (index is None or not has_labels(index)) and self._labels_first(
            frame, rows, row_axis, stochastic
        ):
            return list(self._names), rows
        labels = range(len(rows)) if index is None else index.tolist()
        corner = " \\ ".join(self.axes() or ()) or getattr(index, "name", None)
        return [corner, *self._names], [(x, *row) for x, row in zip(labels, rows, strict=True)]

    def _labels_first(
        self, frame: Any, rows: list[tuple[Any, ...]], row_axis: str | None, stochastic: bool
    ) -> bool:
        """Whether the first column holds labels. With numbers there, its title has to tell."""
        if not self._names:
            return True
        first, *others = self.header
        if not frame.schema[self._names[0]].is_numeric():
            return not all(isinstance(row[0], (Fraction, Expr)) for row in rows)
        if not isinstance(self._names[0], str) or _is_number(first):
            return False
        if first in (row_axis, "", "Unnamed: 0") or "\\" in first or all(map(_is_number, others)):
            return True
        if stochastic:  # only one reading can make every row total 1
            numbers = all(isinstance(cell, (int, float)) for row in rows for cell in row)
            return not (numbers and all(isclose(sum(row), 1, abs_tol=1e-3) for row in rows))
        raise UsageError(
            f"the numbers in the first column, {first}, could be labels or weights. For labels "
            f"write axes=[{first!r}, ...]. For weights, add a first column of labels, or name "
            "the index as in frame.rename_axis('row')"
        )

    def _collected(self, frame: Any) -> Any:
        frame = frame.head(limits.outcomes + 1)
        try:
            frame = frame.collect() if isinstance(frame, self._nw.LazyFrame) else frame
        except ModuleNotFoundError as error:
            raise MissingExtraError(
                f"fetching from this dataframe needs another package ({error}): pip install pyarrow"
            ) from error
        limits.check("outcomes", len(frame), "this dataframe")
        return frame

    def _rows(self, frame: Any) -> list[tuple[Any, ...]]:
        """The rows in Python's own types, with None for each kind of missing value."""
        columns = [
            [
                None if null or cell != cell else _standard(cell)
                for cell, null in zip(column.to_list(), column.is_null().to_list(), strict=True)
            ]
            for column in frame.iter_columns()
        ]
        return list(zip(*columns, strict=True))


def _is_number(title: str) -> bool:
    return plain_number(title) is not None


def _standard(cell: Any) -> Any:
    """A pandas timestamp as a datetime, unless that would lose its nanoseconds."""
    return cell.to_pydatetime() if getattr(cell, "nanosecond", None) == 0 else cell
