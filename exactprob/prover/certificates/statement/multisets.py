"""Multisets and predicates, in the definitions of the prelude."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

from exactprob.prover.certificates.script import call
from exactprob.prover.certificates.spelling import Missing
from exactprob.prover.certificates.statement import draws, unfolded
from exactprob.prover.certificates.statement.reading import (
    Maybe,
    Term,
    axes,
    count,
    grouped,
    literals,
    of_kind,
    reads,
    reads_each,
    real,
    rows,
    split,
    subset,
    value,
    weights,
)
from exactprob.prover.certificates.statement.scopes import Scope
from exactprob.prover.certificates.statement.values import (
    Function,
    Outcome,
    Real,
    Rows,
    Value,
    Weights,
)
from exactprob.prover.verdicts.expressions import constant, node

_ON_TWO: dict[str, Callable[[Weights, Weights], Value]] = {
    "times": unfolded.both,
    "validity": unfolded.validity,
    "expectation": unfolded.validity,
    "likelihood": unfolded.likelihood,
    "total_variation": unfolded.total_variation,
}


@reads_each(*_ON_TWO)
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
def _point(scope: Scope, x: Maybe = None, outcomes: Maybe = None) -> Weights:
    if outcomes and isinstance(value(scope, outcomes), Outcome):
        raise Missing("a rule for a set of two elements")
    if x and isinstance(value(scope, x), Weights):
        return draws.as_draw(scope, x)
    return unfolded.point(of_kind(Outcome, value(scope, x or node("tuple"))))


@reads("dict")
def _kets(scope: Scope, first: Term, *others: Term) -> Weights:
    kets = (
        node("scale", node("point", pair.operands[0]), pair.operands[1])
        for pair in (first, *others)
    )
    return weights(scope, reduce(partial(node, "plus"), kets))


@reads_each("Multiset", "Predicate", "Distribution")
def _made(kind: str, scope: Scope, source: Maybe = None, outcomes: Maybe = None) -> Weights:
    where = subset(scope, outcomes) if outcomes else None
    if source is None and where:
        return unfolded.zero(where.shape)
    if source is None:
        raise Missing("a rule for a multiset on no set")
    found = weights(scope, source, where.shape if where else None)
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


@reads("iid")
def _iid(scope: Scope, omega: Term, k: Term) -> Value:
    if k.operation != "constant" or count(k) < 1:
        return draws.iid(scope, omega, k)
    operation = "tupled" if isinstance(value(scope, omega), Rows) else "tensor"
    return value(scope, reduce(partial(node, operation), [omega] * count(k)))


@reads("named")
def _named(scope: Scope, phi: Term, *names: Term) -> Weights:
    return replace(weights(scope, phi), axes=tuple(map(str, literals(*names))) or None)


@reads("map")
def _map(scope: Scope, phi: Term, function: Term) -> Weights:
    found = weights(scope, phi)
    function = draws.as_lambda(function, found.shape)
    if isinstance(f := value(scope, function, found.shape), Rows):
        return draws.mapped(scope, found, function)
    f = of_kind(Function, f)
    return unfolded.image(f, scope.fitted(found, f.domain))


@reads("marginal")
def _marginal(scope: Scope, joint: Term, *groups: Term) -> Weights:
    tau = weights(scope, joint)
    kept = axes(tau, *groups)
    is_pair = [bool(part.sort) for part in tau.shape.parts] == [True, True] and len(kept) == 1
    found = unfolded.marginal(tau, kept[0]) if is_pair else grouped(scope, tau, kept)
    return replace(found, axes=tau.axes and tuple(tau.axes[axis] for axis in kept))


@reads("disintegrate")
def _disintegrate(scope: Scope, joint: Term, given: Maybe = None) -> Rows:
    tau = split(scope, joint, given or constant(0))
    if not tau.is_distribution:
        return unfolded.rows(tau)
    return unfolded.rows_learned(unfolded.rows(tau), call("disintegrate", tau.text))
