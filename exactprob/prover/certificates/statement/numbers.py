"""Arithmetic, comparisons, Σ and Π, in the definitions of the prelude."""

from __future__ import annotations

from collections.abc import Callable

from exactprob.prover.algebra.formulas import ONE, Formula, Op
from exactprob.prover.certificates import spelling
from exactprob.prover.certificates.script import call
from exactprob.prover.certificates.spelling import Mark
from exactprob.prover.certificates.statement import unfolded
from exactprob.prover.certificates.statement.reading import (
    Term,
    counted,
    entry,
    of_kind,
    reads,
    reads_each,
    real,
    subset,
    value,
    weights,
)
from exactprob.prover.certificates.statement.scopes import Scope
from exactprob.prover.certificates.statement.values import (
    Outcome,
    Real,
    Value,
    Weights,
    bare,
)
from exactprob.prover.verdicts.expressions import constant, node

_ONE = constant(1)
_SIGNS: dict[str, tuple[str, Callable[[Formula, Formula], Formula]]] = {
    "minus": ("-", spelling.subtract),
    "multiply": ("*", spelling.multiply),
}
_FUNCTIONS = {
    "log": ("log", Op.LOG),
    "absolute": ("Rabs", Op.ABSOLUTE),
    "nonzero": ("nonzero", Op.NONZERO),
    "nonnegative": ("nonnegative", Op.NONNEGATIVE),
}


@reads_each(*_SIGNS)
def _arithmetic(operation: str, scope: Scope, left: Term, right: Term) -> Real:
    (sign, make), a, b = _SIGNS[operation], real(scope, left), real(scope, right)
    return Real(f"({a.text} {sign} {b.text})", make(a.formula, b.formula))


@reads_each(*_FUNCTIONS)
def _function(operation: str, scope: Scope, operand: Term) -> Real:
    (name, op), a = _FUNCTIONS[operation], real(scope, operand)
    return Real(call(name, a.text), Formula(op, a.formula))


@reads("negative")
def _negative(scope: Scope, operand: Term) -> Real:
    a = real(scope, operand)
    return Real(f"(- ({bare(a.text)}))", spelling.negated(a.formula))


@reads("plus")
def _plus(scope: Scope, left: Term, right: Term) -> Value:
    if isinstance(a := counted(scope, value(scope, left)), Weights):
        return unfolded.plus(a, weights(scope, right, a.shape))
    a, b = of_kind(Real, a), real(scope, right)
    return Real(f"({a.text} + {b.text})", spelling.add(a.formula, b.formula))


@reads("truediv")
def _divided(scope: Scope, left: Term, right: Term) -> Value:
    if isinstance(a := counted(scope, value(scope, left)), Weights):
        return unfolded.scale(real(scope, node("truediv", _ONE, right)), a)
    a, b = of_kind(Real, a), real(scope, right)
    return Real(f"({a.text} / {b.text})", spelling.multiply(a.formula, spelling.inverse(b.formula)))


@reads("power")
def _power(scope: Scope, base: Term, exponent: Term) -> Value:
    a, r = counted(scope, value(scope, base)), real(scope, exponent)
    if isinstance(a, Weights):
        return unfolded.power(a, r)
    a, n = of_kind(Real, a), r.formula.data if r.formula.op is Op.NUMBER else None
    if n is not None and n < 0:
        return value(scope, node("truediv", _ONE, node("power", base, constant(-n))))
    if n is not None and n.denominator == 1:
        return Real(f"({a.text} ^ {n})", spelling.whole_power(a.formula, int(n)))
    return _real_power(scope, base, exponent)


@reads("real_power")
def _real_power(scope: Scope, base: Term, exponent: Term) -> Real:
    a, r = real(scope, base), real(scope, exponent)
    return Real(call("pw", a.text, r.text), spelling.powers((), a.formula, r.formula))


@reads("at_least")
def _at_least(scope: Scope, a: Term, b: Term) -> Value:
    return value(scope, node("nonnegative", node("minus", a, b)))


@reads("below")
def _below(scope: Scope, a: Term, b: Term) -> Value:
    return value(scope, node("minus", _ONE, node("at_least", a, b)))


@reads("same", "eq")
def _same(scope: Scope, a: Term, b: Term) -> Value:
    if isinstance(x := value(scope, a), Outcome):
        y = of_kind(Outcome, value(scope, b))
        return Real(call("δ", x.text, y.text), x.shape.same(x.indices, y.indices))
    return value(scope, node("minus", _ONE, node("differs", a, b)))


@reads("differs")
def _differs(scope: Scope, a: Term, b: Term) -> Value:
    if isinstance(value(scope, a), Outcome):
        return value(scope, node("minus", _ONE, node("same", a, b)))
    return value(scope, node("nonzero", node("minus", a, b)))


@reads_each("sum_over", "product_over")
def _binder(operation: str, scope: Scope, space: Term, function: Term) -> Real:
    where, op = subset(scope, space), Op.SUM if operation == "sum_over" else Op.PRODUCT
    if function.operation == "lambda":
        inner, x = scope.binding(node("tuple", *function.operands[:-1]).variables())
        body = real(inner, function.operands[-1])
    else:
        inner, x = scope.binding(where.shape.variables())
        body = entry(weights(inner, function), x)
    text, parts, mark = body.text, [body.formula, ONE], None if where.members else Mark.PLAIN
    if where.members:
        member = entry(where.members, x)
        text = f"{member.text} * {text}" if op is Op.SUM else call("pw", text, member.text)
        parts = [body.formula, member.formula]
    names = zip(x.components, x.shape.factors, strict=True)
    signs = "".join(f"{'Σ' if op is Op.SUM else 'Π'} {name} : {s.text}, " for name, s in names)
    if op is Op.PRODUCT:
        return Real(f"({signs}{text})", spelling.powers(x.indices, parts[0], parts[1], mark))
    summand = spelling.multiply(*parts[::-1]) if where.members else body.formula
    return Real(f"({signs}{text})", spelling.bound_over(op, x.indices, summand))
