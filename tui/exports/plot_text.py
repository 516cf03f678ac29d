"""Users' own words in a plot: which fonts draw them, and where their lines break."""

import textwrap

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from rich.cells import cell_len

# Matplotlib's own font has no Japanese. These come with Linux, macOS and Windows.
JAPANESE = ("Noto Sans CJK JP", "IPAexGothic", "Hiragino Sans", "Yu Gothic", "Meiryo")


def fonts_for(text: str) -> tuple[list[str], str]:
    """The font families to use, and the characters that none of them can draw."""
    installed = {font.name for font in fontManager.ttflist}
    families, lacking = [], set(text) - {"\n"}
    for family in ("DejaVu Sans", *JAPANESE):
        if lacking and family in installed:
            families.append(family)
            font = get_font(findfont(FontProperties(family=[family])))
            lacking -= set(map(chr, font.get_charmap()))
    return families, "".join(sorted(lacking))


def wrapped(text: str, columns: int) -> str:
    """Matplotlib's own wrapping takes $…$ for a formula, and SVG forbids control characters."""
    shown = "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in text)
    wide = cell_len(shown) / len(shown)  # a Japanese character takes two columns
    return textwrap.fill(shown, int(columns / max(wide, 1)))
