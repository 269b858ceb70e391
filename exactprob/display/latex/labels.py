"""Outcomes as LaTeX."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from functools import singledispatch

from sympy import Expr, Rational

from exactprob.display.latex.expressions import expression_latex, letter_latex, words_latex
from exactprob.display.style import PLAIN, Style
from exactprob.display.text import label_text
from exactprob.weights.numbers.exact_floats import ExactFloat


def label_latex(label: Hashable, style: Style = PLAIN, inner: bool = False) -> str:
    r"""An outcome in math mode, as typed unless ``style.labels`` has LaTeX for it or its parts.

    >>> print(label_latex(("H", "50%", "N"), PLAIN.but(labels={"N": r"H^\perp"})))
    H, \text{50\%}, H^\perp
    """
    if label in style.labels:
        return style.labels[label]
    if isinstance(label, str):
        return letter_latex(label) or words_latex(label if label.strip() else f"“{label}”")
    if isinstance(label, tuple):
        parts = ", ".join(label_latex(part, style, inner=True) for part in label)
        return f"({parts})" if inner or len(label) < 2 else parts
    if isinstance(label, frozenset):
        members = (label_latex(x, style, inner=True) for x in sorted(label, key=label_text))
        return rf"\{{{', '.join(members)}\}}"
    if isinstance(label, ExactFloat) and label.is_short_decimal():
        return words_latex(repr(label))
    if isinstance(label, (int, Fraction, Rational, ExactFloat)) and not isinstance(label, bool):
        return label_text(label).replace("-", "{-}")
    if label is ...:
        return r"\text{others}"
    if isinstance(label, Expr):
        return expression_latex(label, style)
    return nested_latex(label, style)


@singledispatch
def nested_latex(label: object, style: Style) -> str:
    """Any other outcome, as its text. ``Displayable`` registers its own."""
    return words_latex(str(label))
