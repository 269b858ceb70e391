"""Which line of a claim, and which call on it, ended a run on abstract sets."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from itertools import dropwhile
from traceback import walk_stack, walk_tb
from types import FrameType

from exactprob.prover.claims.goals import runner

_LIBRARIES = sys.stdlib_module_names | {"exactprob", "sympy", "mpmath", "flint", "numpy"}
_OPERATIONS = {
    "__iter__": "the loop",
    "__len__": "the call of len",
    "__contains__": "the test with in",
    "__eq__": "the comparison",
}
_REMEDIES = {"is_independent": " State independence with Independent(tau, a, b, given=...)."}


def culprit(error: BaseException | None = None) -> str:
    """A sentence on where the claim raised an error, or is now. It is empty outside the claim."""
    if error is None:
        return _sentence(reversed(list(walk_stack(sys._getframe()))))
    return _sentence(walk_tb(error.__traceback__))


def _sentence(frames: Iterable[tuple[FrameType, int]]) -> str:
    within = list(dropwhile(lambda each: each[0].f_globals is not runner.__globals__, frames))
    own = [i for i, (frame, _) in enumerate(within) if _package(frame) not in _LIBRARIES]
    if not own:
        return ""
    line, called = within[own[-1]][1], [frame for frame, _ in within[own[-1] + 1 :]]
    name = _name(called[0]) if called else ""
    what = _OPERATIONS.get(name) or (f"the call of {name}" if name[:1].isalpha() else "")
    return f"The cause is {what}{' ' * bool(what)}on line {line}.{_REMEDIES.get(name, '')}"


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _name(frame: FrameType) -> str:
    """What the claim called. The prover's own stand-ins and tracers have no name for users."""
    if frame.f_code.co_name == "__init__":
        return type(frame.f_locals.get("self")).__name__
    internal = str(frame.f_globals.get("__name__")).startswith("exactprob.prover.")
    return "" if internal else frame.f_code.co_name
