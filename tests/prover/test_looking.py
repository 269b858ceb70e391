"""Claims that branch, hash, look things up, or have a value only now and then."""

import gc
import operator
import sys
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest
import sympy
from claiming import NAMES, claim, lines
from sympy import Rational, Symbol, symbols

from exactprob import Distribution, Multiset, ZeroProbabilityError, flrn, uniform
from exactprob.prover import AtMost, check, prove
from exactprob.prover.algebra.normaliser import Normaliser

LABELS = frozenset(["heads", "tails"])

FALSE = lines("""
    w.validity(Predicate(lambda x: x in {"A", "B"}, X)) ≡ 0
    w.validity(lambda x: x in LABELS) ≡ 0
    w.validity(lambda x: {"A": 1}.get(x, 0)) ≡ 0
    w.validity(lambda x: Counter("AAB")[x]) ≡ 0
    w.validity(lambda x: x in range(5, 9)) ≡ 0
    w.validity(lambda x: x is None) ≡ 0
    w.validity(lambda x: 1 if x is None else 0) ≡ 0
    w.validity(lambda x: isinstance(x, int)) ≡ 0
    w.validity(lambda x: type(x) is str) ≡ 0
    w.validity(lambda x: hasattr(x, "real")) ≡ 0
    w.validity(lambda x: f"{x}" == "A") ≡ 0
    w.validity(cache(lambda x: x in {7})) ≡ 0
    int("A" in {x0}) ≡ 0
    int("A" in {x0: 1}) ≡ 0
    {x0: 1}.get("A", 0) ≡ 0
    len({x0, "A"}) ≡ 2
    len({x0, x1}) ≡ 2
    len({x0} - {"A"}) ≡ 1
    w.validity({x0} - {"A"}) ≡ w[x0]
    w.validity((lambda s_: s_ if s_.isdisjoint("A") else set())({x0})) ≡ w[x0]
    int(x0 is x1) ≡ 0
    int(operator.is_(x0, x1)) ≡ 0
    int(id(x0) == id(x1)) ≡ 0
    int((x0 == x1) is True) ≡ 0
    int(x0 == "A" and y0 == "B") ≡ 0
    int(f(x0) in {"A"}) ≡ 0
    int("A" in Multiset({x0: 1})) ≡ 0
    Multiset({x0: 1}).get("A") ≡ 0
    uniform({x0, "A"})[x0] ≡ half
    len(Multiset.count([x0, "A"])) ≡ 2
    (Predicate({x0}) & Predicate({"A"})).total ≡ 0
    int("A" in str(Multiset({x0: 1}))) ≡ 0
    Multiset({"A": r}).total + (1 if r == 17 else 0) ≡ r
    Multiset({"A": r}).total + (r in {17}) * r ≡ r
    Multiset({"A": r}).total + {17: 1}.get(r, 0) ≡ r
    Multiset({"A": r}).total + (0 if r - 17 else 1) ≡ r
    Multiset({"A": r}).total + int(not r - 17) ≡ r
    Multiset({"A": r}).total * int(all([r - 17])) ≡ r
    Multiset({"A": r}).total + (1 if (r - 17).is_zero else 0) ≡ r
    Multiset({"A": r}).total + int(13 * r == 7) ≡ r
    Multiset({"A": r}).total + int(r**2 == 2) ≡ r
    Multiset({"A": r}).total + int(r == 2 * s + 101) ≡ r
    Multiset({"A": r}).total + int(r == 17 and s == 19) ≡ r
    Multiset({"A": r}).total + int(str(r) == "17") ≡ r
    Multiset({"A": r}).total + int(Multiset({"A": r}) == Multiset({"A": 17})) ≡ r
    max(Multiset({"A": r}).total, 1000) ≡ 1000
    uniform(Multiset({"A": (r - 17) ** 2, "B": 1}).support)["B"] ≡ half
    len(Multiset({"A": (3 * r - 17) ** 2, "B": 1})) ≡ 2
    int("A" in Multiset({"A": (r - s - 17) ** 2})) ≡ 1
    sum_over(Multiset({"A": (r - 17) ** 2, "B": 1}), lambda x: 1) ≡ 2
    flrn({"A": (r - 17) ** 2 + 1, "B": 1}).modes().__len__() ≡ 1
    uniform(Multiset.count([r, 17]).support)[17] ≡ half
    (a if r != 1234 else b) ≡ a
    (b if "77" in str(x0) else a) ≡ a
    (v if len(X) == 2 and w[x0] == sympy.Rational(1, 97) else w) ≡ w
    (a if len(X) < 12 else b) ≡ a
    AtMost(0, (17 - r) ** sympy.Symbol("i", integer=True, positive=True))
    AtMost(0, (17 - r) ** s)
    AtMost(0, (17 - a.total) ** s)
    point(x0)[x1] ≡ 1
    point(f(x0))[y0] ≡ 1
    (T.dagger(w), T) if T >> w == w else (0, 0)
    (T.after(T), T) if T >> uniform(X) == uniform(X) else (0, 0)
    (w, v) if len(X) > 1 and c >> w == c >> v else (0, 0)
    (j.marginal(0), uniform(X)) if j == j.marginal(0) @ j.marginal(1) else (0, 0)
""")

PROVED = lines("""
    w.validity({x0}) ≡ w[x0]
    j.validity({(x0, y0)}) ≡ j[x0, y0]
    a & {x0} ≡ {x0} & a
    w.validity(p={x0}) ≡ w[x0]
    w.validity(Predicate({x0}, X)) ≡ w[x0]
    w.validity({x0: 3}) ≡ 3 * w[x0]
    c >> Multiset({x0: 2}) ≡ 2 * c(x0)
    (lambda prior=None: uniform(X) if prior is None else prior)(w) ≡ w
    (a if isinstance(a, Multiset) else b) ≡ a
    AtMost((w | Predicate(lambda y: (p[y] - p2[y]) ** 2, X))[x0] * 0, 1)
    ((r - 17) * a).total ≡ (r - 17) * a.total
    ((w[x0] - sympy.Rational(9, 10)) * a).total ≡ (w[x0] - sympy.Rational(9, 10)) * a.total
    (uniform(range(4)) @ flrn({0: r, 1: s})).validity(lambda i, k_: i in {1, 2} or k_ > 1) ≡ half
    Distribution({"A": r, "B": 1 - r}).likelihood({"A": s, "B": s}) ≡ r**s * (1 - r) ** s
""")


@pytest.fixture(autouse=True)
def more_names(monkeypatch):
    more = {"LABELS": LABELS, "Counter": Counter, "cache": cache, "operator": operator}
    for name, value in more.items():
        monkeypatch.setitem(NAMES, name, value)


@pytest.mark.parametrize("text", FALSE)
def test_a_claim_that_is_false_in_a_special_case_is_refuted(text):
    verdict = prove(claim(text))
    assert (verdict.status, verdict.reason) == ("refuted", ""), str(verdict)
    assert verdict.counterexample.left != verdict.counterexample.right


@pytest.mark.parametrize("text", PROVED)
def test_a_claim_that_only_computes_is_proved(text):
    verdict = prove(claim(text))
    assert verdict.status == "proved", str(verdict)


def test_the_counterexample_is_at_the_constant_in_the_claim():
    found = prove(claim('w.validity(lambda x: x in {"A"}) ≡ 0')).counterexample
    assert (found["X"], found.left) == ({"A"}, 1)
    found = prove(claim('len(Multiset({"A": (r - 17) ** 2, "B": 1})) ≡ 2')).counterexample
    assert (found["r"], found.left) == (17, 1)


def test_a_set_that_is_kept_may_be_looked_at_later():
    def kept(given):
        X = given.space("X")
        omega, members = given.distribution("ω", X), {given.element("x", X)}
        return omega.validity(members) * int(members.isdisjoint([chr(955)])), omega.validity(
            members
        )

    assert prove(kept).status == "checked"


def test_catching_an_error_is_looking():
    def caught(given):
        r = given.scalar("r")
        try:
            return flrn({"A": (r - 17) ** 2})["A"], 1
        except ZeroProbabilityError:
            return 0, 1

    assert prove(caught).counterexample["r"] == 17


def test_a_pattern_is_looking():
    def matched(given):
        match given.element("x", given.space("X")):
            case int():
                return 0, 1
        return 1, 1

    assert prove(matched).status == "refuted"


def test_counting_the_calls_of_a_function_is_looking():
    def counted(given):
        calls = []
        given.distribution("ω", given.space("X")).validity(lambda x: calls.append(0) or 1)
        return AtMost(len(calls), 5)

    assert prove(counted).status == "refuted"


def test_free_symbols_are_watched_like_givens():
    r, (p, h) = Symbol("r", nonnegative=True), symbols("p h")
    phi, coin = Multiset({"A": (r - 17) ** 2, "B": 1}), Distribution({"A": p, "B": 1 - p})
    assert prove(lambda: (r + (1 if r == 17 else 0), r)).counterexample["r"] == 17
    assert prove(lambda: (uniform(phi.support)["B"], Rational(1, 2))).counterexample["r"] == 17
    assert prove(lambda: (len(Multiset("h|A> + 1|B>")), 2)).status == "undecided"
    assert prove(lambda: (r if r != 0 else 0, r)).status == "checked"
    assert prove(lambda: AtMost(coin["A"], 1)).status != "refuted"
    assert prove(lambda: (Multiset({"A": p, "B": -1 - p}).total, -1)).status == "undecided"
    assert prove(lambda: ((h * coin).subs({p: 1, h: 2}), "2|A>")).status == "proved"


@pytest.mark.parametrize("decide", [prove, check])
@pytest.mark.parametrize(
    "text",
    [
        "((w[x0] - 2) * a).total ≡ (w[x0] - 2) * a.total",
        "((w[x0] - 1) * a).total ≡ (w[x0] - 1) * a.total",
        "w | {x0} | {x1} ≡ point(x0)",
        "(w, v) if (w**3).total == 2 else (0, 0)",
        "(w, v) if len(X) > 100 else (0, 0)",
    ],
)
def test_a_claim_that_was_never_really_tried_is_undecided(decide, text):
    verdict = decide(claim(text))
    assert verdict.status == "undecided", str(verdict)


def test_a_true_claim_with_a_hypothesis_is_checked_once_that_has_held():
    verdict = prove(claim("(T >> (T >> w), w) if T >> w == w else (0, 0)"))
    assert verdict.status == "checked" and "generic case" in verdict.reason


def test_checking_also_tries_the_special_cases():
    found = check(claim("(T.dagger(w), T) if T >> w == w else (0, 0)")).counterexample
    assert found.sizes == {"X": 3} and found["T"] >> found["w"] == found["w"]
    assert check(claim('int(x0 == "A") ≡ 0')).status == "refuted"


def test_a_side_without_a_value_refutes_only_a_claim_without_a_witness():
    squares = "AtMost((w | Predicate(lambda y: (p[y] - p2[y]) ** 2, X))[x0], 1)"
    assert prove(claim(squares)).status == "undecided"
    for text in "ml(a, identity(X)) ≡ flrn(a)", "ml(a, identity(X)) | {x0} ≡ flrn(a) | {x0}":
        verdict = prove(claim(text))
        assert isinstance(verdict.counterexample.left, ZeroProbabilityError) and not verdict.reason


def test_an_instance_that_contradicts_a_derivation_is_called_a_fault(monkeypatch):
    monkeypatch.setattr(Normaliser, "equal", lambda *_: True)
    verdict = prove(claim("a + b ≡ a"))
    assert verdict.status == "refuted" and "fault in the prover" in verdict.reason


def test_a_debugger_is_left_as_it_was():
    def tracer(*_):
        return None

    earlier = sys.gettrace()
    sys.settrace(tracer)
    try:
        status, after = prove(claim("a + b ≡ b + a")).status, sys.gettrace()
    finally:
        sys.settrace(earlier)
    assert (status, after) == ("proved", tracer)


def test_what_the_cycle_collector_runs_is_no_part_of_a_claim():
    p = sympy.Symbol("p")
    coin = flrn({"H": p, "T": 1})

    def callback(*_):
        with suppress(KeyError):
            pass

    thresholds = gc.get_threshold()
    gc.callbacks.append(callback)
    gc.set_threshold(20, 10**6, 10**6)
    try:
        verdict = prove(lambda given: (coin | {"H", "T"}, coin), seconds=60)
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(callback)
    assert (verdict.status, gc.isenabled()) == ("proved", True)
