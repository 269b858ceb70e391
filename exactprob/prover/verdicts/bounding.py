"""The steps of a proof that a gap is not negative, as a reader gets them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactprob.display.views import Tex
from exactprob.prover.algebra.formulas import Formula
from exactprob.prover.algebra.record import Piece, as_formula
from exactprob.prover.inequalities.gaps import Bound, Gap
from exactprob.prover.inequalities.search import Use
from exactprob.prover.verdicts.formula_text import Names, Writer
from exactprob.prover.verdicts.naming import AND, words
from exactprob.prover.verdicts.results import Step, Written

_ZERO = Tex("0")
_BOUND, _SIGN = Tex(r"%s\colon %s \leq %s", "%s: %s ≤ %s"), Tex(r"%s \geq 0%s", "%s ≥ 0%s")
_SINCE, _WHERE = Tex(r"%s\text{, since }%s", "%s, since %s"), Tex(r"\text{ where }%s", " where %s")


def bounding_steps(name: Tex, uses: Sequence[Use], writer: Writer, names: Names) -> Iterator[Step]:
    """A chain for each gap, from the first, which has a name. It ends in 0 or in other gaps."""
    texts: dict[Gap, Tex] = {}

    def naming(formula: Formula, known: Names) -> Names:
        new = sorted(i for i in formula.free if not (i.function or i.name or i in known))
        return writer.naming(new, known)

    def write(piece: Piece, known: Names) -> Tex:
        return writer.formula(formula := as_formula(piece), naming(formula, known))

    def case(gap: Gap) -> Tex:
        """What a gap assumes beyond the first, in words that can end a sentence."""
        more = gap.algebra.facts[len(uses[0].gap.algebra.facts) :]
        said = [writer.fact(fact, naming(fact.formula, names), False) for fact in more]
        return _WHERE.filled(AND.join(said)) if said else Tex("")

    def step(gap: Gap, relation: str, right: Tex, reason: Tex) -> Step:
        why = Written.of(Tex("%s%s").filled(reason, case(gap)))
        return Step(Written.of(texts[gap]), relation, Written.of(right), why)

    evident = {use.gap for use in uses if not (use.left or isinstance(use.how, Bound))}
    needed: set[Gap] = set()  # those that a reason has already stated, and that need no more
    for label, gap, how, left, *_ in uses:
        for each in (each for each in (gap, *left) if each not in texts):
            names = naming(as_formula(each.term), names)
            texts[each] = write(each.term, names)
        if gap is uses[0].gap and str(name) != str(texts[gap]):
            yield Step(Written.of(name), "=", Written.of(texts[gap]), "by the above")
        if isinstance(how, Bound):
            inner = writer.naming((v for v in how.bound if v not in names), names)
            lesser, greater = (write(side, inner) for side in (how.lesser, how.greater))
            yield step(gap, "≥", texts[left[0]], _BOUND.filled(words(label), lesser, greater))
        elif left:
            plain = [each for each in left if each in evident]
            cases = (Tex("") if case(each) == case(gap) else case(each) for each in plain)
            signs = [_SIGN.filled(texts[each], c) for each, c in zip(plain, cases, strict=True)]
            reason = words(label + ", and what follows" * (len(plain) < len(left)))
            needed.update(plain)
            yield step(gap, "≥", _ZERO, _SINCE.filled(reason, AND.join(signs)) if signs else reason)
        elif gap.term.coefficient and gap not in needed:
            yield step(gap, "≥", _ZERO, words(label))
