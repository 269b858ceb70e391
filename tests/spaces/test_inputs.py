"""Every entry point against every container: the right answer, or an error with a spelling."""

import importlib
import re
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import Rational

from exactprob import (
    Beta,
    Channel,
    Dirichlet,
    Distribution,
    ExactProbError,
    Kernel,
    Multiset,
    Network,
    Predicate,
    SpaceError,
    UsageError,
    al,
    arrangement,
    bl,
    compare,
    convolve,
    copy_channel,
    die,
    discard,
    disintegrate,
    draw_delete,
    em,
    explain,
    flip,
    flrn,
    hypergeometric,
    identity,
    iid,
    kl,
    ml,
    multinomial,
    multiset_coefficient,
    multisets,
    point,
    polya,
    read_channel,
    read_counts,
    read_table,
    total_variation,
    uniform,
)
from exactprob.poly import bayes_machine
from exactprob.weights.numbers.exact_floats import ExactFloat

SPELLING = re.compile(r"\w\(.*\)|\[x\]|\[datum\]|\{.*\}|e << q")


class Library:
    """A dataframe library, whose absence skips only the cases that use it."""

    def __init__(self, name):
        self._name = name

    def __getattr__(self, name):
        pytest.importorskip("narwhals")
        pytest.importorskip(self._name)
        return getattr(importlib.import_module(self._name), name)


pd, pl, pa = Library("pandas"), Library("polars"), Library("pyarrow")


def containers(a, b, m, n):
    """Ways to hold m of a and n of b, with what each is: weights, observations or unclear."""
    weights, seen = {a: m, b: n}, [a, a, b, a]
    kets = f"{m}|{a}> + {n}|{b}>"
    return {
        "dict": ("weights", lambda: weights),
        "Counter": ("weights", lambda: Counter(weights)),
        "kets": ("weights", lambda: kets),
        "Multiset": ("weights", lambda: Multiset(weights)),
        "value_counts": ("weights", lambda: pd.Series(seen).value_counts(normalize=m < 1)),
        "sizes": ("weights", lambda: pd.Series(weights).rename_axis("x")),
        "list": ("seen", lambda: seen),
        "tuple": ("seen", lambda: tuple(seen)),
        "iterator": ("seen", lambda: iter(seen)),
        "array": ("seen", lambda: np.array(seen)),
        "column": ("seen", lambda: pd.DataFrame({"x": seen})["x"]),
        "filtered": ("seen", lambda: pd.DataFrame({"x": [b, *seen]})["x"].iloc[[4, 1, 2, 3]]),
        "categories": ("seen", lambda: pd.Series(seen, dtype="category")),
        "polars": ("seen", lambda: pl.Series(seen)),
        "arrow": ("seen", lambda: pa.array(seen)),
        "bare Series": ("unclear seen", lambda: pd.Series(seen)),
        "indexed column": ("unclear seen", lambda: pd.Series(seen, list("pqrs"), name="x")),
        "Series of a dict": ("unclear weights", lambda: pd.Series(weights)),
        "sums": ("unclear weights", lambda: pd.Series(weights, name="n").rename_axis("x")),
        "sorted counts": (
            "unclear weights",
            lambda: pd.Series(seen).value_counts(ascending=True, normalize=m < 1),
        ),
        "items": ("neither", weights.items),
        "text": ("neither", lambda: f"{a}, {a}, {b}, {a}"),
        "frame": ("neither", lambda: pd.DataFrame({"x": seen})),
        "polars frame": ("neither", lambda: pl.Series("x", seen).value_counts()),
        "matrix": ("neither", lambda: sympy.Matrix([[m, n]])),
        "2-d array": ("neither", lambda: np.array([[m, n]])),
        "nested list": ("neither", lambda: [[a, m], [b, n]]),
    }


NAMES = list(containers("a", "b", 3, 1))
LABELS = [("H", "T"), (12, 16), (0, 1)]


def coins(a, b):
    return Channel({"u": {a: "3/5", b: "2/5"}, "v": {a: "1/2", b: "1/2"}})


def chain(a, b):
    return Channel({a: {"x": "3/5", "y": "2/5"}, b: {"x": "1/2", "y": "1/2"}})


# Each takes the container and the two labels, and gives one number, worked out by hand.
AS_DATA = {
    "flrn": (lambda d, a, b: flrn(d)[a], "3/4"),
    "flrn with a prior": (lambda d, a, b: flrn(d, {a: "1/4", b: "3/4"})[a], "1/2"),
    "al": (lambda d, a, b: al(d, coins(a, b))["u"], "11/21"),
    "ml": (lambda d, a, b: ml(d, coins(a, b))["u"], "864/1489"),
    "bl": (lambda d, a, b: bl(d, coins(a, b))["u"], "103/198"),
    "e ** psi": (lambda d, a, b: (coins(a, b) ** d)["u"], "54/625"),
    "likelihood": (lambda d, a, b: flip("1/3", (a, b)).likelihood(d), "2/81"),
    "em": (lambda d, a, b: em(d, coins(a, b)).prior["u"], "103/198"),
    "compare": (lambda d, a, b: compare([d], coins(a, b))[0].al["u"], "11/21"),
    "explain": (lambda d, a, b: explain(ml, d, coins(a, b)).result["u"], "864/1489"),
    "update": (lambda d, a, b: Beta(1, 1, (a, b)).update(d).mean[a], "2/3"),
    "evidence": (lambda d, a, b: Beta(1, 1, (a, b)).marginal_likelihood(d), "1/20"),
    "hypergeometric": (lambda d, a, b: hypergeometric(d, 2)[Multiset({a: 2})], "1/2"),
    "polya": (lambda d, a, b: polya(d, 2)[Multiset({a: 2})], "3/5"),
    "draw_delete": (lambda d, a, b: draw_delete(d)[Multiset({a: 3})], "1/4"),
    "arrangement": (lambda d, a, b: arrangement(d)[a, a, a, b], "1/4"),
    "coefficient": (lambda d, a, b: multiset_coefficient(d), "4"),
    "machine": (lambda d, a, b: bayes_machine(coins(a, b)).run(None, d)["u"], "864/1489"),
}
AS_WEIGHTS = {
    "Multiset": (lambda w, a, b: Multiset(w)[a], "3/4"),
    "Distribution": (lambda w, a, b: Distribution(w)[a], "3/4"),
    "Predicate": (lambda w, a, b: Predicate(w)[a], "3/4"),
    "Dirichlet": (lambda w, a, b: Dirichlet(w).mean[a], "3/4"),
    "Beta": (lambda w, a, b: Beta(w).mean[a], "3/4"),
    "plus": (lambda w, a, b: (Multiset({a: 1}) + w)[a], "7/4"),
    "times": (lambda w, a, b: (Multiset({a: 2}) & w)[a], "3/2"),
    "validity": (lambda w, a, b: flip("1/3", (a, b)).validity(w), "5/12"),
    "condition": (lambda w, a, b: (flip("1/3", (a, b)) | w)[a], "3/5"),
    "push": (lambda w, a, b: (chain(a, b) >> w)["x"], "23/40"),
    "pull": (lambda w, a, b: (coins(a, b) << w)["u"], "11/20"),
    "dagger": (lambda w, a, b: chain(a, b).dagger(w)("x")[a], "18/23"),
    "prior": (lambda w, a, b: ml("1|x>", chain(a, b), w)[a], "18/23"),
    "total_variation": (lambda w, a, b: total_variation(w, point(a)), "1/4"),
    "kl": (lambda w, a, b: sympy.exp(kl(point(b), w)).simplify(), "4"),
    "iid": (lambda w, a, b: iid(w, 2)[a, b], "3/16"),
    "multinomial": (lambda w, a, b: multinomial(w, 2)[Multiset({a: 2})], "9/16"),
    "root": (lambda w, a, b: Network({"x": w}).query("x")[a], "3/4"),
    "row": (lambda w, a, b: Kernel({0: w})(0)[a], "3/4"),
    "row of a function": (lambda w, a, b: Channel.from_function(lambda _: w, [0])(0)[a], "3/4"),
}
AS_OUTCOMES = {
    "identity": lambda xs: identity(xs).domain,
    "copy_channel": lambda xs: copy_channel(xs).domain,
    "discard": lambda xs: discard(xs).domain,
    "multisets": lambda xs: multisets(xs, 1)[0].outcomes,
    "from_function": lambda xs: Channel.from_function(lambda x: 0, xs).domain,
    "outcomes=": lambda xs: Multiset(outcomes=xs).outcomes,
    "uniform": lambda xs: uniform(xs).outcomes,
}


def settle(call, expected, must=False, never=False):
    try:
        found = call()
    except ExactProbError as error:
        assert not must, error
        assert SPELLING.search(str(error)), error
    else:
        assert not never, found
        assert found == expected


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("entry", AS_DATA)
def test_data(entry, name):
    call, expected = AS_DATA[entry]
    for a, b in LABELS:
        kind, make = containers(a, b, 3, 1)[name]
        if (entry, name) != ("em", "nested list"):  # that is a list of batches
            must, never = kind in ("weights", "seen"), kind == "neither"
            settle(lambda: call(make(), a, b), Rational(expected), must, never)  # noqa: B023


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("entry", AS_WEIGHTS)
def test_weights(entry, name):
    call, expected = AS_WEIGHTS[entry]
    for a, b in LABELS:
        kind, make = containers(a, b, 0.75, 0.25)[name]
        if entry == "row of a function" and name in ("tuple", "iterator", "text"):
            continue  # a hashable value is one certain outcome
        if name != "indexed column" or a == "H":  # numbers by label are weights, if asked for
            must, never = kind == "weights", "weights" not in kind
            settle(lambda: call(make(), a, b), Rational(expected), must, never)  # noqa: B023


@pytest.mark.parametrize("name", NAMES)
def test_observations(name):
    for a, b in LABELS:
        kind, make = containers(a, b, 3, 1)[name]
        if name not in ("text", "Series of a dict", "sums", "sorted counts"):  # count them if told
            never = "seen" not in kind
            settle(lambda: Multiset.count(make())[a], 3, not never, never)  # noqa: B023


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("entry", AS_OUTCOMES)
def test_outcomes(entry, name):
    for a, b in LABELS[:2]:
        kind, make = containers(a, b, 3, 1)[name]
        must = kind == "seen" and entry != "uniform"
        never = kind == "neither" or (entry == "uniform" and "seen" in kind)
        if name != "Series of a dict" or a == "H":
            settle(lambda: AS_OUTCOMES[entry](make()), {a, b}, must, never)  # noqa: B023


def test_a_series_is_never_weights_on_row_numbers():
    assert flrn(pd.Series(["m", "f", "m"])) == Distribution("2/3|m> + 1/3|f>")
    for entry in flrn, Multiset, Distribution, Predicate, convolve:
        with pytest.raises(UsageError, match=r"to_list\(\).*to_dict\(\)"):
            entry(pd.Series([12, 12, 16, 12]))
    with pytest.raises(UsageError, match="dropna"):
        flrn(pd.Series(["m", None], dtype="string"))


def test_uniform_refuses_repeats():
    for items in [1, 2, 2, 3, 3, 4], "HHT", [1, 1.0]:
        with pytest.raises(UsageError, match=r"flrn\(list\(items\)\).*uniform\(set\(items\)\)"):
            uniform(items)


ROWS = [[0.5, 0.5], [0.25, 0.75]]


@pytest.mark.parametrize(
    "make",
    [
        lambda: ROWS,
        lambda: tuple(map(tuple, ROWS)),
        lambda: np.array(ROWS),
        lambda: np.array(ROWS, dtype="float32"),
        lambda: list(np.array(ROWS)),
        lambda: sympy.Matrix([[2, 2], [1, 3]]) / 4,
        lambda: [["1/2", Fraction(1, 2)], ["25%", 0.75]],
        lambda: ["1/2|0> + 1/2|1>", {1: 0.75, 0: 0.25}],
        lambda: pd.DataFrame(ROWS),
        lambda: pd.DataFrame(ROWS).iloc[::-1],
    ],
)
def test_a_matrix_is_a_channel(make):
    assert Channel(make()).stationary() == Distribution("1/3|0> + 2/3|1>")


def test_labels_for_a_matrix():
    e = Channel(ROWS, domain=["u", "v"], codomain="HT")
    assert e == Channel({"u": "1/2|H> + 1/2|T>", "v": "1/4|H> + 3/4|T>"})
    assert Channel(e.to_matrix(), domain=e.domain, codomain=e.codomain) == e
    with pytest.raises(UsageError, match="no order"):
        Channel(ROWS, codomain={"H", "T"})
    with pytest.raises(SpaceError, match="domain= has 3"):
        Channel(ROWS, domain="abc")
    with pytest.raises(SpaceError, match="2 and 1 entries"):
        Channel([[0.5, 0.5], [1]])
    with pytest.raises(UsageError, match="domain="):
        Network({"a": flip("1/3"), "b": ("a", ROWS)})


CYCLE = {"a": [0.5, 0.0, 0.5], "b": [0.5, 0.5, 0.0], "c": [0.0, 0.5, 0.5]}  # by column


@pytest.mark.parametrize("read", [Channel, read_channel])
@pytest.mark.parametrize(
    "make",
    [
        lambda: pd.DataFrame(CYCLE, index=list("abc")),
        lambda: pd.DataFrame({"from": list("abc"), **CYCLE}),
        lambda: pd.DataFrame({"from": list("abc"), **CYCLE}).sort_values("a"),
        lambda: pl.DataFrame({"from": list("abc"), **CYCLE}),
    ],
)
def test_a_frame_is_read_by_rows(make, read):
    assert read(make())("a") == Distribution("1/2|a> + 1/2|b>")


@pytest.mark.parametrize("read", [Channel, read_channel])
def test_numbers_in_the_first_column_of_a_channel(read):
    labelled = pl.DataFrame({"coin": [0, 1], "H": [0.6, 0.5], "T": [0.4, 0.5]})
    expected = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    assert read(labelled) == read(labelled.drop("coin")) == expected


def test_two_way_frames():
    assert read_table(pd.DataFrame([[10, 20], [30, 40]])).total == 100
    frame = pd.DataFrame({"coin": ["u", "v"], "H": [6, 5], "T": [4, 7]})
    expected = Multiset("6|u,H> + 4|u,T> + 5|v,H> + 7|v,T>")
    assert read_table(frame.sort_values("H")) == read_table(frame) == expected
    crossed = pd.crosstab(pd.Series(list("mmf"), name="sex"), pd.Series([0, 1, 1], name="ill"))
    assert read_table(crossed).marginal("ill") == Multiset("1|0> + 2|1>")
    assert disintegrate(read_table(crossed), "sex")("f") == Multiset("1|1>")
    with pytest.raises(UsageError, match="labels or weights"):
        read_table(frame[["H", "T"]])
    numbered = pl.DataFrame({"coin": [0, 1], "H": [6, 5], "T": [4, 7]})
    assert read_table(numbered, axes=["coin", "side"]).total == 22


def test_counts_are_not_counted_again():
    with pytest.raises(UsageError, match=r"Multiset\(weights\)"):
        read_counts(pd.Series(list("mmf")).value_counts())
    counted = pl.Series("sex", list("mmf")).value_counts()
    with pytest.raises(UsageError, match="count='count'"):
        read_counts(counted)
    assert read_counts(counted, count="count") == Multiset("2|m> + 1|f>")


def test_a_null_in_an_arrow_dictionary_is_not_dropped():
    table = pa.table({"x": pa.array(["a", None, "a"]).dictionary_encode()})
    frame = table.to_pandas(types_mapper=pd.ArrowDtype)
    assert read_counts(frame, missing="?") == Multiset({"a": 2, "?": 1})


def test_the_columns_of_a_chain_follow_its_rows():
    flips = Channel({"a": {"b": 1}, "b": {"a": 1}})
    assert flips.to_matrix() == sympy.Matrix([[0, 1], [1, 0]])
    assert list(flips.codomain) == ["a", "b"]
    around = Channel({0: "1|b>", 1: "1|a>"}) >> Channel({"a": "1|0>", "b": "1|1>"})
    assert around.to_matrix() == flips.to_matrix()
    assert around.latex(table=True) == flips.latex(table=True)


@pytest.mark.parametrize("weights", [{"a": 1}, {"a": "1/3"}, {"a": "1/3", "c": 0}])
def test_equal_predicates_behave_alike(weights):
    p, omega = ~Predicate(weights), uniform("abc")
    chance = 1 - Rational(weights["a"]) / 3
    assert omega.validity(p) == omega.validity(Predicate(str(p))) == chance
    assert p == Predicate(str(p)) == Predicate({**p.to_dict(), ...: 1})
    assert p != Predicate(p.to_dict())


def test_a_predicate_with_declared_outcomes_is_known_only_there():
    large = Predicate(lambda n: n > 1, range(3))
    assert ~large == Predicate({0: 1, 1: 1})
    for p in large, ~large, ~Predicate({0}) & (lambda n: n > 1):
        with pytest.raises(SpaceError, match="known only on"):
            uniform(range(5)).validity(p)
    assert uniform(range(5)).validity(Predicate({1, 2}) & (lambda n: n > 1)) == Rational(1, 5)


def test_labels_for_one_side_of_a_square_matrix():
    for labels in {"domain": [1, 0]}, {"domain": "ab"}, {"codomain": [1, 0]}:
        with pytest.raises(UsageError, match="both sides"):
            Channel(ROWS, **labels)
    assert Channel(ROWS, "HT")(1) == Distribution("1/4|H> + 3/4|T>")


def test_grouped_counts_keep_their_names(tmp_path):
    sizes = pd.DataFrame({"g": list("aabbb"), "x": [1, 2, 2, 3, 3]}).groupby(["g", "x"]).size()
    assert flrn(sizes).marginal("x") == Distribution("1/5|1> + 2/5|2> + 2/5|3>")
    pytest.importorskip("openpyxl")
    sizes.rename("count").to_excel(tmp_path / "merged.xlsx")
    assert read_counts(tmp_path / "merged.xlsx", count="count") == Multiset(sizes)
    with pytest.raises(UsageError, match="count='count'"):
        read_counts(tmp_path / "merged.xlsx")


def test_hints_for_near_misses():
    with pytest.raises(SpaceError, match="lambda sex: sex =="):
        uniform([("m", 0), ("f", 1)]).named("sex", "vote") | {"sex": "f"}
    with pytest.raises(SpaceError, match=r"list\(run\)"):
        em(["HTH", "HH"], coins("H", "T"))


@pytest.mark.parametrize("half", [2.5, Fraction(5, 2), ExactFloat("2.5"), Rational(5, 2)])
def test_a_count_is_never_cut_down_to_a_whole_number(half):
    coin = flip("1/2")
    for call in die, coin.sample, Channel(ROWS).iterate, lambda n: iid(coin, n), coin.decimal:
        with pytest.raises(UsageError, match="whole number"):
            call(half)
    with pytest.raises(SpaceError, match="no axis"):
        iid(coin, 3).marginal(half)
