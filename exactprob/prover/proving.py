"""From a claim to a verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from traceback import walk_tb
from typing import Any

from exactprob.errors import UsageError
from exactprob.prover.abstract.runs import INSPECTED
from exactprob.prover.algebra.formulas import Unsupported
from exactprob.prover.budget import Budget, OutOfTime
from exactprob.prover.claims import AT_MOST, Claim, runner
from exactprob.prover.comparing import UNDEFINED, conditions_in
from exactprob.prover.concrete import concrete_steps
from exactprob.prover.deriving import Derivation
from exactprob.prover.givens import ClaimError
from exactprob.prover.instances import Sizes
from exactprob.prover.quoting import source_of, title_of
from exactprob.prover.trials import Refuted, Trials
from exactprob.prover.verdicts import Step, Verdict

_CROSS_CHECK = (1, 2, (2, 3), (3, 2), 3)  # the sizes at which a proof meets random numbers
_SPARE_SECONDS = 1.0  # for each piece of work that a verdict can do without
_NOT_ABSTRACT = "it uses an operation that does not run on abstract sets"


def prove(claim: Claim, seconds: float = 10) -> Verdict:
    """Prove a claim for all finite sets. Failing that, refute it or check it at small sizes.

    A claim is a function that takes ``given`` and returns two sides.

    >>> from exactprob import flrn
    >>> def scaling(given):
    ...     phi = given.multiset("φ", given.space("X"))
    ...     return flrn(given.scalar("r") * phi), flrn(phi)
    >>> verdict = prove(scaling)
    >>> verdict.status, verdict.conditions
    ('proved', ('Σ_x φ(x) ≠ 0', 'r ≠ 0'))
    """
    attempt = _Attempt(claim, seconds)
    return attempt.concluded(attempt.prove)


def check(claim: Claim, sizes: Iterable[Sizes] = (1, 2, 3), seconds: float = 10) -> Verdict:
    """Check a claim with a symbol for every weight, at some sizes. It is never "proved".

    Each of ``sizes`` is one number for all the sets, a number for each in turn, or a dict by name.

    >>> def total(given):
    ...     omega = given.distribution("ω", given.space("X"))
    ...     return sum(omega[x] for x in omega.outcomes), 1
    >>> check(total, sizes=[2, 5]).sizes
    ({'X': 2}, {'X': 5})
    """
    several = isinstance(sizes, Iterable) and not isinstance(sizes, dict)
    listed: list[Any] = list(sizes) if several else [sizes]
    if not listed or not all(map(_are_sizes, listed)):
        raise UsageError(f"sizes are whole numbers, as in [2, 3] or [(2, 3)], not {sizes!r:.80}")
    attempt = _Attempt(claim, seconds)
    return attempt.concluded(lambda: attempt.check(listed))


def _are_sizes(sizes: Any) -> bool:
    if isinstance(sizes, dict):
        sizes = list(sizes.values())
    each = sizes if isinstance(sizes, (list, tuple)) else [sizes]
    return bool(each) and all(type(size) is int and size >= 0 for size in each)


class _Attempt:
    """The work on one claim."""

    def __init__(self, claim: Claim, seconds: float) -> None:
        if not (isinstance(seconds, (int, float)) and seconds > 0):
            raise UsageError(f"seconds must be a number above 0, not {seconds!r:.80}")
        self._claim, self._run, self._seconds = claim, runner(claim), seconds
        self._trials, self._budget = Trials(self._run), Budget(seconds)

    def concluded(self, decide: Callable[[], Verdict]) -> Verdict:
        try:
            with self._budget.enforced():
                return decide()
        except Refuted as refuted:
            found = self._trials.simplest(refuted.counterexample, self._budget)
            return self._verdict("refuted", counterexample=found)
        except OutOfTime:
            reason = f"The {self._seconds:g} seconds ran out: give more with seconds=."
            return self._verdict("undecided", reason=reason)

    def check(self, sizes: list[Sizes]) -> Verdict:
        trials, budget = self._trials, self._budget
        for size in sizes:
            held = trials.symbolic(size, budget)
            if not held:
                trials.search([size] * 8, budget)
                return self._undecided(held, size)
            if not trials.declared:
                break
        if trials.declared:
            trials.search(sizes, budget, styles=2)
        return self._verdict("checked", sizes=tuple(trials.sizes))

    def prove(self) -> Verdict:
        derivation, obstacle, branches = self._derivation()
        self._trials.declared.update(derivation.given.declared)
        if not obstacle:
            return self._cross_checked(tuple(derivation.conditions), tuple(derivation.steps))
        with self._budget.optional(0.6) as budget:
            self._trials.search(self._trials.mixes(), budget)
        with self._budget.optional(0.2, _SPARE_SECONDS) as budget:
            self._trials.search([*self._trials.mixes()] * 4, budget)
        return self._symbolically(obstacle, branches)

    def _derivation(self) -> tuple[Derivation, str, bool]:
        """A derivation, what stopped it if anything did, and whether the claim's own test did."""
        budget = self._budget.part(0.3)
        derivation = Derivation(budget.check)
        try:
            with budget.enforced():
                derivation.derive(self._run)
        except ClaimError:
            raise
        except OutOfTime:
            return derivation, "the time for it ran out", False
        except (Unsupported, Exception) as error:
            modules = [
                frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)
            ]
            library = any(m.startswith("exactprob.") and ".prover" not in m for m in modules)
            failure = str(error) if isinstance(error, Unsupported) else _NOT_ABSTRACT
            spoiled = derivation.run.spoiled
            return derivation, spoiled or failure, spoiled == INSPECTED and not library
        return derivation, "", False

    def _cross_checked(self, conditions: tuple[Any, ...], steps: tuple[Step, ...]) -> Verdict:
        """A proof stands once the ordinary calculator agrees, and has a value somewhere."""
        trials = self._trials
        with self._budget.optional(0.5) as budget:
            trials.search(_CROSS_CHECK, budget)
            if not trials.passed:
                trials.search(trials.mixes(), budget)
        with self._budget.optional(0.5, _SPARE_SECONDS / 4) as budget:
            if trials.symbolic(2, budget) is False and trials.goals[0].relation != AT_MOST:
                trials.search(trials.mixes(), budget)
        if not (trials.passed or trials.sizes):
            self._budget.check()
            return self._undecided(None)
        return self._verdict("proved", conditions=conditions, steps=steps)

    def _symbolically(self, obstacle: str, branches: bool) -> Verdict:
        trials, held, size = self._trials, None, 0
        for size in range(1, 5 if trials.sized else 2):
            most = _SPARE_SECONDS if size > 2 and trials.sizes else self._seconds
            try:
                with self._budget.part(0.8, most).enforced() as budget:
                    held = trials.symbolic(size, budget)
            except OutOfTime:
                if size <= 2 or not trials.sizes:
                    raise
                break
            if held is None and size > 1 and not (trials.passed or trials.sizes):
                break
            if held is False:
                trials.one_sided()
                return self._undecided(held, size)
        if not trials.sizes:
            return self._undecided(None)
        if not branches and all(given.kind == "scalar" for given in trials.declared.values()):
            return self._about_values()
        reason = f"There is no general proof, since {obstacle}."
        return self._verdict("checked", sizes=tuple(trials.sizes), reason=reason)

    def _about_values(self) -> Verdict:
        """With no set to range over, the comparison of symbolic values is the whole proof."""
        goals = self._trials.goals
        conditions = conditions_in([[goal.left, goal.right] for goal in goals])
        steps = [step for goal in goals for step in concrete_steps(goal)]
        return self._verdict(
            "proved", conditions=tuple(dict.fromkeys(conditions)), steps=tuple(steps)
        )

    def _undecided(self, held: bool | None, size: Sizes | None = None) -> Verdict:
        error = self._trials.error
        where = f" at size {size}" if self._trials.sized and size is not None else ""
        if held is False:
            reason = f"It was not shown with symbolic entries{where}, but no instance refutes it."
        elif isinstance(error, UNDEFINED):
            reason = f"The sides had no value on any instance{where}: {error}"
        else:
            reason = f"The claim raised {type(error).__name__}{where}: {error}"
        return self._verdict("undecided", reason=reason)

    def _verdict(self, status: str, **findings: Any) -> Verdict:
        givens, source = tuple(self._trials.declared.values()), tuple(source_of(self._claim))
        return Verdict(status, title_of(self._claim), givens, source, **findings)
