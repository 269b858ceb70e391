"""The weight of each configuration of some variables together with the evidence."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from exactprob.core import internal
from exactprob.errors import ZeroProbabilityError
from exactprob.networks.elimination import Plan, Scope
from exactprob.networks.evidence import Evidence, read_evidence
from exactprob.networks.graphs import Graph
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, join_all
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, ZERO, product


def weigh(graph: Graph, targets: Scope, given: Any) -> tuple[Vector, Conditions]:
    """The joint weights of the targets and the evidence, and what they assume.

    Only descendants are pruned. Whatever makes the evidence impossible is its ancestor, and
    stays in the product.
    """
    evidence = read_evidence(graph, targets, given)
    factors = Factors(graph, tables_used(graph, targets, evidence), evidence, targets)
    weights = factors.contracted()
    return weights, evidence.conditions & factors.rows_needed(targets if weights.entries else ())


def tables_used(graph: Graph, targets: Scope, evidence: Evidence) -> list[int]:
    """The variables that a query names, and their ancestors."""
    soft = (v for scope, _ in evidence.soft for v in scope)
    return graph.ancestors([*targets, *evidence.observed, *soft])


class Factors:
    """Some tables and then the soft evidence, as arrays on the variables that are not observed."""

    def __init__(self, graph: Graph, tables: Sequence[int], evidence: Evidence, kept: Scope):
        import numpy

        observed, soft, _ = evidence
        self._graph, self._tables, self._observed = graph, tables, observed
        scopes = [tuple([v for v in scope if v not in observed]) for scope, _ in soft]
        self.plan = Plan([*graph.scopes(tables, observed), *scopes], kept, graph.sizes)
        self.arrays = [graph.sliced(v, graph.variables[v].scaled[0], observed) for v in tables]
        self.divisors = [graph.variables[v].scaled[1] for v in tables]
        self.bits = sum(scale.bit_length() for scale in self.divisors)
        self.integers = all(internal.matrix(graph.variables[v].channel).integral for v in tables)
        for scope, weights in soft:
            array = numpy.zeros([graph.sizes[v] for v in scope], dtype=object)
            for i, w in (weights.entries if weights.integral else weights.scalars()).items():
                array.flat[i] = w
            self.arrays.append(array[(*[observed.get(v, slice(None)) for v in scope], ...)])
            self.divisors.append(weights.divisor if weights.integral else ONE)
            self.integers &= weights.integral

    def contracted(self) -> Vector:
        """The product, summed over the variables that are not kept."""
        self.plan.check_room(self.bits, self.integers)
        sums = self.plan.contract(self.arrays)
        return Vector.of({i: ZERO + w for i, w in enumerate(sums) if w}, product(self.divisors))

    def rows_needed(self, targets: Scope) -> Conditions:
        """The guards of the rows that the evidence leaves possible. An undefined one is an error.

        Given some ``targets``, a table that the observations cut off from them only scales their
        weights, so its undefined rows do not matter.
        """
        graph, tables, observed = self._graph, self._tables, self._observed
        gaps = [internal.gaps(graph.variables[v].channel) for v in tables]
        if not any(gap.undefined or gap.guards for gap in gaps):
            return ALWAYS
        plan = Plan(self.plan.scopes, (), graph.sizes)

        def reached(unknown: Sequence[Collection[int]]) -> Iterable[tuple[int, int]]:
            """Which of some rows can be used, if each of them may give weight to any state."""
            import numpy

            supports = []
            for v, rows in zip(tables, unknown, strict=True):
                support = graph.variables[v].scaled[0].astype(bool)
                support.reshape(-1, graph.sizes[v])[list(rows)] = True
                supports.append(graph.sliced(v, support, observed))
            supports += [weights.astype(bool) for weights in self.arrays[len(tables) :]]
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
            *(v for scope in self.plan.scopes[len(tables) :] if scope[1:] for v in scope),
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
