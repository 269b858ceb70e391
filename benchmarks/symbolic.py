"""Closed forms beside ``sympy.field``, Lea and plain sympy, conversion included."""

from sympy import Integer, Rational
from sympy.core.cache import clear_cache
from sympy.polys.polyerrors import HeuristicGCDFailed

from benchmarks import closed_forms
from benchmarks.timing import (
    OutOfTime,
    best,
    check,
    deadline,
    duration,
    figure,
    geometric_mean,
    once,
    row,
    table,
)
from exactprob.weights import caches

COLUMNS = ["workload", "exactprob", "sympy.field", "Lea", "plain sympy"]
PATIENCE = 5  # seconds for a peer, or 110 times our own time if that is more


def forget():
    """No repeat may profit from an expression that an earlier one built."""
    clear_cache()
    caches.clear()


def agree(rng, ours, theirs):
    """Equal at a random rational point."""
    symbols = sorted({s for w in ours for s in w.free_symbols}, key=str)
    point = {s: Rational(rng.randint(1, 96), 97) for s in symbols}
    point |= {s: Integer(rng.randint(1, 5)) for s in symbols if s.name.startswith("n")}  # counts
    return [w.xreplace(point) for w in ours] == [w.xreplace(point) for w in theirs]


def compare(rng, case):
    """Print a row, and return the ratio to ``sympy.field`` if that finished."""
    answer = case.ours()
    own, cells, ratios = best(case.ours, before=forget), [], {}
    allowed = max(PATIENCE, 110 * own)
    for name in "field", "lea", "direct":
        if getattr(case, name, None) is None:
            cells.append("")
            continue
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
        ratios[name] = best(getattr(case, name), first, before=forget) / own
        cells.append(figure(ratios[name]))
    row(case.name, duration(own), *cells)
    return ratios.get("field")


def run(rng, options):
    table("Closed forms: times faster", COLUMNS)
    ratios = list(filter(None, [compare(rng, case) for case in closed_forms.cases(rng)]))
    row("geometric mean", "", figure(geometric_mean(ratios)), "", "")
