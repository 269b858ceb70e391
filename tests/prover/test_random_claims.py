"""Random expressions and claims, against the ordinary calculator on instances with zeros."""

import re
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from claiming import claim
from formula_values import evaluate, number, points, satisfied
from hypothesis import given, settings
from hypothesis import strategies as st

from exactprob import TooLargeError
from exactprob.prover import prove
from exactprob.prover.abstract.givens import AbstractGiven
from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import formula_for
from exactprob.prover.abstract.vectors import variables
from exactprob.prover.algebra.formulas import Unsupported
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.terms import formula_of
from exactprob.prover.budget import Budget, OutOfTime
from exactprob.prover.claims.deciding import UNDEFINED, holds
from exactprob.prover.claims.goals import runner
from exactprob.prover.deriving import Derivation
from exactprob.prover.search.instances import Drawn

# MX is a multiset on X, DX a distribution, PX a predicate, CXY a channel, S a number.
GRAMMAR = {
    "MX": "a; b; $DX; $MX + $MX; $MX & $PX; $S * $MX; $MX ** $E; $MXY.marginal(0); $MX.map(F); "
    "$CYX >> $MY; $MX & {x0}; (identity(X) @ discard(Y)) >> $MXY",
    "MY": "m; n; $DY; $MY + $MY; $MX.map(f); $CXY >> $MX; K >> $MX; $MXY.marginal(1); $MY ** $E",
    "MXY": "t; $DXY; $MX @ $MY; $MXY + $MXY; $MX.map(lambda x: (x, f(x))); $MXY & ($PX @ $PY); "
    "swap(Y, X) >> ($MY @ $MX); (identity(X) @ $CXY) >> (copy_channel(X) >> $MX)",
    "DX": "w; v; uniform(X); point(x0); flrn($MX); $DX | $PX; $CYX >> $DY; al($MY, $CXY, $DX); "
    "bl($MY, $CXY, $DX); ml($MY, $CXY, $DX); uniform($MX.support); $DXY.marginal(0); $CYX(y0)",
    "DY": "u; point(y0, Y); flrn($MY); $CXY >> $DX; $DY | $PY; $DX.map(f); $CXY(x1)",
    "DXY": "j; $DX @ $DY; flrn($MXY); tupled(identity(X), $CXY) >> $DX",
    "PX": "p; p2; Predicate(X); ~$PX; $PX & $PX; $PX + $PX; $CXY << $PY; $CXY ** $MY; $PX ** $E; "
    "Predicate($MX); Predicate(lambda x: x == x0, X); Predicate(lambda x: $PY[f(x)], X); "
    "Predicate(lambda x: $PX[x] >= $S, X); Predicate(lambda x: (p[x] < r) | (p2[x] == s), X)",
    "PY": "q; q2; ~q; $PY & $PY; $CYX << $PX; $CYX ** $MX; $S * $PY; Predicate($MY.support)",
    "CXY": "c; c2; lift(f, X, Y); lift(f, X); flrn(K); disintegrate($DXY); $CYX.dagger($DY); "
    "$CXY.after(T); lift(lambda x: $CXY(x) | $PY, X)",
    "CYX": "c.dagger(w); $CXY.dagger($DX); disintegrate($DXY, given=1); T.after($CYX)",
    "S": "r; s; 2; $MX.total; $DX.validity($PX); $DY.validity($PY); $S + $S; $S * $S; $S - $S; "
    "$S / ($S + 1); $DX.likelihood($MX); $MX[x0]; $S ** $E; sum_over($MX.support, lambda x: p[x]); "
    "$DX.variance($PX); $DX.covariance($PX, lambda x: r - p[x]); iid($DX, 2).validity(p @ $PX)",
    "E": "r; s; 0; 2; half; 1 - r; r + s; a.total",
}
LAWS = [
    "$1DX | $2PX | $3PX ≡ $1DX | ($3PX & $2PX)",
    "($1CXY >> $2DX).validity($3PY) ≡ $2DX.validity($1CXY << $3PY)",
    "ml($1MY + $2MY, $3CXY, $4DX) ≡ ml($1MY, $3CXY, $4DX) | $3CXY ** $2MY",
    "$1CXY.dagger($2DX) >> ($1CXY >> $2DX) ≡ $2DX",
    "$1CXY.dagger($2DX).dagger($1CXY >> $2DX) ≡ $1CXY",
    "flrn($1MX.map(f)) ≡ flrn($1MX).map(f)",
    "flrn($1MX @ $2MY) ≡ flrn($1MX) @ flrn($2MY)",
    "$1PX ** ($2E + $3E) ≡ $1PX ** $2E & $1PX ** $3E",
    "uniform($1MX.support) | $1MX ≡ flrn($1MX)",
    "disintegrate($1DXY) >> $1DXY.marginal(0) ≡ $1DXY.marginal(1)",
    "bl($1MY, $2CXY, $3DX).validity(X) ≡ 1",
]


def expression(kind, depth, random):
    choices = GRAMMAR[kind].split("; ")
    text = random.choice(choices if depth > 0 else [c for c in choices if "$" not in c])
    return "(" + re.sub(r"\$([A-Z]+)", lambda m: expression(m[1], depth - 1, random), text) + ")"


def instance_of_a_law(random, mutated):
    """A law with an expression for each hole. A mutant has another in one place."""
    law, filled = random.choice(LAWS), {}
    holes = list(re.finditer(r"\$\d([A-Z]+)", law))
    odd = random.choice(holes).start() if mutated else None

    def fill(hole):
        new = expression(hole[1], random.randrange(3), random)
        return new if hole.start() == odd else filled.setdefault(hole[0], new)

    return re.sub(r"\$\d([A-Z]+)", fill, law)


def instances(random, count):
    for _ in range(count):
        sizes = [random.choice([0, 1, 2, 2, 2, 3, 3]) for _ in range(2)]
        yield Drawn(sizes, random, random.choice([0, 0.3, 0.6]), 3)


def compare_with_the_calculator(text, random):
    """How many instances agreed with the formula, its normal form and its conditions."""
    run = Run(Budget(5).check)
    try:
        value = claim(text)(AbstractGiven(run))
        x = variables(value._space.sorts) if hasattr(value, "_space") else ()
        formula = value._weights(x) if x else formula_for(run, value)
        normaliser = Normaliser(run.facts, run.tick)
        normal = formula_of(normaliser.reduce(formula).term)
    except (Unsupported, *UNDEFINED):
        return 0
    agreed = 0
    for instance in instances(random, 8):
        with suppress(*UNDEFINED, TooLargeError, OutOfTime), Budget(0.5).enforced():
            actual, values = claim(text)(instance), instance.values
            if not x and not getattr(actual, "is_real", True):
                continue
            if not all(satisfied(fact, values, {}) for fact in normaliser.conditions):
                signed, no_rows = "-" in text or "/" in text, not values["X"]
                assert signed or no_rows, f"a needless condition in {text} at {values}"
                continue
            assert all(satisfied(fact, values, {}) for fact in run.facts), (text, values)
            for at in points(x, values, {}):
                outcome = tuple(at.values())
                expected = actual.get(outcome if len(x) > 1 else outcome[0]) if x else actual
                expected = number(expected) if hasattr(expected, "is_Rational") else expected
                for form in formula, normal:
                    assert evaluate(form, values, at) == pytest.approx(expected), (text, values)
            agreed += 1
    return agreed


def is_derived(text):
    """Whether the abstract run alone proves a claim, with no instance to catch a mistake."""
    try:
        Derivation(Budget(5).check).derive(runner(claim(text)))
    except (Unsupported, OutOfTime, *UNDEFINED):
        return False
    return True


def assert_no_instance_contradicts(text, random):
    for instance in instances(random, 10):
        with suppress(*UNDEFINED, TooLargeError, OutOfTime), Budget(0.5).enforced():
            goals = runner(claim(text))(instance)
            assert False not in map(holds, goals), (text, instance.values)


SEEDS = st.integers(0, 2**32).map(Random)
KINDS = [kind for kind in GRAMMAR if kind[0] in "MDS"]


@given(st.sampled_from(KINDS), SEEDS)
@settings(max_examples=3 * settings().max_examples)
def test_a_normal_form_has_the_value_that_the_calculator_gives(kind, random):
    compare_with_the_calculator(expression(kind, 3, random), random)


@given(st.booleans(), SEEDS)
@settings(max_examples=3 * settings().max_examples)
def test_no_instance_contradicts_a_derivation(mutated, random):
    if is_derived(text := instance_of_a_law(random, mutated)):
        assert_no_instance_contradicts(text, random)


def test_the_random_tests_are_not_idle():
    random = Random(0)
    texts = [expression(random.choice(KINDS), 2, random) for _ in range(30)]
    assert sum(compare_with_the_calculator(text, random) for text in texts) > 80
    assert sum(is_derived(instance_of_a_law(random, False)) for _ in range(40)) >= 36
    assert 30 < sum(looking_claim(name, random)[1] for name in [*TESTS] * 30) < 58
    assert sum(is_derived(instance_of_a_law(random, True)) for _ in range(40)) <= 20


# Tests of an element x or a scalar r. Each is plain Python, so the oracle needs no calculator.
TESTS = {
    "x0": (
        "x0 in {$L}; x0 in {$L, $L}; $L in {x0}; x0 == $L; {$L: 1}.get(x0); len({x0, $L}) < 2; "
        "{x0: 1}.get($L); not {x0} - {$L}; x0 in [$L]; isinstance(x0, int); x0 is None; "
        "str(x0) == str($L); (x0, 0) in {($L, 0)}; type(x0) is type($L)"
    ),
    "r": (
        "r == $N; r in {$N, $N}; {$N: 1}.get(r); not r - $N; 3 * r == $N; len({r, $N}) < 2; "
        "r * r == $N * $N; r in [$N]; r + $N == 0; not any([r - $N])"
    ),
}
LABELS, NUMBERS = ["A", "B", "rain", 3, 40], [0, 5, 17, 250]
CASES = {
    "x0": [*LABELS, None, "another", 77, *map(str, LABELS)],
    "r": [Fraction(n, d) for n, d in product([*NUMBERS, 1, 2], (1, 3))],
}
SHAPES = {
    "x0": ["w[x0] + (1 if $T else 0) ≡ w[x0]", "w.validity(lambda x0: 2 if $T else 1) ≡ 1"],
    "r": ["r + (1 if $T else 0) ≡ r", "Multiset({0: r, 1: 2 if $T else 1}).total ≡ r + 1"],
}


def looking_claim(name, random):
    """A claim that fails just where a test passes, and whether brute force finds such a case."""

    def test():
        text = random.choice(TESTS[name].split("; "))
        pools = {"$L": LABELS, "$N": NUMBERS}
        return "(" + re.sub(r"\$[LN]", lambda m: repr(random.choice(pools[m[0]])), text) + ")"

    text = random.choice([test(), f"({test()} and {test()})", f"({test()} or {test()})"])
    false = any(eval(text, {name: case}) for case in CASES[name])
    return random.choice(SHAPES[name]).replace("$T", text), false


@given(st.sampled_from(list(TESTS)), SEEDS)
@settings(max_examples=settings().max_examples // 2)
def test_a_claim_that_looks_is_refuted_just_if_brute_force_refutes_it(name, random):
    text, false = looking_claim(name, random)
    status = prove(claim(text), seconds=60).status
    assert status in (["refuted"] if false else ["checked", "undecided"]), text
