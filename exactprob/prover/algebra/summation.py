"""Summing a term over variables.

A sum in normal form has no bracket and no further sum among the factors that it runs over, and
falls into no independent parts. So the order in which sums were taken leaves no trace.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from exactprob.prover.algebra.formulas import Op
from exactprob.prover.algebra.indices import Index, Indices, outside, parts_of, variable
from exactprob.prover.algebra.laws import Law
from exactprob.prover.algebra.multiplication import pinned
from exactprob.prover.algebra.record import Moved, Pending, plus, sigma, times
from exactprob.prover.algebra.terms import Atom, Term, closed, new_atom, opened, single

if TYPE_CHECKING:
    from exactprob.prover.algebra.normaliser import Normaliser


def summed(algebra: Normaliser, bound: Indices, term: Term) -> Term:
    """The sum of a term over some variables."""
    if not bound or not term.coefficient:
        return term
    if found := pinned(term, bound):
        after = sigma(_but(bound, found[0]), Moved(term, dict([found])))
        return algebra.apply(Law.POINT_MASSES, sigma(bound, term), after)
    inner, constant = _split(term, bound)
    if constant != Term(1):
        return algebra.apply(
            Law.LINEARITY, sigma(bound, term), times(constant, sigma(bound, inner))
        )
    return algebra.product(_summed(algebra, bound, inner))


def _summed(algebra: Normaliser, bound: Indices, term: Term) -> Term:
    whole = sigma(bound, term)
    for bracket, rest in term.peeled(Op.PLUS):
        sums = (sigma(bound, rest, part) for part in bracket.parts)
        return algebra.apply(Law.LINEARITY, whole, plus(*sums))
    for inner, rest in term.peeled(Op.SUM):
        more, [body] = opened(inner)
        return algebra.apply(Law.EXCHANGE, whole, sigma(bound + more, rest, body))
    for row, rest in term.peeled(Op.ENTRY):
        if _is_whole_row(row, rest, bound):
            others = _but(bound, *row.indices[row.data.inputs :])
            return algebra.apply(Law.TOTALS, whole, sigma(others, rest))
    indices = sorted(parts_of(bound).union(*(atom.free for atom in term.atoms)))
    for laws in dict.fromkeys(filter(None, (index.sort.laws for index in indices))):
        if (simpler := laws.summed(algebra, bound, term)) is not None:
            return simpler
    for variables, spelled in _spellings(bound, term):
        if (found := _gathered(algebra, variables, spelled)) is not None:
            return algebra.apply(Law.EXCHANGE, whole, found)
    groups = [part for part in _parts(bound, term) if part]
    parts = [single(closed(Op.SUM, part, _split(term, part)[0])) for part in groups]
    return algebra.apply(Law.LINEARITY, whole, times(*parts)) if parts[1:] else parts[0]


def _gathered(algebra: Normaliser, bound: Indices, term: Term) -> Pending | None:
    """Take first an inner sum that the term also divides by, so that the two cancel."""
    for divisor in (atom for atom in term.atoms if atom.op is Op.SUM):
        for chosen in combinations(_but(bound, *divisor.free), len(divisor.indices)):
            algebra.tick()
            inner, rest = _split(term, chosen)
            alike = len(inner.factors) == len(divisor.parts[0].factors)
            if alike and closed(Op.SUM, chosen, inner) == divisor:
                return sigma(_but(bound, *chosen), rest, single(divisor))
    return None


def _but(bound: Indices, *dropped: Index) -> Indices:
    return tuple(v for v in bound if v not in dropped)


def _split(term: Term, bound: Indices) -> tuple[Term, Term]:
    """The factors that depend on some variables, and the rest."""
    rest = term.without(*(atom for atom in term.atoms if not atom.free.isdisjoint(bound)))
    return Term(1, term.without(*rest.atoms).factors), rest


def _is_whole_row(entry: Atom, rest: Term, bound: Indices) -> bool:
    """Whether a sum runs once through a row that totals 1, and nothing else varies with it."""
    inputs, outputs = entry.indices[: entry.data.inputs], entry.indices[entry.data.inputs :]
    others = parts_of(inputs).union(*(atom.free for atom in rest.atoms))
    distinct = len(set(outputs).intersection(bound)) == len(outputs)
    return bool(entry.data.totals_one) and distinct and others.isdisjoint(outputs)


def _spellings(bound: Indices, term: Term) -> Iterator[tuple[Indices, Term]]:
    """A sum, and the same with y for each f(x) in a divisor, as Σ_y [f(x) = y] ... y ...."""
    yield bound, term
    for divisor in (atom for atom in term.atoms if atom.op is Op.SUM):
        values = sorted(i for i in divisor.free - outside(divisor.free, bound) if i.function)
        values = [i for i in values if not any(i != j and i in j.parts for j in values)]
        if values:
            names = {value: variable(value.sort) for value in values}
            pins = [(new_atom(Op.SAME, indices=pair), 0) for pair in names.items()]
            yield (*bound, *names.values()), Term.of(1, [*term.renamed(names).factors, *pins])


def _parts(bound: Indices, term: Term) -> list[Indices]:
    """The variables in groups that no factor links."""
    groups = [{v} for v in bound]
    for atom in term.atoms:
        linked = set().union(*(group for group in groups if not group.isdisjoint(atom.free)))
        groups = [group for group in groups if group.isdisjoint(linked)] + [linked]
    return [tuple(sorted(group)) for group in groups]
