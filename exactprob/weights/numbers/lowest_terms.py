"""Many integers over one divisor, as sympy rationals. Reducing costs more than computing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import gcd
from typing import TypeVar

from flint import fmpz
from sympy import Expr, Rational

from exactprob.weights.numbers.integers import shared_with
from exactprob.weights.numbers.long_numbers import LONG, printable

T = TypeVar("T")

_FEW, _WORD = 8, 2**64
_SHORT = 2**320  # up to here Python's own gcd, on its own integers, is the fastest
_MIDDLING = _SHORT**4

# sympy's own constructor costs as much as all the arithmetic, so its slots are filled here.
_new, _FACTS = object.__new__, Rational.default_assumptions


def coprime(p: int, q: int) -> Expr:
    """The rational ``p / q``, which is in lowest terms."""
    if not (2 < q < LONG and abs(p) < LONG):
        return printable(Rational.from_coprime_ints(p, q))
    r = _new(Rational)
    r.p, r.q, r._args = p, q, ()
    r._assumptions, r._mhash = _FACTS, None
    return r


def lowest_terms(
    labels: Sequence[T], numerators: Mapping[int, fmpz], divisor: fmpz, smooth: int = 0
) -> list[tuple[T, Expr]]:
    """The label of each position, in order, with its numerator over the divisor.

    ``smooth``, unless 0, bounds the numerators' primes.
    """
    d = bound = int(divisor)  # the bound shares with each numerator what the divisor does
    written = []
    if d > _WORD and (d > _SHORT or (smooth and len(numerators) > _FEW)):
        worthwhile = smooth or len(numerators) > 3
        long = shared_with(divisor, numerators.values(), smooth) if worthwhile else divisor
        bound = int(long)
        if bound > (_SHORT if d < _MIDDLING else 1):
            below = {1: d}
            for i in sorted(numerators):
                shared = long.gcd(whole := numerators[i])
                if (g := int(shared)) not in below:
                    below[g] = int(divisor // shared)
                p = int(whole if g == 1 else whole // shared)
                written.append((labels[i], coprime(p, below[g])))
            return written
    for i in sorted(numerators):
        p, q = int(numerators[i]), d
        if (g := gcd(p, bound)) != 1:
            p, q = p // g, q // g
        if 1 < p < q < LONG:  # as ``coprime``, whose call would add a quarter to this loop
            r = _new(Rational)
            r.p, r.q, r._args = p, q, ()
            r._assumptions, r._mhash = _FACTS, None
        else:
            r = coprime(p, q)
        written.append((labels[i], r))
    return written
