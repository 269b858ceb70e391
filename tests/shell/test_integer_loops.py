"""Loops at the top level skip the dialect's operators for integers, with the same results."""

import pytest

from exactprob.shell.dialect import run
from exactprob.shell.names import namespace

VALUES = "[-7, 2, 10**30, 0.1, 1/3, Rational(-7, 2), Fraction(1, 3)]"
LINES = [
    "r = a + b * a - 2",
    "r = -a // b + a % b",
    "r = a / b",
    "r = a < b",
    "r = a == b",
    "r = a; r -= b * 3",
    "r = [a, a]; r[1] += b; r[0] *= b",
    "r = a; r //= b",
    "r = a; r /= b",
    "r = held[b]",
]


@pytest.mark.parametrize("line", LINES)
def test_a_loop_means_the_same_outside_a_function(line):
    start = f"from fractions import Fraction\nxs = {VALUES}\nheld = {{x: str(x) for x in xs}}\n"
    loop = f"for a in xs:\n  for b in xs: {line}; out.append((type(r), r))\n"
    outside = run(f"{start}out = []\n{loop}out", "<test>", namespace())
    inside = run(f"{start}out = []\ndef f():\n {loop}f()\nout", "<test>", namespace())
    assert len(outside) == 49 and outside == inside


def test_a_list_is_still_changed_in_place():
    assert run("a = b = []; c = [1]\nfor _ in 'xy': a += c\nb", "<test>", namespace()) == [1, 1]


def test_a_loop_inside_a_claim_is_proved():
    source = """
def claim(given):
    X = given.space("X")
    v = given.distribution("w", X).validity(given.predicate("p", X))
    total = 0
    for k in range(3): total += k * v
    return total, 3 * v
prove(claim).status
"""
    assert run(source, "<test>", namespace()) == "proved"
