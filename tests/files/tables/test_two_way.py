import io

import pytest
from sympy import Rational

from exactprob import (
    Channel,
    Multiset,
    ParseError,
    WeightError,
    disintegrate,
    flrn,
    read_channel,
    read_table,
)

TABLE = """\
,no medicine,medicine 1,medicine 2,totals
high,10,35,25,70
low,5,10,15,30
totals,15,45,40,100
"""
TAU = Multiset(
    {
        (pressure, medicine): n
        for pressure, row in {"high": (10, 35, 25), "low": (5, 10, 15)}.items()
        for medicine, n in zip(["no medicine", "medicine 1", "medicine 2"], row, strict=True)
    }
)


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace(",", "\t"),
        TABLE.replace(",", " ; ").replace("totals", "Total"),
        "\ufeffTable 1\r\n\r\n" + TABLE.replace("\n", "\r\n"),
        ",medicine,,,\n" + TABLE,
        "Table 1, pressure by medicine\n" + TABLE,
        TABLE.replace("totals", "Sum"),
        "".join(f",{line},\n" for line in TABLE.splitlines()),
        TABLE.replace(",100", ","),
        TABLE.rpartition("totals")[0],
        "".join(line.rpartition(",")[0] + "\n" for line in TABLE.splitlines()),
    ],
)
def test_table_1(text):
    table = read_table(io.StringIO(text), ["pressure", "medicine"])
    assert table == TAU and table.axes == ("pressure", "medicine")
    assert flrn(disintegrate(table, "pressure"))("high")["no medicine"] == Rational(1, 7)


@pytest.mark.parametrize(
    "text, message",
    [
        (TABLE.replace("70", "71"), "line 2: the row high totals 70, but .* 71"),
        (TABLE.replace("15,45", "16,44"), "line 4: the column no medicine totals 15, but .* 16"),
        (TABLE.replace("100", "99"), "line 4: the row totals totals 100"),
        (TABLE.replace("35", ""), "line 2: the row high, with 0 for a blank cell, totals 35"),
        (TABLE.replace("35", "x"), "line 2: .* not a number"),
        (TABLE.replace(",35", ""), "line 2: .* ragged"),
        (TABLE.replace("low", "high"), "line 3: two rows are labelled high"),
        (TABLE.replace("low", ""), "line 3: a row has a blank label"),
        (TABLE.replace("totals", "Summe"), "totals=True"),
        (TABLE + "Total,30,90,80,200\n", "labelled as totals"),
        ("x\na\n", "read_counts"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(ParseError, match=message):
        read_table(io.StringIO(text))


def test_totals_by_choice():
    assert read_table(io.StringIO(TABLE.replace("totals", "Summe")), totals=True) == TAU
    assert read_table(io.StringIO(TABLE), totals=False).total == 400


def test_a_channel():
    e = read_channel(io.StringIO("coin \\ side;H;T;total\n0;0,6;40%;1\n1;1/2;.5;1\n"))
    assert e == Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    assert (e.domain.axes, e.codomain.axes) == (("coin",), ("side",))


def test_a_symbolic_channel_keeps_its_conditions():
    with pytest.raises(WeightError, match="1 - p"):
        read_channel(io.StringIO(",H,T\n0,p,1-p\n")).subs(p=2)


def test_a_channel_is_never_rescaled():
    with pytest.raises(WeightError, match=r"line 2: .* totals 70.*flrn"):
        read_channel(io.StringIO(TABLE))
