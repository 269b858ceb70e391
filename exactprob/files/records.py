"""Any savable value as JSON data, and back."""

from __future__ import annotations

from typing import Any

from sympy import Basic

from exactprob.errors import ParseError, UsageError
from exactprob.files.codecs import codecs
from exactprob.files.codecs.labels import exact_float_as_saved
from exactprob.files.saved_expressions import LARGEST_NUMBER, TreeReader, TreeWriter, expect
from exactprob.weights.limits import limits
from exactprob.weights.numbers.exact_floats import ExactFloat

_THEMSELVES = frozenset([str, bool, type(None)])


class Encoder:
    """Turns values into JSON data. ``trees`` writes expressions and collects their symbols."""

    def __init__(self) -> None:
        self.trees, self._depth = TreeWriter(), 0

    def value(self, value: Any) -> Any:
        """Text, a short integer, a bool or None as itself, a tuple as an array, else a record."""
        kind = type(value)
        if kind in _THEMSELVES or (kind is int and abs(value) <= LARGEST_NUMBER):
            return value
        self._depth += 1
        limits.check("nesting", self._depth, "this value")
        encoded = list(map(self.value, value)) if kind is tuple else self._record(value)
        self._depth -= 1
        return encoded

    def _record(self, value: Any) -> dict[str, Any]:
        if isinstance(value, Basic):
            return {"type": "sympy", "tree": self.trees.tree(value)}
        if isinstance(value, ExactFloat):
            name, fields = exact_float_as_saved(value)
            return {"type": name, **{key: self.value(part) for key, part in fields.items()}}
        codec = codecs().get(type(value))
        if codec is None:
            raise UsageError(
                f"{value!r:.80} cannot be saved, since the format has no {type(value).__name__}: "
                "use text, numbers or tuples for labels, for instance with .map(str)"
            )
        return {"type": codec.name, **codec.encode(value, self)}


class Decoder:
    """Turns JSON data into values. ``trees`` reads expressions over the file's symbols."""

    def __init__(self, symbols: Any) -> None:
        self.trees, self._depth = TreeReader(symbols), 0

    def value(self, found: Any) -> Any:
        """The value that ``Encoder.value`` wrote."""
        kind = type(found)
        if kind is not list and kind is not dict:
            return found
        self._depth += 1
        limits.check("nesting", self._depth, "this file")
        value = tuple(map(self.value, found)) if kind is list else self._record(found)
        self._depth -= 1
        return value

    def _record(self, record: dict[str, Any]) -> Any:
        name = expect(record["type"], str)
        if name == "sympy":
            return self.trees.expression(record["tree"])
        if name not in codecs():
            raise ParseError(f"the type {name!r:.60} is unknown: a newer exactprob may read it")
        return codecs()[name].decode(record, self)
