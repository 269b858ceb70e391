"""Models that return a count without a bound, against closed forms and truncated runs."""

import itertools
import random
from fractions import Fraction

import pytest
from random_programs import defined
from sympy import Rational, harmonic, symbols

from exactprob import (
    Channel,
    CountDistribution,
    Distribution,
    TooLargeError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    convolve,
    die,
    draw,
    flip,
    geometric,
    model,
    negative_binomial,
    observe,
    point,
    uniform,
)

p, q = symbols("p q")


def wait(chance):
    n = 1
    while not draw(flip(chance)):
        n += 1
    return n


def explode():
    total = 0
    while True:
        roll = draw(die())
        if roll < 6:
            return total + roll
        total += roll


def test_rolls_until_every_face_is_seen():
    @model
    def rolls(sides):
        seen, n = set(), 0
        while len(seen) < sides:
            seen.add(draw(die(sides)))
            n += 1
        return n

    assert type(rolls(6)) is CountDistribution and rolls(6).expectation() == 6 * harmonic(6)
    assert rolls(4) == convolve(*(geometric(Fraction(k, 4)) for k in (1, 2, 3, 4)))


def test_exploding_dice():
    @model
    def several(dice):
        total = 0
        for _ in range(dice):
            while (roll := draw(die())) == 6:
                total = total + 6
            total += roll
        return total

    one = model(explode)()
    assert one.expectation() == Rational(21, 5)
    assert [one[k] for k in (0, 5, 6, 14)] == [0, Rational(1, 6), 0, Rational(1, 216)]
    assert several(2) == convolve(one, one) == model(lambda: explode() + explode())()
    for ten in several(10), model(lambda: sum(explode() for _ in range(10)))():
        assert (ten.expectation(), ten.variance()) == (42, 10 * one.variance())


def test_flips_until_a_pattern():
    @model
    def flips(pattern, chance):
        last = ""
        for n in itertools.count(1):
            last = (last + draw(flip(chance, "HT")))[-len(pattern) :]
            if last == pattern:
                return n

    assert flips("HTH", "1/2").expectation() == 10
    assert (flips("HTH", p).expectation() - 1 / p - 1 / (p**2 * (1 - p))).cancel() == 0
    assert flips("HTH", p).subs(p="1/3") == flips("HTH", "1/3")
    run = Channel({0: "(1-p)|0> + p|1>", 1: "(1-p)|0> + p|2>", 2: "1|2>"})
    assert flips("HH", p) == run.hitting_time(0, {2})
    with pytest.raises((ZeroProbabilityError, WeightError)):
        flips("HTH", p).subs(p=1)


def test_sums_and_multiples():
    def twice():
        n = wait(p)
        return n + n + 1

    def failures():
        for n in itertools.count():
            if draw(flip(p)):
                return n

    assert model(lambda: wait(p) - 1)() == negative_binomial(1, p) == model(failures)()
    assert model(lambda: wait(p) + wait(q))() == convolve(geometric(p), geometric(q))
    assert model(twice)() == model(lambda: 2 * wait(p) + 1)()
    assert [model(twice)()[k] for k in (3, 4)] == [p, 0]
    mixed = model(lambda: wait(draw(uniform(["1/2", "1/3"]))) if draw(flip(q)) else 0)()
    assert mixed == q / 2 * geometric("1/2") + q / 2 * geometric("1/3") + (1 - q) * point(0)


def test_recursion_that_adds_to_its_own_result():
    def again():
        roll = draw(die())
        return roll + (again() if roll == 6 else 0)

    def heads(run):
        return 0 if run == 2 else heads(run + 1 if draw(flip(p)) else 0) + 1

    def faces(seen):
        return 0 if len(seen) == 3 else 1 + faces(seen | {draw(die(3))})

    def word():
        return "" if draw(flip()) else "a" + word()

    def tree():
        return 1 if draw(flip("2/3")) else tree() + tree()

    assert model(again)() == model(explode)()
    assert model(lambda: again() + again() + 1)().expectation() == Rational(47, 5)
    assert (model(heads)(0).expectation() - (1 + p) / p**2).cancel() == 0
    assert model(faces)(set()).expectation() == 3 * harmonic(3)
    for f in word, tree:
        with pytest.raises(UsageError, match="calls itself with the same arguments"):
            model(f)()


def test_observations_rescale_a_count():
    @model
    def rolls():  # Mossel's problem: to a six, given that every roll was even
        n = 1
        while (roll := draw(die())) != 6:
            observe(roll % 2 == 0)
            n += 1
        return n

    @model
    def unbroken():
        n, missed = 1, False
        while draw(flip()):
            n += 1
            missed = True
        observe(not missed)
        return n

    assert rolls() == geometric("2/3")
    assert type(unbroken()) is Distribution and unbroken() == point(1)


def test_a_count_that_may_never_end():
    @model
    def stuck():
        x, n = draw(die()), 0
        while x > 3:
            x = x if x == 6 else draw(die())
            n += 1
        return n

    with pytest.raises(WeightError, match="never ends, with probability 1/4:"):
        stuck()


def caught(n):
    try:
        return n // 2
    except:  # noqa: E722
        return 0


@pytest.mark.parametrize(
    "use",
    [
        lambda n: n > 3,
        lambda n: (n, 1),
        lambda n: n - 2,
        lambda n: 9 - n,
        lambda n: n * n,
        lambda n: n + 0.5,
        lambda n: f"{n}",
        lambda n: n in [1, 2],
        lambda n: n or 1,
        lambda n: draw(die(n)),
        lambda n: isinstance(n, int),
        lambda n: type(n) is int,
        lambda n: n if draw(flip()) else None,
        lambda n: observe(2, model(lambda m: m)(n)),
        caught,
    ],
)
def test_any_other_use_of_a_count_is_refused(use):
    with pytest.raises(TooLargeError, match=r"line \d+: .*infinitely many states, since n grows"):
        model(lambda: use(wait("1/2")))()


STATEMENTS = [
    "n += 1",
    "n += x",
    "m = m + draw(COIN)",
    "m = 1 + m + x",
    "n += wait()",
    "x = draw(THREE)",
]
STATEMENTS += ["x = (x + 1) % 3", "observe(x or draw(COIN))", "observe(x > 0, COIN)"]
RESULTS = ["n", "m", "n + m", "2 * n + x", "n + k", "n + m + k + wait()", "x"]


def random_counter(rng):
    """The source of a model whose counters only grow."""

    def block(depth):
        for _ in range(rng.randint(1, 3)):
            if depth < 2 and rng.random() < (0.3 if depth else 0.8):
                yield rng.choice(["while draw(COIN):", "while draw(THREE) != x:", "if x:"])
                yield from (f"  {line}" for line in block(depth + 1))
                if rng.random() < 0.3:
                    yield f"  if draw(COIN): return {rng.choice(RESULTS)}"
            else:
                yield rng.choice(STATEMENTS + ["k = n", "m += n"] * (not depth))

    lines = ["n, m, k, x = 0, 1, 0, draw(THREE)", *block(0), f"return {rng.choice(RESULTS)}"]
    wait = "def wait():\n n = 0\n while draw(COIN):\n  n += 1\n return n\n"
    return wait + "def main():\n" + "".join(f" {line}\n" for line in lines)


def check_against_truncation(seed, cap=4):
    source = random_counter(random.Random(seed))
    capped = ""
    for line in source.splitlines():
        name = line.strip()[0]
        adds = name in "nm" and "+" in line
        capped += f"{line}; {name} = min({name}, {cap})\n" if adds else f"{line}\n"
    names = {"draw": draw, "observe": observe, "COIN": flip("1/3")}
    names["THREE"] = Distribution({0: "1/2", 1: "1/3", 2: "1/6"})
    whole = model(defined(source, dict(names), f"<whole {seed}>")["main"])()
    cut = model(defined(capped, dict(names), f"<cut {seed}>")["main"])().to_dict()
    entries = whole.to_dict() if type(whole) is Distribution else {k: whole[k] for k in range(cap)}
    assert all(entries.get(k, 0) == cut.get(k, 0) for k in range(cap)), source


@pytest.mark.parametrize("seed", range(30))
def test_random_counters_agree_with_truncated_ones(seed):
    check_against_truncation(seed)
