import gzip
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_networks import ASIA, network, tables
from sympy import Rational

from exactprob import (
    Distribution,
    ExactProbError,
    Multiset,
    Network,
    ParseError,
    SpaceError,
    TooLargeError,
    WeightError,
    load,
    save,
)
from exactprob.files.networks import read_network, write_network

HEAD = """network n { }
variable a { type discrete [2] { x, y }; }
variable b { type discrete [3] { 0, 1, 2 }; }
variable c { type discrete [2] { <5, >=7.5 }; }
probability (a) { table 0.25, 0.75; }
probability (b) { table .5 2.5e-1 0.25; }
"""
ROWS = "(y,2) 1, 0; (x,0) 0.1, 0.9; (x,1) 0.2, 0.8; (y,0) 0.4, 0.6; (x,2) 0.3, 0.7; (y,1) 1, 0;"
FIRST = {("x", "0"): 1, ("x", "1"): 2, ("x", "2"): 3, ("y", "0"): 4, ("y", "1"): 10, ("y", "2"): 10}
EXPECTED = Network(
    {
        "a": "1/4|x> + 3/4|y>",
        "b": {"0": 0.5, "1": 0.25, "2": 0.25},
        "c": (["a", "b"], {x: {"<5": f"{n}/10", ">=7.5": f"1-{n}/10"} for x, n in FIRST.items()}),
    }
)
XML = """<?xml version="1.0"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]>
<BIF VERSION="0.3"><NETWORK><NAME>n</NAME>
<VARIABLE><NAME>a</NAME><OUTCOME>x</OUTCOME><OUTCOME>y</OUTCOME><PROPERTY>p</PROPERTY></VARIABLE>
<VARIABLE><NAME> b </NAME><OUTCOME>0</OUTCOME><OUTCOME>1</OUTCOME><OUTCOME>2</OUTCOME></VARIABLE>
<VARIABLE><NAME>c</NAME><OUTCOME>&lt;5</OUTCOME><OUTCOME>>=7.5</OUTCOME></VARIABLE>
<DEFINITION><FOR>a</FOR><TABLE>0.25 0.75</TABLE></DEFINITION>
<DEFINITION><FOR>b</FOR><TABLE>0.5 0.25 0.25</TABLE></DEFINITION>
<DEFINITION><FOR>c</FOR><GIVEN>a</GIVEN><GIVEN>b</GIVEN>
<TABLE>.1 .9 .2 .8 .3 .7 <!-- y --> .4 .6 1 0 1 0</TABLE></DEFINITION>
</NETWORK></BIF>"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="net.bif", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_network(tmp_path / name, **options)

    return read


def with_c(body, head="c | a, b"):
    return f"{HEAD}probability ({head}) {{ {body} }}"


@pytest.mark.parametrize(
    "text",
    [
        with_c(ROWS),
        with_c("table .1 .2 .3 .4 1 1  .9 .8 .7 .6 0 0;"),
        with_c("table .1 .4 .2 1 .3 1 // first state\n .9 .6 /* second */ .8 0 .7 0;", "c | b a"),
        with_c("table .1 .2 .3 .4 1 1  .9 .8 .7 .6 0 0;", '"c" "a" "b"'),
        with_c("(x,0) .1 .9; default 1 0; (x 1) .2 .8; (y,0) .4 .6; (x,2) .3 .7;"),
        with_c(ROWS + ' property note = "a; b // c" ;').replace("{ }", "{ property u http://x; }"),
        with_c(ROWS).replace("<5", '"<5"').replace("variable a", 'variable "a" // quoted\n'),
        "\ufeff" + with_c(ROWS).replace("\n", "\r\n"),
        XML,
    ],
)
def test_each_spelling_gives_the_same_network(read, text):
    assert read(text) == EXPECTED


def test_an_integer_matches_the_state_that_spells_it():
    assert EXPECTED.query("c", {"b": 1}) == EXPECTED.query("c", {"b": "1"}) != EXPECTED.query("c")
    learned = Network.learn(EXPECTED, [{"a": "x", "b": 2, "c": "<5"}])
    assert learned["b"] == Distribution({"2": 1})
    with pytest.raises(SpaceError, match="'0', '1', '2'"):
        EXPECTED.query("c", {"b": 3})


def test_gzip_and_utf16_xml(read):
    assert read(gzip.compress(with_c(ROWS).encode()), "net.bif.gz") == EXPECTED
    assert read(XML.encode("utf-16"), "net.xml") == EXPECTED


def test_keywords_and_spaces_are_fine_in_names(read):
    net = read("""variable table { type discrete [2] { very low, property }; }
        variable default { type discrete [1] { type }; }
        probability (default | table) { (very low) 1; (property) 1; }
        probability (table) { table 0.5 0.5; }""")
    assert net["table"] == Distribution({"very low": 0.5, "property": 0.5})


def one_row(row):
    states = ", ".join("abcdefg"[: len(row.split())])
    declared = f"variable v {{ type discrete [{len(row.split())}] {{ {states} }}; }}"
    return f"{declared} probability (v) {{ table {row}; }}"


@pytest.mark.parametrize(
    ("row", "first", "total"),
    [
        ("0.142857, 0.857142", "1/7", "0.999999"),
        ("0.333 0.333 0.333", "1/3", "0.999"),
        ("0.5 0.500035", "100000/200007", "1.000035"),
    ],
)
def test_rounding_is_rescaled_on_record(read, tmp_path, row, first, total):
    net = read(one_row(row))
    assert net["v"]["a"] == Rational(first)
    assert net.rescaled == (("v", (), Rational(total)),) and "rescaled" in repr(net)
    save(net, tmp_path / "net.json")
    assert load(tmp_path / "net.json").rescaled == net.rescaled
    assert net.with_row("v", {}, "1|a>").rescaled == ()


@pytest.mark.parametrize("row", ["0.5, 0.4", "0.2 0.3 0.49", "0.5 0.499", "0 0", "50 50"])
def test_a_row_that_is_really_off_is_an_error(read, row):
    with pytest.raises(WeightError, match="row for v: it totals"):
        read(one_row(row))


def test_a_tolerance_can_be_given(read):
    assert read(one_row("0.33 0.33 0.33"), tolerance=0.01)["v"]["a"] == Rational(1, 3)
    with pytest.raises(WeightError):
        read(one_row("0.142857 0.857142"), tolerance=0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_c(ROWS.replace("(y,1) 1, 0;", "")), "c given a = y, b = '1': it is missing"),
        (with_c(ROWS.replace("0.4, 0.6", "0.4, 0.5")), "c given a = y, b = '0': it totals 0.9,"),
        (with_c(ROWS.replace("0.4, 0.6", "1.4, -0.4")), "-0.4"),
        (with_c(ROWS.replace("0.4, 0.6", "0,4, 0,6")), "4 numbers for 2 states"),
        (with_c(ROWS + "(x,0) 1, 0;"), "twice"),
        (with_c(ROWS + "(z,0) 1, 0;"), "z is not in the states of a"),
        (with_c(ROWS + "(x) 1, 0;"), "one state for each"),
        (with_c("table 1 0;"), "2 numbers, not 6 × 2"),
        (with_c("default 1 0; default 0 1;"), "already"),
        (with_c(ROWS, "c | a, bb"), "parent bb"),
        (with_c(ROWS, "c | a, c"), "cycle"),
        (with_c(ROWS)[:-9], "line 7.*end of the file"),
        (with_c(ROWS).replace("[3]", "[4]"), "line 3: b declares 4"),
        (with_c(ROWS).replace("0, 1, 2", "0, 1, 1"), "each once"),
        (with_c(ROWS) + "probability (a) { table 1 0; }", "two tables for a"),
        (HEAD, "no table for c"),
        ("", "no variable"),
        ("a,b\n1,2", "line 1"),
        (b"variable caf\xe9", "UTF-8"),
        (XML[:-20], "well-formed"),
        (XML.replace("<!ELEMENT BIF ( NETWORK )*>", '<!ENTITY e "x">'), "plain"),
        (XML.replace("<VARIABLE>", '<VARIABLE TYPE="decision">'), "decision"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(ExactProbError, match=f"net.bif: .*{message}"):
        read(text)


def test_oversized_tables_are_refused(read):
    names = [f"v{i}" for i in range(40)]
    text = "".join(f"variable {v} {{ type discrete [2] {{ 0, 1 }}; }}" for v in names)
    text += "".join(f"probability ({v}) {{ table 1 0; }}" for v in names[1:])
    with pytest.raises(TooLargeError):
        read(text + f"probability (v0 | {' '.join(names[1:])}) {{ default 1 0; }}")
    with pytest.raises(TooLargeError):
        read(one_row("1e-999999999 1"))


@given(tables(most=4), st.sampled_from(["bif", "xml"]))
def test_fractions_survive_writing(tmp_path_factory, made, suffix):
    path, net = tmp_path_factory.getbasetemp() / f"net.{suffix}", network(made)
    write_network(net, path)
    assert read_network(path).joint() == net.joint().map(lambda x: tuple(map(str, x)))


@pytest.mark.parametrize("suffix", ["bif", "xmlbif"])
def test_odd_names_survive_writing(tmp_path, suffix):
    odd = ["a b", "<5 & >", "x,y;z", "// no", "θ", "table"]
    net = Network({"R&D": dict.fromkeys(odd, "1/6"), "a | b": ("R&D", lambda x: {x: 1})})
    write_network(net, tmp_path / f"net.{suffix}")
    assert read_network(tmp_path / f"net.{suffix}") == net


def test_what_a_format_cannot_hold_is_refused_and_can_be_saved(tmp_path):
    unseen = Network.learn({"a": [], "b": "a"}, Multiset("1|0,0> + 0|1,0>", axes=["a", "b"]))
    for net in Network(ASIA).with_entry("asia", {}, "yes", "p"), unseen, Network({"a": {'"': 1}}):
        with pytest.raises((WeightError, SpaceError)):
            write_network(net, tmp_path / "net.bif")
        save(net, tmp_path / "net.json")
        again = load(tmp_path / "net.json")
        assert (again, again.conditions, again.undefined) == (net, net.conditions, net.undefined)
    assert not (tmp_path / "net.bif").exists()


def test_an_edited_save_is_checked(tmp_path):
    save(EXPECTED, path := tmp_path / "net.json")
    path.write_text(path.read_text().replace('"y"', '"z"', 1))
    with pytest.raises((ParseError, SpaceError)):
        load(path)


@pytest.mark.parametrize(
    ("file", "target", "evidence", "answer"),
    [
        ("asia", "lung=yes", "dysp=yes xray=yes", "15680000/25239323"),
        ("cancer", "Cancer=True", "Xray=positive Dyspnoea=True", "45357/440705"),
        (
            "child",
            "Disease=PFC",
            "LowerBodyO2=<5 CO2Report=>=7.5 XrayReport=Asy/Patchy",
            "17291167741372183284640/212348233030193578159887",
        ),
        ("alarm", "HYPOVOLEMIA=TRUE", "BP=LOW CVP=HIGH HRBP=HIGH", "0.837691364706"),
        ("insurance", "Age=Adolescent", "PropCost=Million MedCost=Thousand", "0.309455116406"),
        (
            "hepar2",
            "Cirrhosis=decompensate",
            "jaundice=present fatigue=present ascites=present",
            "0.0591686050405",
        ),
    ],
)
def test_published_queries(data, file, target, evidence, answer):
    net, (name, state) = read_network(data / "networks" / f"{file}.bif"), target.split("=")
    found = net.query(name, dict(pair.split("=", 1) for pair in evidence.split()))[state]
    error = 0 if "/" in answer else Rational(1, 2 * 10 ** (len(answer) - 2))
    assert abs(found - Rational(answer)) <= error


def test_sensitivity_on_alarm(data):
    alarm, evidence = read_network(data / "networks/alarm.bif"), {"BP": "LOW", "HRBP": "HIGH"}
    closed = alarm.with_entry("CO", ("LOW", "HIGH"), "LOW", "p").query("HYPOVOLEMIA", evidence)
    changed = alarm.with_entry("CO", ("LOW", "HIGH"), "LOW", 0.3)
    assert closed.subs(p=0.3) == changed.query("HYPOVOLEMIA", evidence) != closed.subs(p=0.8)


def assert_same_tables(net, theirs):
    for name in net:
        for states in product(*map(net.states, net.parents(name))):
            row = net[name](*states) if states else net[name]
            found = theirs.cpt(name)[dict(zip(net.parents(name), states, strict=True))]
            assert [float(row[y]) for y in net.states(name)] == pytest.approx(found, abs=5e-5)


@pytest.mark.parametrize(
    "file",
    [
        *(
            f"{name}.bif"
            for name in ["asia", "asia.agrum", "cancer", "sachs", "alarm", "insurance", "hepar2"]
        ),
        "alarm.agrum.bifxml",
    ],
)
def test_files_agree_with_pyagrum_both_ways(data, tmp_path, file):
    gum = pytest.importorskip("pyagrum")
    net, theirs = read_network(data / "networks" / file), gum.loadBN(str(data / "networks" / file))
    assert_same_tables(net, theirs)
    engine, last = gum.LazyPropagation(theirs), net.variables[-1]
    engine.setEvidence({last: 0})
    for name in net.variables[:-1:3]:
        ours = net.query(name, {last: net.states(last)[0]}).items(zeros=True)
        assert [float(w) for _, w in ours] == pytest.approx(engine.posterior(name)[:], abs=5e-5)
    for path in tmp_path / "net.bif", tmp_path / "net.bifxml":
        write_network(net, path)
        assert_same_tables(net, gum.loadBN(str(path)))
        assert read_network(path) == net
