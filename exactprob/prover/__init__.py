"""Prove a claim for all finite sets, or find a counterexample."""

from exactprob.prover.binders import product_over, sum_over
from exactprob.prover.certifying import certify, coq_file
from exactprob.prover.claims.givens import Given
from exactprob.prover.claims.relations import AlmostSurely, AtMost, Independent
from exactprob.prover.proving import check, prove
from exactprob.prover.verdicts.results import Counterexample, Verdict

__all__ = [
    "AlmostSurely",
    "AtMost",
    "Counterexample",
    "Given",
    "Independent",
    "Verdict",
    "certify",
    "check",
    "coq_file",
    "product_over",
    "prove",
    "sum_over",
]
