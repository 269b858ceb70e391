"""Closed forms beside hand-written ``sympy.field`` code and Lea, conversion included."""

from sympy import Rational
from sympy.core.cache import clear_cache
from sympy.polys.polyerrors import HeuristicGCDFailed

from benchmarks import closed_forms
from benchmarks.timing import OutOfTime, best, check, deadline, duration, figure, once, row, table
from exactprob.weights import caches

PATIENCE = 5  # seconds for a peer, or 110 times our own time if that is more


def forget():
    """No repeat may profit from an expression that an earlier one built."""
    clear_cache()
    caches.clear()


def agree(rng, ours, theirs):
    """Equal at a random rational point."""
    symbols = sorted({s for w in ours for s in w.free_symbols}, key=str)
    point = {s: Rational(rng.randint(1, 96), 97) for s in symbols}
    return [w.xreplace(point) for w in ours] == [w.xreplace(point) for w in theirs]


def compare(rng, case):
    answer = case.ours()
    own, cells = best(case.ours, before=forget), []
    allowed = max(PATIENCE, 110 * own)
    for name in "field", "lea":
        forget()
        try:
            with deadline(allowed):
                first, theirs = once(getattr(case, name))
        except OutOfTime:
            cells.append(f"over {figure(allowed / own)}")
            continue
        except HeuristicGCDFailed:
            cells.append("crashes")
            continue
        check(agree(rng, answer, theirs), f"{name} on {case.name}")
        cells.append(figure(best(getattr(case, name), first, before=forget) / own))
    row(case.name, duration(own), *cells)


def run(rng, options):
    table("Closed forms: times faster", ["workload", "exactprob", "sympy.field", "Lea"])
    for case in closed_forms.cases(rng):
        compare(rng, case)
