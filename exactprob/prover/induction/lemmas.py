"""Closed forms for the variables of loops, each shown by induction on the round."""

from __future__ import annotations

from sympy import Expr, Integer

from exactprob.prover.abstract.runs import Run
from exactprob.prover.algebra.formulas import Formula, Table
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.induction.cases import Case, Sequent
from exactprob.prover.induction.closed_forms import Form, guesses
from exactprob.prover.induction.inducting import Induction
from exactprob.prover.induction.recurrences import Loop, Part, Recurrences
from exactprob.prover.induction.sizes import from_one
from exactprob.prover.induction.substitution import changed, moved, replaced
from exactprob.prover.induction.unfolding import Forms, Way


def closed_forms(run: Run, goal: Sequent) -> tuple[Forms, list[Case]]:
    """The closed forms that hold under the assumptions of a goal, and the cases that show them."""
    goal = goal._replace(relation="=")
    forms: Forms = {}
    shown: list[Case] = []
    for loop in goal.loops:
        for number, part in enumerate(loop.recurrence.parts):
            for form in guesses(run, loop.recurrence, part):
                if cases := _confirmed(run, goal, forms, loop, part, form):
                    forms[loop, number] = form
                    shown += [case._replace(confirms=(loop, number, form)) for case in cases]
                    break
    return forms, shown


def _confirmed(
    run: Run, goal: Sequent, forms: Forms, loop: Loop, part: Part, form: Form
) -> list[Case]:
    """A form is right at first, and each round that the loop runs keeps it right."""
    recurrences = run.part(Recurrences)
    r = recurrences.turn

    def one_round(done: Expr) -> Sequent:
        def entries(table: Table, x: Indices) -> Formula | None:
            return moved(form(done), part.indices, x) if table == part.before else None

        def there(formula: Formula) -> Formula:
            number = loop.recurrence.start + done + 1
            return replaced(recurrences.at_sizes(formula, {r: number}), entries)

        facts = *from_one(run, r), *goal.facts, *(changed(fact, there) for fact in loop.facts)
        return goal._replace(left=there(part.step), right=form(done + 1), facts=facts)

    name = part.name.partition("[")[0]
    sequents = {
        f"{name} at first": goal._replace(left=part.first, right=form(Integer(0))),
        f"{name} a round later": one_round(Integer(0)),
        f"{name} i + 1 rounds later": one_round(r),
    }
    cases = []
    for title, sequent in sequents.items():
        tries = (Induction(run, way, forms).direct(sequent, title) for way in Way)
        if (case := next(filter(None, tries), None)) is None:
            return []
        cases.append(case)
    return cases
