"""Draws of any size, in the definitions of the prelude."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from exactprob.prover.algebra.formulas import ONE, ZERO, Formula, Op
from exactprob.prover.algebra.indices import Indices, variable
from exactprob.prover.certificates.script import call, components, tuple_of
from exactprob.prover.certificates.spelling import (
    Missing,
    add,
    bound_over,
    indicator,
    inverse,
    multiply,
    subtract,
)
from exactprob.prover.certificates.statement import unfolded
from exactprob.prover.certificates.statement.reading import (
    Maybe,
    Term,
    reads,
    real,
    rows,
    value,
    weights,
    whole_set,
)
from exactprob.prover.certificates.statement.scopes import Scope, identifier
from exactprob.prover.certificates.statement.values import (
    Outcome,
    Real,
    Rows,
    Shape,
    Subset,
    Value,
    Weights,
    bare,
)
from exactprob.prover.induction.draw_sets import Draws, Sized
from exactprob.prover.verdicts.expressions import Expression, node


def _draws_in(shape: Shape) -> Draws:
    if not (shape.sort and isinstance(where := shape.sort.laws, Draws)):
        raise Missing("a rule for outcomes that are multisets, but no draws of one size")
    return where


def _counts(scope: Scope, where: Sized) -> Rows:
    """The counts of each member."""
    shapes = scope.shapes[where.sort], scope.shape(where.colours)
    return Rows("counts", *shapes, lambda member, x: where.count(member[0], x), False)


def _variables(shape: Shape) -> list[Term]:
    return [Expression("variable", data=v) for v in shape.variables()]


@reads("multisets")
def _multisets(scope: Scope, space: Term, k: Term) -> Subset:
    size = scope.urns.size(real(scope, k).formula)
    return Subset(scope.shapes[scope.urns.draws(whole_set(scope, space).sorts, size).sort])


def as_draw(scope: Scope, phi: Term) -> Weights:
    """1|φ⟩ for a multiset that the claim computes."""
    return _ket(scope, _urn(scope, phi))


def _ket(scope: Scope, phi: Weights) -> Weights:
    urns, x = scope.urns, phi.shape.variables()
    member = urns.member(x, own := phi.at(x))
    shape = scope.shapes[member.sort]
    where = _draws_in(shape)

    def at(psi: Indices) -> Formula:
        v = variable(where.sort)
        return urns.keep(
            "as_draw",
            lambda name, f: call("@as_draw", *urns.arguments(where), f, name(v)),
            Formula(Op.SAME, indices=(member, v)),
            x,
            own,
        ).at({v: psi[0]})

    return Weights(call("as_draw", urns.text(where.size), phi.text), shape, at, True)


def mapped(scope: Scope, phi: Weights, function: Term) -> Weights:
    """M(f)(φ), where the values of f are multisets."""
    if function.operation != "lambda":
        raise Missing("a rule for a function to multisets that is no lambda")
    kets = node("lambda", *function.operands[:-1], node("point", function.operands[-1]))
    return unfolded.push(rows(scope, kets, phi.shape), phi)


def as_lambda(function: Term, shape: Shape) -> Term:
    """A function of the library, such as flrn, as one on a set. Any other is as it was."""
    if function.operands or function.operation == "given":
        return function
    x = _variables(shape)
    return node("lambda", *x, node(function.operation, node("tuple", *x)))


def _each_row(operation: str, scope: Scope, channel: Term, k: Term) -> Value:
    """The channel that draws from each row of another."""
    domain = rows(scope, channel).domain
    x = _variables(domain)
    return value(scope, node("lambda", *x, node(operation, node("at", channel, *x), k)), domain)


def _urn(scope: Scope, omega: Term) -> Weights:
    found = weights(scope, omega)
    return scope.fitted(found, scope.shape(found.shape.sorts))


@reads("multinomial")
def _multinomial(scope: Scope, source: Term, k: Term) -> Value:
    if isinstance(value(scope, source), Rows):
        return _each_row("multinomial", scope, source, k)
    omega, urns = _urn(scope, source), scope.urns
    where = urns.draws(omega.shape.sorts, urns.size(real(scope, k).formula))
    chance = _chance(scope, where, omega)
    return Weights(
        call("multinomial", omega.text, urns.text(where.size)),
        scope.shapes[where.sort],
        lambda phi: multiply(where.coefficient(*phi), chance(phi)),
        True,
    )


def _chance(scope: Scope, where: Sized, omega: Weights) -> Callable[[Indices], Formula]:
    counts = _counts(scope, where)
    return lambda member: unfolded.likelihood(omega, unfolded.row(counts, member)).formula


def iid(scope: Scope, source: Term, k: Term) -> Value:
    """An unknown number of independent copies."""
    if isinstance(value(scope, source), Rows):
        return _each_row("iid", scope, source, k)
    omega, urns = _urn(scope, source), scope.urns
    if not omega.shape.sort:  # Coq does not see that a pair u is (fst u, snd u)
        u, shape = identifier("u", scope.taken), omega.shape
        each = call(omega.text, tuple_of(components(u, len(shape.sorts))))
        omega = replace(omega, text=f"(fun {u} : {bare(shape.text)} => {bare(each)})")
    where = urns.sequences(omega.shape.sorts, urns.size(real(scope, k).formula))
    (colours, size), s, x = urns.arguments(where), variable(where.sort), omega.shape.variables()
    chance = urns.keep(
        "iid",
        lambda name, f: call("@iid", colours, f, size, name(s)),
        _chance(scope, where, omega)((s,)),
        x,
        omega.at(x),
    )
    text = call("iid", omega.text, urns.text(where.size))
    return Weights(text, scope.shapes[where.sort], lambda at: chance.at({s: at[0]}), True)


def _accumulating(scope: Scope, where: Draws) -> Rows:
    urns = scope.urns
    counts = _counts(scope, urns.sequences(where.colours, where.size))
    s = counts.domain.variables()
    ket = _ket(scope, unfolded.row(counts, s))
    text = call("accumulation", counts.codomain.text, urns.text(where.size))
    return Rows(text, counts.domain, ket.shape, lambda t, phi: ket.at(phi).at({s[0]: t[0]}))


@reads("accumulation")
def _accumulation(scope: Scope, space: Term, k: Term) -> Rows:
    return _accumulating(scope, _draws_in(whole_set(scope, node("multisets", space, k))))


def _for_each_urn(scope: Scope, source: Term, channel: Callable[[Draws], Rows]) -> Value:
    """A channel from a set of urns, or its row for one of them."""
    scope.urns.are_drawn_from = True
    if isinstance(value(scope, source), Subset):
        return channel(_draws_in(whole_set(scope, source)))
    if isinstance(urn := value(scope, source), Outcome):
        return unfolded.row(channel(_draws_in(urn.shape)), urn.indices, urn.text)
    ket = as_draw(scope, source)
    return unfolded.push(channel(_draws_in(ket.shape)), ket)


@reads("arrangement")
def _arrangement(scope: Scope, source: Term) -> Value:
    def orders(where: Draws) -> Rows:
        acc = _accumulating(scope, where)
        return Rows(
            call("arrangement", scope.shape(where.colours).text, scope.urns.text(where.size)),
            acc.codomain,
            acc.domain,
            lambda phi, s: multiply(acc.at(s, phi), inverse(where.coefficient(*phi))),
        )

    return _for_each_urn(scope, source, orders)


@reads("hypergeometric", "draw_delete")
def _hypergeometric(scope: Scope, source: Term, k: Maybe = None) -> Value:
    urns = scope.urns

    def taking(where: Draws) -> Rows:
        size, colours = urns.size(real(scope, k).formula) if k else where.size - 1, where.colours
        taken, left = urns.draws(colours, size), urns.draws(colours, where.size - size)
        urn, phi, chi = (variable(each.sort) for each in (where, taken, left))
        x = scope.shape(colours).variables()
        both = urns.member(x, add(taken.count(phi, x), left.count(chi, x)))
        ways = multiply(taken.coefficient(phi), left.coefficient(chi))
        fitting = bound_over(Op.SUM, (chi,), multiply(Formula(Op.SAME, indices=(urn, both)), ways))
        arguments = *urns.arguments(where), urns.name(size)
        chance = urns.keep(
            "hypergeometric",
            lambda name, _: call("hypergeometric", *arguments, name(urn), name(phi)),
            multiply(fitting, inverse(where.coefficient(urn))),
        )
        return Rows(
            call("hypergeometric", scope.shape(colours).text, *map(urns.text, (where.size, size))),
            scope.shapes[where.sort],
            scope.shapes[taken.sort],
            lambda a, b: chance.at({urn: a[0], phi: b[0]}),
        )

    return _for_each_urn(scope, source, taking)


@reads("multiset_coefficient")
def _coefficient(scope: Scope, phi: Term) -> Real:
    if isinstance(draw := value(scope, phi), Outcome):
        where = _draws_in(draw.shape)
        return Real(call("coefficient", draw.text), where.coefficient(*draw.indices))
    ket = as_draw(scope, phi)
    where = _draws_in(ket.shape)
    each = Weights("coefficient", ket.shape, lambda member: where.coefficient(*member))
    return unfolded.validity(ket, each)


def at_a_draw(scope: Scope, head: Term, phi: Term) -> Value:
    """A weight or a row, at a draw that the claim computes."""
    ket = as_draw(scope, phi)
    if isinstance(e := value(scope, head, ket.shape), Rows):
        return unfolded.push(e, ket)
    return unfolded.validity(ket, weights(scope, head, ket.shape))


@reads("flatten")
def _flatten(scope: Scope, nested: Term) -> Weights:
    """Flattening after M(f) is f ≫, and so needs no set of all multisets."""
    if nested.operation == "map" and len(nested.operands) == 2:
        outer = weights(scope, nested.operands[0])
        f = value(scope, as_lambda(nested.operands[1], outer.shape), outer.shape)
        if isinstance(f, Rows):
            return unfolded.push(f, scope.fitted(outer, f.domain))
    outer = weights(scope, nested)
    mean = unfolded.push(_counts(scope, _draws_in(outer.shape)), outer)
    return Weights(call("flatten", outer.text), mean.shape, mean.at)


def are_batches(scope: Scope, data: Term) -> bool:
    """Whether the data of em are a list of multisets, or a multiset of draws."""
    return data.operation == "tuple" or any(sort.laws for sort in weights(scope, data).shape.sorts)


def em_on_batches(part: str, scope: Scope, data: Term, e: Rows, omega: Weights) -> Value:
    """The "prior" or the "channel" after a step of EM."""
    if data.operation == "tuple":
        batches = [weights(scope, batch, e.codomain) for batch in data.operands]
        text = call("batches", f"({' :: '.join(batch.text for batch in batches)} :: nil)")
    else:
        drawn = weights(scope, data)
        counts, text = _counts(scope, _draws_in(drawn.shape)), call("drawn_batches", drawn.text)

    def over(g: Callable[[Weights], Formula]) -> Formula:
        if data.operation == "tuple":
            return reduce(lambda rest, batch: add(g(batch), rest), reversed(batches), ZERO)
        return drawn.shape.sum(lambda phi: multiply(drawn.at(phi), g(unfolded.row(counts, phi))))

    def share(batch: Weights, x: Indices) -> Formula:
        return unfolded.condition(omega, unfolded.likelihoods(e, batch)).at(x)

    def row(x: Indices, y: Indices) -> Formula:
        seen = Weights("", e.codomain, lambda z: over(lambda b: multiply(share(b, x), b.at(z))))
        unseen = subtract(ONE, indicator(unfolded.total(seen).formula))
        return add(unfolded.flrn(seen).at(y), multiply(unseen, e.at(x, y)))

    text = call(f"em_batch_{part}", text, e.text, omega.text)
    if part == "channel":
        return Rows(text, e.domain, e.codomain, row)
    return unfolded.flrn(Weights("", e.domain, lambda x: over(lambda b: share(b, x))), text)
