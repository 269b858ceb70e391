"""Terms as single sums, and the ways in which one fits into another."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice
from typing import NamedTuple

from exactprob.prover.algebra.formulas import Op
from exactprob.prover.algebra.indices import Index, Indices
from exactprob.prover.algebra.matching import flattened
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import Atom, Term

_MOST_WAYS = 48  # to place some variables, or to choose some


class Summand(NamedTuple):
    """``Σ_bound term``."""

    bound: Indices
    term: Term


def flat(term: Term, kept: Container[Atom] = ()) -> Summand:
    """A product of sums as one sum, in which some may be kept as factors."""
    return Summand(*flattened(term, kept))


def summands(algebra: Normaliser, monomials: Iterable[Term]) -> list[Summand]:
    """Each monomial as one sum. a - r a stays (1 - r) a, if the sign of 1 - r is known."""
    groups: dict[Term, list[Term]] = {}
    for term in monomials:
        scalars = [atom for atom in term.atoms if atom.op is Op.ENTRY and not atom.indices]
        rest = Term(1, term.without(*scalars).factors)
        groups.setdefault(rest, []).append(term.without(*rest.atoms))
    found = []
    for rest, parts in groups.items():
        if len({part.coefficient > 0 for part in parts}) > 1 and sign_of(
            algebra, together := algebra.add(parts)
        ):
            parts = [together]
        found += [flat(joined(part, rest)) for part in parts]
    return [summand for summand in found if summand.term.coefficient]


def sign_of(algebra: Normaliser, term: Term) -> int:
    """1 for a term that is never negative, -1 for one never positive, and 0 if unknown."""
    return next((s for s in (1, -1) if algebra.known.nonnegative(term.scaled(s))), 0)


def joined(*terms: Term) -> Term:
    """The product of terms, with nothing simplified."""
    coefficient = Fraction(1)
    for term in terms:
        coefficient *= term.coefficient
    return Term.of(coefficient, (factor for term in terms for factor in term.factors))


def quotient(term: Term, part: Term) -> Term | None:
    """The cofactor of a part, if each of its powers is part of one in the term."""
    exponents = dict(term.factors)
    for atom, exponent in part.factors:
        held = exponents.pop(atom, None)
        if held is None or not (0 <= exponent <= held or held <= exponent <= 0):
            return None
        if held != exponent:
            exponents[atom] = held - exponent
    return Term.of(Fraction(term.coefficient) / part.coefficient, exponents.items())


def split(term: Term, variables: Indices) -> tuple[Term, Term]:
    """The factors that depend on some variables, and the rest."""
    rest = term.without(*(atom for atom in term.atoms if not atom.free.isdisjoint(variables)))
    return Term(1, term.without(*rest.atoms).factors), rest


def but(variables: Indices, dropped: Iterable[Index]) -> Indices:
    """Some variables without others."""
    gone = set(dropped)
    return tuple(v for v in variables if v not in gone)


def subsets(variables: Indices) -> Iterator[Indices]:
    """The subsets that are not empty, from the largest."""
    sizes = range(len(variables), 0, -1)
    return islice((part for size in sizes for part in combinations(variables, size)), _MOST_WAYS)


def placings(
    variables: Indices, targets: Sequence[Index], distinct: bool = True
) -> Iterator[dict[Index, Index]]:
    """The ways to send each variable to a target in the same set."""

    def extended(found: dict[Index, Index]) -> Iterator[dict[Index, Index]]:
        if len(found) == len(variables):
            yield found
            return
        v = variables[len(found)]
        for target in targets:
            if target.sort == v.sort and not (distinct and target in found.values()):
                yield from extended(found | {v: target})

    return islice(extended({}), _MOST_WAYS)


def indices_in(term: Term) -> Indices:
    """The indices that are free in a term."""
    return tuple(sorted({index for atom in term.atoms for index in atom.free}))


def nested(term: Term) -> Iterator[Atom]:
    """The atoms of a term, and all that are inside them."""
    for atom in term.atoms:
        yield atom
        for part in atom.parts:
            yield from nested(part)


def is_absolute(atom: Atom) -> bool:
    """Whether an atom is the absolute value of its first part."""
    return atom.op is Op.PRODUCT and not atom.indices and atom.parts[1] == Term(1)
