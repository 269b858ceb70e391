"""The parts of values, for the rest of the package. Nothing here is for users.

Other packages reach into a multiset, a predicate or a channel through these functions alone.
Positions are those of ``phi.outcomes`` and ``e.domain``; a channel's columns are ``columns(e)``.
The functions that give a ``Vector`` or a ``Matrix`` list entries, which abstract sets do not allow.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import TypeVar, overload

from exactprob.core.channels import Channel, Kernel
from exactprob.core.gaps import NO_GAPS, Gaps
from exactprob.core.multisets import Distribution, Multiset
from exactprob.core.predicates import Predicate
from exactprob.core.presenting import ShownKets, ShownRows
from exactprob.core.weighted import Weighted
from exactprob.notation.expressions import WeightReader
from exactprob.spaces.space import Space
from exactprob.spaces.states import State
from exactprob.spaces.values import Value
from exactprob.stats.variables import variable
from exactprob.weights.conditions.ledger import ALWAYS, Conditions
from exactprob.weights.conditions.substitution import Substitution
from exactprob.weights.interface import MatrixLike, VectorLike
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Entries, Vector

V = TypeVar("V", bound=Value)
W = TypeVar("W", bound=Weighted)
K = TypeVar("K", bound=Kernel)


def conditions(value: Value) -> Conditions:
    """What any value assumes. A channel's rows may assume more: see ``using``."""
    return value._conditions


def substituted(value: V, by: Substitution) -> V:
    """A value with values put in for the symbols in its weights."""
    return value._substituted(by)


def make_kets(kind: type[W], space: Space, weights: VectorLike, assumed: Conditions = ALWAYS) -> W:
    """A multiset, distribution or predicate with these parts, which are not checked."""
    return kind._make(space, weights, assumed)


def any_weights(phi: Weighted) -> VectorLike:
    """The weights, of either back end."""
    return phi._weights


def any_weights_on(phi: Weighted, space: Space) -> VectorLike:
    """The weights, of either back end, moved to another space by label."""
    return phi._on(space)


def weights(phi: Weighted) -> Vector:
    """The weights by position."""
    return phi._weights.listed()


def state(phi: Weighted) -> State:
    """The space, the weights and the conditions together."""
    return phi._state()


def weights_on(phi: Weighted, space: Space, complaint: str | None = None) -> Vector:
    """The weights, moved to another space by label. See ``Space.adopt`` for the complaint."""
    return phi._on(space, complaint).listed()


def random_values(omega: Distribution, f: object) -> tuple[Entries, Conditions]:
    """A random variable, as ``expectation`` reads it, on the support; and what it assumes."""
    reader = WeightReader(omega._conditions, omega._conditions.symbols.values())
    return variable(omega._state(), omega._variable(f), reader), reader.ledger.close()


def elsewhere(p: Predicate) -> Vector | None:
    """A predicate's weight on every other outcome, at position 0; None if that is unknown."""
    return None if p._beyond is None else p._beyond.listed()


def with_elsewhere(p: Predicate, weight: Vector | None) -> Predicate:
    """The predicate with another weight on every other outcome."""
    return Predicate._make(p._space, p._weights, p._conditions, weight)


def shown_kets(phi: Weighted) -> ShownKets:
    """The views of a multiset or predicate."""
    return phi._shown()


def make_rows(
    kind: type[K],
    domain: Space,
    codomain: Space,
    matrix: MatrixLike,
    assumed: Conditions = ALWAYS,
    gaps: Gaps = NO_GAPS,
) -> K:
    """A channel or kernel with these parts, which are not checked."""
    return kind._make(domain, codomain, matrix, assumed, gaps)


def columns(e: Kernel) -> Space:
    """The codomain in the order of the matrix's columns."""
    return e._codomain


def any_matrix(e: Kernel) -> MatrixLike:
    """The weights, of either back end."""
    return e._matrix


def matrix(e: Kernel) -> Matrix:
    """The weights by position."""
    return e._matrix.listed()


@overload
def row(e: Channel, position: int) -> Distribution: ...
@overload
def row(e: Kernel, position: int) -> Multiset: ...
def row(e: Kernel, position: int) -> Multiset:
    """The row at a position of the domain."""
    return e._row(position)


def steps(e: Channel) -> list[Entries]:
    """The rows of a Markov chain, with the columns in the order of its domain."""
    return e._chain().steps


def gaps(e: Kernel) -> Gaps:
    """The rows that are undefined, or hold only under a condition."""
    return e._gaps


def needs(e: Kernel) -> list[Conditions | None]:
    """What each row alone assumes, with None for one that is undefined."""
    return e._needs()


def using(e: Kernel, rows: Collection[int] | Vector | None = None) -> Conditions:
    """What using some rows assumes: by default, all. An undefined one is an error."""
    return e._using(rows)


def shown_rows(e: Kernel) -> ShownRows:
    """The views of a channel."""
    return e._shown()
