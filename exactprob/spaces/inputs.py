"""What an object that a user hands in means: weights, observations, a table or a function.

Every entry point asks here. One that cannot use an object raises ``misplaced``, which gives the
spelling for each thing that the object could have meant.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, ItemsView, Iterable, Mapping, Set
from enum import Enum, EnumMeta
from functools import singledispatch
from numbers import Number
from typing import Any

from sympy import Expr, Lambda

from exactprob.errors import UsageError
from exactprob.spaces.values import Value
from exactprob.weights.limits import limits
from exactprob.weights.numbers.literals import plain_number

_KET = re.compile(r"\|[^|]*[>⟩〉]")
_SEPARATED = re.compile(r"\w\s*[,;\s]\s*\w")
COUNTED = ("count", "proportion")  # the names of what value_counts gives


class Kind(Enum):
    """The meanings. The value of each tells a user how to say what was meant."""

    WEIGHTS = "for weights write Multiset(weights), and for their outcomes alone list(weights)"
    OBSERVATIONS = (
        "for observations write Multiset.count(items), for weights in order "
        "dict(zip(outcomes, weights)), and for an event set(items)"
    )
    EITHER = (
        "it could hold observations or their weights. For observations write series.to_list(), "
        "and for weights by label series.to_dict()"
    )
    SET = "for equal chances write uniform(items), and for weight 1 on each Multiset.count(items)"
    PAIRS = "for weights write dict(pairs), and for observations that are pairs list(pairs)"
    TEXT = (
        "weights are written as in '9|H> + 1|T>'. For one outcome write [text], for its letters "
        "list(text), and for its words text.split()"
    )
    MATRIX = (
        "for the rows of a channel write Channel(matrix), for rows that are observations "
        "Multiset.count(map(tuple, rows)), for a row of weights dict(zip(outcomes, row)), and for "
        "a joint table dict(numpy.ndenumerate(matrix))"
    )
    FRAME = (
        "for a row to each observation write read_counts(frame), with count= if a column holds "
        "counts; for a two-way table read_table(frame); and for a channel Channel(frame)"
    )
    CHANNEL = "one row of a channel is e(x), and the outcomes that have a row are e.domain"
    FUNCTION = (
        "for a predicate write Predicate(f, outcomes), and for a channel "
        "Channel.from_function(f, domain)"
    )
    SINGLE = "for one observation write [x], for certainty of it point(x), and for a chance flip(x)"


@singledispatch
def kind_of(source: object) -> Kind:
    """What an object means. The library's own values register their kinds.

    >>> [kind_of(x).name for x in ("9|H>", "HT", {"H": 9}, ["H"], {"H"}, len, 3)]
    ['WEIGHTS', 'TEXT', 'WEIGHTS', 'OBSERVATIONS', 'SET', 'FUNCTION', 'SINGLE']
    """
    cls = type(source)
    if isinstance(source, Mapping):
        return Kind.WEIGHTS
    if isinstance(source, Set):
        return Kind.PAIRS if isinstance(source, ItemsView) else Kind.SET
    if hasattr(cls, "columns"):
        return Kind.FRAME
    if hasattr(cls, "shape"):
        return _array_kind(source)
    if hasattr(cls, "items"):
        return Kind.WEIGHTS
    if isinstance(source, Expr):
        return Kind.FUNCTION if isinstance(source, Lambda) else Kind.SINGLE
    if callable(source) and not isinstance(source, EnumMeta):
        return Kind.FUNCTION
    is_listed = isinstance(source, Iterable) and not isinstance(source, bytes)
    return Kind.OBSERVATIONS if is_listed else Kind.SINGLE


def declare(cls: type, kind: Kind) -> None:
    """Say what every instance of a class means."""
    kind_of.register(cls, lambda _: kind)


declare(dict, Kind.WEIGHTS)
declare(int, Kind.SINGLE)
declare(Value, Kind.SINGLE)
for _sequence in list, tuple, range:
    declare(_sequence, Kind.OBSERVATIONS)


@kind_of.register(str)
def _text_kind(text: str) -> Kind:
    return Kind.WEIGHTS if _KET.search(text) else Kind.TEXT


def _array_kind(array: Any) -> Kind:
    if len(array.shape) != 1:
        return Kind.MATRIX if array.shape else Kind.SINGLE
    return _series_kind(array) if _is_series(array) else Kind.OBSERVATIONS


def _is_series(source: object) -> bool:
    """Whether an object is a column with an index, as pandas has them."""
    return hasattr(type(source), "items") and getattr(source, "ndim", None) == 1


def _series_kind(series: Any) -> Kind:
    """A column holds observations. Counts, and numbers made from a dict, are weights."""
    numbers, name = _holds_numbers(series), series.name
    if has_labels(series.index):
        unnamed = name is None and series.index.is_unique
        return Kind.WEIGHTS if numbers and (unnamed or name in COUNTED) else Kind.EITHER
    if numbers and name in COUNTED:
        counted = series.is_monotonic_decreasing and type(series.index).__name__ != "RangeIndex"
        return Kind.WEIGHTS if counted else Kind.EITHER
    return Kind.EITHER if numbers and not isinstance(name, str) else Kind.OBSERVATIONS


def _holds_numbers(series: Any) -> bool:
    if series.dtype.kind != "O" or series.dtype.name == "category":
        return series.dtype.kind in "iuf"
    return all(
        plain_number(x) is not None if isinstance(x, str) else isinstance(x, (Number, Expr))
        for x in series
    )


def has_labels(index: Any) -> bool:
    """Whether a pandas index says more than where the rows stand or once stood."""
    return index.dtype.kind not in "iu" or index.name is not None


def is_mapping(source: object) -> bool:
    """Whether an object pairs labels with values, as a dict or a labelled Series does."""
    kind = kind_of(source)
    if kind is Kind.EITHER:
        series: Any = source
        return has_labels(series.index) or series.name in COUNTED
    return kind is Kind.WEIGHTS and not isinstance(source, str)


def pairs_in(source: Any, wanted: str) -> Iterable[tuple[Any, Any]]:
    """The labels and values of a mapping. ``wanted`` describes one, for the error."""
    if not is_mapping(source):
        raise misplaced(source, wanted)
    pairs: Iterable[tuple[Any, Any]] = source.items()
    return pairs


def weights_in(source: Any) -> Iterable[tuple[Hashable, Any]]:
    """The outcomes and weights of a mapping, where nothing but weights is asked for."""
    wanted = "weights, as a dict or as ket text such as '9|H> + 1|T>'"
    if _is_series(source) and not (_holds_numbers(source) or source.dtype.kind == "b"):
        raise misplaced(source, wanted)  # or its words would become symbols
    return pairs_in(source, wanted)


def axes_in(source: Any) -> tuple[str, ...] | None:
    """The names that a Series gives the components of its labels, if it names them all."""
    names = tuple(source.index.names) if _is_series(source) else ()
    named = {name for name in names if isinstance(name, str)}
    return names if names and len(named) == len(names) else None


def observations_in(source: Any) -> Iterable[Hashable]:
    """The members of a collection or the letters of a text, where nothing else is asked for."""
    if kind_of(source) not in (Kind.OBSERVATIONS, Kind.EITHER, Kind.SET, Kind.TEXT):
        raise misplaced(source, "observations such as ['H', 'T', 'H']")
    if _is_series(source) and source.hasnans:
        raise UsageError(
            "some values of this Series are missing: leave them out with .dropna(), "
            "or make them a category with .fillna('unknown')"
        )
    members: Iterable[Hashable] = source.to_pylist() if hasattr(source, "to_pylist") else source
    return members


def outcomes_in(source: Any) -> Iterable[Hashable]:
    """The outcomes that a collection lists. For a dict or a channel those are its keys."""
    kind, wanted = kind_of(source), "outcomes such as ['H', 'T'] or range(6)"
    if _is_series(source) and is_mapping(source):
        raise UsageError(f"expected {wanted}: write list(series.index) or series.to_list()")
    if kind is Kind.CHANNEL or is_mapping(source):
        return list(source)
    if kind not in (Kind.OBSERVATIONS, Kind.EITHER, Kind.SET) and (
        kind is not Kind.TEXT or _SEPARATED.search(source)
    ):
        raise misplaced(source, wanted)
    return observations_in(source)


def matrix_rows(source: Any) -> list[Any]:
    """The rows of a matrix, or of a list of rows."""
    if kind_of(source) is Kind.MATRIX:
        if len(source.shape) > 2:
            raise UsageError("a matrix has two dimensions: reshape it to a row for each input")
        height, width = source.shape
        limits.check("entries", height * width, "this matrix")
        return [[source[i, j] for j in range(width)] for i in range(height)]
    rows = list(observations_in(source))
    if any(kind_of(row) in (Kind.SINGLE, Kind.TEXT) for row in rows):
        raise misplaced(source, "a list of rows such as [[0.5, 0.5], [0, 1]]")
    return rows


def is_row(value: object) -> bool:
    """Whether a value in a mapping is itself weights, so that the mapping is a table."""
    return kind_of(value) in (Kind.WEIGHTS, Kind.EITHER)


def misplaced(source: object, wanted: str) -> UsageError:
    """The error for an object that is not what was ``wanted``."""
    shown = f"{source!r:.80}"
    if "\n" in shown or hasattr(type(source), "shape"):
        shown = f"this {type(source).__name__}"
    return UsageError(f"expected {wanted}, not {shown}: {kind_of(source).value}")
