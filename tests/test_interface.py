"""The laws of SpaceLike, VectorLike and MatrixLike, written once and run on each back end.

A law yields pairs of scalars that must be equal. It takes what it needs from a world, by name.
"""

import inspect
from functools import reduce
from operator import add, mul

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, Symbol

from exactprob import Kernel, Multiset
from exactprob.core import internal
from exactprob.notation.expressions import WeightReader
from exactprob.prover import product_over, sum_over
from exactprob.prover.abstract.givens import AbstractGiven
from exactprob.prover.abstract.matrices import AbstractMatrix
from exactprob.prover.abstract.runs import LISTED, Run
from exactprob.prover.abstract.scalars import formula_for
from exactprob.prover.abstract.spaces import AbstractSpace
from exactprob.prover.abstract.vectors import AbstractVector
from exactprob.prover.algebra.formulas import Unsupported
from exactprob.prover.algebra.normaliser import Normaliser
from exactprob.prover.search.instances import Instance
from exactprob.spaces.interface import SpaceLike
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.interface import MatrixLike, VectorLike
from exactprob.weights.scalars.exponentiation import power
from exactprob.weights.scalars.expressions.to_sympy import to_sympy

scalar = WeightReader().weight
ONE = scalar(1)


class World:
    """Sets X, Y, Z with elements x, x2, y, z; vectors v, w on X and u on Y; matrices; f: X → Y."""

    def __init__(self, given):
        X, Y, Z = self.X, self.Y, self.Z = [given.space(name) for name in "XYZ"]
        for name, space in {"x": X, "x2": X, "y": Y, "z": Z}.items():
            setattr(self, name, given.element(name, space))
        for name, space in {"v": X, "w": X, "u": Y, "t": X @ Y}.items():
            setattr(self, name, internal.any_weights(given.multiset(name, space)))
        for name, spaces in {"m": (X, Y), "n": (Y, Z), "k": (X, Z)}.items():
            setattr(self, name, internal.any_matrix(given.kernel(name, *spaces)))
        self.f, self.r = given.function("f", X, Y), scalar(given.scalar("r"))
        self.Σ, self.Π, self.raised = self.sum, self.product, self.power

    def pairs(self, law):
        return list(law(*(getattr(self, name) for name in inspect.signature(law).parameters)))


class Listed(World):
    def sum(self, space, term):
        return reduce(add, map(term, space), scalar(0))

    def product(self, space, factor):
        return reduce(mul, map(factor, space), ONE)

    def power(self, base, exponent):
        return power(base, exponent, Ledger())

    def equal(self, left, right):
        return left == right


class Abstract(World):
    sum, product, power = map(staticmethod, (sum_over, product_over, pow))

    def __init__(self):
        self.run = Run(lambda: None)
        super().__init__(AbstractGiven(self.run))

    def equal(self, left, right):
        assert not self.run.spoiled
        normaliser = Normaliser(self.run.facts, self.run.tick)
        sides = (normaliser.reduce(formula_for(self.run, side)).term for side in (left, right))
        return normaliser.equal(*sides)


class Chosen(Instance):
    """Weights, functions and elements that Hypothesis chooses."""

    def __init__(self, draw, weights):
        super().__init__(draw(st.tuples(*[st.integers(1, 3)] * 3)))
        self._draw, self._each = draw, weights

    def _weights(self, kind, name, count):
        return self._draw(st.lists(self._each, min_size=count, max_size=count))

    def _choose(self, count):
        return self._draw(st.integers(0, count - 1))


a, b = Symbol("a", positive=True), Symbol("b", positive=True)
WEIGHTS = {
    "rational": st.builds(Rational, st.integers(0, 4), st.integers(1, 3)),
    "symbolic": st.sampled_from([a, b, 0, 2, a + b, a / (a + 1), a * b / 2]),
}
LAWS = []


def law(function):
    LAWS.append(function)
    return function


def at(v, space, x):
    return v.at(space.position(x))


def entry(m, domain, x, codomain, y):
    return at(m.row(domain.position(x)), codomain, y)


def positive(v, space):
    return v.plus(space.ones())


@law
def pointwise(X, x, v, w, r, raised):
    vx, wx = at(v, X, x), at(w, X, x)
    yield at(v.plus(w), X, x), vx + wx
    yield at(v.times(w), X, x), vx * wx
    yield at(v.scaled(r), X, x), r * vx
    yield at(v.map(lambda weight: weight * weight + 1, X), X, x), vx * vx + 1
    yield at(v.power(r, X, Ledger()), X, x), raised(vx, r)
    yield at(v.power(scalar(0), X, Ledger()), X, x), 1


@law
def reading(X, x, v):
    yield scalar(positive(v, X).reader()(X.position(x))), at(v, X, x) + 1


@law
def totals(X, v, w, Σ, Π, raised):
    yield v.total(), Σ(X, lambda x: at(v, X, x))
    yield v.product_of_powers(w, Ledger()), Π(X, lambda x: raised(at(v, X, x), at(w, X, x)))


@law
def logarithms_and_distances(X, Y, x, y, v, w, t, Σ):
    XY = X.product(Y)
    t = positive(t, XY)
    yield t.pooled(XY.project([0])[1])(XY.position((x, y))), Σ(Y, lambda y: at(t, XY, (x, y)))
    halved = v.log_sum(lambda i: (ONE, ONE + ONE), None)
    yield scalar(halved), scalar(-to_sympy(v.total()) * sympy.log(2))
    yield scalar(v.distance(v.plus(w))), w.total()
    yield scalar(v.plus(w).distance(v)), w.total()


@law
def normalising(X, x, v):
    v = positive(v, X)
    shares, _ = v.normalised()
    assert shares.totals_one()
    yield at(shares, X, x) * v.total(), at(v, X, x)


@law
def images(X, Y, x, v, u, f, Σ):
    image, places = X.image(f)
    moved = v.reindexed(places)
    yield at(moved, image, f(x)), Σ(X, lambda i: at(v, X, i) * at(Y.only(f(x)), Y, f(i)))
    yield Y.adopt(moved, image).times(u).total(), Σ(X, lambda i: at(v, X, i) * at(u, Y, f(i)))


@law
def signed_sums(X, v, w, r, Σ):
    values = X.evaluated(lambda x: at(w, X, x) - r, v)
    yield X.weighted_sum(v, values), Σ(X, lambda x: at(v, X, x) * (at(w, X, x) - r))


@law
def wires(X, Y, x, x2, y, v, t):
    XY, YX = X.product(Y), Y.product(X)
    yield at(t.reindexed(X.exchange(Y)), YX, (y, x)), at(t, XY, (x, y))
    pairs, places = X.relabelled(lambda i: (i, i))
    yield entry(X.graph(places, pairs), X, x, pairs, (x2, x2)), at(X.only(x), X, x2)
    unit, places = X.project([])
    yield at(v.reindexed(places), unit, ()), v.total()


@law
def naming(X, Y, x, y, t):
    named = X.product(Y).named(["x", "y"])
    assert named.project([1])[0].axes == ("y",) and named.named(None).axes is None
    assert all(outcome in named for outcome in named.stored())
    yield at(t, named, (x, y)), at(t, X.product(Y), (x, y))


@law
def products(X, Y, x, y, v, u):
    XY = X.product(Y)
    assert (X.width(), XY.width()) == (1, 2)
    yield at(v.outer(u, Y), XY, (x, y)), at(v, X, x) * at(u, Y, y)


@law
def projections(X, Y, x, y, t, Σ):
    XY = X.product(Y)
    (first, rows), (second, columns) = XY.project([0]), XY.project([1])
    yield at(t.reindexed(rows), first, x), Σ(Y, lambda j: at(t, XY, (x, j)))
    yield entry(XY.split(t, rows, columns, first, second), first, x, second, y), at(t, XY, (x, y))


@law
def constants(X, x, x2, v):
    yield at(X.ones(), X, x), 1
    yield X.only(x).times(v).total(), at(v, X, x)
    yield entry(X.diagonal(), X, x, X, x2), at(X.only(x), X, x2)


@law
def tabulating(X, x, v, w):
    yield at(X.tabulate(lambda i: at(v, X, i) + 1), X, x), at(v, X, x) + 1
    support = X.support(w)
    yield at(X.tabulate(lambda _: ONE, w), X, x), at(X.adopt(support.ones(), support), X, x)


@law
def subsets(X, x, v, w):
    V, W = X.support(v), X.support(w)
    both = V.union(W)
    yield at(X.adopt(V.adopt(v, X), V), X, x), at(v, X, x)
    yield W.adopt(v.times(w), X).total(), v.times(w).total()
    yield both.adopt(v.plus(w), X).total(), v.total() + w.total()
    yield V.ordered_like(X).ones().total(), V.ones().total()
    assert X.same(X) and X.same(X.union(V)) and X.order_in(X) is None
    assert V.lacking_in(X) == V.lacking_in(both) == [] and V.is_open
    X.check_nested(V)


@law
def moving_columns(X, Y, x, y, f):
    rows = Kernel.from_function(lambda i: f(i), X)
    moved = Y.adopt_columns(internal.any_matrix(rows), internal.columns(rows), "{} is not in")
    yield entry(moved, X, x, Y, y), at(Y.only(f(x)), Y, y)


@law
def matrices_of_functions(X, Y, x, y, u, v):
    def row(i):
        return internal.make_kets(Multiset, Y, u.scaled(at(v, X, i)))

    known = X.function_matrix(row, Y, False)
    matrix = known[1] if known else internal.any_matrix(Kernel.from_function(row, X, Y))
    yield entry(matrix, X, x, Y, y), at(v, X, x) * at(u, Y, y)


@law
def along_an_axis(X, Y, x, y, m, v, u, Σ, Π, raised):
    yield at(m.sum_of_rows(v), Y, y), Σ(X, lambda i: at(v, X, i) * entry(m, X, i, Y, y))
    yield at(m.sum_of_columns(u), X, x), Σ(Y, lambda j: entry(m, X, x, Y, j) * at(u, Y, j))
    likelihood = Π(Y, lambda j: raised(entry(m, X, x, Y, j), at(u, Y, j)))
    yield at(m.product_of_columns(u, Ledger()), X, x), likelihood
    yield entry(m.weighted_transpose(v), Y, y, X, x), at(v, X, x) * entry(m, X, x, Y, y)


@law
def joining_matrices(X, Y, Z, x, x2, y, z, m, n, k, Σ):
    XX, YZ, mxy = X.product(X), Y.product(Z), entry(m, X, x, Y, y)
    through = Σ(Y, lambda j: entry(m, X, x, Y, j) * entry(n, Y, j, Z, z))
    yield entry(m.then(n), X, x, Z, z), through
    yield entry(m.outer(k), XX, (x, x2), YZ, (y, z)), mxy * entry(k, X, x2, Z, z)
    yield entry(m.paired(k), X, x, YZ, (y, z)), mxy * entry(k, X, x, Z, z)


@law
def normalising_rows(X, Y, x, y, m):
    shares, _ = m.normalised()
    yield entry(shares, X, x, Y, y) * m.row(X.position(x)).total(), entry(m, X, x, Y, y)


each_law = pytest.mark.parametrize("law", LAWS, ids=lambda law: law.__name__)


def check(law, world):
    for left, right in world.pairs(law):
        assert world.equal(left, right)
        assert not world.equal(left, right + 1)


@each_law
@pytest.mark.parametrize("kind", WEIGHTS)
@settings(max_examples=settings().max_examples // 6)
@given(st.data())
def test_on_listed_sets(kind, law, data):
    check(law, Listed(Chosen(data.draw, WEIGHTS[kind])))


@each_law
def test_on_abstract_sets(law):
    check(law, Abstract())


def test_only_numbers_can_be_listed():
    phi, e = Multiset("1|a>"), Kernel({"a": "1|b>"})
    for weights in internal.any_weights(phi), internal.any_matrix(e):
        assert weights.listed() is weights
    for name in "vm":
        world = Abstract()
        with pytest.raises(Unsupported):
            getattr(world, name).listed()
        assert world.run.spoiled == LISTED


@pytest.mark.parametrize(
    ("protocol", "stand_in"),
    [(SpaceLike, AbstractSpace), (VectorLike, AbstractVector), (MatrixLike, AbstractMatrix)],
)
def test_each_primitive_has_its_own_stand_in_and_a_law(protocol, stand_in, monkeypatch):
    unused = {name for name in vars(protocol) if not name.startswith("_")} - {"listed"}

    def noting(name, method):
        return lambda *arguments: unused.discard(name) or method(*arguments)

    for name in list(unused):
        monkeypatch.setattr(stand_in, name, noting(name, vars(stand_in)[name]))
    for each in LAWS:
        Abstract().pairs(each)
    assert not unused
