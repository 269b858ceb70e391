"""The prompt: IPython where it is installed, and Python's own console otherwise."""

from __future__ import annotations

import code
import codeop
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any

from exactprob.shell import dialect
from exactprob.shell.mistakes import keep_lines, print_error
from exactprob.shell.names import BANNER, namespace
from exactprob.shell.showing import prompt_text
from exactprob.shell.spelling import respelled

_HISTORY_LINES = 5000


def interact(plain: bool = False) -> int:
    """Read and run lines until they end. The status is 1 if piped input had an error."""
    if not sys.stdin.isatty():
        console = Console()
        for line in sys.stdin:
            console.push(line.rstrip("\r\n"))
        console.finish()
        return int(console.failed)
    print(BANNER)
    if plain or find_spec("IPython") is None:
        console = Console()
        with _line_editing(console.names):
            console.interact(banner="", exitmsg="")
    else:
        from IPython import start_ipython

        start_ipython(["--ext=exactprob", "--no-banner", "--no-confirm-exit"])
    return 0


class Console(code.InteractiveConsole):
    """Python's console, speaking the dialect."""

    def __init__(self) -> None:
        self.names, self.failed, self._count = namespace(), False, 0
        super().__init__(self.names, "<stdin>")

    def runsource(self, source: str, filename: str = "<stdin>", symbol: str = "single") -> bool:
        """Run a statement, or return True if it needs more lines."""
        hook, sys.displayhook = sys.displayhook, self._display
        filename = f"<input {self._count + 1}>"
        try:
            if codeop.compile_command(respelled(source), filename, symbol) is None:
                return True
            if any(line.strip()[:1] not in ("", "#") for line in source.splitlines()):
                self._count += 1
                keep_lines(source, filename)
                tree = dialect.parse(source + "\n", filename, symbol, typed=True)
                exec(compile(tree, filename, symbol, dont_inherit=True), self.names)
        except (Exception, KeyboardInterrupt) as error:
            self.failed = True
            sys.last_type, sys.last_value = type(error), error
            sys.last_traceback = error.__traceback__
            print_error(error)
        finally:
            sys.displayhook = hook
        return False

    def finish(self) -> None:
        """Run a block that the input ended in."""
        if self.push(""):
            self.failed = True
            print_error(SyntaxError("the input ends in the middle of a statement"))

    def _display(self, value: Any) -> None:
        if value is not None:
            print(prompt_text(value))
            self.names["_"] = value


@contextmanager
def _line_editing(names: dict[str, Any]) -> Iterator[None]:
    """Completion and history, where Python has readline."""
    if find_spec("readline") is None:
        yield
        return
    import readline
    import rlcompleter

    readline.set_completer(rlcompleter.Completer(names).complete)
    editline = "libedit" in (readline.__doc__ or "")
    readline.parse_and_bind("bind ^I rl_complete" if editline else "tab: complete")
    history = os.environ.get("EXACTPROB_HISTORY") or os.path.expanduser("~/.exactprob_history")
    with suppress(OSError):
        os.close(os.open(history, os.O_CREAT, 0o600))
        readline.read_history_file(history)
    readline.set_history_length(_HISTORY_LINES)
    before = readline.get_current_history_length()
    try:
        yield
    finally:
        with suppress(OSError):  # appending keeps the lines of other prompts that are open
            if hasattr(readline, "append_history_file"):
                added = readline.get_current_history_length() - before
                readline.append_history_file(added, history)
            else:
                readline.write_history_file(history)
