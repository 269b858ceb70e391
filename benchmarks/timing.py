"""Time calls, and print the results as Markdown tables."""

import gc
import signal
import statistics
from contextlib import contextmanager
from math import inf
from time import perf_counter


class OutOfTime(BaseException):
    """A peer passed its deadline. Not an Exception, so that no peer swallows it."""


@contextmanager
def deadline(seconds):
    def stop(*_):
        raise OutOfTime

    before = signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def once(call):
    """The seconds that a call takes, and its result."""
    start = perf_counter()
    result = call()
    return perf_counter() - start, result


def best(call, first=None, before=None, budget=0.15):
    """The least seconds over repeats that fill the budget. ``before`` runs untimed each time."""
    times = [] if first is None else [first]
    gc.collect()
    while not times or sum(times) < budget or (len(times) < 3 and sum(times) < 10 * budget):
        if before is not None:
            before()
        times.append(once(call)[0])
        if len(times) >= 2000:
            break
    return min(times)


def in_turns(*calls, rounds=8):
    """The least seconds of each call, over rounds in which each has a few repeats."""
    least = [inf] * len(calls)
    gc.collect()
    for _ in range(rounds):
        for k, call in enumerate(calls):
            stop = perf_counter() + 0.01
            while perf_counter() < stop:
                least[k] = min(least[k], once(call)[0])
    return least


def check(agree, what):
    if not agree:
        raise SystemExit(f"the answers differ: {what}")


def duration(seconds):
    for unit, scale in ("s", 1), ("ms", 1e3), ("µs", 1e6):
        if seconds * scale >= 1 or unit == "µs":
            return f"{figure(seconds * scale)} {unit}"


def figure(x):
    return f"{x:,.0f}" if x >= 10 else f"{x:.1f}" if x >= 0.95 else f"{x:.2f}"


def geometric_mean(ratios):
    return statistics.geometric_mean(ratios)


def table(title, header):
    print(f"\n### {title}\n")
    row(*header)
    print("|" + "---|" * len(header), flush=True)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
