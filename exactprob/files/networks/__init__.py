"""Read and write Bayesian networks as BIF and XMLBIF, and read those of Hugin and GeNIe."""

from __future__ import annotations

from typing import Any

from exactprob.display.whole_files import PathLike, file_at, write_atomically
from exactprob.errors import UsageError
from exactprob.networks.network import Network


def read_network(path: PathLike, tolerance: Any = None) -> Network:
    """The network in a BIF, XMLBIF, Hugin .net or GeNIe .xdsl file, plain or .gz, .bz2 or .xz.

    Decimals are exact and states are strings. A row that misses 1 by rounding, or by at most
    ``tolerance`` if that is given, is rescaled and listed in ``net.rescaled``.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = (path := Path(folder, "day.bif")).write_text('''
    ...         variable day { type discrete [2] { sunday, other }; }
    ...         probability (day) { table 0.142857, 0.857142; }''')
    ...     read_network(path)["day"]
    1/7|sunday> + 6/7|other>
    """
    from exactprob.files.networks.formats import network_in  # the parsers are slow to import

    with file_at(path, "read") as file:
        return network_in(file, tolerance)


def write_network(network: Network, path: PathLike) -> None:
    """Write a network as BIF (``.bif``) or XMLBIF (``.xml``, ``.xmlbif`` or ``.bifxml``).

    ``read_network`` gives every rational entry back exactly, and the states as strings.
    """
    from exactprob.files.networks.formats import text_for

    if not isinstance(network, Network):
        raise UsageError(f"write_network takes a Network and then a path, not {network!r:.80}")
    with file_at(path, "write") as file:
        write_atomically(file, text_for(file, network))
