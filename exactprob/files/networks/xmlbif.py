"""XMLBIF. The variable itself varies fastest in a table of version 0.3, and slowest in 0.2."""

from __future__ import annotations

from typing import Any

from exactprob.errors import ParseError, SpaceError
from exactprob.files.networks.blocks import Block, Declared
from exactprob.files.networks.syntax import texts

_TABLE_TAGS = {"0.2": "PROBABILITY", "0.3": "DEFINITION"}


def parse_xmlbif(root: Any) -> tuple[Declared, list[Block]]:
    """The variables and the tables in a file."""
    version = root.get("VERSION", "").strip()
    if len(list(root.iter("NETWORK"))) > 1:
        raise ParseError("there are several networks: keep one in a file")
    declared, blocks = [], []
    for element in root.iter("VARIABLE"):
        name, kind = _only(element, "NAME"), element.get("TYPE", "nature")
        if kind.lower() in ("decision", "utility"):
            raise ParseError(f"{name} is a {kind} variable: only Bayesian networks are read")
        declared.append((name, texts(element, "OUTCOME") or texts(element, "VALUE")))
    for element in (*root.iter("DEFINITION"), *root.iter("PROBABILITY")):
        name, parents = _only(element, "FOR"), texts(element, "GIVEN")
        if parents and _TABLE_TAGS.get(version, element.tag) != element.tag:
            raise ParseError(
                f"version {version} has no {element.tag}, so the order of the table of {name} is "
                "unclear: write version 0.3 and DEFINITION if the variable varies fastest, or 0.2 "
                "and PROBABILITY if it varies slowest"
            )
        flat = _only(element, "TABLE").split()
        blocks.append(Block(name, parents, flat=flat, child_fastest=element.tag == "DEFINITION"))
    return declared, blocks


def _only(element: Any, tag: str) -> str:
    found = texts(element, tag)
    if len(found) != 1:
        start = " ".join("".join(element.itertext()).split())[:40]
        raise ParseError(f"the {element.tag} with {start!r} has {len(found)} of {tag}: give one")
    return found[0]


def xmlbif_text(declared: Declared, blocks: list[Block]) -> str:
    """A file with one row of each table to a line."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>"]
    lines += _elements("NAME", ["unknown"])
    for name, states in declared:
        lines += ['<VARIABLE TYPE="nature">', *_elements("NAME", [name])]
        lines += [*_elements("OUTCOME", states), "</VARIABLE>"]
    for block in blocks:
        lines += ["<DEFINITION>", *_elements("FOR", [block.name])]
        lines += [*_elements("GIVEN", block.parents), "  <TABLE>"]
        lines += [f"    {' '.join(numerals)}" for _, numerals in block.rows]
        lines += ["  </TABLE>", "</DEFINITION>"]
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""])


def _elements(tag: str, names: list[str]) -> list[str]:
    from html import escape

    for name in names:
        if name != name.strip() or not name.isprintable():
            raise SpaceError(f"XMLBIF cannot hold the name {name!r}: rename it, or use save")
    return [f"  <{tag}>{escape(name, quote=False)}</{tag}>" for name in names]
