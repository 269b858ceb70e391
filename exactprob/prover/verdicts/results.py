"""What the prover says about a claim, and how that is shown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn, Protocol
from zlib import crc32

from exactprob.display.displayable import Displayable
from exactprob.display.elements import derivations
from exactprob.display.elements.prose import Note, Paragraph, Setting, Stack, Theorem
from exactprob.display.style import BOUNDED, PLAIN, Style
from exactprob.display.views import Tex, View
from exactprob.errors import CertificateError, UsageError
from exactprob.prover.algebra.record import Rewrite
from exactprob.prover.claims.givens import Declaration
from exactprob.prover.verdicts.expressions import Assertion
from exactprob.prover.verdicts.naming import named
from exactprob.prover.verdicts.stating import equation, stated
from exactprob.prover.verdicts.textbook import legend

_RELATIONS = {"=": Tex("="), "≤": Tex(r"\leq", "≤"), "≥": Tex(r"\geq", "≥")}
_ENVIRONMENTS = {"proved": "theorem", "refuted": "nontheorem"}


class Written(str):
    """A formula as users get it: plain text, whose ``view`` also has its LaTeX."""

    view: Tex

    @staticmethod
    def of(view: Tex) -> Written:
        """The text of a formula."""
        written = Written(view)
        written.view = view
        return written


class Step(NamedTuple):
    """One equality or inequality of a proof, and why it holds."""

    left: Any
    relation: str
    right: Any
    reason: str

    def __str__(self) -> str:
        reason = f"  [{self.reason}]" if self.reason else ""
        return f"{self.left} {self.relation} {self.right}{reason}"


class Shown(Displayable):
    """Printed in full by ``str``, and within bounds at the prompt."""

    def __str__(self) -> str:
        return self._view(PLAIN).text(PLAIN)

    def __repr__(self) -> str:
        return self._view(BOUNDED).text(BOUNDED)


@dataclass(frozen=True, eq=False, repr=False)
class Counterexample(Shown):
    """The ``values`` of the givens by name, and what the two sides come to there.

    ``sizes`` has those of the sets. ``counterexample["e"]`` is one value. A side that has no
    value, though no given has a zero, is a ZeroProbabilityError.
    """

    values: dict[str, Any]
    sizes: dict[str, int]
    left: Any
    right: Any

    def __getitem__(self, name: str) -> Any:
        """The value of the given with this name."""
        return self.values[name]

    def _view(self, style: Style) -> View:
        pairs: list[tuple[Any, Any]]
        pairs = [(named(name), value) for name, value in self.values.items()]
        pairs += [("left", self.left), ("right", self.right)]
        return derivations.Equations(row for name, value in pairs for row in equation(name, value))


class Exported(Protocol):
    """A proof that can be written for Coq."""

    def text(self, name: str) -> str:
        """A file with the theorem under a name."""


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Shown):
    """``status`` is "proved", "checked", "refuted" or "undecided".

    Proved: the claim holds for all finite sets under ``conditions``, by ``steps``, and ``sizes``
    is None. Checked: it holds for all weights at ``sizes``. Refuted: it fails at
    ``counterexample``. ``reason`` says why there is no proof, or no decision. ``term`` is the claim
    as a tree, if it ran on abstract sets, and ``record`` has each rule as a proof applied it.
    ``certified`` is True once Coq has accepted the ``certificate``.
    """

    status: str
    title: str
    givens: tuple[Declaration, ...] = ()
    source: tuple[str, ...] = ()
    sizes: tuple[dict[str, int], ...] | None = None
    conditions: tuple[Any, ...] = ()
    steps: tuple[Step, ...] = ()
    counterexample: Counterexample | None = None
    reason: str = ""
    record: tuple[Rewrite, ...] = ()
    term: Assertion | None = None
    name: str = ""
    certified: bool = False
    _export: Exported | None = None

    def __bool__(self) -> NoReturn:
        raise UsageError('a verdict has four values: write verdict.status == "proved"')

    @property
    def statement(self) -> str:
        """The claim in words: its title, its givens and its equation."""
        return Stack(self.title, *stated(self.givens, self.term, self.source)).text(PLAIN)

    @property
    def scope(self) -> str:
        """What the status covers, in a few words."""
        if self.status == "proved":
            sets = any(given.kind == "space" for given in self.givens)
            return "for all finite sets" if sets else "for all values"
        sizes = self.sizes or ([self.counterexample.sizes] if self.counterexample else [])
        if any(sizes):
            listed = ", ".join("×".join(map(str, size.values())) for size in sizes)
            return f"at size{'s' * (len(sizes) > 1)} {listed}"
        return "on these values" if sizes else ""

    @property
    def label(self) -> str:
        """The LaTeX label: the claim's name, or for a lambda a digest of its statement."""
        plain = re.fullmatch(r"\w+", self.name, re.ASCII)
        return f"thm:{self.name if plain else format(crc32(self.statement.encode()), '08x')}"

    def certificate(self) -> str:
        """The text of a Coq file that states the claim in the paper's definitions, and proves it.

        If there is none, a CertificateError says which rule is missing.
        """
        return self._exported().text(self._theorem_name)

    def _exported(self) -> Exported:
        if self._export is None:
            cause = f"the claim is {self.status}, and not proved"
            computed = "it was proved by computing with its values, and not by rules"
            cause = computed if self.status == "proved" else cause
            raise CertificateError(f"there is no certificate, since {cause}")
        return self._export

    @property
    def _theorem_name(self) -> str:
        return self.name if self.name.isidentifier() else "claim"

    def _view(self, style: Style) -> View:
        parts = stated(self.givens, self.term, self.source, style.is_textbook)
        if self.conditions:
            between = "; and " if any(" for " in str(c) for c in self.conditions) else " and "
            listed = [part for c in self.conditions for part in (between, _part(c))]
            parts.append(Note("provided that ", *listed[1:], "."))
        steps = self.steps
        if style.is_textbook:
            steps = tuple(step for step in steps if not _is_trivial(step)) or steps[:1]
            if self.term:
                said = Stack(*parts).text(style)
                parts += filter(None, [legend("\n".join([said, *map(str, steps)]), " / " in said)])
        if self.counterexample:
            parts += [Paragraph("A counterexample:"), self.counterexample._view(style)]
        if self.reason:
            parts.append(Paragraph(self.reason))
        title = self.title.rstrip(".")
        heading = f"{title}: {self.status} {self.scope}".rstrip()
        heading += ", and certified by Coq" * self.certified
        kind = _ENVIRONMENTS.get(self.status, "conjecture")
        note = heading if kind != "theorem" else "" if title == "claim" else title
        return Theorem(heading, Stack(*parts), _chains(steps), Setting(kind, note, self.label))


def _part(value: Any) -> Any:
    return value.view if isinstance(value, Written) else value


def _is_trivial(step: Step) -> bool:
    """Whether the two sides print the same, but for the dots of products."""
    left, right = (str(side).replace(" · ", " ") for side in (step.left, step.right))
    return left == right and step.relation == "=" and step.reason == "by definition"


def _chains(steps: tuple[Step, ...]) -> Iterator[View]:
    """The steps, with each that starts where the last one ended carrying on its chain."""
    chains: list[list[Step]] = []
    for step in steps:
        if not (chains and _part(step.left) is _part(chains[-1][-1].right)):
            chains.append([])
        chains[-1].append(step)
    for chain in chains:
        yield derivations.Derivation(_part(chain[0].left), map(_link, chain))


def _link(step: Step) -> derivations.Step:
    return derivations.Step(_part(step.right), _part(step.reason), _RELATIONS[step.relation])
