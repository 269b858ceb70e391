"""A matplotlib figure as it is at one moment, as a view for a report."""

from __future__ import annotations

import re
import sys
import unicodedata
import warnings
from base64 import b64encode
from contextlib import ExitStack
from io import BytesIO
from typing import Any

from exactprob.display import fonts
from exactprob.display.elements.prose import fitted_box
from exactprob.display.latex.escaping import JOINERS, is_right_to_left
from exactprob.display.style import Style
from exactprob.display.views import View
from exactprob.errors import UsageError

MARK = "a plot of an exactprob report"  # in the files, so that a later save knows them
_LINES_ON_A_PAGE = 22


def is_plot(item: object) -> bool:
    """Whether this is a matplotlib Axes or Figure. Asking does not import matplotlib."""
    module = sys.modules.get("matplotlib.figure")
    return module is not None and isinstance(item, (module.Axes, module.FigureBase))


class Snapshot(View):
    """The whole figure of some Axes: vector graphics for LaTeX, and an image for Markdown."""

    is_math = False

    def __init__(self, drawn: Any) -> None:
        from hashlib import sha256

        import matplotlib
        from matplotlib.text import Text

        figure = drawn.figure.figure  # Axes may lie in a subfigure
        with ExitStack() as undo, matplotlib.rc_context({"pdf.fonttype": 42}):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # of missing letters, which come next
                figure.draw_without_rendering()  # gives the ticks their texts
            for text in figure.findobj(Text):
                if text.get_visible() and not text.get_text().isascii():
                    undo.callback(text.set_fontproperties, text.get_fontproperties().copy())
                    _give_fonts(text)
            self.pdf = _saved(figure, "pdf", Creator=MARK, CreationDate=None)
            self.png = _saved(figure, "png", Software=MARK)
        self.file = f"figure-{sha256(self.pdf).hexdigest()[:12]}.pdf"
        self.address = f"data:image/png;base64,{b64encode(self.png).decode()}"

    def text(self, style: Style) -> str:
        return "[plot]"

    def block(self, style: Style) -> str:
        return fitted_box(rf"\includegraphics{{{self.file}}}", style.height or _LINES_ON_A_PAGE)

    def markdown(self, style: Style) -> str:
        return f"![plot]({self.address})"


def _saved(figure: Any, kind: str, **metadata: str | None) -> bytes:
    file, dpi = BytesIO(), 300 if kind == "pdf" else 110
    figure.savefig(file, format=kind, dpi=dpi, bbox_inches="tight", metadata=metadata)
    return file.getvalue()


def _give_fonts(text: Any) -> None:
    """Add fonts for the characters that a matplotlib Text would draw as boxes, or refuse it."""
    from matplotlib import __version_info__, font_manager

    words = text.get_text()
    for c in words if __version_info__ < (3, 11) else "":
        if is_right_to_left(c) or (c >= "\u0900" and unicodedata.category(c) in ("Mn", "Mc")):
            raise UsageError(f"to shape {fonts.named(c)} in a plot, install matplotlib 3.11")
    own = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
    missing = {c for c in words if c not in "\n" + JOINERS and not own.get_char_index(ord(c))}
    found = fonts.covering(missing, fonts.SANS)
    if lacking := missing.difference(*(font.has for font in found)):
        raise UsageError(f"cannot draw the plot's {words!r:.80}: {fonts.no_font(min(lacking))}")
    if missing and text.get_parse_math() and len(re.findall(r"(?<!\\)\$", words)) > 1:
        raise UsageError(
            f"matplotlib cannot draw {fonts.named(min(missing))} in a text with mathematics: "
            f"write {words!r:.80} without dollars"
        )
    for font in found:
        if all(font.file != known.fname for known in font_manager.fontManager.ttflist):
            font_manager.fontManager.addfont(font.file)
    names = [font_manager.get_font(font.file).family_name for font in found]
    text.set_fontfamily([*text.get_fontfamily(), *names])
