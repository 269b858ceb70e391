"""A scalar on its way out of the library keeps each condition that its formula no longer shows."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from itertools import pairwise

import sympy
from sympy import Expr, S
from sympy.logic.boolalg import Boolean

from exactprob.weights.conditions.ledger import ALWAYS, NONZERO, Conditions, Fact, Ledger, Premise
from exactprob.weights.interface import VectorLike
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import RATIONAL, Scalar
from exactprob.weights.scalars.divisors import (
    alike,
    denominators_of,
    is_written_whole,
    normal_numerator,
    plain_numerator,
    vanishing_factors,
    without,
)
from exactprob.weights.scalars.expressions.from_sympy import Evaluator
from exactprob.weights.scalars.expressions.to_sympy import to_sympy
from exactprob.weights.scalars.formulas.formula import shape_key, shaped, simplices_in
from exactprob.weights.scalars.implications import Bounds
from exactprob.weights.scalars.kinds import AbstractScalar
from exactprob.weights.scalars.regions import Region, Ways

_MOST_GENERATORS = 12  # the search for a divisor's zeros is exponential in them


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


def entry_reader(weights: VectorLike, conditions: Conditions) -> Callable[[int], Expr]:
    """A function from any position of a vector to its entry, as ``guarded`` gives it."""
    if not isinstance(weights, Vector):
        return weights.reader()
    read, entries = weights.reader(), weights.positions()
    guard = None if conditions is ALWAYS else _guard(conditions)
    if guard is None or not guard.divisors:
        return lambda i: read(i) if i in entries else S.Zero
    return lambda i: guard.around(read(i) if i in entries else S.Zero, weights.alone(i))


class _Divisor:
    """A scalar that was assumed not to be zero. Every later value shares what is found of it."""

    def __init__(self, w: Scalar) -> None:
        self.scalar = w
        self._found: tuple[Region, Ways | None] | None = None

    @cached_property
    def form(self) -> Scalar | None:
        """Its numerator in normal form, unless that is too long or has too many symbols."""
        if len(list(self.scalar.generators())) > _MOST_GENERATORS:
            return None
        return normal_numerator(self.scalar)

    def ways(self, region: Region) -> Ways | None:
        """Its ways of not being zero, or None if it never is."""
        if self._found is None or self._found[0] is not region:
            ways = region.pattern(self.form).ways
            self._found = region, ways if region.can_vanish(ways, ()) else None
        return self._found[1]


class Guard:
    """The analysis of one value's conditions, which all the scalars read from it share."""

    def __init__(self, conditions: Conditions) -> None:
        self.divisors: dict[_Divisor, None] = {}
        self._facts: dict[Fact, None] = {}  # that weights are not negative, and premises
        self._by_sight: dict[Hashable, Boolean] = {}
        for step in conditions.history(lambda step: step.guard):
            if step.guard is not None:
                self.divisors |= step.guard.divisors
                self._facts |= step.guard._facts
                continue
            for fact in step.own:
                if fact.relation == NONZERO and type(fact) is not Premise:
                    self.divisors[_Divisor(fact.scalar)] = None
                else:
                    self._facts[fact] = None

    @cached_property
    def _bounds(self) -> Bounds:
        return Bounds(w for relation, w in self._facts if relation != NONZERO)

    @cached_property
    def _region(self) -> Region:
        return self._bounds.region

    def around(self, formula: Expr, w: Scalar | Expr) -> Expr:
        """The formula for ``w``, under the conditions that it does not show."""
        if not self.divisors:
            return formula
        sight = denominators_of(w)
        key: Hashable = tuple(map(shape_key, sight))
        if key not in self._by_sight:
            self._by_sight[key] = self._condition(sight)
        if self._by_sight[key] is not S.true and not is_written_whole(w):
            key = frozenset(_in_sight(formula))
            if key not in self._by_sight:
                read = Evaluator(Ledger()).expression
                self._by_sight[key] = self._condition(list(map(read, sympy.ordered(key))))
        condition = self._by_sight[key]
        if condition is S.true:
            return formula
        return sympy.Piecewise((formula, condition), evaluate=False)

    def _hidden(self, sight: list[Scalar]) -> list[_Divisor]:
        """The divisors that the shapes alone do not settle. One that a later one implies goes."""
        seen = set(map(shape_key, sight))
        for earlier, later in pairwise(list(self.divisors)):
            implied = shape_key(earlier.scalar) not in seen
            if implied and self._bounds.follows(earlier.scalar, later.scalar):
                del self.divisors[earlier]
        unseen = (d for d in self.divisors if shape_key(d.scalar) not in seen)
        return [d for d in unseen if not self._bounds.shows(d.scalar, sight)]

    def _condition(self, sight: list[Scalar]) -> Boolean:
        sight = [*sight, *(w for relation, w in self._facts if relation == NONZERO)]
        hidden = self._hidden(sight)
        too_long = [plain_numerator(d.scalar) for d in hidden if d.form is None]
        doubtful = [(d.form, ways) for d in hidden if d.form and (ways := d.ways(self._region))]
        needed = too_long + (self._vanishing(doubtful, sight) if doubtful else [])
        if not needed:
            return S.true
        simplices = simplices_in(d.scalar for d in hidden)
        condition = sympy.And(*(sympy.Ne(to_sympy(shaped(w, simplices)), 0) for w in needed))
        sample = sympy.Piecewise((sympy.Dummy(), condition))  # sympy has its own form for it
        return sample.args[0].cond if sample.is_Piecewise else condition

    def _vanishing(self, doubtful: list[tuple[Scalar, Ways]], sight: list[Scalar]) -> list[Scalar]:
        """The factors of some divisors that can be zero while those in sight are not."""
        forms = map(normal_numerator, sight)
        shown = [w for w in forms if w is not None and not isinstance(w, RATIONAL)]
        doubtful = [(w, ways) for w, ways in doubtful if not any(alike(w, s) for s in shown)]
        region = self._region
        given = [ways for w in shown if doubtful for ways in self._consequences(w)]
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
        return list(kept.values())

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
