"""Inequalities that a claim assumes, or that the user's lemmas give, as bounds on a gap."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Formula, Op
from exactprob.prover.algebra.indices import Indices, Renaming, fresh, put
from exactprob.prover.algebra.record import Moved
from exactprob.prover.algebra.terms import ONE, Term, formula_of
from exactprob.prover.inequalities.gaps import Bound, Gap, Instance, Reduction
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
    for name, statement in gap.known:
        variables, left, relation, right, premises = statement
        names = fresh(variables)
        a, b, where = (
            algebra.reduce(formula.at(names)).term
            for formula in (left, right, formulas.nonzero(formulas.times(*premises)))
        )
        for lesser, greater in [(a, b), (b, a)][: 1 + (relation == "=")]:
            slack, seen = algebra.add([greater, lesser.scaled(-1)]), set()
            for values, bound, weight in _multiples(gap, tuple(names.values()), slack):
                weight = algebra.product(weight, algebra.substituted(where, values))
                taken = algebra.product(weight, algebra.substituted(slack, values))
                if (key := algebra.summed(bound, taken)) not in seen:
                    seen.add(key)
                    sides = Moved(lesser, values), Moved(greater, values)
                    at = Instance(
                        (), put(tuple(names.values()), values), statement, lesser is not a
                    )
                    yield Bound(bound, weight, *sides, name=name, at=at)


def replacements(gap: Gap) -> Iterator[Reduction]:
    """A term with the other side of an equation in place of a given, and the equation put aside."""
    for known in gap.known:
        variables, left, relation, right, premises = known.statement
        for entry, other in (left, right), (right, left):
            defines = entry.op is Op.ENTRY and sorted(entry.indices) == sorted(variables)
            for term in gap.monomials if defines and relation == "=" and not premises else ():
                new = gap.algebra.reduce(_replaced(formula_of(term), entry, other)).term
                if new != term:
                    rest = gap.algebra.add([gap.term, term.scaled(-1), new])
                    others = tuple(each for each in gap.known if each is not known)
                    at = Instance((term,), (), known.statement, entry is not left)
                    yield Reduction((Gap(gap.algebra, rest, others),), rest, at)


def _replaced(formula: Formula, entry: Formula, other: Formula) -> Formula:
    if formula.op is Op.ENTRY and formula.data == entry.data:
        return other.at(dict(zip(entry.indices, formula.indices, strict=True)))
    operands = (_replaced(operand, entry, other) for operand in formula.operands)
    return Formula(formula.op, *operands, indices=formula.indices, data=formula.data)


def _multiples(
    gap: Gap, variables: Indices, slack: Term
) -> Iterator[tuple[Renaming, Indices, Term]]:
    """Values, variables and weights for a slack. A divisor that is not zero is cleared first."""
    algebra = gap.algebra
    divisors = [(atom, -e) for atom, e in slack.factors if e < 0 and algebra.known.nonzero(atom)]
    for scale in dict.fromkeys([ONE, Term.of(1, divisors)]):
        parts = map(flat, algebra.expanded(algebra.product(scale, slack)))
        for part, summand in product(parts, gap.summands):
            for values, bound, weight in _fits(gap, variables, part, summand):
                yield values, bound, algebra.product(weight, algebra.substituted(scale, values))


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
