"""Hugin's NET language. In a table the variable itself varies fastest, then its last parent."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Any

from exactprob.errors import ParseError
from exactprob.files.networks.blocks import Block, Declared
from exactprob.files.networks.syntax import text_tree

# A value ends at a semicolon, but for one in an interval such as [0;1[, which pyAgrum writes.
_GRAMMAR = r"""
start: block*
block: head "{" (attribute | block)* "}"
head: WORD+ ["(" names ["|" names] ")"] | INSTANCE
names: WORD*
attribute: WORD VALUE

WORD: /[^\s(){}|=;%"]+/
INSTANCE.2: /instance\s+\w+\s*:[^{}]*/
VALUE: /=(?:"(?:\\.|[^"\\])*"|%[^\r\n]*[\r\n]|;(?=[-0-9])|[^;"%{}])*;/s
%ignore /\s+/
%ignore /%[^\r\n]*/
"""
_ITEM = re.compile(r'"((?:\\.|[^"\\])*)"|%[^\r\n]*|([^\s()"%]+)', re.DOTALL)

Attributes = dict[str, list[str]]


def parse_hugin(content: bytes) -> tuple[Declared, list[Block]]:
    """The variables and the tables in a file, which may hold them in one class."""
    declared, potentials, classes = [], [], 0
    for node in text_tree(content, _GRAMMAR, "Hugin's NET").iter_subtrees_topdown():
        if node.data != "block":
            continue
        head, *inside = node.children
        *kind, name = words = [str(word) for word in head.children if isinstance(word, str)]
        classes += kind == ["class"]
        if words == ["potential"]:
            potentials.append((head, _attributes(inside)))
        elif kind in (["node"], ["discrete", "node"]):
            declared.append((name, _states(_attributes(inside))))
        elif head.children[0].type == "INSTANCE" or classes > 1:
            raise ParseError(
                f"line {head.children[0].line}: nested classes and instances are not read. "
                "Save the model from Hugin as one flat network"
            )
        elif words != ["net"] and kind != ["class"]:
            raise ParseError(
                f"line {head.children[0].line}: {' '.join(words)} is not read. A Bayesian network "
                "has only discrete chance nodes, written as node NAME { ... }"
            )
    widths = {name: len(states) for name, states in declared}
    return declared, [_block(head, attributes, widths) for head, attributes in potentials]


def _attributes(inside: list[Any]) -> Attributes:
    found: Attributes = {}
    for key, value in (node.children for node in inside if node.data == "attribute"):
        if key in found and key in ("states", "data"):
            raise ParseError(f"line {key.line}: {key} is given twice: keep one")
        items = (m[m.lastindex] for m in _ITEM.finditer(value[1:-1]) if m.lastindex)
        found[key] = [re.sub(r'\\(["\\])', r"\1", x) if "\\" in x else x for x in items]
    return found


def _states(attributes: Attributes) -> list[str]:
    """The labels of the states. Where Hugin leaves those empty, their numbers or intervals."""
    labels, values = attributes.get("states", []), attributes.get("state_values", [])
    if attributes.get("subtype") == ["interval"]:
        values = [f"{low} - {high}" for low, high in pairwise(values)]
    if len(values) != len(labels):
        return labels
    return [label or value for label, value in zip(labels, values, strict=True)]


def _block(head: Any, attributes: Attributes, widths: dict[str, int]) -> Block:
    names, parents = ([str(x) for x in part.children] if part else [] for part in head.children[1:])
    place = f"line {head.children[0].line}: the potential of {' '.join(names) or 'nothing'}"
    if len(names) != 1:
        raise ParseError(f"{place} is not read: write potential (NODE | PARENTS) for each node")
    if attributes.get("model_data"):
        raise ParseError(
            f"{place} is given by expressions, which are not read. Let Hugin generate its table, "
            "and then remove its model_data"
        )
    if "data" not in attributes:
        raise ParseError(f"{place} has no data: give its table, as in data = (0.25 0.75);")
    flat, width = attributes["data"], widths.get(names[0]) or 1
    for i in range(0, len(flat), width):
        if flat[i : i + width] == ["1"] * width:  # Hugin's way to write equal chances
            flat[i : i + width] = [f"1/{width}"] * width
    return Block(names[0], parents, flat=flat, child_fastest=True)
