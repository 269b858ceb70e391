import shutil
from fractions import Fraction

import pytest
import sympy
from typesetting import compiled, compiled_source, in_article

from exactprob import Channel, FileError, Report, TexError, UsageError, flrn
from exactprob.display.latex.documents import document
from exactprob.reports.engine import typeset

E = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex (TeX Live)")


def test_text_sections_and_values():
    report = Report(r"R&D at 100% \today", places=2).section("Costs in $").section("#2", level=2)
    report.add("First.\n\nSecond.", E, [Fraction(1, 8), sympy.Symbol("q") > 0])
    report.paragraph("Inline ", Fraction(1, 3), " too.").add(flrn("h|H> + t|T>"))
    text = " ".join(compiled(report).split())
    for part in r"R&D at 100% \today", "Costs in $", "#2", "0.60|H", "≈ 0.12", "Inline ≈ 0.33 too.":
        assert part in text
    assert "provided h ≥ 0" in text


def test_an_empty_report_compiles():
    assert compiled_source(Report().latex()).strip() == "1"


def test_files(tmp_path):
    report = Report("Coins").add("A *table*:").add(E, table=True)
    assert report.save(tmp_path / "r.tex").read_text().startswith(r"\documentclass")
    assert r"A \*table\*:" in report.save(tmp_path / "r.md").read_text()
    fragment = report.save(str(tmp_path / "part.tex"), fragment=True).read_text()
    assert r"% Needs \usepackage{booktabs}" in fragment and "documentclass" not in fragment
    assert "table" in in_article(fragment)


@needs_tex
def test_a_pdf_leaves_nothing_beside_it(tmp_path):
    Report("Coins").add(E).save(tmp_path / "-r & d.pdf")
    [pdf] = tmp_path.iterdir()
    assert pdf.read_bytes().startswith(b"%PDF")


@needs_tex
def test_shell_escape_is_off():
    source = document(r"x\typeout{escape=\the\pdfshellescape}")
    assert "escape=0" in typeset(source).log


@needs_tex
def test_a_failure_keeps_the_old_file(tmp_path):
    old = tmp_path / "r.pdf"
    old.write_text("precious")
    with pytest.raises(TexError, match="Undefined control sequence"):
        Report().add(E, labels={"H": r"\nonsense"}).save(old)
    assert old.read_text() == "precious" and list(tmp_path.iterdir()) == [old]


def test_without_tex(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TexError, match="Install TeX Live"):
        Report().add(E).save(tmp_path / "r.pdf")


def test_refusals(tmp_path):
    report = Report()
    with pytest.raises(UsageError, match=r"\.tex, \.pdf or \.md"):
        report.save(tmp_path / "r.doc")
    with pytest.raises(FileError):
        report.save(tmp_path / "missing" / "r.tex")
    for item in object(), {"H": 1}, None:
        with pytest.raises(UsageError, match="a report takes"):
            report.add("kept out too", item)
    with pytest.raises(UsageError, match="not a multiple"):
        report.add(E, denominator=3)
    assert str(report) == ""
