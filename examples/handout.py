"""A handout for a first course, and its slides: ``python examples/handout.py [FOLDER]``.

It writes handout.pdf and slides.pdf, and needs TeX and the ``plot`` extra.
"""

import sys
from pathlib import Path

from matplotlib import pyplot

from exactprob import *
from exactprob.prover import prove, sum_over


def screening(report):
    prior = Distribution("1/100|ill> + 99/100|well>")
    test = Channel({"ill": "9/10|pos> + 1/10|neg>", "well": "1/20|pos> + 19/20|neg>"})
    report.section("A screening test")
    report.add(
        "One person in a hundred has a disease. A test finds 90% of the cases, and raises a false "
        "alarm for 5% of those who are well. Your result is positive. Are you ill?"
    )
    report.add(explain(test.dagger, prior, at="pos"))
    chance = test.dagger(prior)("pos")["ill"]
    report.paragraph("Probably not: the chance is ", chance, ". Most alarms are false.")


def dice(report):
    die = uniform(range(1, 7))
    total = Distribution((die @ die).map(sum), axes=["S"])
    report.section("Two dice")
    report.paragraph("Let ", Tex("$S$"), " be the sum of two fair dice.")
    report.add(total, denominator=36, caption=["The distribution of ", Tex("$S$.")])
    _, ax = pyplot.subplots(figsize=(5.5, 2.2), layout="constrained")
    total.plot(ax, denominator=36).set(xlabel="sum", ylabel="probability", ylim=(0, 0.2))
    report.add(ax, caption="Seven is the likeliest sum: six of the 36 throws give it.")
    report.add("The mean and the variance follow from the table.")
    report.add(explain(total.variance))


def shortcut(given):
    """The shortcut formula for a variance."""
    X = given.space("Ω")
    p, f = given.distribution("p", X), given.predicate("f", X)
    mean = sum_over(X, lambda x: p[x] * f[x])
    spread = sum_over(X, lambda x: p[x] * (f[x] - mean) ** 2)
    return spread, sum_over(X, lambda x: p[x] * f[x] ** 2) - mean**2


def theorem(report):
    report.section("A theorem")
    report.add(Tex(r"For the dice we used a shortcut to $\mathrm{Var}(S)$. It always holds."))
    report.add(prove(shortcut))


def network(report):
    wet = {
        ("yes", "on"): "99%|yes> + 1%|no>",
        ("yes", "off"): "80%|yes> + 20%|no>",
        ("no", "on"): "90%|yes> + 10%|no>",
        ("no", "off"): "1|no>",
    }
    hose = {"yes": "1%|on> + 99%|off>", "no": "40%|on> + 60%|off>"}
    net = Network(
        {"rain": "20%|yes> + 80%|no>", "hose": ("rain", hose), "wet": (["rain", "hose"], wet)}
    )
    report.section("A network")
    report.add("Rain wets the lawn, and so does the hose, which is seldom on when it rains.")
    caption = "Each box has a variable's chances, given its parents."
    report.add(net, places=2, notation="paper", caption=caption)
    report.add("The lawn is wet. Has it rained?")
    report.add(explain(net.query, "rain", given={"wet": "yes"}))


folder = Path(sys.argv[1] if sys.argv[1:] else ".")
for name, slides in ("handout", False), ("slides", True):
    report = Report(
        "Reasoning with chance", author="Probability 101", slides=slides, notation="textbook"
    )
    for part in screening, dice, theorem, network:
        part(report)
    print("wrote", report.save(folder / f"{name}.pdf"))
