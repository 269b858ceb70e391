"""The data that a machine is given, as observations in order."""

from __future__ import annotations

from collections.abc import Iterator, Sized
from itertools import chain, repeat
from typing import Any

from exactprob.core import internal
from exactprob.core.multisets import as_data
from exactprob.core.reading import short_text
from exactprob.display.text import label_text
from exactprob.errors import UsageError, WeightError
from exactprob.spaces.inputs import Kind, kind_of, misplaced, observations_in
from exactprob.spaces.space import Space
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import is_integer

_REMEDY = "For counts, ml(data, likelihood, prior) gives a closed form"


def observations(data: Any, known: Space, ordered: bool = False) -> Iterator[Any]:
    """A sequence as it stands; a multiset, a dict of counts or ket text, one count at a time."""
    kind = kind_of(data)
    if kind is Kind.SINGLE or (kind is Kind.TEXT and len(data) > 1 and data in known):
        raise UsageError(f"expected a list of data, not {data!r:.80}: for one, write [datum]")
    if ordered and kind in (Kind.WEIGHTS, Kind.SET):
        raise UsageError("this machine acts between data, so their order matters: give a list")
    if kind is Kind.WEIGHTS:
        return _repeated(as_data(data))
    if kind is Kind.EITHER:
        raise misplaced(data, "a list of data")
    listed = Space.of(data) if kind is Kind.SET else observations_in(data)
    if isinstance(listed, Sized):
        limits.check("outcomes", len(listed), "this run", _REMEDY)
    return iter(listed)


def _repeated(data: Any) -> Iterator[Any]:
    counts = sorted(internal.weights(data).scalars().items())
    for i, n in counts:
        if not is_integer(n):
            raise WeightError(
                f"a machine takes one datum at a time, but {label_text(data.outcomes[i])} has the "
                f"count {short_text(n)}: for any counts, use ml(data, likelihood, prior)"
            )
    limits.check("outcomes", sum(int(n) for _, n in counts), "this run", _REMEDY)
    return chain.from_iterable(repeat(data.outcomes[i], int(n)) for i, n in counts)
