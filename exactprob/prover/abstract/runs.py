"""The record of one run of a claim on abstract sets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

from sympy import Symbol

from exactprob.prover.abstract.culprits import culprit
from exactprob.prover.algebra.formulas import Fact, Formula, Table, Unsupported
from exactprob.prover.algebra.hypotheses import Hypothesis
from exactprob.prover.algebra.indices import Indices

T = TypeVar("T")

INSPECTED = "it tests or compares a value that is unknown on abstract sets"
LISTED = "it needs the outcomes of a set one by one"
SIGNED = "it raises what may be negative to an unknown power"
MIXED = "it mixes values on different sets"
PARTICULAR = "it mixes abstract sets with particular outcomes"


class Run:
    """The facts that a claim assumed. ``tick`` raises when the time is up."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self.tick = tick
        self.facts: list[Fact] = []
        self.hypotheses: list[Hypothesis] = []  # what the claim asked to assume
        self.bases: list[Formula] = []  # of powers, which a proof has to show not to be negative
        self.unasked: set[object] = set()  # unknowns that sympy took, and did not give back
        self.symbols: dict[Symbol, Table] = {}
        self.spoiled = ""  # why the run proves nothing, even if the claim carried on
        self.culprit = ""  # a sentence on where in the claim that happened
        self.axes: dict[frozenset[str], tuple[str, ...]] = {}  # the order of each set of names
        self._scopes: list[tuple[Indices, Formula]] = []
        self._parts: dict[object, Any] = {}

    def part(self, kind: Callable[[Run], T]) -> T:
        """The one object of a kind that belongs to this run."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        return self._parts[kind]  # type: ignore[no-any-return]

    @property
    def in_function(self) -> bool:
        """Whether a function is being run for all its arguments at once."""
        return bool(self._scopes)

    def assume(self, fact: Fact) -> None:
        """Note something without which the calculator would have raised an error."""
        for variables, premise in reversed(self._scopes):
            fact = fact.wherever(variables, premise)
        self.facts.append(fact)

    def suppose(self, hypothesis: Hypothesis) -> None:
        """Note a hypothesis."""
        if self._scopes:
            self.stop("it states a hypothesis in a function that is called for each outcome")
        self.hypotheses.append(hypothesis)

    def nonnegative(self, formula: Formula) -> Formula:
        """A formula that is assumed not to be negative."""
        self.assume(Fact(formula, nonzero=False))
        return formula

    @contextmanager
    def wherever(self, variables: Indices, premise: Formula) -> Iterator[None]:
        """Run a function once for all its arguments at which the premise is not zero."""
        self._scopes.append((variables, premise))
        try:
            yield
        finally:
            self._scopes.pop()

    def stop(self, reason: str) -> NoReturn:
        """End the run."""
        self.spoil(reason)
        raise Unsupported(reason)

    def spoil(self, reason: str) -> None:
        """Note that the run proves nothing."""
        if not self.spoiled:
            self.spoiled, self.culprit = reason, culprit()
