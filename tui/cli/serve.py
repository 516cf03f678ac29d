"""`valuelab serve`"""

import json
import os
from dataclasses import asdict
from typing import Annotated

from typer import Option

from core.errors import missing_extra
from tui.cli.choices import RunChoices
from tui.cli.watch import Looks, Playing

CHOICES = "VALUELAB_SERVED"  # the options travel in this variable, so no shell ever reads them


def serve(
    choices: RunChoices,
    looks: Looks,
    playing: Playing,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535, help="The port to listen on.")] = 8000,
) -> None:
    """Show the screen in a browser."""
    try:
        from tui.web import serve_module
    except ModuleNotFoundError:
        raise missing_extra("Serving the screen", "web") from None
    from tui.themes import palette_named

    playing.controller(choices)  # so that bad input is refused here, and not in the browser
    palette_named(looks.theme or "dark")
    os.environ[CHOICES] = json.dumps([asdict(part) for part in (choices, looks, playing)])
    serve_module("tui.cli.tab", host, port)
