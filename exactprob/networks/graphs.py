"""What a network stores: its variables by number, and the arrows between them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set

from exactprob.chains.reachability import reach
from exactprob.networks.elimination import Array
from exactprob.networks.orders import Scope
from exactprob.networks.variables import Variable, state_position, unknown_variable
from exactprob.spaces.outcomes import Outcome

Observed = Mapping[int, int]  # the position of the state of some variables


class Graph:
    """Variables, each with its ``family``: the numbers of its parents and then its own."""

    def __init__(self, variables: Iterable[Variable]) -> None:
        self.variables = tuple(variables)
        self.numbers = {variable.name: v for v, variable in enumerate(self.variables)}
        self.sizes = [len(variable.states) for variable in self.variables]
        self.families: list[Scope] = [
            tuple(self.numbers[name] for name in (*variable.parents, variable.name))
            for variable in self.variables
        ]

    def number(self, name: str) -> int:
        """The number of a variable."""
        if not isinstance(name, str) or name not in self.numbers:
            raise unknown_variable(name, self.numbers)
        return self.numbers[name]

    def state(self, v: int, state: Outcome) -> int:
        """The position of a state of a variable."""
        variable = self.variables[v]
        return state_position(variable.states, variable.name, state)

    def ancestors(self, some: Iterable[int]) -> list[int]:
        """Some variables with all their ancestors. The tables of the others sum to 1."""
        return sorted(reach(self.families, some, set()))

    def joined(self, tables: Sequence[int], unobserved: Set[int]) -> Iterator[list[int]]:
        """Some tables in groups, joined wherever two share a variable that is not observed."""
        tables_with: dict[int, list[int]] = {u: [] for u in unobserved}
        for v in tables:
            for u in self.families[v]:
                tables_with.get(u, []).append(v)
        placed: set[int] = set()
        for first in (v for v in tables if v not in placed):
            group = [first]
            placed.add(first)
            for v in group:
                for u in self.families[v]:
                    more = [w for w in tables_with.pop(u, ()) if w not in placed]
                    group += more
                    placed.update(more)
            yield sorted(group)

    def scopes(self, tables: Sequence[int], observed: Collection[int]) -> list[Scope]:
        """The variables that are left in some tables once others are observed."""
        return [tuple([u for u in self.families[v] if u not in observed]) for v in tables]

    def sliced(self, v: int, array: Array, observed: Observed) -> Array:
        """The part of an array in the shape of a table that agrees with what is observed."""
        if observed.keys().isdisjoint(self.families[v]):
            return array
        return array[(*[observed.get(u, _ALL) for u in self.families[v]], ...)]


_ALL = slice(None)
