"""Python keeps its meaning in a model, whether runs merge or not."""

import gc
import heapq
import random
import subprocess
import sys
import traceback
from collections import ChainMap, Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import count, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from random_programs import SOURCES, defined, enumerated, random_program

from exactprob import (
    Distribution,
    TooLargeError,
    UsageError,
    binomial,
    die,
    draw,
    flip,
    highest,
    limits,
    model,
    observe,
    point,
    uniform,
)

NAMES = {"draw": draw, "observe": observe, "flip": flip, "die": die}


@given(st.integers(0, 2**32))
def test_a_random_program_agrees_with_plain_enumeration(seed):
    source = random_program(random.Random(seed))
    expected = enumerated(source, most=100)
    assume(expected is not None)
    sources = {name: Distribution(weights) for name, weights in SOURCES.items()}
    names, argument = defined(source, NAMES | sources | {"TALLY": [0]}, f"<{seed}>"), [1, 2]
    if isinstance(expected, set):
        with pytest.raises(tuple(expected)):
            model(names["main"])(argument)
    else:
        assert model(names["main"])(argument) == Distribution(expected)
    assert (argument, names["TALLY"]) == ([1, 2], [0])


@dataclass(frozen=True)
class Card:
    rank: int


class Slotted:
    __slots__ = ("n",)


Pair = namedtuple("Pair", "left right")
DECK = uniform([Card(1), Card(2)])
SEEN, CALLS = [], 0


def kinds():
    x = (1, True, 1.0, 0.0, -0.0, Fraction(1))[draw(die()) - 1]
    draw(flip())
    return repr(x)


def containers():
    queue, tally, groups, heap = deque([0], 2), Counter(), defaultdict(list), [2]
    box, pair = Slotted(), Pair([], 0)
    box.n = 0
    for _ in range(2):
        card = draw(DECK)
        queue.append(card.rank), groups[card].append(1), heapq.heappush(heap, card.rank)
        tally[card] += 1
        box.n += draw(flip())
        pair.left.append(box.n)
    return repr([queue, tally, groups, heap, box.n, pair])


def arrays():
    counts, scope = np.zeros(2, int), {}
    view = ChainMap(scope)
    for _ in range(2):
        counts[int(draw(flip()))] += 1
        scope["x"] = draw(flip())
    return int(counts[0]), view["x"]


def late_binding():
    getters = []
    for i in range(2):
        x = draw(die(2))
        getters.append(lambda: x + i)  # noqa: B023
    return tuple(get() for get in getters)


def counter():
    def make(n):
        def bump():
            nonlocal n
            n += draw(flip())
            return n

        draw(flip())
        return bump, lambda: n

    bump, read = make(draw(die(2)))
    bump()
    bump()
    return read()


def lazy():
    limit = 1
    rolls = (draw(die(limit)) for _ in count())
    limit = draw(die(2)) + 1
    return next(rolls) + next(rolls)


def reroll():
    rolls = [draw(die(2)), draw(die(2)), 1]
    for i, roll in enumerate(rolls):
        rolls[(i + 1) % 3] += roll * draw(flip())
    for a, b in product(rolls[:2], [1]):
        rolls[0] += a * b * draw(flip())
    return tuple(rolls)


def balanced():
    SEEN.append(draw(flip()))
    size = len(SEEN) + draw(flip())
    SEEN.pop()
    return size


def counts_calls():
    global CALLS
    CALLS += draw(flip())
    CALLS += draw(flip())
    return CALLS


def grows():
    items = [1]
    for _ in items:
        if len(items) > 2:
            break
        items += [draw(die(2))]
    return sum(items)


def shadowed(sum=max):
    return sum(draw(die(3)) for _ in range(2))


def dealt():
    deck, hand = [(rank, suit) for rank in (1, 2, 3) for suit in "sh"], []
    for _ in range(3):
        card = draw(uniform(deck))
        deck.remove(card)
        hand.append(card[0])
    return tuple(hand), deck[0]


def drawn_last():
    xs, ys = [1, 2, 3], [0]
    x = draw(die(xs.pop() + draw(die(2))))
    same = draw(uniform([1.0, True + 1, "a", None]))
    xs = ys if draw(flip()) else xs
    x = draw(binomial(x, "p"))
    card = draw(uniform([Card(x), Card(7)]))
    return repr(same), card.rank, tuple(xs), xs is ys


def not_our_draw(draw=abs):
    x = draw(-2)
    return str(x)


LAMP = {"on": False}


def switch(_):
    LAMP["on"] = not LAMP["on"]
    return LAMP.get("on")


# Two runs put the lamp back as it was, so only a look after each run shows the change.
def switches_in_map():
    return draw(flip()), *map(switch, [0])


def switches_in_key():
    return draw(flip()), max([0], key=switch), LAMP.get("on")


def switches_in_a_distribution():
    return draw(flip()), draw(point(0).map(switch))


def switches_by_method():
    return draw(flip()), LAMP.update(on=not LAMP.get("on")), LAMP.get("on")


def counts_faces():
    return tuple(Counter(draw(die(k)) for k in (2, 3, 2)).items())


def by_paths(f):
    return model(eval("lambda: f()", {"f": f}))()  # it has no source, so its paths are followed


@pytest.mark.parametrize(
    "f",
    [
        kinds,
        containers,
        arrays,
        late_binding,
        counter,
        lazy,
        reroll,
        balanced,
        counts_calls,
        grows,
        shadowed,
        dealt,
        drawn_last,
        not_our_draw,
        switches_in_map,
        switches_in_key,
        switches_in_a_distribution,
        switches_by_method,
        counts_faces,
    ],
)
def test_merging_gives_what_the_paths_give(f):
    assert model(f)() == by_paths(f)
    assert (SEEN, CALLS) == ([], 0)


def test_every_run_starts_from_the_same_globals_and_arguments():
    @model
    def deal(deck, n):
        for _ in range(n):
            deck.remove(draw(uniform(set(deck))))
            deck.append(draw(die(2)))
            deck.sort()
        return sum(deck)

    deck = [1, 2]
    assert deal(deck, 40) == binomial(2, "1/2").map(lambda k: k + 2) and deck == [1, 2]
    assert model(counts_calls)() == binomial(2, "1/2")
    assert model(balanced)() == uniform([1, 2])


def test_a_handler_cannot_catch_an_observation():
    @model
    def stubborn():
        x = draw(die(3))
        while True:
            try:
                observe(x > 1)
                return x
            except:  # noqa: E722
                continue

    tracer = sys.gettrace()
    assert stubborn() == uniform([2, 3]) and sys.gettrace() is tracer


def test_other_randomness_is_refused():
    @cache
    def remembered():
        return draw(flip())

    numbers, array, generator = count(), np.zeros(1), random.Random(0)
    for f, cause in [
        (lambda: random.random() < 0.5, "random gives random numbers"),
        (lambda: np.random.rand(), "random numbers"),
        (lambda: generator.random(), "generator gives random numbers"),
        (lambda: draw(flip()) + next(numbers), "numbers holds an iterator"),
        (lambda: array.fill(draw(die()) + array[0]), "changes array"),
        (lambda: remembered(), "cannot be cached"),
    ]:
        with pytest.raises(UsageError, match=rf"line \d+: .*{cause}"):
            model(f)()


def test_source_is_used_only_if_it_is_the_code_that_runs():
    one, two = model(lambda: draw(point(1))), model(lambda: draw(point(1.0)) + 1)
    assert (one(), two()) == (point(1), point(2))
    f = defined("def f():\n return draw(die(2))\n", dict(NAMES), "<edited>")["f"]
    defined("def f():\n return draw(die(3))\n", {}, "<edited>")
    assert model(f)() == die(2)


def test_too_many_paths_say_why_runs_do_not_merge():
    for body in "return sum(draw(flip()) for _ in range(99))", "while draw(flip()): pass":
        names = dict(NAMES)
        exec(f"def f():\n {body}", names)
        with pytest.raises(TooLargeError, match=r"line 2: .* source cannot be found"):
            model(names["f"])()


def test_too_many_paths_are_refused_before_they_are_followed(capsys):
    def f():
        return len(Counter(print() or draw(die()) for _ in range(7)))

    with pytest.raises(TooLargeError, match="one by one"):
        model(f)()
    assert len(capsys.readouterr().out) < 20_000  # of two million draws


def test_a_traceback_has_the_line_of_each_function():
    def ratio(n):
        return [1 // (draw(die()) - n) for _ in range(2)]

    def outer():
        n = draw(die())
        return len(ratio(n))

    with pytest.raises(ZeroDivisionError) as caught:
        model(outer)()
    frames = [(f.name, f.lineno) for f in traceback.extract_tb(caught.tb) if f.filename == __file__]
    assert ("outer", outer.__code__.co_firstlineno + 2) in frames
    assert frames[-1][1] == ratio.__code__.co_firstlineno + 1


LOOP = """\
@model
def f():
    while True:
        x = draw(die())
        if x < 4: return sum(draw(flip(CHANCE)) for _ in range(30)) == 30 or x / 3 == 1

print(f()[False])
"""


@pytest.mark.parametrize(
    ("command", "start", "chance"),
    [
        (["-c"], "from exactprob import *\n", "'1/3'"),
        (["-m", "exactprob", "-c"], "", "0.1 + 7/30"),
        (["-m", "exactprob"], "", "0.1 + 7/30"),
    ],
)
def test_a_model_merges_wherever_it_is_typed(command, start, chance):
    code, typed = start + LOOP.replace("CHANCE", chance), command[-1] != "-c"
    arguments = [sys.executable, *command, *[code] * (not typed)]
    root = Path(__file__).parents[2]
    done = subprocess.run(arguments, input=code, capture_output=True, text=True, cwd=root)
    assert done.stdout.strip() == str(Fraction(2, 3) * (1 - Fraction(1, 3**30))), done.stderr


@pytest.mark.parametrize(
    "items",
    [(3, 1, 2), (1, True, 1.0, 0), ((1, "b"), (True, "b"), (0, "c")), (2, 1, float("nan")), "ba"],
)
def test_items_that_are_sorted_keep_the_order_of_their_ties(items):
    def up():
        return repr(sorted(items[draw(die(len(items))) - 1] for _ in range(4)))

    def down():
        return repr(sorted([items[draw(die(len(items))) - 1] for _ in range(4)], reverse=True))

    for f in up, down:
        assert model(f)() == by_paths(f)


def test_draws_that_are_sorted_merge_as_they_come():
    with limits.set(states=500):
        best = model(lambda: sum(sorted([draw(die(4)) for _ in range(10)], reverse=True)[:3]))()
    assert best == highest(die(4), 10, keep=3)


def test_a_model_leaves_the_collector_as_it_was():
    before = gc.get_threshold()
    with pytest.raises(ZeroDivisionError):
        model(lambda: 1 / draw(uniform([0, 1])))()
    assert gc.get_threshold() == before
