"""Bayesian networks."""

from __future__ import annotations

from typing import Any

from exactprob.core.reading import Reader
from exactprob.errors import ParseError
from exactprob.files.codecs import Record, register_parts
from exactprob.networks.internal import check_row, make_network, variables_of
from exactprob.networks.network import Network, Rescaling
from exactprob.weights.scalars.operations import is_rational


def _parts(network: Network) -> Record:
    return {
        "variables": tuple((v.name, v.parents, v.channel) for v in variables_of(network)),
        "rescaled": tuple(map(tuple, network.rescaled)),
    }


def _network(variables: Any, rescaled: Any) -> Network:
    network = Network({name: (parents, channel) for name, parents, channel in variables})
    if len(network) < len(variables):
        raise ParseError("a variable is listed twice")
    rescalings = [Rescaling(*row) for row in rescaled]
    for name, given, total in rescalings:
        check_row(network, name, given)
        if not (is_rational(w := Reader().weight(total)) and w > 0):
            raise ParseError(f"a row of {name} cannot have been rescaled from {total}")
    return make_network(variables_of(network), rescalings)


register_parts("Network", Network, _parts, _network)
