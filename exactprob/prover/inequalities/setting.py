"""What is known when the search starts: conditions, hypotheses, and evident signs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from exactprob.prover.algebra.formulas import Formula
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import ZERO
from exactprob.prover.inequalities.gaps import Gap, Known, known_sign
from exactprob.prover.inequalities.signs import evident_facts


def setting_for(algebra: Normaliser, sides: Sequence[Formula], assumed: Iterable[Known]) -> Gap:
    """The gap 0, whose ``other`` gaps know all that is known of some sides."""
    start, known = len(algebra.record), list(assumed)
    signs = (f for f in algebra.facts if not (f.nonzero or f.granted))
    conditions = [
        known_sign("a condition", f) for f in signs if algebra.reduce(f.formula).term.signed
    ]
    if granted := [f for each in known if each.statement.relation != "=" for f in each.facts()]:
        algebra = algebra.assuming(*granted)
    if evident := evident_facts(algebra, sides):
        algebra = algebra.assuming(*evident)
    del algebra.record[start:]
    squares = (known_sign("a sum of terms ≥ 0", fact) for fact in evident if not fact.nonzero)
    return Gap(algebra, ZERO, (*known, *conditions, *squares))
