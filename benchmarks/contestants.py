"""The rational workloads, as each library's user would write them.

A contestant's method returns its answer fully read out, as rows of that library's reduced
fractions. ``plain`` turns an entry into two integers for the comparison, outside the timing.
A peer without a method has no way to say that workload.
"""

import efprob
import icepool
import lea
import numpy
import sympy
from gmpy2 import mpq

import exactprob

CHAIN = 20


def plain(rows):
    return [{j: (int(w.numerator), int(w.denominator)) for j, w in r if w} for r in rows]


class ExactProb:
    def __init__(self, problem):
        outcomes = range(problem.size)
        self.c = exactprob.Channel(dict(enumerate(problem.first)), codomain=outcomes)
        self.d = exactprob.Channel(dict(enumerate(problem.second)), codomain=outcomes)
        self.prior = exactprob.Distribution(problem.prior, outcomes)
        self.data = exactprob.Multiset(problem.data, outcomes)

    def push(self):
        return [(self.c >> self.prior).items()]

    def chain(self):
        state = self.prior
        for _ in range(CHAIN):
            state = self.c >> state
        return [state.items()]

    def compose(self):
        return [row.items() for _, row in self.d.after(self.c).items()]

    def dagger(self):
        return [row.items() for _, row in self.c.dagger(self.prior).items()]

    def al(self):
        return [exactprob.al(self.data, self.c, self.prior).items()]

    def ml(self):
        return [exactprob.ml(self.data, self.c, self.prior).items()]

    def bl(self):
        return [exactprob.bl(self.data, self.c, self.prior).items()]


class EfProb:
    """With gmpy2's rationals, its fastest exact numbers."""

    def __init__(self, problem):
        self.space = space = efprob.Space(list(range(problem.size)))
        self.c, self.d = (
            efprob.Channel([efprob.State(problem.dense(r, mpq), space) for r in rows], space, space)
            for rows in (problem.first, problem.second)
        )
        self.prior = efprob.State(problem.dense(problem.prior, mpq), space)
        self.data = efprob.State(problem.dense(problem.data, int), space)
        self.evidence = efprob.Predicate(problem.dense(problem.data, mpq), space)

    def push(self):
        return [enumerate((self.c >> self.prior).matrix)]

    def chain(self):
        state = self.prior
        for _ in range(CHAIN):
            state = self.c >> state
        return [enumerate(state.matrix)]

    def compose(self):
        return [enumerate(row) for row in (self.d * self.c).matrix]

    def dagger(self):
        return [enumerate(row) for row in self.c.dagger(self.prior).matrix]

    def al(self):
        return [enumerate((self.prior / (self.c << self.evidence)).matrix)]

    def ml(self):
        # Many times faster than its own pearl_channel_update, and so the harder rival.
        seen = self.data.matrix.nonzero()[0]
        powers = self.c.matrix[:, seen] ** self.data.matrix[seen].astype(object)
        likelihood = efprob.Predicate(list(numpy.prod(powers, axis=1)), self.space)
        return [enumerate((self.prior / likelihood).matrix)]

    def bl(self):
        return [enumerate(self.prior.jeffrey_channel_update(self.c, self.data).matrix)]


class Lea:
    def __init__(self, problem):
        self.c, self.d = (
            {i: lea.pmf(row) for i, row in enumerate(rows)}
            for rows in (problem.first, problem.second)
        )
        self.prior = lea.pmf(problem.prior)

    def push(self):
        return [self.prior.switch(self.c).pmf_tuple()]

    def chain(self):
        state = self.prior
        for _ in range(CHAIN):
            state = state.switch(self.c).new()
        return [state.pmf_tuple()]

    def compose(self):
        return [row.switch(self.d).pmf_tuple() for row in self.c.values()]

    def dagger(self):
        seen = self.prior.switch(self.c)
        return [self.prior.given(seen == y).pmf_tuple() for y in self.c]


class Icepool:
    def __init__(self, problem):
        self.c, self.d = ([self.die(r) for r in rows] for rows in (problem.first, problem.second))
        self.prior = self.die(problem.prior)

    @staticmethod
    def die(row):
        common = sympy.ilcm(1, *(w.denominator for w in row.values()))
        return icepool.Die({j: int(w * common) for j, w in row.items()})

    @staticmethod
    def read(die):
        return list(zip(die.outcomes(), die.probabilities(), strict=True))

    def push(self):
        return [self.read(self.prior.map(lambda x: self.c[x]))]

    def chain(self):
        return [self.read(self.prior.map(lambda x: self.c[x], repeat=CHAIN))]

    def compose(self):
        return [self.read(row.map(lambda y: self.d[y])) for row in self.c]


class SymPy:
    """Matrices of Rationals."""

    def __init__(self, problem):
        self.c, self.d, self.prior, self.data = (
            sympy.Matrix([problem.dense(row, sympy.Rational) for row in rows])
            for rows in (problem.first, problem.second, [problem.prior], [problem.data])
        )

    @staticmethod
    def read(matrix):
        rows = [[] for _ in range(matrix.rows)]
        for (i, j), w in matrix.todok().items():
            rows[i].append((j, w))
        return rows

    def push(self):
        return self.read(self.prior * self.c)

    def chain(self):
        state = self.prior
        for _ in range(CHAIN):
            state = state * self.c
        return self.read(state)

    def compose(self):
        return self.read(self.c * self.d)

    def _dagger(self):
        joint = self.c.T * sympy.diag(*self.prior)
        return sympy.diag(*(1 / w for w in self.prior * self.c)) * joint

    def dagger(self):
        return self.read(self._dagger())

    def al(self):
        weighed = self.prior.multiply_elementwise(self.data * self.c.T)
        return self.read(weighed / sum(weighed))

    def bl(self):
        return self.read(self.data / sum(self.data) * self._dagger())


PEERS = [EfProb, SymPy, Icepool, Lea]
