"""A limit on the time that a proof or a search may take."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from types import FrameType

_AGAIN = 0.25  # seconds until a claim that swallowed the interruption is interrupted again


class OutOfTime(BaseException):
    """The time has run out. It is no Exception, so that a claim does not catch it by accident."""


class Budget:
    """Some seconds from now."""

    def __init__(self, seconds: float) -> None:
        self._end = monotonic() + seconds

    @property
    def left(self) -> float:
        """The seconds that remain."""
        return max(self._end - monotonic(), 0)

    def part(self, share: float, most: float = float("inf")) -> Budget:
        """A share of what remains, up to ``most`` seconds."""
        return Budget(min(self.left * share, most))

    def check(self) -> None:
        """Raise if the time has run out."""
        if monotonic() >= self._end:
            raise OutOfTime

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        if frame and frame.f_globals.get("__name__") not in (__name__, "contextlib", "weakref"):
            self.check()  # but never while the timer is put back, or where errors are only printed

    @contextmanager
    def enforced(self) -> Iterator[Budget]:
        """Also interrupt code that never calls ``check``, where the platform has a timer.

        The timer counts processor time, which leaves the program's own alarms alone.
        """
        if (
            not hasattr(signal, "SIGVTALRM")
            or threading.current_thread() is not threading.main_thread()
        ):
            yield self
            return
        handler = signal.signal(signal.SIGVTALRM, self._interrupt) or signal.SIG_DFL
        timer = signal.setitimer(signal.ITIMER_VIRTUAL, min(self.left + 0.001, _AGAIN), _AGAIN)
        try:
            yield self
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
            signal.signal(signal.SIGVTALRM, handler)

    @contextmanager
    def optional(self, share: float, most: float = float("inf")) -> Iterator[Budget]:
        """A part of the time, for work that is simply cut short when that runs out."""
        with suppress(OutOfTime), self.part(share, most).enforced() as part:
            yield part
