"""Write a file whole or not at all, and turn the system's file errors into ours."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from exactprob.errors import FileError, MissingFileError, UsageError

PathLike = str | os.PathLike[str]


@contextmanager
def file_at(path: PathLike, verb: str) -> Iterator[Path]:
    """The path that a user gave. An OSError in the block becomes "cannot <verb> <path>"."""
    if not isinstance(path, (str, os.PathLike)) or "\0" in os.fspath(path):
        raise UsageError(f"expected the path of a file to {verb}, not {path!r:.80}")
    try:
        yield Path(os.path.expanduser(path))
    except FileError:
        raise
    except OSError as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
        problem = f"cannot {verb} {os.fspath(path):.200}: {error.strerror or error}"
        raise kind(f"{problem}. Check the path and the disk") from error


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole.

    Text is written as UTF-8. A link is followed, and an existing file keeps its permissions.
    """
    data = content.encode("utf-8") if isinstance(content, str) else content
    with file_at(path, "write") as given:
        if given.exists() and not given.is_file():  # a pipe or a device is not ours to replace
            given.write_bytes(data)
            return
        target = Path(os.path.realpath(given))
        if target.exists():
            os.close(os.open(target, os.O_WRONLY))  # a read-only file stays as it is
        draft = target.with_name(f".exactprob-{os.urandom(8).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
