"""From a formula to its normal form, with a proof.

The prover's own Normaliser says which rewrite comes next, and ``rules`` proves each one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from exactprob.prover.algebra import record
from exactprob.prover.algebra.formulas import Fact, Formula, Op
from exactprob.prover.algebra.indices import Indices, is_placeholder
from exactprob.prover.algebra.multiplication import merged
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import Piece, Rewrite
from exactprob.prover.algebra.terms import ONE, ZERO, Term, closed, single
from exactprob.prover.certificates.replay import draws, exponents, logarithms, rules, signs
from exactprob.prover.certificates.replay.assumptions import Assumption, Assumptions
from exactprob.prover.certificates.replay.nonzeros import shown_nonzero
from exactprob.prover.certificates.replay.rings import congruence, ring
from exactprob.prover.certificates.script import Proof, Script, Shown, backwards, call, chain
from exactprob.prover.certificates.spelling import (
    Mark,
    Missing,
    Spelled,
    add,
    bound_over,
    inside,
    multiply,
    opened,
    raised,
    spelled,
    subtract,
    written,
)

Normal = tuple[Term, Proof]  # a normal form, and a proof that something is equal to it


class Replay:
    """Normal forms under the ``facts`` of the prover, with proofs from what is ``assumed``."""

    def __init__(
        self,
        script: Script,
        facts: Sequence[Fact],
        assumed: Sequence[Assumption],
        tick: Callable[[], None],
    ) -> None:
        self.script, self.tick = script, tick
        self.algebra = Normaliser(facts, tick)
        self.assumed = Assumptions(self, assumed)
        self.signs: dict[str, Proof] = {}  # that a formula is not negative, by its text
        self._normal: dict[str, Normal] = {}

    def assuming(self, facts: Sequence[Fact], *more: Assumption) -> Replay:
        """A replay under other facts, which may assume more."""
        if not more and tuple(facts) == self.algebra.facts:
            return self
        other = Replay(self.script, facts, (*self.assumed.given, *more), self.tick)
        other.bare = self.bare
        return other

    def supposing(self, facts: Sequence[Fact]) -> tuple[Replay, list[Proof]]:
        """A replay that supposes some facts, and their names."""
        names = [self.script.suppose(self.script.fact(fact)) for fact in facts]
        more = (Assumption.by(f, h) for f, h in zip(facts, names, strict=True))
        return self.assuming([*self.algebra.facts, *facts], *more), names

    @cached_property
    def bare(self) -> Replay:
        """A replay that assumes nothing."""
        return Replay(self.script, (), (), self.tick)

    def nonzero(self, formula: Formula, *around: Shown) -> Proof:
        """That a formula is not zero, where some others are not."""
        return shown_nonzero(self, formula, around)

    def nonnegative(self, formula: Formula) -> Proof:
        """That a formula is not negative."""
        return signs.nonnegative(self, formula)

    def equal(self, left: Formula, right: Formula) -> Proof:
        """That two formulas are equal, by their normal forms."""
        if self.script.show(left) == self.script.show(right):
            return ""
        (a, p), (b, q) = self.normal(left), self.normal(right)
        if a == b:
            return chain(p, backwards(q))
        gap = subtract(written(a), written(b))
        return chain(
            p, call("difference_zero", self.vanishes(gap, [a, b.scaled(-1)])), backwards(q)
        )

    def vanishes(self, formula: Formula, terms: Sequence[Term]) -> Proof:
        """That a formula is 0, if arithmetic makes it the sum of some terms that cancel."""
        start = ring(self, formula, add(*map(written, terms)))
        if self.algebra.add(terms) == ZERO:
            total, proof = self.added(terms)
        else:
            parts, expanding = self.expanded(terms)
            total, proof = self.added(parts)
            proof = chain(expanding, proof)
        if total != ZERO:
            raise Missing("a rule that makes two of its normal forms equal")
        return self.script.filled(chain(start, proof), formula)

    def normal(self, formula: Formula) -> Normal:
        """The normal form of a formula."""
        if isinstance(formula, Spelled):
            return (formula.term, "") if formula.is_final else self.product(formula, formula.term)
        if (text := self.script.show(formula)) not in self._normal:
            self.tick()
            term, proof = self._worked_out(formula)
            self._normal[text] = term, self.script.equation(formula, written(term), proof)
        return self._normal[text]

    def then(self, proof: Proof, formula: Formula) -> Normal:
        """The normal form of what a proof shows to be equal to a formula."""
        term, rest = self.normal(formula)
        return term, chain(proof, rest)

    def _worked_out(self, formula: Formula) -> Normal:
        if formula.op is Op.NUMBER:
            return Term(formula.data), ""
        if formula.binds and any(map(is_placeholder, formula.indices)):
            bound, own = opened(formula)
            formula = bound_over(formula.op, bound, *own)
        parts = inside(formula) if formula.binds else formula.operands
        terms, proofs = zip(*map(self.normal, parts), strict=True) if parts else ((), ())
        start, whole = "", formula
        if formula.data is Mark.PLAIN:
            start = backwards(call("pw_1_r", self.nonnegative(parts[0])))
            start = self.script.under(Op.PRODUCT, formula.indices, start)
        if formula.binds:
            whole = bound_over(formula.op, formula.indices, *map(written, terms))
        elif parts:
            whole = Formula(formula.op, *map(written, terms), data=formula.data)
        term, proof = self._operation(whole, terms)
        return term, chain(start, congruence(self, formula, proofs), proof)

    def _operation(self, whole: Formula, terms: Sequence[Term]) -> Normal:
        """An operation on normal forms."""
        match whole.op:
            case Op.PLUS:
                return self.added(terms)
            case Op.SUM:
                return self._summed(whole, terms[0])
            case Op.PRODUCT:
                return exponents.power(self, whole.indices, *terms)
            case Op.ABSOLUTE:
                term, proof = exponents.power(self, (), terms[0], ONE)
                return term, chain(call("pw_abs", self.script.show(whole.operands[0])), proof)
            case Op.LOG:
                return logarithms.logarithm(self, terms[0])
            case Op.NONNEGATIVE:
                return rules.event(self, terms[0])
            case Op.TIMES:
                return self.product(whole, merged(terms))
            case Op.ENTRY if found := draws.unfolded(self, whole):
                return self.then(found[1], found[0])
            case Op.ENTRY | Op.SAME:
                return self.product(whole, merged([single(rules.atom_of(whole))]))
        times = terms[1].coefficient if whole.op is Op.POWER else -(whole.op is Op.INVERSE)
        return self.product(whole, raised(terms[0], times, whole.op))

    def rewrite(self, before: Piece, work: Callable[[], object]) -> Rewrite | None:
        """What the prover rewrites a piece to, in the course of some work."""
        self.algebra.record = []
        work()
        return next((each for each in self.algebra.record if each.before == before), None)

    def applied(self, rewrite: Rewrite) -> Normal:
        """The normal form of what a rewrite starts from."""
        before, after = spelled(rewrite.before), spelled(rewrite.after)
        proof = rules.proof_of(self, rewrite, before, after)
        return self.then(self.script.equation(before, after, proof, rules.name_of(rewrite)), after)

    def product(self, formula: Formula, term: Term) -> Normal:
        """The normal form of a formula that arithmetic makes equal to a term."""
        start = ring(self, formula, written(term))
        rewrite = self.rewrite(term, lambda: self.algebra.product(term))
        term, proof = self.applied(rewrite) if rewrite else (term, "")
        return term, chain(start, proof)

    def _summed(self, whole: Formula, body: Term) -> Normal:
        bound: Indices = whole.indices
        if not body.coefficient:
            return ZERO, call("sum_zero", self.script.set_of(bound))
        if rewrite := self.rewrite(
            record.sigma(bound, body), lambda: self.algebra.summed(bound, body)
        ):
            term, proof = self.applied(rewrite)
            return term, proof
        return self.product(whole, single(closed(Op.SUM, bound, body)))

    def added(self, terms: Sequence[Term]) -> Normal:
        """The normal form of the sum of some terms."""
        kept = [term for term in terms if term.coefficient]
        whole = add(*map(written, kept))
        start = ring(self, add(*map(written, terms)), whole)
        if len(kept) < 2:
            return kept[0] if kept else ZERO, start
        if rewrite := self.rewrite(record.plus(*kept), lambda: self.algebra.add(kept)):
            term, proof = self.applied(rewrite)
        elif any(next(term.peeled(Op.PLUS), None) for term in kept):
            parts, expanding = self.expanded(kept)
            term, proof = self.added(parts)
            proof = chain(expanding, proof)
        else:
            term = self.algebra.add(kept)
            proof = ring(self, whole, written(term), expand=True)
        return term, chain(start, proof)

    def expanded(self, terms: Iterable[Term]) -> tuple[list[Term], Proof]:
        """Terms without brackets, and a proof that they have the same sum as some others."""
        terms = list(terms)
        found = [self._expanded(term) for term in terms]
        whole, flat = add(*map(written, terms)), [part for parts, _ in found for part in parts]
        proofs = [proof for _, proof in found]
        nested = add(*(add(*map(written, parts)) for parts, _ in found))
        start = congruence(self, whole, proofs) if proofs[1:] else "".join(proofs)
        return flat, chain(start, ring(self, nested, add(*map(written, flat))))

    def _expanded(self, term: Term) -> tuple[list[Term], Proof]:
        for bracket, rest in term.peeled(Op.PLUS):
            products = [multiply(written(rest), written(part)) for part in bracket.parts]
            start = ring(self, written(term), add(*products), expand=True)
            terms, proofs = zip(*map(self.normal, products), strict=True)
            flat, proof = self.expanded(terms)
            return flat, chain(start, congruence(self, add(*products), proofs), proof)
        return [term], ""
