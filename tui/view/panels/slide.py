"""A lesson's text slide: paragraphs and lists, under a heading."""

from collections.abc import Sequence
from typing import NamedTuple

from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.stack import Block
from tui.view.panels.bars import Hint, above_message, between_bars, title
from tui.view.panels.caption import WIDEST, wrapped


class Item(NamedTuple):
    marker: str  # "-", "1." and so on, or "" for a paragraph
    nested: bool
    text: Sequence[Span]


def draw_slide(
    canvas: Canvas,
    heading: str,
    items: Sequence[Item],
    hints: Sequence[Hint],
    message: Span | None,
    caption: Block,
) -> None:
    """The whole screen."""
    title(canvas, (heading, "bold"))
    width = min(canvas.width - 6, WIDEST)
    body = between_bars(canvas, hints, caption).part((canvas.width - width) // 2, 0, width)
    body = above_message(body, message)
    lines = _lines(body, items, spaced=True)
    if len(lines) > body.height:
        lines = _lines(body, items, spaced=False)
    body.part(0, max(0, body.height - len(lines)) // 2).write(lines)
    if len(lines) > body.height:
        body.put(body.width - 1, body.height - 1, "…", "dim")


def _lines(canvas: Canvas, items: Sequence[Item], spaced: bool) -> list[list[Span]]:
    lines: list[list[Span]] = []
    for item in items:
        if lines and spaced and not item.nested:
            lines.append([])
        bullet = "-" if item.nested else "●"
        marker = "    " * item.nested + (bullet if item.marker == "-" else item.marker)
        marker += " " * bool(marker)
        indent = canvas.measure(marker)
        for i, spans in enumerate(wrapped(canvas, item.text, canvas.width - indent)):
            lines.append([(" " * indent if i else marker, "dim"), *spans])
    return lines
