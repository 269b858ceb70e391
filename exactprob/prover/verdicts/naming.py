"""The names of givens and of variables."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count

from exactprob.display.latex.expressions import symbol_latex, words_latex
from exactprob.display.views import Tex
from exactprob.prover.algebra.indices import Index

Names = Mapping[Index, Tex]

COMMAS, AND = Tex(", "), Tex(r"\text{ and }", " and ")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def named(name: str) -> Tex:
    """The name of a given, a set of draws or the state of a loop. Any other stays text."""
    if draws := re.fullmatch(r"M\[([A-Za-z0-9+-]{1,12})\]\(([A-Za-z])\)", name):
        return Tex(rf"\mathcal{{M}}[{draws[1]}]({draws[2]})", name)
    if state := re.fullmatch(r"(\w{1,12})\[([A-Za-z0-9+-]{1,12})\]", name):  # after some rounds
        return Tex(f"{{{symbol_latex(state[1])}}}_{{{state[2]}}}", name)
    return Tex(symbol_latex(name), name)


def words(text: str) -> Tex:
    """Plain words, among mathematics."""
    return Tex(words_latex(text), text)


def numbered(letter: str, n: int) -> Tex:
    """A letter with a number under it."""
    return Tex(f"{symbol_latex(letter)}_{{{n}}}", letter + str(n).translate(_SUBSCRIPTS))


def naming(variables: Iterable[Index], names: Names, taken: Collection[str]) -> Names:
    """Names for more variables, none of which is taken: x, x′, ... for those in X."""
    more = dict(names)
    for v in variables:
        used = {*taken, *map(str, more.values())}
        more[v] = next(name for name in letters(v.sort.name) if str(name) not in used)
    return more


def letters(sort: str) -> Iterator[Tex]:
    """The names for a member of a set, the best first."""
    letter = sort[0].lower() if sort[0].isalpha() else "i"
    letter = "φ" if sort.startswith("M[") else letter  # for a draw
    for n in count():
        primed = Tex(symbol_latex(letter) + "'" * n, letter + "′" * n)
        yield primed if n < 3 else numbered(letter, n)
