"""Run pdflatex, which every TeX distribution has and our LaTeX is written for."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from exactprob.errors import ExactProbError

_MOST_RUNS = 4
_SECONDS = 600
_NO_ENGINE = (
    "a PDF needs TeX, and pdflatex is not on the PATH. Install TeX Live (on Debian: apt install "
    "texlive-latex-recommended texlive-pictures), MacTeX or MiKTeX, or save a .tex file and "
    "compile it elsewhere"
)


class TexError(ExactProbError, RuntimeError):
    """No TeX engine is installed, or it could not compile a document."""


class Typeset(NamedTuple):
    """What the engine wrote."""

    pdf: bytes
    log: str


def typeset(source: str) -> Typeset:
    """Compile a document in a folder of its own, without shell escape."""
    import subprocess
    import tempfile

    engine = shutil.which("pdflatex")
    if engine is None:
        raise TexError(_NO_ENGINE)
    command = [engine, "-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "report.tex"]
    with tempfile.TemporaryDirectory() as name:
        tex, pdf, log_file = (Path(name, f"report.{end}") for end in ("tex", "pdf", "log"))
        tex.write_text(source, encoding="utf-8")
        for _ in range(_MOST_RUNS):  # a long table finds its widths on a later run
            try:
                done = subprocess.run(
                    command,
                    cwd=name,
                    env=os.environ | {"openin_any": "p", "openout_any": "p"},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_SECONDS,
                )
            except subprocess.TimeoutExpired:
                raise TexError(f"TeX ran for over {_SECONDS} seconds: split the report") from None
            log = (log_file.read_bytes() if log_file.exists() else done.stderr).decode(
                errors="replace"
            )
            if done.returncode or not pdf.exists():
                error = re.search(r"^!.*(\n.*){0,5}", log, re.MULTILINE)
                raise TexError(
                    "pdflatex failed. Check the LaTeX given in labels= or name=, "
                    f"or install the package that it names:\n{error[0] if error else log[-500:]}"
                )
            if "Rerun LaTeX" not in log:
                break
        return Typeset(pdf.read_bytes(), log)
