"""Every table and figure value of Jacobs' "Learning along a Channel", computed and typeset.

Run ``python examples/paper_tables.py [paper.tex | paper.pdf | paper.md]``. With no file, it prints.
"""

import sys

from exactprob import *

report = Report("Learning along a Channel: the tables and figures")

report.section("Section 3: blood pressure and medicine")
tau = Multiset("10|H,0> + 35|H,1> + 25|H,2> + 5|L,0> + 10|L,1> + 15|L,2>")
omega = flrn(tau)
c = disintegrate(omega)
words = {"H": "high", "L": "low", 0: "no medicine", 1: "medicine 1", 2: "medicine 2"}
report.add("Table (1):").add(tau.map(lambda x, y: (words[x], words[y])), table=True)
report.add("As a multiset, and normalised:").add(tau, name=r"\tau")
report.add(omega, name=r"\omega", places=2)
report.add("The marginals:")
report.add(omega.marginal(0), name=r"\mathsf{M}_1(\omega)", places=1)
report.add(omega.marginal(1), name=r"\mathsf{M}_2(\omega)", places=2)
report.add("The two tables of the Bayesian network:")
report.add(omega.marginal(0), table=True, places=1).add(c, table=True)
report.add("The second as a channel, which turns the first marginal into the second:")
report.add(c, name="c").add(c >> omega.marginal(0), name=r"c \gg \mathsf{M}_1(\omega)", places=2)

report.section("Section 6.2: two coins")
e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
runs = [Multiset({"H": heads, "T": 10 - heads}) for heads in (5, 9, 8, 4, 7)]
report.add(e, name="e").add("Table (13):").add(compare(runs, e))
report.add("The same table, exactly:").add(compare(runs, e), form="exact")

report.section("Section 6.3: two bags of candy")
no_hole = {"N": r"H^\perp"}
f, w, h = (
    Channel({0: {usual: "6/10", other: "4/10"}, 1: {usual: "4/10", other: "6/10"}})
    for usual, other in ("CL", "RG", "HN")
)
for name, channel in {"f": f, "w": w, "h": h}.items():
    report.add(channel, name=name, denominator=10, labels=no_hole)
candy = tupled(f, w, h)
report.add(candy(0), name=r"\langle f, w, h \rangle(0)", denominator=1000, labels=no_hole)
psi = Multiset(
    "273|C,R,H> + 93|C,R,N> + 104|C,G,H> + 90|C,G,N> + "
    "79|L,R,H> + 100|L,R,N> + 94|L,G,H> + 167|L,G,N>"
)
rho = Distribution("6/10|0> + 4/10|1>")
report.add("The data and the prior:").add(psi, name=r"\psi", labels=no_hole)
report.add(rho, name=r"\rho", denominator=10).add("Backtrack learning:")
backtrack = r"\langle f, w, h \rangle^\dagger_\rho \gg \ell(\psi)"
report.add(bl(psi, candy, rho), name=backtrack, form="both")
report.add("The three learners disagree:").add(compare({"candy": psi}, candy, rho))

print(f"wrote {report.save(sys.argv[1])}" if sys.argv[1:] else report)
