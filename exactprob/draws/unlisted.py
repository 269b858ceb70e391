"""Draws from sets whose outcomes cannot be listed, which the prover supplies for abstract sets."""

from __future__ import annotations

from functools import singledispatch
from typing import Any, Protocol

from sympy import Expr

from exactprob.core.channels import Channel, Kernel
from exactprob.core.multisets import Distribution, Multiset
from exactprob.core.weighted import Weighted
from exactprob.spaces.space import Space


class Unlisted(Protocol):
    """Each method means what the public function of its name does."""

    def multisets(self, outcomes: Any, size: object) -> Space: ...
    def multinomial(self, omega: Any, k: object) -> Distribution | Channel: ...
    def hypergeometric(self, urn: Any, k: object) -> Distribution | Channel: ...
    def draw_delete(self, urn: Any) -> Distribution | Channel: ...
    def iid(self, omega: Any, k: object) -> Distribution | Channel: ...
    def accumulation(self, outcomes: Any, k: object) -> Channel: ...
    def arrangement(self, phi: Any) -> Distribution | Channel: ...
    def multiset_coefficient(self, phi: Any) -> Expr: ...
    def flatten(self, nested: Any) -> Multiset: ...


@singledispatch
def unlisted(source: object) -> Unlisted | None:
    """What draws from a space, or from a value on it, in place of the enumeration."""
    return None


unlisted.register(Weighted, lambda phi: unlisted(phi.outcomes))
unlisted.register(Kernel, lambda e: unlisted(e.domain))
