import pickle
from collections import Counter
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactprob import ExactProbError, SpaceError, TooLargeError, UsageError, WeightError, limits
from exactprob.poly import (
    NATURALS,
    Lottery,
    Polynomial,
    Tree,
    constant,
    linear,
    lott,
    maybe,
    monomial,
    representable,
    y,
)

x = sympy.Symbol("y")
ARITIES = st.lists(st.integers(0, 2), max_size=3)


@st.composite
def polynomials(draw):
    """A polynomial with or without labels, and its sympy expression."""
    arities = draw(ARITIES)
    labelled = Polynomial({f"P{i}": "abc"[:k] for i, k in enumerate(arities)})
    p = labelled if draw(st.booleans()) else sum((y**k for k in arities), Polynomial(0))
    return p, sympy.Add(*(x**k for k in arities))


def listed(p):
    return sympy.Add(*(x ** len(p.directions(position)) for position in p.positions))


def test_the_forest_of_the_post_has_seven_positions():
    p = y**4 + 3 * y**2 + y + 2
    assert [len(p.directions(position)) for position in p.positions] == [4, 2, 2, 2, 1, 0, 0]


@given(polynomials(), polynomials())
def test_operations_agree_with_algebra_both_listed_and_expanded(first, second):
    (p, f), (q, g) = first, second
    for r, h in (p + q, f + g), (p * q, f * g), (p.substitute(q), f.subs(x, g)), (p**2, f**2):
        assert listed(r) == r.to_sympy() == sympy.expand(h)
        assert r == Polynomial(h) == pickle.loads(pickle.dumps(r))
        assert hash(r) == hash(Polynomial(h))
        assert r != r + 1
        assert len(r.positions) == h.subs(x, 1)
        assert all(position in r.positions for position in r.positions)


@given(polynomials(), polynomials())
def test_the_action_on_sets_and_functions_is_a_functor(first, second):
    (p, f), (q, g) = first, second
    r = p.substitute(q)
    elements = list(r("ab"))
    assert len(set(elements)) == len(r("ab")) == f.subs(x, g.subs(x, 2))
    for element in elements[:20]:
        assert r(lambda a: a)(element) == element
        assert r(ord)(r(str.upper)(element)) == r(lambda a: ord(a.upper()))(element)
        assert r(str.upper)(element) == p(q(str.upper))(element)
        assert r(str.upper)(element) in r("AB")


def test_text_reads_back_and_is_never_evaluated():
    p = (y**2 + 3) ** 3 * 10**5000
    assert Polynomial(str(p)) == p
    assert Polynomial("y**1000 + 2**9999*(y + 1)**300") == y**1000 + 2**9999 * (y + 1) ** 300
    for bad in (
        "y - 1",
        "y/2",
        "1/y",
        "x + 1",
        "y**-999",
        "2**y",
        "x*y",
        "y**(1/2)",
        "sin(y)",
        "__import__('os')",
        -1,
        0.5,
    ):
        with pytest.raises(ExactProbError):
            Polynomial(bad)


def test_labelled_sets():
    abc = ["a", "b", "c"]
    assert abc * y == linear(abc) == 3 * y and list((abc * y).positions) == abc
    assert y**abc == representable(abc) == y**3 and (y**abc).directions(0) == abc
    assert constant(abc) == 3 == constant(abc).substitute(lott) and maybe == y + 1
    assert str(abc * y ** [False, True]) == "{a, b, c}*y**{False, True}"
    assert sympy.Integer(2) * y + sympy.Integer(1) == 2 * y + 1


def test_infinite_sets_have_membership_and_no_enumeration():
    halves = Lottery(["1/2", "1/2"])
    assert halves in lott.positions and "1/2" not in lott.positions
    assert Tree(halves, [0, 1]) in lott.substitute(y + 1).positions
    assert Tree(halves, [0]) not in lott.substitute(y + 1).positions
    p = monomial(NATURALS, [False, True])
    assert 10**30 in p.positions and -1 not in p.positions and (1, halves) in (p + lott).positions
    assert lott.substitute(maybe) == lott.substitute(y + 1) != maybe.substitute(lott)
    for attempt in list, len:
        with pytest.raises(TooLargeError, match="infinite"):
            attempt(lott.positions)
    with pytest.raises(UsageError, match="infinitely many"):
        lott.to_sympy()


def test_tickets_are_positional():
    assert Lottery([Fraction(1, 3), "2/3"]) != Lottery(["2/3", "1/3"])
    assert lott.directions(Lottery(["1/2", 0, "1/2", 0])) == [0, 1, 2, 3]
    assert len(Counter([Lottery([0.5, 0.5]), Lottery(["1/2", "2/4"]), Lottery([0.5, 0.5, 0])])) == 2
    assert Lottery(["p", "1-p"]).subs(p=0).weights == (0, 1)
    for bad in ["1/2"], [], ["3/2", "-1/2"]:
        with pytest.raises(WeightError):
            Lottery(bad)


def test_strangers_are_named():
    with pytest.raises(SpaceError, match="Did you mean toss"):
        Polynomial({"toss": "HT"}).directions("tos")
    with pytest.raises(SpaceError, match=r"2 is not a position of y \+ 1"):
        (y + 1).directions(2)


BIG = y**1000 + 1


@pytest.mark.parametrize(
    "request_",
    [
        lambda: y**10**12,
        lambda: (y + 1) ** 10**9,
        lambda: Polynomial(7) ** 10**12,
        lambda: (y + 10**5000) ** 5000,
        lambda: Polynomial("(y + 1)**1000000"),
        lambda: BIG.substitute(BIG).coefficients,
        lambda: BIG.substitute(BIG, BIG, BIG).positions,
        lambda: list(BIG.substitute(y + 1).positions),
        lambda: list((y**19_000 + y).substitute(y**2)("ab")),
        lambda: list((10**12 * y).positions),
        lambda: linear(10**12),
        lambda: BIG.substitute(BIG, BIG).directions(Tree(0, [Tree(0, [0] * 1000)] * 1000)),
        lambda: y.substitute(*[y + 1] * 100),
    ],
)
def test_oversized_requests_are_refused(request_):
    with pytest.raises(TooLargeError):
        request_()


def test_a_large_product_is_usable_without_expanding_it():
    p = BIG.substitute(BIG)
    assert p.positions.size == 2**1000 + 1 and Tree(0, [1] * 1000) in p.positions
    assert str(p) == "(y**1000 + 1) ◁ (y**1000 + 1)" and p == BIG.substitute(BIG) != p.substitute(
        BIG
    )
    with limits.set(degree=30_000):
        assert (y**25_000).coefficients == {25_000: 1}
