r"""The mixin that gives a class LaTeX, notebook output, a plot and a place in a Report.

Derive from ``Displayable`` and write ``_view``; ``views`` lists the kinds of view. ``Printable``
also makes the view's text the value's ``str``, and its bounded text the ``repr``.

>>> from exactprob.display.views import Formula, Tex
>>> class Odds(Displayable):
...     def _view(self, style):
...         return Formula(3, Tex(" : "), 2)
>>> Odds().latex()
'3 : 2'
"""

from __future__ import annotations

from typing import Any

from exactprob.display.latex.documents import fragment as as_fragment
from exactprob.display.latex.escaping import for_web
from exactprob.display.style import BOUNDED, PLAIN, Style
from exactprob.display.views import View

_NOTEBOOK_WIDTH = 48


class Displayable:
    """A value that has a view."""

    __slots__ = ()

    # The options that hold unless the user gives others.
    _options: Any = ()
    # The style at the prompt and in a notebook.
    _prompt = BOUNDED

    def _view(self, style: Style) -> View:
        """What the value looks like. Most views need not look at the style."""
        raise NotImplementedError

    def _styled(self, base: Style, **options: Any) -> tuple[View, Style]:
        style = base.but(**dict(self._options)).but(**options)
        return self._view(style), style

    def latex(self, places: int | None = None, *, fragment: bool = False, **options: Any) -> str:
        r"""LaTeX that fits the page. The options are those of ``display.style.Style``.

        Kets and equations are mathematics without dollars. Tables, derivations and pictures, and
        anything with ``fragment=True``, are ready for ``\input`` and state their packages.

        >>> from exactprob import Distribution
        >>> print(Distribution("1/3|H> + 2/3|T>").latex(places=2, name=r"\omega"))
        \omega \approx 0.33|H\rangle + 0.67|T\rangle
        """
        view, style = self._styled(PLAIN, **options, **{} if places is None else {"places": places})
        return view.math(style) if view.is_math and not fragment else as_fragment(view.block(style))

    def markdown(self, **options: Any) -> str:
        """Markdown, with the options of ``latex``."""
        view, style = self._styled(PLAIN, **options)
        return view.markdown(style)

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw on matplotlib Axes, new ones by default, and return them."""
        view, style = self._styled(PLAIN, **options)
        return view.plot(ax, style)

    def _latex(self, printer: Any = None) -> str:
        view, style = self._styled(PLAIN)
        return view.math(style)

    def _repr_latex_(self) -> str:
        view, style = self._styled(self._prompt, conditions=True, width=_NOTEBOOK_WIDTH)
        return rf"$\displaystyle {for_web(view.math(style))}$".replace("\n", " ")


class Printable(Displayable):
    """A value whose text is that of its view."""

    __slots__ = ()

    def text(self, **options: Any) -> str:
        """Plain text, with the options of ``latex``."""
        view, style = self._styled(PLAIN, **options)
        return view.text(style)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return self.text(most=self._prompt.most)
