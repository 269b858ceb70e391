"""Generating functions: weights w on draws are determined by ``t ↦ Σ_φ w(φ) Π_x t(x)^φ(x)``.

That is a polynomial in the t(x) ≥ 0, and each draw φ has a monomial of its own.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from exactprob.prover.abstract.vectors import variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Formula, Op, Table
from exactprob.prover.algebra.indices import serial
from exactprob.prover.induction.draw_sets import Draws

_MOST_DRAWS = 3


def generating_functions(
    left: Formula, right: Formula, names: Sequence[str]
) -> Iterator[tuple[Formula, Formula, tuple[Formula, ...]]]:
    """Pairs of formulas, each of which is equal only if the two sides are, at every draw in them.

    A draw that is an input has no coefficient in its weight, so multiplying by that is tried too.
    Each pair comes with what the sides were multiplied by, for each draw.
    """
    free = sorted(v for v in left.free | right.free if not v.function)
    draws = [(v, v.sort.laws) for v in free if isinstance(v.sort.laws, Draws)]
    if not 0 < len(draws) <= _MOST_DRAWS:
        return
    choices = []
    for (member, where), name in zip(draws, names, strict=False):
        x = variables(where.colours)
        t = Formula(Op.ENTRY, indices=x, data=Table(serial(), name))
        monomial = formulas.product_over(x, t, where.count(member, x))
        choices.append([monomial, formulas.times(where.coefficient(member), monomial)])
    bound = tuple(member for member, _ in draws)
    for factors in product(*choices):
        a, b = (formulas.sum_over(bound, formulas.times(side, *factors)) for side in (left, right))
        yield a, b, factors
