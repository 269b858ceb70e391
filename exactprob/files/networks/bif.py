"""The Bayesian Interchange Format. In a flat table the variable itself varies slowest."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from exactprob.errors import ParseError, SpaceError
from exactprob.files.networks.blocks import Block, Declared
from exactprob.files.networks.syntax import text_tree

_GRAMMAR = r"""
start: (network | variable | probability)*
network: "network"i names "{" _property* "}"
variable: "variable"i names "{" _property* _type _property* "}"
_type: "type"i "discrete"i "[" SIZE "]" "{" names "}" ";"
probability: "probability"i "(" names ["|" names] ")" "{" _entry* "}"
_entry: _property | rows | row | flat | default
row: "(" names ")" NUMBERS+ ";"
rows: PLAIN_ROWS
flat: "table"i NUMBERS+ ";"
default: "default"i NUMBERS+ ";"
_property: _PROPERTY
names: (WORD | QUOTED | COMMA)*

WORD: /(?:[^\s,;(){}|"\/]|\/(?![\/*]))+/
QUOTED: /"[^"\n]*"/
COMMA: ","
SIZE: /[0-9]{1,9}/
NUMBERS: /[-+.,0-9][-+.,0-9eE\s]*/
// Most of a large file is rows without quotes or comments, which are quickest as one token.
PLAIN_ROWS.2: ("(" PLAIN (/, ?/ PLAIN)* /\)\s*/ NUMBERS /;\s*/)+
PLAIN: /[^\s,;(){}|"\/]+/
_PROPERTY: /property\b(?:"[^"]*"|[^";])*;/i
%ignore /\s+/
%ignore /\/\/[^\r\n]*/
%ignore /\/\*[\s\S]*?\*\//
"""
_BARE = re.compile(r"[A-Za-z0-9_]+")
_KEYWORDS = {
    "network",
    "variable",
    "probability",
    "property",
    "type",
    "discrete",
    "table",
    "default",
}


def parse_bif(content: bytes) -> tuple[Declared, list[Block]]:
    """The variables and the tables in a file."""
    tree = text_tree(content, _GRAMMAR, "BIF")
    declared = [_variable(*node.children) for node in tree.children if node.data == "variable"]
    return declared, [_block(*n.children) for n in tree.children if n.data == "probability"]


def _names(node: Any, expected: int | None = None) -> list[str]:
    """Names between commas or spaces. Where only that fits, spaces are part of a name."""
    groups: list[list[str]] = [[]]
    for token in node.children:
        if token.type == "COMMA":
            groups.append([])
        else:
            groups[-1].append(token[1:-1] if token.type == "QUOTED" else str(token))
    if len(groups) == expected and all(groups):
        return [" ".join(words) for words in groups]
    return [word for words in groups for word in words]


def _variable(head: Any, size: Any, listed: Any) -> tuple[str, list[str]]:
    name, states = " ".join(_names(head)), _names(listed, int(size))
    if len(states) != int(size):
        raise ParseError(
            f"line {size.line}: {name} declares {size} states but lists {states}: make them agree"
        )
    return name, states


def _block(head: Any, after_bar: Any, *entries: Any) -> Block:
    family = _names(head) if after_bar is None else [" ".join(_names(head)), *_names(after_bar)]
    block = Block(family[0] if family else "", family[1:])
    for entry in entries:
        if entry.data == "rows":
            for row in entry.children[0].replace(",", " ").split("(")[1:]:
                given, _, numerals = row.partition(")")
                block.rows.append((given.split(), numerals.partition(";")[0].split()))
        elif entry.data == "row":
            labels, *numbers = entry.children
            block.rows.append((_names(labels, len(block.parents)), _numerals(numbers)))
        elif getattr(block, entry.data) is None:
            setattr(block, entry.data, _numerals(entry.children))
        else:
            line = entry.children[0].line
            raise ParseError(f"line {line}: {block.name} already has these entries: keep one set")
    return block


def _numerals(tokens: Iterable[str]) -> list[str]:
    return " ".join(tokens).replace(",", " ").split()


def bif_text(declared: Declared, blocks: list[Block]) -> str:
    """A file with labelled rows, which no reader can take in the wrong order."""
    lines = ["network unknown {", "}"]
    for name, states in declared:
        listed = f"  type discrete [ {len(states)} ] {{ {_written(states)} }};"
        lines += [f"variable {_written([name])} {{", listed, "}"]
    for block in blocks:
        parents = f" | {_written(block.parents)}" if block.parents else ""
        lines.append(f"probability ( {_written([block.name])}{parents} ) {{")
        for given, numerals in block.rows:
            lines.append(f"  {f'({_written(given)})' if given else 'table'} {', '.join(numerals)};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _written(names: Iterable[str]) -> str:
    def one(name: str) -> str:
        if '"' in name or "\n" in name:
            raise SpaceError(f"BIF cannot hold the name {name!r}: write XMLBIF instead")
        return name if _BARE.fullmatch(name) and name not in _KEYWORDS else f'"{name}"'

    return ", ".join(map(one, names))
