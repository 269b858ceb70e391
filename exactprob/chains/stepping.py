"""Many steps of a large chain, from one start, without the matrix for all starts."""

from __future__ import annotations

from collections.abc import Callable

from exactprob.progress import progress
from exactprob.weights.linear.deferred import DeferredMatrix
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Vector

_MANY_STATES = 20
_MOST_PRODUCTS = 2 * 10**7
_MOST_STARTS = 32  # enough for the rows that the prompt shows
_REDUCED_EVERY = 64  # steps


def stepped(step: Matrix, n: int, whole: Callable[[], Matrix]) -> Matrix:
    """The matrix for n steps. Where it pays, ``whole`` waits, and a start is pushed n times."""
    size, count = step.grid.width, step.grid.count
    branches = step.integral and _MANY_STATES <= size < count
    if not (branches and n > 1 and n * count <= min(_MOST_PRODUCTS, 10 * size**3)):
        return whole()
    # Starts are pushed until they have cost about as much as the whole matrix would.
    spare = iter(range(min(_MOST_STARTS, 40 * size**3 // (n * count))))

    def pushed(v: Vector) -> Vector | None:
        if not v.integral or next(spare, None) is None:
            return None
        for k in progress(range(1, n + 1), "steps"):
            v = step.sum_of_rows(v)
            v = v if k % _REDUCED_EVERY else v.reduced()
        return v

    matrix: Matrix = DeferredMatrix(lambda i: matrix.listed().row(i), pushed, (size, size), whole)
    return matrix
