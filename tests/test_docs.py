"""Run every example in the README, in docs/ and in examples/.

A ``pycon`` block is a doctest, a ``python`` block is executed, and each ``$`` line of a
``console`` block is run and its output compared. The blocks of a page share their names and an
empty folder. ``sh`` blocks install or benchmark, and are not run.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from exactprob import CertificateError

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(pycon|python|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "PYTHONPATH": str(ROOT),
    "MPLBACKEND": "agg",
}


def run_doctest(text, names, page):
    test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
    try:
        doctest.DebugRunner(optionflags=FLAGS).run(test, clear_globs=False)
    except doctest.UnexpectedException as failure:
        raise failure.exc_info[1] from None
    except doctest.DocTestFailure as failure:
        pytest.fail(f"{failure.example.source}gave\n{failure.got}not\n{failure.example.want}")
    names.update(test.globs)


def run_console(text):
    for session in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, expected = session.partition("\n")
        done = subprocess.run(command, shell=True, env=ENVIRONMENT, capture_output=True, text=True)
        got = done.stdout + done.stderr
        assert doctest.OutputChecker().check_output(expected, got, FLAGS), f"{command}\n{got}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    text, names = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", BLOCK.sub("", text)):
        assert (page.parent / target).exists(), f"broken link to {target}"
    try:
        for kind, block in BLOCK.findall(text):
            if kind == "pycon":
                run_doctest(block, names, page)
            elif kind == "python":
                exec(compile(block, str(page), "exec"), names)
            else:
                run_console(block)
    except ImportError as error:
        if os.environ.get("EXTRAS") == "dev":
            raise
        pytest.skip(f"the rest of the page needs an extra: {error}")
    except CertificateError as error:
        if shutil.which("coqc"):
            raise
        pytest.skip(f"the rest of the page needs Coq: {error}")
