"""The Textual application: it passes each key and click to the screen that is open."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import ClassVar

from textual import events
from textual.actions import ActionParseResult
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.markup import escape
from textual.screen import Screen

from core.errors import InputError
from core.language import current, tr
from tui.glyphs import in_ascii
from tui.keys import commands, normalised
from tui.screens.base import CanvasScreen
from tui.screens.help import HelpScreen
from tui.screens.palette import Palette
from tui.widgets.themed import ThemedApp


class ValuelabApp(ThemedApp):
    TITLE = "valuelab"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(
        self, screen: CanvasScreen, theme: str | None = None, ascii_only: bool = False
    ) -> None:
        super().__init__(theme, ascii_only)
        self._first = screen

    def get_default_screen(self) -> Screen[None]:
        return self._first

    async def action_help(self) -> None:
        if isinstance(self.screen, CanvasScreen):
            await self.push_screen(HelpScreen(self.screen))

    def action_command_palette(self) -> None:
        if isinstance(self.screen, CanvasScreen):  # a dialog is answered first
            self.push_screen(
                Palette(placeholder=tr("Search for commands…"), id="--command-palette")
            )

    def get_system_commands(self, screen: Screen[None]) -> Iterator[SystemCommand]:
        """What the command palette lists: the screen's own keys, and none of Textual's."""
        for name, binding in commands(screen):
            keys = binding.key_display or self.get_key_display(
                binding.with_key(binding.key.split(",")[0])
            )
            first = name[0].upper() if current() == "en" else name[0]  # or else it is a symbol
            texts = first + name[1:], tr("key: {keys}", keys=keys)
            title, about = (escape(in_ascii(text) if self.ascii_only else text) for text in texts)
            if binding.action != "app.command_palette":
                yield SystemCommand(title, about, partial(self.run_action, binding.action, screen))

    async def on_event(self, event: events.Event) -> None:
        if (
            isinstance(event, events.Key)
            and not event.is_forwarded
            and isinstance(self.screen, CanvasScreen)
        ):
            event = self.screen.meant(normalised(event))
        await super().on_event(event)

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Every key and click on a canvas comes through here, and is followed by a new drawing."""
        screen = default_namespace
        if not isinstance(screen, CanvasScreen):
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
