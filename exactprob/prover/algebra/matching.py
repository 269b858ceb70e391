"""Finding a product inside a term, up to renaming, and under its sums.

A place that is found only suggests how to use an equation. The normaliser works out what follows.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import combinations, islice, product
from typing import NamedTuple

from exactprob.prover.algebra.formulas import Op
from exactprob.prover.algebra.indices import Index, Indices, parts_of, variable
from exactprob.prover.algebra.knowledge import matches
from exactprob.prover.algebra.terms import Atom, Number, Term, closed, opened, renamed, shape_of

Power = tuple[Atom, Number]

_MOST_GUESSES = 12  # at the variables that no matched factor fixes


class Place(NamedTuple):
    """A term is ``Σ_bound rest · pattern``, at these ``values`` of the pattern's variables.

    If the rest divides by factors of the pattern, that is so only where they are not zero.
    """

    bound: Indices
    rest: Term
    values: dict[Index, Index]


def flattened(term: Term, kept: Container[Atom] = ()) -> tuple[Indices, Term]:
    """A product of sums as one sum: its variables and its summand. Some sums may be ``kept``."""
    for atom, rest in term.peeled(Op.SUM):
        if atom in kept:
            continue
        bound, [body] = opened(atom)
        joined = Term.of(rest.coefficient * body.coefficient, [*rest.factors, *body.factors])
        more, flat = flattened(joined, kept)
        return bound + more, flat
    return (), term


def places(
    variables: Indices, pattern: Term, term: Term, missing: int, scope: frozenset[Index]
) -> Iterator[Place]:
    """Where a term has all but so many factors of a pattern.

    Every variable gets a value, from the term or the ``scope``, since its set might be empty.
    """
    bound, flat = flattened(term)
    factors = sorted(_one_by_one(pattern), key=lambda f: (-len(f[0].free), -len(f[0])))
    if missing == 1 and _is_identity(variables, pattern):
        yield from _around_indices(variables, bound, flat)
    for absent in combinations(range(len(factors)), missing):
        present = [factor for i, factor in enumerate(factors) if i not in absent]
        lacking = [factors[i] for i in absent]
        for found in _placed(variables, present, Place(bound, flat, {})):
            gone = set(bound).difference(found.bound)
            near = scope.union(found.bound, *(atom.free for atom in flat.atoms))
            for values in _completed(variables, found.values, near):
                extra = [(renamed(atom, values), -e) for atom, e in lacking]
                if gone.isdisjoint(parts_of(values.values())) and (present or _names(extra, flat)):
                    rest = Term.of(1, [*found.rest.factors, *(f for f in extra if f[1])])
                    yield Place(found.bound, rest, values)


def _is_identity(variables: Indices, pattern: Term) -> bool:
    """Whether a pattern is just [v = v′]."""
    atoms = pattern.atoms
    return [atom.op for atom in atoms] == [Op.SAME] and set(atoms[0].indices) == set(variables)


def _around_indices(variables: Indices, bound: Indices, term: Term) -> Iterator[Place]:
    """The places that arise from writing t(x) as Σ_y [y = x] t(y)."""
    free = frozenset[Index]().union(*(atom.free for atom in term.atoms)).difference(bound)
    for x in sorted(i for i in free if i.sort == variables[0].sort and not i.function):
        y = variable(x.sort)
        for pair in (x, y), (y, x):
            yield Place((*bound, y), term.renamed({x: y}), dict(zip(variables, pair, strict=True)))


def _names(factors: list[Power], term: Term) -> bool:
    """Whether some factor is [f(x) = y] for an f(x) that a term has."""
    sides = {i for atom, _ in factors if atom.op is Op.SAME for i in atom.indices if i.function}
    return any(not sides.isdisjoint(atom.free) for atom in term.atoms)


def _one_by_one(pattern: Term) -> Iterator[Power]:
    for atom, exponent in pattern.factors:
        repeated = atom.op is Op.SUM and exponent > 0 and exponent.denominator == 1
        yield from [(atom, 1)] * int(exponent) if repeated else [(atom, exponent)]


def _completed(
    variables: Indices, values: dict[Index, Index], near: frozenset[Index]
) -> Iterator[dict[Index, Index]]:
    rest = [v for v in variables if v not in values]
    choices = product(*([i for i in sorted(near) if i.sort == v.sort] for v in rest))
    return (values | dict(zip(rest, c, strict=True)) for c in islice(choices, _MOST_GUESSES))


def _placed(variables: Indices, factors: list[Power], place: Place) -> Iterator[Place]:
    if not factors:
        yield place
        return
    pattern, exponent = factors[0]
    pattern = renamed(pattern, place.values)
    for atom, bound, rest in _taken_out(pattern, exponent, place):
        for values in matches(variables, pattern, atom):
            yield from _placed(
                variables, factors[1:], Place(bound, rest, {**place.values, **values})
            )


def _taken_out(pattern: Atom, power: Number, place: Place) -> Iterator[tuple[Atom, Indices, Term]]:
    """Each factor or inner sum that looks like a power of a pattern, and what it leaves."""
    bound, term, values = place
    for atom, exponent in term.factors:
        if atom.shape == pattern.shape and (not power or exponent / power >= 1):
            lower = [(atom, exponent - power)] if exponent != power else []
            yield atom, bound, Term.of(1, [*term.without(atom).factors, *lower])
    if pattern.op is Op.SUM and power == 1:
        used, shape = parts_of(values.values()), shape_of(pattern.parts[0])
        sorts = sorted(v.sort for v in pattern.indices)
        for chosen in combinations([v for v in bound if v not in used], len(sorts)):
            inner = Term(1, tuple(f for f in term.factors if not f[0].free.isdisjoint(chosen)))
            if shape_of(inner) == shape and sorted(v.sort for v in chosen) == sorts:
                outer = tuple(v for v in bound if v not in chosen)
                yield closed(Op.SUM, chosen, inner), outer, term.without(*inner.atoms)
