"""Size limits. flint cannot be interrupted, so sizes are estimated before it is called."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

from exactprob.errors import TooLargeError

P = ParamSpec("P")
T = TypeVar("T")

BITS_PER_DIGIT = math.log2(10)

_COUNTS = {
    "digits": "digits in one number",
    "total_digits": "digits in all",
    "terms": "terms",
    "degree": "as its degree",
    "symbols": "symbols in one expression",
    "outcomes": "outcomes",
    "states": "states",
    "draws": "draws",
    "entries": "non-zero entries",
    "nesting": "levels of nesting",
}
_PAST_ANY_MEMORY = 10**11
_MODEL = (
    "Write a model: a function under @model that makes one draw(...) at a time, and keeps only "
    "what you ask about, such as a sum or a count"
)

_GLOBAL: dict[str, int] = {}
_LOCAL: ContextVar[Mapping[str, int]] = ContextVar("limits", default={})  # noqa: B039


class _Limit:
    """One limit: that of the enclosing ``limits.set`` block, or else that of the process."""

    def __init__(self, default: int) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name, _GLOBAL[name] = name, self._default

    def __get__(self, instance: object, owner: type | None = None) -> int:
        return _LOCAL.get().get(self._name, _GLOBAL[self._name])

    def __set__(self, instance: object, size: int) -> None:
        _GLOBAL[self._name] = size
        if self._name in _LOCAL.get():
            _LOCAL.set({**_LOCAL.get(), self._name: size})


class Limits:
    """The sizes past which a request is refused. Assign to a field to raise it in every thread.

    >>> from exactprob import limits, uniform
    >>> with limits.set(outcomes=10):
    ...     uniform(range(6)) @ uniform(range(6))
    Traceback (most recent call last):
    exactprob.errors.TooLargeError: the product of the two spaces needs about 36 outcomes...
    """

    __slots__ = ()

    digits = _Limit(2_000_000)
    total_digits = _Limit(500_000_000)
    terms = _Limit(200_000)
    degree = _Limit(20_000)
    symbols = _Limit(1000)
    outcomes = _Limit(1_000_000)
    states = _Limit(50_000)
    draws = _Limit(2_000_000)
    entries = _Limit(4_000_000)
    nesting = _Limit(60)

    def __repr__(self) -> str:
        return f"Limits({', '.join(f'{name}={getattr(self, name)}' for name in _GLOBAL)})"

    def check(
        self, limit: str, size: float, what: str, remedy: str = "", so_far: bool = False
    ) -> None:
        """Raise TooLargeError if ``size``, an estimate or a count ``so_far``, passes a limit."""
        allowed = _LOCAL.get().get(limit, _GLOBAL[limit])
        if size > allowed:
            amount = f"{int(size):,}" if size < 10**18 else f"10^{magnitude(size)}"
            advice = f"{remedy or 'Ask for less'}, or raise exactprob.limits.{limit}"
            if limit == "outcomes" and size > _PAST_ANY_MEMORY:
                advice = f"No computer can list so many. {remedy or _MODEL}"
            needs = f"{'at least' if so_far else 'about'} {amount} {_COUNTS[limit]}"
            raise TooLargeError(f"{what} needs {needs}, past the limit of {allowed:,}. {advice}")

    def check_bits(self, bits: int, what: str, count: int = 1, remedy: str = "") -> None:
        """Check the room for ``count`` numbers of ``bits`` bits each."""
        if _LOCAL.get() or bits > _GLOBAL["digits"] or bits * count > _GLOBAL["total_digits"]:
            digits = digits_in(bits)
            self.check("digits", digits, what, remedy)
            self.check("total_digits", digits * count, what, remedy)

    @contextmanager
    def set(self, **sizes: int) -> Iterator[None]:
        """Use other limits inside a ``with`` block, in this thread or task only."""
        for name in sizes.keys() - _GLOBAL.keys():
            raise AttributeError(f"there is no limit {name}: use one of {', '.join(_GLOBAL)}")
        token = _LOCAL.set({**_LOCAL.get(), **sizes})
        try:
            yield
        finally:
            _LOCAL.reset(token)


def under_present_limits(work: Callable[P, T]) -> Callable[P, T]:
    """Work that is put off, but keeps the limits of the ``with`` block that asked for it."""
    sizes = _LOCAL.get()

    def later(*args: P.args, **options: P.kwargs) -> T:
        with limits.set(**{**sizes, **_LOCAL.get()}):
            return work(*args, **options)

    return later if sizes else work


def digits_in(bits: int) -> int:
    """The decimal digits that take so many bits."""
    return bits * 30103 // 100000


def magnitude(size: float) -> int:
    """The power of ten of a size, which may be too large for a float."""
    return int(math.log10(size)) if size != math.inf else 308


limits = Limits()
