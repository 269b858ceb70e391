"""The paper's table (1), table (13) and candy example exactly, then the learners in symbols."""

from sympy import symbols

from exactprob import *


def show(name, value):
    print(f"  {name:<10}{value}   ({value.decimal(4)})")


print("Table (1): blood pressure and medicine")
table = Multiset(
    "10|H,0> + 35|H,1> + 25|H,2> + 5|L,0> + 10|L,1> + 15|L,2>", axes=("pressure", "medicine")
)
omega = flrn(table)
c = disintegrate(omega, given="pressure")
print(f"  {'counts':<10}{table}")
print(f"  {'joint':<10}{omega}\n  {'':<10}({omega.decimal(2)})")
show("pressure", omega.marginal("pressure"))
show("medicine", omega.marginal("medicine"))
for pressure, row in c.items():
    show(f"given {pressure}", row)

print("\nTable (13): which of two coins was tossed?")
coins = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
for heads in 5, 9, 8, 4, 7:
    data = Multiset({"H": heads, "T": 10 - heads})
    print(f"  {data}")
    for learn in al, ml, bl:
        show(f"  {learn.__name__}", learn(data, coins))

print("\nCandy: from which of two bags?")
flavour, wrapper, hole = (
    Channel({0: {usual: "6/10", other: "4/10"}, 1: {usual: "4/10", other: "6/10"}})
    for usual, other in [("C", "L"), ("R", "G"), ("H", "H⊥")]
)
candies = Multiset(
    "273|C,R,H> + 93|C,R,H⊥> + 104|C,G,H> + 90|C,G,H⊥>"
    " + 79|L,R,H> + 100|L,R,H⊥> + 94|L,G,H> + 167|L,G,H⊥>"
)
show("bl", bl(candies, tupled(flavour, wrapper, hole), prior="6/10|0> + 4/10|1>"))

print("\nClosed forms: coins with biases p and q, after h heads and t tails")
p, q, h, t = symbols("p q h t")
coins = Channel({0: {"H": p, "T": 1 - p}, 1: {"H": q, "T": 1 - q}})
for learn in al, ml, bl:
    posterior = learn(Multiset({"H": h, "T": t}), coins)
    print(f"  {learn.__name__:<4}{posterior}".replace("|0> + ", "|0>\n    + "))
