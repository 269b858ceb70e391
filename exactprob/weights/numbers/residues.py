"""Arrays of long integers as their residues modulo primes, in floats that hold them exactly.

The first axis is that of the primes. A residue modulo p is at most p/2 + 2 in size, and no sum
passes 2^53, so nothing is rounded, in whatever order a matrix product adds its terms.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice
from math import log2, prod
from typing import Any

from flint import fmpz

from exactprob.weights.caches import cached

Array = Any  # numpy.ndarray

_CACHED = 2**15  # floats that stay in the processor's cache
_LIMB = 16  # bits
_MOST_BITS = 2**16  # so that the limbs of a number, each times a residue, have an exact sum
_NARROWEST = 12  # bits in a prime


def most_bits(terms: int) -> int:
    """The longest results for which there are primes, by sums of so many products."""
    width = prime_width(0, terms)
    return min(2 ** (width - 2), _MOST_BITS) if width >= _NARROWEST else -1


def prime_width(bits: float, terms: int) -> int:
    """The bits in a prime, for results of up to so many bits by sums of so many products.

    ``Remainders`` also has sums with a term for each prime, and those primes pass 2^20.
    """
    return min((54 - max(terms, int(bits) // 20 + 3).bit_length()) // 2, 25)


def primes_for(bits: float, width: int) -> list[int]:
    """The largest primes of a width, until their product is four times a result of so many bits."""
    count = int((bits + 2) / (width - 1)) + 1
    primes, covered = [], 0.0
    for p in _primes_below(2**width, 1 << count.bit_length()):
        if covered < bits + 2:
            primes.append(p)
            covered += log2(p)
    return primes


@cached(64)
def _primes_below(bound: int, count: int) -> list[int]:
    return list(islice((n for n in range(bound - 1, 2, -2) if fmpz(n).is_prime()), count))


class Moduli:
    """Some primes."""

    def __init__(self, primes: Sequence[int]) -> None:
        import numpy

        self.primes, self._column = primes, numpy.array(primes, dtype=float)[:, None]
        self.inverses, self._powers = 1 / self._column, numpy.ones_like(self._column)

    def powers(self, count: int) -> Array:
        """The residues of the first powers of the base in which limbs are digits."""
        import numpy

        while (known := self._powers).shape[1] < count:
            next_power = self.reduced(known[:, -1:] * 2**_LIMB)
            self._powers = numpy.hstack([known, self.reduced(known * next_power)])
        return known[:, :count]

    def reduced(self, array: Array) -> Array:
        """Each entry less the nearest multiple of its prime. The array may be overwritten."""
        flat = array.reshape(len(self._column), -1)
        few = _CACHED // flat.shape[1] + 1
        for i in range(0, len(flat), few):
            for j in range(0, flat.shape[1], _CACHED):
                part = flat[i : i + few, j : j + _CACHED]
                multiples = part * self.inverses[i : i + few]
                multiples.round(out=multiples)
                multiples *= self._column[i : i + few]
                part -= multiples
        return flat.reshape(array.shape)


class Limbs:
    """An array of natural numbers, cut up once so that its residues are a matrix product.

    ``digits`` has a column for each entry. Where most are zero, those share the first column.
    """

    def __init__(self, array: Array) -> None:
        import numpy

        self.shape, self._columns, flat = array.shape, None, array.ravel()
        if 2 * numpy.count_nonzero(support := flat.astype(bool)) < flat.size:
            self._columns, flat = support.cumsum() * support, numpy.append(0, flat[support])
        if array.dtype.hasobject:
            length = max(numbers := flat.tolist()).bit_length() // _LIMB + 1
            data = b"".join([int(n).to_bytes(2 * length, "little") for n in numbers])
        else:
            data, length = flat.astype("<u8").tobytes(), 64 // _LIMB
        self.digits = numpy.frombuffer(data, "<u2").reshape(-1, length).T.astype(float)

    def residues(self, moduli: Moduli) -> Array:
        """The residues of the entries."""
        flat = moduli.reduced(moduli.powers(len(self.digits)) @ self.digits)
        flat = flat if self._columns is None else flat.take(self._columns, 1)
        return flat.reshape(-1, *self.shape)


class Remainders:
    """An array of natural numbers, from its residues modulo primes of ``primes_for``, in parts.

    By the Chinese remainder theorem a number is the sum of ``d * (M / p)`` over the primes, less a
    multiple of their product M. The number is under M / 4, so that multiple is the nearest integer
    to the sum of ``d / p``, which floats find. ``digits`` has a row for each d, and one for it.
    """

    def __init__(self, parts: Sequence[Array], primes: Sequence[int]) -> None:
        import numpy

        whole, moduli = prod(primes), Moduli(primes)
        self.shape, units = parts[0].shape[1:], [whole // p for p in primes]
        self._units = numpy.array([*units, whole], dtype=object)
        self.digits = numpy.concatenate([*parts, parts[0][:1]]).reshape(len(primes) + 1, -1)
        self._known, ds = dict(zip(primes, chain(*parts), strict=True)), self.digits[:-1]
        ds *= numpy.array([[pow(u, -1, p)] for u, p in zip(units, primes, strict=True)])
        self.digits[-1] = -(moduli.inverses.T @ moduli.reduced(ds)).round()

    @cached_property
    def _cut_units(self) -> Limbs:
        return Limbs(self._units)

    def residues(self, moduli: Moduli) -> Array:
        """The residues of the entries, modulo a run of the primes of the same width."""
        import numpy

        known = [self._known[p] for p in moduli.primes if p in self._known]
        found = numpy.empty((len(moduli.primes), *self.shape))
        for i, row in enumerate(known):
            found[i] = row
        if rest := moduli.primes[len(known) :]:
            others, flat = Moduli(rest), found[len(known) :].reshape(len(rest), -1)
            others.reduced(numpy.matmul(self._cut_units.residues(others), self.digits, out=flat))
        return found

    def integers(self) -> Array:
        """The entries."""
        import numpy

        few = _CACHED // len(self._units) + 1
        parts = (self.digits[:, i : i + few] for i in range(0, prod(self.shape), few))
        sums = [self._units.dot(part.astype("int64").astype(object)) for part in parts]
        return numpy.concatenate(sums).reshape(self.shape)
