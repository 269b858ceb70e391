"""Results as the prompt and the command line print them."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import Any

from sympy import Basic, Expr, Float

from exactprob.core.weighted import Weighted
from exactprob.display.displayable import Lines, text_of
from exactprob.display.elements.conditions import SideConditions
from exactprob.display.numerals.numbers import EASY
from exactprob.display.style import PLAIN
from exactprob.display.text import expression_text
from exactprob.display.views import Weight
from exactprob.errors import ExactProbError
from exactprob.progress import waiting
from exactprob.spaces.values import Value
from exactprob.weights.balls.digits import scientific
from exactprob.weights.numbers.exact_floats import ExactFloat, Spelling
from exactprob.weights.numbers.integers import integer_text

_MOST_ROUNDED = 12  # the terms of a sum that is shown a second time, in decimals
_MOST_ZEROS = 6  # after the point; a smaller number takes a power of ten


def result_text(value: Any, whole: bool = False) -> str:
    """A value with its side conditions: bounded as by ``repr``, or ``whole`` as by ``print``.

    >>> from exactprob import Distribution
    >>> print(result_text(Distribution("p|H> + (1-p)|T>")))
    p|H> + (1 - p)|T>
    provided 0 <= p <= 1
    """
    if isinstance(value, ExactFloat) and value.spelling != Spelling.DECIMAL:
        return expression_text(value.rational)
    try:
        text = str(value) if whole else repr(value)
    except ValueError:  # an integer past Python's limit on digits
        if not isinstance(value, (int, Basic, list, tuple, dict)):
            raise
        return integer_text(value) if isinstance(value, int) else expression_text(value)
    return with_conditions(text, value)


def with_conditions(text: str, value: Any) -> str:
    """Text for a value, and under it what the value assumes."""
    assumed = SideConditions(value.conditions).text() if isinstance(value, Value) else ""
    return f"{text}\nprovided {assumed}" if assumed else text


@waiting("writing")
def prompt_text(value: Any) -> str:
    """A result, and its decimals if a number in it is hard to take in.

    >>> from exactprob import dice
    >>> prompt_text(dice(10)[35]), prompt_text(dice(2)[7])
    ('7631/104976 ≈ 0.07269', '1/6')
    """
    if isinstance(value, Lines):
        return value
    text = result_text(value)
    with suppress(ExactProbError):  # decimals that cannot be had must not hide the result
        is_short = isinstance(value, Weighted) and text.count("|") <= _MOST_ROUNDED
        if is_short and "≈" not in text and _has_hard_weight(value):
            return f"{text}\n≈ {text_of(value, PLAIN, places=4).removeprefix('≈ ')}"
    return text if isinstance(value, float) and "/" not in text else text + beside(value)


def beside(value: object, latex: bool = False) -> str:
    """What follows a long number: ≈ or =, and four figures or more. Nothing follows the rest."""
    with suppress(ExactProbError):
        if isinstance(value, (Expr, ExactFloat, Fraction)) and _is_hard(value):
            weight = Weight(value)
            zeros = -scientific(weight.constant, 4)[1] - 4
            near = weight.decimal(PLAIN.but(places=4 + zeros * (0 < zeros <= _MOST_ZEROS)), latex)
            about = r"\approx" if latex else "≈"
            return f" {'=' if near.exact else about} {near.source}"
    return ""


def _has_hard_weight(value: Weighted) -> bool:
    return not value.free_symbols and any(_is_hard(value.closed_form(x)) for x in value)


def _is_hard(value: object) -> bool:
    """Whether something is a real constant, not whole, that is too long to read at a glance."""
    weight = Weight(value)
    if not weight.constant or (isinstance(value, Expr) and value.has(Float)):
        return False
    is_whole = weight.rational is not None and weight.rational.denominator == 1
    return not is_whole and len(weight.text(PLAIN)) > EASY
