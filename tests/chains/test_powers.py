"""A chain after a symbolic number of steps, against repeated composition."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.abc import m, n, p, q

from exactprob import (
    Channel,
    ExactProbError,
    UsageError,
    WeightError,
    flrn,
    identity,
    load,
    save,
    uniform,
)

TWO = Channel([[1 - p, p], [q, 1 - q]])
STAGES = Channel([[1 - p, p, 0], [0, 1 - q, q], [0, 0, 1]])


def cycle(size, chance=1):
    return Channel({i: {(i + 1) % size: chance, i: 1 - chance} for i in range(size)})


def walk(size, up):
    def step(k):
        return {k + 1: up, k - 1: 1 - up} if 0 < k < size else k

    return Channel.from_function(step, range(size + 1))


CHAINS = {
    "two states": TWO,
    "stages": STAGES,
    "repeated": STAGES.subs(q=p),
    "zero": Channel({0: "1|1>", 1: "1|2>", 2: "1|3>", 3: "1|3>"}),
    "Fibonacci": Channel([[0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0, 1]]),
    "complex": Channel([[0.1, 0.7, 0.2], [0.2, 0.1, 0.7], [0.6, 0.3, 0.1]]),
    "radicals": Channel([["1-exp(-t)", "exp(-t)"], ["sqrt(2)/2", "1-sqrt(2)/2"]]),
    "lazy cycle": cycle(3, p),
    "symbolic walk": walk(4, p),
    "long walk": walk(7, sympy.Rational(2, 5)),
    **{f"cycle of {size}": cycle(size) for size in (2, 3, 4, 7)},
}


@st.composite
def chains(draw):
    size = draw(st.integers(1, 5))
    row = st.lists(st.sampled_from([0, 0, 0, 1, 1, 2]), min_size=size, max_size=size).filter(any)
    return Channel({i: flrn(dict(enumerate(draw(row)))) for i in range(size)})


@settings(max_examples=40)
@given(chains())
def test_the_closed_form_is_repeated_composition(e):
    closed, composed = e.iterate(n), identity(e.domain)
    written = closed(0)[0].doit()
    for k in range(8):
        assert closed.subs(n=k) == composed
        assert abs(sympy.N(written.subs(n, k) - composed(0)[0], 20)) < 1e-15
        composed = e.after(composed)


@pytest.mark.parametrize("name", CHAINS)
def test_each_kind_of_eigenvalue(name, tmp_path):
    e = CHAINS[name]
    closed = e.iterate("n")
    save(closed, tmp_path / "closed.json")
    loaded = load(tmp_path / "closed.json")
    assert loaded == closed != e.iterate(n + 1)
    assert "Power" not in closed.latex() + str(closed)
    for k in range(5):
        assert loaded.subs(n=k) == e.iterate(k)
    assert e.iterate(n + 1) == e >> closed
    start = uniform(e.domain)
    assert (closed >> start).subs(n=6) == e.iterate(6) >> start
    entry, values = closed(1)[1], {p: sympy.Rational(3, 4), q: sympy.Rational(2, 3), "t": 1}
    for form in entry, entry.doit():
        gap = (form.subs(n, 6) - e.iterate(6)(1)[1]).subs(values)
        assert abs(sympy.N(gap, 20)) < 1e-15


def test_two_states():
    closed = TWO.iterate(n)
    assert closed(0)[0] == (q + p * (1 - p - q) ** n) / (p + q)
    assert closed(0) == Channel(str(closed))(0)
    assert closed.subs(p="9/10").subs(q="4/5").subs(n=3) == TWO.subs(p="9/10", q="4/5").iterate(3)
    assert closed.subs(p="1/2", q="1/2").subs(n=0) == identity([0, 1])
    assert TWO.iterate(n + m) == closed >> TWO.iterate(m)
    assert TWO.iterate(2 * n) == TWO.iterate(2).iterate(n)
    assert TWO.iterate(n - 1) >> TWO == closed


def test_a_cycle_returns():
    assert str(cycle(3).iterate(3 * n)) == str(identity(range(3)))
    assert cycle(3).iterate(n).subs(n=10**9) == cycle(3)
    assert cycle(7).iterate(2 * n) == cycle(7).iterate(n) >> cycle(7).iterate(n)
    assert cycle(7).iterate(7 * n) == identity(range(7)) != cycle(7).iterate(n**2)


def test_equality_looks_past_the_first_steps():
    late = Channel({i: {min(i + 1, 30): 1} for i in range(31)}).iterate(n)(0).map(lambda k: k < 30)
    assert late != uniform([True])
    assert cycle(2).iterate(n)(0) != flrn({0: sympy.Piecewise((1, n < 5), (2, True)), 1: 1})


@pytest.mark.parametrize("values", [{"n": -1}, {"n": "1/2"}, {"p": q}, {"p": 0, "q": 0, "n": 2}])
def test_conditions_travel(values):
    with pytest.raises(ExactProbError, match="assumes"):
        (STAGES.iterate(n) >> uniform([0, 1])).subs(values)


def test_refusals():
    five_heads = Channel.from_function(lambda k: {k + 1: 0.5, 0: 0.5} if k < 5 else k, range(6))
    with pytest.raises(WeightError, match="no closed form"):
        five_heads.iterate(n)
    with pytest.raises(UsageError, match="whole number"):
        TWO.iterate(-1 - n**2)


def test_a_long_closed_form_is_in_sympys_own_order():
    urn = Channel(
        {k: {k - 1: f"{k}/12", k + 1: f"{12 - k}/12"} for k in range(1, 12)}
        | {0: {1: 1}, 12: {11: 1}}
    )
    for w in urn.iterate("n")(3).values():
        for whole in w.atoms(sympy.Add):
            assert whole == sympy.Add(*whole.args)
