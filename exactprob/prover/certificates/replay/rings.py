"""Equations that hold by arithmetic, once atoms that differ only in their spelling are one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import lcm
from typing import TYPE_CHECKING

from exactprob.prover.algebra.formulas import Formula, Op, number
from exactprob.prover.algebra.terms import Atom, Number, Term, single, standard
from exactprob.prover.certificates.replay.identities import DIVIDING, identity_of, is_atom
from exactprob.prover.certificates.script import (
    FUNCTIONS,
    Proof,
    Script,
    Shown,
    arithmetic,
    backwards,
    call,
    carried,
    chain,
    numeral,
)
from exactprob.prover.certificates.spelling import (
    Mark,
    Missing,
    add,
    bound_over,
    indicator,
    inside,
    opened,
    plain,
    powers,
    whole_power,
)

if TYPE_CHECKING:
    from exactprob.prover.certificates.replay.replaying import Replay

Value = tuple[Formula, Formula, Proof]  # a formula, another, and a proof that they are equal


def ring(
    replay: Replay,
    left: Formula,
    right: Formula,
    nonzero: Sequence[Shown] = (),
    values: Sequence[Value] = (),
    expand: bool = False,
) -> Proof:
    """left = right, where some atoms are ``nonzero`` or have ``values``.

    A bracket counts as one atom, unless it is to be multiplied out by ``expand``.
    """
    script = replay.script
    if script.show(left) == script.show(right):
        return ""
    for thorough in False, True:
        atoms = _Atoms(replay, values, expand, (left, right) if thorough else ())
        (a, p), (b, q) = atoms.settled(left), atoms.settled(right)
        known = [
            (new, carried("ne_eq", backwards(e), n))
            for f, n in nonzero
            for new, e in [atoms.settled(f)]
        ]
        if (identity := identity_of(script, a, b, known, expand)) is not None:
            return chain(p, identity, backwards(q))
    raise Missing("a rule that explains one of its steps, whose two sides differ")


def congruence(replay: Replay, formula: Formula, proofs: Sequence[Proof]) -> Proof:
    """That a formula keeps its value as each of its parts gives way to an equal one."""
    script, op = replay.script, formula.op
    if not any(proofs):
        return ""
    parts = inside(formula) if formula.binds else formula.operands
    first, *others = map(script.filled, proofs, parts)
    if formula.data is Mark.NEGATED:
        return call("f_equal", "Ropp", *others)
    if op in FUNCTIONS:
        return call("f_equal", FUNCTIONS[op], first)
    if op is Op.POWER:
        return call("pow_eq", parts[1].data, first)
    for other in others:
        first = call({Op.PLUS: "plus_eq", Op.TIMES: "times_eq"}.get(op, "pw_eq"), first, other)
    return script.under(op, formula.indices, first)


def alike(replay: Replay, left: Formula, right: Formula) -> Proof:
    """That two atoms are equal, which differ only in the order of their parts."""
    script, op = replay.script, left.op
    if script.show(left) == script.show(right):
        return ""
    if op is Op.SAME:
        return call("@δ_sym", script.given(left.indices[0].sort), *map(script.index, left.indices))
    if op is Op.PLUS:
        return ring(replay, add(*left.operands), add(*right.operands))
    if left.data is Mark.ROOT:
        return congruence(replay, left, [alike(replay, inside(left)[0], inside(right)[0]), ""])
    if not left.binds:
        return congruence(replay, left, [ring(replay, left.operands[0], right.operands[0])])
    (own, mine), (other, theirs) = opened(left), opened(right)
    orders = standard(op, other, *map(plain, theirs))[1], standard(op, own, *map(plain, mine))[1]
    names = dict(zip(*orders, strict=True))
    theirs = [part.at(names) for part in theirs]
    there = bound_over(op, own, *mine)
    proofs = [ring(replay, a, b) for a, b in zip(mine, theirs, strict=True)]
    order = script.reordered(op, own, tuple(names[v] for v in other), *theirs)
    return script.equation(left, right, chain(congruence(replay, there, proofs), order))


class _Atoms:
    """Gives each atom one spelling.

    In the ``sides``, if there are any, roots of one atom become powers of one root, and a factor
    that is 0 or 1 becomes its own indicator.
    """

    def __init__(
        self, replay: Replay, values: Sequence[Value], expand: bool, sides: Sequence[Formula]
    ) -> None:
        self._replay, self._expand, self._thorough = replay, expand, bool(sides)
        self._values = {plain(value[0]): value for value in values}
        self._first: dict[Term, Formula] = {}
        self._roots: dict[Term, int] = {}
        for atom, exponent in (f for side in sides for f in _factors_in(side, expand)):
            if exponent % 1 and atom.op is not Op.NUMBER:
                self._roots[single(atom)] = lcm(
                    self._roots.get(single(atom), 1), exponent.denominator
                )

    def settled(self, formula: Formula, divides: bool = False) -> Shown:
        """A formula with its atoms replaced, and a proof that the two are equal."""
        if is_atom(formula, self._expand, divides):
            return self._atom(formula)
        parts = [self.settled(f, divides or formula.op in DIVIDING) for f in formula.operands]
        proof = congruence(self._replay, formula, [proof for _, proof in parts])
        new = Formula(formula.op, *(f for f, _ in parts), data=formula.data) if proof else formula
        return new, proof

    def _atom(self, atom: Formula) -> Shown:
        replay, show = self._replay, self._replay.script.show
        if value := self._values.get(plain(atom)):
            new, proof = self.settled(value[1], True)
            return new, chain(alike(replay, atom, value[0]), value[2], proof)
        base, times = (
            (inside(atom)[0], inside(atom)[1].data) if atom.data is Mark.ROOT else (atom, 1)
        )
        if n := self._roots.get(plain(base)):
            first, k = self._first.setdefault(plain(base), base), int(times * n)
            sizes = numeral(Fraction(1, n)), numeral(times)
            split = call(
                "pw_times_whole",
                show(first),
                *sizes,
                k,
                arithmetic(f"{sizes[1]} = INR {k} * {sizes[0]}"),
            )
            if base is atom:
                start = chain(
                    alike(replay, atom, first), backwards(call("pw_1_r", replay.nonnegative(first)))
                )
            else:
                start = congruence(replay, atom, [alike(replay, base, first), ""])
            return whole_power(powers((), first, number(Fraction(1, n)), Mark.ROOT), k), chain(
                start, split
            )
        first = self._first.setdefault(plain(atom), atom)
        proof = alike(replay, atom, first)
        if self._thorough and first.op in (Op.SAME, Op.NONNEGATIVE):
            return indicator(first), chain(proof, sharpness(replay.script, first))
        return first, proof


def sharpness(script: Script, atom: Formula) -> Proof:
    """That [x = y] or [t ≥ 0] is its own indicator."""
    if atom.op is Op.NONNEGATIVE:
        return call("nonnegative_sharp", script.show(atom.operands[0]))
    return call("@δ_sharp", script.given(atom.indices[0].sort), *map(script.index, atom.indices))


def _factors_in(formula: Formula, expand: bool) -> Iterator[tuple[Atom, Number]]:
    if is_atom(formula, expand):
        yield from plain(formula).factors
    for part in () if is_atom(formula, expand) else formula.operands:
        yield from _factors_in(part, expand)
