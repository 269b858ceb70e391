"""Bounds on sums of logarithms."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations, product
from typing import NamedTuple

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Op
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.algebra.record import plus, sigma
from exactprob.prover.algebra.terms import (
    Atom,
    Term,
    formula_of,
    opened,
    renamed,
    single,
    standard,
)
from exactprob.prover.inequalities.gaps import Bound, Gap, Instance
from exactprob.prover.inequalities.summands import Summand, but, nested, placings, sign_of

_Power = tuple[Atom, Fraction]


class _Weighted(NamedTuple):
    """``Σ_bound weight · log``, where the logarithm depends on every one of the variables."""

    bound: Indices
    weight: Term
    log: Atom


def tangents(gap: Gap) -> Iterator[Bound]:
    """1 - 1/t ≤ log t, where t merges all the logarithms that one weight can be put before."""
    algebra, logs = gap.algebra, _logarithms(gap)
    whole = [summand for summand, _ in _with_logarithms(gap)]
    weights = {
        standard(Op.SUM, bound, Term(1, weight.factors))[0]: Summand(bound, weight.scaled(sign))
        for bound, weight in [*whole, *(each[:2] for each in logs)]
        if weight.coefficient and (sign := sign_of(algebra, weight))
    }
    rooted = any(e % 1 for atom in nested(gap.term) for part in atom.parts for _, e in part.factors)
    for each in sorted(weights.values(), key=lambda summand: -len(summand.bound)):
        for powers, scale in product(_powers_under(gap, each, logs), (1, 2) if rooted else (1,)):
            t = algebra.product(*(_raised(algebra, atom, k / scale) for atom, k in powers))
            lesser = plus(algebra.indicator(t), algebra.whole_power(t, -1).scaled(-1))
            greater, weight = formulas.log(formula_of(t)), each.term.scaled(scale)
            yield from (
                Bound(each.bound, weight, lesser, greater, apart) for apart in (False, True)
            )


def log_sums(gap: Gap) -> Iterator[Bound]:
    """Σ (b / Σ b) log(a/b) ≤ log(Σ a / Σ b), where a is zero only where b is."""
    algebra = gap.algebra
    sums = [each for each in _logarithms(gap) if _is_of_a_sum(each.log)]
    for (bound, weight, above), (own, opposite, below) in permutations(sums, 2):
        for placing in placings(own, bound) if algebra.known.nonnegative(weight) else ():
            if algebra.substituted(opposite, placing) != weight.scaled(-1):
                continue
            [top], [bottom] = above.parts[0].atoms, renamed(below, placing).parts[0].atoms
            (many, [terms]), (few, [model]) = opened(top), opened(bottom)
            for shared in placings(few, many):
                x = tuple(shared.values())
                a, b = algebra.summed(but(many, x), terms), model.renamed(shared)
                if all(algebra.known.nonzero(atom, weight.atoms + b.atoms) for atom in a.atoms):
                    lesser = sigma(x, b, single(bottom, -1), _log_ratio(a, b))
                    greater = _log_ratio(single(top), single(bottom))
                    yield Bound(bound, weight, lesser, greater, at=Instance((a, b), x))


def _raised(algebra: Normaliser, atom: Atom, k: Fraction) -> Term:
    """|atom|ᵏ."""
    return algebra.whole_power(algebra.power((), single(atom), Term(abs(k))), 1 if k > 0 else -1)


def _log_ratio(a: Term, b: Term) -> formulas.Formula:
    return formulas.log(formulas.over(formula_of(a), formula_of(b)))


def _is_of_a_sum(log: Atom) -> bool:
    [atom] = log.parts[0].atoms
    return atom.op is Op.SUM and not atom.signed


def _with_logarithms(gap: Gap) -> Iterator[tuple[Summand, Atom]]:
    """Each summand that has a logarithm, without it. That of a prime is only the last choice."""
    for bound, term in gap.summands:
        for log, weight in sorted(term.peeled(Op.LOG), key=lambda pair: not pair[0].signed)[:1]:
            yield Summand(bound, weight), log


def _logarithms(gap: Gap) -> list[_Weighted]:
    """The different logarithms in a gap, each with its whole weight."""
    algebra = gap.algebra
    found: dict[Atom, _Weighted] = {}
    for (bound, weight), log in _with_logarithms(gap):
        key, order = standard(Op.SUM, [v for v in bound if v in log.free], single(log))
        weight = algebra.summed(but(bound, order), algebra.product(weight))
        if key in found:
            moved = algebra.substituted(weight, dict(zip(order, found[key].bound, strict=True)))
            found[key] = found[key]._replace(weight=algebra.add([found[key].weight, moved]))
        else:
            found[key] = _Weighted(order, weight, log)
    return list(found.values())


def _powers_under(gap: Gap, weights: Summand, logs: list[_Weighted]) -> Iterator[list[_Power]]:
    """Atoms at the variables of some weights, and how often the gap has their logarithms there.

    The weights may take only a share of the logarithm of a constant, and leave the rest to others.
    """
    algebra, (bound, weight) = gap.algebra, weights
    powers = [power for each in logs for power in _placed(algebra, weights, each)]
    for atom in (atom for atom in weight.atoms if atom.op is Op.PRODUCT):
        whole = algebra.summed(bound, algebra.product(weight, algebra.logarithm(single(atom))))
        if k := _multiple(algebra, whole, gap.term):
            powers.append((atom, k))
    total = algebra.summed(bound, weight)
    if not total.factors and total.coefficient < 1 and any(not atom.free for atom, _ in powers):
        yield [(atom, k if atom.free else k * total.coefficient) for atom, k in powers]
    yield powers
    if any(abs(k) > 1 and not atom.free for atom, k in powers):
        yield [(atom, k if atom.free else k / abs(k)) for atom, k in powers]


def _placed(algebra: Normaliser, weights: Summand, each: _Weighted) -> Iterator[_Power]:
    seen = set()
    for placing in placings(each.bound, weights.bound):
        log = renamed(each.log, placing)
        marginal = algebra.summed(but(weights.bound, placing.values()), weights.term)
        sides = marginal, algebra.substituted(each.weight, placing)
        if k := _multiple(algebra, *(algebra.product(side, single(log)) for side in sides)):
            whole = algebra.summed(weights.bound, algebra.product(weights.term, single(log)))
            if whole not in seen:
                yield log.parts[0].atoms[0], k
            seen.add(whole)


def _multiple(algebra: Normaliser, part: Term, whole: Term) -> Fraction:
    """How often all the terms of a part are among those of a whole."""
    wanted, held = (
        {term.factors: term.coefficient for term in algebra.expanded(each)}
        for each in (part, whole)
    )
    found = (Fraction(held.get(key, 0)) / times for key, times in wanted.items() if times)
    return min(found, key=abs, default=Fraction(0))
