"""Every script prints as typed, or the report fails and says what to install."""

import re
import subprocess
import unicodedata

import pytest
from typesetting import compiled, compiled_source, need_tex, read

from exactprob import Network, Report, Tex, TexError, uniform
from exactprob.display.views import Label
from exactprob.reports.engine import typeset

WORDS = ["отрицательный", "άρρωστος", "ναι", "中文", "ひらがな", "한국어", "Việt", "ə★", "किताब"]


def test_scripts_in_labels_prose_titles_and_pictures():
    report = Report("Заголовок", author="作者").section("Ενότητα").add("中文，" * 60)
    report.add(uniform(WORDS)).add(uniform(WORDS), table=True, caption="Подпись")
    report.add(Network({"дождь": "1/5|да> + 4/5|нет>"}))
    text = unicodedata.normalize("NFC", compiled(report))
    assert all(text.count(word) >= 2 for word in WORDS) and "U+" not in text and "⟩" in text
    assert all(word in text for word in ["Заголовок", "作者", "Ενότητα", "Подпись", "дождь"])


def test_scripts_on_slides():
    report = Report("Кости", slides=True).section("骰子").add(uniform(["да", "нет"]))
    text = compiled_source(report.latex())
    assert all(word in text for word in ["Кости", "骰子", "нет"])


def test_a_fragment_leaves_the_text_and_says_what_it_needs():
    fragment = uniform(WORDS[:6]).latex(fragment=True)
    assert fragment.startswith("% Typeset with LuaLaTeX") and "{fontspec}" in fragment
    assert all(rf"\text{{{word}}}" in fragment for word in WORDS[:6])
    assert "LuaLaTeX" not in Report("Müller's θ ≤ αβ").latex()


@pytest.mark.parametrize(
    ("item", "seen"),
    [
        (Label("abc שלום עולם"), "abc םלוע םולש"),
        (Label("שלום abc עולם"), "םולש abc םלוע"),
        ("abc שלום 12 עולם", "abc םלוע 12 םולש"),
        ("שלום abc עולם", "םלוע abc םולש"),
    ],
)
def test_right_to_left_text_is_in_order(item, seen):
    """With -bbox, poppler gives the letters of each word from left to right."""
    words = re.findall(r'xMin="(.*?)".*>(.*)</word', read(bare(item), "-bbox"))
    line = sorted(words, key=lambda word: float(word[0]))
    assert "".join(word for _, word in line) == seen.replace(" ", "")


def test_arabic_letters_join():
    """One letter has a glyph for standing alone, first, in the middle and last."""
    svg = subprocess.run(["pdftocairo", "-svg", "-", "-"], input=bare("ب ببب"), capture_output=True)
    assert len(set(re.findall(rb'href="#(glyph[^"]*)"', svg.stdout))) == 4


def bare(item):
    source = Report().add(Tex(r"\pagestyle{empty}"), item).latex()
    need_tex(source)
    return typeset(source).pdf


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ("\U0010fffd", r"no installed font has .*apt install fonts-"),
        ("ܫܠܡܐ", r"SYRIAC LETTER .* needs shaping"),
        (Tex("$ж$"), r"ж \(CYRILLIC SMALL LETTER ZHE\).*\\text"),
    ],
)
def test_what_cannot_be_printed_is_refused_by_name(item, cause, tmp_path):
    need_tex(Report("ж").latex())
    with pytest.raises(TexError, match=cause):
        Report().add(item).save(tmp_path / "r.pdf")
    assert not list(tmp_path.iterdir())


def test_without_lualatex_or_fontconfig(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TexError, match=r"lualatex is not on the PATH.*texlive-luatex"):
        Report("да").save(tmp_path / "r.pdf")
    assert "Install fontconfig" in Report("да").latex()
