"""The bounded caches of the number layer, kept in one list so that they can be emptied."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_CACHES: list[Any] = []


def cached(size: int) -> Callable[[F], F]:
    """Remember a function's most recent results."""

    def decorate(function: F) -> F:
        _CACHES.append(lru_cache(maxsize=size)(function))
        return cast(F, _CACHES[-1])

    return decorate


def clear() -> None:
    """Forget everything, as a benchmark must between repeats."""
    for cache in _CACHES:
        cache.cache_clear()
