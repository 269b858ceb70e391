"""``explain``: run an operation, and lay out its operands for ``workings``."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable
from dataclasses import fields
from functools import singledispatch
from typing import Any

from exactprob.core import internal
from exactprob.core.channels import NO_ROW, Kernel, as_state, data_on, prior_on
from exactprob.core.multisets import Multiset, as_data, as_distribution
from exactprob.core.predicates import Predicate, evidence
from exactprob.display.style import PLAIN, Style
from exactprob.errors import UsageError, did_you_mean
from exactprob.learning.learners import al, bl, flrn, ml
from exactprob.progress import waiting
from exactprob.reports import moments, systems, textbook, workings
from exactprob.reports.explanation import Explanation, with_options
from exactprob.reports.workings import Chain, Named, formula, in_kets


@waiting("working")
def explain(operation: str | Callable[..., object], *operands: object, **named: Any) -> Explanation:
    """The definition, the numbers put in, the values on the way, the result and its conditions.

    The operation is ``al``, ``ml``, ``bl`` or ``flrn``; a method such as ``omega.condition``,
    ``omega.variance``, ``e.dagger``, ``e.stationary``, ``e.hitting`` or ``net.query``; or its name
    or sign, such as ``">>"``. The options of ``.latex()``, such as ``notation``, may follow.

    >>> explain(flrn, "9|H> + 3|T>")
    Given
    φ = 9|H> + 3|T>
    we have, with the equation numbers of Bart Jacobs, “Learning along a Channel”,
    ℓ(φ)
      = Σ_x φ(x) / Σ_y φ(y) |x>    [by (2)]
      = 9/(9 + 3)|H> + 3/(9 + 3)|T>
      = 9/12|H> + 3/12|T>
      = 3/4|H> + 1/4|T>
    """
    if inspect.ismethod(operation):
        operands = operation.__self__, *operands
    name = operation if isinstance(operation, str) else getattr(operation, "__name__", "")
    ours = isinstance(operation, str) or getattr(operator, name, None) is operation
    ours = ours or str(getattr(operation, "__module__", "")).startswith("exactprob.")
    work = next((f for f, names in _NAMES.items() if ours and name in names.split()), None)
    if work is None:
        known = [names.split()[0] for names in _NAMES.values()]
        raise UsageError(
            f"explain takes an operation and then its operands, as in explain(ml, data, e) or "
            f"explain(omega.variance), not {name or repr(operation):.80}: use {', '.join(known)}."
            f"{did_you_mean(name, known)}"
        )
    options = {f.name: named.pop(f.name) for f in fields(Style) if f.name in named}
    PLAIN.but(**options)
    try:
        inspect.signature(work).bind(*operands, **named)
    except TypeError as error:
        wanted = ", ".join(inspect.signature(work).parameters)
        hint = "".join(did_you_mean(key, [f.name for f in fields(Style)]) for key in named)
        raise UsageError(f"explain({name}, ...) takes {wanted}: {error}.{hint}") from None
    return with_options(work(*operands, **named), options)


def _called(name: str, reason: str, chains: list[Chain], definition: str) -> list[Chain]:
    """Chains whose last one starts from a name that it defines."""
    *before, last = chains
    definitions = [(definition, reason), *last.definitions]
    return [*before, last._replace(left=formula(name), definitions=definitions)]


def _learner(learner: Callable[..., Any]) -> Callable[..., Explanation]:
    def work(psi: Any, e: Kernel, prior: Any = None) -> Explanation:
        psi = as_data(psi)
        result = learner(psi, e, prior)
        data, channel = Named("ψ", data_on(e, psi)), Named("e", e)
        omega = Named("υ" if prior is None else "ω", prior_on(e, prior))
        if learner is bl:
            chains = workings.backtracking(channel, omega, data, result)
            definition, number = f"e†_{omega.name} ≫ ℓ(ψ)", 15
            p = Named("e†", e.dagger(omega.value))
        else:
            additive = learner is al
            p = Named("e ≪ ψ", e << data.value) if additive else Named("e ⋘ ψ", e**data.value)
            first = (workings.pulling if additive else workings.likelihood)(channel, data, p.value)
            chains = [first, *workings.conditioning(omega, p, result)]
            definition, number = f"{omega.name}|_{{{p.name}}}", 7 if additive else 11
        name = f"{learner.__name__}(ψ, e{'' if prior is None else ', ω'})"
        chains = _called(name, f"by ({number})", chains, definition)
        state = _on_domain(e, omega.value, prior).value
        book = textbook.learner(learner.__name__, data.value, e, state, p.value, result)
        return Explanation(in_kets([data, channel, omega], chains), book, result, result.conditions)

    return work


def _flrn(phi: Any, prior: Any = None) -> Explanation:
    if isinstance(phi, Kernel):
        raise UsageError("a table is learned row by row: explain one, as in explain(flrn, c(x))")
    data = as_data(phi)
    if prior is not None:
        return _condition(as_distribution(prior), data)
    result, given = flrn(data), Named("φ", data)
    paper = in_kets([given], [workings.learning(given, result)])
    return Explanation(paper, textbook.learning(data, result), result, result.conditions)


def _evidence(omega: Any, p: Any) -> tuple[Named, Named]:
    state = omega if isinstance(omega, Multiset) else as_distribution(omega)
    predicate = internal.make_kets(
        Predicate, state.outcomes, *evidence(p, state.outcomes, internal.weights(state))
    )
    return Named("ω", state), Named("p", predicate)


def _condition(omega: Any, p: Any) -> Explanation:
    state, predicate = given = _evidence(omega, p)
    result = state.value | predicate.value
    paper = in_kets(given, workings.conditioning(*given, result))
    book = textbook.conditioning(state.value, predicate.value, result)
    return Explanation(paper, book, result, result.conditions)


def _validity(omega: Any, p: Any) -> Explanation:
    state, predicate = given = _evidence(omega, p)
    result, assumed = state.value.validity(predicate.value), (state.value & predicate.value)
    chain = workings.validity(*given)
    book = textbook.validity(state.value, predicate.value, chain.value)
    return Explanation(in_kets(given, [chain]), book, result, assumed.conditions)


def _channel(e: Any) -> Named:
    if not isinstance(e, Kernel):
        raise UsageError(f"the channel goes first, as in explain('>>', e, omega), not {e!r:.80}")
    return Named("e", e)


def _on_domain(e: Kernel, omega: Multiset, given: object = None) -> Named:
    """A state on a channel's domain, which takes the axes of what was given if it has none."""
    weights = internal.weights_on(omega, e.domain, NO_ROW)
    axes = (given if isinstance(given, Multiset) else omega).axes
    space = e.domain.named(axes) if axes and not e.domain.axes else e.domain
    return Named("ω", internal.make_kets(type(omega), space, weights, internal.conditions(omega)))


def _push(e: Any, omega: Any) -> Explanation:
    channel = _channel(e)
    if isinstance(omega, Kernel):
        raise UsageError(
            "a composite is pushed row by row: explain one, as in explain(d.push, c(x))"
        )
    state = _on_domain(e, omega if isinstance(omega, Multiset) else as_state(omega))
    result = e >> state.value
    chains = [workings.pushing(channel, state, result)]
    book = textbook.pushing(e, state.value, result)
    return Explanation(in_kets([channel, state], chains), book, result, result.conditions)


def _pull(e: Any, q: Any) -> Explanation:
    channel, result = _channel(e), e.pull(q)
    columns = internal.columns(e)
    predicate = Named("q", internal.make_kets(Predicate, columns, *evidence(q, columns)))
    chains = [workings.pulling(channel, predicate, result)]
    book = textbook.pulling(e, predicate.value, result)
    return Explanation(in_kets([channel, predicate], chains), book, result, result.conditions)


def _likelihood(e: Any, psi: Any) -> Explanation:
    channel, data = _channel(e), Named("ψ", data_on(e, psi))
    result = e**data.value
    chains = [workings.likelihood(channel, data, result)]
    book = textbook.likelihood(e, data.value, result)
    return Explanation(in_kets([channel, data], chains), book, result, result.conditions)


def _dagger(e: Any, omega: Any, at: Any = ...) -> Explanation:
    channel, state = _channel(e), _on_domain(e, as_distribution(omega))
    dagger = e.dagger(state.value)
    result = dagger if at is ... else dagger[at]
    columns = internal.columns(e)
    observed = range(len(columns)) if at is ... else [columns.position(at)]
    chains = workings.inverting(channel, state, dagger, observed)
    book = textbook.inverting(e, state.value, dagger, observed)
    return Explanation(in_kets([channel, state], chains), book, result, result.conditions)


@singledispatch
def explain_query(net: object, target: Any, given: Any) -> Explanation:
    """A query, or with the target ``...`` the evidence's probability. Networks register here."""
    raise UsageError(
        f"an exact network goes first, as in explain(net.query, 'ill', given), not {net!r:.80}"
    )


def _query(net: Any, target: Any, given: Any = None) -> Explanation:
    return explain_query(net, target, given)


def _probability(net: Any, given: Any) -> Explanation:
    return explain_query(net, ..., given)


_NAMES: dict[Callable[..., Explanation], str] = {
    _learner(al): "al",
    _learner(ml): "ml",
    _learner(bl): "bl",
    _flrn: "flrn ℓ",
    _condition: "condition conditioning | or_ __or__",
    _validity: "validity ⊨ |=",
    _push: "push >> ≫ rshift __rshift__",
    _pull: "pull << ≪ lshift __lshift__",
    _likelihood: "likelihood ** <<< ⋘ pow __pow__",
    _dagger: "dagger † bayes Bayes",
    moments.statistic("expectation"): "expectation mean expected_value E",
    moments.statistic("variance"): "variance var Var",
    moments.statistic("standard_deviation"): "standard_deviation std sd",
    _query: "query",
    _probability: "probability",
    systems.stationary: "stationary stationary_distribution",
    systems.hitting: "hitting hitting_probability",
    systems.absorption_time: "absorption_time",
}
