r"""The base class that gives a value LaTeX, notebook output and a place in a Report.

Derive from ``Displayable`` and write ``_view``; ``views`` lists the kinds of view. ``Printable``
also makes the view's text the value's ``str``, and its bounded text the ``repr``. A class whose
view can be drawn adds ``plot = plot_view``. Other code reaches a view through the functions here.

>>> from exactprob.display.views import Formula, Tex
>>> class Odds(Displayable):
...     def _view(self, style):
...         return Formula(3, Tex(" : "), 2)
>>> Odds().latex()
'3 : 2'
"""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from exactprob.display.latex.documents import fragment as as_fragment
from exactprob.display.latex.escaping import for_web
from exactprob.display.latex.expressions import words_latex
from exactprob.display.latex.labels import nested_latex
from exactprob.display.plots.charts import titled
from exactprob.display.style import BOUNDED, PLAIN, Style
from exactprob.display.text import nested_text
from exactprob.display.views import Inline, View, as_outcome, inline
from exactprob.errors import UsageError
from exactprob.progress import waiting

_NOTEBOOK_WIDTH = 48


class Lines(str):
    """Text that the prompt shows as it prints, without quotes."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self) if len(printer.stack) > 1 else self)


class Displayable:
    """A value that has a view."""

    __slots__ = ()

    # The options that hold unless the user gives others.
    _options: Mapping[str, Any] = MappingProxyType({})
    # The style at the prompt and in a notebook.
    _prompt = BOUNDED

    def _view(self, style: Style) -> View:
        """What the value looks like. Most views need not look at the style."""
        raise NotImplementedError

    @waiting("writing")
    def latex(self, places: int | None = None, *, fragment: bool = False, **options: Any) -> str:
        r"""LaTeX that fits the page. The options are those of ``display.style.Style``.

        Kets and equations are mathematics without dollars. Tables, derivations and pictures, and
        anything with ``fragment=True``, are ready for ``\input`` and state their packages.

        >>> from exactprob import Distribution
        >>> print(Distribution("1/3|H> + 2/3|T>").latex(places=2, name=r"\omega"))
        \omega \approx 0.33|H\rangle + 0.67|T\rangle
        """
        view, style = styled(self, PLAIN, **options, **{} if places is None else {"places": places})
        if view.is_math and not fragment:
            return Lines(view.math(style))
        return Lines(as_fragment(view.block(style), style.fit))

    def text(self, **options: Any) -> str:
        """Plain text, with the options of ``latex``."""
        return Lines(text_of(self, PLAIN, **options))

    @waiting("writing")
    def markdown(self, **options: Any) -> str:
        """Markdown, with the options of ``latex``."""
        view, style = styled(self, PLAIN, **options)
        return Lines(view.markdown(style))

    def _latex(self, printer: Any = None) -> str:
        view, style = styled(self, PLAIN)
        return view.math(style)

    def _repr_latex_(self) -> str:
        view, style = styled(self, self._prompt, conditions=True, width=_NOTEBOOK_WIDTH)
        return rf"$\displaystyle {for_web(view.math(style))}$".replace("\n", " ")


class Printable(Displayable):
    """A value whose text is that of its view."""

    __slots__ = ()

    def __str__(self) -> str:
        return text_of(self, PLAIN)

    def __repr__(self) -> str:
        return text_of(self, PLAIN, most=self._prompt.most)


def view_of(value: Displayable, style: Style) -> View:
    """What a value looks like in exactly this style."""
    return value._view(style)


def styled(value: Displayable, base: Style, /, **options: Any) -> tuple[View, Style]:
    """A value's view and its style: ``base``, then the value's own options, then these."""
    style = base.but(**value._options).but(**options)
    return value._view(style), style


@waiting("writing")
def text_of(value: Displayable, base: Style, /, **options: Any) -> str:
    """A value's view as plain text."""
    view, style = styled(value, base, **options)
    return view.text(style)


def textbook_decimal(value: Displayable, places: int | None, notation: str) -> str | None:
    """What ``.decimal`` gives in textbook notation, and None in the paper's."""
    if not PLAIN.but(notation=notation).is_textbook:
        return None
    return value.text(notation=notation, **{} if places is None else {"places": places})


@waiting("plotting")
def plot_view(self: Displayable, ax: Any = None, **options: Any) -> Any:
    """Draw on matplotlib Axes, new ones by default, and return them."""
    view, style = styled(self, PLAIN, **options)
    return titled(view.plot(ax, style), style)


@inline.register
def _inline(value: Displayable, style: Style = PLAIN) -> Inline:
    view = value._view(style)
    if not isinstance(view, Inline):
        raise UsageError(f"a {type(value).__name__} cannot stand inside a line: add it alone")
    return view


@nested_latex.register
def _nested_latex(label: Displayable, style: Style) -> str:
    if nested_text(label) is None:
        return words_latex(str(label))
    nested = Style(labels=style.labels, width=style.width, notation=style.notation)
    if style.is_textbook:
        return as_outcome(label).tex(nested)
    return rf"\,{_inline(label, nested).tex(nested)}\,"
