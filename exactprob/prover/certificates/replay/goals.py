"""Proofs that two sides are "=" or "≤"."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from exactprob.prover.algebra.equations import Argument
from exactprob.prover.algebra.formulas import Fact, Formula
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.certificates.replay.assumptions import Assumption, proved
from exactprob.prover.certificates.replay.hypotheses import Hypotheses, argued
from exactprob.prover.certificates.replay.inequalities import shown_nonnegative
from exactprob.prover.certificates.replay.replaying import Replay
from exactprob.prover.certificates.script import (
    Proof,
    Script,
    Shown,
    backwards,
    call,
    carried,
    chain,
)
from exactprob.prover.certificates.spelling import spelled, subtract, written
from exactprob.prover.inequalities.search import Use


def relating(script: Script, sides: Sequence[Formula], relation: str) -> str:
    """The statement of a relation."""
    return (" = " if relation == "=" else " <= ").join(map(script.show, sides))


def transported(
    replay: Replay, sides: Sequence[Formula], others: Sequence[Formula], relation: str, proof: Proof
) -> Proof:
    """A relation between two sides, from that between two others with the same normal forms."""
    left, right = map(replay.equal, sides, others)
    return between(replay.script, others, relation, left, proof, right)


def between(
    script: Script,
    others: Sequence[Formula],
    relation: str,
    left: Proof,
    proof: Proof,
    right: Proof,
) -> Proof:
    """The same, given that the ``left`` and the ``right`` side are equal to the others."""
    if relation == "=":
        return chain(left, proof, backwards(right))
    return call("le_eq", *map(script.filled, (left, right), others), proof)


def concluded(
    replay: Replay,
    known: Hypotheses,
    sides: Sequence[Formula],
    argument: Argument | None,
    bounds: Sequence[Sequence[Use]],
) -> Proof:
    """left ≤ right by one list of bounds. Otherwise the sides are equal."""
    left, right = sides
    if argument:
        replay, own = replay.assuming(argument.facts), [written(side) for side in argument.sides]
        return transported(replay, sides, own, "=", argued(replay, known, argument))
    if not bounds:
        return replay.script.filled(replay.equal(left, right), left)
    gaps = zip((subtract(right, left), subtract(left, right)), bounds, strict=False)
    below = [call("gap_le", shown_nonnegative(replay, known, *pair)) for pair in gaps]
    return call("Rle_antisym _ _", *below) if below[1:] else below[0]


def under_premises(
    replay: Replay, hypothesis: Hypothesis, proof: Callable[[Replay], Proof]
) -> Proof:
    """A hypothesis as a function, from its proof by a replay that assumes its premises."""
    script, (x, left, relation, right, premises) = replay.script, hypothesis
    inner, supposed = replay.supposing([Fact(spelled(premise)) for premise in premises])
    statement = relating(script, (spelled(left), spelled(right)), relation)
    return script.function([*x, *supposed], script.step(statement, proof(inner)))


def following(
    replay: Replay, fact: Fact, change: Callable[[Formula], Shown] = lambda f: (f, "")
) -> Proof:
    """A fact as a function, by its normal form. Its formulas may first give way to equal ones."""
    script, ((formula, equation), *premises) = (
        replay.script,
        map(change, (fact.formula, *fact.premises)),
    )

    def proof(*supposed: Proof) -> Proof:
        known = [
            Assumption(Fact(premise), partial(carried, "ne_eq", backwards(p), h))
            for (premise, p), h in zip(premises, supposed, strict=True)
        ]
        inner = replay.assuming([*replay.algebra.facts, *(each.fact for each in known)], *known)
        if not fact.nonzero:
            return carried("ge0_eq", equation, inner.nonnegative(formula))
        term, same = inner.then(equation, formula)
        return carried("ne_eq", same, inner.nonzero(written(term)))

    return proved(script, fact, proof).proof()
