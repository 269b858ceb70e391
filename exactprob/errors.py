"""The errors of exactprob. Each message names the cause and says what to do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager


class ExactProbError(Exception):
    """The base of every error that exactprob raises on purpose."""


class WeightError(ExactProbError, ValueError):
    """A weight is negative, inexact or no number, or the weights have the wrong total."""


class SymbolClashError(WeightError):
    """Two different symbols of one name met in one computation."""

    def __init__(self, name: str) -> None:
        super().__init__(name)

    def __str__(self) -> str:
        return (
            f"two different symbols are both named {self.args[0]}: their assumptions differ "
            "(a name in text is a symbol without any). Make the symbol once and use it "
            "everywhere; for text, pass it as symbols=[...]"
        )


class SpaceError(ExactProbError, ValueError, LookupError):
    """An outcome or an axis is not among those of the value that it was used with."""


class ZeroProbabilityError(ExactProbError, ZeroDivisionError):
    """The computation divides by a probability or a total that is zero."""


class ParseError(ExactProbError, ValueError):
    """Text or a file cannot be read."""


class TooLargeError(ExactProbError, OverflowError):
    """The request passes one of ``exactprob.limits``."""


class UsageError(ExactProbError, TypeError):
    """An operation was given the wrong kind of operand."""


class FileError(ExactProbError, OSError):
    """A file cannot be opened, read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder does not exist."""


class CertificateError(ExactProbError, RuntimeError):
    """A verdict has no certificate, or Coq is not installed."""


class MissingExtraError(ExactProbError, ImportError):
    """A feature needs an optional dependency that is not installed."""


def missing_extra(problem: str, extra: str) -> MissingExtraError:
    """The error for an extra that is not installed. exactprob is on no index, so it names a path.

    >>> print(missing_extra("plots need matplotlib", "plot"))
    plots need matplotlib, from the extra exactprob[plot]: in the folder of the exactprob project,
    run pip install ".[plot]"
    """
    return MissingExtraError(
        f"{problem}, from the extra exactprob[{extra}]: "
        f'in the folder of the exactprob project, run pip install ".[{extra}]"'
    )


@contextmanager
def located(place: str | Callable[[], str], separator: str = ": ") -> Iterator[None]:
    """Start the message of any of our errors with the place where the input stood.

    A function is called only after an error, so one block can serve a whole loop.

    >>> with located("line 3"):
    ...     raise ParseError("the count is blank")
    Traceback (most recent call last):
    exactprob.errors.ParseError: line 3: the count is blank
    """
    try:
        yield
    except SymbolClashError:  # it has two places, and is made from a name, not a message
        raise
    except ExactProbError as error:
        where = place if isinstance(place, str) else place()
        raise type(error)(f"{where}{separator}{error}") from None


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest of the known spellings, or "" if none is near.

    >>> did_you_mean("haeds", ["heads", "tails"])
    ' Did you mean heads?'
    """
    from difflib import get_close_matches

    spellings = {name.casefold().strip("'\" "): name for name in known}
    near = get_close_matches(typed.casefold().strip("'\" "), spellings, n=1)
    return f" Did you mean {spellings[near[0]]}?" if near else ""
