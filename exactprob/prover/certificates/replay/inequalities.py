"""Proofs that a gap is not negative, along the lemmas that the search applied to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import reduce

from exactprob.prover.algebra.formulas import ONE, ZERO, Fact, Formula, Op, log, number
from exactprob.prover.algebra.indices import put
from exactprob.prover.algebra.record import Pending
from exactprob.prover.certificates.replay.assumptions import Assumption, proved
from exactprob.prover.certificates.replay.bounds import bounded
from exactprob.prover.certificates.replay.hypotheses import Hypotheses, rewritten
from exactprob.prover.certificates.replay.replaying import Replay
from exactprob.prover.certificates.replay.rings import Value, ring
from exactprob.prover.certificates.replay.sums import over
from exactprob.prover.certificates.script import Proof, Shown, backwards, call, carried, chain
from exactprob.prover.certificates.spelling import (
    Missing,
    add,
    factor_of,
    multiply,
    negated,
    plain,
    spelled,
    subtract,
    whole_power,
    written,
)
from exactprob.prover.induction.substitution import changed, paired
from exactprob.prover.inequalities import assumed, reductions
from exactprob.prover.inequalities.gaps import Bound, Gap, Reduction
from exactprob.prover.inequalities.search import Use, proof_of


def shown_nonnegative(
    replay: Replay, known: Hypotheses, formula: Formula, uses: Sequence[Use]
) -> Proof:
    """That a formula is not negative, if it is equal to the gap that some uses start from."""
    gap = uses[0].gap
    new = gap.algebra.facts[len(replay.algebra.facts) :]
    more = [evidently(replay, fact) for fact in new if fact.evident]
    return _Gaps(known, uses).through(replay.assuming(gap.algebra.facts, *more), formula, gap)


def evidently(replay: Replay, fact: Fact) -> Assumption:
    """A fact that a formula shows as it was written, and loses in its normal form."""
    fact = changed(fact, spelled)

    def proof(*premises: Proof) -> Proof:
        if not fact.nonzero:
            return replay.nonnegative(fact.formula)
        return replay.nonzero(fact.formula, *zip(fact.premises, premises, strict=True))

    return proved(replay.script, fact, proof)


def lawfully(replay: Replay, fact: Fact) -> Assumption:
    """The sign of something such as an entropy, which the lemmas give with no other sign known."""

    def proof(*_: Proof) -> Proof:
        inner = replay.assuming([f for f in replay.algebra.facts if f.nonzero and not f.evident])
        uses = proof_of(Gap(inner.algebra, inner.algebra.reduce(fact.formula).term))
        if uses is None:
            raise Missing("a rule that gives the sign of a sum of logarithms")
        return shown_nonnegative(inner, Hypotheses(), spelled(fact.formula), uses)

    return proved(replay.script, changed(fact, spelled), proof)


def _supposing(formula: Formula, proof: Proof, nonzero: bool = True) -> Assumption:
    return Assumption.by(Fact(formula, nonzero=nonzero), proof)


class _Gaps:
    """Each method for a reduction proves the gap of a use from the gaps that the use leaves."""

    def __init__(self, known: Hypotheses, uses: Iterable[Use]) -> None:
        self._known, self._uses = known, {use.gap: use for use in uses}
        self._reductions: dict[object, Callable[[Replay, Use, Reduction], Proof]] = {
            reductions.factors: self._factors,
            reductions.unrelated_parts: self._parts,
            reductions.pointwise: self._pointwise,
            reductions.partly_pointwise: self._pointwise,
            reductions.through_logarithms: self._logarithms,
            reductions.one_sign: self._one_sign,
            reductions.squared: self._squared,
            reductions.both_signs: self._both_signs,
            reductions.certain_events: self._certain,
            reductions.zero_or_not: self._cases,
            assumed.replacements: self._replaced,
        }

    def through(self, replay: Replay, formula: Formula, gap: Gap, *more: Assumption) -> Proof:
        """That a formula is not negative, which is equal to a gap where some more is assumed."""
        inner = replay.assuming(gap.algebra.facts, *more)
        same = inner.equal(formula if inner is replay else spelled(formula), written(gap.term))
        use = self._uses[gap]
        proof = self._of_use(inner, use)
        step = replay.script.step(
            f"0 <= {replay.script.show(written(gap.term))}", proof, _plainly(use)
        )
        return carried("ge0_eq", same, step)

    def _of_use(self, replay: Replay, use: Use) -> Proof:
        if use.lemma is None:
            return self._evident(replay, use.gap)
        if isinstance(use.how, Bound):
            return self._bound(replay, use, use.how)
        if use.lemma.uses not in self._reductions:
            raise Missing(f"the rule for {use.name}")
        return self._reductions[use.lemma.uses](replay, use, use.how)

    def _evident(self, replay: Replay, gap: Gap) -> Proof:
        whole = written(gap.term)
        with suppress(Missing):
            return replay.nonnegative(whole)
        parts = add(*(over(bound, written(term)) for bound, term in gap.summands))
        return carried("ge0_eq", replay.equal(whole, parts), replay.nonnegative(parts))

    def _bound(self, replay: Replay, use: Use, how: Bound) -> Proof:
        script, bound, gap, weight = (
            replay.script,
            how.bound,
            written(use.gap.term),
            written(how.weight),
        )
        h = script.suppose(f"{script.show(weight)} <> 0")
        each = script.function([h], bounded(replay, self._known, use, how, (weight, h)))
        each = call("weighted_le", script.show(weight), replay.nonnegative(weight), each)
        lesser, greater = (multiply(weight, spelled(side)) for side in (how.lesser, how.greater))
        rest = add(gap, over(bound, multiply(number(-1), greater)))
        if how.apart:
            signs = script.tupled(bound, self.through(replay, lesser, use.left[1]))
            signs = call("@sum_ge0", script.set_of(bound), script.tupled(bound, lesser), signs)
            left = call("plus_ge0", self.through(replay, rest, use.left[0]), signs)
        else:
            left = self.through(replay, add(*rest.operands, over(bound, lesser)), use.left[0])
        functions = (script.tupled(bound, part) for part in (lesser, greater, each))
        return call("bound_used", script.show(gap), *functions, left)

    def _split(
        self,
        replay: Replay,
        use: Use,
        atom: Formula,
        otherwise: Callable[[Assumption], Proof],
        zero: Callable[[Value], Proof],
    ) -> Proof:
        script = replay.script
        h, n = (script.suppose(f"{script.show(atom)} {sign} 0") for sign in ("=", "<>"))
        cases = (
            script.function([h], zero((atom, ZERO, h))),
            script.function([n], otherwise(_supposing(atom, n))),
        )
        return call("zero_or_not", script.show(atom), *cases)

    def _factors(self, replay: Replay, use: Use, how: Reduction) -> Proof:
        gap = written(use.gap.term)
        atoms = [
            spelled(fact.formula)
            for fact in use.left[0].algebra.facts[len(use.gap.algebra.facts) :]
        ]

        def vanishing(value: Value) -> Proof:
            return call("ge0_eq", ring(replay, gap, ZERO, values=[value]), "(Rle_refl 0)")

        def given(*more: Assumption) -> Proof:
            if len(more) < len(atoms):
                atom = next(
                    factor_of(a, 1)
                    for a in use.gap.term.atoms
                    if plain(factor_of(a, 1)) == plain(atoms[len(more)])
                )
                return self._split(replay, use, atom, lambda new: given(*more, new), vanishing)
            parts = zip(map(written, how.at.terms), use.left, strict=True)
            signs = [
                _supposing(f, self.through(replay, f, left, *more), False) for f, left in parts
            ]
            return replay.assuming(replay.algebra.facts, *signs).nonnegative(gap)

        return given()

    def _parts(self, replay: Replay, use: Use, how: Reduction) -> Proof:
        parts = [written(gap.term) for gap in use.left]
        signs = (self.through(replay, written(gap.term), gap) for gap in use.left)
        same = replay.equal(written(use.gap.term), add(*parts))
        return carried("ge0_eq", same, reduce(lambda p, q: call("plus_ge0", p, q), signs))

    def _pointwise(self, replay: Replay, use: Use, how: Reduction) -> Proof:
        assert isinstance(how.form, Pending)
        script, bound, summand = replay.script, how.form.indices, spelled(how.form.parts[0])
        each = script.tupled(bound, self.through(replay, summand, use.left[0]))
        proof = call("@sum_ge0", script.set_of(bound), script.tupled(bound, summand), each)
        return carried("ge0_eq", replay.equal(written(use.gap.term), over(bound, summand)), proof)

    def _logarithms(self, replay: Replay, use: Use, how: Reduction) -> Proof:
        script, (a, b) = replay.script, map(written, how.at.terms)
        h, n = (script.suppose(f"{script.show(side)} <> 0") for side in (b, a))
        rest = self.through(
            replay, subtract(log(a), log(b)), use.left[0], _supposing(b, h), _supposing(a, n)
        )
        cases = script.function([h], replay.nonzero(a, (b, h))), script.function([h, n], rest)
        proof = call("log_increases", replay.nonnegative(a), replay.nonnegative(b), *cases)
        return carried("ge0_eq", replay.equal(written(use.gap.term), subtract(a, b)), proof)

    def _one_sign(self, replay: Replay, use: Use, how: Reduction) -> Proof:
        d = written(use.left[0].term)
        sign = _supposing(d, self.through(replay, d, use.left[0]), False)
        return self.through(replay, written(use.gap.term), use.left[1], sign)

    def _squared(self, replay: Replay, use: Use, how: Reduction) -> Proof:
        a, b = map(written, how.at.terms)
        squares = self.through(replay, subtract(whole_power(a, 2), whole_power(b, 2)), use.left[1])
        proof = call(
            "square_increases", replay.script.show(b), self.through(replay, a, use.left[0]), squares
        )
        return carried("ge0_eq", replay.equal(written(use.gap.term), add(a, b)), proof)

    def _both_signs(self, replay: Replay, use: Use, how: Reduction) -> Proof:
        script, gap, (size, rest) = replay.script, written(use.gap.term), map(written, how.at.terms)
        d, cases = written(how.at.terms[0].atoms[0].parts[0]), []
        for value, left in zip((d, negated(d)), use.left, strict=True):
            h = script.suppose(f"{script.show(size)} = {script.show(value)}")
            other = add(gap, negated(multiply(rest, size)), multiply(rest, value))
            same = call("replaced_term", script.show(gap), script.show(rest), h)
            cases.append(
                script.function([h], call("ge0_eq", same, self.through(replay, other, left)))
            )
        return call("abs_cases", script.show(d), *cases)

    def _at_value(
        self, replay: Replay, use: Use, value: Value, left: Gap, *more: Assumption
    ) -> Proof:
        """The gap where its atom is 0 or 1."""
        [atom], (terms, start) = use.how.at.terms[0].atoms, replay.expanded([use.gap.term])
        kept = [t.without(atom) for t in terms if value[1] is ONE or atom not in t.atoms]
        rest = add(*(multiply(written(term), ONE) for term in kept))
        same = chain(start, ring(replay, add(*map(written, terms)), rest, values=[value]))
        return carried("ge0_eq", same, self.through(replay, rest, left, *more))

    def _certain(self, replay: Replay, use: Use, how: Reduction) -> Proof:
        event = factor_of(how.at.terms[0].atoms[0], 0)
        sign = self.through(replay, event.operands[0], use.left[0])
        return self._at_value(replay, use, (event, ONE, call("nonnegative_1", sign)), use.left[1])

    def _cases(self, replay: Replay, use: Use, how: Reduction) -> Proof:
        script, atom, (first, second) = (
            replay.script,
            factor_of(how.at.terms[0].atoms[0], 1),
            use.left,
        )
        if atom.op is not Op.NONNEGATIVE:
            return self._split(
                replay,
                use,
                atom,
                lambda more: self.through(replay, written(use.gap.term), first, more),
                lambda value: self._at_value(replay, use, value, second),
            )
        [d] = atom.operands
        h, n = script.suppose(f"0 <= {script.show(d)}"), script.suppose(f"{script.show(d)} < 0")
        above = self._at_value(
            replay, use, (atom, ONE, call("nonnegative_1", h)), first, _supposing(d, h, False)
        )
        sign = _supposing(negated(d), call("negative_ge0", n), False)
        below = self._at_value(replay, use, (atom, ZERO, call("nonnegative_0", n)), second, sign)
        return call(
            "sign_cases", script.show(d), script.function([h], above), script.function([n], below)
        )

    def _replaced(self, replay: Replay, use: Use, how: Reduction) -> Proof:
        hypothesis, gap, term = how.at.known, written(use.gap.term), written(how.at.terms[0])
        assert hypothesis
        entry = hypothesis.right if how.at.backwards else hypothesis.left

        def rule(part: Formula) -> Shown | None:
            if part.op is not Op.ENTRY or part.data != entry.data:
                return None
            values = put(hypothesis.variables, paired(entry.indices, part.indices))
            a, b, proof = self._known.at(replay, hypothesis, values)
            return (a, backwards(proof)) if how.at.backwards else (b, proof)

        new, proof = rewritten(replay, spelled(term), rule)
        rest = self.through(replay, add(gap, negated(term), new), use.left[0])
        return call("ge0_eq", call("replaced_part", replay.script.show(gap), proof), rest)


def _plainly(use: Use) -> str:
    """The name of a lemma, which is never a user's text."""
    return use.lemma.name if use.lemma else ""
