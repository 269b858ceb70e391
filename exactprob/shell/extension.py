"""The dialect in IPython and in notebooks: ``%load_ext exactprob``."""

from __future__ import annotations

import ast
from fractions import Fraction
from typing import Any

from sympy import Basic, Rational

from exactprob.display.style import BOUNDED
from exactprob.display.views import Weight
from exactprob.errors import ExactProbError, UsageError
from exactprob.progress import close_bars
from exactprob.shell.dialect import exact
from exactprob.shell.mistakes import error_text, is_in_function, tidy
from exactprob.shell.names import HIDDEN, public_names
from exactprob.shell.showing import beside, prompt_text, result_text
from exactprob.shell.spelling import respelled
from exactprob.spaces.values import Value
from exactprob.weights.numbers.exact_floats import ExactFloat


def load(ipython: Any) -> None:
    """Add the names and the dialect. A name that the user has already set is kept."""
    ipython.push({k: v for k, v in public_names().items() if k not in ipython.user_ns}, False)
    if _respell in ipython.input_transformers_post:
        return
    ipython.input_transformers_post.append(_respell)
    ipython.ast_transformers.append(_Transformer(ipython))
    ipython.events.register("post_execute", close_bars)
    shown = Exception, KeyboardInterrupt, *ipython.custom_exceptions
    ipython.set_custom_exc(shown, _handler(ipython))

    # IPython asks whether a block is finished before it respells, and <<< would end it early.
    manager = ipython.input_transformer_manager
    is_complete = manager.check_complete
    manager.check_complete = lambda cell: is_complete(respelled(cell))

    plain = ipython.display_formatter.formatters["text/plain"]
    # A class's own repr outranks its base's printer.
    for kind in int, ExactFloat, Fraction, Basic, *_family(Value):
        plain.for_type(kind, _print)
    ipython.display_formatter.formatters["text/latex"].for_type(Rational, _typeset)


def _family(kind: Any) -> list[type]:
    return [kind, *(member for child in kind.__subclasses__() for member in _family(child))]


def _print(value: Any, printer: Any, cycle: bool) -> None:
    inside = repr if isinstance(value, (Value, ExactFloat)) else result_text
    printer.text(inside(value) if len(printer.stack) > 1 else prompt_text(value))


def _typeset(value: Rational) -> str:
    exact = Weight(value).tex(BOUNDED)
    near = "" if r"\approx" in exact else beside(value, latex=True)
    return rf"$\displaystyle {exact}{near}$"


def _respell(lines: list[str]) -> list[str]:
    return respelled("".join(lines)).splitlines(keepends=True)


class _Transformer:
    def __init__(self, ipython: Any) -> None:
        self._ipython = ipython

    def visit(self, tree: ast.AST) -> Any:
        from IPython.core.error import InputRejected

        for name, value in HIDDEN.items():  # here, so that they outlive %reset
            self._ipython.user_ns.setdefault(name, value)
        try:
            return exact(tree, typed=True)
        except UsageError as error:
            raise InputRejected(str(error)) from None
        except RecursionError:  # after any other error, IPython would go on with floats
            raise InputRejected("the expression is too long: split it, or use sum(...)") from None


def _handler(ipython: Any) -> Any:
    """Shows errors without our frames, and leaves to an earlier handler what it asked for."""
    earlier, theirs = getattr(ipython, "CustomTB", None), ipython.custom_exceptions

    def show(shell: Any, kind: type, error: Any, trace: Any, tb_offset: Any = None) -> Any:
        is_ours = isinstance(error, ExactProbError)
        if earlier and isinstance(error, theirs) and not is_ours:
            return earlier(kind, error, trace, tb_offset=tb_offset)
        tidy(error)
        if is_ours and not is_in_function(error):
            error._render_traceback_ = lambda: [error_text(error)]
        return shell.showtraceback((kind, error, error.__traceback__))

    return show
