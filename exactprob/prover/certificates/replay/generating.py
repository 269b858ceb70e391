"""Proofs by generating functions: a polynomial determines its coefficients."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from exactprob.prover.algebra.formulas import ONE, Formula, Op
from exactprob.prover.algebra.indices import variable
from exactprob.prover.certificates.replay.goals import concluded
from exactprob.prover.certificates.replay.hypotheses import Hypotheses
from exactprob.prover.certificates.replay.sums import over
from exactprob.prover.certificates.script import (
    Proof,
    backwards,
    call,
    chain,
    tuple_of,
)
from exactprob.prover.certificates.spelling import (
    inside,
    multiply,
    spelled,
    written,
)
from exactprob.prover.induction.cases import Case
from exactprob.prover.induction.substitution import moved

if TYPE_CHECKING:
    from exactprob.prover.certificates.replay.replaying import Replay


def by_generating(replay: Replay, known: Hypotheses, case: Case, sides: Sequence[Formula]) -> Proof:
    """That two sides are equal, since a case shows their generating functions to be."""
    (a, p), (b, q) = map(replay.normal, sides)

    def settle(*sums: Formula) -> Proof:
        return concluded(replay, known, sums, case.argument, ())

    return chain(p, _summed(replay, [written(a), written(b)], case.monomials, settle), backwards(q))


def _summed(
    replay: Replay,
    sides: Sequence[Formula],
    factors: Sequence[Formula],
    settle: Callable[[Formula, Formula], Proof],
) -> Proof:
    """Each factor is the monomial of one draw in the sides, perhaps after its coefficient."""
    script = replay.script
    if not factors:
        return settle(*sides)
    [phi], has_coefficient = factors[0].free, factors[0].op is Op.TIMES
    psi = variable(phi.sort)
    factor, sides = spelled(moved(factors[0], (phi,), (psi,))), [s.at({phi: psi}) for s in sides]
    w, monomial = factor.operands if has_coefficient else (ONE, factor)
    table = inside(monomial)[0].data
    t = script.local("v", f"{script.set_of(monomial.indices)} -> R")
    script.givens[table] = lambda x: call("Rabs", call(t, tuple_of(x)))
    script.signs[table] = lambda x: call("Rabs_pos", call(t, tuple_of(x)))
    a, b = (over((psi,), multiply(side, multiply(w, monomial))) for side in sides)
    inner = script.equation(a, b, _summed(replay, [a, b], factors[1:], settle))
    return call(
        "by_generating",
        *(script.tupled((psi,), f) for f in (*sides, w)),
        script.tupled((psi,), replay.nonzero(w)),
        script.function([t], script.filled(inner, a)),
        script.index(phi),
    )
