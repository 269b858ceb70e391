"""Operators and methods that other libraries have and we lack. Each answers with our spelling."""

from __future__ import annotations

from typing import Any, NoReturn

from exactprob.errors import UsageError


def refusal(message: str) -> object:
    """A method that raises a UsageError with the message. To a type checker it is not callable."""

    def refuse(*_: Any) -> NoReturn:
        raise UsageError(message)

    return refuse


_SPELLINGS = {
    "pearl_channel_update": "ml(data, e, prior). For Pearl's rule write al(data, e, prior)",
    "jeffrey_channel_update": "bl(data, e, prior)",
    "convolution": "convolve(a, b)",
    "given": "omega | p, with a set, a function or a Predicate for p",
    "disintegrate": "disintegrate(tau)",
    "pmf": "omega[k]",
    "var": "omega.variance()",
    "mean": "omega.expectation()",
}
_OF_DISTRIBUTIONS = (
    "flrn(phi).{}. + and * act on weights: for a sum of random numbers write convolve(a, b), "
    "and for a multiple a.map(f)"
)


def missing_attribute(value: object, name: str, of_distributions: bool) -> AttributeError:
    """The error for a name that a multiset lacks."""
    kind = type(value).__name__
    ours = _OF_DISTRIBUTIONS.format(name) if of_distributions else _SPELLINGS.get(name)
    if ours is None:
        return AttributeError(f"{kind!r} object has no attribute {name!r}", name=name, obj=value)
    return AttributeError(f"a {kind} has no .{name}: write {ours}")
