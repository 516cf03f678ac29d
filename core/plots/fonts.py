"""Users' own words in a plot: which fonts draw them, and where their lines break."""

import textwrap

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

from core.text import clipped, columns_of, printable

# Matplotlib's own font has no Japanese. These come with Linux, macOS and Windows.
JAPANESE = ("Noto Sans CJK JP", "IPAexGothic", "Hiragino Sans", "Yu Gothic", "Meiryo")


def fonts_for(text: str) -> tuple[list[str], str]:
    """The font families to use, and the characters that none of them can draw."""
    installed = {font.name for font in fontManager.ttflist}
    families, lacking = [], set(printable(text))
    for family in ("DejaVu Sans", *JAPANESE):
        if lacking and family in installed:
            families.append(family)
            font = get_font(findfont(FontProperties(family=[family])))
            lacking -= set(map(chr, font.get_charmap()))
    return families, "".join(sorted(lacking))


def wrapped(text: str, columns: int) -> str:
    """Matplotlib's own wrapping takes $…$ for a formula, and SVG forbids control characters."""
    shown = printable(text)
    wide = columns_of(shown) / max(len(shown), 1)
    return textwrap.fill(shown, int(columns / max(wide, 1)))


def label(text: str, most: int = 32) -> str:
    """A name, with each of its lines cut to so many letters."""
    return "\n".join(clipped(printable(line), most) for line in text.split("\n"))
