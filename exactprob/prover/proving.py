"""From a claim to a verdict."""

from __future__ import annotations

from collections.abc import Iterable

from exactprob.prover.budget import Budget, OutOfTime
from exactprob.prover.claims import Claim, runner, title_of
from exactprob.prover.instances import Sizes
from exactprob.prover.trials import Refuted, Trials
from exactprob.prover.verdicts import Verdict


def prove(claim: Claim, seconds: float = 10) -> Verdict:
    """Prove a claim for all finite sets, or else check or refute it."""
    return check(claim, (1, 2, 3), seconds)


def check(claim: Claim, sizes: Iterable[Sizes] = (1, 2, 3), seconds: float = 10) -> Verdict:
    """Check a claim with symbolic entries at some sizes."""
    trials, title, sizes = Trials(runner(claim)), title_of(claim), list(sizes)
    try:
        with Budget(seconds).enforced() as budget:
            for size in sizes:
                if not trials.symbolic(size, budget):
                    trials.search([size] * 8, budget)
                    return Verdict("undecided", title, reason=f"at size {size}: {trials.error!r}")
    except Refuted as refuted:
        return Verdict("refuted", title, counterexample=refuted.counterexample)
    except OutOfTime:
        return Verdict("undecided", title, reason="the time ran out")
    return Verdict("checked", title, tuple(trials.sizes))
