"""A bar or a clock for long work, shown only at a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 1.0  # seconds of work before a bar or a clock appears
_TICK = 0.25

_bars: list[str] = []  # those on the screen, to which a clock gives way
_clock = Lock()  # held by the outermost wait


def _is_watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def progress(items: Iterable[T], what: str, total: int | None = None) -> Iterator[T]:
    """The items, with a bar on standard error once the work has taken a while.

    >>> list(progress(range(3), "steps"))
    [0, 1, 2]
    """
    if not _is_watched():
        return iter(items)
    return _watched(iter(items), what, len(items) if isinstance(items, Sized) else total)


def _watched(items: Iterator[T], what: str, total: int | None) -> Iterator[T]:
    deadline = time.monotonic() + PATIENCE
    for done, item in enumerate(items, start=1):
        yield item
        if time.monotonic() >= deadline:
            from tqdm import tqdm

            _bars.append(what)
            try:
                yield from tqdm(items, desc=what, total=total, initial=done, leave=False)
            finally:
                _bars.pop()
            return


@contextmanager
def waiting(what: str) -> Iterator[None]:
    """A clock on standard error, for work that has no steps to count. It can decorate a function.

    At a terminal the outermost one starts a thread, which takes about 0.1 ms.
    """
    if not (_is_watched() and _clock.acquire(blocking=False)):
        yield
        return
    done = Event()
    thread = Thread(target=_tick, args=(what, time.monotonic(), done), daemon=True)
    try:
        thread.start()
        yield
    finally:
        done.set()
        _clock.release()
        if thread.is_alive():
            thread.join()


def _tick(what: str, start: float, done: Event) -> None:
    text = ""
    while not done.wait(_TICK if text else PATIENCE):
        if not _bars:
            text = f"{what}: {time.monotonic() - start:.0f} s"
            print(f"\r{text}", end="", file=sys.stderr, flush=True)
    if text:
        print(f"\r{' ' * len(text)}\r", end="", file=sys.stderr, flush=True)
