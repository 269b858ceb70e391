"""The same operations as in ``workings``, as a first course derives them.

There is a chain for each outcome, made only if it is shown, which ends in the library's result.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from exactprob.core import internal
from exactprob.core.channels import Channel, Kernel
from exactprob.core.multisets import Distribution, Multiset
from exactprob.core.tabulating import weights_of
from exactprob.core.textbook import variable, variables
from exactprob.core.weighted import Weighted
from exactprob.display.elements.derivations import Equations
from exactprob.display.elements.events import (
    BESIDE,
    GIVEN,
    P,
    Random,
    across,
    applied,
    summed,
    two_way,
)
from exactprob.display.elements.kets import Mapped, abridged
from exactprob.display.elements.unworked import Over, Power, Product, Quotient, Sum, Term
from exactprob.display.ordering import in_number_order
from exactprob.display.style import PLAIN, TEXTBOOK
from exactprob.display.views import Formula, Inline, Label, Tex, View, Weight, Words, listed
from exactprob.learning.learners import flrn
from exactprob.reports.workings import MOST_TERMS, Chain, Named, Part, Working, sentence
from exactprob.spaces.space import Space
from exactprob.weights.linear.vectors import Vector
from exactprob.weights.scalars.operations import is_rational

AS_TEXTBOOK = PLAIN.but(notation=TEXTBOOK)
N, L, F, A = map(Tex, "NLfA")
_DATA, _IN_A = Words("data"), Tex(r" \in A", " ∈ A")
_SPELLED_OUT = 3  # the most terms of a total probability that is written without Σ


class Source(NamedTuple):
    """Weights, their random variable, and the function that gives them, such as P."""

    value: Weighted
    x: Random
    function: Inline

    @staticmethod
    def of(value: Weighted, x: Random | None = None) -> Source:
        """P for a distribution, N for counts, and f for a predicate."""
        name = P if isinstance(value, Distribution) else N if isinstance(value, Multiset) else F
        space = value.outcomes
        return Source(value, x or in_words(variable(space), space).as_subject(), name)

    def event(self, i: int) -> Inline:
        """``X = 3``, for a position."""
        return self.x.at(self.value.outcomes[i])

    def __call__(self, event: Inline) -> Inline:
        """``P(event)``."""
        return applied(self.function, event)

    @property
    def weight(self) -> Callable[[int], Weight]:
        """The weights by position."""
        return Named("", self.value).weight

    @property
    def support(self) -> list[int]:
        """The positions that have weight, with numbers in order."""
        return in_order(self.value.outcomes, Named("", self.value).support)

    def table(self) -> View:
        """The table that a derivation starts from."""
        shown = internal.shown_kets(self.value)
        if len(self.x.names) > 1 and self.x.names == variable(self.value.outcomes).names:
            name = None if self.function is P else self.function.tex(PLAIN)
            return shown.textbook(AS_TEXTBOOK.but(name=name)).given()
        heading = self(self.x._replace(bare=self.function is not P).some)
        return across(listed(self.x.letters), [(heading, shown.kets())]).given()


def in_order(space: Space, positions: Sequence[int]) -> list[int]:
    """Some positions, by the size of their outcomes if those are numbers."""
    return [positions[k] for k in in_number_order([space[i] for i in positions])]


def in_words(x: Random, space: Space, *others: Space) -> Random:
    """The variable, bare if it has no name and its outcomes are words that no other space has."""
    words = all(isinstance(label, str) for label in space) and not space.axes
    return x._replace(bare=words and all(map(space.isdisjoint, others)))


class Along:
    """A channel with the variables on its two sides. A prior on its domain may name the first."""

    def __init__(self, e: Kernel, prior: Weighted | None = None) -> None:
        self.e, self.columns, self.entry = e, internal.columns(e), Named("e", e).entry
        domain = e.domain if prior is None else prior.outcomes
        x, y = variables(domain, self.columns)
        self.x = in_words(x, domain, self.columns).as_subject()
        self.y = in_words(y, self.columns, domain)
        self.function = P if isinstance(e, Channel) else Tex("w")

    def __call__(self, effect: Inline, cause: Inline) -> Inline:
        """``P(effect | cause)``."""
        return applied(self.function, effect, given=cause)

    def table(self, x: Random | None = None, y: Random | None = None) -> View:
        """The table that a derivation starts from, perhaps with other variables."""
        x, y = x or self.x._replace(bare=False), y or Random(self.y.names)
        return two_way(
            internal.shown_rows(self.e).table(), self(y.heading, x.heading), x, y
        ).given()


def working(given: Sequence[Any], *parts: Part) -> Working:
    """Parts that start from views, or from what has a ``table()``."""

    def tables(_: object) -> list[View]:
        return [item if isinstance(item, View) else item.table() for item in given]

    taken = [name for item in given if isinstance(item, Along) for name in item.y.names]
    taken += ["A" for item in given if isinstance(item, Equations)]
    has_subject = any(item.x.is_subject for item in given if not isinstance(item, View))
    return Working(tables, parts, MOST_TERMS, taken if has_subject else None)


def _times(*factors: Inline) -> Inline:
    return listed(factors, BESIDE)


def _products(terms: Sequence[int], *factors: Callable[[int], Weight]) -> Sum:
    return Sum(terms, lambda i: Product([factor(i) for factor in factors]))


def _on(result: Weighted, space: Space) -> Callable[[int], Weight]:
    return weights_of(internal.weights_on(result, space), isinstance(result, Distribution))


def learning(phi: Weighted, result: Weighted) -> Working:
    """Relative frequencies."""
    data = Source.of(phi)._replace(function=N)
    return working([data], ("we have", _frequencies(data, P, result, final=True)))


def _frequencies(data: Source, function: Inline, result: Weighted, final: bool) -> Sequence[Chain]:
    count, support, value = data.weight, data.support, _on(result, data.value.outcomes)
    totals = Sum(support, count), Weight(internal.weights(data.value).total())
    below = summed(data.x.letters, data(data.x.some))

    def chain(i: int) -> Chain:
        rule = Over(data(data.event(i)), below), "relative frequency"
        numbers: list[Inline] = [Quotient(count(i), t) for t in totals[i != support[0] :]]
        return Chain(applied(function, data.event(i)), [rule], numbers, value(i), final)

    return Mapped(support, chain)


def _event(prior: Source, p: Weighted) -> tuple[list[int], View] | None:
    """The support of a predicate whose weights are all 0 or 1, and its definition as a set."""
    if any(w != 1 for w in internal.weights(p).scalars().values()):
        return None
    inside, weighed = Source.of(p).support, internal.weights(prior.value).entries
    members = abridged(Mapped(inside, lambda i: Label(p.outcomes[i])), 2 * MOST_TERMS)
    braced = Formula(Tex(r"\{", "{"), listed(members, Tex(r",\ ", ", ")), Tex(r"\}", "}"))
    return [i for i in inside if i in weighed], Equations([(A, braced)])


def _mass(prior: Source, inside: list[int]) -> Chain:
    x, total = prior.x, internal.weights(prior.value).times(Vector.ones(inside)).total()
    within = Formula(applied(Tex(""), *x.letters) if x.letters[1:] else x.letters[0], _IN_A)
    rule = summed([within], prior(x.some)), "by definition"
    return Chain(prior(A), [rule], [Sum(inside, prior.weight)], Weight(total))


def validity(omega: Weighted, p: Weighted, value: Weight) -> Working:
    """The probability of an event, or the expectation of a function."""
    prior = Source.of(omega)
    if event := _event(prior, p):
        chain = _mass(prior, event[0])._replace(value=value)
        return working([prior, event[1]], ("we have", [chain]))
    x, f = prior.x, Source.of(p)
    rule = summed(x.letters, _times(f(listed(x.letters)), prior(x.some))), "by definition"
    left = expected(f(x.name)) if prior.function is P else Words("total")
    chain = Chain(left, [rule], [_products(prior.support, f.weight, prior.weight)], value)
    return working([prior, f], ("we have", [chain]))


def expected(*parts: Any) -> Inline:
    """``E[...]``."""
    return Formula(Tex(r"\mathrm{E}[", "E["), *parts, Tex("]"))


def conditioning(omega: Weighted, p: Weighted, result: Weighted) -> Working:
    """Conditioning on an event A, or Bayes' rule for evidence E with a likelihood."""
    prior = Source.of(omega)
    if not (event := _event(prior, p)):
        e, likely = Tex("E"), internal.weights(p)
        proper = all(is_rational(w) and w <= 1 for w in likely.scalars().values())

        def term(x: Inline) -> Inline:
            return applied(P, e, given=x) if proper else applied(L, x)

        row = term(prior.x._replace(bare=not proper).some), internal.shown_kets(p).kets()
        chains = _bayes(prior, e, term, likely, result, proper)
        table = across(listed(prior.x.letters), [row]).given()
        return working([prior, table], (sentence("for the evidence $E$ we have"), chains))
    mass, weight, value = _mass(prior, event[0]), prior.weight, _on(result, omega.outcomes)

    def chain(i: int) -> Chain:
        rule = Over(prior(prior.event(i)), mass.left, single=True), "conditional probability"
        left = applied(P, prior.event(i), given=A)
        return Chain(left, [rule], [Quotient(weight(i), mass.value)], value(i), True)

    inside = sentence("and for the outcomes in $A$"), Mapped(event[0], chain)
    return working([prior, event[1]], ("we have", [mass]), inside)


def _bayes(
    prior: Source,
    event: Inline,
    term: Callable[[Inline], Inline],
    likelihood: Vector,
    posterior: Weighted,
    proper: bool,
    final: bool = True,
) -> Sequence[Chain]:
    """Bayes' rule for each hypothesis, with the total probability worked out in the first.

    ``term`` writes the likelihood of a hypothesis, which is a probability if it is ``proper``.
    """
    x, support, w, likely = prior.x, prior.support, prior.weight, weights_of(likelihood)
    weighed = internal.weights(prior.value).times(likelihood)
    total, value = Weight(weighed.total()), _on(posterior, prior.value.outcomes)
    proper = proper and prior.function is P

    def joint(hypothesis: Inline) -> Inline:
        return _times(term(hypothesis), prior(hypothesis))

    spelled = Sum(support, lambda i: Term(joint(prior.event(i))))
    brief = summed(x.letters, joint(x.some))
    below = spelled if len(support) <= _SPELLED_OUT else brief

    def chain(i: int) -> Chain:
        above, product = joint(prior.event(i)), Product([likely(i), w(i)])
        rules = [(Over(above, applied(P, event), single=True), "Bayes’ rule")] * proper
        if i == support[0] or not proper:
            reason = "total probability" if proper else "Bayes’ rule"
            rules.append((Over(above, below, shorter=brief), reason))
        numbers: list[Inline] = [Quotient(product, total)]
        if i == support[0]:
            numbers = [Quotient(product, _products(support, likely, w))]
            numbers.append(Quotient(weights_of(weighed)(i), total))
        return Chain(applied(P, prior.event(i), given=event), rules, numbers, value(i), final)

    return Mapped(support, chain)


def _inversions(
    e: Along, prior: Source, dagger: Kernel, observed: Sequence[int], final: bool = True
) -> Sequence[Chain]:
    matrix, count = internal.matrix(e.e), len(prior.support)

    @cache
    def row(j: int) -> Sequence[Chain]:
        y = e.y.at(e.columns[j])
        if j in internal.gaps(dagger).undefined:
            return [Chain(applied(P, prior.event(i), given=y), [], [], None) for i in prior.support]
        column = Vector.of({i: matrix.row(i).at(j) for i in prior.support})
        posterior = internal.row(dagger, j)
        return _bayes(prior, y, lambda x: e(y, x), column, posterior, e.function is P, final)

    return Mapped(range(len(observed) * count), lambda k: row(observed[k // count])[k % count])


def inverting(channel: Kernel, omega: Weighted, dagger: Kernel, observed: Sequence[int]) -> Working:
    """Bayes' rule, at some positions of the codomain."""
    e = Along(channel, omega)
    prior = Source.of(omega, e.x)
    chains = _inversions(e, prior, dagger, in_order(e.columns, observed))
    return working([prior, e], ("we have", chains))


def pushing(channel: Kernel, omega: Weighted, result: Weighted) -> Working:
    """The law of total probability."""
    e = Along(channel, omega)
    prior, after = Source.of(omega, e.x), Source.of(result, e.y)
    support, w, value = prior.support, prior.weight, _on(result, e.columns)

    def chain(j: int) -> Chain:
        y = e.y.at(e.columns[j])
        rule = summed(e.x.letters, _times(e(y, e.x.some), prior(e.x.some))), "total probability"
        numbers = _products(support, lambda i: e.entry(i, j), w)
        return Chain(after(y), [rule], [numbers], value(j), True)

    chains = Mapped(in_order(e.columns, range(len(e.columns))), chain)
    return working([prior, e], ("we have", chains))


def _by_row(
    e: Along, data: Source, left: Callable[[Inline], Inline], result: Weighted, powers: bool
) -> Sequence[Chain]:
    """For each x, the sum of P(y | x) times the data, or the product of P(y | x) to their power."""
    support, n, value = data.support, data.weight, _on(result, e.e.domain)
    weight = data(listed(e.y.letters))

    def chain(i: int) -> Chain:
        x = e.x.at(e.e.domain[i])
        if powers:
            body = Formula(e(e.y.some, x), Tex("^{", "^"), weight, Tex("}", ""))
            rule = summed(e.y.letters, body, Tex(r"\prod", "Π")), "independent observations"
            numbers: Sum = Product(support, lambda j: Power(e.entry(i, j), n(j)))
        else:
            rule = summed(e.y.letters, _times(weight, e(e.y.some, x))), "by definition"
            numbers = _products(support, n, lambda j: e.entry(i, j))
        return Chain(left(x), [rule], [numbers], value(i))

    return Mapped(in_order(e.e.domain, range(len(e.e.domain))), chain)


def _final(chains: Sequence[Chain]) -> Sequence[Chain]:
    return Mapped(chains, lambda chain: chain._replace(final=True))


def pulling(channel: Kernel, q: Weighted, result: Weighted) -> Working:
    """A conditional expectation."""
    e = Along(channel)
    f = Source(q, e.y, F)
    chains = _by_row(e, f, lambda x: expected(f(e.y.name), GIVEN, x), result, False)
    return working([e, f], ("we have", _final(chains)))


def likelihood(channel: Kernel, psi: Weighted, result: Weighted) -> Working:
    """The probability of the data, in one order, under each hypothesis."""
    e = Along(channel)
    data = Source(psi, e.y, N)
    chains = _by_row(e, data, lambda x: e(_DATA, x), result, True)
    return working([e, data], ("we have", _final(chains)))


def learner(
    name: str, psi: Weighted, channel: Kernel, omega: Weighted, p: Any, result: Weighted
) -> Working:
    """Pearl's, Bayes' or Jeffrey's rule. ``p`` is al's or ml's predicate, or bl's dagger."""
    e = Along(channel, omega)
    prior, data = Source.of(omega, e.x), Source(psi, e.y, N)
    if name == "bl":
        return working([prior, e, data], *_jeffrey(e, prior, data, p, result))
    likely, proper = internal.weights_on(p, omega.outcomes), e.function is P
    if list(internal.weights(psi).scalars().values()) == [1]:
        y = data.event(data.support[0])
        chains = _bayes(prior, y, lambda x: e(y, x), likely, result, proper)
        return working([prior, e], ("we have", chains))
    powers = name == "ml"
    term = (lambda x: e(_DATA, x)) if powers else (lambda x: applied(L, x))
    first = "the likelihoods are" if powers else "Pearl’s rule takes as likelihoods"
    likelihoods = first, _by_row(e, data, term, p, powers)
    chains = _bayes(prior, _DATA, term, likely, result, proper and powers)
    return working([prior, e, data], likelihoods, ("so that", chains))


def _jeffrey(e: Along, prior: Source, data: Source, dagger: Kernel, result: Weighted) -> list[Part]:
    seen = Source(flrn(data.value), e.y, Tex("Q"))
    support, q, back = data.support, seen.weight, Named("", dagger).entry
    value = _on(result, prior.value.outcomes)

    def chain(i: int) -> Chain:
        x, y = prior.event(i), e.y.some
        rule = summed(e.y.letters, _times(applied(P, x, given=y), seen(y))), "Jeffrey’s rule"
        return Chain(seen(x), [rule], [_products(support, lambda j: back(j, i), q)], value(i), True)

    return [
        ("the data have the frequencies", _frequencies(data, seen.function, seen.value, False)),
        ("and each observation alone gives", _inversions(e, prior, dagger, support, False)),
        ("so the updated distribution is", Mapped(prior.support, chain)),
    ]
