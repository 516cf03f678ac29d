"""`valuelab serve`"""

import json
import os
from dataclasses import asdict
from typing import Annotated

from typer import Option

from core.errors import InputError, missing_extra
from tui.cli.choices import RunChoices
from tui.cli.lesson import Language, complete_lesson
from tui.cli.watch import Looks, Playing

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
    lang: Language = None,
) -> None:
    """Show the screen in a browser."""
    try:
        from tui.web import serve_module
    except ModuleNotFoundError:
        raise missing_extra("Serving the screen", "web") from None
    from tui.themes import palette_named

    # Bad input is refused here, and not in the browser.
    palette_named(looks.theme or "dark")
    if lesson is not None:
        _check_lesson(lesson, lang, alone=(choices, playing) == (RunChoices(), Playing()))
    elif lang is not None:
        raise InputError("--lang is the language of a lesson. Give --lesson too.")
    else:
        playing.controller(choices)
    parts = [asdict(part) for part in (choices, looks, playing)]
    os.environ[CHOICES] = json.dumps([*parts, lesson, lang])
    serve_module("tui.cli.tab", host, port)


def _check_lesson(source: str, lang: str | None, alone: bool) -> None:
    from tui.lessons.reading import read_lesson
    from tui.lessons.words import language_of

    if not alone:
        raise InputError("A lesson chooses its own world, learners and pace. Leave those out.")
    language_of(lang)
    read_lesson(source)
