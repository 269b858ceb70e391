"""Proofs from hypotheses: each equation that the prover drew from one, and each use of those."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.consequences import Equation, Summed, Vanishing, terms_of
from exactprob.prover.algebra.equations import Argument, Inside, Use
from exactprob.prover.algebra.formulas import ONE, ZERO, Fact, Formula, Op, number
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices, put
from exactprob.prover.certificates.replay.assumptions import Assumption, proved
from exactprob.prover.certificates.replay.replaying import Replay
from exactprob.prover.certificates.replay.rings import congruence, ring
from exactprob.prover.certificates.replay.sums import distributed, over
from exactprob.prover.certificates.script import Proof, Shown, backwards, call, chain
from exactprob.prover.certificates.spelling import (
    Mark,
    Missing,
    add,
    imported,
    indicator,
    inside,
    multiply,
    spelled,
    subtract,
    written,
)
from exactprob.prover.induction.substitution import moved


class Hypotheses:
    """The proofs of the prover's hypotheses, each a function of its variables and its premises."""

    def __init__(self) -> None:
        self._proofs: dict[Hypothesis, Callable[[], Proof]] = {}

    def __contains__(self, hypothesis: Hypothesis) -> bool:
        return hypothesis in self._proofs

    def add(self, hypothesis: Hypothesis, proof: Callable[[], Proof]) -> None:
        """Take a hypothesis, whose proof is made if it is needed."""
        self._proofs[hypothesis] = cache(proof)

    def at(
        self, replay: Replay, hypothesis: Hypothesis, values: Indices, *around: Shown
    ) -> tuple[Formula, Formula, Proof]:
        """The sides of an instance and its proof, where some formulas are not zero."""
        if hypothesis not in self._proofs:
            raise Missing("a term for one of its hypotheses")
        variables, left, _, right, premises = hypothesis
        a, b, *needed = (moved(spelled(f), variables, values) for f in (left, right, *premises))
        known = [replay.nonzero(premise, *around) for premise in needed]
        return a, b, call(self._proofs[hypothesis](), *map(replay.script.index, values), *known)

    def at_most(
        self, replay: Replay, hypothesis: Hypothesis, values: Indices, reverse: bool, *around: Shown
    ) -> tuple[Formula, Formula, Proof]:
        """The same as an inequality. An equation may be read in ``reverse``."""
        a, b, proof = self.at(replay, hypothesis, values, *around)
        if hypothesis.relation != "=":
            return a, b, proof
        return (
            (b, a, call("Req_le _ _", backwards(proof)))
            if reverse
            else (a, b, call("Req_le _ _", proof))
        )

    def assumptions(self, replay: Replay, hypotheses: Sequence[Hypothesis]) -> Iterator[Assumption]:
        """What some hypotheses say of signs and of zeros."""
        for hypothesis in hypotheses:
            for reverse in (False, True)[: 1 + (hypothesis.relation == "=")]:
                yield from self._assumptions(replay, hypothesis, reverse)

    def _assumptions(
        self, replay: Replay, hypothesis: Hypothesis, reverse: bool
    ) -> Iterator[Assumption]:
        x, premises = hypothesis.variables, tuple(map(spelled, hypothesis.premises))
        a, b = (
            spelled(side) for side in (hypothesis.left, hypothesis.right)[:: -1 if reverse else 1]
        )

        def below(known: Sequence[Proof]) -> Proof:
            return self.at_most(replay, hypothesis, x, reverse, *zip(premises, known, strict=True))[
                2
            ]

        def above(*known: Proof) -> Proof:
            if hypothesis.relation != "=":
                return call("ne_above", replay.nonnegative(a), below(known[:-1]), known[-1])
            equation = self.at(replay, hypothesis, x, *zip(premises, known, strict=False))[2]
            return call("ne_eq", equation if reverse else backwards(equation), known[-1])

        yield proved(replay.script, Fact(b, x, (*premises, a)), above)
        if hypothesis.relation != "=":
            gap = Fact(subtract(b, a), x, premises, nonzero=False)
            yield proved(replay.script, gap, lambda *known: call("le_gap", below(known)))


def argued(replay: Replay, known: Hypotheses, argument: Argument) -> Proof:
    """That the two sides of an argument are equal."""
    a, b = argument.sides
    gap, terms, zeros = subtract(written(a), written(b)), [a, b.scaled(-1)], list[Shown]()
    for use, share in zip(argument.uses, argument.shares, strict=True):
        after = add(*map(written, use.after))
        difference = call("zero_difference", backwards(_used(replay, known, use)))
        zeros.append((multiply(number(share), subtract(after, written(use.before))), difference))
        terms += [term.scaled(share) for term in (*use.after, use.before.scaled(-1))]
    proof = replay.vanishes(add(gap, *(zero for zero, _ in zeros)), terms)
    for _, zero in reversed(zeros):
        proof = call("without_zero", zero, proof)
    return call("difference_zero", proof)


def rewritten(replay: Replay, formula: Formula, rule: Callable[[Formula], Shown | None]) -> Shown:
    """A formula with the parts replaced for which a rule gives an equal one."""
    if found := rule(formula):
        return found
    parts = [
        rewritten(replay, part, rule)
        for part in (inside(formula) if formula.binds else formula.operands)
    ]
    if not (proof := congruence(replay, formula, [proof for _, proof in parts])):
        return formula, ""
    if formula.data is Mark.PLAIN:
        proof = replay.script.under(Op.PRODUCT, formula.indices, parts[0][1])
    new = [part for part, _ in parts]
    new = [formulas.power(new[0], new[1])] if formula.op is Op.PRODUCT else new
    return Formula(formula.op, *new, indices=formula.indices, data=formula.data), proof


def _used(replay: Replay, known: Hypotheses, use: Use) -> Proof:
    """That a product is equal to the sum of some terms."""
    before, after = written(use.before), add(*map(written, use.after))
    if isinstance(use.how, Inside):
        proof = _inside(replay, known, use.how, before, after)
    else:
        zero, proof = _summed(replay, known, use.equation, use.how)
        proof = call("difference_zero", chain(replay.equal(subtract(before, after), zero), proof))
    return replay.script.step(
        f"{replay.script.show(before)} = {replay.script.show(after)}",
        replay.script.filled(proof, before),
        "by a hypothesis",
    )


def _inside(
    replay: Replay, known: Hypotheses, how: Inside, before: Formula, after: Formula
) -> Proof:
    inner, scale = how.use, number(how.scale)
    old = multiply(scale, written(inner.before))
    new = multiply(scale, add(*map(written, inner.after)))
    equation = congruence(replay, old, ["", _used(replay, known, inner)])
    whole = imported(how.whole, {how.part: old})
    found, proof = rewritten(replay, whole, lambda part: (new, equation) if part is old else None)
    return chain(replay.equal(before, whole), proof, replay.equal(found, after))


def _sum_of(equation: Equation) -> Formula:
    return add(*map(written, terms_of(equation.polynomial)))


def _summed(replay: Replay, known: Hypotheses, equation: Equation, how: Summed) -> Shown:
    """An equation at some values, times a term and summed, with a proof that this is 0."""
    script, x = replay.script, equation.variables
    zero = script.instance(x, _equation(replay, known, equation), *put(x, how.values))
    multiplier = written(how.multiplier)
    parts = [
        multiply(multiplier, written(term).at(how.values)) for term in terms_of(equation.polynomial)
    ]
    summand = multiply(multiplier, _sum_of(equation).at(how.values))
    each = chain(
        ring(replay, add(*parts), summand), call("times_zero", script.show(multiplier), zero)
    )
    whole = chain(script.under(Op.SUM, how.bound, each), call("sum_zero", script.set_of(how.bound)))
    apart = add(*(over(how.bound, part) for part in parts))
    return apart, chain(backwards(distributed(script, how.bound, parts)), whole)


def _equation(replay: Replay, known: Hypotheses, equation: Equation) -> Proof:
    """That the polynomial of an equation is 0."""
    script, source, how = replay.script, equation.source, equation.how
    if isinstance(source, Equation):
        assert isinstance(how, Summed)
        zero, proof = _summed(replay, known, source, how)
    else:
        x = equation.variables[: len(source.variables)]
        where = indicator(moved(multiply(*map(spelled, source.premises)), source.variables, x))
        if isinstance(how, Vanishing):
            zero, proof = _vanishing(replay, known, source, x, where, how)
        else:
            zero, proof = _assumed(replay, known, source, x, where)
    proof = chain(replay.equal(_sum_of(equation), zero), proof)
    return script.step(f"{script.show(_sum_of(equation))} = 0", proof, equation.reason)


def _assumed(
    replay: Replay, known: Hypotheses, source: Hypothesis, x: Indices, where: Formula
) -> Shown:
    """The difference of the sides is 0. For an inequality, that is since its sum is."""
    script = replay.script
    h = script.suppose(f"{script.show(where)} <> 0")
    a, b, proof = known.at(replay, source, x, (where, h))
    sides, proof = (multiply(where, a), multiply(where, b)), script.function([h], proof)
    if source.relation == "=":
        return subtract(*sides), call(
            "zero_difference", call("beside_nonzero", script.show(where), proof)
        )
    gap = subtract(*sides[::-1])
    sign = call("le_gap", call("weighted_le", script.show(where), replay.nonnegative(where), proof))
    total = call("Req_le _ _", script.filled(replay.equal(over(x, gap), ZERO), ZERO))
    zero = call(
        "sum_vanishes", script.tupled(x, gap), script.tupled(x, sign), total, script.point(x)
    )
    return subtract(*sides), call("zero_difference", backwards(call("difference_zero", zero)))


def _vanishing(
    replay: Replay,
    known: Hypotheses,
    source: Hypothesis,
    x: Indices,
    where: Formula,
    how: Vanishing,
) -> Shown:
    """A term is 0, since otherwise a sum that is at most 0 would be above it."""
    script, unless = replay.script, indicator(written(how.unless))
    zero = multiply(where, written(how.zero), subtract(ONE, unless))
    h = script.suppose(f"{script.show(zero)} <> 0")
    lower, upper, proof = known.at_most(replay, source, x, how.backwards, (zero, h))
    total = add(*(over(bound, written(term)) for bound, term in how.summands))
    same = ""
    if how.unless.coefficient:
        same = call("times_zero", script.show(upper), call("unless_zero", call("ne_times_r", h)))
        same, upper = chain(replay.equal(upper, multiply(upper, unless)), same), ZERO
    proof = call(
        "le_difference",
        call("le_eq", script.filled("", lower), script.filled(backwards(same), upper), proof),
    )
    proof = call(
        "le_eq",
        script.filled(replay.equal(total, subtract(lower, upper)), total),
        "(same 0)",
        proof,
    )
    both = script.function([h], call("conj", replay.nonzero(total, (zero, h)), proof))
    return zero, call("by_absurdity", script.show(zero), replay.nonnegative(total), both)
