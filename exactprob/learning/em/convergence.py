"""When EM has settled: no weight still moves, however small it is, except towards zero."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

from exactprob.weights.balls.digits import Ball
from exactprob.weights.balls.exact_or_enclosed import Enclosing, is_zero
from exactprob.weights.scalars.operations import rational

_NEGLIGIBLE = rational(1, 100)  # of the last place shown
_TIED = rational(1, 10**10)  # so near to a tie, the limit may be the tie itself


class Course:
    """The last few steps, as balls. Use it inside ``balls.working()``."""

    def __init__(self, balls: Enclosing, digits: int) -> None:
        self._scale = balls.number(rational(10) ** digits)
        self._steps: deque[Sequence[Ball]] = deque(maxlen=5)

    def settles_with(self, log_likelihood: Ball, weights: Sequence[Ball]) -> bool:
        """Note one more step, and say whether further ones would change nothing that shows."""
        self._steps.append([log_likelihood, *weights])
        if len(self._steps) < 2:
            return False
        courses = zip(*self._steps, strict=True)
        return self._keeps_digits(next(courses)) and all(map(self._has_settled, courses))

    def _has_settled(self, weight: Sequence[Ball]) -> bool:
        if is_zero(weight[-1]):
            return True
        if _remaining(weight) * self._scale < weight[-1] * _NEGLIGIBLE:
            return self._keeps_digits(weight)
        return bool(weight[-1] * self._scale < _NEGLIGIBLE) and _vanishes(weight)

    def _keeps_digits(self, values: Sequence[Ball]) -> bool:
        """Whether what remains is negligible, and too little to change the rounding."""
        rest, units = _remaining(values) * self._scale, values[-1] * self._scale
        from_tie = abs(units - units.mid().floor() - 0.5)
        return bool(rest < _TIED or (rest < _NEGLIGIBLE and 4 * rest < from_tie))


def _remaining(values: Sequence[Ball]) -> Ball:
    """All later changes, as a geometric series. It is infinite unless the last ones shrank."""
    changes = [abs(b - a) for a, b in pairwise(values[-4:])]
    last = changes[-1]
    if not last > 0:
        return last
    if len(changes) < 3 or not changes[0] > changes[1] > last:
        return last.pos_inf()
    return last / (1 - (changes[1] / changes[0]).max(last / changes[1]))


def _vanishes(weight: Sequence[Ball]) -> bool:
    """Whether a weight shrinks in each step, by a factor that is not on its way past 1."""
    factors = [b / a for a, b in pairwise(weight)]
    if len(factors) < 3 or not all(factor < 1 for factor in factors[-3:]):
        return False
    return bool(factors[-1] < factors[-2] < factors[-3] or factors[-1] + _remaining(factors) < 1)
