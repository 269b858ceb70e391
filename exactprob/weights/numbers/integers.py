"""Integers and fractions of any length: text, products, factors and fingerprints."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import reduce
from operator import mul
from typing import Any, TypeVar

from flint import fmpq, fmpz

from exactprob.progress import progress
from exactprob.weights.caches import cached
from exactprob.weights.limits import limits

T = TypeVar("T")

# Any weight: fmpz, fmpq or a Symbolic of any kind. They mix freely under + - and *,
# which no union of flint's stubs can express; operations.divide stands in for /.
Scalar = Any

ZERO, ONE = fmpz(0), fmpz(1)
RATIONAL = (fmpz, fmpq, int)
MODULUS = 2**61 - 1

_SHORT, _WATCHED = fmpz(2) ** 64, fmpz(2) ** 4096
_FULLY_FACTORED_BITS = 100
_PERFECT_POWER_BITS = 4096


def integer_text(n: int) -> str:
    """The decimal digits of ``n``, free of Python's limit on their number."""
    return str(fmpz(n))


def parse_integer(digits: str) -> int:
    """The integer that ASCII ``digits``, with an optional minus sign, spell."""
    limits.check("digits", len(digits), "this number")
    return int(fmpz(digits))


def bit_size(r: Scalar) -> int:
    """The bits in the longer of a rational's numerator and denominator."""
    return r.bit_length() if type(r) is int else r.height_bits()


def is_integer(w: Scalar) -> bool:
    """Whether a scalar is a written-out integer."""
    return isinstance(w, RATIONAL) and w.denominator == 1


def fold(combine: Callable[[T, T], T], values: Sequence[T]) -> T:
    """Combine values as a balanced tree, which keeps the operands of each step alike in size."""
    while len(values) > 1:
        paired = list(map(combine, values[::2], values[1::2]))
        values = [*paired, values[-1]] if len(values) % 2 else paired
    return values[0]


def product(values: Sequence[Scalar]) -> Scalar:
    """The product of scalars."""
    return math.prod(values, start=ONE) if len(values) < 400 else fold(mul, values)


def common_factor(values: Iterable[fmpz], start: fmpz = ZERO) -> fmpz:
    """The greatest common divisor, found without looking further once it is 1."""
    for value in values:
        start = start.gcd(value)
        if start == 1:
            break
    return start


def common_multiple(values: Iterable[fmpz]) -> fmpz:
    """The least common multiple, refused before it passes the limit."""
    values = list(values)
    if 0 < len(values) <= 64 and max(values) < _SHORT:
        return reduce(fmpz.lcm, values, ONE)

    def lcm(a: fmpz, b: fmpz) -> fmpz:
        both = a.lcm(b)
        limits.check_bits(both.bit_length(), "the common denominator")
        return both

    return fold(lcm, [ONE, *values])


@cached(4096)
def prime_powers(n: int) -> tuple[tuple[int, int], ...]:
    """Factor a positive integer. A cofactor too long to split quickly stays whole."""
    small, rest = ([], fmpz(n)) if n < 2**64 else small_primes(n)
    large = rest.factor() if rest.bit_length() <= _FULLY_FACTORED_BITS else [_least_root(rest)]
    return tuple(sorted([*small, *((int(base), int(k)) for base, k in large)]))


@cached(8)  # a number is tested by this before it is factored
def small_radical(n: int) -> fmpz:
    """The product of the primes below 2^16 that divide an integer."""
    return fmpz(n).gcd(primorial(2**16))


def small_primes(n: int) -> tuple[list[tuple[int, int]], fmpz]:
    """The powers of primes below 2^16 in a positive integer, and the cofactor."""
    rest, found = fmpz(n), []
    for prime, _ in small_radical(n).factor():
        squares, times = [prime], 0
        while rest % squares[-1] == 0:
            squares.append(squares[-1] ** 2)
        for k in reversed(range(len(squares) - 1)):
            quotient, remainder = divmod(rest, squares[k])
            if not remainder:
                rest, times = quotient, times + 2**k
        found.append((int(prime), times))
    return found, rest


@cached(32)
def primorial(n: int) -> fmpz:
    """The product of the primes up to ``n``."""
    return fmpz.primorial_ui(fmpz(n))


def _least_root(n: fmpz) -> tuple[fmpz, int]:
    if n.bit_length() <= _PERFECT_POWER_BITS and n.is_perfect_power():
        for k in range(n.bit_length() // 16, 1, -1):
            if n.root(k) ** k == n:
                return n.root(k), k
    return n, 1


def residue(r: Scalar) -> int:
    """A rational modulo ``MODULUS``. Raises ValueError where the denominator is a multiple."""
    return int(r.numerator % MODULUS) * pow(int(r.denominator % MODULUS), -1, MODULUS) % MODULUS


def shared_with(divisor: fmpz, values: Collection[fmpz], smooth: int = 0) -> fmpz:
    """A factor of ``divisor``, usually short, that has the same gcd with each value.

    It costs one long gcd instead of one for each value, and none if ``smooth`` bounds the
    primes in the values.
    """
    if smooth:
        return made_of(divisor, primorial(smooth))
    everything = ONE
    for value in progress(values, "entries searched") if divisor > _WATCHED else values:
        everything = everything * value % divisor
    return divisor.gcd(everything)


def made_of(n: fmpz, primes: fmpz) -> fmpz:
    """The largest factor of ``n`` whose primes all divide another number."""
    part = n.gcd(primes)
    while (more := n.gcd(part * part)) != part:
        part = more
    return part
