"""Models: the textbook problems, loops, recursion, symbols and errors."""

from enum import Enum
from fractions import Fraction
from math import comb, factorial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, exp, nan, symbols

from exactprob import (
    Channel,
    Distribution,
    Multiset,
    SpaceError,
    TooLargeError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    binomial,
    bl,
    dice,
    die,
    draw,
    flip,
    flrn,
    limits,
    ml,
    model,
    observe,
    point,
    poisson,
    polya,
    uniform,
)

p, q = symbols("p q")


def test_craps():
    @model
    def craps():
        first = draw(dice(2))
        if first in (2, 3, 7, 11, 12):
            return first in (7, 11)
        while True:
            roll = draw(dice(2))
            if roll in (first, 7):
                return roll == first

    assert craps()[True] == Rational(244, 495)


def test_birthdays():
    @model
    def shared(people):
        return any(draw(flip(Fraction(taken, 365))) for taken in range(people))

    assert shared(23)[False] == Rational(factorial(365), factorial(342) * 365**23)


def test_long_models_merge():
    @model
    def crosses(stages):
        for _ in range(stages):  # noqa: SIM110
            if draw(flip()) and draw(flip("1/10000")):
                return False
        return True

    def heads(n):
        return 0 if n == 0 else draw(flip("1/3")) + heads(n - 1)

    assert crosses(5000)[True] == Rational(19999, 20000) ** 5000
    assert model(lambda: sum(draw(flip()) for _ in range(200)))() == binomial(200, "1/2")
    assert model(lambda: len([1 for _ in range(40) if draw(flip(p))]))() == binomial(40, p)
    assert model(heads)(60) == binomial(60, "1/3")
    assert model(lambda: max([draw(die()) for _ in range(50)]))().cdf(5) == Rational(5, 6) ** 50
    assert model(lambda: all([draw(flip()) for _ in range(50)]))() == flip("2**-50")  # noqa: C419


def test_a_filter_is_the_composite_of_its_channels():
    step = Channel({0: "7/10|0> + 3/10|1>", 1: "2/5|0> + 3/5|1>"})
    emit = Channel({0: flip("9/10", "ab"), 1: flip("1/5", "ab")})

    @model
    def filtered(seen):
        state = draw(uniform([0, 1]))
        for _, letter in enumerate(seen[1:]):
            state = draw(step(state))
            observe(letter, emit(state))
        return state

    data, belief = list("aab" * 100), uniform([0, 1])
    for letter in data[1:]:
        belief = (step >> belief) | (emit << {letter})
    assert filtered(data) == belief


def test_collections_merge_by_what_they_hold():
    @model
    def faces(n):
        seen = set()
        for _ in range(n):
            seen.add(draw(die(4)))
        return len(seen)

    @model
    def urn(n):
        balls = Multiset("1|a> + 2|b>")
        for _ in range(n):
            balls += Multiset({draw(flrn(balls)): 1})
        return balls["a"] - 1

    onto = sum((-1) ** k * comb(4, k) * (4 - k) ** 30 for k in range(5))
    assert faces(30)[4] == Rational(onto, 4**30)
    assert urn(20) == polya(Multiset("1|a> + 2|b>"), 20).map(lambda drawn: drawn.get("a"))


@model
def ruin(coins, goal, chance):
    while 0 < coins < goal:
        coins += 1 if draw(flip(chance)) else -1
    return coins == goal


def test_a_loop_is_solved():
    assert ruin(20, 100, "2/5")[True] == (1 - Rational(3, 2) ** 20) / (1 - Rational(3, 2) ** 100)
    ratio = (1 - p) / p
    assert (ruin(2, 5, p)[True] - (1 - ratio**2) / (1 - ratio**5)).cancel() == 0


def test_observations_in_a_loop_lose_weight():
    @model
    def rolls():  # Mossel's problem: to a six, given that every roll was even
        first = roll = draw(die())
        while roll != 6:
            observe(roll % 2 == 0)
            roll = draw(die())
        return first == 6

    @model
    def doomed():
        x = draw(flip())
        while x:
            observe(draw(flip()))
        return x

    assert rolls()[True] == Rational(2, 3)
    assert doomed() == point(False)


def fair(coin):
    a, b = draw(coin), draw(coin)
    return a if a != b else fair(coin)


def test_a_tail_call_is_solved_and_keeps_its_condition():
    result = model(lambda: fair(flip(p)) and fair(flip("1/3")))()
    assert result.subs(p="1/7") == flip("1/4")
    assert result[True].subs(p, 0) is nan
    with pytest.raises(ZeroProbabilityError):
        result.subs(p=1)


def test_conditions_travel():
    @model
    def seen():
        observe(draw(flip(p)))
        return draw(flip(q))

    assert seen().subs(p="1/2") == flip(q)
    for values in {"p": 0}, {"p": 2}, {"q": -1}:
        with pytest.raises((ZeroProbabilityError, WeightError)):
            seen().subs(values)


def spin(x):
    while x > 4:
        x = draw(uniform([5, 6]))
    return x


def test_an_endless_run_is_an_error_with_its_probability():
    with pytest.raises(WeightError, match=r"line \d+: the model never ends, with probability 5/9"):
        model(lambda: spin(draw(die())) + spin(draw(die())))()

    def again():
        return again() if draw(die()) else 0

    with pytest.raises(WeightError, match="with probability 1:"):
        model(again)()


def test_unbounded_states_name_their_variable():
    def count():
        heads, other = 0, 1
        while draw(flip()):
            heads = abs(heads) + other
        return heads % 2 == heads // 7

    def deeper(n):
        return 0 if draw(flip()) else 1 + deeper(n + 1)

    line = count.__code__.co_firstlineno + 2
    with limits.set(states=500):
        with pytest.raises(TooLargeError, match=f"line {line}: .* heads has taken 501 values"):
            model(count)()
        with pytest.raises(TooLargeError, match="recursion"):
            model(deeper)(0)


def test_a_round_may_pass_the_limit_on_its_way_but_not_at_its_end():
    @model
    def aces():  # 360 states after the last draw, and then 120 decks
        deck, n = list(range(10)), 0
        for _ in range(3):
            card = draw(uniform(deck))
            deck.remove(card)
            n += card < 4
        return n

    @model
    def history():
        path = []
        for _ in range(30):
            path.append(draw(flip()))
            observe(True, flip("1/3"))
        return path[-1]

    with limits.set(states=120):
        assert aces()[3] == Rational(comb(4, 3), comb(10, 3))
    with limits.set(states=119), pytest.raises(TooLargeError, match="more than 119 states"):
        aces()
    with limits.set(states=300), pytest.raises(TooLargeError, match=r"302 values.* of path, keep"):
        history()


def test_a_dict_is_read_by_what_it_holds_at_each_draw():
    @model
    def kinds():
        return tuple(repr(draw({x: 1})) for x in (1, True, "1"))

    @model
    def changing():
        chances = {"a": 1, "b": 0}
        first = draw(chances)
        chances["a"], chances["b"] = 0, 1
        return first + draw(chances)

    assert kinds()["1", "True", "'1'"] == changing()["ab"] == 1


def test_a_counter_that_grows_without_end_is_refused_at_once():
    @model
    def rolls(most):
        n = total = 0
        while total < most:
            n += 1
            total += draw(uniform([most == 3, 2]))
        return n % 4

    assert rolls(3) == Distribution({2: "3/4", 3: "1/4"})
    with pytest.raises(TooLargeError, match="infinitely many states, since n grows"):
        rolls(4)


def test_a_call_that_returns_to_itself_and_goes_on_is_refused():
    def parity():
        return draw(flip()) or not parity()

    with pytest.raises(UsageError, match="calls itself with the same arguments"):
        model(parity)()


def test_a_model_within_a_model_is_normalised():
    @model
    def at_least(n):
        x = draw(die(3))
        observe(x >= n)
        return x

    @model
    def walk(n):
        return 0 if n == 0 else draw(walk(n - 1)) + draw(flip())

    outer = model(lambda: (n := draw(die(2)), draw(at_least(n))))()
    assert outer.marginal(0) == die(2) and outer[2, 3] == Rational(1, 4)
    assert walk(50) == binomial(50, "1/2")


def test_a_model_gives_the_rows_of_a_channel():
    @model
    def best(sides, rolls):
        return max(draw(die(sides)) for _ in range(rolls))

    e = Channel.from_function(best, [(2, 2), (3, 1)])
    table = Channel({(2, 2): "1/4|1> + 3/4|2>", (3, 1): die(3)})
    assert e == table and ml([1, 2], e) == ml([1, 2], table) and bl([3], e) == point((3, 1))


def test_the_outcomes_of_a_result():
    assert model(lambda: draw(die()) > 6)().to_dict() == {True: 0, False: 1}
    assert list(model(lambda: -draw(die(3)))()) == [-3, -2, -1]
    assert model(lambda: None if draw(flip()) else 0.5)() == Distribution({None: 0.5, 0.5: 0.5})
    with pytest.raises(SpaceError):
        model(lambda: "yes")()["yse"]
    with pytest.raises(UsageError, match=r"line \d+.*tuple\(items\)"):
        model(lambda: [draw(flip())])()


def test_an_observation_may_be_impossible_in_some_runs():
    @model
    def sides(seen):
        n = draw(uniform([4, 6, 8]))
        observe(seen, die(n))
        return n

    assert sides(5) == flrn({6: Fraction(1, 6), 8: Fraction(1, 8)})
    assert sides(7) == point(8)
    with pytest.raises(ZeroProbabilityError, match="9 is not in the outcomes"):
        sides(9)


@pytest.mark.parametrize(
    ("f", "remedy"),
    [
        (lambda: draw([1, 2]), r"uniform\(items\)"),
        (lambda: draw(range(3)), r"uniform\(items\)"),
        (lambda: draw(0.5), r"flip\(p\)"),
        (lambda: draw(die), "call it"),
        (lambda: draw(Multiset("2|a>")), "flrn"),
        (lambda: observe(0.5), r"observe\(True, flip\(p\)\)"),
        (lambda: observe(flip()), "takes a test"),
        (lambda: observe(lambda x: x), "takes a test"),
        (lambda: die().sample(), r"draw\(omega\)"),
    ],
)
def test_a_wrong_argument_gets_the_spelling(f, remedy):
    with pytest.raises((UsageError, WeightError), match=remedy):
        model(f)()


def test_the_members_of_an_enum_can_be_drawn():
    suit = Enum("Suit", "CLUBS HEARTS SPADES")
    assert model(lambda: draw(uniform(suit)) is suit.CLUBS)() == flip("1/3")


def test_outside_a_model():
    for action in lambda: draw(die()), lambda: observe(True):
        with pytest.raises(UsageError, match="@model"):
            action()


ROWS = st.lists(st.integers(0, 3), min_size=4, max_size=4).filter(any)


@given(st.lists(ROWS, min_size=4, max_size=4), st.integers(0, 400))
def test_loops_agree_with_their_chain(rows, rounds):
    e = Channel({i: flrn(dict(enumerate(row))) for i, row in enumerate(rows)})
    stopped = Channel({i: e(i) if i < 2 else point(i) for i in range(4)})

    @model
    def walk(rounds):
        x = 0
        for _ in rounds:
            x = draw(e(x))
            if x == 2:
                break
            if x == 3:
                return x
        return x

    @model
    def end():
        x = 0
        while x < 2:
            x = draw(e(x))
        return x

    assert walk(range(rounds)) == stopped.iterate(rounds)(0)
    if (chance := stopped.hitting({2, 3})[0]) == 1:
        assert end() == stopped.absorption()(0)
    else:
        with pytest.raises(WeightError, match=f"with probability {1 - chance}:"):
            end()


def test_a_count_can_be_observed_but_not_drawn():
    @model
    def weekday(calls):
        working = draw(flip("5/7"))
        observe(calls, poisson(6 if working else 2))
        return working

    assert (weekday(5)[True] - 1215 / (1215 + 2 * exp(4))).simplify() == 0
    with pytest.raises(UsageError, match="infinitely many"):
        model(lambda: draw(poisson(1)))()


def test_the_weights_of_calls_stay_in_lowest_terms():
    def parity(depth):
        return (parity(depth - 1) + parity(depth - 1)) % 2 if depth else draw(die()) % 2

    assert model(parity)(60) == uniform([0, 1])
