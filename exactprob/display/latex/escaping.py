r"""Users' text as LaTeX that prints it and never obeys it.

Everything is first written for pdflatex. MathJax and KaTeX know few commands inside ``\text``,
so ``for_web`` rewrites those that ``text_latex`` uses.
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
_MATH_ACCENTS = {"\u0300": "grave", "\u0301": "acute", "\u0308": "ddot", "\u0342": "tilde"}
_MARKS = {command: mark for mark, command in _ACCENTS.items()}
_PLAIN = re.compile(r"[A-Za-z0-9 ]*")
_LIGATURE = re.compile(r"([-',])(?=\1)")


def text_latex(text: str) -> str:
    r"""Text for LaTeX's text mode. A character that pdflatex lacks shows as its code point.

    >>> print(text_latex(r"50% of \input{θ}"))
    50\% of \textbackslash{}input\{\ensuremath{\theta}\}
    """
    if _PLAIN.fullmatch(text):
        return text
    return _LIGATURE.sub(r"\1\\/", "".join(map(_character, unicodedata.normalize("NFC", text))))


def _character(c: str) -> str:
    if c in _SPECIAL:
        return _SPECIAL[c][0]
    if c in MATH:
        return rf"\ensuremath{{{MATH[c]}}}"
    if c.isspace():
        return " "
    if " " < c <= "~" or c in _LETTERS or c in T1_ONLY:
        return c
    base, *marks = list(unicodedata.normalize("NFD", c))
    if marks and base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            base = rf"\{_ACCENTS[mark]}{{{base}}}"
        return base
    if marks and base in MATH and base.isalpha() and all(mark in _MATH_ACCENTS for mark in marks):
        tex = MATH[base]
        for mark in marks:
            tex = rf"\{_MATH_ACCENTS[mark]}{{{tex}}}"
        return rf"\ensuremath{{{tex}}}"
    return f"{{[}}U+{ord(c):04X}]"


def _braced(depth: int) -> str:
    """A pattern for what stands between balanced braces."""
    return r"(?:\\.|[^\\{}]" + (rf"|\{{{_braced(depth - 1)}\}})*" if depth else ")*")


_TEXT = re.compile(rf"\\(text|textit|textbf|texttt)\{{({_braced(5)})\}}")
_ON_THE_WEB = dict(_SPECIAL.values())
_ESCAPE = re.compile("|".join([rf"\\ensuremath\{{({_braced(3)})\}}", *map(re.escape, _ON_THE_WEB)]))
_ACCENTED = re.compile(rf"\\([{re.escape(''.join(_MARKS))}])\{{(\w)\}}")
_CODE_POINT = re.compile(r"\{\[\}U\+([0-9A-F]{4,6})\]")


def for_web(tex: str) -> str:
    r"""Mathematics as MathJax and KaTeX read it.

    >>> print(for_web(r"\text{R\&D caf\'{e}}"))
    \text{R}\&\text{D café}
    """
    return _TEXT.sub(_web_text, tex)


def _web_text(match: re.Match[str]) -> str:
    opening, text, accents = rf"\{match[1]}{{", match[2].replace(r"\/", ""), 1
    text = _CODE_POINT.sub(_restored, text)
    while accents:
        text, accents = _ACCENTED.subn(
            lambda m: unicodedata.normalize("NFC", m[2] + _MARKS[m[1]]), text
        )
    text = _ESCAPE.sub(
        lambda m: "}" + (f"{{{m[1]}}}" if m[1] else _ON_THE_WEB[m[0]]) + opening, text
    )
    return f"{opening}{text}}}".replace(f"{opening}}}", "")


def _restored(code_point: re.Match[str]) -> str:
    """A browser has every printable character, but KaTeX refuses a stray accent."""
    c = chr(int(code_point[1], 16))
    return c if c.isprintable() and not "\u0300" <= c <= "\u036f" else code_point[0]


def text_markdown(text: str) -> str:
    r"""Text that Markdown shows as typed, on one line.

    >>> print(text_markdown("1|<b>_x_>"))
    1\|\<b>\_x\_>
    """
    return re.sub(r"[\\`*_\[\]<|$&#~]|^[>+-](?![0-9])", r"\\\g<0>", " ".join(text.splitlines()))
