"""The weight of each configuration of some variables together with the evidence."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from exactprob.core import internal
from exactprob.core.predicates import evidence
from exactprob.errors import UsageError, ZeroProbabilityError, located
from exactprob.networks.elimination import Plan, Scope
from exactprob.networks.graphs import Graph, Observed
from exactprob.spaces.inputs import Kind, is_mapping, kind_of
from exactprob.spaces.space import Space
from exactprob.spaces.values import Value
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, join_all
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ZERO, product


def weigh(graph: Graph, targets: Scope, given: Any) -> tuple[Vector, Conditions]:
    """The joint weights of the targets and the evidence, and what they assume.

    Only descendants are pruned. Whatever makes the evidence impossible is its ancestor, and
    stays in the product.
    """
    import numpy

    observed, soft, conditions = _read_evidence(graph, targets, given)
    tables = graph.ancestors([*targets, *observed, *soft])
    plan = Plan([*graph.scopes(tables, observed), *((v,) for v in soft)], targets, graph.sizes)
    scaled = [graph.variables[v].scaled for v in tables]
    integers = all(internal.matrix(graph.variables[v].channel).integral for v in tables)
    integers &= all(weights.integral for weights in soft.values())
    plan.check_room(sum(scale.bit_length() for _, scale in scaled), integers)
    arrays = [graph.sliced(v, a, observed) for v, (a, _) in zip(tables, scaled, strict=True)]
    likelihoods = [
        numpy.array([weights.entries.get(i, 0) for i in range(graph.sizes[v])], dtype=object)
        for v, weights in soft.items()
    ]
    sums = plan.contract(arrays + likelihoods)
    asked = targets if any(sums) else ()
    conditions &= _rows_needed(graph, tables, observed, plan.scopes, likelihoods, asked)
    divisor = product([*(scale for _, scale in scaled), *(w.divisor for w in soft.values())])
    return Vector.of({i: ZERO + w for i, w in enumerate(sums) if w}, divisor), conditions


def _read_evidence(
    graph: Graph, targets: Scope, given: Any
) -> tuple[dict[int, int], dict[int, Vector], Conditions]:
    """The states that are observed, the weights of the other evidence, and its conditions."""
    if given is not None and (isinstance(given, Value) or not is_mapping(given)):
        raise UsageError(f"evidence is a dict such as {{'xray': 'yes'}}, not {given!r:.80}")
    observed, soft, conditions = {}, {}, ALWAYS
    for name, seen in () if given is None else given.items():
        v = graph.number(name)
        states = graph.variables[v].states
        if not _is_soft(seen, states):
            if v in targets:
                soft[v] = Vector.ones([graph.state(v, seen)])
            else:
                observed[v] = graph.state(v, seen)
            continue
        with located(f"the evidence on {name}"):
            weights, assumed = evidence(Space.of(seen) if type(seen) is list else seen, states)
        soft[v], conditions = weights.listed(), conditions & assumed
    return observed, soft, conditions


def _is_soft(seen: Any, states: Space) -> bool:
    if isinstance(seen, (str, frozenset, Value)) and seen in states:
        return False
    return kind_of(seen) not in (Kind.SINGLE, Kind.TEXT) and not isinstance(seen, tuple)


def _rows_needed(
    graph: Graph,
    tables: Sequence[int],
    observed: Observed,
    scopes: Sequence[Scope],
    likelihoods: Sequence[Any],
    targets: Scope,
) -> Conditions:
    """The guards of the rows that the evidence leaves possible. An undefined one is an error.

    Given some ``targets``, a table that the observations cut off from them only scales their
    weights, so its undefined rows do not matter.
    """
    gaps = [internal.gaps(graph.variables[v].channel) for v in tables]
    if not any(gap.undefined or gap.guards for gap in gaps):
        return ALWAYS
    plan = Plan(scopes, (), graph.sizes)

    def reached(unknown: Sequence[Collection[int]]) -> Iterable[tuple[int, int]]:
        """Which of some rows can be used, if each of them may give weight to any state."""
        import numpy

        supports = []
        for v, rows in zip(tables, unknown, strict=True):
            support = graph.variables[v].scaled[0].astype(bool)
            support.reshape(-1, graph.sizes[v])[list(rows)] = True
            supports.append(graph.sliced(v, support, observed))
        possible = plan.marginals(supports + [weights.astype(bool) for weights in likelihoods])
        for k, (v, rows) in enumerate(zip(tables, unknown, strict=True)):
            if rows:
                used = numpy.zeros(graph.variables[v].shape, dtype=bool)
                graph.sliced(v, used, observed)[...] = possible[k]
                by_row: Any = used.reshape(-1, graph.sizes[v]).any(axis=1)
                yield from ((k, row) for row in sorted(rows) if by_row[row])

    groups = graph.joined(tables, set(tables).difference(observed))
    cut_off = {v for group in groups if targets and set(targets).isdisjoint(group) for v in group}
    undefined = reached([gap.undefined for gap in gaps])
    for k, row in ((k, row) for k, row in undefined if tables[k] not in cut_off):
        raise ZeroProbabilityError(
            f"the answer needs the row for {graph.variables[tables[k]].row_name(row)}, which is "
            "undefined, as it never occurred in what the table was made from. Learn with "
            "pseudo_counts=1, or supply the row with with_row(...)"
        )
    if not any(gap.guards for gap in gaps):
        return ALWAYS
    # A row whose guard fails becomes undefined, and may then lead anywhere.
    doubtful = reached([gap.undefined.union(gap.guards) for gap in gaps])
    return join_all(gaps[k].guards.get(row, ALWAYS) for k, row in doubtful)
