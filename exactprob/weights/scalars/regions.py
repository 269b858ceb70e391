"""Where a scalar can be zero, among the values of its symbols that keep every weight ≥ 0.

A polynomial is rewritten in quantities that are never negative, such as p and 1 - p. If its
terms then share a sign, it is zero just where each term has a factor that is zero. So whether
one scalar vanishes without another becomes a question about which of those quantities do.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import compress, pairwise
from math import comb
from typing import NamedTuple

from flint import fmpq, fmpq_poly
from sympy import Expr

from exactprob.weights.caches import cached
from exactprob.weights.numbers.integers import ONE, RATIONAL, Scalar
from exactprob.weights.scalars.monomials import EULER, Base, Terms, Vanishing, linear_parts
from exactprob.weights.scalars.rational_functions import RationalFunction, generator, primitive
from exactprob.weights.scalars.rings import Polynomial, context_of
from exactprob.weights.scalars.signs import may_be_negative

# A scalar is not zero just if, for one of these sets, none of the quantities in it is zero.
Ways = frozenset[frozenset[Hashable]]
SURE: Ways = frozenset([frozenset()])

_REWRITTEN_TERMS = 200_000
_REWRITTEN_NAMES = 16  # with several simplices, the terms are exponential in these
_SHORT_TERMS = 200
_EXTRA_DEGREE = 8  # this shows that 1 - 3p + 3p², say, is positive
_SEARCHED_WAYS = 500_000


class Pattern(NamedTuple):
    """A scalar's sign wherever it is not zero, or 0 if unknown, and its ways of not being zero."""

    sign: int
    ways: Ways


class _Range(NamedTuple):
    """A generator is ``start + direction * y`` for some y ≥ 0. A direction of 0 is no bound."""

    start: fmpq
    direction: int


class _Simplex(NamedTuple):
    """The sum of ``share * y`` over some generators, and of a slack ≥ 0, is 1."""

    shares: tuple[tuple[Expr, fmpq], ...]


class Region:
    """Values of the generators that include all those at which some scalars are ≥ 0."""

    def __init__(self, nonnegative: frozenset[RationalFunction]) -> None:
        self._nonnegative = nonnegative
        self._facts: dict[Expr, list[RationalFunction]] = defaultdict(list)
        self._ranges: dict[Expr, tuple[_Range, fmpq | None]] = {}
        self._simplices: dict[Expr, _Simplex] = {}
        for w in nonnegative:
            for g in w.generators():
                self._facts[g].append(w)
        sums = [w for w in nonnegative if w.den is None and w.degree == 1]
        for w in sorted(sums, key=lambda w: (-len(w.num), str(w.generators()), str(w.num))):
            if len(w.generators()) > 1 and self._simplices.keys().isdisjoint(w.generators()):
                self._add_simplex(w)

    def _range(self, g: Expr) -> tuple[_Range, fmpq | None]:
        """What the facts about a generator alone allow, with the largest y if there is one."""
        if g not in self._ranges:
            facts = [w for w in self._facts.get(g, ()) if len(w.generators()) == 1]
            facts += [generator(g)] * bool(g.is_nonnegative)
            facts += [-generator(g)] * bool(g.is_nonpositive)
            low, high = _interval(facts)
            if low is None:
                self._ranges[g] = _Range(high or fmpq(), 0 if high is None else -1), None
            else:
                self._ranges[g] = _Range(low, 1), None if high is None else high - low
        return self._ranges[g]

    def _add_simplex(self, w: RationalFunction) -> None:
        """Note a fact such as 1 - p - q ≥ 0."""
        ranges = [self._range(g)[0] for g in w.ring.generators]
        room = w.at(tuple(start for start, _ in ranges))
        slopes = {m.index(1): c for m, c in w.num.terms() if any(m)}
        costs = {w.ring.generators[i]: -c * ranges[i].direction for i, c in slopes.items()}
        if room > 0 and min(costs.values()) > 0:
            simplex = _Simplex(tuple((g, cost / room) for g, cost in costs.items()))
            self._simplices |= dict.fromkeys(costs, simplex)

    def _simplex(self, g: Expr) -> _Simplex | None:
        width = self._range(g)[1]
        return self._simplices.get(g) or (_Simplex(((g, 1 / width),)) if width else None)

    def pattern(self, w: Scalar) -> Pattern:
        """The pattern of a scalar that is not identically zero, wherever it has a value."""
        if isinstance(w, RATIONAL):
            return Pattern(1 if w > 0 else -1, SURE)
        of = self._of_polynomial if type(w) is RationalFunction else self._of_sum
        if type(w) is RationalFunction:
            above, below = w.top, None if w.den is None else w.bottom
        else:
            above, below = w.num, w.den
        sign, ways = of(above)
        return Pattern(sign if below is None else sign * of(below).sign, ways)

    def _of_polynomial(self, w: Scalar) -> Pattern:
        if isinstance(w, RATIONAL):
            return self.pattern(w)
        used = w.generators()
        simplices = list(dict.fromkeys(filter(None, map(self._simplex, used))))
        members = (g for simplex in simplices for g, _ in simplex.shares)
        names: list[Hashable] = [*dict.fromkeys([*used, *members]), *simplices]
        places = {name: i for i, name in enumerate(names)}
        free = [places[g] for g in used if not self._range(g)[0].direction]
        p, ones = self._shifted(w, places), []
        for simplex in simplices:
            if _sign(p, free) or (simplices[1:] and len(names) > _REWRITTEN_NAMES):
                break
            shares = {places[g]: share for g, share in simplex.shares}
            slack = places[simplex]
            ones.append(
                p.context().gen(slack) + sum(c * p.context().gen(i) for i, c in shares.items())
            )
            p = _homogeneous(p, shares, slack, ones[-1])
        if not _sign(p, free) and len(p) <= _SHORT_TERMS and sum(map(len, ones)) <= 4:
            for one in ones:
                p *= one**_EXTRA_DEGREE
        if sign := _sign(p, free):
            present = {tuple(map(bool, exponents)) for exponents in p.monoms()}
            return Pattern(sign, frozenset(frozenset(compress(names, m)) for m in present))
        whole = RationalFunction(w.ring, primitive(w.num)[1])
        return Pattern(int(w in self._nonnegative), _only(whole))

    def _shifted(self, w: RationalFunction, places: dict[Hashable, int]) -> Polynomial:
        """A polynomial in the distance of each generator from its bound."""
        # flint ignores the moves unless the context is another one.
        context = context_of(max(len(places), len(w.ring.generators) + 1))
        moves = {i: places[g] for i, g in enumerate(w.ring.generators) if g in places}
        p = w.num.project_to_context(context, moves)
        bounds = {places[g]: self._range(g)[0] for g in w.generators()}
        if all(not start and direction >= 0 for start, direction in bounds.values()):
            return p
        values = list(context.gens())
        for i, (start, direction) in bounds.items():
            values[i] = start + (direction or 1) * values[i]
        return p.compose(*values)

    def _of_sum(self, terms: Terms) -> Pattern:
        signs: set[int] = set()
        found: set[frozenset[Hashable]] = set()
        for monomial, coefficient in terms.items():
            sign, ways = self.pattern(coefficient)
            for base, exponent in monomial.powers.items():
                if type(base) is int or base is EULER:
                    continue
                if may_be_negative(base, exponent) and exponent.numerator % 2:
                    sign *= self.pattern(base).sign
                ways = frozenset(a | b for b in self._of_power(base, exponent) for a in ways)
                if len(ways) > _SHORT_TERMS:
                    return Pattern(0, _only(_proportions(terms)))
            signs.add(sign)
            found |= ways
        if len(terms) > 1 and signs not in ({1}, {-1}):
            return Pattern(0, _only(_proportions(terms)))
        return Pattern(signs.pop(), frozenset(found))

    def _of_power(self, base: Base, exponent: Scalar) -> Ways:
        """A power is not zero if its base is not, or if its exponent is."""
        ways: Ways = frozenset()
        if type(base) is Vanishing:
            exponent = base.exponent
        else:
            ways = self.pattern(base).ways
        parts = linear_parts(exponent)
        if any(c < 0 or self.pattern(part).sign != 1 for part, c in parts.items()):
            return ways | _only((Vanishing, exponent))
        return ways if ONE in parts else ways | {frozenset((Vanishing, part) for part in parts)}

    def can_vanish(self, ways: Ways, given: Iterable[Ways]) -> bool:
        """False if a scalar is sure not to be zero where some others are not."""
        names = frozenset().union(*ways)
        needs = {need for need in given if frozenset() not in need}
        for name in names:
            if isinstance(name, Expr) and name.is_zero is False and not self._range(name)[0].start:
                needs.add(_only(name))
            simplex = self._simplex(name) if isinstance(name, Expr) else name
            if isinstance(simplex, _Simplex):
                needs.add(_only(simplex).union(*(_only(g) for g, _ in simplex.shares)))
        return _satisfiable(ways, frozenset(frozenset(way & names for way in n) for n in needs))


@cached(64)
def region_of(nonnegative: frozenset[RationalFunction]) -> Region:
    """The region for some facts, shared by the values that have them."""
    return Region(nonnegative)


def _only(name: Hashable) -> Ways:
    return frozenset([frozenset([name])])


def _proportions(terms: Terms) -> Hashable:
    """A name that a sum of powers shares with its multiples."""
    first = terms[min(terms, key=hash)]
    scale = fmpq(first) if isinstance(first, RATIONAL) else first.num.leading_coefficient()
    return frozenset((monomial, c * (1 / scale)) for monomial, c in terms.items())


def _interval(facts: list[RationalFunction]) -> tuple[fmpq | None, fmpq | None]:
    """Bounds on the one generator of some scalars that are ≥ 0, from their rational roots."""
    roots, usable = set(), []
    for w in facts:
        factors = [f for f, _ in w.factors()[1]]
        if all(f.degree == 1 for f in factors):
            usable.append(w)
            roots |= {-_at(f, fmpq()) / f.num.leading_coefficient() for f in factors}

    def allowed(x: fmpq) -> bool:
        return all(_at(w.top, x) * _at(w.bottom, x) >= 0 for w in usable)

    if not roots:
        return None, None
    order = sorted(roots)
    inside = [x for x in order if allowed(x)]
    inside += [x for a, b in pairwise(order) if allowed((a + b) / 2) for x in (a, b)]
    low = None if allowed(order[0] - 1) else min(inside, default=None)
    return low, None if allowed(order[-1] + 1) else max(inside, default=None)


def _at(w: Scalar, x: fmpq) -> fmpq:
    return fmpq(w) if isinstance(w, RATIONAL) else w.at((x,) * len(w.ring.generators))


def _sign(p: Polynomial, free: list[int]) -> int:
    """The sign that all terms have, or 0. The ``free`` variables may be negative."""
    if free and any(exponents[i] % 2 for exponents in p.monoms() for i in free):
        return 0
    positive = p.coefficient(0) > 0
    agreed = all((p.coefficient(i) > 0) == positive for i in range(len(p)))
    return (1 if positive else -1) if agreed else 0


def _homogeneous(p: Polynomial, shares: dict[int, fmpq], slack: int, one: Polynomial) -> Polynomial:
    """Raise every term to one degree in some variables, by powers of a sum that equals 1."""
    context, degrees = p.context(), p.degrees()
    if len(shares) == 1 and sum(map(bool, degrees)) == 1:
        return _homogeneous_in_one(p, *next(iter(shares.items())), slack)
    layers: dict[int, dict[tuple[int, ...], fmpq]] = defaultdict(dict)
    others = set()
    for exponents, c in p.terms():
        layers[int(sum(exponents[i] for i in shares))][exponents] = c
        others.add(tuple(n for i, n in enumerate(exponents) if i not in shares))
    if len(others) * comb(max(layers) + len(shares), len(shares)) > _REWRITTEN_TERMS:
        return p
    result = context.constant(0)
    for degree in range(min(layers), max(layers) + 1):
        result = result * one + context.from_dict(layers[degree])
    return result


def _homogeneous_in_one(p: Polynomial, i: int, share: fmpq, slack: int) -> Polynomial:
    """The same pattern for a polynomial in one variable, as a long filter has by the thousand."""
    degree, exponents = int(p.total_degree()), [0] * p.context().nvars()
    backwards = [fmpq()] * (degree + 1)
    for monomial, c in p.terms():
        backwards[degree - monomial[i]] = c
    shifted = fmpq_poly(backwards)(fmpq_poly([share, 1])).numer()
    found = [(k, c) for k, c in enumerate(shifted.coeffs()) if c]
    agreed = len({c > 0 for _, c in found}) == 1
    terms = {}
    for k, c in (found[0], found[-1]) if agreed else found:  # the ends are the last to vanish
        exponents[i], exponents[slack] = degree - k, k
        terms[tuple(exponents)] = c
    return p.context().from_dict(terms)


def _satisfiable(ways: Ways, needs: frozenset[Ways]) -> bool:
    """Whether some zeros close all the ways but leave each need one. True if it takes too long."""
    pending, seen, work = [(ways, needs)], set(), 0
    while pending:
        ways, needs = state = pending.pop()
        if frozenset() in ways or frozenset() in needs or state in seen:
            continue
        work += len(ways) + sum(map(len, needs))
        if not ways or work > _SEARCHED_WAYS:
            return True
        seen.add(state)
        name, *_ = min(ways, key=len)
        for settle in _opened, _closed:
            left = (settle(need, name) for need in needs)
            pending.append((settle(ways, name), frozenset(n for n in left if frozenset() not in n)))
    return False


def _opened(ways: Ways, name: Hashable) -> Ways:
    return frozenset(way - {name} for way in ways)


def _closed(ways: Ways, name: Hashable) -> Ways:
    return frozenset(way for way in ways if name not in way)
