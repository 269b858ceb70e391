"""What mypy sees in a user's script."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("mypy")

ROOT = Path(__file__).parent.parent
OPENING = """\
from exactprob import *
from exactprob.poly import bayes_machine, y
from exactprob.prover import prove
phi, omega, p = Multiset("9|H> + 1|T>"), Distribution("1|0>"), Predicate({"H": 1})
e, table = Channel({0: "1|H>"}), Kernel({0: "2|H>"})
net = Network({"coin": omega})
"""
TYPES = {
    "e >> omega": "Distribution",
    "e >> phi": "Multiset",
    "table >> omega": "Multiset",
    "e >> e": "Channel",
    "e << p": "Predicate",
    "e << {'H'}": "Predicate",
    "e << e": "Channel",
    "e ** phi": "Predicate",
    "omega ** 2": "Multiset",
    "omega @ omega": "Distribution",
    "omega @ phi": "Multiset",
    "p @ p": "Predicate",
    "e @ e": "Channel",
    "e @ table": "Kernel",
    "omega | p": "Distribution",
    "omega | (lambda x: x > 0)": "Distribution",
    "p & p": "Predicate",
    "phi & phi": "Multiset",
    "~p": "Predicate",
    "omega + omega": "Multiset",
    "2 * omega": "Multiset",
    "phi / 2": "Multiset",
    "e(0)": "Distribution",
    "table(0)": "Multiset",
    "flrn(phi)": "Distribution",
    "flrn('9|H>')": "Distribution",
    "flrn(table)": "Channel",
    "omega.map(str)": "Distribution",
    "phi.map(str)": "Multiset",
    "omega.marginal(0)": "Distribution",
    "phi.marginal(0)": "Multiset",
    "omega.subs(p=1)": "Distribution",
    "omega.named('coin')": "Distribution",
    "omega.support": "Space",
    "omega.decimal(3)": "str",
    "e.dagger(omega)": "Channel",
    "e.iterate(2)": "Channel",
    "e.stationary()": "Distribution",
    "tupled(e, e)": "Channel",
    "disintegrate(omega, given=0)": "Channel",
    "disintegrate(phi, given=0)": "Kernel",
    "al(phi, e)": "Distribution",
    "ml(phi, e)": "Distribution",
    "bl(phi, e, omega)": "Distribution",
    "uniform('HT')": "Distribution",
    "multinomial(omega, 2)": "Distribution",
    "multinomial(e, 2)": "Channel",
    "hypergeometric(phi, 2)": "Distribution",
    "read_counts('counts.csv')": "Multiset",
    "read_channel('coins.csv')": "Channel",
    "Beta(1, 1).mean": "Distribution",
    "net.query('coin')": "Distribution",
    "em(phi, e)": "Fit",
    "compare([phi], e)": "Comparison",
    "explain(ml, phi, e)": "Explanation",
    "(y + 1).substitute(y**2)": "Polynomial",
    "bayes_machine(e).trace(omega, 'H')": "Trace",
    "prove(lambda: (1, 1))": "Verdict",
}
MISTAKES = {
    "omega.margnal(0)": "attr-defined",
    "e.daggre(omega)": "attr-defined",
    "(e >> omega).dagger(omega)": "attr-defined",
    "phi.expectation()": "attr-defined",
    "omega @ e": "operator",
    "e @ omega": "operator",
    "~e": "operator",
    "e + e": "operator",
    "omega >> e": "operator",
    "omega.decimal('two')": "arg-type",
    "omega.decimal(digits=3)": "call-arg",
}


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    """What mypy says of each line of the script."""
    folder = tmp_path_factory.mktemp("types")
    lines = [*OPENING.splitlines(), *(f"reveal_type({code})" for code in TYPES), *MISTAKES]
    (folder / "script.py").write_text("\n".join(lines), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "script.py"],
        cwd=folder,
        env=os.environ | {"MYPYPATH": str(ROOT), "NO_COLOR": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1, done.stdout + done.stderr
    said = {line: [] for line in lines}
    for number, message in re.findall(r"^script\.py:(\d+): (.*)", done.stdout, re.MULTILINE):
        said[lines[int(number) - 1]].append(re.sub(r"\b(\w+\.)+(?=\w)", "", message))
    return said


def test_the_star_import_and_the_constructors_pass(messages):
    assert [message for line in OPENING.splitlines() for message in messages[line]] == []


@pytest.mark.parametrize("code", TYPES)
def test_type(code, messages):
    assert messages[f"reveal_type({code})"] == [f'note: Revealed type is "{TYPES[code]}"']


@pytest.mark.parametrize("code", MISTAKES)
def test_mistake(code, messages):
    assert any(message.endswith(f"[{MISTAKES[code]}]") for message in messages[code])
