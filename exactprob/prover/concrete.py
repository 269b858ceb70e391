"""The steps of a proof about concrete values with symbols in them."""

from __future__ import annotations

from collections.abc import Iterator

from exactprob.notation.expressions import WeightReader
from exactprob.prover.claims import AT_MOST, Goal
from exactprob.prover.comparing import is_number
from exactprob.prover.formula_text import written
from exactprob.prover.inequalities import least_point
from exactprob.prover.stating import equation
from exactprob.prover.verdicts import Step
from exactprob.weights.expressions.to_sympy import to_sympy


def concrete_steps(goal: Goal) -> Iterator[Step]:
    """The two sides of a goal that holds, and the sign of their gap if it is an inequality."""
    for name, side in ("left", goal.left), ("right", goal.right):
        value = to_sympy(WeightReader().weight(side)) if is_number(side) else side
        for left, right in equation(name, value):
            yield Step(left, "=", right, "")
    if goal.relation == AT_MOST:
        gap = to_sympy(WeightReader().weight(goal.right - goal.left))
        point, reason = least_point(gap), "no term is negative"
        if point is not None:
            reason = f"true at {point}, and the derivative is ≤ 0 before that and ≥ 0 after it"
        yield Step(gap, "≥", written("0"), reason)
