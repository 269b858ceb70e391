"""What every exact value has: side conditions, symbols, and ``subs``."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NoReturn, TypeVar

from sympy import Basic, Symbol

from exactprob.display.displayable import Displayable
from exactprob.display.elements.conditions import SideConditions
from exactprob.errors import SymbolClashError, UsageError, WeightError
from exactprob.notation.expressions import WeightReader
from exactprob.weights.conditions.ledger import Conditions, with_symbols
from exactprob.weights.conditions.substitution import Substitution, relations
from exactprob.weights.numbers.integers import Scalar

V = TypeVar("V", bound="Value")


class Value(Displayable):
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
        (h >= 0, t >= 0, h + t != 0)
        """
        return SideConditions(relations(self._conditions))

    @property
    def free_symbols(self) -> set[Symbol]:
        """The symbols of the weights, of their conditions and of the outcomes."""
        return {*self._conditions.symbols.values(), *symbols_in(self._labels())}

    def _labels(self) -> tuple[Hashable, ...]:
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
        return self._subs_by(_substitution(self.free_symbols, [*pairs, *named.items()]))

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

    def _depth(self) -> int:
        """How many multisets deep this is, as an outcome."""
        return 0

    def __bool__(self) -> NoReturn:
        raise UsageError(
            f"a {type(self).__name__} is neither true nor false: for 'and' write p & q, for 'not' "
            "write ~p, and to test for no weight at all write phi.total == 0"
        )


def _substitution(symbols: set[Symbol], pairs: list[tuple[Any, Any]]) -> Substitution:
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


def symbols_in(outcomes: Iterable[Hashable]) -> Iterator[Symbol]:
    """The symbols of some outcomes, with repeats: inside tuples, sets and multisets too."""
    for x in outcomes:
        if isinstance(x, (tuple, frozenset)):
            yield from symbols_in(x)
        elif isinstance(x, (Basic, Value)):
            yield from (s for s in x.free_symbols if isinstance(s, Symbol))
