"""The post *A polynomial account of Bayesian update*, from its first forest to Bayesian hell.

Given a file name that ends in .tex or .pdf, this also writes the pictures there.
"""

import sys

from exactprob import Channel, Distribution, Report
from exactprob.poly import *

report = Report("A polynomial account of Bayesian update")

seven = y**4 + 3 * y**2 + y + 2
report.section("Polynomials")
report.add(f"{len(seven.positions)} positions:", seven, seven.forest())

p, q = y**2 + y + 1, y**2 + 2 * y
report.add(f"p ◁ q is q² + q + 1: {p.substitute(q) == q**2 + q + 1}")
report.add(p.substitute(q), p.substitute(q).forest())

report.section("Conditioning")
tickets = Tree(Lottery(["1/2", "1/3", "1/6"]), [CONTINUE, ERROR, CONTINUE])
report.add(kappa, kappa.forest(tickets), equation_1("ab"))

report.section("Bayesian update")
machine = bayes_machine(Channel({"fair": "1/2|heads> + 1/2|tails>", "biased": "1|heads>"}))
report.add(machine.coalgebra)
for prior in Distribution("9/10|fair> + 1/10|biased>"), Distribution("1|biased>"):
    report.add(machine.coalgebra.forest(as_lottery(prior)))
    for datum in "heads", "tails":
        report.paragraph("From ", prior, f", {datum} gives ", machine.step(prior, datum))

print(report)
if sys.argv[1:]:
    report.save(sys.argv[1])
