"""Sympy expressions and Python numbers as scalars, with values put in for symbols."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr, Symbol
from sympy.core.function import Application, AppliedUndef

from exactprob.errors import SymbolClashError, WeightError, ZeroProbabilityError
from exactprob.weights.balls import scientific, sign
from exactprob.weights.conditions import NONNEGATIVE, NONZERO, Ledger
from exactprob.weights.exponentiation import power
from exactprob.weights.integers import (
    ONE,
    RATIONAL,
    Scalar,
    bit_size,
    is_integer,
    parse_integer,
    prime_powers,
    product,
)
from exactprob.weights.limits import limits
from exactprob.weights.monomials import EULER, linear_parts
from exactprob.weights.numbers import decimal_value, exact_float, exact_number
from exactprob.weights.power_forms import power_product, written_out
from exactprob.weights.rational_functions import RationalFunction, generator
from exactprob.weights.scalars import AbstractScalar, divide, is_constant, total
from exactprob.weights.writing import LongExponent, to_display, to_sympy

# sympy computes these at any argument without writing out a long number.
_TAME = (sympy.log, sympy.Abs, sympy.Max, sympy.Min, sympy.sign, sympy.atan, sympy.tanh, sympy.erf)
_FACTORIALS = (sympy.factorial, sympy.gamma, sympy.binomial, sympy.rf, sympy.ff, sympy.beta)


class Evaluator:
    """Builds scalars, noting in a ledger each symbol met and each assumption made."""

    def __init__(self, ledger: Ledger, values: Mapping[Symbol, Scalar] | None = None) -> None:
        self.ledger = ledger
        self.values = values or {}

    def value(self, value: Any) -> Scalar:
        """The scalar for a number or a sympy expression."""
        if isinstance(value, Expr):
            return self.expression(value)
        if isinstance(value, AbstractScalar):
            return value
        number = exact_number(value)
        if number is None:
            raise WeightError(
                f"{value!r:.80} is not a weight: give a number, text such as '1/3' or '1-p', "
                "or a sympy expression"
            )
        return number

    def expression(self, e: Expr, depth: int = 0) -> Scalar:
        """The scalar for a sympy expression."""
        if e.is_Rational:
            return fmpq(e.p, e.q)
        if e.is_Symbol:
            return self.symbol(e)
        if e.is_Float:
            return _float(e)
        if e is sympy.E:
            return self.exponential(ONE)
        limits.check("nesting", depth, "this expression")
        if isinstance(e, sympy.Piecewise) and (divisors := _assumed_nonzero(e)):
            for divisor in divisors:
                self.divisor(self.expression(divisor, depth + 1))
            return self.expression(e.args[0].expr, depth + 1)
        if not (e.is_Add or e.is_Mul or e.is_Pow or isinstance(e, Application)):
            return self._opaque(e)
        if not all(isinstance(arg, Expr) for arg in e.args):
            return self._opaque(e)
        args = [self.expression(arg, depth + 1) for arg in e.args]
        if e.is_Add or e.is_Mul:
            return total(args) if e.is_Add else product(args)
        return self.raised(*args) if e.is_Pow else self.call(e.func, args)

    def symbol(self, symbol: Symbol) -> Scalar:
        """A symbol, or the value given for it."""
        if type(symbol) is LongExponent:
            return fmpq(parse_integer(symbol.name))
        if symbol in self.values:
            return self.values[symbol]
        if any(symbol.name == given.name for given in self.values):
            raise SymbolClashError(symbol.name)
        if not symbol.is_commutative or symbol.is_real is False:
            raise WeightError(f"the symbol {symbol} is declared not to be a real number")
        self.ledger.meet([symbol])
        return generator(symbol)

    def quotient(self, a: Scalar, b: Scalar) -> Scalar:
        """``a / b``, assuming that b is not zero."""
        return divide(a, self.divisor(b))

    def divisor(self, b: Scalar) -> Scalar:
        """``b``, assumed not to be zero."""
        if self.ledger.assume(NONZERO, b):
            return b
        if self.values:
            raise ZeroProbabilityError("these values make a divisor zero: choose others")
        raise WeightError("a weight divides by zero, so it is not a finite number")

    def raised(self, base: Scalar, exponent: Scalar) -> Scalar:
        """``base ** exponent``, assuming that base ≥ 0 unless the exponent is an integer."""
        if isinstance(exponent, RATIONAL) and exponent < 0:
            self.divisor(base)
        if is_integer(exponent) or self.ledger.assume(NONNEGATIVE, base):
            return power(base, exponent, self.ledger)
        if is_constant(exponent):
            raise WeightError(
                f"({to_display(base)})**({to_display(exponent)}) is not a real number: "
                "only whole powers of a negative number are"
            )
        return generator(sympy.Pow(to_sympy(base), to_sympy(exponent), evaluate=False))

    def exponential(self, exponent: Scalar) -> Scalar:
        """``e ** exponent``."""
        exponent, factors = written_out(exponent), []
        for part, c in linear_parts(exponent).items():
            inner = to_sympy(part) if type(part) is RationalFunction else None
            if isinstance(inner, sympy.log) and is_constant(part):
                factors.append(self.raised(self.expression(inner.args[0]), c))
                exponent = exponent - part * c
        return product([*factors, power_product(ONE, {EULER: exponent})])

    def call(self, function: Callable[..., Expr], args: Sequence[Scalar]) -> Scalar:
        """A sympy function of scalars."""
        if function is sympy.exp:
            return self.exponential(*args)
        if function is sympy.log and len(args) == 1 and isinstance(args[0], RATIONAL):
            return _logarithm(fmpq(args[0]))
        if function not in _TAME:
            for arg in args:
                _check_argument(function, arg, all(map(is_constant, args)))
        result = function(*map(to_sympy, args))
        if result.func == function:
            return self._atom(result)
        return Evaluator(self.ledger).expression(result)

    def _opaque(self, e: Expr) -> Scalar:
        exact = e.xreplace({f: to_sympy(_float(f)) for f in e.atoms(sympy.Float)})
        given = {s: to_sympy(self.symbol(s)) for s in exact.free_symbols}
        changed = {s: value for s, value in given.items() if s != value}
        if changed:
            return Evaluator(self.ledger).expression(exact.subs(changed, simultaneous=True).doit())
        return self._atom(exact)

    def _atom(self, e: Expr) -> Scalar:
        if e is sympy.nan or e.is_finite is False or e.is_extended_real is False:
            raise WeightError(f"{e} is not a finite real number: give a weight such as 1/2")
        if not e.is_commutative or (not e.free_symbols and e.has(AppliedUndef)):
            raise WeightError(f"{e} has no numerical value: use a symbol for an unknown number")
        self.ledger.meet(e.free_symbols)
        return generator(e)

    def substituted(self, w: Scalar) -> Scalar:
        """A scalar with this evaluator's values put in, all at once."""
        if isinstance(w, RATIONAL):
            return w
        if type(w) is not RationalFunction:
            return self.expression(to_display(w))
        used = set(w.generators())
        point = [self.expression(g) if g in used else ONE for g in w.ring.generators]
        if all(isinstance(x, RATIONAL) for x in point):
            limits.check_bits(w.degree * max(map(bit_size, point)), "the substituted value")
            above, below = (p(*map(fmpq, point)) if p else ONE for p in (w.num, w.den))
        else:
            above, below = (self._polynomial(p, point) if p else ONE for p in (w.num, w.den))
        return self.quotient(above, below)

    def _polynomial(self, p: Any, point: list[Scalar]) -> Scalar:
        powers: dict[tuple[int, int], Scalar] = {}
        terms = []
        for exponents, coefficient in p.terms():
            used = [(i, int(n)) for i, n in enumerate(exponents) if n]
            for i, n in used:
                if (i, n) not in powers:
                    powers[i, n] = power(point[i], fmpq(n), self.ledger)
            terms.append(product([coefficient, *(powers[key] for key in used)]))
        return total(terms)


def _assumed_nonzero(e: sympy.Piecewise) -> list[Expr]:
    """What must not be zero, if ``e`` is one formula that has no value elsewhere."""
    (_, condition), *others = e.args
    parts = sympy.And.make_args(condition)
    if any(other.expr is not sympy.nan for other in others):
        return []
    if not all(isinstance(part, sympy.Ne) for part in parts):
        return []
    return [part.lhs - part.rhs for part in sympy.ordered(parts)]


def _float(value: sympy.Float) -> Scalar:
    """A sympy Float of double precision follows the rule for floats; a longer one was typed."""
    return exact_float(float(value)) if value._prec <= 53 else decimal_value(str(value))


def _logarithm(r: fmpq) -> Scalar:
    """The logarithm of a rational, over the logarithms of primes."""
    if r <= 0:
        raise WeightError(f"log({r}) is not a finite real number")
    above, below = (
        total([k * generator(sympy.log(base)) for base, k in prime_powers(int(n))])
        for n in (r.p, r.q)
    )
    return above - below


def _check_argument(function: Any, arg: Scalar, numeric: bool) -> None:
    if not is_constant(arg) or not sign(arg):
        return
    places = max(scientific(arg, 1)[1], 0)
    what = f"{function.__name__} of so large a number"
    limits.check("degree", places, what)
    size = abs(int(arg.numerator // arg.denominator)) if isinstance(arg, RATIONAL) else 10**places
    if function in _FACTORIALS and numeric:
        limits.check("digits", 10 * size * places, what)
    elif function.__module__.split(".")[2:3] != ["elementary"]:
        limits.check("degree", 50 * size, what)  # sympy's work grows with the argument
