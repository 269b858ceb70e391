"""The root of an integer that is too long for sympy, whose test for a prime would never end."""

from __future__ import annotations

from typing import Any

from flint import arb
from mpmath import mp
from sympy import Expr, Float, Pow, S

from exactprob.weights.balls.special import Special


class LongRoot(Special):
    """A positive integer to a rational power. It prints as that power."""

    is_positive = is_extended_positive = True

    def ball(self, *args: arb) -> arb:
        return args[0] ** args[1]

    def _eval_evalf(self, prec: int) -> Expr:
        base, exponent = self.args
        with mp.workprec(prec + 20):
            return Float(mp.root(base.p, exponent.q) ** exponent.p, precision=prec)

    def _eval_power(self, k: Expr) -> Expr | None:
        if not k.is_Rational:
            return None
        base, exponent = self.args
        whole, rest = divmod(exponent * k, 1)
        return base**whole * (LongRoot(base, rest) if rest else S.One)

    def _sympystr(self, printer: Any, **options: object) -> Any:
        text = printer._print(Pow(*self.args, evaluate=False))
        return f"({text})^{{{options['exp']}}}" if options.get("exp") else text

    _latex = _pythoncode = _numpycode = _mpmathcode = _lambdacode = _sympystr
