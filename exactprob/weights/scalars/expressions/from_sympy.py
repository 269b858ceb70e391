"""Sympy expressions and Python numbers as scalars, with values put in for symbols."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import sympy
from flint import fmpq
from sympy import Basic, Expr, KroneckerDelta, Symbol
from sympy.core.function import Application, AppliedUndef
from sympy.core.relational import Relational

from exactprob.errors import SymbolClashError, WeightError, ZeroProbabilityError
from exactprob.weights.balls.digits import floor, sign, whole_digits
from exactprob.weights.balls.enclosures import delicate_parts
from exactprob.weights.balls.special import Special
from exactprob.weights.conditions.ledger import NONNEGATIVE, NONZERO, Ledger
from exactprob.weights.limits import digits_in, limits
from exactprob.weights.numbers.integers import (
    ONE,
    RATIONAL,
    Scalar,
    bit_size,
    common_multiple,
    is_integer,
    parse_integer,
    prime_powers,
    product,
)
from exactprob.weights.numbers.literals import decimal_value, exact_float, exact_number
from exactprob.weights.scalars.exponentiation import power
from exactprob.weights.scalars.expressions.long_roots import LongRoot
from exactprob.weights.scalars.expressions.to_sympy import LongExponent, to_display, to_sympy
from exactprob.weights.scalars.formulas.formula import Formula, atom, multiply_all, normal, shaped
from exactprob.weights.scalars.formulas.nodes import Node, Op, evaluated
from exactprob.weights.scalars.formulas.shortening import shortest
from exactprob.weights.scalars.kinds import AbstractScalar
from exactprob.weights.scalars.monomials import EULER, linear_parts
from exactprob.weights.scalars.operations import as_number, divide, generators, is_constant, total
from exactprob.weights.scalars.power_forms import PowerForm, power_product, written_out
from exactprob.weights.scalars.rational_functions import RationalFunction
from exactprob.weights.scalars.signs import evident_sign

_LONG_BITS = 4096

# sympy computes these at any argument without writing out a long number.
_TAME = (sympy.log, sympy.Abs, sympy.Max, sympy.Min, sympy.sign, sympy.atan, sympy.tanh, sympy.erf)
_FACTORIALS = (sympy.factorial, sympy.gamma, sympy.binomial, sympy.rf, sympy.ff, sympy.beta)
# These have a real value at every real argument.
_TOTAL = (
    *(sympy.Abs, sympy.Max, sympy.Min, sympy.sign, sympy.floor, sympy.ceiling, sympy.erf),
    *(sympy.erfc, sympy.sin, sympy.cos, sympy.atan, sympy.sinh, sympy.cosh, sympy.tanh),
)
# Of numbers, sympy would decide these by evalf.
_DECIDED: dict[object, Callable[..., Scalar]] = {
    sympy.Abs: lambda x: x * sign(x),
    sympy.sign: lambda x: fmpq(sign(x)),
    sympy.Heaviside: lambda x, middle: (middle, ONE, fmpq())[sign(x)],
    sympy.floor: floor,
    sympy.ceiling: lambda x: -floor(-x),
    sympy.Max: lambda *xs: reduce(lambda a, b: a if sign(a - b) >= 0 else b, xs),
    sympy.Min: lambda *xs: reduce(lambda a, b: a if sign(a - b) <= 0 else b, xs),
}


class Evaluator:
    """Builds scalars, noting in a ledger each symbol met and each assumption made."""

    def __init__(self, ledger: Ledger, values: Mapping[Symbol, Scalar] | None = None) -> None:
        self.ledger = ledger
        self.values = values or {}
        self._read: dict[Expr, Scalar] = {}
        self._substituted: dict[Node, Scalar] = {}
        self._bits = 0  # in the long numbers that have been made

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
        if e not in self._read:  # the weights of a row mostly repeat their total
            self._read[e] = self._compound(e, depth)
        return self._read[e]

    def _compound(self, e: Expr, depth: int) -> Scalar:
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
            return self.added(args) if e.is_Add else self.multiplied(args)
        return self.raised(*args) if e.is_Pow or e.func is LongRoot else self.call(e.func, args)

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
        return atom(symbol)

    def counted(self, w: Scalar) -> Scalar:
        """``w``, unless it and the long numbers before it pass the limits together."""
        if isinstance(w, RATIONAL) and bit_size(w) > _LONG_BITS:
            self._bits += bit_size(w)
            limits.check(
                "total_digits", digits_in(self._bits), "reading these weights", so_far=True
            )
        return w

    def added(self, terms: Sequence[Scalar]) -> Scalar:
        """The sum, refused first if its denominator is too long."""
        if len(terms) > 2:
            common_multiple(w.denominator for w in terms if type(w) is fmpq)
        return total(terms)

    def multiplied(self, factors: Sequence[Scalar]) -> Scalar:
        """The product, refused first if it is too long."""
        if len(factors) > 2:
            limits.check_bits(sum(map(_height, factors)) // 2, "this product")  # half may cancel
        return (
            multiply_all(factors)
            if Formula in map(type, factors) and all(factors)
            else product(factors)
        )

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
        exponent = as_number(exponent) if is_constant(exponent) else exponent
        if is_constant(exponent) and sign(exponent) < 0:
            self.divisor(base)
        if is_integer(exponent) or self.ledger.assume(NONNEGATIVE, base):
            if not self.values and _may_divide_by_zero(base, exponent):
                self._defined(_unevaluated(sympy.Pow, [base, exponent]))
            return self.counted(power(base, exponent, self.ledger))
        if is_constant(exponent):
            raise WeightError(
                f"({to_display(base)})**({to_display(exponent)}) is not a real number: "
                "only whole powers of a negative number are"
            )
        self._defined(whole_only := _unevaluated(sympy.Pow, [base, exponent]))
        return atom(whole_only)

    def exponential(self, exponent: Scalar) -> Scalar:
        """``e ** exponent``."""
        exponent, factors = written_out(normal(exponent)), []
        for part, c in linear_parts(exponent).items():
            inner = to_sympy(part) if type(part) is RationalFunction else None
            if isinstance(inner, sympy.log):
                factors.append(self.raised(Evaluator(self.ledger).expression(inner.args[0]), c))
                exponent = exponent - part * c
        return product([*factors, shaped(power_product(ONE, {EULER: exponent}))])

    def call(self, function: Callable[..., Expr], args: Sequence[Scalar]) -> Scalar:
        """A sympy function of scalars."""
        args = list(map(shortest, args))
        if function is sympy.exp:
            return self.exponential(*args)
        if function is sympy.log and len(args) == 1 and isinstance(args[0], RATIONAL):
            return _logarithm(fmpq(args[0]))
        if function is sympy.log and len(args) == 2:
            return self.quotient(*(self.call(function, [arg]) for arg in args))
        numeric = all(map(is_constant, args))
        if numeric and function in _DECIDED:
            return _DECIDED[function](*args)
        special = isinstance(function, type) and issubclass(function, (Special, KroneckerDelta))
        if function not in _TAME and not special:
            for arg in args:
                _check_argument(function, arg, numeric, max(map(_height, args)))
        written = list(map(to_sympy, args))
        hidden = {e: sympy.Dummy(real=True) for arg in written for e in delicate_parts(arg)}
        result = function(*(arg.xreplace(hidden) for arg in written))
        if not (numeric or special or function in _TOTAL or isinstance(result, AppliedUndef)):
            self._defined(_unevaluated(function, args))
        if not self._within_domain(function, args):
            raise WeightError(f"{_unevaluated(function, args)} is not a finite real number")
        if result.func == function:
            return self._atom(_unevaluated(function, args) if hidden else result)
        values = {dummy: Evaluator(self.ledger).expression(e) for e, dummy in hidden.items()}
        return Evaluator(self.ledger, values).expression(result)

    def _defined(self, e: Expr) -> None:
        """Record that ``e`` has a value, which substituting checks even once ``e`` has cancelled.

        The fact atan(e)² + 1 ≥ 0 says so: it is evident, and can only fail for want of a value.
        """
        self.ledger.assume(NONNEGATIVE, atom(sympy.atan(e, evaluate=False)) ** 2 + 1)

    def recheck(self, fact: Scalar) -> bool:
        """If a fact only says that something has a value, check that with the values put in."""
        inner = list(generators(fact))
        if len(inner) != 1 or inner[0].func != sympy.atan or fact != atom(inner[0]) ** 2 + 1:
            return False
        e = inner[0].args[0]
        if e.is_Pow:
            Evaluator(self.ledger).raised(*map(self.expression, e.args))
        else:
            self.expression(e)
        return True

    def _within_domain(self, function: object, args: Sequence[Scalar]) -> bool:
        """Record the inequalities that a function needs, or say whether numbers meet them."""
        assume = self.ledger.assume
        if function is sympy.log:
            return assume(NONNEGATIVE, args[0]) and assume(NONZERO, args[0])
        if function in (sympy.asin, sympy.acos):
            return assume(NONNEGATIVE, 1 - args[0]) and assume(NONNEGATIVE, 1 + args[0])
        return True

    def _opaque(self, e: Expr) -> Scalar:
        exact = e.xreplace({f: to_sympy(_float(f)) for f in e.atoms(sympy.Float)})
        given = {s: to_sympy(self.symbol(s)) for s in exact.free_symbols}
        changed = {s: value for s, value in given.items() if s != value}
        if not changed:
            return self._atom(exact)
        numbers = {s for s, value in changed.items() if not value.free_symbols}
        tests = [r for r in exact.atoms(Relational) if r.free_symbols <= numbers]
        exact = exact.xreplace({r: self._decided(r) for r in tests})
        return Evaluator(self.ledger).expression(exact.subs(changed, simultaneous=True).doit())

    def _decided(self, test: Relational) -> Basic:
        """The truth of a test between numbers. One without a value may be in an unused branch."""
        try:
            gap = self.expression(test.lhs) - self.expression(test.rhs)
        except (WeightError, ZeroProbabilityError):
            return test
        return test.func(sign(gap), 0)

    def _atom(self, e: Expr) -> Scalar:
        unreal = e.is_finite is False or e.is_extended_real is False
        if e is sympy.nan or (unreal and not delicate_parts(e)):
            raise WeightError(f"{e} is not a finite real number: give a weight such as 1/2")
        if not e.is_commutative or (not e.free_symbols and e.has(AppliedUndef)):
            raise WeightError(f"{e} has no numerical value: use a symbol for an unknown number")
        self.ledger.meet(e.free_symbols)
        return atom(e)

    def substituted(self, w: Scalar) -> Scalar:
        """A scalar with this evaluator's values put in, all at once."""
        if isinstance(w, RATIONAL):
            return w
        if type(w) is PowerForm:
            return self.expression(to_display(w))
        w = shaped(w)
        try:
            return evaluated(w.node, self._substituted_node, self._substituted) * w.coefficient
        except ZeroProbabilityError:
            if not w.node.parts:
                raise
            return self.substituted(normal(w))  # the divisor that is zero may cancel

    def _substituted_node(self, node: Node, known: dict[Node, Scalar]) -> Scalar:
        if node.op is Op.SUM:
            return self.added([known[part] * c for part, c in node.parts.items()])
        if node.op is Op.PRODUCT:
            powers = [self.raised(known[part], fmpq(k)) for part, k in node.parts.items()]
            return self.multiplied(powers)
        w = node.normal
        if node.op is Op.ATOM:
            return self.expression(w.generators()[0])
        if type(w) is not RationalFunction:
            return self.expression(to_display(Formula(fmpq(1), node)))
        used = set(w.generators())
        point = [self.expression(g) if g in used else ONE for g in w.ring.generators]
        if not all(isinstance(x, RATIONAL) for x in point):
            return self.substituted(shortest(Formula(fmpq(1), node)))
        limits.check_bits(w.degree * max(map(bit_size, point)), "the substituted value")
        return self.quotient(*(p(*map(fmpq, point)) if p else ONE for p in (w.num, w.den)))


def _assumed_nonzero(e: sympy.Piecewise) -> list[Expr]:
    """What must not be zero, if ``e`` is one formula that has no value elsewhere."""
    (_, condition), *others = e.args
    parts = sympy.And.make_args(condition)
    if any(other.expr is not sympy.nan for other in others):
        return []
    if not all(isinstance(part, sympy.Ne) for part in parts):
        return []
    return [part.lhs - part.rhs for part in sympy.ordered(parts)]


def _unevaluated(function: Callable[..., Expr], args: Sequence[Scalar]) -> Expr:
    return function(*map(to_sympy, args), evaluate=False)


def _may_divide_by_zero(base: Scalar, exponent: Scalar) -> bool:
    if is_constant(base) or is_constant(exponent):
        return False
    return evident_sign(exponent)[0] != 1 and evident_sign(base) != (1, True)


def _height(w: Scalar) -> int:
    if type(w) is Formula:
        return bit_size(w.coefficient)
    return bit_size(w) if isinstance(w, RATIONAL) else 0


def _float(value: sympy.Float) -> Scalar:
    """A sympy Float of double precision follows the rule for floats; a longer one was typed."""
    return exact_float(float(value)) if value._prec <= 53 else decimal_value(str(value))


def _logarithm(r: fmpq) -> Scalar:
    """The logarithm of a rational, over the logarithms of primes."""
    if r <= 0:
        raise WeightError(f"log({r}) is not a finite real number")
    above, below = (
        total([k * atom(sympy.log(base)) for base, k in prime_powers(int(n))]) for n in (r.p, r.q)
    )
    return above - below


def _check_argument(function: Any, arg: Scalar, numeric: bool, longest: int) -> None:
    if not is_constant(arg):
        return
    places = whole_digits(arg)
    what = f"{function.__name__} of so large a number"
    limits.check("degree", places, what)
    size = abs(int(arg.numerator // arg.denominator)) if isinstance(arg, RATIONAL) else 10**places
    if function in _FACTORIALS and longest > _LONG_BITS:
        limits.check_bits(size * longest, what)
    if function in _FACTORIALS and numeric:
        limits.check("digits", 10 * size * places, what)
    elif function.__module__.split(".")[2:3] != ["elementary"]:
        limits.check("degree", 50 * size, what)  # sympy's work grows with the argument
