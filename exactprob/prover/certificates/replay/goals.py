"""Proofs that two sides are "=" or "≤"."""

from __future__ import annotations

from collections.abc import Sequence

from exactprob.prover.algebra.equations import Argument
from exactprob.prover.algebra.formulas import Formula
from exactprob.prover.certificates.replay.hypotheses import Hypotheses, argued
from exactprob.prover.certificates.replay.inequalities import shown_nonnegative
from exactprob.prover.certificates.replay.replaying import Replay
from exactprob.prover.certificates.script import Proof, Script, backwards, call, chain
from exactprob.prover.certificates.spelling import subtract, written
from exactprob.prover.inequalities.search import Use


def relating(script: Script, sides: Sequence[Formula], relation: str) -> str:
    """The statement of a relation."""
    return (" = " if relation == "=" else " <= ").join(map(script.show, sides))


def transported(
    replay: Replay, sides: Sequence[Formula], others: Sequence[Formula], relation: str, proof: Proof
) -> Proof:
    """A relation between two sides, from that between two others with the same normal forms."""
    left, right = map(replay.equal, sides, others)
    if relation == "=":
        return chain(left, proof, backwards(right))
    return call("le_eq", *map(replay.script.filled, (left, right), sides), proof)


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
