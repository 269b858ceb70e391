"""GeNIe's XDSL. In a table the variable itself varies fastest, then its last parent."""

from __future__ import annotations

from itertools import accumulate, islice
from math import prod
from operator import mul, sub
from typing import Any

from exactprob.errors import ParseError, located
from exactprob.files.networks.blocks import Block, Declared, probabilities
from exactprob.files.networks.syntax import texts
from exactprob.networks.variables import unknown_variable
from exactprob.weights.limits import limits


def parse_xdsl(root: Any) -> tuple[Declared, list[Block]]:
    """The variables and the tables in a file, by their ids."""
    nodes = root.findall("NODES/*")
    if root.find("DYNAMIC") is not None or any(node.get("DYNAMIC") for node in nodes):
        raise ParseError("a dynamic network is not read: unroll it in GeNIe first")
    declared = [(_id(node), list(map(_id, node.findall("STATE")))) for node in nodes]
    # aGrUM, which signs its files, takes the parents of a table in the opposite order to GeNIe.
    by_agrum = any(genie.get("APP", "").startswith("aGrUM") for genie in root.iter("GENIE"))
    states, blocks = dict(declared), []
    for node, (name, own) in zip(nodes, declared, strict=True):
        with located(f"the {node.tag.lower()} node {name}"):
            parents = _words(node, "PARENTS")
            for parent in (parent for parent in parents if parent not in states):
                raise unknown_variable(parent, states, "the file")
            flat = _table(node, own, [len(states[parent]) for parent in parents])
        blocks.append(Block(name, parents, flat=flat, child_fastest=True, backwards=by_agrum))
    return declared, blocks


def _id(element: Any) -> str:
    if not element.get("ID"):
        raise ParseError(f"a <{element.tag.lower()}> has no id: give it one")
    return str(element.get("ID"))


def _words(node: Any, tag: str) -> list[str]:
    return " ".join(texts(node, tag)).split()


def _table(node: Any, states: list[str], sizes: list[int]) -> list[str]:
    if node.tag == "CPT":
        return _words(node, "PROBABILITIES")
    if node.tag not in ("DETERMINISTIC", "NOISYMAX"):
        raise ParseError(
            "only cpt, deterministic and noisymax nodes are read. Convert or remove it"
        )
    limits.check("entries", prod(sizes) * len(states), "its table")
    if node.tag == "NOISYMAX":
        return _noisy_max(_words(node, "STRENGTHS"), _words(node, "PARAMETERS"), len(states), sizes)
    results = _words(node, "RESULTINGSTATES")
    if len(results) != prod(sizes) or not set(results) <= set(states):
        raise ParseError(f"it needs {prod(sizes)} resulting states, each one of {states}")
    return ["1" if state == result else "0" for result in results for state in states]


def _noisy_max(
    strengths: list[str], numerals: list[str], width: int, sizes: list[int]
) -> list[str]:
    """Each parent and a leak draw a state, and the earliest of those is the variable's.

    ``strengths`` numbers each parent's states in the order of their rows. The last has no effect.
    """
    if not width or len(strengths) != sum(sizes) or len(numerals) != (sum(sizes) + 1) * width:
        raise ParseError("it needs a strength and a row for each state of each parent, and a leak")
    weights = probabilities(numerals)
    *tails, leak = (  # the chance of each state or a later one
        list(accumulate(reversed(weights[i : i + width])))[::-1]
        for i in range(0, len(weights), width)
    )
    rows, listed = [leak], zip(strengths, tails, strict=True)
    for size in sizes:
        own = dict(islice(listed, size))
        if set(own) != set(map(str, range(size))) or [*own.values()][-1:] != [[1] * width]:
            raise ParseError(
                "the strengths of a parent must number its states from 0, and the row for the "
                "last of them must be 0 ... 0 1"
            )
        rows = [list(map(mul, row, own[str(i)])) for row in rows for i in range(size)]
    return [str(w) for row in rows for w in map(sub, row, [*row[1:], 0])]
