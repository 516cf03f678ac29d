"""The real screen in a pseudo-terminal: frames, keys and speed in fast-forward, and rest."""

import re
import tempfile
from contextlib import suppress
from statistics import median
from time import perf_counter

import psutil

import core
from benchmarks.maps import write_map
from benchmarks.rows import Row, timed
from benchmarks.terminal import VALUELAB, Terminal
from core import InputError
from core.worlds import WORLDS
from tui.controller import Controller
from tui.view.draw.canvas import Canvas
from tui.view.layout import draw_screen
from tui.view.views import views

SMALL, LARGE = (80, 24), (160, 48)
EPISODE = re.compile(r"(?:fast|compiling)  episode ([\d,]+)")
STEP = re.compile(r"fast  episode [\d,]+  step ([\d,]+)")


def key_times(terminal, times):
    """Milliseconds from a key to its answer on the screen."""
    waits = []
    for i in range(times):
        terminal.watch(0.013 * (i % 4 + 1))  # so as to meet every part of a frame
        terminal.send("+-"[i % 2])
        waits.append(1000 * terminal.wait_for("steps a second"))
    return waits


def headless(setup):
    """Steps a second when each learner runs by itself, with no screen and no history."""
    seconds = 0
    for run in setup.runs():
        run.compile()
        run.advance(steps=1_000_000)
        seconds += timed(run.advance, steps=5_000_000)[0]
    return 5_000_000 / seconds


def fast_forward(name, source, size):
    setup = core.Setup.of(core.load_world(source))
    alone, rates, frames, waits = headless(setup), [], [], []
    with Terminal(*VALUELAB, source, "--paused", size=size) as terminal:
        terminal.wait_for("paused")
        terminal.send("f")
        terminal.wait_for("compiling|fast  e")
        while "compiling" in terminal.watch(0.5):
            pass
        for _ in views(Controller(setup).frame()):
            began, drawn = perf_counter(), terminal.watch(1.5)
            frames.append(len(EPISODE.findall(drawn)) / (perf_counter() - began))
            if steps := [int(n.replace(",", "")) for n in STEP.findall(drawn)]:
                rates.append((steps[-1] - steps[0]) / (len(steps) - 1) * frames[-1])
            waits += key_times(terminal, 10)
            terminal.send("v")
    where = f"{name}, {size[0]}×{size[1]}"
    yield Row(f"{where}: fast-forward, slowest view", min(frames), "limit", 30, "frames/s")
    yield Row(f"{where}: median key", median(waits), "limit", 50, "ms")
    yield Row(f"{where}: slowest of {len(waits)} keys", max(waits), "limit", 50, "ms")
    if rates:  # a narrow header has no room for the count of steps
        yield Row(
            f"{where}: speed, slowest view",
            min(rates) / 1e6,
            "headless",
            alone / 1e6,
            "M steps/s",
            0.7,
        )


def while_compiling():
    with (
        tempfile.TemporaryDirectory() as empty,
        Terminal(*VALUELAB, "--paused", NUMBA_CACHE_DIR=empty) as terminal,
    ):
        terminal.wait_for("paused")
        terminal.send("f")
        terminal.wait_for("compiling")
        began, waits = perf_counter(), []
        while "fast  e" not in terminal.watch(0.08):
            waits += key_times(terminal, 2)
        yield Row(
            "`f` at the first frame, with an empty cache: compiling",
            perf_counter() - began,
            "limit",
            10,
            "s",
            None,
        )
        yield Row(f"Meanwhile: slowest of {len(waits)} keys", max(waits), "limit", 50, "ms")

        terminal.send(" ")
        terminal.wait_for("paused")
        terminal.watch(1)
        process = psutil.Process(terminal.process.pid)
        before = sum(process.cpu_times()[:2])
        terminal.watch(5)
        yield Row("CPU while paused", (sum(process.cpu_times()[:2]) - before) * 20, "limit", 1, "%")


def change_of_parameter():
    """From the key to a finished drawing, for the slowest built-in world."""
    seconds = {}
    for name in WORLDS:
        controller = Controller(core.Setup.of(core.load_world(name)))
        controller.room.play(steps=300)

        def change(direction, controller=controller):
            with suppress(InputError):  # at the end of its range
                controller.nudge(direction)
            draw_screen(Canvas(*LARGE), controller.frame(), [])

        seconds[name] = max(timed(change, direction)[0] for direction in (1, 1, -1, -1, -1))
    slowest = max(seconds, key=seconds.get)
    yield Row(f"Change of p, slowest world ({slowest})", 1000 * seconds[slowest], "limit", 50, "ms")


def rows():
    yield from change_of_parameter()
    yield from while_compiling()
    with tempfile.TemporaryDirectory() as folder:
        worlds = {
            "corridor": "corridor",
            "cliff": "cliff",
            "100×100 map": write_map(folder, 100 * 100),
        }
        for name, source in worlds.items():
            for size in (SMALL, LARGE):
                yield from fast_forward(name, source, size)
