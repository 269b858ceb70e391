"""What a proof may take as true, and the normal forms of that."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from exactprob.prover.algebra.formulas import ONE, Fact, Formula, Op, Table, Unsupported
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.certificates.script import Proof, Script, Shown, backwards, call, carried
from exactprob.prover.certificates.spelling import Missing, subtract, written

if TYPE_CHECKING:
    from exactprob.prover.certificates.replay.replaying import Replay


class Assumption(NamedTuple):
    """A fact, and what gives its proof: a function of its variables and then of its premises."""

    fact: Fact
    proof: Callable[[], Proof]

    @staticmethod
    def by(fact: Fact, proof: Proof) -> Assumption:
        """A fact whose proof is at hand."""
        return Assumption(fact, lambda: proof)

    def at(self, script: Script, values: Indices, premises: Sequence[Proof]) -> Proof:
        """The proof of one instance."""
        return call(self.proof(), *map(script.index, values), *premises)


def proved(script: Script, fact: Fact, proof: Callable[..., Proof]) -> Assumption:
    """A fact whose proof is made on demand, from those of its premises."""

    @cache
    def whole() -> Proof:
        supposed = [script.suppose(f"{script.show(premise)} <> 0") for premise in fact.premises]
        statement = ("{} <> 0" if fact.nonzero else "0 <= {}").format(script.show(fact.formula))
        step = script.step(statement, proof(*supposed))
        return script.function([*fact.variables, *supposed], step)

    return Assumption(fact, whole)


def from_one(size: Table, least: Proof) -> list[Assumption]:
    """What follows for the real number of a size, given that this is at least 1."""
    n = Formula(Op.ENTRY, data=size)
    return [
        Assumption(Fact(n), partial(call, "size_ne", least)),
        Assumption(Fact(subtract(n, ONE), nonzero=False), partial(call, "size_ge1", least)),
    ]


class Assumptions:
    """Those ``given`` to a replay. It reads them at first as they are with no fact known."""

    def __init__(self, replay: Replay, given: Sequence[Assumption]) -> None:
        self._replay, self.given = replay, tuple(given)
        self._read: dict[bool, list[Assumption]] = {}
        self._refined: set[bool] = set()

    def of_kind(self, nonzero: bool) -> list[Assumption]:
        """Those that say "not zero", or else those that say "not negative"."""
        if nonzero not in self._read:
            self._read[nonzero] = []
            self._add(self._replay.bare, nonzero)
        return self._read[nonzero]

    def refined(self, nonzero: bool) -> bool:
        """Add their normal forms under the replay's own facts, unless that has been begun."""
        if nonzero in self._refined or not self.given:
            return False
        self._refined.add(nonzero)
        self.of_kind(nonzero)
        self._add(self._replay, nonzero)
        return True

    def _add(self, replay: Replay, nonzero: bool) -> None:
        for assumption in (each for each in self.given if each.fact.nonzero == nonzero):
            with suppress(Missing, Unsupported):
                normal = restated(replay.script, assumption, partial(_normal, replay))
                self._read[nonzero].append(normal)


def restated(
    script: Script, assumption: Assumption, change: Callable[[Formula], Shown]
) -> Assumption:
    """An assumption in which each formula gives way to an equal one."""
    fact = assumption.fact
    (formula, equation), *premises = map(change, (fact.formula, *fact.premises))

    def proof(*supposed: Proof) -> Proof:
        own = [carried("ne_eq", p, h) for (_, p), h in zip(premises, supposed, strict=True)]
        instance = assumption.at(script, fact.variables, own)
        return carried("ne_eq" if fact.nonzero else "ge0_eq", backwards(equation), instance)

    new = fact._replace(formula=formula, premises=tuple(premise for premise, _ in premises))
    return proved(script, new, proof)


def _normal(replay: Replay, formula: Formula) -> Shown:
    term, proof = replay.normal(formula)
    return written(term), proof
