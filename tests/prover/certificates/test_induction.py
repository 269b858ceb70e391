"""Certificates for proofs by induction, and for those that use the user's lemmas."""

import shutil

import pytest

from exactprob import flrn, point
from exactprob.errors import CertificateError
from exactprob.prover import AtMost, certify, prove
from exactprob.prover.budget import Budget
from exactprob.prover.certificates import files
from exactprob.prover.certificates.spelling import Missing
from exactprob.prover.certificates.statement import reading
from exactprob.prover.certificates.theorems import theorem_of
from exactprob.prover.claims.goals import runner
from exactprob.prover.deriving import Derivation
from exactprob.prover.induction import inducting
from exactprob.prover.inequalities import lemmas
from proofs.every_size import repeated_updates_are_one

needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="needs coqc")


def repeat(f, n, x):
    for _ in range(n):
        x = f(x)
    return x


def chain(g):
    X = g.space("X")
    return g.channel("c", X, X), g.distribution("ω", X), g.predicate("p", X), g.size("n")


def derived(claim, *theorems):
    derivation = Derivation(Budget(60).check, theorems)
    derivation.derive(runner(claim))
    return derivation


def pushing_pairs(g):
    pairs, n = g.space("X") @ g.space("Y"), g.size("n")
    c, tau = g.channel("c", pairs, pairs), g.distribution("τ", pairs)
    return repeat(c.push, n - 1, c >> tau), c.iterate(n) >> tau


def powers_of_powers(g):
    c, _, _, n = chain(g)
    m = g.size("m")
    return c.iterate(n * m), c.iterate(n).iterate(m)


def falling(g):
    c, _, p, n = chain(g)
    g.assume(AtMost(c << p, p))
    return AtMost(c.iterate(n) << p, p)


def absorbing(g):
    X, n = g.space("X"), g.size("n")
    c, x = g.channel("c", X, X), g.element("x", X)
    g.assume(c(x), point(x))
    return c.iterate(n)(x), point(x)


def written_twice(g):
    _, omega, p, n = chain(g)
    return repeat(lambda s: s | p, n, omega), repeat(lambda s: flrn(p & s), n, omega)


def evidence(g):
    _, omega, p, n = chain(g)
    state, chance, total = omega, 1, 0
    for i in range(1, n + 1):
        chance, state, total = chance * state.validity(p), state | p, total + i
    return [chance, total], [omega.validity(p**n), n * (n + 1) / 2]


def only_a_number(g):
    _, omega, p, n = chain(g)
    return (omega | p**n) | p, omega | p ** (n + 1)


@needs_coq
def test_coq_accepts_powers_and_loops():
    claims = [pushing_pairs, powers_of_powers, falling, absorbing, written_twice]
    verdicts = certify(map(prove, [*claims, evidence, only_a_number]))
    assert [(v.certified, v.reason) for v in verdicts] == [(True, "")] * len(verdicts)


def test_a_loop_is_stated_with_its_conditions_in_each_round():
    loop = "repeated (fun s : X -> R => s ∣ p)"
    theorem = theorem_of(derived(repeated_updates_are_one.claim), Budget(60))
    assert theorem.statement.split("\n  ")[1:] == [
        "(1 <= n)%nat -> distribution ω -> predicate p ->",
        "ω ⊨ p <> 0 ->",
        f"(forall i : nat, (2 <= i <= n)%nat -> {loop} (i - 1) ω ⊨ p <> 0) ->",
        f"forall x : X, {loop} n ω x = (ω ∣ power p (INR n)) x",
    ]


def test_a_certificate_can_be_written_after_the_time_for_the_proof():
    derivation = derived(written_twice)
    derivation.run.tick = Budget(0).check
    assert "(2 <= i <= n)" in theorem_of(derivation, Budget(60)).statement


def test_an_induction_without_its_base_has_no_certificate(monkeypatch):
    def false(g):
        _, omega, _, n = chain(g)
        return repeat(lambda s: s + omega, n, omega), n * omega

    cases = inducting.Induction.cases

    def baseless(self, goal, title=""):
        return cases(self, goal._replace(left=goal.right) if title else goal, title)

    monkeypatch.setattr(inducting.Induction, "cases", baseless)
    derivation = derived(false)
    with pytest.raises(Missing):
        theorem_of(derivation, Budget(60))


def square_of_a_mean(g):
    X = g.space("X")
    omega, p, _ = g.distribution("ω", X), g.predicate("p", X), g.predicate("unused", X)
    return AtMost(omega.validity(p) ** 2, omega.validity(p & p))


def on_pairs(g):
    pairs = g.space("X") @ g.space("Y")
    tau, q = g.distribution("τ", pairs), g.predicate("q", pairs)
    return AtMost(tau.validity(q + q) ** 2, tau.validity((q + q) ** 2))


def bounded(g):
    X = g.space("X")
    omega, p, x = g.distribution("ω", X), g.predicate("p", X, fuzzy=True), g.element("x", X)
    return [AtMost(omega[x], 1), AtMost(omega.validity(p), 1)]


def one_weight(g):
    X = g.space("X")
    omega, p, x = g.distribution("ω", X), g.predicate("p", X, fuzzy=True), g.element("x", X)
    return AtMost(omega[x], 1 + omega.validity(p & p))


def raising(g):
    X = g.space("X")
    omega, p = g.distribution("ω", X), g.predicate("p", X)
    return AtMost(omega.validity(p), (omega | p).validity(p))


def after_a_step(g):
    X = g.space("X")
    later, p = g.channel("c", X, X) >> g.distribution("ω", X), g.predicate("p", X)
    return AtMost(later.validity(p), (later | p).validity(p))


@needs_coq
def test_coq_accepts_lemmas_at_the_values_of_a_claim(monkeypatch):
    theorems = []
    for claim, lemma in (
        (on_pairs, square_of_a_mean),
        (one_weight, bounded),
        (after_a_step, raising),
    ):
        first = derived(lemma).theorem("mine")
        with monkeypatch.context() as patch:  # so that nothing else can serve
            patch.setattr(lemmas, "TABLE", [e for e in lemmas.TABLE if "known" in e.name])
            second = derived(claim, first)
        theorems.append((claim.__name__, theorem_of(second, Budget(60))))
        assert "(lemma_" in theorems[-1][1].proof, claim.__name__
    assert files.objection(files.coq_text(theorems)) == ""


def test_a_claim_has_no_certificate_if_its_lemma_has_none(monkeypatch):
    def spread(g):
        X = g.space("X")
        return AtMost(0, g.distribution("ω", X).variance(g.predicate("p", X)))

    def squares(g):
        X = g.space("X")
        omega, p = g.distribution("ω", X), g.predicate("p", X)
        return AtMost(0, omega.validity(p & p) - omega.validity(p) ** 2)

    assert "Lemma lemma_" in prove(squares, using=[spread]).certificate()
    monkeypatch.delitem(reading.READERS, "variance")
    with pytest.raises(CertificateError, match="variance, as it is used, for the lemma “spread”"):
        prove(squares, using=[spread]).certificate()
