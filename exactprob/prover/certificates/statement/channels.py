"""Channels and the learners, in the definitions of the prelude."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from exactprob.prover.certificates.script import call
from exactprob.prover.certificates.spelling import Missing
from exactprob.prover.certificates.statement import draws, unfolded
from exactprob.prover.certificates.statement.reading import (
    Maybe,
    Term,
    axes,
    count,
    reads,
    reads_each,
    rows,
    subset,
    weights,
    whole_set,
)
from exactprob.prover.certificates.statement.scopes import Scope
from exactprob.prover.certificates.statement.values import (
    Rows,
    Subset,
    Value,
    Weights,
)
from exactprob.prover.verdicts.expressions import node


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


def _model(scope: Scope, channel: Term, prior: Maybe = None) -> tuple[Rows, Weights]:
    e = rows(scope, channel)
    return e, weights(scope, prior, e.domain) if prior else unfolded.uniform(e.domain)


def _learning(
    scope: Scope, psi: Term, channel: Term, prior: Maybe
) -> tuple[Weights, Rows, Weights]:
    e, omega = _model(scope, channel, prior)
    return weights(scope, psi, e.codomain), e, omega


@reads_each("al", "ml", "bl")
def _learner(name: str, scope: Scope, psi: Term, e: Term, prior: Maybe = None) -> Weights:
    return unfolded.learner(name, *_learning(scope, psi, e, prior))


@reads_each("prior", "channel")
def _fitted(part: str, scope: Scope, fit: Term) -> Value:
    if fit.operation != "em" or len(fit.operands) > 3:
        raise Missing("a rule for several steps of em")
    psi, e, *prior = fit.operands
    if draws.are_batches(scope, psi):
        return draws.em_on_batches(part, scope, psi, *_model(scope, e, *prior))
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


def _wiring(scope: Scope, where: Subset, name: str, *groups: Sequence[int]) -> Rows:
    """The channel to some groups of components, which may have a name of its own."""
    e = unfolded.lift(scope.rearranging(where.shape, *groups))
    e = replace(e, text=name or e.text)
    return unfolded.restricted(where.members, e) if where.members else e


@reads("copy_channel")
def _copy(scope: Scope, space: Term, n: Maybe = None) -> Rows:
    where = subset(scope, space)
    copies = [range(len(where.shape.sorts))] * (count(n) if n else 2)
    return _wiring(scope, where, "" if n else call("copy", where.shape.text), *copies)


@reads("swap")
def _swap(scope: Scope, first: Term, second: Term) -> Rows:
    a, b = whole_set(scope, first), whole_set(scope, second)
    m, n = len(a.sorts), len(b.sorts)
    return _wiring(scope, Subset(a * b), call("swap", a.text, b.text), range(m, m + n), range(m))


@reads("discard", "projection")
def _projection(scope: Scope, space: Term, *groups: Term) -> Rows:
    where = subset(scope, space)
    name = "" if groups else call("discard", where.shape.text)
    return _wiring(scope, where, name, axes(unfolded.truth(where.shape), *groups))


@reads("iterate")
def _iterate(scope: Scope, channel: Term, steps: Term) -> Rows:
    c = rows(scope, channel)
    c = scope.fitted_rows(c, c.domain, c.domain)
    if steps.operation != "constant":
        raise Missing("induction")
    found = reduce(
        lambda d, _: unfolded.after(c, d), range(count(steps)), unfolded.identity(c.domain)
    )
    return replace(found, text=call("iterate", c.text, count(steps)))
