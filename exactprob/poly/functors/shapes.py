"""The ways of presenting one level of a polynomial: its positions, and the directions at each."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, islice, product
from typing import Any

from exactprob.errors import SpaceError
from exactprob.poly.functors.notation import BRIEF, TEXT, Captions, Notation, caption
from exactprob.poly.functors.sets import Labels, is_numbered, member
from exactprob.spaces.outcomes import key_of
from exactprob.spaces.space import Space
from exactprob.weights.limits import limits
from exactprob.weights.numbers.literals import is_natural
from exactprob.weights.scalars.generating_polynomials import Counts, added, multiplied


class Shape:
    """A presentation of a polynomial. Equal ``form``s have the same labels in the same order."""

    form: Hashable
    is_finite = True
    is_constant = False  # whether no position has a direction
    pieces = 1  # the length of the presentation, written out
    height = 0  # how deep sums, products and stacks lie inside one another

    @property
    def counts(self) -> Counts:
        """How many positions of a finite shape have each number of directions."""
        raise NotImplementedError

    def members(self, most: int) -> Iterator[Any]:
        """The positions of a finite shape, of which only the first ``most`` will be taken."""
        raise NotImplementedError

    def read(self, position: Any) -> Any:
        """A position as this shape spells it, or a SpaceError."""
        raise NotImplementedError

    def directions(self, position: Any) -> Space:
        """The directions at a position that has been read."""
        raise NotImplementedError

    def terms(self, notation: Notation) -> list[str]:
        """The written terms whose sum this is."""
        raise NotImplementedError

    def captions(self, position: Any) -> Captions:
        """What a picture writes at a position, and at each of its directions by number."""
        directions = self.directions(position)
        plain = is_numbered(directions)
        return caption(position), lambda i: None if plain else caption(directions[i])

    def written(self, notation: Notation = TEXT, inner: bool = False) -> str:
        """The presentation, in brackets if it is a sum that stands inside a product."""
        terms = self.terms(notation)
        return f"({' + '.join(terms)})" if inner and len(terms) > 1 else " + ".join(terms)

    @property
    def name(self) -> str:
        """The presentation, cut short for a message."""
        text = self.written(BRIEF)
        return text if len(text) <= 200 else f"{text[:140]} ... {text[-50:]}"

    def measure(self, parts: Sequence[Shape]) -> None:
        """Note the size of a shape that is made of others, and check it."""
        self.pieces = sum(part.pieces for part in parts)
        self.height = 1 + max((part.height for part in parts), default=0)
        limits.check("terms", self.pieces, "this polynomial")
        limits.check("nesting", self.height, "this polynomial")

    def stranger(self, position: Any, expected: str) -> SpaceError:
        """The error for something that is no position."""
        return SpaceError(f"{position!r:.80} is not a position of {self.name}: give {expected}")


@lru_cache(maxsize=256)
def numbered(size: int) -> Space:
    """The directions 0, ..., size - 1."""
    return Space.of(range(size))


class Numbered(Shape):
    """A polynomial of algebra. Its positions count from 0, those with most directions first."""

    def __init__(self, counts: Counts) -> None:
        self._counts = {k: counts[k] for k in sorted(counts, reverse=True) if counts[k]}
        self._arities, self._ends = list(self._counts), list(accumulate(self._counts.values()))
        self.form = "numbered", tuple(self._counts.items())
        self.is_constant = not any(self._arities)

    @property
    def counts(self) -> Counts:
        return self._counts

    def members(self, most: int) -> Iterator[Any]:
        return iter(range(sum(self._counts.values())))

    def read(self, position: Any) -> Any:
        if not is_natural(position) or not self._ends or position >= self._ends[-1]:
            raise self.stranger(position, "its number, counting from 0")
        return int(position)

    def directions(self, position: Any) -> Space:
        return numbered(self._arities[bisect_right(self._ends, position)])

    def terms(self, notation: Notation) -> list[str]:
        return notation.algebra(self._counts)

    def captions(self, position: Any) -> Captions:
        return None, lambda i: None


class Table(Shape):
    """Labelled positions, each with its own labelled directions."""

    def __init__(self, positions: Space, rows: Sequence[Space]) -> None:
        self.positions, self.rows, self.is_constant = positions, rows, not any(rows)
        self.form = "table", _keys(positions), tuple(map(_keys, rows))

    @cached_property
    def counts(self) -> Counts:
        return dict(Counter(map(len, self.rows)))

    def members(self, most: int) -> Iterator[Any]:
        return iter(self.positions)

    def read(self, position: Any) -> Any:
        return member(position, self.positions, "positions")

    def directions(self, position: Any) -> Space:
        return self.rows[self.positions.position(position)]

    def terms(self, notation: Notation) -> list[str]:
        pairs = list(zip(self.positions, self.rows, strict=True))
        return notation.terms(pairs, lambda pair: notation.term(Space(pair[:1]), pair[1]))


class Monomial(Shape):
    """``A y^B``: the same directions at every position."""

    def __init__(self, positions: Labels, directions: Space) -> None:
        self.positions, self.row = positions, directions
        self.is_finite, self.is_constant = isinstance(positions, Space), not directions
        labels = _keys(positions) if isinstance(positions, Space) else positions
        self.form = "monomial", labels, _keys(directions)

    @property
    def counts(self) -> Counts:
        return {len(self.row): len(self.positions)} if len(self.positions) else {}

    def members(self, most: int) -> Iterator[Any]:
        return iter(self.positions)

    def read(self, position: Any) -> Any:
        return member(position, self.positions, "positions")

    def directions(self, position: Any) -> Space:
        return self.row

    def terms(self, notation: Notation) -> list[str]:
        positions = len(self.positions) if is_numbered(self.positions) else self.positions
        return [notation.term(positions, self.row) if self.positions != () else "0"]

    def captions(self, position: Any) -> Captions:
        own, on_edges = super().captions(position)
        return None if self.positions == [0] else own, on_edges


class Joined(Shape):
    """A sum or a product. Parts of its own kind are taken apart, so it has no brackets."""

    parts: tuple[Shape, ...]

    def __init__(self, parts: Sequence[Any]) -> None:
        self.parts = tuple(q for p in parts for q in (p.parts if type(p) is type(self) else [p]))
        self.is_finite = all(part.is_finite for part in self.parts)
        self.is_constant = all(part.is_constant for part in self.parts)
        self.measure(self.parts)
        self.form = type(self).__name__, tuple(part.form for part in self.parts)


class Sum(Joined):
    """A position ``(i, P)`` is the position P of part i, and has its directions."""

    @cached_property
    def counts(self) -> Counts:
        return added(part.counts for part in self.parts)

    def members(self, most: int) -> Iterator[Any]:
        return ((i, x) for i, part in enumerate(self.parts) for x in part.members(most))

    def read(self, position: Any) -> Any:
        is_pair = isinstance(position, tuple) and len(position) == 2
        if not is_pair or not is_natural(position[0]) or position[0] >= len(self.parts):
            raise self.stranger(position, "(the number of a summand, a position of it)")
        return int(position[0]), self.parts[position[0]].read(position[1])

    def directions(self, position: Any) -> Space:
        return self.parts[int(position[0])].directions(position[1])

    def terms(self, notation: Notation) -> list[str]:
        return [term for part in self.parts for term in part.terms(notation)]

    def captions(self, position: Any) -> Captions:
        return self.parts[int(position[0])].captions(position[1])


class Product(Joined):
    """A position is one of each part. A direction ``(i, d)`` is the direction d in part i."""

    @cached_property
    def counts(self) -> Counts:
        counts = {0: 1}
        for part in self.parts:
            counts = multiplied(counts, part.counts)
        return counts

    def members(self, most: int) -> Iterator[Any]:
        return product(*(islice(part.members(most), most) for part in self.parts))

    def read(self, position: Any) -> Any:
        if not isinstance(position, tuple) or len(position) != len(self.parts):
            raise self.stranger(position, "a tuple with a position of each factor")
        return tuple(part.read(x) for part, x in zip(self.parts, position, strict=True))

    def directions(self, position: Any) -> Space:
        each = (part.directions(x) for part, x in zip(self.parts, position, strict=True))
        return Space(tuple((i, d) for i, row in enumerate(each) for d in row))

    def terms(self, notation: Notation) -> list[str]:
        return [notation.times.join(part.written(notation, inner=True) for part in self.parts)]


def _keys(labels: Space) -> tuple[Hashable, ...]:
    return tuple(map(key_of, labels))
