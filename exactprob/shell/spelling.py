"""The part of the dialect that Python cannot parse, respelled so that it can.

Strings and comments are left alone, and the fields of f-strings are code. The input may be
unfinished, which Python's tokenizer does not allow; before 3.12 it does not enter f-strings.
"""

from __future__ import annotations

import re

OPERATORS = "_exactprob_"  # the name under which dialect code finds the operators module
RESULTS = "_exactprob_results_"  # and the results module
LIKELIHOOD = "_likelihood_"  # e <<< ψ is parsed as e << _likelihood_ << ψ
SCRIPT_L = "_script_l_"  # Python itself would read ℓ as l

_SPELLINGS = {
    "<<<": f"<<{LIKELIHOOD}<<",
    "⋘": f"<<{LIKELIHOOD}<<",
    "≪": "<<",
    "≫": ">>",
    "⊗": "@",
    "ℓ": SCRIPT_L,
}
_TOKEN = re.compile(
    r"""\#[^\n]*
    | (?P<prefix>(?i:[rbuft]{0,2}))(?P<quote>'''|\"\"\"|'|")
    | (?P<whole>(?=\.?[0-9])[0-9_]*)(?:\.(?P<fraction>[0-9_]*))?(?:[eE](?P<exponent>[-+]?[0-9_]+))?
      (?P<suffix>\w*)
    | \w+ | <<< | .""",
    re.VERBOSE | re.DOTALL,
)
_TEXT = re.compile(r"\\N\{[\w -]*\}|\\[^{}]|\{\{|.", re.DOTALL)
_DOUBLE_DIGITS = 15


def respelled(source: str) -> str:
    """Python source for dialect source, line for line.

    >>> respelled("ℓ(e <<< ψ)  # ℓ")
    '_script_l_(e <<_likelihood_<< ψ)  # ℓ'
    """
    speller = _Speller(source)
    speller.code()
    return "".join(speller.written)


def as_typed(line: str) -> str:
    """A respelled line with ``<<<`` and ``ℓ`` put back, for a message."""
    return line.replace(_SPELLINGS["<<<"], "<<<").replace(SCRIPT_L, "ℓ")


class _Speller:
    def __init__(self, source: str) -> None:
        self._source, self._position = source, 0
        self.written: list[str] = []

    def _pass(self, read: str, written: str | None = None) -> None:
        self._position += len(read)
        self.written.append(written or read)

    def code(self, field: bool = False) -> None:
        """Copy code: all of it, or the expression in a field of an f-string."""
        depth = 0
        while token := _TOKEN.match(self._source, self._position):
            text = token[0]
            if field and not depth and text in (":", "}"):
                return
            depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
            self._pass(text, _SPELLINGS.get(text) or _long_decimal(token))
            if token["quote"]:
                self._string(token["quote"], bool(set(token["prefix"].lower()) & set("ft")))

    def _string(self, quote: str, formatted: bool) -> None:
        """Copy the rest of a string. A format specification is text with fields, too."""
        while piece := _TEXT.match(self._source, self._position):
            if self._source.startswith(quote, self._position):
                return self._pass(quote)
            self._pass(piece[0])
            if formatted and piece[0] == "{":
                self.code(field=True)
        return None


def _long_decimal(token: re.Match[str]) -> str | None:
    """A call for a decimal that a float would not keep, or None for any other token."""
    if token["suffix"] or (token["fraction"] is None and token["exponent"] is None):
        return None
    whole, fraction, exponent = (
        (token[part] or "").replace("_", "") for part in ("whole", "fraction", "exponent")
    )
    if len(whole + fraction) <= _DOUBLE_DIGITS and len(exponent.lstrip("+-")) <= 2:
        return None
    sign, places = "-" * exponent.startswith("-"), exponent.lstrip("+-0") or "0"
    digits = (whole + fraction).lstrip("0") or "0"
    return f"{OPERATORS}.decimal({digits}, {sign}{places} - {len(fraction)})"
