"""A scalar as a quotient of two polynomials in one of its symbols."""

from __future__ import annotations

from sympy import Poly, Symbol, cancel

from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.numbers.integers import ONE, Scalar
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.formulas.formula import normal, shaped, simplices_in
from exactprob.weights.scalars.operations import divide, free_symbols
from exactprob.weights.scalars.rational_functions import RationalFunction, polynomial
from exactprob.weights.scalars.rings import Polynomial, Ring


def fraction_in(w: Scalar, z: Symbol) -> tuple[list[Scalar], list[Scalar]] | None:
    """The coefficients of N and D with D(0) = 1, if w is N(z) / D(z) and finite at 0.

    They have no common factor, unless only an identity between radicals shows it.
    """
    if z not in free_symbols(w):
        return [w], [ONE]
    form = normal(w)
    if type(form) is RationalFunction:
        den = form.ring.context.constant(1) if form.den is None else form.den
        above, below = (_coefficients(p, form.ring, z) for p in (form.num, den))
    elif (written := to_sympy(w)).is_rational_function(z):  # with radicals or exp as coefficients
        parts = [Poly(part, z) for part in cancel(written).as_numer_denom()]
        read = Evaluator(Ledger()).expression
        above, below = ([normal(read(c)) for c in reversed(p.all_coeffs())] for p in parts)
    else:
        return None
    simplices = simplices_in([w])
    above, below = ([shaped(divide(c, below[0]), simplices) for c in p] for p in (above, below))
    return above, below


def _coefficients(p: Polynomial, ring: Ring, z: Symbol) -> list[Scalar]:
    i = ring.generators.index(z)
    tables: list[dict[tuple[int, ...], Scalar]] = [{} for _ in range(p.degrees()[i] + 1)]
    for exponents, c in p.terms():
        tables[exponents[i]][(*exponents[:i], 0, *exponents[i + 1 :])] = c
    return [polynomial(ring, ring.context.from_dict(table)) for table in tables]
