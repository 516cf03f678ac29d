"""The list that Ctrl+P opens: every action by name."""

from textual import on
from textual.command import CommandList, CommandPalette
from textual.events import Click
from textual.message import Message
from textual.widgets import Input, OptionList


class Palette(CommandPalette):
    CSS = """
    Palette SearchIcon { display: none; }  /* an emoji, which many fonts lack */
    Palette > Vertical { min-width: 20; }  /* Textual would crash on wrapping text to no width */
    """

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual would crash on turning a page of a list that has not been given room."""
        turns = parameters in (("page_up",), ("page_down",))
        return not turns or bool(self.query_one(CommandList).scrollable_content_region)

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    @on(Click)
    def _only_while_open(self, event: Message) -> None:
        """A quick second Enter or click would run the action again, and close another screen."""
        if self.app.screen is not self:
            event.stop().prevent_default()
