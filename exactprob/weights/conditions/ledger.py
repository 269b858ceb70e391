"""Side conditions: what a symbolic result assumed on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from sympy import Symbol

from exactprob.errors import SymbolClashError
from exactprob.weights.balls.digits import sign
from exactprob.weights.numbers.integers import RATIONAL, Scalar
from exactprob.weights.scalars.formulas.formula import shape_key, small_normal
from exactprob.weights.scalars.kinds import AbstractScalar
from exactprob.weights.scalars.operations import is_constant

if TYPE_CHECKING:
    from exactprob.weights.conditions.guarding import Guard

NONNEGATIVE, NONZERO = ">=", "!="

_STATED_SIZE = 200


class Fact(NamedTuple):
    """That a scalar is not negative, or not zero."""

    relation: str
    scalar: Scalar

    def __hash__(self) -> int:
        return hash((self.relation, shape_key(self.scalar)))

    def __eq__(self, other: object) -> bool:
        """Whether the two are written alike. Comparing their values could take far longer."""
        if not isinstance(other, Fact) or self.relation != other.relation:
            return False
        return shape_key(self.scalar) == shape_key(other.scalar)


class Premise(Fact):
    """That an input is not zero, as a pseudo-count must not be. No valid weights break it."""

    __slots__ = ()


class Conditions:
    """An immutable set of facts, and the symbols of the computation that assumed them.

    Joining links to the operands rather than copying them, so a step costs the same however
    long the history is. The links are walked only when the facts are asked for.
    """

    __slots__ = ("_earlier", "guard", "own", "symbols")

    def __init__(
        self,
        facts: Iterable[Fact] = (),
        symbols: dict[str, Symbol] | None = None,
        earlier: tuple[Conditions, ...] = (),
    ) -> None:
        self.own, self._earlier = tuple(facts), earlier
        self.symbols = symbols or {}
        self.guard: Guard | None = None  # made when a scalar is first read

    def __and__(self, other: Conditions) -> Conditions:
        if other is ALWAYS or other is self:
            return self
        if self is ALWAYS:
            return other
        symbols = self.symbols
        if not other.symbols.items() <= symbols.items():
            symbols = with_symbols(dict(symbols), other.symbols.values())
        return Conditions((), symbols, (self, other))

    def __reduce__(self) -> Any:
        return "ALWAYS" if self is ALWAYS else (Conditions, (self.facts(), self.symbols))

    def nonzero(self, w: Scalar) -> Conditions | None:
        """These conditions and ``w != 0``, or None if ``w`` is zero."""
        if isinstance(w, RATIONAL):
            return self if w else None
        if isinstance(w, AbstractScalar):
            return self
        if is_constant(w):
            return self if sign(w) else None
        return Conditions([Fact(NONZERO, w)], self.symbols, (self,))

    def facts(self) -> tuple[Fact, ...]:
        """Every fact once, oldest first."""
        if self._earlier:
            found = dict.fromkeys(fact for step in self.history() for fact in step.own)
            self.own, self._earlier = tuple(found), ()
        return self.own

    def history(
        self, stop_at: Callable[[Conditions], object] = lambda _: False
    ) -> Iterator[Conditions]:
        """Every step once, oldest first, without those behind a step to stop at."""
        seen: set[int] = set()
        pending: list[tuple[Conditions, bool]] = [(self, False)]
        while pending:
            step, expanded = pending.pop()
            if expanded:
                yield step
            elif id(step) not in seen:
                seen.add(id(step))
                earlier = () if stop_at(step) else reversed(step._earlier)
                pending += [(step, True), *((e, False) for e in earlier)]


ALWAYS = Conditions()


def join_all(several: Iterable[Conditions]) -> Conditions:
    """All of several conditions at once."""
    distinct = tuple({id(c): c for c in several if c is not ALWAYS}.values())
    if len(distinct) < 2:
        return distinct[0] if distinct else ALWAYS
    symbols: dict[str, Symbol] = {}
    for table in {id(c.symbols): c.symbols for c in distinct}.values():
        with_symbols(symbols, table.values())
    return Conditions((), symbols, distinct)


def with_symbols(known: dict[str, Symbol], more: Iterable[Symbol]) -> dict[str, Symbol]:
    """Add symbols to a table by name, refusing a second symbol of the same name."""
    for symbol in more:
        if known.setdefault(symbol.name, symbol) != symbol:
            raise SymbolClashError(symbol.name)
    return known


def _stated(scalars: Iterable[Scalar]) -> set[Scalar]:
    return {form for w in scalars if (form := small_normal(w, _STATED_SIZE)) is not None}


class Ledger:
    """Collects the conditions of one operation, on top of those that it inherits."""

    __slots__ = ("_facts", "_inherited", "_known", "derived", "symbols")

    def __init__(self, inherited: Conditions = ALWAYS) -> None:
        self._inherited = [inherited]
        self._facts: dict[Fact, None] = {}
        self._known: set[Scalar] | None = None
        self.symbols: dict[str, Symbol] = {}
        self.derived = 0  # the size of nonnegative() when consequences were last added to it

    def inherit(self, conditions: Conditions) -> None:
        """Take on the conditions of an operand."""
        if conditions is not ALWAYS:
            self._inherited.append(conditions)
            self._known, self.derived = None, 0

    def meet(self, symbols: Iterable[Symbol]) -> None:
        """Note symbols that take part."""
        with_symbols(self.symbols, symbols)

    def assume(self, relation: str, w: Scalar) -> bool:
        """Record ``w >= 0`` or ``w != 0``. For a number, say whether it holds instead."""
        if isinstance(w, AbstractScalar):
            return True
        if is_constant(w):
            return sign(w) >= 0 if relation == NONNEGATIVE else sign(w) != 0
        self._facts[Fact(relation, w)] = None
        if self._known is not None and relation == NONNEGATIVE:
            self._known.update(_stated([w]))
        return True

    def require(self, w: Scalar) -> bool:
        """As ``assume`` for ``w != 0``, where zero would be no valid input."""
        if not isinstance(w, AbstractScalar) and not is_constant(w):
            self._facts[Premise(NONZERO, w)] = None
        return self.assume(NONZERO, w)

    def nonnegative(self) -> set[Scalar]:
        """The normal forms of the short scalars that are assumed so far not to be negative."""
        if self._known is None:
            facts = [*self._facts, *(f for c in self._inherited for f in c.facts())]
            self._known = _stated(w for relation, w in facts if relation == NONNEGATIVE)
        return self._known

    def close(self) -> Conditions:
        """Everything that was inherited or assumed."""
        if self._facts or self.symbols:
            return join_all([*self._inherited, Conditions(self._facts, dict(self.symbols))])
        return self._inherited[0] if len(self._inherited) == 1 else join_all(self._inherited)
