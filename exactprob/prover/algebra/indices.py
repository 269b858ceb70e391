"""Abstract sets, and the terms that stand for their elements."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from exactprob.prover.algebra.formulas import Formula, Table
    from exactprob.prover.algebra.normaliser import Normaliser
    from exactprob.prover.algebra.terms import Term

_SERIAL = count()


def serial() -> str:
    """A text that no earlier call gave, and that sorts after all of theirs."""
    return f"{next(_SERIAL):010}"


class Laws(Protocol):
    """What is known of a set that is made from others, such as the draws of K from X."""

    def entry(self, table: Table, indices: Indices) -> Formula | None:
        """What an entry stands for, if that is known from its first index."""

    def summed(self, algebra: Normaliser, bound: Indices, term: Term) -> Term | None:
        """The normal form of a sum, if a law of this set applies to it."""


class Sort(NamedTuple):
    """A finite set of which nothing but its ``laws`` is known, not even that it has an element."""

    key: str
    name: str
    laws: Laws | None = None


class Map(NamedTuple):
    """One component of an unknown function."""

    key: str
    name: str
    sort: Sort


class Index(str):
    """A variable, or a function applied to indices. As a string it is its unique spelling."""

    sort: Sort
    name: str  # "" unless the claim named it
    function: Map | None
    arguments: tuple[Index, ...]
    parts: frozenset[Index]  # this index, and those inside it


Indices = tuple[Index, ...]
Renaming = Mapping[Index, Index]


def _index(key: str, sort: Sort, name: str, function: Map | None, arguments: Indices) -> Index:
    index = Index(key)
    index.sort, index.name, index.function, index.arguments = sort, name, function, arguments
    index.parts = parts_of(arguments) | {index}
    return index


def variable(sort: Sort, name: str = "") -> Index:
    """A new variable."""
    return _index(f"v{serial()}", sort, name, None, ())


def placeholder(sort: Sort, height: int, place: int) -> Index:
    """The standard name of a bound variable, under a binder with ``height`` levels in it."""
    return _index(f"b{height}.{place}:{sort.key}", sort, "", None, ())


def is_placeholder(index: Index) -> bool:
    """Whether an index is such a standard name."""
    return index[0] == "b"


def applied(function: Map, arguments: Indices) -> Index:
    """``f(x, y, ...)``."""
    key = f"f{function.key}({','.join(arguments)})"
    return _index(key, function.sort, function.name, function, arguments)


def fresh(indices: Iterable[Index]) -> dict[Index, Index]:
    """A new variable for each of some variables."""
    return {index: variable(index.sort) for index in indices}


def parts_of(indices: Iterable[Index]) -> frozenset[Index]:
    """Some indices, and those inside them."""
    return frozenset(part for index in indices for part in index.parts)


def put(indices: Indices, renaming: Renaming) -> Indices:
    """Indices with some of their parts replaced, all at once."""
    return tuple(
        renaming[index]
        if index in renaming
        else applied(index.function, put(index.arguments, renaming))
        if index.function
        else index
        for index in indices
    )


def outside(indices: Iterable[Index], bound: Iterable[Index]) -> frozenset[Index]:
    """The indices in which no bound variable occurs."""
    return frozenset(index for index in indices if index.parts.isdisjoint(bound))
