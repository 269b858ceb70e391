"""The term of a claim means what the claim does, and is printed as the paper would have it."""

import operator
from contextlib import suppress
from random import Random

import pytest
from claiming import NAMES, claim
from formula_values import evaluate, number, points
from hypothesis import given, settings
from prover.test_random_claims import SEEDS, instance_of_a_law, instances
from prover.test_record import derived, free_in
from typesetting import compiled, in_article

from exactprob import ExactProbError, Predicate, flrn, ml
from exactprob.prover import check, prove
from exactprob.prover.budget import Budget, OutOfTime
from exactprob.prover.claims.deciding import holds
from exactprob.prover.claims.goals import Goal, runner
from exactprob.prover.verdicts.totals import Totals

MEANINGS = {
    "at": lambda head, *x: head(*x),
    "plus": operator.add,
    "minus": operator.sub,
    "multiply": operator.mul,
    "truediv": operator.truediv,
    "power": operator.pow,
    "likelihoods": operator.pow,
    "negative": operator.neg,
    "absolute": abs,
    "log": NAMES["sympy"].log,
    "same": lambda a, b: int(a == b),
    "differs": lambda a, b: int(a != b),
    "at_least": lambda a, b: int(bool(a >= b)),
    "below": lambda a, b: int(bool(a < b)),
    "size": len,
    "truth": Predicate,
    "from_function": NAMES["lift"],
    "tuple": lambda *parts: parts,
    "set": lambda *parts: set(parts),
}


def value_of(term, values):
    """A term, worked out by the calculator."""
    operation, operands, data = term
    if operation in ("given", "variable", "constant"):
        return data if operation == "constant" else values[data]
    if operation == "lambda":
        *parameters, body = operands
        return lambda x: value_of(body, values | {parameters[0].data: x})
    named = {o.data: value_of(*o.operands, values) for o in operands if o.operation == "keyword"}
    parts = [value_of(o, values) for o in operands if o.operation != "keyword"]
    if function := MEANINGS.get(operation) or NAMES.get(operation):
        return function(*parts, **named)
    found = getattr(parts[0], operation)
    return found if operation in ("total", "support") else found(*parts[1:], **named)


def agreements(text, random):
    """On how many instances the term of a claim was seen to have the claim's sides."""
    term, count = derived(claim(text)).assertion(), 0
    for instance in instances(random, 4) if term else ():
        with suppress(OutOfTime), Budget(0.5).enforced():
            try:
                [(left, _, right)] = runner(claim(text))(instance)
            except (ExactProbError, ZeroDivisionError):
                continue
            for side, part in zip((left, right), term.conclusions[0].operands, strict=True):
                assert holds(Goal(side, "=", value_of(part, instance.values))) is not False, text
            count += 1
    return count


@given(SEEDS)
@settings(max_examples=settings().max_examples // 2)
def test_the_term_of_a_random_claim_has_its_value(random):
    agreements(instance_of_a_law(random, mutated=True), random)


def test_most_random_claims_have_a_term():
    random = Random(0)
    assert sum(bool(agreements(instance_of_a_law(random, True), random)) for _ in range(20)) > 12


def test_a_total_has_the_value_of_its_name(monkeypatch):
    named, name, random, compared = {}, Totals.name, Random(0), 0

    def noting(self, formula):
        if found := name(self, formula):
            named[found] = formula
        return found

    monkeypatch.setattr(Totals, "name", noting)
    for text in (instance_of_a_law(random, True) for _ in range(25)):
        named.clear()
        derived(claim(text))
        for instance in instances(random, 2):
            with suppress(ExactProbError, ZeroDivisionError, OutOfTime), Budget(0.5).enforced():
                runner(claim(text))(instance)
                values = instance.values
                for term, formula in list(named.items())[:12]:
                    if any(p.operation == "truth" and not p.operands for p in term.parts()):
                        continue
                    for at in points(sorted(free_in(formula)), values, {}):
                        value = value_of(term, values | at)
                        value = value if isinstance(value, int) else number(value)
                        assert evaluate(formula, values, at) == pytest.approx(value), (text, term)
                        compared += 1
    assert compared > 50


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("(w | p).validity(p2) ≡ w.validity(p & p2)", "w|ₚ ⊨ p2 = w ⊨ p & p2"),
        ("(c >> w).validity(q) ≡ w.validity(c << q)", "c ≫ w ⊨ q = w ⊨ c ≪ q"),
        ("c ** (m + n) ≡ c**m & c**n", "c ⋘ (m + n) = (c ⋘ m) & (c ⋘ n)"),
        ("c.dagger(w).dagger(c >> w) ≡ c", "(c†w)†(c ≫ w) = c"),
        ("(d >> c) >> w ≡ (c << d) >> w", "(d ∘ c) ≫ w = (d ∘ c) ≫ w"),
        ("a + b + a ≡ a + (b + a)", "a + b + a = a + (b + a)"),
        ("r - (s - r) ≡ r / (s * r) / 2", "r - (s - r) = (r / (s · r)) / 2"),
        (
            "tupled(c, e) >> w ≡ (c @ e) >> (copy_channel(X) >> w)",
            "⟨c, e⟩ ≫ w = (c ⊗ e) ≫ (Δ_X ≫ w)",
        ),
        ("flrn(t).marginal(0) ≡ flrn(r * a)", "M₁(ℓ(t)) = ℓ(r · a)"),
        ("sum_over(X, lambda x: w[x] * p[x]) ≡ w.expectation(p)", "Σ_x∈X w(x) · p(x) = E_w[p]"),
        ("a.map(lambda x: g(f(x))) ≡ a.map(f).map(g)", "M(x ↦ g(f(x)))(a) = M(g)(M(f)(a))"),
        ("AtMost(kl(c >> w, c >> v), w.entropy())", "KL(c ≫ w, c ≫ v) ≤ H(w)"),
        ("AtMost(w.validity(lambda x: p[x] >= r), 1)", "w ⊨ (x ↦ [p(x) ≥ r]) ≤ 1"),
        ("Independent(j3, 0, 1, given=2)", "π₁ ⊥ π₂ | π₃ in j3"),
        (
            "AtMost(mutual_information(j3, 0, 1, 2, base=2), j3.entropy(2, given=2))",
            "I₂(π₁; π₂ | π₃ in j3) ≤ H₂(j3 | π₃)",
        ),
        ("AlmostSurely(c, c2, under=w)", "c = c2 almost surely under w"),
        ("disintegrate(j, given=1) ≡ c.dagger(w)", "disintegrate(j, 1) = c†w"),
    ],
)
def test_notation(text, printed):
    verdict = check(claim(text), [2])
    assert verdict.statement.splitlines()[-1].strip() == printed


def learned(data, e):
    return flrn(e**data)


def through_helpers(given):
    X, Y = given.space("X"), given.space("Y")
    e, psi = given.channel("e", X, Y), given.multiset("ψ", Y)
    return learned(psi, e), ml(psi, e)


def stationary(given):
    X = given.space("X")
    c, omega = given.channel("c", X, X), given.distribution("ω", X, positive=True)
    given.assume(c >> omega, omega)
    return c >> (c >> omega), omega


def in_a_loop(given):
    X, n = given.space("X"), given.size("n")
    state, p = given.distribution("ω", X), given.predicate("p", X)
    at_once = state | p**n
    for _ in range(n):
        state = state | p
    return state, at_once


def two_closures(given):
    X = given.space("X")
    p, q = given.predicate("p", X), given.predicate("q", X)
    first, second = (lambda r: lambda x: 2 * r[x])(p), (lambda r: lambda x: 2 * r[x])(q)
    return given.distribution("ω", X).covariance(first, second), 0


@pytest.mark.parametrize(
    ("stated", "printed"),
    [
        (through_helpers, "  ℓ(e ⋘ ψ) = ml(ψ, e)"),
        (lambda g: (flrn(2 * (a := g.multiset("φ", g.space("X")))), flrn(a)), "ℓ(2 · φ) = ℓ(φ)"),
        (stationary, "positive distributions ω ∈ D(X), if\n  c ≫ ω = ω\nthen\n  c ≫ (c ≫ ω) = ω"),
        (in_a_loop, "((s ↦ s|ₚ)^n)(ω) = ω|_(p^n)"),
        (two_closures, "Cov_ω[x ↦ 2 · p(x), x ↦ 2 · q(x)] = 0"),
    ],
)
def test_a_term_needs_no_source(stated, printed):
    assert prove(stated).statement.endswith(printed)


def test_a_claim_that_one_run_does_not_speak_for_has_no_term():
    def looking(given):
        omega = given.distribution("ω", given.space("X"))
        return (omega if len(omega) > 1 else flrn(omega)), omega

    verdict = prove(looking)
    assert verdict.term is None and "len(ω) > 1" in verdict.statement


def test_a_chain_has_one_law_a_line_and_names_what_it_divides_by():
    steps = prove(claim("c.dagger(w) >> (c >> w) ≡ w")).steps
    assert [(step.right, step.reason) for step in steps] == [
        ("Σ_x∈X w(x) c(x)(y)", "by definition"),
        ("Σ_y∈Y (c ≫ w)(y) w(x) c(x)(y) / (c ≫ w)(y)", "by definition"),
        ("Σ_y∈Y w(x) c(x)(y)", "cancelling, as (c ≫ w)(y) ≠ 0 where w(x) c(x)(y) ≠ 0"),
        ("w(x) Σ_y∈Y c(x)(y)", "linearity of Σ"),
        ("w(x)", "c is a channel"),
    ]
    assert steps[0].left == "(c ≫ w)(y)"


def test_a_theorem_has_a_label_and_states_its_packages():
    tex = prove(through_helpers).latex()
    assert r"\label{thm:through_helpers}" in tex and r"\ell(e \lll \psi) = m\ell(\psi, e)" in tex
    assert "Theorem 1" in in_article(tex)
    false = prove(claim("c >> w ≡ c >> v"))
    assert "Theorem" not in compiled(false) and "False claim 1" in compiled(false)
