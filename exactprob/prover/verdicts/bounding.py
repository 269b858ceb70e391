"""The steps of a proof that a gap is not negative, as a reader gets them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactprob.display.views import Tex
from exactprob.prover.algebra.formulas import Formula
from exactprob.prover.algebra.record import Piece, as_formula
from exactprob.prover.inequalities.gaps import Bound, Gap
from exactprob.prover.inequalities.search import Use
from exactprob.prover.verdicts.formula_text import Names, Writer
from exactprob.prover.verdicts.results import Step, Written

_ZERO = Tex("0")


def bounding_steps(name: Tex, uses: Sequence[Use], writer: Writer, names: Names) -> Iterator[Step]:
    """A chain for each gap, from the first, which has a name. It ends in 0 or in other gaps."""
    texts: dict[Gap, Tex] = {}

    def naming(formula: Formula, known: Names) -> Names:
        new = sorted(i for i in formula.free if not (i.function or i.name or i in known))
        return writer.naming(new, known)

    def write(piece: Piece, known: Names) -> Tex:
        return writer.formula(formula := as_formula(piece), naming(formula, known))

    def step(gap: Gap, relation: str, right: Tex, reason: str) -> Step:
        return Step(Written.of(texts[gap]), relation, Written.of(right), reason)

    for label, gap, how, left, _ in uses:
        for each in (each for each in (gap, *left) if each not in texts):
            names = naming(as_formula(each.term), names)
            texts[each] = write(each.term, names)
        if gap is uses[0].gap:
            yield Step(Written.of(name), "=", Written.of(texts[gap]), "collecting like terms")
        if isinstance(how, Bound):
            inner = writer.naming((v for v in how.bound if v not in names), names)
            lesser, greater = (write(side, inner) for side in (how.lesser, how.greater))
            yield step(gap, "≥", texts[left[0]], f"{label}: {lesser} ≤ {greater}")
        elif left:
            needed = " and ".join(f"{texts[each]} ≥ 0" for each in left)
            yield step(gap, "≥", _ZERO, f"{label}, since {needed}")
        elif gap.term.coefficient:
            yield step(gap, "≥", _ZERO, label)
