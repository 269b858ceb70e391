"""Which format a network's file has, and the reader and the writer for it."""

from __future__ import annotations

import codecs
import re
from pathlib import Path
from typing import Any

from exactprob.errors import ParseError, UsageError, located
from exactprob.files.networks.bif import bif_text, parse_bif
from exactprob.files.networks.blocks import Block, Declared, assembled, blocks_of
from exactprob.files.networks.hugin import parse_hugin
from exactprob.files.networks.syntax import xml_tree
from exactprob.files.networks.xdsl import parse_xdsl
from exactprob.files.networks.xmlbif import parse_xmlbif, xmlbif_text
from exactprob.files.packing import BYTES_PER_ENTRY, inner_suffix, unpacked
from exactprob.networks.network import Network
from exactprob.weights.limits import limits

_WRITERS = {".bif": bif_text} | dict.fromkeys([".xml", ".xmlbif", ".bifxml"], xmlbif_text)
_BIF = re.compile(rb"\btype\s+discrete\s*\[", re.IGNORECASE)
_HUGIN = re.compile(rb"\bstates\s*=\s*\(")
_NOT_READ = {
    ".uai": "the UAI competition's format",
    ".dsl": "GeNIe's old DSL format",
    ".dne": "Netica's text format",
    ".neta": "Netica's binary format",
    ".hkb": "Hugin's binary format",
    ".o3prm": "aGrUM's O3PRM format",
    ".jgum": "aGrUM's JSON format",
    ".bgum": "aGrUM's binary format",
    ".dsc": "Microsoft's DSC format",
    ".xbn": "Microsoft's XBN format",
    ".pgmx": "OpenMarkov's ProbModelXML format",
    ".rda": "R's data format",
    ".rds": "R's data format",
    ".pkl": "Python's pickle format",
    ".json": "JSON (for a file from save, use load)",
}


def network_in(file: Path, tolerance: Any) -> Network:
    """The network that a file holds."""
    content = _content(file)
    with located(str(file)):
        return assembled(*_parsed(content, inner_suffix(file)), tolerance)


def text_for(file: Path, network: Network) -> str:
    """A network in the format that a file's suffix names."""
    if file.suffix.lower() not in _WRITERS:
        raise UsageError(f"{file} names no network format: end it in {', '.join(_WRITERS)}")
    return _WRITERS[file.suffix.lower()](*blocks_of(network))


def _parsed(content: bytes, suffix: str) -> tuple[Declared, list[Block]]:
    """The parts of a file. What it holds says more about its format than its suffix does."""
    starts_xml = content.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<")
    if starts_xml or suffix == ".xdsl" or _WRITERS.get(suffix) is xmlbif_text:
        root = xml_tree(content)
        if root.tag == "SMILE":
            return parse_xdsl(root)
        if root.tag == "BIF" or suffix not in _NOT_READ:
            return parse_xmlbif(root)
    elif suffix not in _NOT_READ or _BIF.search(content):
        is_hugin = suffix in (".net", ".oobn") or _HUGIN.search(content)
        return (parse_hugin if is_hugin and not _BIF.search(content) else parse_bif)(content)
    raise ParseError(
        f"{suffix} is {_NOT_READ[suffix]}, which read_network does not read. Save the network as "
        "BIF, XMLBIF, Hugin's .net or GeNIe's .xdsl"
    )


def _content(file: Path) -> bytes:
    with unpacked(file) as stream:
        content = stream.read(limits.entries * BYTES_PER_ENTRY + 1)
    limits.check("entries", len(content) / BYTES_PER_ENTRY, f"the file {file}")
    return content
