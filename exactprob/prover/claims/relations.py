"""What a claim may say of values, besides that they are equal. Each may also be a hypothesis."""

from __future__ import annotations

from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from exactprob.core.channels import Channel, Kernel
from exactprob.core.multisets import Multiset, as_distribution
from exactprob.core.predicates import Predicate
from exactprob.core.weighted import Weighted
from exactprob.core.wiring import identity, tupled
from exactprob.spaces.axes import Group, compared
from exactprob.spaces.outcomes import Outcome, bare, components
from exactprob.spaces.space import Space


@dataclass(frozen=True, eq=False)
class AtMost:
    """One number is at most another. Multisets and predicates are compared at each outcome."""

    left: Any
    right: Any


@dataclass(frozen=True, eq=False)
class Independent:
    """Two axes of a joint distribution are independent, at each value of the ``given`` ones.

    The axes are as for ``is_independent``.

    >>> from exactprob.prover import prove
    >>> def apart(given):
    ...     X, Y = given.space("X"), given.space("Y")
    ...     return Independent(given.distribution("ω", X) @ given.distribution("ρ", Y), 0, 1)
    >>> prove(apart).status
    'proved'
    """

    joint: Any
    a: Group | None = None
    b: Group | None = None
    given: Group = ()

    def sides(self) -> tuple[Weighted, Weighted]:
        """P(a, b, z) P(z) and P(a, z) P(b, z)."""
        tau = as_distribution(self.joint)
        a, b, z = compared(self.a, self.b, self.given, tau.axes, tau.outcomes.width())
        axes, tau = a + b + z, tau.named(None)
        cells = ambient(tau.marginal(axes).outcomes)

        def marginal(kept: list[int]) -> Predicate:
            def weight(cell: Outcome) -> Any:
                parts = components(cell)
                return table[bare(tuple(parts[axes.index(axis)] for axis in kept))]

            if not kept:
                return Predicate(cells)
            known = tau.marginal(kept)
            table = Multiset(known, ambient(known.outcomes))
            return Predicate(weight, cells)

        return marginal(axes) & marginal(z), marginal(a + z) & marginal(b + z)


@dataclass(frozen=True, eq=False)
class AlmostSurely:
    """Two channels, predicates or functions agree on the support of a distribution."""

    left: Any
    right: Any
    under: Any

    def sides(self) -> tuple[Weighted, Weighted]:
        """ω(x) c(x)(y) and ω(x) d(x)(y)."""
        omega = as_distribution(self.under)

        def weighed(side: Any) -> Multiset:
            if isinstance(side, Weighted):
                return omega & side
            c = side if isinstance(side, Kernel) else Channel.from_function(side, omega.outcomes)
            return tupled(identity(c.domain), c) >> omega

        return weighed(self.left), weighed(self.right)


Relation = AtMost | Independent | AlmostSurely


@singledispatch
def ambient(space: Space) -> Space:
    """The space itself. For part of a product of abstract sets, it is the whole product."""
    return space
