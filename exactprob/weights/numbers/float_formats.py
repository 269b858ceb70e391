"""A rational of any size in the formats of a float, correctly rounded."""

from __future__ import annotations

import re

from flint import fmpq

from exactprob.weights.limits import digits_in, limits
from exactprob.weights.numbers.integers import Scalar

_SPEC = re.compile(
    r"""(?:(?P<fill>.)?(?P<align>[<>=^]))? (?P<sign>[-+ ]?) (?P<z>z?) (?P<point>\#?) (?P<zeros>0?)
    (?P<width>[0-9]*) (?P<group>[,_]?) (?:\.(?P<precision>[0-9]+))? (?P<kind>[eEfFgG%]?)""",
    re.VERBOSE | re.DOTALL,
)


def formatted(value: fmpq, spec: str, text: str) -> str:
    """``format(value, spec)``. Where no digits are asked for, the ``text`` is laid out.

    >>> formatted(fmpq(1, 3), ".1%", "1/3"), formatted(fmpq(1, 3), ">5", "1/3")
    ('33.3%', '  1/3')
    """
    form = _SPEC.fullmatch(spec)
    if form is None:
        whole = value.q == 1 and spec[-1] in "bdoxX"
        return format(int(value.p) if whole else int(value.p) / int(value.q), spec)
    if form["kind"] or form["precision"]:
        text = _digits(abs(value), form["kind"], int(form["precision"] or 6), bool(form["point"]))
    negative = value < 0 and not (form["z"] and not text.strip("0.%"))
    return _laid_out("-" if negative else form["sign"].strip("-"), text.lstrip("-"), form)


def _digits(size: Scalar, kind: str, precision: int, point: bool) -> str:
    limits.check("digits", precision, "this format")
    if kind in ("f", "F", "%"):
        return _fixed(size * 100 if kind == "%" else size, precision, point) + "%" * (kind == "%")
    figures = precision + 1 if kind in ("e", "E") else max(precision, 1)
    exponent, suffix = _exponent(size, figures), ""
    if kind not in ("e", "E") and -4 <= exponent < figures - (not kind):
        text = _fixed(size, figures - 1 - exponent, point)
    else:
        text = _fixed(size / fmpq(10) ** exponent, figures - 1, point)
        suffix = f"{'E' if kind.isupper() else 'e'}{exponent:+03}"
    if kind not in ("e", "E") and not point and "." in text:
        text = text.rstrip("0").rstrip(".")
    return text + (suffix or ".0" * (not kind and "." not in text))


def _fixed(size: Scalar, places: int, point: bool) -> str:
    digits = str((size * fmpq(10) ** places).round()).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits + "." * point


def _exponent(size: Scalar, figures: int) -> int:
    """The power of ten of the first digit, after rounding to so many figures."""
    if not size:
        return 0
    exponent = digits_in(size.p.bit_length() - size.q.bit_length()) - 2
    while (size * fmpq(10) ** (figures - 1 - exponent)).round() >= fmpq(10) ** figures:
        exponent += 1
    return exponent


def _laid_out(sign: str, text: str, form: re.Match[str]) -> str:
    fill = form["fill"] or form["zeros"] or " "
    align = form["align"] or ("=" if form["zeros"] else ">")
    width = int(form["width"] or 0)
    if form["group"]:
        rest = text.lstrip("0123456789")
        whole = text.removesuffix(rest)
        if (fill, align) == ("0", "="):  # the padding is grouped too
            whole = whole.zfill(3 * (width - len(sign + rest)) // 4 + 1)
        groups = [whole[max(end - 3, 0) : end] for end in range(len(whole), 0, -3)]
        text = form["group"].join(reversed(groups)) + rest
    if align == "=":
        return sign + text.rjust(width - len(sign), fill)
    return format(sign + text, f"{fill}{align}{width or ''}")
