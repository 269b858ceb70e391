"""version1.json was written by the first release of the format. Add entries; never rewrite one."""

import datetime
import json
import re
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from exactprob import (
    Beta,
    Channel,
    Dirichlet,
    Kernel,
    Multiset,
    Network,
    Predicate,
    binomial,
    convolve,
    em,
    flip,
    flrn,
    geometric,
    load,
    ml,
    poisson,
    poly,
    uniform,
)
from exactprob.files.codecs import codecs

FIXTURE = Path(__file__).with_name("version1.json")
COINS = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
NETWORK = Network({"a": "1/4|0> + 3/4|1>", "b": ("a", {0: "1|0>", 1: "1/3|0> + 2/3|1>"})})
n = sympy.Symbol("n", integer=True, positive=True)
d = sympy.Dummy("d", dummy_index=12345)
NOON = datetime.datetime(2020, 2, 29, 12, tzinfo=datetime.timezone.utc)
ONE_SIDED = Channel({"fair": "1/2|H> + 1/2|T> + 0|E>", "biased": "1|H>"})
RUN = Channel({0: "(1-p)|0> + p|1>", 1: "(1-p)|0> + p|2>", 2: "1|2>"})

VALUES = {
    "labels": lambda: Multiset.count(
        [
            *("a", "é", 2, None, False, (1, ("b",)), 2**70, 2.5, 3j, Decimal("0.70"), b"\xff"),
            *(Fraction(1, 3), sympy.Rational(2, 3), n + 1, frozenset("ab"), Multiset("2|x>")),
            *(NOON, NOON.date(), NOON.time(), datetime.timedelta(1)),
        ]
    ),
    "containers": lambda: [{1: {2, 3}}, COINS.domain],
    "table": lambda: flrn(Multiset("10|H,0> + 0|H,1> + 5|L,0>", axes=["pressure", "medicine"])),
    "symbols": lambda: flrn({"a": n, "b": d, "c": "p^h"}),
    "functions": lambda: Multiset("sqrt(2)|a> + exp(-x)|b> + pi()|c> + gamma(x)|d> + `f`(x)|e>"),
    "entropy": lambda: flip("p").entropy(),
    "billion": lambda: ml({"H": 550_339_713, "T": 449_660_287}, COINS),
    "complement": lambda: ~Predicate("1/3|a>"),
    "likelihood": lambda: COINS ** Multiset("2|H>"),
    "kernel": lambda: Kernel({"H": "10|0> + 35|1>", "L": "5|1>"}).named("x", "y"),
    "dagger": lambda: ONE_SIDED.dagger("r|fair> + (1-r)|biased>"),
    "beta": lambda: Beta(2, 3),
    "dirichlet": lambda: Dirichlet({"a": n, "b": "1/2", "c": 3}),
    "mixture": lambda: Dirichlet({0: 1, 1: 1}).update("2|H> + 1|T>", along=COINS),
    "counts": lambda: (
        convolve(poisson("h"), geometric("p"), binomial(n, "1/2")) * "1/3" + "2/3" * flip("1/2")
    ),
    "wait": lambda: RUN.hitting_time(0, {2}),
    "thinned wait": lambda: RUN.hitting_time(0, {2}).thin("1/2"),
    "channel of counts": lambda: Channel({"weekday": poisson(6), "weekend": poisson("h")}),
    "network": lambda: NETWORK,
    "fit": lambda: em("9|H> + 1|T>", COINS),
    "approximate fit": lambda: em("9|H> + 1|T>", COINS, digits=6),
    "approximate channel": lambda: em("9|H> + 1|T>", COINS, digits=6).channel,
    "approximate network": lambda: em([{"b": 0}, {"b": 1}], NETWORK, digits=6).network,
    "polynomial": lambda: poly.lott.substitute(poly.y**2 + 1, poly.linear("ab")),
    "tree": lambda: poly.Tree(poly.CONTINUE, (poly.as_lottery(uniform("ab"))[0], poly.HELL)),
    "trace": lambda: poly.bayes_machine(ONE_SIDED).trace("1|biased>", "HT"),
    "decisions": lambda: (poly.Decision("go", flip(1)), poly.Decisions(("go",), flip(1))),
}


@pytest.fixture(scope="module")
def loaded():
    return load(FIXTURE)


@pytest.mark.parametrize("name", VALUES)
def test_version_1_opens(loaded, name):
    value, expected = loaded[name], VALUES[name]()
    assert type(value) is type(expected)
    if name.startswith("approximate"):  # the enclosures may tighten; the printed digits may not
        assert repr(value) == repr(expected)
    else:
        assert value == expected
    assert set(getattr(value, "conditions", ())) == set(getattr(expected, "conditions", ()))


def test_version_1_keeps_what_equality_ignores(loaded):
    assert list(map(type, loaded["labels"])) == list(map(type, VALUES["labels"]()))
    assert loaded["table"].axes == ("pressure", "medicine") and loaded["table"]["H", 1] == 0
    assert loaded["billion"].decimal(12).startswith("0.478401300355|0>")
    assert loaded["dagger"].subs(r=0).undefined == {"E", "T"}


def test_every_type_is_in_the_fixture_and_the_manual():
    text = FIXTURE.read_text(encoding="utf-8")
    manual = (FIXTURE.parents[2] / "docs" / "saving.md").read_text(encoding="utf-8")
    names = {codec.name for codec in codecs().values()}
    assert json.loads(text)["version"] == 1
    assert names <= set(re.findall(r'"type": "(\w+)"', text))
    assert names <= set(re.findall(r"`(\w+)`", manual))
