"""Code that runs without a call may change a global, even so that two runs' changes cancel."""

from collections import defaultdict

import pytest

from exactprob import draw, flip, model, uniform

LEVEL = [0]


def moved(by):
    LEVEL[0] += by
    return LEVEL[0]


class Lever:
    def __add__(self, by):
        return moved(by)


class Switch:
    up = property(lambda self: moved(1))
    down = property(lambda self: moved(-1))


LEVER, SWITCH = Lever(), Switch()


def by_an_operator():
    by = draw(uniform([1, -1]))
    return LEVER + by


def by_a_property():
    rises = draw(flip())
    return SWITCH.up if rises else SWITCH.down


def by_a_missing_key():
    up, down = defaultdict(lambda: moved(1)), defaultdict(lambda: moved(-1))
    rises = draw(flip())
    return up[0] if rises else down[0]


@pytest.mark.parametrize("function", [by_an_operator, by_a_property, by_a_missing_key])
def test_each_run_starts_from_the_same_globals(function):
    assert model(function)() == uniform([1, -1])
    assert LEVEL == [0]
