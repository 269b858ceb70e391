"""Iterate a map in balls that widen no faster than the map itself spreads points.

Plain ball arithmetic loses some bits in every step, even where the map contracts. Here the map
is applied to points instead. By the mean value theorem, each rounding error reaches a later step
through a product of Jacobians, and one enclosure of the Jacobian on a box bounds all such products.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from flint import arb, arb_mat

from exactprob.weights.balls.digits import Ball
from exactprob.weights.balls.exact_or_enclosed import Enclosing, is_zero
from exactprob.weights.balls.precision import precision
from exactprob.weights.balls.slopes import Function, derivatives

MOST_COORDINATES = 400  # a product of two Jacobians then takes under a second

_SHORTEST_STRETCH = 48
_SLOPE_BITS = 64


class _Spread(NamedTuple):
    """In the ``box``, k steps multiply the largest coordinate of an error by ``gain * rate**k``
    at most. The reading then changes by at most ``slope`` times that error.
    """

    box: dict[int, Ball]
    gain: Ball
    rate: Ball
    slope: Ball


class Orbit:
    """The steps of ``f(x) = [reading, *next x]``, which moves only the ``free`` coordinates.

    A coordinate that is exactly zero before and after one step must stay so. With ``may_rest``,
    small coordinates need no significant digits, so that one ball can hold all remaining steps.
    """

    def __init__(
        self, f: Function, free: Sequence[int], steps: int, balls: Enclosing, may_rest: bool
    ) -> None:
        self._f, self._free, self._balls, self._may_rest = f, free, balls, may_rest
        self._steps, self._taken, self._next_try = steps, 0, self._stretch(0)
        self._spread: _Spread | None = None
        self._plain_step: tuple[list[Ball], list[Ball]] = [], []  # the last, before and after
        self.rests = False  # whether the last image holds for all later steps too

    def image(self, x: list[Ball]) -> list[Ball]:
        """Enclose f at the next point of the orbit. After the start, x is from the last image."""
        self._taken += 1
        if self._spread and all(w.contains(x[i]) for i, w in self._spread.box.items()):
            with self._balls.working(self._entered):
                image = self._followed(self._spread)
        else:
            self._spread, image = None, self._f(x)
            self._plain_step = x, image[1:]
        if self._taken == self._next_try and not self.rests:
            self._next_try += self._stretch(self._taken)
            self._enter(x, image[1:])
        return image

    def _stretch(self, taken: int) -> int:
        """The steps from one Jacobian to the next, which are enough to repay it."""
        return max(_SHORTEST_STRETCH, len(self._free), taken // 8)

    def _enter(self, before: list[Ball], x: list[Ball]) -> None:
        """Go on from x in a new box, if that loses under half the bits that plain steps would."""
        moving = [i for i in self._free if not (is_zero(x[i]) and is_zero(before[i]))]
        stretch, left = self._stretch(self._taken), self._steps - self._taken
        if not moving or left < self._stretch(0):
            return
        reach = {i: stretch * abs(x[i] - before[i]) + self._balls.tolerance for i in moving}
        box = {i: x[i] + arb(0, reach[i].upper()) for i in moving}
        with precision(_SLOPE_BITS):
            reading, *rows = derivatives(self._f, [box.get(*pair) for pair in enumerate(x)], moving)
            gain, rate = _growth(arb_mat([rows[i] for i in moving]), stretch)
            spread = _Spread(box, gain, rate, _norm([reading]))
        old, new = (_norm([balls[i].rad()] for i in moving) for balls in self._plain_step)
        if spread.slope.is_finite() and (gain * rate**stretch) ** 2 < (new / old) ** stretch:
            self._spread, self._entered = spread, [x[i] for i in moving]
            self._error = self._move_to(x, box)

    def _move_to(self, x: list[Ball], moving: Iterable[int]) -> Ball:
        """Take a point of some balls, and give the error in that. An upper end is never zero."""
        ends = {i: x[i].upper() for i in moving}
        self._point = [ends.get(*pair) for pair in enumerate(x)]
        return _norm([end - x[i]] for i, end in ends.items())

    def _followed(self, spread: _Spread) -> list[Ball]:
        """One step of the point, widened by the errors so far."""
        box, gain, rate, slope = spread
        point, left = self._point, self._steps - self._taken + 1
        reading, *x = self._f(point)
        # Keeping this point to the end would add its movement to the error in every step.
        movement = _norm([x[i] - point[i]] for i in box)
        lasting = gain * rate**left * (self._error + left * movement)
        if self._may_rest and 4 * (1 + slope) * lasting < self._balls.tolerance:
            image = _widened(reading, point, spread, lasting)
            if all(w.contains(image[1 + i]) for i, w in box.items()):
                self.rests = True
                return image
        self._error = (rate * self._error + self._move_to(x, box)).upper()
        return _widened(reading, self._point, spread, gain * self._error)


def _widened(reading: Ball, point: list[Ball], spread: _Spread, error: Ball) -> list[Ball]:
    around = arb(0, error.upper())
    x = (w + around if i in spread.box else w for i, w in enumerate(point))
    return [reading + spread.slope * around, *x]


def _growth(jacobian: arb_mat, steps: int) -> tuple[Ball, Ball]:
    """A gain and a rate from 1 that bound every product of k of these matrices.

    Such a product falls into some of one length, a power of two, and at most one of each shorter
    power of two. The length is chosen for the least bound after some steps.
    """
    gain, length, found = arb(1), 1, [(arb.pos_inf(), arb(1))]
    while length <= steps and (norm := _norm(jacobian.tolist())) < 2**_SLOPE_BITS:
        found.append((gain, norm.max(1).root(length).upper()))
        if norm < 1:
            break
        gain, length, jacobian = (gain * norm).upper(), 2 * length, jacobian * jacobian
    return min(found, key=lambda pair: (pair[0] * pair[1] ** steps).upper())


def _norm(rows: Iterable[Iterable[Ball]]) -> Ball:
    """At least the largest sum of the absolute values in a row."""
    return reduce(arb.max, (sum(map(arb.abs_upper, row), arb()) for row in rows)).upper()
