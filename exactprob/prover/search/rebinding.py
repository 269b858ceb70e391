"""A claim with numbers in place of the symbols that it takes from outside."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from types import CellType, CodeType, FunctionType

from sympy import Expr, Symbol

from exactprob.prover.claims.deciding import substituted
from exactprob.prover.claims.goals import Claim
from exactprob.prover.watching.unknowns import is_symbolic


def rebound(claim: Claim, numbers: Mapping[Symbol, Expr]) -> Claim:
    """A copy of a function, whose global and enclosing variables have numbers for symbols."""
    if not isinstance(claim, FunctionType):
        return claim

    def value(old: object) -> object:
        return substituted(old, numbers) if is_symbolic(old) else old

    scope = claim.__globals__
    changed = {name: value(scope[name]) for name in _names(claim.__code__) if name in scope}
    cells = tuple(CellType(value(cell.cell_contents)) for cell in claim.__closure__ or ())
    return FunctionType(claim.__code__, scope | changed, None, claim.__defaults__, cells)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
