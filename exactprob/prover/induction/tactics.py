"""What is tried on an equation about sizes, once the normal forms of its sides differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactprob.prover.abstract.runs import Run
from exactprob.prover.algebra.formulas import Fact, Formula
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import Rewrite
from exactprob.prover.algebra.terms import formula_of
from exactprob.prover.induction import drawing, em_steps  # noqa: F401, since they register themselves
from exactprob.prover.induction.generating import generating_functions
from exactprob.prover.induction.inducting import Case, Induction, Sequent
from exactprob.prover.induction.lemmas import closed_forms
from exactprob.prover.induction.members import Sets
from exactprob.prover.induction.recurrences import Recurrences
from exactprob.prover.induction.sizes import sizes_of
from exactprob.prover.induction.unfolding import Forms, Way


def cases_for(run: Run, facts: Sequence[Fact], left: Formula, right: Formula) -> list[Case]:
    """The cases of a proof that two formulas are equal; none if no proof was found."""
    if run.part(Sets).made:  # a set of draws changes with its size, which induction cannot follow
        return _by_generating_functions(run, facts, left, right)
    if not (sizes_of(run) and (recurrences := run.part(Recurrences)).places):
        return []
    goal = Sequent(left, right, tuple(facts), tuple(run.hypotheses), tuple(recurrences.loops))
    if cases := _by_induction(run, goal, {}):
        return cases
    forms, lemmas = closed_forms(run, goal)
    cases = _by_induction(run, goal, forms) if forms else []
    return cases and lemmas + cases


def _by_induction(run: Run, goal: Sequent, forms: Forms) -> list[Case]:
    has_powers = any(place.recurrence.is_power for place in run.part(Recurrences).places.values())
    for way in Way if has_powers else [Way.BY_STEPS]:
        if cases := Induction(run, way, forms).cases(goal):
            return cases
    return []


def _by_generating_functions(
    run: Run, facts: Sequence[Fact], left: Formula, right: Formula
) -> list[Case]:
    for a, b in generating_functions(left, right, ("t", "s", "u")):
        record = [Rewrite(Law.GENERATING, *pair) for pair in ((left, "↦", a), (right, "↦", b))]
        algebra = Normaliser(facts, run.tick, record)
        one, other = algebra.reduce(a, "left").term, algebra.reduce(b, "right").term
        if algebra.equal(one, other):
            reasons = Law.GENERATING.value, Law.MULTINOMIAL.value
            return [Case("generating function", a, b, *reasons, formula_of(other), record)]
    return []


def round_conditions(run: Run) -> Iterator[Fact]:
    """What each round of a loop needs in order to have a value."""
    for loop in run.part(Recurrences).loops if sizes_of(run) else ():
        granted = (fact._replace(granted=True) for fact in run.facts)
        yield from Normaliser([*granted, *loop.facts], run.tick).conditions
