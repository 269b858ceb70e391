"""The user's own LaTeX. It is for text mode, where ``views.Tex`` is our mathematics."""

from __future__ import annotations

import re
from dataclasses import dataclass

from exactprob.display.style import Style
from exactprob.display.views import Inline
from exactprob.errors import UsageError


@dataclass(frozen=True)
class Tex(Inline):
    r"""Your own LaTeX for a report's prose, titles and captions, with mathematics between dollars.

    >>> from exactprob import Report
    >>> print(Report().paragraph("For $5, ", Tex(r"$P(D) \to 1$")).markdown())
    For \$5, $P(D) \to 1$
    """

    source: str

    def __post_init__(self) -> None:
        if not isinstance(self.source, str):
            raise UsageError(rf"Tex takes LaTeX such as r'$\theta$', not {self.source!r:.80}")
        if lost := re.search(r"[\a\b\f\v]|\t(?=heta|imes|ext|au\b|o\b)|\r(?!\n)", self.source):
            raise UsageError(f"Python read {lost[0]!r} as one character: write Tex(r'...') with r")

    def __str__(self) -> str:
        return self.source

    def running(self) -> str:
        """The source, ended so that a comment or a command leaves what follows alone."""
        if re.search(r"(?<!\\)%.*\Z", self.source):
            return self.source + "\n"
        return self.source + "{}" * bool(re.search(r"\\[A-Za-z]+\Z", self.source))

    def tex(self, style: Style) -> str:
        return rf"\text{{{self.running()}}}"

    def text(self, style: Style) -> str:
        return self.source

    def block(self, style: Style) -> str:
        return r"\noindent " * (not self.source.lstrip().startswith(("\\", "%"))) + self.running()

    def markdown(self, style: Style) -> str:
        return self.source
