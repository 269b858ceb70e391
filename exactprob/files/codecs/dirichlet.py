"""Dirichlets, and mixtures as their priors with the polynomials that data multiplied them by."""

from __future__ import annotations

from exactprob.core import internal
from exactprob.core.multisets import Multiset
from exactprob.errors import ParseError
from exactprob.files.codecs import Record, register_parts
from exactprob.learning.dirichlet.distributions import (
    Beta,
    Dirichlet,
    DirichletMixture,
    make_mixture,
    parts_of,
    positive_counts,
)
from exactprob.learning.dirichlet.tilted import Tilted
from exactprob.spaces.space import Space
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.linear.vectors import Vector


def _mixture_parts(mixture: DirichletMixture) -> Record:
    def saved(space: Space, weights: Vector) -> Multiset:
        return internal.make_kets(Multiset, space, weights, internal.conditions(mixture))

    return {
        "parts": [
            (
                saved(mixture.outcomes, Vector.of(dict(enumerate(part.counts)))),
                saved(Space(tuple(part.exponents)), part.coefficients),
            )
            for part in parts_of(mixture)
        ]
    }


def _mixture(parts: list[tuple[Multiset, Multiset]]) -> DirichletMixture:
    space, ledger, tilted = parts[0][0].outcomes, Ledger(), []
    for counts, polynomial in parts:
        ledger.inherit(internal.conditions(counts) & internal.conditions(polynomial))
        exponents = list(polynomial.outcomes)
        whole = all(type(n) is int and n >= 0 for some in exponents for n in some)
        shapes = {(len(some), sum(some)) for some in exponents}
        fits = space.same(counts.outcomes) and [size for size, _ in shapes] == [len(space)]
        if not (whole and fits and len(polynomial)):
            raise ParseError("a part of the mixture is no polynomial of one degree in its outcomes")
        tilted.append(
            Tilted(positive_counts(counts, ledger), exponents, internal.weights(polynomial))
        )
    return make_mixture(space, tilted, ledger.close())


register_parts(
    "Dirichlet", Dirichlet, lambda d: {"counts": d.counts}, lambda counts: Dirichlet(counts)
)
register_parts("Beta", Beta, lambda d: {"counts": d.counts}, lambda counts: Beta(counts))
register_parts("DirichletMixture", DirichletMixture, _mixture_parts, _mixture)
