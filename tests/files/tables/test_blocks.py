"""Long files of mostly new outcomes are added in blocks, and mean what they mean row by row."""

import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactprob import ExactProbError, ParseError, TooLargeError, limits, read_counts
from exactprob.files.tables import counts

CELLS = ["", '""', " ", "Total", "all", "a", "B", "1", "1.0", "-1", "-0", "true", "1/2", "120/80"]
CELLS += ["é", "x ", "٣", "1,5", "```", '"two\nlines"', "0.5", "x7", "_x", "FALSE"]


def outcome(text, **options):
    try:
        found = read_counts(io.StringIO(text), **options)
    except ExactProbError as error:
        return type(error), str(error)
    return [(repr(x), found[x]) for x in found.outcomes]


@given(st.data())
def test_blocks_give_the_result_or_the_error_of_single_rows(data):
    width = data.draw(st.integers(1, 3))
    rows = [[f"x{k}", str(k % 7), str(k + 1)][:width] for k in range(300)]
    for k in data.draw(st.lists(st.integers(60, 299), max_size=4)):
        rows[k][data.draw(st.integers(0, width - 1))] = data.draw(st.sampled_from(CELLS))
    text = "\n".join(map(",".join, [["a", "b", "n"][:width], *rows]))
    choices = [{}, {"missing": None}, {"header": True}, {"columns": "a"}, {"labels": str}]
    options = data.draw(st.sampled_from(choices))
    options |= data.draw(st.sampled_from([{}, {"count": "n"}])) if width == 3 else {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counts, "_BLOCK", 10**5)
        expected = outcome(text, **options)
    assert outcome(text, **options) == expected


def test_new_and_known_outcomes_in_one_block():
    rows = [(k * k % 401 - 200, f"w{k % 3}", k) for k in range(1000)]
    text = "x,y,n\n" + "".join(f"{x},{y},{n}\n" for x, y, n in rows) + "Total,,499500"
    expected = Counter()
    for x, y, n in rows:
        expected[x, y] += n
    found = read_counts(io.StringIO(text), count="n")
    assert [(x, found[x]) for x in found.outcomes] == list(expected.items())


def test_an_error_in_a_block_has_its_own_line():
    text = "x,n\n" + "".join(f"w{k},{'many' if k == 300 else 1}\n" for k in range(500))
    with pytest.raises(ParseError, match="line 302: the count"):
        read_counts(io.StringIO(text), count="n")
    with limits.set(outcomes=250), pytest.raises(TooLargeError, match="line 252"):
        read_counts(io.StringIO(text), "x")
