"""Importing, and proving Proposition 6.3, beside sympy."""

import compileall
import statistics
import subprocess
import sys
from math import prod

import sympy

import exactprob
from benchmarks.symbolic import forget
from benchmarks.timing import best, check, duration, figure, row, table
from exactprob import ml
from exactprob.prover import prove

ROUNDS = 15
SIZE = 4


def import_time(statement):
    code = f"from time import perf_counter as now\nt = now()\n{statement}\nprint(now() - t)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def additive(given):
    X, Y = given.space("X"), given.space("Y")
    e = given.channel("e", X, Y)
    phi, psi = given.multiset("φ", Y), given.multiset("ψ", Y)
    return ml(phi + psi, e), ml(phi, e) | e**psi


def proved():
    check(prove(additive).status == "proved", "the prover on Proposition 6.3")


def simplified():
    e = [sympy.symbols(f"e{x}:{SIZE}", positive=True) for x in range(SIZE)]
    phi, psi = (sympy.symbols(f"{name}:{SIZE}", positive=True) for name in "ab")

    def update(state, counts):
        weighed = [w * prod(map(pow, row, counts)) for w, row in zip(state, e, strict=True)]
        return [w / sum(weighed) for w in weighed]

    left = update([1] * SIZE, [a + b for a, b in zip(phi, psi, strict=True)])
    right = update(update([1] * SIZE, phi), psi)
    same = all(sympy.simplify(a - b) == 0 for a, b in zip(left, right, strict=True))
    check(same, "sympy on Proposition 6.3")


def run(rng, options):
    table("Importing and proving", ["work", "exactprob", "sympy", "our time over sympy's"])
    compileall.compile_dir(exactprob.__path__[0], quiet=1)  # as pip does, and did for sympy
    statements = "from exactprob import *", "import sympy"
    rounds = [[import_time(statement) for statement in statements] for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    row("import", duration(ours), duration(theirs), f"{ours / theirs:.2f}")
    ours, theirs = best(proved, before=forget), best(simplified, before=forget)
    work = f"Proposition 6.3: for all sizes, against `simplify` at {SIZE}×{SIZE}"
    row(work, duration(ours), duration(theirs), figure(ours / theirs))
