"""Where scalars that were divided by are zero: their numerators and factors."""

from __future__ import annotations

from exactprob.weights.numbers.integers import ONE, RATIONAL, Scalar
from exactprob.weights.scalars.cancelling import common_content
from exactprob.weights.scalars.operations import divide, is_constant, is_rational
from exactprob.weights.scalars.power_forms import PowerForm, power_product, quotient
from exactprob.weights.scalars.rational_functions import (
    RationalFunction,
    content,
    polynomial_gcd,
    primitive,
)


def numerator(w: Scalar) -> Scalar:
    """A scalar without a denominator that is zero just where ``w`` is."""
    return w if isinstance(w, RATIONAL) else w.top


def plain_numerator(w: Scalar) -> Scalar:
    """The numerator without its constant factor, as a condition shows it."""
    if type(w) is RationalFunction and not w.num.is_constant():
        return RationalFunction(w.ring, primitive(w.num)[1])
    if type(w) is PowerForm and len(w.num) > 1:
        scale = content([c for c in w.num.values() if is_rational(c)] or [ONE])
        return PowerForm(w.num) * (1 / scale)
    return w


def vanishes_with(w: Scalar, divisor: Scalar) -> bool:
    """Whether ``w`` is a multiple of a divisor, so that it is zero wherever that is."""
    if is_constant(w):
        return False
    ratio = divide(numerator(w), numerator(divisor))
    return is_constant(ratio) or (type(ratio) is RationalFunction and ratio.den is None)


def alike(a: Scalar, b: Scalar) -> bool:
    """A quick test for two polynomials that differ by a constant factor."""
    both = type(a) is type(b) is RationalFunction
    return both and len(a.num) == len(b.num) and isinstance(divide(a, b), RATIONAL)


def without(w: Scalar, others: list[Scalar]) -> Scalar:
    """A polynomial without the factors that it shares with others, found without factoring."""
    for other in others:
        while not isinstance(shared := polynomial_gcd(w, other), RATIONAL):
            w = divide(w, shared)
    return w


def vanishing_factors(w: Scalar) -> list[Scalar]:
    """Scalars of which one is zero just where ``w`` is."""
    if type(w) is not PowerForm:
        return [] if isinstance(w, RATIONAL) else [f for f, k in w.factors()[1] if k > 0]
    first, *others = w.num
    shared = [(b, e) for b, e in first.powers.items() if all(m.powers.get(b) == e for m in others)]
    powers = [power_product(ONE, {base: e}) for base, e in shared]
    common = common_content(list(w.num.values())) if others else w.num[first]
    rest = divide(quotient(w.num), power_product(common, dict(shared)))
    return [f for f in (*vanishing_factors(common), *powers, rest) if not is_constant(f)]


def bounds_symbols(w: Scalar) -> bool:
    """Whether ``w >= 0`` is a fact that ``regions`` can use."""
    return type(w) is RationalFunction and len(w.num) <= 100


def denominator(w: object) -> Scalar | None:
    """The one denominator that a scalar is written with, if it is of a kind that has one."""
    return w.bottom if type(w) is RationalFunction else None
