"""What holds of each term of a sequence, as the cases of an induction on the round.

Each function takes a stage for the first term, and one for the step from the term of a place.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from exactprob.prover.algebra.formulas import ONE, Formula
from exactprob.prover.certificates.replay.replaying import Replay
from exactprob.prover.certificates.replay.sums import over
from exactprob.prover.certificates.script import Proof, call, chain
from exactprob.prover.induction.recurrences import Place

if TYPE_CHECKING:
    from exactprob.prover.certificates.induction.stages import Stage


class Invariant(NamedTuple):
    """A ``claim`` about a term, with its proofs for the first and, as a function, for the next."""

    claim: str
    base: Proof
    step: Proof


def of_its_kind(first: Stage, stage: Stage, place: Place) -> Invariant:
    """No weight is negative, and the rows total 1 if the calculator has them do so."""
    script, x, later = stage.script, stage.indices(place), place._replace(steps=place.steps + 1)
    table = (entry := stage.entry(place, x)).data
    rows, columns = x[: table.inputs], x[table.inputs :]
    sign = script.for_all(x, f"0 <= {script.show(entry)}")
    total = script.for_all(rows, f"{script.show(over(columns, entry))} = 1")
    claim = f"{sign} /\\ {total if table.totals_one else 'True'}"

    def shown(replay: Replay, weight: Formula) -> Proof:
        is_one = "I"
        if table.totals_one:
            is_one = script.filled(replay.equal(over(columns, weight), ONE), ONE)
            is_one = script.function(rows, is_one)
        return call("conj", script.function(x, replay.nonnegative(weight)), is_one)

    h, assumed, facts = script.suppose(claim), stage.known().assumed.given, stage.run.facts
    stage.knowing(table, lambda: h)
    stage.has([table])
    more = list(stage.conditions(later))
    replay = stage.replay([*facts, *(each.fact for each in more)], [*assumed, *more])
    base = shown(first.replay(facts, assumed), first.first(place, x))
    return Invariant(claim, base, script.function([h], shown(replay, stage.step(later, x))))


def like_its_twin(first: Stage, stage: Stage, place: Place) -> Invariant:
    """It is equal to the term of the same sequence as that is written a second time."""
    script, x = stage.script, stage.indices(place)
    pair = place._replace(recurrence=stage.sequences.twins[place.recurrence]), place
    own, twin = (stage.entry(each, x) for each in pair)
    h = script.suppose(claim := script.for_all(x, f"{script.show(twin)} = {script.show(own)}"))
    a, b = (first.first(each, x) for each in pair)
    base = script.filled(first.replay((), ()).equal(b, a), a)
    a, b = (stage.step(each._replace(steps=each.steps + 1), x) for each in pair)
    b, put = stage.changed(stage.giving(twin, own, call(h, *map(script.index, x))), b)
    step = script.filled(chain(put, stage.replay((), ()).equal(b, a)), a)
    return Invariant(claim, script.function(x, base), script.function([h, *x], step))
