"""A habit from EfProb or Lea that has no meaning here gets our spelling."""

import re

import pytest

from exactprob import (
    Channel,
    ExactProbError,
    Predicate,
    die,
    flip,
    hypergeometric,
    iid,
    multinomial,
    uniform,
)

OMEGA, P = flip(0.3, "HT"), Predicate({"H": 0.5})
E = Channel({"H": OMEGA, "T": OMEGA})


@pytest.mark.parametrize(
    ("habit", "ours"),
    [
        (lambda: OMEGA / P, "omega | p"),
        (lambda: OMEGA / (lambda x: x == "H"), "omega | p"),
        (lambda: E / P, "e(x) | p"),
        (lambda: OMEGA >= P, "omega.validity(p)"),
        (lambda: E >> OMEGA >= P, "omega.validity(p)"),
        (lambda: E * E, "d.after(c)"),
        (lambda: E**2, "e @ e"),
        (lambda: P | P, "~(~p & ~q)"),
        (lambda: die() + 1, ".map(f)"),
        (lambda: OMEGA / {"H": 0.5}, "omega | p"),
        (lambda: OMEGA / "1/2|H>", "omega | p"),
        (lambda: die() > 3, "omega.validity(lambda"),
        (lambda: die() - die(), "(a @ b).map"),
        (lambda: 2 * E, "row by row"),
        (lambda: E + E, "row by row"),
        (lambda: die(2) | uniform([5, 6]), "convolve(a, b)"),
        (lambda: (OMEGA @ OMEGA @ OMEGA).marginal(1, 0, 0), "mask"),
        (lambda: (OMEGA @ OMEGA)[[1, 0] : [0, 1]], "disintegrate("),
        (lambda: multinomial(3, OMEGA.outcomes), "multinomial(omega, 3)"),
        (lambda: hypergeometric(3, OMEGA.outcomes), "comes first"),
        (lambda: iid(3, OMEGA.outcomes), "comes first"),
    ],
)
def test_operators(habit, ours):
    with pytest.raises(ExactProbError, match=re.escape(ours)):
        habit()


@pytest.mark.parametrize(
    ("name", "ours"),
    [("pearl_channel_update", "write ml("), ("jeffrey_channel_update", "bl("), ("given", " | ")],
)
def test_methods(name, ours):
    with pytest.raises(AttributeError, match=re.escape(ours)):
        getattr(OMEGA, name)
