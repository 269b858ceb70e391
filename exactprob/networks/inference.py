"""The weight of each configuration of some variables together with the evidence."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import compress
from math import prod
from typing import Any

from exactprob.core import internal
from exactprob.errors import ZeroProbabilityError
from exactprob.networks.elimination import (
    FLOAT,
    OBJECT,
    REMEDY,
    WHAT,
    Factor,
    Plan,
    on_machine_numbers,
)
from exactprob.networks.evidence import Evidence, read_evidence
from exactprob.networks.graphs import Graph
from exactprob.networks.integer_sums import integer_sums
from exactprob.networks.orders import Scope
from exactprob.networks.witnesses import finds_world
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, join_all
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, product

_COSTLY = 5_000_000  # nanoseconds
_MOST_BORDER = 1000  # configurations


def weigh(graph: Graph, targets: Scope, given: Any) -> tuple[Vector, Conditions]:
    """Weights in proportion to those of the targets with the evidence, and what they assume.

    Without targets the one weight is the probability of the evidence.
    """
    evidence = read_evidence(graph, targets, given)
    tables = tables_used(graph, targets, evidence)
    near = tables_near(graph, targets, evidence, tables)
    if len(near) == len(tables):
        weights = Factors(graph, tables, evidence).contracted(targets)
    else:
        apart = Factors(graph, sorted(set(tables).difference(near)), evidence._replace(soft=[]))
        if apart.integers and not apart.is_possible():
            return Vector.of({}), rows_needed(graph, tables, evidence, ())
        # Symbols stay in the product, since some of their values may make it zero.
        weights = Factors(graph, near if apart.integers else tables, evidence).contracted(targets)
    needed = rows_needed(graph, tables, evidence, targets if weights.entries else ())
    return weights, evidence.conditions & needed


def tables_used(graph: Graph, targets: Scope, evidence: Evidence) -> list[int]:
    """The variables that a query names, and their ancestors."""
    soft = (v for scope, _ in evidence.soft for v in scope)
    return graph.ancestors([*targets, *evidence.observed, *soft])


def tables_near(graph: Graph, targets: Scope, evidence: Evidence, tables: list[int]) -> list[int]:
    """The tables that the observations do not cut off from the targets and the soft evidence."""
    if not (targets and evidence.observed):
        return tables
    near = {*targets, *(v for scope, _ in evidence.soft for v in scope)}
    groups = graph.joined(tables, set(tables).difference(evidence.observed))
    return sorted([v for group in groups if not near.isdisjoint(group) for v in group])


class Factors:
    """Some tables and then the soft evidence, as arrays on the variables that are not observed.

    The weights are the entries over ``divisors``. No sum of products of some of the arrays passes
    the product of their ``bounds``, if it is summed only over variables whose table is among them.
    """

    def __init__(self, graph: Graph, tables: Sequence[int], evidence: Evidence) -> None:
        import numpy

        observed, soft, _ = evidence
        self.sizes, self.scopes = graph.sizes, graph.scopes(tables, observed)
        self.arrays = [graph.sliced(v, graph.variables[v].scaled[0], observed) for v in tables]
        self.divisors = [graph.variables[v].scaled[1] for v in tables]
        self.bounds = list(self.divisors)
        self.whole = [internal.matrix(graph.variables[v].channel).integral for v in tables]
        for scope, weights in soft:
            array = numpy.zeros([graph.sizes[v] for v in scope], dtype=object)
            for i, w in (weights.entries if weights.integral else weights.scalars()).items():
                array.flat[i] = int(w) if weights.integral else w
            self.scopes.append(tuple([v for v in scope if v not in observed]))
            self.arrays.append(array[(*[observed.get(v, slice(None)) for v in scope], ...)])
            self.divisors.append(weights.divisor if weights.integral else ONE)
            self.bounds.append(array.max(initial=1) if weights.integral else ONE)
            self.whole.append(weights.integral)
        self.integers = all(self.whole)

    def listed(self) -> list[Factor]:
        """Each array with its scope."""
        return list(zip(self.scopes, self.arrays, strict=True))

    def contracted(self, kept: Scope) -> Vector:
        """The product, summed over the variables that are not kept."""
        if self.integers:
            sums = integer_sums(self.listed(), self.bounds, kept, self.sizes)
        else:
            sums = self._symbolic_sums(kept)
        return Vector.of({i: ZERO + w for i, w in enumerate(sums) if w}, product(self.divisors))

    def _symbolic_sums(self, kept: Scope) -> list[Scalar]:
        """Where few variables touch a symbol, a costly query sums the numbers onto them first."""
        import numpy

        factors, plan = self.listed(), Plan(self.scopes, kept, self.sizes)
        if plan.cost > _COSTLY and (numbers := list(compress(factors, self.whole))):
            rest = [f for f, whole in zip(factors, self.whole, strict=True) if not whole]
            touched = {*kept, *(v for scope, _ in rest for v in scope)}
            border = tuple(sorted({v for scope, _ in numbers for v in scope} & touched))
            count = prod(shape := [self.sizes[v] for v in border])
            if count <= _MOST_BORDER and count * plan.largest * FLOAT <= limits.entries:
                bounds = list(compress(self.bounds, self.whole))
                sums = numpy.array(integer_sums(numbers, bounds, border, self.sizes), dtype=object)
                factors = [*rest, (border, sums.reshape(shape))]
                plan = Plan([scope for scope, _ in factors], kept, self.sizes)
        return self.checked(plan).contract([array for _, array in factors])

    def checked(self, plan: Plan) -> Plan:
        """A plan improved, if there is room for it with entries that are not plain integers."""
        plan.improved().check_room(OBJECT)
        limits.check_bits(sum(n.bit_length() for n in self.bounds), WHAT, plan.largest, REMEDY)
        return plan

    def is_possible(self) -> bool:
        """Whether the product is anywhere not zero."""
        zeros = [
            (scope, s) for scope, array in self.listed() if not (s := array.astype(bool)).all()
        ]
        if finds_world(zeros, self.sizes):
            return True
        plan = Plan([scope for scope, _ in zeros], (), self.sizes, on_machine_numbers).improved()
        plan.check_room(FLOAT / 8)
        return bool(plan.contract([support for _, support in zeros])[0])


def rows_needed(
    graph: Graph, tables: Sequence[int], evidence: Evidence, targets: Scope
) -> Conditions:
    """The guards of the rows that the evidence leaves possible. An undefined one is an error.

    Given some ``targets``, a table that the observations cut off from them only scales their
    weights, so its undefined rows do not matter.
    """
    gaps = [internal.gaps(graph.variables[v].channel) for v in tables]
    if not any(gap.undefined or gap.guards for gap in gaps):
        return ALWAYS
    factors, observed = Factors(graph, tables, evidence), evidence.observed
    plan = Plan(factors.scopes, (), graph.sizes, on_machine_numbers).improved()
    plan.check_room(FLOAT)

    def reached(unknown: Sequence[Collection[int]]) -> Iterable[tuple[int, int]]:
        """Which of some rows can be used, if each of them may give weight to any state."""
        import numpy

        supports = []
        for v, rows in zip(tables, unknown, strict=True):
            support = graph.variables[v].scaled[0].astype(bool)
            support.reshape(-1, graph.sizes[v])[list(rows)] = True
            supports.append(graph.sliced(v, support, observed))
        supports += [weights.astype(bool) for weights in factors.arrays[len(tables) :]]
        possible = plan.marginals(supports)
        for k, (v, rows) in enumerate(zip(tables, unknown, strict=True)):
            if rows:
                used = numpy.zeros(graph.variables[v].shape, dtype=bool)
                graph.sliced(v, used, observed)[...] = possible[k]
                by_row: Any = used.reshape(-1, graph.sizes[v]).any(axis=1)
                yield from ((k, row) for row in sorted(rows) if by_row[row])

    groups = graph.joined(tables, set(tables).difference(observed))
    near = {
        *targets,
        *(v for scope in factors.scopes[len(tables) :] if scope[1:] for v in scope),
    }
    cut_off = {v for group in groups if targets and near.isdisjoint(group) for v in group}
    undefined = reached([gap.undefined for gap in gaps])
    for k, row in ((k, row) for k, row in undefined if tables[k] not in cut_off):
        raise ZeroProbabilityError(
            f"the answer needs the row for {graph.variables[tables[k]].row_name(row)}, which "
            "is undefined, as it never occurred in what the table was made from. Learn with "
            "pseudo_counts=1, or supply the row with with_row(...)"
        )
    if not any(gap.guards for gap in gaps):
        return ALWAYS
    # A row whose guard fails becomes undefined, and may then lead anywhere.
    doubtful = reached([gap.undefined.union(gap.guards) for gap in gaps])
    return join_all(gaps[k].guards.get(row, ALWAYS) for k, row in doubtful)
