"""``sympy.log``, ``sympy.sqrt`` and ``sympy.Abs`` of an unknown number.

sympy first turns an argument into an expression of its own, and then asks that expression for the
function's value. An expression that it does not ask could end up anywhere, and rules out a proof.
"""

from __future__ import annotations

import inspect
from itertools import islice
from traceback import walk_stack
from typing import TYPE_CHECKING, Any

import sympy
from sympy.sets.setexpr import SetExpr  # the one class that sympy.log asks for its logarithm

if TYPE_CHECKING:
    from exactprob.prover.abstract.scalars import UnknownNumber

NO_LAWS = "it hands an unknown to a function of sympy other than log, sqrt and Abs"
_CALLERS = 5  # from here up to the function that sympy is applying


class Argument(SetExpr):  # type: ignore[misc]
    """An unknown number on its way into a function of sympy."""

    _number: UnknownNumber

    def _asked(self) -> UnknownNumber:
        self._number.run.unasked.discard(self)
        return self._number

    def _eval_func(self, function: Any) -> UnknownNumber:
        if function is not sympy.log:
            self._number.run.stop(NO_LAWS)
        return self._asked().log()

    def _eval_power(self, exponent: sympy.Expr) -> UnknownNumber:
        return self._asked() ** exponent  # type: ignore[no-any-return]

    def _eval_Abs(self) -> UnknownNumber:
        return abs(self._asked())


def sympified(number: UnknownNumber) -> Argument | UnknownNumber:
    """What sympy gets for a number. Its functions also convert their result, which stays itself."""
    callers = (frame for frame, _ in islice(walk_stack(inspect.currentframe()), _CALLERS))
    if any(f.f_code.co_name == "_new_" and f.f_locals.get("result") is number for f in callers):
        return number
    argument: Argument = Argument(sympy.Dummy())
    argument._number = number
    number.run.unasked.add(argument)
    return argument
