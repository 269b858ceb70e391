"""Where ``core`` hands over to distributions on infinitely many outcomes, which ``counts`` has."""

from __future__ import annotations

from functools import singledispatch
from typing import Any

from exactprob.errors import UsageError
from exactprob.spaces.inputs import Kind, declare
from exactprob.spaces.values import Value


class EndlessError(UsageError, AttributeError):
    """An operation lists the outcomes, and there is no end to them. ``hasattr`` then says no."""


class Endless(Value):
    """Weights whose outcomes cannot be listed."""

    __slots__ = ()

    def __radd__(self, other: object) -> Any:
        raise NotImplementedError

    def _channel_type(self) -> type[Any]:
        """The kind of Channel that has such rows."""
        raise NotImplementedError

    def _normalised(self) -> Any:
        """The weights over their total."""
        raise NotImplementedError


declare(Endless, Kind.WEIGHTS)


def normalised_endless(phi: Endless) -> Any:
    """``flrn`` of such weights."""
    return phi._normalised()


@singledispatch
def waiting_time(chain: object, start: object, states: object) -> Any:
    """The distribution of the steps that a chain takes from a start to some states."""
    raise NotImplementedError
