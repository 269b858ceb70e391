"""flint's working precision, which the whole process shares."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

_LOCK = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """A block in which flint works to so many bits, and which threads enter one at a time."""
    with _LOCK, ctx.workprec(bits):
        yield
