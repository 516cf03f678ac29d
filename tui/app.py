"""The Textual application: themes, keys as they were meant, and ASCII where it is needed."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.actions import ActionParseResult
from textual.app import App
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.screen import Screen

from core.errors import InputError
from tui.glyphs import CELLS
from tui.keys import normalised
from tui.screens.base import BoardScreen
from tui.themes import PALETTES, palette_named


class AsciiOnly(LineFilter):
    """For what Textual draws by itself, such as a scroll bar."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        table = str.maketrans(CELLS)
        return [
            s if s.text.isascii() else s._replace(text=s.text.translate(table)) for s in segments
        ]


class ValuelabApp(App[None]):
    TITLE = "valuelab"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(
        self, screen: BoardScreen, theme: str | None = None, ascii_only: bool = False
    ) -> None:
        super().__init__()
        self._first, self.ascii_only = screen, ascii_only
        self._ascii_filters = [AsciiOnly()] if ascii_only else []
        for palette in PALETTES.values():
            self.register_theme(palette.theme)
        self.theme = palette_named(theme or ("mono" if self.no_color else "dark")).name

    def get_default_screen(self) -> Screen[None]:
        return self._first

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Canvases come with finished colours, so only NO_COLOR's filter has work to do.
        return [*(super().get_line_filters() if self.no_color else ()), *self._ascii_filters]

    async def on_event(self, event: events.Event) -> None:
        if (
            isinstance(event, events.Key)
            and not event.is_forwarded
            and isinstance(self.screen, BoardScreen)
        ):
            event = normalised(event)
        await super().on_event(event)

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Every key and click of a Board comes through here, and is followed by a new drawing."""
        screen = default_namespace
        if not isinstance(screen, BoardScreen):
            if screen is not None and hasattr(screen, "caught_up"):  # a dialog
                await screen.caught_up()
            return await super().run_action(action, default_namespace, namespaces)
        if not screen.is_active:  # a click that was still on its way when a dialog opened
            return False
        screen.before_action()
        try:
            await super().run_action(action, screen, namespaces)
        except InputError as error:
            screen.refuse(str(error))
        screen.redraw()
        return True
