"""A loop over ``range(n)`` for an unknown n, as a recurrence.

The first round runs as it stands, if there surely is one. Then the variables that the body sets
are given unknown values, as a debugger would set them, and one more round gives the step. After
that they get the values that the recurrence has at n, and the claim carries on.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from types import FrameType
from typing import Any, NoReturn

from sympy import Expr

from exactprob.core import internal
from exactprob.core.channels import Channel, Kernel
from exactprob.core.multisets import Distribution, Multiset
from exactprob.core.predicates import Predicate
from exactprob.prover.abstract.matrices import AbstractMatrix, rows_of
from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import Unknown, UnknownNumber, formula_for
from exactprob.prover.abstract.spaces import AbstractSpace
from exactprob.prover.abstract.vectors import AbstractVector, abstract, variables
from exactprob.prover.algebra.formulas import Formula, Op, Table
from exactprob.prover.algebra.indices import Indices, serial
from exactprob.prover.induction.loop_code import LoopCode, is_a_function, loop_at
from exactprob.prover.induction.recurrences import Loop, Part, Place, Recurrence, Recurrences
from exactprob.prover.induction.sizes import at_least
from exactprob.prover.induction.substitution import changed, replaced
from exactprob.prover.watching.building import Builder

_KETS, _ROWS = (Multiset, Distribution, Predicate), (Kernel, Channel)
_NO_FUNCTION = "a loop's body was not shown to be one fixed function of the variables that it sets"


def shortened(run: Run, frame: FrameType, end: Expr, count: Callable[[Expr], object]) -> int:
    """The end of the range that a loop is really to run over, in place of an unknown one."""
    code, recurrences = loop_at(frame), run.part(Recurrences)
    if code is None:
        run.stop("it needs a size as a number, other than in `for ... in range(n)`")
    if recurrences.changing or run.in_function:
        run.stop("it has a loop of unknown length within a loop or a function of the outcome")
    if not at_least(end - code.first, 0):
        run.stop("it has a loop whose range may end before it starts")
    rounds = _Rounds(run, code, end - code.first, count(code.first + recurrences.turn - 1))
    rounds.follow(frame)
    return code.first + rounds.start + 1


class _Variable:
    """A variable that a loop sets, to a value of one kind on the same whole sets in each round."""

    def __init__(self, run: Run, name: str, value: Any) -> None:
        self._run, self.name, self._shape = run, name, _shape(value)
        self._kind, self._spaces = type(value), _spaces(value)
        self._x, self._y = (variables(s.sorts if s is not None else ()) for s in self._spaces)
        totals_one, signed = self._kind in (Distribution, Channel), self._spaces[1] is None
        self.before = Table(serial(), f"{name}[i-1]", len(self._x), totals_one, signed)
        self._first = self._formula(value)

    def value(self, table: Table) -> object:
        """The value whose weights are a table."""
        run, (domain, space) = self._run, self._spaces
        entry = Formula(Op.ENTRY, indices=self._x + self._y, data=table)
        if space is None:
            return UnknownNumber(run, entry)
        row = AbstractVector(run, self._y, entry)
        if domain is None:
            return internal.make_kets(self._kind, space, row)
        matrix = AbstractMatrix(domain.members, space.members, rows_of(self._x, row))
        return internal.make_rows(self._kind, domain, space, matrix)

    def part(self, after: object) -> Part:
        """Its part of the recurrence, given its value after the round on unknowns."""
        if _shape(after) != self._shape:
            self._run.stop(f"a loop changes the kind or the sets of {self.name}")
        indices, name = self._x + self._y, f"{self.name}[{{}}]"
        return Part(name, self.before, indices, self._first, self._formula(after))

    def _formula(self, value: Any) -> Formula:
        if self._kind in _KETS:
            return abstract(internal.any_weights(value))(self._y)
        if self._kind not in _ROWS:
            return formula_for(self._run, value)
        matrix: Any = internal.any_matrix(value)
        if matrix.needs(self._x):
            self._run.stop("a loop makes a channel that may have undefined rows")
        return matrix.row_at(self._x)(self._y)  # type: ignore[no-any-return]


def _spaces(value: Any) -> tuple[Any, Any]:
    if type(value) in _ROWS:
        return value.domain, internal.columns(value)
    return None, value.outcomes if type(value) in _KETS else None


def _shape(value: object) -> object:
    """What no round may change about a value; None if it cannot be made unknown."""
    if type(value) in (int, Fraction) or isinstance(value, (UnknownNumber, Expr)):
        return Expr
    spaces = [space for space in _spaces(value) if space is not None]
    if spaces and all(isinstance(s, AbstractSpace) and not s.is_open for s in spaces):
        return type(value), [(s.sorts, s.axes) for s in spaces]
    return None


class _Rounds:
    """One loop, followed by tracing its frame."""

    def __init__(self, run: Run, code: LoopCode, steps: Expr, counter: object) -> None:
        self._run, self._code, self._steps, self._counter = run, code, steps, counter
        self._recurrences = run.part(Recurrences)
        self.start = int(at_least(steps, 1))  # the rounds that run as they stand
        self._begun = 0
        self._variables: list[_Variable] = []
        self._others: dict[str, object] = {}  # the variables that have to stay as they are
        self._written: dict[str, object] = {}
        self._first: dict[str, object] = {}  # the variables before the first round
        self._unknown: dict[str, object] = {}  # and before the round on unknowns
        self._mark = 0  # how many facts there were before the round on unknowns

    def follow(self, frame: FrameType) -> None:
        """Trace the frame, after whatever traces it now."""
        self._watch: Any = frame.f_trace
        frame.f_trace = self._trace

    def _trace(self, frame: FrameType, event: str, argument: object) -> Any:
        code, at = self._code, frame.f_lasti
        if any(frame.f_locals.get(name) is not new for name, new in self._written.items()):
            self._refuse()
        self._watch, self._written = self._watch(frame, event, argument), {}
        if event == "return" or (self._begun and not code.head <= at < code.end):
            self._run.stop("it leaves a loop of unknown length before its end")
        if event == "opcode" and at == code.head:
            self._begun += 1
            self._first = self._first or dict(frame.f_locals)
            if self._begun > self.start + 1:
                self._write(frame, self._closed(dict(frame.f_locals)))
                return self._watch
            if not is_a_function(code, frame):
                self._refuse()
            if self._begun > self.start:
                self._write(frame, self._opened(dict(frame.f_locals)))
        elif at == code.body and self._begun > self.start:
            self._write(frame, {code.counter: self._counter})
        return self._trace

    def _refuse(self) -> NoReturn:
        self._run.stop(_NO_FUNCTION)

    def _write(self, frame: FrameType, values: dict[str, object]) -> None:
        self._written = values
        frame.f_locals.update(values)

    def _opened(self, values: dict[str, Any]) -> dict[str, object]:
        run, recurrences = self._run, self._recurrences
        for name in self._code.changed:
            if name not in values:
                self._refuse()
            if _shape(values[name]) is None:
                self._others[name] = values[name]
            else:
                self._variables.append(_Variable(run, name, values[name]))
        self._mark = len(run.facts)
        recurrences.changing = {run.symbols[recurrences.turn], *(v.before for v in self._variables)}
        self._unknown = {v.name: v.value(v.before) for v in self._variables}
        run.part(Builder).loop_begins(self._unknown)
        return self._unknown

    def _closed(self, values: dict[str, Any]) -> dict[str, object]:
        run, recurrences = self._run, self._recurrences
        for name in (name for name, value in self._others.items() if values[name] is not value):
            run.stop(f"a loop changes {name}, which is no number, nor a value on whole sets")
        parts = tuple(v.part(values[v.name]) for v in self._variables)
        recurrence = recurrences.add(Recurrence(parts, self.start))
        tables = {mine.before: p.before for mine, p in zip(parts, recurrence.parts, strict=True)}

        def entries(table: Table, x: Indices) -> Formula | None:
            return Formula(Op.ENTRY, indices=x, data=tables[table]) if table in tables else None

        facts = (changed(f, lambda g: replaced(g, entries)) for f in run.facts[self._mark :])
        recurrences.loops.append(Loop(recurrence, self._steps, tuple(facts)))
        del run.facts[self._mark :]
        recurrences.changing = set()
        after = {
            v.name: v.value(recurrences.final(Place(recurrence, i, self._steps)))
            for i, v in enumerate(self._variables)
        }
        rounds = UnknownNumber(run, formula_for(run, self._steps))
        stages = [(self._first.get(v), self._unknown[v], values[v], after[v]) for v in after]
        run.part(Builder).loop_ends(stages, rounds, recurrences.turn.name)
        return after | {self._code.counter: _Spent(run)}


class _Spent(Unknown):
    """The counter of a loop that has ended, which is not to be used."""

    def __init__(self, run: Run) -> None:
        self.run = run
