"""The sizes of a claim, each of which is at least 1, and polynomials in them."""

from __future__ import annotations

from typing import Any

from sympy import Dummy, Expr, Rational, Symbol

from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import formula_for
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Op, Table
from exactprob.prover.algebra.indices import serial
from exactprob.prover.algebra.terms import Term


class Size(Dummy):  # type: ignore[misc]
    """The symbol of an unknown whole number from 1."""


def new_size(run: Run, name: str) -> Size:
    """A size, of which the run then knows that it is at least 1."""
    size = Size(name)
    run.symbols[size] = Table(serial(), name)
    run.facts += from_one(run, size)
    return size


def from_one(run: Run, size: Expr) -> list[Fact]:
    """The facts that say that a size is at least 1."""
    value = formula_for(run, size)
    above = formulas.minus(value, formulas.ONE)
    return [Fact(value, granted=True), Fact(above, nonzero=False, granted=True)]


def at_least(polynomial: Expr, least: int) -> bool:
    """Whether a polynomial starts at ``least`` or more, and never falls as the sizes grow."""
    shifted = polynomial.xreplace({n: n + 1 for n in polynomial.free_symbols}) - least
    return all(c >= 0 for c in shifted.expand().as_coefficients_dict().values())


def sizes_of(run: Run) -> dict[Table, Expr]:
    """The symbol of each size, by its table."""
    return {table: n for n, table in run.symbols.items() if isinstance(n, Size)}


def polynomial_of(term: Term, sizes: dict[Table, Expr]) -> Expr | None:
    """A normal form as a polynomial in some sizes, if it is one."""
    found = Rational(term.coefficient.numerator, term.coefficient.denominator)
    for atom, exponent in term.factors:
        parts: list[Any] = [polynomial_of(part, sizes) for part in atom.parts]
        if exponent < 1 or exponent.denominator != 1 or any(part is None for part in parts):
            return None
        if atom.op is not Op.PLUS and not (atom.op is Op.ENTRY and atom.data in sizes):
            return None
        found *= (sum(parts) if parts else sizes[atom.data]) ** int(exponent)
    return found.expand()


def text_of(polynomial: Expr) -> str:
    """A polynomial, for the name of a set or of a table."""
    plain = polynomial.xreplace({n: Symbol(n.name) for n in polynomial.free_symbols})
    return str(plain).replace(" ", "").replace("**", "^").replace("*", "·")
