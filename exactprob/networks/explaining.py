"""A query worked out: the factorisation, the tables that drop out, and the sums over the rest."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

from exactprob.core import internal
from exactprob.core.predicates import Predicate
from exactprob.core.tabulating import weights_of
from exactprob.display.elements.events import BESIDE, P, Random, across, applied, summed
from exactprob.display.elements.kets import Mapped, abridged
from exactprob.display.elements.unworked import Over, Product, Quotient, Sum
from exactprob.display.style import PLAIN, Style
from exactprob.display.views import Inline, Label, Tex, View, Weight, Words, listed
from exactprob.networks.evidence import read_evidence
from exactprob.networks.graphs import Graph
from exactprob.networks.inference import Factors, tables_near, tables_used
from exactprob.networks.orders import Scope
from exactprob.networks.showing import factor
from exactprob.networks.variables import configurations
from exactprob.reports.explanation import Explanation
from exactprob.reports.textbook import Along, Source, in_order
from exactprob.reports.workings import (
    MOST_TERMS,
    Chain,
    Named,
    Part,
    Working,
    in_kets,
    sentence,
    shown,
)
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import Conditions
from exactprob.weights.conditions.substitution import relations

_MOST_TABLES = 8  # that are printed
_MOST_SUMMANDS = 1024  # of a sum whose numbers are put in
_MOST_INDICES = 4  # the variables that are named under a Σ

Fixed = dict[int, int]  # the position of the state of some variables


class _Query:
    """The tables and the soft evidence whose product a query sums."""

    def __init__(self, graph: Graph, targets: Scope, given: Any) -> None:
        self.graph, self.targets = graph, targets
        self.evidence = evidence = read_evidence(graph, targets, given)
        self.ancestors = tables_used(graph, targets, evidence)
        self.tables = tables_near(graph, targets, evidence, self.ancestors)
        self.hidden = [v for v in self.tables if v not in evidence.observed and v not in targets]
        self.weights = Factors(graph, self.tables, evidence).contracted(targets)
        self.soft = [
            (Tex(f"L_{{{k}}}", f"L{k}") if evidence.soft[1:] else Tex("L"), scope, weights)
            for k, (scope, weights) in enumerate(evidence.soft, start=1)
        ]

    def name(self, v: int) -> str:
        return self.graph.variables[v].name

    def space(self, scope: Scope) -> Space:
        return configurations({self.name(v): self.graph.variables[v].states for v in scope}, "this")

    def event(self, v: int, fixed: Fixed) -> Inline:
        """A variable with its state, if that is fixed."""
        x = Random([self.name(v)])
        return x.at(self.graph.variables[v].states[fixed[v]]) if v in fixed else x.name

    def states(self, scope: Sequence[int], position: int) -> Fixed:
        """The configuration at a position, where the last variable runs fastest."""
        fixed = {}
        for v in reversed(scope):
            position, fixed[v] = divmod(position, self.graph.sizes[v])
        return fixed

    def position(self, scope: Sequence[int], fixed: Fixed) -> int:
        position = 0
        for v in scope:
            position = position * self.graph.sizes[v] + fixed[v]
        return position

    def product(self, fixed: Fixed) -> Weight:
        """The entry of each table, at a state of every variable."""
        factors = []
        for v in self.tables:
            matrix = internal.matrix(self.graph.variables[v].channel)
            row = matrix.row(self.position(self.graph.families[v][:-1], fixed))
            factors.append(weights_of(row)(fixed[v]))
        return Product(factors + [weights_of(w)(self.position(s, fixed)) for _, s, w in self.soft])

    def summed(self, left: Inline, position: int, value: Weight) -> Chain:
        """The weight of one configuration of the targets, with the hidden variables summed out."""
        graph, hidden = self.graph, self.hidden
        fixed = self.evidence.observed | self.states(self.targets, position)

        def term(name: str) -> Inline:
            return self.event(graph.number(name), fixed)

        factors = [factor(graph.variables[v], term) for v in self.tables]
        factors += [applied(f, *(self.event(v, fixed) for v in s)) for f, s, _ in self.soft]
        rule: Inline = listed(abridged(factors, MOST_TERMS), BESIDE)
        if hidden:
            names = [Label(self.name(v)) for v in hidden]
            rule = summed([Words("others")] if names[_MOST_INDICES:] else names, rule)
        count = prod(graph.sizes[v] for v in hidden)
        numbers: list[Inline] = []
        if count <= _MOST_SUMMANDS and len(factors) <= MOST_TERMS:
            numbers = [Sum(range(count), lambda k: self.product(fixed | self.states(hidden, k)))]
        is_entry = rule.text(PLAIN) in ("", left.text(PLAIN))
        return Chain(left, [] if is_entry else [(rule, "")], numbers, value)

    def dropping(self) -> str:
        """Which tables play no part, and why."""

        def names(some: set[int]) -> str:
            words = [self.name(v) for v in sorted(some)]
            if words[MOST_TERMS:]:
                words[3:] = [f"{len(words) - 3:,} others"]
            return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))

        barren = set(range(len(self.graph.sizes))).difference(self.ancestors)
        cancelled = set(self.ancestors).difference(self.tables)
        words = f"Summing over {names(barren)} gives 1. " if barren else ""
        if cancelled:
            words += (
                f"The same factor for every outcome comes from {names(cancelled)}, and cancels. "
            )
        return words + ("What is left is" if words else "So")

    def given(self, style: Style) -> list[View]:
        """The tables that are used, if they are few, and the likelihoods."""
        variables = [self.graph.variables[v] for v in self.tables]
        views: list[View] = []
        if len(variables) > _MOST_TABLES:
            views.append(Words(f"a network of {len(self.graph.sizes):,} variables"))
        elif style.is_textbook:
            for v in variables:
                x, y = Random(v.parents), Random([v.name])
                root = Source(internal.row(v.channel, 0), y, P) if not v.parents else None
                views.append(root.table() if root else Along(v.channel).table(x, y))
        else:
            named = [Named(Label(v.name), v.table) for v in variables]
            views += in_kets(named, [], MOST_TERMS).given(style)
        for function, scope, weights in self.soft[:_MOST_TABLES]:
            x = Random([self.name(v) for v in scope])
            kets = internal.shown_kets(internal.make_kets(Predicate, self.space(scope), weights))
            rows = [(applied(function, x.some), kets.kets())]
            views.append(across(listed(x.letters), rows).given())
        return views


def explained(
    graph: Graph, targets: Scope, given: Any, result: Any, assumed: Conditions
) -> Explanation:
    """How a query's ``result`` comes about. Without targets it is the evidence's probability."""
    query = _Query(graph, targets, given)
    observed = query.evidence.observed
    seen = abridged([query.event(v, observed) for v in observed], MOST_TERMS)
    seen += [Tex("E")] * bool(query.soft)
    joint = applied(P, *abridged([Label(name) for name in graph.numbers], MOST_TERMS))
    factors = listed(abridged([factor(v) for v in graph.variables], MOST_TERMS), BESIDE)
    words = "the joint distribution factorises as"
    if query.soft:
        words = f"where $L$ is the likelihood of the evidence $E$, {words}"
    parts: list[Part] = [(sentence(words), [Chain(joint, [(factors, "")], [], None)])]
    ending: list[Part] = []
    if targets:
        parts += _posterior(query, seen, result)
        whole = applied(
            P, *map(Label, map(query.name, targets)), given=listed(seen) if seen else None
        )
        ending = [("that is,", [Chain(whole, [], [], result)])]
    else:
        parts.append(
            (
                query.dropping(),
                [query.summed(applied(P, *seen or [Words("anything")]), 0, shown(result))],
            )
        )
    book = Working(query.given, parts, MOST_TERMS)
    conditions = result.conditions if targets else relations(assumed & query.evidence.conditions)
    return Explanation(book._replace(parts=parts + ending), book, result, conditions)


def _posterior(query: _Query, seen: list[Inline], result: Any) -> list[Part]:
    space, x = result.outcomes, Random([query.name(v) for v in query.targets])
    order, weight = in_order(space, range(len(space))), weights_of(query.weights)
    value, total = Named("", result).weight, Weight(query.weights.total())
    is_joint = query.tables == query.ancestors

    def left(event: Inline) -> Inline:
        return applied(P, event, *seen) if is_joint else applied(Tex("w"), event)

    def whole(i: int) -> Chain:
        posterior = applied(P, x.at(space[i]), given=listed(seen) if seen else None)
        return query.summed(posterior, i, value(i))._replace(final=True)

    if query.weights.total() == 1:
        return [(query.dropping(), Mapped(order, whole))]
    below = applied(P, *seen) if is_joint else Tex("Z")
    rule = summed(x.letters, left(x.some)), "total probability" * is_joint

    def divided(i: int) -> Chain:
        event = x.at(space[i])
        ratio = Over(left(event), below, single=True), ""
        numbers: list[Inline] = [Quotient(weight(i), total)]
        return Chain(applied(P, event, given=listed(seen)), [ratio], numbers, value(i), True)

    return [
        (
            query.dropping(),
            Mapped(order, lambda i: query.summed(left(x.at(space[i])), i, weight(i))),
        ),
        ("These add up to", [Chain(below, [rule], [Sum(order, weight)], total)]),
        ("and dividing by that gives", Mapped(order, divided)),
    ]
