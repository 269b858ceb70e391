"""EM reports convergence only once nothing moves, however small."""

from fractions import Fraction

import mpmath
import pytest

from exactprob import Channel, Multiset, Network, em

HEADS = (50, 52, 48, 70, 72)


def coins(*biases):
    return Channel({i: {"H": Fraction(b), "T": 1 - Fraction(b)} for i, b in enumerate(biases)})


def runs(heads):
    return [Multiset({"H": h, "T": 100 - h}) for h in heads]


def limit(heads, biases):
    """The prior and the biases after many steps, in plain multiple precision."""
    with mpmath.workdps(120):
        biases, prior = list(map(mpmath.mpf, biases)), [1, 1]
        for _ in range(400):
            pairs = list(zip(prior, biases, strict=True))
            joint = [[w * b**h * (1 - b) ** (100 - h) for w, b in pairs] for h in heads]
            shares = [[row[i] / sum(row) for row in joint] for i in (0, 1)]
            prior = [sum(share) / len(heads) for share in shares]
            biases = [mpmath.fdot(share, heads) / sum(share) / 100 for share in shares]
        return [f"{float(x):.6f}" for x in (*prior, *biases)]


@pytest.mark.parametrize(
    "biases", [("0.5", "0.1"), ("0.5", "0.001"), ("0.5", "0.5" + "0" * 40 + "1"), ("0.6", "0.5")]
)
def test_a_converged_fit_shows_the_digits_of_the_limit(biases):
    fit = em(runs(HEADS), coins(*biases), steps=None, digits=6)
    shown = [fit.prior[0], fit.prior[1], fit.channel(0)["H"], fit.channel(1)["H"]]
    assert fit.converged and [w.decimal() for w in shown] == limit(HEADS, biases)


def test_a_tiny_weight_that_grows_has_not_settled():
    with pytest.warns(UserWarning, match="not converged"):
        fit = em(runs(HEADS), coins("0.5", "0.001"), steps=None, digits=6, max_steps=5)
    assert fit.converged is False


def test_weights_that_decay_to_zero_let_it_stop():
    fit = em(runs([100, 100, 0]), coins("0.6", "0.4"), steps=None, digits=6)
    assert fit.converged and len(fit.steps) < 20
    assert fit.prior.decimal() == "0.666667|0> + 0.333333|1>"


@pytest.mark.parametrize(("heads", "share"), [(7, "0.500000"), (4, "≈0.000000")])
def test_a_tiny_weight_in_a_network_grows_or_decays(heads, share):
    tiny = Fraction(1, 10**40)
    net = Network({"coin": {0: 1 - tiny, 1: tiny}, "toss": ("coin", coins("0.5", "0.9"))})
    data = Multiset({"H": heads, "T": 10 - heads}).named("toss")
    fit = em(data, net, steps=None, digits=6, fixed_prior=["toss"])
    assert fit.converged and fit.network["coin"][1].decimal() == share
