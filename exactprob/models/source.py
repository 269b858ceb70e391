"""The syntax tree of a function, if one can be found that compiles to the code that runs."""

from __future__ import annotations
import __future__

import ast
import linecache
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from types import CodeType

Function = ast.FunctionDef | ast.Lambda
_Index = dict[tuple[str, int], list[tuple[Function, list[ast.stmt]]]]

_COMPARED = ["code", "names", "varnames", "freevars", "cellvars", "exceptiontable"]
_COMPARED += ["argcount", "posonlyargcount", "kwonlyargcount"]
_REMEMBERED: _Index = defaultdict(list)


def remember(tree: ast.AST) -> None:
    """Keep the functions of a tree that is in no file, or that was rewritten after parsing."""
    for key, found in _index(tree).items():
        _REMEMBERED[key][:0] = found


def tree_of(code: CodeType) -> Function | None:
    """The definition of some code. Files change and lambdas share lines, so it is checked."""
    for index in _indices(code.co_filename):
        for node, imports in index.get((code.co_name, code.co_firstlineno), ()):
            # Python compiles a call of module.f() in another way if it sees the import.
            for before in (imports, []) if imports else ([],):
                if _shape(_compiled(node, before, code)) == _shape(code):
                    return deepcopy(node)
    return None


def _indices(filename: str) -> Iterator[_Index]:
    yield _REMEMBERED
    yield _parsed("".join(linecache.getlines(filename)))
    linecache.checkcache(filename)
    yield _parsed("".join(linecache.getlines(filename)))
    if filename == "<string>" and sys.argv[:1] == ["-c"]:
        yield _parsed(sys.orig_argv[-len(sys.argv)])


@lru_cache(32)
def _parsed(text: str) -> _Index:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _index(ast.parse(text))
    except (SyntaxError, ValueError):
        return {}


def _index(tree: ast.AST) -> _Index:
    index: _Index = defaultdict(list)
    imports: list[ast.stmt] = []
    pending = [(tree, True)]
    while pending:
        node, outermost = pending.pop()
        if isinstance(node, ast.FunctionDef):
            line = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            index[node.name, line].append((node, imports))
        elif isinstance(node, ast.Lambda):
            index["<lambda>", node.lineno].append((node, imports))
        elif outermost and isinstance(node, (ast.Import, ast.ImportFrom)):
            imports += [node] * (getattr(node, "module", "") != "__future__")
        outermost &= not isinstance(node, (ast.FunctionDef, ast.ClassDef))
        pending += [(child, outermost) for child in ast.iter_child_nodes(node)]
    return index


def _compiled(node: Function, before: list[ast.stmt], like: CodeType) -> CodeType | None:
    node = deepcopy(node)
    node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    try:
        return enclosed(node, like.co_freevars, like, before)
    except SyntaxError:
        return None


def enclosed(
    node: Function, free: tuple[str, ...], like: CodeType, before: list[ast.stmt] | None = None
) -> CodeType:
    """The code of a function that stands where these variables enclose it."""
    name = getattr(node, "name", "<lambda>")
    own = "pass" if name in free or isinstance(node, ast.Lambda) else f"global {name}"
    module = ast.parse(f"def outer({', '.join(free)}): {own}")
    outer = module.body[0]
    assert isinstance(outer, ast.FunctionDef)
    outer.body.append(node if isinstance(node, ast.stmt) else ast.Expr(node))
    module.body[:0] = before or []
    flags = like.co_flags & __future__.annotations.compiler_flag
    with warnings.catch_warnings():  # Python has given them once already
        warnings.simplefilter("ignore")
        code = compile(ast.fix_missing_locations(module), like.co_filename, "exec", flags, True)
    return next(c for c in reversed(_inner(_inner(code)[-1])) if name in c.co_name)


def _inner(code: CodeType) -> list[CodeType]:
    return [c for c in code.co_consts if isinstance(c, CodeType)]


def _shape(x: object) -> object:
    """What decides the behaviour of code, with constants such as 1 and True told apart."""
    if isinstance(x, CodeType):
        constants = [c for c in x.co_consts if not (isinstance(c, str) and "<locals>" in c)]
        return [getattr(x, f"co_{name}", None) for name in _COMPARED], list(map(_shape, constants))
    if isinstance(x, (tuple, frozenset)):
        return type(x)(map(_shape, x))
    return type(x), x if isinstance(x, int) else repr(x)
