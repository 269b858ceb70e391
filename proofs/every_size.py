"""For every n and every K: powers of a channel, repeated updates, and multinomial draws."""

from exactprob import flatten, hypergeometric, multinomial, multisets, polya
from exactprob.prover import Given
from proofs.catalogue import Sides, proved, refuted

ORDER = 210


@proved()
def powers_of_a_channel_add(given: Given) -> Sides:
    """Taking n + m steps is taking m steps and then n."""
    X, n, m = given.space("X"), given.size("n"), given.size("m")
    c = given.channel("c", X, X)
    return c.iterate(n + m), c.iterate(n).after(c.iterate(m))


@proved()
def a_stationary_distribution_stays(given: Given) -> Sides:
    """A distribution that one step leaves as it is, any number of steps leave as it is."""
    X, n = given.space("X"), given.size("n")
    c, omega = given.channel("c", X, X), given.distribution("ω", X)
    given.assume(c >> omega, omega)
    return c.iterate(n) >> omega, omega


@proved()
def repeated_updates_are_one(given: Given) -> Sides:
    """Updating n times with p is updating once with the n-th power of p."""
    X, n = given.space("X"), given.size("n")
    omega, p = given.distribution("ω", X), given.predicate("p", X)
    state = omega
    for _ in range(n):
        state = state | p
    return state, omega | p**n


@proved()
def the_mean_of_a_draw(given: Given) -> Sides:
    """The mean of a multinomial draw of K is K times the urn."""
    X, K = given.space("X"), given.size("K")
    omega = given.distribution("ω", X)
    return flatten(multinomial(omega, K)), K * omega


@proved()
def independent_draws_add_up(given: Given) -> Sides:
    """Independent multinomial draws of K and of L add up to a draw of K + L."""
    X, K, L = given.space("X"), given.size("K"), given.size("L")
    omega = given.distribution("ω", X)
    both = multinomial(omega, K) @ multinomial(omega, L)
    return both.map(lambda phi, psi: phi + psi), multinomial(omega, K + L)


@proved()
def drawing_from_a_draw(given: Given) -> Sides:
    """K balls taken without replacement from a multinomial draw are a multinomial draw."""
    X, K, L = given.space("X"), given.size("K"), given.size("L")
    omega = given.distribution("ω", X)
    taking = hypergeometric(multisets(X, K + L), K)
    return taking >> multinomial(omega, K + L), multinomial(omega, K)


@refuted()
def polya_draws_add_up(given: Given) -> Sides:
    """Independent Pólya draws of K and of L add up to a Pólya draw of K + L."""
    X, K, L = given.space("X"), given.size("K"), given.size("L")
    urn = given.multiset("υ", X)
    return (polya(urn, K) @ polya(urn, L)).map(lambda phi, psi: phi + psi), polya(urn, K + L)
