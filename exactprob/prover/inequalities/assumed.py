"""Inequalities that a claim assumes, or that the user's lemmas give, as bounds on a gap."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.indices import Indices, Renaming, fresh
from exactprob.prover.algebra.record import Moved
from exactprob.prover.algebra.terms import Term
from exactprob.prover.inequalities.gaps import Bound, Gap
from exactprob.prover.inequalities.summands import (
    Summand,
    but,
    flat,
    indices_in,
    placings,
    quotient,
    sign_of,
)


def known_bounds(gap: Gap) -> Iterator[Bound]:
    """Each multiple of a known inequality that takes a summand out of the gap."""
    algebra = gap.algebra
    for name, (variables, left, _, right, premises) in gap.known:
        names = fresh(variables)
        lesser, greater, where = (
            algebra.reduce(formula.at(names)).term
            for formula in (left, right, formulas.nonzero(formulas.times(*premises)))
        )
        slack = algebra.add([greater, lesser.scaled(-1)])
        seen = set()
        for part, summand in product(map(flat, algebra.expanded(slack)), gap.summands):
            for values, bound, weight in _fits(gap, tuple(names.values()), part, summand):
                weight = algebra.product(weight, algebra.substituted(where, values))
                key = algebra.summed(
                    bound, algebra.product(weight, algebra.substituted(slack, values))
                )
                if key not in seen:
                    seen.add(key)
                    sides = Moved(lesser, values), Moved(greater, values)
                    yield Bound(bound, weight, *sides, name=name)


def _fits(
    gap: Gap, variables: Indices, part: Summand, summand: Summand
) -> Iterator[tuple[Renaming, Indices, Term]]:
    """Values for the variables, at which a summand is a weighted sum of a part."""
    if not {a.shape for a in part.term.atoms} <= {a.shape for a in summand.term.atoms}:
        return
    for inner in placings(part.bound, summand.bound):
        outer = but(summand.bound, inner.values())
        indices = dict.fromkeys((*outer, *indices_in(summand.term), *gap.free))
        targets = [i for i in indices if i.parts.isdisjoint(inner.values())]
        for values in placings(variables, targets, False):
            weight = quotient(summand.term, part.term.renamed(inner | values))
            apart = weight is not None and set(inner.values()).isdisjoint(indices_in(weight))
            if weight is not None and apart and sign_of(gap.algebra, weight) == 1:
                yield values, outer, weight
