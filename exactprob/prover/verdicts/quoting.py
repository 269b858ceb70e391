"""A claim in its author's words: its title, and its code, for a claim that has no term."""

from __future__ import annotations

import ast
import inspect
import re
import textwrap

from exactprob.prover.claims.goals import AT_MOST, EQUAL, Claim


def title_of(claim: Claim) -> str:
    """The first line of a claim's docstring, or else its name."""
    if not inspect.isroutine(claim):
        return "claim"
    doc = inspect.getdoc(claim)
    name = claim.__name__.replace("<lambda>", "claim").replace("_", " ")
    return " ".join(doc.split("\n\n")[0].split()) if doc else name


def source_of(claim: Claim) -> list[str]:
    """The lines of a claim after its givens, ending in its equations; none without a source."""
    try:
        source = textwrap.dedent(inspect.getsource(claim))
        [function] = ast.parse(source).body
    except (OSError, TypeError, SyntaxError, ValueError):
        return []
    if not isinstance(function, ast.FunctionDef) or function.name != claim.__name__:
        return []
    *body, last = function.body[bool(ast.get_docstring(function)) :] or [function]
    if not isinstance(last, ast.Return) or last.value is None:
        return []
    names = _given_names(body, [argument.arg for argument in function.args.args[:1]])
    kept = (line for line in body if not _only_declares(line, names))
    lines = [text for line in kept for text in _quoted(source, line, names).splitlines()]
    relation, rows = _equations(last.value)
    sides = ((_one_line(_quoted(source, side, names)) for side in row) for row in rows)
    return lines + [f"  {relation}  ".join(row) for row in sides]


def _equations(returned: ast.expr) -> tuple[str, list[list[ast.expr]]]:
    """The relation, and the sides of each equation."""
    if isinstance(returned, ast.Call) and ast.unparse(returned.func).endswith("AtMost"):
        return AT_MOST, [returned.args or [returned]]
    sides = returned.elts if isinstance(returned, (ast.Tuple, ast.List)) else [returned]
    lists = [side.elts for side in sides if isinstance(side, ast.List)]
    if len(lists) == len(sides) and len(set(map(len, lists))) == 1:
        return EQUAL, [list(row) for row in zip(*lists, strict=True)]
    return EQUAL, [sides]


def _quoted(source: str, node: ast.stmt | ast.expr, names: dict[str, str]) -> str:
    """A part of the source as it was typed, with variables renamed."""
    text = textwrap.dedent(ast.get_source_segment(source, node, padded=True) or "").strip()
    tokens = re.compile(r"""(["'])(?:\\.|(?!\1).)*\1|#.*|\.\w+|\w+=|(\w+)""")
    return tokens.sub(lambda token: names.get(token[2], token[0]), text)


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"(?<=[(\[])\n\s*|,?\n\s*(?=[)\]])", "", text).split())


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
