"""Bounds that come from a square not being negative."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Op
from exactprob.prover.algebra.record import as_formula, plus, sigma, times
from exactprob.prover.algebra.terms import Term, closed, formula_of, opened, single
from exactprob.prover.inequalities.gaps import Bound, Gap, Instance
from exactprob.prover.inequalities.summands import but, joined, placings, quotient, split, subsets

_HALF = Fraction(1, 2)


def means(gap: Gap) -> Iterator[Bound]:
    """√(u v) ≤ (u + v)/2, for u, v ≥ 0."""
    above = [Term(1, term.factors) for bound, term in gap.signed(1) if not bound]
    for bound, term in gap.signed(-1):
        roots = [single(atom) for atom, exponent in term.factors if exponent % 1 == _HALF]
        for u, v in [*combinations(roots, 2), *combinations(above, 2)]:
            root = Term.of(1, ((atom, e * _HALF) for atom, e in joined(u, v).factors))
            signed = u.signed or v.signed or any(a.signed and e % 1 for a, e in root.factors)
            if not signed and (weight := quotient(term, root)) is not None:
                mean = plus(u.scaled(_HALF), v.scaled(_HALF))
                yield Bound(bound, weight, root, mean, at=Instance((u, v)))


def sums_of_squares(gap: Gap) -> Iterator[Bound]:
    """(Σ s)² / Σ r ≤ Σ t where s² = r t. With a distribution for r, that is Jensen's inequality."""
    for bound, term in gap.signed(1):
        for chosen in subsets(bound):
            t, rest = split(term, chosen)
            r = Term.of(1, ((atom, 1) for atom, exponent in t.factors if exponent % 2))
            s = Term.of(1, ((atom, e * _HALF) for atom, e in joined(r, t).factors))
            if not (t.signed or any(e % 1 for _, e in t.factors)) and s != r:
                below = formulas.over(formulas.ONE, as_formula(sigma(chosen, r)))
                lesser = times(sigma(chosen, s), sigma(chosen, s), below)
                at = Instance((r, s, t), chosen)
                yield Bound(but(bound, chosen), rest, lesser, sigma(chosen, t), at=at)


def squares_of_sums(gap: Gap) -> Iterator[Bound]:
    """(Σ s)² ≤ Σ r · Σ s²/r, where Σ r is a divisor, and r is zero only where s is."""
    algebra = gap.algebra
    for bound, term in gap.signed(-1):
        divisors = [a for a, e in term.factors if a.op is Op.SUM and e < 0 and not a.signed]
        for divisor in divisors:
            own, [body] = opened(divisor)
            for placing in placings(own, but(bound, divisor.free)):
                first, r = tuple(placing.values()), body.renamed(placing)
                s, others = split(term, first)
                for again in placings(first, but(bound, first)):
                    second = tuple(again.values())
                    twin, rest = split(others, second)
                    whole = closed(Op.SUM, first, s)
                    if not whole.free.isdisjoint(second) or closed(Op.SUM, second, twin) != whole:
                        continue
                    around = [*rest.atoms, *s.atoms]
                    if all(algebra.known.nonzero(atom, around) for atom in r.atoms):
                        ratio = formulas.over(formula_of(joined(s, s)), formula_of(r))
                        greater = times(single(divisor), sigma(first, ratio))
                        outer, at = but(bound, first + second), Instance((r, s), first)
                        yield Bound(outer, rest, single(whole, 2), greater, at=at)
