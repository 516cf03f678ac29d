"""A screen that shows one canvas, with one timer that runs only while something moves."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.timer import Timer

from core.errors import InputError
from core.language import tr
from tui import keys
from tui.themes import PALETTES
from tui.view.draw.canvas import Canvas
from tui.widgets.canvas import CanvasWidget
from tui.widgets.themed import ThemedApp

if TYPE_CHECKING:
    from tui.exports.folder import Writer

FRAME_RATE = 32  # a little over 30, so that a late frame now and then leaves 30


class CanvasScreen(Screen[None]):
    """A subclass draws, says whether it is `running`, and lets time pass in `tick`."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.COMMON]

    app: ThemedApp

    def __init__(self) -> None:
        super().__init__()
        self._timer: Timer | None = None

    def compose(self) -> ComposeResult:
        self.widget = CanvasWidget(self.draw, self.app.ascii_only)
        yield self.widget

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def terms(self) -> dict[str, str]:
        """The words and symbols that help explains, before it lists the keys."""
        return {}

    def help_text(self) -> str:
        """What help says under the keys."""
        return ""

    @property
    def running(self) -> bool:
        return False

    def tick(self) -> bool:
        """Let time pass, and say whether there is something new to draw."""
        return False

    def meant(self, event: events.Key) -> events.Key:
        """The key to look up among its bindings."""
        return event

    def before_action(self) -> None:
        """Called before each key or click is carried out."""

    def say(self, text: str, style: str = "accent") -> None:
        """Show a message until the next key."""
        raise NotImplementedError

    def refuse(self, reason: str) -> None:
        self.say(reason, "bad bold")

    def save(self, subject: str, write: "Writer") -> None:
        """Save the screen, and what `write` adds, while the keys go on working."""
        from tui.exports.folder import save

        download = partial(self.app.call_later, self.app.open_url)
        saving = save(subject, self.app.export_screenshot(title="valuelab"), write, download)

        async def report() -> None:
            while not saving.done:
                await asyncio.sleep(1 / FRAME_RATE)
            try:
                self.say(str(saving.result()))
            except InputError as error:
                self.refuse(str(error))
            self.redraw()

        self.say(tr("Saving …"))
        self.run_worker(report())

    def redraw(self) -> None:
        """Show the present state, and start or stop the timer to suit it."""
        self.widget.redraw()
        wanted = self.running and self.is_active
        if wanted and self._timer is None:
            self._timer = self.set_interval(1 / FRAME_RATE, self._on_frame)
        elif not wanted and self._timer is not None:
            self._timer.stop()
            self._timer = None

    def _on_frame(self) -> None:
        if self.is_active and not self.tick() and self.running:
            return
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def action_next_theme(self) -> None:
        names = list(PALETTES)
        self.app.theme = names[(names.index(self.app.theme) + 1) % len(names)]
