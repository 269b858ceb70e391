"""The lines of a proof from hypotheses: the equations that it draws on, and each use of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.consequences import ASSUMED, Equation, terms_of
from exactprob.prover.algebra.equations import Argument
from exactprob.prover.algebra.formulas import Formula
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.record import Rewrite
from exactprob.prover.algebra.terms import Term, formula_of

_SUPPORTS = "cancelling what the hypotheses show is not zero"


class Line(NamedTuple):
    """A relation that holds for all values of the variables, and why."""

    variables: Indices
    left: Formula
    relation: str
    right: Formula
    reason: str

    def rewrite(self, argument: Argument) -> Rewrite:
        """This line of an argument, for the record of a proof."""
        return Rewrite(self.reason, self.left, self.relation, self.right, assumed=argument.facts)


def lines_in(argument: Argument, *sides: Term) -> Iterator[Line]:
    """Each equation once, under a number, before its first use."""
    numbers: dict[int, str] = {}

    def stated(source: Equation | Hypothesis) -> Iterator[Line]:
        if _key(source) in numbers:
            return
        if isinstance(source, Hypothesis):
            where = [formulas.nonzero(premise) for premise in source.premises]
            left, right = (formulas.times(*where, side) for side in (source.left, source.right))
            line = Line(source.variables, left, source.relation, right, ASSUMED)
        else:
            reason = source.reason
            if reason != ASSUMED:
                yield from stated(source.source)
                reason = f"from {numbers[_key(source.source)]}, {reason}"
            terms = terms_of(source.polynomial)
            left = _sum([term for term in terms if term.coefficient > 0])
            right = _sum([term.scaled(-1) for term in terms if term.coefficient < 0])
            line = Line(source.variables, left, "=", right, reason)
        numbers[_key(source)] = f"(E{len(numbers) + 1})"
        yield line._replace(reason=f"{numbers[_key(source)]}: {line.reason}")

    for old, new in zip(sides, argument.sides, strict=True):
        if old != new:
            yield Line((), formula_of(old), "=", formula_of(new), _SUPPORTS)
    for before, after, equation, _ in argument.uses:
        yield from stated(equation)
        yield Line((), formula_of(before), "=", _sum(after), f"by {numbers[_key(equation)]}")


def _key(source: Equation | Hypothesis) -> int:
    """A hypothesis and its normal form have one number."""
    return id(
        source.source if isinstance(source, Equation) and source.reason == ASSUMED else source
    )


def _sum(terms: list[Term]) -> Formula:
    parts = [formula_of(term) for term in terms] or [formulas.ZERO]
    return parts[0] if len(parts) == 1 else formulas.plus(*parts)
