"""What a piece of LaTeX needs in its preamble, and the document around it."""

from __future__ import annotations

import re

from exactprob.display.latex import scripts
from exactprob.display.latex.escaping import T1_ONLY

# The room in a standalone document, in ems across and lines down.
PAGE = {"width": 45.0}
SLIDE = {"fit": "slide", "width": 39.0, "height": 16}

_T1 = r"\usepackage[T1]{fontenc}"
_DEPTH = r"\splitmaxdepth=4pt"  # beamer breaks a frame as if its last row had no depth
_PACKAGES = {
    _T1: f"[{T1_ONLY}]",
    r"\usepackage{amsmath,amssymb}": "",
    r"\usepackage{amsthm}": r"\\begin\{(proof|theorem|nontheorem|conjecture)\}",
    r"\newtheorem{theorem}{Theorem}": r"\\begin\{theorem\}",
    r"\newtheorem{nontheorem}{False claim}": r"\\begin\{nontheorem\}",
    r"\newtheorem{conjecture}{Conjecture}": r"\\begin\{conjecture\}",
    r"\usepackage{booktabs}": r"\\toprule",
    r"\usepackage{longtable}": r"\\begin\{longtable\}",
    r"\usepackage{graphicx}": r"\\resizebox|\\includegraphics",
    r"\usepackage{caption}": r"\\captionof",
    r"\usepackage{tikz}": r"\\begin\{tikzpicture\}",
    r"\setbeamertemplate{frametitle continuation}[from second]": r"\\begin\{frame\}",
    _DEPTH: r"\\begin\{frame\}",
}
_DECLARED = re.compile(r"^% Needs (\\use.*)\n", re.MULTILINE)
_ARTICLE = r"""\documentclass{article}
\usepackage[a4paper,textwidth=16cm,vmargin=2.5cm]{geometry}
\setlength{\parskip}{1ex plus 0.5ex}"""
_BEAMER = r"""\documentclass[10pt,aspectratio=169,t,notheorems]{beamer}
\usefonttheme[onlymath]{serif}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{footline}[frame number]
\setbeamertemplate{caption}[numbered]"""
_PDFLATEX = r"\IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{}"
# A missing letter is an error, and mathematics can be searched and copied, as with pdflatex.
_LUALATEX = r"""\tracinglostchars=3 \pdfvariable gentounicode=1
{\def\pdfglyphtounicode{\pdfextension glyphtounicode}\input{glyphtounicode}}"""


def needs(tex: str) -> list[str]:
    """The lines of a preamble for this LaTeX."""
    fonts = scripts.preamble(tex)
    found = [line for line, sign in _PACKAGES.items() if re.search(sign, tex)]
    found = [line for line in found if line != _T1 or not fonts]
    return list(dict.fromkeys(found + _DECLARED.findall(tex) + fonts))


def _notes(tex: str, needed: list[str]) -> list[str]:
    """Comments on text that needs LuaLaTeX."""
    if scripts.FONTSPEC not in needed:
        return []
    obstacle = scripts.obstacle(tex)
    note = "% Typeset with LuaLaTeX (lualatex): pdflatex lacks some of the characters."
    return [note, f"% Where this was written, {obstacle}."] if obstacle else [note]


def fragment(body: str, fit: str = "page") -> str:
    r"""LaTeX for ``\input``, under comments that state what it needs."""
    needed = needs(body) + [_DEPTH] * (fit == "slide")
    lines = [*_notes(body, needed), *(f"% Needs {line}" for line in needed)]
    body = _DECLARED.sub("", body)
    if fit == "slide":
        lines += [
            r"% If it is long, use \begin{frame}[allowframebreaks]",
            r"\par\allowdisplaybreaks",
        ]
    elif not re.match(r"\\(begin|(sub)*section)\b", body):  # those end a paragraph themselves
        lines.append(r"\par")
    return "\n".join([*lines, r"\noindent" * body.startswith(r"\[") + body]) + "\n"


def document(body: str, title: str = "", author: str = "", slides: bool = False) -> str:
    """A standalone article, or a beamer document whose body is frames. All the parts are LaTeX."""
    if slides:
        heading = rf"\title{{{title}}}\author{{{author}}}\date{{}}\frame[c,plain]{{\titlepage}}"
    else:
        parts = [rf"\LARGE {title}"] * bool(title) + [rf"\large {author}"] * bool(author)
        heading = r"\begin{center}" + r"\par\medskip".join(parts) + r"\end{center}"
    if not (title or author):
        heading = "" if body else r"\frame{}" if slides else r"\null"
    text = f"{heading}\n{body}"
    needed = needs(text)
    notes = _notes(text, needed)
    lines = [
        *(["% !TeX program = lualatex", *notes] if notes else []),
        _BEAMER if slides else _ARTICLE,
        _LUALATEX if notes else _PDFLATEX,
        *needed,
        r"\begin{document}",
        _DECLARED.sub("", text),
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
