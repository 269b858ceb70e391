"""The meaning of a model: run it once along every path through its draws."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextvars import ContextVar
from itertools import accumulate, count
from operator import mul
from types import CodeType, FrameType
from typing import Any, NamedTuple, NoReturn

from exactprob.errors import TooLargeError, UsageError
from exactprob.models.choices import Choices, Options, holds
from exactprob.progress import progress
from exactprob.spaces.outcomes import Outcome
from exactprob.stats.sampling import IN_MODEL
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import Scalar

CURRENT: ContextVar[Paths] = ContextVar("paths")

_REJECTED = object()
_FEW = 10_000  # draws, before the limit is looked at


class Stop(BaseException):
    """Ends a run. Why it ended is kept apart, so that catching this changes nothing."""


class Unmergeable(BaseException):
    """Runs cannot be merged with safety. The argument says why."""


class Forever(NamedTuple):
    """The result of a run that never leaves a loop."""

    place: str


class Paths:
    """Runs some code again and again, each time with the next sequence of choices.

    ``drawing`` is told the code of each function that is on the way to a draw.
    """

    def __init__(
        self,
        choices: Choices,
        drawing: Callable[[CodeType], None],
        remedy: str,
        shown: bool = False,
    ) -> None:
        self.choices, self._drawing, self._remedy, self._shown = choices, drawing, remedy, shown
        self.taken: list[list[int]] = []  # at each draw, the option taken and their number
        self._depths: set[int] = set()
        self.halted: object = None

    def __enter__(self) -> Paths:
        """Take the draws of the code that runs from now on."""
        self._tokens = CURRENT.set(self), IN_MODEL.set(True)
        return self

    def __exit__(self, *_: object) -> None:
        CURRENT.reset(self._tokens[0])
        IN_MODEL.reset(self._tokens[1])

    def follow(self, code: Callable[[], Any], keep: Callable[[Any, Scalar, int], None]) -> None:
        """Call ``keep`` with the result, weight and divisor of each run. Rejected ones weigh 0."""
        tracer, taken = sys.gettrace(), self.taken
        taken.clear()
        self._depths.clear()
        self._spent, self._base = 0, sys._getframe()
        try:
            for _ in progress(count(), "paths") if self._shown else count():
                self._at, self._divisor = 0, 1
                self._weight: Scalar = 1
                self.halted = None
                try:
                    result = code()
                except (Stop, Exception):
                    if self.halted is None:
                        raise
                if self.halted is None:
                    if self._at < len(taken):
                        raise self._erratic()
                    keep(result, self._weight, self._divisor)
                else:
                    if sys.gettrace() is not tracer:
                        sys.settrace(tracer)
                    if isinstance(self.halted, BaseException):
                        raise self.halted
                    weight = 0 if self.halted is _REJECTED else self._weight
                    keep(self.halted, weight, self._divisor)
                while taken and taken[-1][0] + 1 == taken[-1][1]:
                    taken.pop()
                if not taken:
                    return
                taken[-1][0] += 1
                self._spent += self._at
                self._depths.add(self._at)
        finally:
            del self._base  # it is a cycle, which would leave every run to the garbage collector

    def choose(self, options: Options) -> Any:
        """The option that this run takes."""
        values, weights, divisor = options
        if self.halted is not None or not values:
            self.halt(_REJECTED)
        index = 0
        if len(values) > 1:
            if self._at == len(self.taken):
                self._branch(len(values))
            index, size = self.taken[self._at]
            if size != len(values):
                self.halt(self._erratic())
            self._at += 1
        self._weight *= weights[index]
        self._divisor *= divisor
        return values[index]

    def weigh(self, weight: Scalar, divisor: int) -> None:
        """Multiply the weight of this run."""
        self.choices.observed = True
        if self.halted is not None or not weight:
            self.halt(_REJECTED)
        self._weight *= weight
        self._divisor *= divisor

    def halt(self, result: object) -> NoReturn:
        """End this run: with an error to raise outside it, or with a result."""
        if self.halted is None:
            self.halted = result
        else:  # the code caught the first Stop, so stop it at its next line, even in a handler
            sys.settrace(lambda *_: None)
            for frame in self._frames():
                frame.f_trace = None if frame.f_globals is globals() else _stop
        raise Stop

    def _branch(self, size: int) -> None:
        self.taken.append([0, size])
        self._spent += self._at  # another run has to come as far as this
        try:
            frame: Any = sys._getframe(3)
            while frame is not self._base and frame is not None:
                self._drawing(frame.f_code)
                frame = frame.f_back
            if self._spent > _FEW and (needed := self._needed()) > limits.draws:
                what = f"{self._place()}: following the paths one by one"
                limits.check("draws", needed, what, self._remedy)
        except (Unmergeable, TooLargeError, UsageError) as error:
            self.halt(error)

    def _needed(self) -> int:
        """The draws so far. If all paths so far are as long, the rest are taken to be like them."""
        if len(self._depths) == 1 and self._at + 1 in self._depths:
            runs = accumulate((size for _, size in self.taken), mul)  # that get past each draw
            return max(self._spent, sum(depth * n for depth, n in enumerate(runs, start=1)))
        return self._spent

    def _frames(self) -> list[FrameType]:
        """The frames of this run, from the innermost."""
        frame, frames = sys._getframe(1), []
        while frame is not self._base and frame.f_back is not None:
            frames.append(frame)
            frame = frame.f_back
        return frames

    def _place(self) -> str:
        theirs = (f for f in self._frames() if not _is_ours(f))
        return next((place_of(f.f_code, f.f_lineno) for f in theirs), "this model")

    def _erratic(self) -> UsageError:
        return UsageError(
            f"{self._place()}: two runs with the same draws went different ways: a model may "
            "depend only on its arguments and on draw(...), not on the time, a file or the like"
        )


def place_of(code: CodeType, line: int | None = None) -> str:
    """A line of some code, for the start of a message."""
    return f"{code.co_filename}, line {line or code.co_firstlineno}"


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("exactprob.")


def _stop(*_: object) -> NoReturn:
    raise Stop


def _outside(name: str, instead: str) -> NoReturn:
    raise UsageError(
        f"{name} works only while a model runs: put @model above the function that "
        f"you call, or outside a model {instead}"
    )


def draw(omega: object) -> Outcome:
    """In a model: one outcome of a distribution, drawn afresh.

    >>> from exactprob import die, model
    >>> model(lambda: draw(die(2)) + draw(die(2)))()
    1/4|2> + 1/2|3> + 1/4|4>
    """
    paths = CURRENT.get(None) or _outside("draw", "for a random outcome write omega.sample()")
    return paths.choose(paths.choices.options(omega))


def observe(x: object, omega: object = ...) -> None:
    """In a model: keep the runs in which x holds, or weigh each by the chance of x in omega.

    >>> from exactprob import flip, model, uniform
    >>> @model
    ... def bias():
    ...     p = draw(uniform([0.25, 0.75]))
    ...     observe(True, flip(p))
    ...     return p
    >>> bias()
    1/4|0.25> + 3/4|0.75>
    """
    paths = CURRENT.get(None) or _outside("observe", "write omega | p")
    if omega is not ...:
        paths.weigh(*paths.choices.chance(x, omega))
    elif x is False or (x is not True and not holds(x)):
        paths.weigh(0, 1)
