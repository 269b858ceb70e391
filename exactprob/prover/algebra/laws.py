"""The laws that the rules of the normal form apply, as a proof names them."""

from enum import Enum


class Law(Enum):
    """A reason for a step. A rule reports each use with ``Normaliser.apply``."""

    CANCELLING = "cancelling what is not zero"
    POINT_MASSES = "point masses"
    COLLECTING = "collecting like terms"
    DENOMINATORS = "a common denominator"
    LINEARITY = "linearity of Σ"
    EXCHANGE = "exchange of sums"
    TOTALS = "rows that total 1"
    LOGARITHMS = "the laws of logarithms"
    POWERS = "the laws of Π and powers"
    MULTINOMIAL = "the multinomial theorem"
    DRAW_SIZE = "the size of a draw"
    GENERATING = "a polynomial determines its coefficients"
    INDUCTION = "induction"
    FACTORING = "factoring"
    EXPANDING = "multiplying out"
    UNFOLDING = "the definitions"
    NORMAL_FORM = "rearranging"  # a whole formula and its normal form, after the steps to that
