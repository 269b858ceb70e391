"""The dialect: Python with exact decimals, division and powers, and the paper's ⋘ and ℓ."""

from __future__ import annotations

import ast
from functools import reduce
from typing import Any

from exactprob.shell.spelling import ARITHMETIC, LIKELIHOOD, respelled

_EXACT = {ast.Div: "divide", ast.Pow: "power"}

Link = tuple[ast.operator, ast.expr]


def parse(source: str, filename: str, mode: str = "exec") -> Any:
    """The syntax tree of dialect source."""
    return ast.fix_missing_locations(Exact().visit(ast.parse(respelled(source), filename, mode)))


def run(source: str, filename: str, names: dict[str, Any]) -> Any:
    """Run dialect source, and return the value of its last line if that is an expression.

    >>> from exactprob.shell.names import namespace
    >>> run("n = 3; 1/n + 0.1 + 0.2", "<example>", namespace())
    19/30
    """
    tree = parse(source, filename)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, filename, "exec", dont_inherit=True), names)
    if last is None:
        return None
    return eval(compile(ast.Expression(last.value), filename, "eval", dont_inherit=True), names)


class Exact(ast.NodeTransformer):
    """Sends the arithmetic of respelled source through ``exactprob.shell.arithmetic``."""

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if type(node.value) is not float:
            return node
        return _call("literal", node, ast.Constant(repr(node.value)))

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.MatchValue:
        return node  # a pattern cannot hold a call

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        self.generic_visit(node)
        if node.format_spec and node.conversion == -1:
            node.value = _call("Formatted", node, node.value)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        if _is_shift(node):
            first, links = _chain(node)
            return _grouped(self.visit(first), [(op, self.visit(x)) for op, x in links])
        node.left, node.right = self.visit(node.left), self.visit(node.right)
        name = _EXACT.get(type(node.op))
        return node if name is None else _call(name, node, node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        target = node.target
        if type(node.op) not in _EXACT:
            return node
        if not isinstance(target, ast.Name):
            target.value = _call("Holder", target, target.value)
            return node
        old = _call("Operand", target, ast.Name(target.id, ast.Load()))
        return ast.copy_location(ast.Assign([target], ast.BinOp(old, node.op, node.value)), node)


def _call(name: str, place: ast.expr, *args: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(ARITHMETIC, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(function, list(args), []), place)


def _is_shift(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, (ast.LShift, ast.RShift))


def _chain(node: Any) -> tuple[ast.expr, list[Link]]:
    """The first operand and the rest of a run of shifts, up to any bracket."""
    start, links = (node.lineno, node.col_offset), []
    while _is_shift(node) and (node.lineno, node.col_offset) == start:
        links.append((node.op, node.right))
        node = node.left
    return node, links[::-1]


def _grouped(first: ast.expr, links: list[Link]) -> ast.expr:
    """A run of shifts, in which ``c << e <<< d >> ω`` is ``c << (e <<< (d >> ω))``."""
    marks = (i for i, (_, x) in enumerate(links[:-1]) if getattr(x, "id", "") == LIKELIHOOD)
    mark = next(marks, None)
    if mark is None:
        return reduce(lambda x, link: ast.copy_location(ast.BinOp(x, *link), first), links, first)
    pulls = [i for i, (op, _) in enumerate(links[:mark]) if isinstance(op, ast.LShift)]
    if pulls:
        op, start = links[pulls[-1]]
        return _grouped(first, [*links[: pulls[-1]], (op, _grouped(start, links[pulls[-1] + 1 :]))])
    data = _grouped(links[mark + 1][1], links[mark + 2 :])
    return _call("likelihood", first, _grouped(first, links[:mark]), data)
