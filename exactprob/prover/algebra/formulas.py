"""Formulas as the definitions build them, with nothing simplified.

Every formula has a real value for all values of its indices: 1/0 is 0 here, and 0^0 is 1. That a
divisor is not zero is a separate Fact.
"""

from __future__ import annotations

from enum import Enum, auto
from fractions import Fraction
from typing import Any, NamedTuple

from exactprob.prover.algebra.indices import Index, Indices, Renaming, outside, parts_of, put


class Unsupported(BaseException):
    """The claim goes beyond abstract sets. It is no Exception, so that no claim catches it."""


class Op(Enum):
    """What a formula is, and what its ``data`` then holds."""

    NUMBER = auto()  # a Fraction
    ENTRY = auto()  # a Table, read at the indices
    SAME = auto()  # 1 where the two indices are equal, and 0 elsewhere
    PLUS = auto()
    TIMES = auto()
    INVERSE = auto()
    ABSOLUTE = auto()
    NONZERO = auto()  # 1 where the operand is not zero, and 0 elsewhere
    POWER = auto()  # whether the exponent is known to be ≥ 0; the base is, unless that is whole
    SUM = auto()  # over the indices
    PRODUCT = auto()  # over the indices, of a POWER
    NAMED = auto()  # a Definition, at the indices
    NONNEGATIVE = auto()  # [t ≥ 0]: 1 where the operand is not negative, and 0 elsewhere
    LOG = auto()  # of the absolute value of the operand, and 0 where that is 0


class Table(NamedTuple):
    """Unknown weights. Each row has ``inputs`` indices to choose it, and may total 1."""

    key: str
    name: str
    inputs: int = 0
    totals_one: bool = False
    signed: bool = False


class Formula:
    """An operation on operands and indices."""

    __slots__ = ("data", "free", "indices", "op", "operands")
    free: frozenset[Index]

    def __init__(self, op: Op, *operands: Formula, indices: Indices = (), data: Any = None) -> None:
        self.op, self.operands, self.indices, self.data = op, operands, indices, data
        inner: frozenset[Index] = frozenset().union(*(operand.free for operand in operands))
        self.free = outside(inner, indices) if self.binds else inner | parts_of(indices)

    @property
    def binds(self) -> bool:
        """Whether the indices are bound here."""
        return self.op in (Op.SUM, Op.PRODUCT)

    def at(self, renaming: Renaming) -> Formula:
        """This with free variables replaced by indices that no binder in it uses."""
        renaming = {old: new for old, new in renaming.items() if old in self.free}
        if not renaming:
            return self
        operands = (operand.at(renaming) for operand in self.operands)
        indices = self.indices if self.binds else put(self.indices, renaming)
        return Formula(self.op, *operands, indices=indices, data=self.data)


class Definition:
    """A total that is divided by, which gets a name so that it is written out only once."""

    def __init__(self, body: Formula) -> None:
        self.body = body
        self.parameters = tuple(sorted(i for i in body.free if not (i.function or i.name)))
        self.formula = Formula(Op.NAMED, indices=self.parameters, data=self)


class Fact(NamedTuple):
    """For all values of the variables at which no premise is zero, a formula is ≠ 0, or ≥ 0.

    An ``evident`` fact follows from the others, so it is no condition. Nor is a ``granted`` one,
    which is a hypothesis.
    """

    formula: Formula
    variables: Indices = ()
    premises: tuple[Formula, ...] = ()
    nonzero: bool = True
    evident: bool = False
    granted: bool = False

    def at(self, values: Indices) -> Fact:
        """This at some values of its variables."""
        names = dict(zip(self.variables, values, strict=True))
        premises = tuple(premise.at(names) for premise in self.premises)
        return self._replace(formula=self.formula.at(names), variables=(), premises=premises)

    def wherever(self, variables: Indices, *premises: Formula) -> Fact:
        """This for all values of more variables, under more premises."""
        more = tuple(premise for premise in premises if premise is not ONE)
        return self._replace(variables=variables + self.variables, premises=more + self.premises)


def number(value: Fraction | int) -> Formula:
    """A constant."""
    return Formula(Op.NUMBER, data=Fraction(value))


ZERO, ONE, MINUS_ONE = number(0), number(1), number(-1)


def plus(*terms: Formula) -> Formula:
    """A sum of formulas."""
    return Formula(Op.PLUS, *terms)


def times(*factors: Formula) -> Formula:
    """A product of formulas."""
    kept = [factor for factor in factors if factor is not ONE] or [ONE]
    return kept[0] if len(kept) == 1 else Formula(Op.TIMES, *kept)


def minus(a: Formula, b: Formula) -> Formula:
    """``a - b``."""
    return plus(a, times(MINUS_ONE, b))


def over(a: Formula, b: Formula) -> Formula:
    """``a / b``."""
    return times(a, Formula(Op.INVERSE, b))


def nonzero(a: Formula) -> Formula:
    """1 where a formula is not zero, and 0 elsewhere."""
    return a if a is ONE else Formula(Op.NONZERO, a)


def same(left: Indices, right: Indices) -> Formula:
    """1 where two tuples are equal, and 0 elsewhere."""
    return times(*(Formula(Op.SAME, indices=pair) for pair in zip(left, right, strict=True)))


def power(base: Formula, exponent: Formula, nonnegative: bool = True) -> Formula:
    """``base ** exponent``, where the exponent may be known not to be negative."""
    return Formula(Op.POWER, base, exponent, data=nonnegative)


def log(a: Formula) -> Formula:
    """``log |a|``, and 0 where a is 0."""
    return Formula(Op.LOG, a)


def sum_over(indices: Indices, body: Formula) -> Formula:
    """``Σ body``."""
    return Formula(Op.SUM, body, indices=indices) if indices else body


def product_over(indices: Indices, base: Formula, exponent: Formula) -> Formula:
    """``Π base ** exponent``, for a base and an exponent that are not negative."""
    body = power(base, exponent)
    return Formula(Op.PRODUCT, body, indices=indices) if indices else body
