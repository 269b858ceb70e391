"""Which definition of the prelude each operation of the library stands for."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from exactprob.prover.algebra.formulas import ONE, Formula, Op
from exactprob.prover.certificates import spelling, unfolded
from exactprob.prover.certificates.reading import (
    axes,
    grouped,
    literal,
    of_kind,
    reads,
    real,
    rows,
    subset,
    triples,
    value,
    weights,
    whole_set,
)
from exactprob.prover.certificates.scopes import Scope
from exactprob.prover.certificates.script import call
from exactprob.prover.certificates.spelling import Mark, Missing
from exactprob.prover.certificates.values import (
    Function,
    Outcome,
    Real,
    Rows,
    Subset,
    Value,
    Weights,
    bare,
    product_of,
)
from exactprob.prover.verdicts.expressions import Expression, constant, node

__all__ = ["value"]

Term = Expression
Maybe = Expression | None

_ONE, _HALF = constant(1), constant(Fraction(1, 2))
_SIGNS = {
    "minus": ("-", spelling.subtract),
    "multiply": ("*", spelling.multiply),
}
_FUNCTIONS = {
    "log": ("log", Op.LOG),
    "absolute": ("Rabs", Op.ABSOLUTE),
    "nonzero": ("nonzero", Op.NONZERO),
    "nonnegative": ("nonnegative", Op.NONNEGATIVE),
}
_ON_TWO = {
    "times": unfolded.both,
    "validity": unfolded.validity,
    "expectation": unfolded.validity,
    "likelihood": unfolded.likelihood,
    "total_variation": unfolded.total_variation,
}

# Numbers


def _arithmetic(operation: str, scope: Scope, left: Term, right: Term) -> Real:
    (sign, make), a, b = _SIGNS[operation], real(scope, left), real(scope, right)
    return Real(f"({a.text} {sign} {b.text})", make(a.formula, b.formula))


def _function(operation: str, scope: Scope, operand: Term) -> Real:
    (name, op), a = _FUNCTIONS[operation], real(scope, operand)
    return Real(call(name, a.text), Formula(op, a.formula))


@reads("negative")
def _negative(scope: Scope, operand: Term) -> Real:
    a = real(scope, operand)
    return Real(f"(- ({bare(a.text)}))", spelling.negated(a.formula))


@reads("plus")
def _plus(scope: Scope, left: Term, right: Term) -> Value:
    if isinstance(a := value(scope, left), Weights):
        return unfolded.plus(a, weights(scope, right, a.shape))
    a, b = of_kind(Real, a), real(scope, right)
    return Real(f"({a.text} + {b.text})", spelling.add(a.formula, b.formula))


@reads("truediv")
def _divided(scope: Scope, left: Term, right: Term) -> Value:
    if isinstance(a := value(scope, left), Weights):
        return unfolded.scale(real(scope, node("truediv", _ONE, right)), a)
    a, b = of_kind(Real, a), real(scope, right)
    return Real(f"({a.text} / {b.text})", spelling.multiply(a.formula, spelling.inverse(b.formula)))


@reads("power")
def _power(scope: Scope, base: Term, exponent: Term) -> Value:
    a, r = value(scope, base), real(scope, exponent)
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


@reads("same")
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


def _binder(op: Op, scope: Scope, space: Term, function: Term) -> Real:
    where = subset(scope, space)
    if function.operation == "lambda":
        inner, x = scope.binding(node("tuple", *function.operands[:-1]).variables())
        body = real(inner, function.operands[-1])
    else:
        inner, x = scope.binding(where.shape.variables())
        body = _entry(weights(inner, function), x)
    text, parts, mark = body.text, [body.formula, ONE], Mark.PLAIN
    if where.members:
        member = _entry(where.members, x)
        text = f"{member.text} * {text}" if op is Op.SUM else call("pw", text, member.text)
        parts, mark = [body.formula, member.formula], None
    names = zip(x.components, x.shape.factors, strict=True)
    signs = "".join(f"{'Σ' if op is Op.SUM else 'Π'} {name} : {s.text}, " for name, s in names)
    if op is Op.PRODUCT:
        return Real(f"({signs}{text})", spelling.powers(x.indices, parts[0], parts[1], mark))
    summand = spelling.multiply(*parts[::-1]) if where.members else body.formula
    return Real(f"({signs}{text})", spelling.bound_over(op, x.indices, summand))


# Sets and elements


@reads("product")
def _product(scope: Scope, first: Term, second: Term) -> Subset:
    return Subset(product_of((whole_set(scope, first) * whole_set(scope, second)).factors))


@reads("support")
def _support(scope: Scope, phi: Term) -> Subset:
    members = unfolded.support(weights(scope, phi))
    return Subset(members.shape, members)


@reads("size")
def _size(scope: Scope, space: Term) -> Real:
    found = subset(scope, space)
    count = unfolded.total(weights(scope, space))
    return count if found.members else replace(count, text=call("size", found.shape.text))


@reads("tuple")
def _tuple(scope: Scope, *parts: Term) -> Outcome:
    each = [of_kind(Outcome, value(scope, part)) for part in parts]
    if len(each) == 1:
        return each[0]
    shape = product_of([factor for x in each for factor in x.shape.factors])
    components = tuple(text for x in each for text in x.components)
    return Outcome(shape, components, tuple(index for x in each for index in x.indices))


def _entry(phi: Weights, x: Outcome) -> Real:
    if phi.shape.sorts != x.shape.sorts:
        raise Missing("a rule for values on different sets")
    return Real(call(phi.text, phi.shape.point(x.components)), phi.at(x.indices))


@reads("function")
def _component(scope: Scope, name: Term) -> Value:
    return scope.functions[name.data]


@reads("at", "get")
def _at(scope: Scope, head: Term, *arguments: Term) -> Value:
    x = of_kind(Outcome, _tuple(scope, *arguments))
    found = value(scope, head, x.shape)
    if isinstance(found, Function):
        text = call(found.text, found.domain.point(x.components))
        parts = tuple(found.parts(text) if found.parts else [text])
        return Outcome(found.codomain, parts, found.at(x.indices), not found.parts)
    if isinstance(found, Rows) and len(x.indices) == len(found.domain.sorts):
        return unfolded.row(found, x.indices, found.domain.point(x.components))
    return _entry(of_kind(Weights, found), x)


# Multisets and predicates


def _on_two(operation: str, scope: Scope, first: Term, second: Term) -> Value:
    if first.operation in ("lambda", "truth"):
        b = weights(scope, second)
        return _ON_TWO[operation](weights(scope, first, b.shape), b)
    a = weights(scope, first)
    return _ON_TWO[operation](a, weights(scope, second, a.shape))


@reads("condition")
def _condition(scope: Scope, omega: Term, p: Term) -> Weights:
    a = weights(scope, omega)
    return replace(unfolded.condition(a, weights(scope, p, a.shape)), axes=a.axes)


@reads("total")
def _total(scope: Scope, phi: Term) -> Real:
    return unfolded.total(weights(scope, phi))


@reads("truth")
def _truth(scope: Scope, space: Term) -> Weights:
    return weights(scope, space)


@reads("scale")
def _scale(scope: Scope, phi: Term, r: Term) -> Weights:
    return unfolded.scale(real(scope, r), weights(scope, phi))


@reads("complement")
def _complement(scope: Scope, p: Term) -> Weights:
    return unfolded.complement(weights(scope, p))


@reads("point", "set")
def _point(scope: Scope, x: Term, outcomes: Maybe = None) -> Weights:
    if outcomes and isinstance(value(scope, outcomes), Outcome):
        raise Missing("a rule for a set of two elements")
    return unfolded.point(of_kind(Outcome, value(scope, x)))


@reads("dict")
def _kets(scope: Scope, first: Term, *others: Term) -> Weights:
    kets = (
        node("scale", node("point", pair.operands[0]), pair.operands[1])
        for pair in (first, *others)
    )
    return weights(scope, reduce(partial(node, "plus"), kets))


def _made(kind: str, scope: Scope, source: Maybe = None, outcomes: Maybe = None) -> Weights:
    where = subset(scope, outcomes) if outcomes else None
    if source is None and where:
        return unfolded.zero(where.shape)
    if source is None:
        raise Missing("a rule for a multiset on no set")
    found = weights(scope, source, where and where.shape)
    if where and where.members and source.operation == "lambda":
        found = unfolded.both(where.members, found)
    return found.learned(kind == "Distribution")


@reads("uniform")
def _uniform(scope: Scope, space: Term) -> Weights:
    where = subset(scope, space)
    return unfolded.flrn(where.members) if where.members else unfolded.uniform(where.shape)


@reads("flrn")
def _flrn(scope: Scope, phi: Term, prior: Maybe = None) -> Value:
    if prior:
        return value(scope, node("condition", prior, phi))
    if isinstance(found := value(scope, phi), Rows):
        return unfolded.rows_learned(found)
    found = weights(scope, phi)
    return replace(unfolded.flrn(found), axes=found.axes)


@reads("tensor")
def _tensor(scope: Scope, first: Term, second: Term) -> Value:
    if isinstance(a := value(scope, first), Rows):
        return unfolded.beside(a, rows(scope, second))
    a, b = weights(scope, first), weights(scope, second)
    return replace(unfolded.tensor(a, b), axes=a.axes and b.axes and a.axes + b.axes)


def _count(term: Term) -> int:
    if not isinstance(n := literal(term), int):
        raise Missing("a rule for an argument that is no plain whole number")
    return n


@reads("iid")
def _iid(scope: Scope, omega: Term, k: Term) -> Value:
    if k.operation != "constant" or _count(k) < 1:
        raise Missing("the rules for draws")
    operation = "tupled" if isinstance(value(scope, omega), Rows) else "tensor"
    return value(scope, reduce(partial(node, operation), [omega] * _count(k)))


@reads("named")
def _named(scope: Scope, phi: Term, *names: Term) -> Weights:
    found = literal(node("tuple", *names))
    return replace(weights(scope, phi), axes=tuple(map(str, found)) or None)


@reads("map")
def _map(scope: Scope, phi: Term, function: Term) -> Weights:
    found = weights(scope, phi)
    f = of_kind(Function, value(scope, function, found.shape))
    return unfolded.image(f, scope.fitted(found, f.domain))


@reads("marginal")
def _marginal(scope: Scope, joint: Term, *groups: Term) -> Weights:
    tau = weights(scope, joint)
    kept = axes(tau, *groups)
    is_pair = [bool(part.sort) for part in tau.shape.parts] == [True, True] and len(kept) == 1
    found = unfolded.marginal(tau, kept[0]) if is_pair else grouped(scope, tau, kept)
    return replace(found, axes=tau.axes and tuple(tau.axes[axis] for axis in kept))


def _split(scope: Scope, joint: Term, given: Term) -> Weights:
    tau = weights(scope, joint)
    known = axes(tau, given)
    return grouped(scope, tau, known, [k for k in range(len(tau.shape.sorts)) if k not in known])


@reads("disintegrate")
def _disintegrate(scope: Scope, joint: Term, given: Maybe = None) -> Rows:
    tau = _split(scope, joint, given or constant(0))
    if not tau.is_distribution:
        return unfolded.rows(tau)
    return unfolded.rows_learned(unfolded.rows(tau), call("disintegrate", tau.text))


# Channels


@reads("push")
def _forwards(scope: Scope, channel: Term, omega: Term) -> Weights:
    e = rows(scope, channel)
    return unfolded.push(e, weights(scope, omega, e.domain))


@reads("dagger")
def _dagger(scope: Scope, channel: Term, omega: Term) -> Rows:
    e = rows(scope, channel)
    return unfolded.dagger(e, weights(scope, omega, e.domain))


@reads("pull")
def _pull(scope: Scope, channel: Term, q: Term) -> Weights:
    e = rows(scope, channel)
    return unfolded.pull(e, weights(scope, q, e.codomain))


@reads("likelihoods")
def _likelihoods(scope: Scope, channel: Term, psi: Term) -> Weights:
    e = rows(scope, channel)
    return unfolded.likelihoods(e, weights(scope, psi, e.codomain))


def _learning(
    scope: Scope, psi: Term, channel: Term, prior: Maybe
) -> tuple[Weights, Rows, Weights]:
    e = rows(scope, channel)
    omega = weights(scope, prior, e.domain) if prior else unfolded.uniform(e.domain)
    return weights(scope, psi, e.codomain), e, omega


def _learner(name: str, scope: Scope, psi: Term, e: Term, prior: Maybe = None) -> Weights:
    return unfolded.learner(name, *_learning(scope, psi, e, prior))


def _fitted(part: str, scope: Scope, fit: Term) -> Value:
    if fit.operation != "em" or len(fit.operands) > 3 or fit.operands[0].operation == "tuple":
        raise Missing("the rules for draws, or for several steps of em")
    psi, e, *prior = fit.operands
    parts = _learning(scope, psi, e, prior[0] if prior else None)
    return unfolded.em_prior(*parts) if part == "prior" else unfolded.em_channel(*parts)


@reads("after")
def _after(scope: Scope, second: Term, first: Term) -> Rows:
    c = rows(scope, first)
    return unfolded.after(rows(scope, second, c.codomain), c)


@reads("tupled")
def _tupled(scope: Scope, first: Term, *others: Term) -> Rows:
    c = rows(scope, first)
    return reduce(unfolded.tupled, (rows(scope, other, c.domain) for other in others), c)


@reads("from_function", "Channel", "Kernel")
def _from_function(scope: Scope, f: Term, domain: Term, codomain: Maybe = None) -> Rows:
    where = subset(scope, domain)
    e = unfolded.identity(where.shape) if f == node("point") else rows(scope, f, where.shape)
    return unfolded.restricted(where.members, e) if where.members else e


@reads("identity")
def _identity(scope: Scope, space: Term) -> Value:
    return _from_function(scope, node("point"), space)


@reads("copy_channel")
def _copy(scope: Scope, space: Term, n: Maybe = None) -> Rows:
    shape = whole_set(scope, space)
    copies = [range(len(shape.sorts))] * (_count(n) if n else 2)
    return unfolded.lift(scope.rearranging(shape, *copies))


@reads("swap")
def _swap(scope: Scope, first: Term, second: Term) -> Rows:
    a, b = whole_set(scope, first), whole_set(scope, second)
    m, n = len(a.sorts), len(b.sorts)
    return unfolded.lift(scope.rearranging(a * b, range(m, m + n), range(m)))


@reads("discard", "projection")
def _projection(scope: Scope, space: Term, *groups: Term) -> Rows:
    shape = whole_set(scope, space)
    return unfolded.lift(scope.rearranging(shape, axes(unfolded.truth(shape), *groups)))


@reads("iterate")
def _iterate(scope: Scope, channel: Term, steps: Term) -> Rows:
    c = rows(scope, channel)
    c = scope.fitted_rows(c, c.domain, c.domain)
    if steps.operation != "constant":
        raise Missing("induction")
    found = reduce(
        lambda d, _: unfolded.after(c, d), range(_count(steps)), unfolded.identity(c.domain)
    )
    return replace(found, text=call("iterate", c.text, _count(steps)))


# Statistics and information


@reads("covariance")
def _covariance(scope: Scope, omega: Term, f: Term, g: Term) -> Real:
    a = weights(scope, omega)
    return unfolded.covariance(a, weights(scope, f, a.shape), weights(scope, g, a.shape))


@reads("variance")
def _variance(scope: Scope, omega: Term, f: Term) -> Real:
    a = weights(scope, omega)
    p = weights(scope, f, a.shape)
    return replace(unfolded.covariance(a, p, p), text=call("variance", a.text, p.text))


@reads("standard_deviation")
def _deviation(scope: Scope, omega: Term, f: Term) -> Value:
    return value(scope, node("power", node("variance", omega, f), _HALF))


@reads("correlation")
def _correlation(scope: Scope, omega: Term, f: Term, g: Term) -> Value:
    spread = node("multiply", node("variance", omega, f), node("variance", omega, g))
    return value(
        scope, node("truediv", node("covariance", omega, f, g), node("power", spread, _HALF))
    )


@reads("moment")
def _moment(scope: Scope, omega: Term, k: Term, f: Term, central: Maybe = None) -> Value:
    x = [Expression("variable", data=v) for v in weights(scope, omega).shape.variables()]
    each = node("at", f, *x)
    each = node("minus", each, node("validity", omega, f)) if central and literal(central) else each
    return value(scope, node("validity", omega, node("lambda", *x, node("power", each, k))))


def _in_base(scope: Scope, nats: Real, base: Maybe) -> Real:
    if base is None or base == constant("e"):
        return nats
    unit = real(scope, node("log", base))
    formula = spelling.multiply(nats.formula, spelling.inverse(unit.formula))
    return Real(f"({nats.text} / {unit.text})", formula)


@reads("entropy")
def _entropy(scope: Scope, omega: Term, base: Maybe = None, given: Maybe = None) -> Real:
    if given:
        return _in_base(scope, unfolded.conditional_entropy(_split(scope, omega, given)), base)
    return _in_base(scope, unfolded.entropy(weights(scope, omega)), base)


@reads("kl")
def _kl(scope: Scope, a: Term, b: Term, base: Maybe = None) -> Real:
    omega = weights(scope, a)
    return _in_base(scope, unfolded.kl(omega, weights(scope, b, omega.shape)), base)


@reads("mutual_information")
def _information(
    scope: Scope,
    joint: Term,
    a: Maybe = None,
    b: Maybe = None,
    given: Maybe = None,
    base: Maybe = None,
) -> Real:
    return _in_base(scope, unfolded.mutual_information(triples(scope, joint, a, b, given)), base)


for _family, _names in (
    (_arithmetic, _SIGNS),
    (_function, _FUNCTIONS),
    (_on_two, _ON_TWO),
    (_made, ("Multiset", "Predicate", "Distribution")),
    (_learner, ("al", "ml", "bl")),
    (_fitted, ("prior", "channel")),
):
    for _name in _names:
        reads(_name)(partial(_family, _name))
reads("sum_over")(partial(_binder, Op.SUM))
reads("product_over")(partial(_binder, Op.PRODUCT))
