"""Run pdflatex, which every TeX distribution has, or LuaLaTeX for text that needs it."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from exactprob.display import fonts
from exactprob.display.latex import scripts
from exactprob.errors import ExactProbError
from exactprob.progress import waiting

_MOST_RUNS = 4
_SECONDS = 600
_INSTALL = (
    "Install TeX Live (on Debian: apt install texlive-latex-recommended texlive-pictures{}), "
    "MacTeX or MiKTeX, or save a .tex file and compile it elsewhere"
)
_TOO_HIGH = re.compile(r"Overfull \\vbox \((\d{2,})\.\d+pt too high")
_SETTINGS = {"openin_any": "p", "openout_any": "p", "max_print_line": "1000"}


class TexError(ExactProbError, RuntimeError):
    """No TeX engine is installed, or it could not compile a document."""


class Typeset(NamedTuple):
    """What the engine wrote."""

    pdf: bytes
    log: str


@waiting("TeX")
def typeset(source: str, files: Mapping[str, bytes] | None = None) -> Typeset:
    """Compile a document with its files in a folder of its own, without shell escape."""
    import subprocess
    import tempfile

    is_lua = scripts.FONTSPEC in source
    program = "lualatex" if is_lua else "pdflatex"
    install = _INSTALL.format(" texlive-luatex" * is_lua)
    if (engine := shutil.which(program)) is None:
        raise TexError(f"this PDF needs TeX, and {program} is not on the PATH. {install}")
    if is_lua and (obstacle := scripts.obstacle(source)):
        raise TexError(f"cannot typeset the report: {obstacle}")
    command = [engine, "-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "report.tex"]
    with tempfile.TemporaryDirectory() as name:
        tex, pdf, log_file = (Path(name, f"report.{end}") for end in ("tex", "pdf", "log"))
        tex.write_text(source, encoding="utf-8")
        for file, content in (files or {}).items():
            Path(name, file).write_bytes(content)
        for run in range(_MOST_RUNS):  # a later run finds a table's widths and counts the frames
            try:
                done = subprocess.run(
                    command,
                    cwd=name,
                    env=os.environ | _SETTINGS,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_SECONDS,
                )
            except subprocess.TimeoutExpired:
                raise TexError(f"TeX ran for over {_SECONDS} seconds: split the report") from None
            log = (log_file.read_bytes() if log_file.exists() else done.stderr).decode(
                errors="replace"
            )
            if lost := re.search(r"Missing character: There is no (\S+) .*", log):
                raise TexError(_lost(lost[1], lost[0]))
            if done.returncode or not pdf.exists():
                if is_lua and re.search(r"luaotfload-main.*not found|reverting to OT1", log):
                    raise TexError(f"this PDF needs LuaLaTeX's font loader, luaotfload. {install}")
                error = re.search(r"^!.*(\n.*){0,5}", log, re.MULTILINE)
                raise TexError(
                    f"{program} failed. Check the LaTeX given in Tex, labels= or name=, "
                    f"or install the package that it names:\n{error[0] if error else log[-500:]}"
                )
            if "Rerun LaTeX" not in log and (run or not re.search(r"\{beamer\}|ref\{", source)):
                break
        if "{beamer}" in source and (over := _TOO_HIGH.search(log)):
            raise TexError(
                f"something that cannot break runs {over[1]} pt off a slide: shorten its caption "
                "or Tex, or add it with a lower height="
            )
        return Typeset(pdf.read_bytes(), log)


def _lost(c: str, line: str) -> str:
    """What to say of a character that the log reports as not printed."""
    if len(c) == 1 and not fonts.covering(c, fonts.SERIF):
        return f"cannot typeset the report: {fonts.no_font(c)}"
    return (
        f"TeX could not print {fonts.named(c) if len(c) == 1 else c}. In mathematics of your own, "
        f"write a command or put it in \\text{{...}}. Otherwise install a font that has the whole "
        f"script (on Debian: apt install fonts-noto-core fonts-noto-cjk).\n{line}"
    )
