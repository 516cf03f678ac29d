"""The widget that shows a Canvas. It sends the terminal only the rows that have changed."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby, repeat

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.themes import PALETTES, look
from tui.view.draw.canvas import Canvas, Span


@lru_cache(maxsize=8192)
def _segment(theme: str, span: Span) -> Segment:
    return Segment(span[0], look(PALETTES[theme], span[1]))


class CanvasWidget(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "CanvasWidget { width: 100%; height: 100%; }"

    def __init__(self, draw: Callable[[Canvas], None], ascii_only: bool) -> None:
        super().__init__()
        self._draw = draw
        self.canvas = Canvas(0, 0, ascii_only)
        self._strips: dict[int, Strip] = {}  # of the rows that have not changed since
        self._theme = ""  # of those strips

    def redraw(self) -> None:
        old, (width, height) = self.canvas, self.size
        self.canvas = Canvas(width, height, old.ascii_only)
        self._draw(self.canvas)
        if (old.width, old.height, self._theme) != (width, height, self.app.theme):
            self._strips, self._theme = {}, self.app.theme
            self.refresh()
            return
        for same, run in groupby(range(height), lambda y: self.canvas.same_row(old, y)):
            if not same:
                rows = list(run)
                for y in rows:
                    self._strips.pop(y, None)
                self.refresh(Region(0, rows[0], width, len(rows)))

    def render_lines(self, crop: Region) -> list[Strip]:
        # There is no border or padding to add, so Textual's second pass over the lines is skipped.
        strips = list(map(self.render_line, crop.line_range))
        if crop.column_span != (0, self.canvas.width):
            strips = [strip.crop_extend(crop.x, crop.right, None) for strip in strips]
        for line_filter in self.get_line_filters():
            strips = [
                strip.apply_filter(line_filter, self.background_colors[1]) for strip in strips
            ]
        return strips

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            width = self.canvas.width
            spans = self.canvas.row(y) if y < self.canvas.height else [(" " * width, "")]
            self._strips[y] = Strip(map(_segment, repeat(self.app.theme), spans), width)
        return self._strips[y]

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        # Left to the app: closing a screen waits for its widgets, so it would deadlock here.
        if action := self.canvas.action_at(event.x, event.y):
            self.app.call_later(self.app.run_action, action, self.screen)
