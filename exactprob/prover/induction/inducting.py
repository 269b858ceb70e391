"""Proving a claim about recurrences: by their definitions, and by induction on a size."""

from __future__ import annotations

from sympy import Expr, Integer

from exactprob.prover.abstract.runs import Run
from exactprob.prover.algebra.formulas import Fact, Op, Unsupported
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import fresh
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import Rewrite
from exactprob.prover.algebra.terms import formula_of
from exactprob.prover.induction.cases import Case, Over, Sequent, formulas_in, settled
from exactprob.prover.induction.recurrences import Loop, Recurrences
from exactprob.prover.induction.sizes import from_one, sizes_of, text_of
from exactprob.prover.induction.substitution import Entries, changed, moved, replaced
from exactprob.prover.induction.unfolding import Forms, Unfolding, Way


class Induction:
    """The search for a proof, with one way of unfolding, and with or without a ``search``.

    A step may not depend on the size n of the induction. So the sequences are the same for each n
    up to the claim's own, and a round that such an n reaches is one that the claim really ran.
    """

    def __init__(self, run: Run, way: Way, forms: Forms, search: bool = False) -> None:
        self._run, self._way, self._forms, self._search = run, way, forms, search
        self._recurrences = run.part(Recurrences)

    def cases(self, goal: Sequent, title: str = "") -> list[Case] | None:
        """The cases of a proof, or None if none was found."""
        if case := self.direct(goal, title):
            return [case]
        for n in self._sizes(goal):
            at = f"{title}, " * bool(title) + text_of(n)
            base = self.cases(self._at(goal, n, Integer(1)), f"{at} = 1")
            if base and (step := self._step(goal, n, f"{at} → {text_of(n)} + 1")):
                record = Rewrite(Law.INDUCTION, goal.left, goal.relation, goal.right)
                step.record.append(record._replace(assumed=goal.facts))
                return [*base, step]
        return None

    def direct(
        self, goal: Sequent, title: str, owed: tuple[Fact, ...] | None = None
    ) -> Case | None:
        """A proof by the definitions and the hypotheses.

        With facts that are ``owed``, the first hypothesis is that of an induction, and needs them.
        """
        start, unfolding = goal, Unfolding(self._run, goal.loops, self._way, self._forms)
        goal, needed = goal.changed(unfolding), [changed(fact, unfolding) for fact in owed or ()]
        if not (title or unfolding.rules):  # the claim as it stands has been tried
            return None
        is_asked = self._search and goal.relation == "="
        laws = tuple(unfolding.commuting([goal.left, goal.right])) if is_asked else ()
        facts = *goal.facts, *unfolding.facts
        goal = goal._replace(facts=(*facts, *needed), hypotheses=goal.hypotheses + laws)
        try:
            if owed is None:
                case = settled(goal, self._run.tick, self._search)
            else:
                case = self._inductively(goal) if self._follow(needed, facts) else None
        except Unsupported:
            return None
        form = self._way.value + ", and the closed forms above" * bool(self._forms)
        return case and case._replace(
            title=title, form=form, laws=laws, start=start, unfolding=unfolding
        )

    def _follow(self, needed: list[Fact], facts: tuple[Fact, ...]) -> bool:
        known = [fact._replace(granted=True) for fact in facts]
        stated = [fact._replace(granted=False) for fact in needed]
        return not Normaliser(known + stated, self._run.tick).conditions

    def _sizes(self, goal: Sequent) -> list[Expr]:
        """The sizes in a goal on which no step and no hypothesis depends."""
        recurrences, sides = self._recurrences, [goal.left, goal.right]
        fixed = recurrences.unknowns([*sides, *formulas_in(goal.facts)], only_in_steps=True)
        free = recurrences.unknowns(sides) - fixed - recurrences.unknowns(goal.supposed())
        return [n for table, n in sizes_of(self._run).items() if table in free]

    def _at(self, goal: Sequent, n: Expr, value: Expr) -> Sequent:
        loops = (
            Loop(
                loop.recurrence,
                loop.steps.xreplace({n: value}).expand(),
                tuple(fact for fact in loop.facts if not self._mentions(fact, n)),
            )
            for loop in goal.loops
        )
        there = goal.changed(lambda formula: self._recurrences.at_sizes(formula, {n: value}))
        return there._replace(loops=tuple(loops))

    def _mentions(self, fact: Fact, n: Expr) -> bool:
        return self._run.symbols[n] in self._recurrences.unknowns(formulas_in([fact]))

    def _step(self, goal: Sequent, n: Expr, title: str) -> Case | None:
        """The goal at n + 1, from the goal at n for all outcomes of which nothing is assumed."""
        recurrences, later = self._recurrences, self._at(goal, n, n + 1)
        rounds = (fact for loop in goal.loops for fact in loop.facts)
        held = recurrences.unknowns([*formulas_in([*goal.facts, *rounds]), *goal.supposed()])
        held |= recurrences.unknowns([goal.left, goal.right], only_in_steps=True)
        left, right = moved(goal.left), moved(goal.right)
        x = tuple(sorted(v for v in left.free | right.free if not v.function and v not in held))
        y = tuple(fresh(x).values())
        hypothesis = Hypothesis(y, moved(left, x, y), goal.relation, moved(right, x, y))
        later = later._replace(
            facts=(*from_one(self._run, n), *later.facts), hypotheses=(hypothesis, *goal.hypotheses)
        )
        case = self.direct(later, title, tuple(f for f in goal.facts if self._mentions(f, n)))
        return case and case._replace(over=Over(n, goal, x))

    def _inductively(self, goal: Sequent) -> Case | None:
        hypothesis, tick = goal.hypotheses[0], self._run.tick
        if (solved := self._solved(hypothesis, goal.facts)) is None:
            case = settled(goal, tick, self._search)
            return case and case._replace(supposing=hypothesis)
        put = goal.changed(lambda formula: replaced(formula, _giving(solved)))
        put = put._replace(facts=(*goal.facts, *put.facts), hypotheses=put.hypotheses[1:])
        if (case := settled(put, tick, self._search)) is None:
            return None
        pairs = (goal.left, put.left), (goal.right, put.right)
        uses = [Rewrite("the induction hypothesis", a, "=", b, assumed=put.facts) for a, b in pairs]
        return case._replace(
            goal=goal, record=uses + case.record, supposing=hypothesis, solved=(solved, put)
        )

    def _solved(self, hypothesis: Hypothesis, facts: tuple[Fact, ...]) -> Hypothesis | None:
        """An equation as the value of a term, if one of its sides is just that."""
        variables, left, relation, right, _ = hypothesis
        algebra = Normaliser(facts, self._run.tick)
        for side, value in ((left, right), (right, left)) if relation == "=" else ():
            term = formula_of(algebra.reduce(side).term)
            is_term = term.op is Op.ENTRY and term.data in self._recurrences.places
            if is_term and sorted(term.indices) == sorted(variables):
                return Hypothesis(variables, term, "=", value)
        return None


def _giving(solved: Hypothesis) -> Entries:
    term, value = solved.left, solved.right
    return lambda table, x: moved(value, term.indices, x) if table == term.data else None
