"""Gaps that suffice for a gap: its factors, its terms at each point, its cases, its logarithms."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice, product
from math import prod

from exactprob.prover.algebra.formulas import Fact, Op, Table
from exactprob.prover.algebra.indices import variable
from exactprob.prover.algebra.knowledge import Rule
from exactprob.prover.algebra.record import sigma
from exactprob.prover.algebra.terms import Atom, Term, closed, formula_of, new_atom, single
from exactprob.prover.inequalities.gaps import Gap, Instance, Reduction
from exactprob.prover.inequalities.merging import merged, symmetrised
from exactprob.prover.inequalities.summands import (
    Summand,
    but,
    flat,
    is_absolute,
    nested,
    sign_of,
    subsets,
)

_MOST_FACTORS = 3  # whose signs are tried
_MOST_SQUARED = 6  # terms of a gap
_MOST_PARTS = 12  # of the variables of a sum


def factors(gap: Gap) -> Iterator[Reduction]:
    """A product is not negative if an even number of its factors is. None need be zero."""
    known, term = gap.algebra.known, gap.term
    doubtful = [atom for atom, exponent in term.factors if exponent % 2 and not known.sign(atom)]
    rest = term.without(*doubtful)
    if not 0 < len(doubtful) <= _MOST_FACTORS or term.factors == ((doubtful[0], 1),):
        return
    divides = any(e <= 0 for a in doubtful for part in a.parts for _, e in part.factors)
    facts = [_nonzero(atom) for atom in rest.atoms if divides and not known.nonzero(atom)]
    for signs in product((1, -1), repeat=len(doubtful)):
        if prod(signs) == sign_of(gap.algebra, rest):
            parts = tuple(single(a).scaled(s) for a, s in zip(doubtful, signs, strict=True))
            yield Reduction(tuple(gap.other(part, *facts) for part in parts), at=Instance(parts))


def pointwise(gap: Gap) -> Iterator[Reduction]:
    """A sum is not negative if none of its terms is."""
    inside = {atom for outer in nested(gap.term) for part in outer.parts for atom in part.atoms}
    spellings = [gap.summands]
    if any(atom in inside for term in gap.monomials for atom, _ in term.peeled(Op.SUM)):
        spellings.insert(0, [flat(term, inside) for term in gap.monomials])
    for parts in spellings:
        for whole in merged(gap.algebra, parts, gap.term):
            yield from _at_each_point(gap, whole)


def partly_pointwise(gap: Gap) -> Iterator[Reduction]:
    """The same for some of the variables, after summing over the others."""
    for bound, term in islice(merged(gap.algebra, gap.summands, gap.term), 2):
        for outer in islice(subsets(bound), 1, _MOST_PARTS):
            yield from _at_each_point(
                gap, Summand(outer, gap.algebra.summed(but(bound, outer), term))
            )


def _at_each_point(gap: Gap, whole: Summand) -> Iterator[Reduction]:
    for bound, term in chain([whole], symmetrised(gap.algebra, whole)):
        yield Reduction((gap.other(term),), sigma(bound, term))


def unrelated_parts(gap: Gap) -> Iterator[Reduction]:
    """The terms fall into groups that share no given."""
    groups: list[tuple[set[Table], list[Term]]] = []
    for term in gap.monomials:
        tables = {atom.data for atom in nested(term) if atom.op is Op.ENTRY}
        linked = [group for group in groups if group[0] & tables]
        groups = [group for group in groups if group not in linked]
        terms = [term, *(each for _, terms in linked for each in terms)]
        groups.append((tables.union(*(own for own, _ in linked)), terms))
    if len(groups) > 1:
        yield Reduction(tuple(gap.other(gap.algebra.add(terms)) for _, terms in groups))


def both_signs(gap: Gap) -> Iterator[Reduction]:
    """|d| is d or -d."""
    algebra = gap.algebra
    for term in (term for term in gap.monomials if term.coefficient < 0):
        for atom, rest in term.peeled(Op.PRODUCT):
            if is_absolute(atom):
                signed, others = algebra.product(rest, atom.parts[0]), [gap.term, term.scaled(-1)]
                cases = (algebra.add([*others, signed.scaled(sign)]) for sign in (1, -1))
                yield Reduction(tuple(map(gap.other, cases)), at=Instance((single(atom), rest)))
                return


def zero_or_not(gap: Gap) -> Iterator[Reduction]:
    """An indicator or a divisor is zero, or it is not."""
    algebra = gap.algebra
    atoms = (atom for term in gap.monomials for atom, e in term.factors if e <= 0)
    for atom in dict.fromkeys(atoms):
        if atom.op is Op.SAME or algebra.known.nonzero(atom):
            continue
        zero = algebra.add(term for term in gap.monomials if atom not in term.atoms)
        at = Instance((single(atom),))
        if atom.op is Op.NONNEGATIVE:
            above, below = (
                Fact(formula_of(atom.parts[0].scaled(s)), nonzero=False) for s in (1, -1)
            )
            one = algebra.add(algebra.product(term.without(atom)) for term in gap.monomials)
            yield Reduction((gap.other(one, above), gap.other(zero, below)), at=at)
        else:
            yield Reduction((gap.other(gap.term, _nonzero(atom)), gap.other(zero)), at=at)


def certain_events(gap: Gap) -> Iterator[Reduction]:
    """[d ≥ 0] is 1 if d is not negative."""
    algebra = gap.algebra
    for atom in dict.fromkeys(a for t in gap.monomials for a in t.atoms if a.op is Op.NONNEGATIVE):
        one = algebra.add(algebra.product(term.without(atom)) for term in gap.monomials)
        yield Reduction((gap.other(atom.parts[0]), gap.other(one)), at=Instance((single(atom),)))


def squared(gap: Gap) -> Iterator[Reduction]:
    """b ≤ a if a is not negative and b² ≤ a²."""
    algebra = gap.algebra
    roots = [term for term in gap.monomials if any(e % 1 for _, e in term.factors)]
    above = list(filter(algebra.known.nonnegative, roots))
    above = above or [term for term in gap.monomials if term not in roots]
    if roots and len(gap.monomials) <= _MOST_SQUARED:
        a, b = algebra.add(above), algebra.add(t for t in gap.monomials if t not in above)
        squares = algebra.whole_power(a, 2), algebra.whole_power(b, 2).scaled(-1)
        yield Reduction((gap.other(a), gap.other(algebra.add(squares))), at=Instance((a, b)))


def one_sign(gap: Gap) -> Iterator[Reduction]:
    """|d| is d if d is not negative."""
    for atom in dict.fromkeys(a for term in gap.monomials for a in term.atoms if is_absolute(a)):
        for d in (atom.parts[0], atom.parts[0].scaled(-1)):
            if not sign_of(gap.algebra, d):
                rest = gap.other(gap.term, Fact(formula_of(d), nonzero=False))
                yield Reduction((gap.other(d), rest))


def through_logarithms(gap: Gap) -> Iterator[Reduction]:
    """Of a, b ≥ 0, b ≤ a if wherever b is not zero, nor is a, and log b ≤ log a."""
    powers = any(atom.op is Op.PRODUCT and not is_absolute(atom) for atom in nested(gap.term))
    if not powers or sorted(sign_of(gap.algebra, term) for term in gap.monomials) != [-1, 1]:
        return
    b, a = sorted(gap.monomials, key=lambda term: sign_of(gap.algebra, term))
    positive = gap.other(Term(0), *map(_nonzero, b.atoms))
    for row in (atom for atom in nested(gap.term) if atom.op is Op.ENTRY):
        if row.data.totals_one and not row.data.inputs:  # so one of its weights is not zero
            x = tuple(variable(index.sort) for index in row.indices)
            total = closed(Op.SUM, x, single(new_atom(Op.ENTRY, indices=x, data=row.data)))
            positive.algebra.known.add(Rule((), (), total))
    if all(map(positive.algebra.known.nonzero, a.atoms)):
        inner = positive.other(Term(0), *map(_nonzero, a.atoms))
        above, below = map(inner.algebra.logarithm, (a, b))
        rest = inner.other(inner.algebra.add([above, below.scaled(-1)]))
        yield Reduction((rest,), at=Instance((a, b.scaled(-1))))


def _nonzero(atom: Atom) -> Fact:
    return Fact(formula_of(single(atom, 0 if atom.op is Op.NONNEGATIVE else 1)))
