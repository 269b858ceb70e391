"""The steps of a proof.

For all finite sets, the claim is run on abstract ones and both sides are brought to one form.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from exactprob.core import internal
from exactprob.core.channels import Kernel
from exactprob.core.weighted import Weighted
from exactprob.notation.expressions import WeightReader
from exactprob.prover.abstract.givens import AbstractGiven
from exactprob.prover.abstract.runs import SIGNED, Run
from exactprob.prover.abstract.scalars import UnknownNumber, formula_for
from exactprob.prover.abstract.spaces import AbstractSpace
from exactprob.prover.abstract.vectors import abstract, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Definition, Fact, Formula, Op, Unsupported
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.inequalities import least_point, lower_bound, tangent_lemma
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import ONE, Term, formula_of
from exactprob.prover.claims.deciding import is_number
from exactprob.prover.claims.givens import Given
from exactprob.prover.claims.goals import AT_MOST, Goal
from exactprob.prover.verdicts.formula_text import Names, Writer, Written, filled, written
from exactprob.prover.verdicts.results import Step
from exactprob.prover.verdicts.stating import equation
from exactprob.prover.watching.tracing import Watch
from exactprob.prover.watching.unknowns import space_of
from exactprob.weights.expressions.to_sympy import to_sympy

_DEFINITIONS = "the definitions"
_GAP = written("right - left", r"\text{right} - \text{left}")


class Derivation:
    """The ``steps`` and ``conditions`` of a proof. Where there is none, Unsupported says why."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self.run = Run(tick)
        self.given = AbstractGiven(self.run)
        self.watch = Watch()
        self.steps: list[Step] = []
        self.conditions: dict[Written, None] = {}
        self._explained: set[Definition] = set()
        self._names: Names = {}

    def derive(self, claim: Callable[[Given], list[Goal]]) -> None:
        """Prove every goal of a claim."""
        with self.watch.watching():
            goals = [part for goal in claim(self.given) for part in _parts(goal)]
        if self.watch.looked:
            raise Unsupported(self.watch.looked)
        self._check_bases()
        self._writer = Writer([*self.given.declared, *map(str, self.run.symbols)], self.run.tick)
        for goal in goals:
            self._goal(*goal)
        if self.run.spoiled:
            raise Unsupported(self.run.spoiled)

    def _check_bases(self) -> None:
        if self.run.bases:
            normaliser = Normaliser(self.run.facts, self.run.tick)
            for base in self.run.bases:
                if not normaliser.known.nonnegative(normaliser.reduce(base).term):
                    raise Unsupported(SIGNED)

    def _goal(self, left: Any, relation: str, right: Any) -> None:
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
        self._normaliser = Normaliser([*self.run.facts, *row_facts], self.run.tick)
        self._names = self._writer.naming(indices, {})
        if any(c.formula.op is Op.SAME and not c.premises for c in self._normaliser.conditions):
            raise Unsupported("it has a value only where two outcomes are the same")
        for fact in self._normaliser.conditions:
            self.conditions[self._writer.fact(fact, self._names)] = None

    def _write(self, formula: Formula) -> Written:
        return self._writer.formula(formula, self._names)

    def _reduced(
        self, name: Written, formula: Formula, why: str, names: Names | None = None
    ) -> Term:
        """A normal form, with the steps to it and to those of the totals that it divides by."""
        self._explain(formula)
        term, laws = self._normaliser.reduce(formula)
        before, after = (
            self._writer.formula(f, names or self._names) for f in (formula, formula_of(term))
        )
        self.steps.append(Step(name, "=", before, why))
        if after != before:
            self.steps.append(
                Step(before, "=", after, ", ".join(law.value for law in laws) or "rearranging")
            )
        return term

    def _explain(self, formula: Formula) -> None:
        self.run.tick()
        for operand in formula.operands:
            self._explain(operand)
        if formula.op is Op.NAMED and (total := formula.data) not in self._explained:
            self._explained.add(total)
            self._explain(total.body)
            names = self._writer.naming(total.parameters, {})
            self._reduced(self._writer.formula(total.formula, names), total.body, "", names)

    def _side(self, name: str, formula: Formula, *indices: Indices) -> Term:
        label = written(name, rf"\text{{{name}}}")
        for group in indices:
            label = filled("%s(%s)", None, label, self._writer.indices(group, self._names))
        return self._reduced(label, formula, _DEFINITIONS)

    def _equal(self, left: Formula, right: Formula, *indices: Indices) -> None:
        a, b = self._side("left", left, *indices), self._side("right", right, *indices)
        if a != b:
            if not self._normaliser.equal(a, b):
                raise Unsupported("the normal forms of its sides differ")
            self.steps.append(Step(_GAP, "=", written("0"), "multiplying out and collecting"))

    def _at_most(self, left: Formula, right: Formula) -> None:
        a, b = self._side("left", left), self._side("right", right)
        if self._nonnegative(_GAP, self._normaliser.add([b, a.scaled(-1)])):
            return
        if left.op is right.op is Op.PRODUCT and self._by_tangent(left, right, a):
            return
        raise Unsupported("the gap between its sides was not shown to have one sign")

    def _nonnegative(self, name: Written, term: Term) -> bool:
        normaliser, text = self._normaliser, self._write(formula_of(term))
        text = name if name == text else text
        steps = [Step(name, "=", text, "collecting like terms")] if name != text else []
        if not normaliser.known.nonnegative(term):
            term = lower_bound(normaliser, term)
            steps.append(
                Step(text, "≥", text := self._write(formula_of(term)), "an indicator is at most 1")
            )
        if not normaliser.known.nonnegative(term):
            return False
        self.steps += steps + [Step(text, "≥", written("0"), "no term is negative")] * (text != "0")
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
        name = written("slack", r"\text{slack}")
        term = self._reduced(name, slack, "")
        if not self._nonnegative(self.steps[-1].right, term):
            return False
        ratios = self._write(formulas.product_over(x, t, w))
        product = filled("right · %s", r"\text{right} \cdot %s", ratios)
        bound = written("right · exp(-slack)", r"\text{right} \cdot \exp(-\text{slack})")
        self.steps += [
            Step(
                written("left", r"\text{left}"),
                "=",
                product,
                "no divisor is 0 where its exponent is not",
            ),
            Step(
                product,
                "≤",
                bound,
                "t^w ≤ exp(w(t − 1)): by log t ≤ t − 1, and at t = 0 since w ≥ 0",
            ),
            Step(bound, "≤", written("right", r"\text{right}"), "the slack is not negative"),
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
        yield Step(gap, "≥", written("0"), reason)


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
