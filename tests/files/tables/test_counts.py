import csv
import io
import tracemalloc
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, Symbol

from exactprob import (
    ExactProbError,
    Multiset,
    ParseError,
    TooLargeError,
    UsageError,
    WeightError,
    disintegrate,
    flrn,
    limits,
    read_counts,
)
from exactprob.weights.numbers.exact_floats import ExactFloat

CLEAN = "pressure,medicine,n\nH,0,10\nH,1,35\nL,0,1005\nH,0,0.5\n"
EXPECTED = Multiset("21/2|H,0> + 35|H,1> + 1005|L,0>")


def read(text, *args, **options):
    return read_counts(
        io.BytesIO(text if isinstance(text, bytes) else text.encode()), *args, **options
    )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("0.5", "0,5"),
        CLEAN.replace("0.5", '"0,5"'),
        CLEAN.replace("0.5", "1/2"),
        CLEAN.replace("1005", '"1,005.0"'),
        CLEAN.replace("1005", "1 005"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "\n,,\n  \n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("H,", ' "H" ,'),
        CLEAN.upper(),
        CLEAN.rstrip(),
        "A study\n\n" + CLEAN,
        "A study,,\n,,\n" + CLEAN,
        "Pressure, medicine, and more\n" + CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "\n" * 500 + CLEAN,
        CLEAN + "Total,,1050.5\n",
    ],
)
@pytest.mark.parametrize("columns", [None, ["pressure", "medicine"]])
def test_files_as_people_save_them(text, columns):
    counts = read(text, columns, "n")
    assert counts == EXPECTED and list(counts.outcomes) == list(EXPECTED.outcomes)
    assert [axis.lower() for axis in counts.axes] == ["pressure", "medicine"]


@pytest.mark.parametrize(
    "text, error, message",
    [
        (CLEAN + ",1,3\n", ParseError, "line 6: the column pressure is blank"),
        (CLEAN + "H,1,\n", ParseError, "line 6: the count in the column n is blank"),
        (CLEAN + "H,1\n", ParseError, "line 6: .* ragged"),
        (CLEAN + "H,1,0,5\n", ParseError, "line 6: .* decimal comma"),
        (CLEAN + 'H,1,"1,234"\n', ParseError, "line 6: .* thousands"),
        (CLEAN.replace(",", ";") + "H;1;1.234\n", ParseError, "line 6: .* thousands"),
        (CLEAN + "H,1,NA\n", ParseError, "line 6: .*'NA', which is not a number"),
        (CLEAN + "H,1,10-5\n", ParseError, "line 6: .* not a number"),
        (CLEAN + "H,1,-3\n", WeightError, "line 6: .* negative"),
        (CLEAN + "H,1,1e999999999\n", TooLargeError, "line 6"),
        (CLEAN + '"H,1,3\nL,1,3\n', ParseError, "line 6: a quotation mark"),
        (CLEAN + "H,1.0,3\n", ParseError, "line 6: 1 and 1.0 .* labels=str"),
        (CLEAN + 'H,"1,5",3\n', ParseError, "line 6: .* decimal comma"),
        (CLEAN + CLEAN, ParseError, "line 6: .* repeats the header"),
        (CLEAN + "Total,,7\n", ParseError, "line 6: .* rows above it total 2101/2"),
        ((CLEAN + "é,1,3\n").encode("cp1252"), ParseError, "line 6: this is not UTF-8"),
        (CLEAN.encode("utf-16"), ParseError, "line 1: this is not UTF-8"),
        (CLEAN.encode("utf-16-le"), ParseError, "line 1: this is not UTF-8"),
        (CLEAN.replace("pressure", "presure"), ParseError, "Did you mean presure"),
        (CLEAN.replace("medicine", "pressure"), ParseError, "2 columns are named"),
        ("\n\n", ParseError, "empty"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(text, error, message):
    with pytest.raises(error, match=message):
        read(text, ["pressure", "medicine"], "n")


def test_the_remedies_that_the_messages_give():
    assert read("x\né".encode("cp1252"), encoding="cp1252") == Multiset({"é": 1})
    assert read("x\né".encode("utf-16"), encoding="utf-16") == Multiset({"é": 1})
    assert read("x;n\na;1,234", count="n", decimal=",")["a"] == Rational(1234, 1000)
    assert read("x;n\na;1,234", count="n", decimal=".")["a"] == 1234
    assert read("x;n\n1,5;1", count="n", decimal=",") == Multiset({1.5: 1})
    assert read("x\n1.1\n1.10", labels=str) == Multiset({"1.1": 1, "1.10": 1})
    assert read("x,y\n,1\n,\n,2\n,\na,3", "x", missing="?") == Multiset({"?": 2, "a": 1})
    assert read("x,n\npartial,1\ntotal,2", count="n", totals=False)["total"] == 2
    assert read("x|y\na|b", delimiter="|") == Multiset("1|a,b>")
    h = Symbol("h", positive=True)
    assert read("x,n\nH,2h\nH,1", count="n", symbols=[h])["H"] == 2 * h + 1


def test_cells_become_outcomes():
    counts = read("x\nNone\nNA\nnan\n7\n-2\n007\n0.25\nFALSE\n2020-01-01\n7 \n")
    labels = ["None", "NA", "nan", 7, -2, "007", ExactFloat("0.25"), False, "2020-01-01"]
    assert [(type(x), x) for x in counts.outcomes] == [(type(x), x) for x in labels]
    assert counts[7] == 2 and counts.axes == ("x",)


@pytest.mark.parametrize(
    "text, message",
    [
        ("H\nT\nH\n", "does not look like a header"),
        ("1,2\n3,4\n", "does not look like a header"),
        ("Survey\n\ncolour\nred\n", "title or the header"),
        ("a,b\nx,0,5\ny,1,5\n", "ragged"),
        ('x\na\n""\nb\n', "line 3: the column x is blank"),
    ],
)
def test_no_row_is_dropped_for_a_header_or_a_title(text, message):
    with pytest.raises(ParseError, match=message):
        read(text)


def test_a_title_that_is_the_columns_name():
    assert read("Colour\nid,colour\n1,red\n", "colour") == Multiset("1|red>")


def test_long_counts_are_exact():
    assert read(f"x,n\na,{'9' * 5000}\na,1\n", count="n")["a"] == 10**5000


def test_bad_arguments():
    for columns, count in [(["pressure", "PRESSURE"], None), (["n"], "n"), ([], None)]:
        with pytest.raises(UsageError, match="each once"):
            read(CLEAN, columns, count)
    with limits.set(outcomes=2), pytest.raises(TooLargeError, match="line 4"):
        read(CLEAN)


def test_public_tables(data):
    path = data / "tables" / "UCBAdmissions.csv"
    admissions = read_counts(path, columns=["Gender", "Admit"], count="Freq")
    admitted = flrn(disintegrate(admissions, "Gender")) << {"Admitted"}
    assert admitted.to_dict() == {"Male": Rational(1198, 2691), "Female": Rational(557, 1835)}
    titanic = read_counts(str(data / "tables" / "Titanic.csv"), ["class", "survived"], "freq")
    assert titanic.total == 2201
    assert flrn(disintegrate(titanic, "class"))("1st")["Yes"] == Rational(203, 325)


def test_memory_follows_the_distinct_outcomes(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("id,x,n\n" + "".join(f"{i},{i % 3},{i}\n" for i in range(30_000)))
    tracemalloc.start()
    counts = read_counts(path, "x", "n")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert counts.total == sum(range(30_000)) and peak < path.stat().st_size


WORDS = st.text("ab ,;\t\"'\né", min_size=1, max_size=5).map(lambda text: f"w{text}w")


@given(st.lists(st.tuples(WORDS, WORDS, st.fractions(0)), max_size=6), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_reads_back(rows, delimiter):
    file, expected = io.StringIO(), Counter()
    csv.writer(file, delimiter=delimiter).writerows([("x", "y", "n"), *rows])
    for x, y, n in rows:
        expected[x, y] += Fraction(n)
    assert read(file.getvalue(), ["x", "y"], "n") == Multiset(expected)


@given(st.text('xn01,;\t"\n\r .-/%', max_size=30) | st.binary(max_size=12), st.booleans())
def test_any_file_is_read_or_raises_our_error(text, named):
    try:
        counts = read(text, *(("x", "n") if named else ()))
    except ExactProbError as error:
        assert str(error).startswith("the table")
    else:
        assert Multiset(str(counts)) == counts


@pytest.mark.parametrize("first, second", [("yes", "Yes"), ("Y", "y"), ("Not sure", "Not Sure")])
@pytest.mark.parametrize("between", [0, 500])
def test_words_that_differ_only_in_case_are_not_counted_apart_unasked(first, second, between):
    others = "".join(f"other{k},1\n" for k in range(between))
    more = others.replace("other", "more")  # so that the second word stands within a block of rows
    text = f"answer,n\n{first},2\n{others}{second},3\n{more}"
    with pytest.raises(ParseError, match=f"^the table: '{first}' and '{second}' in .* letter case"):
        read(text, count="n")
    with pytest.raises(ParseError, match="the column answer differ only in letter case"):
        read(text, ["n", "answer"])
    assert read(text, count="n", labels=str.lower)[first.lower()] == 5
    apart = read(text, count="n", labels=str)
    assert (apart[first], apart[second]) == (2, 3)


def test_case_tells_genotypes_and_columns_apart():
    genotypes = {"AA": 1, "Aa": 2, "aa": 1, "AaBb": 1, "aaBB": 1}
    text = "genotype,n\n" + "".join(f"{name},{n}\n" for name, n in genotypes.items())
    assert read(text, count="n") == Multiset(genotypes)
    assert read("u,v\nYes,yes\nno,No\n") == Multiset({("Yes", "yes"): 1, ("no", "No"): 1})
