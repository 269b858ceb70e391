"""Solve ``x = A x + b`` exactly, where A holds the chances of steps that do not go on for ever."""

from __future__ import annotations

from collections import defaultdict
from heapq import heapify, heappop, heappush

from flint import fmpz_mat

from exactprob.weights.limits import digits_in, limits
from exactprob.weights.linear.grids import sparse
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import (
    ONE,
    RATIONAL,
    ZERO,
    Scalar,
    bit_size,
    common_multiple,
    product,
)
from exactprob.weights.scalars.factorials import Tally
from exactprob.weights.scalars.formulas.formula import normal, shaped, simplices_in
from exactprob.weights.scalars.operations import divide

_CHEAP_FILL = 9  # an unknown that fills in more entries than this is left to flint
_WHAT = "solving this chain"


def fixed_point(equations: dict[int, Entries]) -> tuple[dict[int, Entries], Entries]:
    """Each unknown as a combination of the knowns, and with symbols its factor of det(1 - A).

    ``equations[i][j]`` is the coefficient of x[j] in x[i]. An index with no equation is a known.
    Unknowns with few neighbours are eliminated one by one, and flint solves what remains.
    """
    weights = [w for row in equations.values() for w in row.values()]
    if all(isinstance(w, RATIONAL) for w in weights):
        return _eliminated(equations, numeric=True)[0], {}
    # Elimination nests its fractions, so it works on normal forms.
    forms = {i: {j: normal(w) for j, w in row.items()} for i, row in equations.items()}
    solved, pivots = _eliminated(forms, numeric=False)
    simplices = simplices_in(weights)

    def reshaped(row: Entries) -> Entries:
        return {j: shaped(w, simplices) for j, w in row.items()}

    return {i: reshaped(row) for i, row in solved.items()}, reshaped(pivots)


def cancelled_product(values: list[Scalar]) -> Scalar:
    """The product of pivots and solutions, without the divisors that only elimination brought."""
    return shaped(product(list(map(normal, values))), simplices_in(values))


def _eliminated(equations: dict[int, Entries], numeric: bool) -> tuple[dict[int, Entries], Entries]:
    system = _System(equations)
    pending = [(system.fill(i), i) for i in equations]
    heapify(pending)
    steps, pivots = [], {}
    while pending:
        fill, i = heappop(pending)
        if fill != system.fill(i):
            heappush(pending, (system.fill(i), i))
        elif fill <= _CHEAP_FILL or not numeric:
            row, pivot = system.eliminate(i)
            steps.append((i, row))
            pivots[i] = pivot
    solved = _dense(system.rows) if system.rows else {}
    tally, bits = Tally(_WHAT), 0
    for i, row in reversed(steps):
        solved[i] = {}
        for j, w in row.items():
            _add(solved[i], w, solved.get(j, {j: ONE}))
        tally.add(solved[i].values())
        bits += _bits(solved[i])
        limits.check("total_digits", digits_in(bits), _WHAT)
    return solved, pivots


class _System:
    """The equations that are left, with the equations that use each index."""

    def __init__(self, equations: dict[int, Entries]) -> None:
        self.rows = {i: dict(row) for i, row in equations.items()}
        self.users: dict[int, set[int]] = {i: set() for i in equations}
        for i, row in equations.items():
            self._note(i, row)
        self._bits = 0

    def _note(self, user: int, row: Entries) -> None:
        for j in row:
            if j != user and j in self.users:
                self.users[j].add(user)

    def fill(self, i: int) -> int:
        """How many entries the elimination of an unknown would change."""
        return len(self.users[i]) * (len(self.rows[i]) - (i in self.rows[i]))

    def eliminate(self, i: int) -> tuple[Entries, Scalar]:
        """Put an unknown's equation into the others. Returns it, and what it was divided by."""
        own = self.rows.pop(i)
        pivot = ONE - own.pop(i, ZERO)
        row = {j: divide(w, pivot) for j, w in own.items()}
        self._bits += _bits(row)
        limits.check("total_digits", digits_in(self._bits), _WHAT)
        for user in sorted(self.users.pop(i)):
            _add(self.rows[user], self.rows[user].pop(i), row)
            self._note(user, row)
        for j in row.keys() & self.users.keys():
            self.users[j].discard(i)
        return row, pivot


def _add(target: Entries, scale: Scalar, row: Entries) -> None:
    for j, w in row.items():
        target[j] = target[j] + scale * w if j in target else scale * w


def _bits(row: Entries) -> int:
    return sum(bit_size(w) for w in row.values() if isinstance(w, RATIONAL))


def _dense(equations: dict[int, Entries]) -> dict[int, Entries]:
    knowns = sorted({j for row in equations.values() for j in row if j not in equations})
    size = len(equations)
    limits.check("entries", size * (size + len(knowns)), _WHAT)
    scales = _column_scales(equations)
    rows = {
        i: Vector.of({j: w * scales.get(j, ONE) for j, w in row.items()}, common=True)
        for i, row in equations.items()
    }
    limits.check_bits(sum(row.bits() for row in rows.values()), _WHAT, size * len(knowns))
    left = fmpz_mat([[-row.entries.get(j, ZERO) for j in rows] for row in rows.values()])
    for k, (i, row) in enumerate(rows.items()):
        left[k, k] += row.divisor * scales.get(i, ONE)
    right = fmpz_mat([[row.entries.get(j, ZERO) for j in knowns] for row in rows.values()])
    solution = left.solve(right).tolist()
    return {
        i: {
            knowns[k]: divide(w * scales.get(i, ONE), scales.get(knowns[k], ONE))
            for k, w in sparse(values).items()
        }
        for i, values in zip(rows, solution, strict=True)
    }


def _column_scales(equations: dict[int, Entries]) -> Entries:
    """The denominator of each column, if columns share theirs more than rows do."""
    columns: dict[int, set[Scalar]] = defaultdict(set)
    for row in equations.values():
        for j, w in row.items():
            columns[j].add(w.denominator)
    by_rows = sum(len({w.denominator for w in row.values()}) for row in equations.values())
    if sum(map(len, columns.values())) >= by_rows:
        return {}
    return {j: common_multiple(denominators) for j, denominators in columns.items()}
