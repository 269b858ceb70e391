"""Guesses at the value of a loop's variable after r more rounds. Induction has to confirm them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from sympy import Expr

from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import formula_for
from exactprob.prover.abstract.vectors import sorts_of, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Formula, Op, Table
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import ONE, formula_of, single
from exactprob.prover.induction.powers import powers_of
from exactprob.prover.induction.recurrences import Part, Place, Recurrence, Recurrences
from exactprob.prover.induction.substitution import moved, replaced

Form = Callable[[Expr], Formula]  # at the indices of the part


def guesses(run: Run, recurrence: Recurrence, part: Part) -> Iterator[Form]:
    """Closed forms for a step that adds, multiplies, conditions, pushes or pulls."""
    recurrences, algebra = run.part(Recurrences), Normaliser([], run.tick)
    changing = {run.symbols[recurrences.turn], *(each.before for each in recurrence.parts)}
    x, first = part.indices, part.first
    previous = Formula(Op.ENTRY, indices=x, data=part.before)

    def is_fixed(formula: Formula) -> bool:
        return changing.isdisjoint(recurrences.unknowns([formula]))

    def normal(formula: Formula) -> Formula:
        return formula_of(algebra.reduce(formula).term)

    step = algebra.reduce(part.step).term
    varying = [atom for atom in step.atoms if not is_fixed(formula_of(single(atom)))]
    if algebra.reduce(previous).term.atoms[0] in varying:
        factor = step.without(*varying)
        if not factor.signed:
            yield lambda r: _scaled(part, formulas.power(formula_of(factor), formula_for(run, r)))
    if is_fixed(added := normal(formulas.minus(part.step, previous))):
        yield lambda r: formulas.plus(first, formulas.times(formula_for(run, r), added))
    y = variables(sorts_of(x))

    def at_point(table: Table, z: Indices) -> Formula | None:
        return formulas.same(z, y) if table == part.before else None

    if x and is_fixed(matrix := normal(replaced(part.step, at_point))):
        for rows, columns in (y, x), (x, y):
            if algebra.reduce(formulas.sum_over(columns, matrix)).term == ONE:
                powers = powers_of(run, rows, columns, matrix)
                yield _along(recurrences, powers, rows + columns, y, moved(first, x, y))


def _scaled(part: Part, factor: Formula) -> Formula:
    weight = formulas.times(part.first, factor)
    if not part.before.totals_one:
        return weight
    return formulas.over(
        weight, moved(formulas.sum_over(part.indices[part.before.inputs :], weight))
    )


def _along(
    recurrences: Recurrences, powers: Recurrence, indices: Indices, y: Indices, first: Formula
) -> Form:
    def form(r: Expr) -> Formula:
        power = recurrences.entry(Place(powers, 0, r), indices)
        return formulas.sum_over(y, formulas.times(first, power))

    return form
