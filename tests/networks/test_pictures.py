from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_networks import ASIA
from typesetting import compiled

from exactprob import Channel, Network, em
from exactprob.display.diagrams.graphs_layout import layout

NAME, STATE = "R&D 50% <b>", r"<script>$\x_{"
ODD = Network({NAME: {STATE: "p", "b": "1-p"}, "θ": (NAME, lambda x: "1/3|0> + 2/3|1>")})


def wide(size):
    flip = Channel({0: "1/3|0> + 2/3|1>", 1: "1|0>"})
    return Network({NAME: "1/2|0> + 1/2|1>"} | {f"symptom_{i}": (NAME, flip) for i in range(size)})


@given(st.data(), st.integers(1, 12), st.integers(5, 40))
def test_boxes_do_not_overlap_and_arrows_point_down(data, count, room):
    sizes = [data.draw(st.tuples(st.integers(1, 9), st.integers(1, 5))) for _ in range(count)]
    parents = [
        sorted(data.draw(st.sets(st.integers(0, v - 1), max_size=3))) if v else []
        for v in range(count)
    ]
    placed = layout(sizes, parents, room)
    boxes = [(x, y, x + w, y + h) for (x, y), (w, h) in zip(placed.corners, sizes, strict=True)]
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert all(box[0] >= 0 and box[2] <= placed.size[0] for box in boxes)
    assert len(placed.arrows) == sum(map(len, parents))
    for (x, y), (u, v) in (pair for arrow in placed.arrows for pair in pairwise(arrow)):
        assert y < v
        assert not any(a < (x + u) / 2 < c and b < (y + v) / 2 < d for a, b, c, d in boxes)


def test_the_notebook_picture_has_the_tables_with_labels_as_typed():
    texts = set(ElementTree.fromstring(ODD._repr_svg_()).itertext())
    assert {NAME, STATE, "θ", "1/3", "1 - p"} <= texts
    assert ODD._repr_latex_() is None and "0 &lt;= p &lt;= 1" in ODD._repr_html_()


@pytest.mark.parametrize("size", [20, 200])
def test_a_large_network_has_its_tables_after_it(size):
    html = wide(size)._repr_html_()
    assert "<b>" not in html and "2/3" in html and ("<svg" in html) == (size == 20)


def test_reports_fit_the_page():
    fit = em([{"dysp": "yes"}, {"xray": "no"}], Network(ASIA), digits=3)
    text = compiled(Network(ASIA), ODD, wide(40), fit.network, fit)
    assert all(word in text for word in ["dysp", "49/50", "R&D 50%", "symptom", "approximate"])


def test_plots():
    pytest.importorskip("matplotlib")
    from matplotlib.figure import Figure

    ax = ODD.plot(Figure().subplots())
    ax.figure.draw_without_rendering()
    assert {NAME, STATE} <= {text.get_text() for text in ax.texts}
