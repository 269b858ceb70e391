"""For each row of integers over a divisor, the product of its entries to whole counts."""

from __future__ import annotations

from operator import index, mul

from flint import fmpq, fmpz

from exactprob.progress import progress
from exactprob.weights.limits import limits
from exactprob.weights.linear.grids import Grid
from exactprob.weights.linear.vectors import SMOOTH, Vector
from exactprob.weights.numbers.integers import ZERO, Scalar, common_multiple, shared_with
from exactprob.weights.scalars.exponentiation import power_of_numbers
from exactprob.weights.scalars.normal_forms import EXPANDED_BITS

_COMMON_DIVISORS = 5000  # with more distinct divisors, rows stay separate fractions
_CANCELLED_BITS = 20_000  # over a longer common denominator, it pays to cancel each row first


def whole_powers(
    grid: Grid, all_divisors: list[fmpz], counts: dict[int, int], largest: fmpz
) -> Vector:
    """The products, written out if they fit. ``largest`` bounds the entries and the divisors."""
    size, rows = sum(counts.values()), grid.rows_with(counts)
    divisors = list(map(all_divisors.__getitem__, rows))
    distinct = set(divisors)
    row_bits = bits = size * largest.bit_length()
    common = ZERO
    if row_bits <= EXPANDED_BITS and len(distinct) < _COMMON_DIVISORS:
        common = common_multiple(distinct)
        bits = max(bits, size * common.bit_length())
    # Written out, the numbers must leave room within the limits for the steps that follow.
    if (
        row_bits > EXPANDED_BITS
        or bits > 2 * limits.digits
        or bits * len(rows) > 2 * limits.total_digits
    ):
        powers = (
            power_of_numbers([(d, -size), *((grid.rows[i][j], n) for j, n in counts.items())])
            for i, d in zip(rows, divisors, strict=True)
        )
        return Vector.of(dict(zip(rows, powers, strict=True)))
    products, smooth = grid.powers(rows, counts), index(largest) if largest < SMOOTH else 0
    if not common:
        fractions = (fmpq(n, d**size) for n, d in zip(products, divisors, strict=True))
        return Vector.of(dict(zip(rows, fractions, strict=True)))
    if smooth and bits > max(_CANCELLED_BITS, 4 * row_bits):
        products, whole = _cancelled(products, divisors, size, common, int(grid.largest))
    else:
        whole = common**size
        if len(distinct) > 1:
            scales = {d: (common // d) ** size for d in distinct}
            products = list(map(mul, products, map(scales.__getitem__, divisors)))
    return Vector(dict(zip(rows, products, strict=True)), whole, True, smooth)


def _cancelled(
    products: list[fmpz], divisors: list[fmpz], size: int, common: fmpz, smooth: int
) -> tuple[list[Scalar], fmpz]:
    """Each product over its divisor to the ``size``, over their least common denominator.

    Primes above ``smooth`` occur in no product, so their share of it needs no long gcd.
    """
    rough = common // shared_with(common, (), smooth)
    fractions = [fmpq(n, d**size) for n, d in zip(products, divisors, strict=True)]
    rests = (f.q // d.gcd(rough) ** size for f, d in zip(fractions, divisors, strict=True))
    whole = rough**size * common_multiple(rests)
    return [f.p * (whole // f.q) for f in progress(fractions, "likelihoods")], whole
