"""Multisets, predicates and channels as dataframes."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from typing import Any

from sympy import Expr

from exactprob.core.rows import Rows
from exactprob.display.ordering import in_number_order
from exactprob.display.text import expression_text, label_text
from exactprob.errors import MissingExtraError, UsageError, missing_extra
from exactprob.progress import waiting
from exactprob.spaces.outcomes import Outcome, components
from exactprob.spaces.space import Space
from exactprob.spaces.states import State
from exactprob.weights.conditions.guarding import entry_reader
from exactprob.weights.conditions.ledger import ALWAYS
from exactprob.weights.numbers.exact_floats import ExactFloat

_BACKENDS = ("pandas", "polars", "pyarrow")


@waiting("converting")
def kets_frame(state: State, backend: str, weight: str, floats: bool) -> Any:
    """A dataframe with a row for each outcome: a column for each axis, and the weight."""
    space, read = state.space, entry_reader(state.weights, ALWAYS)
    places = in_number_order(space.labels)
    weights = _weight_column(list(map(read, places)), floats)
    return _frame([*_label_columns(space, places, "outcome"), (weight, weights)], backend)


@waiting("converting")
def rows_frame(rows: Rows, backend: str, weight: str, floats: bool) -> Any:
    """A dataframe with a row for each non-zero entry: the two outcomes, and the weight."""
    rows = rows.arranged(rows.domain.as_shown(), rows.codomain.as_shown())
    vectors = {i: rows.matrix.row(i) for i in rows.defined()}
    readers = {i: row.reader() for i, row in vectors.items()}
    places = [(i, j) for i, row in vectors.items() for j in sorted(row.entries)]
    columns = [
        *_label_columns(rows.domain, [i for i, _ in places], "given"),
        *_label_columns(rows.codomain, [j for _, j in places], "outcome"),
        (weight, _weight_column([readers[i](j) for i, j in places], floats)),
    ]
    return _frame(columns, backend)


def narwhals() -> Any:
    """The library through which dataframes come and go."""
    return _imported("narwhals", extra="frames")


def _imported(module: str, extra: str | None = None) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        if extra:
            raise missing_extra(f"dataframes need {module}", extra) from error
        raise MissingExtraError(f"dataframes need {module}: pip install {module}") from error


def _label_columns(space: Space, rows: Sequence[int], stem: str) -> list[tuple[str, list[Any]]]:
    """A column for each axis. One that no dataframe type holds becomes text."""
    widths = {len(components(x)) for x in space}
    width = len(space.axes) if space.axes else widths.pop() if len(widths) == 1 else 1
    if width < 2:
        parts, names = [list(space)], space.axes or [stem]
    else:
        parts = [[x[k] for x in space] for k in range(width)]
        names = space.axes or [f"{stem}{k}" for k in range(width)]
    columns = [_storable(part) for part in parts]
    return [(name, [part[i] for i in rows]) for name, part in zip(names, columns, strict=True)]


def _storable(labels: list[Outcome]) -> list[Any]:
    if all(type(x) is float or (type(x) is ExactFloat and x.is_short_decimal()) for x in labels):
        return list(map(float, labels))
    kinds = set(map(type, labels))
    if len(kinds) == 1 and (kind := kinds.pop()) in (int, bool, bytes):
        if kind is not int or max(map(abs, labels)) < 2**63:
            return labels
    elif all(type(x).__module__ == "datetime" for x in labels):
        return labels
    texts = [x if isinstance(x, str) else label_text(x) for x in labels]
    # 1 and "1" must stay apart, so where they would meet, text is quoted as in a ket.
    return texts if len(set(texts)) == len(set(labels)) else list(map(label_text, labels))


def _weight_column(weights: list[Expr], floats: bool) -> list[Any]:
    if floats:
        if any(w.free_symbols for w in weights):
            raise UsageError("a symbolic weight is no float: put in numbers first, with .subs(...)")
        return list(map(float, weights))
    if all(w.is_Integer and w.p < 2**63 for w in weights):
        return list(map(int, weights))
    return list(map(expression_text, weights))


def _frame(columns: list[tuple[str, list[Any]]], backend: str) -> Any:
    if backend not in _BACKENDS:
        raise UsageError(f"the backend is one of {', '.join(_BACKENDS)}, not {backend!r:.80}")
    if len(dict(columns)) < len(columns):
        raise UsageError(
            f"two of the columns {[name for name, _ in columns]} share a name: "
            "rename the axes with .named(...), or the weights with weight=..."
        )
    return narwhals().from_dict(dict(columns), backend=_imported(backend)).to_native()
