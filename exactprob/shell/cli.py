"""The ``exactprob`` command: the prompt, a line of code, a script, or a subcommand."""

from __future__ import annotations

import os
import sys
from argparse import REMAINDER, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib.util import decode_source
from io import TextIOWrapper
from types import ModuleType
from typing import Any

from exactprob import __version__
from exactprob.display.style import PAPER
from exactprob.display.whole_files import file_at
from exactprob.errors import ExactProbError, ParseError, UsageError, did_you_mean
from exactprob.progress import close_bars, waiting_if
from exactprob.shell import dialect
from exactprob.shell.commands import COMMANDS
from exactprob.shell.mistakes import keep_lines, print_error
from exactprob.shell.names import namespace
from exactprob.shell.output import add_format_options, formatted
from exactprob.shell.prompt import interact

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports these signals

# The remedies in the library's messages, as a subcommand takes them.
_AS_OPTIONS = {
    "labels=str": "--text-labels",
    'decimal="': '--decimal-mark "',
    'encoding="': '--encoding "',
    'missing="': '--missing "',
    "header=True": "--header yes",
    "header=False": "--header no",
    "skip=": "--skip ",
    'sheet="': '--sheet "',
    "skip_blank_lines=True": "--skip-blank-lines",
    "totals=True": "--totals yes",
    "totals=False": "--totals no",
    "tolerance=": "--tolerance ",
    ", or if it is a formula give its symbols as symbols=[...]": "",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    command = arguments.pop(0) if arguments and arguments[0] in COMMANDS else None
    if arguments[1:] and arguments[0] == "-c":
        arguments[1] = f" {arguments[1]}"  # or argparse takes -1/3 for an option
    parser = _parser(command)
    options = (parser.parse_intermixed_args if command else parser.parse_args)(arguments)
    script = getattr(options, "script", None)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a locale that lacks a letter
    try:
        if command is None and options.code is None and script is None:
            return interact(options.plain)
        value = _run_code(options) if command is None else _run_command(command, options)
        if value is not None:
            print(formatted(value, options))
        sys.stdout.flush()
    except KeyboardInterrupt:
        close_bars()
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:  # the reader, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except Exception as error:
        print_error(error, script)
        return 1
    return 0


def _parser(name: str | None) -> ArgumentParser:
    parser = ArgumentParser(f"exactprob {name or ''}".strip(), allow_abbrev=False)
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.add_argument("--version", action="version", version=f"exactprob {__version__}")
    if name is None:
        parser.usage = "exactprob [options] [-c CODE | FILE [ARGUMENT ...] | COMMAND ...]"
        parser.description = "Exact symbolic probability. With no arguments, it opens a prompt."
        listed = "\n".join(f"  {name:<13}{command.summary}" for name, command in COMMANDS.items())
        parser.epilog = f"commands, each with its own --help:\n{listed}"
        parser.add_argument("-c", dest="code", help="run code, and print its last expression")
        parser.add_argument("--plain", action="store_true", help="use no IPython for the prompt")
        parser.add_argument("script", metavar="FILE", nargs="?", help="a script to run")
        parser.add_argument("rest", metavar="ARGUMENT", nargs=REMAINDER, help="for its sys.argv")
    else:
        parser.description = COMMANDS[name].summary
        parser.epilog = f"example:\n  exactprob {name} {COMMANDS[name].example}"
        COMMANDS[name].add_arguments(parser)
    add_format_options(parser)
    return parser


def _run_command(name: str, options: Namespace) -> Any:
    try:
        with waiting_if(vars(options).get("table") != "-", name):  # may be typed
            return COMMANDS[name].run(options)
    except ExactProbError as error:
        for keyword, option in _AS_OPTIONS.items():
            error.args = tuple(str(part).replace(keyword, option) for part in error.args)
        raise


def _run_code(options: Namespace) -> Any:
    """Run ``-c`` or a script as the main module. Only ``-c`` has a value."""
    module, path = ModuleType("__main__"), options.script
    vars(module).update(namespace())
    arguments = [] if path is None else [path, *options.rest]
    if options.code is None:
        source, module.__file__ = _script(options), path
        folder = os.path.dirname(os.path.abspath(path))
    else:
        source, path, folder, arguments = options.code.lstrip(), "<code>", "", ["-c", *arguments]
        keep_lines(source, path)
    before = sys.argv, sys.path, sys.modules["__main__"]
    sys.argv, sys.path, sys.modules["__main__"] = arguments, [folder, *sys.path], module
    try:
        value = dialect.run(source, path, vars(module), typed=options.code is not None)
    finally:
        sys.argv, sys.path, sys.modules["__main__"] = before
    return None if options.code is None else value


def _script(options: Namespace) -> str:
    path = options.script
    if path in COMMANDS or (not os.path.exists(path) and did_you_mean(path, COMMANDS)):
        hint = " A command goes first." if path in COMMANDS else did_you_mean(path, COMMANDS)
        raise UsageError(f"{path} is no script.{hint}")
    if options.json or options.latex or options.decimal is not None or options.notation != PAPER:
        raise UsageError("a script prints its own output: use .decimal(n), .latex() or save in it")
    with file_at(path, "read") as file:
        content = file.read_bytes()
    try:
        return decode_source(content)
    except (UnicodeError, SyntaxError) as error:
        raise ParseError(f"{path} is not UTF-8 text ({error}): save it as UTF-8") from None
