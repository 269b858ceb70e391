import datetime
import enum
import json
import os
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Dummy, Rational, Symbol, symbols

from exactprob import (
    Channel,
    Distribution,
    ExactProbError,
    Kernel,
    Multiset,
    ParseError,
    Predicate,
    SpaceError,
    TooLargeError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    disintegrate,
    flrn,
    identity,
    kl,
    load,
    ml,
    save,
)
from exactprob.files.saving import from_json, to_json
from exactprob.weights.numbers.exact_floats import ExactFloat

p, h, t = symbols("p h t")
COINS = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
SYMBOLIC = Channel({0: {"H": p, "T": 1 - p}, 1: "1/2|H> + 1/2|T>"})


def again(value):
    return from_json(to_json(value))


def assert_kept(value):
    loaded = again(value)
    assert type(loaded) is type(value) and loaded == value
    assert loaded.conditions == value.conditions and loaded.free_symbols == value.free_symbols
    assert str(loaded) == str(value)
    return loaded


def typed(label):
    parts = label if isinstance(label, tuple) else ()
    return type(label), label, [typed(part) for part in parts]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Multiset("0"),
        lambda: Multiset("9|H> + 0|E> + 1/2|T>"),
        lambda: Multiset({"a": Rational(1, 10) ** 5000, "b": 10**5000}),
        lambda: Multiset("2|a> + 12|b>") ** "1/3",
        lambda: Multiset("exp(-x)|a> + log(6)|b> + pi()|c> + sin(x)^2|d> + gamma(x+1/2)|e>"),
        lambda: Multiset({"a": sympy.Function("f", positive=True)(p), "b": sympy.Max(p, h)}),
        lambda: Multiset({"a": sympy.Piecewise((p, p > 1), (h, True)), "b": sympy.besseli(0, p)}),
        lambda: Multiset({"a": sympy.Sum(p**h, (h, 0, t))}),
        lambda: flrn("p|a> + p|b>"),
        lambda: ml(Multiset({"H": h, "T": t}), SYMBOLIC),
        lambda: ml("900|H> + 100|T>", SYMBOLIC),
        lambda: ml("h|H> + t|T>", Channel({0: "1|H>", 1: "1/2|H> + 1/2|T>"})),
        lambda: ml("1/2|H> + 1/3|T>", COINS),
        lambda: Distribution("1/2|{1|a> + 2|b>}> + 1/2|{p|a>}>"),
        lambda: ~Predicate("p|a> + 0|b>"),
        lambda: Kernel({"H": "10|0> + 35|1>", "L": "0"}),
        lambda: SYMBOLIC.dagger("r|0> + (1-r)|1>"),
    ],
)
def test_values_come_back_as_they_were(make):
    assert_kept(make())


def test_labels_keep_their_types_and_order():
    labels = [
        *("1", 1, ExactFloat("2.5"), 3**0.5, None, False, "None", b"\xff", -(10**5000)),
        *(Fraction(1, 3), Rational(2, 3), ExactFloat("1/5"), ExactFloat("1e-400")),
        *(Decimal("0.70"), (), ("a",), ("a", (2, True)), frozenset([1, "a"]), "\ud800é\n", 2j),
        *(p, (p + 1) ** 2, sympy.sqrt(2), sympy.Integer(7), sympy.oo, float("inf")),
        *(datetime.date(2020, 2, 29), datetime.datetime(2020, 1, 1, 12), datetime.timedelta(1, 2)),
    ]
    loaded = again(Multiset(dict.fromkeys(labels, 1)))
    assert [typed(x) for x in loaded.outcomes] == [typed(x) for x in labels]


def test_axes_and_containers():
    table = Multiset("1|H,0> + 2|L,0>", axes=["pressure", "medicine"])
    loaded = again({"table": table, 2: [disintegrate(flrn(table)), (table.total, {3})]})
    assert loaded["table"].axes == ("pressure", "medicine")
    channel, rest = loaded[2]
    assert (channel.domain.axes, channel.codomain.axes) == (("pressure",), ("medicine",))
    assert rest == (3, {3})


def test_symbols_are_the_users_own():
    n, d, plain = Symbol("n", integer=True, positive=True), Dummy("d", real=True), Symbol("n")
    first, second = again([Multiset({"a": n, "b": d}), Multiset({"a": plain})])
    assert (first["a"], first["b"], second["a"]) == (n, d, plain)
    with pytest.raises(WeightError):
        first.subs(n="1/2")


def test_a_cancelled_condition_still_guards():
    with pytest.raises(ZeroProbabilityError):
        again(flrn("p|a> + p|b>")).subs(p=0)


def test_a_predicate_keeps_its_weight_elsewhere():
    omega = Distribution("1/4|a> + 3/4|b>")
    assert omega.validity(again(~Predicate({"a"}))) == Rational(3, 4)
    assert omega.validity(again(Predicate({"a"}))) == Rational(1, 4)
    with pytest.raises(SpaceError):
        (omega @ omega).validity(again(~Predicate({"a"}) @ {"a"}))


def test_undefined_rows_and_guards():
    e = Channel({"fair": "1/2|H> + 1/2|T> + 0|E>", "biased": "1|H>"})
    dagger = assert_kept(e.dagger("r|fair> + (1-r)|biased>"))
    assert dagger.undefined == {"E"}
    assert dagger.subs(r=0).undefined == {"E", "T"}
    assert dagger.subs(r=0)("H") == Distribution("1|biased>")


def test_long_powers_stay_powers():
    posterior = ml({"H": 550_339_713, "T": 449_660_287}, COINS)
    assert len(to_json(posterior)) < 1000
    assert assert_kept(posterior).decimal(12).startswith("0.478401300355|0>")
    assert again(posterior.closed_form(0)) == posterior.closed_form(0)
    assert_kept(ml({"H": 10**9, "T": 100_000}, COINS))


def test_information_keeps_its_logarithms():
    first, second = Distribution("p|H> + (1-p)|T>"), Distribution("h|H> + (1-h)|T>")
    measures = [first.entropy(), kl(first, second), kl(first, COINS(0)), kl(first, "1|H> + 0|T>")]
    assert again(measures) == measures and again(measures[0]).subs(p, 0) == 0


def test_a_sparse_channel_takes_linear_room():
    e = identity(range(5000))
    assert len(to_json(e)) < 60 * 5000 and again(e) == e


@pytest.mark.parametrize(
    "label",
    [object(), enum.IntEnum("Side", "H").H, namedtuple("Pair", "a b")(1, 2), sympy.Wild("w")],
)
def test_a_label_that_cannot_be_saved_keeps_the_old_file(label, tmp_path):
    path = tmp_path / "kept.json"
    save(COINS, path)
    with pytest.raises(UsageError, match="cannot be saved"):
        save(Multiset({label: 1}), path)
    assert load(path) == COINS and os.listdir(tmp_path) == ["kept.json"]


def test_a_full_disk_keeps_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "kept.json"
    save(COINS, path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ExactProbError, match=r"kept\.json: No space"):
        save(SYMBOLIC, path)
    assert load(path) == COINS and os.listdir(tmp_path) == ["kept.json"]


def test_saving_keeps_links_and_permissions(tmp_path):
    path, link = tmp_path / "private.json", tmp_path / "link.json"
    save(1, path)
    path.chmod(0o600)
    link.symlink_to(path)
    save(2, link)
    assert link.is_symlink() and load(path) == 2 and path.stat().st_mode & 0o777 == 0o600


def test_paths_that_do_not_serve(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.json") as caught:
        load(tmp_path / "absent.json")
    assert isinstance(caught.value, ExactProbError)
    with pytest.raises(ExactProbError, match="directory"):
        save(COINS, tmp_path)
    with pytest.raises(UsageError, match="path"):
        save("swapped.json", COINS)


def edited(value, **fields):
    document = json.loads(to_json(value))
    document["value"].update(fields)
    return json.dumps(document)


FAIR = Distribution("1/2|H> + 1/2|T>")
HEAD = '{"format": "exactprob", "version": 1, "symbols": {}, "value": '


@pytest.mark.parametrize(
    "text, error, message",
    [
        (edited(FAIR, over=3), WeightError, "total 2/3"),
        (edited(FAIR, weights=[3, -1]), WeightError, "-1/2 is negative"),
        (edited(FAIR, weights=[-1, ["Pow", 2, "1/2"]]), WeightError, "negative"),
        (edited(FAIR, weights=[0.5, 0.5]), ParseError, "3/5"),
        (edited(FAIR, over=0), WeightError, "zero"),
        (edited(FAIR, at=[0, 2]), ParseError, "places"),
        (edited(FAIR, outcomes=["H", "H"]), ParseError, "twice"),
        (edited(FAIR, type="Future"), ParseError, "newer"),
        (edited(FAIR, over=["eval", "1"]), ParseError, "no function"),
        (edited(FAIR, over="__import__('os')"), ParseError, "expected a number"),
        (edited(FAIR, over=["factorial", 10**12]), TooLargeError, "factorial"),
        (edited(COINS, rows=[{"weights": [1]}, {"weights": [2]}]), WeightError, "total 2"),
        (edited(FAIR, type="sympy", tree=["Pow", 10, 10**12]), TooLargeError, "digits"),
        (edited(FAIR, over=["Indexed", 1]), ParseError, "damaged"),
        (edited(COINS, rows=[]), ParseError, "0 rows"),
        (to_json(FAIR).replace('"version": 1', '"version": 2'), ParseError, "upgrade"),
        (to_json(FAIR)[:-9], ParseError, "cut short"),
        ('{"H": 1}', ParseError, "not written by"),
        (b"\x80\x04\x95", ParseError, "damaged"),
        (HEAD + "[" * 200 + "]" * 200 + "}", TooLargeError, "nesting"),
        ("[" * 100_000, ParseError, "nested too deeply"),
    ],
    ids=lambda part: part[-20:] if isinstance(part, str) else "",
)
def test_damaged_files(text, error, message):
    with pytest.raises(error, match=message):
        from_json(text)


def test_what_is_too_deep_to_load_is_not_saved():
    loop = []
    loop.append(loop)
    with pytest.raises(TooLargeError):
        to_json(loop)


LABELS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.fractions(),
    lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=2),
    max_leaves=4,
)
WEIGHT_TEXT = st.recursive(
    st.sampled_from(["2", "3/5", "p", "(1-p)", "h"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+*/"), inner)
        | st.builds("{}^{}".format, inner.map("({})".format), st.sampled_from(["(1/2)", "h", "2"]))
        | st.builds("{}({})".format, st.sampled_from(["exp", "Abs"]), inner)
    ),
    max_leaves=4,
)


@given(st.dictionaries(LABELS, st.fractions(min_value=0) | WEIGHT_TEXT, max_size=3))
def test_any_multiset_round_trips(weights):
    phi = Multiset(weights)
    loaded = again(phi)
    assert loaded == phi and loaded.conditions == phi.conditions
    assert [typed(x) for x in loaded.outcomes] == [typed(x) for x in phi.outcomes]


def places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from places(node[key])


JUNK = st.recursive(
    st.sampled_from([None, True, 0, -1, 7, "", "p", "1/0", "Add", "Pow", "Symbol", "oo", "Sum"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("type"), inner),
    max_leaves=4,
)
SAMPLE = to_json([SYMBOLIC.dagger("r|0> + (1-r)|1>"), ~Predicate("sqrt(p)|a,1/2>"), {1: 2.5}])


@given(st.data())
def test_an_edited_file_loads_or_raises_our_error(data):
    document = json.loads(SAMPLE)
    node, key = data.draw(st.sampled_from(list(places(document))))
    node[key] = data.draw(JUNK)
    try:
        loaded = from_json(json.dumps(document))
    except ExactProbError as error:
        assert str(error)
    else:
        assert again(loaded) == loaded


@given(st.integers(0, len(SAMPLE) - 2))
def test_every_truncation_is_an_error(length):
    with pytest.raises(ParseError):
        from_json(SAMPLE[:length])
