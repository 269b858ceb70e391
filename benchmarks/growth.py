"""Work that could grow faster than its answer, at a size and at ten times that.

A workload takes a random generator and a size, and returns the call to time and a test of its
answer against an independent computation.
"""

import math
import subprocess
import sys
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path

import sympy

import exactprob as ep
from benchmarks.inputs import random_row
from benchmarks.timing import best, check, duration, figure, once, row, table
from exactprob.poly import hierarchical_machine
from exactprob.weights import caches

WORKLOADS = []
ROWS = 100_000
READING = """
import sys, time
from exactprob import read_counts
start = time.perf_counter()
counts = read_counts(sys.argv[1])
seconds = time.perf_counter() - start
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(seconds, peak.split()[1], len(counts))
"""


def workload(name, size):
    return lambda prepare: WORKLOADS.append((name, size, prepare))


@workload("entropy of the weights 1/k, outcomes", 300)
def _(rng, n):
    omega = ep.flrn({k: Fraction(1, k) for k in range(1, n + 1)})
    whole = sum(1 / k for k in range(1, n + 1))
    expected = sum(math.log(k * whole) / k / whole for k in range(1, n + 1))
    return omega.entropy, lambda answer: math.isclose(float(answer), expected)


@workload("`sum` of point masses, terms", 2_000)
def _(rng, n):
    outcomes = [rng.randrange(10 * n) for _ in range(n)]
    points = list(map(ep.point, outcomes))
    return lambda: sum(points).items(), lambda answer: dict(answer) == Counter(outcomes)


@workload("a set of multisets with radical weights, members", 200)
def _(rng, n):
    members = [ep.Multiset({"a": sympy.sqrt(k), "b": 1}) for k in rng.sample(range(2, 9 * n), n)]
    return lambda: set(members), lambda answer: len(answer) == n


@workload("1,000 calls of `sample()`, outcomes", 1_000)
def _(rng, n):
    counts = ep.Multiset({k: rng.randint(1, 99) for k in range(n)})

    def call():
        omega = ep.flrn(counts)
        return [omega.sample(seed=rng) for _ in range(1000)]

    return call, lambda answer: abs(sum(answer) / 1000 - n / 2) < n / 10


@workload("EM on two coins with `digits=10`, steps", 500)
def _(rng, n):
    coins = ep.Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    heads, biases = [5, 9, 8, 4, 7], [0.6, 0.5]
    for _ in range(n):
        odds = [[p**h * (1 - p) ** (10 - h) for p in biases] for h in heads]
        shares = ([pair[k] / sum(pair) for pair in odds] for k in (0, 1))
        biases = [sum(w * h for w, h in zip(s, heads, strict=True)) / 10 / sum(s) for s in shares]
    runs = [{"H": h, "T": 10 - h} for h in heads]
    return (
        lambda: ep.em(runs, coins, steps=n, fixed_prior=True, digits=10).channel,
        lambda answer: math.isclose(float(answer(0)["H"]), biases[0]),
    )


@workload("a step through a sparse hierarchy, outcomes", 200)
def _(rng, n):
    rows = {i: random_row(rng, n, "sparse decimals", i) for i in range(n)}
    low = ep.Channel({i: random_row(rng, 2, "decimals") for i in range(n)})
    high = ep.Channel(rows, codomain=range(n))
    expected = low.after(high).dagger(ep.uniform(range(n)))(0)
    return lambda: hierarchical_machine([low, high]).step(None, 0), expected.__eq__


def measure(name, call, agrees):
    first, answer = once(call)
    check(agrees(answer), name)
    return best(call, before=caches.clear, budget=0.5) if first < 2 else first


def reading(rng, n):
    """The seconds and the peak megabytes of a process that reads n distinct rows."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        path.write_text("user,level\n" + "".join(f"u{k},{rng.randrange(20)}\n" for k in range(n)))
        printed = subprocess.check_output([sys.executable, "-c", READING, path])
    seconds, kilobytes, outcomes = map(float, printed.split())
    check(outcomes == n, "read_counts")
    return seconds, kilobytes / 1024


def run(rng, options):
    table("Growth", ["work, and what its size counts", "size", "time", "at 10×", "time grows"])
    for name, size, prepare in WORKLOADS:
        small, large = (measure(name, *prepare(rng, n)) for n in (size, 10 * size))
        row(name, f"{size:,}", duration(small), duration(large), f"{figure(large / small)}x")
    (small, _), (large, peak) = reading(rng, ROWS), reading(rng, 10 * ROWS)
    name, growth = "`read_counts`, distinct outcomes", f"{figure(large / small)}x"
    row(name, f"{ROWS:,}", duration(small), f"{duration(large)}, {figure(peak)} MB", growth)
