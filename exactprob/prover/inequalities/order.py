"""Bounds that come from the order alone: indicators, terms of a sum, events and absolute values."""

from __future__ import annotations

from collections.abc import Iterator

from exactprob.prover.algebra.formulas import Formula, Op
from exactprob.prover.algebra.indices import Indices, fresh
from exactprob.prover.algebra.record import Moved, plus, sigma, times
from exactprob.prover.algebra.terms import ONE, Term, formula_of, single
from exactprob.prover.inequalities.gaps import Bound, Gap, Instance
from exactprob.prover.inequalities.merging import merged
from exactprob.prover.inequalities.summands import (
    but,
    flat,
    indices_in,
    is_absolute,
    placings,
    quotient,
    split,
    subsets,
)


def indicators(gap: Gap) -> Iterator[Bound]:
    """[...] ≤ 1."""
    for bound, term in gap.signed(-1):
        found = [atom for atom, exponent in term.factors if exponent == 0]
        groups = [[atom for atom in found if atom.op is not Op.SAME], *([atom] for atom in found)]
        for atoms in filter(None, dict.fromkeys(map(tuple, groups))):
            yield Bound(bound, term.without(*atoms), Term.of(1, ((a, 0) for a in atoms)), ONE)


def probabilities(gap: Gap) -> Iterator[Bound]:
    """ω(x) ≤ 1."""
    for bound, term in gap.signed(-1):
        for atom, rest in term.peeled(Op.ENTRY):
            if atom.data.totals_one:
                yield Bound(bound, rest, single(atom), ONE)


def terms_of_sums(gap: Gap) -> Iterator[Bound]:
    """t(a) ≤ Σ_x t(x), to bound a term from above or a sum from below."""
    for bound, term in gap.signed(-1):
        for index in (i for i in indices_in(term) if i in gap.free):
            [x] = (names := fresh([index])).values()
            inner, rest = split(term, (index,))
            if not inner.signed:
                yield Bound(bound, rest, inner, sigma((x,), Moved(inner, names)))
    for bound, term in gap.signed(1):
        for chosen in subsets(bound):
            inner, rest = split(term, chosen)
            others = but(bound, chosen)
            for values in placings(chosen, (*gap.free, *others), False) if not inner.signed else ():
                yield Bound(others, rest, Moved(inner, values), sigma(chosen, inner))


def events(gap: Gap) -> Iterator[Bound]:
    """vᵏ [u ≥ v] ≤ |u|ᵏ for v ≥ 0."""
    algebra = gap.algebra
    for bound, term in gap.signed(-1):
        for event in (atom for atom in term.atoms if atom.op is Op.NONNEGATIVE):
            for v in (part.scaled(-1) for part in algebra.expanded(event.parts[0])):
                if not algebra.known.nonnegative(v):
                    continue
                u = algebra.power((), algebra.add([event.parts[0], v]), ONE)
                for k in 1, 2, 4:
                    size, rest = algebra.whole_power(v, k), term.without(event)
                    weight = quotient(rest, size)
                    if weight is None and all(map(algebra.known.nonzero, v.atoms)):
                        weight = algebra.product(rest, algebra.whole_power(v, -k))
                    if weight is not None:
                        lesser = times(size, single(event, 0))
                        at = Instance((event.parts[0], v, Term(k)))
                        yield Bound(bound, weight, lesser, algebra.whole_power(u, k), at=at)


def below_absolute(gap: Gap) -> Iterator[Bound]:
    """θ d ≤ |d| for θ = ±1, and for θ = ±(2p - 1) where 0 ≤ p ≤ 1."""
    algebra = gap.algebra
    for bound, term in gap.signed(1):
        for atom, rest in term.peeled(Op.PRODUCT):
            if is_absolute(atom):
                shares = (algebra.add([p.scaled(2), Term(-1)]) for p in _fuzzy(gap, bound))
                for share in (ONE, *dict.fromkeys(shares)):
                    for sign in 1, -1:
                        lesser = times(share.scaled(sign), atom.parts[0])
                        yield Bound(bound, rest, lesser, single(atom))


def _fuzzy(gap: Gap, targets: Indices) -> Iterator[Term]:
    """The factors in a gap that lie between 0 and 1 and are no probabilities, at some variables."""
    known = gap.algebra.known
    for bound, term in gap.summands if targets else ():
        for placing in placings(bound, targets):
            for atom, exponent in term.renamed(placing).factors:
                p = single(atom, exponent)
                if known.nonnegative(p) and known.nonnegative(gap.algebra.add([ONE, p.scaled(-1)])):
                    yield p


def triangle(gap: Gap) -> Iterator[Bound]:
    """|Σ d| ≤ Σ |d|."""
    algebra = gap.algebra
    for bound, term in gap.signed(-1):
        for atom, rest in term.peeled(Op.PRODUCT):
            if not is_absolute(atom):
                continue
            parts = list(algebra.expanded(atom.parts[0]))
            for variables, body in merged(algebra, [flat(part) for part in parts], gap.term):
                for outer in subsets(variables):
                    inner = algebra.summed(but(variables, outer), body)
                    yield Bound(bound, rest, single(atom), sigma(outer, _absolute(inner)))
            if len(parts) > 1:
                yield Bound(bound, rest, single(atom), plus(*map(_absolute, parts)))


def _absolute(term: Term) -> Formula:
    return Formula(Op.ABSOLUTE, formula_of(term))
