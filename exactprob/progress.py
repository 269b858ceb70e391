"""A progress bar for long work, shown only at a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 1.0  # seconds of work before a bar appears


def progress(items: Iterable[T], what: str, total: int | None = None) -> Iterator[T]:
    """The items, with a bar on standard error once the work has taken a while.

    >>> list(progress(range(3), "steps"))
    [0, 1, 2]
    """
    if sys.stderr is None or not sys.stderr.isatty():
        return iter(items)
    return _watched(iter(items), what, len(items) if isinstance(items, Sized) else total)


def _watched(items: Iterator[T], what: str, total: int | None) -> Iterator[T]:
    deadline = time.monotonic() + PATIENCE
    for done, item in enumerate(items, start=1):
        yield item
        if time.monotonic() >= deadline:
            from tqdm import tqdm

            yield from tqdm(items, desc=what, total=total, initial=done, leave=False)
            return
