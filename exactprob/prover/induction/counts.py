"""Unknown whole numbers: what a claim gets for a size, and computes from sizes."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from typing import Any

from sympy import Expr, Integer

from exactprob.core.channels import Channel, Steps
from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import UnknownNumber, formula_for
from exactprob.prover.induction.loops import shortened
from exactprob.prover.induction.powers import iterated
from exactprob.prover.induction.sizes import at_least
from exactprob.weights.numbers.literals import whole_number


def _staying_whole(operation: Callable[[Expr, Expr], Expr], otherwise: Any) -> Any:
    def method(self: Count, other: object) -> Any:
        if not (isinstance(other, Count) or type(other) is int):
            return otherwise(self, other)
        theirs = other.polynomial if isinstance(other, Count) else Integer(other)
        return type(self)(self.run, operation(self.polynomial, theirs).expand())

    return method


class Count(UnknownNumber, Steps):
    """A number that is known to be whole."""

    def __init__(self, run: Run, polynomial: Expr) -> None:
        super().__init__(run, formula_for(run, polynomial))
        self.polynomial = polynomial

    __add__ = __radd__ = _staying_whole(operator.add, UnknownNumber.__add__)
    __mul__ = __rmul__ = _staying_whole(operator.mul, UnknownNumber.__mul__)
    __sub__ = _staying_whole(operator.sub, UnknownNumber.__sub__)
    __rsub__ = _staying_whole(lambda a, b: b - a, UnknownNumber.__rsub__)

    def of(self, channel: Channel) -> Channel:
        return iterated(self.run, channel, natural(self.run, self))

    def __index__(self) -> int:
        frame = sys._getframe(1)
        if not (frame.f_trace and frame.f_trace_opcodes):  # a library asks, and not the claim
            raise TypeError("an unknown size is no particular integer")
        return shortened(self.run, frame, self.polynomial, lambda n: Count(self.run, n))


def natural(run: Run, count: object) -> Expr:
    """The polynomial of a number of steps or of draws."""
    if not isinstance(count, UnknownNumber):
        return Integer(whole_number(count, "a number of steps or draws"))
    if not (isinstance(count, Count) and at_least(count.polynomial, 0)):
        run.stop("it has a number of steps or draws that may not be one of 0, 1, 2, ...")
    return count.polynomial
