"""How wide LaTeX mathematics is, and where to break it.

Widths are in ems, from the metrics of Computer Modern, rounded up. The source is only measured
and cut, so a command that is not known here costs accuracy and nothing else.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from exactprob.weights.caches import cached

_TOKEN = re.compile(r"\\[A-Za-z]+\*?|\\.|[0-9]{1,12}|.", re.DOTALL)
_JOINT = re.compile(r"(?<= )(?=\+ |\\big/ )|(?<=\}\\,)(?=\\textit)")
_GROUPING = {"{": 1, "}": -1, r"\left": 1, r"\right": -1, r"\begin": 1, r"\end": -1}
_SCRIPT = 0.82
_NEVER = 10**6  # the depth of a place that is broken only if all else fails

RELATION, SUM, QUOTIENT, PRODUCT, COMMA, FACTOR, ANYWHERE = range(7)
_KINDS = 8  # those, and a wide space

_OPERATORS = {
    operator: kind
    for kind, operators in {
        RELATION: r"= < > \approx \neq \ne \leq \le \geq \ge \equiv \iff \implies \Rightarrow \to "
        r"\mapsto \Leftrightarrow \rightarrow \propto \in \cong \stackrel \overset",
        SUM: r"+ - \pm \gg \ll \lll \models \land \lor \wedge \vee",
        QUOTIENT: r"/ \big",
        PRODUCT: r"\cdot \times \otimes \circ \mathbin \triangleleft",
    }.items()
    for operator in operators.split()
}
_SPACING = {RELATION: 0.56, SUM: 0.56, PRODUCT: 0.45}
_IN_TEXT = {
    c: width
    for width, characters in {
        0.28: "il.,:;!'[]|",
        0.34: " fj-",
        0.4: "rstI()",
        0.45: "cez",
        0.53: "ago/*",
        0.56: "bdhknpquvxyJS",
        0.71: "BEFLPZ",
        0.79: "wACDGHKNOQRTUVXY+=<>@?",
        0.92: "mM",
        1.03: "W",
    }.items()
    for c in characters
}
_IN_MATH = {
    c: width
    for width, characters in {
        0.28: ".!'[]|",
        0.39: "ilt()",
        0.48: ",;cejrs",
        0.54: "abdgopqvyzI/*",
        0.61: "fhknux",
        0.75: "wAJLSZ",
        0.79: "+-=<>CFGOPQRTU",
        0.92: "mBDEHKNVXY",
        1.09: "MW",
    }.items()
    for c in characters
}
_COMMANDS = {
    f"\\{name}": width
    for width, names in {
        0.0: "displaystyle textstyle limits nolimits bigl bigr mathbin mathrel mathrm mathit "
        "mathbf mathsf mathcal mathbb operatorname phantom ensuremath overline bar hat tilde "
        "char / ! ' ` ^ ~ = . \" u v r H c d",
        0.28: ", : ; cdot vert",
        0.4: "left right big Bigl Bigr langle rangle textbar",
        0.62: "{ } _ $ ell circ dagger beta gamma delta theta lambda mu nu rho tau pi",
        1.0: "quad varpi gg ll to mapsto rightarrow Rightarrow Leftrightarrow models sqrt",
        1.4: "lll cdots ldots dots log sin cos tan",
        1.9: "sum prod int exp max min",
        2.3: "qquad iff implies",
    }.items()
    for name in names.split()
} | {"\\ ": 0.34}
_TEXTS = {r"\text": 1.0, r"\textit": 1.1, r"\textrm": 1.0, r"\textbf": 1.16, r"\texttt": 1.3}
_STACKED = (r"\frac", r"\dfrac", r"\tfrac", r"\binom", r"\overset", r"\underset", r"\stackrel")
_LIMITS = (r"\sum", r"\prod", r"\underbrace")


class Atom(NamedTuple):
    """A piece that a line never breaks: its first token, its source and its width."""

    head: str
    tex: str
    width: float


class _State(NamedTuple):
    """A place in a formula: the open brackets, the atom before, and if a space followed."""

    depth: int
    before: str
    spaced: bool


class _Reader:
    """Reads source as atoms."""

    def __init__(self, tex: str) -> None:
        self.tokens, self.at = [*_TOKEN.findall(tex), ""], 0

    def atoms(self, closing: str = "", text: bool = False, spaced: bool = True) -> list[Atom]:
        found = []
        while (head := self.tokens[self.at]) and head != closing:
            start = self.at
            width = self.scripted(text, spaced)
            found.append(Atom(head, "".join(self.tokens[start : self.at]), width))
        self.at += bool(head)
        return found

    def scripted(self, text: bool, spaced: bool) -> float:
        head = self.tokens[self.at]
        width, scripts = self.nucleus(text, spaced), 0.0
        while not text and self.tokens[self.at] in ("^", "_"):
            self.at += 1
            scripts = max(scripts, _SCRIPT * self.argument(False, False) + 0.05)
        return max(width, scripts + 0.34) if head in _LIMITS else width + scripts

    def argument(self, text: bool, spaced: bool) -> float:
        while self.tokens[self.at].isspace():
            self.at += 1
        if self.tokens[self.at] != "{":
            return self.nucleus(text, spaced)
        self.at += 1
        return sum(atom.width for atom in self.atoms("}", text, spaced))

    def nucleus(self, text: bool, spaced: bool) -> float:
        token = self.tokens[self.at]
        if token == "{":
            inner = self.argument(text, spaced and self.tokens[self.at + 2 : self.at + 3] != ["}"])
            return inner
        self.at += bool(token)
        if token.isdigit():
            return 0.5 * len(token)
        space = _SPACING.get(_OPERATORS.get(token, FACTOR), 0) if spaced and not text else 0
        if token in _STACKED:
            return max(self.argument(False, spaced), self.argument(False, spaced)) + 0.24 + space
        if token in _TEXTS:
            return _TEXTS[token] * self.argument(True, False)
        if token == r"\underbrace":
            return max(self.argument(False, spaced), 1.8)
        if token == r"\left":
            inside = sum(atom.width for atom in self.atoms(r"\right", text, spaced))
            return inside + self.argument(False, False) + 1.1
        if token == r"\begin":
            return self.environment()
        if token.startswith("\\"):
            takes = self.tokens[self.at] == "{"
            return (
                _COMMANDS.get(token, 0.84) + space + (self.argument(text, spaced) if takes else 0)
            )
        if text:
            return _IN_TEXT.get(token, 0.8 if token.islower() else 1.0 if token else 0)
        if token.isspace() or not token:
            return 0
        return _IN_MATH.get(token, 0.9 if token.isalpha() else 0.8) + space

    def environment(self) -> float:
        self.argument(True, False)
        widest = row = 0.0
        for atom in self.atoms(r"\end"):
            row = 0 if atom.head == r"\\" else row + atom.width
            widest = max(widest, row)
        self.argument(True, False)
        return widest


def width(tex: str) -> float:
    r"""The width of mathematics in display style.

    >>> width(r"\frac{1}{1000}")
    2.24
    """
    return sum([size for _, size in map(_measured, _terms(tex))])


def _terms(tex: str) -> Iterator[str]:
    """The source cut between terms and names, outside any group. The pieces mostly repeat."""
    pieces, depth = [], 0
    for piece in _JOINT.split(tex):
        pieces.append(piece)
        depth += _groups_opened(piece)
        if depth == 0:
            yield "".join(pieces)
            pieces.clear()
    if pieces:
        yield "".join(pieces)


@cached(4096)
def _groups_opened(tex: str) -> int:
    return sum(_GROUPING.get(token, 0) for token in _TOKEN.findall(tex))


@cached(4096)
def _measured(tex: str) -> tuple[list[Atom], float]:
    atoms = _Reader(tex).atoms()
    return atoms, sum(atom.width for atom in atoms)


def broken(tex: str, room: float, indent: float = 1.3) -> list[str]:
    """Mathematics as lines no wider than ``room``, with ``indent`` less after the first.

    >>> broken("(a + b) + (c + d) + e", 7)
    ['(a + b)', '+ (c + d)', '+ e']
    """
    if all(used <= room for used in accumulate(_measured(term)[1] for term in _terms(tex))):
        return [tex]
    atoms: list[Atom] = []
    ranks: list[int] = []
    state = _State(0, "", False)
    for term in _terms(tex):
        more, state = _ranks(term, state)
        atoms += _measured(term)[0]
        ranks += more
    widths = [atom.width for atom in atoms]
    lines: list[list[Atom]] = [[]]
    left = room

    def place(start: int, end: int) -> None:
        nonlocal left
        size = sum(widths[start:end])
        if size > max(left, room - indent) and end - start > 1:
            best = min(ranks[start + 1 : end])
            cuts = [start, *(i for i in range(start + 1, end) if ranks[i] == best), end]
            for a, b in pairwise(cuts):
                place(a, b)
            return
        if size > left and lines[-1]:
            dangling = [lines[-1].pop()] if lines[-1][-1].head in _OPERATORS else []
            lines.append(dangling)
            left = room - indent - sum(atom.width for atom in dangling)
        while not lines[-1] and start < end and atoms[start].tex.isspace():
            start += 1
        lines[-1] += atoms[start:end]
        left -= size

    place(0, len(atoms))
    return [text for line in lines if (text := _joined(line))]


def _joined(line: list[Atom]) -> str:
    while line and line[-1].tex.isspace():
        line.pop()
    return "".join([atom.tex for atom in line]).lstrip()


@cached(4096)
def _ranks(tex: str, state: _State) -> tuple[list[int], _State]:
    """How unwelcome a break is before each atom: the depth of brackets, then the kind of joint."""
    ranks, (depth, before, spaced) = [], state
    for head, _, _ in _measured(tex)[0]:
        if head.isspace():
            level, kind, spaced = _NEVER, ANYWHERE, True
        else:
            deeper, kind, opened = _joint(before, head, spaced)
            if depth and not deeper and (before == "," or head == r"\mid"):
                kind = RELATION - 1  # P(X = 1, Y = 2) breaks between its equations
            level = deeper if deeper >= _NEVER - 1 else depth + deeper
            depth, before, spaced = depth + opened, head, False
        ranks.append(level * _KINDS + kind)
    return ranks, _State(depth, before, spaced)


def _joint(before: str, head: str, spaced: bool) -> tuple[int, int, int]:
    """The extra depth and the kind of a break between two atoms, and the brackets then opened."""
    opened = (head in ("(", "[")) - (head in (")", "]"))
    if before in (r"\bigl", r"\bigr", r"\big", r"\Bigl", r"\Bigr"):
        return _NEVER, ANYWHERE, opened
    if before in _OPERATORS or before in ("(", "["):
        return _NEVER - 1, ANYWHERE, opened
    if before in (r"\quad", r"\qquad"):
        return 0, RELATION - 1, opened
    if head in _OPERATORS:
        return 0, _OPERATORS[head], opened
    if before in (",", ";", "\\ ") or head == r"\mid" or (head in _TEXTS and before in _TEXTS):
        return 0, COMMA, opened
    # A bracket with no space before it holds an argument, as in c(x)(y).
    if before == r"\," or head in ("[", r"\bigl", r"\left", "|") or (head == "(" and spaced):
        return 0, FACTOR, opened
    return 1, FACTOR if spaced else ANYWHERE, opened
