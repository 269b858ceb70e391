"""Many integers over one divisor, as sympy rationals. Reducing costs more than computing."""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd

from flint import fmpz
from sympy import Expr, Rational

from exactprob.weights.numbers.integers import shared_with
from exactprob.weights.numbers.long_numbers import LONG, printable

_SHORT_BITS = 320  # up to here Python's own gcd, on its own integers, is the fastest

_short = Rational.from_coprime_ints


def coprime(p: int, q: int) -> Expr:
    """The rational ``p / q``, which is in lowest terms."""
    return _short(p, q) if abs(p) < LONG > q else printable(_short(p, q))


def lowest_terms(numerators: Iterable[fmpz], divisor: fmpz, smooth: int = 0) -> list[Expr]:
    """Each numerator over the divisor. ``smooth``, unless 0, bounds the numerators' primes."""
    d, bits = int(divisor), divisor.bit_length()
    if bits <= (64 if smooth else _SHORT_BITS):
        wholes = list(map(int, numerators))
        make = _short if max(map(abs, wholes), default=0) < LONG else coprime
        return [make(n // (g := gcd(n, d)), d // g) for n in wholes]
    numerators = list(numerators)
    bound = shared_with(divisor, numerators, smooth) if smooth or len(numerators) > 3 else divisor
    if bound == 1:
        return [coprime(n, d) for n in map(int, numerators)]
    if bits <= 4 * _SHORT_BITS and bound.bit_length() <= _SHORT_BITS:
        b = int(bound)
        return [
            coprime(n, d) if (g := gcd(b, n)) == 1 else coprime(n // g, d // g)
            for n in map(int, numerators)
        ]
    denominators, written = {1: d}, []
    for n in numerators:
        shared = bound.gcd(n)
        key = int(shared)
        if key not in denominators:
            denominators[key] = int(divisor // shared)
        written.append(coprime(int(n if key == 1 else n // shared), denominators[key]))
    return written
