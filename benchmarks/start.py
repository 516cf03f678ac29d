"""How long a new process takes to show something."""

import compileall
import subprocess
import sys
import tempfile
from functools import partial
from statistics import median

import core
import tui
from benchmarks.rows import Row, timed
from benchmarks.terminal import VALUELAB, Terminal

BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("6.200")
Bare().run()
"""


def first_frame(*command, **environment):
    with Terminal(*command, **environment) as terminal:
        return terminal.wait_for(r"6\.200")


def whole(*command):
    return timed(subprocess.run, command, check=True, capture_output=True)[0]


def in_turn(ours, theirs, times=9):
    """The median of each, taking turns so that both meet the same machine."""
    return [
        1000 * median(own) for own in zip(*((ours(), theirs()) for _ in range(times)), strict=True)
    ]


def rows():
    for package in (core, tui):  # as installing does
        compileall.compile_dir(package.__path__[0], quiet=1)
    python = sys.executable, "-c"
    with tempfile.TemporaryDirectory() as empty:
        for work, options, cache in (
            ("First frame", [], {}),
            ("First frame, empty Numba cache", [], {"NUMBA_CACHE_DIR": empty}),
            ("First frame, with an option to parse", ["--paused"], {}),
        ):
            ours, bare = in_turn(
                partial(first_frame, *VALUELAB, *options, **cache),
                partial(first_frame, *python, BARE_APP),
            )
            yield Row(work, ours, "bare Textual app", bare, "ms", 0.5)
    for command, module in (("--help", "numpy"), ("solve", "scipy.sparse.linalg")):
        ours, theirs = in_turn(
            lambda c=command: whole(*VALUELAB, c), lambda m=module: whole(*python, f"import {m}")
        )
        yield Row(f"`valuelab {command}`", ours, f"import {module}", theirs, "ms", 0.5)
