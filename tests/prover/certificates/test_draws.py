"""Certificates for claims with draws of any size."""

import pytest
from claiming import needs_coq

from exactprob import (
    accumulation,
    arrangement,
    bl,
    em,
    flatten,
    hypergeometric,
    iid,
    multinomial,
    multisets,
)
from exactprob.errors import CertificateError
from exactprob.prover import certify, prove
from exactprob.prover.budget import Budget
from exactprob.prover.certificates import files
from exactprob.prover.certificates.spelling import Missing
from exactprob.prover.certificates.theorems import theorem_of
from exactprob.prover.claims.goals import runner
from exactprob.prover.deriving import Derivation
from exactprob.prover.induction import draw_sets
from proofs.catalogue import sections

CATALOGUE = {s.name: s.claim for section in sections() for s in section.statements}


def second_moment(g):
    X, K = g.space("X"), g.size("K")
    omega, x = g.distribution("ω", X), g.element("x", X)
    moment = multinomial(omega, K).validity(lambda phi: phi[x] ** 2)
    return moment, K * omega[x] * (1 + (K - 1) * omega[x])


def one_ball_fewer(g):
    X, K = g.space("X"), g.size("K")
    omega = g.distribution("ω", X)
    return flatten(multinomial(omega, K - 1)) + omega, K * omega


def copies_of_pairs(g):
    pairs, K = g.space("X") * g.space("Y"), g.size("K")
    tau = g.distribution("τ", pairs)
    return accumulation(pairs, K) >> iid(tau, K), multinomial(tau, K)


def any_order(g):
    X, K = g.space("X"), g.size("K")
    omega = g.distribution("ω", X)
    return arrangement(multisets(X, K)) >> multinomial(omega, K), iid(omega, K)


def counted_batches(g):
    X, Y, K = g.space("X"), g.space("Y"), g.size("K")
    omega, e = g.distribution("ω", X), g.channel("e", X, Y)
    data = g.multiset("D", multisets(Y, K))
    return em(data, e, omega).prior, bl(data, multinomial(e, K), omega)


@needs_coq
def test_each_rule_for_draws_is_certified():
    names = ["em_counts_batches_by_their_ml", "independent_draws_add_up", "drawing_from_a_draw"]
    claims = second_moment, one_ball_fewer, copies_of_pairs, any_order, counted_batches
    verdicts = certify([prove(claim) for claim in (*map(CATALOGUE.get, names), *claims)])
    assert [(v.certified, v.reason) for v in verdicts] == [(True, "")] * len(verdicts)


def test_the_statement_has_the_claim_and_no_further_hypothesis():
    text = prove(CATALOGUE["drawing_from_a_draw"]).certificate()
    assert text[text.index("Theorem drawing") :].split("\nProof.")[0].split("\n  ")[1:] == [
        "forall (X : set) (K L : nat) (ω : X -> R),",
        "(1 <= K)%nat -> (1 <= L)%nat -> distribution ω ->",
        "forall m : draws X K, "
        "(hypergeometric X (K + L) K ≫ multinomial ω (K + L)) m = multinomial ω K m.",
    ]


def test_an_unsound_multinomial_theorem_has_no_certificate(monkeypatch):
    def with_replacement(g):
        X, K = g.space("X"), g.size("K")
        omega, x = g.distribution("ω", X), g.element("x", X)
        moment = multinomial(omega, K).validity(lambda phi: phi[x] ** 2)
        return moment, K * omega[x] * (1 + K * omega[x])

    monkeypatch.setattr(draw_sets, "ff", lambda size, j: size**j)
    derivation = Derivation(Budget(20).check)
    derivation.derive(runner(with_replacement))
    with pytest.raises(Missing):
        theorem_of(derivation, Budget(20))


@needs_coq
def test_coq_refuses_the_mean_of_a_draw_of_another_size():
    text = prove(CATALOGUE["the_mean_of_a_draw"]).certificate()
    false = text.replace("flatten (multinomial ω K)", "flatten (multinomial ω (K + 1))")
    assert "has type" in files.objection(false)


def test_a_rule_that_is_lacking_is_named():
    def whole(g):
        X, K = g.space("X"), g.size("K")
        return hypergeometric(g.element("υ", multisets(X, K + 1)), K).total, 1

    with pytest.raises(CertificateError, match="a draw from an urn, or its order, to total 1"):
        prove(whole).certificate()
