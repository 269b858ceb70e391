"""The statements about draws are checked at sizes that can tell them from their near misses."""

import pytest

from exactprob import Dirichlet, al, multinomial, multisets
from exactprob.prover import check


def al_is_the_dagger(given):
    X, Y, k = given.space("X"), given.space("Y"), given.size("k")
    omega, e = given.distribution("ω", X), given.channel("e", X, Y)
    data = given.element("ψ", multisets(Y, k))
    return multinomial(e, k).dagger(omega)(data), al(data, e, omega)


def dirichlet_predicts_as_its_mean(given):
    X, k = given.space("X"), given.size("k")
    prior = Dirichlet(given.multiset("α", X))
    return prior.predictive(k), multinomial(prior.mean, k)


@pytest.mark.parametrize(
    ("claim", "one_draw"), [(al_is_the_dagger, (2, 2, 1)), (dirichlet_predicts_as_its_mean, (2, 1))]
)
def test_what_holds_for_one_draw_fails_for_two(claim, one_draw):
    assert check(claim, [one_draw]).status == "checked"
    assert check(claim, [2]).status == "refuted"
