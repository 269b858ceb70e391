"""Products of vectors read as polynomials, with each position as an exponent."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import add, mul

from flint import fmpz_poly

from exactprob.progress import progress, waiting
from exactprob.weights.limits import limits
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, fold, product
from exactprob.weights.scalars.factorials import multichoose, terms_in, whole_power
from exactprob.weights.scalars.operations import total

_DENSE_SHARE = 8  # flint's dense product wins while one coefficient in this many is not zero
_BITS_PER_STEP = 200  # flint multiplies so many bits of a polynomial while Python takes one step
_STEPS_PER_ENTRY = 10
_SYMBOLIC_STEP = 40  # the cost of a symbolic step, in integer steps

Factors = Sequence[tuple[Vector, int]]


@waiting("multiplying")
def convolution(factors: Factors, what: str, most: float = math.inf) -> Vector:
    """The product of non-zero vectors, each to a power. ``most`` bounds the number of entries."""
    factors = [(Vector.of(v.entries, v.divisor, common=True), n) for v, n in factors if n]
    starts = [min(v.entries) for v, _ in factors]
    offsets = [[i - low for i in v.entries] for (v, _), low in zip(factors, starts, strict=True)]
    step = math.gcd(*(i for some in offsets for i in some)) or 1
    shifted = [
        ({i // step: w for i, w in zip(some, v.entries.values(), strict=True)}, n)
        for (v, n), some in zip(factors, offsets, strict=True)
    ]
    span = sum(max(entries) * n for entries, n in shifted) + 1
    size = int(min(span, most, math.prod(multichoose(len(e), n) for e, n in shifted)))
    limits.check("outcomes", size, what)
    integral = all(v.integral for v, _ in factors)
    if integral:
        bits = sum(
            n * (max(sum(v.entries.values()), v.divisor) - 1).bit_length() for v, n in factors
        )
        limits.check_bits(bits, what, size)
    # flint's dense product pays for the zeros, and ours for each factor in turn.
    steps = sum(n for entries, n in shifted if len(entries) > 1)
    room = min(max(_DENSE_SHARE, steps) * size, limits.entries)
    if integral and span <= room and span * bits <= 4 * limits.total_digits:
        entries = _dense(shifted, bits)
    else:
        cost = 1 if integral else _SYMBOLIC_STEP
        limits.check("entries", steps * size * cost // _STEPS_PER_ENTRY, what)
        entries = _sparse(shifted, cost, what)
    start = sum(low * n for low, (_, n) in zip(starts, factors, strict=True))
    divisor = product([whole_power(v.divisor, n) for v, n in factors])
    return Vector.of({start + i * step: w for i, w in entries.items()}, divisor)


def composition(coefficients: Sequence[Scalar], inner: Entries, dense: bool) -> Entries:
    """``Σ_j coefficients[j] * inner ** j``. Only integers can be ``dense``."""
    if dense:
        listed = fmpz_poly([inner.get(i, ZERO) for i in range(max(inner, default=0) + 1)])
        return {i: w for i, w in enumerate(fmpz_poly(list(coefficients))(listed).coeffs()) if w}
    result: Entries = {}
    for coefficient in reversed(coefficients):
        result = _product(result, inner)
        result[0] = result.get(0, ZERO) + coefficient
    return result


def _dense(factors: list[tuple[Entries, int]], bits: int) -> Entries:
    """A product of integer polynomials, whose coefficients have about so many bits."""
    factors = [(entries, n) for entries, n in factors if entries != {0: ONE}]
    bases = [(fmpz_poly([e.get(i, ZERO) for i in range(max(e) + 1)]), n) for e, n in factors]
    terms = min(math.prod(len(e) for e, _ in factors), sum(len(f) for f, _ in bases))
    if len(bases) > 1 and terms * _BITS_PER_STEP < bits:
        return dict(enumerate(_by_recurrence(bases)))
    return dict(enumerate(fold(mul, [f**n for f, n in bases]).coeffs())) if bases else {0: ONE}


def _by_recurrence(bases: list[tuple[fmpz_poly, int]]) -> list[Scalar]:
    """The coefficients of ``P = Π f ** n``, where no f(0) is 0, with no product of long numbers.

    ``P' / P = Σ n f' / f = R / Q``, and ``Q P' = R P`` gives each from a few before it.
    """
    q = fold(mul, [f for f, _ in bases])
    r = fold(add, [n * f.derivative() * (q // f) for f, n in bases])
    steps = [(j, r[j - 1] + j * q[j], q[j]) for j in range(1, len(q)) if q[j] or r[j - 1]]
    found = [product([f[0] ** n for f, n in bases])]
    for k in progress(range(1, sum(f.degree() * n for f, n in bases) + 1), "terms"):
        found.append(sum((a - k * b) * found[-j] for j, a, b in steps if j <= k) // (k * q[0]))
    return found


def _sparse(factors: list[tuple[Entries, int]], cost: int, what: str) -> Entries:
    """Multiply by one factor at a time. ``cost`` is that of a product of two entries."""
    constants = [whole_power(e[0], n) for e, n in factors if len(e) == 1]
    factors = sorted((f for f in factors if len(f[0]) > 1), key=lambda f: -len(f[0]))
    result: Entries = {0: product(constants)}
    done, left = 0, sum(len(entries) * n for entries, n in factors)
    for entries, n in factors:
        for _ in range(n):
            terms = terms_in(result.values())
            limits.check("terms", terms, what, "Put in numbers for some symbols")
            # The result never shrinks, so each entry still to come costs at least this much.
            work = len(result) * cost + terms
            limits.check("entries", (done + left * work) // _STEPS_PER_ENTRY, what)
            done, left = done + work * len(entries), left - len(entries)
            result = _product(result, entries)
    return result


def _product(a: Entries, b: Entries) -> Entries:
    terms: dict[int, list[Scalar]] = {}
    for j, v in b.items():
        for i, w in a.items():
            terms.setdefault(i + j, []).append(w * v)
    return {i: total(some) for i, some in terms.items()}
