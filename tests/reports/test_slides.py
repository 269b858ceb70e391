"""Nothing falls off a slide or out of a column: ``compiled_source`` checks boxes and words."""

import re
from itertools import product

import pytest
from display.test_fitting import counts, long_values
from typesetting import compiled_source, in_document, need_tex

from exactprob import Channel, Network, Report, Tex, TexError, explain, flrn, ml, uniform
from exactprob.display.elements.prose import Picture
from exactprob.display.views import Words
from exactprob.prover import prove

E = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})


def bayes(given):
    x, y = given.space("X"), given.space("Y")
    omega, c = given.distribution("ω", x), given.channel("c", x, y)
    return c.dagger(omega) >> (c >> omega), omega


def large(report):
    chain = {f"v{i}": (f"v{i - 1}", {0: "p|0> + (1-p)|1>", 1: "1|1>"}) for i in range(1, 14)}
    report.add(
        "Before.", explain(ml, "2|0> + 1|1>", counts(5, 5)), prove(bayes), uniform(range(200))
    )
    report.add("prose " * 700).add(Network({"v0": "1|0> + 0|1>", **chain}), caption="A chain")
    report.add(flrn({i: f"p + {i}" for i in range(30)}), table=True, caption="long " * 60)
    return report.add(*long_values()[2:]).add(*long_values()[2:], table=True).add("After.")


def test_long_things_break_across_frames():
    text = compiled_source(large(Report("Talk", author="Ann", slides=True).section("All")).latex())
    title, *frames, _ = text.split("\f")
    assert title.split() == ["Talk", "Ann"]
    assert all(frame.split()[0] == "All" and len(frame.split()) > 5 for frame in frames)
    assert "|199" in text and "Proof." in text and "After." in frames[-1]
    assert text.count("prose") == 700 and "v13" in text


@pytest.mark.parametrize(
    ("fit", "kind", "before", "after"),
    [
        ("slide", "{beamer}", r"\begin{frame}[allowframebreaks]{Title}", r"\end{frame}"),
        ("column", "[twocolumn,12pt]{article}", "", ""),
    ],
)
def test_fragments_fit(fit, kind, before, after):
    text = in_document(large(Report(fit=fit)).latex(fragment=True), kind, before, after)
    assert "|199" in text and "After." in text


def test_a_value_fits_a_plain_frame():
    fragment = counts(4, 4).latex(fragment=True, fit="slide")
    assert "Title" in in_document(fragment, "{beamer}", r"\begin{frame}{Title}", r"\end{frame}")


def test_a_table_on_slides_loses_no_entry():
    channel = counts(40, 12, lambda i: f"n{i}")
    text = compiled_source(Report(slides=True).add(channel, table=True, places=6).latex())
    expected = re.findall(r"0\.\d{6}", channel.decimal(6))
    assert sorted(re.findall(r"0\.\d{6}", text)) == sorted(expected)


def test_more_slides_than_tex_can_measure_at_once():
    report = Report(slides=True).add("Sum:", uniform(range(4000))).add(counts(600, 2), table=True)
    text = compiled_source(report.latex())
    assert "|3999" in text and text.count("\f") > 150


def test_a_picture_leaves_room_for_the_words_around_it():
    """If the first thing on a frame is too tall, beamer lets all the rest run off."""
    tall = Picture(r"\begin{tikzpicture}\draw (0,0) -- (1,50);\end{tikzpicture}", Words("tall"))
    report = Report(slides=True)
    for title, lead, caption in product((1, 9, 22), (0, 17, 60), (0, 1, 14, 50)):
        report.section("title " * title).add("lead " * lead)
        for value in tall, flrn({i: f"p**{i + 1}" for i in range(9)}):
            report.add(value, caption="words " * caption, table=True)
    assert compiled_source(report.latex()).count("Figure") == 27


def test_what_cannot_fit_is_refused(tmp_path):
    need_tex()
    with pytest.raises(TexError, match="off a slide"):
        Report(slides=True).add(Tex(r"\rule{1pt}{20cm}")).save(tmp_path / "r.pdf")


def test_sections_name_the_frames():
    report = Report(slides=True).add("Untitled").section("A").section("a", 2).add(E)
    report.section("b", 2).section("B")
    titles = ["Untitled", "A: a", "A: b", "B"]
    for text in (
        compiled_source(report.latex()),
        in_document(report.latex(fragment=True), "{beamer}"),
    ):
        assert [page.strip().splitlines()[0] for page in text.split("\f")[:-1]] == titles
