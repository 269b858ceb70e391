"""What is tried on a claim about sizes, once comparing the normal forms of its sides has failed."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from exactprob.prover.abstract.runs import Run
from exactprob.prover.algebra.formulas import Fact
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import Rewrite
from exactprob.prover.induction import drawing, em_steps  # noqa: F401, as they register themselves
from exactprob.prover.induction.cases import Case, Sequent, settled
from exactprob.prover.induction.generating import generating_functions
from exactprob.prover.induction.inducting import Induction
from exactprob.prover.induction.lemmas import closed_forms
from exactprob.prover.induction.members import Sets
from exactprob.prover.induction.recurrences import Loop, Recurrences
from exactprob.prover.induction.sizes import sizes_of
from exactprob.prover.induction.unfolding import Forms, Way


def cases_for(run: Run, goal: Sequent, doubt: Callable[[], None]) -> list[Case]:
    """The cases of a proof, if one is found. ``doubt`` is called before the longer searches."""
    if run.part(Sets).made:  # a set of draws changes with its size, which induction cannot follow
        return _by_generating_functions(run, goal) if goal.relation == "=" else []
    if not sizes_of(run):
        return []
    goal = goal._replace(loops=tuple(run.part(Recurrences).loops))
    if cases := _by_induction(run, goal, {}, search=False):
        return cases
    doubt()
    forms, lemmas = closed_forms(run, goal)
    for search in (False, True) if forms else ():
        if cases := _by_induction(run, goal, forms, search):
            return lemmas + cases
    return _by_induction(run, goal, {}, search=True)


def _by_induction(run: Run, goal: Sequent, forms: Forms, search: bool) -> list[Case]:
    has_powers = any(place.recurrence.is_power for place in run.part(Recurrences).places.values())
    for way in Way if has_powers and not search else [Way.BY_STEPS]:
        if cases := Induction(run, way, forms, search).cases(goal):
            return cases
    return []


def _by_generating_functions(run: Run, goal: Sequent) -> list[Case]:
    for a, b, monomials in generating_functions(goal.left, goal.right, ("t", "s", "u")):
        if case := settled(goal._replace(left=a, right=b), run.tick):
            case.record.append(
                Rewrite(Law.GENERATING, goal.left, "=", goal.right, assumed=goal.facts)
            )
            case = case._replace(monomials=monomials)
            return [case._replace(title="generating function", form=Law.GENERATING.value)]
    return []


def round_conditions(run: Run) -> Iterator[Fact]:
    """What each round of a loop needs in order to have a value."""
    for loop in run.part(Recurrences).loops if sizes_of(run) else ():
        yield from conditions_of(run, loop, run.tick)


def conditions_of(run: Run, loop: Loop, tick: Callable[[], None]) -> list[Fact]:
    """The same for one loop."""
    granted = (fact._replace(granted=True) for fact in run.facts)
    return Normaliser([*granted, *loop.facts], tick).conditions
