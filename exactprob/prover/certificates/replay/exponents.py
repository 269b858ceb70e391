"""Proofs about powers, and about products of powers over variables."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from exactprob.prover.algebra import record
from exactprob.prover.algebra.formulas import Formula, Op, number
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.multiplication import merged
from exactprob.prover.algebra.powers import exponents_of, primes
from exactprob.prover.algebra.record import Moved, Pending, Rewrite
from exactprob.prover.algebra.terms import ONE, Atom, Number, Term, closed, single
from exactprob.prover.certificates.replay import sums
from exactprob.prover.certificates.replay.rings import congruence, ring
from exactprob.prover.certificates.script import (
    Proof,
    Shown,
    arithmetic,
    backwards,
    call,
    chain,
    numeral,
)
from exactprob.prover.certificates.spelling import (
    Missing,
    add,
    factor_of,
    indicator,
    inside,
    inverse,
    multiply,
    negated,
    opened,
    powers,
    spelled,
    written,
)

if TYPE_CHECKING:
    from exactprob.prover.certificates.replay.replaying import Normal, Replay


def factors_of(term: Term) -> list[tuple[Atom, Number]]:
    """The size of a term as powers of primes and atoms, of which [x = y] is a first power."""
    return [*primes(term.coefficient), *((a, 1 if a.op is Op.SAME else e) for a, e in term.factors)]


def explicit(atom: Atom, exponent: Number) -> Formula:
    """One of those powers. The exponent 0 is always written as an indicator."""
    return factor_of(atom, exponent) if exponent else indicator(factor_of(atom, 1))


def power(replay: Replay, bound: Indices, base: Term, exponent: Term) -> Normal:
    """The normal form of ``Π pw base exponent``."""
    script, factors, e = replay.script, factors_of(base), written(exponent)
    whole, size = powers(bound, written(base), e), multiply(*(explicit(*f) for f in factors))
    signed = negated(size) if base.coefficient < 0 else size
    start = congruence(replay, whole, [ring(replay, written(base), signed), ""])
    if signed is not size:
        unsigned = call("pw_opp", script.show(size), script.show(e))
        start = chain(start, script.under(Op.PRODUCT, bound, unsigned))
    if [times for _, times in factors] == [1]:
        term, proof = _raised(replay, bound, factors[0][0], exponent)
        return term, chain(start, proof)
    if not factors:
        return ONE, chain(start, _all_one(replay, bound, call("pw_1_l", script.show(e))))
    parts = [_of_factor(replay, bound, *factor, exponent) for factor in factors]
    found, proof = parts[0]
    for i, (part, own) in enumerate(parts[1:], start=1):
        a, b = multiply(*(explicit(*f) for f in factors[:i])), explicit(*factors[i])
        split = call("pw_mult", script.show(a), script.show(b), script.show(e))
        split = _apart(replay, bound, split, powers((), a, e), powers((), b, e))
        pair = multiply(powers(bound, a, e), powers(bound, b, e))
        found, proof = multiply(found, part), chain(split, congruence(replay, pair, [proof, own]))
    return replay.then(
        script.equation(whole, found, chain(start, proof), "a power of a product"), found
    )


def _all_one(replay: Replay, bound: Indices, each: Proof) -> Proof:
    script = replay.script
    return chain(script.under(Op.PRODUCT, bound, each), call("product_one", script.set_of(bound)))


def _apart(replay: Replay, bound: Indices, each: Proof, a: Formula, b: Formula) -> Proof:
    """Π t = Π a · Π b, if each t is a b."""
    script = replay.script
    split = call("product_times", script.tupled(bound, a), script.tupled(bound, b)) if bound else ""
    return chain(script.under(Op.PRODUCT, bound, each), split)


def _of_factor(replay: Replay, bound: Indices, atom: Atom, times: Number, exponent: Term) -> Shown:
    """``Π pw (atomᵗ) e`` in terms of a power of the atom itself."""
    script, a, e = replay.script, written(single(atom)), written(exponent)
    show, size = script.show, abs(Fraction(times))
    if not times:
        known = replay.algebra.known
        if not bound and exponent.coefficient and all(map(known.nonzero, exponent.atoms)):
            return indicator(a), call("indicator_pw", show(a), replay.nonzero(e))
        each = script.under(Op.PRODUCT, bound, call("pw_nonzero", show(a), show(e)))
        outside = call("product_nonzero", script.tupled(bound, powers((), a, e)))
        return indicator(powers(bound, a, e)), chain(each, outside)
    scaled, each = written(exponent.scaled(size)), ""
    if size != 1:
        lemma = ("pw_pw", numeral(size)) if size.denominator != 1 else ("pw_pow", size)
        product = multiply(number(size), e)
        each = call(lemma[0], show(a), lemma[1], show(e))
        if size.denominator == 1:
            each = call(each, numeral(size), arithmetic(f"{size} = INR {size}"))
        same = congruence(replay, powers((), a, product), ["", ring(replay, product, scaled)])
        each = chain(each, same)
    if times > 0:
        return powers(bound, a, scaled), script.under(Op.PRODUCT, bound, each)
    flipped = call("pw_of_inverse", show(factor_of(atom, size)), show(e))
    each = chain(flipped, each and call("f_equal", "Rinv", each))
    outside = call("product_inv", script.tupled(bound, powers((), a, scaled)))
    return inverse(powers(bound, a, scaled)), chain(script.under(Op.PRODUCT, bound, each), outside)


def _raised(replay: Replay, bound: Indices, base: Atom, exponent: Term) -> Normal:
    algebra, b = replay.algebra, single(base)
    if not exponent.coefficient:
        return ONE, _all_one(replay, bound, call("pw_0_r", replay.script.show(written(b))))
    piece = record.pi(bound, b, exponent)
    if rewrite := replay.rewrite(piece, lambda: algebra.power(bound, b, exponent)):
        return replay.applied(rewrite)
    times, rest = exponent.coefficient, Term(1, exponent.factors)
    if times < 0 and not algebra.known.nonzero(base):
        times, rest = -times, rest.scaled(-1)
    if not (bound or rest != ONE or base.signed):
        atom, proof = base, as_real_power(replay, base, times)
    else:
        atom = closed(Op.PRODUCT, bound, b, rest)
        proof = as_powers(replay, atom, times, spelled(piece))
    term, last = replay.product(factor_of(atom, times), merged([single(atom, times)]))
    return term, chain(backwards(proof), last)


def as_real_power(replay: Replay, atom: Atom, times: Number) -> Proof:
    """That a power of an atom ≥ 0, as a term has it, is ``pw atom times``."""
    a, size, proof = factor_of(atom, 1), abs(Fraction(times)), ""
    if size == 1:
        proof = backwards(call("pw_1_r", replay.nonnegative(a)))
    elif size.denominator == 1:
        proof = call(
            "whole_pw", size, size, replay.nonnegative(a), arithmetic(f"{size} = INR {size}")
        )
    if times > 0:
        return proof
    sides = replay.script.show(a), numeral(size), numeral(times)
    flipped = call("inverse_pw", *sides, arithmetic(f"{sides[2]} = - {sides[1]}"))
    return chain(proof and call("f_equal", "Rinv", proof), flipped)


def as_powers(replay: Replay, atom: Atom, times: Number, target: Formula) -> Proof:
    """That a power of an atom is a product of powers, which has that number in its exponent."""
    if atom.op is not Op.PRODUCT:
        return as_real_power(replay, atom, times)
    if times == 1:
        return ring(replay, factor_of(atom, 1), target)
    inner, nested = _nested(replay, (), factor_of(atom, 1), number(times))
    return chain(as_real_power(replay, atom, times), nested, ring(replay, inner, target))


def _nested(replay: Replay, bound: Indices, product: Formula, exponent: Formula) -> Shown:
    """``Π pw (Π pw b t) e`` is ``Π Π pw b (t e)``."""
    script, (more, (b, t)) = replay.script, opened(product)
    outer = call("pw_product", script.tupled(more, powers((), b, t)), script.show(exponent))
    each = script.under(Op.PRODUCT, more, call("pw_pw", *map(script.show, (b, t, exponent))))
    proof = script.under(Op.PRODUCT, bound, chain(outer if more else "", each))
    return powers(bound + more, b, multiply(t, exponent)), proof


def proof_of(replay: Replay, rewrite: Rewrite, before: Formula, after: Formula) -> Proof:
    """That a law of powers gives ``before = after``."""
    script = replay.script
    if isinstance(rewrite.before, Term):
        return _joined(replay, rewrite.before, rewrite, after)
    bound, (base, exponent) = before.indices, inside(before)
    match rewrite.after:
        case Pending(Op.PRODUCT) if base.op is Op.PRODUCT:
            found, proof = _nested(replay, bound, base, exponent)
            return chain(proof, ring(replay, found, after))
        case Pending(Op.PRODUCT, (Moved(_, renaming), _), others):
            [(v, value)] = renaming.items()
            pin = ring(replay, exponent, multiply(Formula(Op.SAME, indices=(v, value)), exponent))
            sides = script.tupled((v,), base), script.tupled((v,), exponent)
            only = call("product_only", *sides, script.index(value), script.function([v], pin))
            order = script.reordered(Op.PRODUCT, bound, (*others, v), base, exponent)
            return chain(order, script.under(Op.PRODUCT, others, only))
        case Pending(Op.PRODUCT, (_, Pending(Op.SUM, _, idle)), others):
            order = script.reordered(Op.PRODUCT, bound, others + idle, base, exponent)
            return chain(order, backwards(_of_a_sum(replay, others, base, idle, exponent)))
        case Pending(Op.PRODUCT):
            more, summand = after.indices[len(bound) :], inside(after)[1]
            same = sums.same_sum(replay, exponent, sums.over(more, summand))
            start = congruence(replay, before, ["", same])
            return chain(start, _of_a_sum(replay, bound, base, more, summand))
        case Pending(Op.TIMES):
            parts = [inside(factor)[1] for factor in after.operands]
            start = congruence(
                replay, before, ["", ring(replay, exponent, add(*parts), expand=True)]
            )
            return chain(start, _of_terms(replay, bound, base, parts))
        case Term(0):
            return call("zero_pw", replay.nonzero(exponent))
    raise Missing("one of the laws of powers")


def _splits(replay: Replay, base: Formula, exponent: Formula) -> Proof:
    try:
        return call("splits_exponent", replay.script.show(base), replay.nonnegative(exponent))
    except Missing:
        return call("splits_base", replay.script.show(exponent), replay.nonzero(base))


def _of_a_sum(replay: Replay, bound: Indices, base: Formula, more: Indices, term: Formula) -> Proof:
    """``Π pw b (Σ t) = Π Π pw b t``."""
    script = replay.script
    splits = script.tupled(more, _splits(replay, base, term))
    proof = call("pw_sum", script.show(base), script.tupled(more, term), splits)
    return script.under(Op.PRODUCT, bound, proof)


def _of_terms(replay: Replay, bound: Indices, base: Formula, parts: Sequence[Formula]) -> Proof:
    """``Π pw b (s + t + ...) = Π pw b s · Π pw b t ···``."""
    proof, splits = "", _splits(replay, base, parts[0])
    for i, part in enumerate(parts[1:], start=1):
        own, earlier = _splits(replay, base, part), add(*parts[:i])
        factors = powers((), base, earlier), powers((), base, part)
        split = _apart(replay, bound, call("pw_plus", splits, own), *factors)
        pair = multiply(powers(bound, base, earlier), powers(bound, base, part))
        proof, splits = (
            chain(split, congruence(replay, pair, [proof, ""])),
            call("splits_plus", splits, own),
        )
    return proof


def _joined(replay: Replay, term: Term, rewrite: Rewrite, after: Formula) -> Proof:
    """Powers of one base are put together, or a whole power of |x| is one of x."""
    match rewrite.after:
        case Pending(_, (Term() as rest, Pending(_, (Term() as base, _), bound))):
            exponents = dict(exponents_of(base, bound, term))
            times, b = dict(term.factors), written(base)
            parts = [written(exponent) for exponent in exponents.values()]
            each = [
                as_powers(replay, a, times[a], powers(bound, b, written(e)))
                for a, e in exponents.items()
            ]
            factors = multiply(*(factor_of(atom, times[atom]) for atom in exponents))
            total = replay.equal(add(*parts), inside(after.operands[1])[1])
            proof = chain(
                congruence(replay, factors, each),
                backwards(_of_terms(replay, bound, b, parts)),
                congruence(replay, powers(bound, b, add(*parts)), ["", total]),
            )
            pair = multiply(written(rest), factors)
            return chain(ring(replay, written(term), pair), congruence(replay, pair, ["", proof]))
        case Pending(_, (Term() as rest, Term(sign))):
            [atom] = set(term.atoms).difference(rest.atoms)
            return _unsigned(replay, written(term), after, atom, sign, dict(term.factors)[atom])
    raise Missing("one of the laws of powers")


def _unsigned(
    replay: Replay, left: Formula, right: Formula, size: Atom, sign: Number, times: Number
) -> Proof:
    script, absolute, x = replay.script, factor_of(size, 1), written(size.parts[0])

    def as_(value: Formula, proof: Proof) -> Proof:
        return ring(replay, left, right, values=[(absolute, value, proof)])

    if times % 2:
        value = x if sign > 0 else negated(x)
        return as_(value, call("pw_1_r" if sign > 0 else "pw_1_opp", replay.nonnegative(value)))
    cases = []
    for value in x, negated(x):
        h = script.suppose(f"{script.show(absolute)} = {script.show(value)}")
        cases.append(script.function([h], as_(value, h)))
    return call("abs_cases", script.show(x), *cases)
