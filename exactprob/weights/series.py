"""Power series and polynomials as lists of coefficients: in flint where all are rational."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import mul

from flint import fmpq, fmpq_mat, fmpq_poly

from exactprob.weights.limits import limits
from exactprob.weights.linear.solving import cancelled_product
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, bit_size, fold
from exactprob.weights.scalars.factorials import Tally, choose, whole_power
from exactprob.weights.scalars.operations import divide, is_rational, shared_factor, total

Series = Sequence[Scalar]  # the coefficients of 1, z, z², ...; those left out are 0

_WHAT = "this power series"


def tidy(w: Scalar) -> Scalar:
    """A scalar without the terms and factors that cancel from it."""
    return w if is_rational(w) else cancelled_product([w])


def padded(a: Series, n: int) -> list[Scalar]:
    """Exactly n coefficients."""
    limits.check("outcomes", n, _WHAT)
    return [*a[:n], *[ZERO] * (n - len(a))]


def value_at(a: Series, z: Scalar) -> Scalar:
    """A polynomial at a point."""
    return total([c * whole_power(z, k) for k, c in enumerate(a) if c])


def multiplied(a: Series, b: Series, n: int) -> list[Scalar]:
    """The first n coefficients of ``a b``."""
    (r, a), (s, b) = _factored(a[:n]), _factored(b[:n])
    if _all_rational(a, b):
        return [c * r * s for c in padded(_times(_poly(a), _poly(b), n).coeffs(), n)]
    limits.check("terms", len(a) * len(b) // 2, _WHAT)
    pairs = (range(max(k + 1 - len(b), 0), min(k + 1, len(a))) for k in range(n))
    return [total([a[j] * b[k - j] for j in js]) * r * s for k, js in enumerate(pairs)]


def raised(a: Series, m: int, n: int) -> list[Scalar]:
    """The first n coefficients of ``a ** m``, for m ≥ 1."""
    result = padded(a, n)
    for bit in bin(m)[3:]:
        result = multiplied(result, result, n)
        result = multiplied(result, a, n) if bit == "1" else result
    return result


def divided(a: Series, b: Series, n: int) -> list[Scalar]:
    """The first n coefficients of ``a / b``, where b does not start with 0."""
    if _all_rational(a, b):
        limits.check_bits(_growth(b) * n, _WHAT, n)
        below, inverse, known = _poly(b), fmpq_poly([1 / fmpq(b[0])]), 1
        while known < n:  # Newton's step doubles the number of right coefficients
            known = min(2 * known, n)
            inverse = _times(inverse, 2 - _times(below, inverse, known), known)
        return padded(_times(_poly(a), inverse, n).coeffs(), n)
    found: list[Scalar] = []
    limits.check("terms", n * n, _WHAT)
    for c in padded(a, n):
        earlier = total(list(map(mul, b[1:], reversed(found))))
        found.append(tidy(divide(c - earlier, b[0])))
    return found


def coefficient(a: Series, b: Series, k: int) -> Scalar:
    """Coefficient k of ``a / b`` alone. Bostan and Mori's step halves k.

    >>> coefficient([0, 1], [1, -1, -1], 50)
    12586269025
    """
    if not _all_rational(a, b):
        return divided(a, b, k + 1)[k]
    limits.check_bits(_growth(b) * k, _WHAT, len(b) ** 2)
    while k:
        mirror = _poly([-c if j % 2 else c for j, c in enumerate(b)])
        n = min(k + 1, len(a) + 2 * len(b))
        a, b = (_times(_poly(c), mirror, n).coeffs()[start::2] for c, start in ((a, k % 2), (b, 0)))
        k //= 2
    return divide(a[0], b[0]) if a else ZERO


def composed(a: Series, c: Scalar, d: Scalar) -> list[Scalar]:
    """The polynomial ``a(c + d z)``."""
    n = len(a)
    if _all_rational(a, [c, d]):
        limits.check_bits(n * (bit_size(c) + bit_size(d)), _WHAT, n)
        return padded(_poly(a)(fmpq_poly([c, d])).coeffs(), n)
    limits.check("terms", n * n // 2, _WHAT)
    cs, ds = ([ONE, *accumulate([w] * (n - 1), mul)] for w in (c, d))
    return [total([a[k] * choose(k, j) * cs[k - j] for k in range(j, n)]) * ds[j] for j in range(n)]


def from_ratios(ratio: Callable[[int], Scalar], n: int) -> list[Scalar]:
    """The first n of ``1, ratio(0), ratio(0) ratio(1), ...``."""
    _check_ratios(ratio(n), n, n // 2)
    return list(accumulate(map(ratio, range(n - 1)), mul, initial=ONE))


def sum_from_ratios(ratio: Callable[[int], Scalar], n: int) -> Scalar:
    """The sum of ``from_ratios``. Rationals are added by halves, and reduced once."""
    if n < 2 or not _all_rational([ratio(0), ratio(n)]):
        return total(from_ratios(ratio, n))
    _check_ratios(ratio(n), n, 1)
    runs = [(r.numerator, r.denominator, r.numerator) for r in map(ratio, range(n - 1))]
    _, below, above = fold(lambda x, y: (x[0] * y[0], x[1] * y[1], x[2] * y[1] + x[0] * y[2]), runs)
    return 1 + fmpq(above, below)


def determinant(rows: Sequence[Entries]) -> list[Scalar]:
    """The polynomial ``det(1 - z A)``, for a square matrix of rationals."""
    limits.check("entries", 10 * len(rows) ** 2, "the generating function of this chain")
    matrix = fmpq_mat([[row.get(j, ZERO) for j in range(len(rows))] for row in rows])
    return list(fmpq_poly(matrix.charpoly().coeffs()[::-1]).coeffs())


def _all_rational(*several: Series) -> bool:
    return all(is_rational(c) for a in several for c in a)


def _factored(a: Series) -> tuple[Scalar, Series]:
    """A factor of every coefficient, such as exp(-2), and what it leaves."""
    if _all_rational(a):
        return ONE, a
    Tally(_WHAT).add(a)
    shared = shared_factor([c for c in a if c])
    return shared, [divide(c, shared) for c in a]


def _poly(a: Series) -> fmpq_poly:
    vector = Vector.of(dict(enumerate(map(fmpq, a))), common=True)
    return fmpq_poly([vector.entries.get(k, ZERO) for k in range(len(a))], vector.divisor)


def _times(a: fmpq_poly, b: fmpq_poly, n: int) -> fmpq_poly:
    bits = sum(max(p.numer().height_bits(), p.denom().bit_length()) for p in (a, b))
    limits.check_bits(bits // 2, _WHAT, 2 * min(n, len(a) + len(b)))
    return a.mul_low(b, n)


def _growth(b: Series) -> int:
    """About the bits by which each coefficient of ``1 / b`` is longer than the last."""
    return max((-(-bit_size(divide(c, b[0])) // j) for j, c in enumerate(b) if j), default=0)


def _check_ratios(last: Scalar, n: int, kept: int) -> None:
    if is_rational(last):
        limits.check("outcomes", n, _WHAT)
        limits.check_bits(n * max(bit_size(last), n.bit_length()), _WHAT, kept)
    else:
        limits.check("degree", n, _WHAT)
