"""Compile LaTeX in a test, which fails on an error or an overfull box and skips without TeX.

``compiled(report)`` or ``compiled(value, other, places=3)`` gives the text of the PDF.
Set TYPESET_PAGES to a folder to keep each PDF and its pages as images.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from exactprob import Report
from exactprob.display.latex import scripts
from exactprob.reports.engine import typeset

_WORD = re.compile(r'xMin="(.*)" yMin="(.*)" xMax="(.*)" yMax="(.*)">(.*)<')


def need_tex(source=""):
    """Skip unless this document can be typeset and read back here."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext (TeX Live and poppler)")
    if scripts.FONTSPEC in source:
        loader = subprocess.run(["kpsewhich", "luaotfload.sty"], capture_output=True).stdout
        if obstacle := scripts.obstacle(source) if loader else "needs LuaLaTeX (texlive-luatex)":
            pytest.skip(obstacle)


def read(pdf, how="-layout"):
    """The text of a PDF, with a form feed after each page."""
    return subprocess.run(
        ["pdftotext", how, "-", "-"], input=pdf, capture_output=True
    ).stdout.decode()


def off_the_page(pdf):
    """The words that pass an edge of their page."""
    words = []
    for page in read(pdf, "-bbox").split("<page ")[1:]:
        width, height = map(float, re.findall(r'"([\d.]+)"', page)[:2])
        for *box, word in _WORD.findall(page):
            left, top, right, bottom = map(float, box)
            if word.isalnum() and (min(left, top) < 0 or right > width or bottom > height):
                words.append(word)
    return words


def compiled_source(source, files=None):
    """The text of the PDF of a whole document."""
    need_tex(source)
    pdf, log = typeset(source, files)
    if folder := os.environ.get("TYPESET_PAGES"):
        name = re.sub(r"\W+", "_", os.environ.get("PYTEST_CURRENT_TEST", "").split("::")[-1])[:80]
        Path(folder, f"{name}.pdf").write_bytes(pdf)
        subprocess.run(["pdftoppm", "-r", "70", "-png", "-", Path(folder, name)], input=pdf)
    faults = re.findall(r"^Overfull.*\n.*", log, re.MULTILINE) + off_the_page(pdf)
    assert not faults, "\n".join(faults)
    return read(pdf)


def compiled_file(path):
    """The text of a saved .tex file, compiled with the figures beside it."""
    figures = {file.name: file.read_bytes() for file in path.parent.glob("*-figure-*.pdf")}
    return compiled_source(path.read_text(encoding="utf-8"), figures)


def in_document(fragment, kind, before="", after=""):
    """The text of a fragment in a bare document that loads only the packages it states."""
    needs = "\n".join(re.findall(r"^% Needs (.*)", fragment, re.MULTILINE))
    return compiled_source(
        f"\\documentclass{kind}\n{needs}\n"
        f"\\begin{{document}}\n{before}\n{fragment}{after}\n\\end{{document}}\n"
    )


def in_article(fragment, size=10):
    """The text of a fragment in an article."""
    return in_document(fragment, f"[{size}pt]{{article}}")


def compiled(*items, **options):
    """The text of a Report, or of values put in one. It must also fit an article as a fragment."""
    report = items[0] if isinstance(items[0], Report) else Report().add(*items, **options)
    in_article(report.latex(fragment=True))
    return compiled_source(report.latex())
