"""A proof for each rewrite of the normal form."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from exactprob.prover.algebra.formulas import Formula, Op, number
from exactprob.prover.algebra.indices import variable
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.record import Moved, Nonzero, Pending, Rewrite
from exactprob.prover.algebra.terms import ONE, Atom, Term, new_atom, single
from exactprob.prover.certificates.replay import draws, exponents, sums
from exactprob.prover.certificates.replay.rings import congruence, ring
from exactprob.prover.certificates.script import (
    Proof,
    arithmetic,
    backwards,
    call,
    chain,
    numeral,
)
from exactprob.prover.certificates.spelling import (
    Missing,
    Spelled,
    add,
    factor_of,
    indicator,
    multiply,
    negated,
    spelled,
    subtract,
    written,
)

if TYPE_CHECKING:
    from exactprob.prover.certificates.replay.replaying import Normal, Replay


def name_of(rewrite: Rewrite) -> str:
    """The law that a rewrite cites."""
    return rewrite.rule.value if isinstance(rewrite.rule, Law) else rewrite.rule


def atom_of(leaf: Formula) -> Atom:
    """The atom of an ENTRY or a SAME."""
    return new_atom(leaf.op, indices=leaf.indices, data=leaf.data)


def proof_of(replay: Replay, rewrite: Rewrite, before: Formula, after: Formula) -> Proof:
    """That ``before = after``, which are the sides of a rewrite."""
    match rewrite:
        case Rewrite(Law.COLLECTING | Law.FACTORING | Law.DENOMINATORS):
            return _added(replay, rewrite, before, after)
        case Rewrite(Law.CANCELLING, Term() as term, facts=(Nonzero() as fact,)):
            return _cancelled(replay, term, after, fact)
        case Rewrite(Law.POINT_MASSES, Term() as term, after=Pending(parts=parts)):
            return _identified(replay, term, after, parts[-1])
        case Rewrite(Law.POINT_MASSES, Pending(Op.SUM), after=Pending(parts=(Moved() as moved,))):
            [(v, value)] = moved.renaming.items()
            return sums.at_a_point(replay, before.indices, before.operands[0], v, value)
        case Rewrite(Law.TOTALS, Pending(parts=(Term() as term,)), after=Pending() as rest):
            return sums.without_row(
                replay, before.indices, term, rest.indices, spelled(rest.parts[0])
            )
        case Rewrite(Law.DRAW_SIZE, Pending(parts=(Term() as term,)), after=Pending(parts=parts)):
            assert isinstance(parts[1], Pending)
            return draws.by_size(replay, before.indices, term, parts[1].indices)
        case Rewrite(Law.MULTINOMIAL, Pending(parts=(Term() as term,)), after=Pending() as rest):
            total = (after.operands[0] if rest.indices else after).operands[1]
            return draws.by_theorem(replay, before.indices, term, rest.indices, total)
        case Rewrite(Law.LINEARITY, after=Pending(Op.PLUS, parts)):
            summands = [spelled(part.parts[0]) for part in parts if isinstance(part, Pending)]
            start = ring(replay, before.operands[0], add(*summands), expand=True)
            start = replay.script.under(Op.SUM, before.indices, start)
            return chain(start, sums.distributed(replay.script, before.indices, summands))
        case Rewrite(Law.LINEARITY | Law.EXCHANGE):
            return sums.same_sum(replay, before, after)
        case Rewrite(Law.POWERS | Law.POINT_MASSES):
            return exponents.proof_of(replay, rewrite, before, after)
    raise Missing(f"the rule for {name_of(rewrite)}")


def _added(replay: Replay, rewrite: Rewrite, before: Formula, after: Formula) -> Proof:
    """Collecting and factoring are arithmetic, unless terms are joined under one Σ."""
    match rewrite.after:
        case Pending(Op.PLUS, (*others, Pending(Op.SUM, (Pending(parts=parts),), bound))):
            summands = [spelled(part) for part in parts]
            apart = [sums.over(bound, summand) for summand in summands]
            terms, proofs = zip(*map(replay.normal, apart), strict=True)
            joined = chain(
                sums.distributed(replay.script, bound, summands),
                congruence(replay, add(*apart), proofs),
            )
            whole = congruence(replay, after, [*("" for _ in others), joined]) if others else joined
            regrouped = add(*map(spelled, others), add(*map(written, terms)))
            return chain(ring(replay, before, regrouped), backwards(whole))
    atoms = [factor_of(fact.atom, 1) for fact in rewrite.facts if isinstance(fact, Nonzero)]
    nonzero = [(atom, replay.nonzero(atom)) for atom in atoms]
    try:
        return ring(replay, before, after, nonzero)
    except Missing:
        return ring(replay, before, after, nonzero, expand=True)


def _cancelled(replay: Replay, term: Term, after: Formula, fact: Nonzero) -> Proof:
    """An indicator goes, from a term or from under one of its sums."""
    script, atom = replay.script, factor_of(fact.atom, 1)

    def cancel(rest: Formula, *around: tuple[Formula, Proof]) -> Proof:
        h = script.suppose(f"{script.show(rest)} <> 0")
        proof = script.function([h], replay.nonzero(atom, (rest, h), *around))
        return call("cancel", script.show(rest), script.show(atom), proof)

    if isinstance(after, Spelled):
        return chain(ring(replay, written(term), multiply(after, indicator(atom))), cancel(after))
    rest, total = after.operands
    [body], h = total.operands, script.suppose(f"{script.show(rest)} <> 0")
    longer = sums.over(total.indices, multiply(body, indicator(atom)))
    inner = script.function([h], script.under(Op.SUM, total.indices, cancel(body, (rest, h))))
    start = ring(replay, written(term), multiply(rest, longer))
    return chain(start, call("beside_nonzero", script.show(rest), inner))


def _identified(replay: Replay, term: Term, after: Formula, rest: object) -> Proof:
    """[a = a] is 1, and [a = b] t(b) is [a = b] t(a)."""
    script = replay.script
    if not isinstance(rest, Moved):
        same = next(a for a in term.atoms if a.op is Op.SAME and len(set(a.indices)) == 1)
        [x, _] = same.indices
        one = call("@δ_same", script.given(x.sort), script.index(x))
        return ring(replay, written(term), after, values=[(factor_of(same, 0), number(1), one)])
    [(other, least)], z = rest.renaming.items(), variable(next(iter(rest.renaming)).sort)
    f = script.tupled((z,), written(rest.term).at({other: z}))
    start = ring(replay, written(term), multiply(after.operands[0], written(rest.term)))
    return chain(start, call("δ_replace", f, script.index(least), script.index(other)))


def event(replay: Replay, term: Term) -> Normal:
    """The normal form of [t ≥ 0]."""
    t, known = written(term), replay.algebra.known
    if known.nonnegative(term):
        return ONE, call("nonnegative_1", replay.nonnegative(t))
    if known.nonnegative(term.scaled(-1)):
        proof = call("nonnegative_at_most_0", replay.nonnegative(negated(t)))
        return replay.then(proof, subtract(number(1), indicator(t)))
    size = abs(Fraction(term.coefficient))
    unit = Term(term.coefficient / size, term.factors)
    found = single(new_atom(Op.NONNEGATIVE, unit), 0)
    if size == 1:
        return found, ""
    start = call("f_equal", "nonnegative", ring(replay, t, multiply(number(size), written(unit))))
    positive = numeral(size), arithmetic(f"0 < {numeral(size)}")
    return found, chain(
        start, call("nonnegative_scale", replay.script.show(written(unit)), *positive)
    )
