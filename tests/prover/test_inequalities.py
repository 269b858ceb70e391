"""Inequalities and logarithms: what is derived, and that each step holds on instances."""

from contextlib import nullcontext, suppress
from itertools import islice
from random import Random

import pytest
from claiming import claim, lines
from formula_values import evaluate, number, points, satisfied
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import log, oo

from exactprob import UsageError, kl, total_variation
from exactprob.prover import AtMost, prove
from exactprob.prover.abstract.givens import AbstractGiven
from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import formula_for
from exactprob.prover.algebra.formulas import Unsupported, minus
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import as_formula, times
from exactprob.prover.algebra.terms import ONE, formula_of, single
from exactprob.prover.claims.deciding import UNDEFINED, holds
from exactprob.prover.claims.goals import AT_MOST, Goal, runner
from exactprob.prover.deriving import Derivation
from exactprob.prover.inequalities import lemmas, search, theorems
from exactprob.prover.inequalities.gaps import Bound, Lemma
from exactprob.prover.inequalities.setting import setting_for
from exactprob.prover.search.instances import Drawn
from proofs import inequalities

SHORT = {"log(": "sympy.log(", "tv(": "total_variation(", "mi(": "mutual_information("}
TRUE = lines("""
    w[x0] * p[x0] ≤ w.validity(p)
    bl(m, c, w)[x0] ≤ 1
    (a & b).total ≤ a.total * b.total
    w.validity(p) ** 3 ≤ w.validity(p**3)
    w.validity(p) ≤ sympy.sqrt(w.validity(p & p))
    w.validity((c << q) ** 2) ≤ (c >> w).validity(q & q)
    (c >> w).validity(q) ≤ (c >> (w | (c << q))).validity(q)
    1 ≤ w.validity(p) * w.validity(lambda x: 1 / p[x])
    sum_over(Y, lambda y: (c >> w)[y] ** 2 / (c >> v)[y]) ≤ sum_over(X, lambda x: w[x] ** 2 / v[x])
    sum_over(X, lambda x: (w[x] * v[x]) ** half) ≤ 1
    0 ≤ sum_over(X, lambda x: a[x] * (p[x] - r) ** 2) + (r - s) ** 2
    r * w.validity(lambda x: p[x] >= r) ≤ w.validity(p)
    r**2 * w.validity(lambda x: abs(p[x] - s) >= r) ≤ w.validity(lambda x: (p[x] - s) ** 2)
    w.validity(lambda x: p[x] >= r + s) ≤ w.validity(lambda x: p[x] >= r)
    w.correlation(p, p2) ≤ 1
    w.validity(p & ~p) ≤ half / 2
    w.validity(~(~p & ~p2)) ≤ w.validity(p) + w.validity(p2)
    tv(w, v) ≤ tv(w, flrn(a)) + tv(flrn(a), v)
    tv(w.map(f), v.map(f)) ≤ tv(w, v)
    tv(j.marginal(0), w) ≤ tv(j, w @ u)
    abs(w.validity(~p) - v.validity(~p)) ≤ tv(w, v)
    product_over(X, lambda x: p[x] ** w[x]) ≤ w.validity(p)
    w.likelihood(a) + u.likelihood(m) ≤ flrn(a).likelihood(a) + flrn(m).likelihood(m)
    (c >> w).likelihood(m) ≤ (c >> bl(m, c, w)).likelihood(m)
    0 ≤ w.entropy()
    w.entropy(2) ≤ log(Predicate(X).total, 2)
    w.map(f).entropy() ≤ w.entropy()
    (w.entropy() + v.entropy()) / 2 ≤ flrn(w + v).entropy()
    r * w.entropy() + (1 - r) * v.entropy() ≤ flrn(r * w + (1 - r) * v).entropy()
    0 ≤ mi(j3, 0, 1, given=2)
    mi((identity(X) @ d) >> j) ≤ mi(j)
    mi(j) ≤ kl(j, w @ u)
    kl(T >> w, T >> v, 2) ≤ kl(w, v, 2)
    kl(u, c >> bl(u, c, w)) ≤ kl(u, c >> w)
    sum_over(X, lambda x: (w[x] ** half - v[x] ** half) ** 2) ≤ kl(w, v)
""")
FALSE = lines("""
    w[x0] + w[x1] ≤ 1
    a[x0] ≤ 1
    a.validity(p) ** 2 ≤ a.validity(p & p)
    1 ≤ Predicate(X).total
    w.validity(p & p) ≤ w.validity(p)
    w.validity(lambda x: p[x] >= r) ≤ w.validity(p)
    2 * tv(c >> w, c >> v) ≤ tv(w, v)
    abs(w.validity(p) - v.validity(p)) ≤ tv(w, v)
    w.entropy() ≤ (c >> w).entropy()
    kl(c >> w, c2 >> v) ≤ kl(w, v)
    kl(u, c >> al(u, c, w)) ≤ kl(u, c >> w)
    mi(j3, 0, 1, given=2) ≤ mi(j3, 0, 1)
    0 ≤ kl(w, v, half)
    (c >> w).likelihood(m) ≤ (c >> bl(m, c, v)).likelihood(m)
    0 ≤ sum_over(X, lambda x: a[x] * log(a[x] / b[x]))
""")
EQUAL = lines("""
    (w @ u).entropy(10) ≡ w.entropy(10) + u.entropy() / log(10)
    j.entropy() ≡ j.marginal(0).entropy() + j.entropy(given=0)
    mi(j) ≡ kl(j, j.marginal(0) @ j.marginal(1))
    mi(j3, 0, (1, 2)) ≡ mi(j3, 0, 1) + mi(j3, 0, 2, given=1)
    kl(w | a.support, w) ≡ -log(w.validity(a.support))
    log(w.likelihood(a)) ≡ sum_over(a.support, lambda x: a[x] * log(w[x]))
    tv(w @ u, v @ u) ≡ tv(v, w)
""")
SEEDS = st.integers(0, 2**32).map(Random)


def spelled(text):
    for short, long in SHORT.items():
        text = text.replace(short, long)
    return claim(f"AtMost({text.replace('≤', ',')})" if "≤" in text else text)


def turned(text):
    return " ≤ ".join(reversed(text.split(" ≤ ")))


def is_derived(statement):
    try:
        Derivation(lambda: None).derive(runner(statement))
    except Unsupported:
        return False
    return True


def instances(statement, random, count):
    """Values with zeros and empty sets on which a claim runs, with its goal there."""
    for _ in range(count):
        sizes = [random.choice([0, 1, 2, 2, 2, 2, 3]) for _ in range(3)]
        instance = Drawn(sizes, random, random.choice([0, 0.3, 0.6]), 3)
        with suppress(*UNDEFINED):
            [goal] = runner(statement)(instance)
            yield instance.values, goal


@pytest.mark.parametrize("text", TRUE + EQUAL)
def test_true_claims_are_derived(text):
    assert is_derived(spelled(text))


@pytest.mark.parametrize("text", FALSE + [turned(text) for text in TRUE])
def test_false_claims_are_not_derived_even_without_samples(text, monkeypatch):
    monkeypatch.setattr(search, "_DRAWN", 0)
    monkeypatch.setattr(search.proof_of, "__defaults__", (40,))
    assert not is_derived(spelled(text))


def gap_of(text):
    """The gap of a claim, and its sides as they were built."""
    run = Run(lambda: None)
    [goal] = runner(spelled(text))(AbstractGiven(run))
    left, right = formula_for(run, goal.left), formula_for(run, goal.right)
    setting = setting_for(Normaliser(run.facts, run.tick), [left, right], [])
    return setting.other(setting.algebra.reduce(minus(right, left)).term), left, right


def variables_in(*formulas):
    return sorted({i for f in formulas for i in f.free if not (i.function or i.name)})


def least(gap, values, at):
    """The least value of a gap where its facts hold, over the variables that are new in it."""
    formula, facts = formula_of(gap.term), gap.algebra.facts
    inside = variables_in(formula, *(fact.formula for fact in facts if fact.granted))
    found = points([v for v in inside if v not in at], values, at)
    allowed = (x for x in found if all(satisfied(fact, values, x) for fact in facts))
    return min((evaluate(formula, values, x) for x in allowed), default=float("inf"))


def check_step(use, values):
    gap, how, formula = use.gap, use.how, formula_of(use.gap.term)
    inside = variables_in(formula, *(fact.formula for fact in gap.algebra.facts if fact.granted))
    for at in points(inside, values, {}):
        if not all(satisfied(fact, values, at) for fact in gap.algebra.facts):
            continue
        before, after = evaluate(formula, values, at), [least(g, values, at) for g in use.left]
        assert before >= -1e-7 or min(after) < 1e-12, (use.name, values)
        if isinstance(how, Bound):
            assert after[0] <= before + 1e-7 or how.apart, (use.name, values)
            sides = [as_formula(times(how.weight, side)) for side in (how.lesser, how.greater)]
            for x in points(how.bound, values, at):
                lesser, greater = (evaluate(side, values, x) for side in sides)
                assert lesser <= greater + 1e-7, (use.name, values)


def check_a_random_walk(text, random):
    """The names of the lemmas that were checked, along some steps from a claim's gap."""
    gap, left, right = gap_of(text)
    tried = list(instances(spelled(text), random, 5))
    for values, goal in tried:
        if all(satisfied(fact, values, {}) for fact in gap.algebra.facts):
            expected = number(goal.right - goal.left + log(1))
            for formula in minus(right, left), formula_of(gap.term):
                assert evaluate(formula, values, {}) == pytest.approx(expected, abs=1e-9), values
    names = set()
    for _ in range(2):
        uses = list(islice(search._uses(gap), 60))
        by_name = {use.name: use for use in random.sample(uses, len(uses))}
        for use in by_name.values():
            for values, _ in tried:
                check_step(use, values)
        names |= by_name.keys()
        if uses:
            gap = random.choice(random.choice(uses).left)
    return names


@given(st.sampled_from(TRUE + FALSE), st.booleans(), SEEDS)
@settings(max_examples=settings().max_examples // 2)
def test_each_step_holds_on_instances(text, turn, random):
    check_a_random_walk(turned(text) if turn else text, random)


def test_the_steps_of_the_proofs_hold_and_use_every_lemma():
    random, names = Random(0), set()
    for text in TRUE:
        tried = list(instances(spelled(text), random, 4))
        for use in search.proof_of(gap_of(text)[0]):
            names.add(use.name)
            for values, _ in tried if use.left else ():
                check_step(use, values)
    names |= check_a_random_walk("r ≤ a.validity(p & p)", random)
    assert {lemma.name for lemma in lemmas.TABLE if "known" not in lemma.name} <= names


def test_an_unsound_lemma_is_caught(monkeypatch):
    def any_weight_is_at_most_one(gap):
        for bound, term in gap.signed(-1):
            yield from (Bound(bound, term.without(a), single(a), ONE) for a in term.atoms)

    monkeypatch.setattr(lemmas, "TABLE", (Lemma("unsound", any_weight_is_at_most_one),))
    with pytest.raises(AssertionError, match="unsound"):
        for seed in range(5):
            check_a_random_walk("a[x0] ≤ 1", Random(seed))


@pytest.mark.parametrize(
    "lemma", [each for each in lemmas.TABLE if each.claim], ids=lambda e: e.claim
)
def test_a_lemma_is_proved_from_those_before_it(lemma):
    derivation = Derivation(lambda: None)
    derivation.derive(runner(getattr(inequalities, lemma.claim).claim))
    later = {each.name for each in lemmas.TABLE[lemmas.TABLE.index(lemma) :] if each.claim}
    assert later.isdisjoint(rewrite.rule for rewrite in derivation.record)


def test_infinite_divergences():
    assert holds(Goal(1, AT_MOST, oo)) and holds(Goal(oo, AT_MOST, oo))
    assert holds(Goal(oo, AT_MOST, 1)) is False and holds(Goal(-oo, "=", oo)) is False
    with pytest.raises(ZeroDivisionError):
        holds(Goal(oo - oo, AT_MOST, 1))
    assert prove(spelled("0 ≤ kl(w, v)")).conditions == ("v(x) ≠ 0 for all x where w(x) ≠ 0",)
    verdict = prove(spelled("kl(w, v) ≤ sum_over(v.support, lambda x: w[x] ** 2 / v[x])"))
    assert verdict.counterexample.left == oo and not verdict.reason


def test_the_sign_of_an_entropy_is_no_condition():
    assert not prove(spelled("0 ≤ w.validity(lambda x: c(x).entropy())")).conditions
    assert "log" in prove(spelled("0 ≤ w.validity(lambda x: log(p[x]))")).conditions[-1]


def test_a_lemma_about_a_whole_number_is_not_taken_at_any_number():
    def scaled(given):
        n = given.size("n")
        return AtMost(0, n * given.scalar("r"))

    first = Derivation(lambda: None)
    first.derive(runner(scaled))
    value = theorems.Value((), (), lambda _: formula_of(ONE), False)
    assert not list(theorems.instances(first.theorem("sized"), [value], []))


def test_an_unknown_inside_another_function_of_sympy_proves_nothing():
    assert not is_derived(claim("sympy.exp(w[x0]) ≡ sympy.exp(w[x0])"))
    assert not is_derived(claim("sympy.sympify(w[x0]).diff(sympy.Symbol('i')) ≡ 0"))


def two_predicates(given):
    X = given.space("X")
    return given.distribution("ω", X), given.predicate("p", X), given.predicate("q", X)


@pytest.mark.parametrize(
    ("hypothesis", "conclusion", "derived"),
    [
        ("p, q", "w.validity(p & p), w.validity(q & q)", True),
        ("p, q", "p & w, q & w", True),
        ("p, q", "w.validity(q), w.validity(p)", False),
        ("w.validity(p), 1", "w.validity(p) ** 2, 1", True),
        ("w.validity(p), 1", "w.validity(p & p), 1", False),
        ("w.validity(p), w.validity(q)", "log(w.validity(p)), log(w.validity(q))", True),
        ("w.validity(p), w.validity(q)", "p, q", False),
    ],
)
def test_hypotheses_serve_as_lemmas(hypothesis, conclusion, derived):
    def statement(given):
        names = dict(zip("wpq", two_predicates(given), strict=True))
        given.assume(AtMost(*sides[0](**names)))
        return AtMost(*sides[1](**names))

    sides = [eval(f"lambda w, p, q: ({text})", {"log": log}) for text in (hypothesis, conclusion)]
    assert is_derived(statement) is derived


@pytest.mark.parametrize("distance", [kl, total_variation])
@pytest.mark.parametrize("way", ["nearer", "further", "not stationary"])
def test_a_step_leads_nearer_to_a_stationary_distribution(distance, way, monkeypatch):
    def statement(given):
        X = given.space("X")
        c, pi, omega = given.channel("c", X, X), *(given.distribution(name, X) for name in "πω")
        given.assume(c >> (omega if way == "not stationary" else pi), pi)
        sides = (
            distance(c >> omega, c >> pi if way == "not stationary" else pi),
            distance(omega, pi),
        )
        return AtMost(*(sides if way == "nearer" else sides[::-1]))

    monkeypatch.setattr(search.proof_of, "__defaults__", (60,))
    assert is_derived(statement) is (way == "nearer")


def contraction(given):
    """Contraction."""
    X, Y = given.space("X"), given.space("Y")
    c, omega, rho = given.channel("c", X, Y), given.distribution("ω", X), given.distribution("ρ", X)
    return AtMost(kl(c >> omega, c >> rho), kl(omega, rho))


def square_of_a_mean(given):
    omega, p, _ = two_predicates(given)
    return AtMost(omega.validity(p) ** 2, omega.validity(p & p))


def below_one_if_fuzzy(given):
    X = given.space("X")
    return AtMost(given.distribution("ω", X).validity(given.predicate("p", X, fuzzy=True)), 1)


@pytest.mark.parametrize(
    ("lemma", "text", "derived"),
    [
        (contraction, "kl(d >> (c >> w), d >> (c >> v)) ≤ kl(w, v)", True),
        (contraction, "2 * kl(cz >> j, cz >> (w @ u)) ≤ 2 * kl(j, w @ u)", True),
        (contraction, "kl(flrn(K >> w), flrn(K >> v)) ≤ kl(w, v)", False),
        (
            square_of_a_mean,
            "(c >> w).validity(q + q2) ** 2 ≤ (c >> w).validity((q + q2) ** 2)",
            True,
        ),
        (square_of_a_mean, "a.validity(p) ** 2 ≤ a.validity(p & p)", False),
        (below_one_if_fuzzy, "w.validity(~p) ≤ 1", True),
        (below_one_if_fuzzy, "w.validity(p) ≤ 1", False),
    ],
)
def test_a_lemma_serves_just_where_its_givens_fit(lemma, text, derived, monkeypatch):
    first = Derivation(lambda: None)
    first.derive(runner(lemma))
    monkeypatch.setattr(search, "_DRAWN", 0)
    monkeypatch.setattr(lemmas, "TABLE", [e for e in lemmas.TABLE if "known" in e.name])
    second = Derivation(lambda: None, [first.theorem("mine")])
    with nullcontext() if derived else pytest.raises(Unsupported):
        second.derive(runner(spelled(text)))


def test_using_proves_the_lemmas_first():
    twice = spelled("kl(d >> (c >> w), d >> (c >> v)) ≤ kl(w, v)")
    verdict = prove(twice, using=[contraction])
    assert verdict.status == "proved" and "the lemma “Contraction”" in str(verdict)
    false = spelled("w.validity(p) ≤ 1")
    verdict = prove(false, using=[false])
    assert verdict.status == "undecided" and "is refuted, and not proved" in verdict.reason
    with pytest.raises(UsageError, match="a list of claims"):
        prove(twice, using=contraction)


def test_a_proof_cites_each_lemma_with_its_instance():
    text = str(prove(spelled("tv(c >> w, c >> v) ≤ tv(w, v)")))
    assert "the triangle inequality: |" in text and "| ≤ Σ_x" in text
