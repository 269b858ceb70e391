"""Which installed font has some characters, as fontconfig tells."""

from __future__ import annotations

import shutil
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

SERIF, SANS, MONO = "CMU Serif,serif", "CMU Sans Serif,sans-serif", "monospace"


class Font(NamedTuple):
    """A font, and which of the characters asked for it has."""

    family: str
    file: str
    has: frozenset[str]


def covering(characters: Iterable[str], like: str) -> list[Font]:
    """Fonts for as many of the characters as can be had. The first has the most."""
    import subprocess

    left, fonts, program = set(characters), [], shutil.which("fc-match")
    while left and program:
        pattern = f"{like}:color=false:charset=" + " ".join(f"{ord(c):x}" for c in sorted(left))
        command = [program, "--format=%{family[0]}\t%{file}\t%{charset}", pattern]
        found = subprocess.run(command, capture_output=True, encoding="utf-8").stdout or "\t\t"
        family, file, charset = found.split("\t")
        spans = [[int(end, 16) for end in span.split("-")] for span in charset.split()]
        has = frozenset(c for c in left if any(s[0] <= ord(c) <= s[-1] for s in spans))
        if not has:
            break
        fonts.append(Font(family, file, has))
        left -= has
    return fonts


def named(c: str) -> str:
    """A character with its name.

    >>> named("ж")
    'ж (CYRILLIC SMALL LETTER ZHE)'
    """
    return f"{c} ({unicodedata.name(c, ascii(c))})"


def no_font(c: str) -> str:
    """What to say of a character that no font has."""
    if not shutil.which("fc-match"):
        return f"finding a font for {named(c)} needs fc-match. Install fontconfig"
    package = "fonts-noto-cjk" if unicodedata.east_asian_width(c) in "WF" else "fonts-noto-core"
    package = "fonts-symbola" if unicodedata.category(c) == "So" else package
    return f"no installed font has {named(c)}. Install one (on Debian: apt install {package})"
