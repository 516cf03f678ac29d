"""The `valuelab` command. Commands import what they need when they run, so `--help` is quick."""

import atexit
import codecs
import difflib
import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from core.errors import InputError
from core.language import tr
from tui.cli import check, compare, figure, lesson, listing, run, serve, solve, sweep, watch
from tui.cli.choices import Command, RunChoices, use_language, with_choices
from tui.cli.help import Group
from tui.glyphs import in_ascii, visible

COMMANDS: dict[str, Callable[..., None]] = {
    "watch": watch.watch,
    "solve": solve.solve,
    "run": run.run,
    "compare": compare.compare,
    "sweep": sweep.sweep,
    "figure": figure.figure,
    "check": check.check,
    "lesson": lesson.lesson,
    "list": listing.listing,
    "serve": serve.serve,
}
OWN_OPTIONS = ("-h", "--help", "--version", "--install-completion", "--show-completion")

app = typer.Typer(
    cls=Group,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name, command in COMMANDS.items():
    app.command(name, cls=Command)(with_choices(command))


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"valuelab {version('valuelab')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Tabular reinforcement learning, one update at a time, beside the exact answer.

    With no command, it opens the screen.
    """


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on small matrices its threads only stall
    gc.set_threshold(300_000)  # imports make many objects and no garbage
    atexit.register(gc.freeze)  # nor need they be searched for any on the way out
    bare = not arguments and "_VALUELAB_COMPLETE" not in os.environ  # a shell asks through that
    arguments, lang = _with_command(arguments)
    if sys.stdout is None:
        sys.exit("valuelab: standard output is closed.")
    for name in ("SIGTERM", "SIGHUP"):  # unwind as Ctrl+C does, so that no draft of a file is left
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda n, _: sys.exit(128 + n))
    codecs.register_error("spell", _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell")
    try:
        try:
            use_language(lang)  # now, since --help acts while the rest is parsed
            if bare:  # there is nothing to parse, and Typer's parser takes a sixth of the start
                watch.watch(RunChoices(), watch.Looks(), watch.Playing())
            app(arguments, prog_name="valuelab")
        finally:
            sys.stdout.flush()
    except InputError as error:
        print(f"valuelab: {visible(str(error))}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        sys.exit(tr("valuelab: out of memory. Try a smaller world, cut-off or number of seeds."))
    except OSError as error:  # standard output has gone, as under `| head`, or its disk is full
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1 if isinstance(error, BrokenPipeError) else f"valuelab: {error}")


def _with_command(arguments: list[str]) -> tuple[list[str], str | None]:
    """The arguments with a command first, and the value of --lang, which may stand anywhere."""
    rest, lang = list(arguments), None
    for i, word in enumerate(arguments):
        if word == "--lang" and rest[i + 1 :]:
            _, lang = rest.pop(i), rest.pop(i)
        elif word.startswith("--lang="):
            lang = rest.pop(i).removeprefix("--lang=")
        if lang is not None:
            break
    if any(word.partition("=")[0] == "--lang" for word in rest):
        rest, lang = list(arguments), None  # the parser refuses a second one, or one with no value
    first = rest[0] if rest else ""
    if first in OWN_OPTIONS:
        return rest, lang
    if not difflib.get_close_matches(first, COMMANDS, cutoff=0.7):
        rest.insert(0, "watch")
    return rest if lang is None else [rest[0], f"--lang={lang}", *rest[1:]], lang


def _spell(error: UnicodeError) -> tuple[bytes, int]:
    """Where the output's encoding lacks α or ←, write alpha or <-."""
    assert isinstance(error, UnicodeEncodeError)
    text = in_ascii(error.object[error.start : error.end])
    return text.encode("ascii", "backslashreplace"), error.end
