"""A chain after a symbolic number of steps, in closed form."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import sympy
from sympy import Dummy, Expr

from exactprob.chains.markov import Chain
from exactprob.errors import SpaceError, UsageError
from exactprob.notation.expressions import WeightReader
from exactprob.progress import progress, waiting
from exactprob.weights.conditions.ledger import NONNEGATIVE, Conditions, Ledger
from exactprob.weights.conditions.substitution import assume_nonnegative
from exactprob.weights.linear.matrices import Matrix, collected
from exactprob.weights.linear.spectra import Mode, decomposed
from exactprob.weights.linear.vectors import Entries, Vector
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.expressions.to_sympy import to_display, to_sympy
from exactprob.weights.scalars.formulas.formula import normal, shaped, simplices_in
from exactprob.weights.scalars.operations import divide, free_symbols, is_rational, total
from exactprob.weights.scalars.rational_functions import common_denominator
from exactprob.weights.scalars.signs import evident_sign


def is_symbolic(n: object) -> bool:
    """Whether a number of steps is a formula with a symbol in it."""
    return isinstance(n, (str, Expr)) and bool(free_symbols(WeightReader().weight(n)))


@waiting("finding eigenvalues")
def power(chain: Chain, steps: object) -> tuple[Matrix, Conditions]:
    """The weights after some steps, and what they assume."""
    if not chain.steps:
        raise SpaceError("the chain has no states: give the channel some rows")
    given = chain.ledger.close()
    reader = WeightReader(given, given.symbols.values())
    n, wholes = _count(steps, reader)
    rows, restored = _as_rational_functions(chain.steps)
    modes, parts = decomposed(rows)

    @cache
    def sequence(k: int) -> Scalar:
        mode = modes[k]._replace(factor=list(map(restored, modes[k].factor)))
        return _sequence(mode, n, wholes, reader)

    def entry(shares: Entries) -> Scalar:
        below = common_denominator(shares.values())
        above = total([restored(w * below) * sequence(k) for k, w in shares.items()])
        return divide(above, divisor(below))

    @cache
    def divisor(w: Scalar) -> Scalar:
        """It is zero only where eigenvalues meet, and there the closed form is another one."""
        for factor, _ in () if is_rational(w) else w.factors()[1]:
            reader.ledger.require(restored(factor))
        return restored(w)

    vectors = [
        Vector.of({j: entry(shares) for j, shares in row.items()})
        for row in progress(parts, "rows")
    ]
    return collected(vectors, len(rows)), reader.ledger.close()


def _count(steps: object, reader: WeightReader) -> tuple[Expr, dict[Expr, Expr]]:
    """The number of steps, in stand-ins that sympy knows to be whole, and what they stand for."""
    n = reader.weight(steps)
    written = to_sympy(n)
    symbols = list(sympy.ordered(written.free_symbols))
    plain = written.is_polynomial() and written.as_poly(*symbols).domain.is_ZZ
    counts = {Dummy(integer=True, nonnegative=True): e for e in (symbols if plain else [written])}
    for w in [*map(reader.expression, counts.values()), n]:
        if not assume_nonnegative(w, reader.ledger):
            raise UsageError(f"the number of steps must be a whole number from 0, not {written}")
    for w in map(reader.expression, counts.values()):  # this holds just where w is whole
        reader.ledger.assume(NONNEGATIVE, reader.call(sympy.floor, [w]) - w)
    return written.xreplace({e: stand_in for stand_in, e in counts.items()}), counts


def _as_rational_functions(rows: list[Entries]) -> tuple[list[Entries], Callable[[Scalar], Scalar]]:
    """Normal forms, with a symbol for each radical or exponential, and the way back."""
    weights = [w for row in rows for w in row.values() if not is_rational(w)]
    powers = {e for w in weights for e in to_display(w).atoms(sympy.Pow, sympy.exp, type(sympy.E))}
    hidden = {e: Dummy() for e in sympy.ordered(powers) if not (e.is_Pow and e.exp.is_Integer)}
    read, simplices = Evaluator(Ledger()).expression, simplices_in(weights)
    back = Evaluator(Ledger(), {symbol: read(e) for e, symbol in hidden.items()})

    def form(w: Scalar) -> Scalar:
        return normal(read(to_display(w).xreplace(hidden)) if hidden else w)

    def restored(w: Scalar) -> Scalar:
        return back.substituted(w) if hidden else shaped(w, simplices)

    return [{j: form(w) for j, w in row.items()} for row in rows], restored


def _sequence(mode: Mode, n: Expr, wholes: dict[Expr, Expr], reader: WeightReader) -> Scalar:
    def read(e: Expr) -> Scalar:
        return reader.expression(e.xreplace(wholes))

    if mode.is_transient:
        return read(sympy.KroneckerDelta(n, mode.degree))
    [first, *others] = mode.factor
    if not others and evident_sign(-first, reader.ledger.nonnegative())[0] == 1:
        return read(n**mode.degree) * reader.raised(-first, read(n))
    return read(n**mode.degree) * read(mode.kind(n + mode.shift, *map(to_sympy, mode.factor)))
