"""A claim that has been proved, and its instances at the values of another claim."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Index, Indices, Map, Sort, applied, variable

Sorts = tuple[Sort, ...]
Places = Mapping[Index, Indices]

_MOST_INSTANCES = 150


class Theorem(NamedTuple):
    """The conclusions hold for all sets and tables that meet the facts and the hypotheses.

    That goes for the tables of its ``givens`` only. A whole number or a draw has laws of its own.
    """

    name: str
    givens: frozenset[str]
    facts: tuple[Fact, ...]
    hypotheses: tuple[Hypothesis, ...]
    conclusions: tuple[Hypothesis, ...]
    source: Any  # its derivation
    choice: Choice | None = None  # if this is an instance


class Value(NamedTuple):
    """Weights that may stand for a table: a formula in the indices of a row and of an outcome."""

    inputs: Sorts
    outputs: Sorts
    weight: Callable[[Indices], Formula]
    totals_one: bool


def instances(
    theorem: Theorem, values: Sequence[Value], context: Iterable[Formula]
) -> Iterator[Theorem]:
    """The theorem at some values, and at the functions in a context.

    What was known of each table becomes a hypothesis on its value.
    """
    statements = (*theorem.hypotheses, *theorem.conclusions)
    own = [f for h in statements for f in (h.left, h.right, *h.premises)]
    own += [f for fact in theorem.facts for f in (fact.formula, *fact.premises)]
    entries = {f.data: f.indices for each in own for f in within(each) if f.op is Op.ENTRY}
    wanted, offered = _functions(own), _functions(context)
    choices = (
        Choice(sorts, tables, maps)
        for partial, tables in _tables(list(entries.items()), values, {})
        for sorts, maps in _maps(list(wanted.items()), offered, partial)
    )
    sorts = {i.sort for each in own for f in within(each) for i in f.indices}
    if any(sort.laws for sort in sorts) or any(t.name not in theorem.givens for t in entries):
        return
    for choice in islice(choices, _MOST_INSTANCES):
        if sorts <= choice.sorts.keys():
            yield choice.of(theorem)


def within(formula: Formula) -> Iterator[Formula]:
    """A formula, and all that are inside it."""
    yield formula
    for operand in (formula.data.body,) if formula.op is Op.NAMED else formula.operands:
        yield from within(operand)


def _functions(context: Iterable[Formula]) -> dict[Map, Sorts]:
    """The unknown functions, each with the sets of its arguments."""
    indices = (
        p for each in context for f in within(each) for i in f.indices for p in sorted(i.parts)
    )
    return {i.function: _sorts(i.arguments) for i in indices if i.function}


def _sorts(indices: Indices) -> Sorts:
    return tuple(index.sort for index in indices)


def _matched(found: dict[Sort, Sorts], *pairs: tuple[Sorts, Sorts]) -> dict[Sort, Sorts] | None:
    """Products for the theorem's sets that make the pairs agree. One set may be any product."""
    found = dict(found)
    for own, theirs in pairs:
        parts = [theirs] if len(own) == 1 and theirs else [(sort,) for sort in theirs]
        if len(parts) != len(own) or any(
            found.setdefault(a, b) != b for a, b in zip(own, parts, strict=True)
        ):
            return None
    return found


def _tables(
    entries: list[tuple[Table, Indices]], values: Sequence[Value], sorts: dict[Sort, Sorts]
) -> Iterator[tuple[dict[Sort, Sorts], dict[Table, Value]]]:
    if not entries:
        yield sorts, {}
        return
    (table, indices), *rest = entries
    inputs, outputs = _sorts(indices[: table.inputs]), _sorts(indices[table.inputs :])
    for value in sorted(values, key=lambda value: value.totals_one):
        more = _matched(sorts, (inputs, value.inputs), (outputs, value.outputs))
        if more is not None and value.totals_one >= table.totals_one:
            for final, tables in _tables(rest, values, more):
                yield final, {table: value} | tables


def _maps(
    wanted: list[tuple[Map, Sorts]], offered: dict[Map, Sorts], sorts: dict[Sort, Sorts]
) -> Iterator[tuple[dict[Sort, Sorts], dict[Map, Map]]]:
    if not wanted:
        yield sorts, {}
        return
    (own, arguments), *rest = wanted
    for theirs, domain in offered.items():
        if (
            more := _matched(sorts, (arguments, domain), ((own.sort,), (theirs.sort,)))
        ) is not None:
            for final, maps in _maps(rest, offered, more):
                yield final, {own: theirs} | maps


class Choice:
    """What stands for each set, table and function. Each element stands for any element."""

    def __init__(
        self, sorts: dict[Sort, Sorts], tables: dict[Table, Value], maps: dict[Map, Map]
    ) -> None:
        self.sorts, self.tables, self.maps = sorts, tables, maps
        self.elements: dict[Index, Indices] = {}

    def of(self, theorem: Theorem) -> Theorem:
        """The instance of a theorem."""
        facts = tuple(map(self._fact, theorem.facts))
        hypotheses = (*self._kinds(), *map(self._statement, theorem.hypotheses))
        conclusions = tuple(map(self._statement, theorem.conclusions))
        return theorem._replace(
            facts=facts, hypotheses=hypotheses, conclusions=conclusions, choice=self
        )

    def _kinds(self) -> Iterator[Hypothesis]:
        for table, value in self.tables.items():
            x, y = (tuple(map(variable, sorts)) for sorts in (value.inputs, value.outputs))
            if not table.signed:
                yield Hypothesis(x + y, formulas.ZERO, "≤", value.weight(x + y))
            if table.totals_one:
                yield Hypothesis(x, formulas.sum_over(y, value.weight(x + y)), "=", formulas.ONE)

    def _fact(self, fact: Fact) -> Fact:
        bound, at = self.opened(fact.variables, {})
        formula, *premises = (self.formula(f, at) for f in (fact.formula, *fact.premises))
        return Fact(formula, bound, tuple(premises), fact.nonzero, fact.evident)

    def _statement(self, statement: Hypothesis) -> Hypothesis:
        bound, at = self.opened(statement.variables, {})
        parts = (statement.left, statement.right, *statement.premises)
        left, right, *premises = (self.formula(part, at) for part in parts)
        return Hypothesis(bound, left, statement.relation, right, tuple(premises))

    def opened(self, variables: Indices, at: Places) -> tuple[Indices, Places]:
        """New variables for some of the theorem's, and the places with those."""
        new = {v: tuple(map(variable, self.sorts[v.sort])) for v in variables}
        return sum(new.values(), ()), {**at, **new}

    def _indices(self, indices: Indices, at: Places) -> Indices:
        return tuple(part for index in indices for part in self._index(index, at))

    def _index(self, index: Index, at: Places) -> Indices:
        if index.function:
            return (applied(self.maps[index.function], self._indices(index.arguments, at)),)
        return at.get(index) or self.elements.setdefault(index, self.opened((index,), {})[0])

    def formula(self, formula: Formula, at: Places) -> Formula:
        """One of the theorem's formulas, with what stands for each variable."""
        op, indices = formula.op, formula.indices
        if op is Op.ENTRY:
            return self.tables[formula.data].weight(self._indices(indices, at))
        if op is Op.SAME:
            return formulas.same(*(self._index(index, at) for index in indices))
        if op is Op.NAMED:
            places = (self._index(index, at) for index in indices)
            return self.formula(
                formula.data.body, dict(zip(formula.data.parameters, places, strict=True))
            )
        bound, at = self.opened(indices, at)
        operands = (self.formula(operand, at) for operand in formula.operands)
        return Formula(op, *operands, indices=bound, data=formula.data)
