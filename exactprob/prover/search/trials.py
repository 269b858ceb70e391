"""Running a claim through the ordinary calculator: on symbols, and on numbers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from random import Random
from typing import Any

from sympy import Expr, Rational, Symbol

from exactprob.errors import ExactProbError, SpaceError, TooLargeError, ZeroProbabilityError
from exactprob.prover.abstract.runs import SIGNED
from exactprob.prover.algebra.formulas import Unsupported
from exactprob.prover.budget import Budget
from exactprob.prover.claims.deciding import UNDEFINED, holds, substituted, symbols_in
from exactprob.prover.claims.givens import ClaimError, Declaration
from exactprob.prover.claims.goals import AT_MOST, Claim, Goal, runner
from exactprob.prover.search.instances import Drawn, Instance, Replayed, Sizes, Symbolic, Unmet
from exactprob.prover.search.meeting import Builder
from exactprob.prover.search.rebinding import rebound
from exactprob.prover.search.special_cases import Labelled, Widened
from exactprob.prover.verdicts.results import Counterexample
from exactprob.prover.watching.findings import (
    Findings,
    check_needs,
    has_signed_power,
    symbols_met,
    telling,
)
from exactprob.prover.watching.tracing import Watch

Numbers = Mapping[Symbol, Expr]

_RETRIES = 12
_PROBABILITIES = [Rational(n, d) for d in (2, 3, 5, 7, 11) for n in range(1, d // 2 + 1)]
_NUMBERS = [*map(Rational, (0, 0, 1, 1, 2, 3, 5, -1, -2)), *(1 - p for p in _PROBABILITIES)]


class Refuted(Exception):
    """An instance on which the claim fails was found."""

    def __init__(self, counterexample: Counterexample) -> None:
        super().__init__()
        self.counterexample = counterexample


class Trials:
    """The runs of one claim on instances. Any of them may raise Refuted."""

    def __init__(self, claim: Claim) -> None:
        self._claim, self._run, self.random = claim, runner(claim), Random(0)
        self._watchful: bool | None = None  # whether runs on numbers meet symbols; None at first
        self._may_look = True  # whether the last symbolic instance had symbols and branched
        self.derived = False  # whether a watched run on abstract sets has proved the claim
        self.assumes = False  # whether the claim has a hypothesis
        self._builder = Builder(self._run, self.random)
        self.findings = Findings()
        self.declared: dict[str, Declaration] = {}
        self.goals: list[Goal] = []  # those of the last symbolic instance
        self.generic: list[tuple[Symbolic, list[Expr], set[Symbol]]] = []  # runs that looked
        self.free: set[Symbol] = set()  # the symbols that are no givens
        self.passed = 0  # the numerical instances that were defined, and held
        self.witnessed = False  # whether one of those was plain
        self.smallest = 2  # the branches that are taken on smaller sets do not count
        self.sizes: list[dict[str, int]] = []  # where the claim held with symbolic entries
        self.error: Exception | None = None  # why the latest instance without a value had none

    @property
    def sized(self) -> int:
        """How many sizes the claim has."""
        return sum(given.kind in ("space", "size") for given in self.declared.values())

    def drawn(self, sizes: Sizes, zeros: float, largest: int) -> Instance:
        """A random instance, which is built to meet the hypotheses if there are any."""
        if self.assumes:
            return self._builder.instance(sizes, zeros, largest)
        return Drawn(sizes, self.random, zeros, largest)

    def symbolic(self, sizes: Sizes, budget: Budget) -> bool | None:
        """Whether the claim holds with a symbol for every weight; None if it has no value there."""
        found = None
        for instance in Symbolic.every(sizes):
            budget.check()
            try:
                if not self._shown(instance):
                    return False
                found = instance.sizes
            except ClaimError:
                raise
            except (Exception, Unsupported) as error:
                self._failed(error)
                if not isinstance(error, UNDEFINED):
                    return None
        if found is None:
            return None
        if found not in self.sizes:
            self.sizes.append(found)
        return True

    def _shown(self, instance: Symbolic) -> bool:
        watch = Watch()
        try:
            self.goals = self._goals(instance, None if self._is_known(instance) else watch)
        finally:
            self._may_look = bool(watch.ways and (watch.met or instance.generic))
            signed = has_signed_power(watch)
            self.findings.looked = self.findings.looked or SIGNED * signed
            if self.findings.looked and instance.sizes not in (i.sizes for i, *_ in self.generic):
                self.generic.append((instance, telling(watch), symbols_met(watch)))
        if not all(
            holds(goal) and not (signed and goal.relation == AT_MOST) for goal in self.goals
        ):
            return False
        self._cover(instance, watch, self.goals)
        return True

    def _is_known(self, instance: Symbolic) -> bool:
        """Whether watching it could add nothing to a derivation, or to runs with other choices."""
        settled = self.findings.looked or not self._may_look
        return self.derived or bool(instance.choices and settled and not self.findings.may_branch)

    def attempt(
        self, instance: Instance, pool: Sequence[Expr] = (), at: Numbers | None = None
    ) -> None:
        """Try one instance. Its free symbols are as ``at`` says, or else from a pool of numbers."""
        try:
            self._try(instance, pool, at or {})
        except (ClaimError, Refuted):
            raise
        except (Exception, Unsupported) as error:
            if not (self.error and isinstance(error, (*UNDEFINED, TooLargeError))):
                self._failed(error)
            if isinstance(error, SpaceError):
                self._try_widened(instance)

    def _failed(self, error: BaseException) -> None:
        if isinstance(error, Exception):  # Unsupported comes only from a stand-in left in a cache
            self.error = error

    def simplest(self, found: Counterexample, budget: Budget) -> Counterexample:
        """The shortest of a counterexample and of others with small numbers at its sizes."""
        others = [found]
        with budget.optional(0.5, 0.25):
            for turn in range(_RETRIES):
                sizes = dict(found.sizes)
                if self.assumes and sizes:  # those are sought at few sizes, so try smaller ones
                    sizes = dict(min(others, key=_length).sizes)
                    name = list(sizes)[turn % len(sizes)]
                    sizes[name] -= sizes[name] > 1 and turn < _RETRIES // 2
                try:
                    self.attempt(self.drawn(sizes, turn % 2 / 4, 2))
                except Refuted as refuted:
                    others.append(refuted.counterexample)
        return min(others, key=_length)

    def one_sided(self, sizes: Sizes, budget: Budget) -> None:
        """Refute a claim without a witness, if at generic numbers just one side divides by zero."""
        for instance in Symbolic.every(sizes):
            budget.check()
            try:
                goals = self._run(instance)
            except Exception:  # then neither side is known to have a value
                continue
            with suppress(ExactProbError):
                if all(holds(_at(goal, instance.generic)) for goal in instance.hypotheses):
                    self._one_sided(instance, goals)

    def _one_sided(self, instance: Symbolic, goals: list[Goal]) -> None:
        numbers = instance.generic
        for goal in goals if instance.is_plain and _symbols(goals) <= numbers.keys() else ():
            sides = [_value_at(side, numbers) for side in (goal.left, goal.right)]
            if sum(isinstance(side, ZeroProbabilityError) for side in sides) == 1:
                values = {name: substituted(v, numbers) for name, v in instance.values.items()}
                try:
                    self._run(Replayed(values))
                except ZeroProbabilityError:
                    raise Refuted(Counterexample(values, instance.sizes, *sides)) from None

    def _goals(self, instance: Instance, watch: Watch | None) -> list[Goal]:
        try:
            with watch.watching() if watch else nullcontext():
                return self._run(instance)
        finally:
            if not isinstance(instance, Labelled):  # its givens may be named after its labels
                self.declared = instance.declared | self.declared
            self.assumes |= instance.assumes
            if watch:
                self.findings.note(watch)

    def _cover(self, instance: Instance, watch: Watch, goals: list[Goal]) -> None:
        if instance.smallest >= self.smallest:
            self.findings.cover(watch, goals)

    def _try(self, instance: Instance, pool: Sequence[Expr], at: Numbers) -> None:
        watch, run = Watch(), self._run
        watched = self._watchful is not False or (self.findings.may_branch and not self.derived)
        try:
            goals = self._goals(instance, watch if watched else None)
        except TypeError:  # perhaps from `r > 17`, which has an answer once r is a number
            if not watch.looked:
                raise
            goals = []
        self._watchful = bool(self._watchful or watch.met)
        if not watched and _symbols(goals):
            self._watchful = True
            return
        self.free |= (free := symbols_met(watch) | _symbols(goals))
        numbers = {s: at[s] if s in at else self._number(s, pool) for s in sorted(free, key=str)}
        assumed = instance.hypotheses
        if watch.looked:  # then the numbers have to go in before the run, and not after it
            run, watch = runner(rebound(self._claim, numbers)), Watch()
            with watch.watching():
                goals = run(replayed := Replayed(instance.values))
            assumed = replayed.hypotheses
            if watch.met or _symbols(goals):
                return
        elif numbers:
            check_needs(watch, numbers)
        if not all(holds(_at(hypothesis, numbers)) for hypothesis in assumed):
            raise Unmet("a hypothesis is not met")
        verdicts = [holds(_at(goal, numbers)) for goal in goals]
        if False in verdicts:
            again = _at(run(Replayed(instance.values))[verdicts.index(False)], numbers)
            if holds(again) is False:
                values = instance.values | {symbol.name: n for symbol, n in numbers.items()}
                raise Refuted(Counterexample(values, instance.sizes, again.left, again.right))
        elif all(verdicts):
            self.passed += 1
            plain = instance.is_plain and all(n or s.is_zero for s, n in numbers.items())
            self.witnessed |= instance.smallest > 1 if assumed else plain  # they may force zeros
            self._cover(instance, watch, goals)

    def _try_widened(self, instance: Instance) -> None:
        """``point(x)[y]`` is an error, to catch a mistyped label. As a weight it is 0."""
        with suppress(ExactProbError, LookupError):
            for goal in [] if self.free else self._run(Widened(instance.values)):
                if holds(goal) is False:
                    found = Counterexample(instance.values, instance.sizes, goal.left, goal.right)
                    raise Refuted(found)

    def _number(self, symbol: Symbol, pool: Sequence[Expr]) -> Expr:
        """A value within the symbol's assumptions: at first a probability, and later any."""
        usual = _PROBABILITIES if self.random.random() < 1 / (1 + self.passed / 8) else _NUMBERS
        allowed = ([n for n in each if fits(n, symbol)] for each in (pool, usual, _NUMBERS))
        return self.random.choice(next(filter(None, allowed), []))


def _length(counterexample: Counterexample) -> int:
    return len(repr(counterexample))


def _symbols(goals: Iterable[Goal]) -> set[Symbol]:
    return symbols_in([[goal.left, goal.right] for goal in goals])


def _value_at(side: Any, numbers: Numbers) -> Any:
    try:
        return substituted(side, numbers)
    except ZeroProbabilityError:
        return ZeroProbabilityError("undefined, since it divides by zero")


def fits(number: Expr, symbol: Symbol) -> bool:
    """Whether a number is within a symbol's assumptions."""
    return all(getattr(number, f"is_{fact}") is true for fact, true in symbol.assumptions0.items())


def _at(goal: Goal, numbers: Numbers) -> Goal:
    if not numbers:
        return goal
    return Goal(substituted(goal.left, numbers), goal.relation, substituted(goal.right, numbers))
