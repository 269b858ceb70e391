"""Hugin's .net and GeNIe's .xdsl, and formats that are not read."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from exactprob import ExactProbError, Network, ParseError, TooLargeError, flip, read_network

NET = r"""% a comment with node x { and "a quote
net { node_size = (80 40); HR_Desc = "100% {sure}; \"quite\""; }
discrete node a { label = "The first"; states = ("<5%" "a \"b\""); position = (1 -2); }
node b { states = ("" "" ""); subtype = number; state_values = (0 1 2.5); }
node c { states = (x y); }
potential (a |) { data = (0.25 0.75); }
potential (b) { model_nodes = (); data = (.5 2.5e-1 0.25); experience = (10); }
potential ( c | a b ) {
  data = (((0.1 0.9)  % a=<5%; b=0 {
           (0.2 0.8) (0.3 0.7)) ((0.4 0.6) (1 0) (0 1)));
}
"""
XDSL = """<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="n"><nodes>
<cpt id="a"><state id="&lt;5%" label="few"/><state id='a "b"'/>
  <probabilities>0.25 0.75</probabilities><property id="k">v</property></cpt>
<cpt id="b"><state id="0"/><state id="1"/><state id="2.5"/>
  <probabilities>.5 2.5e-1 0.25</probabilities></cpt>
<cpt id="c"><state id="x"/><state id="y"/><parents>a b</parents>
  <probabilities>0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6 1 0 0 1</probabilities></cpt>
</nodes><extensions><genie app="GeNIe 4"><node id="a"><name>The first</name></node></genie>
</extensions></smile>"""
A, B = ["<5%", 'a "b"'], ["0", "1", "2.5"]
CHANCES = dict(zip(product(A, B), [0.1, 0.2, 0.3, 0.4, 1, 0], strict=True))
EXPECTED = Network(
    {
        "a": flip(0.25, A),
        "b": dict(zip(B, [0.5, 0.25, 0.25], strict=True)),
        "c": (["a", "b"], {x: flip(w, "xy") for x, w in CHANCES.items()}),
    }
)


@pytest.fixture
def read(tmp_path):
    def read(text, name="model.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_network(tmp_path / name)

    return read


def with_node(tag, inside):
    states = '<state id="hi"/><state id="mid"/><state id="no"/><parents>a b</parents>'
    return XDSL.replace("</nodes>", f'<{tag} id="d">{states}{inside}</{tag}></nodes>')


def noisy(strengths="1 0 2 0 1", rows=".5 .2 .3 0 0 1 .1 .8 .1 0 .4 .6 0 0 1 .01 .09 .9"):
    return with_node(
        "noisymax", f"<strengths>{strengths}</strengths><parameters>{rows}</parameters>"
    )


@pytest.mark.parametrize("text", [NET, f"class n {{ inputs = (); {NET} }} % end", XDSL])
def test_files_are_known_by_what_they_hold(read, text):
    assert read(text) == read(text.replace("\n", "\r\n"), "model.net") == EXPECTED


def test_intervals_name_their_states(read):
    text = NET.replace("number", "interval").replace("(0 1 2.5)", "(-infinity 0 1 2.5)")
    assert list(read(text).states("b")) == ["-infinity - 0", "0 - 1", "1 - 2.5"]
    assert list(read(NET.replace("(x y)", "([0;1[ [1;2])")).states("c")) == ["[0;1[", "[1;2]"]


def test_a_row_of_ones_is_equal_chances(read):
    net = read(NET.replace("(1 0)", "(1 1)"))
    assert net == EXPECTED.with_row("c", (A[1], "1"), flip("1/2", "xy"))


def test_a_deterministic_node(read):
    net = read(with_node("deterministic", "<resultingstates>hi hi no mid no no</resultingstates>"))
    assert [net["d"](x).mode() for x in CHANCES] == ["hi", "hi", "no", "mid", "no", "no"]


def test_noisy_max_is_the_strongest_of_independent_effects(read):
    none, leak = [0, 0, 100], [1, 9, 90]
    effects = {A[1]: [50, 20, 30], A[0]: none, B[2]: [10, 80, 10], B[0]: [0, 40, 60], B[1]: none}
    table = read(noisy())["d"]
    for a, b in CHANCES:
        row = Counter()
        for draws in product(*map(enumerate, [effects[a], effects[b], leak])):
            row[min(draws)[0]] += prod(Fraction(w, 100) for _, w in draws)
        assert list(table(a, b).to_dict().values()) == [row[0], row[1], row[2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *(
            (f"{NET} {kind} z {{ }}", f"line 12: {kind} z is not read")
            for kind in ["continuous node", "decision", "discrete decision", "utility", "function"]
        ),
        (f"class n {{ {NET} instance i : m (u = a; v = w) {{ }} }}", "instances"),
        (f"class m {{ }} class n {{ {NET} }}", "nested classes"),
        (NET.replace("model_nodes = ()", "model_data = (if (a == 1, 0, 1))"), "expressions"),
        (NET.replace("(a |)", "(a b)"), "potential of a b"),
        (NET.replace("data = (0.25 0.75);", ""), "has no data"),
        (NET.replace("experience", "data"), "twice"),
        (NET.replace("0.75);", "0.75)"), "line 6"),
        (NET.replace("0.75", "exit"), "no probability"),
        (NET.replace("(1 0)", ""), "10 numbers"),
        *(
            (with_node(tag, ""), f"the {tag} node d: only")
            for tag in ["decision", "utility", "equation", "noisyadder"]
        ),
        (XDSL.replace("</nodes>", '</nodes><dynamic numslices="3"/>'), "dynamic"),
        (XDSL.replace(">a b<", ">a z<"), "no variable z"),
        (XDSL.replace('cpt id="b"', "cpt"), "no id"),
        (XDSL.replace("<smile", '<!DOCTYPE smile [<!ENTITY e "x">]><smile'), "plain"),
        (with_node("deterministic", "<resultingstates>hi</resultingstates>"), "6 resulting"),
        (noisy(strengths="0 0 2 0 1"), "number its states"),
        (noisy(rows="1 0 0 " * 6), "0 ... 0 1"),
        (noisy(rows="1"), "leak"),
    ],
    ids=lambda text: text[-30:],
)
def test_what_cannot_be_represented_is_named(read, text, message):
    with pytest.raises(ExactProbError, match=message):
        read(text)


def test_a_huge_noisy_table_is_refused(read):
    with pytest.raises(TooLargeError):
        read(noisy().replace("<parents>a b</parents><s", f"<parents>{'a ' * 40}</parents><s"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.uai", "BAYES 1 2", "UAI"),
        ("m.dne", "bnet m { node a { states = (x, y); }; };", "Netica"),
        ("m.pgmx", "<ProbModelXML/>", "OpenMarkov"),
    ],
)
def test_other_formats_are_named(read, name, text, message):
    with pytest.raises(ParseError, match=message):
        read(text, name)


@pytest.mark.parametrize("suffix", [".net", ".xdsl"])
@pytest.mark.parametrize("name", ["asia", "sachs", "alarm", "insurance"])
def test_what_pyagrum_writes_is_the_network_that_it_had(data, tmp_path, name, suffix):
    gum = pytest.importorskip("pyagrum")
    source, copy = data / "networks" / f"{name}.bif", tmp_path / f"copy{suffix}"
    gum.saveBN(gum.loadBN(str(source)), str(copy))
    original, net = read_network(source), read_network(copy)
    assert net.structure == original.structure
    for v in net:
        errors = net[v].to_matrix() - original[v].to_matrix()
        assert list(net.states(v)) == list(original.states(v))
        assert max(map(abs, errors)) < 1e-5
