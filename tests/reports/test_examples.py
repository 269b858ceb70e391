import runpy
import shutil
import sys
from pathlib import Path

import pytest
from typesetting import compiled, need_tex, off_the_page, read

from proofs.catalogue import sections

ROOT = Path(__file__).parents[2]


def run(script, monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
    return runpy.run_path(str(ROOT / "examples" / script), run_name="__main__")


def test_the_papers_values(monkeypatch, capsys):
    report = run("paper_tables.py", monkeypatch)["report"]
    text = " ".join(capsys.readouterr().out.split())
    for printed in [
        "totals 15 45 40 100",
        "0.10|H,0> + 0.35|H,1> + 0.25|H,2> + 0.05|L,0> + 0.10|L,1> + 0.15|L,2>",
        "0.7|H> + 0.3|L>",
        "0.15|0> + 0.45|1> + 0.40|2>",
        "c(H) = 1/7|0> + 1/2|1> + 5/14|2> c(L) = 1/6|0> + 1/3|1> + 1/2|2>",
        "0.7335|0> + 0.2665|1>",
        "216/1000|C,R,H> + 144/1000|C,R,N> + 144/1000|C,G,H> + 96/1000|C,G,N>",
        "30891/50440|0> + 19549/50440|1> ≈ 0.6124|0> + 0.3876|1>",
        "(1 - 1.720e-55)|0>",
    ]:
        assert printed in text
    assert "0.6124" in compiled(report)


def test_the_handout_and_its_slides(monkeypatch, tmp_path):
    pytest.importorskip("matplotlib").use("agg")
    need_tex()
    run("handout.py", monkeypatch, tmp_path)
    for name in "handout", "slides":
        pdf = (tmp_path / f"{name}.pdf").read_bytes()
        text = read(pdf)
        assert not off_the_page(pdf) and not set("⟩≫†⊨") & set(text)
        assert all(part in text for part in ["Bayes’ rule", "Figure 2", "2491", "Proof."])


def test_the_readmes_picture(monkeypatch, tmp_path):
    image = pytest.importorskip("PIL.Image")
    if not (shutil.which("pdflatex") and shutil.which("pdftoppm")):
        pytest.skip("needs pdflatex and pdftoppm (TeX Live and poppler)")
    run("typeset_picture.py", monkeypatch, tmp_path / "new.png")
    with image.open(tmp_path / "new.png") as new, image.open(ROOT / "docs/typeset.png") as kept:
        assert new.size == pytest.approx(kept.size, rel=0.1)


def test_the_notebook(monkeypatch, tmp_path):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    pytest.importorskip("ipykernel")
    pytest.importorskip("matplotlib")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(ROOT / "examples/two_coins.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=120)
    outputs = [o.get("data", o) for cell in notebook.cells for o in cell.get("outputs", ())]
    typeset = [output["text/latex"] for output in outputs if "text/latex" in output]
    assert len(typeset) == 5 and r"\frac{40310784}{50076409}|0\rangle" in typeset[1]
    assert sum("image/png" in output for output in outputs) == 2
    assert "# Two coins" in outputs[-1]["text/markdown"]
    assert not any("Traceback" in str(output) for output in outputs)


def test_every_verdict_has_a_notebook_form():
    for section in sections():
        for statement in section.statements:
            tex = statement.verdict()._repr_latex_()
            assert tex.startswith(r"$\displaystyle") and r"\ensuremath" not in tex
