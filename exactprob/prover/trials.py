"""Running a claim through the ordinary calculator: on symbols, and to find a counterexample."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import product
from random import Random
from typing import Any

from sympy import Expr, Rational, Symbol

from exactprob.errors import ExactProbError, TooLargeError, ZeroProbabilityError
from exactprob.prover.budget import Budget
from exactprob.prover.claims import Goal
from exactprob.prover.comparing import UNDEFINED, holds, substituted, symbols_in
from exactprob.prover.givens import ClaimError, Declaration, Given
from exactprob.prover.instances import Drawn, Instance, Replayed, Sizes, Symbolic
from exactprob.prover.verdicts import Counterexample

_LARGEST = 4  # every mix of sizes up to this is tried, and some beyond
_BEYOND = (5, 6, 7)
_MOST_MIXES = 64
_RETRIES = 12
_STYLES = ((0, 3), (0.4, 2), (0, 7), (0.6, 4))  # the chance of a zero, and the largest count
_PROBABILITIES = [Rational(n, d) for d in (2, 3, 5, 7, 11) for n in range(1, d // 2 + 1)]
_NUMBERS = [*map(Rational, (0, 0, 1, 1, 2, 3, 5, -1, -2)), *(1 - p for p in _PROBABILITIES)]


class Refuted(Exception):
    """An instance on which the claim fails was found."""

    def __init__(self, counterexample: Counterexample) -> None:
        super().__init__()
        self.counterexample = counterexample


class Trials:
    """The runs of one claim on instances. Any of them may raise Refuted."""

    def __init__(self, run: Callable[[Given], list[Goal]]) -> None:
        self._run, self._random = run, Random(0)
        self._generic = Symbolic(0)  # the last symbolic instance that was not shown to hold
        self.declared: dict[str, Declaration] = {}
        self.goals: list[Goal] = []  # those of the last symbolic instance
        self.passed = 0  # the numerical instances that were defined, and held
        self.sizes: list[dict[str, int]] = []  # where the claim held with symbolic entries
        self.error: Exception | None = None  # why the latest instance without a value had none

    @property
    def sized(self) -> int:
        """How many sizes the claim has."""
        return sum(given.kind in ("space", "size") for given in self.declared.values())

    def symbolic(self, sizes: Sizes, budget: Budget) -> bool | None:
        """Whether the claim holds for all weights at some sizes; None if it has no value there."""
        found = None
        for instance in Symbolic.every(sizes):
            budget.check()
            try:
                self.goals = self._goals(instance)
                if not all(holds(goal) for goal in self.goals):
                    self._generic = instance
                    return False
                found = instance.sizes
            except ClaimError:
                raise
            except Exception as error:
                self.error = error
                if not isinstance(error, UNDEFINED):
                    return None
        if found is None:
            return None
        if found not in self.sizes:
            self.sizes.append(found)
        return True

    def search(self, schedule: Iterable[Sizes], budget: Budget, styles: int = len(_STYLES)) -> None:
        """Try random numbers at each of some sizes, with and without zeros."""
        for sizes in schedule:
            for zeros, largest in _STYLES[:styles]:
                budget.check()
                try:
                    self._try(Drawn(sizes, self._random, zeros, largest))
                except (ClaimError, Refuted):
                    raise
                except Exception as error:
                    if not (self.error and isinstance(error, (*UNDEFINED, TooLargeError))):
                        self.error = error

    def simplest(self, found: Counterexample, budget: Budget) -> Counterexample:
        """The shortest of a counterexample and of others with small numbers at its sizes."""
        others = [found]
        with budget.optional(0.5, 0.25):
            for turn in range(_RETRIES):
                try:
                    self._try(Drawn(found.sizes, self._random, turn % 2 / 4, 2))
                except Refuted as refuted:
                    others.append(refuted.counterexample)
                except Exception:  # the instance has no value, which says nothing
                    continue
        return min(others, key=lambda each: len(repr(each)))

    def one_sided(self) -> None:
        """Refute a claim of which just one side divides by zero, though no given has a zero."""
        instance = self._generic
        numbers = instance.generic
        for goal in self.goals if symbols_in(_sides(self.goals)) <= numbers.keys() else ():
            with suppress(ExactProbError):
                sides = [_value_at(side, numbers) for side in (goal.left, goal.right)]
                if sum(isinstance(side, ZeroProbabilityError) for side in sides) == 1:
                    values = {name: substituted(v, numbers) for name, v in instance.values.items()}
                    try:
                        self._run(Replayed(values))
                    except ZeroProbabilityError:
                        raise Refuted(Counterexample(values, instance.sizes, *sides)) from None

    def mixes(self) -> Iterator[Sizes]:
        """Sizes for the sets of the claim, the smallest first."""
        yield 1
        if not (count := self.sized):
            yield from [1] * 8
            return
        if _LARGEST**count <= _MOST_MIXES:
            found = set(product(range(1, _LARGEST + 1), repeat=count))
        else:
            found = {(n,) * count for n in range(1, _LARGEST + 1)}
            while len(found) < _MOST_MIXES:
                found.add(tuple(self._random.randint(1, _LARGEST) for _ in range(count)))
        for sizes in sorted(found, key=lambda sizes: (max(sizes), sum(sizes), sizes)):
            yield from [sizes] * (max(3, 16 // len(found)) if len(set(sizes)) == 1 else 1)
        yield from _BEYOND

    def _goals(self, instance: Instance) -> list[Goal]:
        try:
            return self._run(instance)
        finally:
            self.declared.update(instance.declared)

    def _try(self, instance: Instance) -> None:
        goals = self._goals(instance)
        symbols = sorted(symbols_in(_sides(goals)), key=str)
        numbers = {symbol: self._number(symbol) for symbol in symbols}
        verdicts = [holds(_at(goal, numbers)) for goal in goals]
        if False not in verdicts:
            self.passed += all(verdicts)
            return
        again = _at(self._run(Replayed(instance.values))[verdicts.index(False)], numbers)
        if holds(again) is False:
            values = instance.values | {symbol.name: n for symbol, n in numbers.items()}
            raise Refuted(Counterexample(values, instance.sizes, again.left, again.right))

    def _number(self, symbol: Symbol) -> Expr:
        """A value within the symbol's assumptions: at first a probability, and later any."""
        pool = _PROBABILITIES if self._random.random() < 1 / (1 + self.passed / 8) else _NUMBERS
        allowed = [n for n in pool if _fits(n, symbol)] or [n for n in _NUMBERS if _fits(n, symbol)]
        return self._random.choice(allowed)


def _sides(goals: list[Goal]) -> list[Any]:
    return [side for goal in goals for side in (goal.left, goal.right)]


def _value_at(side: Any, numbers: dict[Symbol, Any]) -> Any:
    try:
        return substituted(side, numbers)
    except ZeroProbabilityError:
        return ZeroProbabilityError("undefined, since it divides by zero")


def _fits(number: Expr, symbol: Symbol) -> bool:
    return all(getattr(number, f"is_{fact}") is true for fact, true in symbol.assumptions0.items())


def _at(goal: Goal, numbers: dict[Symbol, Any]) -> Goal:
    if not numbers:
        return goal
    return Goal(substituted(goal.left, numbers), goal.relation, substituted(goal.right, numbers))
