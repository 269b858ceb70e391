"""Arrays of long integers as their residues modulo primes, in floats that hold them exactly.

The first axis is that of the primes. A residue modulo p is at most p/2 + 2 in size, and no sum
passes 2^53, so nothing is rounded, in whatever order a matrix product adds its terms.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import islice
from math import log2, prod
from typing import Any

from flint import fmpz, fmpz_mat

from exactprob.weights.caches import cached

Array = Any  # numpy.ndarray

_CACHED = 2**15  # floats that stay in the processor's cache
_LIMB = 16  # bits
MOST_BITS = 2**16  # so that the limbs of a number, each times a residue, have an exact sum


def primes_for(bits: float, terms: int) -> list[int]:
    """Primes for results of so many bits, by sums of so many products. Empty if there are none."""
    width = min((54 - terms.bit_length()) // 2, 25)
    if width < 12 or bits > min(2 ** (width - 2), MOST_BITS):
        return []
    count = int((bits + 1) / (width - 1)) + 1
    primes, covered = [], 0.0
    for p in _primes_below(2**width, 1 << count.bit_length()):
        if covered < bits + 1:
            primes.append(p)
            covered += log2(p)
    return primes


@cached(64)
def _primes_below(bound: int, count: int) -> list[int]:
    return list(islice((n for n in range(bound - 1, 2, -2) if fmpz(n).is_prime()), count))


class Limbs:
    """An array of natural numbers, cut up once so that its residues are a matrix product.

    ``matrix`` has a column for zero and then one for each other entry, which ``places`` finds.
    """

    def __init__(self, array: Array) -> None:
        import numpy

        support = array.astype(bool)
        numbers = [0, *map(int, array[support].tolist())]
        length = max(numbers).bit_length() // _LIMB + 1
        digits = b"".join([n.to_bytes(2 * length, "little") for n in numbers])
        self.matrix = numpy.frombuffer(digits, "<u2").reshape(-1, length).T.astype(float)
        self.places = support.cumsum().reshape(array.shape) * support


class Moduli:
    """Some primes."""

    def __init__(self, primes: Sequence[int]) -> None:
        import numpy

        self._primes = numpy.array(primes, dtype=float)[:, None]
        self._inverses = 1 / self._primes

    def residues(self, arrays: Collection[Limbs]) -> list[Array]:
        """The residues of the entries of each array."""
        import numpy

        powers = numpy.ones_like(self._primes)
        while powers.shape[1] < max(len(x.matrix) for x in arrays):
            next_power = self.reduced(powers[:, -1:] * 2**_LIMB)
            powers = numpy.hstack([powers, self.reduced(powers * next_power)])
        return [
            self.reduced(powers[:, : len(x.matrix)] @ x.matrix).take(x.places, 1) for x in arrays
        ]

    def reduced(self, array: Array) -> Array:
        """Each entry less the nearest multiple of its prime. The array may be overwritten."""
        flat, few = array.reshape(len(self._primes), -1), _CACHED // len(self._primes) + 1
        for i in range(0, flat.shape[1], few):
            part = flat[:, i : i + few]
            multiples = part * self._inverses
            multiples.round(out=multiples)
            multiples *= self._primes
            part -= multiples
        return flat.reshape(array.shape)


def reconstructed(residues: Array, primes: Sequence[int]) -> list[fmpz]:
    """The least natural number with the residues in each column, by the Chinese remainders."""
    whole = fmpz(prod(primes))
    units = [(rest := whole // p) * pow(int(rest % p), -1, p) for p in primes]
    row, few = fmpz_mat([units]), _CACHED // len(primes) + 1
    parts = (residues[:, i : i + few].astype("int64") for i in range(0, residues.shape[1], few))
    return [n % whole for part in parts for n in (row * fmpz_mat(part.tolist())).entries()]
