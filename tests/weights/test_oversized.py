"""Under a 2 GB cap, oversized requests end in TooLargeError and the interpreter lives."""

import os
import subprocess
import sys

import pytest

REQUESTS = [
    "(Predicate({'a': '3/5'}) ** 10**12)['a']",
    "(Multiset('2|a>') ** Fraction(10**30 + 1, 7))['a']",
    "(Multiset({0: 3**100_000 + 2}) ** 'n')[0]",
    "Multiset(dict.fromkeys(range(10**5), 3)) ** 500_000",
    "10**100_000 * Multiset(dict.fromkeys(range(10**5), 3))",
    "uniform(range(10**5)) + Multiset({0: Fraction(1, 10**100_000)})",
    "uniform(range(10**5)).decimal(100_000)",
    "Multiset.count(range(10**9))",
    "Multiset('RisingFactorial(p, 10000)|a>')",
    "flrn({i: f'x{i}' for i in range(5000)})",
    "repeat(lambda w: w & w, Multiset('3|a> + 5/7|b>'))",
    "repeat(lambda w: w & w + Multiset('1|a>'), Multiset('(p + q + 1)|a>'))['a']",
    "repeat(lambda w: w & w + Multiset('1|a>'), Multiset('(p + sqrt(2) + 2^h)|a>'))['a']",
    "repeat(lambda w: w @ w, coins)",
    "repeat(lambda w: w @ w, flip('p'))",
    "repeat(lambda w: (w + Multiset('1|0>')) ** '1/2', Multiset('p|0>'))",
    "repeat(point, 0)",
    "point(repeat(lambda x: (x,), 0))",
    "Channel.from_function(lambda x, row=uniform(range(10**5)): row, range(10**5))",
    "Channel({0: '1/3|0> + 2/3|1>', 1: '1/7|0> + 6/7|1>'}).iterate(10**12)",
    "iid(flip('1/2'), 64)",
    "multinomial(uniform(range(50)), 50)",
    "dice(10**7)",
    "binomial(10**6, '1/3')",
    "em([Multiset({'H': h, 'T': 10 - h}) for h in (5, 9, 8, 4, 7)], coins, steps=50)",
    "(g := poly.stacked(*[poly.PolyMap(poly.y, poly.y**1000, {0: 0}, {0: [0] * 1000})] * 3))"
    ".at(*g.source.positions)",
    "repeat(lambda p: p.substitute(p), poly.y**3 + poly.y + 1)",
]

SCRIPT = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
from fractions import Fraction
from exactprob import *
from exactprob import poly

coins = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})

def repeat(f, x):
    for _ in range(200):
        x = f(x)
    return x

for request in sys.argv[1:]:
    try:
        eval(request)
    except TooLargeError:
        print(request, flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_each_is_refused():
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", SCRIPT, *REQUESTS]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.stdout.splitlines() == REQUESTS, done.stderr
