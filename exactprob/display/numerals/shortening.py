"""Short exact forms of long fractions, as sympy trees that stay as they are written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import gcd, log10

from sympy import Add, Expr, Integer, Mul, Pow, S

from exactprob.errors import TooLargeError
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import (
    ONE,
    Scalar,
    integer_text,
    prime_powers,
    small_radical,
)
from exactprob.weights.scalars.expressions.to_sympy import LongExponent
from exactprob.weights.scalars.operations import is_rational
from exactprob.weights.scalars.power_forms import long_powers, written_out

_SHORT_BITS = 64
MOST_PARTS = 8
_MOST_POWERS = 30
_EXPANDED_DIGITS = 200_000


def shorter_forms(w: Scalar, parts: Sequence[Scalar] = ()) -> Iterator[Expr]:
    """A rational as products of powers, or as one of them over a sum of such.

    ``parts`` are integers whose total is a multiple of the denominator, as in a posterior.

    >>> from fractions import Fraction
    >>> next(shorter_forms(1 - Fraction(1, 10**5000)))
    1 - 1/10**5000
    """
    n, d = int(w.numerator), int(w.denominator)
    below, rest = as_powers(d), as_powers(d - n) if 0 < n < d else None
    if below is None and rest is None and not parts:
        return  # before the numerator is factored, which is slow just where it succeeds
    above = as_powers(n)
    if above is not None and below is not None:
        yield _over(above, below)
    if rest is not None and below is not None:
        yield Add(S.One, -_over(rest, below), evaluate=False)
    if rest is not None and above is not None:
        yield _over(above, Add(above, rest, evaluate=False))
    if above is not None and 2 < len(parts) <= MOST_PARTS:
        shared = gcd(*map(int, parts))
        wholes = [int(part) // shared for part in parts]
        written = [as_powers(whole) for whole in (sum(wholes) // d * n, *wholes)]
        if sum(wholes) % d == 0 and None not in written:
            yield _over(written[0], Add(*written[1:], evaluate=False))


def sprawls(w: Scalar) -> bool:
    """Whether a number is held as so many long powers that its closed form is no short form."""
    return long_powers(w) > _MOST_POWERS


def digit_count(w: Scalar) -> int | None:
    """The digits in the longer side of a fraction, unless its powers are slow to multiply out."""
    try:
        with limits.set(digits=min(limits.digits, _EXPANDED_DIGITS), total_digits=_EXPANDED_DIGITS):
            w = written_out(w)
    except TooLargeError:
        return None
    return fraction_digits(w) if is_rational(w) else None


def fraction_digits(w: Scalar) -> int:
    """The digits in the longer side of a written-out fraction."""
    longer = max(abs(w.numerator), w.denominator)
    least = int((longer.bit_length() - 1) * log10(2)) + 1
    return least + int(longer >= (ONE * 10) ** least)


def _over(above: Expr, below: Expr) -> Expr:
    return above if below is S.One else above * Pow(below, -1)


def as_powers(n: int) -> Expr | None:
    """An integer as a short product of powers, with primes of one exponent gathered."""
    if n.bit_length() <= _SHORT_BITS:
        return Integer(n)
    if small_radical(n).bit_length() > 3 * _SHORT_BITS:
        return None
    factors = dict(prime_powers(abs(n)))
    if sum(base.bit_length() for base in factors) > 3 * _SHORT_BITS:
        return None
    tens = min(factors.get(2, 0), factors.get(5, 0))
    if tens > _SHORT_BITS // 4 and abs(factors[2] - factors[5]) <= _SHORT_BITS // 4:
        factors |= {2: factors[2] - tens, 5: factors[5] - tens, 10: tens}
    bases: dict[int, int] = {}
    coefficient = 1 if n > 0 else -1
    for base, exponent in factors.items():
        if exponent * base.bit_length() <= _SHORT_BITS // 4 or exponent == 1:
            coefficient *= base**exponent
        else:
            bases[exponent] = bases.get(exponent, 1) * base
    return Mul(coefficient, *(Pow(b, LongExponent(integer_text(k))) for k, b in bases.items()))
