"""One call of a model whose runs merge: the calls within it, and what its runs share.

A call of a function that draws is worked out once for each snapshot of its arguments. The caller
then draws from the results, each of which says too what has become of the arguments.
"""

from __future__ import annotations

import builtins
import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any, NamedTuple

from exactprob.core.multisets import Distribution, Multiset, point, uniform
from exactprob.draws.from_urns import hypergeometric, multinomial, polya
from exactprob.draws.sequences import iid
from exactprob.draws.standard import binomial, dice, die, flip
from exactprob.errors import UsageError
from exactprob.learning.learners import flrn
from exactprob.models import iterating
from exactprob.models.choices import Choices, Options
from exactprob.models.flows import Flow, explored
from exactprob.models.freezing import UNBOUND, Freezer, State, thaw
from exactprob.models.lowering import HELD, Program, program_of
from exactprob.models.model import MODELS
from exactprob.models.objects import COLLECTIONS, contents, is_library, refill
from exactprob.models.paths import CURRENT, Forever, Unmergeable, draw, observe, place_of
from exactprob.models.results import distribution
from exactprob.models.rewriting import PREFIX
from exactprob.models.running import Restart, Runner
from exactprob.models.surroundings import Origin, Surroundings
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE

# Functions whose results are remembered, since a loop asks for the same coin again and again.
_MAKERS = [flip, die, dice, binomial, uniform, point, flrn, iid, hypergeometric, multinomial, polya]
_REMEMBERED = frozenset(map(id, [*_MAKERS, Distribution, Multiset]))
_SIMPLE = frozenset([int, str, float, Fraction])
_HARMLESS = ("exactprob", "builtins", "math", "fractions", "sympy", "itertools")
_NESTING = 20  # of calls on Python's own stack


class Changed(Unmergeable):
    """A run has changed an object that all runs share. The argument is its ``Origin``."""


class _Deep(BaseException):
    """A call is too deep in the stack, and has to be worked out first. The argument is the call."""


class _Tail(NamedTuple):
    """The result of a function that ends in a call: that call, as it is or frozen."""

    call: tuple[Any, ...]


class Merger:
    """Works out a model. Of its own variables, those that are ``copied`` are never shared."""

    def __init__(self, f: FunctionType, copied: set[str]) -> None:
        self.surroundings, self.choices = Surroundings(), Choices()
        self.surroundings.add_function(f)
        self.freezer = Freezer(self.surroundings.shared)
        self.unchecked = False  # whether anything may have changed since the last check
        self.looping = False  # whether a loop is running, which shows the progress
        self._copied = copied
        self._drawing: dict[CodeType, bool | None] = {}  # None if it draws but has no program
        self._runners: dict[tuple[Program, int], Runner] = {}
        self._made: dict[State, object] = {}
        self._summaries: dict[State, Options | None] = {}
        self._active: list[State] = []

    def model(self, f: FunctionType, args: Any, named: Any) -> Distribution:
        """The distribution of the model's result."""
        results, calls = Flow(), Flow()
        try:
            self._sort(self._run(f, args, named, (), True), results, calls)
            results.join(self._tail_calls(calls))
        except (Exception, Unmergeable):
            self.check()  # a change may be the cause
            raise
        self.check()
        return self._distribution(_options(results), f)

    def check(self) -> None:
        """Raise if anything that the runs share has changed."""
        self.unchecked = False
        if origin := self.surroundings.changed():
            raise Changed(origin)

    def share(self, variables: dict[str, object], place: str, made: bool = True) -> None:
        """Share values that are the same in all runs, in the hope that no run changes them."""
        for name, x in variables.items():
            empty = type(x) in (*COLLECTIONS, CellType) and not contents(x)
            if name not in self._copied and not empty and x is not UNBOUND.value:
                origin = Origin(name, place, True, made)
                try:
                    self.surroundings.add(x, origin)
                except UsageError:
                    raise Changed(origin) from None

    def drawing(self, code: CodeType) -> None:
        """Note that a function draws, so that its calls merge from now on."""
        if code in self.surroundings.cached:
            raise Unmergeable("a function that draws is cached")
        if self._drawing.get(code) is False:
            self._drawing[code] = True
            if isinstance(program_of(code), Program):
                raise Restart
            self._drawing[code] = None

    # What the code of a step calls

    def callee(self, f: Any, tail: bool = False) -> Any:
        """What to call in place of f."""
        if f is draw or f is observe:
            return f
        if id(f) in _REMEMBERED:
            return partial(self._remembered, f)
        inner, first = (f.__func__, (f.__self__,)) if type(f) is MethodType else (f, ())
        if type(inner) is FunctionType:
            if inner in MODELS:
                return partial(self._inner_model, inner, *first)
            if not is_library(inner.__globals__.get("__name__")) and self._merges(inner):
                return partial(_tail if tail else self._call, inner, *first)
        harmless = str(getattr(f, "__module__", "")).startswith(_HARMLESS) and f is not setattr
        self.unchecked |= not harmless
        return f

    def fold(self, loop: FunctionType, items: Any, name: str) -> Any:
        """A comprehension, or the built-in function of this name over one."""
        if name and loop.__globals__.get(name, vars(builtins)[name]) is not vars(builtins)[name]:
            raise Unmergeable(f"{name} is not Python's own")
        if self._merges(loop) and iterating.is_plain(items):
            result = self._call(loop, iterating.listed(items))
        else:
            result, self.unchecked = loop(items), True
        if name == "sum" and type(result) in (float, complex) and sys.version_info >= (3, 12):
            raise Unmergeable("sum adds floats in a way of its own: add fractions")
        return result

    listed = staticmethod(iterating.listed)

    def item(self, items: Any, position: int) -> Any:
        """The item for one round of a loop, as a sequence that is empty after the last."""
        return iterating.item(items, position, self.surroundings.shared)

    def returned(self, value: Any, held: tuple[Any, ...]) -> Any:
        """A result, frozen with what the caller's objects now hold."""
        if type(value) is _Tail:
            return _Tail(self.freezer.freeze([held, *value.call]))
        return self.freezer.freeze([value, *map(contents, _changeable(held))], held)

    # Calls

    def _merges(self, f: FunctionType) -> bool:
        return bool(self._drawing.setdefault(f.__code__, False))

    def _remembered(self, f: Any, /, *args: Any, **named: Any) -> Any:
        key: State = (f, *args, *(kinds := [*map(type, args)]))
        if named or not _SIMPLE.issuperset(kinds):
            try:
                key = self.freezer.freeze([id(f), *args, *named.values(), *named, len(named)])
            except Unmergeable:
                return f(*args, **named)
            if not all(type(x) in COLLECTIONS for x in self.freezer.seen.values()):
                return f(*args, **named)
        if (made := self._made.get(key)) is None:
            made = self._made[key] = f(*args, **named)
        return made

    def _inner_model(self, model: Any, /, *args: Any, **named: Any) -> Any:
        f = model.__wrapped__
        if isinstance(program_of(f.__code__), Program):
            call = self.freezer.freeze([(), f, args, named or None])
            if call not in self._made and (options := self._summary(call)):
                self._made[call] = self._distribution(options, f)
            if call in self._made:
                return self._made[call]
        return model(*args, **named)

    def _call(self, f: FunctionType, /, *args: Any, **named: Any) -> Any:
        """Draw the result of a call, and change the arguments as that run did."""
        parts, program = [f, args, named or None], program_of(f.__code__)
        assert isinstance(program, Program)
        self.freezer.freeze(parts)
        seen = dict(self.freezer.seen)
        for x in [f, *(f.__closure__ or ())] * program.reads_only + [named]:
            if id(x) not in self.freezer.twice:
                seen.pop(id(x), None)
        held = tuple(seen.values())
        options = self._summary(self.freezer.freeze([held, *parts]))
        if options is None:
            self.unchecked = True
            if f.__code__.co_name.startswith(PREFIX) and type(args[0]) is iterating.Listed:
                raise Unmergeable("a comprehension holds something that cannot be copied")
            return f(*args, **named)
        paths = CURRENT.get()
        frozen = paths.choose(options)
        if type(frozen) is Forever:
            paths.halt(frozen)
        value, *changes = thaw(frozen[1:], dict(enumerate(held)))
        for x, now in zip(_changeable(held), changes, strict=True):
            refill(x, now)
        return value

    def _summary(self, call: State) -> Options | None:
        """The results of a frozen call, or None if its paths have to be followed one by one."""
        if call in self._summaries:
            return self._summaries[call]
        if call in self._active:
            raise self._circular(call)
        if len(self._active) >= _NESTING:
            raise _Deep(call)
        if self._active:
            return self._summarise(call)
        waiting = {call: None}
        while waiting:
            try:
                self._summarise(next(reversed(waiting)))
                waiting.popitem()
            except _Deep as deep:
                (needed,) = deep.args
                if needed in waiting:
                    raise self._circular(needed) from None
                waiting[needed] = None
                what = f"{_place(needed)}: this recursion"  # a call takes as long as ten states
                limits.check("states", 10 * _NESTING * len(waiting), what, "Bound its depth")
        return self._summaries[call]

    def _summarise(self, call: State) -> Options | None:
        self._active.append(call)
        try:
            self._summaries[call] = _options(self._tail_calls(Flow({call: ONE})))
        except Unmergeable as why:
            if isinstance(why, Changed):
                raise
            self._summaries[call] = None
        finally:
            self._active.pop()
        return self._summaries[call]

    def _tail_calls(self, calls: Flow) -> Flow:
        """The results of some calls. Those that end in other calls are the states of a chain."""

        def expand(call: State) -> tuple[Flow, Flow]:
            held, f, args, named = thaw(call[1:], {})
            results, further = Flow(), Flow()
            self._sort(self._run(f, args, named or {}, held, False), results, further)
            return further, results

        def watch(found: list[State]) -> Iterator[State]:
            for call in found:
                if 2 * len(found) > limits.states:  # a call takes as long as two states
                    what = f"{_place(call)}: this recursion"
                    limits.check("states", 2 * len(found), what, "Bound its arguments")
                yield call

        if not calls.weights:
            return calls
        place = _place(next(iter(calls.weights)))
        results, endless = explored(calls, expand, self.choices, watch)
        return results.join(Flow.of({Forever(place): endless}))

    def _run(self, f: FunctionType, args: Any, named: Any, held: Any, outermost: bool) -> Flow:
        program = program_of(f.__code__)
        assert isinstance(program, Program)
        variables = program.arguments(f, args, named)
        for name in program.cells:
            variables[name] = CellType(*[variables[name]] if name in variables else [])
        variables.update(zip(f.__code__.co_freevars, f.__closure__ or (), strict=True))
        if outermost:
            self.share(variables, place_of(f.__code__), made=False)
        key = program, id(f.__globals__)
        if key not in self._runners:
            self._runners[key] = Runner(program, f.__globals__, self)
        return self._runners[key].results(variables | {HELD: held}, outermost)

    @staticmethod
    def _sort(flow: Flow, results: Flow, calls: Flow) -> None:
        """Split what a function returns into results and further calls."""
        results.divisor = calls.divisor = flow.divisor
        for x, w in flow.weights.items():
            if type(x) is _Tail:
                calls.weights[x.call] = w
            else:
                results.weights[x] = w

    def _distribution(self, options: Options, f: FunctionType) -> Distribution:
        values = (x if type(x) is Forever else thaw(x[1:], {})[0] for x in options.values)
        results = zip(values, options.weights, strict=True)
        return distribution(results, ONE * options.divisor, self.choices, place_of(f.__code__))

    @staticmethod
    def _circular(call: State) -> UsageError:
        return UsageError(
            f"{_place(call)}: this function calls itself with the same arguments, and then goes "
            "on: write a while loop, or have a function without @model return the call as it is"
        )


def _tail(f: FunctionType, /, *args: Any, **named: Any) -> _Tail:
    return _Tail((f, args, named or None))


def _changeable(held: tuple[Any, ...]) -> list[Any]:
    return [x.__dict__ if type(x) is FunctionType else x for x in held]


def _options(flow: Flow) -> Options:
    return Options(list(flow.weights), list(flow.weights.values()), int(flow.divisor))


def _place(call: State) -> str:
    return place_of(thaw(call[1:], {})[1].__code__)
