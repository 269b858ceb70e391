"""The Coq text that certificates share: the prelude, further definitions, and lemmas."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files

_WORD = re.compile(r"[^\W\d][\w']*|[⊗∘]")
_DEFINED = re.compile(r'^(?:Definition|Fixpoint|Lemma|Ltac) (\S+)|^Infix "(.)"', re.MULTILINE)
_LEMMAS = "lemmas", "draws", "induction"
_KEYWORDS = """Admitted Axiom Parameter Prop Set SProp Type admit as at by cofix else end exists
    exists2 fix for forall fun if in is let match mod of return then using where with INR nat nil"""


@cache
def source(name: str) -> str:
    """One of the files in ``coq``. The lemmas are in several."""
    return "\n".join(map(_read, _LEMMAS if name == "lemmas" else [name]))


def _read(name: str) -> str:
    return (files(__package__) / "coq" / f"{name}.v").read_text(encoding="utf-8")


def words(text: str) -> set[str]:
    """The names in some Coq text."""
    return set(_WORD.findall(re.sub(r"\(\*.*?\*\)", "", text, flags=re.DOTALL)))


def _defined(text: str) -> set[str]:
    return {name or sign for name, sign in _DEFINED.findall(text)}


@cache
def reserved() -> frozenset[str]:
    """The names that a user's given may not hide."""
    defined = (_defined(source(name)) for name in ("prelude", "definitions"))
    others = "R set Unit tt nil fst snd Rabs Σ Π S O Theorem Definition Hypothesis Variable"
    return frozenset().union(*defined, _KEYWORDS.split(), others.split())


@cache
def lemmas() -> frozenset[str]:
    """The names of the lemmas, and those that their proofs use."""
    return frozenset(words(source("lemmas")))


@cache
def _paragraphs(name: str) -> list[tuple[str, set[str], set[str]]]:
    """Each paragraph of a file, with the names that it defines and those that it uses."""
    return [(text, _defined(text), words(text)) for text in source(name).strip().split("\n\n")]


def needed(name: str, by: str) -> str:
    """The paragraphs of a file that some text needs, directly or through others."""
    wanted, kept = words(by), list[str]()
    for paragraph, defined, used in reversed(_paragraphs(name)):
        if not wanted.isdisjoint(defined):
            wanted |= used
            kept.append(paragraph)
    return "\n\n".join(reversed(kept))
