"""The real prompt in a pseudo-terminal, and the extension in a real notebook."""

import os
import re
import sys
from pathlib import Path

import pytest

pexpect = pytest.importorskip("pexpect")

ROOT = Path(__file__).parents[2]
CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\r")
COINS = 'e = Channel({0: "3/5|H> + 2/5|T>", 1: {"H": 0.5, "T": 0.5}})'
DATA = 'φ, ψ = Multiset("9|H> + 1|T>"), Multiset("2|H> + 3|T>")'


def start(home, *arguments):
    environment = os.environ | {
        "HOME": str(home),
        "IPYTHONDIR": str(home / "ipython"),
        "EXACTPROB_HISTORY": str(home / "history"),
        "PYTHONPATH": str(ROOT),
        "LC_ALL": "C.UTF-8",
        "TERM": "xterm",
        "PROMPT_TOOLKIT_NO_CPR": "1",
    }
    return pexpect.spawn(
        sys.executable, list(arguments), 60, cwd=home, env=environment, encoding="utf-8"
    )


class Prompt:
    def __init__(self, home, ipython):
        self.ipython, self.count = ipython, 0
        hidden = "import sys, runpy; sys.modules['IPython'] = None; runpy.run_module('exactprob', run_name='__main__')"  # noqa: E501
        self.child = start(home, *(["-m", "exactprob"] if ipython else ["-c", hidden]))
        self.banner = self.output()

    def output(self):
        self.count += 1
        numbered = rf"In \[(\x1b\[[0-9;]*m)*{self.count}(\x1b\[[0-9;]*m)*\]"
        self.child.expect(numbered if self.ipython else ">>> ")
        return CONTROL.sub("", self.child.before)

    def ask(self, keys):
        self.child.send(keys + "\r")
        return self.output()

    def leave(self):
        self.child.sendeof()
        self.child.expect(pexpect.EOF)
        self.child.close()
        assert self.child.exitstatus == 0


@pytest.fixture(params=["standard", "IPython"])
def open_prompt(request, tmp_path):
    pytest.importorskip("IPython" if request.param == "IPython" else "readline")
    opened = []

    def open_prompt():
        opened.append(Prompt(tmp_path, request.param == "IPython"))
        return opened[-1]

    yield open_prompt
    for prompt in opened:
        prompt.child.close(force=True)


def test_a_session(open_prompt):
    prompt = open_prompt()
    assert "Type help" in prompt.banner
    assert "declare symbols" in prompt.ask("help")
    assert "[0, 1, 2]" in prompt.ask("list(range(3))")
    prompt.ask(f"{COINS}; {DATA}")
    assert "True" in prompt.ask("ml(φ+ψ,e) == ml(φ,e)|e<<<ψ")
    assert "9/10|H> + 1/10|T>" in prompt.ask("ℓ(φ)")
    assert "1/32" in prompt.ask(
        "for n in [1]:\r    p = e<<<ψ\r    print(p[n])\r".replace(
            "\r    ", "\r" if prompt.ipython else "\r    "
        )
    )
    prompt.ask('var("h t")')
    shown = prompt.ask('ℓ({"H": h, "T": t})')
    assert "h/(h + t)|H>" in shown and "provided h >= 0, t >= 0, h + t != 0" in shown
    error = prompt.ask('φ["h"]')
    assert "Did you mean H?" in error and "Traceback" not in error
    assert "TooLargeError" in prompt.ask("10**10**10")
    assert "2**3" in prompt.ask("2^3") and "convolve" in prompt.ask("die() + die()")
    assert "\nP(X = x)" in prompt.ask("die().text(notation='textbook')")

    prompt.child.send('print("busy".upper()); any(False for _ in range(10**12))\r')
    prompt.child.expect("BUSY")
    prompt.child.sendintr()
    assert "KeyboardInterrupt" in prompt.output()

    slow = "(time.sleep(0.01) for _ in exactprob.progress.progress(range(10**6), 'naps'))"
    prompt.child.send(f"import time; any({slow})\r")
    prompt.child.expect("naps: ")
    prompt.child.sendintr()
    assert "KeyboardInterrupt" in prompt.output()

    slow = "exactprob.progress.progress(map(time.sleep, [1] * 999), 'rests')"
    prompt.child.send(f"any({slow})\r")
    prompt.child.expect("rests: ")
    prompt.child.sendintr()
    shown = prompt.output()
    assert "KeyboardInterrupt" in shown and "progress.py" not in shown and "tqdm" not in shown
    assert "bars: 0" in prompt.ask("print('bars:', len(exactprob.progress._bars))")

    prompt.child.send("disinteg\t")
    prompt.child.expect("rate")
    prompt.child.send("\x15")
    assert "19/30" in prompt.ask("1/3 + 0.1 + 0.2")
    prompt.leave()

    again = open_prompt()
    again.child.send("\x1b[A")
    again.child.expect(r"0\.2")
    assert "19/30" in again.ask("")
    again.leave()


def test_decimals_algebra_and_mistakes(open_prompt):
    prompt = open_prompt()
    assert "7631/104976 ≈ 0.07269" in prompt.ask("dice(10)[35]")
    assert "[7631/104976]" in prompt.ask("[dice(10)[35]]")
    assert "≈ 0.8050|0> + 0.1950|1>" in prompt.ask(f"{COINS}; {DATA}; ml(φ, e)")
    assert "[3/7]" in prompt.ask('solve(flrn("p|H> + 1|T>")["H"] - 0.3, "p")')
    assert '{"pos"}' in prompt.ask('Channel({0: "1|pos>"}) << "pos"')

    prompt.ask("inverse = lambda roll: 1 / (roll - 1)")
    error = prompt.ask("die().map(inverse)")
    assert "1 / (roll - 1)" in error and "ZeroDivisionError" in error and ".py" not in error
    prompt.ask("chance = lambda roll: die()[roll + 1]")
    error = prompt.ask("die().map(chance)")
    assert "die()[roll + 1]" in error and "7 is not in" in error and ".py" not in error

    assert "Kets are text" in prompt.ask("flrn(9|H> + 1|T>)")
    assert "Did you mean expectation?" in prompt.ask("die().expectaton()")
    assert 'var("q")' in prompt.ask("1 - q")
    prompt.leave()


def test_long_work_shows_progress_at_a_terminal(tmp_path):
    (tmp_path / "rows.csv").write_text("x\n" + "a\nb\n" * 500)
    impatient = "import exactprob.progress as p; p.PATIENCE = 0; ℓ(read_counts('rows.csv'))"
    child = start(tmp_path, "-m", "exactprob", "-c", impatient)
    child.expect("lines read")
    child.expect_exact("1/2|a> + 1/2|b>")
    child.close()


def test_a_notebook(tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    pytest.importorskip("ipykernel")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    cells = {
        "y, l = 'mine', 3\n%load_ext exactprob": None,
        f"{COINS}\n{DATA}\nml(φ+ψ,e) == ml(φ,e)|e<<<ψ": "True",
        "y, l, ℓ(φ)['T']": "('mine', 3, 1/10)",
        "%%capture\nx = 1/3 + 0.1": None,
        "text = !echo '<<<' ℓ\nx, text": "(13/30, ['<<< ℓ'])",
        "%reload_ext exactprob\n10**5000": "1" + "0" * 5000,
        "ℓ('p|a> + 1|b>')": "p/(p + 1)|a> + 1/(p + 1)|b>\nprovided p >= 0",
        "φ['h']": "SpaceError: h is not in the outcomes {H, T}. Did you mean H?",
        "@model\ndef six():\n while (x := draw(die())) < 5: pass\n return x == 6": None,
        "six()": "1/2|True> + 1/2|False>",
        "dice(10)[35]": "7631/104976 ≈ 0.07269",
        "%reset -f": None,
        "1/3": "1/3",
    }
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.NotebookClient(notebook, timeout=60, allow_errors=True).execute()
    for cell, expected in zip(notebook.cells, cells.values(), strict=True):
        shown = [
            o["data"]["text/plain"] if "data" in o else o["traceback"][0] for o in cell.outputs
        ]
        assert shown == ([expected] if expected else [])
    assert r"\approx 0.07269" in notebook.cells[-3].outputs[0]["data"]["text/latex"]
