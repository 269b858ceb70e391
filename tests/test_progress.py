import io
import sys
import time

import pytest

from exactprob import (
    dice,
    die,
    highest,
    identity,
    kl,
    multinomial,
    poisson,
    progress,
    total_variation,
    uniform,
)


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


def until_shown(text):
    for _ in range(30_000):
        if text in sys.stderr.getvalue():
            return
        time.sleep(0.001)
    pytest.fail(f"{text} never showed")


def test_the_outermost_clock_shows_and_is_wiped_after_an_interruption(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "PATIENCE", 0.001)
    with pytest.raises(KeyboardInterrupt), progress.waiting("outer"), progress.waiting("inner"):
        until_shown("outer")
        raise KeyboardInterrupt
    assert "inner" not in sys.stderr.getvalue()
    *_, last, blank, end = sys.stderr.getvalue().split("\r")
    assert (blank, end) == (" " * len(last), "")
    with progress.waiting("next"):
        until_shown("next")


def test_quick_work_shows_no_clock(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "PATIENCE", 99)
    assert progress.waiting("adding")(sum)([1, 2]) == 3
    assert sys.stderr.getvalue() == ""


@pytest.mark.parametrize(
    ("work", "what"),
    [
        (lambda: str(dice(3)), "terms"),
        (lambda: repr(dice(3)), "terms"),
        (lambda: multinomial(die(), 3), "draws"),
        (lambda: multinomial(identity("ab"), 3), "rows"),
        (lambda: highest(die(), 4, keep=3), "faces"),
        (lambda: poisson(3).sample(5), "draws"),
    ],
)
def test_shared_loops_show_a_bar(monkeypatch, work, what):
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "PATIENCE", 0)
    work()
    assert f"{what}: " in sys.stderr.getvalue()


@pytest.mark.parametrize(
    ("work", "what"),
    [
        (hash, "hashing"),
        (lambda w: w == w, "comparing"),
        (lambda w: w & w, "combining"),
        (lambda w: w | {1, 2}, "reading the evidence"),
        (lambda w: w.moment(3), "summing"),
        (lambda w: kl(w, w), "comparing"),
        (lambda w: total_variation(w, w), "comparing"),
    ],
)
def test_work_on_many_outcomes_starts_a_clock(monkeypatch, work, what):
    started, omega = [], uniform(range(progress.MANY + 1))
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress._CLOCK, "start", lambda wait: started.append(wait[0]))
    work(omega)
    assert started[0] == what
