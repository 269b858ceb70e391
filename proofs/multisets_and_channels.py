"""Multisets, channels and cones (sections 2 and 3 of Learning along a Channel)."""

from exactprob import Channel, Multiset, Predicate, disintegrate, identity, point, tupled
from exactprob.prover import Given
from proofs.catalogue import Sides, proved

ORDER = 2


@proved("§2")
def map_identity(given: Given) -> Sides:
    """M preserves identities."""
    phi = given.multiset("φ", given.space("X"))
    return phi.map(lambda x: x), phi


@proved("§2")
def map_composition(given: Given) -> Sides:
    """M preserves composition."""
    X, Y, Z = given.space("X"), given.space("Y"), given.space("Z")
    f, g = given.function("f", X, Y), given.function("g", Y, Z)
    phi = given.multiset("φ", X)
    return phi.map(lambda x: g(f(x))), phi.map(f).map(g)


@proved()
def map_is_a_channel(given: Given) -> Sides:
    """M(f) is pushing along the deterministic channel of f."""
    X, Y = given.space("X"), given.space("Y")
    f, phi = given.function("f", X, Y), given.multiset("φ", X)
    return phi.map(f), Channel.from_function(f, X) >> phi


@proved()
def kleisli_units(given: Given) -> Sides:
    """The identity channel is a unit on both sides."""
    X, Y = given.space("X"), given.space("Y")
    c = given.channel("c", X, Y)
    return identity(Y).after(c), c, c.after(identity(X))


@proved()
def kleisli_associativity(given: Given) -> Sides:
    """Composition of channels is associative."""
    W, X, Y, Z = given.space("W"), given.space("X"), given.space("Y"), given.space("Z")
    c, d, e = given.channel("c", W, X), given.channel("d", X, Y), given.channel("e", Y, Z)
    return e.after(d).after(c), e.after(d.after(c))


@proved()
def kleisli_extension(given: Given) -> Sides:
    """Pushing along a composite is pushing twice."""
    X, Y, Z = given.space("X"), given.space("Y"), given.space("Z")
    c, d = given.channel("c", X, Y), given.channel("d", Y, Z)
    omega = given.distribution("ω", X)
    return d.after(c) >> omega, d >> (c >> omega)


@proved()
def kleisli_extension_units(given: Given) -> Sides:
    """Pushing a point gives its row, and pushing along the identity changes nothing."""
    X, Y = given.space("X"), given.space("Y")
    c, omega, x = given.channel("c", X, Y), given.distribution("ω", X), given.element("x", X)
    return [c >> point(x), identity(X) >> omega], [c(x), omega]


@proved("Proposition 2.1 (i)")
def additive_monoid(given: Given) -> Sides:
    """Addition is associative and commutative, with the unit 0."""
    X = given.space("X")
    phi, psi, chi = given.multiset("φ", X), given.multiset("ψ", X), given.multiset("χ", X)
    zero = Multiset(outcomes=X)
    return [(phi + psi) + chi, phi + psi, phi + zero], [phi + (psi + chi), psi + phi, phi]


@proved("Proposition 2.1 (i)")
def scaling_is_an_action(given: Given) -> Sides:
    """Scaling by 1 changes nothing, and scaling twice multiplies the scalars."""
    phi = given.multiset("φ", given.space("X"))
    r, s = given.scalar("r"), given.scalar("s")
    return [1 * phi, r * (s * phi)], [phi, (r * s) * phi]


@proved("Proposition 2.1 (i)")
def scaling_is_bilinear(given: Given) -> Sides:
    """Scaling preserves sums and zero, in both arguments."""
    X = given.space("X")
    phi, psi = given.multiset("φ", X), given.multiset("ψ", X)
    r, s = given.scalar("r"), given.scalar("s")
    zero = Multiset(outcomes=X)
    return (
        [r * (phi + psi), (r + s) * phi, r * zero, 0 * phi],
        [r * phi + r * psi, r * phi + s * phi, zero, zero],
    )


@proved("Proposition 2.1 (ii)")
def free_cone_extension(given: Given) -> Sides:
    """Every K: X → M(Y) extends to a map of cones on M(X)."""
    X, Y = given.space("X"), given.space("Y")
    K, x = given.kernel("K", X, Y), given.element("x", X)
    phi, psi, r = given.multiset("φ", X), given.multiset("ψ", X), given.scalar("r")
    return [K >> point(x), K >> (r * phi + psi)], [K(x), r * (K >> phi) + (K >> psi)]


@proved("Proposition 2.1 (ii)")
def free_cone_generators(given: Given) -> Sides:
    """Every multiset is a combination of points, so a map of cones is fixed by its values there."""
    X = given.space("X")
    phi = given.multiset("φ", X)
    return phi, Channel.from_function(point, X) >> phi


@proved("Proposition 2.1 (iii)")
def multiplicative_monoid(given: Given) -> Sides:
    """Conjunction is associative and commutative, with the unit 1."""
    X = given.space("X")
    p, q, t = given.predicate("p", X), given.predicate("q", X), given.predicate("t", X)
    one = Predicate(X)
    return [(p & q) & t, p & q, p & one], [p & (q & t), q & p, p]


@proved("Proposition 2.1 (iii)")
def power_is_an_action(given: Given) -> Sides:
    """The power 1 changes nothing, and a power of a power multiplies the exponents."""
    p = given.predicate("p", given.space("X"))
    r, s = given.scalar("r"), given.scalar("s")
    return [p**1, (p**r) ** s], [p, p ** (r * s)]


@proved("Proposition 2.1 (iii)")
def power_is_bilinear(given: Given) -> Sides:
    """Powers preserve conjunctions and 1, and send sums and 0 to those."""
    X = given.space("X")
    p, q = given.predicate("p", X), given.predicate("q", X)
    r, s = given.scalar("r"), given.scalar("s")
    one = Predicate(X)
    return [(p & q) ** r, p ** (r + s), one**r, p**0], [p**r & q**r, p**r & p**s, one, one]


@proved("§3 (4)")
def second_marginal(given: Given) -> Sides:
    """The second marginal is the first, pushed along the disintegration."""
    X, Y = given.space("X"), given.space("Y")
    omega = given.distribution("ω", X @ Y)
    return omega.marginal(1), disintegrate(omega) >> omega.marginal(0)


@proved()
def disintegration_recovers_the_joint(given: Given) -> Sides:
    """A joint distribution is its first marginal with its disintegration."""
    X, Y = given.space("X"), given.space("Y")
    omega = given.distribution("ω", X @ Y)
    return tupled(identity(X), disintegrate(omega)) >> omega.marginal(0), omega
