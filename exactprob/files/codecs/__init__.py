"""How each type is saved. Every module here is imported when a value is first saved or loaded.

To make a type savable, add a module that names the parts it is built from::

    register_parts("Dirichlet", Dirichlet, lambda d: {"counts": d.counts}, Dirichlet)

The value is saved as ``{"type": "Dirichlet", "counts": ...}`` and loaded as
``Dirichlet(counts=...)``. A part is anything that ``save`` takes: labels, tuples, lists, dicts,
sympy expressions, spaces, multisets, channels and other registered types.
The file may have been edited, so build through a constructor that checks its input. Any error
there that is not one of ours is reported as a damaged file.

``register`` is the lower level, for a type that lays out its own JSON with the methods of
``Encoder`` and ``Decoder``. Names and fields belong to the file format: list them in
docs/saving.md, and add a value of the type to tests/files/version1.json.
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

Record = dict[str, Any]


class Codec(NamedTuple):
    """``encode(value, encoder)`` gives a record, and ``decode(record, decoder)`` the value."""

    name: str
    kind: type
    encode: Callable[[Any, Any], Record]
    decode: Callable[[Record, Any], Any]


_CODECS: dict[str | type, Codec] = {}


def register(
    name: str,
    kind: type,
    encode: Callable[[Any, Any], Record],
    decode: Callable[[Record, Any], Any],
) -> None:
    """Save values of exactly this type, not of its subclasses, under a name."""
    if name in _CODECS or kind in _CODECS:
        raise ValueError(f"{name} has two codecs")
    _CODECS[name] = _CODECS[kind] = Codec(name, kind, encode, decode)


def register_parts(
    name: str, kind: type, parts: Callable[[Any], Record], build: Callable[..., Any]
) -> None:
    """Save a type as its named ``parts``, and load it as ``build(**parts)``."""
    register(
        name,
        kind,
        lambda value, encoder: {key: encoder.value(part) for key, part in parts(value).items()},
        lambda record, decoder: build(
            **{key: decoder.value(part) for key, part in record.items() if key != "type"}
        ),
    )


@cache
def codecs() -> dict[str | type, Codec]:
    """Every codec, under its name and under its type."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return _CODECS
