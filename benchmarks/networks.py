"""Queries on public networks, beside pyAgrum's floats and Lea's fractions."""

from fractions import Fraction
from functools import partial, reduce
from graphlib import TopologicalSorter
from itertools import product
from operator import and_
from pathlib import Path

import lea
import pyagrum
import sympy

from benchmarks import bnlearn, symbolic
from benchmarks.closed_forms import normalised
from benchmarks.timing import OutOfTime, best, check, deadline, duration, figure, once, row, table
from exactprob import read_network

QUERIES = {
    "asia": ("lung", {"dysp": "yes", "xray": "yes"}),
    "child": ("Disease", {"LowerBodyO2": "<5", "CO2Report": ">=7.5", "XrayReport": "Asy/Patchy"}),
    "alarm": ("HYPOVOLEMIA", {"BP": "LOW", "CVP": "HIGH", "HRBP": "HIGH"}),
    "insurance": ("Age", {"PropCost": "Million", "MedCost": "Thousand"}),
    "hepar2": ("Cirrhosis", {"jaundice": "present", "fatigue": "present", "ascites": "present"}),
}
PATIENCE = 10


def tables(net, number):
    """Each variable's rows by the tuple of its parents' states, parents first."""
    found = {}
    for name in TopologicalSorter(net.structure).static_order():
        found[name] = {}
        for states in product(*map(net.states, net.parents(name))):
            weights = net[name](*states) if states else net[name]
            found[name][states] = {x: number(w) for x, w in weights.items(zeros=True)}
    return found


def agrum_query(net, target, given):
    seen = {name: net.states(name).position(state) for name, state in given.items()}
    return partial(bnlearn.posterior, pyagrum.LazyPropagation, bnlearn.floats(net), target, seen)


def lea_query(net, target, given, number):
    nodes = {}
    for name, rows in tables(net, number).items():
        rows = {k: lea.pmf({x: w for x, w in r.items() if w != 0}) for k, r in rows.items()}
        parents = [nodes[parent] for parent in net.parents(name)]
        nodes[name] = lea.joint(*parents).switch(rows) if parents else rows[()]

    def query():
        seen = reduce(and_, (nodes[name] == state for name, state in given.items()))
        posterior = nodes[target].given(seen).new()
        return [posterior.p(state) for state in net.states(target)]

    return query


class Sensitivity:
    """The query with a symbol in one entry of each of the first observed variables' tables."""

    def __init__(self, name, net, count):
        self.name, (self.target, self.given) = f"{name}, {count} symbolic rows", QUERIES[name]
        self.symbols = sympy.symbols(f"p:{count}")
        for symbol, (variable, state) in zip(self.symbols, self.given.items(), strict=False):
            first = {parent: net.states(parent)[0] for parent in net.parents(variable)}
            net = net.with_entry(variable, first, state, symbol)
        self.net, self.domain = net, sympy.field(self.symbols, sympy.QQ)[0]
        self.rows = tables(net, self.domain.from_expr)

    def ours(self):
        return [w for _, w in self.net.query(self.target, self.given).items(zeros=True)]

    def lea(self):
        return lea_query(self.net, self.target, self.given, lambda w: w)()

    def field(self):
        """Variable elimination on dicts, over the ancestors, smallest table first."""
        net, needed = self.net, [self.target, *self.given]
        for name in needed:
            needed += [parent for parent in net.parents(name) if parent not in needed]
        states = {v: [self.given[v]] if v in self.given else list(net.states(v)) for v in needed}
        factors = []
        for name in needed:
            scope = (*net.parents(name), name)
            cells = product(*(states[v] for v in scope))
            factors.append((scope, {k: self.rows[name][k[:-1]][k[-1]] for k in cells}))

        def joined(v):
            return list(dict.fromkeys(u for scope, _ in factors if v in scope for u in scope))

        def size(v):
            return sympy.prod(len(states[u]) for u in joined(v))

        hidden = needed[1:]
        while True:
            v = min(hidden, key=size) if hidden else self.target
            scope = joined(v)
            used = [f for f in factors if v in f[0]]
            kept, sums = tuple(u for u in scope if u != v or not hidden), {}
            for cell in product(*(states[u] for u in scope)):
                at = dict(zip(scope, cell, strict=True))
                w = sympy.prod(values[tuple(at[u] for u in names)] for names, values in used)
                key = tuple(at[u] for u in kept)
                sums[key] = sums.get(key, 0) + w
            if not hidden:
                return normalised(sums.values())
            hidden.remove(v)
            factors = [*(f for f in factors if v not in f[0]), (kept, sums)]


def race(name, net):
    target, given = QUERIES[name]

    def ours():
        return [w for _, w in net.query(target, given).items(zeros=True)]

    floats, fractions = agrum_query(net, target, given), lea_query(net, target, given, Fraction)
    answer = ours()
    check(all(abs(a - b) < 1e-9 for a, b in zip(answer, floats(), strict=True)), f"pyAgrum, {name}")
    own = best(ours)
    try:
        with deadline(PATIENCE):
            first, theirs = once(fractions)
        check([Fraction(w) for w in theirs] == list(map(Fraction, answer)), f"Lea on {name}")
        against_lea = figure(best(fractions, first) / own)
    except OutOfTime:
        against_lea = f"over {figure(PATIENCE / own)}"
    row(name, duration(own), figure(own / best(floats)), against_lea)


def run(rng, options):
    bnlearn.run(rng, options)
    if options.data is None:
        print("\nThe networks need --data: a folder with networks/NAME.bif for", *QUERIES)
        return
    nets = {name: read_network(Path(options.data, "networks", f"{name}.bif")) for name in QUERIES}
    header = ["network", "exactprob", "times pyAgrum's time", "times faster than Lea"]
    table("Network queries", header)
    for name, net in nets.items():
        race(name, net)
    table("Symbolic queries: times faster", symbolic.COLUMNS)
    for name, count in ("asia", 1), ("child", 2), ("alarm", 3):
        symbolic.compare(rng, Sensitivity(name, nets[name], count))
