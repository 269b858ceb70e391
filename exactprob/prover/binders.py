"""Σ and Π over a set, for a claim that spells out a formula."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from sympy.logic.boolalg import BooleanAtom

from exactprob.core.reading import Reader
from exactprob.prover.abstract.scalars import UnknownNumber, formula_for
from exactprob.prover.abstract.spaces import AbstractSpace
from exactprob.prover.algebra import formulas
from exactprob.spaces.functions import on_outcomes
from exactprob.spaces.outcomes import Outcome
from exactprob.spaces.space import Space
from exactprob.weights.numbers.integers import product
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import total


def sum_over(outcomes: Iterable[Outcome], term: Callable[..., Any]) -> Any:
    """``Σ_x term(x)``. Unlike a loop, this also runs on an abstract set.

    >>> sum_over(range(4), lambda n: n * n)
    14
    """
    space = Space.of(outcomes)
    if isinstance(space, AbstractSpace):
        x, body = space.at_each(lambda y: formula_for(space.run, on_outcomes(term)(y)))
        return UnknownNumber(
            space.run, formulas.sum_over(x, formulas.times(space.members(x), body))
        )
    reader = Reader()
    return to_sympy(total([reader.weight(_number(w)) for w in map(on_outcomes(term), space)]))


def product_over(outcomes: Iterable[Outcome], factor: Callable[..., Any]) -> Any:
    """``Π_x factor(x)``, for factors ≥ 0. Unlike a loop, this also runs on an abstract set.

    >>> product_over(range(1, 5), lambda n: n)
    24
    """
    space = Space.of(outcomes)
    if isinstance(space, AbstractSpace):
        return space.tabulate(on_outcomes(factor)).product_of_powers(space.members)
    reader, f = Reader(truths=True), on_outcomes(factor)
    return to_sympy(product([reader.nonnegative(f(x), "the factor at", x) for x in space]))


def _number(value: Any) -> Any:
    return int(bool(value)) if isinstance(value, (bool, BooleanAtom)) else value
