"""Powers, and products of powers over variables.

A base is an absolute value. Its exponent is not negative, or else the base is not zero.

Each is split until its base is one atom and its exponent one monomial. x^(a + b) is x^a x^b only
if a and b are not negative or x is not zero: 0^(1 - 1) is 1. Any other exponent stays whole.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from typing import TYPE_CHECKING

from exactprob.prover.algebra import record
from exactprob.prover.algebra.addition import divisors
from exactprob.prover.algebra.formulas import Op
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.multiplication import pinned
from exactprob.prover.algebra.record import Moved, Nonzero, Pending, pi, sigma
from exactprob.prover.algebra.terms import (
    ONE,
    ZERO,
    Atom,
    Number,
    Term,
    closed,
    new_atom,
    opened,
    single,
)
from exactprob.weights.numbers.integers import prime_powers

if TYPE_CHECKING:
    from exactprob.prover.algebra.normaliser import Normaliser


def power(algebra: Normaliser, bound: Indices, base: Term, exponent: Term) -> Term:
    """The product over some variables of ``|base| ** exponent``."""
    factors = primes(base.coefficient)
    factors += ((atom, 1 if atom.op is Op.SAME else times) for atom, times in base.factors)
    found = []
    never_zero = (
        not bound and exponent.coefficient and all(map(algebra.known.nonzero, exponent.atoms))
    )
    for atom, times in factors:
        if never_zero and not times:  # a power of an indicator
            found.append(single(atom, 0))
            continue
        raised = _raised(algebra, bound, atom, exponent.scaled(abs(Fraction(times)) or 1))
        found.append(
            algebra.whole_power(raised, 1 if times > 0 else -1)
            if times
            else algebra.indicator(raised)
        )
    if [times for _, times in factors] != [1]:
        algebra.note(Law.POWERS, pi(bound, base, exponent), record.times(*found))
    return algebra.product(*found)


def _raised(algebra: Normaliser, bound: Indices, base: Atom, exponent: Term) -> Term:
    if not exponent.coefficient:
        return ONE
    alone = single(base)
    whole = pi(bound, alone, exponent)
    if base.op is Op.PRODUCT:
        more, [inner, times] = opened(base)
        after = pi(bound + more, inner, record.times(times, exponent))
        return algebra.apply(Law.POWERS, whole, after)
    if found := pinned(exponent, bound):
        at = [Moved(term, dict([found])) for term in (alone, exponent)]
        after = pi(tuple(v for v in bound if v != found[0]), *at)
        return algebra.apply(Law.POINT_MASSES, whole, after)
    if idle := tuple(v for v in bound if v not in base.free):
        rest = tuple(v for v in bound if v in base.free)
        return algebra.apply(Law.POWERS, whole, pi(rest, alone, sigma(idle, exponent)))
    if not (_splits(exponent) or algebra.known.nonzero(base)):
        size = abs(Fraction(exponent.coefficient))
        return single(closed(Op.PRODUCT, bound, single(base), exponent.scaled(1 / size)), size)
    return _split(algebra, bound, base, exponent)


def _split(algebra: Normaliser, bound: Indices, base: Atom, exponent: Term) -> Term:
    whole = pi(bound, single(base), exponent)
    facts = [] if _splits(exponent) else [Nonzero(base)]
    for bracket, rest in exponent.peeled(Op.PLUS):
        parts = (pi(bound, single(base), record.times(rest, part)) for part in bracket.parts)
        return algebra.apply(Law.POWERS, whole, record.times(*parts), *facts)
    for inner, rest in exponent.peeled(Op.SUM, bound):
        more, [body] = opened(inner)
        if pinned(body, bound):
            after = pi(bound + more, single(base), record.times(rest, body))
            return algebra.apply(Law.POWERS, whole, after, *facts)
    times, monomial = exponent.coefficient, Term(1, exponent.factors)
    if base.op is Op.NUMBER and not base.data and all(map(algebra.known.nonzero, monomial.atoms)):
        return algebra.apply(Law.POWERS, whole, ZERO, *map(Nonzero, monomial.atoms))
    if not (bound or monomial.factors or base.signed):
        return algebra.product(single(base, times))
    return algebra.product(single(closed(Op.PRODUCT, bound, single(base), monomial), times))


def joined_powers(algebra: Normaliser, term: Term) -> Term | None:
    """A term with the powers of one base put together, if any can be."""
    for atom, times in (factor for factor in term.factors if factor[0].op is Op.PRODUCT):
        base, exponent = atom.parts
        if not atom.indices and exponent == ONE and times.denominator == 1:
            sign = algebra.known.sign(base.atoms[0]) if times % 2 else 1
            if sign:  # a whole power of |x|
                after = record.times(term.without(atom), single(base.atoms[0], times).scaled(sign))
                return algebra.apply(Law.POWERS, term, after)
        elif times > 0 and _unsplit(exponent) and (joined := _joined(algebra, atom, term)):
            return algebra.apply(Law.POWERS, term, joined)
    return None


def _joined(algebra: Normaliser, whole: Atom, term: Term) -> Pending | None:
    """x^(1 - r) x^r is x, and so is x^(r/(r + s)) x^(s/(r + s))."""
    bound, [base, own] = opened(whole)
    exponents = dict(exponents_of(base, bound, term))
    if len(exponents) < 2:
        return None
    exponent = algebra.add(exponents.values())
    splits = _splits(own) or algebra.known.nonzero(base.atoms[0])
    if splits and _unsplit(exponent):
        return None
    return record.times(term.without(*exponents), pi(bound, base, exponent))


def exponents_of(base: Term, bound: Indices, term: Term) -> Iterator[tuple[Atom, Term]]:
    """The factors that are a product of powers of a base, each with its exponent."""
    for atom, times in (factor for factor in term.factors if factor[1] > 0):
        if not bound and single(atom) == base and not atom.signed:
            yield atom, Term(times)
        elif atom.op is Op.PRODUCT and len(atom.indices) == len(bound):
            for order in permutations(bound):
                names = dict(zip(atom.indices, order, strict=True))
                fits = all(old.sort == new.sort for old, new in names.items())
                if fits and atom.parts[0].renamed(names) == base:
                    yield atom, atom.parts[1].renamed(names).scaled(times)


def _unsplit(exponent: Term) -> bool:
    """Whether an exponent has a part that adding another exponent may remove."""
    return not _splits(exponent) or bool(divisors(exponent))


def _splits(exponent: Term) -> bool:
    """Whether no term of an exponent is negative, however it is multiplied out."""
    return exponent.coefficient > 0 and not any(a.signed and e for a, e in exponent.factors)


def primes(value: Number) -> list[tuple[Atom, Number]]:
    """The size of a rational, as powers of primes."""
    above = prime_powers(abs(value.numerator)) if value else ((0, 1),)
    below = [(prime, -times) for prime, times in prime_powers(value.denominator)]
    return [(new_atom(Op.NUMBER, data=prime), times) for prime, times in [*above, *below]]
