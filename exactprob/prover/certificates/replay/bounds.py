"""Each bound of the prover's table, as an instance of a lemma in Coq."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from exactprob.prover.algebra.formulas import ONE, ZERO, Fact, Formula, Op, log, number
from exactprob.prover.algebra.indices import Indices, put, variable
from exactprob.prover.algebra.record import Moved, Pending
from exactprob.prover.certificates.replay.assumptions import Assumption
from exactprob.prover.certificates.replay.hypotheses import Hypotheses
from exactprob.prover.certificates.replay.replaying import Replay
from exactprob.prover.certificates.replay.rings import ring
from exactprob.prover.certificates.replay.sums import over
from exactprob.prover.certificates.script import Proof, Shown, backwards, call, chain
from exactprob.prover.certificates.spelling import (
    Missing,
    add,
    indicator,
    inverse,
    multiply,
    powers,
    spelled,
    subtract,
    whole_power,
    written,
)
from exactprob.prover.induction.substitution import moved
from exactprob.prover.inequalities import assumed, logarithms, order, squares
from exactprob.prover.inequalities.gaps import Bound
from exactprob.prover.inequalities.search import Use

_AtMost = tuple[
    Formula, Formula, Proof
]  # two sides, and a proof that the first is at most the second
_HALF = number(Fraction(1, 2))


class _Place(NamedTuple):
    """A bound, where its ``weight`` is not zero."""

    replay: Replay
    known: Hypotheses
    how: Bound
    weight: Shown

    def signs(self, bound: Indices, formula: Formula) -> Proof:
        return self.replay.script.tupled(bound, self.replay.nonnegative(formula))

    def wherever(self, premise: Formula, formula: Formula) -> Proof:
        """That a formula is not zero where another is not."""
        script = self.replay.script
        h = script.suppose(f"{script.show(premise)} <> 0")
        return script.function([h], self.replay.nonzero(formula, self.weight, (premise, h)))


def bounded(replay: Replay, known: Hypotheses, use: Use, how: Bound, weight: Shown) -> Proof:
    """That the lesser side of a bound is at most the greater."""
    if use.lemma is None or use.lemma.uses not in _LEMMAS:
        raise Missing(f"the rule for {use.name}")
    a, b, proof = _LEMMAS[use.lemma.uses](_Place(replay, known, how, weight))
    sides = zip((spelled(how.lesser), spelled(how.greater)), (a, b), strict=True)
    return call(
        "le_eq", *(replay.script.filled(replay.equal(own, f), f) for own, f in sides), proof
    )


def _indicator(place: _Place) -> _AtMost:
    lesser = spelled(place.how.lesser)
    return indicator(lesser), ONE, call("nonzero_le1", place.replay.script.show(lesser))


def _term_of_sum(place: _Place, bound: Indices, body: Formula, at: Indices) -> _AtMost:
    script = place.replay.script
    proof = call(
        "term_le_sum", script.tupled(bound, body), script.point(at), place.signs(bound, body)
    )
    return moved(body, bound, at), over(bound, body), proof


def _probability(place: _Place) -> _AtMost:
    entry = spelled(place.how.lesser)
    n = entry.data.inputs
    y = tuple(variable(index.sort) for index in entry.indices[n:])
    row = Formula(Op.ENTRY, indices=entry.indices[:n] + y, data=entry.data)
    return _term_of_sum(place, y, row, entry.indices[n:])


def _one_term(place: _Place) -> _AtMost:
    match place.how.lesser, place.how.greater:
        case Moved(_, values), Pending(_, (body,), bound):
            return _term_of_sum(place, bound, spelled(body), put(bound, values))
        case _, Pending(_, (Moved(_, names) as body,), bound):
            return _term_of_sum(place, bound, spelled(body), tuple(names))
    raise Missing("the rule that a term is at most its sum")


def _event(place: _Place) -> _AtMost:
    replay, (d, v, times) = place.replay, map(written, place.how.at.terms)
    k = int(times.data)
    proof = call("event_is_bounded", *map(replay.script.show, (d, v)), k - 1, replay.nonnegative(v))
    lesser = multiply(whole_power(v, k), Formula(Op.NONNEGATIVE, d))
    return lesser, whole_power(Formula(Op.ABSOLUTE, add(d, v)), k), proof


def _below_absolute(place: _Place) -> _AtMost:
    replay, lesser = place.replay, spelled(place.how.lesser)
    share, d = lesser.operands
    signs = map(replay.nonnegative, (subtract(ONE, share), add(ONE, share)))
    return (
        lesser,
        powers((), d, ONE),
        call("below_absolute", *map(replay.script.show, (share, d)), *signs),
    )


def _triangle(place: _Place) -> _AtMost:
    script, greater = place.replay.script, spelled(place.how.greater)
    if greater.op is Op.SUM:
        [summand] = greater.operands[0].operands
        proof = call("triangle", script.tupled(greater.indices, summand))
        whole = over(greater.indices, summand)
    else:
        first, *others = (part.operands[0] for part in greater.operands)
        proof, whole = call("Rle_refl", script.show(greater.operands[0])), add(first, *others)
        for other in others:
            proof = call("triangle_plus", script.show(other), proof)
    return Formula(Op.ABSOLUTE, whole), greater, proof


def _tangent(place: _Place) -> _AtMost:
    [t] = spelled(place.how.greater).operands
    return subtract(indicator(t), inverse(t)), log(t), call("tangent", place.replay.nonnegative(t))


def _log_sum(place: _Place) -> _AtMost:
    script, x, (a, b) = place.replay.script, place.how.at.indices, map(written, place.how.at.terms)
    top, bottom = (moved(over(x, side)) for side in (a, b))
    functions = script.tupled(x, a), script.tupled(x, b), place.signs(x, a), place.signs(x, b)
    proof = call("log_sum", *functions, script.tupled(x, place.wherever(b, a)))
    lesser = over(x, multiply(b, inverse(bottom), log(multiply(a, inverse(b)))))
    return lesser, log(multiply(top, inverse(bottom))), proof


def _means(place: _Place) -> _AtMost:
    u, v = map(written, place.how.at.terms)
    proof = call("means", *map(place.replay.nonnegative, (u, v)))
    return powers((), multiply(u, v), _HALF), multiply(add(u, v), _HALF), proof


def _squares(place: _Place, r: Formula, s: Formula, t: Formula, each: Proof) -> _AtMost:
    """(Σ s)² ≤ Σ r Σ t, if each s² is r t."""
    script, x = place.replay.script, place.how.at.indices
    each = script.tupled(x, script.filled(each, multiply(s, s)))
    functions = (script.tupled(x, part) for part in (r, s, t))
    proof = call("square_of_sum", *functions, place.signs(x, r), place.signs(x, t), each)
    return multiply(over(x, s), over(x, s)), multiply(over(x, r), over(x, t)), proof


def _sum_of_squares(place: _Place) -> _AtMost:
    replay, (r, s, t) = place.replay, map(written, place.how.at.terms)
    square, product, proof = _squares(place, r, s, t, ring(replay, multiply(s, s), multiply(r, t)))
    proof = call("divided_le", *map(replay.nonnegative, product.operands), proof)
    return multiply(square, inverse(product.operands[0])), product.operands[1], proof


def _square_of_sum(place: _Place) -> _AtMost:
    replay, (r, s) = place.replay, map(written, place.how.at.terms)
    square = whole_power(s, 2)
    t = multiply(square, inverse(r))
    cancel = call("cancel", *map(replay.script.show, (square, r)), place.wherever(square, r))
    each = chain(
        ring(replay, multiply(s, s), square),
        backwards(cancel),
        ring(replay, multiply(square, indicator(r)), multiply(r, t)),
    )
    return _squares(place, r, s, t, each)


def _known(place: _Place) -> _AtMost:
    replay, (_, values, statement, backwards) = place.replay, place.how.at
    assert statement
    if statement in place.known or statement.left is not ZERO:
        return place.known.at_most(replay, statement, values, backwards, place.weight)
    sign = moved(spelled(statement.right), statement.variables, values)
    weight = Assumption.by(Fact(place.weight[0]), place.weight[1])
    return ZERO, sign, replay.assuming(replay.algebra.facts, weight).nonnegative(sign)


_LEMMAS: dict[object, Callable[[_Place], _AtMost]] = {
    order.indicators: _indicator,
    order.probabilities: _probability,
    order.terms_of_sums: _one_term,
    order.events: _event,
    order.below_absolute: _below_absolute,
    order.triangle: _triangle,
    logarithms.tangents: _tangent,
    logarithms.log_sums: _log_sum,
    squares.means: _means,
    squares.sums_of_squares: _sum_of_squares,
    squares.squares_of_sums: _square_of_sum,
    assumed.known_bounds: _known,
}
