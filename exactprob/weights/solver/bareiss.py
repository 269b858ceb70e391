"""Solve dense equations of polynomials by Bareiss's method, whose divisions need no gcd."""

from __future__ import annotations

from functools import reduce

from exactprob.progress import progress
from exactprob.weights.numbers.integers import RATIONAL, ZERO, Scalar
from exactprob.weights.scalars.factorials import Tally
from exactprob.weights.scalars.operations import divide
from exactprob.weights.scalars.rational_functions import (
    RationalFunction,
    common_denominator,
    polynomial,
)
from exactprob.weights.scalars.rings import Polynomial, check_product, join, multiply, ring_of
from exactprob.weights.solver.rows import WHAT, Equations, knowns_in

_FEW = 3  # so few unknowns are eliminated as fast


def suits(equations: Equations) -> bool:
    """Whether the unknowns have many coefficients, all polynomials, and the rest are quotients."""
    inner = [w for row in equations.values() for j, w in row.items() if j in equations]
    kinds = {type(w) for row in equations.values() for w in row.values()}
    return (
        len(inner) > max(_FEW * len(equations), len(equations) ** 2 // 3)
        and kinds.difference(RATIONAL) == {RationalFunction}
        and all(isinstance(w, RATIONAL) or w.den is None for w in inner)
    )


def solved(equations: Equations) -> tuple[Equations, Scalar]:
    """Each unknown in the knowns, times det(1 - A), and that determinant."""
    size, knowns, rows = len(equations), knowns_in(equations), equations.values()
    scales = {j: common_denominator(row.get(j, ZERO) for row in rows) for j in knowns}
    table = [
        [(i == j) - row.get(j, ZERO) for j in equations]
        + [row.get(j, ZERO) * scales[j] for j in knowns]
        for i, row in equations.items()
    ]
    weights = [w for row in table for w in row if type(w) is RationalFunction]
    ring = reduce(join, {w.ring for w in weights}, ring_of(frozenset()))
    pivot, tally = ring.context.constant(1), Tally(WHAT)
    cells: list[list[Polynomial]] = [
        [pivot * w if isinstance(w, RATIONAL) else w.parts(ring)[0] for w in row] for row in table
    ]
    for k in progress(range(size), "states eliminated"):
        before, (pivot, *rest) = pivot, cells[k]
        longest = max((p for row in cells[k:] for p in row), key=len)
        check_product(max((row[0] for row in cells[k:]), key=len), longest)
        for i in range(k + 1, size):  # each entry becomes a minor, and the first is dropped
            first, *others = cells[i]
            cells[i] = [(pivot * a - first * b) / before for a, b in zip(others, rest, strict=True)]
        tally.add(polynomial(ring, p) for p in rest)
    found: Equations = {i: {} for i in equations}
    for place, j in enumerate(progress(knowns, "ends solved"), -len(knowns)):
        values: list[Polynomial] = []
        for row, i in zip(cells[::-1], reversed(equations), strict=True):
            later = sum(map(multiply, row[1:], values))
            values.insert(0, (multiply(pivot, row[place]) - later) / row[0])
            if w := polynomial(ring, values[0]):
                found[i][j] = divide(w, scales[j])
    return found, polynomial(ring, pivot)
