"""Which of the objects that a claim handles are unknown: stand-ins, and values with symbols."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType

from sympy import Basic, MatrixBase

from exactprob.core.channels import Kernel
from exactprob.core.weighted import Weighted
from exactprob.prover.abstract.scalars import Unknown
from exactprob.prover.abstract.spaces import AbstractSpace
from exactprob.prover.claims.givens import Given
from exactprob.spaces.space import Space
from exactprob.spaces.values import Value

_DEPTH = 4  # of containers within containers
_WHOLE = (Basic, MatrixBase, Value, Space, Unknown, Given)
_PLAIN = frozenset([str, int, bool, float, type(None), type, FunctionType, ModuleType])


def parts(value: object, most: float = float("inf"), depth: int = _DEPTH) -> Iterator[object]:
    """An object, or else what is in it, if it is a container of at ``most`` so many things."""
    inner: Iterable[object]
    if isinstance(value, dict):
        inner = [*value, *value.values()]
    elif isinstance(value, (tuple, list, set, frozenset)):
        inner = value
    elif callable(value) or isinstance(value, (*_WHOLE, ModuleType)):
        yield value
        return
    else:
        yield value
        inner = getattr(value, "__dict__", {}).values()
    if depth and len(listed := list(inner)) <= most:
        for part in listed:
            yield from parts(part, most, depth - 1)


def unknowns_in(value: object) -> list[object]:
    """The unknown parts of an object."""
    if type(value) in _PLAIN:
        return []
    return [part for part in parts(value) if is_symbolic(part) or is_abstract(part)]


def is_symbolic(value: object) -> bool:
    """Whether an expression or a value has symbols."""
    if not isinstance(value, (Basic, MatrixBase, Value)) or is_abstract(value):
        return False
    return bool(getattr(value, "free_symbols", ()))  # a value may still be under construction


def space_of(value: object) -> Space | None:
    """The outcomes of some weights, or the domain of a channel; None while it is being made."""
    return getattr(value, "outcomes" if isinstance(value, Weighted) else "domain", None)


def is_abstract(value: object) -> bool:
    """Whether something is a stand-in, or a value or space that is made of one."""
    if isinstance(value, (Weighted, Kernel)):
        value = space_of(value)
    if type(value) is Space:
        return any(isinstance(part, Unknown) for part in parts(getattr(value, "labels", ())))
    return isinstance(value, (Unknown, AbstractSpace))
