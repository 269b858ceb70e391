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
from exactprob.reports.engine import typeset


def compiled_source(source):
    """The text of the PDF of a whole document."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext (TeX Live and poppler)")
    pdf, log = typeset(source)
    if folder := os.environ.get("TYPESET_PAGES"):
        name = re.sub(r"\W+", "_", os.environ.get("PYTEST_CURRENT_TEST", "").split("::")[-1])[:80]
        Path(folder, f"{name}.pdf").write_bytes(pdf)
        subprocess.run(["pdftoppm", "-r", "70", "-png", "-", Path(folder, name)], input=pdf)
    faults = re.findall(r"^(?:Overfull|Missing character).*\n.*", log, re.MULTILINE)
    assert not faults, "\n".join(faults)
    text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True)
    return text.stdout.decode()


def in_article(fragment, size=10):
    """The text of a fragment in a bare article that loads only the packages it states."""
    needs = "\n".join(re.findall(r"^% Needs (.*)", fragment, re.MULTILINE))
    return compiled_source(
        f"\\documentclass[{size}pt]{{article}}\n{needs}\n"
        f"\\begin{{document}}\n{fragment}\n\\end{{document}}\n"
    )


def compiled(*items, **options):
    """The text of a Report, or of values put in one. It must also fit an article as a fragment."""
    report = items[0] if isinstance(items[0], Report) else Report().add(*items, **options)
    in_article(report.latex(fragment=True))
    return compiled_source(report.latex())
