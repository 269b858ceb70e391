"""Dice pools beside Icepool, with every probability read out as a fraction.

Icepool remembers pools and the states of its evaluators, so a repeat would time a look-up. Its
caches are emptied before each call, except for its table of binomial coefficients.
"""

from fractions import Fraction

import icepool
from icepool.evaluator import sum_evaluator

from benchmarks.timing import best, check, duration, figure, row, table
from exactprob import die, highest, lowest

POOLS = [(2, 20, 1), (4, 6, 3), (5, 10, 2), (8, 6, 4), (10, 10, 3), (10, 20, 3), (20, 20, 10)]


def forget():
    icepool.Pool.clear_cache()
    vars(sum_evaluator).clear()
    sum_evaluator.__init__()


def race(pool, n, sides, keep):
    mine, other = die(sides), icepool.d(sides)

    def ours():
        return pool(mine, n, keep).items()

    def theirs():
        result = getattr(other, pool.__name__)(n, keep)
        return list(zip(result.outcomes(), result.probabilities(), strict=True))

    name = f"{pool.__name__} {keep} of {n}d{sides}"
    check([(x, Fraction(w)) for x, w in ours()] == theirs(), name)
    own, peer = best(ours), best(theirs, before=forget)
    row(name, duration(own), duration(peer), figure(peer / own))


def run(rng, options):
    table("Dice pools", ["pool", "exactprob", "Icepool", "times faster"])
    for sizes in POOLS:
        race(highest, *sizes)
        race(lowest, *sizes)
