"""From a joint table to the conditional one."""

from __future__ import annotations

from typing import overload

from exactprob.core.channels import Channel, Kernel, normalised_rows
from exactprob.core.multisets import Distribution, Multiset
from exactprob.errors import SpaceError
from exactprob.spaces.axes import Group


@overload
def disintegrate(joint: Distribution, given: Group = 0) -> Channel: ...
@overload
def disintegrate(joint: object, given: Group = 0) -> Kernel: ...
def disintegrate(joint: object, given: Group = 0) -> Kernel:
    """The rows of a joint table: from the ``given`` axes to the others.

    A distribution gives a Channel, undefined where the given outcome has probability 0.
    A raw multiset gives a Kernel with the counts as they are; ``flrn`` makes that a Channel.

    >>> from exactprob import flrn
    >>> table = Multiset("10|H,0> + 30|H,1> + 5|L,0> + 10|L,1>")
    >>> disintegrate(table)
    H -> 10|0> + 30|1>
    L -> 5|0> + 10|1>
    >>> disintegrate(flrn(table), given=1)
    0 -> 2/3|H> + 1/3|L>
    1 -> 3/4|H> + 1/4|L>
    """
    table = joint if isinstance(joint, Multiset) else Multiset(joint)
    space = table._space
    inputs = space.axis_numbers(given)
    outputs = [axis for axis in range(space.width()) if axis not in inputs]
    if not outputs:
        raise SpaceError("every axis is given, so none is left for the rows: give fewer")
    (domain, rows), (codomain, columns) = space.project(inputs), space.project(outputs)
    matrix = space.split(table._weights, rows, columns, domain, codomain)
    if isinstance(table, Distribution):
        return normalised_rows(domain, codomain, matrix, table._conditions)
    return Kernel._make(domain, codomain, matrix, table._conditions)
