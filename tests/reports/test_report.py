import re
import shutil
from fractions import Fraction

import pytest
import sympy
from typesetting import compiled, compiled_source, in_article, in_document, need_tex, read

from exactprob import Channel, FileError, Report, Tex, TexError, UsageError, flrn, uniform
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


@pytest.mark.parametrize("text", ["yes", "да"])
def test_the_engines_have_no_shell_and_only_their_own_files(text, tmp_path):
    source = document(text + r"\typeout{escape=\the\ShellEscapeStatus}")
    source = source.replace(r"\begin{document}", r"\usepackage{shellesc}\begin{document}")
    need_tex(source)
    assert "escape=0" in typeset(source).log
    (tmp_path / "other.tex").write_text("other")
    with pytest.raises(TexError, match="not found"):
        typeset(document(rf"{text} \input{{{tmp_path / 'other.tex'}}}"))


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


def test_own_latex_in_titles_prose_and_captions():
    report = Report(["On ", Tex(r"$\theta$")], author=["Ann", "Bo & Co"])
    report.section(Tex(r"\emph{Why} $x^2$")).add(Tex(r"Alone: $\alpha$ % unseen"))
    report.paragraph("$x$ is text, ", Tex(r"\dag"), "too", Tex("$y$ % unseen"), " ", Fraction(2))
    report.add(E, table=True, caption=["Rows of ", Tex("$e$")])
    text = " ".join(compiled(report).split())
    for part in "On θ Ann, Bo & Co Why x2 Alone: α", "$x$ is text, †tooy 2", "Table 1: Rows of e":
        assert part in text
    assert "unseen" not in text
    assert report.markdown().startswith("# On $\\theta$\n\nAnn, Bo \\& Co\n\n## \\emph{Why} $x^2$")
    assert report.markdown().endswith("|\n\nRows of $e$\n")


def test_refusals_of_prose():
    for call, cause in [
        (lambda: Tex("$\frac12$"), "with r"),
        (lambda: Tex("$\theta$"), "with r"),
        (lambda: Tex(3), "Tex takes LaTeX"),
        (lambda: Report(author=3), "author is text"),
        (lambda: Report(slides="no"), "True or False"),
        (lambda: Report().add(E, E, caption="both"), "add each alone"),
        (lambda: Report(fit="poster"), "'slide' or 'column'"),
    ]:
        with pytest.raises(UsageError, match=cause):
            call()


def test_neighbours_share_their_conditions():
    a, b, other = flrn("h|H> + t|T>"), flrn("t|H> + h|T>"), flrn("p|H> + 1|T>")
    report = Report().add(a, b).add(a, table=True, caption="Again").add(other, "Then", other)
    for text in str(report), report.markdown(), report.latex(), report.latex(fragment=True):
        assert text.count("provided") == 3 and text.count("in all 3 cases provided") == 1
        assert text.index("Again") < text.index("provided")


@pytest.mark.parametrize(
    ("terms", "options"), [(2, {}), (40, {}), (3, {"table": True}), (17, {"table": True})], ids=str
)
def test_captions_and_conditions_stay_with_their_value(terms, options):
    """The value slides down the page, so that each place in it comes to the foot."""
    value = flrn({**{f"n{i}": f"p + {i}" for i in range(1, terms)}, "last": 1})
    report = Report()
    for space in range(0, 700, 10):
        report.add(Tex(rf"\newpage\null\vspace{{{space}pt}}"))
        report.add(value, caption="Caption" if options else None, **options)
    need_tex()
    pages = [page for page in read(typeset(report.latex()).pdf).split("\f") if "provided" in page]
    assert len(pages) == 70
    assert all(
        re.search("last|total", page) and ("Caption" in page or not options) for page in pages
    )


def test_tables_are_numbered_in_order():
    long = uniform(range(30))
    report = Report(table=True).add(long).add(long, caption="One").add(E, caption="Two")
    assert re.findall(r"Table \d+: \w+", compiled(report)) == ["Table 1: One", "Table 2: Two"]


def test_a_fragment_starts_its_own_paragraph():
    text = in_document(Report().add("Mine.").latex(fragment=True), "{article}", "Yours.", "Again.")
    assert [line.strip() for line in text.splitlines()[:3]] == ["Yours.", "Mine.", "Again."]
