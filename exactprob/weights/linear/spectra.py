"""The powers of a square matrix, split by the factors of a polynomial that annuls it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_poly, nmod_mat, nmod_poly
from sympy import Dummy, primerange

from exactprob.errors import WeightError
from exactprob.progress import progress
from exactprob.weights.limits import limits
from exactprob.weights.linear.products import sparse
from exactprob.weights.linear.vectors import Entries
from exactprob.weights.numbers.integers import MODULUS, ONE, ZERO, Scalar
from exactprob.weights.scalars.expressions.root_powers import (
    Monic,
    PowerGap,
    PowerSum,
    RootPowers,
    continued,
)
from exactprob.weights.scalars.factorials import Tally
from exactprob.weights.scalars.normal_forms import normal_total
from exactprob.weights.scalars.operations import divide, is_rational
from exactprob.weights.scalars.rational_functions import generator, polynomial

_WHAT = "this closed form"
_REMEDY = "Give a number of steps"
_ROOT = Dummy("z")


class Mode(NamedTuple):
    """The sequence ``n**degree * kind(n + shift, *factor)``. For the factor z, 1 at n = degree."""

    factor: Monic
    degree: int
    kind: type[RootPowers]
    shift: int

    @property
    def is_transient(self) -> bool:
        """Whether it belongs to the eigenvalue 0."""
        return not any(self.factor)

    def at(self, n: int) -> Scalar:
        """One term."""
        if self.is_transient:
            return ONE if n == self.degree else ZERO
        return n**self.degree * continued(self.factor, self.kind.first(self.factor), n + self.shift)


def decomposed(rows: list[Entries]) -> tuple[list[Mode], list[dict[int, Entries]]]:
    """Modes, and each entry of the n-th power as a combination of them: its partial fractions.

    The entries given are rationals, or rational functions in normal form.
    """
    limits.check("terms", len(rows) * sum(map(len, rows)), _WHAT, _REMEDY)
    modes = [mode for f, times in _factors(_annulling(rows)) for mode in _modes(f, times)]
    limits.check("terms", len(rows) ** 2 * len(modes), _WHAT, _REMEDY)
    # As many first terms as there are modes determine a sequence with their recurrence.
    shares = _inverse([[mode.at(n) for n in range(len(modes))] for mode in modes])
    times_shares = _multiplier(shares, all(is_rational(w) for row in rows for w in row.values()))
    powers, tally = list(islice(_powers(rows), len(modes))), Tally(_WHAT)
    found: list[dict[int, Entries]] = [{} for _ in rows]
    for i, row in enumerate(progress(found, "rows")):
        columns = sorted({j for power in powers for j in power[i]})
        firsts = [{n: p[i][j] for n, p in enumerate(powers) if j in p[i]} for j in columns]
        row.update(zip(columns, times_shares(firsts), strict=True))
        tally.add(w for entry in row.values() for w in entry.values())
    return modes, found


def _times(row: Entries, matrix: list[Entries]) -> Entries:
    sums: Entries = {}
    for i, a in row.items():
        for j, b in matrix[i].items():
            sums[j] = sums.get(j, ZERO) + a * b
    return {j: w for j, w in sums.items() if w}


def _multiplier(matrix: list[Entries], numeric: bool) -> Callable[[list[Entries]], list[Entries]]:
    """What multiplies rows by a square matrix."""
    if not numeric:
        return lambda rows: [_times(row, matrix) for row in rows]
    dense = _dense(matrix, len(matrix))
    return lambda rows: list(map(sparse, (_dense(rows, len(matrix)) * dense).tolist()))


def _dense(rows: list[Entries], width: int) -> fmpq_mat:
    return fmpq_mat([[row.get(j, ZERO) for j in range(width)] for row in rows])


def _powers(rows: list[Entries]) -> Iterator[list[Entries]]:
    power, tally = [{i: ONE} for i in range(len(rows))], Tally(_WHAT)
    while True:
        yield power
        power = [_times(row, rows) for row in power]
        tally.add(w for row in power for w in row.values())


def _annulling(rows: list[Entries]) -> list[Scalar]:
    """The minimal polynomial, leading term first; with symbols, the characteristic one."""
    size = len(rows)
    if all(is_rational(w) for row in rows for w in row.values()):
        dense = _dense(rows, size)
        least = nmod_mat(dense.numer_denom()[0], MODULUS).minpoly().degree()  # far quicker
        limits.check("terms", size**2 * least, _WHAT, _REMEDY)
        return dense.minpoly().coeffs()[::-1]
    found, traces = [ONE], []
    for k, power in enumerate(islice(_powers(rows), 1, size + 1), 1):  # Newton's identities
        traces.append(normal_total([row.get(i, ZERO) for i, row in enumerate(power)]))
        terms = [c * t for c, t in zip(found, reversed(traces), strict=True)]
        found.append(normal_total(terms) * fmpq(-1, k))
    return found


def _factors(coefficients: list[Scalar]) -> Iterator[tuple[Monic, int]]:
    whole: Scalar = ZERO
    for c in coefficients:
        whole = whole * generator(_ROOT) + c
    place = whole.ring.generators.index(_ROOT)
    for f, times in whole.num.factor()[1]:
        found = []
        while not f.is_zero():
            found.append(polynomial(whole.ring, constant := f.subs({place: 0})))
            f = (f - constant) / whole.ring.context.gen(place)
        if len(found) > 1:
            yield [divide(c, found[-1]) for c in found[:-1]], int(times)


def _modes(f: Monic, times: int) -> list[Mode]:
    if len(f) > 4 and not _splits_evenly(f):
        raise WeightError(
            f"{len(f)} eigenvalues of this chain are the roots of a polynomial that does not "
            "factor, and no closed form is known for them: give a number of steps, or use "
            ".stationary() for the long run"
        )
    shifts = [(PowerSum, shift) for shift in range(len(f))]
    kinds = [(PowerSum, 0), (PowerGap, 0)] if len(f) == 2 else shifts
    return [Mode(f, degree, *kind) for degree in range(times) for kind in kinds]


def _splits_evenly(f: Monic) -> bool:
    """Whether the factors modulo each of some primes have one degree, as for sums of cosines."""
    if not all(map(is_rational, f)):
        return False
    whole = fmpq_poly([*f, 1]).numer().coeffs()
    for prime in primerange(1000, 1200):
        factors = nmod_poly(whole, prime).factor()[1]
        plain = whole[-1] % prime and all(k == 1 for _, k in factors)
        if plain and len({g.degree() for g, _ in factors}) > 1:
            return False
    return True


def _inverse(matrix: list[list[Scalar]]) -> list[Entries]:
    """Gauss-Jordan elimination, with the identity in the columns after the matrix's own."""
    size, tally = len(matrix), Tally(_WHAT)
    rows = [
        {j: w for j, w in enumerate(row) if w} | {size + i: ONE} for i, row in enumerate(matrix)
    ]
    for j in range(size):
        pivot = rows.pop(next(i for i in range(j, size) if j in rows[i]))
        pivot = {k: divide(w, pivot[j]) for k, w in pivot.items()}
        rows = [_times({0: ONE, 1: -row[j]}, [row, pivot]) if j in row else row for row in rows]
        rows.insert(j, pivot)
        tally.add(pivot.values())
    return [{k - size: w for k, w in row.items() if k >= size} for row in rows]
