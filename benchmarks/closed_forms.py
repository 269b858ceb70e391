"""Symbolic workloads: in exactprob, by hand in ``sympy.field``, and in Lea.

Each way starts from sympy symbols and ends with a list of sympy expressions.
"""

from math import prod

import lea
import sympy

from exactprob import Channel, Distribution, Multiset, al, bl, ml

a, b, p, q, r = SYMBOLS = sympy.symbols("a b p q r")


def coin(x):
    return {0: x, 1: 1 - x}


class Filter:
    """A two-state hidden Markov filter with four symbolic parameters and a symbolic prior."""

    def __init__(self, rng, steps):
        self.name, self.seen = f"filter, {steps} steps", [rng.randrange(2) for _ in range(steps)]

    def ours(self):
        move, emit = Channel({0: coin(a), 1: coin(b)}), Channel({0: coin(p), 1: coin(q)})
        state = Distribution(coin(r))
        for y in self.seen:
            state = (move >> state) | (emit << {y})
        return state.values()

    def field(self):
        _, a, b, p, q, r = sympy.field(SYMBOLS, sympy.ZZ)
        move, emit, state = [coin(a), coin(b)], [coin(p), coin(q)], coin(r)
        for y in self.seen:  # normalised once, at the end, which is much the faster way
            state = {j: sum(state[i] * move[i][j] for i in (0, 1)) * emit[j][y] for j in (0, 1)}
        return normalised(state.values())

    def lea(self):
        move, emit = ({0: lea.pmf(coin(x)), 1: lea.pmf(coin(y))} for x, y in ((a, b), (p, q)))
        state = lea.pmf(coin(r))
        for y in self.seen:
            state = state.switch(move)
            state = state.given(state.switch(emit) == y).new()
        return [state.p(0), state.p(1)]


class Learner:
    """One of the learners along coins whose biases are all symbols."""

    def __init__(self, rng, learner, coins):
        self.name, self.learner = f"{learner.__name__}, {coins} coins", learner
        self.biases = sympy.symbols(f"p:{coins}")
        self.data = dict(enumerate(rng.sample(range(5, 13), 2)))

    def ours(self):
        e = Channel({i: coin(x) for i, x in enumerate(self.biases)})
        return self.learner(Multiset(self.data), e).values()

    def field(self):
        _, *biases = sympy.field(self.biases, sympy.ZZ)
        rows, data = [coin(x) for x in biases], self.data
        if self.learner is al:
            return normalised([sum(row[y] * n for y, n in data.items()) for row in rows])
        if self.learner is ml:
            return normalised([prod(row[y] ** n for y, n in data.items()) for row in rows])
        scale = {y: n / (sum(data.values()) * sum(row[y] for row in rows)) for y, n in data.items()}
        return [sum(row[y] * scale[y] for y in data).as_expr() for row in rows]

    def lea(self):
        rows = {i: lea.pmf(coin(x)) for i, x in enumerate(self.biases)}
        hidden = lea.pmf(dict.fromkeys(rows, sympy.Rational(1, len(rows))))
        seen, share = hidden.switch(rows), sympy.Rational(self.data[0], sum(self.data.values()))
        if self.learner is al:
            posterior = hidden.given(seen == lea.pmf(coin(share)))
        elif self.learner is bl:
            posterior = lea.pmf(coin(share)).switch(
                {y: hidden.given(seen == y).new() for y in (0, 1)}
            )
        else:
            posterior = hidden
            for y in (y for y, n in self.data.items() for _ in range(n)):
                posterior = posterior.given(posterior.switch(rows) == y).new()
        return [w for _, w in posterior.pmf_tuple()]


def normalised(weights):
    total = sum(weights)
    return [(w / total).as_expr() for w in weights]


def cases(rng):
    yield from (Filter(rng, steps) for steps in (4, 8, 12))
    yield from (Learner(rng, learner, coins) for learner in (al, ml, bl) for coins in (2, 8))
