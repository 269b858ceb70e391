"""A bar or a clock for long work, shown only at a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import Lock, Thread
from typing import TypeVar

T = TypeVar("T")
Wait = tuple[str, float]  # what is waited for, and since when

PATIENCE = 1.0  # seconds of work before a bar or a clock appears
MANY = 50_000  # fewer outcomes than this are gone through too soon to watch
_TICK = 0.25
_NOT_WAITING = nullcontext()

_bars: dict[int, Callable[[], None]] = {}  # how to close each on the screen; the clock gives way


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

            bar = tqdm(items, desc=what, total=total, initial=done, leave=False)
            _bars[id(bar)] = bar.close
            try:
                yield from bar
            finally:
                _bars.pop(id(bar), None)
            return


def close_bars() -> None:
    """Wipe the bars of interrupted loops, which a traceback would keep on the screen."""
    while _bars:
        _bars.popitem()[1]()


class _Clock:
    """The seconds of the outermost wait. Its thread ends once nothing waits."""

    def __init__(self) -> None:
        self._lock, self._text = Lock(), ""
        self._waits: list[Wait] = []
        self._thread: Thread | None = None

    def start(self, wait: Wait) -> None:
        with self._lock:
            self._waits.append(wait)
            if self._thread is None or not self._thread.is_alive():  # as after a fork
                self._thread = Thread(target=self._tick, daemon=True)
                self._thread.start()

    def stop(self, wait: Wait) -> None:
        with self._lock:
            self._waits = [other for other in self._waits if other is not wait]
            if self._text and not self._waits:
                self._show("")

    def _tick(self) -> None:
        while True:
            time.sleep(_TICK)
            with self._lock:
                if not self._waits:
                    self._thread = None
                    return
                what, start = self._waits[0]
                if (seconds := time.monotonic() - start) >= PATIENCE and not _bars:
                    self._show(f"{what}: {seconds:.0f} s")

    def _show(self, text: str) -> None:
        print(f"\r{' ' * len(self._text)}\r{text}", end="", file=sys.stderr, flush=True)
        self._text = text


_CLOCK = _Clock()


@contextmanager
def waiting(what: str) -> Iterator[None]:
    """A clock on standard error, for work with no steps to count. It can decorate a function."""
    if not _is_watched():
        yield
        return
    wait = what, time.monotonic()
    try:
        _CLOCK.start(wait)
        yield
    finally:
        _CLOCK.stop(wait)


def waiting_if(long: bool, what: str) -> AbstractContextManager[None]:
    """``waiting``, for work that is mostly so brief that looking for a terminal would slow it."""
    return waiting(what) if long else _NOT_WAITING
