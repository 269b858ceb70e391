r"""The mixin that gives a class LaTeX, notebook output, a plot and a place in a Report.

Derive from ``Displayable`` and write ``_view``; ``views`` lists the kinds of view. For a repr
that is bounded, return ``self._view(BOUNDED).text(BOUNDED)``.

>>> from exactprob.display.views import Formula, Tex
>>> class Odds(Displayable):
...     def _view(self, style):
...         return Formula(3, Tex(" : "), 2)
>>> Odds().latex()
'3 : 2'
"""

from __future__ import annotations

from typing import Any

from exactprob.display.documents import fragment as as_fragment
from exactprob.display.escaping import for_web
from exactprob.display.style import BOUNDED, PLAIN, Style
from exactprob.display.views import View

_NOTEBOOK = BOUNDED.but(conditions=True, width=48)


class Displayable:
    """A value that has a view."""

    __slots__ = ()

    # The options that hold unless the user gives others.
    _options: Any = ()

    def _view(self, style: Style) -> View:
        """What the value looks like. Most views need not look at the style."""
        raise NotImplementedError

    def _styled(self, base: Style, **options: Any) -> tuple[View, Style]:
        style = base.but(**dict(self._options)).but(**options)
        return self._view(style), style

    def latex(self, *, fragment: bool = False, **options: Any) -> str:
        r"""LaTeX that fits the page. The options are those of ``display.style.Style``.

        Kets and equations are mathematics without dollars. Tables, derivations and pictures, and
        anything with ``fragment=True``, are ready for ``\input`` and state their packages.

        >>> from exactprob import Distribution
        >>> print(Distribution("1/3|H> + 2/3|T>").latex(places=2, name=r"\omega"))
        \omega \approx 0.33|H\rangle + 0.67|T\rangle
        """
        view, style = self._styled(PLAIN, **options)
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
        view, style = self._styled(_NOTEBOOK)
        return rf"$\displaystyle {for_web(view.math(style))}$".replace("\n", " ")
