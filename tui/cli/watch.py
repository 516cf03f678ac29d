"""`valuelab watch`"""

from tui.cli.choices import RunChoices


def watch(choices: RunChoices) -> None:
    """Open the screen."""
