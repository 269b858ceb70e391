"""Unknown numbers, and unknown elements of abstract sets."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

from sympy import Abs, Expr, Float, Symbol, log

from exactprob.display.text import nested_text
from exactprob.notation.expressions import WeightReader
from exactprob.prover.abstract.runs import INSPECTED, Run
from exactprob.prover.abstract.sympy_functions import Argument, sympified
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.indices import Index, serial
from exactprob.prover.claims.deciding import is_number
from exactprob.spaces.space import Member
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.kinds import AbstractScalar
from exactprob.weights.scalars.operations import is_rational

Operation = Callable[[Run, Formula, Formula], Formula]


class Unknown:
    """Something that a claim may compute with, but not look at."""

    run: Run

    def _looked_at(self, *_: Any) -> NoReturn:
        self.run.stop(INSPECTED)

    __bool__ = __lt__ = __le__ = __gt__ = __ge__ = _looked_at

    def __eq__(self, other: object) -> Any:
        self._looked_at()

    def __hash__(self) -> int:
        return 0x5EED  # all collide, so a set of two has to compare them, which ends the run

    def __repr__(self) -> str:
        self.run.spoil(INSPECTED)
        return "<unknown>"


def _quotient(run: Run, a: Formula, b: Formula) -> Formula:
    run.assume(Fact(b))
    return formulas.over(a, b)


def _power(run: Run, base: Formula, exponent: Formula) -> Formula:
    constant = exponent.op is Op.NUMBER
    if constant and exponent.data < 0:
        return _quotient(run, formulas.ONE, _power(run, base, formulas.number(-exponent.data)))
    if not constant:  # at a whole exponent a negative base has a value, so it is no condition
        run.bases.append(base)
    elif exponent.data.denominator != 1:
        run.nonnegative(base)
    return formulas.power(base, exponent, constant)


def _log(run: Run, a: Formula) -> Formula:
    run.assume(Fact(a))
    return formulas.log(run.nonnegative(a))


def _operators(operation: Operation) -> tuple[Any, Any]:
    def method(self: UnknownNumber, other: Any, reflected: bool = False) -> Any:
        if not _is_operand(other):
            return NotImplemented
        a, b = self.formula, formula_for(self.run, other)
        return UnknownNumber(self.run, operation(self.run, *((b, a) if reflected else (a, b))))

    return method, lambda self, other: method(self, other, True)


def _comparison(truth: Callable[[Formula, Formula], Formula], equality: bool = False) -> Any:
    def method(self: UnknownNumber, other: Any) -> Truth:
        # To sympy, no float and no truth value is equal to a rational.
        inexact = any(isinstance(side, (Truth, bool, float, Float)) for side in (self, other))
        if not _is_operand(other) or (equality and inexact):
            self._looked_at()
        return Truth(self.run, truth(self.formula, formula_for(self.run, other)))

    return method


def _is_operand(other: object) -> bool:
    return isinstance(other, (UnknownNumber, bool)) or is_number(other) or is_rational(other)


def _not(truth: Formula) -> Formula:
    return formulas.minus(formulas.ONE, truth)


def _at_least(a: Formula, b: Formula) -> Formula:
    return Formula(Op.NONNEGATIVE, formulas.minus(a, b))


def _differ(a: Formula, b: Formula) -> Formula:
    return formulas.nonzero(formulas.minus(a, b))


class UnknownNumber(Unknown, AbstractScalar):
    """A real number, as a formula."""

    __hash__ = None  # type: ignore[assignment]  # so that no cache of sympy's compares two
    _op_priority = 100.0  # so that sympy leaves arithmetic to the methods below

    def __init__(self, run: Run, formula: Formula) -> None:
        self.run, self.formula = run, formula

    def _sympy_(self) -> Argument | UnknownNumber:
        return sympified(self)

    __add__, __radd__ = _operators(lambda _, a, b: formulas.plus(a, b))
    __sub__, __rsub__ = _operators(lambda _, a, b: formulas.minus(a, b))
    __mul__, __rmul__ = _operators(lambda _, a, b: formulas.times(a, b))
    __truediv__, __rtruediv__ = _operators(_quotient)
    __pow__, __rpow__ = _operators(_power)
    __ge__ = _comparison(_at_least)
    __le__ = _comparison(lambda a, b: _at_least(b, a))
    __lt__ = _comparison(lambda a, b: _not(_at_least(a, b)))
    __gt__ = _comparison(lambda a, b: _not(_at_least(b, a)))
    __eq__ = _comparison(lambda a, b: _not(_differ(a, b)), equality=True)
    __ne__ = _comparison(_differ, equality=True)

    def __neg__(self) -> UnknownNumber:
        return UnknownNumber(self.run, formulas.times(formulas.MINUS_ONE, self.formula))

    def __pos__(self) -> UnknownNumber:
        return self

    def __abs__(self) -> UnknownNumber:
        return UnknownNumber(self.run, Formula(Op.ABSOLUTE, self.formula))

    def log(self) -> UnknownNumber:
        """The natural logarithm."""
        return UnknownNumber(self.run, _log(self.run, self.formula))

    def inverse(self) -> UnknownNumber:
        """One over this."""
        return UnknownNumber(self.run, _quotient(self.run, formulas.ONE, self.formula))


class Truth(UnknownNumber):
    """What a comparison gives: 1 or 0. It may serve as a weight, but testing it ends the run."""

    def _with(self, other: object) -> Formula:
        if not isinstance(other, (Truth, bool)):
            self._looked_at()
        return formula_for(self.run, other)

    def __and__(self, other: object) -> Truth:
        return Truth(self.run, formulas.times(self.formula, self._with(other)))

    def __or__(self, other: object) -> Truth:
        return Truth(self.run, _not(formulas.times(_not(self.formula), _not(self._with(other)))))

    __rand__, __ror__ = __and__, __or__


class Divisor(AbstractScalar):
    """What normalising says of a total: only that it is not zero, which the run has noted."""


class Element(Unknown, Member):
    """An element of an abstract set. ``x == y`` is a number, 1 or 0, that cannot be tested."""

    def __init__(self, run: Run, index: Index, single: Callable[[Run, Any], Any]) -> None:
        self.run, self.index, self._single = run, index, single

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, Element) or other.index.sort != self.index.sort:
            self._looked_at()
        if other.index == self.index:
            return True
        return Truth(self.run, formulas.same((self.index,), (other.index,)))

    def __ne__(self, other: object) -> Any:
        equal = self == other
        return False if equal is True else Truth(self.run, _not(equal.formula))

    __hash__ = Unknown.__hash__

    def single_space(self, outcome: Any) -> Any:
        return self._single(self.run, outcome)


nested_text.register(Element, lambda element: element.index.name)


def formula_for(run: Run, value: Any) -> Formula:
    """The formula of an unknown or an ordinary number."""
    if isinstance(value, UnknownNumber):
        return value.formula
    if isinstance(value, Expr):
        return _expression(run, value)
    if isinstance(value, int):
        return formulas.number(int(value))
    return _expression(run, to_sympy(WeightReader().weight(value) if is_number(value) else value))


def _expression(run: Run, e: Expr) -> Formula:
    if e.is_Float:
        e = to_sympy(WeightReader().weight(e))
    if e.is_Rational:
        return formulas.ONE if e == 1 else formulas.number(Fraction(e.p, e.q))
    if e.is_Symbol:
        return _symbol(run, e)
    if e.func in (log, Abs):
        inner = _expression(run, e.args[0])
        return _log(run, inner) if e.func is log else Formula(Op.ABSOLUTE, inner)
    if not (e.is_Add or e.is_Mul or e.is_Pow):
        run.stop(f"it uses {e.func.__name__}, which has no laws on abstract sets")
    operands = [_expression(run, operand) for operand in e.args]
    if e.is_Pow:
        return _power(run, *operands)
    return formulas.plus(*operands) if e.is_Add else formulas.times(*operands)


def _symbol(run: Run, symbol: Symbol) -> Formula:
    table = Table(serial(), symbol.name, signed=not symbol.is_nonnegative)
    entry = Formula(Op.ENTRY, data=run.symbols.setdefault(symbol, table))
    if symbol.is_zero is False:
        run.facts.append(Fact(entry))
    return entry
