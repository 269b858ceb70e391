"""Solve dense equations of polynomials by Bareiss's method, whose divisions need no gcd."""

from __future__ import annotations

from functools import reduce
from operator import mul

from exactprob.progress import progress
from exactprob.weights.numbers.integers import RATIONAL, Scalar
from exactprob.weights.scalars.factorials import Tally
from exactprob.weights.scalars.operations import divide
from exactprob.weights.scalars.rational_functions import (
    RationalFunction,
    common_denominator,
    polynomial,
)
from exactprob.weights.scalars.rings import Polynomial, check_product, join, multiply

Table = list[list[Scalar]]


def solution(left: Table, right: Table, what: str) -> tuple[Table, Scalar] | None:
    """The x with ``left x = right``, times the determinant of ``left``; and that determinant.

    It is None unless ``left`` has polynomials, and ``right`` quotients of them, in normal form.
    No leading minor may be zero.
    """
    own, others = (
        [w for row in table for w in row if not isinstance(w, RATIONAL)] for table in (left, right)
    )
    if set(map(type, own + others)) != {RationalFunction} or any(w.den is not None for w in own):
        return None
    ring, tally = reduce(join, {w.ring for w in own + others}), Tally(what)
    scales = list(map(common_denominator, zip(*right, strict=True)))
    pivot = ring.context.constant(1)
    rows: list[list[Polynomial]] = [
        [
            pivot * w if isinstance(w, RATIONAL) else w.parts(ring)[0]
            for w in [*a, *map(mul, b, scales)]
        ]
        for a, b in zip(left, right, strict=True)
    ]
    for k in progress(range(len(rows)), "states eliminated"):
        before, (pivot, *rest) = pivot, rows[k]
        longest = max((p for row in rows[k:] for p in row), key=len)
        check_product(max((row[0] for row in rows[k:]), key=len), longest)
        for i in range(k + 1, len(rows)):  # each entry becomes a minor, and the first is dropped
            first, *tail = rows[i]
            rows[i] = [(pivot * a - first * b) / before for a, b in zip(tail, rest, strict=True)]
        tally.add(polynomial(ring, p) for p in rest)
    found: Table = [[] for _ in rows]
    for place, scale in enumerate(progress(scales, "ends solved"), -len(scales)):
        values: list[Polynomial] = []
        for row in reversed(rows):
            later = sum(map(multiply, row[1:], values))
            values.insert(0, (multiply(pivot, row[place]) - later) / row[0])
        for row, value in zip(found, values, strict=True):
            row.append(divide(polynomial(ring, value), scale))
    return found, polynomial(ring, pivot)
