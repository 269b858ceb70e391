"""The totals that a proof divides by, each under its own name."""

from __future__ import annotations

from collections.abc import Mapping

from exactprob.prover.algebra.formulas import Definition, Formula, Op
from exactprob.prover.algebra.indices import Index, Indices
from exactprob.prover.verdicts.expressions import Expression, element, node
from exactprob.prover.verdicts.reading_back import read_back


class Totals:
    """Names for sums. ``called`` has those that the claim's own operations give their totals."""

    def __init__(self, called: Mapping[Definition, Expression]) -> None:
        self._called = called
        self._definitions: dict[Definition, Expression | None] = {}
        self._heads: dict[Expression, Expression] = {}  # of a sum as it is read back, and as named
        self._spellings: dict[object, tuple[Expression, Indices]] = {}  # of sums not read back

    def define(self, total: Definition, normal: Formula) -> None:
        """Name a total. If its normal form is one sum without a name, then that has the same."""
        if total in self._definitions:
            return
        name = self._called.get(total)
        if not (name and set(total.parameters).issuperset(_free(name))):
            name = read_back(total.body)
        self._definitions[total] = name
        self._admit_products(normal)
        if name is None or normal.op is not Op.SUM:
            return
        own, arguments = _split(name)
        for read in filter(None, map(read_back, (normal, total.body))):
            no_longer = len([*name.parts()]) <= len([*read.parts()])
            if _split(read)[1] == arguments and no_longer and not _free(own):
                self._heads.setdefault(head_of(read), own)
        spelling, variables = _spelling(normal)
        if not read_back(normal) and set(variables).issuperset(_free(name)):
            self._spellings.setdefault(spelling, (name, variables))

    def admit(self, formula: Formula) -> None:
        """From now on write a sum by its name, if it has one."""
        if formula.op is Op.SUM and (read := read_back(formula)):
            head = _split(read)[0]
            self._heads.setdefault(head, head)
        self._admit_products(formula)

    def _admit_products(self, formula: Formula) -> None:
        """A likelihood within a total is written by its name too, which keeps the lines short."""
        if formula.op is Op.PRODUCT and (read := read_back(formula)):
            self._heads.setdefault(head_of(read), head_of(read))
        for operand in formula.operands:
            self._admit_products(operand)

    def name(self, formula: Formula) -> Expression | None:
        """The name of a NAMED total, a Σ or a Π."""
        if formula.op is Op.NAMED:
            name = self._definitions.get(formula.data)
            return name and _moved(name, formula.data.parameters, formula.indices)
        if self._heads and (read := read_back(formula)):
            head, arguments = _split(read)
            return _joined(self._heads[head], arguments) if head in self._heads else None
        if self._spellings:
            spelling, variables = _spelling(formula)
            if spelling in self._spellings:
                return _moved(*self._spellings[spelling], variables)
        return None


def head_of(name: Expression) -> Expression:
    """A name without the outcomes at which it is read."""
    return _split(name)[0]


def _split(name: Expression) -> tuple[Expression, tuple[Expression, ...]]:
    return (name.operands[0], name.operands[1:]) if name.operation == "at" else (name, ())


def _joined(head: Expression, arguments: tuple[Expression, ...]) -> Expression:
    return node("at", head, *arguments) if arguments else head


def _free(name: Expression) -> set[Index]:
    functions = (part for part in name.parts() if part.operation == "lambda")
    bound = {v for function in functions for p in function.operands[:-1] for v in p.variables()}
    return set(name.variables()) - bound


def _moved(name: Expression, old: Indices, new: Indices) -> Expression:
    return name.moved(dict(zip(old, map(element, new), strict=True)))


def _spelling(formula: Formula) -> tuple[object, Indices]:
    """A formula without the names of its variables, and the free ones in order."""
    free: dict[Index, int] = {}

    def index(i: Index, bound: Indices) -> object:
        if i.function:
            return i.function, *(index(argument, bound) for argument in i.arguments)
        if i in bound:
            return "bound", bound[::-1].index(i), i.sort
        return i if i.name else (free.setdefault(i, len(free)), i.sort)

    def spelled(f: Formula, bound: Indices) -> object:
        bound += f.indices if f.binds else ()
        indices = tuple(index(i, bound) for i in f.indices)
        return f.op, f.data, indices, *(spelled(operand, bound) for operand in f.operands)

    return spelled(formula, ()), tuple(free)
