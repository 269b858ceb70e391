"""What multisets and predicates share: weights on a space, read out as sympy values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NoReturn, TypeVar

from sympy import Expr, S, Symbol

from exactprob.display.elements.conditions import SideConditions
from exactprob.errors import SymbolClashError, UsageError, WeightError
from exactprob.notation.expressions import WeightReader
from exactprob.spaces.outcomes import Outcome, key_of
from exactprob.spaces.relabelling import conflict, relabelled, symbols_in
from exactprob.spaces.space import Axes, Space
from exactprob.weights.conditions.guarding import entry_reader, guarded
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, with_symbols
from exactprob.weights.conditions.substitution import Substitution, relations
from exactprob.weights.expressions.from_sympy import Evaluator
from exactprob.weights.expressions.to_sympy import to_display
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.numbers.integers import Scalar

V = TypeVar("V", bound="Value")
W = TypeVar("W", bound="Stored")


class Value:
    """An immutable exact value that remembers its side conditions."""

    __slots__ = ("_conditions",)
    _conditions: Conditions

    # Let ``x * value`` reach our operators when x is a sympy or numpy value.
    _op_priority = 100.0
    __array_ufunc__ = None

    @property
    def conditions(self) -> SideConditions:
        """What the value assumes of its symbols, as sympy relations.

        >>> from exactprob import flrn
        >>> flrn({"H": "h", "T": "t"}).conditions
        (h >= 0, t >= 0, Ne(h + t, 0))
        """
        return SideConditions(relations(self._conditions))

    @property
    def free_symbols(self) -> set[Symbol]:
        """The symbols of the weights, of their conditions and of the outcomes."""
        return {*self._conditions.symbols.values(), *symbols_in(self._labels())}

    def _labels(self) -> tuple[Outcome, ...]:
        """The outcomes that ``subs`` reaches."""
        return ()

    def subs(self: V, values: Any = None, value: Any = None, /, **named: Any) -> V:
        """Put values in for symbols, all at once, after checking the conditions.

        Symbols are given as themselves or by name. Those that the value lacks are ignored.
        Outcomes that become equal are merged.

        >>> from exactprob import Distribution
        >>> Distribution("p|H> + (1-p)|T>").subs(p="1/3")
        1/3|H> + 2/3|T>
        """
        pairs = [(values, value)] if value is not None else list(dict(values or ()).items())
        return self._subs_by(substitution(self.free_symbols, [*pairs, *named.items()]))

    def _subs_by(self: V, by: Substitution) -> V:
        """Substitute in the weights, and then in the outcomes."""
        result = self._substituted(by)
        if in_labels := by.values.keys() & symbols_in(self._labels()):
            declared = by.under(Conditions((), with_symbols({}, in_labels))).ledger.close()
            return result._relabelled(by, result._conditions & declared)
        return result

    def _relabelled(self: V, by: Substitution, conditions: Conditions) -> V:
        raise NotImplementedError

    def _substituted(self: V, by: Substitution) -> V:
        raise NotImplementedError

    def __bool__(self) -> NoReturn:
        raise UsageError(
            f"a {type(self).__name__} is neither true nor false: for 'and' write p & q, for 'not' "
            "write ~p, and to test for no weight at all write phi.total == 0"
        )


def substitution(symbols: set[Symbol], pairs: list[tuple[Any, Any]]) -> Substitution:
    """Read the arguments of ``subs`` for a value with these symbols."""
    reader, named = WeightReader(symbols=symbols), {symbol.name: symbol for symbol in symbols}
    clashes = {symbol.name for symbol in symbols.difference(named.values())}
    values: dict[Symbol, Scalar] = {}
    for key, given in pairs:
        if not isinstance(key, (str, Symbol)):
            raise UsageError(f"only a symbol or its name can be substituted, not {key!r:.80}")
        symbol = named.get(key if isinstance(key, str) else key.name)
        if symbol is not None:
            if symbol.name in clashes or (isinstance(key, Symbol) and key != symbol):
                raise SymbolClashError(symbol.name)
            if symbol in values:
                raise WeightError(f"{symbol} is given two values: give it one")
            values[symbol] = reader.weight(given)
    return Substitution(values, reader.ledger.close())


def substituted(weights: Vector, evaluator: Evaluator) -> Vector:
    """A vector with values put in for its symbols."""
    if weights.integral:
        return weights
    entries = {i: evaluator.substituted(w) for i, w in weights.entries.items()}
    return Vector.of(entries, evaluator.divisor(evaluator.substituted(weights.divisor)))


class Stored(Value):
    """A function from a space to weights."""

    __slots__ = ("_reader", "_space", "_weights")
    _space: Space
    _weights: Vector
    _reader: Callable[[int], Expr] | None

    _totals_one = False
    _adds_up = True  # whether outcomes that become equal add their weights, or must agree

    @classmethod
    def _make(cls: type[W], space: Space, weights: Vector, conditions: Conditions = ALWAYS) -> W:
        """The value with these parts, which are not checked."""
        value = object.__new__(cls)
        value._space, value._weights, value._conditions = space, weights, conditions
        value._reader = None
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return self._make, (self._space, self._weights, self._conditions)

    def _read(self) -> Callable[[int], Expr]:
        if self._reader is None:
            self._reader = entry_reader(self._weights, self._conditions, self._totals_one)
        return self._reader

    def __getitem__(self, outcome: Outcome) -> Expr:
        """The weight of an outcome, in lowest terms. An unknown outcome is a SpaceError."""
        position = self._space.position(outcome)
        if position in self._weights.entries or self._conditions is not ALWAYS:
            return (self._reader or self._read())(position)
        return S.Zero

    def __call__(self, *outcome: Outcome) -> Expr:
        if not outcome and () not in self._space:
            raise UsageError("this is a value, not a method: drop the brackets, or give an outcome")
        return self[outcome[0] if len(outcome) == 1 else outcome]

    def get(self, outcome: Outcome, default: Any = S.Zero) -> Expr:
        """The weight of an outcome, or ``default`` if the value does not know it."""
        return self[outcome] if outcome in self._space else default

    def closed_form(self, outcome: Outcome) -> Expr:
        """The weight as it prints, with powers too long to write out left as powers."""
        return to_display(self._weights.at(self._space.position(outcome)))

    def items(self, zeros: bool = False) -> list[tuple[Outcome, Expr]]:
        """The outcomes in order with their weights: the support, or with ``zeros`` all."""
        labels, entries = self._space._outcomes, self._weights.entries
        plain = self._weights.integral and self._conditions is ALWAYS
        if self._reader is None and plain and not zeros:
            if len(entries) == len(labels):
                return list(zip(labels, self._weights.rationals(range(len(labels)))))  # noqa: B905
            order = sorted(entries)
            return list(zip(map(labels.__getitem__, order), self._weights.rationals(order)))  # noqa: B905
        read = self._read()
        if zeros:
            return [(x, read(i)) for i, x in enumerate(labels)]
        return [(labels[i], read(i)) for i in sorted(entries)]

    def _formulas(self, zeros: bool = False) -> list[tuple[Outcome, Expr]]:
        """The items without their conditions, as text has them."""
        return self._like(self._space, self._weights, ALWAYS).items(zeros)

    def keys(self) -> Space:
        """The support, so that ``dict(value)`` works."""
        return self.support

    def values(self) -> list[Expr]:
        """The weights on the support."""
        return [weight for _, weight in self.items()]

    @property
    def outcomes(self) -> Space:
        """Every outcome that the value knows, those of weight zero included."""
        return self._space

    @property
    def support(self) -> Space:
        """The outcomes whose weight is not zero."""
        return self._space.support(self._weights)

    @property
    def axes(self) -> Axes:
        """The names of the components of the outcomes, or None."""
        return self._space.axes

    @property
    def total(self) -> Expr:
        """The sum of the weights."""
        return S.One if self._totals_one else guarded(self._weights.total(), self._conditions)

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.support)

    def __len__(self) -> int:
        return len(self._weights.entries)

    def __contains__(self, outcome: Outcome) -> bool:
        return self._space.index.get(key_of(outcome)) in self._weights.entries

    def named(self: W, *axes: str | Iterable[str] | None) -> W:
        """The same value, with a name for each component of its outcomes.

        >>> from exactprob import Multiset
        >>> Multiset("1|H,0> + 2|L,0>").named("pressure", "medicine").marginal("medicine")
        3|0>
        """
        names: Any = axes[0] if len(axes) == 1 else axes
        return self._like(self._space.named(names), self._weights, self._conditions)

    def _like(self: W, space: Space, weights: Vector, conditions: Conditions) -> W:
        """A value of this kind."""
        return self._make(space, weights, conditions)

    def _substituted(self: W, by: Substitution) -> W:
        evaluator = by.under(self._conditions)
        weights = substituted(self._weights, evaluator)
        return self._like(self._space, weights, evaluator.ledger.close())

    def _labels(self) -> tuple[Outcome, ...]:
        return self._space._outcomes if self._space.is_open else ()

    def _relabelled(self: W, by: Substitution, conditions: Conditions) -> W:
        space, places = relabelled(self._space, by)
        weights = self._weights
        if self._adds_up:
            return self._like(space, weights.reindexed(places), conditions)
        first: dict[int, int] = {}
        for i, place in enumerate(places):
            if weights.at(first.setdefault(place, i)) != weights.at(i):
                raise conflict(self._space, first[place], i, by, "weights")
        return self._like(space, weights.restricted({i: k for k, i in first.items()}), conditions)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Stored):
            return NotImplemented
        return same_weights(self._space, self._weights, other._space, other._weights)

    def __hash__(self) -> int:
        return weights_hash(self._space, self._weights)


def same_weights(space: Space, weights: Vector, other_space: Space, other: Vector) -> bool:
    """Whether two vectors give each label the same weight."""
    if len(weights.entries) != len(other.entries):
        return False
    try:
        return weights.equals(space.adopt(other, other_space))
    except SymbolClashError:
        return False


def weights_hash(space: Space, weights: Vector) -> int:
    """A hash that ignores order, zeros, and the order of a tuple's components."""
    keys = ((key_of(space[i]), weight) for i, weight in weights.hashes())
    return hash(frozenset((frozenset(k) if isinstance(k, tuple) else k, w) for k, w in keys))


def is_mapping(source: Any) -> bool:
    """Whether something pairs outcomes with weights, as a dict or a pandas Series does."""
    return isinstance(source, Mapping) or hasattr(source, "items")
