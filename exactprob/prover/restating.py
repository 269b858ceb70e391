"""Other ways to write two sides, by a hypothesis that says what some given is equal to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactprob.prover.algebra.formulas import Formula, Op
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.induction.substitution import moved, replaced, tables_in


def restatements(
    hypotheses: Sequence[Hypothesis], left: Formula, right: Formula
) -> Iterator[tuple[Formula, Formula]]:
    """Two sides with a given written out in one of them, or in both."""
    for variables, a, relation, b, premises in hypotheses:
        for given, value in ((a, b), (b, a)) if relation == "=" and not premises else ():
            if given.op is Op.ENTRY and sorted(given.indices) == sorted(variables):
                lefts, rights = (_spellings(side, given, value) for side in (left, right))
                yield from [(x, y) for y in rights for x in lefts][1:]


def _spellings(side: Formula, given: Formula, value: Formula) -> list[Formula]:
    if given.data not in tables_in(side):
        return [side]
    return [
        side,
        replaced(
            side, lambda table, x: moved(value, given.indices, x) if table == given.data else None
        ),
    ]
