"""Claims for every n and every K: those that are proved, and false ones that must not be."""

import itertools
from random import Random

import pytest

import exactprob
from exactprob.errors import ExactProbError
from exactprob.prover import AtMost, prove, sum_over
from exactprob.prover.algebra.formulas import Unsupported
from exactprob.prover.claims.deciding import holds
from exactprob.prover.claims.goals import runner
from exactprob.prover.deriving import Derivation
from exactprob.prover.induction import draw_sets, inducting
from exactprob.prover.search.instances import Drawn

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def repeat(f, n, x):
    for _ in range(n):
        x = f(x)
    return x


def add(a, b):
    return (a @ b).map(lambda phi, psi: phi + psi)


GIVENS = {
    "X": 'g.space("X")',
    "Y": 'g.space("Y")',
    "K": 'g.size("K")',
    "L": 'g.size("L")',
    "w": 'g.distribution("ω", X)',
    "v": 'g.distribution("ρ", X)',
    "p": 'g.predicate("p", X)',
    "q": 'g.multiset("q", X)',
    "x": 'g.element("x", X)',
    "c": 'g.channel("c", X, X)',
    "d": 'g.channel("d", X, X)',
    "e": 'g.channel("e", X, Y)',
    "f": 'g.function("f", X, X)',
    "data": 'g.multiset("φ", Y)',
    "batch": 'g.element("ψ", multisets(Y, K))',
    "urn": 'g.element("υ", multisets(X, K + L))',
}


def claim_of(left, right):
    """A claim with no source, which asks for the givens that its sides mention."""
    words = set("".join(ch if ch.isalnum() else " " for ch in f"{left} {right}").split())
    names = [name for name in GIVENS if name in {"X", "Y", "K", "L", *words}]
    lines = [f"{name} = {GIVENS[name]}" for name in names] + [f"return {left}, {right}"]
    scope = vars(exactprob) | {"repeat": repeat, "add": add, "sum_over": sum_over}
    exec("def claim(g):\n    " + "\n    ".join(lines), scope)
    return scope["claim"]


def is_derived(claim, most_work=10**6):
    """Whether the rules alone show a claim, with no instance to correct them."""
    tick = ([None] * most_work).pop  # no Python code, which would count as the claim's own
    try:
        Derivation(tick).derive(runner(claim))
    except (IndexError, Unsupported, TypeError, AttributeError, ExactProbError):
        return False
    return True


def fails_somewhere(claim):
    random = Random(1)
    for turn in range(24):
        sizes = {name: random.randint(0 if turn > 20 else 1, 3) for name in "XY"}
        sizes |= {name: random.randint(1, 3) for name in "KL"}
        try:
            if not all(map(holds, runner(claim)(Drawn(sizes, random, turn % 2 / 3)))):
                return True
        except (ExactProbError, ZeroDivisionError):
            continue
    return False


# The expressions of a group are equal. Those of two groups in a family are not.
FAMILIES = {
    "draws": [
        [
            "multinomial(w, K + 1)",
            "add(multinomial(w, K), w.map(point))",
            "draw_delete(multisets(X, K + 2)) >> multinomial(w, K + 2)",
            "hypergeometric(multisets(X, K + L + 1), K + 1) >> multinomial(w, K + L + 1)",
            "accumulation(X, K + 1) >> iid(w, K + 1)",
        ],
        ["add(multinomial(w, K), multinomial(v, 1))"],
        ["multinomial(w, K + 1).map(lambda a: a.map(f))", "multinomial(w.map(f), K + 1)"],
        ["multinomial(w, K + 1) | (lambda a: q.likelihood(a))", "multinomial(w | q, K + 1)"],
        ["multinomial(c, K + 1) >> w"],
        ["multinomial(c >> w, K + 1)"],
    ],
    "doubled draws": [
        ["multinomial(w, 2 * K)", "add(multinomial(w, K), multinomial(w, K))"],
        ["multinomial(w, K).map(lambda a: a + a)", "multinomial(w, K).map(lambda a: 2 * a)"],
    ],
    "means": [
        ["K * w", "flatten(multinomial(w, K))", "K * flatten(multinomial(w, L).map(flrn))"],
        ["w", "flatten(multinomial(w, K - 1)) / K + w / K"],
        ["K * flrn(urn)", "flatten(hypergeometric(urn, K))"],
        ["L * flrn(urn)"],
    ],
    "moments": [
        ["K * w[x] * (1 + (K - 1) * w[x])", "multinomial(w, K).validity(lambda a: a[x] ** 2)"],
        ["(K * w[x]) ** 2"],
        [
            "K * q[x] * q.total ** (K - 1)",
            "sum_over(multisets(X, K), lambda a: multiset_coefficient(a) * q.likelihood(a) * a[x])",
        ],
        ["sum_over(multisets(X, K), lambda a: q.likelihood(a) * a[x])"],
        ["w.validity(q) ** K", "multinomial(w, K).validity(lambda a: q.likelihood(a))"],
    ],
    "learning": [
        [
            "ml(batch, e, w)",
            "multinomial(e, K).dagger(w)(batch)",
            "w | (multinomial(e, K) << {batch})",
            "em([batch], e, w).prior",
        ],
        ["bl(batch, e, w)", "em(batch, e, w).prior"],
        ["ml(K * data, e, w)", "repeat(lambda s: ml(data, e, s), K, w)"],
        ["bl(data, e, w)", "em(data, e, w).prior"],
        ["repeat(lambda s: bl(data, e, s), K, w)"],
    ],
    "fitted channels": [
        ["e.dagger(w).dagger(flrn(data))", "em(data, e, w).channel"],
        ["e", "em(e >> w, e, w).channel"],
    ],
    "powers": [
        [
            "c.iterate(K + L)",
            "c.iterate(L) >> c.iterate(K)",
            "repeat(lambda s: c >> s, K + L - 1, c)",
        ],
        ["c.iterate(K * L)", "c.iterate(K).iterate(L)"],
        ["(c >> d).iterate(K)"],
        ["c.iterate(K) >> d.iterate(K)"],
        ["c"],
    ],
    "loops": [
        ["w | p**K", "repeat(lambda s: s | p, K, w)", "repeat(lambda s: s | p, K - 1, w | p)"],
        ["w | p"],
        ["w | p ** (K + 1)", "repeat(lambda s: s | p, K + 1, w)"],
        ["c.iterate(K) >> w", "repeat(c.push, K, w)"],
        ["flrn(w + K * q)", "flrn(repeat(lambda s: s + q, K, w))"],
        ["repeat(lambda s: flrn(s + q), K, w)"],
        ["repeat(lambda s: s | s, K, w)"],
        ["w | w**K"],
    ],
}
EQUAL = [(g[0], other) for groups in FAMILIES.values() for g in groups for other in g[1:]]


@pytest.mark.parametrize(("left", "right"), EQUAL)
def test_a_true_claim_is_derived_and_holds_with_zeros_and_empty_sets(left, right):
    claim = claim_of(left, right)
    assert is_derived(claim) and not fails_somewhere(claim)


@pytest.mark.parametrize("family", FAMILIES)
def test_no_false_claim_is_derived(family):
    for one, other in itertools.pairwise(FAMILIES[family]):
        claim = claim_of(one[-1], other[-1])
        assert fails_somewhere(claim) and not is_derived(claim, 10_000), (one[-1], other[-1])


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("iid(w, K).marginal(0)", "iid(w, K)"),
        ("iid(w, K).map(lambda *xs: xs[0])", "iid(w, K)"),
        (
            "sum_over(multinomial(w, K).outcomes, lambda a: 1)",
            "sum_over(multisets(X, K), lambda a: 1)",
        ),
        (
            "multinomial(w.map(f), K).validity(lambda a: Predicate(a.outcomes).total)",
            "Predicate(X).total",
        ),
        ("repeat(lambda s: s + K * q, K, q)", "(1 + K) * q"),
        ("repeat(lambda s: s + 1, K - 2, 0)", "K - 2"),
        ("repeat(lambda s: c.iterate(K) >> s, K, w)", "c.iterate(K) >> w"),
    ],
)
def test_what_the_stand_ins_cannot_know_is_not_derived(left, right):
    assert not is_derived(claim_of(left, right))


def derived_from(hypothesis, conclusion):
    """Whether a conclusion is derived from a hypothesis, each a function of c, ω, p and n."""

    def claim(g):
        X = g.space("X")
        values = g.channel("c", X, X), g.distribution("ω", X), g.predicate("p", X), g.size("n")
        g.assume(*hypothesis(*values))
        return conclusion(*values)

    return is_derived(claim)


def test_an_induction_uses_hypotheses_and_needs_them_at_every_size():
    def stays(c, w, p, n):
        return c.iterate(n) >> w, w

    def once(c, w, p, n):
        return c >> w, w

    assert derived_from(once, stays)
    assert not derived_from(stays, once)  # a cycle of length n
    assert not derived_from(lambda c, w, p, n: (c.iterate(n + 1) >> w, w), stays)
    assert not derived_from(lambda c, w, p, n: (c.iterate(2) >> w, w), stays)


def test_an_inequality_is_proved_by_induction():
    def falls(c, w, p, n):
        return (AtMost(c << p, p),)

    assert derived_from(falls, lambda c, w, p, n: AtMost(c.iterate(n) << p, p))
    assert not derived_from(falls, lambda c, w, p, n: AtMost(c << p, c.iterate(n) << p))


def test_conditions_at_one_size_are_not_assumed_at_the_others(monkeypatch):
    def claim(g):  # the quotient has no value at n = 9, and the sum shows it from there on
        n, total = g.size("n"), 0
        for i in range(1, n + 1):
            total = total + ((i - 9) != 0)
        return total, n * (n - 9) / (n - 9)

    assert not is_derived(claim)
    monkeypatch.setattr(inducting.Induction, "_follow", lambda *_: True)
    assert is_derived(claim)


def counting_aside(g):
    n, rounds, total = g.size("n"), [], 0
    for _ in range(n):
        rounds += [0]
        total = total + (len(rounds) < 9)
    return total, n


def reading_an_iterator(g):
    n, ones, total = g.size("n"), iter([1] * 8 + [0] * 99), 0
    for _ in range(n):
        total = total + next(ones)
    return total, n


def calling_a_counter(g):
    n, total, calls = g.size("n"), 0, 0

    def one():
        nonlocal calls
        calls += 1
        return int(calls < 9)

    for _ in range(n):
        total = total + one()
    return total, n


def growing_a_text(g):
    n, text, total = g.size("n"), "", 0
    for _ in range(n):
        text = text + "."
        total = total + (len(text) < 9)
    return total, n


def branching_on_the_counter(g):
    n, total = g.size("n"), 0
    for i in range(n):
        if i < 8:
            total += 1
    return total, n


def leaving_early(g):
    n, total = g.size("n"), 0
    for _ in range(n):
        total += 1
        if total == 9:
            break
    return total, n


def keeping_the_counter(g):
    for i in range(g.size("n")):  # noqa: B007
        pass
    return i * (i - 1), 0


def listing_the_range(g):
    return len([0 for _ in range(g.size("n"))]) < 9, True


def another_range(g):
    def range(n):
        return [0][:n]

    n, total = g.size("n"), 0
    for _ in range(n):
        total += 1
    return total, n


@pytest.mark.parametrize(
    "claim",
    [
        *(counting_aside, reading_an_iterator, calling_a_counter, growing_a_text),
        *(branching_on_the_counter, leaving_early, keeping_the_counter, listing_the_range),
        another_range,
    ],
)
def test_a_loop_that_is_no_fixed_function_proves_nothing(claim):
    assert not is_derived(claim)


def test_a_loop_may_use_its_counter_and_several_variables():
    def evidence(g):
        X, n = g.space("X"), g.size("n")
        omega, p = g.distribution("ω", X), g.predicate("p", X)
        state, chance, total = omega, 1, 0
        for i in range(1, n + 1):
            chance, state, total = chance * state.validity(p), state | p, total + i
        return [chance, total], [omega.validity(p**n), n * (n + 1) / 2]

    verdict = prove(evidence)
    assert verdict.status == "proved"
    assert any(condition.endswith("in each round i") for condition in verdict.conditions)


def test_a_witness_takes_more_than_one_step():
    def only_once(g):
        X, n = g.space("X"), g.size("n")
        omega = g.distribution("ω", X)
        return (2 - n) * ((n - 1) * omega + omega) / (2 - n), n * omega

    assert prove(only_once).status != "proved"


def test_an_unsound_theorem_is_caught(monkeypatch):
    monkeypatch.setattr(draw_sets, "ff", lambda size, j: size**j)
    claim = claim_of("multinomial(w, K).validity(lambda a: a[x] ** 2)", "K * w[x] * (1 + K * w[x])")
    assert is_derived(claim) and fails_somewhere(claim)
    assert "fault in the prover" in prove(claim).reason


def test_induction_without_its_base_is_caught(monkeypatch):
    real = inducting.Induction.cases
    monkeypatch.setattr(
        inducting.Induction,
        "cases",
        lambda self, goal, title="": real(
            self, goal._replace(left=goal.right) if title else goal, title
        ),
    )
    claim = claim_of("repeat(lambda s: s + q, K, q)", "K * q")
    assert is_derived(claim) and fails_somewhere(claim)
    assert "fault in the prover" in prove(claim).reason
