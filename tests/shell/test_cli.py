import io
import re
import subprocess
import sys
from pathlib import Path

import pytest

import exactprob
from exactprob import Channel, Distribution, Network, save
from exactprob.files.saving import from_json
from exactprob.shell.cli import main
from exactprob.shell.commands import COMMANDS

COINS = "0 -> 3/5|H> + 2/5|T>; 1 -> 1/2|H> + 1/2|T>"
FILES = {
    "tosses.csv": "id,Side\n" + "".join(f"{i},{side}\n" for i, side in enumerate("HHHHTHHHHH")),
    "coins.csv": "coin,H,T\n0,0.6,0.4\n1,0.5,0.5\n",
    "study.csv": ",0,1,2,totals\nH,10,35,25,70\nL,5,10,15,30\ntotals,15,45,40,100\n",
}


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run the command line, check its status, and give what it printed on the right stream."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)

    def run(*arguments, status=0):
        try:
            found = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            found = stop.code
        out, err = capsys.readouterr()
        assert found == status, err
        assert not (status and out)
        return (err if status else out).strip()

    return run


def test_code_prints_its_last_expression(run):
    assert run("-c", "x = 1/3; x + 0.1 + 0.2") == "19/30"
    assert run("-c", "x = 1") == ""
    assert run("-c", "-2**-1") == "-1/2"
    assert run("-c", "uniform('ab').decimal(1)") == "0.5|a> + 0.5|b>"
    assert run("-c", "10**5000") == "1" + "0" * 5000
    assert run("-c", "1/10**5000") == "1/1" + "0" * 5000
    assert run("-c", "Multiset('p|a>')") == "p|a>\nprovided p >= 0"
    assert run("-c", "uniform(range(500))").count("|") == 500


def test_formats(run):
    assert run("-c", "2/3", "--decimal", 3) == "0.667"
    assert run("--latex", "-c", "2/3") == r"\frac{2}{3}"
    assert run("-c", "point('H')", "--latex") == r"1|H\rangle"
    assert from_json(run("-c", "uniform('ab')", "--json")) == Distribution("1/2|a> + 1/2|b>")
    assert "exact" in run("-c", "1/3", "--json", "--decimal", 2, status=1)
    assert "no decimal form" in run("-c", "[1/3]", "--decimal", 2, status=1)
    assert "UsageError" in run("-c", "1/3", "--decimal", -1, status=1)


def test_errors(run):
    message = run("-c", "uniform(['heads', 'tails'])['haeds']", status=1)
    assert message.startswith("SpaceError") and message.endswith("Did you mean heads?")
    assert "\n" not in message
    assert "dialect.py" not in run("-c", "undefined", status=1)
    assert "Traceback" not in run("-c", "1 +", status=1)
    assert "ℓ(e <<< )" in run("-c", "ℓ(e <<< )", status=1)
    assert "Kets are text" in run("-c", "9|H> + 1|T>", status=1)
    assert 'var("y")' in run("-c", "Multiset({'a': y})", status=1)
    assert run("-c", "raise SystemExit(3)", status=3) == ""
    assert run("-c", "raise KeyboardInterrupt", status=130) == "interrupted"
    assert "Did you mean query?" in run("qeury", status=1)
    assert "absent.py" in run("absent.py", status=1)
    assert "unrecognized" in run("--nothing", status=2)


def test_a_script(run):
    Path("beside.py").write_text("half = 1 / 2")
    Path("script.py").write_text(
        "\ufeffimport sys, pickle, beside\nclass A: pass\n"
        "print(ℓ('1|a> + 2|b>'), sys.argv, __name__, beside.half, bool(pickle.dumps(A())))\n1/3",
        encoding="utf-8",
    )
    assert run("script.py", "--x") == "1/3|a> + 2/3|b> ['script.py', '--x'] __main__ 0.5 True"
    Path("wrong.py").write_text("\n\nDistribution({'a': 0.5})")
    assert run("wrong.py", status=1).startswith("wrong.py, line 3: WeightError: the weights")


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_and_version(run, command):
    assert run(*command, "--help").startswith("usage: exactprob")
    assert run(*command, "--version") == f"exactprob {exactprob.__version__}"


def test_learning_by_counting(run, monkeypatch):
    assert run("flrn", "tosses.csv", "--columns", "side") == "9/10|H> + 1/10|T>"
    assert run("conditional", "study.csv", "--two-way").splitlines() == [
        "H -> 1/7|0> + 1/2|1> + 5/14|2>",
        "L -> 1/6|0> + 1/3|1> + 1/2|2>",
    ]
    reverse = run("conditional", "study.csv", "--two-way", "--given", "column")
    assert reverse.startswith("0 -> 2/3|H> + 1/3|L>")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"x;n\na;1,5\nb;0,5\n")))
    assert run("flrn", "-", "--count", "n", "--decimal", 2) == "0.75|a> + 0.25|b>"


def test_a_remedy_is_given_as_an_option(run):
    Path("gap.csv").write_text("x,y\na,1\n,2\n")
    assert '--missing "unknown"' in run("flrn", "gap.csv", status=1)
    assert run("flrn", "gap.csv", "--missing", "unknown") == "1/2|a,1> + 1/2|unknown,2>"


@pytest.mark.parametrize("channel", [COINS, "coins.csv", "coins.json"])
def test_the_learners_give_table_13(run, channel):
    save(Channel(COINS.replace(";", "\n")), "coins.json")
    arguments = "tosses.csv", "--columns", "side", "--channel", channel
    expected = {"al": "29/54", "ml": "40310784/50076409", "bl": "53/99"}
    for learner, weight in expected.items():
        assert run(learner, *arguments).startswith(f"{weight}|0> + ")
    assert re.findall(r"(\S+)\|0>", run("compare", *arguments)) == ["0.5370", "0.8050", "0.5354"]
    learned = from_json(run("compare", *arguments, "--json"))
    assert {learner: str(omega[0]) for learner, omega in learned.items()} == expected
    assert run("ml", *arguments, "--prior", "1|1>") == "1|1>"
    assert "--columns" in run("ml", "tosses.csv", "--channel", channel, status=1)


@pytest.mark.parametrize(
    "seen, other, cell",
    [
        (1, 0, "1"),
        ("1", "0", "1"),
        (1, 0, "1.0"),
        ("1.10", "1.1", "1.10"),
        (None, "x", "None"),
        (True, False, "TRUE"),
        ("true", "false", "true"),
        (0.5, 1, "1/2"),
    ],
)
def test_cells_meet_the_channels_labels(run, seen, other, cell):
    save(Channel({"a": {seen: 1}, "b": {other: 1}}), "e.json")
    Path("data.csv").write_text(f"x\n{cell}\n")
    assert run("ml", "data.csv", "--channel", "e.json") == "1|a>"


def test_columns_meet_the_channels_axes_by_name(run):
    save(Channel({"a": "1|0,1>", "b": "1|1,0>"}).named(None, ["u", "v"]), "e.json")
    Path("data.csv").write_text("id,V,U\n7,1,0\n")
    assert run("ml", "data.csv", "--channel", "e.json") == "1|a>"
    assert run("ml", "data.csv", "--channel", "e.json", "--columns", "V,U") == "1|a>"


def test_a_mistyped_cell_is_an_error(run):
    Path("data.csv").write_text("x\nH\nt\n")
    assert "Did you mean T?" in run("bl", "data.csv", "--channel", COINS, status=1)


def test_a_saved_network(run):
    save(Network({"a": "1/4|0> + 3/4|1>", "b": ("a", {0: "1|0>", 1: "1/3|0> + 2/3|1>"})}), "n.json")
    assert run("query", "n.json", "a", "--given", "b=0") == "1/2|0> + 1/2|1>"
    assert run("query", "n.json", "a", "--given", "b=1|0> + 1/2|1>") == "1/3|0> + 2/3|1>"
    assert run("query", "n.json", "--given", "b=0", "--given", "a=1") == "1/4"
    assert run("query", "n.json", "--decimal", 2, "a") == "0.25|0> + 0.75|1>"
    assert "once" in run("query", "n.json", "a", "--given", "b=0", "b=1", status=1)
    assert "a, b" in run("query", "n.json", status=1)


def test_public_data(run, data):
    asia, child = data / "networks" / "asia.bif", data / "networks" / "child.bif"
    found = run("query", asia, "lung", "--given", "dysp=yes", "xray=yes")
    assert found.startswith("15680000/25239323|yes>")
    evidence = "LowerBodyO2=<5", "CO2Report=>=7.5", "XrayReport=Asy/Patchy"
    found = run("query", child, "Disease", "--given", *evidence)
    assert found.startswith("17291167741372183284640/212348233030193578159887|PFC>")
    arguments = "--columns", "Survived", "--given", "class", "--count", "Freq"
    found = run("conditional", data / "tables" / "Titanic.csv", *arguments)
    assert found.startswith("'1st' -> 122/325|No> + 203/325|Yes>")


def test_piped_lines_run_as_at_the_prompt():
    lines = "1/3 + 0.1 + 0.2\n# nothing\npoint(1)[2]\nfor n in 2, 3:\n    print(1/n)"
    command = [sys.executable, "-m", "exactprob"]
    root = Path(exactprob.__file__).parent.parent
    done = subprocess.run(command, input=lines, capture_output=True, text=True, cwd=root)
    assert (done.stdout, done.returncode) == ("19/30\n1/2\n1/3\n", 1)
    assert done.stderr.startswith("SpaceError: 2 is not")
