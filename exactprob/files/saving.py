"""Save values as versioned JSON, and load them without running any code."""

from __future__ import annotations

from typing import Any, NoReturn

from exactprob.display.whole_files import PathLike, file_at, write_atomically
from exactprob.errors import ExactProbError, ParseError, located
from exactprob.progress import waiting

FORMAT, VERSION = "exactprob", 1


@waiting("saving")
def save(value: Any, path: PathLike) -> None:
    """Write a value, or a list or dict of them, to a JSON file. A failure keeps the old file.

    >>> import tempfile
    >>> from exactprob import flrn
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(flrn("h|H> + t|T>"), f"{folder}/coin.json")
    ...     load(f"{folder}/coin.json").conditions
    (h >= 0, t >= 0, h + t != 0)
    """
    write_atomically(path, to_json(value))


@waiting("loading")
def load(path: PathLike) -> Any:
    """The value that ``save`` wrote to a file. Its weights and totals are checked."""
    with file_at(path, "read") as file:
        return from_json(file.read_bytes(), str(path))


def to_json(value: Any, ascii_only: bool = False) -> str:
    """The text that ``save`` writes, or the same with escapes for all but ASCII."""
    import json

    from exactprob.files.records import Encoder

    encoder = Encoder()
    encoded = encoder.value(value)
    head = {"format": FORMAT, "version": VERSION, "symbols": encoder.trees.table}
    text = json.dumps({**head, "value": encoded}, ensure_ascii=ascii_only, check_circular=False)
    return text.encode("utf-8", "backslashreplace").decode("utf-8") + "\n"  # lone surrogates


def from_json(text: str | bytes, name: str = "the text") -> Any:
    """The value in the text that ``save`` writes."""
    import json

    with located(f"cannot load {name}"):
        try:
            return _decoded(json.loads(text, parse_float=_inexact, parse_constant=_inexact))
        except (ExactProbError, MemoryError):
            raise
        except RecursionError:
            problem = "it is nested too deeply"
        except json.JSONDecodeError as error:
            problem = f"it is cut short or is not JSON ({error})"
        except KeyError as error:
            problem = f"it is damaged ({error!s:.60} is missing)"
        except Exception as error:  # a constructor, ours or sympy's, refused its parts
            problem = f"it is damaged ({error!s:.200})"
        raise ParseError(f"{problem}. Restore it, or save the value again")


def _decoded(document: Any) -> Any:
    from exactprob.files.records import Decoder
    from exactprob.files.saved_expressions import expect

    if type(document) is not dict or document.get("format") != FORMAT:
        raise ParseError("it was not written by exactprob's save")
    version = expect(document["version"], int)
    if not 1 <= version <= VERSION:
        raise ParseError(
            f"it has format version {version}, and this exactprob reads up to {VERSION}: "
            "upgrade exactprob to read a newer file"
        )
    return Decoder(document["symbols"]).value(document["value"])


def _inexact(number: str) -> NoReturn:
    raise ParseError(f'the format has no numbers like {number:.40}: write a weight as "3/5"')
