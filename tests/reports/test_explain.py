import operator
from itertools import groupby, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typesetting import compiled

from exactprob import (
    Channel,
    Distribution,
    Kernel,
    Multiset,
    UsageError,
    ZeroProbabilityError,
    al,
    bl,
    explain,
    flrn,
    ml,
    uniform,
)

E = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
COINS = Channel({0: "p|H> + (1-p)|T>", 1: "1/2|H> + 1/2|T>"})
PSI = Multiset("9|H> + 1|T>")
PRIOR = Distribution("1/3|0> + 2/3|1>")


def read(text):
    return Multiset(text if text.endswith(">") else f"({text})|0>")


def check(operation, *operands):
    """Read the printed lines back: each must equal the next, and the last the real result."""
    explanation = explain(operation, *operands)
    for _, lines in groupby(explanation.steps, key=lambda line: line.left):
        values = [read(line.right) for line in lines if not line.reason]
        assert values and all(a == b for a, b in pairwise(values))
    result = operation(*operands)
    assert explanation.result == result
    if isinstance(result, Channel):
        shown = {line.left: line.right for line in explanation.steps}
        assert all(read(shown[f"e†_ω({y})"]) == row for y, row in result.items())
    else:
        assert values[-1] == Multiset(result if hasattr(result, "items") else {0: result})
    return explanation


def everything(psi, e, prior):
    return [
        *((learner, psi, e, prior) for learner in (al, ml, bl)),
        (ml, psi, e),
        (flrn, psi),
        (flrn, psi, e >> prior),
        (prior.condition, e << psi),
        (prior.validity, e << psi),
        (e.push, prior),
        (e.pull, psi),
        (e.likelihood, psi),
        (e.dagger, prior),
    ]


def weights(labels):
    drawn = st.lists(st.integers(0, 4), min_size=len(labels), max_size=len(labels)).filter(any)
    return drawn.map(lambda ws: Multiset(dict(zip(labels, ws, strict=True)))).flatmap(
        lambda m: st.permutations(m.items(zeros=True)).map(lambda pairs: Multiset(dict(pairs)))
    )


@given(weights("abc"), st.lists(weights("abc"), min_size=2, max_size=2), weights([0, 1]))
def test_each_line_equals_the_next(psi, rows, prior):
    e = flrn(Kernel(dict(enumerate(rows))))
    for operation, *operands in everything(psi, e, flrn(prior)):
        try:
            operation(*operands)
        except ZeroProbabilityError:
            with pytest.raises(ZeroProbabilityError):
                explain(operation, *operands)
        else:
            check(operation, *operands)


@pytest.mark.parametrize(
    ("psi", "e", "prior"),
    [
        (Multiset("h|H> + t|T>"), COINS, Distribution("r|0> + (1-r)|1>")),
        (Multiset("1/2|H> + 2/3|T>"), E, PRIOR),
    ],
)
def test_with_symbols_and_radicals(psi, e, prior):
    for case in everything(psi, e, prior):
        explanation = check(*case)
        if hasattr(explanation.result, "conditions"):
            assert explanation.conditions == explanation.result.conditions


def test_the_numbers_are_put_in():
    text = str(check(ml, PSI, E))
    assert "(3/5)**9 * (2/5)**1|0> + (1/2)**9 * (1/2)**1|1>" in text
    assert "= 39366/9765625|0> + 1/1024|1>" in text
    assert text.endswith("= 40310784/50076409|0> + 9765625/50076409|1>")
    assert all(f"by ({n})" in text for n in (4, 10, 11))
    assert "5**1000000000" in str(check(ml, "550339713|H> + 449660287|T>", E))


def test_only_the_result_is_rounded():
    lines = explain(bl, PSI, E).text(places=3).splitlines()
    assert lines[-2:] == ["  = 53/99|0> + 46/99|1>", "  ≈ 0.535|0> + 0.465|1>"]
    assert not any("≈" in line for line in lines[:-1])


def test_a_validity_keeps_its_conditions():
    assert str(explain(COINS(0).validity, {"H"})).endswith("provided 0 <= p <= 1")


def test_ways_to_name_an_operation():
    expected = str(explain(E.push, PRIOR))
    for name in ">>", "≫", "push", Channel.push, operator.rshift:
        assert str(explain(name, E, PRIOR)) == expected
    assert explain("|", PRIOR, lambda x: x == 0).result == Distribution("1|0>")
    assert explain(ml, PSI, E, prior=PRIOR).result == ml(PSI, E, PRIOR)
    assert explain(E.dagger, PRIOR, at="H").result == Distribution("3/8|0> + 5/8|1>")


def test_an_impossible_observation():
    assert "undefined" in str(check(Channel({0: "1|H> + 0|T>"}).dagger, uniform([0])))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((ml(PSI, E),), "explain takes an operation"),
        (("daggre", E, PRIOR), "Did you mean dagger"),
        ((ml, PSI), "takes psi, e, prior"),
        ((">>", PRIOR, E), "channel goes first"),
        ((flrn, E), "row by row"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(UsageError, match=message):
        explain(*arguments)


def test_large_explanations_fit_the_page_and_the_prompt():
    e = flrn(Kernel({i: {j: 1 + (i * j) % 17 for j in range(14)} for i in range(14)}))
    psi = Multiset({j: j for j in range(14)})
    cases = everything(PSI, COINS, PRIOR) + [(f, psi, e) for f in (al, ml, bl)]
    assert "by (15)" in compiled(*(explain(*case) for case in cases))
    assert len(repr(explain(bl, psi, e))) < 4000 < len(str(explain(bl, psi, e)))
