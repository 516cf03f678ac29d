"""A list to choose from, with the keys of a remote: the lessons, or the scenes of one."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual.binding import BindingType

from core.language import later, tr
from tui.keys import key
from tui.lessons.catalogue import Listed
from tui.screens.base import CanvasScreen
from tui.view.draw.canvas import Canvas
from tui.view.panels.bars import Hint, footer, title
from tui.view.pictures.base import window


class Menu(CanvasScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,right,pagedown", "move(1)", "↓ ↑", later("next, previous row")),
        key("up,left,pageup", "move(-1)", "", ""),
        key("home", "place(0)", "", ""),
        key("end", "place(-1)", "", ""),
        key("enter,space,f5,shift+f5", "open", "Enter F5", later("open")),
        key("escape,j", "close", "", ""),
        *(key(digit, f"type('{digit}')", "", "") for digit in "0123456789"),
    ]

    def __init__(
        self,
        heading: str,
        rows: Sequence[Listed],
        at: int,
        chosen: Callable[[int], Awaitable[None]],
    ) -> None:
        super().__init__()
        self._heading, self._rows, self._at = heading, rows, at
        self._chosen, self._typed = chosen, ""

    @property
    def _closes(self) -> bool:
        return self is not self.app.screen_stack[0]

    def draw(self, canvas: Canvas) -> None:
        title(canvas, (self._heading, "bold"))
        tall = 3 if any(row.about for row in self._rows) else 1
        indent = max(canvas.measure(row.name) for row in self._rows) + 5
        for y, i in enumerate(window(len(self._rows), (canvas.height - 3) // tall, self._at)):
            row, here = self._rows[i], i == self._at
            line = canvas.part(0, 2 + y * tall, height=tall)
            line.clickable(f"open({i})")
            line.text(1, 0, f"{'▶' if here else ' '} {row.name}", "accent bold" if here else "dim")
            line.text(indent, 0, row.title, "accent bold" if here else "")
            line.text(indent, 1, row.about, "dim")
        hints = [Hint("↑ ↓", tr("choose"), "move(1)"), Hint("Enter F5", tr("open"), "open")]
        hints += [Hint("Esc", tr("back"), "close")] * self._closes
        footer(canvas.part(0, canvas.height - 1), [*hints, Hint("q", tr("quit"), "app.quit", 1)])

    def action_move(self, direction: int) -> None:
        self.action_place(self._at + direction)

    def action_place(self, index: int) -> None:
        self._at, self._typed = index % len(self._rows), ""

    def action_type(self, digit: str) -> None:
        """A row's number, a digit at a time."""
        for typed in (self._typed + digit, digit):
            if 1 <= int(typed) <= len(self._rows):
                self._at, self._typed = int(typed) - 1, typed
                return

    async def action_open(self, index: int | None = None) -> None:
        await self._chosen(self._at if index is None else index)

    def action_close(self) -> None:
        if self._closes:
            self.dismiss()
