'''How a statement enters the catalogue.

Every other public module of this package is a section, and is found automatically. The first
line of its docstring is its title, and ``ORDER`` is its place (100 if it has none). A statement
is a claim for ``exactprob.prover`` under one of three decorators, which say the verdict expected.
The function's name selects it, and the first paragraph of its docstring says it in words::

    @proved("Proposition 6.3")
    def ml_is_additive(given: Given) -> Sides:
        """Multiplicative learning is additively compositional."""
        X, Y = given.space("X"), given.space("Y")
        ...
        return ml(phi + psi, e), ml(phi, e) | e ** psi

    @checked(sizes=[(2, 1), (2, 3), (3, 2)])
    def draws_total_one(given: Given) -> Sides:
        """The multinomial probabilities total 1."""
        X, n = given.space("X"), given.size("n")
        ...

``proved`` is for all finite sets. ``checked`` never tries that: it runs the claim at the listed
sizes, with a symbol for every weight and with every function and element. Each entry of ``sizes``
is one number for all, or one for each ``given.space`` and ``given.size`` in turn. There a space is
an ordinary one, with outcomes x0, x1, ..., so the claim may loop over it. A claim about concrete
values, with or without symbols, needs no sizes and no ``given``. ``refuted`` expects a
counterexample.

A claim returns two sides, or a longer chain of equal ones. Numbers and sympy expressions are
compared exactly, channels at the rows that both define, lists, tuples and dicts part by part,
and everything else with ``==``.
'''

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NamedTuple

from exactprob.prover import Verdict, check, prove

Sides = Any
Claim = Callable[..., Sides]

_SECONDS = 120  # far above any statement's need, so that a slow machine changes no verdict


@dataclass(frozen=True)
class Statement:
    """A claim, where its source has it, and the verdict expected."""

    claim: Claim
    expected: str
    source: str = ""
    sizes: tuple[int | Sequence[int], ...] | None = None

    @property
    def name(self) -> str:
        """What selects the statement on the command line."""
        return self.claim.__name__

    def verdict(self) -> Verdict:
        """Run the prover."""
        if self.sizes is None:
            return prove(self.claim, seconds=_SECONDS)
        return check(self.claim, self.sizes, seconds=_SECONDS)


class Section(NamedTuple):
    """The statements of one module."""

    name: str
    title: str
    statements: list[Statement]


def proved(source: str = "") -> Callable[[Claim], Statement]:
    """A statement that holds for all finite sets."""
    return lambda claim: Statement(claim, "proved", source)


def refuted(source: str = "") -> Callable[[Claim], Statement]:
    """A statement that has a counterexample."""
    return lambda claim: Statement(claim, "refuted", source)


def checked(
    source: str = "", sizes: Iterable[int | Sequence[int]] = (1, 2, 3)
) -> Callable[[Claim], Statement]:
    """A statement that is only known to hold at some sizes, or of some concrete values."""
    return lambda claim: Statement(claim, "checked", source, tuple(sizes))


def sections() -> list[Section]:
    """Every section, in order."""
    names = [found.name for found in iter_modules(import_module(__package__).__path__)]
    modules = [import_module(f"{__package__}.{name}") for name in names if name[0] != "_"]
    found = [
        Section(
            module.__name__.rpartition(".")[2],
            (module.__doc__ or module.__name__).splitlines()[0].rstrip("."),
            [value for value in vars(module).values() if isinstance(value, Statement)],
        )
        for module in sorted(modules, key=lambda module: getattr(module, "ORDER", 100))
    ]
    return [section for section in found if section.statements]
