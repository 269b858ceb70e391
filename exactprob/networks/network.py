"""Bayesian networks: named variables, each with a channel from its parents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from sympy import Expr, Symbol

from exactprob.core import internal
from exactprob.core.channels import Channel
from exactprob.core.gaps import Gaps
from exactprob.core.multisets import Distribution, normalised
from exactprob.core.reading import Reader
from exactprob.display.displayable import plot_view
from exactprob.display.elements.prose import Note, Stack
from exactprob.display.style import BOUNDED, Style
from exactprob.display.views import View
from exactprob.errors import SpaceError, UsageError, ZeroProbabilityError, located
from exactprob.learning.em.iteration import model_for
from exactprob.learning.em.models import Model
from exactprob.networks.approximations import ApproximateNetwork
from exactprob.networks.counting import learned
from exactprob.networks.evidence import is_soft
from exactprob.networks.graphs import Graph
from exactprob.networks.showing import html_view, network_text, network_view, no_latex, svg_view
from exactprob.networks.variables import (
    Variable,
    configurations,
    names_of,
    read_variable,
    read_variables,
    state_position,
)
from exactprob.reports.explaining import explain_query
from exactprob.reports.explanation import Explanation
from exactprob.spaces.inputs import is_mapping
from exactprob.spaces.outcomes import Outcome, bare
from exactprob.spaces.space import Space
from exactprob.spaces.values import Value
from exactprob.weights.conditions.guarding import guarded
from exactprob.weights.conditions.ledger import ALWAYS, join_all
from exactprob.weights.conditions.substitution import Substitution
from exactprob.weights.linear.matrices import Matrix
from exactprob.weights.linear.vectors import Vector


class Rescaling(NamedTuple):
    """A row of a file that missed 1 by rounding, and was divided by its ``total``."""

    variable: str
    given: Outcome
    total: Expr


class Network(Value):
    """A Bayesian network, from a dict that gives each variable its table.

    A root has a distribution. Any other variable has ``(parents, rows)``, where the rows are a
    Channel, a dict or a function, keyed by the state of the parent or by a tuple of states.

    >>> net = Network({
    ...     "ill": "1/100|yes> + 99/100|no>",
    ...     "test": ("ill", {"yes": "9/10|pos> + 1/10|neg>", "no": "1/20|pos> + 19/20|neg>"}),
    ... })
    >>> net.query("ill", given={"test": "pos"})
    2/13|yes> + 11/13|no>
    """

    __slots__ = ("_graph", "_rescaled")
    _rescaled: tuple[Rescaling, ...]

    def __init__(self, variables: Any, symbols: Iterable[Symbol] = ()) -> None:
        self._fill(read_variables(variables, symbols), ())

    @classmethod
    def _make(cls, variables: Iterable[Variable], rescaled: Iterable[Rescaling] = ()) -> Network:
        """The network with these parts, which are not checked."""
        network = object.__new__(cls)
        network._fill(variables, rescaled)
        return network

    def _fill(self, variables: Iterable[Variable], rescaled: Iterable[Rescaling]) -> None:
        self._graph, self._rescaled = Graph(variables), tuple(rescaled)
        self._conditions = join_all(internal.conditions(v.channel) for v in self._graph.variables)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._make, (self._graph.variables, self._rescaled)

    @staticmethod
    def learn(structure: Any, data: Any, pseudo_counts: Any = 0) -> Network:
        """Each table from the counts of a variable and its parents, plus a pseudo-count a cell.

        ``structure`` gives each variable its parents, or is a network whose arrows and states
        are kept. A row whose parent configuration has no counts is undefined. ``pseudo_counts``
        is one number, or a dict that gives some variables their own, for all rows or row by row.

        >>> from exactprob import Multiset
        >>> table = Multiset("10|H,0> + 35|H,1> + 5|L,0> + 10|L,1>", axes=["pressure", "medicine"])
        >>> Network.learn({"pressure": [], "medicine": ["pressure"]}, table)["medicine"]
        H -> 2/9|0> + 7/9|1>
        L -> 1/3|0> + 2/3|1>
        """
        known: dict[str, Space] = {}
        if isinstance(structure, Network):
            known = {name: structure.states(name) for name in structure}
            structure = structure.structure
        if not isinstance(structure, Mapping) or not structure:
            raise UsageError(
                "the structure goes first, as in Network.learn({'a': [], 'b': ['a']}, data), "
                f"not {structure!r:.80}"
            )
        return Network._make(learned(structure, known, data, pseudo_counts))

    def _variable(self, name: str) -> Variable:
        return self._graph.variables[self._graph.number(name)]

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of the variables, in the order given."""
        return tuple(self._graph.numbers)

    @property
    def structure(self) -> dict[str, tuple[str, ...]]:
        """The parents of each variable."""
        return {v.name: v.parents for v in self._graph.variables}

    @property
    def rescaled(self) -> tuple[Rescaling, ...]:
        """The rows that missed 1 by rounding in the file, each with the total that it had."""
        return self._rescaled

    @property
    def undefined(self) -> list[tuple[str, Outcome]]:
        """Each row that is undefined, as a variable and a configuration of its parents."""
        return [(v.name, x) for v in self._graph.variables for x in v.channel.undefined]

    def parents(self, name: str) -> tuple[str, ...]:
        """The parents of a variable."""
        return self._variable(name).parents

    def states(self, name: str) -> Space:
        """The states of a variable."""
        return self._variable(name).states

    def __getitem__(self, name: str) -> Channel | Distribution:
        """The table of a variable: a Channel from its parents, or a Distribution for a root."""
        return self._variable(name).table

    def __iter__(self) -> Iterator[str]:
        """The names of the variables."""
        return iter(self._graph.numbers)

    def __len__(self) -> int:
        """The number of variables."""
        return len(self._graph.variables)

    def query(self, target: str | Iterable[str], given: Any = None) -> Distribution:
        """The distribution of one variable or several, conditioned on the evidence.

        ``given`` maps a variable to its state, or to a predicate on its states: a set, a function,
        or weights, which are likelihoods as in Pearl's rule. Evidence across variables is a
        function whose parameters are their names.

        >>> net = Network({"a": "1/4|0> + 3/4|1>", "b": ("a", {0: "1|0>", 1: "1/3|0> + 2/3|1>"})})
        >>> net.query(["a", "b"], given={"b": {0: 1, 1: "1/2"}})
        1/3|0,0> + 1/3|1,0> + 1/3|1,1>
        >>> net.query("a", given=lambda a, b: a == b)
        1/3|0> + 2/3|1>
        """
        from exactprob.networks.inference import weigh

        names = names_of(target)
        if not names:
            raise SpaceError("a query needs a target: name one, or use net.probability(given)")
        space = configurations({name: self.states(name) for name in names}, "this query")
        weights, assumed = weigh(self._graph, tuple(map(self._graph.number, names)), given)
        problem = "the evidence has probability 0, so it cannot be conditioned on"
        if not weights.entries:
            raise ZeroProbabilityError(f"{problem}: check {given!r:.300} and the zeros")
        return normalised(space, weights, self._conditions & assumed, problem)

    def probability(self, given: Any) -> Expr:
        """The probability of the evidence; for soft evidence, its validity.

        >>> Network({"a": "1/4|0> + 3/4|1>"}).probability({"a": 1})
        3/4
        """
        from exactprob.networks.inference import weigh

        weights, assumed = weigh(self._graph, (), given)
        return guarded(weights.total(), self._conditions & assumed)

    def joint(self) -> Distribution:
        """The distribution of all the variables together, with their names as axes."""
        return self.query(self.variables)

    def most_probable(self, given: Any = None) -> dict[str, Outcome]:
        """The likeliest joint states of all the variables that were not observed.

        A tie goes to the least state of the variable whose name sorts first, then of the next.

        >>> net = Network({"a": "1/4|0> + 3/4|1>", "b": ("a", {0: "1|0>", 1: "1/5|0> + 4/5|1>"})})
        >>> net.most_probable(), net.most_probable({"b": 0})
        ({'a': 1, 'b': 1}, {'a': 0})
        """
        from exactprob.networks.likeliest import likeliest

        return likeliest(self._graph, given, self._conditions)

    def do(self, settings: Any) -> Network:
        """The network after an intervention, in which some variables lose their parents.

        ``settings`` gives each of them a state, or a distribution to draw one from.

        >>> net = Network({"a": "1/4|0> + 3/4|1>", "b": ("a", {0: "1|0>", 1: "1/3|0> + 2/3|1>"})})
        >>> net.do({"b": 1}).query("a"), net.query("a", given={"b": 1})
        (1/4|0> + 3/4|1>, 1|1>)
        """
        if isinstance(settings, Value) or not is_mapping(settings):
            raise UsageError(f"do takes a dict such as {{'drug': 'yes'}}, not {settings!r:.80}")
        new, symbols = {}, self.free_symbols
        for name, setting in settings.items():
            old = self._variable(name)
            states = old.states
            if not is_soft(setting, states):
                setting = {states[state_position(states, name, setting)]: 1}
            with located(f"the intervention on {name}"):
                _, weights, assumed = internal.state(Distribution(setting, states, symbols=symbols))
            assumed &= internal.conditions(old.channel)
            row = internal.make_kets(Distribution, states, weights, assumed)
            new[name] = read_variable(name, {}, row, states)
        kept = (r for r in self._rescaled if r.variable not in new)
        return self._make((new.get(v.name, v) for v in self._graph.variables), kept)

    def with_table(self, name: str, table: Any) -> Network:
        """The network with another table for a variable, on the same parents and states."""
        old = self._variable(name)
        parents = {parent: self.states(parent) for parent in old.parents}
        new = read_variable(name, parents, table, old.states, self.free_symbols)
        return self._with(new, old.channel.domain)

    def with_row(self, name: str, given: Any, row: Any) -> Network:
        """The network with one row replaced. ``given`` maps each parent to its state.

        >>> net = Network({"a": "1/4|0> + 3/4|1>", "b": ("a", {0: "1|0>", 1: "1/3|0> + 2/3|1>"})})
        >>> net.with_row("b", {"a": 1}, "p|0> + (1-p)|1>").query("a", {"b": 0})[0]
        1/(3*p + 1)
        """
        variable, i = self._row(name, given)
        old = variable.channel
        with located(f"the row for {variable.row_name(i)}"):
            new = Distribution(row, variable.states, symbols=self.free_symbols)
        rows, needs = internal.matrix(old).rows(), internal.needs(old)
        rows[i], needs[i] = internal.weights(new), ALWAYS
        matrix = Matrix.of(rows, len(variable.states))
        assumed, gaps = internal.conditions(old) & internal.conditions(new), Gaps.of(needs)
        channel = internal.make_rows(Channel, old.domain, variable.states, matrix, assumed, gaps)
        return self._with(variable.with_channel(channel), old.domain.subset([i]))

    def with_entry(self, name: str, given: Any, state: Outcome, weight: Any) -> Network:
        """The network with one entry replaced, and the rest of its row scaled to keep the total.

        If the other entries are all zero, they share the rest equally.

        >>> Network({"a": "1/2|x> + 1/8|y> + 3/8|z>"}).with_entry("a", {}, "x", "p")["a"]
        p|x> + (1 - p)/4|y> + 3*(1 - p)/4|z>
        """
        variable, i = self._row(name, given)
        j = state_position(variable.states, name, state)
        states, old, assumed = internal.state(internal.row(variable.channel, i))
        reader = Reader(assumed, self.free_symbols)
        w = reader.nonnegative(weight, "the entry")
        left = reader.checked(1 - w, "the rest of the row")
        others = [k for k in range(len(states)) if k != j]
        rest = Vector.ones(others)
        if len(others) > 1 and old.entries.keys() != {j}:
            rest = rest.times(old)
        problem = "a row on {} has no other entry to take the rest"
        _, shares, assumed = internal.state(
            normalised(states, rest, reader.ledger.close(), problem)
        )
        new = shares.scaled(left).plus(Vector.of({j: w}))
        return self.with_row(name, given, internal.make_kets(Distribution, states, new, assumed))

    def _row(self, name: str, given: Any) -> tuple[Variable, int]:
        variable = self._variable(name)
        if is_mapping(given) and not isinstance(given, Value):
            if set(given.keys()) != set(variable.parents):
                raise SpaceError(
                    f"a row of {name} is chosen by a state for each of its parents "
                    f"{list(variable.parents)}, not by {list(given.keys())}"
                )
            spaces = ((parent, self.states(parent)) for parent in variable.parents)
            given = bare(tuple(s[state_position(s, parent, given[parent])] for parent, s in spaces))
        return variable, variable.channel.domain.position(given, f"rows of {name}:")

    def _with(self, new: Variable, changed: Space) -> Network:
        variables = (new if v.name == new.name else v for v in self._graph.variables)
        kept = (r for r in self._rescaled if r.variable != new.name or r.given not in changed)
        return self._make(variables, kept)

    def _fitted(self, tables: dict[str, Any]) -> Network | ApproximateNetwork:
        """The network with the tables of a step of EM."""
        if not all(isinstance(table, Channel) for table in tables.values()):
            return ApproximateNetwork(self, tables)
        return self._make(v.with_channel(tables[v.name]) for v in self._graph.variables)

    def _notes(self, style: Style) -> Stack | None:
        notes: list[Any] = []
        if self._rescaled:
            notes.append(f"Rows rescaled after rounding: {len(self._rescaled):,} (see .rescaled).")
        if undefined := self.undefined:
            notes.append(f"Rows undefined for want of data: {len(undefined):,} (see .undefined).")
        if style.conditions and (conditions := self.conditions):
            notes.append(Note("provided ", conditions))
        return Stack(*notes) if notes else None

    def _view(self, style: Style) -> View:
        return network_view(self._graph, self._notes(style), style)

    def __repr__(self) -> str:
        return network_text(self._graph, self._notes(BOUNDED))

    plot, svg, _repr_svg_, _repr_html_ = plot_view, svg_view, svg_view, html_view
    _repr_latex_ = no_latex  # type: ignore[assignment]

    def _substituted(self, by: Substitution) -> Network:
        variables = [
            v.with_channel(internal.substituted(v.channel, by))
            if internal.conditions(v.channel).symbols
            else v
            for v in self._graph.variables
        ]
        return self._make(variables, self._rescaled)

    def __eq__(self, other: object) -> bool:
        """Whether the variables, the arrows and the tables are the same, in any order."""
        if not isinstance(other, Network):
            return NotImplemented
        return set(self) == set(other) and all(
            set(v.parents) == set(other.parents(v.name))
            and v.channel == other._variable(v.name).channel
            for v in self._graph.variables
        )

    def __hash__(self) -> int:
        return hash(frozenset((v.name, frozenset(v.parents)) for v in self._graph.variables))


@model_for.register(Network)
def _model(network: Network, data: object, prior: object, fixed: object, missing: object) -> Model:
    from exactprob.networks.fitting import NetworkModel

    if prior is not None:
        raise UsageError("a network holds its own prior: write em(data, network, steps=...)")
    return NetworkModel(network, data, fixed, missing)


@explain_query.register(Network)
def _explain(network: Network, target: Any, given: Any) -> Explanation:
    from exactprob.networks.explaining import explained

    names = () if target is ... else names_of(target)
    result = network.probability(given) if target is ... else network.query(names, given)
    targets = tuple(map(network._graph.number, names))
    return explained(network._graph, targets, given, result, network._conditions)
