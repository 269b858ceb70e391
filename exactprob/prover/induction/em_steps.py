"""Steps of ``em`` on abstract sets, by the formulas for the expected counts."""

from __future__ import annotations

from typing import Any, NamedTuple

from exactprob.core import internal
from exactprob.core.channels import Channel, prior_on
from exactprob.core.multisets import Distribution, Multiset
from exactprob.learning.em.iteration import unlisted_fit
from exactprob.learning.learners import flrn
from exactprob.prover.abstract.matrices import AbstractMatrix, rows_of
from exactprob.prover.abstract.runs import Run
from exactprob.prover.abstract.spaces import AbstractSpace
from exactprob.prover.abstract.vectors import AbstractVector, abstract, variables
from exactprob.prover.algebra import formulas
from exactprob.prover.algebra.formulas import Definition, Fact, Formula, sum_over, times
from exactprob.prover.algebra.indices import Indices
from exactprob.prover.induction.draw_sets import Draws

_OTHER = "it calls em with other than a whole channel, and observations or batches on its codomain"


class Fitted:
    """What a claim may read of a fit."""

    def __init__(self, prior: Distribution, channel: Channel) -> None:
        self.prior, self.channel = prior, channel


class _Pieces(NamedTuple):
    """For all values of some variables, a batch that occurs so many ``times``."""

    variables: Indices
    times: Formula
    batch: AbstractVector


@unlisted_fit.register
def _fit(classes: AbstractSpace, data: object, channel: Any, prior: object, steps: Any) -> Fitted:
    run, emitted = classes.run, internal.columns(channel)
    rows: Any = internal.any_matrix(channel)
    if not isinstance(channel, Channel) or classes.is_open or emitted.is_open:
        run.stop(_OTHER)
    if type(steps) is not int or steps < 1 or rows.needs(variables(classes.sorts)):
        run.stop(_OTHER)
    fit, pieces = Fitted(prior_on(channel, prior), channel), _pieces(run, data, rows.codomain)
    for _ in range(steps):
        fit = _step(run, pieces, fit)
    return fit


def _pieces(run: Run, data: object, emitted: AbstractVector) -> list[_Pieces]:
    listed: list[Any] = data if type(data) is list else [data]
    if not listed or not all(isinstance(each, Multiset) for each in listed):
        run.stop(_OTHER)
    weights = [abstract(internal.any_weights(each)) for each in listed]
    if any(sort.laws for sort in emitted.sorts):
        run.stop(_OTHER)
    if listed is data:
        return [_Pieces((), formulas.ONE, batch) for batch in weights]
    d = variables(weights[0].sorts)
    if len(d) == 1 and isinstance(draws := d[0].sort.laws, Draws):
        batch = AbstractVector.of(run, draws.colours, lambda y: draws.count(d[0], y))
    else:
        batch = AbstractVector.point(run, d)
    return [_Pieces(d, weights[0](d), batch)]


def _step(run: Run, pieces: list[_Pieces], fit: Fitted) -> Fitted:
    """The E-step shares each batch among the classes. The M-step is ℓ of each row of counts."""
    omega = abstract(internal.any_weights(fit.prior))
    e: Any = internal.any_matrix(fit.channel)
    x, y = variables(e.domain.sorts), variables(e.codomain.sorts)
    members, seen = [], []
    for d, count, batch in pieces:
        joint = AbstractVector(
            run, x, times(omega(x), e.row_at(x).product_of_powers(batch).formula)
        )
        chance = Definition(joint.total().formula).formula
        run.assume(Fact(chance).wherever(d, count))
        share = times(count, formulas.over(joint(x), chance))
        members.append(sum_over(d, share))
        seen.append(sum_over(d, times(share, batch(y))))
    counts, classes = AbstractVector(run, y, formulas.plus(*seen)), fit.channel.domain
    total = Definition(counts.total().formula).formula
    kept = times(formulas.minus(formulas.ONE, formulas.nonzero(total)), e.row_at(x)(y))
    row = AbstractVector(run, y, formulas.plus(formulas.over(counts(y), total), kept))
    matrix = AbstractMatrix(e.domain, e.codomain, rows_of(x, row))
    shares = internal.make_kets(Multiset, classes, AbstractVector(run, x, formulas.plus(*members)))
    channel = internal.make_rows(Channel, classes, internal.columns(fit.channel), matrix)
    return Fitted(flrn(shares), channel)
