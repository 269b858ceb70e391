"""Plots in reports."""

import subprocess

import pytest
from typesetting import compiled_file, need_tex, read

from exactprob import Report, UsageError, uniform

Figure = pytest.importorskip("matplotlib.figure").Figure


def plot(labels="ab", title="First"):
    ax = uniform(labels).plot(Figure(layout="constrained").subplots())
    ax.set_title(title)
    return ax


@pytest.mark.parametrize("slides", [False, True])
def test_a_plot_is_a_vector_snapshot_over_its_caption(slides, tmp_path):
    need_tex()
    ax = plot()
    report = Report(slides=slides).add("Lead " * 40, ax, caption="50% each")
    ax.set_title("Second")
    ax.figure.set_size_inches(20, 30)
    pdf = report.add(ax.figure, caption="long " * 60).save(tmp_path / "r.pdf")
    assert list(tmp_path.iterdir()) == [pdf] and b"/Subtype /Image" not in pdf.read_bytes()
    assert b"Type 3" not in subprocess.run(["pdffonts", pdf], capture_output=True).stdout
    for text in read(pdf.read_bytes()), compiled_file(report.save(tmp_path / "r.tex")):
        first, second = (next(p for p in text.split("\f") if t in p) for t in ("First", "Second"))
        assert "Lead" in first and "Figure 1: 50% each" in first and "Figure 2: long" in second


def test_figures_are_written_beside_the_file_and_spare_others(tmp_path):
    (tmp_path / "r-figure-1.pdf").write_text("precious")
    for title in "Old", "New":
        source = Report().add(plot(title=title)).save(tmp_path / "r.tex", fragment=True).read_text()
    assert {file.name for file in tmp_path.iterdir()} == {
        "r.tex",
        "r-figure-1.pdf",
        "r-figure-2.pdf",
    }
    assert (tmp_path / "r-figure-1.pdf").read_text() == "precious" and "{r-figure-2.pdf}" in source
    need_tex()
    assert "New" in read((tmp_path / "r-figure-2.pdf").read_bytes())


def test_awkward_file_names(tmp_path):
    for name, title in ("a b", "Mine"), ("a%b", "Other"):
        Report().add(plot(title=title), plot(title=title)).save(tmp_path / f"{name}.tex")
    assert compiled_file(tmp_path / "a b.tex").count("Mine") == 2


def test_markdown_and_notebooks_show_plots(tmp_path):
    report = Report().add(plot(), caption="Even")
    assert "](data:image/png;base64,iVBOR" in report._repr_markdown_()
    assert report.save(tmp_path / "r.md").read_text() == "![plot](r-figure-1.png)\n\nEven\n"
    assert (tmp_path / "r-figure-1.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error")  # matplotlib warns of each box that it draws
def test_other_scripts_are_no_boxes(tmp_path):
    need_tex(Report("中文").latex())
    ax = plot(["中文", "да"], "標題")
    text = read(Report().add(ax).save(tmp_path / "r.pdf").read_bytes())
    assert all(word in text for word in ["中文", "да", "標題"])
    assert ax.title.get_fontfamily() == ["sans-serif"]
    for title, cause in ("\U0010fffd", "no installed font"), ("中 $x$", "without dollars"):
        with pytest.raises(UsageError, match=cause):
            Report().add(plot(title=title))
