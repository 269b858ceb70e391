"""Threads share neither limits, working precision nor half-made caches."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import ctx

from exactprob import Multiset, binomial, limits


def in_threads(work, items):
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(work, items))
    finally:
        sys.setswitchinterval(before)


def test_a_block_of_limits_is_not_seen_by_other_threads():
    usual = limits.terms
    with limits.set(terms=7):
        assert in_threads(lambda _: limits.terms, [0]) == [usual]
        assert limits.terms == 7
    assert limits.terms == usual


def test_an_assigned_limit_holds_in_every_thread(monkeypatch):
    monkeypatch.setattr(limits, "terms", 123_456)
    assert in_threads(lambda _: limits.terms, [0]) == [123_456]


def test_a_misspelt_limit_is_an_error():
    with pytest.raises(AttributeError, match="digits"), limits.set(digit=5):
        pass
    with pytest.raises(AttributeError):
        limits.digit = 5


def test_threads_leave_limits_and_precision_as_they_were():
    before = repr(limits), ctx.prec
    means = in_threads(lambda n: str(binomial(n, "p").expectation()), range(130, 138))
    assert means == [f"{n}*p" for n in range(130, 138)]
    root, places = Multiset({"a": "sqrt(2) + log(3)"}), [5, 300, 40, 900] * 50
    assert in_threads(root.decimal, places) == list(map(root.decimal, places))
    assert (repr(limits), ctx.prec) == before


def test_threads_share_a_symbol():
    def sums(name):
        return {str(Multiset({"a": f"p + {name}"})) for _ in range(200)}

    assert in_threads(sums, "qrst") == [{f"(p + {name})|a>"} for name in "qrst"]
