"""Powers and loops in the definitions ``iterate``, ``repeated`` and ``looped``."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from exactprob.prover.abstract.vectors import sorts_of
from exactprob.prover.algebra.formulas import ONE, Formula, Op, Table
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.certificates.script import call, components, tuple_of
from exactprob.prover.certificates.spelling import Missing
from exactprob.prover.certificates.statement import unfolded
from exactprob.prover.certificates.statement.reading import of_kind, value
from exactprob.prover.certificates.statement.scopes import Scope
from exactprob.prover.certificates.statement.values import Real, Rows, Shape, Value, Weights, bare
from exactprob.prover.induction.recurrences import Part, Place, Recurrence
from exactprob.prover.verdicts.expressions import Expression

State = Real | Weights | Rows


class Spelling(NamedTuple):
    """One part of a recurrence, as a ``definition`` with some ``arguments`` around the steps.

    ``first`` is the term that the recurrence starts from. The ``step`` reads the tables ``before``
    of the parts. Where these make a tuple of some ``width``, this is one ``component`` of it.
    """

    definition: str
    arguments: tuple[str, ...]
    first: State
    step: State
    component: int = 0
    width: int = 1

    def text(self, steps: str) -> str:
        """The term after some steps."""
        whole = call(self.definition, self.arguments[0], steps, *self.arguments[1:])
        return components(whole, self.width)[self.component]

    def is_that_of(self, part: Part, algebra: Normaliser) -> bool:
        """Whether this has the first value and the step that the prover has."""
        pairs = (self.first, part.first), (self.step, part.step)
        return _fits(self.first, part) and all(
            algebra.equal(algebra.reduce(weight_of(own, part.indices)).term, algebra.reduce(f).term)
            for own, f in pairs
        )


def of_powers(c: Rows, recurrence: Recurrence) -> Spelling:
    """The powers of a channel."""
    before = of_kind(Rows, reading(c, "", recurrence.parts[0].before))
    return Spelling("iterate", (c.text,), unfolded.identity(c.domain), unfolded.after(c, before))


def of_loop(scope: Scope, term: Expression, place: Place, counter: Table) -> dict[int, Spelling]:
    """The variables of a "repeat" or a "loop" by their numbers, if they may be those of a place."""
    recurrence, (step, _, start), counts = place.recurrence, term.operands, term.operation == "loop"
    steps, starts = (step.operands, start.operands) if counts else ([step], [start])
    which, numbers = term.data if counts else (place.part, [place.part])
    if which != place.part or numbers[-1] >= len(recurrence.parts):
        return {}
    parts, origins = [recurrence.parts[n] for n in numbers], [_state(scope, s) for s in starts]
    if not all(map(_fits, origins, parts)):
        return {}
    scope, variables = replace(scope, taken=set(scope.taken)), [s.operands[0].data for s in steps]
    s, i = scope.named("s"), scope.named("i")
    names = [scope.named(re.sub(r"\d", "", v.sort.name)) for v in variables] if parts[1:] else [s]

    def after(states: Sequence[State], number: Formula) -> list[State]:
        more = {counter.name: Real(call("INR", i), number)} if counts else {}
        inner = replace(scope, givens=scope.givens | more)
        inner = inner.with_values(dict(zip(variables, states, strict=True)))
        return [
            _like(inner, value(inner, each.operands[1]), state)
            for each, state in zip(steps, states, strict=True)
        ]

    before = list(map(reading, origins, names, (part.before for part in parts)))
    later = after(before, Formula(Op.ENTRY, data=counter))
    kinds = [" -> ".join([*(bare(shape.text) for shape in shapes_of(o)), "R"]) for o in origins]
    binder = f"{s} : {bare(' * '.join(f'({kind})' for kind in kinds))}"
    lets = zip(names, components(s, len(names)), strict=True)
    body = "".join(f"let {name} := {part} in " for name, part in lets if name != s)
    body += tuple_of([bare(each.text) for each in later])
    function = f"(fun ({i} : nat) ({binder}) => {body})" if counts else f"(fun {binder} => {body})"
    arguments = function, tuple_of([origin.text for origin in origins])
    found = zip(numbers, after(origins, ONE) if recurrence.start else origins, later, strict=True)
    return {
        number: Spelling("looped" if counts else "repeated", arguments, first, one, k, len(names))
        for k, (number, first, one) in enumerate(found)
    }


def shapes_of(state: State) -> list[Shape]:
    """The sets of the arguments of a value."""
    if isinstance(state, Rows):
        return [state.domain, state.codomain]
    return [state.shape] if isinstance(state, Weights) else []


def weight_of(state: State, x: Indices) -> Formula:
    """A value at the indices of all its arguments."""
    if isinstance(state, Rows):
        return state.at(x[: len(state.domain.sorts)], x[len(state.domain.sorts) :])
    return state.at(x) if isinstance(state, Weights) else state.formula


def reading(like: State, text: str, table: Table) -> State:
    """The value whose weights are a table, on the sets of another."""

    def entry(*x: Indices) -> Formula:
        return Formula(Op.ENTRY, indices=sum(x, ()), data=table)

    if isinstance(like, Rows):
        return replace(like, text=text, at=entry, is_channel=table.totals_one)
    if isinstance(like, Weights):
        return replace(like, text=text, at=entry, is_distribution=table.totals_one)
    return Real(text, entry())


def _state(scope: Scope, term: Expression) -> State:
    if not isinstance(found := value(scope, term), State):
        raise Missing("a rule for a loop on sets or outcomes")
    return found


def _fits(state: State, part: Part) -> bool:
    return sum((shape.sorts for shape in shapes_of(state)), ()) == sorts_of(part.indices)


def _like(scope: Scope, found: Value, state: State) -> State:
    """A value on the very sets of another."""
    if isinstance(state, Rows):
        return scope.fitted_rows(of_kind(Rows, found), state.domain, state.codomain)
    if isinstance(state, Weights):
        return scope.fitted(of_kind(Weights, found), state.shape)
    return of_kind(Real, found)
