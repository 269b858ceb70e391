"""What a claim is given: the sets, and the values on them, that it speaks about."""

from __future__ import annotations

from functools import reduce
from typing import Any, NamedTuple

from exactprob.core.channels import Channel, Kernel
from exactprob.core.multisets import Distribution, Multiset
from exactprob.core.predicates import Predicate
from exactprob.errors import UsageError
from exactprob.prover.claims.relations import Relation
from exactprob.spaces.space import Space

KETS: dict[str, Any] = {"distribution": Distribution, "multiset": Multiset, "predicate": Predicate}
ROWS: dict[str, Any] = {"channel": Channel, "kernel": Kernel}


class ClaimError(UsageError):
    """A claim is not written in the form that the prover takes."""


class Declaration(NamedTuple):
    """One thing that a claim asked for, with the names of the factors of each of its spaces.

    ``traits`` has those of "sharp", "fuzzy", "positive" and "deterministic" that it asked for.
    """

    kind: str
    name: str
    spaces: tuple[tuple[str, ...], ...]
    traits: tuple[str, ...] = ()


class Given:
    """The argument of a claim. Each method stands for "for every ...".

    A claim runs many times: once on abstract sets, and then on instances. Wherever a space is
    asked for, a product ``X @ Y``, a tuple ``(X, Y)`` or concrete outcomes also serve.
    """

    def __init__(self) -> None:
        self.declared: dict[str, Declaration] = {}
        self.assumes = False

    def space(self, name: str) -> Any:
        """A finite set."""
        return self._declare("space", name)

    def product(self, first: Any, *others: Any) -> Any:
        """The product of spaces, whose outcomes are flat tuples. ``X @ Y`` is the same."""
        return reduce(lambda a, b: a.product(b), map(self._space, (first, *others)))

    def multiset(self, name: str, space: Any, *, positive: bool = False) -> Any:
        """A multiset, with any real weights ≥ 0. If it is ``positive``, none is zero."""
        return self._declare("multiset", name, space, positive=positive)

    def distribution(self, name: str, space: Any, *, positive: bool = False) -> Any:
        """A distribution, which may have zeros unless it is ``positive``."""
        return self._declare("distribution", name, space, positive=positive)

    def predicate(
        self,
        name: str,
        space: Any,
        *,
        sharp: bool = False,
        fuzzy: bool = False,
        positive: bool = False,
    ) -> Any:
        """A predicate, with any real weights ≥ 0: 0 or 1 if ``sharp``, and at most 1 if ``fuzzy``.

        Using ``~p`` on any other adds the condition p ≤ 1.
        """
        return self._declare("predicate", name, space, sharp=sharp, fuzzy=fuzzy, positive=positive)

    def channel(
        self,
        name: str,
        domain: Any,
        codomain: Any,
        *,
        deterministic: bool = False,
        positive: bool = False,
    ) -> Any:
        """A distribution on the codomain for each outcome: a point, if it is ``deterministic``."""
        return self._declare(
            "channel", name, domain, codomain, deterministic=deterministic, positive=positive
        )

    def kernel(self, name: str, domain: Any, codomain: Any, *, positive: bool = False) -> Any:
        """A multiset on the codomain for each outcome of the domain."""
        return self._declare("kernel", name, domain, codomain, positive=positive)

    def function(self, name: str, domain: Any, codomain: Any) -> Any:
        """A function, for ``phi.map(f)``, ``Channel.from_function(f, X)`` or a call ``f(x)``."""
        return self._declare("function", name, domain, codomain)

    def element(self, name: str, space: Any) -> Any:
        """An outcome, for ``e(x)``, ``phi[x]``, ``point(x)`` or the predicate ``{x}``."""
        return self._declare("element", name, space)

    def scalar(self, name: str, *, fuzzy: bool = False, positive: bool = False) -> Any:
        """A real number ≥ 0: at most 1 if ``fuzzy``, and not 0 if ``positive``."""
        return self._declare("scalar", name, fuzzy=fuzzy, positive=positive)

    def size(self, name: str) -> Any:
        """A whole number from 1, such as a number of draws."""
        return self._declare("size", name)

    def assume(self, *statement: Any) -> None:
        """A hypothesis: two sides that are equal, or a relation such as ``AtMost(a, b)``."""
        if len(statement) < 2 and not (statement and isinstance(statement[0], Relation)):
            raise ClaimError(
                "a hypothesis is two sides, as in given.assume(left, right), or a relation, as in "
                "given.assume(AtMost(a, b)): do not compare the sides with == or <="
            )
        self.assumes = True
        self._assume(statement)

    def _assume(self, statement: tuple[Any, ...]) -> None:
        raise NotImplementedError

    def _space(self, space: Any) -> Space:
        if isinstance(space, tuple) and space and all(isinstance(s, Space) for s in space):
            return self.product(*space)  # type: ignore[no-any-return]
        if isinstance(space, str) and space in self.declared:
            raise ClaimError(f"give the space itself, as given.space({space!r}) returned it")
        return Space.of(space)

    def _declare(self, kind: str, name: str, *spaces: Any, **traits: bool) -> Any:
        if not isinstance(name, str) or not name:
            raise ClaimError(f'the name comes first, as in given.{kind}("a", ...)')
        if name in self.declared:
            raise ClaimError(
                f"two givens are both named {name}: ask for it once and keep it in a variable, "
                "or give the second another name"
            )
        read = [self._space(space) for space in spaces]
        asked = tuple(trait for trait, wanted in traits.items() if wanted)
        self.declared[name] = Declaration(kind, name, tuple(map(self._factors, read)), asked)
        return self._value(kind, name, *read)

    def _factors(self, space: Space) -> tuple[str, ...]:
        """The names of the sets whose product a space is."""
        raise NotImplementedError

    def _value(self, kind: str, name: str, *spaces: Space) -> Any:
        raise NotImplementedError
