"""Open a file that its suffix says is compressed."""

from __future__ import annotations

import importlib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from exactprob.errors import ExactProbError, ParseError
from exactprob.weights.limits import limits

BYTES_PER_ENTRY = 25  # how much unpacked text counts as one entry against limits.entries

_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def is_packed(file: Path) -> bool:
    """Whether a file's suffix says that it is compressed."""
    return file.suffix.lower() in _MODULES


def short_lines(text: TextIO) -> Iterator[str]:
    """The lines of unpacked text, of which a small file could hold one that fills the memory."""
    most = limits.entries * BYTES_PER_ENTRY
    while line := text.readline(most + 1):
        if len(line) > most:
            limits.check("entries", len(line) / BYTES_PER_ENTRY, "one line")
        yield line


def inner_suffix(file: Path) -> str:
    """The suffix that names a file's format, which is ``.xml`` for ``net.xml.gz``."""
    return (file.with_suffix("") if is_packed(file) else file).suffix.lower()


@contextmanager
def unpacked(file: Path) -> Iterator[BinaryIO]:
    """The bytes of a file, which are unpacked as they are read."""
    with file.open("rb") as stream:
        if (name := _MODULES.get(file.suffix.lower())) is None:
            yield stream
            return
        module = importlib.import_module(name)
        try:
            with module.open(stream) as inner:
                yield inner
        except ExactProbError:
            raise
        except (OSError, EOFError, getattr(module, "LZMAError", zlib.error)) as error:
            problem = f"{file} is not a whole {name} file ({error}): fetch it again"
            raise ParseError(problem) from None
