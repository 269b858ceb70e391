"""Proving an equation from hypotheses.

An equation may be taken at any indices, multiplied by any term, summed, and used inside any
formula. The search does so wherever a product of the goal matches one of its own, and goes on with
the products that this brings in, the smallest first. The goal is proved once it is a linear
combination of the results. So a hypothesis serves both ways, and a wrong match is harmless.

The multiplier may divide. Since x/x is [x ≠ 0], that helps only where x is shown not to be zero.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from typing import NamedTuple, TypeVar

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.consequences import (
    Equation,
    Monomial,
    Polynomial,
    Summed,
    equations_from,
    polynomial_of,
    size,
    support_facts,
    terms_of,
)
from exactprob.prover.algebra.formulas import Fact, Formula, Op
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Index
from exactprob.prover.algebra.matching import flattened, places
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import ZERO, Atom, Number, Term, formula_of, opened, single

K = TypeVar("K")

_MOST_TRIES = 600  # places at which an equation is used
_MOST_PRODUCTS = 200  # that are looked into
_MOST_MISSING = 2  # factors that a use divides by
_COST_OF_DIVIDING = 3  # in atoms, for each of those


class Use(NamedTuple):
    """By an equation, a product is equal to a sum of terms.

    Their difference is ``how`` the equation was taken. Or else the equation was used inside it.
    """

    before: Term
    after: list[Term]
    equation: Equation
    how: Summed | Inside


class Inside(NamedTuple):
    """A ``whole`` formula, of which one ``part`` is ``scale`` times the result of a ``use``."""

    whole: Formula
    part: Formula
    scale: Number
    use: Use


class Argument(NamedTuple):
    """Under the facts, the gap between the two ``sides`` is the uses' gaps in some ``shares``."""

    facts: tuple[Fact, ...]
    sides: tuple[Term, Term]
    uses: list[Use]
    shares: list[Fraction]


def argument_for(
    left: Formula,
    right: Formula,
    hypotheses: Sequence[Hypothesis],
    facts: Sequence[Fact],
    tick: Callable[[], None],
) -> Argument | None:
    """Why two formulas are equal wherever the facts and hypotheses hold, if a search finds out."""
    if not hypotheses:
        return None
    algebra = Normaliser([*facts, *support_facts(Normaliser(facts, tick), hypotheses)], tick)
    a, b = algebra.reduce(left).term, algebra.reduce(right).term
    rewriter = Rewriter(algebra, hypotheses, left.free | right.free)
    found = _search(rewriter, polynomial_of(algebra, [a, b.scaled(-1)]))
    return None if found is None else Argument(algebra.facts, (a, b), *found)


def _search(rewriter: Rewriter, goal: Polynomial) -> tuple[list[Use], list[Fraction]] | None:
    algebra, span, uses = rewriter.algebra, _Span(), list[Use]()
    rest, seen = _Row(goal, {}), set(goal)
    if algebra.add(terms_of(goal)) == ZERO:
        return [], []
    largest = max(map(size, goal)) + rewriter.largest  # of the products worth looking into
    queue = sorted((0, monomial, 0, 0) for monomial in goal)
    for _ in range(_MOST_PRODUCTS):
        if not queue:
            break
        cost, monomial, missing, depth = heappop(queue)
        if missing < _MOST_MISSING:
            heappush(queue, (cost + _COST_OF_DIVIDING, monomial, missing + 1, depth))
        for use in rewriter.uses(monomial, missing):
            gap = polynomial_of(algebra, [use.before.scaled(-1), *use.after])
            if not span.extended(_Row(gap, {len(uses): Fraction(1)})):
                continue
            uses.append(use)
            before, rest = rest, span.reduced(rest)
            if rest is not before and algebra.add(terms_of(rest.polynomial)) == ZERO:
                used = sorted(rest.origins)
                return [uses[i] for i in used], [rest.origins[i] for i in used]
            further = depth + 1 + _COST_OF_DIVIDING * missing
            for new in sorted(gap.keys() - seen):
                if size(new) <= largest:
                    heappush(queue, (further + size(new), new, 0, further))
            seen.update(gap)
    return None


class Rewriter:
    """Finds what a product is equal to by some hypotheses. The ``scope`` has indices that exist."""

    def __init__(
        self, algebra: Normaliser, hypotheses: Sequence[Hypothesis], scope: frozenset[Index]
    ) -> None:
        self.algebra, self._scope, self._tries = algebra, scope, iter(range(_MOST_TRIES))
        self._equations = [e for h in hypotheses for e in equations_from(algebra, h)]
        self.largest = max((size(m) for e in self._equations for m in e.polynomial), default=0)

    def uses(self, monomial: Monomial, missing: int = 0) -> Iterator[Use]:
        """The uses, at the top or inside an atom, that divide by so many factors."""
        term = Term(1, monomial)
        yield from self._outermost(term, missing)
        for inside in self._in_factors(term, missing):
            yield Use(term, [self.algebra.reduce(inside.whole).term], inside.use.equation, inside)

    def _outermost(self, term: Term, missing: int) -> Iterator[Use]:
        algebra = self.algebra
        for equation in self._equations:
            parts = terms_of(equation.polynomial)
            for pattern in (part for part in parts if part.factors):
                algebra.tick()
                found = places(equation.variables, pattern, term, missing, self._scope)
                for (bound, rest, values), _ in zip(found, self._tries, strict=False):
                    summands = (
                        algebra.product(rest, algebra.substituted(p, values)) for p in parts
                    )
                    zero = polynomial_of(algebra, (algebra.summed(bound, s) for s in summands))
                    if share := zero.pop(term.factors, None):
                        after = [t.scaled(-1 / share) for t in terms_of(zero)]
                        yield Use(
                            term, after, equation, Summed(bound, values, rest.scaled(1 / share))
                        )

    def _in_factors(self, term: Term, missing: int) -> Iterator[Inside]:
        """A term with one factor rewritten, which may be a divisor or have parts of its own."""
        bound, flat = flattened(term)
        for atom, exponent in flat.factors:
            is_plain = exponent > 0 and exponent.denominator == 1
            if atom.op in (Op.ENTRY, Op.SUM):
                found = iter(()) if is_plain else self._equal_to(single(atom), missing)
            else:
                found = self._in_parts(atom, missing)
            for inside in found:
                factors = formula_of(flat.without(atom)), _raised(inside.whole, exponent)
                yield inside._replace(whole=formulas.sum_over(bound, formulas.times(*factors)))

    def _in_parts(self, atom: Atom, missing: int) -> Iterator[Inside]:
        indices, terms = opened(atom) if atom.op is Op.PRODUCT else (atom.indices, atom.parts)
        for i, term in enumerate(terms):
            for inside in self._equal_to(term, missing):
                parts = [inside.whole if j == i else formula_of(t) for j, t in enumerate(terms)]
                if atom.op is Op.PRODUCT:
                    base = Formula(Op.ABSOLUTE, parts[0])
                    whole = formulas.product_over(indices, base, parts[1])
                else:
                    whole = Formula(atom.op, *parts, indices=indices, data=atom.data)
                yield inside._replace(whole=whole)

    def _equal_to(self, term: Term, missing: int) -> Iterator[Inside]:
        for use in self._outermost(Term(1, term.factors), missing):
            part = formulas.plus(*(formula_of(t.scaled(term.coefficient)) for t in use.after))
            yield Inside(part, part, term.coefficient, use)
        yield from self._in_factors(term, missing)


def _raised(formula: Formula, exponent: Number) -> Formula:
    """A power as a Term has it, for which the exponent 0 gives the indicator."""
    if not exponent:
        return formulas.nonzero(formula)
    power = formulas.power(formula, formulas.number(abs(Fraction(exponent))))
    return power if exponent > 0 else Formula(Op.INVERSE, power)


class _Row(NamedTuple):
    """A polynomial, and how much of each use has gone into it."""

    polynomial: Polynomial
    origins: dict[int, Fraction]


class _Span:
    """The linear combinations of some rows, by Gaussian elimination of the largest products."""

    def __init__(self) -> None:
        self._rows: dict[Monomial, _Row] = {}

    def extended(self, row: _Row) -> bool:
        """Add a row, and say whether it is new."""
        row = self.reduced(row)
        if row.polynomial:
            self._rows[max(row.polynomial, key=_rank)] = row
        return bool(row.polynomial)

    def reduced(self, row: _Row) -> _Row:
        """A row less all that the span can take from it."""
        while leading := row.polynomial.keys() & self._rows.keys():
            other = self._rows[pivot := max(leading, key=_rank)]
            share = row.polynomial[pivot] / other.polynomial[pivot]
            row = _Row(
                _less(row.polynomial, share, other.polynomial),
                _less(row.origins, share, other.origins),
            )
        return row


def _rank(monomial: Monomial) -> tuple[int, Monomial]:
    return size(monomial), monomial


def _less(a: dict[K, Fraction], share: Fraction, b: dict[K, Fraction]) -> dict[K, Fraction]:
    found = a | {key: a.get(key, 0) - share * c for key, c in b.items()}
    return {key: c for key, c in found.items() if c}
