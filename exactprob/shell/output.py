"""The formats that the command line prints a result in."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from numbers import Number
from typing import Any

from sympy import Expr

from exactprob.display.displayable import Displayable, text_of
from exactprob.display.numerals.decimals import decimal
from exactprob.display.style import NOTATIONS, PAPER, PLAIN
from exactprob.display.views import inline
from exactprob.errors import UsageError
from exactprob.files.saving import to_json
from exactprob.progress import waiting
from exactprob.shell.showing import result_text


def add_format_options(parser: ArgumentParser) -> None:
    """``--decimal``, ``--notation``, ``--latex`` and ``--json``."""
    group = parser.add_argument_group("output (exact text by default)")
    group.add_argument("--decimal", type=int, metavar="N", help="round correctly to N places")
    group.add_argument(
        "--notation", choices=NOTATIONS, default=PAPER, help="kets, or tables and P(...)"
    )
    either = group.add_mutually_exclusive_group()
    either.add_argument("--latex", action="store_true", help="print LaTeX")
    either.add_argument("--json", action="store_true", help="print the JSON that load() reads")


@waiting("writing")
def formatted(value: Any, options: Namespace) -> str:
    """A result in the format that the options ask for."""
    places = options.decimal
    if options.json:
        if places is not None:
            raise UsageError("JSON is exact: leave out --decimal or --json")
        return to_json(value, ascii_only=True).rstrip("\n")  # whatever the output's encoding
    rounding = {"notation": options.notation} | ({} if places is None else {"places": places})
    if options.notation == PAPER:
        del rounding["notation"]  # a value may have a notation of its own
    elif isinstance(value, Displayable) and not options.latex:
        return value.text(conditions=True, **rounding)
    if not options.latex and places is None:
        return result_text(value, whole=True)
    if options.latex:
        if isinstance(value, Displayable):
            return value.latex(conditions=True, **rounding)
        return inline(value).math(PLAIN.but(**rounding))
    if isinstance(value, (Expr, Number)) or hasattr(value, "decimal"):
        return decimal(value, places)
    if isinstance(value, Displayable):
        return text_of(value, PLAIN, **rounding)
    raise UsageError(f"a {type(value).__name__} has no decimal form: leave out --decimal")
