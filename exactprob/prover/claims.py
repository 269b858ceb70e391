"""Calling a claim, and reading what it returns."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from exactprob.prover.givens import ClaimError, Given

Claim = Callable[..., Any]

EQUAL, AT_MOST = "=", "≤"


@dataclass(frozen=True, eq=False)
class AtMost:
    """What a claim returns to say that one number is at most another."""

    left: Any
    right: Any


class Goal(NamedTuple):
    """Two values, and what is claimed of them."""

    left: Any
    relation: str
    right: Any


def runner(claim: Claim) -> Callable[[Given], list[Goal]]:
    """A function from givens to the goals of a claim, which may take no argument."""
    if not callable(claim):
        raise ClaimError(
            "a claim is a function that takes `given` and returns its two sides: "
            "for values at hand, write prove(lambda: (left, right))"
        )
    signature = inspect.signature(claim)
    if not signature.parameters:
        return lambda _: _goals(claim())
    try:
        signature.bind(None)
    except TypeError as error:
        raise ClaimError(f"a claim takes one argument, `given`: {error}") from None
    return lambda given: _goals(claim(given))


def _goals(returned: Any) -> list[Goal]:
    if isinstance(returned, AtMost):
        return [Goal(returned.left, AT_MOST, returned.right)]
    if not isinstance(returned, (tuple, list)) or len(returned) < 2:
        raise ClaimError(
            f"the claim returned a {type(returned).__name__}: return its two sides, "
            "as in `return left, right`, and do not compare them with =="
        )
    return [Goal(left, EQUAL, right) for left, right in pairwise(returned)]


def title_of(claim: Claim) -> str:
    """The first line of a claim's docstring, or else its name."""
    if not inspect.isroutine(claim):
        return "claim"
    doc = inspect.getdoc(claim)
    name = claim.__name__.replace("<lambda>", "claim").replace("_", " ")
    return " ".join(doc.split("\n\n")[0].split()) if doc else name


def source_of(claim: Claim) -> list[str]:
    """The lines of a claim after its givens, ending in its equation; none if there is no source."""
    try:
        [function] = ast.parse(textwrap.dedent(inspect.getsource(claim))).body
    except (OSError, TypeError, SyntaxError, ValueError):
        return []
    if not isinstance(function, ast.FunctionDef) or function.name != claim.__name__:
        return []
    *body, last = function.body[bool(ast.get_docstring(function)) :] or [function]
    if not isinstance(last, ast.Return) or last.value is None:
        return []
    given = [argument.arg for argument in function.args.args[:1]]
    names = _given_names(body, given)
    kept = [line for line in body if not _only_declares(line, names)]
    for node in (n for line in [*kept, last] for n in ast.walk(line) if isinstance(n, ast.Name)):
        node.id = names.get(node.id, node.id)
    sides, relation = [last.value], EQUAL
    if isinstance(last.value, (ast.Tuple, ast.List)):
        sides = last.value.elts
    elif isinstance(last.value, ast.Call) and ast.unparse(last.value.func).endswith("AtMost"):
        sides, relation = last.value.args or sides, AT_MOST
    lines = [text for line in kept for text in ast.unparse(line).splitlines()]
    return [*lines, f"  {relation}  ".join(map(ast.unparse, sides))]


def _assignments(line: ast.stmt) -> list[tuple[ast.expr, ast.expr]]:
    if not isinstance(line, ast.Assign):
        return []
    target, value = line.targets[0], line.value
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        return list(zip(target.elts, value.elts, strict=False))
    return [(target, value)]


def _given_names(body: list[ast.stmt], given: list[str]) -> dict[str, str]:
    """The given's own name for each variable that holds one throughout."""
    found = {}
    for target, value in (pair for line in body for pair in _assignments(line)):
        match target, value:
            case ast.Name(variable), ast.Call(
                ast.Attribute(ast.Name(owner)), [ast.Constant(str(name)), *_]
            ) if owner in given:
                found[variable] = name
    stored = [
        node.id if isinstance(node, ast.Name) else node.arg
        for node in (n for line in body for n in ast.walk(line))
        if isinstance(node, ast.arg) or (isinstance(node, ast.Name) and type(node.ctx) is ast.Store)
    ]
    return {
        variable: name
        for variable, name in found.items()
        if stored.count(variable) == 1 and (name == variable or name not in stored)
    }


def _only_declares(line: ast.stmt, names: dict[str, str]) -> bool:
    targets = [target for target, _ in _assignments(line)]
    return bool(targets) and all(isinstance(t, ast.Name) and t.id in names for t in targets)
