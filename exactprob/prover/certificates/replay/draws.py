"""Proofs about draws: those that a claim computes, their size, and the multinomial theorem."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from typing import TYPE_CHECKING

from exactprob.prover.abstract.scalars import formula_for
from exactprob.prover.abstract.vectors import sorts_of, variables
from exactprob.prover.algebra.formulas import ONE, ZERO, Fact, Formula, Op
from exactprob.prover.algebra.indices import Index, Indices, Map, variable
from exactprob.prover.algebra.terms import Term
from exactprob.prover.certificates.replay.assumptions import Assumption
from exactprob.prover.certificates.replay.rings import congruence, ring
from exactprob.prover.certificates.replay.sums import over
from exactprob.prover.certificates.script import (
    Proof,
    Script,
    Shown,
    arithmetic,
    backwards,
    call,
    chain,
)
from exactprob.prover.certificates.spelling import (
    add,
    factor_of,
    inside,
    inverse,
    multiply,
    powers,
    spelled,
    subtract,
    whole_power,
    written,
)
from exactprob.prover.induction.draw_sets import Draws, Moment, Sized
from exactprob.prover.induction.members import Sets
from exactprob.prover.induction.sizes import at_least
from exactprob.prover.induction.substitution import moved

if TYPE_CHECKING:
    from exactprob.prover.certificates.replay.replaying import Replay


def granted(bare: Replay, sets: Sets) -> Iterator[Assumption]:
    """Give the script the draws that a claim computes, and yield that no coefficient is zero."""
    script = bare.script

    def drawn(witness: Callable[[], str], arguments: Sequence[str]) -> str:
        return call("drawn", call(witness(), *arguments))

    for f, where in sets.computed.items():
        if isinstance(where, Draws):
            script.givens[f] = partial(drawn, cache(partial(_witness, bare, f)))
    for where in (each for each in sets.made.values() if isinstance(each, Draws)):
        phi = variable(where.sort)
        proof = script.function([phi], call("coefficient_ne", script.index(phi)))
        yield Assumption.by(Fact(where.coefficient(phi), (phi,)), proof)


def _laws(index: Index | Map) -> Sized:
    assert isinstance(index.sort.laws, Sized)
    return index.sort.laws


def _size(script: Script, where: Sized) -> Shown:
    """The size of the members of a set, and that it is the natural number in their type."""
    size = spelled(formula_for(where.run, where.size))
    statement = f"INR {script.naturals[where.sort]} = {script.show(size)}"
    return size, script.step(statement, "ltac:(as_real)")


def _witness(replay: Replay, f: Map) -> str:
    """For the arguments of a computed draw, a member with its counts."""
    script, where = replay.script, _laws(f)
    old, body = where.values[f]
    new, n = variables(sorts_of(old)), len(old) - len(where.colours)
    body, x, (size, is_size) = spelled(moved(body, old, new)), new[n:], _size(script, where)
    total = chain(replay.equal(over(x, body), size), backwards(is_size))
    arguments = script.set_of(x), script.naturals[f.sort], script.tupled(x, body)
    proof = call("@draw_with", *arguments, script.tupled(x, _whole(script, body)), total)
    return script.function(new[:n], script.step(call("@draw_of", *arguments), proof, "a draw"))


def _whole(script: Script, formula: Formula) -> Proof:
    """That a formula is a natural number, by its form."""
    op, text = formula.op, script.show(formula)
    if op in (Op.PLUS, Op.TIMES):
        parts = (_whole(script, operand) for operand in formula.operands)
        return reduce(partial(call, f"whole_{op.name.lower()}"), parts)
    if op is Op.SUM:
        [body], bound = formula.operands, formula.indices
        each = script.tupled(bound, _whole(script, body))
        return call("whole_sum", script.tupled(bound, body), each)
    if op is Op.NUMBER:
        return call("whole_number", formula.data, arithmetic(f"INR {formula.data} = {text}"))
    lemma = {Op.SAME: "whole_δ _", Op.NONZERO: "whole_nonzero", Op.ENTRY: "whole_count"}[op]
    return f"({lemma} _ : is_whole {text})"


def unfolded(replay: Replay, entry: Formula) -> Shown | None:
    """What an entry stands for, if it is the count of a computed draw or a kept definition."""
    script, at = replay.script, entry.indices
    laws = at[0].sort.laws if at else None
    if laws and (weight := laws.entry(entry.data, at)):
        meaning, proof = spelled(weight), "(drawn_counts _ _)"
    elif kept := script.kept.get(entry.data):
        meaning = moved(kept.meaning, kept.parameters, at)
        own = kept.weights and moved(kept.weights, kept.parameters, at)
        proof = _KEPT[entry.data.name](replay, meaning, kept.x, own)
    else:
        return None
    return meaning, script.equation(entry, meaning, proof, "the definitions")


def _counts_of(replay: Replay, member: Index, x: Indices, weights: Formula) -> Proof:
    """That a computed draw has some weight at each x."""
    script, count = replay.script, _laws(member).count(member, x)
    step = script.function(x, script.equation(count, weights, replay.bare.equal(count, weights)))
    names = [script.new("b") for _ in x]
    pattern = reduce("[{} {}]".format, names)
    return f"ltac:(intros {pattern}; exact {call(step, *names)})" if x[1:] else step


def _as_draw(replay: Replay, same: Formula, x: Indices, weights: Formula) -> Proof:
    script, counts = replay.script, _counts_of(replay, same.indices[0], x, weights)
    return call("as_draw_δ", *map(script.index, same.indices), script.tupled(x, weights), counts)


def _iid(replay: Replay, chance: Formula, x: Indices, omega: Formula) -> Proof:
    script, s = replay.script, inside(chance)[1].indices[0]
    signs = script.tupled(x, replay.nonnegative(omega))
    return call("iid_counts", script.tupled(x, omega), script.index(s), signs)


def _hypergeometric(replay: Replay, chance: Formula, *_: object) -> Proof:
    script, fitting = replay.script, chance.operands[0]
    [chi], (same, ways) = fitting.indices, fitting.operands[0].operands
    (urn, both), [phi], x = same.indices, ways.operands[0].indices, variables(_laws(chi).colours)
    counts = _counts_of(replay, both, x, add(*(_laws(v).count(v, x) for v in (phi, chi))))
    n, k, rest = (script.naturals[v.sort] for v in (urn, phi, chi))
    return call(
        "hypergeometric_rest",
        *map(script.index, (urn, phi)),
        script.function([chi], script.index(both)),
        script.step(f"({n} = {k} + {rest})%nat", "ltac:(nia)"),
        script.function([chi], counts),
    )


_KEPT: dict[str, Callable[..., Proof]] = {
    "as_draw": _as_draw,
    "iid": _iid,
    "hypergeometric": _hypergeometric,
}


def by_size(replay: Replay, bound: Indices, term: Term, others: Indices) -> Proof:
    """A sum over the counts of a member, and over ``others``."""
    script, gone = replay.script, set(bound).difference(others)
    count = next(atom for atom in term.atoms if gone & atom.free)
    (member, *colour), rest = count.indices, written(term.without(count))
    x, (size, is_size), entry = tuple(colour), _size(script, _laws(member)), factor_of(count, 1)
    lemma = "counts_total" if isinstance(member.sort.laws, Draws) else "occurrences_total"
    parts = script.set_of(x), script.show(rest), script.tupled(x, entry), script.show(size)
    total = call("@sum_sized", *parts, chain(call(lemma, script.index(member)), is_size))
    last = script.under(Op.SUM, x, ring(replay, written(term), multiply(rest, entry)))
    outside = others and call("sum_scale", script.show(size), script.tupled(others, rest))
    return chain(
        script.reordered(Op.SUM, bound, others + x, written(term)),
        script.under(Op.SUM, others, chain(last, total)),
        backwards(outside or ""),
    )


def by_theorem(
    replay: Replay, bound: Indices, term: Term, others: Indices, value: Formula
) -> Proof:
    """A sum over the members of a set, which has a ``value``, and over ``others``."""
    [member] = set(bound).difference(others)
    script, where = replay.script, _laws(member)
    apart = term.without(*(atom for atom in term.atoms if member in atom.free))
    rest, own = written(apart), Term(1, term.without(*apart.atoms).factors)
    moment = where.moment(member, own)
    assert moment
    x, t, marked = moment = moment._replace(t=spelled(moment.t))
    size, is_size = _size(script, where)
    least = max(j for j in range(len(marked) + 1) if at_least(where.size, j))
    counts = reduce(lambda f, a: multiply(where.count(member, a), f), reversed(marked), ONE)
    summand, kind = multiply(powers(x, t, where.count(member, x)), counts), "sequence"
    if isinstance(where, Draws):
        summand, kind = multiply(where.coefficient(member), summand), "draw"
    theorem = call(
        f"@{kind}_moments",
        *(script.set_of(x), script.naturals[where.sort], script.tupled(x, t)),
        *(script.show(size), least, f"({' :: '.join([*map(script.point, marked), 'nil'])})"),
        *(script.tupled(x, replay.nonnegative(t)), is_size),
        script.step(f"({least} <= {script.naturals[where.sort]})%nat", "ltac:(nia)"),
    )
    own_sum, found = written(own), _derivative(moment, size, least)
    closed = chain(
        script.under(Op.SUM, (member,), replay.equal(own_sum, summand)),
        script.equation(over((member,), summand), found, theorem),
        replay.equal(found, value),
    )
    each = chain(
        script.under(Op.SUM, (member,), ring(replay, written(term), multiply(rest, own_sum))),
        backwards(call("sum_scale", script.show(rest), script.tupled((member,), own_sum))),
        congruence(replay, multiply(rest, value), ["", closed]),
    )
    order = script.reordered(Op.SUM, bound, (*others, member), written(term))
    return chain(order, script.under(Op.SUM, others, each))


def _derivative(moment: Moment, size: Formula, least: int, out: Sequence[Indices] = ()) -> Formula:
    """What the library's ``derivative`` unfolds to, once some marked balls are ``out``."""
    (x, t, marked), j = moment, len(out)
    left, total = subtract(size, add(*[ONE] * j)), over(x, t)
    if not marked:
        if j <= least:
            return powers((), total, left)
        return multiply(powers((), total, size), inverse(whole_power(total, j)))
    a, later = marked[0], moment._replace(marked=marked[1:])
    same = (
        multiply(*(Formula(Op.SAME, indices=pair) for pair in zip(b, a, strict=True))) for b in out
    )
    return add(
        multiply(add(ZERO, *same), _derivative(later, size, least, out)),
        multiply(left, moved(t, x, a), _derivative(later, size, least, (*out, a))),
    )
