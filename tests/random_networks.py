"""Small random networks as plain fractions, and their joint distribution by enumeration."""

from fractions import Fraction
from itertools import product
from math import prod

from hypothesis import strategies as st

from exactprob import Network

ASIA = {
    "asia": "0.01|yes> + 0.99|no>",
    "tub": ("asia", "yes -> 0.05|yes> + 0.95|no>\nno -> 0.01|yes> + 0.99|no>"),
    "smoke": "0.5|yes> + 0.5|no>",
    "lung": ("smoke", "yes -> 0.1|yes> + 0.9|no>\nno -> 0.01|yes> + 0.99|no>"),
    "bronc": ("smoke", "yes -> 0.6|yes> + 0.4|no>\nno -> 0.3|yes> + 0.7|no>"),
    "either": (["lung", "tub"], lambda lung, tub: "yes" if "yes" in (lung, tub) else "no"),
    "xray": ("either", "yes -> 0.98|yes> + 0.02|no>\nno -> 0.05|yes> + 0.95|no>"),
    "dysp": (
        ["bronc", "either"],
        {
            ("yes", "yes"): "0.9|yes> + 0.1|no>",
            ("no", "yes"): "0.7|yes> + 0.3|no>",
            ("yes", "no"): "0.8|yes> + 0.2|no>",
            ("no", "no"): "0.1|yes> + 0.9|no>",
        },
    ),
}  # Lauritzen and Spiegelhalter, 1988


def rows(size, least=0):
    counts = st.lists(st.integers(least, 4), min_size=size, max_size=size).filter(any)
    return counts.map(lambda ns: [Fraction(n, sum(ns)) for n in ns])


@st.composite
def tables(draw, most=6, least=0):
    """For each name, parents first: its parents, and a row for each choice of their states."""
    made, sizes = {}, {}
    for name in "abcdefgh"[: draw(st.integers(2, most))]:
        parents = draw(st.permutations(list(made)))[: draw(st.integers(0, 3))]
        sizes[name] = draw(st.sampled_from([2, 2, 3, 1]))
        states = product(*(range(sizes[p]) for p in parents))
        made[name] = parents, {x: draw(rows(sizes[name], least)) for x in states}
    return made


def sizes_of(made):
    return {name: len(next(iter(table.values()))) for name, (_, table) in made.items()}


def network(made):
    """The Network, described children first and with its rows in reverse."""
    described = {}
    for name, (parents, table) in reversed(made.items()):
        given = {x[0] if len(x) == 1 else x: dict(enumerate(table[x])) for x in reversed(table)}
        described[name] = (parents, given) if parents else given[()]
    return Network(described)


def worlds(made):
    """Each configuration of all the variables, with its probability."""
    for states in product(*map(range, sizes_of(made).values())):
        world = dict(zip(made, states, strict=True))
        entries = (t[tuple(world[p] for p in ps)][world[name]] for name, (ps, t) in made.items())
        yield world, prod(entries)
