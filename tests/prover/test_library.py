"""Wiring, statistics, events and named axes on abstract sets, and what is said where none run."""

import pytest
from claiming import claim, lines

from exactprob.prover import prove
from exactprob.prover.algebra.formulas import Unsupported
from exactprob.prover.claims.goals import runner
from exactprob.prover.deriving import Derivation

TRUE = """
    (copy_channel(X) @ identity(X)).after(copy_channel(X)) ≡ copy_channel(X, 3)
    (identity(X) @ discard(X)).after(copy_channel(X)) ≡ identity(X) ≡ copy_channel(X, 1)
    swap(Y, X).after(c @ h) ≡ (h @ c).after(swap(X, Z))
    swap(X, Y @ Z) ≡ (identity(Y) @ swap(X, Z)).after(swap(X, Y) @ identity(Z))
    iid(c, 3) ≡ (c @ c @ c).after(copy_channel(X, 3))
    discard(Y).after(c) ≡ discard(X)
    discard(X) >> w ≡ point(())
    projection(X @ Y @ Z, 2, 0) >> j3 ≡ j3.marginal(2, 0)
    copy_channel(a.support) >> a ≡ a.map(lambda x: (x, x))
    w.variance(lambda x: r * p[x] - s) ≡ r**2 * w.variance(p) ≡ r * r * w.moment(2, p, central=True)
    w.standard_deviation(p) ** 2 ≡ w.variance(p)
    w.correlation(p, p2) ≡ w.correlation(p2, p)
    iid(w, 3).variance(lambda i, ii, iii: (p[i] + p[ii] + p[iii]) / 3) ≡ w.variance(p) / 3
    (c >> w).variance(q) ≡ w.expectation(lambda x: c(x).variance(q)) + w.variance(c << q)
    w.validity(lambda x: p[x] >= r) + w.validity(lambda x: p[x] < r) ≡ 1
    w.validity(lambda x: (p[x] > r) | (p[x] <= r)) ≡ 1 ≡ w.validity(lambda x: p[x] >= 0)
    j.named("A", "B").expectation(lambda B: q[B]) ≡ j.marginal(1).validity(q)
    Independent((tupled(identity(X), c, e) >> w).named("A", "B", "C"), "C", "B", given="A")
    Independent(iid(w, 3), (0, 2), 1)
    Independent((w @ u).map(lambda x, y: (f(x), g(y))))
    AlmostSurely(c.dagger(w).dagger(c >> w), c, under=w)
"""
FALSE = """
    copy_channel(Y).after(c) ≡ (c @ c).after(copy_channel(X))
    copy_channel(X) >> w ≡ iid(w, 2)
    swap(X, X) >> jj ≡ jj
    projection(X @ X, 0) >> jj ≡ jj.marginal(1)
    discard(X) >> a ≡ point(())
    w.variance(lambda x: r * p[x]) ≡ r * w.variance(p)
    w.moment(3, lambda x: -p[x]) ≡ w.moment(3, p)
    w.validity(lambda x: p[x] >= r) + w.validity(lambda x: p[x] <= r) ≡ 1
    w.validity(lambda x: p[x] > 0) ≡ 1
    jj.named("A", "B").marginal("B") ≡ jj.marginal(0)
    (jj.named("A", "B") & jj.named("B", "A")).total ≡ (jj & jj).total
    Independent(tupled(identity(X), c, e) >> w, 1, 2)
    AlmostSurely(c.dagger(w).after(c), identity(X), under=w)
"""


@pytest.mark.parametrize("text", lines(TRUE))
def test_true_claims_are_proved(text):
    assert prove(claim(text), seconds=60).status == "proved"


@pytest.mark.parametrize("text", lines(FALSE))
def test_false_claims_are_refuted_and_not_derived(text):
    verdict = prove(claim(text), seconds=60)
    assert (verdict.status, verdict.reason) == ("refuted", "")


def test_copying_adds_no_condition():
    text = "(c.dagger(w) @ identity(Y)) >> copy_channel(Y) >> c >> w ≡ tupled(identity(X), c) >> w"
    verdict = prove(claim(text), seconds=60)
    assert (verdict.status, verdict.conditions) == ("proved", ())


def test_the_reason_names_the_call_and_its_line():
    def helper(omega):
        return omega.to_matrix()

    def listed(given):
        omega = given.distribution("ω", given.space("X"))
        return sum(helper(omega)), 1

    line = helper.__code__.co_firstlineno + 1
    assert f"the call of to_matrix on line {line}." in prove(listed, seconds=60).reason


def test_a_test_of_independence_points_to_the_relation():
    reason = prove(claim("(w @ u).is_independent(0, 1) ≡ True"), seconds=60).reason
    assert "is_independent on line 1" in reason and "Independent(tau" in reason


def test_a_comparison_cannot_be_tested():
    verdict = prove(claim("(p[x0] if p[x0] >= 0 else 5) ≡ p[x0]"), seconds=60)
    assert verdict.status != "proved"


def test_a_float_is_not_taken_to_equal_a_weight():
    text = "w.validity(lambda x: p[x] == 0.5) ≡ w.validity(lambda x: 2 * p[x] == 1)"
    with pytest.raises(Unsupported):
        Derivation(lambda: None).derive(runner(claim(text)))
