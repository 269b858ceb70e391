"""Many steps need little precision, and every bound still holds the true value."""

from fractions import Fraction

import mpmath
import pytest
from flint import arb

from exactprob import Channel, Multiset, Network, TooLargeError, em, limits, load, save
from exactprob.weights.balls.exact_or_enclosed import Enclosing
from exactprob.weights.balls.orbits import Orbit
from exactprob.weights.balls.slopes import derivatives

pytestmark = pytest.mark.filterwarnings("ignore:no datum bears")


def fitted(heads, tosses, biases, **options):
    coins = Channel({i: {"H": Fraction(b), "T": 1 - Fraction(b)} for i, b in enumerate(biases)})
    return em([Multiset({"H": h, "T": tosses - h}) for h in heads], coins, digits=10, **options)


def reference(heads, tosses, biases, extra=0):
    """The log-likelihood, the prior and the biases at each step, in mpmath."""
    biases, prior = list(map(mpmath.mpf, biases)), [mpmath.mpf(1) / len(biases)] * len(biases)
    while True:
        pairs = list(zip(prior, biases, strict=True))
        joint = [[w * b**h * (1 - b) ** (tosses - h) for w, b in pairs] for h in heads]
        yield [mpmath.log(mpmath.fprod(map(sum, joint))), *prior, *biases]
        shares = [[row[i] / sum(row) for row in joint] for i in range(len(prior))]
        prior = [(sum(s) + extra) / (len(heads) + extra * len(prior)) for s in shares]
        biases = [(mpmath.fdot(s, heads) + extra) / (tosses * sum(s) + 2 * extra) for s in shares]


CASES = {
    "an isolated limit": ((5, 9, 8, 4, 7), 10, ("0.6", "0.5"), 0),
    "pseudo-counts": ((5, 9, 8, 4, 7), 10, ("0.6", "0.5"), 2),
    "a surface of limits": ((1, 1, 0), 1, ("0.6", "0.5"), 0),
    "a limit on the boundary": ((10, 10, 4, 5, 3), 10, ("0.6", "0.5"), 0),
    "an exact zero": ((0, 0, 4, 5, 3), 10, ("0", "0.5"), 0),
    "a slow approach": ((0, 1, 1, 2), 2, ("0.6", "0.5"), 0),
    "a late escape from a saddle": ((5, 9, 8, 4, 7), 10, ("0.5", "0.5" + "0" * 50 + "1"), 0),
}


@pytest.mark.parametrize(("heads", "tosses", "biases", "extra"), CASES.values(), ids=CASES)
def test_the_bounds_hold_at_every_step(heads, tosses, biases, extra):
    with limits.set(digits=1500):  # plain balls need more for all but the surface
        fit = fitted(heads, tosses, biases, steps=1200, pseudo_counts=extra)
    assert len(fit.steps) == 1201
    with mpmath.workdps(150):
        slack = mpmath.mpf(10) ** -70
        for step, true in zip(fit.steps, reference(heads, tosses, biases, extra), strict=False):
            shown = step.log_likelihood, *step._entries[:2], *step._entries[2::2]
            for number, value in zip(shown, true, strict=True):
                assert number._low - slack <= value * 10**30 <= number._high + slack


def test_a_network_needs_little_precision_too(tmp_path):
    toss = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    net = Network({"coin": {0: "1/2", 1: "1/2"}, "a": ("coin", toss), "b": ("coin", toss)})
    data = Multiset("9|H,H> + 1|H,T> + 2|T,H> + 8|T,T>").named("a", "b")
    with limits.set(digits=500):
        fit = em(data, net, steps=3000, digits=10)
    best = sum(n * mpmath.log(mpmath.mpf(n) / 20) for n in (9, 1, 2, 8))
    assert fit.log_likelihood.decimal() == f"{float(best):.10f}"
    save(fit.network, tmp_path / "net.json")
    assert load(tmp_path / "net.json") == fit.network


def test_a_vanishing_weight_keeps_its_digits_while_others_converge_slowly():
    rows = {0: "3/10|a> + 1/5|b> + 1/2|c>", 1: "1/2|a> + 2/5|b> + 1/10|c>"}
    rows[2] = "2/5|a> + 1/2|b> + 1/10|c>"
    runs = [Multiset({"a": a, "b": 10 - a}) for a in (5, 9, 8, 4, 7)] + [Multiset({"c": 10})]
    fit = em(runs, Channel(rows), steps=None, digits=10)
    assert fit.converged and len(fit.steps) > 100
    assert fit.channel.decimal() == em(runs, Channel(rows), steps=500, digits=10).channel.decimal()


def test_steps_that_are_not_taken_still_count_against_the_limit():
    with limits.set(total_digits=100_000), pytest.raises(TooLargeError, match="keeping every"):
        fitted((5, 9), 10, ("0.6", "0.5"), steps=5000)


@pytest.mark.parametrize(
    "r", ["5/2", "3", "7/2", "4"], ids=["settles", "slow", "cycles", "chaotic"]
)
def test_an_orbit_of_the_logistic_map_is_enclosed(r):
    def f(x):
        return [x[0].log(), x[0] * (x[0] * arb(-1) + arb(1)) * arb(r)]

    balls = Enclosing(10, 1500)
    with balls.working(), mpmath.workprec(4000):
        orbit, x, true = Orbit(f, [0], 400, balls, may_rest=True), [arb("1/7")], 1 / mpmath.mpf(7)
        for _ in range(400):
            x = x if orbit.rests else orbit.image(x)[1:]
            true *= (1 - true) * mpmath.mpf(r)
            middle, radius = (
                mpmath.mpf(tuple(map(int, w.man_exp()))) for w in (x[0].mid(), x[0].rad())
            )
            assert abs(true - middle) <= radius < 1e-30


def test_derivatives_hold_throughout_a_box():
    def f(x):
        return [arb(3) / (x[0] ** arb(2.5) + x[1]) * x[1].log()]

    [slopes] = derivatives(f, [arb(2, 0.001), arb(3, 0.001)], [0, 1])
    for point in (1.9991, 3.0009), (2.0009, 2.9991):
        for slope, order in zip(slopes, [(1, 0), (0, 1)], strict=True):
            true = mpmath.diff(lambda a, b: 3 / (a**2.5 + b) * mpmath.log(b), point, order)
            assert slope.contains(float(true)) and slope.rad() < 0.01
