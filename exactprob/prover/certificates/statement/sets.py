"""Sets and their elements, in the definitions of the prelude."""

from __future__ import annotations

from dataclasses import replace

from exactprob.prover.certificates.script import call
from exactprob.prover.certificates.statement import draws, unfolded
from exactprob.prover.certificates.statement.reading import (
    Term,
    counted,
    entry,
    of_kind,
    reads,
    subset,
    value,
    weights,
    whole_set,
)
from exactprob.prover.certificates.statement.scopes import Scope
from exactprob.prover.certificates.statement.values import (
    Function,
    Outcome,
    Real,
    Rows,
    Subset,
    Value,
    Weights,
    product_of,
)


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
    size = unfolded.total(weights(scope, space))
    return size if found.members else replace(size, text=call("size", found.shape.text))


@reads("tuple")
def _tuple(scope: Scope, *parts: Term) -> Outcome:
    each = [of_kind(Outcome, value(scope, part)) for part in parts]
    if len(each) == 1:
        return each[0]
    shape = product_of([factor for x in each for factor in x.shape.factors])
    components = tuple(text for x in each for text in x.components)
    return Outcome(shape, components, tuple(index for x in each for index in x.indices))


@reads("at", "get")
def _at(scope: Scope, head: Term, *arguments: Term) -> Value:
    if len(arguments) == 1 and isinstance(value(scope, arguments[0]), Weights):
        return draws.at_a_draw(scope, head, *arguments)
    x = of_kind(Outcome, _tuple(scope, *arguments))
    found = counted(scope, value(scope, head, x.shape))
    if isinstance(found, Function):
        text = call(found.text, found.domain.point(x.components))
        parts = tuple(found.parts(text) if found.parts else [text])
        return Outcome(found.codomain, parts, found.at(x.indices), not found.parts)
    if isinstance(found, Rows) and len(x.indices) == len(found.domain.sorts):
        return unfolded.row(found, x.indices, found.domain.point(x.components))
    return entry(of_kind(Weights, found), x)
