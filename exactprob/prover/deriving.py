"""The steps of a proof.

For all finite sets, the claim is run on abstract ones and both sides are brought to one form.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from exactprob.core import internal
from exactprob.display.views import Tex
from exactprob.notation.expressions import WeightReader
from exactprob.prover.abstract.assuming import are_channels, common_weights, hypothesis_of
from exactprob.prover.abstract.givens import AbstractGiven
from exactprob.prover.abstract.runs import SIGNED, Run
from exactprob.prover.abstract.scalars import UnknownNumber, formula_for
from exactprob.prover.abstract.sympy_functions import NO_LAWS
from exactprob.prover.abstract.values import values_among
from exactprob.prover.abstract.vectors import sorts_of, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.equations import Argument, argument_for
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Unsupported
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.inequalities import least_point
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import Rewrite
from exactprob.prover.algebra.terms import ONE, Term, formula_of
from exactprob.prover.claims.deciding import is_number
from exactprob.prover.claims.givens import Given
from exactprob.prover.claims.goals import AT_MOST, Goal, parts_of_goal
from exactprob.prover.induction.cases import Case, Sequent
from exactprob.prover.induction.tactics import cases_for, round_conditions
from exactprob.prover.induction.writing import EACH_ROUND, definitions, steps_of
from exactprob.prover.inequalities.gaps import Gap, Known
from exactprob.prover.inequalities.search import Use, proof_of
from exactprob.prover.inequalities.setting import setting_for
from exactprob.prover.inequalities.theorems import Theorem
from exactprob.prover.inequalities.using import Taken, is_a_law, usable
from exactprob.prover.verdicts.arguing import lines_in
from exactprob.prover.verdicts.bounding import bounding_steps
from exactprob.prover.verdicts.chains import Chains
from exactprob.prover.verdicts.expressions import Assertion, Expression, at, constant, node
from exactprob.prover.verdicts.formula_text import Names, Writer
from exactprob.prover.verdicts.results import Step, Written
from exactprob.prover.verdicts.stating import equation
from exactprob.prover.watching.building import Builder
from exactprob.prover.watching.tracing import Watch
from exactprob.weights.scalars.expressions.to_sympy import to_sympy

_LEFT, _RIGHT = (Tex(rf"\text{{{word}}}", word) for word in ("left", "right"))
_EXCESS = Tex("%s - %s").filled(_LEFT, _RIGHT)
_GAP, _ZERO = Tex("%s - %s").filled(_RIGHT, _LEFT), Tex("0")


@dataclass
class Settled:
    """One goal at the indices of a ``row`` and an ``outcome``, and what has shown it."""

    row: Indices
    outcome: Indices
    facts: tuple[Fact, ...]
    conditions: list[Fact]
    laws: list[Fact]  # signs that the sides need, and that always hold
    relation: str = "="
    sides: list[Formula] = field(default_factory=list)
    argument: Argument | None = None  # from hypotheses
    bounds: list[tuple[Use, ...]] = field(default_factory=list)  # for ≤, and then for ≥
    cases: Sequence[Case] = ()
    taken: dict[Hypothesis, Taken] = field(default_factory=dict)  # from the lemmas


class Derivation:
    """The ``steps`` and ``conditions`` of a proof. Where there is none, Unsupported says why."""

    def __init__(
        self,
        tick: Callable[[], None],
        lemmas: Sequence[Theorem] = (),
        doubt: Callable[[], None] = lambda: None,
    ) -> None:
        self._doubt = doubt  # is called before a search from hypotheses, and may refute the claim
        self.run, self._lemmas = Run(tick), lemmas
        self.given = AbstractGiven(self.run)
        self.builder = self.run.part(Builder)
        self.watch = Watch(self.builder)
        self.steps: list[Step] = []
        self.record: list[Rewrite] = []
        self.conditions: dict[str, None] = {}
        self._explained: set[object] = set()
        self._read: dict[Tex, Expression] = {}  # the sides, at the goal's indices
        self._sides: dict[Tex, Expression | None] = {}
        self._names: Names = {}
        self._goals: list[Goal] = []
        self.settled: list[Settled] = []

    def derive(self, claim: Callable[[Given], list[Goal]]) -> None:
        """Prove every goal of a claim."""
        with self.watch.watching():
            goals = [part for goal in claim(self.given) for part in parts_of_goal(goal)]
        if self.watch.looked:
            raise Unsupported(self.watch.looked)
        if self.run.unasked:
            raise Unsupported(NO_LAWS)
        self._check_bases()
        taken = [*self.given.declared, *map(str, self.run.symbols)]
        self._writer = Writer(taken, self.run.tick, self.builder.totals)
        self.steps += definitions(self.run, self._writer)
        for goal in goals:
            self._goal(*goal)
        for fact in round_conditions(self.run):
            self.conditions[Written.of(EACH_ROUND.filled(self._writer.fact(fact, {})))] = None
        if self.run.spoiled:
            raise Unsupported(self.run.spoiled)
        self._goals = goals

    @property
    def is_algebraic(self) -> bool:
        """Whether symbols can confirm the claim: it needed no inequality and no logarithm."""
        return not any(r.relation == AT_MOST or r.rule is Law.LOGARITHMS for r in self.record)

    def theorem(self, name: str) -> Theorem:
        """What has been derived, for another claim to use."""
        run, declared = self.run, self.given.declared
        conclusions = tuple(hypothesis_of(run, goal) for goal in self._goals)
        sizes = {given.name for given in declared.values() if given.kind == "size"}
        givens = frozenset([*declared, *map(str, run.symbols)]) - sizes
        return Theorem(name, givens, tuple(run.facts), tuple(run.hypotheses), conclusions, self)

    def assertion(self, with_loops: bool = False) -> Assertion | None:
        """The term of the claim, if its run on abstract sets ended and speaks for all values."""
        is_general = not (self.watch.looked or self.run.spoiled)
        return self.builder.assertion(with_loops) if is_general else None

    def _check_bases(self) -> None:
        if self.run.bases:
            normaliser = Normaliser(self.run.facts, self.run.tick)
            for base in self.run.bases:
                if not normaliser.known.nonnegative(normaliser.reduce(base).term):
                    raise Unsupported(SIGNED)

    def _goal(self, left: Any, relation: str, right: Any) -> None:
        self._sides = {_LEFT: self.builder.term(left), _RIGHT: self.builder.term(right)}
        self._read = {}
        if all(isinstance(side, UnknownNumber) or is_number(side) for side in (left, right)):
            sides = formula_for(self.run, left), formula_for(self.run, right)
            self._begin((), (), [])
            (self._at_most if relation == AT_MOST else self._equal)(*sides)
        elif weights := common_weights(left, right):
            a, b = weights
            x = variables(a.sorts)
            self._begin((), x, [])
            (self._at_most if relation == AT_MOST else self._equal)(a(x), b(x), x)
        elif relation != AT_MOST and are_channels(left, right):
            self._channels(internal.any_matrix(left), internal.any_matrix(right))
        else:
            raise Unsupported("its sides are not both numbers, or weights or channels on its sets")

    def _channels(self, a: Any, b: Any) -> None:
        """Neither has a row outside the other's domain, and they agree where both are defined."""
        x, y = variables(a.domain.sorts), variables(a.codomain.sorts)
        defined = [[Fact(side.domain(x)), *side.needs(x)] for side in (a, b)]
        for facts, other in zip(defined, (b.domain(x), a.domain(x)), strict=True):
            if other is not formulas.ONE:
                here = [f.at(x) for f in self.run.facts if sorts_of(f.variables) == sorts_of(x)]
                normaliser = Normaliser(self.run.facts + facts + here, self.run.tick)
                if normaliser.reduce(other).term != ONE:
                    raise Unsupported("the two channels were not shown to have the same domain")
        self._begin(x, y, [*defined[0], *defined[1]])
        self._equal(a.row_at(x)(y), b.row_at(x)(y), x, y)

    def _begin(self, row: Indices, outcome: Indices, row_facts: Sequence[Fact]) -> None:
        self._normaliser = Normaliser([*self.run.facts, *row_facts], self.run.tick, self.record)
        self._names = self._writer.naming(row + outcome, {})
        self._chains = Chains(self._writer, self._normaliser, self._explained)
        if any(c.formula.op is Op.SAME and not c.premises for c in self._normaliser.conditions):
            raise Unsupported("it has a value only where two outcomes are the same")
        needed = [c for c in self._normaliser.conditions if not is_a_law(c, self._normaliser)]
        laws = [c for c in self._normaliser.conditions if c not in needed]
        self.settled.append(Settled(row, outcome, self._normaliser.facts, needed, laws))
        for fact in needed:
            self.conditions[Written.of(self._writer.fact(fact, self._names))] = None

    def _gap(self, name: Tex) -> Tex:
        """The difference of the sides, in the claim's own terms if it has them."""
        a, b = map(self._read.get, (_RIGHT, _LEFT) if name is _GAP else (_LEFT, _RIGHT))
        if a is None or b is None:
            return name
        return self._writer.term(a if b == constant(0) else node("minus", a, b), self._names)

    def _reduced(self, name: Tex, formula: Formula, *start: Tex) -> Term:
        """A normal form, with the steps to it and to those of the totals that it divides by."""
        term = self._normaliser.reduce(formula, str(name)).term
        self.steps += self._chains.steps(start or [name], formula, term, self._names)
        return term

    def _side(self, name: Tex, formula: Formula, *indices: Indices) -> Term:
        self.settled[-1].sides.append(formula)
        if (side := self._sides.get(name)) is None:
            return self._reduced(name, formula, self._writer.applied(name, self._names, *indices))
        spellings = [reduce(at, indices, each) for each in (side, self.builder.unfold(side))]
        self._read[name] = spellings[0]
        return self._reduced(name, formula, *(self._writer.term(s, self._names) for s in spellings))

    def _equal(self, left: Formula, right: Formula, *indices: Indices) -> None:
        a, b = self._side(_LEFT, left, *indices), self._side(_RIGHT, right, *indices)
        if a == b:
            return
        if self._normaliser.equal(a, b):
            self.steps.append(_step(self._gap(_GAP), "=", _ZERO, "multiplying out and collecting"))
        elif not (self._by_hypotheses(a, b) or self._by_cases(a, "=", b) or self._both_ways(a, b)):
            raise Unsupported("the normal forms of its sides differ")

    def _by_hypotheses(self, a: Term, b: Term) -> bool:
        sides = formula_of(a), formula_of(b)
        if self.run.hypotheses:
            self._doubt()
        known = [hypothesis for _, hypothesis in self._known(sides)]
        argument = argument_for(*sides, known, self._normaliser.facts, self.run.tick)
        if argument is None:
            return False
        self.settled[-1].argument = argument
        for line in lines_in(argument, a, b):
            names = self._writer.naming(line.variables, self._names)
            left, right = (self._writer.formula(side, names) for side in (line.left, line.right))
            self.steps.append(_step(left, line.relation, right, line.reason))
            self.record.append(line.rewrite(argument))
        self.steps.append(_step(self._gap(_GAP), "=", _ZERO, "combining these"))
        return True

    def _by_cases(self, a: Term, relation: str, b: Term) -> bool:
        assumed = self._normaliser.facts, tuple(self.run.hypotheses)
        goal = Sequent(formula_of(a), relation, formula_of(b), *assumed)
        self.settled[-1].cases = cases = cases_for(self.run, goal, self._doubt)
        for case in cases:
            self.record += case.record
            self.steps += steps_of(case, self._writer, self._names)
        return bool(cases)

    def _both_ways(self, a: Term, b: Term) -> bool:
        """Whether hypotheses and lemmas show each side to be at most the other."""
        setting = self._setting(formula_of(a), formula_of(b))
        return (
            bool(setting.known)
            and self._below(setting, a, b)
            and self._below(setting, b, a, _EXCESS)
        )

    def _at_most(self, left: Formula, right: Formula, *indices: Indices) -> None:
        setting = self._setting(left, right)
        self._normaliser, self.settled[-1].relation = setting.algebra, AT_MOST
        a, b = self._side(_LEFT, left, *indices), self._side(_RIGHT, right, *indices)
        if self.run.hypotheses:
            self._doubt()
        if not (self._below(setting, a, b) or self._by_cases(a, AT_MOST, b)):
            raise Unsupported("the gap between its sides was not shown to have one sign")

    def _setting(self, *sides: Formula) -> Gap:
        return setting_for(self._normaliser, sides, self._known(sides))

    def _known(self, sides: Sequence[Formula]) -> list[Known]:
        """The hypotheses, with the instances of the lemmas that bear on some sides."""
        known = [Known("the hypothesis", each) for each in self.run.hypotheses]
        if self._lemmas:
            start, plain = len(self.record), setting_for(self._normaliser, sides, known)
            values = values_among(self.watch.met.values())
            for each, taken in usable(self._lemmas, values, sides, plain):
                known.append(each)
                self.settled[-1].taken[each.statement] = taken
            del self.record[start:]
        return known

    def _below(self, setting: Gap, a: Term, b: Term, name: Tex = _GAP) -> bool:
        """Whether b - a is shown not to be negative."""
        uses = proof_of(setting.other(setting.algebra.add([b, a.scaled(-1)])))
        self.steps += bounding_steps(self._gap(name), uses or (), self._writer, self._names)
        self.settled[-1].bounds += [uses] if uses else []
        return uses is not None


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
