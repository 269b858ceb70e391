"""The term of a claim, in the definitions of the prelude."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from inspect import signature
from typing import TypeVar

from sympy import Abs, Expr, log

from exactprob.notation.expressions import WeightReader
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Formula
from exactprob.prover.algebra.indices import Indices, put
from exactprob.prover.certificates.script import call, numeral
from exactprob.prover.certificates.spelling import Missing
from exactprob.prover.certificates.statement import unfolded
from exactprob.prover.certificates.statement.scopes import Scope
from exactprob.prover.certificates.statement.values import (
    Function,
    Outcome,
    Real,
    Rows,
    Shape,
    Subset,
    Value,
    Weights,
)
from exactprob.prover.induction.draw_sets import Draws
from exactprob.prover.induction.substitution import moved, paired
from exactprob.prover.verdicts.expressions import Expression, constant, given, node
from exactprob.spaces.axes import Group, compared, numbered
from exactprob.weights.scalars.expressions.to_sympy import to_sympy

V = TypeVar("V")
Term = Expression
Maybe = Expression | None
Reader = Callable[..., Value]

READERS: dict[str, Reader] = {}  # each takes a scope and the operands of its operation


def reads(*operations: str) -> Callable[[Reader], Reader]:
    """Make a function the reader of some operations."""

    def register(reader: Reader) -> Reader:
        READERS.update(dict.fromkeys(operations, reader))
        return reader

    return register


def reads_each(*operations: str) -> Callable[[Reader], Reader]:
    """The same for a function that takes the name of the operation first."""

    def register(reader: Reader) -> Reader:
        READERS.update({operation: partial(reader, operation) for operation in operations})
        return reader

    return register


def value(scope: Scope, term: Expression, shape: Shape | None = None) -> Value:
    """What a term stands for. A function or the constant 1 is on a ``shape``, if one is known."""
    operation, operands = term.operation, term.operands
    if operation == "given" and term.data in scope.givens:
        return scope.givens[term.data]
    if operation == "variable" and term.data in scope.variables:
        return scope.variables[term.data]
    if operation == "constant":
        return (
            value(scope, _spelled_out(term.data))
            if not _is_rational(term.data)
            else _rational(term.data)
        )
    if operation == "lambda":
        return _abstraction(scope, term, shape)
    if operation in ("truth", "Multiset") and not operands and shape:
        return (unfolded.truth if operation == "truth" else unfolded.zero)(shape)
    plain = [operand for operand in operands if operand.operation != "keyword"]
    named = {o.data: o.operands[0] for o in operands if o.operation == "keyword"}
    if operation not in READERS or not fits(READERS[operation], scope, *plain, **named):
        raise Missing(
            f"a definition of {term.data if operation == 'given' else operation}, as it is used"
        )
    return READERS[operation](scope, *plain, **named)


def fits(function: Reader, *arguments: object, **named: object) -> bool:
    """Whether a function takes some arguments."""
    try:
        signature(function).bind(*arguments, **named)
    except TypeError:
        return False
    return True


def of_kind(kind: type[V], found: Value) -> V:
    """A value, which has to be of some kind."""
    if not isinstance(found, kind):
        names = (each.__name__.lower() for each in (type(found), kind))
        raise Missing("a rule that takes {} for {}".format(*names))
    return found


def real(scope: Scope, term: Expression) -> Real:
    """A number."""
    return of_kind(Real, value(scope, term))


def counted(scope: Scope, found: Value) -> Value:
    """The counts of a draw. Any other value is as it was."""
    where = found.shape.sort.laws if isinstance(found, Outcome) and found.shape.sort else None
    if not (isinstance(found, Outcome) and isinstance(where, Draws)):
        return found
    at = partial(where.count, found.indices[0])
    return Weights(call("counts", found.text), scope.shape(where.colours), at)


def weights(scope: Scope, term: Expression, shape: Shape | None = None) -> Weights:
    """Weights, perhaps on a given shape. A subset counts as its predicate."""
    found = counted(scope, value(scope, term, shape))
    if isinstance(found, Subset):
        found = found.members or unfolded.truth(found.shape)
    found = of_kind(Weights, found)
    return scope.fitted(found, shape or found.shape)


def rows(scope: Scope, term: Expression, domain: Shape | None = None) -> Rows:
    """A channel or a kernel, perhaps from a given shape. A function counts as its channel."""
    found = value(scope, term, domain)
    found = unfolded.lift(found) if isinstance(found, Function) else of_kind(Rows, found)
    return scope.fitted_rows(found, domain or found.domain, found.codomain)


def subset(scope: Scope, term: Expression) -> Subset:
    """A set, or part of one."""
    return of_kind(Subset, value(scope, term))


def whole_set(scope: Scope, term: Expression) -> Shape:
    """A whole set."""
    if (found := subset(scope, term)).members:
        raise Missing("a rule for that operation on part of a set")
    return found.shape


def literal(term: Expression) -> Group:
    """A whole number, a name, or a tuple of such."""
    if term.operation == "tuple":
        return literals(*term.operands)
    if term.operation != "constant" or not isinstance(term.data, (int, str)):
        raise Missing("a rule for an argument that is no plain whole number or name")
    return term.data


def literals(*terms: Expression) -> tuple[int | str, ...]:
    """The whole numbers and the names in some such terms."""
    groups = map(literal, terms)
    return tuple(part for g in groups for part in ([g] if isinstance(g, (int, str)) else g))


def count(term: Expression) -> int:
    """A plain whole number."""
    if not isinstance(n := literal(term), int):
        raise Missing("a rule for an argument that is no plain whole number")
    return n


def axes(tau: Weights, *groups: Expression) -> list[int]:
    """The numbers of some axes."""
    return numbered(literals(*groups), tau.axes, len(tau.shape.sorts))


def grouped(scope: Scope, tau: Weights, *groups: Sequence[int]) -> Weights:
    """The marginal on some axes, in groups."""
    f = scope.rearranging(tau.shape, *groups)
    in_place = [axis for group in groups for axis in group] == list(range(len(tau.shape.sorts)))
    return scope.fitted(tau, f.codomain) if in_place else unfolded.image(f, tau)


def entry(phi: Weights, x: Outcome) -> Real:
    """The weight of an element."""
    if phi.shape.sorts != x.shape.sorts:
        raise Missing("a rule for values on different sets")
    return Real(call(phi.text, phi.shape.point(x.components)), phi.at(x.indices))


@reads("function")
def _component(scope: Scope, name: Term) -> Value:
    if name.data not in scope.functions:
        raise Missing("a rule for a condition on a draw that the claim computes")
    return scope.functions[name.data]


def split(scope: Scope, joint: Term, given: Term) -> Weights:
    """Weights on pairs of the given axes and the others."""
    tau = weights(scope, joint)
    known = axes(tau, given)
    return grouped(scope, tau, known, [k for k in range(len(tau.shape.sorts)) if k not in known])


def triples(
    scope: Scope,
    joint: Expression,
    a: Expression | None = None,
    b: Expression | None = None,
    given: Expression | None = None,
) -> Weights:
    """A joint distribution on two groups of axes and those that are given."""
    tau, known = weights(scope, joint), literal(given) if given else ()
    groups = compared(a and literal(a), b and literal(b), known, tau.axes, len(tau.shape.sorts))
    return grouped(scope, tau, *groups)


def _abstraction(scope: Scope, term: Expression, shape: Shape | None) -> Value:
    """A lambda: weights if it gives numbers, a channel if it gives weights, or else a function."""
    *parameters, body = term.operands
    bound = node("tuple", *parameters).variables()
    if shape and len(bound) < len(shape.sorts):  # a function of some named axes
        by_sort = {v.sort: v for v in bound if shape.sorts.count(v.sort) == 1}
        bound = tuple(by_sort.get(v.sort, v) for v in shape.variables())
    inner, x = scope.binding(bound, evident=len(bound) == 1)
    shape = shape if shape and shape.sorts == x.shape.sorts else x.shape
    found = value(inner, body)
    if isinstance(found, Real):
        text, formula = scope.function(shape, x, found.text), found.formula
        return Weights(text, shape, lambda at: moved(formula, x.indices, at))
    if isinstance(found, Outcome):
        text, y = scope.function(shape, x, f"({found.text})"), found.indices
        return Function(text, shape, found.shape, lambda at: put(y, paired(x.indices, at)))
    row = of_kind(Weights, found)

    def entry(at: Indices, outcome: Indices) -> Formula:
        z = row.shape.variables()
        return moved(row.at(z), x.indices + z, at + outcome)

    return Rows(scope.function(shape, x, row.text), shape, row.shape, entry, row.is_distribution)


def _is_rational(number: object) -> bool:
    return isinstance(number, (int, Fraction)) or bool(getattr(number, "is_Rational", False))


def _rational(number: Fraction) -> Real:
    exact = Fraction(int(number.numerator), int(number.denominator))
    return Real(numeral(exact), formulas.number(exact))


def _spelled_out(number: object) -> Expression:
    """An ordinary number or a sympy expression, as a term."""
    if not isinstance(number, Expr) or number.is_Float:
        return constant(to_sympy(WeightReader().weight(number)))
    parts = [constant(part) for part in number.args]
    if number.is_Symbol:
        return given(symbol_key(number))
    if number.is_Add or number.is_Mul:
        return reduce(lambda a, b: node("plus" if number.is_Add else "multiply", a, b), parts)
    names = {log: "log", Abs: "absolute"}
    return node("power" if number.is_Pow else names.get(number.func, str(number.func)), *parts)


def symbol_key(symbol: Expr) -> str:
    """What a free symbol is found by among the givens."""
    return f"the symbol {symbol.name}"
