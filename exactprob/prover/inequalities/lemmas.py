"""The lemmas that the search applies, in the order in which it tries them."""

from __future__ import annotations

from exactprob.prover.inequalities import assumed, logarithms, order, reductions, squares
from exactprob.prover.inequalities.gaps import Lemma

TABLE = (
    Lemma("the signs of the factors", reductions.factors),
    Lemma("a sum of terms ≥ 0", reductions.unrelated_parts),
    Lemma("a known equation", assumed.replacements),
    Lemma("a known inequality", assumed.known_bounds),
    Lemma("the logarithm increases", reductions.through_logarithms),
    Lemma("log t ≤ t − 1", logarithms.tangents),
    Lemma("an indicator is at most 1", order.indicators),
    Lemma("|d| is d if d ≥ 0", reductions.one_sign),
    Lemma("the square increases", reductions.squared),
    Lemma("|d| is d or −d", reductions.both_signs),
    Lemma("a sum of terms ≥ 0", reductions.pointwise),
    Lemma("a term is at most its sum", order.terms_of_sums),
    Lemma("an event that is certain", reductions.certain_events),
    Lemma("the cases zero and not zero", reductions.zero_or_not),
    Lemma("d ≤ |d|", order.below_absolute),
    Lemma("a probability is at most 1", order.probabilities, "probability_is_at_most_one"),
    Lemma("the bound on an event", order.events, "event_bound"),
    Lemma("the triangle inequality", order.triangle, "triangle_inequality"),
    Lemma("the log-sum inequality", logarithms.log_sums, "log_sum_inequality"),
    Lemma("the inequality of the means", squares.means, "inequality_of_the_means"),
    Lemma("Cauchy–Schwarz", squares.squares_of_sums, "cauchy_schwarz"),
    Lemma("Jensen's inequality for the square", squares.sums_of_squares, "jensen_for_the_square"),
    Lemma("a sum of terms ≥ 0", reductions.partly_pointwise),
)
