"""The parts of polynomials and lotteries, for saving them. Nothing here is for users."""

from __future__ import annotations

from exactprob.poly.functors.polynomials import Polynomial
from exactprob.poly.functors.shapes import Shape
from exactprob.poly.functors.stacks import Stack
from exactprob.poly.monads.lotteries import Lottery
from exactprob.weights.linear.tickets import Tickets


def stack_of(p: Polynomial) -> Stack:
    """The shapes of the ◁ factors."""
    return p._stack


def make_polynomial(shape: Shape) -> Polynomial:
    """The polynomial with one factor, which is not checked."""
    return Polynomial._of(shape)


def tickets_of(lottery: Lottery) -> Tickets:
    """The weights by ticket."""
    return lottery._tickets


def make_lottery(tickets: Tickets) -> Lottery:
    """The lottery with these weights, which are not checked."""
    return Lottery._of(tickets)
