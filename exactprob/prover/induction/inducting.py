"""Proving an equation about recurrences: by their definitions, and by induction on a size."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sympy import Expr, Integer

from exactprob.prover.abstract.runs import Run
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table, Unsupported
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices, fresh
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import Rewrite
from exactprob.prover.algebra.terms import formula_of
from exactprob.prover.induction.recurrences import Loop, Recurrences
from exactprob.prover.induction.sizes import from_one, sizes_of, text_of
from exactprob.prover.induction.substitution import changed, moved, replaced, tables_in
from exactprob.prover.induction.unfolding import Forms, Unfolding, Way


class Sequent(NamedTuple):
    """Two formulas that are to be equal, wherever the facts, hypotheses and loops allow."""

    left: Formula
    right: Formula
    facts: tuple[Fact, ...]
    hypotheses: tuple[Hypothesis, ...]
    loops: tuple[Loop, ...]

    def changed(self, change: Callable[[Formula], Formula]) -> Sequent:
        """This with each formula changed, but for those of the loops."""
        hypotheses = (
            h._replace(
                left=change(h.left), right=change(h.right), premises=tuple(map(change, h.premises))
            )
            for h in self.hypotheses
        )
        facts = tuple(changed(fact, change) for fact in self.facts)
        return Sequent(change(self.left), change(self.right), facts, tuple(hypotheses), self.loops)

    def assumed(self) -> list[Formula]:
        """The formulas of the facts and of the hypotheses."""
        return [*_formulas(self.facts), *(f for h in self.hypotheses for f in _sides(h))]


class Case(NamedTuple):
    """One case of a proof: why its sides have their ``form``, and a ``reason`` for one value."""

    title: str
    left: Formula
    right: Formula
    form: str
    reason: str
    value: Formula
    record: list[Rewrite]


def _formulas(facts: tuple[Fact, ...]) -> Iterator[Formula]:
    return (formula for fact in facts for formula in (fact.formula, *fact.premises))


def _sides(hypothesis: Hypothesis) -> tuple[Formula, ...]:
    return hypothesis.left, hypothesis.right, *hypothesis.premises


class Induction:
    """The search for a proof, with one way of unfolding the powers of a channel.

    A step may not depend on the size n of the induction. So the sequences are the same for each n
    up to the claim's own, and a round that such an n reaches is one that the claim really ran.
    """

    def __init__(self, run: Run, way: Way, forms: Forms) -> None:
        self._forms = forms
        self._run, self._way, self._recurrences = run, way, run.part(Recurrences)

    def cases(self, goal: Sequent, title: str = "") -> list[Case] | None:
        """The cases of a proof, or None if none was found."""
        if case := self.direct(goal, title):
            return [case]
        for n in self._sizes(goal):
            at = f"{title}, " * bool(title) + text_of(n)
            step = self._step(goal, n, f"{at} → {text_of(n)} + 1")
            if step and (base := self.cases(self._at(goal, n, Integer(1)), f"{at} = 1")):
                return [*base, step]
        return None

    def _sizes(self, goal: Sequent) -> list[Expr]:
        """The sizes that count steps in a goal, and on which no step or hypothesis depends."""
        recurrences, sides = self._recurrences, [goal.left, goal.right]
        fixed = recurrences.unknowns([*sides, *goal.assumed()], only_in_steps=True)
        fixed |= recurrences.unknowns(f for h in goal.hypotheses for f in _sides(h))
        places = (recurrences.places.get(table) for side in sides for table in tables_in(side))
        counting = {n for place in places if place for n in place.steps.free_symbols}
        return [
            n for table, n in sizes_of(self._run).items() if n in counting and table not in fixed
        ]

    def _at(self, goal: Sequent, n: Expr, value: Expr) -> Sequent:
        recurrences, size = self._recurrences, self._run.symbols[n]
        loops = (
            Loop(
                loop.recurrence,
                loop.steps.xreplace({n: value}).expand(),
                tuple(f for f in loop.facts if size not in recurrences.unknowns(_formulas((f,)))),
            )
            for loop in goal.loops
        )
        return goal.changed(lambda f: recurrences.at_sizes(f, {n: value}))._replace(loops=(*loops,))

    def _step(self, goal: Sequent, n: Expr, title: str) -> Case | None:
        """The goal at n + 1 from the goal at n, whose conditions have to follow."""
        recurrences, later = self._recurrences, self._at(goal, n, n + 1)
        size = self._run.symbols[n]
        varying = [f for f in goal.facts if size in recurrences.unknowns(_formulas((f,)))]
        bound = {v for fact in goal.facts for v in fact.variables}
        bound |= {v for hypothesis in goal.hypotheses for v in hypothesis.variables}
        held = recurrences.unknowns(goal.assumed()) - bound
        held |= recurrences.unknowns([goal.left, goal.right], only_in_steps=True)
        held |= recurrences.unknowns(f for loop in goal.loops for f in _formulas(loop.facts))
        left, right = moved(goal.left), moved(goal.right)
        x = tuple(sorted(v for v in left.free | right.free if not v.function and v not in held))
        y = tuple(fresh(x).values())
        hypothesis = Hypothesis(y, moved(left, x, y), "=", moved(right, x, y))
        later = later._replace(
            facts=(*from_one(self._run, n), *later.facts), hypotheses=(hypothesis, *goal.hypotheses)
        )
        return self.direct(later, title, tuple(varying), True)

    def direct(
        self, goal: Sequent, title: str, owed: tuple[Fact, ...] = (), inductive: bool = False
    ) -> Case | None:
        """A proof by the definitions and the hypotheses, if that also shows the facts ``owed``."""
        unfolding = Unfolding(self._run, goal.loops, self._way, self._forms)
        goal, owed = goal.changed(unfolding), tuple(changed(fact, unfolding) for fact in owed)
        facts = tuple(f._replace(granted=True) for f in (*goal.facts, *unfolding.facts))
        try:
            if owed:
                stated = (f._replace(granted=False) for f in owed)
                if Normaliser([*facts, *stated], self._run.tick).conditions:
                    return None
            found = self._common(goal._replace(facts=(*facts, *owed)), inductive)
        except Unsupported:
            return None
        if found is None:
            return None
        reason = "the induction hypothesis" if inductive else Law.NORMAL_FORM.value
        return Case(title, goal.left, goal.right, self._way.value, reason, *found)

    def _common(self, goal: Sequent, inductive: bool) -> tuple[Formula, list[Rewrite]] | None:
        record: list[Rewrite] = []
        if inductive and (solved := self._solved(goal)):
            before = goal
            goal = goal.changed(lambda formula: replaced(formula, solved))
            goal = goal._replace(facts=(*before.facts, *goal.facts), hypotheses=goal.hypotheses[1:])
            for old, new in (before.left, goal.left), (before.right, goal.right):
                record.append(Rewrite(Law.INDUCTION, old, "=", new, assumed=goal.facts))
        algebra = Normaliser(goal.facts, self._run.tick, record)
        left, right = (
            algebra.reduce(goal.left, "left").term,
            algebra.reduce(goal.right, "right").term,
        )
        return (formula_of(right), record) if algebra.equal(left, right) else None

    def _solved(self, goal: Sequent) -> Callable[[Table, Indices], Formula | None] | None:
        """The induction hypothesis as the value of a term, if one of its sides is just that."""
        variables, *_ = hypothesis = goal.hypotheses[0]
        algebra = Normaliser(goal.facts, self._run.tick)
        for side, value in (hypothesis.left, hypothesis.right), (hypothesis.right, hypothesis.left):
            term = formula_of(algebra.reduce(side).term)
            is_term = term.op is Op.ENTRY and term.data in self._recurrences.places
            if is_term and sorted(term.indices) == sorted(variables):
                return _giving(term, value)
        return None


def _giving(term: Formula, value: Formula) -> Callable[[Table, Indices], Formula | None]:
    return lambda table, x: moved(value, term.indices, x) if table == term.data else None
