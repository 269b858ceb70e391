"""The preamble with which LuaLaTeX sets the text that pdflatex cannot.

For each script, babel changes the font, the shaping, the direction and the rules for breaking
lines as it meets the letters, so the text needs no markup. Other signs come from fallback fonts.
"""

from __future__ import annotations

import re
import unicodedata

from exactprob.display import fonts
from exactprob.display.latex.escaping import JOINERS, beyond_pdflatex, is_right_to_left

FONTSPEC = r"\usepackage[no-math]{fontspec}"

# The first word of a character's name, and a language by which babel knows its script.
_SAME = "greek armenian georgian hebrew arabic bengali gujarati tamil telugu kannada malayalam "
_SAME += "sinhala thai lao khmer tibetan"
_LANGUAGES = {language.upper(): language for language in _SAME.split()} | {
    "CYRILLIC": "russian",
    "DEVANAGARI": "hindi",
    "GURMUKHI": "punjabi",
    "ORIYA": "odia",
    "MYANMAR": "burmese",
    "HANGUL": "korean",
    "CJK": "chinese",
    "HIRAGANA": "japanese",
    "KATAKANA": "japanese",
}
_FAMILIES = {"rm": ("Roman", fonts.SERIF), "sf": ("Sans", fonts.SANS), "tt": ("Mono", fonts.MONO)}


def _script(c: str) -> str:
    return re.split("[ -]", unicodedata.name(c, ""))[0]


def preamble(tex: str) -> list[str]:
    """The lines for this LaTeX, with fonts installed here. There are none if pdflatex will do."""
    if not (characters := beyond_pdflatex(tex)):
        return []
    letters: dict[str, list[str]] = {}
    for c in characters:
        if language := _LANGUAGES.get(_script(c)):
            letters.setdefault(language, []).append(c)
    bidi = ",bidi=basic" * any(map(is_right_to_left, characters))
    lines = [FONTSPEC, rf"\usepackage[english{bidi}]{{babel}}"]
    lines += [rf"\babelprovide[import,onchar=ids fonts]{{{language}}}" for language in letters]
    signs = fonts.covering((c for c in characters if _script(c) not in _LANGUAGES), fonts.SERIF)
    if signs:
        listed = ", ".join(f'"{font.family}:mode=harf"' for font in signs)
        lines.append(rf'\directlua{{luaotfload.add_fallback("signs", {{{listed}}})}}')
    fallback = "[RawFeature={fallback=signs}]" * bool(signs)
    for family, (name, like) in _FAMILIES.items():
        if family != "tt" or re.search(r"\\texttt|\\ttfamily", tex):
            lines.append(rf"\babelfont{{{family}}}{fallback}{{Latin Modern {name}}}")
            lines += [
                rf"\babelfont[{language}]{{{family}}}[Renderer=HarfBuzz,Scale=MatchLowercase]"
                f"{{{font.family}}}"
                for language, own in letters.items()
                for font in fonts.covering(own, like)[:1]
            ]
    return lines


def obstacle(tex: str) -> str | None:
    """Why LuaLaTeX could not print this text as typed, if there is a reason."""
    characters = [c for c in beyond_pdflatex(tex) if c not in JOINERS]
    for c in characters:
        script = _script(c)
        is_shaped = is_right_to_left(c) or unicodedata.category(c)[0] == "M"
        if script not in (*_LANGUAGES, "COMBINING") and (is_shaped or script == "MONGOLIAN"):
            return (
                f"the script of {fonts.named(c)} needs shaping that reports lack. Save as .md, "
                "or put a fragment in a document of your own"
            )
    had = {c for font in fonts.covering(characters, fonts.SERIF) for c in font.has}
    return next((fonts.no_font(c) for c in characters if c not in had), None)
