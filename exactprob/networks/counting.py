"""Learn each table from the counts of its own family, as in section 3 of the paper."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import lru_cache, partial
from typing import Any

from exactprob.core import internal
from exactprob.core.channels import Kernel, normalised_rows
from exactprob.core.multisets import Multiset
from exactprob.core.reading import Reader
from exactprob.display.text import label_text
from exactprob.errors import SpaceError, UsageError, located
from exactprob.networks.variables import (
    Variable,
    configurations,
    names_of,
    parents_first,
    state_position,
    unknown_variable,
)
from exactprob.progress import progress
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.inputs import Kind, is_row, kind_of, pairs_in
from exactprob.spaces.outcomes import OWN_KEYS, Outcome, bare, components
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
            return Multiset.count((_outcome(record, axes) for record in records), axes=axes)
    raise UsageError(
        f"the data of a network are counts with named axes, not this {type(data).__name__}: give "
        "read_counts(file_or_frame), Multiset(..., axes=[...]) or a list of dicts"
    )


def _outcome(record: Mapping[str, Outcome], axes: tuple[str, ...]) -> Outcome:
    row = tuple(map(record.get, axes))
    if OWN_KEYS.issuperset(map(type, row)):
        return bare(row)
    return bare(tuple([None if isinstance(x, float) and x != x else x for x in row]))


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
    cells = columns(table)
    extra = _for_each_variable(pseudo_counts, parents)
    states, places, weights = {}, {}, internal.weights(table)
    for name in progress(parents, "columns"):
        if name not in cells:
            error = unknown_variable(name, cells, "the table of data")
            raise SpaceError(f"{error} For a hidden variable use em(data, network)")
        states[name] = _states(name, cells[name], known.get(name))
        position = lru_cache(None, typed=True)(partial(state_position, states[name], name))
        column = cells[name]
        places[name] = {i: position(column[i]) for i in weights.entries}
    variables, symbols = [], table.free_symbols
    for name, its in progress(parents.items(), "tables"):
        width = len(states[name])
        domain = configurations({p: states[p] for p in its}, f"the table of {name}", width)
        rows = dict.fromkeys(weights.entries, 0)
        for p in its:
            size, place = len(states[p]), places[p]
            rows = {i: row * size + place[i] for i, row in rows.items()}
        counts = Matrix.split(weights, rows, places[name], (len(domain), width))
        reader = Reader(internal.conditions(table), symbols)
        with located(f"the pseudo-counts of {name}"):
            prior = _prior_rows(extra.get(name, 0), domain, states[name], reader)
        if any(row.entries for row in prior):
            counts = Matrix.of(list(map(Vector.plus, counts.rows(), prior)), width)
        channel = normalised_rows(domain, states[name], counts, reader.ledger.close())
        variables.append(Variable(name, its, (*(len(states[p]) for p in its), width), channel))
    return variables


def _for_each_variable(pseudo_counts: Any, names: Collection[str]) -> Mapping[str, Any]:
    if kind_of(pseudo_counts) in (Kind.SINGLE, Kind.TEXT):
        return dict.fromkeys(names, pseudo_counts)
    given = dict(pairs_in(pseudo_counts, "pseudo-counts: a number, or a dict by variable"))
    for name in given:
        if name not in names:
            raise unknown_variable(name, names, "pseudo-counts go by variable, and the network")
    return given


def _prior_rows(given: Any, domain: Space, states: Space, reader: Reader) -> list[Vector]:
    """The pseudo-counts of each row: the same for all, or from a function or a dict of rows."""

    def row(counts: Any) -> Vector:
        if kind_of(counts) in (Kind.SINGLE, Kind.TEXT):
            return Vector.ones(range(len(states))).scaled(reader.nonnegative(counts, "the count"))
        phi = Multiset(counts, states, symbols=reader.ledger.close().symbols.values())
        reader.ledger.inherit(internal.conditions(phi))
        return internal.weights(phi)

    if kind_of(given) in (Kind.FUNCTION, Kind.CHANNEL):
        f = given.__getitem__ if isinstance(given, Kernel) else on_outcomes(given, domain.axes)
        return [row(f(x)) for x in domain]
    if not _is_by_row(given, domain, states):
        return [row(given)] * len(domain)
    rows = {domain.position(x, "rows"): counts for x, counts in given.items()}
    return [row(rows.get(i, 0)) for i in range(len(domain))]


def _is_by_row(given: Any, domain: Space, states: Space) -> bool:
    if not (domain.axes and isinstance(given, Mapping) and given):
        return False
    if any(map(is_row, given.values())) or not all(x in states for x in given):
        return any(x in domain for x in given)
    if all(x in domain for x in given):
        raise UsageError(
            f"the keys {list(given)} could be its states or those of its parents. For its states "
            "write Multiset({...}), and for its rows a function of the parents"
        )
    return False


def _states(name: str, column: tuple[Outcome, ...], known: Space | None) -> Space:
    if type(None) in map(type, column) and (known is None or None not in known):
        raise SpaceError(
            f"some values of {label_text(name)} are missing (None), so counting cannot learn "
            "its table: fit the network with em(data, network)"
        )
    states = Space.of(column if known is None else known).named(name)
    if not states:
        raise SpaceError("there are no data to learn from: give some counts")
    return states
