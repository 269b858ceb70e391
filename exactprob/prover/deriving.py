"""The steps of a proof.

For all finite sets, the claim is run on abstract ones and both sides are brought to one form.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any

from exactprob.core import internal
from exactprob.core.channels import Kernel
from exactprob.core.weighted import Weighted
from exactprob.display.views import Tex
from exactprob.notation.expressions import WeightReader
from exactprob.prover.abstract.givens import AbstractGiven
from exactprob.prover.abstract.runs import SIGNED, Run
from exactprob.prover.abstract.scalars import UnknownNumber, formula_for
from exactprob.prover.abstract.spaces import AbstractSpace
from exactprob.prover.abstract.sympy_functions import NO_LAWS
from exactprob.prover.abstract.vectors import abstract, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Unsupported
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.inequalities import least_point, lower_bound, tangent_lemma
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import Rewrite
from exactprob.prover.algebra.terms import ONE, Term, formula_of
from exactprob.prover.claims.deciding import is_number
from exactprob.prover.claims.givens import Given
from exactprob.prover.claims.goals import AT_MOST, Goal
from exactprob.prover.induction.tactics import cases_for, round_conditions
from exactprob.prover.induction.writing import EACH_ROUND, lines_of
from exactprob.prover.verdicts.chains import Chains
from exactprob.prover.verdicts.expressions import Assertion, Expression, at
from exactprob.prover.verdicts.formula_text import Names, Writer
from exactprob.prover.verdicts.results import Step, Written
from exactprob.prover.verdicts.stating import equation
from exactprob.prover.watching.building import Builder
from exactprob.prover.watching.tracing import Watch
from exactprob.prover.watching.unknowns import space_of
from exactprob.weights.scalars.expressions.to_sympy import to_sympy

_LEFT, _RIGHT, _SLACK = (Tex(rf"\text{{{word}}}", word) for word in ("left", "right", "slack"))
_GAP, _ZERO = Tex("%s - %s").filled(_RIGHT, _LEFT), Tex("0")


class Derivation:
    """The ``steps`` and ``conditions`` of a proof. Where there is none, Unsupported says why."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self.run = Run(tick)
        self.given = AbstractGiven(self.run)
        self.builder = Builder(self.run.facts)
        self.watch = Watch(self.builder)
        self.steps: list[Step] = []
        self.record: list[Rewrite] = []
        self.conditions: dict[str, None] = {}
        self._explained: set[object] = set()
        self._sides: dict[Tex, Expression | None] = {}
        self._names: Names = {}

    def derive(self, claim: Callable[[Given], list[Goal]]) -> None:
        """Prove every goal of a claim."""
        with self.watch.watching():
            goals = [part for goal in claim(self.given) for part in _parts(goal)]
        if self.watch.looked:
            raise Unsupported(self.watch.looked)
        if self.run.unasked:
            raise Unsupported(NO_LAWS)
        self._check_bases()
        taken = [*self.given.declared, *map(str, self.run.symbols)]
        self._writer = Writer(taken, self.run.tick, self.builder.totals)
        for goal in goals:
            self._goal(*goal)
        for fact in round_conditions(self.run):
            self.conditions[Written.of(EACH_ROUND.filled(self._writer.fact(fact, {})))] = None
        if self.run.spoiled:
            raise Unsupported(self.run.spoiled)

    def assertion(self) -> Assertion | None:
        """The term of the claim, if its run on abstract sets ended and speaks for all values."""
        return None if self.watch.looked or self.run.spoiled else self.builder.assertion()

    def _check_bases(self) -> None:
        if self.run.bases:
            normaliser = Normaliser(self.run.facts, self.run.tick)
            for base in self.run.bases:
                if not normaliser.known.nonnegative(normaliser.reduce(base).term):
                    raise Unsupported(SIGNED)

    def _goal(self, left: Any, relation: str, right: Any) -> None:
        self._sides = {_LEFT: self.builder.term(left), _RIGHT: self.builder.term(right)}
        if all(isinstance(side, UnknownNumber) or is_number(side) for side in (left, right)):
            sides = formula_for(self.run, left), formula_for(self.run, right)
            self._begin((), [])
            (self._at_most if relation == AT_MOST else self._equal)(*sides)
        elif relation != AT_MOST and _both(Weighted, left, right):
            space = left.outcomes.union(right.outcomes)
            a, b = (abstract(internal.any_weights_on(side, space)) for side in (left, right))
            x = variables(space.sorts)
            self._begin(x, [])
            self._equal(a(x), b(x), x)
        elif relation != AT_MOST and _both(Kernel, left, right):
            self._channels(internal.any_matrix(left), internal.any_matrix(right))
        else:
            raise Unsupported("its sides are not both numbers, or weights or channels on its sets")

    def _channels(self, a: Any, b: Any) -> None:
        """Neither has a row outside the other's domain, and they agree where both are defined."""
        x, y = variables(a.domain.sorts), variables(a.codomain.sorts)
        defined = [[Fact(side.domain(x)), *side.needs(x)] for side in (a, b)]
        for facts, other in zip(defined, (b.domain(x), a.domain(x)), strict=True):
            if other is not formulas.ONE:
                normaliser = Normaliser(self.run.facts + facts, self.run.tick)
                if normaliser.reduce(other).term != ONE:
                    raise Unsupported("the two channels were not shown to have the same domain")
        self._begin(x + y, [*defined[0], *defined[1]])
        self._equal(a.row_at(x)(y), b.row_at(x)(y), x, y)

    def _begin(self, indices: Indices, row_facts: Sequence[Fact]) -> None:
        self._normaliser = Normaliser([*self.run.facts, *row_facts], self.run.tick, self.record)
        self._names = self._writer.naming(indices, {})
        self._chains = Chains(self._writer, self._normaliser, self._explained)
        if any(c.formula.op is Op.SAME and not c.premises for c in self._normaliser.conditions):
            raise Unsupported("it has a value only where two outcomes are the same")
        for fact in self._normaliser.conditions:
            self.conditions[Written.of(self._writer.fact(fact, self._names))] = None

    def _write(self, formula: Formula) -> Tex:
        return self._writer.formula(formula, self._names)

    def _reduced(self, name: Tex, formula: Formula, *start: Tex) -> Term:
        """A normal form, with the steps to it and to those of the totals that it divides by."""
        term = self._normaliser.reduce(formula, str(name)).term
        self.steps += self._chains.steps(start or [name], formula, term, self._names)
        return term

    def _side(self, name: Tex, formula: Formula, *indices: Indices) -> Term:
        if (side := self._sides.get(name)) is None:
            return self._reduced(name, formula, self._writer.applied(name, self._names, *indices))
        spellings = (reduce(at, indices, each) for each in (side, self.builder.unfold(side)))
        return self._reduced(name, formula, *(self._writer.term(s, self._names) for s in spellings))

    def _equal(self, left: Formula, right: Formula, *indices: Indices) -> None:
        a, b = self._side(_LEFT, left, *indices), self._side(_RIGHT, right, *indices)
        if a != b:
            if not self._normaliser.equal(a, b):
                return self._by_cases(formula_of(a), formula_of(b))
            self.steps.append(_step(_GAP, "=", _ZERO, "multiplying out and collecting"))

    def _by_cases(self, left: Formula, right: Formula) -> None:
        cases = cases_for(self.run, self._normaliser.facts, left, right)
        if not cases:
            raise Unsupported("the normal forms of its sides differ")
        for case in cases:
            self.record += case.record
            self.steps += (_step(*line) for line in lines_of(case, self._write))

    def _at_most(self, left: Formula, right: Formula) -> None:
        a, b = self._side(_LEFT, left), self._side(_RIGHT, right)
        if self._nonnegative(_GAP, self._normaliser.add([b, a.scaled(-1)])):
            return
        if left.op is right.op is Op.PRODUCT and self._by_tangent(left, right, a):
            return
        raise Unsupported("the gap between its sides was not shown to have one sign")

    def _nonnegative(self, name: Tex, term: Term) -> bool:
        """Whether a term is shown not to be negative. Only then are the steps to that kept."""
        normaliser, text, steps = self._normaliser, self._write(formula_of(term)), []
        if str(text) == str(name):
            text = name
        else:
            steps.append(_step(name, "=", text, Law.COLLECTING.value))
        if not normaliser.known.nonnegative(term):
            term = lower_bound(normaliser, term)
            above, text = text, self._write(formula_of(term))
            steps.append(_step(above, "≥", text, "an indicator is at most 1"))
        if not normaliser.known.nonnegative(term):
            return False
        if str(text) != "0":
            steps.append(_step(text, "≥", _ZERO, "no term is negative"))
        self.steps += steps
        return True

    def _by_tangent(self, left: Formula, right: Formula, normal: Term) -> bool:
        """Π aʷ is Π bʷ · Π tʷ for t = a/b, and log t ≤ t − 1 gives tʷ ≤ exp(w (t − 1))."""
        x, (a, w) = left.indices, left.operands[0].operands
        if [v.sort for v in x] != [v.sort for v in right.indices] or not tangent_lemma():
            return False
        t = formulas.over(
            a, right.operands[0].operands[0].at(dict(zip(right.indices, x, strict=True)))
        )
        factored = formulas.times(right, formulas.product_over(x, t, w))
        if not self._normaliser.equal(normal, self._normaliser.reduce(factored).term):
            return False
        slack = formulas.sum_over(x, formulas.times(w, formulas.minus(formulas.ONE, t)))
        term = self._reduced(_SLACK, slack)
        if not self._nonnegative(self.steps[-1].right.view, term):
            return False
        times = Tex(r"%s \cdot %s", "%s · %s")
        product = times.filled(_RIGHT, self._write(formulas.product_over(x, t, w)))
        bound = times.filled(_RIGHT, Tex(r"\exp(-%s)", "exp(-%s)").filled(_SLACK))
        tangent = "t^w ≤ exp(w(t − 1)): by log t ≤ t − 1, and at t = 0 since w ≥ 0"
        self.steps += [
            _step(_LEFT, "=", product, "no divisor is 0 where its exponent is not"),
            _step(product, "≤", bound, tangent),
            _step(bound, "≤", _RIGHT, "the slack is not negative"),
        ]
        return True


def concrete_steps(goal: Goal) -> Iterator[Step]:
    """The two sides of a goal that holds, and the sign of their gap if it is an inequality."""
    for name, side in ("left", goal.left), ("right", goal.right):
        value = to_sympy(WeightReader().weight(side)) if is_number(side) else side
        for left, right in equation(name, value):
            yield Step(left, "=", right, "")
    if goal.relation == AT_MOST:
        gap = to_sympy(WeightReader().weight(goal.right - goal.left))
        point, reason = least_point(gap), "no term is negative"
        if point is not None:
            reason = f"true at {point}, and the derivative is ≤ 0 before that and ≥ 0 after it"
        yield Step(gap, "≥", Written.of(_ZERO), reason)


def _step(left: Tex, relation: str, right: Tex, reason: str) -> Step:
    return Step(Written.of(left), relation, Written.of(right), reason)


def _both(kind: type[Weighted | Kernel], left: object, right: object) -> bool:
    """Whether two sides are of a kind, and on abstract sets."""
    return all(
        isinstance(s, kind) and isinstance(space_of(s), AbstractSpace) for s in (left, right)
    )


def _parts(goal: Goal) -> list[Goal]:
    """A goal about two lists, as one for each pair of their parts."""
    left, relation, right = goal
    listed = all(type(side) in (list, tuple) for side in (left, right))
    if not listed or relation == AT_MOST or len(left) != len(right):
        return [goal]
    return [part for a, b in zip(left, right, strict=True) for part in _parts(Goal(a, relation, b))]
