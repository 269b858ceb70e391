"""What a piece of LaTeX needs in its preamble, and the document around it."""

from __future__ import annotations

import re

from exactprob.display.latex.escaping import T1_ONLY

PAGE_WIDTH = 45.0  # ems in a line of the standalone document

_PACKAGES = {
    r"\usepackage[T1]{fontenc}": f"[{T1_ONLY}]",
    r"\usepackage{amsmath,amssymb}": "",
    r"\usepackage{amsthm}": r"\\begin\{(proof|theorem|nontheorem|conjecture)\}",
    r"\newtheorem{theorem}{Theorem}": r"\\begin\{theorem\}",
    r"\newtheorem{nontheorem}{False claim}": r"\\begin\{nontheorem\}",
    r"\newtheorem{conjecture}{Conjecture}": r"\\begin\{conjecture\}",
    r"\usepackage{booktabs}": r"\\toprule",
    r"\usepackage{longtable}": r"\\begin\{longtable\}",
    r"\usepackage{graphicx}": r"\\resizebox",
    r"\usepackage{tikz}": r"\\begin\{tikzpicture\}",
}
_DECLARED = re.compile(r"^% Needs (\\use.*)\n", re.MULTILINE)


def needs(tex: str) -> list[str]:
    """The lines of a preamble for this LaTeX."""
    found = [line for line, sign in _PACKAGES.items() if re.search(sign, tex)]
    return list(dict.fromkeys(found + _DECLARED.findall(tex)))


def fragment(body: str) -> str:
    r"""LaTeX for ``\input``, under comments that state the packages that it needs."""
    return "".join(f"% Needs {line}\n" for line in needs(body)) + _DECLARED.sub("", body) + "\n"


def document(body: str, title: str = "") -> str:
    """A standalone document. ``title`` is LaTeX."""
    heading = rf"\begin{{center}}\LARGE {title}\end{{center}}" if title else r"\null" * (not body)
    lines = [
        r"\documentclass{article}",
        r"\IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{}",
        r"\usepackage[a4paper,textwidth=16cm,vmargin=2.5cm]{geometry}",
        *needs(title + "\n" + body),
        r"\setlength{\parskip}{1ex plus 0.5ex}",
        r"\begin{document}",
        heading,
        _DECLARED.sub("", body),
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
