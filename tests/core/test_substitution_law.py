"""Computing and then substituting never gives a number where substituting first disagrees."""

import pickle

import sympy
from attempting import attempt
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, exp, sqrt

from exactprob import (
    Channel,
    Distribution,
    Multiset,
    Predicate,
    al,
    bl,
    disintegrate,
    flrn,
    ml,
    tupled,
)

p, q, h, t = SYMBOLS = sympy.symbols("p q h t")
HALF = Rational(1, 2)
PROBABILITIES = st.sampled_from(
    [p, q, p * q, p**2, 1 - p, p / (p + q), HALF, Rational(1, 3), 0, 1, exp(-h), sqrt(2) / 2]
)
COUNTS = st.sampled_from([h, t, h + t, 2 * h, h - t, h - 1, h + HALF, p * h, 0, 1, 2, HALF])
WEIGHTS = st.one_of(PROBABILITIES, COUNTS, st.sampled_from([(p - q) ** 2, 2**h, p**t, 6, 18]))
INSIDE = st.fixed_dictionaries(
    {
        p: st.sampled_from([Rational(1, 4), Rational(2, 3)]),
        q: st.sampled_from([HALF, Rational(1, 9)]),
        h: st.sampled_from([3, Rational(5, 2)]),
        t: st.sampled_from([1, 2]),
    }
)
ANYWHERE = st.fixed_dictionaries(
    {s: st.sampled_from([0, 0, 1, 1, HALF, HALF, Rational(1, 4), 2, -1]) for s in SYMBOLS}
)


def coin(r):
    return {0: r, 1: 1 - r}


PROGRAMS = [
    lambda v: ml(v.data, v.e, v.omega),
    lambda v: al(v.data, v.e, v.omega),
    lambda v: bl(v.data, v.e, v.omega),
    lambda v: ml(v.data, v.e) | v.p,
    lambda v: ml(flrn(v.data), v.e),
    lambda v: v.e >> (v.omega | v.p),
    lambda v: v.e.dagger(v.omega)(0),
    lambda v: v.e.dagger(v.omega).after(v.e) >> v.omega,
    lambda v: flrn(v.p**v.r),
    lambda v: flrn(v.data + v.p) ** v.r,
    lambda v: (v.p**v.r) ** v.r & v.omega,
    lambda v: v.r * (v.e << v.p),
    lambda v: ~Predicate(v.omega & v.omega),
    lambda v: disintegrate(tupled(v.e, v.e) >> v.omega, given=1)(1),
    lambda v: (flrn(v.data) @ v.omega).marginal(1),
]
INPUTS = st.tuples(*[PROBABILITIES] * 3, *[COUNTS] * 3, WEIGHTS, WEIGHTS)


def both_ways(program, inputs, point):
    """Substituted last by exactprob, and first by sympy alone."""
    numbers = [sympy.S(w).subs(point, simultaneous=True) for w in inputs]
    last = attempt(lambda: program(Values(inputs)).subs(point))
    return last, attempt(lambda: program(Values(numbers)))


class Values:
    """Values built only when a program uses them, so an unused bad input does no harm."""

    def __init__(self, inputs):
        self.inputs, self.r = inputs, inputs[5]

    e = property(lambda v: Channel({0: coin(v.inputs[0]), 1: coin(v.inputs[1])}))
    omega = property(lambda v: Distribution(coin(v.inputs[2])))
    data = property(lambda v: Multiset({0: v.inputs[3], 1: v.inputs[4]}))
    p = property(lambda v: Predicate({0: v.inputs[6], 1: v.inputs[7]}))


@settings(max_examples=settings().max_examples * 8)
@given(st.sampled_from(PROGRAMS), INPUTS, ANYWHERE)
def test_never_another_number(program, inputs, point):
    last, first = both_ways(program, inputs, point)
    assert last is None or (first is not None and close(last, first))


@settings(max_examples=settings().max_examples * 4)
@given(st.sampled_from(PROGRAMS), INPUTS, INSIDE)
def test_the_same_value_away_from_the_boundary(program, inputs, point):
    last, first = both_ways(program, inputs, point)
    if first is not None and 0 not in inputs[:3] and 1 not in inputs[:3]:
        assert last is not None
        assert close(last, first)
        symbolic = program(Values(inputs))
        for x in (0, 1):  # the closed form, evaluated by sympy alone
            assert abs((symbolic[x].subs(point) - first[x]).evalf(40)) < 1e-30


@settings(max_examples=settings().max_examples * 3)
@given(st.sampled_from(PROGRAMS), INPUTS)
def test_symbolic_results_read_back(program, inputs):
    value = attempt(lambda: program(Values(inputs)))
    if value is not None:
        assert not any(w.has(sympy.Float) for w in value.values())
        copy = pickle.loads(pickle.dumps(value))
        assert (copy, hash(copy), copy.conditions) == (value, hash(value), value.conditions)
        assert type(value)(str(value)) == value


def close(a, b):
    """Equal; nested radicals have no normal form, so for those 40 digits stand in."""
    return a == b or (a.decimal(40) == b.decimal(40) and not all(w.is_Rational for w in b.values()))


def test_the_sign_of_a_shared_total_is_deduced_and_not_guessed():
    counts = Multiset({0: h - t, 1: h + t}) + Multiset({0: h - 1, 1: p * q})
    root = flrn(counts) ** HALF
    assert Multiset(str(root)) == root
    assert root.subs(h=3, t=1, p=1, q=1).values() == [Rational(2, 3), sqrt(5) / 3]
