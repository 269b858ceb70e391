"""What the watched runs of one claim have shown about it, taken together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

from sympy import Expr, Pow, Symbol

from exactprob.core import internal
from exactprob.core.weighted import Weighted
from exactprob.notation.expressions import WeightReader
from exactprob.prover.claims.goals import Goal
from exactprob.prover.watching.tracing import Site, Watch
from exactprob.prover.watching.unknowns import is_symbolic
from exactprob.weights.conditions.ledger import ALWAYS, Conditions, Ledger, join_all
from exactprob.weights.conditions.substitution import Substitution
from exactprob.weights.scalars.expressions.to_sympy import to_display
from exactprob.weights.scalars.signs import evident_sign


class Findings:
    """The constants of a claim, whether it looks at its weights, and which ways it has gone."""

    def __init__(self) -> None:
        self.looked = ""  # why a run with symbols covers only the generic case
        self.constants: dict[object, None] = {}
        self._ways: defaultdict[Site, set[int]] = defaultdict(set)
        self._hypotheses: set[Site] = set()
        self._compared: set[tuple[int, int] | None] = set()  # None for all but literals

    def note(self, watch: Watch) -> None:
        """Take in a run with symbols or numbers, whether or not it reached its end."""
        self.looked = self.looked or watch.looked
        # A sympy number is most likely the instance's own, and no constant of the claim.
        self.constants |= {c: None for c in watch.constants if not isinstance(c, Expr)}
        self._hypotheses |= watch.hypotheses

    def cover(self, watch: Watch, goals: list[Goal]) -> None:
        """Take in the branches of a run on which the claim held."""
        for site, ways in watch.ways.items():
            self._ways[site] |= ways
        for left, _, right in goals:
            self._compared.add((left, right) if type(left) is type(right) is int else None)

    @property
    def may_branch(self) -> bool:
        """Whether the claim may have a hypothesis, so that the ways it goes are worth noting."""
        return bool(self._hypotheses) or (None not in self._compared and len(self._compared) < 2)

    def one_way(self) -> int | None:
        """The line of a test that may be a hypothesis, and that has always gone the same way."""
        literal = next(iter(self._compared)) if len(self._compared) == 1 else None
        for (code, offset), ways in self._ways.items():
            trivial = literal is not None and literal in code.co_consts
            if len(ways) == 1 and (trivial or (code, offset) in self._hypotheses):
                return next(
                    line or 0 for start, end, line in code.co_lines() if start <= offset < end
                )
        return None


def needs(watch: Watch) -> Conditions:
    """What the values that a run computed with assume of their symbols."""
    return join_all(internal.conditions(value) for value in watch.used.values())


def check_needs(watch: Watch, numbers: Mapping[Symbol, Expr]) -> None:
    """Raise if some value that a run computed with has none at these numbers."""
    scalars = {symbol: WeightReader().weight(number) for symbol, number in numbers.items()}
    Substitution(scalars, ALWAYS).under(needs(watch))


def symbols_met(watch: Watch) -> set[Symbol]:
    """The symbols that a run handled, also those that have cancelled from its sides."""
    return {s for each in watch.met.values() if is_symbolic(each) for s in each.free_symbols}  # type: ignore[attr-defined]


def has_signed_power(watch: Watch) -> bool:
    """Whether a claim wrote a power with an unknown exponent whose base may be negative.

    The calculator takes such a base to be ≥ 0, but at a whole exponent it need not be.
    """
    powers = {p for e in watch.written.values() for p in e.atoms(Pow) if p.exp.free_symbols}
    if not powers:
        return False
    known = Ledger(needs(watch)).nonnegative()
    bases = (WeightReader().weight(power.base) for power in powers)
    return any(base not in known and evident_sign(base, known)[0] != 1 for base in bases)


def telling(watch: Watch) -> list[Expr]:
    """Expressions at whose zeros a run may go another way: what it compared, and its weights."""
    found = dict.fromkeys([*watch.gaps, *_expressions(watch)])
    return [e for e in found if isinstance(e, Expr) and e.free_symbols and not e.is_Symbol]


def _expressions(watch: Watch) -> Iterator[object]:
    yield from (each for each in watch.met.values() if isinstance(each, Expr))
    for value in watch.used.values():
        if isinstance(value, Weighted):
            yield from map(value.closed_form, value.support)
    yield from (to_display(fact.scalar) for fact in needs(watch).facts())
