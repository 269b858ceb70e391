"""The data that a machine is given, as observations in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Set, Sized
from itertools import chain, repeat
from typing import Any

from exactprob.core.multisets import as_data
from exactprob.core.reading import short_text
from exactprob.core.spaces import Space
from exactprob.core.stored import Value, is_mapping
from exactprob.display.text import label_text
from exactprob.errors import UsageError, WeightError
from exactprob.weights.integers import is_integer
from exactprob.weights.limits import limits

_REMEDY = "For counts, ml(data, likelihood, prior) gives a closed form"


def observations(data: Any, known: Space, ordered: bool = False) -> Iterator[Any]:
    """A sequence as it stands; a multiset, a dict of counts or ket text, one count at a time."""
    text = data if isinstance(data, str) else ""
    if not isinstance(data, Iterable) or (len(text) > 1 and text in known):
        raise UsageError(f"expected a list of data, not {data!r:.80}: for one, write [datum]")
    if is_mapping(data) and not isinstance(data, (Mapping, Value)):
        raise UsageError(
            f"a {type(data).__name__} could hold data or their counts: "
            "give list(...) of it for data in order, or dict(...) of it for counts"
        )
    is_counted = is_mapping(data) or (text.rstrip().endswith((">", "⟩")) and "|" in text)
    if ordered and (is_counted or isinstance(data, Set)):
        raise UsageError("this machine acts between data, so their order matters: give a list")
    if is_counted:
        return _repeated(as_data(data))
    if isinstance(data, Sized):
        limits.check("outcomes", len(data), "this run", _REMEDY)
    return iter(Space.of(data) if isinstance(data, Set) else data)


def _repeated(data: Any) -> Iterator[Any]:
    counts = sorted(data._weights.scalars().items())
    for i, n in counts:
        if not is_integer(n):
            raise WeightError(
                f"a machine takes one datum at a time, but {label_text(data._space[i])} has the "
                f"count {short_text(n)}: for any counts, use ml(data, likelihood, prior)"
            )
    limits.check("outcomes", sum(int(n) for _, n in counts), "this run", _REMEDY)
    return chain.from_iterable(repeat(data._space[i], int(n)) for i, n in counts)
