"""Proofs that a formula is not negative."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from exactprob.prover.algebra.formulas import ONE, Formula, Op, number
from exactprob.prover.algebra.terms import Atom, Term, single
from exactprob.prover.certificates.replay.rings import ring, sharpness
from exactprob.prover.certificates.script import Proof, Shown, arithmetic, call, carried
from exactprob.prover.certificates.spelling import (
    Mark,
    Missing,
    Spelled,
    factor_of,
    indicator,
    inside,
    inverse,
    multiply,
    negated,
    plain,
    subtract,
    whole_power,
    written,
)
from exactprob.prover.inequalities.summands import placings

if TYPE_CHECKING:
    from exactprob.prover.certificates.replay.replaying import Replay

_NO_SIGN = "a rule that gives the sign of one of its terms"


def nonnegative(replay: Replay, formula: Formula) -> Proof:
    """By the form of a formula, or else by the signs of the factors of its normal form."""
    text = replay.script.show(formula)
    if text not in replay.signs:
        try:
            proof = _by_form(replay, formula)
        except Missing:
            term, equation = replay.normal(formula)
            proof = carried("ge0_eq", equation, _of_term(replay, term))
        is_short = formula.op in (Op.ENTRY, Op.NONZERO)
        replay.signs[text] = proof if is_short else replay.script.step(f"0 <= {text}", proof)
    return replay.signs[text]


def _by_form(replay: Replay, formula: Formula) -> Proof:
    script, op, operands = replay.script, formula.op, formula.operands
    if op is Op.NUMBER and formula.data >= 0:
        return arithmetic(f"0 <= {script.show(formula)}")
    if op is Op.ENTRY and not formula.data.signed:
        return script.sign(formula.data, formula.indices)
    if op in (Op.SAME, Op.NONNEGATIVE):
        return call("ge0_eq", sharpness(script, formula), call("nonzero_ge0", script.show(formula)))
    if op in (Op.NONZERO, Op.ABSOLUTE):
        return call("nonzero_ge0" if op is Op.NONZERO else "Rabs_pos", script.show(operands[0]))
    if op is Op.LOG and operands[0].op is Op.NUMBER and operands[0].data > 1:
        n = script.show(operands[0])
        return call("Rlt_le _ _", call("log_positive", n, arithmetic(f"1 < {n}")))
    if op is Op.POWER and not operands[1].data % 2:
        return call("even_ge0", script.show(operands[0]), operands[1].data / 2)
    if op is Op.POWER:
        return call("pow_ge0", operands[1].data, replay.nonnegative(operands[0]))
    if op is Op.INVERSE:
        return call("inv_ge0", replay.nonnegative(operands[0]))
    if op in (Op.PLUS, Op.TIMES) and formula.data is not Mark.NEGATED:
        lemma = "plus_ge0" if op is Op.PLUS else "times_ge0"
        return reduce(lambda p, q: call(lemma, p, q), map(replay.nonnegative, operands))
    if not formula.binds:
        raise Missing(_NO_SIGN)
    is_power = op is Op.PRODUCT and formula.data is not Mark.PLAIN
    parts = inside(formula)
    proof = call("pw_ge0", *map(script.show, parts)) if is_power else replay.nonnegative(parts[0])
    for v in reversed(formula.indices):
        proof = call("sum_ge0" if op is Op.SUM else "product_ge0", script.function([v], proof))
    return proof


def _of_term(replay: Replay, term: Term) -> Proof:
    factors = [
        (
            number(abs(Fraction(term.coefficient))),
            replay.nonnegative(number(abs(Fraction(term.coefficient)))),
        )
    ]
    for atom, times in term.factors:
        if not (atom.signed and times % 2):
            factors.append((factor_of(atom, times), _by_form(replay, factor_of(atom, times))))
            continue
        factor, proof = _of_atom(replay, atom)
        factor, proof = whole_power(factor, abs(int(times))), call("pow_ge0", abs(times), proof)
        factors.append((factor, proof) if times > 0 else (inverse(factor), call("inv_ge0", proof)))
    same = ring(replay, written(term), multiply(*(factor for factor, _ in factors)))
    return carried(
        "ge0_eq", same, reduce(lambda p, q: call("times_ge0", p, q), (p for _, p in factors))
    )


def _of_atom(replay: Replay, atom: Atom) -> Shown:
    """An atom or its negative, whichever is shown not to be negative."""
    a = factor_of(atom, 1)
    if atom.op is Op.PLUS and len(atom.parts) == 2:
        taken = min(atom.parts, key=lambda part: part.coefficient).scaled(-1)
        with suppress(Missing):  # 1 less some indicators
            same = ring(replay, a, subtract(ONE, indicator(written(taken))), expand=True)
            bound = call("le_gap", call("nonzero_le1", replay.script.show(written(taken))))
            return a, carried("ge0_eq", same, bound)
    found = _assumed(replay, atom)
    if found is None and replay.assumed.refined(False):
        found = _assumed(replay, atom)
    if found is None:
        raise Missing(_NO_SIGN)
    return found


def _assumed(replay: Replay, atom: Atom) -> Shown | None:
    """The sign of an atom, from a term ≥ 0 of whose other factors none is zero or in doubt."""
    a = factor_of(atom, 1)
    for assumption in replay.assumed.of_kind(False):
        fact = assumption.fact
        assert isinstance(fact.formula, Spelled)
        term = fact.formula.term
        odd = [(each, times) for each, times in term.factors if each.signed and times % 2]
        if len(odd) != 1 or odd[0][0].shape != atom.shape:
            continue
        for values in placings(fact.variables, sorted(atom.free), False):
            if plain(written(single(odd[0][0])).at(values)) != plain(a):
                continue
            with suppress(Missing):
                premises = [replay.nonzero(premise.at(values)) for premise in fact.premises]
                known = assumption.at(replay.script, tuple(values.values()), premises)
                others = [factor_of(each, 1).at(values) for each in term.without(odd[0][0]).atoms]
                rest = Term(abs(Fraction(term.coefficient)), term.without(odd[0][0]).factors)
                scale = multiply(inverse(written(rest)), factor_of(odd[0][0], 1 - odd[0][1])).at(
                    values
                )
                signed = a if term.coefficient > 0 else negated(a)
                whole = multiply(fact.formula.at(values), scale)
                same = ring(replay, signed, whole, [(f, replay.nonzero(f)) for f in others])
                return signed, carried(
                    "ge0_eq", same, call("times_ge0", known, replay.nonnegative(scale))
                )
    return None
