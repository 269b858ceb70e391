"""Rewrites the statements of a step, so that it hands over its calls and says how it ended."""

from __future__ import annotations

import ast
from collections.abc import Container
from copy import deepcopy
from typing import Any

NEXT, OTHER, BREAK, CONTINUE, RETURN = range(5)  # how a step ends; OTHER is a test that fails
TAIL, SUMMAND = 1, 2  # a call that is returned as it is, and one that is returned in a sum

PREFIX = "_ep_"  # of the names that are not the user's
FAIL = f"return {OTHER}, _ep_locals()"

# The loop that does the work of each function over a comprehension: start, round and result.
_LIST = "_ep_x = []", "_ep_x.append(_ep_item)"
_FOLDS = {
    "sum": ("_ep_x = 0", "_ep_x = _ep_x + _ep_item", "_ep_x"),
    "any": ("pass", "if _ep_item: return True", "False"),
    "all": ("pass", "if not _ep_item: return False", "True"),
    "max": ("_ep_x = ()", "_ep_x = (max((*_ep_x, _ep_item)),)", "max(_ep_x)"),
    "min": ("_ep_x = ()", "_ep_x = (min((*_ep_x, _ep_item)),)", "min(_ep_x)"),
    "set": ("_ep_x = {*()}", "_ep_x.add(_ep_item)", "_ep_x"),
    "list": (*_LIST, "_ep_x"),
    "tuple": (*_LIST, "(*_ep_x,)"),
    "sorted": ("_ep_x = []", "_ep_add(_ep_x, _ep_item)", "sorted(_ep_x)"),
}
_OF_LISTS = _FOLDS | {  # a list is built to its end, whatever is done with it then
    "any": ("_ep_x = False", "if _ep_item: _ep_x = True", "_ep_x"),
    "all": ("_ep_x = True", "if not _ep_item: _ep_x = False", "_ep_x"),
    "len": ("_ep_x = 0", "_ep_item; _ep_x += 1", "_ep_x"),
}
_DICT = "_ep_x = {}", "_ep_x.update([_ep_item])", "_ep_x"

_Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp


def template(text: str, at: ast.AST, **parts: Any) -> list[Any]:
    """Statements that stand at a node's line. ``_ep_x`` in the text is the part named x."""

    class Fill(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            return (
                parts.get(node.id.removeprefix(PREFIX), node)
                if node.id.startswith(PREFIX)
                else node
            )

        def visit_Expr(self, node: ast.Expr) -> Any:
            value = self.visit(node.value)
            return value if isinstance(value, list) else ast.copy_location(ast.Expr(value), at)

    module = ast.parse(text)
    for node in ast.walk(module):
        ast.copy_location(node, at)
    body: list[Any] = Fill().visit(module).body
    return body


def has_call(*trees: ast.AST) -> bool:
    """Whether some code calls anything, and so might draw."""
    return any(isinstance(node, ast.Call) for tree in trees for node in ast.walk(tree))


class Rewriter(ast.NodeTransformer):
    """Sends each call through the run, and makes a function of each comprehension that calls.

    Under ``try`` and ``with`` calls do not merge, so that exceptions reach their handlers. Nor
    do they in a comprehension that stays one, which may run under a handler elsewhere.
    """

    def __init__(self, variables: Container[str], fixed: Container[str]) -> None:
        self._variables, self._fixed, self._guarded = variables, fixed, False
        self.functions: list[ast.FunctionDef] = []
        self.hides_calls = False

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, (ast.FunctionDef, ast.Lambda)):
            self.hides_calls |= has_call(node) or bool(getattr(node, "decorator_list", ()))
            return node
        before = self._guarded
        self._guarded |= type(node).__name__ in ("Try", "TryStar", "With")
        self.hides_calls |= self._guarded
        if isinstance(node, _Comprehension):
            folds = {ast.ListComp: _FOLDS["list"], ast.SetComp: _FOLDS["set"], ast.DictComp: _DICT}
            if (new := self._folded(node, folds.get(type(node)))) is None:
                self.hides_calls |= has_call(node)
                self._guarded = True
                new = super().visit(node)
        else:
            new = super().visit(node)
        self._guarded = before
        return new

    def visit_Return(self, node: ast.Return) -> Any:
        if isinstance(node.value, ast.Tuple) and ast.unparse(node).endswith("_ep_locals())"):
            return node
        value = self.visit(node.value) if node.value else ast.Constant(None)
        _mark_tail(value, TAIL, self._fixed)
        return template(f"return {RETURN}, _ep_value", node, value=value)[0]

    def visit_Call(self, node: ast.Call) -> Any:
        if ast.unparse(node.func).startswith(PREFIX):
            return self.generic_visit(node)
        match node:
            case ast.Call(ast.Name(name), [ast.GeneratorExp() | ast.ListComp() as inner], named):
                fold = (_FOLDS if isinstance(inner, ast.GeneratorExp) else _OF_LISTS).get(name)
                if named:
                    down = name == "sorted" and [*map(ast.unparse, named)] == ["reverse=True"]
                    fold = (*_FOLDS[name][:2], "sorted(_ep_x, reverse=True)") if down else None
                if name not in self._variables and (folded := self._folded(inner, fold, name)):
                    return folded
        self.hides_calls |= any(named.arg in ("key", None) for named in node.keywords)
        self.generic_visit(node)
        text = f"_ep_run.{'maker' if self._guarded else 'callee'}(_ep_f)"
        node.func = template(text, node.func, f=node.func)[0].value
        return node

    def _folded(
        self, node: _Comprehension, fold: tuple[str, ...] | None, built_in: str = ""
    ) -> ast.expr | None:
        """A call of a function that loops as a comprehension does."""
        first, *others = loops = node.generators
        value = (
            ast.Tuple([node.key, node.value], ast.Load())
            if isinstance(node, ast.DictComp)
            else node.elt
        )
        assigns = any(isinstance(part, ast.NamedExpr) for part in ast.walk(node))
        if fold is None or self._guarded or assigns or not has_call(value, *first.ifs, *others):
            return None
        start, each, result = fold
        body = template(each, node, item=deepcopy(value))
        for loop in reversed(deepcopy(loops)):
            for test in reversed(loop.ifs):
                body = [ast.copy_location(ast.If(test, body, []), test)]
            body = template("for _ in _ep_items: _ep_body", node, items=loop.iter, body=body)
            body[0].target = loop.target
        body[0].iter = ast.Name("_ep_items", ast.Load())
        name = f"{PREFIX}comprehension{len(self.functions)}"
        text = f"def {name}(_ep_items, _ep_add):\n {start}\n _ep_body\n return {result}"
        self.functions += template(text, node, body=body)
        call = f"_ep_run.fold({name}, _ep_items, {built_in!r})"
        folded: ast.expr = template(call, node, items=self.visit(first.iter))[0].value
        return folded


def _mark_tail(value: ast.expr, how: int, fixed: Container[str]) -> None:
    """Mark the calls whose result is returned as it is, or in a sum. No call changes ``fixed``."""
    match value:
        case ast.IfExp(_, body, orelse):
            _mark_tail(body, how, fixed)
            _mark_tail(orelse, how, fixed)
        case ast.BoolOp(_, [*_, last]):
            _mark_tail(last, how, fixed)
        case ast.BinOp(left, ast.Add(), right) | ast.Call(  # the second is the prompt's sum
            ast.Call(_, [ast.Attribute(ast.Name("_exactprob_"), "add")]), [left, right]
        ):
            known = isinstance(right, ast.Constant) or getattr(right, "id", "") in fixed
            _mark_tail(left if known else right, SUMMAND, fixed)
        case ast.Call(ast.Call(ast.Attribute(ast.Name("_ep_run"), "callee")) as handed):
            handed.args.append(ast.Constant(how))
