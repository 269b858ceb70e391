"""Solve dense equations. Rational ones take one call to flint, or if long, go digit by digit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat, nmod_mat
from sympy import prevprime

from exactprob.progress import progress
from exactprob.weights.limits import limits
from exactprob.weights.linear.products import sparse
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar
from exactprob.weights.scalars import bareiss
from exactprob.weights.scalars.operations import divide
from exactprob.weights.solver.rows import WHAT, Equations, bits_in, knowns_in

Table = list[list[Scalar]]

_UNINTERRUPTED = 10**9  # the nanoseconds in one call to flint, which Ctrl-C has to wait for
_TILE = 400
_SAMPLE = 8
_SPARSE = 3  # entries in a row
SMALL = 16  # unknowns
_SMALL_BITS = 4096
_DIGIT = 62  # the bits of a prime
_SHORT_DIGITS = 6  # an answer of so many digits is found even where a long one would be refused


def work(size: int, knowns: int, bits: int, answer_bits: int) -> int:
    """Roughly the nanoseconds to solve for so many unknowns, with entries of so many bits."""
    return size**3 + size**2 * knowns * (bits + 64) * (answer_bits + 4 * size) // 384


def is_small(equations: Equations) -> bool:
    """Whether flint solves equations as they stand sooner than they could be looked over."""
    return len(equations) <= SMALL and (
        len(knowns_in(equations)) <= SMALL and sum(map(bits_in, equations.values())) <= _SMALL_BITS
    )


def solved_small(equations: Equations) -> Equations:
    """Each unknown as a combination of the knowns, for equations that are small."""
    left, right, knowns = _sides(equations)
    return _labelled(fmpq_mat(left).solve(fmpq_mat(right)).tolist(), equations, knowns)


def solved_in_polynomials(equations: Equations) -> tuple[Equations, Scalar] | None:
    """Each unknown times det(1 - A), and that; None unless A is dense and has polynomials."""
    size, count = len(equations), sum(j in equations for row in equations.values() for j in row)
    if count <= size * max(_SPARSE, size // 3):
        return None
    left, right, knowns = _sides(equations)
    found = bareiss.solution(left, right, WHAT)
    return found and (_labelled(found[0], equations, knowns), found[1])


def _sides(equations: Equations) -> tuple[Table, Table, list[int]]:
    """1 - A, the coefficients of the knowns, and those knowns."""
    rows, knowns = equations.values(), knowns_in(equations)
    left = [[-row.get(j, ZERO) for j in equations] for row in rows]
    for k, row in enumerate(left):
        row[k] += ONE
    return left, [[row.get(j, ZERO) for j in knowns] for row in rows], knowns


def _labelled(table: Table, unknowns: Iterable[int], knowns: list[int]) -> Equations:
    rows = ({j: w for j, w in zip(knowns, row, strict=True) if w} for row in table)
    return dict(zip(unknowns, rows, strict=True))


def solved(equations: Equations) -> Equations:
    """Each unknown as a combination of the knowns."""
    knowns = knowns_in(equations)
    size = len(equations)
    limits.check("entries", size * (size + len(knowns)), WHAT)
    scales = _column_scales(equations)
    rows = {
        i: Vector.of({j: w * scales[j] for j, w in row.items()} if scales else row, common=True)
        for i, row in equations.items()
    }
    left = [[-row.entries.get(j, ZERO) for j in rows] for row in rows.values()]
    for k, (i, row) in enumerate(rows.items()):
        left[k][k] += row.divisor * scales.get(i, ONE)
    right = [[row.entries.get(j, ZERO) for j in knowns] for row in rows.values()]
    bits = sum(row.bits() for row in rows.values())
    if work(size, len(knowns), bits // size, bits) > _UNINTERRUPTED:
        solution = _lifted(left, right, bits)
    else:
        limits.check_bits(bits, WHAT, size * len(knowns))
        solution = fmpz_mat(left).solve(fmpz_mat(right)).tolist()
    return {
        i: {
            knowns[k]: divide(w * scales.get(i, ONE), scales.get(knowns[k], ONE))
            for k, w in sparse(values).items()
        }
        for i, values in zip(rows, solution, strict=True)
    }


def _column_scales(equations: Equations) -> Entries:
    """The denominator of each column, if columns share theirs more than rows do."""
    rows, some = equations.values(), list(equations)[:: len(equations) // _SAMPLE + 1]
    in_rows = sum(len({w.denominator for w in equations[i].values()}) for i in some)
    in_columns = sum(len({row[j].denominator for row in rows if j in row}) for j in some)
    if in_columns >= in_rows:
        return {}
    scales: Entries = {}
    for row in rows:
        for j, w in row.items():
            scales[j] = scales.get(j, ONE).lcm(w.denominator)
    return scales


def _lifted(left: Table, right: Table, bits: int) -> Table:
    """Dixon's method: find x modulo growing powers of a prime, until fractions that fit solve it.

    The fractions have at most about ``bits`` bits. Matrices are in tiles, to keep each call short.
    """
    cuts = [slice(k, k + _TILE) for k in range(0, len(left), _TILE)]
    tiles = [[fmpz_mat([row[c] for row in left[r]]) for c in cuts] for r in cuts]
    prime, inverse = _inverse(tiles)
    wanted = rest = [fmpz_mat(right[r]) for r in cuts]
    found, modulus, attempt = [0 * part for part in rest], ONE, 1
    for done in progress(
        range(1, 3 * (bits + 16 * len(left)) // _DIGIT + 9), "digits of the answer"
    ):
        residues = _applied(inverse, [nmod_mat(part, prime) for part in rest])
        digits = [fmpz_mat([list(map(int, row)) for row in part.tolist()]) for part in residues]
        rest = [(a - b) / prime for a, b in zip(rest, _applied(tiles, digits), strict=True)]
        found = [a + b * modulus for a, b in zip(found, digits, strict=True)]
        modulus *= prime
        if done == attempt:
            attempt += 1 + done // 4
            if fractions := _fractions([row for part in found for row in part.tolist()], modulus):
                above, below = fractions
                sides = _applied(tiles, [fmpz_mat(above[r]) for r in cuts])
                if sides == [part * below for part in wanted]:
                    return [[fmpq(n, below) for n in row] for row in above]
        if done == _SHORT_DIGITS:
            limits.check_bits(bits, WHAT, len(right) * len(right[0]))
    raise AssertionError("the answer is longer than Hadamard's bound")


def _applied(tiles: list[list[Any]], parts: list[Any]) -> list[Any]:
    products = ([a * b for a, b in zip(row, parts, strict=True)] for row in tiles)
    return [sum(others, first) for first, *others in products]


def _inverse(tiles: list[list[Any]]) -> tuple[int, list[list[Any]]]:
    """A prime, and the inverse modulo that, by Gauss-Jordan elimination on the tiles."""
    prime, places = 2**_DIGIT, range(len(tiles))
    for _ in range(3):
        prime = prevprime(prime)
        rows = [[nmod_mat(tile, prime) for tile in row] for row in tiles]
        try:
            for k, i in progress(
                [(k, (k + i) % len(rows)) for k in places for i in places], "tiles"
            ):
                first = rows[i][k]
                if i == k:
                    first = first.inv()
                    rows[k] = [first if j == k else first * rows[k][j] for j in places]
                else:
                    rows[i][k] = first * 0
                    rows[i] = [a - first * b for a, b in zip(rows[i], rows[k], strict=True)]
        except ZeroDivisionError:  # the prime divides a minor
            continue
        return prime, rows
    raise ZeroDivisionError("the equations have no one solution")


def _fractions(residues: Table, modulus: fmpz) -> tuple[Table, fmpz] | None:
    """Numerators and one denominator for short fractions with these residues, if there are any."""
    bound, below, pairs = modulus.isqrt() >> 8, ONE, []
    for x in (x for row in residues for x in row):
        n, d = (x * below + bound) % modulus - bound, below
        if n > bound or d > bound:
            n, d = _fraction(x, modulus, bound)
            if d > bound:
                return None
            below = below.lcm(d)
        pairs.append((n, d))
    wholes, width = [n * (below // d) for n, d in pairs], len(residues[0])
    return [wholes[k : k + width] for k in range(0, len(wholes), width)], below


def _fraction(x: fmpz, modulus: fmpz, bound: fmpz) -> tuple[fmpz, fmpz]:
    """The first n within the bound, and a d > 0, with n = d x, by Euclid's algorithm."""
    last, n, before, d = modulus, x, ZERO, ONE
    while n > bound:
        times, remainder = divmod(last, n)
        last, n, before, d = n, remainder, d, before - times * d
    return (n, d) if d > 0 else (-n, -d)
