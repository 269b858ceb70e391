"""Adding terms: expand, collect, and factor again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import TYPE_CHECKING

from sympy import Symbol

from exactprob.prover.algebra.formulas import Op
from exactprob.prover.algebra.indices import Indices, fresh
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.record import Nonzero, Piece, plus, sigma, times
from exactprob.prover.algebra.terms import (
    ZERO,
    Atom,
    Number,
    Term,
    new_atom,
    opened,
    renamed,
    shape_of,
    single,
    standard,
)
from exactprob.weights.numbers.integers import product
from exactprob.weights.scalars.operations import rational, total
from exactprob.weights.scalars.rational_functions import generator

if TYPE_CHECKING:
    from exactprob.prover.algebra.normaliser import Normaliser


Power = tuple[Atom, Number]


def expanded(algebra: Normaliser, term: Term) -> Iterator[Term]:
    """Terms that add up to this one, none of which has a bracket left to multiply out."""
    for bracket, rest in term.peeled(Op.PLUS):
        algebra.note(Law.EXPANDING, term, plus(*(times(rest, part) for part in bracket.parts)))
        for part in bracket.parts:
            yield from expanded(algebra, algebra.product(rest, part))
        return
    yield term


def add(algebra: Normaliser, terms: Iterable[Term]) -> Term:
    """The sum of terms."""
    terms = _collected(algebra, terms)
    if len(terms) < 2:
        return terms[0] if terms else ZERO
    if shared := _shared(algebra, terms):
        facts = [Nonzero(a) for a in shared if any(a not in term.atoms for term in terms)]
        rest = plus(*(times(_divided(term, shared)) for term in terms))
        law = Law.DENOMINATORS if facts else Law.FACTORING
        return algebra.apply(law, plus(*terms), times(Term.of(1, shared.items()), rest), *facts)
    if any(next(term.peeled(Op.PLUS), None) for term in terms):
        return algebra.add(part for term in terms for part in expanded(algebra, term))
    if (fewer := _regrouped(algebra, terms)) is not None:
        return algebra.apply(Law.DENOMINATORS, plus(*terms), plus(*fewer))
    factors = _factored(terms)
    if sum(bool(factor.factors) for factor in factors) == 1:
        return algebra.product(*factors)
    return algebra.apply(Law.FACTORING, plus(*terms), times(*factors))


def _collected(algebra: Normaliser, terms: Iterable[Term]) -> list[Term]:
    sums: dict[tuple[Power, ...], Number] = {}
    listed = [term for term in terms if term.coefficient]
    for coefficient, factors in listed:
        sums[factors] = sums.get(factors, 0) + coefficient
    found = [Term(coefficient, factors) for factors, coefficient in sums.items() if coefficient]
    if len(found) < len(listed):
        algebra.note(Law.COLLECTING, plus(*listed), plus(ZERO, *found))
    return found


def _shared(algebra: Normaliser, terms: list[Term]) -> dict[Atom, Number]:
    """The powers that all terms have, and the divisors that are known not to be zero."""
    exponents: dict[Atom, list[Number]] = {}
    for atom, exponent in (factor for term in terms for factor in term.factors):
        exponents.setdefault(atom, []).append(exponent)
    shared = {}
    for atom, found in exponents.items():
        if len(found) == len(terms) or (min(found) < 0 and algebra.known.nonzero(atom)):
            shared[atom] = min(found)
    return shared


def _regrouped(algebra: Normaliser, terms: list[Term]) -> list[Piece] | None:
    """Σ a/(a + b) + Σ b/(a + b) is Σ (a + b)/(a + b): join terms where that cancels."""
    groups: dict[Atom, dict[int, tuple[Atom, Indices, Indices, Term]]] = {}
    for place, term in enumerate(terms):
        for bound, inner in _unsummed(algebra, term):
            for atom in divisors(inner):
                key, order = standard(Op.SUM, [v for v in bound if v in atom.free], single(atom))
                groups.setdefault(key, {}).setdefault(place, (atom, order, bound, inner))
    for group in (group for group in groups.values() if len(group) > 1):
        divisor, order, *_ = next(iter(group.values()))
        common = fresh(order)
        divisor, parts = renamed(divisor, common), []
        for _, order, bound, inner in group.values():
            inner = algebra.substituted(inner, dict(zip(order, common.values(), strict=True)))
            parts.append(algebra.summed(tuple(v for v in bound if v not in order), inner))
        exponents = [dict(part.factors).get(divisor, 1) for part in parts]
        if max(exponents) > 0:
            continue
        joined = algebra.add(parts)
        if dict(joined.factors).get(divisor, 1) > min(exponents):
            others = [term for place, term in enumerate(terms) if place not in group]
            return [*others, sigma(tuple(common.values()), plus(*parts))]
    return None


def _unsummed(algebra: Normaliser, term: Term) -> Iterator[tuple[Indices, Term]]:
    yield (), term
    for atom, rest in term.peeled(Op.SUM):
        if divisors(atom.parts[0]):
            bound, [body] = opened(atom)
            yield bound, algebra.product(rest, body)


def divisors(term: Term) -> list[Atom]:
    """The brackets that a term divides by, or has the indicator of."""
    return [atom for atom, exponent in term.factors if atom.op is Op.PLUS and exponent <= 0]


def _divided(term: Term, shared: dict[Atom, Number]) -> Term:
    """What the shared powers must be multiplied by. They bring their own indicators."""
    rest = Term.of(term.coefficient, [*term.factors, *((a, -e) for a, e in shared.items())])
    return rest.without(*(atom for atom, e in rest.factors if e == 0 and atom in shared))


def _bracket(terms: Sequence[Term]) -> Term:
    """A sum of unlike terms as a rational times one atom."""
    first = min(terms, key=lambda term: (len(term.factors), shape_of(term), term.factors))
    content = Fraction(
        gcd(*(term.coefficient.numerator for term in terms)) * (1 if first.coefficient > 0 else -1),
        lcm(*(term.coefficient.denominator for term in terms)),
    )
    return single(new_atom(Op.PLUS, *(term.scaled(1 / content) for term in terms))).scaled(content)


def _factored(terms: list[Term]) -> list[Term]:
    """The irreducible factors of a sum of unlike terms that share no atom."""
    monomials = [dict(_as_whole_power(*factor) for factor in term.factors) for term in terms]
    degrees = sum(map(Counter, monomials), Counter[Power]())
    if 1 in degrees.values():  # linear in an unknown whose coefficient is a monomial
        return [_bracket(terms)]
    symbols = {power: Symbol(f"g{i}") for i, power in enumerate(degrees)}
    powers = {symbol: power for power, symbol in symbols.items()}
    polynomial = total(
        [
            product(
                [
                    rational(c.numerator, c.denominator),
                    *(generator(symbols[p]) ** n for p, n in monomial.items()),
                ]
            )
            for (c, _), monomial in zip(terms, monomials, strict=True)
        ]
    )
    constant, factors = polynomial.factors()
    found = [Term(_fraction(constant))]
    for factor, repeats in factors:
        unknowns = [powers[symbol] for symbol in factor.ring.generators]
        parts = [
            Term.of(
                _fraction(c),
                ((a, e * int(n)) for (a, e), n in zip(unknowns, exponents, strict=True) if n),
            )
            for exponents, c in factor.num.terms()
        ]
        found += [_bracket(parts)] * repeats
    return found


def _as_whole_power(atom: Atom, exponent: Number) -> tuple[Power, int]:
    """An unknown of a polynomial and its degree. x^(1/2) and 1/x are unknowns of their own."""
    whole = exponent >= 1 and exponent.denominator == 1
    return ((atom, 1), int(exponent)) if whole else ((atom, exponent), 1)


def _fraction(value: Number) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))
