"""Everything compiles within the margins, and labels show as typed."""

import random
import re
import string
import unicodedata

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from typesetting import compiled, in_article

from exactprob import Channel, Distribution, Kernel, Multiset, flrn, ml, uniform
from exactprob.display.elements.prose import Paragraph, Picture, Theorem
from exactprob.display.elements.tables import Table
from exactprob.display.latex.escaping import MATH, beyond_pdflatex, text_latex
from exactprob.display.latex.measuring import broken, width
from exactprob.display.style import PLAIN
from exactprob.display.views import Label, Tex, inline

E = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
AMS = "% Needs \\usepackage{amsmath,amssymb}\n"


def counts(rows, columns, name=lambda i: i):
    draw = random.Random(rows).randint
    return flrn(
        Kernel({name(i): {name(j): draw(1, 999) for j in range(columns)} for i in range(rows)})
    )


def long_values():
    p, q, *xs = sympy.symbols("p q x0:25")
    return [
        uniform(range(60)),
        counts(14, 14),
        flrn({"a": 10**4999 + 7, "b": 2 * 10**4999 + 3**300}),
        Distribution({"a": "(1/10)**5000", "b": "1 - (1/10)**5000"}),
        ml("550339713|H> + 449660287|T>", E),
        ml(dict.fromkeys(range(6), 10**8), counts(6, 6)),
        flrn({"a": sympy.expand((p + q + 1) ** 5) + 7, "b": sum(xs)}),
        Multiset({0: p ** sum(xs), 1: sympy.sqrt(sum(xs)), 2: sympy.exp(sum(xs))}),
        uniform(["W" * 120, "word " * 40, 10**150]),
        *(flrn({"a": 7**n, "a long label": 3**n + 2}) for n in range(30, 100, 12)),
    ]


@pytest.mark.parametrize("options", [{}, {"form": "both"}, {"table": True}], ids=str)
def test_long_values_fit_a_report(options):
    assert "5,000 digits" in compiled(*long_values(), **options)


@pytest.mark.parametrize("size", [10, 12])
def test_long_values_fit_a_display_of_ones_own(size):
    displays = "\n\n".join(f"\\[ {value.latex()} \\]" for value in long_values())
    assert "59" in in_article(AMS + displays, size)


def test_split_tables_lose_no_entry():
    channel = counts(70, 20, lambda i: f"n{i}")
    text = compiled(channel, table=True, places=6)
    expected = re.findall(r"0\.\d{6}", channel.decimal(6))
    assert sorted(re.findall(r"0\.\d{6}", text)) == sorted(expected)
    assert text.count("n69") > 1


def test_many_stubs_share_a_column():
    stubs = [Label(f"a rather long state {i}") for i in range(6)]
    assert "state 5" in compiled(Table([*stubs, "weight"], [[*stubs, 0.5]], stubs=6))


def test_labels_show_as_typed():
    labels = ["50%", "R&D", "a_b_c", r"\input{x}", "#1", "$5", "x<y>z", "a|b", "a--b", "^^5c"]
    symbols = sympy.symbols("_w local")
    text = compiled(Multiset(dict.fromkeys(labels, 1)), Multiset(dict(enumerate(symbols))))
    # Without Latin Modern, TeX draws _ as a rule and ^ as an accent.
    squeezed = re.sub(r"[\s_]", "", text).replace("ˆ", "^")
    assert all(label.replace("_", "") in squeezed for label in [*labels, "local"])


def test_accents_and_greek_show_as_typed():
    text = unicodedata.normalize("NFKC", compiled(uniform(["café", "Müller", "θ", "αβ"])))
    assert all(label in text for label in ["café", "Müller", "θ", "αβ"])


@pytest.mark.parametrize("lua", [False, True])
def test_every_character_compiles(lua):
    characters = [*map(chr, range(0x250)), *map(chr, range(0x386, 0x400)), *MATH, "ế", "😀"]
    characters = [c for c in characters if unicodedata.category(c) != "Cn"]
    characters = [f"{c} " for c in characters if lua or not beyond_pdflatex(text_latex(c))]
    lines = ["".join(characters[i : i + 20]) for i in range(0, len(characters), 20)]
    edges = [*string.punctuation, "", " ", "\n", (), (1,), None, frozenset("ab"), E(0)]
    table = Table(["[x]", "*"], [["[1pt]", Label("*")]])
    text = compiled(uniform(lines + edges), *lines, table)
    assert "x00" in text and "U+" not in text and ("😀" in text) == lua


def test_prose_theorems_and_pictures():
    wide = Picture(
        r"\begin{tikzpicture}\draw[-Stealth] (0,0) -- (40,50);\end{tikzpicture}",
        Tex("x"),
        ("arrows.meta",),
    )
    sentence = Paragraph("So ", uniform(range(40)), " and " + "W" * 200)
    assert "Proof." in compiled(Theorem("Lemma 1", sentence, ["Since", wide]))


def test_the_check_fails_on_an_overfull_line():
    with pytest.raises(AssertionError, match="Overfull"):
        in_article("\\[" + "1" * 100 + "\\]")


def test_estimates_are_not_below_what_tex_measures():
    sources = [
        *(c * 10 for c in string.ascii_letters),
        *(rf"\text{{{c * 10}}}" for c in string.ascii_letters),
        *(rf"\textit{{{c * 10}}}" for c in string.ascii_letters),
        *(f"{tex} " * 10 for c, tex in MATH.items() if c.isalpha()),
        *(line for v in long_values()[2:] for line in broken(inline(v).tex(PLAIN), 30)[:3]),
    ]
    lines = (rf"\sbox0{{$\displaystyle {tex}$}}\noindent\the\wd0\par" for tex in sources)
    measured = re.findall(r"([\d.]+)pt", in_article(AMS + "\n".join(lines)))

    under = {
        tex: pt for tex, pt in zip(sources, measured, strict=True) if float(pt) > 10.1 * width(tex)
    }
    assert not under, under


@given(
    st.lists(st.sampled_from(["x", " + ", "(", ")", r"\frac{1}{22}", "y^{2}", ", "])),
    st.integers(6, 20),
)
def test_breaking_keeps_the_source_and_fits(pieces, room):
    tex = "".join(pieces)
    lines = broken(tex, room)
    assert "".join(lines).replace(" ", "") == tex.replace(" ", "")
    assert all(width(line) <= room + 1e-9 for line in lines)
