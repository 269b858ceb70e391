"""Numbers ≥ 0 that solve those of some equations and inequalities that are linear."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random

from sympy import QQ, Expr, Matrix, Rational, Symbol, ring

_ORDERS = 12  # of the unknowns, each of which leaves others free
_SCALES = (1, Rational(1, 2), Rational(1, 6), 0)  # of the numbers that the free ones get


def solution(
    symbols: Sequence[Symbol], zero: Iterable[Expr], nonnegative: Iterable[Expr], random: Random
) -> dict[Symbol, Expr] | None:
    """Values at which the linear expressions are 0, or ≥ 0, with few zeros if that can be."""
    equations, bounds = list(_linear(symbols, zero)), list(_linear(symbols, nonnegative))
    count = len(symbols) + len(bounds)  # each bound has an unknown of its own, for its slack
    rows = [[*row[:-1], *[0] * len(bounds), row[-1]] for row in equations]
    for i, row in enumerate(bounds):
        rows.append([*row[:-1], *(-int(i == j) for j in range(len(bounds))), row[-1]])
    found = []
    for _ in range(_ORDERS if rows else 0):
        order = random.sample(range(count), count)
        reduced, pivots = Matrix([[row[j] for j in (*order, count)] for row in rows]).rref()
        if count in pivots:
            return None
        if (values := _point(reduced.tolist(), pivots, random)) is not None:
            found.append(
                dict(zip(symbols, (values[order.index(j)] for j in range(count)), strict=False))
            )
            if all(values) or len(found) > 2:
                break
    return min(found, key=lambda point: list(point.values()).count(0), default=None)


def _linear(symbols: Sequence[Symbol], expressions: Iterable[Expr]) -> Iterator[list[Expr]]:
    """The coefficients and the constant of each numerator that is linear in the symbols."""
    polynomials, *unknowns = ring(symbols, QQ)
    for top in {e.as_numer_denom()[0]: None for e in expressions if e.free_symbols}:
        with suppress(ValueError):  # it is no polynomial in the symbols
            polynomial = polynomials.from_expr(top)
            if polynomial.is_linear:
                yield [QQ.to_sympy(polynomial.coeff(monomial)) for monomial in (*unknowns, 1)]


def _point(rows: list[list[Expr]], pivots: Sequence[int], random: Random) -> list[Expr] | None:
    free = {
        j: Rational(random.randint(1, 2), 4) for j in range(len(rows[0]) - 1) if j not in pivots
    }
    for scale in _SCALES:
        values = {j: scale * value for j, value in free.items()}
        for row, pivot in zip(rows, pivots, strict=False):
            values[pivot] = -row[-1] - sum(row[j] * values[j] for j in free)
        if min(values.values()) >= 0:
            return [values[j] for j in sorted(values)]
    return None
