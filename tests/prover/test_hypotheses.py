"""Claims with hypotheses: their proofs, their counterexamples, and each rule on instances."""

from contextlib import suppress
from random import Random

import pytest
from claiming import claim, lines
from formula_values import evaluate, points, satisfied
from hypothesis import given, settings
from hypothesis import strategies as st

from exactprob import UsageError
from exactprob.prover import prove
from exactprob.prover.abstract.assuming import hypothesis_of
from exactprob.prover.abstract.givens import AbstractGiven
from exactprob.prover.abstract.runs import Run
from exactprob.prover.algebra import consequences, formulas
from exactprob.prover.algebra.consequences import (
    equations_from,
    polynomial_of,
    support_facts,
    terms_of,
)
from exactprob.prover.algebra.equations import Rewriter, argument_for
from exactprob.prover.algebra.formulas import Unsupported
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import formula_of
from exactprob.prover.claims.deciding import UNDEFINED, holds
from exactprob.prover.claims.goals import runner
from exactprob.prover.deriving import Derivation
from exactprob.prover.search.instances import Replayed
from exactprob.prover.search.meeting import Builder

TRUE = """
    sharp p ⊢ w | p | p ≡ w | p
    sharp p ⊢ p & ~p ≡ 0 * p
    sharp p ⊢ (w | p).validity(p) ≡ 1
    sharp p ⊢ w.variance(p) ≡ w.validity(p) * (1 - w.validity(p))
    sharp p; AtMost(p2, p) ⊢ p & p2 ≡ p2
    p & p ≡ p ⊢ w | p | p ≡ w | p
    p & p ≡ p ⊢ (w | p).validity(p) ≡ 1
    deterministic c ⊢ copy_channel(Y).after(c) ≡ (c @ c).after(copy_channel(X))
    deterministic c ⊢ c << (q & q2) ≡ (c << q) & (c << q2)
    deterministic c ⊢ c >> (w | (c << q)) ≡ (c >> w) | q
    deterministic c ⊢ AlmostSurely(c.after(c.dagger(w)), identity(Y), under=c >> w)
    deterministic c; sharp q ⊢ (c << q) & (c << q) ≡ c << q
    copy_channel(Y).after(c) ≡ tupled(c, c) ⊢ c << (q & q2) ≡ (c << q) & (c << q2)
    copy_channel(Y).after(c) ≡ tupled(c, c); copy_channel(Z).after(d) ≡ tupled(d, d) ⊢\
     copy_channel(Z).after(d.after(c)) ≡ tupled(d.after(c), d.after(c))
    tupled(identity(X), T) >> w ≡ tupled(T, identity(X)) >> w ⊢ T >> w ≡ w
    tupled(identity(X), T) >> w ≡ swap(X, X) >> (tupled(identity(X), T) >> w) ⊢\
     T.iterate(3) >> w ≡ w
    tupled(identity(X), T) >> w ≡ tupled(T, identity(X)) >> w ⊢ T.dagger(w) ≡ T
    tupled(identity(X), T) >> w ≡ tupled(T, identity(X)) >> w ⊢\
     w.validity(p & (T << p2)) ≡ w.validity((T << p) & p2)
    tupled(identity(X), T) >> w ≡ tupled(T, identity(X)) >> w ⊢\
     tupled(identity(X), T.after(T)) >> w ≡ tupled(T.after(T), identity(X)) >> w
    T.dagger(w) ≡ T; T >> w ≡ w ⊢ tupled(identity(X), T) >> w ≡ tupled(T, identity(X)) >> w
    T >> w ≡ w ⊢ T.dagger(w) >> w ≡ w
    T >> w ≡ w ⊢ w.validity(T << p) ≡ w.validity(p)
    T >> w ≡ w ⊢ (T >> w) | p ≡ w | p
    T >> w ≡ w ⊢ (T >> w).entropy() ≡ w.entropy()
    T >> w ≡ w ⊢ (T >> w).likelihood(a) ≡ w.likelihood(a)
    T >> w ≡ w; U >> w ≡ w ⊢ T.after(U) >> w ≡ w
    T >> w ≡ w; T >> v ≡ v ⊢ T >> (r * w + s * v) ≡ r * w + s * v
    T >> w ≡ w ⊢ (T @ T) >> (w @ w) ≡ w @ w
    T >> w ≡ w; T.after(U) ≡ U.after(T) ⊢ T >> (U >> w) ≡ U >> w
    T >> uniform(X) ≡ uniform(X) ⊢ T.dagger(uniform(X))(x0)[x1] ≡ T(x1)[x0]
    T.after(T) ≡ T ⊢ T.iterate(4) ≡ T
    T.after(T) ≡ T ⊢ T >> (T >> w) ≡ T >> w
    T.after(T) ≡ T; U.after(U) ≡ U; T.after(U) ≡ U.after(T) ⊢ T.after(U).iterate(2) ≡ T.after(U)
    back.after(c) ≡ identity(X) ⊢ c.after(back).iterate(2) ≡ c.after(back)
    back.after(c) ≡ identity(X); c >> w ≡ c >> v ⊢ w ≡ v
    deterministic c; deterministic back; back.after(c) ≡ identity(X) ⊢ back >> (c >> w) ≡ w
    F(F(x0)) ≡ x0 ⊢ p[F(F(F(x0)))] ≡ p[F(x0)]
    Independent(j3, 0, 1); Independent(j3, 0, 2, given=1) ⊢ Independent(j3, 0, (1, 2))
    Independent(j3, 0, (1, 2)) ⊢ Independent(j3, 0, 1)
    Independent(j3, 0, (1, 2)) ⊢ Independent(j3, 0, 1, given=2)
    Independent(j3, 0, 1, given=2) ⊢ Independent(j3, 1, 0, given=2)
    Independent(j4, 0, 1, given=3); Independent(j4, 0, 2, given=(1, 3)) ⊢\
     Independent(j4, 0, (1, 2), given=3)
    Independent(j4, 0, (1, 2), given=3) ⊢ Independent(j4, 0, 1, given=(2, 3))
    Independent(j4, 0, (1, 2), given=3) ⊢ Independent(j4, 0, 2, given=3)
    positive j3; Independent(j3, 0, 1, given=2); Independent(j3, 0, 2, given=1) ⊢\
     Independent(j3, 0, (1, 2))
    Independent(j, 0, 1) ⊢ j ≡ j.marginal(0) @ j.marginal(1)
    Independent(j, 0, 1) ⊢ j.validity(p @ q) ≡ j.marginal(0).validity(p) * j.marginal(1).validity(q)
    Independent(j, 0, 1) ⊢ j.covariance(lambda x, y: p[x], lambda x, y: q[y]) ≡ 0
    Independent(j, 0, 1) ⊢\
     j.variance(lambda x, y: p[x] + q[y]) ≡ j.marginal(0).variance(p) + j.marginal(1).variance(q)
    Independent(j, 0, 1) ⊢ Independent((e @ d) >> j, 0, 1)
    Independent(j, 0, 1) ⊢ Independent(j.map(lambda x, y: (F(x), g(y))), 0, 1)
    Independent(j, 0, 1) ⊢ (j | (p @ Predicate(Y))).marginal(1) ≡ j.marginal(1)
    Independent(j, 0, 1) ⊢ disintegrate(j)(x0) ≡ j.marginal(1)
    Independent(j, 0, 1) ⊢ mutual_information(j) ≡ 0
    Independent(j, 0, 1) ⊢ j.entropy() ≡ j.marginal(0).entropy() + j.marginal(1).entropy()
    Independent(j3, 0, 2, given=1) ⊢\
     disintegrate(j3, given=(0, 1))(x0, y0) ≡ disintegrate(j3.marginal(1, 2))(y0)
    j ≡ w @ u ⊢ Independent(j, 0, 1)
    deterministic e; d.after(c) ≡ e ⊢ tupled(d, identity(Y)).after(c) ≡ tupled(d.after(c), c)
    copy_channel(Z).after(d.after(c)) ≡ tupled(d.after(c), d.after(c)) ⊢\
     tupled(d, identity(Y)).after(c) ≡ tupled(d.after(c), c)
    d.after(c) ≡ lift(lambda x: g(f(x)), X, Z) ⊢\
     tupled(identity(Y), d).after(c) ≡ tupled(c, d.after(c))
    j.marginal(0) ≡ point(x0, X) ⊢ Independent(j, 0, 1)
    tupled(identity(X), c) >> w ≡ tupled(back, identity(Y)) >> c >> w ⊢\
     AlmostSurely(back, c.dagger(w), under=c >> w)
    tupled(identity(X), c) >> w ≡ tupled(back, identity(Y)) >> c >> w ⊢ back ≡ c.dagger(w)
    tupled(identity(X), c) >> w ≡ tupled(back, identity(Y)) >> c >> w ⊢ back >> c >> w ≡ w
    tupled(identity(X), c) >> w ≡ j ⊢ AlmostSurely(c, disintegrate(j), under=w)
    AlmostSurely(c, c2, under=w) ⊢ c >> w ≡ c2 >> w
    AlmostSurely(c, c2, under=w) ⊢ c.dagger(w) ≡ c2.dagger(w)
    AlmostSurely(c, c2, under=w) ⊢ AlmostSurely(d.after(c), d.after(c2), under=w | p)
    positive w; AlmostSurely(c, c2, under=w) ⊢ c ≡ c2
    AlmostSurely(p, p2, under=w) ⊢ w | p ≡ w | p2
    AlmostSurely(c, c2, under=T >> w) ⊢\
     tupled(identity(X), c).after(T) >> w ≡ tupled(identity(X), c2).after(T) >> w
    w.validity(p) ≡ 0 ⊢ w.validity(p & p2) ≡ 0
    w.validity(p) ≡ 0 ⊢ AlmostSurely(p, 0 * p, under=w)
    fuzzy p; w.validity(p) ≡ 1 ⊢ w | p ≡ w
    w.expectation(lambda x: (p[x] - p2[x]) ** 2) ≡ 0 ⊢ w.validity(p) ≡ w.validity(p2)
    w.validity(p & p2) ≡ w.validity(p) * w.validity(p2) ⊢ (w | p).validity(p2) ≡ w.validity(p2)
    w.validity(p & p2) ≡ w.validity(p) * w.validity(p2) ⊢\
     w.validity(p & ~p2) ≡ w.validity(p) * w.validity(~p2)
    p & p2 ≡ 0 * p ⊢ w.validity((p + p2) ** 2) ≡ w.validity(p ** 2) + w.validity(p2 ** 2)
    positive r; r * a ≡ r * b ⊢ flrn(a) ≡ flrn(b)
    a ≡ r * b ⊢ flrn(a) ≡ flrn(b)
    p + p2 ≡ Predicate(X) ⊢ w.validity(p) * (w | p) + w.validity(p2) * (w | p2) ≡ w
    c ≡ lift(lambda x: u, X) ⊢ w | (c << q) ≡ w
    c >> w ≡ flrn(m) ⊢ bl(m, c, w) ≡ w
    positive w; positive c ⊢ c.dagger(w).dagger(c >> w) ≡ c
    positive w; w | p ≡ w ⊢ p[x0] ≡ p[x1]
    r + s ≡ 1 ⊢ (r * w + s * v).total ≡ 1
    back.after(c) ≡ identity(X); T.after(back) ≡ U.after(back) ⊢ T ≡ U
    AtMost(w, v) ⊢ w ≡ v
    w.variance(p) ≡ 0 ⊢ AlmostSurely(p, w.validity(p) * Predicate(X), under=w)
    total_variation(w, v) ≡ 0 ⊢ w ≡ v
    AlmostSurely(f, f2, under=w) ⊢ w.map(f) ≡ w.map(f2)
    back.after(c) ≡ identity(X) ⊢ AlmostSurely(back, c.dagger(w), under=c >> w)
    T >> w ≡ w ⊢ AtMost(total_variation(T >> v, w), total_variation(v, w))
"""
FALSE = """
    T >> w ≡ w ⊢ tupled(identity(X), T) >> w ≡ tupled(T, identity(X)) >> w
    deterministic e; d.after(c) ≡ e ⊢ copy_channel(Y).after(c) ≡ tupled(c, c)
    copy_channel(Z).after(d.after(c)) ≡ tupled(d.after(c), d.after(c)) ⊢\
     copy_channel(Y).after(c) ≡ tupled(c, c)
    T >> w ≡ w ⊢ T.dagger(w) ≡ T
    T >> w ≡ w; T >> v ≡ v ⊢ w ≡ v
    T.after(T) >> w ≡ w ⊢ T >> w ≡ w
    T.after(T) ≡ T ⊢ T.dagger(w) ≡ T
    fuzzy p ⊢ w | p | p ≡ w | p
    Independent(j3, 0, 1); Independent(j3, 0, 2) ⊢ Independent(j3, 0, (1, 2))
    Independent(j3, 0, 1, given=2); Independent(j3, 0, 2, given=1) ⊢ Independent(j3, 0, (1, 2))
    Independent(j3, 0, 1) ⊢ Independent(j3, 0, 1, given=2)
    Independent(j3, 0, 1, given=2) ⊢ Independent(j3, 0, 1)
    AlmostSurely(c, c2, under=w) ⊢ c ≡ c2
    AlmostSurely(c, c2, under=w) ⊢ c >> v ≡ c2 >> v
    c >> w ≡ c2 >> w ⊢ AlmostSurely(c, c2, under=w)
    c >> w ≡ c >> v ⊢ w ≡ v
    r * a ≡ r * b ⊢ a ≡ b
    w.validity(p) ≡ 0 ⊢ p ≡ 0 * p
    w.validity(p) ≡ 1 ⊢ w | p ≡ w
    w.expectation(lambda x: p[x] - p2[x]) ≡ 0 ⊢ AlmostSurely(p, p2, under=w)
    j.covariance(lambda x, y: p[x], lambda x, y: q[y]) ≡ 0 ⊢ Independent(j, 0, 1)
    back.after(c) ≡ identity(X) ⊢ c.after(back) ≡ identity(Y)
    w | p ≡ w ⊢ p[x0] ≡ p[x1]
    AtMost(p, p2) ⊢ p & p2 ≡ p
    AtMost(p, p2) ⊢ AtMost((w | p).validity(p), w.validity(p2))
    deterministic c ⊢ c.dagger(w).after(c) ≡ identity(X)
    AtMost(a, b) ⊢ a ≡ b
    w.variance(p) ≡ 0 ⊢ p ≡ w.validity(p) * Predicate(X)
    w.covariance(p, p2) ≡ 0 ⊢ w.variance(p) * w.variance(p2) ≡ 0
    T >> v ≡ v ⊢ AtMost(total_variation(T >> v, T >> w), total_variation(T >> w, w))
    (T >> w)[x0] ≡ w[x0] ⊢ T >> w ≡ w
    w.validity(p) ** 2 ≡ w.validity(p2) ** 2; AtMost(p, p2) ⊢ p ≡ p2
"""
UNMET = """
    w.total ≡ 2 ⊢ w ≡ w
    fuzzy p; w.validity(p) ≡ 2 ⊢ w ≡ w
    sharp p; p ≡ ~p ⊢ p ≡ p
    AtMost(r + 1, r) ⊢ r ≡ r
    w ≡ point(x0, X); w ≡ uniform(X) ⊢ w ≡ w
"""


@pytest.mark.parametrize("text", lines(TRUE))
def test_true_claims_are_proved(text):
    assert prove(claim(text), seconds=120).status == "proved"


@pytest.mark.parametrize("text", lines(FALSE))
def test_false_claims_have_a_small_counterexample_that_meets_the_hypotheses(text):
    verdict = prove(claim(text), seconds=120)
    assert (verdict.status, verdict.reason) == ("refuted", "")
    assert max(verdict.counterexample.sizes.values()) <= 3
    goals = runner(claim(text))(replayed := Replayed(verdict.counterexample.values))
    assert all(map(holds, replayed.hypotheses)) and False in map(holds, goals)


@pytest.mark.parametrize("text", lines(UNMET))
def test_hypotheses_that_nothing_meets_prove_nothing(text):
    verdict = prove(claim(text), seconds=120)
    assert verdict.status == "undecided" and "meets its hypotheses" in verdict.reason


def abstractly(text):
    run = Run(lambda: None)
    goal = runner(claim(text))(AbstractGiven(run))[0]
    return run, hypothesis_of(run, goal)


@pytest.mark.parametrize("text", [t for t in lines(FALSE) if "⊢ AtMost" not in t])
def test_false_claims_have_no_argument(text):
    run, goal = abstractly(text)
    rows = [formulas.Fact(premise) for premise in goal.premises]
    assert argument_for(goal.left, goal.right, run.hypotheses, run.facts + rows, run.tick) is None


def test_a_hypothesis_about_each_member_says_nothing_of_an_empty_set():
    text = "r * Predicate(X) ≡ s * Predicate(X) ⊢ "
    with pytest.raises(Unsupported):
        Derivation(lambda: None).derive(runner(claim(text + "r ≡ s")))
    assert prove(claim(text + "r * w[x0] ≡ s * w[x0]"), seconds=60).status == "proved"


def test_a_hypothesis_in_a_loop_may_never_be_stated():
    def looped(given):
        X, n = given.space("X"), given.size("n")
        c, omega = given.channel("c", X, X), given.distribution("ω", X)
        for _ in range(n - 1):
            given.assume(c >> omega, omega)
        return c >> omega, omega

    with pytest.raises(Unsupported):
        Derivation(lambda: None).derive(runner(looped))


def test_a_hypothesis_serves_in_an_induction():
    def stationary(given):
        X, n = given.space("X"), given.size("n")
        c, omega = given.channel("c", X, X), given.distribution("ω", X)
        given.assume(c >> omega, omega)
        return c.iterate(n) >> omega, omega

    assert prove(stationary, seconds=60).status == "proved"


@pytest.mark.parametrize("statement", ["r == s", "r <= s", ""])
def test_a_comparison_is_no_hypothesis(statement):
    with pytest.raises(UsageError, match="two sides"):
        prove(claim(f"[given.assume({statement}), r][1] ≡ s"))


def derived(text, random):
    """The facts of a claim, and what the rules make of its hypotheses, as formulas that are 0."""
    run, goal = abstractly(text)
    supports = list(support_facts(Normaliser(run.facts, run.tick), run.hypotheses))
    algebra, zeros = Normaliser([*run.facts, *supports], run.tick), []
    for equation in (e for h in run.hypotheses for e in equations_from(algebra, h)):
        zeros.append((equation.variables, terms_of(equation.polynomial)))
    sides = [algebra.reduce(side).term for side in (goal.left, goal.right)]
    products = [m for side in sides for m in polynomial_of(algebra, [side])]
    rewriter = Rewriter(algebra, run.hypotheses, goal.left.free | goal.right.free)
    for _ in range(4 if products else 0):
        for use in rewriter.uses(random.choice(products), random.randrange(3)):
            zeros.append((goal.variables, [use.before.scaled(-1), *use.after]))
            products += polynomial_of(algebra, use.after)
    chosen = random.sample(zeros, min(len(zeros), 10))
    return run.facts, supports, [(x, formulas.plus(*map(formula_of, t))) for x, t in chosen]


def evaluations(text, random):
    """Check what is derived on instances with zeros and empty sets, and count the checks."""
    facts, supports, zeros = derived(text, random)
    run, count = runner(claim(text)), 0
    builder = Builder(run, random)
    for _ in range(6):
        sizes = [random.choice([0, 1, 2, 2, 2, 2, 2, 3]) for _ in range(3)]
        instance = builder.instance(sizes, random.choice([0, 0.4]), 3)
        with suppress(*UNDEFINED):
            run(instance)
            values = instance.values
            if all(satisfied(fact, values, {}) for fact in facts):
                assert all(satisfied(fact, values, {}) for fact in supports), (text, values)
                for variables, zero in zeros:
                    everywhere = list(points(variables, values, {}))
                    for at in random.sample(everywhere, min(len(everywhere), 3)):
                        assert evaluate(zero, values, at) == pytest.approx(0), (text, values)
                        count += 1
    return count


STATED = [text for text in lines(TRUE + FALSE) if "j4" not in text and "⊢ AtMost" not in text]


@given(st.sampled_from(STATED), st.sampled_from(STATED), st.integers(0, 2**32).map(Random))
@settings(max_examples=settings().max_examples // 2)
def test_what_follows_from_hypotheses_holds_wherever_they_do(first, second, random):
    hypotheses, conclusion = first.split("⊢")[0], random.choice([first, second]).split("⊢")[1]
    with suppress(Unsupported):
        evaluations(f"{hypotheses} ⊢ {conclusion}", random)


def test_an_unsound_rule_is_caught(monkeypatch):
    text = "w.validity(p) ≡ 0 ⊢ w.validity(p & p2) ≡ 0"
    assert evaluations(text, Random(0)) > 5
    monkeypatch.setattr(consequences, "_radical", lambda term: term.without(*term.atoms[1:]))
    with pytest.raises(AssertionError):
        evaluations(text, Random(0))
