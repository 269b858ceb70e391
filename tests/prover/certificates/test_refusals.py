"""Certifying can fail: whatever is broken, a false claim is not certified."""

from threading import Event

import pytest
from claiming import claim, needs_coq

from exactprob import Kernel
from exactprob.prover import certify, certifying, prove
from exactprob.prover.abstract.vectors import AbstractVector
from exactprob.prover.algebra import summation
from exactprob.prover.algebra.record import Moved
from exactprob.prover.certificates import files
from exactprob.prover.certificates.statement import unfolded
from exactprob.prover.search.strategies import Search
from exactprob.prover.search.trials import Trials

pytestmark = needs_coq


@pytest.fixture
def fooled(monkeypatch):
    """The verdict on a false claim, from a prover that tries no instance."""
    monkeypatch.setattr(Search, "at_random", lambda *_, **__: None)
    monkeypatch.setattr(Search, "witness", lambda *_: True)
    monkeypatch.setattr(Trials, "symbolic", lambda *_: True)

    def verdict(line):
        found = prove(claim(line), seconds=120, certify=True)
        assert (found.status, found.certified) == ("proved", False)
        return found

    return verdict


def test_coq_refuses_a_broken_rule(fooled, monkeypatch):
    monkeypatch.setattr(summation, "Moved", lambda term, names: Moved(term.scaled(2), names))
    assert "Coq refused" in fooled("identity(X) >> a, 2 * a").reason


def test_a_rule_that_has_no_grounds_is_not_exported(fooled, monkeypatch):
    monkeypatch.setattr(summation, "_is_whole_row", lambda *_: True)
    assert "the total of one of its values" in fooled("a.total, 1").reason


def test_the_statement_refuses_a_broken_stand_in(fooled, monkeypatch):
    monkeypatch.setattr(AbstractVector, "plus", AbstractVector.times)
    assert "not those that the prelude defines" in fooled("a + b, a & b").reason


def test_the_statement_refuses_a_broken_definition(monkeypatch):
    monkeypatch.setattr(Kernel, "likelihood", Kernel.pull)
    verdict = prove(claim("ml(m, c), al(m, c)"), seconds=120, certify=True)
    assert (verdict.status, verdict.certified) == ("proved", False)
    assert "not those that the prelude defines" in verdict.reason


def test_coq_refuses_a_definition_that_is_broken_in_the_export_too(monkeypatch):
    monkeypatch.setattr(Kernel, "likelihood", Kernel.pull)
    monkeypatch.setattr(unfolded, "likelihoods", unfolded.pull)
    both = "ml(m, c), al(m, c)", "a + b, b + a"
    false, true = certify([prove(claim(line), seconds=120) for line in both])
    assert (false.status, false.certified, true.certified) == ("proved", False, True)
    assert "Coq refused" in false.reason


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        ("w | p | p2, w | (p & p2)", "(w ∣ (p & p2)) x.", "(w ∣ (p ⊕ p2)) x."),
        ("(w | p).total, 1", "w ⊨ p <> 0 ->", "1 <> 0 ->"),
    ],
)
def test_a_false_statement_with_a_true_script_is_refused(line, old, new):
    text = prove(claim(line)).certificate()
    assert text.count(old) == 1
    assert "Coq refused" in files.objection(text.replace(old, new))


@pytest.mark.parametrize("start", ["Axiom no : False.", "Lemma no : False. Admitted."])
def test_an_assumption_is_found_out(start):
    text = f"{start} Theorem t : 0 = 1. destruct no. Qed."
    assert files.objection(f"{text} Print Assumptions t.") == "The proof assumes no."
    assert "did not say" in files.objection(text)


def test_an_axiom_cannot_pass_under_the_name_of_one_of_the_reals():
    text = "Axiom classic : False. Print Assumptions classic."
    assert files.objection(text) == "The proof assumes classic."


def test_coq_is_stopped_in_time():
    assert "ran for over" in files.objection("Goal True. repeat pose 0. Qed.", seconds=1)


def test_an_interruption_stops_coq(monkeypatch):
    def interrupted(items, what, total=None):
        if what != "Coq":
            return items
        started.wait()
        raise KeyboardInterrupt

    def endless(theorems):
        texts.append("Goal True. repeat pose 0. Qed.")
        started.set()
        return texts[-1]

    started, texts = Event(), []
    verdict = prove(claim("flrn(flrn(m)), flrn(m)"))
    monkeypatch.setattr(files, "coq_text", endless)
    monkeypatch.setattr(certifying, "progress", interrupted)
    with pytest.raises(KeyboardInterrupt):
        certify([verdict, verdict])
    assert len(texts) == 1  # the batch is not taken for refused, and tried again in halves
