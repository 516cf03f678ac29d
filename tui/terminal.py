"""Running the app in a terminal: there must be one, it may vanish, and it is left as it was."""

import gc
import os
import select
import shlex
import signal
import sys
import threading
from importlib import import_module
from typing import TYPE_CHECKING

from core.background import unfinished
from core.errors import InputError
from core.language import tr
from tui.glyphs import prints_unicode

if TYPE_CHECKING:
    from tui.screens.base import CanvasScreen


def served() -> bool:
    """Whether a browser stands in for the terminal, under `valuelab serve`."""
    return "web_driver" in os.environ.get("TEXTUAL_DRIVER", "")


def require_terminal(instead: str) -> None:
    if not served() and not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise InputError(
            tr("The screen needs a terminal. Without one, use `{instead}`.", instead=instead)
        )


def show(screen: "CanvasScreen", theme: str | None, ascii_only: bool = False) -> int:
    """Run the app, and give its exit status. The rest of the program is left as it was."""
    from tui.app import ValuelabApp

    unicode = served() or prints_unicode()
    app, interval = ValuelabApp(screen, theme, ascii_only or not unicode), sys.getswitchinterval()
    # Drawing and the tasks take turns at the interpreter. By default each would wait 5 ms for one.
    sys.setswitchinterval(0.0001)
    try:
        app.run()
    finally:
        sys.setswitchinterval(interval)
    return app.return_code or 0


def launch(screen: "CanvasScreen", seed: int, theme: str | None, ascii_only: bool) -> None:
    """`show`, for a command: the screen is all that the program does."""
    if hasattr(select, "poll"):
        threading.Thread(target=_exit_on_hang_up, daemon=True).start()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a parent may have had it ignored
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))  # asyncio unwinds
    import_module("tui.app")
    gc.freeze()  # the loaded modules are never garbage, so the collector can skip them
    gc.set_threshold(4000, 4)  # frequent collections are short enough to fit between two frames
    if status := show(screen, theme, ascii_only):
        command = shlex.join(["valuelab", *sys.argv[1:]])
        print(f"valuelab crashed. The command was: {command} (seed {seed})", file=sys.stderr)
    if unfinished():  # an orderly exit would unload LLVM while a task may still be using it
        from tui.exports.folder import finish_saving

        finish_saving()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)


def _exit_on_hang_up() -> None:
    """Textual would spin for ever on a terminal that has gone."""
    watcher = select.poll()
    watcher.register(sys.stdin, select.POLLHUP)
    if any(happened & select.POLLHUP for _, happened in watcher.poll()):
        os._exit(1)
