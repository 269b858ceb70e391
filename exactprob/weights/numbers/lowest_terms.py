"""Many integers over one divisor, as sympy rationals. Reducing costs more than computing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import gcd
from operator import index
from typing import TypeVar

from flint import fmpz
from sympy import Expr, Rational, S

from exactprob.progress import MANY, progress
from exactprob.weights.numbers.integers import Scalar, shared_with
from exactprob.weights.numbers.long_numbers import LONG, printable

T = TypeVar("T")

_FEW, _WORD = 8, 2**64
_SHORT = 2**320  # up to here Python's own gcd, on its own integers, is the fastest
_MIDDLING = 2**1280  # and its division, by a short number

# sympy's own constructor costs as much as all the arithmetic, so its slots are filled here.
_new, _FACTS = object.__new__, Rational.default_assumptions


def coprime(p: int, q: int) -> Expr:
    """The rational ``p / q``, which is in lowest terms."""
    if not (2 < q < LONG and 0 < p < LONG):
        return S.One if p == q else printable(Rational.from_coprime_ints(p, q))
    r = _new(Rational)
    r.p, r.q, r._args = p, q, ()
    r._assumptions, r._mhash = _FACTS, None
    return r


def lowest_terms(
    labels: Sequence[T],
    numerators: Mapping[int, Scalar],
    divisor: fmpz,
    smooth: int = 0,
    shared: fmpz | None = None,
) -> list[tuple[T, Expr]]:
    """The label of each position, in order, with its numerator over the divisor.

    ``smooth``, unless 0, bounds the numerators' primes. ``shared``, if it is known, is a factor of
    the divisor that has the same gcd with each numerator.
    """
    d = bound = index(divisor)
    if d > _WORD and (d > _SHORT or (smooth and len(numerators) > _FEW)):
        if shared is None:
            worthwhile = smooth or len(numerators) > 3
            shared = shared_with(divisor, numerators.values(), smooth) if worthwhile else divisor
        bound = index(shared)
        if d >= LONG or bound > (_SHORT if d < _MIDDLING else 1):
            return _long_terms(labels, numerators, divisor, shared)
    written, order = [], sorted(numerators)
    for i in order if len(order) < MANY else progress(order, "entries reduced"):
        p, q = index(numerators[i]), d
        if (g := gcd(p, bound)) != 1:
            p, q = p // g, q // g
        if p < q > 2:  # as ``coprime``, whose call would add a quarter to this loop
            r = _new(Rational)
            r.p, r.q, r._args = p, q, ()
            r._assumptions, r._mhash = _FACTS, None
        else:
            r = coprime(p, q)
        written.append((labels[i], r))
    return written


def _long_terms(
    labels: Sequence[T], numerators: Mapping[int, fmpz], divisor: fmpz, shared: fmpz
) -> list[tuple[T, Expr]]:
    """The same by flint's gcd and division, with each denominator made once."""
    written, below = [], {}
    for i in progress(sorted(numerators), "entries reduced"):
        g = shared.gcd(p := numerators[i])
        if (key := index(g)) not in below:
            below[key] = index(divisor // g)
        written.append((labels[i], coprime(index(p if key == 1 else p // g), below[key])))
    return written
