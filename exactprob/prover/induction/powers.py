"""``c.iterate(k)`` for an unknown k: the identity for k = 0, and c after the previous power."""

from __future__ import annotations

from typing import Any

from sympy import Expr

from exactprob.core import internal
from exactprob.core.channels import Channel
from exactprob.prover.abstract.matrices import AbstractMatrix, rows_of
from exactprob.prover.abstract.runs import PARTICULAR, Run
from exactprob.prover.abstract.spaces import AbstractSpace
from exactprob.prover.abstract.vectors import AbstractVector, sorts_of, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Formula, Op, Table
from exactprob.prover.algebra.indices import Indices, serial
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.induction.recurrences import Part, Place, Recurrence, Recurrences
from exactprob.prover.induction.substitution import moved


def iterated(run: Run, channel: Channel, steps: Expr) -> Channel:
    """The power of a channel from a whole set to itself, all of whose rows are defined."""
    states, recurrences = channel.domain, run.part(Recurrences)
    if not isinstance(states, AbstractSpace) or states.is_open:
        run.stop(PARTICULAR)
    matrix: Any = internal.any_matrix(channel)
    x, z = variables(states.sorts), variables(states.sorts)
    factor = matrix.row_at(x)(z)
    if not recurrences.changing.isdisjoint(recurrences.unknowns([factor])):
        run.stop("it iterates a channel that changes within a loop")
    if needs := [fact.wherever(x) for fact in matrix.needs(x)]:
        granted = [fact._replace(granted=True) for fact in run.facts]
        if recurrences.changing or Normaliser([*granted, *needs], run.tick).conditions:
            run.stop("it iterates a channel that may have undefined rows")
    last = recurrences.final(Place(powers_of(run, x, z, factor), 0, steps))
    row = AbstractVector(run, z, Formula(Op.ENTRY, indices=x + z, data=last))
    power = AbstractMatrix(states.members, states.members, rows_of(x, row))
    return internal.make_rows(Channel, states, states, power)


def powers_of(run: Run, x: Indices, z: Indices, factor: Formula) -> Recurrence:
    """The powers of the channel whose weight of z in the row for x is a formula."""
    recurrences, y = run.part(Recurrences), variables(sorts_of(x))
    before = Table(serial(), "previous", len(x), totals_one=True)
    previous = Formula(Op.ENTRY, indices=x + y, data=before)
    step = formulas.sum_over(y, formulas.times(previous, moved(factor, x, y)))
    is_given = factor.op is Op.ENTRY and factor.indices == x + z
    name = factor.data.name if is_given else f"step{len(recurrences.places) or ''}"
    part = Part(f"{name}^({{}})", before, x + z, formulas.same(x, z), step)
    return recurrences.add(Recurrence((part,), 0, is_power=True))
