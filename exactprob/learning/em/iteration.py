"""Expectation-maximisation: repeat the step, exactly or in balls."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from functools import singledispatch
from typing import Any, cast

from exactprob.core.channels import Kernel
from exactprob.core.reading import Reader
from exactprob.errors import UsageError
from exactprob.learning.em.approximations import Approximate, Inexact, refuse
from exactprob.learning.em.convergence import Course
from exactprob.learning.em.fits import Fit, Step
from exactprob.learning.em.likelihoods import log_likelihood_ball
from exactprob.learning.em.models import Model, Parameters
from exactprob.progress import progress, waiting
from exactprob.weights.balls.digits import Ball
from exactprob.weights.balls.exact_or_enclosed import Enclosing, Exact
from exactprob.weights.conditions.ledger import Ledger
from exactprob.weights.limits import limits
from exactprob.weights.numbers.integers import Scalar
from exactprob.weights.numbers.literals import whole_number

_SPARE_BITS = 64


def em(
    data: object,
    channel: object,
    prior: object = None,
    steps: int | None = 1,
    fixed_prior: bool | Iterable[str] = False,
    digits: int | None = None,
    *,
    pseudo_counts: object = 0,
    missing: object = None,
    max_steps: int = 5000,
) -> Fit:
    """Fit a channel and a prior, a tuple of channels and a prior, or a network, to data.

    ``data`` is a Multiset of observations, or a list of Multisets that each come from one hidden
    draw. For a network it has named axes, and ``missing`` stands for a value not observed.
    With ``digits``, the steps are taken in ball arithmetic, and every printed digit is right.
    ``steps=None`` then runs until the parameters stop changing, or for ``max_steps``.

    >>> from exactprob import Channel
    >>> coins = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    >>> em("9|H> + 1|T>", coins).prior
    53/99|0> + 46/99|1>
    >>> runs = [{"H": h, "T": 10 - h} for h in (5, 9, 8, 4, 7)]
    >>> em(runs, coins, steps=10, fixed_prior=True, digits=6).channel
    0 -> ≈0.796744|H> + ≈0.203256|T>
    1 -> ≈0.519659|H> + ≈0.480341|T>
    """
    plain = fixed_prior is False and digits is None and missing is None
    plain &= isinstance(channel, Kernel) and type(pseudo_counts) is int and not pseudo_counts
    if plain and (other := unlisted_fit(cast(Kernel, channel).domain, data, channel, prior, steps)):
        return cast(Fit, other)
    steps = None if steps is None else whole_number(steps, "steps")
    digits = None if digits is None else whole_number(digits, "digits")
    if steps is None and digits is None:
        raise UsageError("exact steps grow without end: to run until convergence, pass digits=10")
    most = whole_number(max_steps, "max_steps") if steps is None else steps
    with waiting("EM"):
        model, extra = prepared(data, channel, prior, fixed_prior, pseudo_counts, missing)
        _check_history(model, steps or 1, 0)
        if digits is None:
            taken, settled = _exactly(model, extra, most), False
        else:
            taken, settled = _enclosed(model, extra, most, digits, steps is None)
    options = {"fixed_prior": fixed_prior, "pseudo_counts": pseudo_counts, "missing": missing}
    fit = Fit(taken, options | {"digits": digits}, settled if steps is None else None)
    for note in fit.notes:
        warnings.warn(note, stacklevel=2)
    return fit


@singledispatch
def unlisted_fit(classes: object, data: object, channel: Any, prior: object, steps: Any) -> Any:
    """What stands for the fit on a set whose outcomes cannot be listed. The prover has one."""
    return None


def _check_history(model: Model, steps: int, digits: int) -> None:
    """Every step is kept, with two bounds for each entry."""
    count, what, remedy = 2 * steps * model.rows[-1].stop, "keeping every step", "Take fewer steps"
    limits.check("entries", count, what, remedy)
    limits.check("total_digits", count * digits, what, remedy)


@singledispatch
def model_for(start: object, data: object, prior: object, fixed: Any, missing: object) -> Model:
    """The model that ``em`` fits from a start. Packages above this one register their types."""
    from exactprob.learning.em.mixtures import Mixture

    if missing is not None or fixed not in (True, False):
        raise UsageError("missing= and names in fixed_prior= are for a Network: make one first")
    return Mixture(data, start, prior, fixed)


def prepared(
    data: Any, channel: Any, prior: Any, fixed_prior: Any, pseudo_counts: Any, missing: Any
) -> tuple[Model, Scalar]:
    """The model for the arguments of ``em``, and the pseudo-count."""
    for start in (prior, *(channel if isinstance(channel, (tuple, list)) else [channel])):
        if isinstance(start, Inexact):
            refuse()
    model = model_for(channel, data, prior, fixed_prior, missing)
    if not model.pieces:
        raise UsageError("there are no data to fit: give some observations")
    reader = Reader(model.conditions, model.conditions.symbols.values())
    extra = reader.nonnegative(pseudo_counts, "the pseudo-count")
    model.conditions = reader.ledger.close()
    model.notes += [] if extra else model.unused_rows()
    return model, extra


def _exactly(model: Model, extra: Scalar, steps: int) -> list[Step]:
    parameters, conditions = model.flattened(model.start), model.conditions
    taken = [Step(model, parameters, conditions)]
    for k in progress(range(1, steps + 1), "EM"):
        # The first step's polynomials are as sparse as the user's, and are checked as they grow.
        symbols = len(conditions.symbols) if k > 1 else 0
        fewer = f"take at most {k - 1} step{'s' * (k > 2)}, or " * (k > 1)
        numbers = "put in numbers for the symbols and " * bool(conditions.symbols)
        remedy = f"Instead {fewer}{numbers}pass digits=30 for guaranteed decimals"
        model.next_size(parameters).check(symbols, len(parameters), f"exact step {k} of EM", remedy)
        exact = Exact(Ledger(conditions))
        _, counts = model.expectation(parameters, exact)
        parameters = model.maximisation(parameters, counts, extra, exact)
        conditions = exact.ledger.close()
        taken.append(Step(model, parameters, conditions))
    return taken


def _enclosed(
    model: Model, extra: Scalar, most: int, digits: int, settle: bool
) -> tuple[list[Step], bool]:
    """The steps in balls, and whether they settled. Balls widen: it may take several tries."""
    from exactprob.weights.balls.orbits import MOST_COORDINATES

    if model.conditions.symbols:
        names = ", ".join(model.conditions.symbols)
        raise UsageError(f"digits= needs numbers: give values for {names} with .subs(...) first")
    spare = 4 * _SPARE_BITS + 8 * min(most, 128)  # up to about a thousand bits cost little
    plain = sum(map(len, model.free_rows())) > MOST_COORDINATES  # then no Jacobian is taken
    reach = 0.0  # the most steps that a bit has lasted
    while True:
        balls = Enclosing(digits, spare)
        taken, settled = _attempt(model, extra, most, digits, balls, settle, plain)
        if settled or len(taken) > most:
            return taken, settled
        # Where more bits go no further, a tiny weight needs the digits that plain balls keep.
        reach = max(reach, len(taken) / spare)
        plain |= len(taken) / spare < reach / 2
        growth = 1.1 * (most + 1) / max(len(taken), 1)  # if the loss is the same in each step
        trusted = max(len(taken), 20) if plain and not settle else 3
        spare = int(spare * min(growth, trusted)) + _SPARE_BITS


def _attempt(
    model: Model, extra: Scalar, most: int, digits: int, balls: Enclosing, settle: bool, plain: bool
) -> tuple[list[Step], bool]:
    """The steps as far as the balls stay narrow enough, and whether they settled."""
    from exactprob.weights.balls.orbits import Orbit

    def step(parameters: Parameters) -> Parameters:
        probabilities, counts = model.expectation(parameters, balls)
        likelihood = log_likelihood_ball(model, probabilities, balls)
        return [likelihood, *model.maximisation(parameters, counts, extra, balls)]

    def record(likelihood: Ball, parameters: Parameters, times: int = 1) -> bool:
        bounds = list(map(balls.bounds, [likelihood, *parameters]))
        numbers = [Approximate(*pair, digits) for pair in bounds if pair is not None]
        if len(numbers) < len(bounds) or (settle and not all(map(balls.is_sharp, parameters))):
            return False
        _check_history(model, len(taken) + times, digits)
        taken.extend([Step(model, numbers[1:], model.conditions, numbers[0])] * times)
        return True

    taken: list[Step] = []
    start, free = model.flattened(model.start), [i for row in model.free_rows() for i in row]
    with balls.working():
        parameters, course = list(map(balls.number, start)), Course(balls, digits)
    orbit = Orbit(step, [] if plain else free, most, balls, may_rest=not settle)
    for k in progress(range(most + 1), f"EM at {balls.bits:,} bits"):
        # Step by step, so that other threads have their turn.
        with balls.working(parameters[i] for i in free):
            likelihood, *following = orbit.image(parameters)
            if orbit.rests:
                record(likelihood, following, most + 1 - k)
            if orbit.rests or not record(likelihood, parameters):
                break
            if settle and course.settles_with(likelihood, parameters):
                return taken, True
            parameters = following
    return taken, False
