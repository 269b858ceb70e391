"""The search for a chain of lemmas that makes the sign of a gap evident. Small gaps go first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from heapq import heappop, heappush
from itertools import count, islice
from typing import NamedTuple

from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Fact, Unsupported
from exactprob.prover.algebra.record import Position, Rewrite, plus, sigma, times
from exactprob.prover.algebra.terms import ZERO, Term, formula_of
from exactprob.prover.inequalities import lemmas
from exactprob.prover.inequalities.gaps import Bound, Gap, Known, Lemma, Reduction
from exactprob.prover.inequalities.samples import Sample

EVIDENT = "no term is negative"
_AS_WRITTEN = "no term was negative before it was multiplied out"
_ASSUMED = "the hypotheses, and the signs of its parts"
_MOST_USES = 600  # of lemmas, in one search
_DRAWN, _TRIED = 48, 10  # samples, and those among them that a gap is tried on
# The cheapest gap is next. A step and a try cost this much, and a gap that vanishes gains _SIZE.
_STEP, _TRY, _SIZE = 1.0, 0.3, 6.0


class Use(NamedTuple):
    """One step: a lemma, what it was applied to and how, and the gaps that it leaves."""

    name: str
    gap: Gap
    how: Bound | Reduction
    left: tuple[Gap, ...]
    record: Sequence[Rewrite]
    lemma: Lemma | None = None  # None if the sign is evident


class _Node(NamedTuple):
    gaps: tuple[Gap, ...]  # of which the first is worked on
    path: tuple[Use, ...]
    uses: Iterator[Use]


def proof_of(gap: Gap, most: int = _MOST_USES) -> tuple[Use, ...] | None:
    """Steps that show a gap not to be negative. Only these stay on the record."""
    record = gap.algebra.record
    start = len(record)
    path = _searched(gap, most)
    record[start:] = [rewrite for use in path or () for rewrite in use.record]
    return path


def _searched(first: Gap, most: int) -> tuple[Use, ...] | None:
    samples, facts_of = list(map(Sample, range(_DRAWN))), cache(Known.facts)

    def is_false(gap: Gap) -> bool:
        formula, assumed = formula_of(gap.term), [f for each in gap.known for f in facts_of(each)]
        fitting = (sample for sample in samples if sample.meets([*assumed, *gap.algebra.facts]))
        return any(sample.refutes(formula) for sample in islice(fitting, _TRIED))

    if first.is_evident():
        return (_closing(first),)
    if is_false(first):
        return None
    order, seen = count(), {_key([first])}
    queue = [(0.0, next(order), _Node((first,), (), _uses(first)))]
    for _ in range(most):
        if not queue:
            break
        cost, _, node = heappop(queue)
        if (use := next(node.uses, None)) is None:
            continue
        opened = [gap for gap in use.left if not gap.is_evident()]
        gaps = (*opened, *node.gaps[1:])
        path = (*node.path, use, *(_closing(gap) for gap in use.left if gap not in opened))
        if not gaps:
            return path
        heappush(queue, (cost + _TRY, next(order), node))
        if _key(gaps) not in seen and not any(map(is_false, opened)):
            shrinking = gaps[0].size / max(node.gaps[0].size, 1) - 1 if opened else -1
            child = _Node(gaps, path, _uses(gaps[0]))
            heappush(queue, (cost + _STEP + _SIZE * shrinking, next(order), child))
        seen.add(_key(gaps))
    return None


def _key(gaps: Sequence[Gap]) -> tuple[tuple[Term, int], ...]:
    return tuple((gap.term, len(gap.algebra.facts)) for gap in gaps)


def _closing(gap: Gap) -> Use:
    subtracts = any(term.coefficient < 0 for _, term in gap.summands)
    name = (_ASSUMED if gap.known else _AS_WRITTEN) if subtracts else EVIDENT
    rewrite = Rewrite(name, ZERO, "≤", gap.term, Position("gap"), (), gap.algebra.facts)
    return Use(name, gap, Reduction(()), (), [rewrite])


def _uses(gap: Gap) -> Iterator[Use]:
    for lemma in lemmas.TABLE:
        with suppress(Unsupported):  # a case that cannot arise, or a power without a law
            for how in lemma.uses(gap):
                if (use := _applied(lemma, gap, how)) is not None:
                    yield use


def _applied(lemma: Lemma, gap: Gap, how: Bound | Reduction) -> Use | None:
    algebra = gap.algebra
    start, algebra.position = len(algebra.record), Position("gap")
    if isinstance(how, Reduction):
        if how.form is not None:
            algebra.note(lemma.name, gap.term, how.form)
        premises = [Fact(formula_of(each.term), nonzero=False) for each in how.gaps]
        algebra.note(lemma.name, ZERO, gap.term, *premises, relation="≤")
        return Use(lemma.name, gap, how, how.gaps, algebra.record[start:], lemma)
    if not algebra.known.nonnegative(how.weight):
        return None
    name = how.name or lemma.name
    algebra.position = Position("gap", ((formulas.Op.SUM, how.bound),) if how.bound else ())
    lesser, greater = (times(how.weight, side) for side in (how.lesser, how.greater))
    algebra.note(name, lesser, greater, Fact(formula_of(how.weight), nonzero=False), relation="≤")
    algebra.position = Position("gap")
    rest = plus(gap.term, sigma(how.bound, Term(-1), greater))
    parts = (rest, lesser) if how.apart else (plus(*rest.parts, sigma(how.bound, lesser)),)
    left = tuple(gap.other(algebra.carried_out(part)) for part in parts)
    return Use(name, gap, how, left, algebra.record[start:], lemma)
