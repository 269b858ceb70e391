"""What a claim assumes, as a relation between formulas."""

from __future__ import annotations

from typing import NamedTuple

from exactprob.prover.algebra.formulas import Formula
from exactprob.prover.algebra.indices import Indices


class Hypothesis(NamedTuple):
    """For all values of the variables at which no premise is zero, left "=" or "≤" right."""

    variables: Indices
    left: Formula
    relation: str
    right: Formula
    premises: tuple[Formula, ...] = ()
