"""The paper's own figures, as computed apart from exactprob."""

import runpy
from pathlib import Path

import pytest
from sympy import Rational as R
from sympy import symbols

from exactprob import (
    Channel,
    Distribution,
    Multiset,
    TooLargeError,
    al,
    bl,
    disintegrate,
    flrn,
    ml,
    tupled,
)

COINS = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
p, q, h, t = symbols("p q h t")
SYMBOLIC = Channel({0: {"H": p, "T": 1 - p}, 1: {"H": q, "T": 1 - q}})


def test_table_1():
    tau = Multiset("10|H,0> + 35|H,1> + 25|H,2> + 5|L,0> + 10|L,1> + 15|L,2>")
    omega = flrn(tau)
    assert omega.marginal(0) == Distribution("0.7|H> + 0.3|L>")
    assert omega.marginal(1) == Distribution("0.15|0> + 0.45|1> + 0.4|2>")
    c = Channel({"H": "1/7|0> + 1/2|1> + 5/14|2>", "L": "1/6|0> + 1/3|1> + 1/2|2>"})
    assert disintegrate(omega) == c == flrn(disintegrate(tau))


@pytest.mark.parametrize(
    ("heads", "expected"),
    [
        (5, [R(1, 2), R(7962624, 17728249), R(49, 99)]),
        (9, [R(29, 54), R(40310784, 50076409), R(53, 99)]),
        (8, [R(28, 53), R(26873856, 36639481), R(52, 99)]),
        (4, [R(24, 49), R(5308416, 15074041), R(16, 33)]),
        (7, [R(27, 52), R(17915904, 27681529), R(17, 33)]),
    ],
)
def test_table_13(heads, expected):
    data, point = (
        Multiset({"T": 10 - heads, "H": heads}),
        {p: "3/5", q: 0.5, h: heads, t: 10 - heads},
    )
    assert [learn(data, COINS)[0] for learn in (al, ml, bl)] == expected
    assert [learn({"H": h, "T": t}, SYMBOLIC).subs(point)[0] for learn in (al, ml, bl)] == expected


def test_candy():
    e = tupled(
        *(Channel({0: {a: 0.6, b: 0.4}, 1: {a: 0.4, b: 0.6}}) for a, b in ("CL", "RG", "HN"))
    )
    psi = Multiset(
        "273|C,R,H> + 93|C,R,N> + 104|C,G,H> + 90|C,G,N> + "
        "79|L,R,H> + 100|L,R,N> + 94|L,G,H> + 167|L,G,N>"
    )
    rho = Distribution("6/10|0> + 4/10|1>")
    assert e(0)["C", "R", "H"] == R(216, 1000)
    assert bl(psi, e, rho)[0] == R(30891, 50440)
    assert al(psi, e, rho)[0] == R(17083, 27161)
    assert f"{float(ml(psi, e, rho)[1]):.4e}" == "1.7204e-55"
    assert ml(psi, e, rho).decimal(4) == "≈1.0000|0> + ≈0.0000|1>"


def test_pearl_and_jeffrey():
    test = Channel({"ill": "9/10|pos> + 1/10|neg>", "well": "1/20|pos> + 19/20|neg>"})
    prior, evidence = Distribution("1/100|ill> + 99/100|well>"), Multiset("4/5|pos> + 1/5|neg>")
    assert al(evidence, test, prior)["ill"] == R(74, 2351)
    assert bl(evidence, test, prior)["ill"] == R(3018, 24479)


def test_closed_forms_read_as_written():
    a, b = p**h * (1 - p) ** t, q**h * (1 - q) ** t
    assert ml({"H": h, "T": t}, SYMBOLIC)[0] == a / (a + b)
    for heads, tails in (9, 3), (900, 300):
        point = {h: heads, t: tails}
        assert ml({"H": heads, "T": tails}, SYMBOLIC)[0] == (a / (a + b)).subs(point)


def test_a_billion_observations_stay_in_power_form():
    data, more = Multiset({"H": 550_339_713, "T": 449_660_287}), Multiset("3|H> + 70|T>")
    posterior = ml(data, COINS)
    assert posterior.decimal(12) == "0.478401300355|0> + 0.521598699645|1>"
    assert Distribution(str(posterior)) == posterior != ml(data + more, COINS)
    for extra in more, data:
        updated = posterior | COINS**extra
        assert (updated, hash(updated)) == (ml(data + extra, COINS), hash(ml(data + extra, COINS)))
    assert ml(data, SYMBOLIC).subs(p=0.6, q=0.5) == posterior
    with pytest.raises(TooLargeError, match="decimal"):
        posterior[0]


def test_power_form_equals_the_written_out_fraction():
    n = 400_000
    posterior = ml({"H": n}, COINS)
    assert len(str(posterior)) < 200
    assert posterior[0].p == 6**n
    assert posterior[0].q == 6**n + 5**n


def test_the_example_script(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "tour.py"), run_name="__main__")
    printed = capsys.readouterr().out
    for figure in "5/14", "40310784/50076409", "0.8050", "30891/50440", "0.6124", "p**h*(1 - p)**t":
        assert figure in printed
