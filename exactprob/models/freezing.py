"""Snapshots of variables, equal just when no Python code could tell the variables apart.

An int, a str or None stands for itself. Any other value becomes an ``Atom`` or a ``Mould``, and
equal ones are one object. An object that is reached twice has a label, so aliases stay aliases.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from decimal import Decimal
from types import (
    BuiltinFunctionType,
    CellType,
    FunctionType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any

from exactprob.core import internal
from exactprob.core.multisets import Multiset
from exactprob.models.objects import (
    CONSTANT,
    RAW,
    contents,
    is_changeable,
    is_library,
    is_library_class,
    is_ours,
    outcomes_within,
    refill,
)
from exactprob.models.paths import Unmergeable
from exactprob.models.tallies import Tally
from exactprob.spaces.space import Space
from exactprob.weights.numbers.exact_floats import ExactFloat

Frozen = Any  # a raw value, an Atom or a Mould
State = tuple[Any, ...]  # whether it has labels, and then the frozen values

_BOUND = (BuiltinFunctionType, MethodWrapperType)
_SHORT = 4  # items
_AGAIN = "again"  # the kind of a mould that refers to the one with its label


class Atom:
    """A value that cannot change, or that is shared by all runs."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


class Mould:
    """How to make an object afresh."""

    __slots__ = ("items", "kind", "label", "parts")

    def __init__(self, kind: Any, label: int | None, parts: tuple[Frozen, ...]) -> None:
        self.kind, self.label, self.parts = kind, label, parts
        self.items: Sequence[object] = ()  # of a list or set of constants, once it is thawed


UNBOUND = Atom(object())  # a variable without a value, or one that is never read again
_COMMON = {id(atom.value): atom for atom in (UNBOUND, Atom(True), Atom(False), Atom(()))}
_FLAT = RAW | {Atom}


class Freezer:
    """Freezes values. Those in ``shared``, by id, are kept as they are."""

    def __init__(self, shared: dict[int, object]) -> None:
        self._shared = shared
        self._atoms = dict(_COMMON)  # by the id of the value
        self._known: dict[object, Any] = {}
        self.size = 0  # the parts of all that was ever frozen
        self.seen: dict[int, object] = {}  # the objects that the last snapshot copied
        self.twice: set[int] = set()  # and those of them that it reached twice
        self.tally: Tally | None = None  # one that it met, if any

    def freeze(
        self, values: Sequence[object], given: Sequence[object] = (), again: bool = False
    ) -> State:
        """A snapshot. It only refers to the ``given`` objects, which ``thaw`` is given too.

        If some object is reached twice, the snapshot is taken ``again``, with labels.
        """
        self.seen, self.tally = {id(x): x for x in given} if given else {}, None
        self._labels = {key: label for label, key in enumerate(self.seen)} if given else {}
        if self.twice and not again:
            self.twice = set()
        parts: list[Frozen] = [again]
        try:
            for x in values:
                parts.append(x if type(x) in RAW else self._atoms.get(id(x)) or self._frozen(x))
        except RecursionError:
            raise Unmergeable("a value is nested too deeply") from None
        return self.freeze(values, given, True) if self.twice and not again else tuple(parts)

    def replaced(self, x: Any, old: Atom, new: Atom) -> Any:
        """Frozen values, or tuples of them, with one atom in place of another."""
        if type(x) is Mould:
            return self._mould(x.kind, x.label, self.replaced(x.parts, old, new))
        if isinstance(x, tuple):
            return tuple.__new__(type(x), [self.replaced(part, old, new) for part in x])
        return new if x is old else x

    def _all(self, values: Sequence[object]) -> tuple[Frozen, ...]:
        if RAW.issuperset(map(type, values)):
            return tuple(values)
        if len(values) > _SHORT:  # such as a deck of cards, which are all known by now
            known = tuple(map(self._atoms.get, map(id, values), values))
            if _FLAT.issuperset(map(type, known)):
                return known
        atom = self._atoms.get
        return tuple([x if type(x) in RAW else atom(id(x)) or self._frozen(x) for x in values])

    def _frozen(self, x: Any) -> Frozen:
        key, kind = id(x), type(x)
        if key in self._shared:
            return self._atom(key, x)
        if kind is list or kind is set:
            return self._copied(x, tuple(x))
        if kind is Tally:
            self.tally = x
            return self._mould(kind, None, self._all((x.known, *x.terms)))
        if kind is tuple or (isinstance(x, (tuple, frozenset)) and not hasattr(x, "__dict__")):
            parts = self._all(x)
            if Mould in map(type, parts):
                return self._mould(kind, None, parts)
            return self._atom(
                (kind, parts if isinstance(x, tuple) else frozenset(parts)), x, len(x)
            )
        if isinstance(x, CONSTANT):
            return self._atom((kind, _constant_key(x)), x)
        if is_changeable(kind):
            return self._copied(x, contents(x))
        if kind is FunctionType and not is_library(x.__globals__.get("__name__")):
            settings = x.__defaults__, x.__kwdefaults__, x.__dict__ or None
            return self._copied(x, (*(x.__closure__ or ()), *settings))
        if kind is MethodType:
            return self._mould(kind, None, self._all((x.__func__, x.__self__)))
        if kind in _BOUND and not isinstance(x.__self__, (ModuleType, type(None))):
            return self._mould(getattr, None, self._all((x.__self__, x.__name__)))
        if is_ours(x):
            return self._value(x)
        is_closure = kind is FunctionType and x.__closure__
        if isinstance(x, (type, ModuleType, BuiltinFunctionType, FunctionType)) and not is_closure:
            return self._atom(key, x)
        raise Unmergeable(f"a variable holds a {kind.__name__}, which cannot be copied")

    def _value(self, x: Any) -> Frozen:
        """One of exactprob's values. Multisets that are alike in every way are one."""
        labels = self._all(outcomes_within(x))
        if Mould in map(type, labels):
            raise Unmergeable("the outcomes of a distribution are objects that a run made")
        if isinstance(x, Multiset):
            weights = frozenset(internal.weights(x).scalars().items())
            facts = internal.conditions(x).facts()
            return self._atom((type(x), labels, weights, facts), x, len(weights))
        if isinstance(x, Space):
            return self._atom((type(x), labels, x.axes, len(x)), x, len(labels))
        return self._atom(id(x), x)

    def _atom(self, key: object, x: object, size: int = 0) -> Frozen:
        if (atom := self._known.get(key)) is None:
            atom = self._known[key] = self._atoms[id(x)] = Atom(x)
            self.size += size
        return atom

    def _copied(self, x: Any, parts: Sequence[object]) -> Frozen:
        key, kind = id(x), type(x)
        if key in self.seen:
            self.twice.add(key)
            return self._mould(_AGAIN, self._labels.get(key), ())
        self.seen[key] = x
        label = self._labels.setdefault(key, len(self._labels)) if key in self.twice else None
        if kind is FunctionType:
            code = x.__code__, self._atom(id(x.__globals__), x.__globals__)
            return self._mould(code, label, self._all(parts))
        return self._mould(kind, label, self._all(parts))

    def _mould(self, kind: Any, label: int | None, parts: tuple[Frozen, ...]) -> Frozen:
        unordered = kind is set and Mould not in map(type, parts)
        key = Mould, kind, label, frozenset(parts) if unordered else parts
        if (mould := self._known.get(key)) is None:
            mould = self._known[key] = Mould(kind, label, parts)
            self.size += len(parts)
        return mould


def _constant_key(x: Any) -> Hashable:
    """What tells apart constants of one type, even equal ones such as 0.0 and -0.0."""
    if type(x) is ExactFloat:
        return x.__reduce__()
    return repr(x) if isinstance(x, (float, complex, Decimal, range)) else x


def thaw(frozen: Sequence[Frozen], made: dict[int, Any]) -> list[Any]:
    """New values from a snapshot. ``made`` has the object of each label, the given ones first."""
    values = []
    for x in frozen:
        if type(x) is Mould:
            values.append(x.kind(x.items) if x.items else _cast(x, made))
        else:
            values.append(x.value if type(x) is Atom else x)
    return values


def _cast(mould: Mould, made: dict[int, Any]) -> Any:
    kind, label, parts = mould.kind, mould.label, mould.parts
    if label is None and (kind is list or kind is set):
        if Mould in map(type, parts):
            return kind(thaw(parts, made))
        mould.items = thaw(parts, made) if Atom in map(type, parts) else parts
        return kind(mould.items)
    if kind is _AGAIN:
        assert label is not None
        return made[label]
    if kind is MethodType or kind is getattr or kind is Tally:
        return kind(*thaw(parts, made))
    if type(kind) is tuple:
        return _function(mould, made)
    if issubclass(kind, (tuple, frozenset)):
        return (tuple if issubclass(kind, tuple) else frozenset).__new__(kind, thaw(parts, made))
    x = kind() if is_library_class(kind) else object.__new__(kind)
    if label is not None:
        x = made.setdefault(label, x)  # a function may have made its cell already
    refill(x, thaw(parts, made))
    return x


def _function(mould: Mould, made: dict[int, Any]) -> FunctionType:
    """A closure. It is made before its cells are filled, since they may hold the closure itself."""
    (code, scope), frozen = mould.kind, mould.parts[:-3]
    cells = [cell.value if type(cell) is Atom else CellType() for cell in frozen]
    for i, cell in enumerate(frozen):
        if type(cell) is Mould and cell.label is not None:
            cells[i] = made.setdefault(cell.label, cells[i])
    f = FunctionType(code, scope.value, None, None, tuple(cells))
    if mould.label is not None:
        made[mould.label] = f
    for cell, part in zip(cells, frozen, strict=True):
        if type(part) is Mould and part.kind is not _AGAIN:
            refill(cell, thaw(part.parts, made))
    f.__defaults__, f.__kwdefaults__, attributes = thaw(mould.parts[-3:], made)
    f.__dict__ = attributes or {}
    return f
