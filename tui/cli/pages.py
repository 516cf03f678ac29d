"""Plots, printed in the terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from core.plots import Page
from tui.cli.output import heading
from tui.glyphs import prints_unicode
from tui.view.draw.canvas import Canvas
from tui.view.panels.plots import draw_panel, size_of
from tui.view.styles import HEAT

# The terminal's own colours, which suit its background whatever that is
COLOURS = ("yellow", "blue", "magenta", "green", "cyan", "red")
LOOKS = {"soft": "dim", "faint": "dim", "accent": "bold", "exact": "default"}
GAP = 3  # columns between panels


def print_page(page: Page) -> None:
    """Panels stand side by side where they fit."""
    width = blank(120, 0).width
    print(*map(heading, blank(width, 1).wrap(page.title)), sep="\n", end="\n\n")
    rows: list[list[Canvas]] = []
    for panel in page.panels:
        canvas = blank(*size_of(panel, width))
        draw_panel(canvas, panel, COLOURS)
        if not rows or sum(x.width + GAP for x in rows[-1]) + canvas.width > width:
            rows.append([])
        rows[-1].append(canvas)
    for row in rows:
        print_canvases(row)
    if page.key:
        print(*blank(width, 1).wrap(page.key), sep="\n", end="\n\n")


def blank(width: int, height: int) -> Canvas:
    """A canvas that the terminal can show, no wider than it is."""
    ascii_only = not prints_unicode()
    return Canvas(min(width, Console().width), height, ascii_only)


def print_canvases(canvases: Sequence[Canvas]) -> None:
    console = Console()
    for y in range(max(canvas.height for canvas in canvases)):
        line = Text()
        for canvas in canvases:
            for text, style in canvas.row(y) if y < canvas.height else [(" " * canvas.width, "")]:
                line.append(text, " ".join(map(_look, style.split())))
            line.append(" " * GAP)
        line.rstrip()
        console.print(line, soft_wrap=True)
    print()


def _look(word: str) -> str:
    """A canvas's style in Rich's words. Heat runs from red through white to blue."""
    if not word.startswith("on-"):
        return LOOKS.get(word, word)
    shade = word.removeprefix("on-heat")
    lean = (int(shade) + 0.5) / HEAT * 2 - 1 if shade.isdecimal() else 0
    full = (214, 96, 77) if lean < 0 else (67, 147, 195)
    return "#000000 on rgb({},{},{})".format(*(round(247 + abs(lean) * (x - 247)) for x in full))
