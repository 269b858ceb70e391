"""Signs that a formula shows as it was written, and loses when its brackets are multiplied out."""

from __future__ import annotations

from collections.abc import Iterable

from exactprob.prover.algebra.formulas import Fact, Formula, Op
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.normaliser import Normaliser

_MONOTONE = (Op.PLUS, Op.TIMES, Op.INVERSE, Op.SUM, Op.POWER)
_NEVER_NEGATIVE = (Op.SAME, Op.ABSOLUTE, Op.NONZERO, Op.NONNEGATIVE, Op.PRODUCT)


def evident_facts(algebra: Normaliser, sides: Iterable[Formula]) -> list[Fact]:
    """That a sum of terms ≥ 0, such as squares, is ≥ 0, and is zero only where each term is."""
    facts: list[Fact] = []

    def shows(formula: Formula) -> bool:
        return algebra.known.nonnegative(algebra.reduce(formula).term)

    def read(formula: Formula, variables: Indices) -> tuple[bool, bool]:
        """Whether a formula is never negative, and whether no part of it is."""
        algebra.tick()
        op = formula.op
        if op is Op.NAMED:
            return read(formula.data.body, formula.data.parameters)
        inner = variables + formula.indices if formula.binds else variables
        parts = [read(operand, inner) for operand in formula.operands]
        if op in (Op.NUMBER, Op.ENTRY):
            plain = formula.data >= 0 if op is Op.NUMBER else not formula.data.signed
            return plain, plain
        if op in _NEVER_NEGATIVE or (op in _MONOTONE and all(plain for _, plain in parts)):
            return True, True
        if op not in _MONOTONE or not all(sign for sign, _ in parts):
            return op in _MONOTONE and shows(formula), False
        if op in (Op.PLUS, Op.SUM) and not shows(formula):
            outer = tuple(v for v in variables if v in formula.free)
            facts.append(Fact(formula, outer, nonzero=False, evident=True))
            facts.extend(
                Fact(formula, outer + formula.indices, (term,), evident=True)
                for term in formula.operands
            )
        return True, False

    for side in sides:
        read(side, ())
    return facts
