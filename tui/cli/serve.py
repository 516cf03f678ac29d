"""`valuelab serve`"""

import json
import sys
from dataclasses import asdict
from typing import Annotated

from typer import Option

from core.errors import InputError, require_extra
from core.language import current, tr
from tui.cli.choices import RunChoices
from tui.cli.lesson import complete_lesson
from tui.cli.watch import Looks, Playing
from tui.glyphs import visible
from tui.lessons import BUILT_IN

CHOICES = "VALUELAB_SERVED"  # the options travel in this variable, so no shell ever reads them


def serve(
    choices: RunChoices,
    looks: Looks,
    playing: Playing,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    lesson: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="Show a lesson.", autocompletion=complete_lesson),
    ] = None,
    visitors: Annotated[int, Option(min=1, metavar="N", help="The most tabs at once.")] = 30,
) -> None:
    """Show the screen in a browser."""
    require_extra(tr("Serving the screen"), "web")
    from tui.lessons.reading import read_lesson
    from tui.lessons.warnings import warnings
    from tui.themes import palette_named
    from tui.web.server import serve_module

    # Bad input is refused here, before any browser meets it.
    palette_named(looks.theme or "dark")
    if lesson is None:
        playing.controller(choices).close()
    elif (choices, playing) == (RunChoices(), Playing()):
        chosen = read_lesson(lesson)
        for doubt in [] if lesson in BUILT_IN else warnings(chosen):  # not for the class to see
            print(visible(doubt), file=sys.stderr)
    else:
        raise InputError(tr("A lesson chooses its own world, learners and pace. Leave those out."))
    parts = [asdict(part) for part in (choices, looks, playing)]
    variables = {CHOICES: json.dumps([*parts, lesson, current()])}
    serve_module("tui.cli.tab", variables, host, port, visitors)
