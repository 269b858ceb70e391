"""Proofs about Σ: linearity, exchange, point masses and rows that total 1."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from exactprob.prover.algebra.formulas import Formula, Op
from exactprob.prover.algebra.indices import Index, Indices, put
from exactprob.prover.algebra.multiplication import pinned
from exactprob.prover.algebra.terms import Term
from exactprob.prover.certificates.replay.rings import congruence, ring
from exactprob.prover.certificates.script import Proof, Script, backwards, call, chain
from exactprob.prover.certificates.spelling import (
    Missing,
    Spelled,
    add,
    bound_over,
    factor_of,
    halves,
    multiply,
    opened,
    plain,
    written,
)
from exactprob.prover.inequalities.summands import placings

if TYPE_CHECKING:
    from exactprob.prover.certificates.replay.replaying import Replay

_Flat = tuple[Indices, Formula, Proof]  # that something is a sum of a summand over variables


def over(bound: Indices, summand: Formula) -> Formula:
    """A sum, perhaps over no variable."""
    return bound_over(Op.SUM, bound, summand)


def distributed(script: Script, bound: Indices, summands: Sequence[Formula]) -> Proof:
    """Σ (a + b + ...) = Σ a + Σ b + ...."""
    if not bound or len(summands) < 2:
        return ""
    *first, last = summands
    proof = call("sum_plus", script.tupled(bound, add(*first)), script.tupled(bound, last))
    earlier = distributed(script, bound, first)
    return chain(proof, earlier and call("plus_eq", earlier, script.filled("", over(bound, last))))


def at_a_point(replay: Replay, bound: Indices, body: Formula, v: Index, value: Index) -> Proof:
    """A sum whose summand has the factor [v = value] is that summand at the value."""
    script, others = replay.script, tuple(x for x in bound if x != v)
    pinning = ring(replay, body, multiply(Formula(Op.SAME, indices=(v, value)), body))
    only = call(
        "sum_only", script.tupled((v,), body), script.index(value), script.function([v], pinning)
    )
    return chain(
        script.reordered(Op.SUM, bound, (*others, v), body), script.under(Op.SUM, others, only)
    )


def without_row(
    replay: Replay, bound: Indices, term: Term, others: Indices, rest: Formula
) -> Proof:
    """A sum over the outcomes of a row that totals 1, and over ``others``."""
    script, gone = replay.script, set(bound).difference(others)
    row = next(atom for atom in term.atoms if gone & atom.free)
    inputs, outputs = row.indices[: row.data.inputs], row.indices[row.data.inputs :]
    entry = factor_of(row, 1)
    last = script.under(Op.SUM, outputs, ring(replay, written(term), multiply(rest, entry)))
    parts = script.set_of(outputs), script.show(rest), script.tupled(outputs, entry)
    total = call("@sum_weighted", *parts, script.total(row.data, inputs))
    order = script.reordered(Op.SUM, bound, others + outputs, written(term))
    return chain(order, script.under(Op.SUM, others, chain(last, total)))


def same_sum(replay: Replay, left: Formula, right: Formula) -> Proof:
    """That two products of sums are equal, since they are one sum in two orders."""
    for deep in False, True:
        (x, a, p), (y, b, q) = (_flat(replay, side, deep) for side in (left, right))
        while deep and len(y) > len(x) and (pin := pinned(plain(b), y[::-1])):
            q = chain(q, at_a_point(replay, y, b, *pin))
            term, proof = replay.bare.normal(b.at(dict([pin])))
            y, b = tuple(v for v in y if v != pin[0]), written(term)
            q = chain(q, replay.script.under(Op.SUM, y, proof))
        if plain(over(x, a)) == plain(over(y, b)):
            return chain(p, ring(replay, over(x, a), over(y, b)), backwards(q))
    for names in placings(y, x) if len(x) == len(y) else ():  # [a = b] may stand either way
        if (other := replay.bare.normal(b.at(names)))[0] == (own := replay.bare.normal(a))[0]:
            each = replay.script.under(Op.SUM, x, chain(own[1], backwards(other[1])))
            order = replay.script.reordered(Op.SUM, x, put(y, names), b.at(names))
            return chain(p, each, order, backwards(q))
    raise Missing("a rule that exchanges two of its sums")


def _flat(replay: Replay, formula: Formula, deep: bool) -> _Flat:
    """A formula as one sum. The sums within a term are taken apart only if it is to be ``deep``."""
    script, op = replay.script, formula.op
    if isinstance(formula, Spelled) and not deep:
        return (), formula, ""
    if op is Op.SUM:
        bound, [body] = opened(formula) if deep else (formula.indices, formula.operands)
        more, body, proof = _flat(replay, body, deep)
        return bound + more, body, script.under(Op.SUM, bound, proof)
    if op is Op.POWER and formula.operands[0].op is Op.SUM:
        copies = multiply(*formula.operands[:1] * int(formula.operands[1].data))
        bound, body, proof = _flat(replay, copies, deep)
        return bound, body, chain(ring(replay, formula, copies), proof)
    if op is not Op.TIMES or formula.data:
        return (), formula, ""
    first, second = halves(formula)
    (x, a, p), (y, b, q) = _flat(replay, first, deep), _flat(replay, second, deep)
    if not x + y:
        return (), formula, ""
    outer = x and call("sum_scale_r", script.tupled(x, a), script.show(over(y, b)))
    inner = y and call("sum_scale", script.show(a), script.tupled(y, b))
    start = congruence(replay, multiply(first, second), [p, q])
    return x + y, multiply(a, b), chain(start, outer or "", script.under(Op.SUM, x, inner or ""))
