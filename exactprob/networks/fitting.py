"""A network as a model for EM, with hidden variables and missing values.

The observed variables of a record cut it into independent pieces: each group of unobserved
variables that tables join, and each table whose variables are all observed. Records share most
of their pieces, and each distinct piece is worked out once.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from exactprob.core import internal
from exactprob.errors import SpaceError, ZeroProbabilityError, located
from exactprob.learning.em.models import (
    Arithmetic,
    Event,
    Model,
    Parameters,
    Piece,
    Uses,
    Ways,
    inseparable,
)
from exactprob.networks.counting import as_table, columns
from exactprob.networks.elimination import OBJECT, Array, Plan
from exactprob.networks.graphs import Graph
from exactprob.networks.variables import Variable, assignment_text, names_of
from exactprob.progress import progress
from exactprob.spaces.outcomes import key_of
from exactprob.weights.balls.exact_or_enclosed import Number
from exactprob.weights.conditions.ledger import Conditions, join_all
from exactprob.weights.numbers.integers import ONE, Scalar
from exactprob.weights.scalars.operations import total

Record = tuple[int | None, ...]  # the position of each variable's state, or None
Group = tuple[tuple[int, ...], tuple[int, ...]]  # some tables, and their observed variables


class _Part(NamedTuple):
    """What a piece observes, the entries of each table that agree with it, and how to sum them."""

    observed: dict[int, int]
    cells: list[Array]
    uses: Sequence[Uses]
    plan: Plan


class NetworkModel(Model):
    """The model of ``em(data, network)``."""

    def __init__(self, network: Any, data: Any, fixed: Any, missing: Any) -> None:
        import numpy

        graph: Graph = network._graph
        self._graph, self._network = graph, network
        if isinstance(fixed, bool):
            fixed = [v.name for v in graph.variables if fixed and not v.parents]
        held = [graph.variables[graph.number(name)].name for name in names_of(fixed)]
        super().__init__({v.name: v.channel for v in graph.variables}, held)
        self._cells = [
            self.rows[self.rows_of[v.name][0]].start
            + numpy.arange(numpy.prod(v.shape)).reshape(v.shape)
            for v in graph.variables
        ]
        table = as_table(data)
        records = _records(graph, table, missing)
        counts: dict[tuple[Group, Record], list[Scalar]] = {}
        groups = cache(lambda gaps: _groups(graph, gaps))
        for record, n in progress(records, "records"):
            for group in groups(frozenset(v for v, j in enumerate(record) if j is None)):
                counts.setdefault((group, tuple([record[v] for v in group[1]])), []).append(n)
        plans = cache(partial(_plan, graph))
        for ((tables, seen), states), ns in progress(counts.items(), "pieces"):
            observed: dict[int, Any] = dict(zip(seen, states, strict=True))
            self._add(tables, observed, plans(tables, seen), total(ns))
        self.conditions = join_all([internal.conditions(table), *map(_complete, graph.variables)])
        hidden = (v for v in range(len(graph.sizes)) if all(r[v] is None for r, _ in records))
        self.notes = [note for v in hidden for note in self._inseparable(v)]
        self.arguments = {"data": table, "channel": network, "prior": None}

    def _add(self, tables: Sequence[int], observed: dict[int, int], plan: Plan, n: Scalar) -> None:
        graph, draws, uses = self._graph, [], []
        cells = [graph.sliced(v, self._cells[v], observed) for v in tables]
        for v, some in zip(tables, cells, strict=True):
            rows, positions = self.rows_of[graph.variables[v].name], some.ravel().tolist()
            first = self.rows[rows[0]].start
            draws.append(({rows[(i - first) // graph.sizes[v]] for i in positions}, 1))
            uses += [[(i, ONE)] for i in positions]
        part = _Part(observed, cells, uses, plan)
        self.add_piece(Piece(n, draws, any(plan.scopes), part), len(uses))

    def explanations(
        self, piece: Piece, parameters: Parameters, arithmetic: Arithmetic
    ) -> tuple[Number, Ways]:
        """One for each entry that agrees with the piece: the two together, the rest summed out."""
        import numpy

        part: _Part = piece.detail
        weights = [parameters[i] for [(i, _)] in part.uses]
        if len(part.cells) > 1:
            flat, arrays, end = numpy.array(weights, dtype=object), [], 0
            for cells in part.cells:
                arrays.append(flat[end : (end := end + cells.size)].reshape(cells.shape))
            weights = [w for joint in part.plan.marginals(arrays) for w in joint.flat]
        probability = arithmetic.total(weights[: part.cells[0].size])
        return probability, list(zip(weights, part.uses, strict=True))

    def describe(self, piece: Piece) -> str:
        variables = self._graph.variables
        seen = piece.detail.observed.items()
        return assignment_text((variables[v].name, variables[v].states[j]) for v, j in seen)

    def assembled(self, tables: dict[str, Any]) -> dict[str, Any]:
        return {"network": self._network._fitted(tables)}

    def events(self) -> Iterator[Event]:
        for v in self._graph.variables:
            for x in v.channel.domain:
                given: list[Any] = list(
                    zip(v.parents, x if len(v.parents) != 1 else [x], strict=True)
                )
                yield from (((v.name, y), given) for y in v.states)

    def _inseparable(self, v: int) -> list[str]:
        """States of a hidden variable stay alike if nothing at the start tells them apart."""
        graph, variable = self._graph, self._graph.variables[v]
        own = internal.matrix(variable.channel).rows()
        children = [u for u, family in enumerate(graph.families) if v in family[:-1]]
        if not children or not all(own[0].equals(row) for row in own):
            return []
        rows: dict[Any, list[Any]] = {variable.states[j]: [] for j in sorted(own[0].entries)}
        for u in children:
            child, axis = graph.variables[u], graph.families[u].index(v)
            its = internal.matrix(child.channel).rows()
            for x, row in zip(child.channel.domain, its, strict=True):
                rows.get(x[axis] if len(child.parents) > 1 else x, []).append(row)
        return inseparable(f"the states of {variable.name}", rows)


def _plan(graph: Graph, tables: Sequence[int], seen: Sequence[int]) -> Plan:
    plan = Plan(graph.scopes(tables, seen), (), graph.sizes).improved()
    plan.check_room(OBJECT)
    return plan


def _complete(variable: Variable) -> Conditions:
    """What using every row assumes. A step can make possible a configuration that was not."""
    if undefined := internal.gaps(variable.channel).undefined:
        raise ZeroProbabilityError(
            f"EM needs a start for every row, but that for {variable.row_name(min(undefined))} is "
            "undefined: learn the start with pseudo_counts=1, or supply it with with_row(...)"
        )
    return internal.using(variable.channel)


def _records(graph: Graph, table: Any, missing: Any) -> list[tuple[Record, Scalar]]:
    """Each distinct record with its count."""
    counts = internal.weights(table).scalars()
    places: list[list[int | None]] = [[None] * len(counts)] * len(graph.sizes)
    for name, column in columns(table).items():
        try:
            v = graph.number(name)
        except SpaceError as error:
            raise SpaceError(
                f"the data have a column {name}, but {error} To ignore it, take data.marginal(...)"
            ) from None
        states, marks = graph.variables[v].states, (None, key_of(missing))
        with located("in the data, where missing= can name the mark for a value not observed"):
            places[v] = [
                None
                if key_of(column[i]) in marks and (column[i] not in states or missing is not None)
                else graph.state(v, column[i])
                for i in counts
            ]
    return list(zip(zip(*places, strict=True), counts.values(), strict=True))


def _groups(graph: Graph, unobserved: frozenset[int]) -> list[Group]:
    return [
        (tuple(tables), tuple(sorted({u for v in tables for u in graph.families[v]} - unobserved)))
        for tables in graph.joined(range(len(graph.families)), unobserved)
    ]
