"""How a user's function is called on an outcome."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from exactprob.core.outcomes import Outcome, as_argument, components, key_of
from exactprob.errors import SpaceError, UsageError


def on_outcomes(f: Any) -> Callable[[Outcome], Any]:
    """A function of one outcome, from a mapping or from a function of its components."""
    if isinstance(f, Mapping):
        table = {key_of(x): y for x, y in f.items()}

        def look_up(x: Outcome) -> Any:
            if key_of(x) not in table:
                raise SpaceError(f"the mapping says nothing about the outcome {x!r}: add it")
            return table[key_of(x)]

        return look_up
    if not callable(f):
        raise UsageError(f"expected a function of the outcome or a dict, not {f!r:.80}")
    code = getattr(f, "__code__", None)
    if code and code.co_argcount - len(f.__defaults__ or ()) - hasattr(f, "__self__") > 1:
        return lambda x: f(*components(as_argument(x)))
    return lambda x: f(as_argument(x))
