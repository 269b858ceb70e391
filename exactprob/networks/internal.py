"""The parts of networks, for the packages that read and write them. Nothing here is for users."""

from __future__ import annotations

from collections.abc import Iterable

from exactprob.learning.em.approximations import ApproximateChannel
from exactprob.networks.approximations import ApproximateNetwork
from exactprob.networks.network import Network, Rescaling
from exactprob.networks.variables import Variable


def variables_of(network: Network) -> tuple[Variable, ...]:
    """The variables with their tables, in the order given."""
    return network._graph.variables


def make_network(variables: Iterable[Variable], rescaled: Iterable[Rescaling]) -> Network:
    """The network with these parts, which are not checked."""
    return Network._make(variables, rescaled)


def check_row(network: Network, name: str, given: object) -> None:
    """Refuse a variable, or a configuration of its parents, that the network lacks."""
    network._row(name, given)


def start_and_tables(network: ApproximateNetwork) -> tuple[Network, tuple[ApproximateChannel, ...]]:
    """The network that EM started from, and the fitted table of each variable."""
    return network._like, tuple(network._tables.values())
