r"""Users' text as LaTeX that prints it and never obeys it.

Everything is first written for pdflatex, and what that lacks is left for LuaLaTeX. MathJax and
KaTeX know few commands inside ``\text``, so ``for_web`` rewrites those that ``text_latex`` uses.
"""

from __future__ import annotations

import re
import unicodedata

_LOWER = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
_UPPER = "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P S Sigma T Upsilon Phi X Psi Omega"
_SIGNS = (
    "ϵepsilon ϕphi ϑvartheta ϱvarrho ϖvarpi µmu ℓell ∞infty ∂partial ∅emptyset ⊥perp ⊤top ¬neg "
    "±pm ×times ÷div ·cdot ∘circ •bullet ⊗otimes ⊕oplus ∧wedge ∨vee ∩cap ∪cup ≤leq ≥geq ≠neq "
    "≈approx ≡equiv ∼sim ∝propto ∈in ∉notin ⊂subset ⊆subseteq ∀forall ∃exists →rightarrow "
    "←leftarrow ↔leftrightarrow ⇒Rightarrow ⇔Leftrightarrow ↦mapsto ↑uparrow ↓downarrow ≪ll ≫gg "
    "⋘lll ⊨models ⊸multimap ◁triangleleft †dagger ⟨langle ⟩rangle √surd ∑Sigma ∏Pi …ldots "
    "♠spadesuit ♡heartsuit ♥heartsuit ♢diamondsuit ♦diamondsuit ♣clubsuit ✓checkmark □square"
)

# The characters that pdflatex has only in mathematics.
MATH = {
    **{
        chr(start + i): rf"\{name}" if len(name) > 1 else rf"\mathrm{{{name}}}"
        for start, names in ((ord("α"), _LOWER), (ord("Α"), _UPPER))
        for i, name in enumerate(names.split())
    },
    **{sign[0]: rf"\{sign[1:]}" for sign in _SIGNS.split()},
    **{c: f"{{}}^{{{plain}}}" for c, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n", strict=True)},
    **{c: f"{{}}_{{{plain}}}" for c, plain in zip("₀₁₂₃₄₅₆₇₈₉ᵢₙ", "0123456789in", strict=True)},
    **{c: rf"\mathbb{{{plain}}}" for c, plain in zip("ℕℤℚℝ", "NZQR", strict=True)},
    "−": "-",
    "′": "{}'",
    "°": r"{}^{\circ}",
}

# Each special character in pdflatex's text, and in the mathematics of MathJax and KaTeX.
_SPECIAL = {
    **{c: (f"\\{c}", f"\\{c}") for c in "#$%&_{}"},
    "\\": (r"\textbackslash{}", r"\backslash "),
    "~": (r"\textasciitilde{}", r"{\sim}"),
    "^": (r"\textasciicircum{}", r"{}^{\wedge}"),
    "<": (r"\textless{}", r"{\lt}"),
    ">": (r"\textgreater{}", r"{\gt}"),
    "|": (r"\textbar{}", r"{\vert}"),
    '"': (r"\texttt{\char34}", r'\text{"}'),
    "`": (r"\texttt{\`{}}", r"\grave{\ }"),
    "[": ("{[}", "["),
    "*": ("{*}", "{*}"),
}
_LETTERS = "ßæÆœŒøØłŁı¡¿£€¥¢§¶©®™½¼¾–—‘’“”"
T1_ONLY = "ðÐþÞđĐŋŊ«»„ąĄęĘįĮųŲ"
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307", "`'^~=u.", strict=True))
_ACCENTS |= dict(zip("\u0308\u030a\u030b\u030c\u0323\u0326\u0327", '"rHvdcc', strict=True))
_MARKS = {command: mark for mark, command in _ACCENTS.items()}
_PLAIN = re.compile(r"[A-Za-z0-9 ]*")
_LIGATURE = re.compile(r"([-',])(?=\1)")
JOINERS = "\u200c\u200d"  # unseen, but they change the shapes of letters
_GREEK = re.compile("[Α-ω]")
_GREEK_WORD = re.compile("[Α-ω]{3}|[Α-ω][\u0300-\u036f]")
_VARIATIONS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def is_greek(text: str) -> bool:
    """Whether the Greek letters of a text spell words. Otherwise they are mathematics."""
    return bool(_GREEK_WORD.search(unicodedata.normalize("NFD", text)))


def is_right_to_left(c: str) -> bool:
    """Whether a character is of a script such as Hebrew or Arabic."""
    return unicodedata.bidirectional(c) in ("R", "AL")


def beyond_pdflatex(tex: str) -> list[str]:
    """The characters of some LaTeX that pdflatex cannot set."""
    return sorted(c for c in set(tex) if not c.isascii() and c not in _LETTERS + T1_ONLY)


def text_latex(text: str, greek: bool = False) -> str:
    r"""Text for LaTeX's text mode. ``greek`` says that it is a piece of a Greek text.

    >>> print(text_latex(r"50% of \input{θ} или"))
    50\% of \textbackslash{}input\{\ensuremath{\theta}\} или
    """
    if _PLAIN.fullmatch(text):
        return text
    text, greek = unicodedata.normalize("NFC", text), greek or is_greek(text)
    tex = "".join(c if greek and _GREEK.match(c) else _character(c) for c in text)
    return _LIGATURE.sub(r"\1\\/", tex)


def _character(c: str) -> str:
    if c in _SPECIAL:
        return _SPECIAL[c][0]
    if c in MATH:
        return rf"\ensuremath{{{MATH[c]}}}"
    if c.isspace():
        return " "
    if " " < c <= "~" or c in _LETTERS or c in T1_ONLY or c in JOINERS:
        return c
    if unicodedata.category(c) == "Cf" or _VARIATIONS.match(c):
        return ""  # these have no shape
    if unicodedata.category(c) in ("Cc", "Cs"):
        return text_latex(repr(c)[1:-1])
    base, *marks = list(unicodedata.normalize("NFD", c))
    if marks and base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            base = rf"\{_ACCENTS[mark]}{{{base}}}"
        return base
    return c


def cut(word: str, size: int) -> list[str]:
    """A word in pieces of about this many characters. A letter keeps its marks and its conjunct."""
    pieces = [""]
    for before, c in zip(f" {word}", word, strict=False):
        joined = unicodedata.category(c)[0] == "M" or unicodedata.combining(before) == 9
        if len(pieces[-1]) >= size and not (joined or c in JOINERS or before in JOINERS):
            pieces.append("")
        pieces[-1] += c
    return pieces


def _braced(depth: int) -> str:
    """A pattern for what stands between balanced braces."""
    return r"(?:\\.|[^\\{}]" + (rf"|\{{{_braced(depth - 1)}\}})*" if depth else ")*")


_TEXT = re.compile(rf"\\(text|textit|textbf|texttt)\{{({_braced(5)})\}}")
_ON_THE_WEB = dict(_SPECIAL.values())
_ESCAPE = re.compile("|".join([rf"\\ensuremath\{{({_braced(3)})\}}", *map(re.escape, _ON_THE_WEB)]))
_ACCENTED = re.compile(rf"\\([{re.escape(''.join(_MARKS))}])\{{(\w)\}}")


def for_web(tex: str) -> str:
    r"""Mathematics as MathJax and KaTeX read it.

    >>> print(for_web(r"\text{R\&D caf\'{e}}"))
    \text{R}\&\text{D café}
    """
    return _TEXT.sub(_web_text, tex)


def _web_text(match: re.Match[str]) -> str:
    opening, text, accents = rf"\{match[1]}{{", match[2].replace(r"\/", ""), 1
    while accents:
        text, accents = _ACCENTED.subn(
            lambda m: unicodedata.normalize("NFC", m[2] + _MARKS[m[1]]), text
        )
    text = _ESCAPE.sub(
        lambda m: "}" + (f"{{{m[1]}}}" if m[1] else _ON_THE_WEB[m[0]]) + opening, text
    )
    return f"{opening}{text}}}".replace(f"{opening}}}", "")


def text_markdown(text: str) -> str:
    r"""Text that Markdown shows as typed, on one line.

    >>> print(text_markdown("1|<b>_x_>"))
    1\|\<b>\_x\_>
    """
    return re.sub(r"[\\`*_\[\]<|$&#~]|^[>+-](?![0-9])", r"\\\g<0>", " ".join(text.splitlines()))
