"""The options that say how a value is shown."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from exactprob.errors import UsageError, did_you_mean
from exactprob.weights.numbers.literals import is_natural

EXACT, DECIMAL, BOTH = FORMS = ("exact", "decimal", "both")
PAPER, TEXTBOOK = NOTATIONS = ("paper", "textbook")
_NARROWEST = 15
_NO_OPTIONS = ("form_given", "terminating")
# A line in ems and a height in lines: beamer's 4:3 frame, and a column of article at 10 to 12 pt.
_ROOMS = {"page": (32.5, None), "slide": (27.5, 14), "column": (19.5, 32)}


@dataclass(frozen=True)
class Style:
    """The keyword options of ``.latex()``, ``.plot()`` and ``Report.add``.

    ``form`` is exact, decimal or both, and ``places`` alone asks for decimal. ``denominator`` is
    a common denominator, or True for the least one. ``labels`` gives LaTeX for chosen labels and
    symbols, and ``name`` for the value. ``width`` is that of a line, in ems; the default suits
    LaTeX's article class at 10, 11 and 12 points. ``most`` bounds the terms and rows shown.
    ``height`` is the most lines that a picture or a part of a table may take, and ``fit`` sets
    both for a page, a slide or a column.
    ``notation`` is the paper's, with kets, or a textbook's, with tables and P(...).
    """

    form: str = EXACT
    places: int = 4
    denominator: int | bool = False
    labels: Mapping[Any, str] = field(default_factory=dict)
    name: str | None = None
    table: bool = False
    conditions: bool = False
    width: float = 32.5
    height: float | None = None
    fit: str = "page"
    most: int | None = None
    notation: str = PAPER
    form_given: bool = False  # no option: whether ``form`` was asked for, or is the default
    terminating: bool = False  # no option: whether exact numbers are decimals where they can be

    @property
    def names_variable(self) -> bool:
        """Whether the name is a random variable's: in textbook notation, a capital other than P."""
        return self.is_textbook and bool(re.fullmatch("[A-OQ-Z]", self.name or ""))

    @property
    def is_textbook(self) -> bool:
        """Whether tables and P(...) stand in place of kets and the paper's signs."""
        return self.notation == TEXTBOOK

    def but(self, **options: Any) -> Style:
        """This style with the options that a user gave, which are checked."""
        known = [option.name for option in fields(self) if option.name not in _NO_OPTIONS]
        for option, value in options.items():
            if option not in known:
                hint = did_you_mean(option, known)
                raise UsageError(f"there is no option {option}: use {', '.join(known)}.{hint}")
            wanted, test = _CHECKS.get(option, ("", lambda _: True))
            if not test(value):
                raise UsageError(f"{option} must be {wanted}, not {value!r:.80}")
        if "form" in options:
            options["form_given"] = True
        if "places" in options and self.form == EXACT:
            options.setdefault("form", DECIMAL)
        elif options.get("denominator") and "places" not in options and self.form == DECIMAL:
            options.setdefault("form", EXACT)
        if "fit" in options:
            width, height = _ROOMS[options["fit"]]
            options = {"width": width, "height": height} | options
        return replace(self, **options)

    def within(self, width: float) -> Style:
        """This style for a part of the line."""
        return replace(self, width=width)


_CHECKS: dict[str, tuple[str, Any]] = {
    "form": ("'exact', 'decimal' or 'both'", lambda form: form in FORMS),
    "places": ("a whole number from 0", is_natural),
    "denominator": ("True or a whole number from 1", lambda n: isinstance(n, int) and n >= 0),
    "labels": (
        r"a dict from labels to LaTeX, such as {'N': r'H^\perp'}",
        lambda d: isinstance(d, Mapping) and all(isinstance(tex, str) for tex in d.values()),
    ),
    "name": (r"LaTeX such as r'\omega'", lambda name: name is None or isinstance(name, str)),
    "width": (
        f"a number of ems from {_NARROWEST}",
        lambda w: isinstance(w, (int, float)) and w >= _NARROWEST,
    ),
    "height": (
        "None or a number of lines from 6",
        lambda h: h is None or (isinstance(h, (int, float)) and 6 <= h <= 1000),
    ),
    "fit": ("'page', 'slide' or 'column'", lambda fit: fit in list(_ROOMS)),
    "most": ("None or a whole number from 2", lambda n: n is None or (type(n) is int and n > 1)),
    "notation": ("'paper' or 'textbook'", lambda notation: notation in NOTATIONS),
}

PLAIN = Style()
BOUNDED = Style(most=100)  # at the prompt and in a notebook
