"""Seeded random inputs, in plain Fractions."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

SPARSE_ENTRIES = 4


def random_row(rng, size, kind, at=0):
    """Counts up to 100 over their own total, or four-digit decimals; a sparse row has four."""
    places = list(range(size))
    if "sparse" in kind:
        places = [at, *rng.sample([j for j in places if j != at], min(SPARSE_ENTRIES, size) - 1)]
    if "counts" in kind:
        parts = [rng.randint(1, 100) for _ in places]
    else:
        cuts = [0, *sorted(rng.sample(range(1, 10_000), len(places) - 1)), 10_000]
        parts = [b - a for a, b in pairwise(cuts)]
    total = sum(parts)
    return {j: Fraction(n, total) for j, n in zip(places, parts, strict=True)}


@dataclass
class Problem:
    """Two square channels, a prior and data, on the outcomes 0 to size - 1."""

    size: int
    first: list
    second: list
    prior: dict
    data: dict

    @staticmethod
    def draw(rng, size, kind):
        first, second = ([random_row(rng, size, kind, i) for i in range(size)] for _ in range(2))
        prior = random_row(rng, size, kind.replace("sparse", ""))
        # Up to five observations of each outcome that the first row can produce.
        return Problem(size, first, second, prior, {j: rng.randint(1, 5) for j in first[0]})

    def dense(self, row, number):
        return [number(row.get(j, 0)) for j in range(self.size)]
