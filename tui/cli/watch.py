"""`valuelab watch`"""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from tui.cli.choices import RunChoices, text_option


@dataclass(frozen=True)
class Looks:
    theme: Annotated[
        str | None, text_option("--theme", "NAME", "dark, light, projector or mono.")
    ] = None
    ascii_only: Annotated[bool, Option("--ascii", help="Draw with ASCII only.")] = False


def watch(
    choices: RunChoices,
    looks: Looks,
    paused: Annotated[bool, Option("--paused", help="Wait for a key before playing.")] = False,
    speed: Annotated[
        str | None, text_option("--speed", "STEPS_PER_SECOND", "How fast to play.")
    ] = None,
) -> None:
    """Open the screen."""
    import gc

    from tui.terminal import launch, require_terminal

    gc.disable()  # start-up makes many objects and no garbage; `launch` turns it on again
    setup = choices.setup()

    from tui.controller import SPEED, Controller

    controller = Controller(setup, None if speed is None else float(SPEED.parse(speed)))
    require_terminal("valuelab run")
    if not paused:
        controller.play()

    from tui.screens.watch import WatchScreen

    launch(WatchScreen(controller), setup.seed, looks.theme, looks.ascii_only)
