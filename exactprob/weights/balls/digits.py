"""Enclose numbers in flint's balls, for signs and for decimals whose every digit is right."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from flint import arb, fmpq, fmpz
from sympy import Expr

from exactprob.errors import WeightError
from exactprob.weights.balls.enclosures import enclosure as enclosed
from exactprob.weights.balls.precision import precision
from exactprob.weights.caches import cached
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import RATIONAL, Scalar
from exactprob.weights.scalars.kinds import ball_at
from exactprob.weights.scalars.operations import as_number, free_symbols, generators
from exactprob.weights.scalars.power_forms import power_product

Ball = Any  # arb

# Radicals are known to differ from zero, so more precision always finds their sign. An opaque
# expression may be zero in disguise, and special functions are slow at many bits.
_MOST_BITS = 2**18
_MOST_OPAQUE_BITS = 2**14
_UNDECIDED = (
    "a number here cannot be told from zero, and may be zero in disguise or not real: "
    "simplify the expression before using it as a weight"
)


def ball(w: Scalar) -> Ball:
    """A ball around a constant scalar, at flint's working precision."""
    return ball_at(as_number(w), enclosed)


def _precisions(w: Scalar, bits: int) -> Iterator[int]:
    """The rising precisions, from ``bits``, at which to try to enclose ``w``."""
    symbols = free_symbols(w)
    if symbols:
        names = ", ".join(sorted(symbol.name for symbol in symbols))
        raise WeightError(f"the answer depends on {names}: give values with .subs(...) first")
    most = bits + (_MOST_OPAQUE_BITS if any(True for _ in generators(w)) else _MOST_BITS)
    while bits <= most:
        yield bits
        bits *= 2


def sign(w: Scalar) -> int:
    """-1, 0 or 1, for a scalar without symbols."""
    if isinstance(w, RATIONAL):
        return int(w > 0) - int(w < 0)
    for bits in _precisions(w, 128):
        with precision(bits):
            enclosure = ball(w)
        if enclosure > 0 or enclosure < 0 or enclosure.is_zero():
            return int(enclosure > 0) - int(enclosure < 0)
    raise WeightError(_UNDECIDED)


def rounded(w: Scalar, places: int) -> tuple[int, bool]:
    """``w * 10**places`` to the nearest integer, ties to even, and whether that is exact."""
    limits.check("digits", abs(places), "this decimal")
    scale: Scalar = fmpq(10) ** places
    if isinstance(w, RATIONAL):
        divisor = w.denominator * scale.q
        below, rest = divmod(w.numerator * scale.p, divisor)
        up = 2 * rest > divisor or (2 * rest == divisor and below % 2 == 1)
        return int(below) + up, rest == 0
    size = whole_digits(w)
    limits.check("digits", size, "this decimal")
    for bits in _precisions(w, 128 + 4 * (abs(places) + size)):
        with precision(bits):
            enclosure = ball(w) * scale
            if enclosure.is_finite() and enclosure.rad() < 2**-30:
                below = _floor(enclosure)
                offset = enclosure - below
                half = fmpq(2 * below + 1, 2) / scale
                side = 1 if offset > 0.5 else -1 if offset < 0.5 else sign(w - half)
                nearest = below + (side > 0 if side else below % 2)
                return nearest, enclosure.contains(fmpz(nearest)) and w == nearest / scale
    raise WeightError(_UNDECIDED)


def running_digits(
    so_far: Scalar, term: Scalar, ratios: Iterable[Scalar], places: int
) -> list[int | None]:
    """The partial sums from one on, as ``rounded`` gives them, or None if too close to call.

    ``term`` is the last that was added, and each next one is the one before times its ratio.

    >>> running_digits(fmpq(1, 3), fmpq(1, 3), [fmpq(1, 2)] * 3, 2)
    [33, 50, 58]
    """
    found = []
    with precision(128 + 4 * places):
        scale = arb(10) ** places
        raised, last = ball(so_far) * scale + 0.5, ball(term) * scale
        for ratio in ratios:
            nearest = raised.floor().unique_fmpz()
            found.append(None if nearest is None or raised.contains(nearest) else int(nearest))
            last *= ball(ratio)
            raised += last
    return found


def _floor(x: Ball) -> int:
    mantissa, exponent = map(int, x.mid().man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> min(-exponent, 2**40)


@cached(64)
def binary(e: Expr, bits: int) -> tuple[int, int]:
    """``(m, k)`` with ``m * 2**k`` right to over so many bits, for a constant that is not zero."""
    working = 3 * bits // 2 + 96
    while working <= 2 * bits + _MOST_OPAQUE_BITS:
        with precision(working):
            enclosure = enclosed(e)
        if enclosure.rel_accuracy_bits() > bits + 20:
            mantissa, exponent = enclosure.mid().man_exp()
            return int(mantissa), int(exponent)
        working *= 2
    raise WeightError("no digit of this number can be guaranteed: give less extreme arguments")


def whole_digits(w: Scalar) -> int:
    """About the power of ten of a scalar without symbols, or 0 for one below 1."""
    for bits in _precisions(w, 128):
        with precision(bits):
            enclosure = abs(ball(w))
            if enclosure < 10:
                return 0
            if enclosure.is_finite() and enclosure.rel_accuracy_bits() > 10:
                return _floor(enclosure.log() / arb(10).log())
    raise WeightError(_UNDECIDED)


def floor(w: Scalar) -> Scalar:
    """The greatest integer that is not above a scalar without symbols."""
    if isinstance(w, RATIONAL):
        return fmpq(w).floor()
    nearest = fmpz(rounded(w + fmpq(1, 2**40 + 15), 0)[0])  # any near integer will do: avoid ties
    return nearest - (sign(w - nearest) < 0)


def scientific(w: Scalar, digits: int) -> tuple[int, int]:
    """``(m, e)`` with ``m * 10**e`` nearest to a non-zero ``w``, and ``digits`` digits in m."""
    limits.check("digits", digits, "this decimal")
    for bits in _precisions(w, 128 + 4 * digits):
        with precision(bits):
            enclosure = ball(w)
            size = abs(enclosure).log() / arb(10).log()
            if not size.is_finite() or not size.rad() < arb(2) ** -(4 * digits + 40):
                continue
            power = _floor(size) - digits + 1
            scaled = enclosure / arb(10) ** power
            below = _floor(scaled)
            offset = scaled - below
        if offset > 0.5 or offset < 0.5:
            nearest = below + (offset > 0.5)
        else:
            tie = power_product(fmpq(2 * below + 1, 2), dict.fromkeys((2, 5), fmpq(power)))
            side = sign(w - tie)
            nearest = below + (side > 0 if side else below % 2)
        return (nearest // 10, power + 1) if abs(nearest) == 10**digits else (nearest, power)
    raise WeightError(_UNDECIDED)
