"""An expectation, a variance and a standard deviation, worked out in both notations."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from exactprob.core import internal
from exactprob.core.multisets import Distribution, as_distribution
from exactprob.core.predicates import Predicate
from exactprob.core.textbook import variable
from exactprob.counts.distributions import CountDistribution
from exactprob.counts.internal import law_of
from exactprob.display.displayable import view_of
from exactprob.display.elements.events import BESIDE, P, Random, Renamed, applied, summed, upright
from exactprob.display.elements.unworked import Power, Product, Sum, Term
from exactprob.display.style import Style
from exactprob.display.views import DOTS, Formula, Inline, Tex, View, Weight, listed
from exactprob.reports import textbook
from exactprob.reports.explanation import Explanation
from exactprob.reports.textbook import AS_TEXTBOOK, F, Source, expected
from exactprob.reports.workings import MOST_TERMS, Chain, Named, Working, formula, in_kets, shown
from exactprob.spaces.inputs import Kind, kind_of
from exactprob.weights.conditions.substitution import relations
from exactprob.weights.linear.vectors import Vector

_SQUARED, _MINUS = Tex("^2", "²"), Tex(" - ")


def _root(*parts: Any) -> Inline:
    return Formula(Tex(r"\sqrt{", "sqrt("), *parts, Tex("}", ")"))


def statistic(name: str) -> Callable[..., Explanation]:
    """What explains the method with this name."""

    def work(omega: Any, f: Any = None) -> Explanation:
        if isinstance(omega, CountDistribution) and f is None:
            return _of_counts(name, omega)
        omega = as_distribution(omega)
        result, x = getattr(omega, name)(f), variable(omega.outcomes)
        if kind_of(f) in (Kind.SINGLE, Kind.TEXT) and _is_axis(f, omega):
            [axis] = omega.outcomes.axis_numbers(f)
            x = Random([omega.axes[axis] if omega.axes else "XYZ"[axis] if axis < 3 else "X"])
            omega, f = omega.marginal(axis) if omega.outcomes.width() > 1 else omega, None
        x = x.as_subject() if f is None else x
        values, assumed = internal.random_values(omega, f)
        g = internal.make_kets(Predicate, omega.outcomes, Vector.of(values))
        prior, value = Source(omega, x, P), Named("f", g).weight
        terms = [(value(i), w(i)) for w in [prior.weight] for i in prior.support]
        given = [Named("ω", omega), *[Named("f", g)] * (f is not None)]
        paper, book = _chains(name, omega, f, x, terms, [])
        tables = [prior, *[Source(g, x, F)] * (f is not None)]
        return Explanation(
            in_kets(given, paper, MOST_TERMS),
            textbook.working(tables, ("we have", book))._replace(
                taken=() if f is None else x.names
            ),
            result,
            relations(assumed),
        )

    return work


def _is_axis(f: object, omega: Distribution) -> bool:
    return hasattr(f, "__index__") or (isinstance(f, str) and f in (omega.axes or ()))


def _of_counts(name: str, omega: CountDistribution) -> Explanation:
    law = law_of(omega)
    terms = [(Weight(k), Weight(w)) for k, w in law.head().items()]
    rest: list[Weight] = [] if law.top in law.head() else [Term(DOTS)]
    paper, book = _chains(name, omega, None, Random("X").as_subject(), terms, rest)

    def given(style: Style) -> list[View]:
        return [view_of(omega, AS_TEXTBOOK.but(name=style.name if style.names_variable else None))]

    return Explanation(
        in_kets([Named("ω", omega)], paper, MOST_TERMS),
        Working(given, [("we have", book)], MOST_TERMS, taken=()),
        getattr(omega, name)(),
        omega.conditions,
    )


def _chains(
    name: str,
    omega: Any,
    f: Any,
    x: Random,
    terms: Sequence[tuple[Weight, Weight]],
    rest: list[Weight],
) -> list[list[Chain]]:
    """The paper's chains and the textbook's, from each value with its probability."""
    mean = shown(omega.expectation(f))
    square = variance = deviation = mean
    if name != "expectation":
        square, variance = shown(omega.moment(2, f)), shown(omega.variance(f))
    if name == "standard_deviation":
        deviation = shown(omega.standard_deviation(*[f] * (f is not None)))

    def numbers(raised: Callable[[Weight], Weight]) -> list[Inline]:
        return [Sum([*terms, *rest], lambda t: t if t in rest else Product([raised(t[0]), t[1]]))]

    def chains(subject: Inline, e: Callable[..., Inline], rule: Callable[..., Any]) -> list[Chain]:
        var, two = applied(upright("Var"), subject), Weight(2)
        shortcut = Formula(e(subject, _SQUARED), _MINUS, e(subject), _SQUARED), "shortcut formula"
        squares = numbers(lambda value: Power(value, two))
        difference = Formula(square, _MINUS, Power(mean, two))
        return [
            Chain(e(subject), [(rule(), "by definition")], numbers(lambda value: value), mean),
            Chain(e(subject, _SQUARED), [(rule(_SQUARED), "by definition")], squares, square),
            Chain(var, [shortcut], [difference], variance),
            Chain(applied(formula("σ"), subject), [(_root(var), "by definition")], [], deviation),
        ][: {"expectation": 1, "variance": 3}.get(name, 4)]

    def paper_rule(*power: Tex) -> Inline:
        return Formula(formula(f"Σ_x ω(x) · {'x' if f is None else 'f(x)'}"), *power)

    def textbook_rule(*power: Tex) -> Inline:
        value = listed(x.letters) if f is None else applied(F, *x.letters)
        return summed(x.letters, Formula(value, *power, BESIDE, applied(P, x.some)))

    def validity(*parts: Inline) -> Inline:
        return applied(Formula(upright("E"), formula("_ω")), Formula(*parts))

    return [
        chains(Tex("x" if f is None else "f"), validity, paper_rule),
        chains(x.name if f is None else Renamed(applied(F, x.name)), expected, textbook_rule),
    ]
