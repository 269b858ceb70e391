"""Building the term of a claim from the calls that it makes to the library, on abstract sets."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import reduce
from itertools import islice
from types import FrameType, FunctionType
from typing import Any

from sympy import Expr, Rational

from exactprob.core.channels import Kernel
from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.scalars import Element, UnknownNumber
from exactprob.prover.abstract.spaces import AbstractSpace
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Definition, Formula, Op
from exactprob.prover.algebra.indices import Sort, variable
from exactprob.prover.claims.givens import Given
from exactprob.prover.claims.relations import Relation
from exactprob.prover.verdicts.expressions import (
    Assertion,
    Expression,
    at,
    constant,
    element,
    given,
    node,
)
from exactprob.spaces.space import Member
from exactprob.spaces.values import Value

Leaving = Callable[[object], None]
_Closure = tuple[object, ...]  # the code of a function, and the ids of what it encloses

_OPAQUE = Expression("opaque")  # what has no term, and so leaves the claim without one
_LARGEST = 400  # parts of one term
_LONGEST = 12  # items of one container
_ALIASES = {"__getitem__": "at", "__call__": "at", "__radd__": "plus", "__rsub__": "complement"}
# Followed within the library too, to unfold the learners and to name what they divide by.
_INNER = {"condition", "dagger", "flrn", "likelihood", "pull", "push", "uniform"}
_READERS = {"data_on", "prior_on"}  # each gives its second argument, on another space
_LEARNERS = ("al", "ml", "bl")
_ARITHMETIC = (f"{UnknownNumber.__module__}", "exactprob.prover.induction.counts", "sympy")
_OPPOSITES = {"at_least": "below", "differs": "same", "same": "differs"}


class Builder:
    """The terms of the values of one run.

    ``totals`` has the name of each total that was divided by.
    """

    def __init__(self, run: Run) -> None:
        self.totals: dict[Definition, Expression] = {}
        self._unfolded: dict[Expression, Expression] = {}
        self._facts, self._symbols = run.facts, run.symbols
        self._known: dict[int, tuple[object, Expression, int]] = {}  # by id, with its turn
        self._functions: dict[_Closure, Expression] = {}  # from the latest call of each
        self._hypotheses: list[Expression] = []
        self._returned: object = None
        self._begun = False

    def assertion(self, with_loops: bool = False) -> Assertion | None:
        """What the claim assumed and returned, if all of that has a term."""
        found = Assertion(tuple(self._hypotheses), tuple(self._relations(self._returned)))
        terms = [each for part in found for each in part]
        whole = _OPAQUE not in terms and (with_loops or all(map(_is_written, terms)))
        return found if whole and found.conclusions else None

    def term(self, value: object) -> Expression | None:
        """The term of a value of the run, if it has one."""
        found = self._term(value)
        return found if _is_written(found) else None

    def unfold(self, term: Expression) -> Expression:
        """A term with the definitions of the learners put in."""
        term = self._unfolded.get(term, term)
        return term._replace(operands=tuple(map(self.unfold, term.operands)))

    def own_call(self, frame: FrameType) -> Leaving:
        """Follow a call of the claim's own code. Given variables, it is a function ``x ↦ ...``."""
        parameters = [self._term(value) for value in _arguments(frame).values()]
        named = [part.operation for p in parameters for part in p.parts()]
        abstracts = "variable" in named and {"variable", "tuple"}.issuperset(named)
        outermost, self._begun = not self._begun, True
        closure = frame.f_code, *(id(frame.f_locals.get(v)) for v in frame.f_code.co_freevars)

        def leave(result: object) -> None:
            if outermost:
                self._returned = result
            if abstracts:
                self._functions[closure] = _node("lambda", *parameters, self._term(result))

        return leave

    def loop_begins(self, unknowns: Mapping[str, object]) -> None:
        """Take the values on which a loop's body is run for variables."""
        for name, value in unknowns.items():
            self._keep(value, element(variable(Sort("", name))), len(self._known))

    def loop_ends(
        self, variables: Sequence[Sequence[object]], rounds: UnknownNumber, counter: str
    ) -> None:
        """The values of each variable: at first, before a round, after it, and in the end.

        Its term is a "repeat" if a round reads neither the counter nor another variable of the
        loop. Otherwise it is a "loop" of all the variables, which only a certificate can state.
        """
        terms = [tuple(map(self._term, values[:3])) for values in variables]
        steps = [_node("lambda", before, after) for _, before, after in terms]
        numbers = tuple(n for n, each in enumerate(terms) if _OPAQUE not in each)
        parts = [steps[n] for n in numbers], [terms[n][0] for n in numbers]
        whole = _node(
            "loop", _node("tuple", *parts[0]), self._term(rounds), _node("tuple", *parts[1])
        )
        for n, ((first, before, _), step) in enumerate(zip(terms, steps, strict=True)):
            alone = given(counter) not in step.parts() and all(
                v.sort.key or v == before.data for v in step.variables()
            )
            if alone:
                term = _node("repeat", step, self._term(rounds), first)
            else:
                term = (
                    whole._replace(data=(n, numbers))
                    if n in numbers and whole is not _OPAQUE
                    else _OPAQUE
                )
            self._keep(variables[n][3], term, len(self._known))

    def inner_call(self, frame: FrameType) -> Leaving | None:
        """Follow a call from the library to itself, if a proof speaks of it."""
        name = frame.f_code.co_name
        if name not in _INNER and name not in _READERS:
            return None
        module = str(frame.f_globals.get("__name__"))
        return self.call(frame) if module.startswith(("exactprob.core", "exactprob.le")) else None

    def call(self, frame: FrameType) -> Leaving:
        """Follow a call from the claim to a library."""
        name, module = frame.f_code.co_name, str(frame.f_globals.get("__name__"))
        arguments, turn, facts = _arguments(frame), len(self._known), len(self._facts)
        receiver = next(iter(arguments.values()), None)
        arguments |= dict.fromkeys(_at_their_defaults(frame, receiver, arguments))
        for function in (a for a in arguments.values() if isinstance(a, FunctionType)):
            self._functions.pop(_closure(function), None)

        def leave(result: object) -> None:
            if not module.startswith("exactprob") or module.startswith(_ARITHMETIC):
                traced = any(id(a) in self._known for a in arguments.values())
                if traced and isinstance(result, Expr):  # sympy has worked it out
                    self._keep(result, _OPAQUE, turn)
            elif isinstance(receiver, Given) and name == "assume":
                self._hypotheses += self._relations(tuple(arguments.values())[1:])
            elif isinstance(receiver, Given):
                if "name" in arguments:
                    self._keep(result, given(arguments["name"]), turn)
            elif name == "__init__":
                if not is_dataclass(receiver):
                    del arguments["self"]
                    self._keep(receiver, self._made(type(receiver).__name__, arguments), turn)
            elif (term := self._result(name, arguments, result)) is not None:
                self._keep(result, term, turn)
                for field, value in _values_held(result):
                    self._keep(value, _node(field, term), turn)
                divides = self._facts[facts:] and self._facts[-1].formula.op is Op.NAMED
                if divides and _is_written(term):
                    self._name_total(self._facts[-1].formula.data, term)

        return leave

    def _keep(self, value: object, term: Expression, turn: int) -> None:
        """A value keeps the term that it had before a call. One made within the call gives way."""
        if isinstance(value, (int, str)) or value is None or value is NotImplemented:
            return
        _, inner, made = self._known.get(id(value), (None, _OPAQUE, turn))
        if made >= turn:
            self._known[id(value)] = value, term, made
            if term.operation in _LEARNERS and inner is not _OPAQUE:
                self._unfolded[term] = inner
        if isinstance(value, UnknownNumber) and value.formula.op is not Op.NUMBER:
            self._known.setdefault(id(value.formula), (value.formula, term, turn))

    def _result(self, name: str, arguments: dict[str, Any], result: object) -> Expression | None:
        values = list(arguments.values())
        if name in _READERS:
            return None if values[1] is None else self._term(values[1])
        if name in ("__rshift__", "__lshift__") and isinstance(result, Kernel):
            return _node("after", *map(self._term, values[:: 1 if name == "__rshift__" else -1]))
        if name == "likelihood" and isinstance(values[0], Kernel):
            name = "likelihoods"
        elif name == "__rsub__":
            arguments = {"self": values[0]}
        elif isinstance(result, AbstractSpace) and not result.is_open:
            return None
        name = {"__rshift__": "push", "__lshift__": "pull", **_ALIASES}.get(name, name)
        return self._applied(name.strip("_"), arguments)

    def _made(self, kind: str, arguments: dict[str, Any]) -> Expression:
        weights = arguments.get("weights")
        if kind == "Predicate" and isinstance(weights, AbstractSpace) and not weights.is_open:
            return node("truth", self._term(weights))
        return self._applied(kind, arguments)

    def _applied(self, operation: str, arguments: dict[str, Any]) -> Expression:
        """Arguments that say nothing are left out, and those after one keep their names."""
        operands, skipped = [], False
        for name, value in arguments.items():
            if value is None or (type(value) is tuple and not value):
                skipped = True
            elif name != "cls":
                term = self._term(value)
                keyword = skipped and term is not _OPAQUE and name.isidentifier()
                operands.append(Expression("keyword", (term,), name) if keyword else term)
        return _node(operation, *operands)

    def _name_total(self, total: Definition, term: Expression) -> None:
        """Name what an operation divided by."""
        row = tuple(v for v in total.parameters if v not in term.variables())
        operation, operands = term.operation, term.operands
        if operation == "condition" and not row:
            self.totals.setdefault(total, node("validity", *operands))
        elif operation == "dagger" and row:
            self.totals.setdefault(total, at(node("push", *operands), row))
        elif operation in ("flrn", "uniform") and len(operands) == 1:
            measure = "total" if operation == "flrn" else "size"
            self.totals.setdefault(total, node(measure, at(operands[0], row)))

    def _relations(self, stated: Any) -> list[Expression]:
        """The relations in what a claim returns or assumes."""
        if isinstance(stated, Relation):
            parts = {field.name: getattr(stated, field.name) for field in fields(stated)}
            return [self._applied(type(stated).__name__, parts)]
        if not isinstance(stated, (tuple, list)):
            return [_OPAQUE]
        if any(isinstance(part, Relation) for part in stated):
            return [relation for part in stated for relation in self._relations(part)]
        if all(type(side) in (list, tuple) for side in stated) and len({*map(len, stated)}) == 1:
            return [r for sides in zip(*stated, strict=True) for r in self._relations(sides)]
        return [_node("equal", *map(self._term, stated))]

    def _term(self, value: Any) -> Expression:
        if id(value) in self._known:
            return self._known[id(value)][1]
        if isinstance(value, UnknownNumber):
            return self._number(value.formula)
        if isinstance(value, Element):
            return element(value.index)
        if isinstance(value, Member) and (place := getattr(value, "place", None)):  # a draw
            return element(place)
        if isinstance(value, AbstractSpace) and value.sorts and not value.is_open:
            sets = (given(sort.name) for sort in value.sorts)
            return reduce(lambda a, b: node("product", a, b), sets)
        if isinstance(value, FunctionType):
            public = str(value.__module__).startswith("exactprob") and value.__name__[0].isalpha()
            return node(value.__name__) if public else self._functions.get(_closure(value), _OPAQUE)
        if type(value) in (tuple, list, set, frozenset, dict) and len(value) <= _LONGEST:
            items = value.items() if type(value) is dict else value
            kind = type(value).__name__.replace("list", "tuple").removeprefix("frozen")
            terms = [self._term(item) for item in items]
            return _node(kind, *(sorted(terms, key=str) if kind == "set" else terms))
        return (
            constant(value)
            if isinstance(value, (int, float, Fraction, Expr, str, range))
            else _OPAQUE
        )

    def _number(self, formula: Formula) -> Expression:
        """Arithmetic is in the formula as it was written, down to the numbers that have a term."""
        if id(formula) in self._known:
            return self._known[id(formula)][1]
        op, operands = formula.op, formula.operands
        if op is Op.NUMBER:
            return constant(Rational(formula.data))
        if op is Op.ENTRY and not formula.indices:
            free = (s for s, t in self._symbols.items() if t == formula.data and not s.is_Dummy)
            return next(map(constant, free), given(formula.data.name))
        if op is Op.SAME:
            return node("same", *map(element, formula.indices))
        if formula.indices:
            return _OPAQUE
        if op is Op.TIMES and operands[0] is formulas.MINUS_ONE and len(operands) == 2:
            return _node("negative", self._number(operands[1]))
        parts = [self._number(operand) for operand in operands]
        if op in (Op.PLUS, Op.TIMES):
            return reduce(_added if op is Op.PLUS else _multiplied, parts)
        if op in (Op.NONZERO, Op.NONNEGATIVE) and parts[0].operation == "minus":
            return node("differs" if op is Op.NONZERO else "at_least", *parts[0].operands)
        if op is Op.INVERSE:
            return _node("truediv", constant(1), *parts)
        return _node(op.name.lower(), *parts)


def _is_written(term: Expression) -> bool:
    """Whether the paper's notation can say a term."""
    return all(part.operation not in ("opaque", "loop") for part in term.parts())


def _added(a: Expression, b: Expression) -> Expression:
    if b.operation != "negative":
        return _node("plus", a, b)
    [taken] = b.operands
    if a == constant(1) and taken.operation in _OPPOSITES:
        return taken._replace(operation=_OPPOSITES[taken.operation])
    return _node("minus", a, taken)


def _multiplied(a: Expression, b: Expression) -> Expression:
    if b.operation == "truediv" and b.operands[0] == constant(1):
        return _node("truediv", a, b.operands[1])
    return _node("multiply", a, b)


def _node(operation: str, *operands: Expression) -> Expression:
    made = node(operation, *operands)
    too_large = next(islice(made.parts(), _LARGEST, None), None) is not None
    return _OPAQUE if too_large or any(part is _OPAQUE for part in operands) else made


def _values_held(result: object) -> list[tuple[str, object]]:
    """The values that a result such as a fit holds, which a claim reads without a call."""
    held = () if isinstance(result, Value) else getattr(result, "__dict__", {}).items()
    return [(name, value) for name, value in held if isinstance(value, Value) and name[0] != "_"]


def _closure(function: FunctionType) -> _Closure:
    try:
        return function.__code__, *(id(cell.cell_contents) for cell in function.__closure__ or ())
    except ValueError:  # it encloses a variable that has no value yet
        return ()


def _at_their_defaults(frame: FrameType, receiver: object, arguments: dict[str, Any]) -> list[str]:
    name = frame.f_code.co_name
    owner = receiver if isinstance(receiver, type) else type(receiver)
    for function in frame.f_globals.get(name), getattr(owner, name, None):
        if getattr(function, "__code__", None) is frame.f_code:
            usual = inspect.signature(function).parameters.values()  # type: ignore[arg-type]
            return [p.name for p in usual if _is(arguments.get(p.name), p.default)]
    return []


def _is(value: object, default: object) -> bool:
    plain = type(value) is type(default) and type(default) in (int, str, bool)
    return value is default or (plain and value == default)


def _arguments(frame: FrameType) -> dict[str, Any]:
    """The arguments of a call by name. Those in ``*args`` have numbers for names."""
    names, values = inspect.getargs(frame.f_code), frame.f_locals
    fixed = frame.f_code.co_argcount
    found = {name: values[name] for name in names.args[:fixed] if name in values}
    found |= {str(i): value for i, value in enumerate(values.get(names.varargs or "", ()))}
    found |= {name: values[name] for name in names.args[fixed:] if name in values}
    return found | dict(values.get(names.varkw or "", {}))
