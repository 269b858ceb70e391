"""What follows from the conditions: which atoms are not zero, and which are not negative.

Without negative terms nothing cancels, so a sum is non-zero just where some term is, and a
product just where every factor is. That makes "not zero" a question of plain logic.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from exactprob.prover.algebra.formulas import Op
from exactprob.prover.algebra.indices import Index, Indices, Renaming
from exactprob.prover.algebra.terms import Atom, Term, closed, opened, renamed, single

_DEPTH = 3  # of rules used within rules, and of case splits within case splits
_STEPS = 600  # for one question, after which the answer is "not known"


class Rule(NamedTuple):
    """For all values of the variables at which no premise is zero, nor is the conclusion."""

    variables: Indices
    premises: tuple[Atom, ...]
    conclusion: Atom


class Knowledge:
    """Atoms that are not zero, and rules that give more. ``tick`` is called as the work goes on."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self._tick = tick
        self._nonzero: set[Atom] = set()
        self._rules: list[Rule] = []
        self._spellings: set[Atom] = set()  # of the rules
        self._answers: dict[tuple[Atom, frozenset[Atom]], bool] = {}
        self._steps: Iterator[int] = iter(())
        self._cases: list[Atom] = []  # sums of terms, one of which is not zero
        self._indices: frozenset[Index] = frozenset()  # elements that are known to exist
        self._signs: list[tuple[Indices, Atom, int]] = []

    def add(self, rule: Rule) -> None:
        """Take a rule as true."""
        variables, premises, conclusion = rule
        spelling = closed(
            Op.SUM, variables, Term.of(1, ((p, 1) for p in premises)), single(conclusion)
        )
        if spelling in self._spellings:
            return
        self._spellings.add(spelling)
        self._answers.clear()
        if variables or premises:
            self._rules.append(rule)
        else:
            cases = len(self._cases) + (conclusion.op is Op.PLUS and bool(conclusion.free))
            self._learn(conclusion)
            del self._cases[cases:]  # only those about a given element are worth a split

    def equations(self) -> list[Atom]:
        """The atoms [a = b] that are known to be 1."""
        return sorted(atom for atom in self._nonzero if atom.op is Op.SAME)

    def add_sign(self, variables: Indices, term: Term) -> None:
        """Take it as true that a term is never negative."""
        odd = [atom for atom, exponent in term.factors if atom.signed and exponent % 2]
        if len(odd) == 1 and all(map(self.nonzero, term.without(*odd).atoms)):
            self._signs.append((variables, odd[0], 1 if term.coefficient > 0 else -1))

    def sign(self, atom: Atom) -> int:
        """1 for an atom that is never negative, -1 for one never positive, and 0 if unknown."""
        if not atom.signed or _is_negation(atom):
            return 1
        for variables, pattern, sign in self._signs:
            if pattern.free.issuperset(variables) and any(
                True for _ in matches(variables, pattern, atom)
            ):
                return sign
        return 0

    def nonnegative(self, term: Term) -> bool:
        """Whether a term is known never to be negative."""
        sign = 1 if term.coefficient > 0 else -1
        for atom, exponent in term.factors:
            sign *= self.sign(atom) if exponent % 2 else 1
        return sign == 1 or not term.coefficient

    def nonzero(self, goal: Atom, context: Iterable[Atom] = ()) -> bool:
        """Whether an atom is known not to be zero wherever none of the context is."""
        if goal in self._nonzero:
            return True
        question = goal, frozenset(context)
        if question not in self._answers:
            self._steps = iter(range(_STEPS, 0, -1))
            self._answers[question] = self._with(sorted(question[1]))._by_cases(
                goal, _DEPTH, _DEPTH
            )
        return self._answers[question]

    def _with(self, atoms: Iterable[Atom]) -> Knowledge:
        more = Knowledge(self._tick)
        more._nonzero, more._rules = set(self._nonzero), list(self._rules)
        more._cases, more._indices = list(self._cases), self._indices
        more._steps = self._steps
        for atom in atoms:
            more._learn(atom)
        return more

    def _learn(self, atom: Atom) -> None:
        if atom in self._nonzero:
            return
        self._nonzero.add(atom)
        self._indices |= atom.free
        if atom.op is Op.PLUS:
            self._cases.append(atom)
        elif atom.op is Op.LOG:
            self._learn(atom.parts[0].atoms[0])
        elif atom.op is Op.SUM:
            witnesses, [body] = opened(atom)
            self._indices |= set(witnesses)
            for factor in body.atoms:
                self._learn(factor)
        elif atom.op is Op.PRODUCT:
            variables, [base, exponent] = opened(atom)
            self._rules.append(Rule(variables, tuple(exponent.atoms), base.atoms[0]))

    def _by_cases(self, goal: Atom, depth: int, splits: int) -> bool:
        if self._shows(goal, depth):
            return True
        if goal.op is Op.SUM and (sums := self._sums()) and self._with(sums)._shows(goal, depth):
            return True
        if not (splits and self._cases):
            return False
        terms = self._cases.pop().parts
        return all(self._with(term.atoms)._by_cases(goal, depth, splits - 1) for term in terms)

    def _sums(self) -> list[Atom]:
        """The sums that a rule shows not to be zero in one step. Each has a term that is not."""
        return [
            renamed(conclusion, found)
            for variables, premises, conclusion in self._rules
            if conclusion.op is Op.SUM and len(premises) == 1
            for atom in sorted(a for a in self._nonzero if a.shape == premises[0].shape)
            for found in matches(variables, premises[0], atom)
            if len(found) == len(variables)
        ]

    def _shows(self, goal: Atom, depth: int) -> bool:
        self._tick()
        if goal in self._nonzero:
            return True
        if goal.op is Op.NUMBER:
            return bool(goal.data)
        if goal.op is Op.LOG and not goal.signed:  # of a prime
            return True
        if goal.op is Op.SAME and goal.indices[0] == goal.indices[1]:
            return True
        return self._by_form(goal, depth) or self._by_rule(goal, depth)

    def _by_rule(self, goal: Atom, depth: int) -> bool:
        for variables, premises, conclusion in self._rules if depth else ():
            for found in matches(variables, conclusion, goal):
                rest = [v for v in variables if v not in found]
                if self._exists(rest, [renamed(p, found) for p in premises], goal, depth - 1):
                    return True
        return False

    def _by_form(self, goal: Atom, depth: int) -> bool:
        if goal.op is Op.PRODUCT:
            _, [base, exponent] = opened(goal)
            return self._with(exponent.atoms)._by_cases(base.atoms[0], depth, 1)
        if goal.op is Op.PLUS and not goal.signed:
            return any(self._exists((), term.atoms, goal, depth) for term in goal.parts)
        if goal.op is Op.SUM and not goal.signed:
            variables, [body] = opened(goal)
            return self._exists(variables, body.atoms, goal, depth)
        return False

    def _exists(
        self, variables: Sequence[Index], atoms: list[Atom], goal: Atom, depth: int
    ) -> bool:
        """Whether the variables have values at which none of the atoms is zero."""
        ready = sorted((a for a in atoms if a.free.isdisjoint(variables)), key=len)
        if not all(self._shows(atom, depth) for atom in ready):
            return False
        if not variables:
            return True
        waiting = sorted((atom for atom in atoms if atom not in ready), key=len)
        first, values = self._candidates(variables, waiting, goal)
        rest = [v for v in variables if v != first]
        return any(
            self._exists(rest, [renamed(atom, {first: value}) for atom in waiting], goal, depth)
            for value in sorted(values, reverse=True)
            if value.sort == first.sort and next(self._steps, 0)
        )

    def _candidates(
        self, variables: Sequence[Index], atoms: list[Atom], goal: Atom
    ) -> tuple[Index, Iterable[Index]]:
        """A variable and the values worth trying: for an entry, those where it is known."""
        derived = {rule.conclusion.shape for rule in self._rules}
        for atom in (a for a in atoms if a.op is Op.ENTRY and a.shape not in derived):
            for place, index in enumerate(atom.indices):
                if index in variables:
                    return index, {k.indices[place] for k in self._nonzero if k.shape == atom.shape}
        return variables[0], self._indices | goal.free


def _is_negation(atom: Atom) -> bool:
    """Whether an atom is 1 minus a product of indicators."""
    if atom.op is not Op.PLUS or sorted(part.coefficient for part in atom.parts) != [-1, 1]:
        return False
    taken, one = sorted(atom.parts, key=lambda part: part.coefficient)
    return not one.factors and not any(exponent for _, exponent in taken.factors)


def matches(variables: Indices, pattern: Atom, atom: Atom) -> Iterator[Renaming]:
    """The values for the variables in a pattern that turn it into an atom."""
    if pattern.shape != atom.shape:
        return
    found: list[dict[Index, Index]] = [{}]
    for v in pattern.free.intersection(variables):
        found = [f | {v: index} for f in found for index in atom.free if index.sort == v.sort]
    yield from (renaming for renaming in found if renamed(pattern, renaming) == atom)
