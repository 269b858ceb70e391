"""Learn each table from the counts of its own family, as in section 3 of the paper."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from exactprob.core import internal
from exactprob.core.channels import normalised_rows
from exactprob.core.multisets import Multiset
from exactprob.core.reading import Reader
from exactprob.display.text import label_text
from exactprob.errors import SpaceError, UsageError
from exactprob.networks.variables import (
    Variable,
    configurations,
    names_of,
    parents_first,
    state_position,
    unknown_variable,
)
from exactprob.spaces.inputs import Kind, kind_of
from exactprob.spaces.outcomes import Outcome, bare, components, key_of
from exactprob.spaces.space import Space
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Vector


def as_table(data: Any) -> Multiset:
    """Counts with named axes, or those of records. What a record lacks, or has as NaN, is None."""
    if isinstance(data, Multiset) and data.axes is not None:
        return data
    if kind_of(data) is Kind.OBSERVATIONS:
        records = list(data)
        if records and all(isinstance(record, Mapping) for record in records):
            axes = names_of(dict.fromkeys(name for record in records for name in record))
            rows = ([None if _is_nan(x) else x for x in map(r.get, axes)] for r in records)
            return Multiset.count((bare(tuple(row)) for row in rows), axes=axes)
    raise UsageError(
        f"the data of a network are counts with named axes, not this {type(data).__name__}: give "
        "read_counts(file_or_frame), Multiset(..., axes=[...]) or a list of dicts"
    )


def _is_nan(x: Outcome) -> bool:
    return isinstance(x, float) and x != x


def columns(table: Multiset) -> dict[str, tuple[Outcome, ...]]:
    """For each axis, the component of every outcome."""
    axes = table.axes or ()
    rows = [components(x) if len(axes) > 1 else (x,) for x in table.outcomes]
    return dict(zip(axes, zip(*rows, strict=True) if rows else [()] * len(axes), strict=True))


def learned(
    structure: Mapping[str, Any], known: Mapping[str, Space], data: Any, pseudo_counts: Any
) -> list[Variable]:
    """The variables with these parents. The data give the states that are not ``known``."""
    parents = {names_of([name])[0]: names_of(given or ()) for name, given in structure.items()}
    parents_first(parents)
    table = as_table(data)
    cells, reader = columns(table), Reader(internal.conditions(table), table.free_symbols)
    extra = reader.nonnegative(pseudo_counts, "the pseudo-count")
    states, places, weights = {}, {}, internal.weights(table)
    for name in parents:
        if name not in cells:
            error = unknown_variable(name, cells, "the table of data")
            raise SpaceError(f"{error} For a hidden variable use em(data, network)")
        states[name] = _states(name, cells[name], known.get(name))
        places[name] = {
            i: state_position(states[name], name, cells[name][i]) for i in weights.entries
        }
    conditions, variables = reader.ledger.close(), []
    for name, its in parents.items():
        width = len(states[name])
        domain = configurations({p: states[p] for p in its}, f"the table of {name}", width)
        rows = dict.fromkeys(weights.entries, 0)
        for p in its:
            size, place = len(states[p]), places[p]
            rows = {i: row * size + place[i] for i, row in rows.items()}
        counts = Matrix.split(weights, rows, places[name], (len(domain), width))
        if extra:
            prior = Vector.ones(range(width)).scaled(extra)
            counts = Matrix.of([row.plus(prior) for row in counts.rows()], width)
        channel = normalised_rows(domain, states[name], counts, conditions)
        variables.append(Variable(name, its, (*(len(states[p]) for p in its), width), channel))
    return variables


def _states(name: str, column: tuple[Outcome, ...], known: Space | None) -> Space:
    if any(key_of(x) is None for x in column) and (known is None or None not in known):
        raise SpaceError(
            f"some values of {label_text(name)} are missing (None), so counting cannot learn "
            "its table: fit the network with em(data, network)"
        )
    states = Space.of(column if known is None else known).named(name)
    if not states:
        raise SpaceError("there are no data to learn from: give some counts")
    return states
