"""What a verdict holds and says, and what happens to claims that go wrong."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from claiming import claim
from sympy import Rational, Symbol, exp, log, sqrt, symbols
from typesetting import compiled

from exactprob import (
    Channel,
    Distribution,
    Multiset,
    UsageError,
    ZeroProbabilityError,
    al,
    flrn,
    ml,
)
from exactprob.prover import AtMost, check, prove


def additive(given):
    """ml is additively compositional."""
    X, Y = given.space("X"), given.space("Y")
    e = given.channel("e", X, Y)
    phi, psi = given.multiset("φ", Y), given.multiset("ψ", Y)
    return ml(phi + psi, e), ml(phi, e) | e**psi


def test_a_proof_prints_its_statement_conditions_and_steps():
    verdict = prove(additive)
    assert verdict.conditions == ("|X| ≠ 0", "‖(e ⋘ φ) & (e ⋘ ψ)‖ ≠ 0")
    assert "ml(φ + ψ, e) = ml(φ, e)|_(e ⋘ ψ)" in verdict.statement
    text = str(verdict)
    assert text.startswith("ml is additively compositional: proved for all finite sets")
    assert all(part in text for part in (*verdict.conditions, *(s.right for s in verdict.steps)))
    assert str(pickle.loads(pickle.dumps(verdict))) == text == str(prove(additive))


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("c.dagger(w) >> (c >> w) ≡ w", []),
        ("c.dagger(w).dagger(c >> w) ≡ c", ["w(x) ≠ 0, in the row for x"]),
        ("c.dagger(w) >> u ≡ c.dagger(w) >> u", ["(c ≫ w)(y) ≠ 0 for all y where u(y) ≠ 0"]),
        ("~~p ≡ p", ["1 - p(x) ≥ 0 for all x"]),
        ("(r - s) * a + s * a ≡ r * a", ["r - s ≥ 0"]),
        ("r / r ≡ 1", ["r ≠ 0"]),
    ],
)
def test_the_conditions_are_those_under_which_both_sides_have_a_value(text, conditions):
    verdict = prove(claim(text))
    assert verdict.status == "proved"
    assert list(verdict.conditions) == conditions


def test_a_counterexample_replays_in_the_calculator():
    found = prove(claim("al(m, c) ≡ ml(m, c)")).counterexample
    assert found.sizes == {"X": 2, "Y": 2}
    assert al(found["m"], found["c"]) == found.left != found.right == ml(found["m"], found["c"])


def test_a_side_with_no_value_where_the_other_has_one_refutes():
    found = prove(claim("ml(a, identity(X)) ≡ flrn(a)")).counterexample
    assert isinstance(found.left, ZeroProbabilityError)
    assert len(found["a"]) == 2 and found.right == flrn(found["a"])


def test_a_claim_that_holds_on_three_points_fails_on_four():
    text = "1 + 3 * (w**2).total ** 2 + 8 * (w**3).total ≡ 6 * (w**4).total + 6 * (w**2).total"
    assert check(claim(text), [1, 2, 3]).status == "checked"
    assert prove(claim(text)).counterexample.sizes == {"X": 4}


def test_checking_tries_every_function():
    rare = "int(len(set(F.values())) == 4 and all(F(x) == x for x in X)) ≡ 0"
    assert check(claim(rare), [3]).sizes == ({"X": 3},)
    assert check(claim(rare), [4]).status != "checked"


def test_claims_about_concrete_values():
    p, h, t = symbols("p h t")
    coins = Channel({0: {"H": p, "T": 1 - p}, 1: "1/2|H> + 1/2|T>"})
    heads, tails = Multiset({"H": h}), Multiset({"T": t})
    verdict = prove(lambda given: (ml(heads + tails, coins), ml(heads, coins) | coins**tails))
    assert verdict.status == "proved" and (1 - p >= 0) in verdict.conditions
    found = prove(lambda: (ml(heads + tails, coins), al(heads + tails, coins))).counterexample
    assert found.left == ml(heads + tails, coins).subs(found.values) != found.right
    assert prove(lambda: (sqrt(p**2), p)).counterexample["p"] < 0
    assert prove(lambda: (Rational(1, 3), Rational(1, 3) + Rational(1, 10**40))).status == "refuted"
    assert prove(lambda: (flrn("1|a> + 1|b>"), "1/2|a> + 1/2|b>")).status == "proved"


def test_a_given_scalar_inside_concrete_values():
    def coin(given):
        r = given.scalar("r")
        return Distribution({"H": r, "T": 1 - r}).validity({"H": 2}), 2 * r

    assert prove(coin).status == "proved"


def test_givens_on_particular_outcomes_are_checked():
    def scaling(given):
        phi = given.multiset("φ", ["H", "T"])
        return flrn(2 * phi), flrn(phi)

    assert prove(scaling).status == "checked"


def test_inequalities_in_one_variable():
    t = Symbol("t", positive=True)
    assert prove(lambda: AtMost(1 - 1 / t, log(t))).status == "proved"
    assert prove(lambda: AtMost(log(t), t / 2 - 1 + log(2))).status == "proved"
    assert prove(lambda: AtMost(log(t), t - Rational(11, 10))).status == "refuted"
    assert prove(lambda: AtMost(log(t), t - 1 - Rational(1, 10**9))).status != "proved"
    assert prove(lambda: AtMost(2 - t, 1 / t + 1 / (t - 3) - 1 / (t - 3) ** 3)).status != "proved"
    assert prove(lambda: AtMost(1 + t, exp(t))).status == "undecided"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("flrn(0 * a) ≡ w", "no value on any instance"),
        ("(w | p | (p & ~Predicate(X))) ≡ w", "no value on any instance"),
        ("(-1 - r) * a ≡ (-1 - r) * a", "no value on any instance"),
        ("c >> u ≡ c >> u", "no row for it"),
        ("a.no_such_method() ≡ a", "AttributeError"),
        ("AtMost(2 * total_variation(w, v) ** 2, kl(w, v))", "nor refuted by the instances"),
    ],
)
def test_an_undecided_claim_gives_its_reason(text, words):
    verdict = prove(claim(text))
    assert verdict.status == "undecided"
    assert words in verdict.reason and verdict.reason in str(verdict)


def test_a_claim_cannot_hide_that_it_looked():
    def hidden(given):
        X = given.space("X")
        a, b = given.multiset("a", X), given.multiset("b", X)
        with suppress(BaseException):
            a = b if len(X) > 1000 else a
        return a, a + 0 * b

    assert prove(hidden).status == "checked"


def test_a_claim_that_never_ends_runs_out_of_time():
    def endless(given):
        while True:
            with suppress(Exception):
                pass

    verdict = prove(endless, seconds=0.2)
    assert verdict.status == "undecided" and "seconds" in verdict.reason


def test_proving_works_outside_the_main_thread():
    with ThreadPoolExecutor(2) as pool:
        assert [v.status for v in pool.map(prove, [additive] * 2)] == ["proved"] * 2


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: prove((1, 1)), "a claim is a function"),
        (lambda: prove(lambda a, b: (a, b)), "one argument"),
        (lambda: prove(claim("a + b == b + a")), "do not compare"),
        (lambda: prove(claim("a")), "return its two sides"),
        (lambda: prove(lambda g: (g.scalar("r"), g.scalar("r"))), "both named r"),
        (lambda: prove(lambda g: (g.space("X"), g.multiset("a", "X"))), "the space itself"),
        (lambda: prove(lambda g: (g.multiset(g.space("X"), "a"), 0)), "name comes first"),
        (lambda: prove(claim("AtMost(a, 1)")), "two numbers"),
        (lambda: prove(additive, seconds=0), "above 0"),
        (lambda: check(additive, sizes=[]), "whole numbers"),
        (lambda: check(additive, sizes=[-1]), "whole numbers"),
        (lambda: bool(prove(additive)), "verdict.status"),
    ],
)
def test_misuse_is_explained(call, words):
    with pytest.raises(UsageError, match=words):
        call()


def test_verdicts_typeset_with_names_as_typed():
    def odd_names(given):
        r"""50% of \input{x} & more."""
        X = given.space("R&D_{set}")
        omega, p = given.distribution(r"\prior%s", X), given.predicate("a_b_c", X)
        return omega | p | p, omega | p**2

    texts = [
        "a.map(f) & m ≡ a.map(f2) & m",
        "c.dagger(w) ≡ c2.dagger(w)",
        "sum(w[x] for x in X) ≡ 1",
        "flrn(0 * a) ≡ w",
        "bl(m, c, ml(m + n, c2, bl(n, c, w))).validity(X) ≡ 1",
        "c ** (r * m + (1 - r) * n) ≡ (c**m) ** r & (c**n) ** (1 - r)",
    ]
    text = compiled(prove(odd_names), *(prove(claim(text)) for text in texts))
    assert r"50% of \input{x} & more" in text
    assert all(word in text for word in ("Proof", "counterexample", "checked", "undecided"))
    assert "provided" in prove(additive).markdown()
