"""One call of a model whose runs merge: the calls within it, and what its runs share.

A call of a function that draws is worked out once for each snapshot of its arguments. The caller
then draws from the results, each of which says too what has become of the arguments.
"""

from __future__ import annotations

import builtins
import itertools
import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from operator import itemgetter
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MethodType
from typing import Any, NamedTuple, cast

from exactprob.core.multisets import Distribution, Multiset, point, uniform
from exactprob.draws.from_urns import hypergeometric, multinomial, polya
from exactprob.draws.sequences import iid
from exactprob.draws.standard import binomial, dice, die, flip
from exactprob.errors import UsageError
from exactprob.learning.learners import flrn
from exactprob.models import iterating
from exactprob.models.choices import Choices, Options
from exactprob.models.counting import Solve, bounded, counted, pooled
from exactprob.models.flows import Expand, Flow, explored
from exactprob.models.freezing import UNBOUND, Freezer, Mould, State, thaw
from exactprob.models.lowering import HELD, Program, program_of
from exactprob.models.model import MODELS
from exactprob.models.objects import COLLECTIONS, contents, is_library, refill
from exactprob.models.paths import CURRENT, Forever, Unmergeable, draw, observe, place_of
from exactprob.models.results import distribution
from exactprob.models.rewriting import PREFIX, RETURN, SUMMAND, TAIL
from exactprob.models.running import Restart, Runner
from exactprob.models.surroundings import Origin, Surroundings
from exactprob.models.tallies import Tally
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import ONE, Scalar

# Functions whose results are remembered, since a loop asks for the same coin again and again.
_MAKERS = [flip, die, dice, binomial, uniform, point, flrn, iid, hypergeometric, multinomial, polya]
_REMEMBERED = [*_MAKERS, Distribution, Multiset]
_COMMON = [draw, observe, Fraction, abs, len, max, min, range, sorted, sum, zip]  # harmless
_AS_THEY_ARE: dict[int, Any] = {id(f): f for f in _COMMON}
_SIMPLE = frozenset([int, str, float])
_BUILT_IN = frozenset([list, set, dict, tuple, str])
_READERS = frozenset(["get", "keys", "values", "items", "index", "count", "copy"])  # of these
_RISKY = frozenset(map(id, [setattr, delattr, map, filter, iter]))
_HARMLESS = ("exactprob", "builtins", "math", "fractions", "sympy")
_GAIN = 5  # the slot of a frozen call that has the integer to add to its result
_NESTING = 20  # of calls on Python's own stack


class Changed(Unmergeable):
    """A run has changed an object that all runs share. The argument is its ``Origin``."""


class Circular(Unmergeable):
    """A function has come back to the same arguments. The argument is the code involved."""


class _Deep(BaseException):
    """A call is too deep in the stack, and has to be worked out first. The argument is the call."""


class _Tail(NamedTuple):
    """The result of a function that ends in a call: that call, frozen."""

    call: State


class _Pending:
    """A call that is put off until its caller has returned, and the integer to add to it."""

    __array_ufunc__ = None

    def __init__(self, f: FunctionType, /, *args: Any, **named: Any) -> None:
        self.f, self.arguments, self.gain = f, (args, named or None), 0

    def __add__(self, other: object) -> _Pending:
        if type(other) not in (int, bool):
            raise _circular(self.f)
        self.gain += cast(int, other)
        return self

    __radd__ = __add__


class Merger:
    """Works out a model. Of its own variables, those that are ``copied`` are never shared.

    The recursion of a function that is ``summed`` is a loop that adds to a counter.
    """

    def __init__(self, f: FunctionType, copied: set[str], summed: set[CodeType]) -> None:
        self.surroundings, self.choices = Surroundings(), Choices()
        self.surroundings.add_function(f)
        self.freezer = Freezer(self.surroundings.shared)
        self.unchecked = False  # whether anything may have changed since the last check
        self.looping = False  # whether a loop is running, which shows the progress
        self.counting = False  # whether a variable may hold a tally, which is never shared
        self._copied, self._summed = copied, summed
        self._code = f.__code__  # of the function that is running
        self._drawing: dict[CodeType, bool | None] = {}  # None if it draws but has no program
        self._runners: dict[tuple[Program, int], Runner] = {}
        self._made: dict[State, object] = {}
        self._summaries: dict[State, Options | None] = {}
        self._active: list[State] = []
        self._callees = _AS_THEY_ARE | {id(f): partial(self._remembered, f) for f in _REMEMBERED}

    def model(self, f: FunctionType, args: Any, named: Any) -> Distribution:
        """The distribution of the model's result."""
        try:
            calls, left = _sorted(self._run(f, args, named, (), True))
            results = left.mapped(itemgetter(1)).join(self._tail_calls(calls))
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

    def counted(
        self, start: Flow, expand: Expand, solve: Solve, names: dict[int, str], place: str
    ) -> tuple[Flow, Scalar] | None:
        """A loop solved with tallies, unless the code could tell those from integers."""
        if not names or not self.surroundings.names.isdisjoint(["type", "id"]):
            return None
        found = counted(start, expand, solve, names, place, self.freezer)
        self.counting |= found is not None
        return found

    # What the code of a step calls

    def callee(self, f: Any, how: int = 0) -> Any:
        """What to call in place of f."""
        if known := self._callees.get(id(f)):
            return known
        if type(f) is BuiltinFunctionType and type(f.__self__) in _BUILT_IN:
            if f.__name__ not in _READERS:  # a dict may be the attributes of a shared object
                x = f.__self__
                self.unchecked |= type(x) is dict or id(x) in self.surroundings.shared
            return f
        inner, first = (f.__func__, (f.__self__,)) if type(f) is MethodType else (f, ())
        if type(inner) is FunctionType:
            if inner in MODELS:
                return partial(self._inner_model, inner, *first)
            if not is_library(inner.__globals__.get("__name__")) and self._merges(inner):
                later = how == TAIL or (
                    how == SUMMAND and self._summed >= {inner.__code__, self._code}
                )
                return partial(_Pending if later else self._call, inner, *first)
        harmless = str(getattr(f, "__module__", "")).startswith(_HARMLESS)
        self.unchecked |= not harmless or bool(first) or id(f) in _RISKY  # as omega.map(g) calls g
        return f

    def maker(self, f: Any) -> Any:
        """The same where calls cannot merge. Distributions are still made only once."""
        return self._callees.get(id(f), f)

    def fold(self, loop: FunctionType, items: Any, name: str) -> Any:
        """A comprehension, or the built-in function of this name over one."""
        if name and loop.__globals__.get(name, vars(builtins)[name]) is not vars(builtins)[name]:
            raise Unmergeable(f"{name} is not Python's own")
        if self._merges(loop) and iterating.is_plain(items):
            result = self._call(loop, iterating.listed(items), iterating.add_in_order)
        else:
            result, self.unchecked = loop(items, list.append), True
        if name == "sum" and type(result) in (float, complex) and sys.version_info >= (3, 12):
            raise Unmergeable("sum adds floats in a way of its own: add fractions")
        return result

    def spread(self, f: Any, omega: object) -> Any:
        """``f(omega)`` at the end of a step. Its only draw gives all outcomes at once, frozen.

        After a call of unknown code each outcome gets a run, which may show that omega varies.
        """
        if f is draw and not self.unchecked and not CURRENT.get().taken:
            options = self.choices.options(omega)
            frozen = self.freezer.freeze(options.values)[1:]
            if len(frozen) > 1 and Mould not in map(type, frozen):
                return Options(frozen, options.weights, options.divisor)
        return self.callee(f)(omega)

    listed = staticmethod(iterating.listed)

    @staticmethod
    def steps(numbers: Any) -> tuple[int, int]:
        """The number before the first of an ``itertools.count``, and its step."""
        if type(numbers) is itertools.count:
            first, second = next(numbers), next(numbers)
            if type(first) is type(second) is int:
                return 2 * first - second, second - first
        raise Unmergeable("a loop goes through a count that is not one of integers by itertools")

    def item(self, items: Any, position: int) -> Any:
        """The item for one round of a loop, as a sequence that is empty after the last."""
        return iterating.item(items, position, self.surroundings.shared)

    def returned(self, value: Any, held: tuple[Any, ...]) -> Any:
        """A result, frozen with what the caller's objects now hold."""
        if type(value) is _Pending:
            return _Tail(self.freezer.freeze([held, value.f, *value.arguments, value.gain]))
        if not held:
            return self.freezer.freeze([value])
        return self.freezer.freeze([value, *map(contents, _changeable(held))], held)

    # Calls

    def _merges(self, f: FunctionType) -> bool:
        return bool(self._drawing.setdefault(f.__code__, False))

    def _remembered(self, f: Any, /, *args: Any, **named: Any) -> Any:
        key: State = (f,)
        simple = not named
        for x in args:
            if (kind := type(x)) is Fraction:  # it is slow to hash
                key += (x.as_integer_ratio(),)
            elif kind in _SIMPLE:
                key += x, kind
            else:
                simple = False
        if not simple:
            try:
                key = self.freezer.freeze([id(f), *args, *named.values(), *named, len(named)])
            except Unmergeable:
                return f(*args, **named)
            for x in self.freezer.seen.values():
                if type(x) not in COLLECTIONS:
                    return f(*args, **named)
        if (made := self._made.get(key)) is None:
            made = self._made[key] = f(*args, **named)
        return made

    def _inner_model(self, model: Any, /, *args: Any, **named: Any) -> Any:
        f = model.__wrapped__
        if isinstance(program_of(f.__code__), Program):
            call = self.freezer.freeze([(), f, args, named or None, 0])
            if self.freezer.tally is not None:
                self.freezer.tally.refuse()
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
        options = self._summary(self.freezer.freeze([held, *parts, 0]))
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
            results = self._tail_calls(Flow({call: ONE}))
            self._summaries[call] = _options(
                pooled(results, self.freezer) if self.counting else results
            )
        except Unmergeable as why:
            if isinstance(why, (Changed, Circular)):
                raise
            self._summaries[call] = None
        finally:
            self._active.pop()
        return self._summaries[call]

    def _tail_calls(self, calls: Flow) -> Flow:
        """The results of some calls. Those that end in other calls are the states of a chain."""

        def expand(call: State) -> tuple[Flow, Flow]:
            held, f, args, named, gain = thaw(call[1:], {})
            flow = self._run(f, args, named or {}, held, False)
            if type(gain) is Tally or gain or f.__code__ in self._summed:
                flow = flow.mapped(partial(self._gained, gain, f, held))
            return _sorted(flow)

        def watch(found: list[State]) -> Iterator[State]:
            for call in bounded(found, names, place):
                if 2 * len(found) > limits.states:  # a call takes as long as two states
                    what = f"{_place(call)}: this recursion"
                    limits.check("states", 2 * len(found), what, "Bound its arguments")
                yield call

        if not calls.weights:
            return calls
        place = _place(next(iter(calls.weights)))
        names = {_GAIN: "the sum of these calls"} if self._summed else {}
        solve = partial(explored, choices=self.choices, watch=watch)
        left, endless = self.counted(calls, expand, solve, names, place) or solve(calls, expand)
        return left.mapped(itemgetter(1)).join(Flow.of({Forever(place): endless}))

    def _gained(self, gain: Any, f: FunctionType, held: tuple[Any, ...], x: Any) -> Any:
        """A frozen result, with what the calls before it have put off adding."""
        if type(x) is _Tail:
            return _Tail(x.call[:_GAIN] + self.freezer.freeze([gain + x.call[_GAIN]])[1:])
        if type(x) is Forever:
            return x
        value, *changes = thaw(x[1:], dict(enumerate(held)))
        if type(value) not in (int, Tally):
            raise _circular(f)
        return self.freezer.freeze([gain + value, *changes], held)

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
        outer, self._code = self._code, f.__code__
        try:
            return self._runners[key].results(variables | {HELD: held}, outermost)
        finally:
            self._code = outer

    def _distribution(self, options: Options, f: FunctionType) -> Distribution:
        values = (x if type(x) is Forever else thaw(x[1:], {})[0] for x in options.values)
        results = zip(values, options.weights, strict=True)
        return distribution(results, ONE * options.divisor, self.choices, place_of(f.__code__))

    def _circular(self, call: State) -> BaseException:
        f = thaw(call[1:], {})[1]
        circle = {f.__code__, self._code}
        return _circular(f) if circle <= self._summed else Circular(circle)


def _circular(f: FunctionType) -> UsageError:
    return UsageError(
        f"{place_of(f.__code__)}: this function calls itself with the same arguments, and then "
        "goes on: write a while loop, or have a function without @model return the call as it "
        "is, or with an integer added"
    )


def _sorted(flow: Flow) -> tuple[Flow, Flow]:
    """What a function returns, as a round of a loop: the further calls, and the results."""
    calls = {x.call: w for x, w in flow.weights.items() if type(x) is _Tail}
    results = {(RETURN, x): w for x, w in flow.weights.items() if type(x) is not _Tail}
    return Flow(calls, flow.divisor), Flow(results, flow.divisor)


def _changeable(held: tuple[Any, ...]) -> list[Any]:
    return [x.__dict__ if type(x) is FunctionType else x for x in held]


def _options(flow: Flow) -> Options:
    return Options(list(flow.weights), list(flow.weights.values()), int(flow.divisor))


def _place(call: State) -> str:
    return place_of(thaw(call[1:], {})[1].__code__)
