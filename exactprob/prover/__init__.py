"""Prove a claim for all finite sets, or find a counterexample."""

from exactprob.prover.binders import product_over, sum_over
from exactprob.prover.claims import AtMost
from exactprob.prover.givens import Given
from exactprob.prover.proving import check, prove
from exactprob.prover.verdicts import Counterexample, Verdict

__all__ = [
    "AtMost",
    "Counterexample",
    "Given",
    "Verdict",
    "check",
    "product_over",
    "prove",
    "sum_over",
]
