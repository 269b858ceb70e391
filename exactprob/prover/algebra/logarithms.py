"""Logarithms. Here log t stands for log |t|, and log 0 is 0.

So log(a b) is [a ≠ 0][b ≠ 0](log a + log b). The indicators go where a weight beside the logarithm
vanishes with a and b, as it does in every measure of information.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Op
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.powers import primes
from exactprob.prover.algebra.record import Piece, plus, sigma, times
from exactprob.prover.algebra.terms import ZERO, Atom, Term, formula_of, new_atom, opened, single

if TYPE_CHECKING:
    from exactprob.prover.algebra.normaliser import Normaliser


def logarithm(algebra: Normaliser, term: Term) -> Term:
    """The logarithm of a term, in terms of those of its atoms."""
    if not term.coefficient:
        return ZERO
    factors = [*primes(term.coefficient), *term.factors]
    alone = [exponent for _, exponent in factors] == [1]
    if alone and factors[0][0].op is not Op.PRODUCT:
        return single(new_atom(Op.LOG, single(factors[0][0])))
    defined = Term.of(1, ((atom, 0) for atom in term.atoms))
    parts = (times(defined.scaled(e), _of_atom(atom)) for atom, e in factors if e)
    return algebra.apply(Law.LOGARITHMS, formulas.log(formula_of(term)), plus(*parts))


def _of_atom(atom: Atom) -> Piece:
    """The logarithm of an atom, wherever that is not zero."""
    if atom.op is not Op.PRODUCT:
        return single(new_atom(Op.LOG, single(atom)))
    bound, [base, exponent] = opened(atom)
    return sigma(bound, exponent, formulas.log(formula_of(base)))
