"""Bounds on the chance that a chain is in state 0, which it never leaves, after some steps."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from threading import Lock

from flint import arb, arb_mat, fmpq

from exactprob.progress import progress
from exactprob.weights.balls.digits import ball, scientific
from exactprob.weights.balls.precision import precision
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE, Scalar

Row = Mapping[int, Scalar]  # chances without symbols, by state
Bounds = tuple[Scalar, Scalar]

_UNDERFLOW = fmpq(1, 2**900)  # more than all products that are too small for a float can total
_OVERHEAD = 1000  # the cost of a step without its moves, in moves
_MOVES_PER_ENTRY = 500
_BITS = 512  # a squaring loses about one


class Steps:
    """One step at a time, in floats.

    Nothing is subtracted, so r roundings on the way to a number change it by under r / 2**52 of
    itself. The smaller of the chance and its complement is used, which keeps both tails sharp.
    """

    def __init__(self, start: Row, rows: Sequence[Row]) -> None:
        import numpy

        near = cache(lambda w: float("{}e{}".format(*scientific(w, 20))))  # two roundings
        moves = [(i, j, near(w)) for i, row in enumerate(rows) for j, w in row.items()]
        self._sources, self._targets, self._chances = map(
            numpy.array, zip((0, 0, 1.0), *moves, strict=True)
        )
        self._roundings = int(numpy.bincount(self._targets).max()) + 2  # in one step
        self._state = numpy.array([near(start[i]) if i in start else 0.0 for i in range(len(rows))])
        self._masses: list[tuple[float, float]] = []  # in state 0 and elsewhere, after each step
        self._lock = Lock()

    def _run(self, k: int) -> None:
        import numpy

        work = k * (len(self._chances) + _OVERHEAD)
        limits.check("entries", work // _MOVES_PER_ENTRY, "following this chain so far")
        for done in progress(range(len(self._masses), k + 1), "steps"):
            state = self._state
            moved = numpy.bincount(self._targets, state[self._sources] * self._chances, len(state))
            # One statement, so that Ctrl-C does not part the two.
            self._state, self._masses[done:] = moved, [(state[0], state[1:].sum())]

    def bounds(self, k: int) -> Bounds:
        """After k steps."""
        with self._lock:
            self._run(k)
        ended, rest = self._masses[k]
        less = fmpq(*min(ended, rest).as_integer_ratio())
        error = less * fmpq(k * self._roundings + len(self._state) + 2, 2**52) + _UNDERFLOW
        middle = less if ended <= rest else 1 - less
        return middle - error, middle + error


class Squares:
    """By repeated squaring in balls, which suits few states and many steps."""

    def __init__(self, start: Row, rows: Sequence[Row]) -> None:
        with precision(_BITS):
            first, *matrix = (
                [ball(row[j]) if j in row else arb() for j in range(len(rows))]
                for row in (start, {0: ONE}, *rows[1:])
            )
        self._start, self._squares = arb_mat([first]), [arb_mat(matrix)]

    def bounds(self, k: int) -> Bounds | None:
        """After k steps, unless those are so many that no digit would be left."""
        if 2 * k.bit_length() > _BITS:
            return None
        state, squares = self._start, self._squares
        with precision(_BITS):
            for place in range(k.bit_length()):
                if place == len(squares):
                    squares.append(squares[-1] * squares[-1])
                if k >> place & 1:
                    state *= squares[place]
            scaled = state[0, 0] * 2**_BITS
            low, high = scaled.lower().floor().unique_fmpz(), scaled.upper().ceil().unique_fmpz()
        return None if low is None or high is None else (fmpq(low, 2**_BITS), fmpq(high, 2**_BITS))
