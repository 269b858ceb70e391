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


class Table:
    """One of the learners on a square channel, with every entry, prior and count a symbol."""

    def __init__(self, learner, n):
        self.name, self.learner = f"{learner.__name__}, {n}×{n}", learner
        self.free = [sympy.symbols(f"{name}:{n - 1}") for name in (f"e{i}_" for i in range(n))]
        self.free.append(sympy.symbols(f"w:{n - 1}"))
        self.counts = sympy.symbols(f"n:{n}")
        if learner is ml:
            self.field = None  # it has no symbolic exponents

    def ours(self):
        *rows, prior = (dict(enumerate(completed(row))) for row in self.free)
        e, data = Channel(dict(enumerate(rows))), Multiset(dict(enumerate(self.counts)))
        return self.learner(data, e, Distribution(prior)).values()

    def direct(self):
        """The textbook's formula, with nothing checked and nothing cancelled."""
        return self._formula([completed(row) for row in self.free], self.counts)

    def field(self):
        field, *_ = sympy.field([*self.counts, *(s for row in self.free for s in row)], sympy.ZZ)
        rows = [completed(list(map(field, row))) for row in self.free]
        return [w.as_expr() for w in self._formula(rows, list(map(field, self.counts)))]

    def _formula(self, rows, counts):
        *rows, prior = rows
        pairs, ys = list(zip(prior, rows, strict=True)), range(len(counts))
        if self.learner is bl:
            below = [sum(counts) * sum(w * row[y] for w, row in pairs) for y in ys]
            return [sum(counts[y] * w * row[y] / below[y] for y in ys) for w, row in pairs]
        if self.learner is al:
            weights = [w * sum(counts[y] * row[y] for y in ys) for w, row in pairs]
        else:
            weights = [w * prod(row[y] ** counts[y] for y in ys) for w, row in pairs]
        total = sum(weights)
        return [w / total for w in weights]


def completed(row):
    return [*row, 1 - sum(row)]


def normalised(weights):
    total = sum(weights)
    return [(w / total).as_expr() for w in weights]


def cases(rng):
    yield from (Filter(rng, steps) for steps in (4, 8, 12))
    yield from (Learner(rng, learner, coins) for learner in (al, ml, bl) for coins in (2, 8))
    yield from (Table(learner, n) for learner in (al, ml, bl) for n in (4, 10))
