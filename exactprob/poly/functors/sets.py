"""Sets that are given by a rule: those too large to list at once, and infinite ones."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from exactprob.display.text import label_text
from exactprob.errors import SpaceError, TooLargeError, UsageError
from exactprob.spaces.space import Space
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import integer_text
from exactprob.weights.numbers.literals import is_natural


class InfiniteSet:
    """A set with a test of membership and no enumeration.

    >>> words = InfiniteSet("Word", lambda x: isinstance(x, str))
    >>> "heads" in words, 3 in words
    (True, False)
    """

    size: int | None = None

    def __init__(self, name: str, contains: Callable[[Any], bool]) -> None:
        self.name, self._contains = name, contains

    def __contains__(self, x: object) -> bool:
        """Whether x is a member."""
        return bool(self._contains(x))

    def __iter__(self) -> Iterator[Any]:
        """An error, since the members cannot be listed."""
        raise self._endless()

    def __len__(self) -> int:
        """An error, since the set is infinite."""
        raise self._endless()

    def _endless(self) -> TooLargeError:
        return TooLargeError(
            f"the set {self.name} is infinite, so it cannot be listed or counted: "
            "test a member with 'in', or give the members that you want"
        )

    def __repr__(self) -> str:
        return self.name

    def __reduce_ex__(self, protocol: Any) -> Any:
        return "NATURALS" if self is NATURALS else super().__reduce_ex__(protocol)


class ListedSet:
    """A finite set that knows its ``size`` and its members, and lists them only when asked."""

    def __init__(
        self,
        name: str,
        contains: Callable[[Any], bool],
        size: int,
        members: Callable[[], Iterable[Any]],
    ) -> None:
        self.name, self._contains, self.size, self._members = name, contains, size, members

    def __contains__(self, x: object) -> bool:
        """Whether x is a member, without listing them."""
        return self._contains(x)

    def __iter__(self) -> Iterator[Any]:
        """The members, if there are not too many to list."""
        self._check()
        return iter(self._members())

    def __len__(self) -> int:
        """The number of members."""
        if self.size > sys.maxsize:
            self._check()
        return self.size

    def _check(self) -> None:
        limits.check("outcomes", self.size, f"listing {self.name}", "Use .size or 'in'")

    def __repr__(self) -> str:
        if self.size > 12:
            size = integer_text(self.size)
            size = size if len(size) < 60 else f"about 10^{len(size) - 1}"
            return f"<{self.name}: {size} members>"
        return "{" + ", ".join(map(repr, self)) + "}"


Labels = Space | InfiniteSet


NATURALS = InfiniteSet("ℕ", is_natural)


def finite_set(labels: Any) -> Space:
    """A finite set from its members. A number n stands for 0, ..., n - 1."""
    if is_natural(labels):
        return Space.of(range(labels))
    if not isinstance(labels, Iterable):
        raise UsageError(f"expected a set such as ['a', 'b'], or its size, not {labels!r:.80}")
    return Space.of(labels)


def is_numbered(labels: Labels) -> bool:
    """Whether a set is 0, ..., n - 1 in that order, which needs no labels."""
    return isinstance(labels, Space) and all(
        type(x) is int and x == i for i, x in enumerate(labels)
    )


def any_set(labels: Any) -> Labels:
    """A finite or an infinite set."""
    return labels if isinstance(labels, InfiniteSet) else finite_set(labels)


def member(x: Any, labels: Labels, role: str) -> Any:
    """A member as the set spells it, or a SpaceError that calls the set ``role``."""
    if isinstance(labels, Space):
        return labels[labels.position(x, role)]
    if x not in labels:
        raise SpaceError(f"{label_text(x, inner=True):.80} is not in the {role} {labels}: check it")
    return x


def passes(check: Callable[[Any], Any], x: Any) -> bool:
    """Whether a function that reads members accepts x."""
    try:
        check(x)
    except (SpaceError, UsageError):
        return False
    return True
