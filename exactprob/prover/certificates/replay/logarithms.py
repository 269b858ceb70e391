"""The logarithm of a term, in terms of those of its atoms, with a proof."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from exactprob.prover.algebra.formulas import ZERO, Formula, Op, log, number
from exactprob.prover.algebra.terms import Atom, Number, Term, new_atom, single
from exactprob.prover.certificates.replay.exponents import explicit, factors_of
from exactprob.prover.certificates.replay.rings import congruence, ring
from exactprob.prover.certificates.script import Proof, Shown, arithmetic, call, chain, numeral
from exactprob.prover.certificates.spelling import (
    add,
    bound_over,
    factor_of,
    indicator,
    multiply,
    negated,
    opened,
    powers,
    written,
)

if TYPE_CHECKING:
    from exactprob.prover.certificates.replay.replaying import Normal, Replay


def logarithm(replay: Replay, term: Term) -> Normal:
    """The normal form of ``log term``."""
    if not term.coefficient:
        return Term(0), "log_0"
    script, factors = replay.script, factors_of(term)
    size = multiply(*(explicit(*factor) for factor in factors))
    signed = negated(size) if term.coefficient < 0 else size
    start = congruence(replay, log(written(term)), [ring(replay, written(term), signed)])
    start = chain(start, call("log_opp", script.show(size)) if signed is not size else "")
    if not factors:
        return Term(0), chain(start, "log_1")
    atom, times = factors[0]
    if not factors[1:] and times == 1 and atom.op not in (Op.PRODUCT, Op.SAME):
        return single(new_atom(Op.LOG, single(atom))), start
    h = script.suppose(f"{script.show(size)} <> 0")
    parts, proof = _of_product(replay, factors, h)
    defined = indicator(size)
    found = add(*(multiply(defined, part) for part in parts))
    proof = call("log_where", script.show(size), script.function([h], proof))
    proof = chain(start, proof, ring(replay, multiply(defined, add(*parts)), found))
    return replay.then(
        script.equation(log(written(term)), found, proof, "the laws of logarithms"), found
    )


def _of_product(
    replay: Replay, factors: list[tuple[Atom, Number]], nonzero: Proof
) -> tuple[list[Formula], Proof]:
    *first, last = factors
    part, own = _of_factor(replay, *last, call("ne_times_r", nonzero) if first else nonzero)
    own = replay.script.filled(own, part)
    if not first:
        return [part], own
    parts, proof = _of_product(replay, first, call("ne_times_l", nonzero))
    return [*parts, part], chain(call("log_mult", nonzero), call("plus_eq", proof, own))


def _of_factor(replay: Replay, atom: Atom, times: Number, nonzero: Proof) -> Shown:
    """The logarithm of a power of an atom, which is not zero."""
    script, a, size = replay.script, factor_of(atom, 1), abs(Fraction(times))
    if atom.op is Op.SAME:
        return ZERO, call("@log_δ", script.given(a.indices[0].sort), *map(script.index, a.indices))
    if not times:
        return ZERO, call("log_nonzero", script.show(a))
    if times < 0:
        part, proof = _of_factor(replay, atom, size, call("ne_inv", nonzero))
        flipped = call("log_inv", script.show(factor_of(atom, size)))
        return negated(part), chain(flipped, proof and call("f_equal", "Ropp", proof))
    if size != 1:
        if size.denominator == 1:
            start = call("log_pow", script.show(a), size, size, arithmetic(f"{size} = INR {size}"))
        else:
            start = call("log_pw", script.show(a), numeral(size))
        part, proof = _of_factor(
            replay, atom, 1, replay.nonzero(a, (factor_of(atom, size), nonzero))
        )
        scaled = congruence(replay, multiply(number(size), log(a)), ["", proof])
        return multiply(number(size), part), chain(start, scaled)
    if atom.op is not Op.PRODUCT:
        return log(a), ""
    bound, (base, exponent) = opened(a)
    start = call("log_product", script.tupled(bound, powers((), base, exponent)), nonzero)
    each = script.under(Op.SUM, bound, call("log_pw", script.show(base), script.show(exponent)))
    return bound_over(Op.SUM, bound, multiply(exponent, log(base))), chain(
        start if bound else "", each
    )
