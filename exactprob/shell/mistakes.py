"""Errors as the prompt and the command line show them: the user's lines, and a hint."""

from __future__ import annotations

import ast
import linecache
import re
import sys
import traceback
from pathlib import Path
from types import TracebackType

from exactprob.errors import ExactProbError, UsageError, did_you_mean
from exactprob.progress import close_bars
from exactprob.shell.spelling import as_typed

_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = {"sympy", "mpmath", "tqdm", *sys.stdlib_module_names}
_BARE_KET = re.compile(r"""^[^'"]*\|[\w,]+[>⟩]\s*(\+|\)|$)""")
_POLYNOMIAL_Y = '. Here y is the polynomial functor: var("y") makes it a symbol'
_OF_AN_EVENT = "For the chance of an event, write die().validity(lambda x: x > 3)"
_FROM_TEXTBOOKS = {
    **dict.fromkeys(["P", "Pr", "Prob"], _OF_AN_EVENT),
    "E": "For an expectation, write die().expectation()",
    "Var": "For a variance, write die().variance()",
}


def refuse_carets(tree: ast.AST) -> None:
    """Raise an error for ``2^3``, which Python would silently take as exclusive or."""
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
            a, b = _number_at(node.left, "right"), _number_at(node.right, "left")
            is_constant = not any(isinstance(part, ast.Name) for part in ast.walk(node))
            if a and b and (is_constant or b.col_offset - (a.end_col_offset or 0) <= len(" ^ ")):
                is_plain = (a, b) == (node.left, node.right) and type(a.value) is type(
                    b.value
                ) is int
                x, y = map(ast.unparse, (a, b)) if is_plain else ("2", "3")
                raise UsageError(
                    f"^ is not a power in Python: write ** as in {x}**{y}, "
                    f"or int({x}) ^ {y} for exclusive or"
                )


def _number_at(node: ast.expr, side: str) -> ast.Constant | None:
    """The number at one end of an expression, unless it is written as bits, as 0b11 or 0xFF is."""
    while isinstance(node, (ast.BinOp, ast.UnaryOp)):
        node = node.operand if isinstance(node, ast.UnaryOp) else getattr(node, side)
    if not isinstance(node, ast.Constant) or type(node.value) not in (int, float):
        return None
    length = (node.end_col_offset or 0) - node.col_offset
    is_bits = type(node.value) is int and not 10 ** (length - 1) <= max(node.value, 1) < 10**length
    return None if is_bits else node


def keep_lines(source: str, filename: str) -> None:
    """Let tracebacks show the lines of source that is in no file."""
    linecache.cache[filename] = len(source), None, source.splitlines(keepends=True), filename


def error_text(error: BaseException) -> str:
    """One of the library's errors, in one message."""
    hint = _POLYNOMIAL_Y * bool(re.search(r"\by\b[^:]* is not a weight", str(error)))
    return f"{type(error).__name__}: {error}{hint}"


def tidy(error: BaseException) -> None:
    """Add any hint to an error, and take our frames out of its traceback and those behind it."""
    _add_hint(error)
    seen: set[int] = set()
    behind: BaseException | None = error
    while behind is not None and id(behind) not in seen:
        seen.add(id(behind))
        behind.__traceback__ = _without_ours(behind.__traceback__)
        behind = behind.__cause__ or behind.__context__


def _without_ours(trace: TracebackType | None) -> TracebackType | None:
    """The frames that are neither ours nor those of a library at work for us."""
    steps, kept, ours = [], None, False
    while trace is not None:
        frame = trace.tb_frame
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        ours = (
            Path(frame.f_code.co_filename).is_relative_to(_PACKAGE)
            or package == "contextlib"  # as around a clock
            or (ours and package in _LIBRARIES)
        )
        if not ours:
            steps.append(trace)
        trace = trace.tb_next
    for step in reversed(steps):
        kept = TracebackType(kept, step.tb_frame, step.tb_lasti, step.tb_lineno)
    return kept


def _add_hint(error: BaseException) -> None:
    if isinstance(error, SyntaxError) and error.text:
        if as_typed(error.text) != error.text:
            error.text, error.offset = as_typed(error.text), None
        if _BARE_KET.search(error.text):
            error.msg += '. Kets are text, as in Multiset("9|H> + 1|T>")'
    elif isinstance(error, TypeError) and re.fullmatch(r"unsupported .* for \^=?: .*'", str(error)):
        error.args = (f"{error}. For a power, write ** in place of ^",)
    elif isinstance(error, (AttributeError, NameError)) and error.name and error.__traceback__:
        *_, (frame, number) = traceback.walk_tb(error.__traceback__)
        line = linecache.getline(frame.f_code.co_filename, number)
        if isinstance(error, AttributeError):
            hint = did_you_mean(error.name, (x for x in dir(error.obj) if x[0] != "_"))
        elif error.name in _FROM_TEXTBOOKS and re.search(rf"\b{error.name} ?[(\[]", line):
            hint = f" {_FROM_TEXTBOOKS[error.name]}"
        elif len(error.name) == 1:
            hint = f' For a symbol, declare it with var("{error.name}")'
        else:
            hint = did_you_mean(error.name, [*frame.f_locals, *frame.f_globals, *frame.f_builtins])
        if hint and repr(error.name) in str(error):  # as in Python's own messages
            error.args, error.name = (f"{error}.{hint}",), None  # or Python would add its own


def is_in_function(error: BaseException) -> bool:
    """Whether a tidied error came from inside something that the user's line called."""
    names = [frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)]
    return "<module>" in names[:-1]


def print_error(error: BaseException, script: str | None = None) -> None:
    """Our own error as a message, with the user's line if that says more; any other in full."""
    close_bars()
    tidy(error)
    report = traceback.TracebackException.from_exception(error)
    # Plain lines, since columns do not survive the respelling of the dialect.
    report.stack = traceback.StackSummary.from_list([tuple(frame) for frame in report.stack])
    if not isinstance(error, ExactProbError):
        if isinstance(error, SyntaxError) and not any(f.name == "<module>" for f in report.stack):
            report.stack.clear()
        text = "".join(report.format()).removesuffix("\n")
    elif script:
        places = [f"{script}, line {f.lineno}: " for f in report.stack if f.filename == script]
        text = "".join(places[-1:]) + error_text(error)
    else:
        typed = [frame for frame in report.stack[1:] if frame.line and is_in_function(error)]
        text = "".join(traceback.format_list(typed)) + error_text(error)
    print(text, file=sys.stderr)
