"""Read and write Bayesian networks as BIF and XMLBIF."""

from __future__ import annotations

import codecs
from pathlib import Path
from typing import Any

from exactprob.display.whole_files import PathLike, file_at, write_atomically
from exactprob.errors import UsageError, located
from exactprob.files.networks.bif import bif_text, parse_bif
from exactprob.files.networks.blocks import assembled, blocks_of
from exactprob.files.networks.xmlbif import parse_xmlbif, xmlbif_text
from exactprob.files.packing import BYTES_PER_ENTRY, inner_suffix, unpacked
from exactprob.networks.network import Network
from exactprob.weights.limits import limits

_WRITERS = {".bif": bif_text} | dict.fromkeys([".xml", ".xmlbif", ".bifxml"], xmlbif_text)


def read_network(path: PathLike, tolerance: Any = None) -> Network:
    """The network in a BIF or XMLBIF file, which may be compressed (.gz, .bz2 or .xz).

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
    with file_at(path, "read") as file:
        content = _content(file)
    is_xml = _WRITERS.get(inner_suffix(file)) is xmlbif_text
    is_xml |= content.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<")
    with located(str(file)):
        return assembled(*(parse_xmlbif if is_xml else parse_bif)(content), tolerance)


def write_network(network: Network, path: PathLike) -> None:
    """Write a network as BIF (``.bif``) or XMLBIF (``.xml``, ``.xmlbif`` or ``.bifxml``).

    ``read_network`` gives every rational entry back exactly, and the states as strings.
    """
    if not isinstance(network, Network):
        raise UsageError(f"write_network takes a Network and then a path, not {network!r:.80}")
    with file_at(path, "write") as file:
        if file.suffix.lower() not in _WRITERS:
            raise UsageError(f"{file} names no network format: end it in {', '.join(_WRITERS)}")
        write_atomically(file, _WRITERS[file.suffix.lower()](*blocks_of(network)))


def _content(file: Path) -> bytes:
    with unpacked(file) as stream:
        content = stream.read(limits.entries * BYTES_PER_ENTRY + 1)
    limits.check("entries", len(content) / BYTES_PER_ENTRY, f"the file {file}")
    return content
