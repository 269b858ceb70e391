"""Files as other programs write them: each gives the clean result, or asks."""

import bz2
import datetime
import gzip
import io
import lzma
import os
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactprob import (
    Channel,
    MissingExtraError,
    Multiset,
    ParseError,
    TooLargeError,
    UsageError,
    WeightError,
    limits,
    load,
    read_channel,
    read_counts,
    read_network,
    read_table,
)
from exactprob.shell.cli import main

UNTIDY = Path(__file__).parent / "untidy"
SMOKERS = "sex,smoker\nm,yes\nf,no\nm,yes\n"
COUNTED = Multiset("2|m,yes> + 1|f,no>")


def counts(text, *args, **options):
    return read_counts(io.StringIO(text), *args, **options)


def table(text, **options):
    return read_table(io.StringIO(text), **options)


def channel(text, **options):
    return read_channel(io.StringIO(text), **options)


@pytest.mark.parametrize(
    "name, expected, axes",
    [
        ("sep_one_column.csv", "2|H> + 1|T>", ("side",)),
        ("comment_line.csv", COUNTED, ("sex", "smoker")),
        ("r_write_table.tsv", COUNTED, ("sex", "smoker")),
        ("nfd.csv", "2|caf\xe9>", ("c",)),
        ("blood_pressure.csv", {"120/80": 1, "140/90": 1}, ("bp",)),
    ],
)
def test_counts_from_other_programs(name, expected, axes):
    for columns in None, axes:
        found = read_counts(UNTIDY / name, columns)
        assert found == Multiset(expected) and found.axes == axes


@pytest.mark.parametrize(
    "text",
    [
        "5.1,3.5,setosa\n4.9,3.0,setosa\n6.3,3.3,virginica\n",
        "m,yes\nf,no\nm,yes\n",
        "m,yes\nf,no\nm,no\n",
        "H\nT\nH\n",
        "north,3\nsouth,5\n",
        "2024-01-01,rain\n2024-01-02,sun\n",
        "p1,m\np2,f\n",
        "True\nFalse\n",
        "a,x\n" + "b,y\n" * 300 + "a,z\n",
    ],
)
def test_a_first_row_of_data_is_never_lost(text):
    with pytest.raises(ParseError, match="header=False"):
        counts(text)
    found = counts(text, header=False, labels=str)
    rows = (line.split(",") for line in text.splitlines())
    assert found == Multiset(Counter(tuple(r) if r[1:] else r[0] for r in rows))
    assert found.axes is None


def test_a_header_that_looks_like_data():
    assert counts("site,2020\nnorth,5\n", header=True).axes == ("site", "2020")
    assert counts("smoker\nsmoker\nother\n", header=True) == Multiset("1|smoker> + 1|other>")


def test_columns_by_number():
    path = UNTIDY / "no_header_numbers.csv"
    assert read_counts(path, 2, header=False) == Multiset("2|setosa> + 1|virginica>")
    assert counts("# tosses\na,H,9\nb,T,1", [1], 2, header=False) == Multiset("9|H> + 1|T>")
    with pytest.raises(ParseError, match="header=False"):
        counts("5,1\n0,2\n7,3\n", 0)
    with pytest.raises(UsageError, match="numbered from 0"):
        read_counts(path, "setosa", header=False)
    with pytest.raises(UsageError, match="skip="):
        read_counts(path, header=0)


@pytest.mark.parametrize(
    "top",
    ["# a note\n", "#a note\n# and, another\n", "# one, two, three\n", "sep=,\n", "A survey\n"],
)
def test_lines_above_the_header(top):
    assert counts(top + SMOKERS) == COUNTED == counts(top + SMOKERS, ["sex", "smoker"])


@pytest.mark.parametrize(
    "text, total",
    [("#,name\n1,a\n2,b\n", 2), ("# x,y\n1,2\n3,4\n", 2), ("# note\nside\nH\nT\n", 2)],
)
def test_a_header_may_start_with_a_hash(text, total):
    assert counts(text).total == total


@pytest.mark.parametrize(
    "top, rest",
    [
        ("Smoking, by sex\n", SMOKERS),
        ("Survey,2024\n", SMOKERS),
        ("Survey,spring\n\n", SMOKERS),
        ("#survey,spring\n", SMOKERS),
        ("Survey,spring\n", "sex,age\nm,30\nf,41\n"),
        ("Rolls\n", "face\n1\n6\n"),
        ("Tosses\n", "side\n" + "H\nT\n" * 5),
        ("Details,,Values\n", "site,pressure,medicine\nnorth,High,0\nsouth,Low,1\n"),
        ("Details,,Values\n", "site,pressure,dose\nnorth,High,some\n"),
        ("Smoking,sex\n", "name,sex,smoker\nann,f,no\nbob,m,no\n"),
    ],
)
def test_a_title_as_wide_as_the_table_is_never_the_header(top, rest):
    lines = top.count("\n")
    with pytest.raises(ParseError, match=f"skip={lines}"):
        counts(top + rest)
    clean = counts(rest)
    assert clean.total == rest.count("\n") - 1
    assert counts(top + rest, skip=lines) == clean == counts(top + rest, clean.axes)


def test_a_second_row_of_the_header_is_never_counted():
    for columns in None, "height":
        with pytest.raises(ParseError, match="header=True"):
            counts("height,weight\ncm,kg\n170,60\n180,75\n", columns)
    with pytest.raises(ParseError, match="skip=1"):
        read_counts(UNTIDY / "two_row_header.csv")
    with pytest.raises(ParseError, match="line 4: this row repeats the header"):
        counts("side\nH\nT\nside\nH\n", "side")
    assert counts("name,age\nann,NA\nbob,3\ncy,4\n", "age") == Multiset("1|NA> + 1|3> + 1|4>")


def test_one_column_with_a_trailing_delimiter_or_a_fence():
    for text in "side,\nH,\nT,\n", "```csv\nside\nH\nT\n```\n":
        assert counts(text) == Multiset("1|H> + 1|T>")


def test_a_last_column_that_is_mostly_blank():
    expected = Multiset({("H", "?"): 2, ("T", 1): 1})
    assert counts("H,\nT,1\nH,\n", header=False, missing="?") == expected
    assert counts("side,note\nH,\nT,1\nH,\n" + "H,\n" * 3, missing="?")["H", "?"] == 5


def test_a_first_row_with_a_blank_is_no_title():
    with pytest.raises(ParseError, match="line 1"):
        counts("m,\nf,no\nm,yes\n")


def test_lines_keep_their_numbers():
    with pytest.raises(ParseError, match=r"line 5: .* ragged"):
        counts("a,b,c\n# note\nx,y\n1,2\n3\n4,5\n", skip=1)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 3)), min_size=1, max_size=14))
def test_rows_with_a_number_are_all_counted_or_refused(rows):
    text = "".join(f"{x},{n}\n" for x, n in rows)
    assert counts("x,n\n" + text) == Multiset(Counter(rows)) == counts(text, header=False)
    with pytest.raises(ParseError, match="header=False"):
        counts(text)


def test_totals_under_a_count_column():
    tosses = Multiset("9|H> + 1|T>")
    found = read_counts(UNTIDY / "sum_row.csv", count="n")
    assert found == tosses and list(found.outcomes) == ["H", "T"]
    assert counts("side,n\nAll,10\nH,9\nT,1\n", count="n") == tosses
    assert counts("coin,side,n\na,H,9\nb,T,1\nSum,,10\n", "side", "n") == tosses
    assert counts("how,n\nAll,2\nSome,3\n", count="n") == Multiset("2|All> + 3|Some>")
    assert counts("how,n\nSome,3\nAll,3\n", count="n", totals=False).total == 6
    with pytest.raises(ParseError, match=r"given as 11.*totals=False"):
        counts("side,n\nH,9\nT,1\nSum,11\n", count="n")
    for word, columns in ("Total", None), ("Total", "sex"), ("Sum", None):
        with pytest.raises(ParseError, match="subtotals"):
            counts(f"sex,x,n\nm,a,1\nm,{word},1\nf,a,2\nf,{word},2\n", columns, "n")


def test_a_frames_total_is_not_counted():
    pytest.importorskip("narwhals")
    frame = pytest.importorskip("pandas").read_csv(UNTIDY / "sum_row.csv")
    assert read_counts(frame, count="n") == Multiset("9|H> + 1|T>")


def test_names_have_one_spelling():
    for header, name in ("cafe\u0301", "caf\xe9"), ("caf\xe9", "cafe\u0301"):
        assert counts(f"{header},x\na,1\n", name) == Multiset("1|a>")


def test_what_is_a_fraction():
    assert counts("p\n1/2\n3/4\n").outcomes == {Fraction(1, 2), Fraction(3, 4)}
    assert counts("bp\n121/80\n120/80\n3/2\n").outcomes == {"121/80", "120/80", "3/2"}
    assert counts("day,n\n11/12,1\n01/02,1\n").outcomes == {("11/12", 1), ("01/02", 1)}
    assert table(",a\n1/2,1\n2/1,1\n").outcomes == {("1/2", "a"), ("2/1", "a")}


def test_a_blank_line_in_one_column():
    text = "side\nH\n\n\nH\n\n"
    with pytest.raises(ParseError, match=r"line 4: .*skip_blank_lines=True.*missing="):
        counts(text)
    assert counts(text, skip_blank_lines=True) == Multiset("2|H>") == counts("side\nH\nH\n\n\n")
    assert counts(text, missing="?") == Multiset({"H": 2, "?": 2})
    assert counts("side\n\nH\n\nH\n\n") == Multiset("2|H>")  # every line is followed by one


@pytest.mark.parametrize(
    "text", ["H,10,35\nL,5,10\n", "a,1,2\nb,3,5\n", "men,1,2\nwomen,5,9\n", "0,10,35\n1,5,10\n"]
)
def test_a_two_way_table_without_a_header(text):
    with pytest.raises(ParseError, match="header=False"):
        table(text)
    rows = [line.split(",") for line in text.splitlines()]
    expected = {(x, str(j)): int(n) for x, *row in rows for j, n in enumerate(row)}
    assert table(text, header=False, labels=str) == Multiset(expected)


def test_a_bare_matrix_loses_no_column():
    with pytest.raises(ParseError, match="labels or weights"):
        table("10,20\n30,40\n", header=False)


@pytest.mark.parametrize("corner", ["", "pressure", "pressure \\ medicine"])
def test_numbers_as_column_labels(corner):
    for top in "", "Table 1\n":
        found = table(f"{top}{corner},0,1,2\nH,10,35,25\nL,5,10,15\n")
        assert found.total == 100 and found["L", 2] == 15
    with pytest.raises(ParseError, match="skip=1"):
        table(f"Counts,,medicine\n{corner},0,1\nH,10,35\nL,5,10\n")
    assert table("class,10,20\n1,3,4\n2,5,7\n")[2, 20] == 7
    for remedy in {"header": True}, {"axes": ["group", "dose"]}:
        assert table("group,10,20\nlow,3,4\n", **remedy)["low", 20] == 4


def test_two_way_tables_from_other_programs():
    expected = Multiset("1|f,no> + 1|m,no> + 2|m,yes>")
    assert read_table(UNTIDY / "pivot_blank.csv") == expected
    assert table('"no"\t"yes"\n"f"\t1\t0\n"m"\t1\t2\n') == expected
    assert table("no\tyes\nf\t1\t0\nm\t1\t2\n", header=True) == expected
    with pytest.raises(ParseError, match="column yes is blank"):
        table(",no,yes\nf,1,\nm,1,2\n")


def test_a_channel_without_a_header():
    path = UNTIDY / "no_header_channel.csv"
    for text in path.read_text(), "a,p,1-p\nb,1,0\n", "sick,0,1\nwell,1,0\n", "a;0,6;0,4\nb;1;0":
        with pytest.raises(ParseError, match="header=False"):
            channel(text)
    assert read_channel(path, header=False) == Channel("a -> 3/5|0> + 2/5|1>\nb -> 1/4|0> + 3/4|1>")
    assert channel("x,0,1\n0,1,0\n1,0,1\n") == Channel("0 -> 1|0>\n1 -> 1|1>")
    assert channel("die,1,2\nfair,0.5,0.5\n") == Channel("fair -> 1/2|1> + 1/2|2>")


def test_a_channel_written_from_floats():
    expected = Channel("a -> 1/3|H> + 2/3|T>\nb -> 1/2|H> + 1/2|T>")
    assert read_channel(UNTIDY / "pandas_channel.csv") == expected
    for form in "", ".17g", ".18e":
        e = channel(f",H,T,Total\na,{4 / 9:{form}},{5 / 9:{form}},1.0\n")
        assert e == Channel("a -> 4/9|H> + 5/9|T>")
    typed = channel(f",H,T\na,0.5{'0' * 20}1,0.4{'9' * 21}\n")
    assert typed("a")["H"] == Fraction(1, 2) + Fraction(1, 10**22)
    for row in "0.333,0.666", f"{1 / 3},{1 / 3}":
        with pytest.raises(WeightError, match="must total 1"):
            channel(f",H,T\na,{row}\n")


@pytest.mark.parametrize("suffix, module", [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(tmp_path, suffix, module):
    path, packed = tmp_path / f"file.{suffix}", module.compress(SMOKERS.encode())
    path.write_bytes(packed)
    assert read_counts(path) == COUNTED
    for damaged in packed[:-9], SMOKERS.encode():
        path.write_bytes(damaged)
        with pytest.raises(ParseError, match="not a whole"):
            read_counts(path)
    path.write_bytes(module.compress(b"x" * 10_000))
    with limits.set(entries=10), pytest.raises(TooLargeError):
        read_counts(path)
    path.write_bytes(module.compress((UNTIDY / "xmlbif02_twin.bif").read_bytes()))
    assert read_network(path) == read_network(UNTIDY / "xmlbif02_twin.bif")


@pytest.fixture
def workbook(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")

    def workbook(**sheets):
        book = openpyxl.Workbook()  # its own first sheet stays empty
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


def test_workbooks(workbook):
    assert read_counts(UNTIDY / "book.xlsx") == COUNTED
    day = datetime.datetime(2024, 1, 31)
    path = workbook(a=[["Title"], [], ["x", "n"], [day, 1.234], [True, 0.1 + 0.2], [2.0, 1]])
    for decimal in None, ",":
        found = read_counts(path, count="n", decimal=decimal)
        assert found == Multiset({"2024-01-31": "1.234", True: "0.3", 2: 1})
    path = workbook(a=[[None, "H", "T"], ["a", 1 / 3, 2 / 3]], b=[["H"], ["T"], ["H"]])
    assert read_channel(path, sheet="a") == Channel("a -> 1/3|H> + 2/3|T>")
    with pytest.raises(ParseError, match='sheet="a"'):
        read_channel(path)
    with pytest.raises(ParseError, match="header=False"):
        read_counts(path, sheet="b")
    with pytest.raises(UsageError, match="no sheet 'c'"):
        read_counts(path, sheet="c")
    with pytest.raises(ParseError, match=r"line 3: .* blank line"):
        read_counts(workbook(a=[[None, "x"], [None, "a"], [], [None, "b"]]))
    with limits.set(entries=10), pytest.raises(TooLargeError, match="workbook"):
        read_counts(path)
    path.write_text(SMOKERS)
    with pytest.raises(ParseError, match="not a whole workbook"):
        read_counts(path)


def test_the_excel_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(MissingExtraError, match=r"exactprob\[excel\]"):
        read_counts(UNTIDY / "book.xlsx")


def test_xmlbif_0_2(tmp_path):
    assert read_network(UNTIDY / "xmlbif02.xml") == read_network(UNTIDY / "xmlbif02_twin.bif")
    mixed = (UNTIDY / "xmlbif02.xml").read_text().replace("<BIF>", '<BIF VERSION="0.3">')
    (tmp_path / "net.xml").write_text(mixed)
    with pytest.raises(ParseError, match="order of the table of b"):
        read_network(tmp_path / "net.xml")


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_json_is_whole_under_any_encoding(tmp_path, encoding):
    command = [sys.executable, "-m", "exactprob", "flrn", UNTIDY / "zurich.csv", "--json"]
    environment = {**os.environ, "PYTHONIOENCODING": encoding}
    (tmp_path / "z.json").write_bytes(subprocess.check_output(command, env=environment))
    assert load(tmp_path / "z.json") == Multiset("1/2|Z\xfcrich> + 1/2|Bern>")


def test_the_command_line(tmp_path, capsys):
    def run(*arguments):
        main(list(map(str, arguments)))
        return "".join(capsys.readouterr()).strip()

    path = tmp_path / "rows.csv"
    path.write_text("3,a,0\n1,b,0\n1,a,1\n")
    assert "--header no" in run("flrn", path)
    bare = path, "--header", "no", "--count", 0
    assert run("flrn", *bare, "--columns", 1) == "4/5|a> + 1/5|b>"
    assert run("conditional", *bare, "--given", 2) == "0 -> 3/4|a> + 1/4|b>\n1 -> 1|a>"
    learn = "ml", *bare, "--columns", 2, "--skip", 2, "--channel", UNTIDY / "no_header_channel.csv"
    assert "--channel-header no" in run(*learn)
    assert run(*learn, "--channel-header", "no") == "8/23|a> + 15/23|b>"
