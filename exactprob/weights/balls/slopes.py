"""Forward differentiation in balls: enclose the derivatives of a function throughout a box."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from flint import arb_mat

from exactprob.weights.balls.digits import Ball
from exactprob.weights.balls.exact_or_enclosed import Number, is_zero

Function = Callable[[list[Number]], list[Number]]


class _Sloped:
    """A ball with the row of its partial derivatives. A plain ball beside it is a constant."""

    __slots__ = ("slopes", "value")

    def __init__(self, value: Ball, slopes: arb_mat) -> None:
        self.value, self.slopes = value, slopes

    def __add__(self, other: Number) -> _Sloped:
        if isinstance(other, _Sloped):
            return _Sloped(self.value + other.value, self.slopes + other.slopes)
        return _Sloped(self.value + other, self.slopes)

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, _Sloped):
            slopes = self.slopes * other.value + other.slopes * self.value
            return _Sloped(self.value * other.value, slopes)
        return other if is_zero(other) else _Sloped(self.value * other, self.slopes * other)

    __radd__, __rmul__ = __add__, __mul__

    def __rtruediv__(self, constant: Ball) -> _Sloped:
        quotient = constant / self.value
        return _Sloped(quotient, self.slopes * (-quotient / self.value))

    def __pow__(self, constant: Ball) -> _Sloped:
        slope = constant * self.value ** (constant - 1)
        return _Sloped(self.value**constant, self.slopes * slope)

    def __pos__(self) -> _Sloped:
        return self

    def log(self) -> _Sloped:
        return _Sloped(self.value.log(), self.slopes * (1 / self.value))


def derivatives(f: Function, box: Sequence[Ball], varying: Sequence[int]) -> list[list[Ball]]:
    """For each value of f, its derivatives by the arguments at some positions.

    >>> from flint import arb
    >>> derivatives(lambda x: [x[0] * x[1] + x[2], x[2]], [arb(2), arb(3), arb(4)], [0, 1])
    [[3.00000000000000, 2.00000000000000], [0, 0]]
    """
    arguments, flat = list(box), arb_mat(1, len(varying))
    for i in varying:
        arguments[i] = _Sloped(box[i], arb_mat([[int(i == j) for j in varying]]))
    return [(w.slopes if isinstance(w, _Sloped) else flat).entries() for w in f(arguments)]
