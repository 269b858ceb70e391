import re

import pytest
from typesetting import compiled

from exactprob import (
    Channel,
    Multiset,
    SpaceError,
    UsageError,
    ZeroProbabilityError,
    al,
    bl,
    compare,
    ml,
)

E = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
RUNS = [Multiset({"H": h, "T": 10 - h}) for h in (5, 9, 8, 4, 7)]

# The weight of coin 0 in the paper's table (13), row by row.
PAPER = """0.5000 0.4491 0.4949  0.5370 0.8050 0.5354  0.5283 0.7335 0.5253
           0.4898 0.3522 0.4848  0.5192 0.6472 0.5152"""


@pytest.mark.parametrize(
    "medium",
    [str, repr, lambda t: t.markdown(), lambda t: t.latex(), lambda t: t._repr_latex_(), compiled],
)
def test_table_13(medium):
    assert re.findall(r"(0\.\d{4})\\?\|0", medium(compare(RUNS, E))) == PAPER.split()


def test_exact_entries():
    table = compare(RUNS, E, form="exact")
    assert "5308416/15074041|0>" in str(table)
    assert r"\frac{16}{33}|0\rangle" in table.latex() and r"\toprule" in table.latex()
    assert compare(RUNS, E).text(form="exact") == str(table)


def test_text_is_aligned_whatever_the_script():
    lines = compare({"漢字": RUNS[1], "abcd": RUNS[1]}, E).text().splitlines()
    assert lines[2].removeprefix("漢字") == lines[3].removeprefix("abcd")


def test_markdown_has_four_cells_in_each_row():
    for line in compare({"a|b": RUNS[0]}, E).markdown().splitlines():
        assert len(re.findall(r"(?<!\\)\|", line)) == 5


@pytest.mark.parametrize(
    "data", [RUNS[1], "9|H> + 1|T>", {"H": 9, "T": "1"}, {"x": RUNS[1]}, [["H"] * 9 + ["T"]]]
)
def test_any_data_and_prior(data):
    prior = "1/5|0> + 4/5|1>"
    [row] = compare(data, E, prior)
    assert (row.al, row.ml, row.bl) == tuple(f(RUNS[1], E, prior) for f in (al, ml, bl))


def test_a_learner_that_finds_the_data_impossible():
    table = compare(["1|H> + 1|T>"], Channel({0: "1|H>", 1: "1|T>"}))
    assert table[0].ml is None and table[0].al is not None
    assert "undefined" in str(table)


def test_conditions_are_shown():
    table = compare(RUNS[:2], Channel({0: "p|H> + (1-p)|T>", 1: "1/2|H> + 1/2|T>"}))
    assert "provided 0 <= p <= 1" in str(table)
    assert "provided" in compiled(table)


def test_refusals():
    with pytest.raises(UsageError, match="nothing to compare"):
        compare([], E)
    with pytest.raises(UsageError, match="channel"):
        compare(RUNS, RUNS)
    with pytest.raises(SpaceError):
        compare(["1|X>"], E)
    with pytest.raises(ZeroProbabilityError):
        compare(["1|T>"], Channel({0: "1|H> + 0|T>"}))
