"""Each feature at a usual size and at ten times that: how time and peak memory grow.

A workload takes a random generator and a size, prepares its input, and returns the call to time.
Memory is the peak of Python's own allocations, which leaves out flint's long numbers.
"""

import subprocess
import sys
import tempfile
import tracemalloc
from fractions import Fraction
from pathlib import Path

from sympy import symbols

import exactprob as ep
from benchmarks.inputs import random_row
from benchmarks.timing import best, duration, figure, row, table
from exactprob.poly import bayes_machine
from exactprob.weights import caches

FOLDER = tempfile.TemporaryDirectory()
ROWS, SAVED = Path(FOLDER.name, "rows.csv"), Path(FOLDER.name, "value.json")
COINS = ep.Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
WORKLOADS = []


def workload(name, size):
    return lambda prepare: WORKLOADS.append((name, size, prepare))


def counts(rng, n):
    return ep.Multiset({f"x{i}": rng.randint(1, 999) for i in range(n)})


def joint(rng, n):
    return ep.flrn({(i, j): rng.randint(1, 99) for i in range(n // 20) for j in range(20)})


def csv_file(rng, n):
    rows = (f"{rng.choice('abcde')},{rng.randrange(20)}\n" for _ in range(n))
    ROWS.write_text("kind,level\n" + "".join(rows))
    return ROWS


@workload("a multiset from a dict, outcomes", 10_000)
def _(rng, n):
    weights = {i: Fraction(rng.randint(1, 999), 1000) for i in range(n)}
    return lambda: ep.Multiset(weights)


@workload("a channel from dicts, entries", 10_000)
def _(rng, n):
    rows = {i: random_row(rng, 20, "counts") for i in range(n // 20)}
    return lambda: ep.Channel(rows)


@workload("a function as a channel, composed, outcomes", 10_000)
def _(rng, n):
    return lambda: ep.Channel.from_function(lambda x: x // 2, range(n)).iterate(2)


@workload("parsing kets, terms", 10_000)
def _(rng, n):
    text = str(ep.flrn(counts(rng, n)))
    return lambda: ep.Distribution(text)


@workload("`str`, terms", 10_000)
def _(rng, n):
    phi = counts(rng, n)
    return lambda: str(ep.flrn(phi))


@workload("`decimal`, terms", 10_000)
def _(rng, n):
    return ep.flrn(counts(rng, n)).decimal


@workload("`latex`, terms", 1_000)
def _(rng, n):
    phi = counts(rng, n)
    return lambda: ep.flrn(phi).latex()


@workload("`subs`, symbolic entries", 200)
def _(rng, n):
    p, q = symbols("p q")
    omega = ep.flrn({i: rng.randint(1, 999) * p + rng.randint(1, 999) * q**2 for i in range(n)})
    return lambda: omega.subs(p="1/3", q="2/7").items()


@workload("`==` in another order, outcomes", 10_000)
def _(rng, n):
    omega = ep.flrn(counts(rng, n))
    other = ep.Distribution(dict(reversed(omega.items())))
    return lambda: omega == other


@workload("`@`, outcomes of the result", 10_000)
def _(rng, n):
    a, b = ep.flrn(counts(rng, n // 20)), ep.flrn(counts(rng, 20))
    return lambda: (a @ b).items()


@workload("`marginal`, cells", 10_000)
def _(rng, n):
    omega = joint(rng, n)
    return lambda: omega.marginal(0).items()


@workload("`disintegrate`, cells", 10_000)
def _(rng, n):
    omega = joint(rng, n)
    return lambda: ep.disintegrate(omega).to_dict()


@workload("`read_counts`, rows", 100_000)
def _(rng, n):
    path = csv_file(rng, n)
    return lambda: ep.read_counts(path)


@workload("`save`, cells", 10_000)
def _(rng, n):
    omega = joint(rng, n)
    return lambda: ep.save(omega, SAVED)


@workload("`load`, cells", 10_000)
def _(rng, n):
    ep.save(joint(rng, n), SAVED)
    return lambda: ep.load(SAVED)


@workload("a Bayes machine on two coins, observations", 300)
def _(rng, n):
    data = rng.choices("HT", k=n)
    return lambda: bayes_machine(COINS).run(ep.uniform([0, 1]), data).items()


@workload("EM on two coins to 30 digits, steps", 20)
def _(rng, n):
    runs = [ep.Multiset({"H": h, "T": 10 - h}) for h in (5, 9, 8, 4, 7)]
    return lambda: str(ep.em(runs, COINS, steps=n, fixed_prior=True, digits=30).channel)


@workload("EM on two coins, 5 steps to 10 digits, batches", 100)
def _(rng, n):
    runs = [ep.Multiset({"H": rng.randint(1, 99), "T": rng.randint(1, 99)}) for _ in range(n)]
    return lambda: str(ep.em(runs, COINS, steps=5, digits=10).channel)


@workload("`multinomial` from three colours, outcomes", 1_000)
def _(rng, n):
    omega = ep.flrn(counts(rng, 3))
    return lambda: ep.multinomial(omega, round((2 * n) ** 0.5 - 1.5)).items()


@workload("`dice`, dice", 200)
def _(rng, n):
    return lambda: ep.dice(n).items()


@workload("`ml` with text, LaTeX, mode and 12 decimals, observations", 10**9)
def _(rng, n):
    heads = int(n * rng.uniform(0.54, 0.56))

    def call():
        posterior = ep.ml({"H": heads, "T": n - heads}, COINS)
        return str(posterior), posterior.latex(), posterior.mode(), posterior.decimal(12)

    return call


@workload("`exactprob flrn FILE`, as a process, rows", 100_000)
def _(rng, n):
    command = [sys.executable, "-m", "exactprob", "flrn", csv_file(rng, n)]
    return lambda: subprocess.run(command, check=True, capture_output=True)


def measure(call):
    seconds = best(call, before=caches.clear)
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def run(rng, options):
    header = [
        "work, and what its size counts",
        "size",
        "time",
        "at 10×",
        "time grows",
        "memory grows",
    ]
    table("Breadth", header)
    with FOLDER:
        for name, size, prepare in WORKLOADS:
            (small, least), (large, most) = (measure(prepare(rng, n)) for n in (size, 10 * size))
            growth = f"{figure(large / small)}x", f"{figure(most / least)}x"
            row(name, f"{size:,}", duration(small), duration(large), *growth)
