"""How long a new process takes to show something."""

import compileall
import os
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
PLAIN_TD = """
from random import random
V = [0.0] * 5
for _ in range(100_000):
    s = 1 if random() < 0.5 else 2
    while s != 4:
        s2 = s + 1 if random() < 0.5 else s - 1 if s > 1 else 4 if random() < 0.5 else 1
        V[s] += 0.0003 * ((10 if s2 == 4 else -1) + V[s2] - V[s])
        s = s2
print(V)
"""


def first_frame(*command, **environment):
    with Terminal(*command, **environment) as terminal:
        return terminal.wait_for(r"6\.200")


def whole(*command, **environment):
    options = {"check": True, "capture_output": True, "env": os.environ | environment}
    return timed(subprocess.run, command, **options)[0]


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
            ("First frame, empty cache", [], {"NUMBA_CACHE_DIR": empty}),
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
    run = "run", "--learner", "td:alpha=0.0003", "--episodes", "100000"
    ours, theirs = in_turn(lambda: whole(*VALUELAB, *run), lambda: whole(*python, PLAIN_TD))
    yield Row("`valuelab run`, 100,000 episodes of TD", ours, "Python script", theirs, "ms", 0.4)
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (whole(*VALUELAB, "compare", "cliff", NUMBA_CACHE_DIR=cache) for _ in range(2))
    yield Row("`valuelab compare cliff`, empty cache", cold, "filled", warm, target=0.5)
