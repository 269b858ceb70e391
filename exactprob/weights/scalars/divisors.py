"""Where scalars that were divided by are zero: their numerators and factors."""

from __future__ import annotations

from flint import fmpq

from exactprob.weights.numbers.integers import ONE, RATIONAL, Scalar
from exactprob.weights.scalars.cancelling import common_content
from exactprob.weights.scalars.formulas.formula import Formula, from_factors, shaped, small_normal
from exactprob.weights.scalars.formulas.nodes import factors_of
from exactprob.weights.scalars.formulas.shortening import shortest
from exactprob.weights.scalars.formulas.values import cheap_normal
from exactprob.weights.scalars.formulas.vanishing import denominators, has_powers, zero_with
from exactprob.weights.scalars.operations import divide, is_constant
from exactprob.weights.scalars.power_forms import PowerForm, power_product, quotient
from exactprob.weights.scalars.rational_functions import (
    RationalFunction,
    polynomial_gcd,
)

_MOST_TERMS = 20_000
_COMPARED_SIZE = 200


def normal_numerator(w: Scalar) -> Scalar | None:
    """The numerator of a scalar's normal form, or None if that is too long to look into."""
    form = cheap_normal(w.node, _MOST_TERMS) if type(w) is Formula else w
    return form if form is None or isinstance(form, RATIONAL) else form.top


def unscaled(w: Scalar) -> Scalar:
    """A formula without its positive constant factor."""
    w = shortest(shaped(w))
    return w * (1 / abs(w.coefficient)) if type(w) is Formula else w


def plain_numerator(w: Scalar) -> Scalar:
    """The numerator without its constant factor, as a condition shows it."""
    w = shortest(shaped(w))
    if type(w) is not Formula:
        return w
    above = {part: 1 for part, k in factors_of(w.node).items() if k > 0}
    return from_factors(fmpq(1), above) if above else w


def vanishes_with(w: Scalar, divisor: Scalar) -> bool:
    """Whether ``w`` is a multiple of a divisor, so that it is zero wherever that is."""
    if is_constant(w):
        return False
    if type(divisor) is Formula and zero_with(divisor, [w], lambda _: False, 2):
        return True
    if small_normal(w, _COMPARED_SIZE) is None or small_normal(divisor, _COMPARED_SIZE) is None:
        return False
    ratio = divide(normal_numerator(w), normal_numerator(divisor))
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


def denominators_of(w: object) -> list[Scalar]:
    """The factors that a formula is written over. Anything else has none that show."""
    written = shortest(w)
    return list(denominators(written)) if type(written) is Formula else []


def is_written_whole(w: object) -> bool:
    """Whether ``denominators_of`` gives all of them: no power or function can hold another."""
    return type(w) is Formula and not has_powers(w.node)
