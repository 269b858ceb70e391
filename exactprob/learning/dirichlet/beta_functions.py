"""The cdf and the quantiles of a mixture of Beta distributions, as sympy functions.

After the chance or the level come ``a, b`` for one Beta, or ``a, b, weight`` for each of several.
Each evaluates to a closed form where it knows one, and otherwise stays, with guaranteed digits.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, TypeVar

import sympy
from sympy import Expr, Float, Rational, S, pi

from exactprob.errors import TooLargeError
from exactprob.progress import waiting
from exactprob.weights.balls import beta
from exactprob.weights.balls.digits import Ball, binary, sign
from exactprob.weights.balls.enclosures import loses_digits
from exactprob.weights.balls.special import Special, float_digits
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.linear.terms import Terms
from exactprob.weights.linear.two_colours import TwoColours
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, is_integer
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.operations import divide, is_constant, is_rational, total

T = TypeVar("T")
Mixture = Sequence[tuple[Scalar, Scalar, Expr]]  # long weights are slow to read, and seldom needed

_SHORT = 50  # the terms of a closed form with radicals, and the degree that is searched for roots
_LONGEST_SERIES = 2000  # the terms that are added up to one rational
_MOST_SHOWN = 4  # components
_SIMPLE = 10**12  # the largest denominator of a rational quantile that is looked for


def _triples(parameters: Sequence[T], one: T) -> list[tuple[T, T, T]]:
    full = [*parameters, one] if len(parameters) == 2 else parameters
    return list(zip(full[::3], full[1::3], full[2::3], strict=True))


def _is_no_count(c: Expr) -> bool:
    return bool(c.p <= 0 if c.is_Rational else c.is_number and c.is_positive is False)


class _OfMixture(Special):
    """A rising function of its first argument, from 0 at 0 to 1 at 1."""

    @classmethod
    def eval(cls, x: Expr, *parameters: Expr) -> Expr | None:
        """The closed form, unless it is too long, or so delicate that sympy may misjudge it."""
        given = sympy.Tuple(x, *parameters)
        if floats := given.atoms(Float):
            exact = cls(*given.xreplace({f: Rational(f) for f in floats}))
            return exact.evalf(float_digits(floats))
        if any(map(_is_no_count, (*given[1::3], *given[2::3]))):
            return S.NaN
        if isinstance(x, _OfMixture) and x.func is not cls and x.args[1:] == parameters:
            return x.args[0]
        read = Evaluator(Ledger())
        at, triples = read.expression(x), _triples(parameters, S.One)
        mixture = [(read.expression(a), read.expression(b), w) for a, b, w in triples]
        if is_constant(at) and (sign(at) <= 0 or sign(at - 1) >= 0):
            inside = cls is BetaCdf or at in (0, 1)
            return (S.One if sign(at) > 0 else S.Zero) if inside else S.NaN
        if x == S.Half and set(mixture) == {(b, a, w) for a, b, w in mixture}:
            return x
        try:
            closed = cls.closed_form(at, mixture, read)
        except TooLargeError:
            return None
        return None if closed is None or loses_digits(closed) else closed

    @classmethod
    def closed_form(cls, x: Scalar, mixture: Mixture, read: Evaluator) -> Expr | None:
        """The value inside the interval, in sympy's own functions."""
        raise NotImplementedError

    @waiting("finding digits")
    def _eval_evalf(self, prec: int) -> Float | None:
        if self.free_symbols:
            return None
        mantissa, exponent = binary(self, prec)
        return Float((0, mantissa, exponent, mantissa.bit_length()), precision=prec)

    def _written(self, printer: Any, summary: str) -> str:
        count = len(self.args) // 3
        shown = map(printer._print, self.args if count <= _MOST_SHOWN else self.args[:1])
        return ", ".join([*shown, summary % count] if count > _MOST_SHOWN else shown)

    def _sympystr(self, printer: Any) -> str:
        return f"{self.func.__name__}({self._written(printer, '<%d components>')})"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        inside = self._written(printer, r"\text{%d components}")
        tex = rf"\operatorname{{{self.func.__name__}}}\bigl({inside}\bigr)"
        return f"{tex}^{{{exp}}}" if exp else tex


class BetaCdf(_OfMixture):
    """The probability of a chance of at most x: the regularised incomplete beta function."""

    def ball(self, *args: Ball) -> Ball:
        return beta.cdf(args[0], _triples(args[1:], args[0] ** 0))

    @classmethod
    def closed_form(cls, x: Scalar, mixture: Mixture, read: Evaluator) -> Expr | None:
        if all(is_integer(a) and is_integer(b) for a, b, _ in mixture):
            short = (
                is_rational(x) or not is_constant(x) or all(a + b < _SHORT for a, b, _ in mixture)
            )
            return to_sympy(_binomial_tails(x, mixture, read)) if short else None
        if len(mixture) > _MOST_SHOWN:
            return None
        parts = [_one_cdf(x, a, b, read) for a, b, _ in mixture]
        if any(part is None for part in parts):
            return None
        weights = (read.expression(w) for _, _, w in mixture)
        return to_sympy(total([w * part for w, part in zip(weights, parts, strict=True)]))

    def _in_sympy(self) -> Expr:
        x, triples = self.args[0], _triples(self.args[1:], S.One)
        return sympy.Add(*(w * sympy.betainc_regularized(a, b, 0, x) for a, b, w in triples))

    def _eval_derivative(self, symbol: Expr) -> Expr:
        return self._in_sympy().diff(symbol).rewrite(sympy.gamma)

    def _numpycode(self, printer: Any) -> str:
        return f"({printer._print(self._in_sympy())})"


def _binomial_tails(x: Scalar, mixture: Mixture, read: Evaluator) -> Scalar:
    """A Beta(a, b) chance is at most x as often as a + b - 1 trials at x have a successes."""
    by_trials: dict[int, dict[int, Scalar]] = {}
    for a, b, w in mixture:
        weights = by_trials.setdefault(int(a + b) - 1, {})
        weights[int(a)] = weights.get(int(a), ZERO) + read.expression(w)
    odds = (x.denominator - x.numerator, x.numerator) if is_rational(x) else (1 - x, x)
    tails = []
    for n, weights in by_trials.items():
        successes, shares = Terms.of_law(TwoColours(*odds, n, 0)), Vector.of(weights)
        reached = accumulate(shares.entries.get(k, ZERO) for k in range(n + 1))
        tails.append(successes.times(Vector.of(dict(enumerate(reached)), shares.divisor)).total())
    return total(tails)


def _one_cdf(x: Scalar, a: Scalar, b: Scalar, read: Evaluator) -> Scalar | None:
    """A finite series if one pseudo-count is whole, and the arcsine law."""
    most = _LONGEST_SERIES if all(map(is_rational, (x, a, b))) else _SHORT
    if is_integer(b) and b <= most:
        steps = (divide((a + j - 1) * (1 - x), ONE * j) for j in range(1, int(b)))
        return read.raised(x, a) * total(list(accumulate(steps, lambda t, s: t * s, initial=ONE)))
    if is_integer(a) and a <= most:
        return 1 - _one_cdf(1 - x, b, a, read)  # type: ignore[operator]
    if 2 * a == 2 * b == 1:
        return read.expression(2 * sympy.asin(sympy.sqrt(to_sympy(x))) / pi)
    return None


class BetaQuantile(_OfMixture):
    """The chance at which ``BetaCdf`` is at a level."""

    def ball(self, *args: Ball) -> Ball:
        return beta.quantile(args[0], _triples(args[1:], args[0] ** 0))

    @classmethod
    def closed_form(cls, x: Scalar, mixture: Mixture, read: Evaluator) -> Expr | None:
        [(a, b, _), *others] = mixture
        if not others and b == 1:
            return to_sympy(read.raised(x, divide(ONE, a)))
        if not others and a == 1:
            return to_sympy(1 - read.raised(1 - x, divide(ONE, b)))
        if not others and 2 * a == 2 * b == 1:
            return sympy.sin(pi * to_sympy(x) / 2) ** 2
        whole = all(is_integer(a) and is_integer(b) and w.is_Rational for a, b, w in mixture)
        return _root(to_sympy(x), mixture) if whole and is_rational(x) else None


def _root(level: Expr, mixture: Mixture) -> Expr | None:
    """The quantile for a polynomial cdf, if it is a simple fraction or the root of a quadratic."""
    parameters = [c for a, b, w in mixture for c in (to_sympy(a), to_sympy(b), w)]
    if all(a + b < _SHORT for a, b, _ in mixture):
        x = sympy.Dummy()
        factors = sympy.Poly(BetaCdf(x, *parameters) - level, x).factor_list()[1]
        roots = (r for f, _ in factors if f.degree() < 3 or f.length() == 2 for r in sympy.roots(f))
        return next((r for r in roots if r.is_real and 0 < r < 1), None)
    mantissa, exponent = binary(BetaQuantile(level, *parameters, evaluate=False), 128)
    near = mantissa * Fraction(2) ** max(exponent, -1000)
    simple = near.limit_denominator(_SIMPLE)
    is_root = abs(simple - near) < 2**-120 and BetaCdf(simple, *parameters) == level
    return Rational(simple) if is_root else None
