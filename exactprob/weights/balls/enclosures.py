"""Balls around constant sympy expressions. sympy's own ``evalf`` guarantees no digit."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import reduce

import sympy
from flint import acb, arb
from sympy import Expr

from exactprob.errors import WeightError
from exactprob.weights.balls.precision import precision
from exactprob.weights.balls.special import Special
from exactprob.weights.caches import cached

_MOST_TERMS = 2000
_MOST_DEGREE = 50


def _real(z: acb) -> arb:
    return z.real if z.imag.is_zero() else arb.nan()


def _polygamma(n: arb, x: arb) -> arb:
    return _real(acb(x).polygamma(acb(n))) if n.is_integer() and n >= 0 else arb.nan()


def _zeta(s: arb, a: arb | None = None) -> arb:
    return s.zeta() if a is None else _real(acb(s).zeta(acb(a)))


def _harmonic(n: arb, order: arb | None = None) -> arb:
    if order is None or order == 1:
        return (n + 1).digamma() + arb.const_euler()
    return _zeta(order) - _zeta(order, n + 1)


def _beta_integral(a: arb, b: arb, start: arb, stop: arb, regularized: bool = False) -> arb:
    return stop.beta_lower(a, b, regularized) - start.beta_lower(a, b, regularized)


# By the name of sympy's class. Where the arguments are outside the real domain, the ball is NaN.
_ALIKE: dict[str, Callable[..., arb]] = {
    name: getattr(arb, name.lower())
    for name in (  # noqa: SIM905
        "exp log sin cos tan cot sec csc sinc asin acos atan atan2 sinh cosh tanh coth sech csch "
        "asinh acosh atanh erf erfc erfi erfinv erfcinv gamma digamma floor Ei Si Ci Shi Chi li Pi"
    ).split()
}
_FUNCTIONS: dict[str, Callable[..., arb]] = {
    **_ALIKE,
    "Add": lambda *terms: sum(terms, arb()),
    "Mul": lambda *factors: math.prod(factors, start=arb(1)),
    "Pow": pow,
    "Abs": abs,
    "Max": lambda *xs: reduce(arb.max, xs),
    "Min": lambda *xs: reduce(arb.min, xs),
    "sign": arb.sgn,
    "ceiling": arb.ceil,
    "frac": lambda x: x - x.floor(),
    "Mod": lambda x, y: x - y * (x / y).floor(),
    "Exp1": arb.const_e,
    "EulerGamma": arb.const_euler,
    "Catalan": arb.const_catalan,
    "GoldenRatio": lambda: (1 + arb(5).sqrt()) / 2,
    "acot": lambda x: (1 / x).atan(),
    "asec": lambda x: (1 / x).acos(),
    "acsc": lambda x: (1 / x).asin(),
    "acoth": lambda x: (1 / x).atanh(),
    "LambertW": lambda x, k=0: x.lambertw(-1 if k == -1 else 0) if k in (0, -1) else arb.nan(),
    "loggamma": arb.lgamma,
    "factorial": lambda x: (x + 1).gamma(),
    "binomial": lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
    "RisingFactorial": lambda x, k: (x + k).gamma() * x.rgamma(),
    "FallingFactorial": lambda x, k: (x + 1).gamma() * (x - k + 1).rgamma(),
    "beta": lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(),
    "betainc": _beta_integral,
    "betainc_regularized": lambda *args: _beta_integral(*args, True),  # type: ignore[call-arg]
    "lowergamma": lambda s, x: x.gamma_lower(s),
    "uppergamma": lambda s, x: x.gamma_upper(s),
    "expint": lambda s, x: x.expint(s),
    "polylog": lambda s, x: x.polylog(s),
    "besselj": lambda n, x: x.bessel_j(n),
    "bessely": lambda n, x: x.bessel_y(n),
    "besseli": lambda n, x: x.bessel_i(n),
    "besselk": lambda n, x: x.bessel_k(n),
    "airyai": arb.airy_ai,
    "airybi": arb.airy_bi,
    "fresnels": arb.fresnel_s,
    "fresnelc": arb.fresnel_c,
    "polygamma": _polygamma,
    "harmonic": _harmonic,
    "zeta": _zeta,
}


def enclosure(e: Expr, at: Mapping[Expr, arb] | None = None) -> arb:
    """A ball around a constant, at flint's working precision. Bound variables are ``at`` balls."""
    if e.is_Rational:
        return arb(e.p) / arb(e.q)  # an fmpq would take a gcd, which is slow for long numbers
    if at and e in at:
        return at[e]
    if isinstance(e, sympy.log) and len(e.args) == 2:
        return enclosure(e.args[0], at).log() / enclosure(e.args[1], at).log()
    if isinstance(e, sympy.log) and e.args[0].is_Add and sympy.S.One in e.args[0].args:
        return enclosure(e.args[0] - 1, at).log1p()
    if isinstance(e, Special):
        return e.ball(*(enclosure(arg, at) for arg in e.args))
    kind = e.func
    if kind.__name__ in _FUNCTIONS and str(kind.__module__).startswith("sympy."):
        return _FUNCTIONS[kind.__name__](*(enclosure(arg, at) for arg in e.args))
    ranged = isinstance(e, (sympy.Sum, sympy.Product, sympy.Integral))
    if ranged and not at and len(e.limits) == 1 and len(e.limits[0]) == 3:
        found = _ranged(e, *e.limits[0])
        if found is not None:
            return found
    raise WeightError(
        f"no digit of this {kind.__name__} can be guaranteed: give it in closed form, "
        "as sympy's .doit() may, or give a decimal that you accept for it"
    )


def _ranged(e: Expr, k: Expr, start: Expr, stop: Expr) -> arb | None:
    """A short sum or product term by term, or the integral of a short polynomial."""
    if isinstance(e, sympy.Integral):
        powers = (power.exp for power in e.function.atoms(sympy.Pow) if power.has(k))
        if not e.function.is_polynomial(k) or math.prod(powers) > _MOST_DEGREE:
            return None
        primitive = e.function.as_poly(k).integrate().as_expr()
        low, high = (enclosure(primitive, {k: enclosure(end)}) for end in (start, stop))
        return high - low
    if not (start.is_Integer and stop.is_Integer and 0 <= stop - start < _MOST_TERMS):
        return None
    terms = [enclosure(e.function, {k: arb(i)}) for i in range(start, stop + 1)]
    return _FUNCTIONS["Add" if isinstance(e, sympy.Sum) else "Mul"](*terms)


def delicate_parts(e: Expr) -> set[Expr]:
    """The constants in an expression that lose so many digits that ``evalf`` may misjudge them."""
    parts = e.atoms(sympy.Function, sympy.Sum, sympy.Product, sympy.Integral)
    return {part for part in parts if not part.free_symbols and _is_delicate(part)}


def loses_digits(e: Expr) -> bool:
    """Whether the terms of a constant cancel too far for ``evalf`` to be sure of following."""
    if e.free_symbols:
        return False
    with precision(256):
        return bool(enclosure(e).rel_accuracy_bits() < 128)


@cached(4096)
def _is_delicate(e: Expr) -> bool:
    try:
        with precision(64):
            plain = enclosure(e.args[0]).log() if isinstance(e, sympy.log) else enclosure(e)
    except WeightError:
        return True
    return plain.rel_accuracy_bits() < 32 or any(map(_is_delicate, e.args))
