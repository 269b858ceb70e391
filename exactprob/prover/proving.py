"""From a claim to a verdict."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from exactprob.errors import UsageError
from exactprob.progress import waiting
from exactprob.prover import certifying
from exactprob.prover.abstract.culprits import culprit
from exactprob.prover.algebra.formulas import Unsupported
from exactprob.prover.budget import Budget, OutOfTime
from exactprob.prover.claims.deciding import UNDEFINED, conditions_in
from exactprob.prover.claims.givens import ClaimError
from exactprob.prover.claims.goals import Claim, runner
from exactprob.prover.deriving import Derivation, concrete_steps
from exactprob.prover.inequalities.theorems import Theorem
from exactprob.prover.search.instances import Sizes, Unmet
from exactprob.prover.search.strategies import Search
from exactprob.prover.search.trials import Refuted, Trials
from exactprob.prover.verdicts.expressions import Assertion
from exactprob.prover.verdicts.quoting import source_of, title_of
from exactprob.prover.verdicts.results import Verdict

_CROSS_CHECK = (1, 2, (2, 3), (3, 2), 3)  # the sizes at which a proof meets random numbers
_PLAIN = (2, 3, (2, 3), (3, 2), 4)  # the sizes at which a witness or a special case is sought
_SPARE_SECONDS = 1.0  # for each piece of work that a verdict can do without
_NOT_ABSTRACT = "it uses an operation that does not run on abstract sets"
_FAULT = "The prover also derived this claim. That is a fault in the prover: please report it."


def prove(
    claim: Claim, seconds: float = 10, *, using: Iterable[Claim] = (), certify: bool = False
) -> Verdict:
    """Prove a claim for all finite sets. Failing that, refute it or check it at small sizes.

    A claim is a function that takes ``given`` and returns two sides. ``using`` lists other
    claims, which are proved first, each with those before it, and then serve as lemmas.
    With ``certify``, Coq checks the proof, which sets the verdict's ``certified``.

    >>> from exactprob import flrn
    >>> def scaling(given):
    ...     phi = given.multiset("φ", given.space("X"))
    ...     return flrn(given.scalar("r") * phi), flrn(phi)
    >>> verdict = prove(scaling)
    >>> verdict.status, verdict.conditions
    ('proved', ('‖φ‖ ≠ 0', 'r ≠ 0'))
    """
    if isinstance(using, str) or not isinstance(using, Iterable):
        raise UsageError("using is a list of claims, as in prove(claim, using=[other_claim])")
    attempt = _Attempt(claim, seconds)
    verdict = attempt.concluded(lambda: attempt.prove_using(using))
    return certifying.certify([verdict])[0] if certify else verdict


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


def _each(sizes: Any) -> list[Any]:
    if isinstance(sizes, dict):
        return list(sizes.values())
    return list(sizes) if isinstance(sizes, (list, tuple)) else [sizes]


def _are_sizes(sizes: Any) -> bool:
    return bool(_each(sizes)) and all(type(size) is int and size >= 0 for size in _each(sizes))


def _no_proof(obstacle: str, where: str = "") -> str:
    return f"There is no general proof, since {obstacle}. {where}".strip()


class _Attempt:
    """The work on one claim."""

    def __init__(self, claim: Claim, seconds: float) -> None:
        if not (isinstance(seconds, (int, float)) and seconds > 0):
            raise UsageError(f"seconds must be a number above 0, not {seconds!r:.80}")
        self._claim, self._seconds, self._budget = claim, seconds, Budget(seconds)
        self._trials = Trials(claim)
        self._search = Search(self._trials)
        self._doubted = self._tried = False  # whether the cross-check has begun, and has ended
        self._obstacle = ""  # why there is no general proof of a claim about sets
        self._abstract: Derivation | None = None  # the run that gives the claim's term
        self._lemmas: list[Theorem] = []
        self._theorem: Callable[[str], Theorem] | None = None  # once the claim is derived

    @waiting("proving")
    def concluded(self, decide: Callable[[], Verdict]) -> Verdict:
        try:
            with self._budget.enforced(), warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)  # those are about random instances
                return decide()
        except Refuted as refuted:
            found = self._trials.simplest(refuted.counterexample, self._budget)
            sides = refuted.counterexample.left, refuted.counterexample.right
            infinite = any(getattr(side, "is_infinite", False) for side in sides)
            reason = _FAULT if self._trials.derived and not infinite else ""  # a listed condition
            return self._verdict("refuted", counterexample=found, reason=reason)
        except OutOfTime:
            reason = f"The {self._seconds:g} seconds ran out: give more with seconds=."
            return self._verdict("undecided", reason=reason)

    def check(self, sizes: list[Sizes]) -> Verdict:
        trials, search, budget = self._trials, self._search, self._budget
        plain = [size for size in sizes if min(_each(size)) > 1]
        trials.smallest = min(2, max(min(_each(size)) for size in sizes))
        for size in sizes:
            held = trials.symbolic(size, budget)
            if not held:
                search.at_random([size] * 8, budget)
                self._special_cases([size])
                self._has_witness(plain)
                return self._undecided(held, size)
            if not trials.declared:
                break
        search.at_random(sizes, budget, styles=2)
        with budget.optional(0.3, _SPARE_SECONDS / 4) as spare:
            search.labelled((plain or sizes)[:1], spare)
        if trials.findings.looked:
            self._special_cases(plain or sizes, thorough=trials.findings.may_branch)
        return self._checked("") if self._has_witness(plain) else self._unwitnessed()

    def prove_using(self, lemmas: Iterable[Claim]) -> Verdict:
        for lemma in lemmas:
            first = _Attempt(lemma, self._seconds)
            first._lemmas, first._budget = self._lemmas, self._budget
            verdict = first.concluded(first.prove)
            if verdict.status != "proved":
                reason = f"Its lemma “{verdict.title}” is {verdict.status}, and not proved."
                return self._verdict("undecided", reason=reason)
            if first._theorem:
                self._lemmas.append(first._theorem(f"the lemma “{verdict.title.rstrip('.')}”"))
        return self.prove()

    def prove(self) -> Verdict:
        derivation, obstacle = self._derivation()
        trials, search = self._trials, self._search
        trials.declared.update(derivation.given.declared)
        trials.assumes |= derivation.given.assumes
        trials.findings.constants |= derivation.watch.constants
        self._obstacle = obstacle if trials.sized else ""
        if not obstacle:
            self._theorem = derivation.theorem
            if not (trials.declared or derivation.is_algebraic or self._lemmas):
                # A derivative needs no lemma, and so can prove the one that the table starts from.
                with self._budget.optional(0.3, _SPARE_SECONDS) as budget:
                    if trials.symbolic(1, budget) and not trials.findings.looked:
                        return self._about_values()
            return self._cross_checked(derivation)
        with self._budget.optional(0.6) as budget:
            search.at_random(search.mixes(), budget)
        with self._budget.optional(0.2, _SPARE_SECONDS) as budget:
            search.labelled((1, 1, 2, 2, 3), budget)
        with self._budget.optional(0.2, _SPARE_SECONDS) as budget:
            search.at_random([*search.mixes()] * 4, budget)
        if self._has_witness(_PLAIN):
            return self._symbolically(obstacle)
        self._special_cases(_PLAIN)
        return self._unwitnessed()

    def _derivation(self) -> tuple[Derivation, str]:
        """A derivation, and what stopped it if anything did."""
        budget = self._budget.part(0.5)
        self._abstract = derivation = Derivation(budget.check, self._lemmas, self._doubt)
        try:
            with budget.enforced():
                derivation.derive(runner(self._claim))
        except (ClaimError, Refuted):
            raise
        except OutOfTime:
            return derivation, _no_proof("its time ran out", "Give more with seconds=.")
        except (Unsupported, Exception) as error:
            failure = str(error) if isinstance(error, Unsupported) else _NOT_ABSTRACT
            if derivation.run.spoiled:
                return derivation, _no_proof(derivation.run.spoiled, derivation.run.culprit)
            return derivation, _no_proof(failure, culprit(error) or derivation.watch.culprit)
        return derivation, ""

    def _doubt(self) -> None:
        """Try random numbers, once. A search for a proof of a false claim takes far longer."""
        if not self._doubted:
            self._doubted = True
            with self._budget.optional(0.1) as budget:
                self._search.at_random(_CROSS_CHECK, budget)
                self._tried = True

    def _cross_checked(self, derivation: Derivation) -> Verdict:
        """A proof stands once it has a witness, and the ordinary calculator agrees."""
        trials, search = self._trials, self._search
        trials.derived = True
        with self._budget.optional(0.5) as budget:
            search.at_random(() if self._tried else _CROSS_CHECK, budget)
        with self._budget.optional(0.5, _SPARE_SECONDS / 4) as budget:
            confirmable = derivation.is_algebraic and not trials.assumes
            if confirmable and trials.symbolic(2, budget) is False:
                search.at_random(search.mixes(), budget)
        if not self._has_witness(_PLAIN):
            return self._unwitnessed()
        conditions, steps = tuple(derivation.conditions), tuple(derivation.steps)
        return self._verdict(
            "proved", conditions=conditions, steps=steps, record=tuple(derivation.record)
        )

    def _has_witness(self, sizes: Sequence[Sizes]) -> bool:
        """Whether some plain instance has a value. If not, a side without one refutes the claim."""
        trials = self._trials
        if not sizes:  # only sets of one member were asked about
            return bool(trials.passed)
        if self._search.witness(sizes, self._budget):
            return True
        trials.derived = False  # a derivation says nothing where a side has no value
        trials.one_sided(sizes[0], self._budget)
        return False

    def _unwitnessed(self) -> Verdict:
        trials = self._trials
        if trials.free and trials.findings.looked:
            reason = (
                f"One run with symbols is no proof, since {trials.findings.looked}. "
                "Ask for each symbol with given.scalar, so that numbers can be tried."
            )
        elif trials.assumes and (trials.passed or isinstance(trials.error, Unmet)):
            reason = "No instance was found that meets its hypotheses and gives both sides a value"
            reason += " on sets of two members or more." if trials.passed else "."
        elif trials.passed:
            reason = (
                "The sides had a value only where a set has one member, a given has a zero "
                f"or two elements are the same. Elsewhere: {trials.error}"
            )
        else:
            return self._undecided(None)
        return self._verdict("undecided", reason=reason)

    def _special_cases(self, sizes: Sequence[Sizes], thorough: bool = True) -> None:
        sizes = sizes if self._trials.sized and thorough else sizes[:1]
        seconds = _SPARE_SECONDS * (2 if thorough else 0.1)
        with self._budget.optional(0.4, seconds) as budget:
            self._search.at_roots(budget)
        with self._budget.optional(0.5, seconds) as budget:
            self._search.shaped(sizes, budget, thorough)

    def _symbolically(self, obstacle: str) -> Verdict:
        trials, held, size = self._trials, None, 0
        for size in range(1, 5 if trials.sized else 2):
            most = _SPARE_SECONDS if size > 2 and trials.sizes else self._seconds
            try:
                with self._budget.part(0.5, most).enforced() as budget:
                    held = trials.symbolic(size, budget)
            except OutOfTime:
                if size <= 2 or not trials.sizes:
                    self._special_cases(_PLAIN)
                    raise
                break
            if held is False:
                break
        only_scalars = all(given.kind == "scalar" for given in trials.declared.values())
        if held and only_scalars and not trials.findings.looked:
            return self._about_values()
        self._special_cases(_PLAIN)
        with self._budget.optional(0.2, _SPARE_SECONDS) as budget:
            self._search.at_random(self._search.named_sizes(), budget, styles=2)
        if held is False or not any(min(s.values(), default=2) > 1 for s in trials.sizes):
            return self._undecided(held, size)
        return self._checked("" if only_scalars else obstacle)

    def _about_values(self) -> Verdict:
        """With no set to range over, and no look at a symbol, one comparison is the whole proof."""
        goals = self._trials.goals
        conditions = conditions_in([[goal.left, goal.right] for goal in goals])
        steps = [step for goal in goals for step in concrete_steps(goal)]
        return self._verdict(
            "proved", conditions=tuple(dict.fromkeys(conditions)), steps=tuple(steps)
        )

    def _checked(self, reason: str) -> Verdict:
        trials = self._trials
        line = trials.findings.one_way() if trials.declared or trials.free else None
        if line is not None:
            reason = (
                f"The test on line {line} of the claim went the same way on every instance, so "
                "part of the claim was never tried. Build the givens so that its hypothesis holds."
            )
            return self._verdict("undecided", reason=reason)
        if looked := trials.findings.looked:
            reason += f" Symbols cover only the generic case, since {looked}."
            reason += " Special cases were tried with numbers."
        return self._verdict("checked", sizes=tuple(trials.sizes), reason=reason.strip())

    def _undecided(self, held: bool | None, size: Sizes | None = None) -> Verdict:
        error = self._trials.error
        where = f" at size {size}" if self._trials.sized and size is not None else ""
        if held is False or error is None:
            reason = f"It was not shown with symbols{where}, nor refuted by the instances tried."
        elif isinstance(error, UNDEFINED):
            reason = f"The sides had no value on any instance{where}: {error}"
        else:
            reason = f"The claim raised {type(error).__name__}{where}: {str(error).rstrip('.')}."
            self._obstacle = self._obstacle.removeprefix(_no_proof(_NOT_ABSTRACT)).strip()
        return self._verdict("undecided", reason=reason)

    def _assertion(self) -> Assertion | None:
        if self._abstract is None and self._trials.declared:
            with Budget(_SPARE_SECONDS).optional(1) as budget, suppress(Unsupported, Exception):
                self._abstract, run = Derivation(budget.check), runner(self._claim)
                with self._abstract.watch.watching():
                    run(self._abstract.given)
        return self._abstract.assertion() if self._abstract else None

    def _verdict(self, status: str, **findings: Any) -> Verdict:
        if status == "undecided":
            findings["reason"] = f"{findings['reason']} {self._obstacle}".strip()
        claim, givens, term = self._claim, tuple(self._trials.declared.values()), self._assertion()
        source = () if term else tuple(source_of(claim))
        if status == "proved" and self._theorem and self._abstract:
            findings["_export"] = certifying.Export(self._abstract)
        findings |= {"term": term, "name": getattr(claim, "__name__", "")}
        return Verdict(status, title_of(claim), givens, source, **findings)
