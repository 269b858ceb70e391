"""Putting formulas in place of the unknown tables in a formula."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from types import MappingProxyType

from exactprob.prover.algebra.formulas import Fact, Formula, Op, Table
from exactprob.prover.algebra.indices import Index, Indices, Renaming, fresh, put

Entries = Callable[[Table, Indices], Formula | None]  # None leaves an entry as it is


def replaced(formula: Formula, entries: Entries, names: Renaming = MappingProxyType({})) -> Formula:
    """A formula with other entries and indices. Each binder gets new variables."""
    if formula.binds:
        names = {**names, **fresh(formula.indices)}
    indices = put(formula.indices, names)
    if formula.op is Op.NAMED:
        total = formula.data
        named = {old: new for old, new in names.items() if old.name}
        return replaced(total.body, entries, named | paired(total.parameters, indices))
    if formula.op is Op.ENTRY and (found := entries(formula.data, indices)) is not None:
        return found
    operands = (replaced(operand, entries, names) for operand in formula.operands)
    return Formula(formula.op, *operands, indices=indices, data=formula.data)


def moved(formula: Formula, old: Indices = (), new: Indices = ()) -> Formula:
    """A formula at other indices, with its named totals written out."""
    return replaced(formula, lambda *_: None, paired(old, new))


def paired(old: Indices, new: Indices) -> dict[Index, Index]:
    """The renaming of some variables."""
    return dict(zip(old, new, strict=True))


def changed(fact: Fact, change: Callable[[Formula], Formula]) -> Fact:
    """A fact with its formula and its premises changed."""
    return fact._replace(formula=change(fact.formula), premises=tuple(map(change, fact.premises)))


def tables_in(formula: Formula) -> Iterator[Table]:
    """The tables that a formula reads, also in its named totals."""
    if formula.op is Op.ENTRY:
        yield formula.data
    for inner in [formula.data.body] if formula.op is Op.NAMED else formula.operands:
        yield from tables_in(inner)
