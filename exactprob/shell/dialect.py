"""The dialect: Python with exact decimals, division and powers, and the paper's ⋘ and ℓ."""

from __future__ import annotations

import ast
from copy import deepcopy
from functools import reduce
from typing import Any

from exactprob.models.source import remember
from exactprob.shell.mistakes import refuse_carets
from exactprob.shell.spelling import LIKELIHOOD, OPERATORS, RESULTS, respelled

_EXACT = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "modulo",
    ast.Pow: "power",
}
_BUILT_INS = ("divmod", "format", "pow", "round")
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_WHOLE = (
    *(ast.Name, ast.expr_context, ast.BinOp, ast.UnaryOp, ast.USub),
    *(ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod),
)

Link = tuple[ast.operator, ast.expr]


def parse(source: str, filename: str, mode: str = "exec", typed: bool = False) -> Any:
    """The syntax tree of dialect source."""
    return exact(ast.parse(respelled(source), filename, mode), typed)


def exact(tree: ast.AST, typed: bool = False) -> Any:
    """A tree with exact arithmetic. It is kept, since a model needs the source that really runs.

    What is ``typed`` at the prompt is also watched for a calculator's habits.
    """
    if typed:
        refuse_carets(tree)
    tree = ast.fix_missing_locations(Exact(typed).visit(tree))
    remember(tree)
    return tree


def run(source: str, filename: str, names: dict[str, Any], typed: bool = False) -> Any:
    """Run dialect source, and return the value of its last line if that is an expression.

    >>> from exactprob.shell.names import namespace
    >>> run("n = 3; 1/n + 0.1 + 0.2", "<example>", namespace())
    19/30
    """
    tree = parse(source, filename, typed=typed)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, filename, "exec", dont_inherit=True), names)
    if last is None:
        return None
    return eval(compile(ast.Expression(last.value), filename, "eval", dont_inherit=True), names)


class Exact(ast.NodeTransformer):
    """Sends the arithmetic of respelled source through the modules operators and results.

    In a loop, arithmetic on variables that turn out to hold integers is left to Python. That is
    not done inside a function, which may be a claim: the prover forbids asking for a type.
    """

    _in_loop = _in_function = False

    def __init__(self, hints: bool = False) -> None:
        self._hints = hints

    def visit(self, node: ast.AST) -> Any:
        before = self._in_loop, self._in_function, self._hints
        self._hints &= not isinstance(node, _LOOPS + _SCOPES)
        self._in_loop |= isinstance(node, _LOOPS)
        self._in_function |= isinstance(node, _SCOPES)
        if self._in_loop and not self._in_function and (names := _deciding(node)):
            self._in_loop = False
            new = _if_integers(names, deepcopy(node), super().visit(node))
        else:
            new = super().visit(node)
        self._in_loop, self._in_function, self._hints = before
        return new

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if type(node.value) is not float:
            return node
        return _call("literal", node, ast.Constant(repr(node.value)))

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.MatchValue:
        return node  # a pattern cannot hold a call

    def visit_MatchMapping(self, node: ast.MatchMapping) -> ast.MatchMapping:
        return node

    def visit_Match(self, node: ast.Match) -> ast.Match:
        self.generic_visit(node)
        parts = (part for case in node.cases for part in ast.walk(case.pattern))
        if any(isinstance(part, ast.Constant) and type(part.value) is float for part in parts):
            node.subject = _result("subject", node.subject)
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        built_in = node.id in _BUILT_INS and isinstance(node.ctx, ast.Load)
        return _result("function", node) if built_in else node

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr in ("format", "get"):
            node.func = _result("function", node.func)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AnnAssign:
        node.target = self.visit(node.target)
        node.value = node.value and self.visit(node.value)  # dataclasses read annotations as text
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        sliced = any(isinstance(part, ast.Slice) for part in ast.walk(node.slice))
        if sliced or isinstance(node.slice, ast.Constant) or not isinstance(node.ctx, ast.Load):
            return node
        return _call("item", node, node.value, node.slice, module=RESULTS)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        kinds, sides = set(map(type, node.ops)), [node.left, *node.comparators]
        if len(sides) == 2 and kinds <= {ast.In, ast.NotIn}:
            found = _call("is_in", node, *sides, module=RESULTS)
            return found if ast.In in kinds else ast.UnaryOp(ast.Not(), found)
        if kinds & {ast.In, ast.NotIn, ast.Is, ast.IsNot}:
            return node
        name = "equatable" if kinds <= {ast.Eq, ast.NotEq} else "comparable"
        node.left, *node.comparators = (
            side if isinstance(side, ast.Constant) else _result(name, side) for side in sides
        )
        return node if name == "equatable" else _result("truth", node)

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        self.generic_visit(node)
        if node.format_spec and node.conversion == -1:
            node.value = _result("Formatted", node.value)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        if _is_shift(node):
            first, links = _chain(node)
            return _grouped(self.visit(first), [(op, self.visit(x)) for op, x in links])
        node.left, node.right = self.visit(node.left), self.visit(node.right)
        if not _needs_care(node.op, node.right):
            return node
        if self._hints and isinstance(node.op, ast.Add):
            return _call("add_with_hint", node, node.left, node.right)
        return _call(_EXACT[type(node.op)], node, node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        target = node.target
        if not _needs_care(node.op, node.value):
            return node
        if not isinstance(target, ast.Name):
            target.value = _call("Holder", target, target.value)
            return node
        old, name = ast.Name(target.id, ast.Load()), _EXACT[type(node.op)]
        in_place = ast.Subscript(_member(OPERATORS, "IN_PLACE"), ast.Constant(name), ast.Load())
        new = _call(name, target, old, node.value, in_place)
        return ast.copy_location(ast.Assign([target], new), node)


def _variables(*parts: ast.AST) -> list[str] | None:
    """The variables of expressions that are integers if those are, or None for other ones."""
    nodes = [node for part in parts for node in ast.walk(part)]
    if all(isinstance(node, _WHOLE) or type(getattr(node, "value", None)) is int for node in nodes):
        return list(dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name)))
    return None


def _deciding(node: ast.AST) -> list[str] | None:
    """The variables that need only be integers for Python's own meaning to be the dialect's."""
    match node:
        case ast.BinOp():
            return _variables(node)
        case ast.Compare(left, [op], [right]) if not isinstance(op, (ast.In, ast.NotIn)):
            return _variables(left, right)
        case ast.AugAssign(ast.Name() as target, sign, value):
            return _variables(target, sign, value)
        case ast.AugAssign(
            ast.Subscript(ast.Name(), key), ast.Add() | ast.Sub() | ast.Mult(), value
        ):
            return _variables(key, value)  # whatever the old value is
        case ast.Subscript(ast.Name(), key, ast.Load()):
            return _variables(key)
    return None


def _if_integers(names: list[str], plain: Any, careful: Any) -> Any:
    """``plain if i.__class__ is j.__class__ is int else careful``, or that as a statement."""
    if ast.dump(plain) == ast.dump(careful):
        return plain
    values: list[ast.expr] = [ast.Constant(0), *(ast.Name(name, ast.Load()) for name in names)]
    whole, *kinds = (ast.Attribute(value, "__class__", ast.Load()) for value in values)
    test = ast.Compare(whole, [ast.Is() for _ in kinds], [*kinds])
    if isinstance(plain, ast.stmt):
        return ast.copy_location(ast.If(test, [plain], [careful]), plain)
    return ast.copy_location(ast.IfExp(test, plain, careful), plain)


def _needs_care(op: ast.operator, right: ast.expr) -> bool:
    """Whether Python's own operator might be inexact. ``n + 1`` never is."""
    simple = isinstance(op, (ast.Add, ast.Sub, ast.Mult)) and isinstance(right, ast.Constant)
    return type(op) in _EXACT and not simple


def _result(name: str, argument: ast.expr) -> ast.expr:
    return _call(name, argument, argument, module=RESULTS)


def _call(name: str, place: ast.expr, *args: ast.expr, module: str = OPERATORS) -> ast.expr:
    return ast.copy_location(ast.Call(_member(module, name), list(args), []), place)


def _member(module: str, name: str) -> ast.expr:
    return ast.Attribute(ast.Name(module, ast.Load()), name, ast.Load())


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
