"""Ket text reads back, or raises one of our errors; it is never evaluated."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational as R
from sympy import Symbol

from exactprob import Channel, ExactProbError, Multiset, ParseError

ATOMS = st.one_of(
    st.text(),
    st.integers(),
    st.booleans(),
    st.none(),
    st.fractions(),
    st.binary(max_size=3),
    st.floats(allow_nan=False, allow_infinity=False),
    st.sampled_from(["1", "True", "a>b", "x -> y", "set", "undefined", Symbol("p") + 1]),
)
LABELS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.lists(inner, max_size=3).map(tuple),
        st.frozensets(inner, max_size=2),
        st.lists(inner, max_size=2).map(Multiset.count),
    ),
    max_leaves=5,
)


@settings(max_examples=settings().max_examples * 4)
@given(st.lists(LABELS, max_size=4))
def test_labels_read_back(labels):
    phi = Multiset.count(labels)
    assert Multiset(str(phi)) == phi
    e = Channel({x: {x: 1} for x in phi})
    assert Channel(str(e)) == e


def test_label_types():
    phi = Multiset("1|0> + 1|True> + 1|H⟩ + 1|H,0> + 1|'0'> + 1|007> + 1|1/3> + 1|H⊥> + |-2>")
    expected = [0, True, "H", ("H", 0), "0", "007", Fraction(1, 3), "H⊥", -2]
    assert list(phi.outcomes) == expected
    assert [type(x) for x in phi.outcomes[:2]] == [int, bool]


@pytest.mark.parametrize("name", ["E", "I", "N", "S", "O", "Q", "beta", "gamma", "lambda", "θ"])
def test_names_are_ordinary_symbols(name):
    phi = Multiset(f"{name}|a> + (1-{name})|b>")
    assert phi["a"] == Symbol(name)
    assert phi.subs({name: "1/5"}).values() == [R(1, 5), R(4, 5)]


def test_odd_symbols_and_constants_read_back():
    x = Symbol("x")
    weights = [Symbol("p_{1}"), Symbol("a`b c"), Symbol("nan"), Symbol("exp"), sympy.pi, sympy.E]
    weights += [sympy.Function("f")(x), sympy.gamma(x), sympy.Max(x, 1), sympy.sqrt(x) / 3]
    phi = Multiset(dict(enumerate(weights)))
    assert Multiset(str(phi)) == phi


def test_products_as_on_paper():
    p, h = sympy.symbols("p h")
    assert Multiset("2p(1-p)^2|a> + p^h * |b>").values() == [2 * p * (1 - p) ** 2, p**h]


@pytest.mark.parametrize(
    "text",
    [
        *("", "1|a", "1|>", "1|a> +", "1|a> 2|b>", "1 2|a>", "1-p|a>", "0,5|a>", "1/2p|a>"),
        *("__import__('os').getpid()|a>", "p.real|a>", "1|a + 2|b>", "nan|a>", "p²|a>", "1|a,,b>"),
    ],
)
def test_bad_text_is_refused(text):
    with pytest.raises(ParseError):
        Multiset(text)


PIECES = [*"01279pq|>+-*/^().,%' e{}`\\", "**", "|a>", "exp(", "sqrt(", "log(", "gamma(", "Max("]


@settings(max_examples=settings().max_examples * 10)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_reads_or_raises_our_error(text):
    for source in text, f"{text}|a>", {"a": text}:
        try:
            phi = Multiset(source)
        except ExactProbError:
            continue
        assert Multiset(str(phi)) == phi
