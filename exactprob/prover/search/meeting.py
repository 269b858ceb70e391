"""Instances that meet the hypotheses of a claim: found among structured ones, or solved for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random
from typing import Any

from sympy import Expr, Rational, Symbol

from exactprob.errors import ExactProbError
from exactprob.prover.algebra.formulas import Unsupported
from exactprob.prover.claims.deciding import gaps, holds, substituted
from exactprob.prover.claims.givens import KETS, ROWS, Given
from exactprob.prover.claims.goals import AT_MOST, Goal, goals_in
from exactprob.prover.search import families
from exactprob.prover.search.instances import Drawn, Sizes
from exactprob.prover.search.solving import solution
from exactprob.prover.search.special_cases import Shaped
from exactprob.spaces.space import Space
from exactprob.weights.scalars.expressions.to_sympy import to_sympy

Values = Mapping[str, Any]

_ROUNDS = 2  # of solving and of guessing, for one instance
_GUESSES = 8  # in a round
_MOST_UNKNOWNS = 20
_PATIENCE = 3  # failures to solve for a given, beyond its successes, after which it is left alone
_UNSHAPED = ("random", "random")


class Extended(Drawn):
    """Some values that were found earlier, and random ones for the other givens."""

    def __init__(self, sizes: Sizes, random: Random, values: Values) -> None:
        super().__init__(sizes, random)
        self._found = values

    def _new(self, kind: str, name: str, *spaces: Space) -> Any:
        is_known = name in self._found and kind not in ("space", "size")
        return self._found[name] if is_known else super()._new(kind, name, *spaces)


class _Enough(BaseException):
    """A claim has stated all its hypotheses."""


class _Probe(Shaped):
    """An instance that only collects hypotheses. The given that is ``unknown`` has symbols."""

    def __init__(
        self,
        sizes: Sizes,
        random: Random,
        shaped: bool,
        values: Mapping[str, Any] = {},
        unknown: str = "",
    ) -> None:
        super().__init__(sizes, random, (), None if shaped else _UNSHAPED)
        self._found, self._unknown, self.enough = values, unknown, 0
        self.symbols: list[Symbol] = []
        self.remainders: list[Expr] = []  # the last weight of each unknown distribution

    def _assume(self, statement: tuple[Any, ...]) -> None:
        self.hypotheses += goals_in(statement)
        if len(self.hypotheses) == self.enough:
            raise _Enough

    def _new(self, kind: str, name: str, *spaces: Space) -> Any:
        random = self._random
        if name in self._found and name != self._unknown and kind not in ("space", "size"):
            return self._found[name]
        if self._shape or not all(spaces) or self._traits or random.random() < 0.5:
            return super()._new(kind, name, *spaces)
        if kind in KETS:
            weights = families.network(random, spaces[0].labels)
            return KETS[kind](dict(zip(spaces[0], weights, strict=True)), *spaces, spaces[0].axes)
        if kind not in ROWS:
            return super()._new(kind, name, *spaces)
        family = random.choice([families.blocks, families.blocks, families.permutation])
        rows = (dict(zip(spaces[1], row, strict=True)) for row in family(random, *map(len, spaces)))
        return ROWS[kind](dict(zip(spaces[0], rows, strict=True)), spaces[1])

    def _weights(self, kind: str, name: str, count: int) -> list[Any]:
        if next(reversed(self.declared)) != self._unknown:
            return super()._weights(kind, name, count)
        totals_one = kind == "distribution"
        free = [Symbol(f"{name}[{i}]", nonnegative=True) for i in range(count - totals_one)]
        self.symbols += free
        if len(self.symbols) > _MOST_UNKNOWNS:
            raise _Enough
        self.remainders += [1 - sum(free, Rational(0))] * totals_one
        return [*free, *self.remainders[-1:] * totals_one]

    @property
    def is_met(self) -> bool:
        """Whether it has reached the hypotheses, and none is false."""
        with suppress(ZeroDivisionError):
            reached = len(self.hypotheses) >= max(self.enough, 1)
            return reached and all(holds(goal) is not False for goal in self.hypotheses)
        return False


class Builder:
    """Makes instances for a claim with hypotheses. They are only likely to meet them."""

    def __init__(self, run: Callable[[Given], list[Goal]], random: Random) -> None:
        self._run, self._random = run, random
        self._count = 0  # of the hypotheses, once a run has reached the end
        self._failures: dict[str, int] = {}
        self._turn = 0

    def instance(self, sizes: Sizes, zeros: float, largest: int) -> Extended:
        """An instance that starts from random numbers of this style, or from a structured one."""
        self._turn += 1
        for turn in range(self._turn, self._turn + 2 * _ROUNDS):
            if turn % 2:
                probe = _Probe(sizes, self._random, shaped=turn > self._turn + 1)
                probe.restyle(zeros, largest)
                found = self._solved(self._tried(probe))
            else:
                guesses = (self._tried(_Probe(sizes, self._random, True)) for _ in range(_GUESSES))
                found = next((guess.values for guess in guesses if guess.is_met), None)
            if found is not None:
                return Extended(sizes, self._random, found)
        return Extended(sizes, self._random, {})

    def _tried(self, probe: _Probe) -> _Probe:
        probe.enough = self._count
        with suppress(_Enough, Exception, Unsupported):  # the trial of the instance reports these
            self._run(probe)
            self._count = len(probe.hypotheses)
        return probe

    def _solved(self, probe: _Probe) -> Values | None:
        """The values of a probe, with one given after another changed to meet the hypotheses."""
        names = [d.name for d in probe.declared.values() if d.kind in (*KETS, *ROWS, "scalar")]
        for name in self._random.sample(names, len(names)):
            if probe.is_met:
                break
            if self._failures.setdefault(name, 0) < _PATIENCE:
                value = self._value_of(name, probe)
                if value is not None:
                    values = probe.values | {name: value}
                    probe = self._tried(_Probe(probe.sizes, self._random, False, values))
                self._failures[name] += 1 if value is None else -1
        return probe.values if probe.is_met else None

    def _value_of(self, name: str, known: _Probe) -> Any:
        probe = self._tried(_Probe(known.sizes, self._random, False, known.values, name))
        zero, nonnegative = list[Expr](), list(probe.remainders)
        with suppress(ExactProbError):
            for goal in probe.hypotheses:
                found = map(to_sympy, gaps(goal.right, goal.left))
                (nonnegative if goal.relation == AT_MOST else zero).extend(found)
            mentioned = any(e.free_symbols for e in (*zero, *nonnegative[len(probe.remainders) :]))
            point = solution(probe.symbols, zero, nonnegative, self._random) if mentioned else None
            if point is not None and name in probe.values:
                return substituted(probe.values[name], point)
        return None
