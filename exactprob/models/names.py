"""Which variables a piece of syntax names, and which are live: may be read before they are set."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


class Live(NamedTuple):
    """The live variables after a statement, and where its ``break`` and ``continue`` lead."""

    after: frozenset[str] = frozenset()
    breaking: frozenset[str] = frozenset()
    continuing: frozenset[str] = frozenset()


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a tree, but for the bodies of functions and the targets of comprehensions."""
    yield node
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, FUNCTIONS):
        defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
        children = [*defaults, *getattr(node, "decorator_list", ())]
    elif isinstance(node, ast.comprehension):
        children = [node.iter, *node.ifs]
    for child in children:
        yield from own_nodes(child)


def bound(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that some nodes set or delete."""
    found: set[str | None] = set()
    for node in nodes:
        if isinstance(node, ast.Name):
            found.add(None if isinstance(node.ctx, ast.Load) else node.id)
        elif isinstance(node, ast.alias):
            found.add(node.asname or node.name.split(".")[0])
        elif isinstance(node, ast.Nonlocal):
            found.update(node.names)
        else:  # a definition, an except clause or a pattern
            found.add(getattr(node, "name", None) or getattr(node, "rest", None))
    return {name for name in found if name}


def mentioned(*trees: ast.AST) -> frozenset[str]:
    """Every name in some trees."""
    nodes = [node for tree in trees for node in ast.walk(tree)]
    return frozenset(bound(nodes) | {node.id for node in nodes if isinstance(node, ast.Name)})


def assigned(target: ast.AST) -> frozenset[str]:
    """The variables that an assignment to a target sets without reading them."""
    if isinstance(target, (ast.Tuple, ast.List, ast.Starred)):
        names = frozenset().union(*map(assigned, ast.iter_child_nodes(target)))
        return names - _read(target)
    return frozenset([target.id] if isinstance(target, ast.Name) else [])


def _read(*trees: ast.AST) -> frozenset[str]:
    names = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name))
    return frozenset(node.id for node in names if isinstance(node.ctx, ast.Load))


def live_before(block: list[ast.stmt], live: Live, cells: frozenset[str]) -> frozenset[str]:
    """The live variables before some statements. Setting one of the cells needs that cell."""
    for statement in reversed(block):
        before = _live_before(statement, live, cells) | (mentioned(statement) & cells)
        live = live._replace(after=before)
    return live.after


def _live_before(statement: ast.stmt, live: Live, cells: frozenset[str]) -> frozenset[str]:
    match statement:
        case ast.If(test, body, orelse):
            return _read(test) | live_before(body, live, cells) | live_before(orelse, live, cells)
        case ast.While() | ast.For():
            start = _read(statement.iter) if isinstance(statement, ast.For) else frozenset()
            return start | live_at_head(statement, live, cells)
        case ast.Break():
            return live.breaking
        case ast.Continue():
            return live.continuing
        case ast.Return() | ast.Raise():
            return _read(statement)
        case ast.Assign(targets):
            return live.after.difference(*map(assigned, targets)) | _read(statement)
        case ast.FunctionDef(name):
            return (live.after - {name}) | _read(statement)
        case ast.Expr():
            return live.after | _read(statement)
    jumps = any(isinstance(node, (ast.Break, ast.Continue)) for node in ast.walk(statement))
    return live.after.union(mentioned(statement), *live * jumps)


def live_at_head(loop: ast.While | ast.For, live: Live, cells: frozenset[str]) -> frozenset[str]:
    """The live variables where each round of a loop starts."""
    body = live_before(loop.body, Live(breaking=live.after), cells)
    if isinstance(loop, ast.For):
        body = (body - assigned(loop.target)) | _read(loop.target)
    else:
        body |= _read(loop.test)
    return body | live_before(loop.orelse, live, cells) | (mentioned(loop) & cells)


def counters(loop: ast.While) -> frozenset[str]:
    """The variables that a loop only adds to, or returns, so that they never steer it."""
    added: set[str] = set()
    others: set[str] = set()
    pending: list[ast.AST] = [loop.test, *loop.body]
    while pending:
        match node := pending.pop():
            case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), value):
                added.add(name)
                pending.append(value)
            case ast.Assign([ast.Name(name)], value) if (
                len(rest := [x for x in _summands(value) if getattr(x, "id", "") != name])
                == len(_summands(value)) - 1
            ):
                added.add(name)
                pending += rest
            case ast.If() | ast.While() | ast.For():
                pending += ast.iter_child_nodes(node)
            case _ if not isinstance(node, ast.Return):
                others |= mentioned(node)
    return frozenset(added - others)


def _summands(value: ast.expr) -> list[ast.expr]:
    """The terms of a sum, as Python writes it or as the prompt does."""
    match value:
        case ast.BinOp(left, ast.Add(), right) | ast.Call(
            ast.Attribute(ast.Name("_exactprob_"), "add"), [left, right, *_]
        ):
            return _summands(left) + _summands(right)
    return [value]
