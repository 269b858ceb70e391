"""A scalar on its way out of the library keeps each condition that its formula no longer shows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property

import sympy
from sympy import Expr, S
from sympy.logic.boolalg import Boolean

from exactprob.weights.conditions.ledger import ALWAYS, NONZERO, Conditions, Ledger, Premise
from exactprob.weights.interface import VectorLike
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import RATIONAL, Scalar
from exactprob.weights.scalars.divisors import (
    alike,
    bounds_symbols,
    denominator,
    numerator,
    vanishing_factors,
    without,
)
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.kinds import AbstractScalar
from exactprob.weights.scalars.regions import Region, Ways, region_of


def guarded(w: Scalar | Expr, conditions: Conditions) -> Expr:
    """A scalar or a formula as a sympy value that is no number where the conditions fail.

    That takes a Piecewise only if a divisor has cancelled and can be zero at valid weights.

    >>> from exactprob import flrn
    >>> flrn({"H": "p", "T": "q"})["H"]
    p/(p + q)
    >>> flrn({"H": "p", "T": "2*p"})["H"]
    Piecewise((1/3, Ne(p, 0)))
    """
    formula = w if isinstance(w, Expr) else to_sympy(w)
    if conditions is ALWAYS or isinstance(w, AbstractScalar):
        return formula
    return _guard(conditions).around(formula, w)


def entry_reader(
    weights: VectorLike, conditions: Conditions, totals_one: bool
) -> Callable[[int], Expr]:
    """A function from any position of a vector to its entry, as ``guarded`` gives it."""
    if type(weights) is not Vector:
        return weights.reader()
    read, entries = weights.reader(totals_one=totals_one), weights.entries
    guard = None if conditions is ALWAYS else _guard(conditions)
    if guard is None or not guard.divisors:
        return lambda i: read(i) if i in entries else S.Zero
    return lambda i: guard.around(read(i) if i in entries else S.Zero, weights.at(i))


class _Divisor:
    """A scalar that was assumed not to be zero. Every later value shares what is found of it."""

    def __init__(self, w: Scalar) -> None:
        self.scalar = numerator(w)
        self._found: tuple[Region, Ways | None] | None = None

    def ways(self, region: Region) -> Ways | None:
        """Its ways of not being zero, or None if it never is."""
        if self._found is None or self._found[0] is not region:
            ways = region.pattern(self.scalar).ways
            self._found = region, ways if region.can_vanish(ways, ()) else None
        return self._found[1]


class Guard:
    """The analysis of one value's conditions, which all the scalars read from it share."""

    def __init__(self, conditions: Conditions) -> None:
        self.divisors: dict[_Divisor, None] = {}
        self._nonnegative: set[Scalar] = set()
        self._premises: set[Scalar] = set()
        self._by_sight: dict[tuple[Scalar | Expr, ...], Boolean] = {}
        for step in conditions.history(lambda step: step.guard):
            if step.guard is not None:
                self.divisors |= step.guard.divisors
                self._nonnegative |= step.guard._nonnegative
                self._premises |= step.guard._premises
                continue
            for fact in step.own:
                relation, w = fact
                if type(fact) is Premise:
                    self._premises.add(w)
                elif relation == NONZERO:
                    self.divisors[_Divisor(w)] = None
                elif bounds_symbols(w):
                    self._nonnegative.add(w)

    @cached_property
    def _region(self) -> Region:
        return region_of(frozenset(self._nonnegative))

    def around(self, formula: Expr, w: Scalar | Expr) -> Expr:
        """The formula for ``w``, under the conditions that it does not show."""
        if not self.divisors:
            return formula
        below = denominator(w)
        plain = below is not None
        sight = (below,) if plain else tuple(dict.fromkeys(_in_sight(formula)))
        if sight not in self._by_sight:
            read = Evaluator(Ledger()).expression
            self._by_sight[sight] = self._condition(list(sight if plain else map(read, sight)))
        condition = self._by_sight[sight]
        if condition is S.true:
            return formula
        return sympy.Piecewise((formula, condition), evaluate=False)

    def _condition(self, sight: list[Scalar]) -> Boolean:
        shown = [numerator(w) for w in [*sight, *self._premises] if not isinstance(w, RATIONAL)]
        hidden = [d for d in self.divisors if not any(alike(d.scalar, w) for w in shown)]
        doubtful = [(d.scalar, ways) for d in hidden if (ways := d.ways(self._region))]
        if not doubtful:
            return S.true
        region = self._region
        given = [ways for w in shown for ways in self._consequences(w)]
        kept: dict[Ways, Scalar] = {}
        for w, whole in doubtful:
            if region.can_vanish(whole, [*given, *kept]):
                for factor in vanishing_factors(without(w, shown)):
                    ways = region.pattern(factor).ways
                    if region.can_vanish(ways, [*given, *kept]):
                        kept[ways] = factor
        for ways in reversed(list(kept)):  # a later factor may make an earlier one needless
            if not region.can_vanish(ways, [*given, *(kept.keys() - {ways})]):
                del kept[ways]
        condition = sympy.And(*(sympy.Ne(to_sympy(w), 0) for w in kept.values()))
        sample = sympy.Piecewise((sympy.Dummy(), condition))  # sympy has its own form for it
        return sample.args[0].cond if sample.is_Piecewise else condition

    def _consequences(self, w: Scalar) -> list[Ways]:
        """What follows from ``w != 0``."""
        sign, ways = self._region.pattern(w)
        return [
            ways,
            *(self._region.pattern(f).ways for f in (() if sign else vanishing_factors(w))),
        ]


def _guard(conditions: Conditions) -> Guard:
    if conditions.guard is None:
        conditions.guard = Guard(conditions)
    return conditions.guard


def _in_sight(e: Expr) -> Iterator[Expr]:
    """Expressions at whose zeros a formula is no finite number."""
    if e.is_Pow and all(term.as_coeff_Mul()[0].is_negative for term in sympy.Add.make_args(e.exp)):
        yield e.base if e.exp.is_number else e.base**-e.exp
    elif e.is_Add or e.is_Mul or isinstance(e, sympy.Abs):
        for arg in e.args:
            yield from _in_sight(arg)
    elif e.is_Pow and e.exp.is_Rational:
        yield from _in_sight(e.base)
    elif isinstance(e, sympy.log):
        yield from (e.args[0], *_in_sight(e.args[0]))
