"""The list that Ctrl+P opens: every action by name."""

from textual.command import CommandList, CommandPalette


class Palette(CommandPalette):
    CSS = """
    Palette SearchIcon { display: none; }  /* an emoji, which many fonts lack */
    Palette > Vertical { min-width: 20; }  /* Textual would crash on wrapping text to no width */
    """

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual would crash on turning a page of a list that has not been given room."""
        turns = parameters in (("page_up",), ("page_down",))
        return not turns or bool(self.query_one(CommandList).scrollable_content_region)
