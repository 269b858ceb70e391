"""Powers of the roots of a polynomial, as sympy functions of the exponent n.

They print as the formula that ``.doit()`` gives. At a whole n they are computed from the
coefficients, so that no root, cosine or imaginary number is left to simplify.
"""

from __future__ import annotations

from math import gcd
from typing import Any

import sympy
from sympy import Add, Dummy, Expr, S, acos, cos, pi, sin, sqrt
from sympy.printing.precedence import PRECEDENCE

from exactprob.weights.balls.special import Special, float_digits
from exactprob.weights.caches import cached
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE, ZERO, Scalar, bit_size
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.expressions.to_sympy import to_display, to_sympy
from exactprob.weights.scalars.formulas.formula import normal
from exactprob.weights.scalars.normal_forms import normal_total
from exactprob.weights.scalars.operations import is_rational

Monic = list[Scalar]  # the coefficients from the constant up, without the leading 1

_ROOT = Dummy("z")


def _remainder(n: int, f: Monic) -> list[Scalar]:
    """``z**n`` modulo f, by repeated squaring."""
    limits.check_bits(n * max(bit_size(c) if is_rational(c) else 1 for c in f) // len(f), "a power")
    rest: list[Scalar] = [ONE]
    for bit in bin(n)[2:]:
        square = [ZERO] * (2 * len(rest) - 1 + int(bit))
        for i, a in enumerate(rest):
            for j, b in enumerate(rest, i + int(bit)):
                square[j] += a * b
        while len(square) > len(f):
            top = square.pop()
            for j, c in enumerate(f, len(square) - len(f)):
                square[j] -= top * c
        rest = square
    return rest


def continued(f: Monic, first: list[Scalar], n: int) -> Scalar:
    """Term n of the sequence that starts so, and has the recurrence whose polynomial is f."""
    return normal_total([c * w for c, w in zip(_remainder(n, f), first, strict=False)])


class RootPowers(Special):
    """A sequence in its first argument, with the recurrence of the ``Monic`` that follows."""

    @staticmethod
    def first(f: Monic) -> list[Scalar]:
        """The first terms, one for each root."""
        raise NotImplementedError

    @staticmethod
    def formula(n: Expr, *f: Expr) -> Expr:
        """The closed form."""
        raise NotImplementedError

    @classmethod
    def eval(cls, n: Expr, *f: Expr) -> Expr | None:
        """The value at a number, and sympy's own formula where that is as exact."""
        if n.is_number and (floats := sympy.Tuple(n, *f).atoms(sympy.Float)):
            return cls.formula(n, *f).evalf(float_digits(floats), chop=True)
        if n.is_number and not (n.is_Integer and n >= 0):
            return S.NaN
        if n.is_number and len(f) == 1:  # a power that is long stays a power
            read = Evaluator(Ledger())
            return to_display(read.raised(-read.expression(f[0]), ONE * int(n)))
        if n.is_number:
            monic = [normal(Evaluator(Ledger()).expression(c)) for c in f]
            return to_sympy(continued(monic, cls.first(monic), int(n)))
        if not all(c.is_Rational for c in f):
            return None
        turns = len(f) == 2 and f[0] > 0 and f[1] ** 2 / f[0] in (0, 1, 2, 3)  # by 30° or 45°
        return cls.formula(n, *f) if len(f) == 1 or turns else None

    def doit(self, *_: Any, **__: Any) -> Expr:
        """The closed form, in sympy's own functions."""
        return _closed_form(self)

    _eval_expand_basic = _eval_simplify = doit

    def _eval_derivative(self, symbol: Expr) -> Expr:
        return self.doit().diff(symbol)

    def exported(self) -> Expr:
        """One root's power is a plain power. As a weight, that would assume the root to be ≥ 0."""
        return self.doit() if len(self.args) == 2 else self

    @property
    def precedence(self) -> int:
        """Text brackets the closed form as it does a sum, unless that is one power."""
        return int(PRECEDENCE["Pow" if len(self.args) == 2 else "Add"])

    def _sympystr(self, printer: Any) -> Any:
        return printer._print(self.doit())

    _pythoncode = _numpycode = _mpmathcode = _lambdacode = _sympystr

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        tex = printer._print(self.doit())
        tex = rf"\bigl({tex}\bigr)" if exp or self.doit().is_Add else tex
        return f"{tex}^{{{exp}}}" if exp else str(tex)


class PowerSum(RootPowers):
    """The sum of the n-th powers of the roots.

    >>> n = sympy.Symbol("n")
    >>> PowerSum(n, -1, -1), PowerSum(10, -1, -1)
    ((1/2 - sqrt(5)/2)**n + (1/2 + sqrt(5)/2)**n, 123)
    """

    @staticmethod
    def first(f: Monic) -> list[Scalar]:
        """Newton's identities."""
        sums = [ONE * len(f)]
        for k in range(1, len(f)):
            sums.append(-normal_total([k * f[-k], *(f[-i] * sums[k - i] for i in range(1, k))]))
        return sums

    @staticmethod
    def formula(n: Expr, *f: Expr) -> Expr:
        if len(f) == 1:
            return (-f[0]) ** n
        if len(f) == 2:
            middle, square = -f[1] / 2, _spread(*f)
            if _is_negative(square):
                return 2 * sqrt(f[0]) ** n * cos(n * acos(middle / sqrt(f[0])))
            return (middle + sqrt(square)) ** n + (middle - sqrt(square)) ** n
        whole = sympy.Poly([1, *reversed(f)], _ROOT)
        if whole.domain.is_ZZ and whole.is_cyclotomic:
            k = next(k for k in range(3, len(f) ** 2) if whole == sympy.cyclotomic_poly(k, _ROOT))
            return Add(*(cos(2 * pi * min(j, k - j) * n / k) for j in range(k) if gcd(j, k) == 1))
        return sympy.RootSum(whole, sympy.Lambda(_ROOT, _ROOT**n), auto=False)


class PowerGap(RootPowers):
    """``(a**n - b**n) / (a - b)`` for the two roots a and b of a quadratic."""

    @staticmethod
    def first(f: Monic) -> list[Scalar]:
        return [ZERO, ONE]

    @staticmethod
    def formula(n: Expr, *f: Expr) -> Expr:
        middle, square = -f[1] / 2, _spread(*f)
        if square.is_zero:
            return n * middle ** (n - 1) if middle else sympy.KroneckerDelta(n, 1)
        if _is_negative(square):
            return sqrt(f[0]) ** n * sin(n * acos(middle / sqrt(f[0]))) / sqrt(-square)
        return ((middle + sqrt(square)) ** n - (middle - sqrt(square)) ** n) / (2 * sqrt(square))


@cached(256)  # every entry of a chain's power has the same few
def _closed_form(powers: RootPowers) -> Expr:
    return powers.formula(*powers.args)


def _is_negative(e: Expr) -> bool:
    """Whether an expression that is not 0 is at most 0 at all real values of its symbols."""
    real = e.xreplace({symbol: Dummy(real=True) for symbol in e.free_symbols})
    return bool(real.is_nonpositive) and not real.is_zero


def _spread(constant: Expr, linear: Expr) -> Expr:
    """The square of half the distance between the roots of a quadratic."""
    return sympy.factor(linear**2 / 4 - constant)
