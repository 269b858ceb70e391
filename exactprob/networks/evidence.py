"""Read what a user gives as evidence on the variables of a network."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from exactprob.core.predicates import Predicate, evidence
from exactprob.errors import UsageError, located
from exactprob.networks.graphs import Graph
from exactprob.networks.orders import Scope
from exactprob.networks.variables import configurations, names_of
from exactprob.spaces.functions import names_taken, on_outcomes
from exactprob.spaces.inputs import Kind, is_mapping, kind_of
from exactprob.spaces.outcomes import Outcome, components
from exactprob.spaces.space import Space
from exactprob.spaces.values import Value
from exactprob.weights.conditions.ledger import ALWAYS, Conditions
from exactprob.weights.linear.vectors import Vector


class Evidence(NamedTuple):
    """The states that are observed, the weights of the other evidence, and its conditions."""

    observed: dict[int, int]
    soft: list[tuple[Scope, Vector]]
    conditions: Conditions


def read_evidence(graph: Graph, targets: Scope, given: Any) -> Evidence:
    """Evidence from a dict or a function. That on a target is soft, so the target stays."""
    soft: list[tuple[Scope, Vector]] = []
    observed, conditions = {}, ALWAYS
    for key, seen in _pieces(graph, given):
        names = names_of(key if isinstance(key, tuple) else [key])
        scope = tuple(map(graph.number, names))
        spaces = {graph.variables[v].name: graph.variables[v].states for v in scope}
        if len(scope) == 1 and not is_soft(seen, *spaces.values()):
            if scope[0] in targets or scope[0] in observed:
                soft.append((scope, Vector.ones([graph.state(scope[0], seen)])))
            else:
                observed[scope[0]] = graph.state(scope[0], seen)
            continue
        with located(f"the evidence on {', '.join(names)}"):
            space = configurations(spaces, "its table")
            weights, assumed = evidence(_predicate(seen, space), space)
        soft.append((scope, weights.listed()))
        conditions &= assumed
    return Evidence(observed, soft, conditions)


def _pieces(graph: Graph, given: Any) -> Iterable[tuple[Any, Any]]:
    if kind_of(given) is Kind.FUNCTION and (names := names_taken(given, tuple(graph.numbers))):
        return [(names, given)]
    if given is not None and (isinstance(given, Value) or not is_mapping(given)):
        raise UsageError(
            "evidence is a dict such as {'xray': 'yes'}, or a function whose parameters are "
            f"variables, such as lambda xray, dysp: xray == dysp, not {given!r:.80}"
        )
    return () if given is None else list(given.items())


def is_soft(seen: Any, states: Space) -> bool:
    """Whether something speaks of a variable's states, and is not just one of them."""
    if isinstance(seen, (str, frozenset, Value)) and seen in states:
        return False
    return kind_of(seen) not in (Kind.SINGLE, Kind.TEXT) and not isinstance(seen, tuple)


def _predicate(seen: Any, space: Space) -> Any:
    """Evidence as a predicate. ``a or b`` gives back a state, which is no weight if it is text."""
    if kind_of(seen) is not Kind.FUNCTION:
        return Space.of(seen) if type(seen) is list else {seen} if type(seen) is tuple else seen
    f = on_outcomes(seen, space.axes)

    def checked(x: Outcome) -> Any:
        result = f(x)
        if isinstance(result, str) and result in components(x):
            raise UsageError(
                f"the function gave the state {result!r}, which is text and neither true nor "
                f"false: compare it, as in lambda a, b: a == {result!r} or b == {result!r}"
            )
        return result

    return Predicate(checked, Space(space.labels))
