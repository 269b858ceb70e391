"""Hypotheses as equations between normal forms, and the equations that follow from one alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice
from typing import NamedTuple

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Formula, Op
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices, Renaming, fresh
from exactprob.prover.algebra.matching import Power, flattened
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import ONE, ZERO, Atom, Term, single

Monomial = tuple[Power, ...]
Polynomial = dict[Monomial, Fraction]  # with no coefficient that is zero

ASSUMED = "a hypothesis"
_AT_A_POINT = "at the point of its point mass"
_VANISHING = "as a sum of terms ≥ 0 that is 0 has every term 0"
_SUMMED = "summed over a row"
_MOST_SUMS = 32  # of one equation


class Summed(NamedTuple):
    """An equation is its source at some ``values``, times a ``multiplier``, summed."""

    bound: Indices
    values: Renaming
    multiplier: Term = ONE


class Vanishing(NamedTuple):
    """The ``summands`` are ≥ 0, and add up to the lower side of a hypothesis less the upper one.

    That is so wherever ``unless`` is 0. There each is 0, as is a ``zero`` for one of them.
    """

    zero: Term
    bound: Indices
    summands: Sequence[tuple[Indices, Term]]
    unless: Term = ZERO
    backwards: bool = False  # whether the lower side is the right one of an equation


class Equation(NamedTuple):
    """A polynomial is 0 at all values of the variables, as its ``source`` shows, and ``how``."""

    variables: Indices
    polynomial: Polynomial
    reason: str
    source: Equation | Hypothesis
    how: Summed | Vanishing | None = None


def polynomial_of(algebra: Normaliser, terms: Iterable[Term]) -> Polynomial:
    """The sum of some terms, multiplied out."""
    found: Polynomial = {}
    for coefficient, factors in (part for term in terms for part in algebra.expanded(term)):
        found[factors] = found.get(factors, Fraction(0)) + coefficient
    return {monomial: c for monomial, c in found.items() if c}


def terms_of(polynomial: Polynomial) -> list[Term]:
    """The terms that add up to a polynomial."""
    return [Term(c, monomial) for monomial, c in polynomial.items()]


def size(monomial: Monomial) -> int:
    """How many atoms it takes to write a product out."""
    return sum(
        max(int(abs(Fraction(e))), 1) * max(sum(size(part.factors) for part in atom.parts), 1)
        for atom, e in monomial
    )


def support_facts(algebra: Normaliser, hypotheses: Sequence[Hypothesis]) -> Iterator[Fact]:
    """Where one side of an equation is not zero, nor is the other. So too above a term ≥ 0."""
    for variables, left, relation, right, premises in hypotheses:
        if relation == "=":
            yield Fact(left, variables, (*premises, right), granted=True)
        if relation == "=" or algebra.known.nonnegative(algebra.reduce(left).term):
            yield Fact(right, variables, (*premises, left), granted=True)


def equations_from(algebra: Normaliser, hypothesis: Hypothesis) -> list[Equation]:
    """A hypothesis if it is an equation, and some of its consequences."""
    names = fresh(hypothesis.variables)
    variables = tuple(names.values())
    left, right = hypothesis.left.at(names), hypothesis.right.at(names)
    where = algebra.reduce(formulas.nonzero(formulas.times(*hypothesis.premises)).at(names)).term
    found, sides = [], [(left, right)]
    a, b = (algebra.product(where, algebra.reduce(side).term) for side in (left, right))
    gap = polynomial_of(algebra, [a, b.scaled(-1)])
    if hypothesis.relation == "=":
        found.append(Equation(variables, gap, ASSUMED, hypothesis))
        found += _at_points(algebra, found[0])
        sides.append((right, left))
    elif not polynomial_of(algebra, (algebra.summed(variables, t) for t in terms_of(gap))):
        found.append(Equation(variables, gap, _VANISHING, hypothesis))
    for place, (lower, upper) in enumerate(sides):
        for how in _vanishing(algebra, lower, upper):
            terms = (algebra.product(how.zero, part) for part in (ONE, how.unless.scaled(-1)))
            zero = polynomial_of(algebra, (algebra.product(where, term) for term in terms))
            how = how._replace(backwards=bool(place))
            found.append(Equation(variables + how.bound, zero, _VANISHING, hypothesis, how))
    found += [summed for equation in found for summed in _summed_rows(algebra, equation)]
    distinct = {frozenset(e.polynomial.items()): e for e in reversed(found) if e.polynomial}
    return list(distinct.values())[::-1]


def _atoms(equation: Equation) -> list[Atom]:
    flat = (flattened(term)[1] for term in terms_of(equation.polynomial))
    return sorted({atom for term in flat for atom in term.atoms})


def _at_points(algebra: Normaliser, equation: Equation) -> Iterator[Equation]:
    """An equation with [v = t] in it, at v = t."""
    for atom in (atom for atom in _atoms(equation) if atom.op is Op.SAME):
        value, v = sorted(atom.indices, key=equation.variables.__contains__)
        outer = any(atom in Term(1, monomial).atoms for monomial in equation.polynomial)
        if outer and v in equation.variables and v not in value.parts:
            terms = (algebra.substituted(t, {v: value}) for t in terms_of(equation.polynomial))
            rest = tuple(other for other in equation.variables if other != v)
            how = Summed((), {v: value})
            yield Equation(rest, polynomial_of(algebra, terms), _AT_A_POINT, equation, how)


def _summed_rows(algebra: Normaliser, equation: Equation) -> Iterator[Equation]:
    """The sums of an equation in which some row comes to 1."""
    entries = (a for a in _atoms(equation) if a.op is Op.ENTRY and a.data.totals_one)
    rows = sorted({a.indices[a.data.inputs :] for a in entries})
    rows = [row for row in rows if set(row) <= set(equation.variables)]
    choices = (c for n in range(len(rows)) for c in combinations(rows, n + 1))
    for chosen in islice(choices, _MOST_SUMS):
        bound = tuple(v for v in equation.variables if any(v in row for row in chosen))
        terms = terms_of(equation.polynomial)
        sums = [algebra.summed(bound, term) for term in terms]
        if any(size(new.factors) < size(old.factors) for new, old in zip(sums, terms, strict=True)):
            rest = tuple(v for v in equation.variables if v not in bound)
            yield Equation(rest, polynomial_of(algebra, sums), _SUMMED, equation, Summed(bound, {}))


def _vanishing(algebra: Normaliser, lower: Formula, upper: Formula) -> Iterator[Vanishing]:
    """Terms that are 0 at all values of more variables, if one formula is at most another."""
    a, b = algebra.reduce(lower).term, algebra.reduce(upper).term
    indicators = Term(1, tuple(factor for factor in b.factors if not factor[1]))
    if indicators.factors or not b.coefficient:  # then a ≤ 0 wherever they are 0
        unless = indicators if b.coefficient else ZERO
        bound, summand = _one_sum(lower)
        as_written = [(bound, algebra.reduce(summand).term)]
        multiplied_out = [flattened(part) for part in algebra.expanded(a)]
        for parts in as_written, multiplied_out, *_as_variance(algebra, a):
            if all(algebra.known.nonnegative(term) for _, term in parts):
                for bound, term in parts:
                    yield Vanishing(_radical(term), bound, parts, unless)
                break
    elif bool(a.factors) != bool(b.factors):
        yield from _extreme_means(algebra, a, b)


def _as_variance(algebra: Normaliser, term: Term) -> Iterator[list[tuple[Indices, Term]]]:
    """The one summand of Σ w (s - m)², if a term is that: Σ w s² - m², for the mean m = Σ w s."""
    for mean in (a for t in algebra.expanded(term) for a, e in t.factors if e == 2):
        bound, summand = flattened(single(mean))
        for weight, value in summand.peeled(Op.ENTRY):
            distance = algebra.add([algebra.product(value), single(mean).scaled(-1)])
            square = algebra.product(single(weight), distance, distance)
            if algebra.equal(algebra.summed(bound, square), term):
                yield [(bound, square)]


def _extreme_means(algebra: Normaliser, a: Term, b: Term) -> Iterator[Vanishing]:
    """With a ≤ b between a constant k and a mean Σ w p: k is Σ w k, so compare term by term."""
    constant, mean, sign = (b, a, 1) if a.factors else (a, b, -1)
    bound, summand = flattened(mean)
    for weight in (single(atom) for atom in summand.atoms):
        if algebra.summed(bound, weight) == ONE:
            excess = algebra.add([summand, weight.scaled(-constant.coefficient)]).scaled(sign)
            if algebra.known.nonnegative(excess):
                yield Vanishing(excess, bound, [(bound, excess)])


def _one_sum(formula: Formula) -> tuple[Indices, Formula]:
    """A product of sums as one sum, with its brackets left as they are."""
    if formula.op is Op.SUM:
        names = fresh(formula.indices)
        bound, summand = _one_sum(formula.operands[0].at(names))
        return (*names.values(), *bound), summand
    if formula.op is Op.TIMES:
        parts = [_one_sum(operand) for operand in formula.operands]
        return sum((bound for bound, _ in parts), ()), formulas.times(*(f for _, f in parts))
    return (), formula


def _radical(term: Term) -> Term:
    """A term that is zero just where this one is, with no higher power and no absolute value."""

    def root(atom: Atom) -> Atom:
        is_power = atom.op is Op.PRODUCT and not atom.indices and atom.parts[1] == ONE
        return atom.parts[0].atoms[0] if is_power else atom

    roots = {
        root(atom) if exponent else atom: int(exponent != 0) for atom, exponent in term.factors
    }
    return Term.of(int(term.coefficient != 0), roots.items())
