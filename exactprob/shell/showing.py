"""Results and errors as the prompt and the command line print them."""

from __future__ import annotations

import re
import sys
import traceback
from pathlib import Path
from typing import Any

from sympy import Basic

from exactprob.display.elements.conditions import SideConditions
from exactprob.display.text import expression_text
from exactprob.errors import ExactProbError
from exactprob.shell.spelling import as_typed
from exactprob.spaces.values import Value
from exactprob.weights.numbers.exact_floats import ExactFloat, Spelling
from exactprob.weights.numbers.integers import integer_text

_HERE = Path(__file__).parent
_BARE_KET = re.compile(r"""^[^'"]*\|[\w,]+[>⟩]\s*(\+|\)|$)""")
_POLYNOMIAL_Y = '. Here y is the polynomial functor: var("y") makes it a symbol'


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


def error_text(error: BaseException) -> str:
    """One of the library's errors, in one message."""
    hint = _POLYNOMIAL_Y * bool(re.search(r"\by\b[^:]* is not a weight", str(error)))
    return f"{type(error).__name__}: {error}{hint}"


def print_error(error: BaseException, script: str | None = None) -> None:
    """Our own error as a message, with its line in a script; any other as the user's traceback."""
    if isinstance(error, SyntaxError) and error.text:
        if as_typed(error.text) != error.text:
            error.text, error.offset = as_typed(error.text), None
        if _BARE_KET.search(error.text):
            error.msg += '. Kets are text, as in Multiset("9|H> + 1|T>")'
    report = traceback.TracebackException.from_exception(error)
    frames = [frame for frame in report.stack if Path(frame.filename).parent != _HERE]
    if isinstance(error, ExactProbError):
        places = [f"{script}, line {f.lineno}: " for f in frames if f.filename == script]
        print("".join(places[-1:]) + error_text(error), file=sys.stderr)
    else:
        parsing = isinstance(error, SyntaxError) and not any(f.name == "<module>" for f in frames)
        report.stack[:] = [] if parsing else frames
        print("".join(report.format()), end="", file=sys.stderr)
