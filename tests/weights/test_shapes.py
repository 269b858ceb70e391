"""Closed forms keep their shape: short, safe in floats, and equal to their normal forms."""

import pickle
import random
from math import prod

import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st
from sympy import Rational, count_ops, exp, log, symbols

from exactprob import (
    Beta,
    Channel,
    Distribution,
    Multiset,
    al,
    binomial,
    bl,
    flip,
    flrn,
    identity,
    load,
    ml,
    mutual_information,
    save,
    tupled,
    uniform,
)
from exactprob.notation.expressions import WeightReader
from exactprob.weights.scalars.expressions.to_sympy import to_display, to_sympy
from exactprob.weights.scalars.formulas.formula import normal
from exactprob.weights.scalars.formulas.shortening import shortest
from exactprob.weights.scalars.operations import divide

a, c, h, p, q, r, s, t = symbols("a c h p q r s t")
COINS = Channel({0: flip(p, "HT"), 1: flip(q, "HT")})
DATA = {"H": h, "T": t}


def full(n):
    """Counts, rows and a prior, in which everything is a symbol."""

    def row(name):
        free = symbols(f"{name}:{n - 1}")
        return [*free, 1 - sum(free)]

    return symbols(f"n:{n}"), [row(f"e{i}_") for i in range(n)], row("w")


def values_of(counts, rows, prior):
    e = Channel({i: dict(enumerate(row)) for i, row in enumerate(rows)})
    return Multiset(dict(enumerate(counts))), e, Distribution(dict(enumerate(prior)))


def textbook(learner, counts, rows, prior):
    """The first entry of a learner's result."""
    ys = range(len(counts))
    if learner is bl:
        seen = [sum(w * row[y] for w, row in zip(prior, rows, strict=True)) for y in ys]
        return sum(counts[y] * prior[0] * rows[0][y] / seen[y] for y in ys) / sum(counts)
    if learner is al:
        fits = [sum(counts[y] * row[y] for y in ys) for row in rows]
    else:
        fits = [prod(row[y] ** counts[y] for y in ys) for row in rows]
    return prior[0] * fits[0] / sum(w * fit for w, fit in zip(prior, fits, strict=True))


def agree(ours, theirs):
    rng = random.Random(0)
    names = sorted(theirs.free_symbols, key=str)
    point = {x: Rational(rng.randint(1, 9), 1 if x.name[0] in "nht" else 101) for x in names}
    return ours.xreplace(point) == theirs.xreplace(point)


def ruin(goal):
    return Channel.from_function(
        lambda n: {n + 1: p, n - 1: 1 - p} if 0 < n < goal else n, range(goal + 1)
    )


def filtered(steps, stay, back, hit, slip, start):
    move, emit = (Channel([[x, 1 - x], [y, 1 - y]]) for x, y in ((stay, back), (hit, slip)))
    state, rng = flip(start, (0, 1)), random.Random(0)
    for _ in range(steps):
        state = (move >> state) | (emit << {rng.randrange(2)})
    return state


TEST = Channel({1: flip(s, "PN"), 0: flip(1 - c, "PN")})
CASES = {
    "bl": (
        lambda: bl(DATA, COINS)[0],
        h / (h + t) * p / (p + q) + t / (h + t) * (1 - p) / (2 - p - q),
    ),
    "jeffrey": (
        lambda: bl(flip(a, "PN"), TEST, flip(r, (1, 0)))[1],
        a * r * s / (r * s + (1 - r) * (1 - c))
        + (1 - a) * r * (1 - s) / (r * (1 - s) + (1 - r) * c),
    ),
    "al": (
        lambda: al(DATA, COINS)[0],
        (h * p + t * (1 - p)) / (h * p + t * (1 - p) + h * q + t * (1 - q)),
    ),
    "any hit": (lambda: binomial(4, p).validity(lambda k: k > 0), 1 - (1 - p) ** 4),
    "variance": (lambda: binomial(10, p).variance(), 10 * p * (1 - p)),
    "ruin": (
        lambda: ruin(5).hitting({5})[2],
        p**3 / sum(p**k * (1 - p) ** (4 - k) for k in range(5)),
    ),
    "generating function": (
        lambda: binomial(12, p).expectation(lambda k: a**k),
        (1 - p + p * a) ** 12,
    ),
    "variance of a beta": (lambda: Beta(a, c).variance(), a * c / ((a + c) ** 2 * (a + c + 1))),
    "a complement": (lambda: Distribution({0: 1 - p, 1: p - p * a, 2: p * a}).cdf(1), 1 - a * p),
    "stages": (
        lambda: Channel({0: {0: 1 - a, 1: a}, 1: {1: 1 - c, 2: c}, 2: {2: 1}}).absorption_time()[0],
        1 / a + 1 / c,
    ),
    "stationary": (lambda: Channel([[1 - p, p], [q, 1 - q]]).stationary()[0], q / (p + q)),
}


@pytest.mark.parametrize("name", CASES)
def test_a_closed_form_is_about_as_short_as_a_person_writes_it(name):
    compute, written = CASES[name]
    assert agree(compute(), written)
    assert count_ops(compute()) <= 1.3 * count_ops(written)


@pytest.mark.parametrize("n", [3, 4, 10])
@pytest.mark.parametrize("learner", [al, ml, bl])
def test_learners_grow_as_the_textbook_formula_does(learner, n):
    ours, written = learner(*values_of(*full(n)))[0], textbook(learner, *full(n))
    assert agree(ours, written)
    assert count_ops(ours) <= 1.3 * count_ops(written)
    assert learner is not bl or len(ours.args) == n


def test_the_information_of_a_binary_symmetric_channel():
    joint = tupled(identity([0, 1]), Channel([[1 - p, p], [p, 1 - p]])) >> uniform([0, 1])
    assert mutual_information(joint).doit() == log(2) + p * log(p) + (1 - p) * log(1 - p)


def test_what_cancels_still_cancels():
    _, e, prior = values_of(*full(6))
    back = e.dagger(prior) >> (e >> prior)
    assert back == prior
    assert str(back) == str(prior)
    assert bl(DATA, COINS).total == 1


def test_conditions_are_ranges_without_those_that_follow():
    assert (COINS >> flip(r, (0, 1))).conditions.text() == "0 <= p <= 1, 0 <= q <= 1, 0 <= r <= 1"
    assert Multiset({0: p, 1: q, 2: p + q, 3: p * q}).conditions.text() == "p >= 0, q >= 0"


def test_normalised_exponentials():
    rows = [[exp(-Rational((i - j) ** 2, 2)) for j in range(20)] for i in range(20)]
    e = Channel({i: flrn(dict(enumerate(row))) for i, row in enumerate(rows)})
    floats = [[float(w) / sum(map(float, row)) for w in row] for row in rows]
    expected = sum(floats[0][y] / sum(row[y] for row in floats) for y in range(9)) / 9
    assert bl(list(range(9)), e).decimal(10).startswith(f"{expected:.10f}|0>")


@pytest.mark.parametrize(
    "compute",
    [
        lambda: binomial(100, p).cdf(50),
        lambda: binomial(60, p).validity(lambda k: k % 2 == 0),
        lambda: ruin(40).hitting({40})[7],
        lambda: ruin(30).absorption_time()[11],
        lambda: Channel([[1 - p, p], [q, 1 - q]]).iterate(40)(0)[0],
        lambda: filtered(60, Rational(4, 5), Rational(3, 10), p, Rational(1, 4), Rational(1, 2))[0],
        lambda: filtered(8, a, c, p, q, r)[0],
        lambda: ml({"H": 60, "T": 45}, COINS)[0],
    ],
)
@pytest.mark.parametrize("x", [0.03, 0.5, 0.93])
def test_floats_give_ten_digits(compute, x):
    formula = compute()
    names = sorted(formula.free_symbols, key=str)
    floats = [x * 0.97**i for i in range(len(names))]
    exact = formula.xreplace({n: Rational(v) for n, v in zip(names, floats, strict=True)})
    assert sympy.lambdify(names, formula, "math")(*floats) == pytest.approx(float(exact), 1e-10, 0)


def test_a_small_tail_keeps_its_digits():
    tail = binomial(20, p).validity(lambda k: k >= 2)
    assert tail.subs(p, 1e-9) == pytest.approx(190e-18, 1e-7, 0)


def test_a_long_filter_is_one_quotient_of_polynomials():
    numbers = Rational(4, 5), Rational(3, 10), Rational(2, 3), Rational(1, 4), Rational(1, 2)
    general = filtered(150, *numbers[:2], p, *numbers[3:])
    assert count_ops(general[0]) < 20 * 150
    assert general.subs(p=numbers[2]) == filtered(150, *numbers)


def test_shapes_survive_substitution_saving_and_pickling(tmp_path):
    posterior = bl(*values_of(*full(4)))
    save(posterior, tmp_path / "posterior.json")
    assert str(load(tmp_path / "posterior.json")) == str(posterior)
    assert str(pickle.loads(pickle.dumps(posterior))) == str(posterior)
    assert str(bl(DATA, COINS).subs(h=9, t=1)) == str(bl({"H": 9, "T": 1}, COINS))


LEAVES = [p, q, r, 1 - p, 1 - q, 1 - p - q, p**h, (1 - p) ** h, 2, Rational(1, 3), sympy.sqrt(2)]
TREES = st.recursive(
    st.sampled_from(LEAVES),
    lambda trees: st.tuples(st.sampled_from("++**-/"), trees, trees),
    max_leaves=10,
)
POINT = {p: Rational(2, 7), q: Rational(3, 11), r: Rational(5, 13), h: 3}


def both(tree):
    """A tree as our scalar, and as its value at the point."""
    if not isinstance(tree, tuple):
        return WeightReader().weight(tree), sympy.sympify(tree).subs(POINT)
    op, (x, u), (y, v) = tree[0], both(tree[1]), both(tree[2])
    if op == "/":
        assume(y)
        return divide(x, y), u / v
    return {"+": (x + y, u + v), "-": (x - y, u - v), "*": (x * y, u * v)}[op]


@given(TREES)
def test_a_shape_has_the_value_of_its_normal_form(tree):
    w, value = both(tree)
    assert w == normal(w) == shortest(w) == normal(shortest(w))
    for written in to_sympy(w), to_display(w), to_sympy(normal(w)):
        assert abs((written.subs(POINT) - value).n(50)) < 1e-30
    assert WeightReader().weight(to_display(w)) == w


def rebuilt(e):
    return e.func(*map(rebuilt, e.args)) if e.args else e


@given(TREES)
def test_a_scalar_is_the_tree_that_sympy_would_build(tree):
    written = to_sympy(both(tree)[0])
    assert rebuilt(written) == written


@given(TREES, TREES, TREES)
def test_equal_shapes_are_recognised_and_hash_alike(first, second, third):
    x, y, z = (both(tree)[0] for tree in (first, second, third))
    assert x * (y + z) == x * y + x * z != x * y + x * z + 1
    left, right = (Multiset({0: to_sympy(w * w)}) for w in (x * (y + z), x * y + x * z))
    assert left == right
    assert hash(left) == hash(right)


def test_a_shortened_quotient_can_be_a_term_of_a_later_sum():
    """Its normal form is known from the longer formula, and that of its denominator is not."""
    first, read = Multiset({"x": "(u1 - u2)/(u1**2 - u2**2)"}), WeightReader().weight
    assert str(first) == "1/(u1 + u2)|x>"
    assert normal(read("1/(u1 + u2) + u3")) == normal(read("(1 + u1*u3 + u2*u3)/(u1 + u2)"))
