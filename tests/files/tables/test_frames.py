import datetime
import io
import sys
from decimal import Decimal

import pytest
from sympy import Matrix, Rational

from exactprob import (
    Channel,
    Distribution,
    MissingExtraError,
    Multiset,
    ParseError,
    UsageError,
    WeightError,
    ZeroProbabilityError,
    read_counts,
    read_table,
)

ENGINES = ["pandas", "polars", "polars lazy", "pyarrow", "duckdb", "dask"]


@pytest.fixture(params=ENGINES)
def frame(request):
    """A function from a dict of columns to a frame of one engine."""
    pytest.importorskip("narwhals")
    arrow = pytest.importorskip("pyarrow")
    name = request.param.split()[0]
    library = pytest.importorskip("dask.dataframe" if name == "dask" else name)
    return {
        "pandas": lambda columns: library.DataFrame(columns),
        "polars": lambda columns: library.DataFrame(columns),
        "polars lazy": lambda columns: library.LazyFrame(columns),
        "pyarrow": arrow.table,
        "duckdb": lambda columns: library.from_arrow(arrow.table(columns)),
        "dask": lambda columns: library.from_dict(columns, npartitions=2),
    }[request.param]


def test_a_frame_gives_what_its_csv_gives(frame):
    columns = {"Side": ["T", "None", "T", "NA"], "coin": [1, 0, 1, 0], "ok": [True] * 4}
    text = "Side,coin,ok\nT,1,True\nNone,0,True\nT,1,True\nNA,0,True\n"
    for chosen in None, ["coin", "side"], "side":
        counts, expected = (
            read_counts(frame(columns), chosen),
            read_counts(io.StringIO(text), chosen),
        )
        assert counts == expected and counts.axes == expected.axes
        assert sorted(map(repr, counts)) == sorted(map(repr, expected))


@pytest.mark.parametrize(
    "weights, total",
    [
        ([1, 2, 4], 7),
        ([2**62] * 3, 3 * 2**62),
        ([0.1, 0.1, 0.1], Rational(3, 10)),
        (["1/3", "1/3", "0.5"], Rational(7, 6)),
        ([Decimal("0.10")] * 3, Rational(3, 10)),
    ],
)
def test_count_columns_are_summed_exactly(frame, weights, total):
    assert read_counts(frame({"n": ["a"] * 3, "rows": weights}), count="rows")["a"] == total


def test_missing_and_negative_cells_are_never_dropped(frame):
    for labels in ["a", None, "a"], [1.0, float("nan"), 1.0]:
        with pytest.raises(ParseError, match="column x is missing"):
            read_counts(frame({"x": labels}))
        assert read_counts(frame({"x": labels}), missing="?") == Multiset({labels[0]: 2, "?": 1})
    with pytest.raises(ParseError, match="at a: the count in the column n is blank"):
        read_counts(frame({"x": ["a", "a"], "n": [1, None]}), count="n")
    with pytest.raises(WeightError, match="negative"):
        read_counts(frame({"x": ["a", "a"], "n": [3, -1]}), count="n")


def test_times_become_pythons_own(frame):
    noon = datetime.datetime(2020, 1, 1, 12)
    [label] = read_counts(frame({"when": [noon, noon]}))
    assert type(label) is datetime.datetime and label == noon


def test_a_two_way_frame(frame):
    table = frame({"": ["H", "L"], "a": [1, 2], "b": [3, 4], "total": [4, 6]})
    assert read_table(table) == Multiset("1|H,a> + 3|H,b> + 2|L,a> + 4|L,b>")


def test_the_engine_does_the_counting():
    pytest.importorskip("narwhals")
    rows = pytest.importorskip("duckdb").sql(
        "select range % 2 as x, range as n from range(5000000)"
    )
    assert read_counts(rows, "x") == Multiset({0: 2_500_000, 1: 2_500_000})
    assert read_counts(rows, "x", "n").total == 5_000_000 * 4_999_999 // 2


def test_what_only_pandas_has():
    pytest.importorskip("narwhals")
    pd = pytest.importorskip("pandas")
    rows = pd.DataFrame({0: pd.Categorical(["b", "a", "b"], ["a", "b", "c"]), 1: [0, 1, 1]})
    counts = read_counts(rows)
    assert list(counts.outcomes) == [("b", 0), ("a", 1), ("b", 1)] and counts.axes == ("0", "1")
    assert read_counts(rows[1]) == Multiset("1|0> + 2|1>")
    assert read_counts(rows[:0]) == Multiset("0")
    assert read_table(pd.crosstab(rows[0], rows[1], margins=True)) == counts


@pytest.mark.parametrize("backend", ["pandas", "polars", "pyarrow"])
def test_values_become_frames_that_read_back(backend):
    pytest.importorskip("narwhals")
    pytest.importorskip(backend)
    for text in "3|H,0> + 0|L,1>", "1/3|H,0> + 2/3|L,1>", f"{2**70}|H,0>":
        phi = Multiset(text, axes=["pressure", "medicine"])
        counts = read_counts(phi.to_frame(backend), count="weight")
        assert counts == phi and counts.axes == phi.axes and counts.outcomes == phi.outcomes
    e = Channel({0: "3/5|H> + 2/5|T>", 1: "1|T>"})
    joint = read_counts(e.to_frame(backend, floats=True), ["given", "outcome"], "weight")
    assert joint == Multiset("3/5|0,H> + 2/5|0,T> + 1|1,T>")
    mixed = read_counts(Multiset({1: 1, "1": 2}).to_frame(backend), count="weight")
    assert mixed == Multiset({"1": 1, "'1'": 2})


def test_matrices_multiply_as_channels_push():
    e, omega = Channel({0: "3/5|H> + 2/5|T>", 1: "1|T>"}), Distribution("1/4|0> + 3/4|1>")
    assert omega.to_matrix() * e.to_matrix() == Matrix([[Rational(3, 20), Rational(17, 20)]])
    with pytest.raises(ZeroProbabilityError):
        e.dagger("1|1>").to_matrix()


def test_what_is_no_frame():
    pytest.importorskip("narwhals")
    with pytest.raises(UsageError, match=r"Multiset\.count"):
        read_counts(["H", "T"])


def test_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "narwhals", None)
    with pytest.raises(MissingExtraError, match=r"exactprob\[frames\]"):
        Multiset("1|a>").to_frame()
