"""A relation between values on abstract sets, as one between formulas."""

from __future__ import annotations

from functools import reduce
from typing import Any

from exactprob.core import internal
from exactprob.core.channels import Kernel
from exactprob.core.multisets import Multiset
from exactprob.core.weighted import Weighted
from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import Element, UnknownNumber, formula_for
from exactprob.prover.abstract.spaces import AbstractSpace
from exactprob.prover.abstract.vectors import AbstractVector, abstract, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Formula, Op
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.claims.deciding import is_number
from exactprob.prover.claims.goals import EQUAL, Goal


def hypothesis_of(run: Run, goal: Goal) -> Hypothesis:
    """What it says of formulas that a goal holds. For channels, it speaks of the defined rows."""
    left, relation, right = goal
    sides = left, right
    if all(isinstance(side, UnknownNumber) or is_number(side) for side in sides):
        return Hypothesis((), formula_for(run, left), relation, formula_for(run, right))
    if relation == EQUAL and all(isinstance(side, Element) for side in sides):
        return Hypothesis((), formula_for(run, left == right), relation, formulas.ONE)
    if weights := common_weights(left, right):
        a, b = weights
        x = variables(a.sorts)
        return Hypothesis(x, a(x), relation, b(x))
    if are_channels(left, right):
        return _about_rows(internal.any_matrix(left), relation, internal.any_matrix(right))
    run.stop("the sides of a hypothesis are not both numbers, or weights or channels on its sets")


def common_weights(*sides: object) -> list[AbstractVector]:
    """The weights of some sides on one abstract space, or none if they have no such weights."""
    values = [side for side in sides if isinstance(side, Weighted)]
    spaces = [value.outcomes for value in values if isinstance(value.outcomes, AbstractSpace)]
    if not spaces or len(values) < len(sides):
        return []
    if not all(isinstance(v.outcomes, AbstractSpace) or _is_unit(v) for v in values):
        return []
    space = reduce(lambda a, value: a.union(value.outcomes), values, spaces[0])
    return [abstract(internal.any_weights_on(value, space)) for value in values]


def _is_unit(value: Weighted) -> bool:
    """Whether a value is a multiset on the empty tuple or on nothing, with no symbols in it."""
    return isinstance(value, Multiset) and value.outcomes <= {()} and not value.free_symbols


def are_channels(*sides: object) -> bool:
    """Whether some sides are channels on abstract sets."""
    return all(isinstance(s, Kernel) and isinstance(s.domain, AbstractSpace) for s in sides)


def _about_rows(a: Any, relation: str, b: Any) -> Hypothesis:
    x, y = variables(a.domain.sorts), variables(a.codomain.sorts)
    defined = (p for m in (a, b) for p in (m.domain(x), *map(_truth, m.needs(x))))
    premises = tuple(p for p in defined if p is not formulas.ONE)
    return Hypothesis(x + y, a.row_at(x)(y), relation, b.row_at(x)(y), premises)


def _truth(fact: Fact) -> Formula:
    """A formula that is not zero just where a fact holds."""
    holds = fact.formula if fact.nonzero else Formula(Op.NONNEGATIVE, fact.formula)
    if not (fact.variables or fact.premises):
        return holds
    asked = formulas.nonzero(formulas.times(*fact.premises))
    return formulas.product_over(fact.variables, formulas.nonzero(holds), asked)
