"""Polynomial functors: substitution, the two monads, and κ.

A side made by ``f.at(position)`` holds both halves of a map: the image and the way back.
"""

from __future__ import annotations

from typing import Any

from exactprob import identity, point, tupled
from exactprob.poly import (
    CONTINUE,
    ERROR,
    Lottery,
    PolyMap,
    Polynomial,
    Tree,
    kappa,
    lott,
    lottery_monad,
    maybe,
    maybe_monad,
    stacked,
)
from exactprob.prover import Given
from proofs.catalogue import Sides, checked, proved, refuted

ORDER = 80

TOKENS = [CONTINUE, ERROR]


def any_polynomial(given: Given, name: str) -> Polynomial:
    """Every polynomial on a set of positions, with up to two directions at each."""
    positions = given.space(name.upper())
    arity = given.function(name, positions, range(3))
    return Polynomial({position: arity(position) for position in positions})


def counted(p: Polynomial) -> Polynomial:
    """A polynomial rebuilt by listing its positions and their directions, with no algebra."""
    return Polynomial({i: len(p.directions(position)) for i, position in enumerate(p.positions)})


def any_lottery(given: Given, name: str, tickets: Any) -> Lottery:
    """Every lottery on some tickets."""
    omega = given.distribution(name, tickets)
    return Lottery([omega[ticket] for ticket in tickets])


def any_tokens(given: Given, choices: list[Any]) -> Tree:
    """Every lottery, with every pattern of zero weights and one of the choices on each ticket."""
    tickets = given.space("N")
    omega, is_live = given.distribution("ω", tickets), given.function("live", tickets, [0, 1])
    choice = given.function("token", tickets, range(len(choices)))
    omega = omega | {ticket for ticket in tickets if is_live(ticket)}
    return Tree(Lottery([omega[t] for t in tickets]), [choices[choice(t)] for t in tickets])


@checked("the post, section 1", sizes=[1, (3, 1), (1, 3), 2])
def stacking_is_substitution(given: Given) -> Sides:
    """The trees of p ◁ q count out p with q put in for y (up to two directions a position)."""
    p, q = any_polynomial(given, "p"), any_polynomial(given, "q")
    return counted(p.substitute(q)).to_sympy(), p.to_sympy(q.to_sympy()), p(q).to_sympy()


@checked("the post, section 1", sizes=[1, (2, 1, 1), (1, 2, 1), (1, 1, 2), (1, 2, 2)])
def stacking_is_associative(given: Given) -> Sides:
    """(p ◁ q) ◁ r and p ◁ (q ◁ r) are the flat p ◁ q ◁ r (up to two directions a position)."""
    p, q, r = (any_polynomial(given, name) for name in "pqr")
    left, right = counted(p.substitute(q)).substitute(r), p.substitute(counted(q.substitute(r)))
    return counted(left), counted(p.substitute(q, r)), counted(right)


@checked("the post, section 2")
def maybe_has_units() -> Sides:
    """The maybe monad obeys both unit laws, at both of its positions."""
    _, eta, mu = maybe_monad
    return stacked(eta, maybe).then(mu), PolyMap.identity(maybe), stacked(maybe, eta).then(mu)


@checked("the post, section 2")
def maybe_is_associative() -> Sides:
    """The multiplication of the maybe monad is associative, at all four positions."""
    mu = maybe_monad.multiplication
    return stacked(mu, maybe).then(mu), stacked(maybe, mu).then(mu)


@checked("the post, section 2", sizes=[1, 2, 3, 4, 5])
def lott_has_units(given: Given) -> Sides:
    """The lottery monad obeys both unit laws."""
    (_, eta, mu), lottery = lottery_monad, any_lottery(given, "ω", given.space("N"))
    maps = stacked(eta, lott).then(mu), PolyMap.identity(lott), stacked(lott, eta).then(mu)
    return [f.at(lottery) for f in maps]


@checked("the post, section 2", sizes=[1, 2, (3, 2, 1), (2, 1, 3), (1, 3, 2), 3])
def lott_is_associative(given: Given) -> Sides:
    """The multiplication of the lottery monad is associative."""
    L, M, N = given.space("L"), given.space("M"), given.space("N")
    middle = [
        Tree(any_lottery(given, f"b_{i}", M), [any_lottery(given, f"c_{i}_{j}", N) for j in M])
        for i in L
    ]
    position, mu = Tree(any_lottery(given, "a", L), middle), lottery_monad.multiplication
    return stacked(mu, lott).then(mu).at(position), stacked(lott, mu).then(mu).at(position)


@proved("the post, section 2")
def flattening_has_units(given: Given) -> Sides:
    """The weights in the unit laws: a lottery of one ticket, before or after another, is idle."""
    M, N = given.space("M"), given.space("N")
    b, m = given.channel("b", M, N), given.element("m", M)
    return b >> point(m, M), b(m), identity(N) >> b(m)


@proved("the post, section 2")
def flattening_is_associative(given: Given) -> Sides:
    """The weights in associativity: three draws in turn, flattened in either order."""
    L, M, N = given.space("L"), given.space("M"), given.space("N")
    a, b, c = given.distribution("a", L), given.channel("b", L, M), given.channel("c", M, N)
    last_two = tupled(identity(M), c)
    first_two = tupled(identity(L), b) >> a
    return (identity(L) @ last_two) >> first_two, tupled(identity(L), last_two.after(b)) >> a


@checked("distributive law, axiom 1", sizes=[1, 2, 3, 4, 5])
def kappa_keeps_the_unit_of_maybe(given: Given) -> Sides:
    """Where every ticket continues, κ continues with the same lottery."""
    eta, lottery = maybe_monad.unit, any_lottery(given, "ω", given.space("N"))
    return stacked(lott, eta).then(kappa).at(lottery), stacked(eta, lott).at(lottery)


@checked("distributive law, axiom 2")
def kappa_keeps_the_unit_of_lott() -> Sides:
    """On a lottery of one ticket, κ does what that ticket does, at both positions of y + 1."""
    eta = lottery_monad.unit
    return stacked(eta, maybe).then(kappa), stacked(maybe, eta)


@checked("distributive law, axiom 3", sizes=[1, 2, 3])
def kappa_keeps_the_multiplication_of_maybe(given: Given) -> Sides:
    """Conditioning twice is conditioning once on both, zero-weight tickets included."""
    mu = maybe_monad.multiplication
    position = any_tokens(given, list(maybe.substitute(maybe).positions))
    twice = stacked(kappa, maybe).then(stacked(maybe, kappa), stacked(mu, lott))
    return stacked(lott, mu).then(kappa).at(position), twice.at(position)


@proved("distributive law, axiom 3")
def renormalising_twice(given: Given) -> Sides:
    """The weights in axiom 3: renormalising on p and then on q is renormalising on both."""
    N = given.space("N")
    omega, p, q = given.distribution("ω", N), given.predicate("p", N), given.predicate("q", N)
    return omega | p | q, omega | p & q


@refuted("distributive law, axiom 4")
def kappa_keeps_the_multiplication_of_lott() -> Sides:
    """Conditioning a flattened lottery is conditioning each inner lottery and then flattening.

    It is not, so κ is no distributive law. Toss a coin between a lottery that continues with
    probability 1/2 and one that surely does. Conditioning the whole favours the second, 2/3 to
    1/3. Conditioning each forgets how likely it was to continue, and leaves 1/2 and 1/2.
    """
    halves, mu = Lottery(["1/2", "1/2"]), lottery_monad.multiplication
    position = Tree(halves, [Tree(halves, TOKENS), Tree(Lottery([1]), [CONTINUE])])
    each = stacked(lott, kappa).then(stacked(kappa, lott), stacked(maybe, mu))
    return stacked(mu, maybe).then(kappa).on_positions(position), each.on_positions(position)
