"""Long draws from two colours, against a hand-written loop over Python's integers."""

from fractions import Fraction
from math import comb

from benchmarks.timing import best, check, duration, figure, once, row, table
from exactprob import Multiset, binomial, hypergeometric


class Binomial:
    name, n, cut = "binomial(100000, 3/10)", 100_000, 30_000

    def whole(self):
        return 10**self.n

    def term(self, k):
        return comb(self.n, k) * 3**k * 7 ** (self.n - k)

    def ratio(self, k):
        return 3 * (self.n - k), 7 * (k + 1)

    def ours(self):
        def draw():
            return binomial(self.n, "3/10")

        return {
            "entry": lambda: draw()[self.cut],
            "cdf": lambda: draw().cdf(self.cut),
            "tail event": lambda: draw().validity(lambda k: k > self.cut),
            "variance": lambda: draw().variance(),
            "median": lambda: draw().median(),
        }


class Hypergeometric:
    name, n, cut = "20,000 from 2,000,000", 20_000, 6_000
    red, blue = 600_000, 1_400_000

    def whole(self):
        return comb(self.red + self.blue, self.n)

    def term(self, k):
        return comb(self.red, k) * comb(self.blue, self.n - k)

    def ratio(self, k):
        return (self.red - k) * (self.n - k), (k + 1) * (self.blue - self.n + k + 1)

    def ours(self):
        def draw():
            return hypergeometric({"R": self.red, "B": self.blue}, self.n)

        return {
            "entry": lambda: draw()[Multiset({"R": self.cut, "B": self.n - self.cut})],
            "cdf": lambda: draw().map(lambda d: d["R"]).cdf(self.cut),
            "tail event": lambda: draw().validity(lambda d: d["R"] > self.cut),
            "variance": lambda: draw().variance(lambda d: d["R"]),
            "median": lambda: draw().map(lambda d: d["R"]).median(),
        }


def by_hand(law):
    def terms(last):
        term = law.term(0)
        for k in range(last + 1):
            yield k, term
            above, below = law.ratio(k)
            term = term * above // below

    def cdf():
        return Fraction(sum(term for _, term in terms(law.cut)), law.whole())

    def variance():
        first, second, whole = 0, 0, law.whole()
        for k, term in terms(law.n):
            first, second = first + k * term, second + k * k * term
        return Fraction(second, whole) - Fraction(first, whole) ** 2

    def median():
        left = (law.whole() + 1) // 2
        return next(k for k, term in terms(law.n) if (left := left - term) <= 0)

    return {
        "entry": lambda: Fraction(law.term(law.cut), law.whole()),
        "cdf": cdf,
        "tail event": lambda: 1 - cdf(),
        "variance": variance,
        "median": median,
    }


def run(rng, options):
    table("Large tails", ["draw", "question", "exactprob", "integer loop", "ratio"])
    for law in Binomial(), Hypergeometric():
        loops = by_hand(law)
        for question, call in law.ours().items():
            (mine, found), (theirs, expected) = once(call), once(loops[question])
            check(Fraction(found.numerator, found.denominator) == expected, question)
            mine, theirs = best(call, mine), best(loops[question], theirs)
            row(law.name, question, duration(mine), duration(theirs), figure(mine / theirs))
