"""Statistics and information, in the definitions of the prelude."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from exactprob.prover.certificates import spelling
from exactprob.prover.certificates.script import call
from exactprob.prover.certificates.statement import unfolded
from exactprob.prover.certificates.statement.reading import (
    Maybe,
    Term,
    literal,
    reads,
    real,
    split,
    triples,
    value,
    weights,
)
from exactprob.prover.certificates.statement.scopes import Scope
from exactprob.prover.certificates.statement.values import (
    Real,
    Value,
)
from exactprob.prover.verdicts.expressions import Expression, constant, node

_HALF = constant(Fraction(1, 2))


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
        return _in_base(scope, unfolded.conditional_entropy(split(scope, omega, given)), base)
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
