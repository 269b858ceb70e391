import io
import sys

import pytest

from exactprob import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "patience", "shown"),
    [(Terminal, 0, True), (Terminal, 99, False), (io.StringIO, 0, False)],
)
def test_a_bar_needs_a_terminal_and_long_work(monkeypatch, stream, patience, shown):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(progress, "PATIENCE", patience)
    assert list(progress.progress(range(5), "adding")) == [0, 1, 2, 3, 4]
    assert ("adding" in sys.stderr.getvalue()) == shown
