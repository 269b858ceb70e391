"""A function as branches and loops of steps. Runs merge between steps; a step runs natively."""

from __future__ import annotations

import ast
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from types import CodeType, FunctionType
from typing import Any

from exactprob.models.freezing import State
from exactprob.models.model import SUSPENDS
from exactprob.models.names import (
    FUNCTIONS,
    Live,
    bound,
    counters,
    live_at_head,
    live_before,
    mentioned,
    own_nodes,
)
from exactprob.models.paths import place_of
from exactprob.models.rewriting import (
    BREAK,
    CONTINUE,
    FAIL,
    NEXT,
    PREFIX,
    Rewriter,
    has_call,
    template,
)
from exactprob.models.source import Function, enclosed, tree_of

HELD = f"{PREFIX}held"  # the caller's objects, which a call may change

_REFLECTIVE = frozenset(["locals", "vars", "dir", "eval", "exec", "globals", "super"])
_STEP = f"""def step(_ep_run, _ep_locals, _ep_unbound, _ep_round, {{}}):
    _ep_start
    for _ep_first in True, False:
        if not _ep_first:
            return {CONTINUE}, _ep_locals()
        _ep_body
        return {NEXT}, _ep_locals()
    return {BREAK}, _ep_locals()"""

_COMPREHENSIONS: dict[CodeType, ast.FunctionDef] = {}


@dataclass(eq=False)
class View:
    """The variables that a step thaws, and for each way out, those that it freezes.

    The others pass by untouched: ``place`` makes the next state from the last plus the frozen.
    """

    names: list[str]
    read: Callable[[State], State]
    kept: list[list[str]]
    place: list[Callable[[State], State]]


@dataclass(eq=False)
class Step:
    """Statements that run as one function, of the ``parameters`` and with cells for the rest."""

    code: CodeType
    parameters: list[str]
    views: tuple[View, View]  # for a state without aliases, and for one with them
    writes: bool  # whether it can change an object, other than by a call that it hands over
    updates: list[str]  # the variables that it may update in place, as ``xs += [1]`` does
    place: str
    drawn: str = ""  # x, if all that it does is ``x = draw(omega)``
    midway: bool = False  # whether more follows in its round of a ``for`` loop, and may merge runs


@dataclass
class Branch:
    """An ``if`` statement."""

    test: Step
    body: list[Node]
    orelse: list[Node]


@dataclass
class Loop:
    """A loop, whose ``head`` starts each round. A ``for`` loop has its items in a slot."""

    head: Step
    body: list[Node]
    orelse: list[Node]
    items: int | None
    idle: bool  # whether the head does nothing while there are items, or always
    target: int | None = None  # the slot that it sets to the item, if that is all that it does
    counters: tuple[int, ...] = ()  # the slots of the variables that a ``while`` only adds to


Node = Step | Branch | Loop


@lru_cache(512)
def _program(code: CodeType, filename: str) -> Program | str:
    if code.co_flags & SUSPENDS:
        return "it is a generator"
    tree = deepcopy(_COMPREHENSIONS.get(code)) or tree_of(code)
    if tree is None:
        return (
            "its source cannot be found, or has changed: define it in a file, a notebook or "
            "the exactprob prompt"
        )
    for node in ast.walk(tree):
        name = getattr(node, "id", "") or getattr(node, "attr", "")
        is_ours = name.startswith(PREFIX) and code not in _COMPREHENSIONS
        if is_ours or (name.startswith("__") and not name.endswith("__")):
            return f"it uses the private name {name}"
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in _REFLECTIVE:
            return f"line {node.lineno} calls {ast.unparse(node.func)}"
        if isinstance(node, (ast.ClassDef, ast.AsyncFunctionDef)):
            return f"line {node.lineno} defines {node.name}: move that out of the model"
    return Program(tree, code)


def program_of(code: CodeType) -> Program | str:
    """The program of some code, or why it has none."""
    return _program(code, code.co_filename)


class _Plain(ast.NodeTransformer):
    """Takes out declarations and annotations, which do nothing when they run.

    A ``for`` loop over ``itertools.count`` becomes a ``while`` loop with a counter.
    """

    def __init__(self, cells: tuple[str, ...]) -> None:
        self.globals: set[str] = set()
        self._cells = cells

    def visit_For(self, node: ast.For) -> Any:
        self.generic_visit(node)
        match node:
            case ast.For(ast.Name(n), ast.Call(f), body) if ast.unparse(f).split(".")[
                -1
            ] == "count" and n not in (
                *self._cells,
                *bound(x for part in body for x in ast.walk(part)),
            ):
                step = f"{PREFIX}by_{n}"
                text = f"{n}, {step} = _ep_run.steps(_ep_x)\nwhile True:\n {n} += {step}\n _ep_body"
                return template(text, node, x=node.iter, body=body)
        return node

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.Global):
            self.globals.update(node.names)
        if isinstance(node, ast.AnnAssign) and node.value:
            return ast.copy_location(ast.Assign([node.target], node.value), node)
        if isinstance(node, (ast.Global, ast.Nonlocal, ast.AnnAssign)):
            return ast.copy_location(ast.Pass(), node)
        return node if isinstance(node, FUNCTIONS) else super().visit(node)


class Program:
    """The steps of a function. A state has a slot for each of its ``variables``, from slot 1."""

    def __init__(self, tree: Function, code: CodeType) -> None:
        self.code, plain = code, _Plain(code.co_cellvars + code.co_freevars)
        last = tree.body[-1] if isinstance(tree.body, list) else tree.body
        if isinstance(tree, ast.Lambda):
            body = template("return _ep_value", last, value=last)
        else:
            body = [*plain.visit(ast.Module(tree.body, [])).body, *template("return", last)]
        own = [node for statement in body for node in own_nodes(statement)]
        parameters = {node.arg for node in ast.walk(_signature(tree)) if isinstance(node, ast.arg)}
        local = (bound(own) | parameters) - plain.globals
        inner = [node for part in body for node in ast.walk(part) if isinstance(node, FUNCTIONS)]
        captured = local & mentioned(*inner) & set(code.co_cellvars)
        self.cells = frozenset([*captured, *code.co_freevars])
        # Whether a call leaves the cells of the function as they are, and keeps none of them.
        self.reads_only = not inner and not local.intersection(code.co_freevars)
        self._items = {n: f"{PREFIX}items{i}" for i, n in enumerate(own) if isinstance(n, ast.For)}
        self.variables = [*sorted(local | self.cells), *self._items.values(), HELD]
        self._globals = plain.globals
        self.live = live_before(body, Live(), self.cells) | {HELD}
        self.body = self._block(body, Live())
        (binder,) = template("def bind(): return _ep_locals()", tree)
        binder.args = _signature(tree)
        self._binder = enclosed(binder, (), code).replace(co_name=code.co_name)

    def arguments(self, f: FunctionType, args: Any, named: Any) -> dict[str, Any]:
        """The value of each parameter in a call."""
        bind = FunctionType(self._binder, {"_ep_locals": locals}, None, f.__defaults__)
        bind.__kwdefaults__, bind.__qualname__ = f.__kwdefaults__, f.__qualname__
        return dict(bind(*args, **named))

    def _block(self, block: list[ast.stmt], live: Live) -> list[Node]:
        """Lower some statements. One that only works on the draws before it joins their step."""
        groups: list[list[ast.stmt]] = []
        for statement in block:
            if groups and _follows(statement, groups[-1]):
                groups[-1].append(statement)
            else:
                groups.append([statement])
        nodes: list[Node] = []
        for group in reversed(groups):
            before = live_before(group, live, self.cells)
            nodes[:0] = self._lowered(group, before, live)
            live = live._replace(after=before)
        return nodes

    def _lowered(self, group: list[ast.stmt], before: frozenset[str], live: Live) -> list[Node]:
        node, none = group[0], frozenset[str]()
        if _is_simple(node):
            return [self._step(group, before, [live.after, none, *live[1:]])]
        assert isinstance(node, (ast.If, ast.While, ast.For))
        orelse = self._block(node.orelse, live)
        after_else = live_before(node.orelse, live, self.cells)
        if isinstance(node, ast.If):
            ways = [live_before(node.body, live, self.cells), after_else]
            test = self._step(_test(node.test), before, ways)
            return [Branch(test, self._block(node.body, live), orelse)]
        items = frozenset([self._items[node]] if isinstance(node, ast.For) else [])
        head = live_at_head(node, live, self.cells) | items
        inside = Live(head, live.after, head)
        ways = [live_before(node.body, inside, self.cells), after_else]
        body = self._block(node.body, inside)
        if isinstance(node, ast.While):
            idle = isinstance(node.test, ast.Constant) and bool(node.test.value)
            test = self._step(_test(node.test), head, ways)
            counted = sorted((counters(node) & head) - self.cells - self._globals)
            return [Loop(test, body, orelse, None, idle, counters=tuple(map(self._slot, counted)))]
        (name,) = items
        for part in body[:-1]:
            if isinstance(part, Step):
                part.midway = True
        if isinstance(node.iter, ast.List):
            node.iter = ast.copy_location(ast.Tuple(node.iter.elts, ast.Load()), node.iter)
        start = template(f"{name} = _ep_run.listed(_ep_x)", node.iter, x=node.iter)
        text = f"for _ in _ep_run.item({name}, _ep_round): break\nelse: {FAIL}"
        advance = template(text, node.target)
        advance[0].target = node.target
        idle = (
            isinstance(node.target, ast.Name)
            and node.target.id not in ways[0] | self.cells | self._globals
        )
        loop = Loop(self._step(advance, head, ways), body, orelse, self._slot(name), idle)
        if isinstance(node.target, ast.Name) and node.target.id in ways[0] - head - self._globals:
            loop.target = self._slot(node.target.id)
        return [self._step(start, before, [head]), loop]

    def _slot(self, name: str) -> int:
        return self.variables.index(name) + 1

    def _step(
        self,
        block: list[ast.stmt],
        before: frozenset[str],
        ways: list[frozenset[str]],
    ) -> Step:
        first, own = block[0], [node for statement in block for node in own_nodes(statement)]
        used = mentioned(*block) & set(self.variables)
        parameters = sorted(used - self.cells)
        rewriter = Rewriter(self.variables, parameters)
        body = [rewriter.visit(deepcopy(statement)) for statement in block]
        drawn = ""
        match body:
            case [ast.Assign([ast.Name(x)], ast.Call(ast.Call(_, [f]), [omega], [])) as only] if (
                ast.unparse(only.value).startswith("_ep_run.callee(")
                and "draw" in ast.unparse(f)
                and x in ways[0].intersection(parameters)
                and not (rewriter.hides_calls or isinstance(omega, ast.Starred))
            ):
                text = f"{x} = _ep_run.spread(_ep_f, _ep_omega)"
                drawn, body = x, template(text, only.value, f=f, omega=omega)
        start = [f"global {name}" for name in self._globals]
        start += [f"nonlocal {name}" for name in used & self.cells]
        start += [f"if {name} is _ep_unbound: del {name}" for name in parameters]
        prelude = [*template("\n".join(start), first), *rewriter.functions]
        (step,) = template(_STEP.format(", ".join(parameters)), first, start=prelude, body=body)
        step.name = f"{PREFIX}step"
        code = enclosed(step, tuple(used & self.cells), self.code)
        made = {function.name: function for function in rewriter.functions}
        for inner in code.co_consts:
            if isinstance(inner, CodeType) and inner.co_name in made:
                _COMPREHENSIONS[inner] = made[inner.co_name]
        used |= {HELD} if any(isinstance(node, ast.Return) for node in own) else set()
        ways = [way | {HELD} for way in ways]
        views = [self._view(x, before | {HELD}, ways) for x in (used, frozenset(self.variables))]
        outer = bound(own) & (self.cells | self._globals)
        writes = rewriter.hides_calls or bool(outer) or any(map(_writes, own))
        name = "<comprehension>" if self.code.co_name.startswith(PREFIX) else self.code.co_name
        place = place_of(self.code, first.lineno)
        updates = sorted({name for node in own for name in _updated(node)})
        code = code.replace(co_name=name)
        return Step(code, parameters, (views[0], views[1]), writes, updates, place, drawn)

    def _view(
        self, used: frozenset[str], before: frozenset[str], ways: list[frozenset[str]]
    ) -> View:
        slots = {name: slot for slot, name in enumerate(self.variables, start=1)}
        names = [name for name in slots if name in used & before]
        kept = [[name for name in slots if name in used & way] for way in ways]
        places: list[Callable[[State], State]] = []
        for way, frozen in zip(ways, kept, strict=True):
            flag = len(slots) + 1  # after the last state come the frozen, and then UNBOUND
            new = slots | {name: slot for slot, name in enumerate(frozen, start=flag + 1)}
            places.append(itemgetter(flag, *(new[name] if name in way else -1 for name in slots)))
        return View(names, itemgetter(0, 0, *map(slots.get, names)), kept, places)


def _signature(tree: Function) -> ast.arguments:
    """The parameters of a function, without their defaults and annotations."""
    args = deepcopy(tree.args)
    args.defaults, args.kw_defaults = [], [None] * len(args.kwonlyargs)
    for node in ast.walk(args):
        if isinstance(node, ast.arg):
            node.annotation = None
    return args


def _test(test: ast.expr) -> list[ast.stmt]:
    return template(f"if not _ep_test: {FAIL}", test, test=test)


def _calls(statement: ast.stmt) -> int:
    """How many statements that call, and so may draw, a path through this one can have."""
    match statement:
        case ast.If(test, body, orelse):
            return has_call(test) + max(sum(map(_calls, body)), sum(map(_calls, orelse)))
        case ast.For() if not any(
            isinstance(x, (ast.Call, ast.While)) for x in ast.walk(statement)
        ):
            return 0
        case ast.For() | ast.While():
            return 3
    return any(isinstance(node, ast.Call) for node in own_nodes(statement))


def _follows(statement: ast.stmt, group: list[ast.stmt]) -> bool:
    apart = isinstance(statement, ast.Assign) and not mentioned(statement) & mentioned(*group)
    return not apart and not _calls(statement) and _is_simple(group[0])


def _is_simple(statement: ast.stmt) -> bool:
    """Whether a statement is left to Python as a whole."""
    return _calls(statement) < 3


def _updated(node: ast.AST) -> frozenset[str]:
    match node:
        case ast.AugAssign(target):
            return mentioned(target)
        case ast.Assign([ast.Name() as target], value):  # as the prompt rewrites the other
            return mentioned(target) & mentioned(value)
    return frozenset()


def _writes(node: ast.AST) -> bool:
    return isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load)
