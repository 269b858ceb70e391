"""Textbook models beside Lea, Icepool and ProbLog, each in the form that suits it.

A time covers building the model and solving it. ProbLog gives floats, and the others are exact.
The first call of a model also reads and compiles its source.
"""

from fractions import Fraction as F
from functools import reduce
from math import isclose

import icepool
import lea
from icepool import Die, d, d6
from problog import get_evaluatable
from problog.program import PrologString

from benchmarks.timing import OutOfTime, best, check, deadline, duration, figure, once, row, table
from exactprob import dice, die, draw, flip, model, observe
from exactprob.weights import caches

SECONDS = 20
UMBRELLAS = [True, True, False] * 100
MOVES = {"s": "ab", "a": "cd", "b": "ef", "c": "a1", "d": "23", "e": "45", "f": "6b"}


def coin(p):
    return icepool.coin(p.numerator, p.denominator)


def problog(text):
    """The chance of q."""
    program = PrologString(f"{text} query(q).")
    (chance,) = get_evaluatable("sdd").create_from(program).evaluate().values()
    return chance


class Children:
    title = "two children"

    @model
    def exactprob():
        a, b = draw(flip()), draw(flip())
        observe((a and draw(flip("1/7"))) or (b and draw(flip("1/7"))))
        return a and b

    def lea():
        a, b, s, t = (lea.event(p) for p in [F(1, 2), F(1, 2), F(1, 7), F(1, 7)])
        return (a & b).given((a & s) | (b & t)).p(True)

    def icepool():
        def both(a, b, s, t):
            return a and b if (a and s) or (b and t) else icepool.Reroll

        return icepool.map(both, *map(coin, [F(1, 2), F(1, 2), F(1, 7), F(1, 7)])).probability(True)

    def problog():
        return problog("1/2::a. 1/2::b. 1/7::s. 1/7::t. e:-a,s. e:-b,t. evidence(e). q:-a,b.")


class Alarm:
    title = "burglar alarm"

    @model
    def exactprob():
        quake, burglar = draw(flip(F(1, 10000))), draw(flip(F(1, 1000)))
        observe(True, flip(F(7, 10) if quake else F(99, 100)))
        observe(True, flip(F(4, 5) if quake else F(3, 5) if burglar else F(1, 5)))
        return burglar

    def lea():
        quake, burglar = lea.event(F(1, 10000)), lea.event(F(1, 1000))
        phone = lea.if_(quake, lea.event(F(7, 10)), lea.event(F(99, 100)))
        calm = lea.if_(burglar, lea.event(F(3, 5)), lea.event(F(1, 5)))
        return burglar.given(phone, lea.if_(quake, lea.event(F(4, 5)), calm)).p(True)

    def icepool():
        def seen(quake, burglar):
            phone = F(7, 10) if quake else F(99, 100)
            woke = F(4, 5) if quake else F(3, 5) if burglar else F(1, 5)
            return coin(phone * woke).if_else(int(burglar), -1)

        return (
            icepool.map(seen, coin(F(1, 10000)), coin(F(1, 1000))).reroll([-1], depth="inf").mean()
        )

    def problog():
        return problog(
            r"""0.0001::e. 0.001::q. 0.7::p:-e. 0.99::p:-\+e.
            0.8::w:-e. 0.6::w:-\+e,q. 0.2::w:-\+e,\+q. evidence(p). evidence(w)."""
        )


class Birthday:
    title = "birthdays, 23 people"

    @model
    def exactprob():
        return any(draw(flip(F(taken, 365))) for taken in range(23))

    def lea():
        return any_of_lea(F(taken, 365) for taken in range(23))

    def icepool():
        return any_of_icepool(F(taken, 365) for taken in range(23))

    def problog():
        return problog(" ".join(f"{taken}/365::q." for taken in range(23)))


def any_of_lea(chances):
    return reduce(lambda a, b: (a | b).new(), map(lea.event, chances)).p(True)


def any_of_icepool(chances):
    return reduce(lambda a, b: a | b, map(coin, chances)).probability(True)


class Coins:
    title = "any of 1,000 coins"

    @model
    def exactprob():
        return any(draw(flip(F(1, i + 2))) for i in range(1000))

    def lea():
        return any_of_lea(F(1, i + 2) for i in range(1000))

    def icepool():
        return any_of_icepool(F(1, i + 2) for i in range(1000))

    def problog():
        return problog(" ".join(f"1/{i + 2}::q." for i in range(1000)))


class Stages:
    title = "5,000 stages"

    @model
    def exactprob():
        route, drop = flip(), flip(F(1, 10000))
        return any(draw(route) and draw(drop) for _ in range(5000))

    def lea():
        stage = (lea.event(F(1, 2)) & lea.event(F(1, 10000))).new()
        return stage.times(5000, lambda a, b: a or b).p(True)

    def icepool():
        return (coin(F(1, 2)) & coin(F(1, 10000))).highest(5000).probability(True)

    def problog():
        return problog("0.5::r(_). 0.0001::d(_). q:-between(1,5000,I),r(I),d(I).")


class Craps:
    title = "craps"

    @model
    def exactprob():
        first = draw(dice(2))
        if first in (2, 3, 7, 11, 12):
            return first in (7, 11)
        while True:
            roll = draw(dice(2))
            if roll in (first, 7):
                return roll == first

    def lea():  # it has no loops, so the last roll is conditioned by hand
        first = lea.interval(1, 6, prob_type="r").times(2)
        roll = first.new()
        points = {x: (roll == x).given(roll.is_any_of(x, 7)).new() for x in (4, 5, 6, 8, 9, 10)}
        return first.switch(points | {x: x in (7, 11) for x in (2, 3, 7, 11, 12)}).p(True)

    def icepool():
        roll = 2 @ d6

        def game(first):
            if first in (2, 3, 7, 11, 12):
                return first in (7, 11)
            return roll.reroll(lambda x: x not in (first, 7), depth="inf") == first

        return roll.map(game).probability(True)


def losses(attackers, defenders):
    attack = sorted([draw(die()) for _ in range(attackers)], reverse=True)
    defence = sorted([draw(die()) for _ in range(defenders)], reverse=True)
    return sum(a <= b for a, b in zip(attack, defence, strict=False))


class Risk:
    title = "Risk, 10 against 10"

    @model
    def exactprob():
        a = b = 10
        while a and b:
            lost = losses(min(a, 3), min(b, 2))
            a, b = a - lost, b - (min(a, b, 2) - lost)
        return b == 0

    def lea():
        def rolled(n):
            return lea.interval(1, 6, prob_type="r").draw(n, sorted=True, replacement=True)

        def lost(xs, ys):
            return sum(x <= y for x, y in zip(xs[::-1], ys[::-1], strict=False))

        fights = {
            (a, b): lea.func_wrapper(lost)(rolled(a), rolled(b)).new()
            for a in (1, 2, 3)
            for b in (1, 2)
        }
        wins = {}
        for a in range(11):
            for b in range(11):
                if a and b:
                    ends = {k: wins[a - k, b - min(a, b, 2) + k] for k in range(min(a, b, 2) + 1)}
                    wins[a, b] = fights[min(a, 3), min(b, 2)].switch(ends).new()
                else:
                    wins[a, b] = b == 0
        return wins[10, 10].p(True)

    def icepool():
        fights = {
            (a, b): d(6).pool(a).sort_pair("<=", d(6).pool(b), extra="drop").size()
            for a in (1, 2, 3)
            for b in (1, 2)
        }

        def fight(a, b):
            if not (a and b):
                return a, b
            return fights[min(a, 3), min(b, 2)].map(lambda k: (a - k, b - min(a, b, 2) + k))

        return Die([(10, 10)]).map(fight, repeat="inf").marginals[1].probability(0)


class KnuthYao:
    title = "a die from a coin of bias 1/3"

    @model
    def exactprob():
        state, toss = "s", flip(F(1, 3), [0, 1])
        while state in MOVES:
            state = MOVES[state][draw(toss)]
        return state == "1"

    def icepool():
        def move(state):
            return Die(list(MOVES[state]), times=[1, 2]) if state in MOVES else state

        return Die(["s"]).map(move, repeat="inf").probability("1")


class Filter:
    title = "a filter over 300 observations"

    @model
    def exactprob():
        rain = draw(flip())
        for seen in UMBRELLAS:
            rain = draw(flip("7/10" if rain else "3/10"))
            observe(seen, flip("9/10" if rain else "1/5"))
        return rain

    def lea():
        rain, stay, come, wet, dry = (lea.event(F(k, 10)) for k in (5, 7, 3, 9, 2))
        for seen in UMBRELLAS:
            rain = lea.if_(rain, stay, come)
            rain = rain.given(lea.if_(rain, wet, dry) == seen).new()
        return rain.p(True)

    def icepool():
        rain, stay, come = (coin(F(k, 10)) for k in (5, 7, 3))
        for seen in UMBRELLAS:
            rain = rain.if_else(stay, come)
            weights = (9, 2) if seen else (1, 8)
            rain = Die({x: rain.quantity(x) * weights[not x] for x in rain})
        return rain.probability(True)

    def problog():
        days = range(1, len(UMBRELLAS) + 1)
        rules = (
            rf"0.7::r{t}:-r{t - 1}. 0.3::r{t}:-\+r{t - 1}. 0.9::u{t}:-r{t}. 0.2::u{t}:-\+r{t}. "
            f"evidence(u{t},{str(UMBRELLAS[t - 1]).lower()})."
            for t in days
        )
        return problog(f"0.5::r0. {' '.join(rules)} q:-r{days[-1]}.")


def timed(problem, peer, answer):
    """A peer's seconds, or why it has none."""
    if not hasattr(problem, peer):
        return "no loops"
    call = getattr(problem, peer)
    try:
        with deadline(SECONDS):
            first, result = once(call)
    except OutOfTime:
        return f"over {SECONDS} s"
    except RecursionError:
        return "too deep"
    agree = isclose(result, answer, rel_tol=1e-6) if peer == "problog" else result == answer
    check(agree, f"{problem.title}, {peer}")
    return best(call, first)


def run(rng, options):
    header = ["model", "first call", "exactprob", "Lea", "Icepool", "ProbLog", "times faster"]
    table("Models", header)
    for problem in Children, Alarm, Birthday, Craps, Risk, KnuthYao, Coins, Stages, Filter:
        first, omega = once(problem.exactprob)
        answer = F(omega[True].p, omega[True].q)
        ours = best(lambda problem=problem: problem.exactprob()[True], before=caches.clear)
        theirs = [timed(problem, peer, answer) for peer in ("lea", "icepool", "problog")]
        fastest = min(t for t in theirs if not isinstance(t, str))
        cells = [t if isinstance(t, str) else duration(t) for t in [first, ours, *theirs]]
        row(problem.title, *cells, figure(fastest / ours))
