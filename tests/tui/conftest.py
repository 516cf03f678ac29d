from contextlib import asynccontextmanager

import pytest

from core import Setup, load_world
from tui.app import ValuelabApp
from tui.cli import main
from tui.controller import Controller
from tui.screens.watch import WatchScreen


class User:
    """Presses keys through Textual's Pilot, and reads the text that the screen shows."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def line(self, start):
        """The words of the first line that starts so."""
        lines = (line.strip() for line in self.text.splitlines())
        return next(line.split() for line in lines if line.startswith(start))

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.pilot.pause(0)

    async def enter(self, text):
        await self.press(*text, "enter")

    async def wait(self):
        """Until whatever was set going has finished."""
        while getattr(self.app.screen, "running", False):
            await self.pilot.pause(0.02)
        await self.pilot.pause(0)


@pytest.fixture(autouse=True)
def _prompt_pilot(monkeypatch):
    """After each key the Pilot waits for the whole process to idle, which a worker never does."""

    async def at_once(*_):
        pass

    monkeypatch.setattr("textual.app.wait_for_idle", at_once)


@pytest.fixture(autouse=True)
def _patient_screen(monkeypatch):
    """However slow the machine is, a key's work is done before the test reads the screen."""
    monkeypatch.setattr("tui.worker.LONGEST_WAIT", 60)


@pytest.fixture(autouse=True)
def _nothing_compiled_ahead(monkeypatch):
    """Few tests fast-forward, and each learner would take a second or two."""
    monkeypatch.setattr(Controller, "compile_ahead", lambda self: None)


@pytest.fixture
def show():
    @asynccontextmanager
    async def opened(screen, size=(80, 24), **looks):
        async with ValuelabApp(screen, **looks).run_test(size=size) as pilot:
            await pilot.pause(0.01)
            yield User(pilot)

    return opened


@pytest.fixture
def watch(show):
    """The main screen, paused. Keywords are those of Setup.of."""

    def opened(world="corridor", learners=None, size=(80, 24), looks=None, **choices):
        world = load_world(world) if isinstance(world, str) else world
        screen = WatchScreen(Controller(Setup.of(world, learners, **choices)))
        return show(screen, size, **(looks or {}))

    return opened


@pytest.fixture
def valuelab(capsys):
    """Run a command in this process: (exit status, standard output, standard error)."""

    def run(*arguments):
        with pytest.raises(SystemExit) as end:
            main([str(argument) for argument in arguments])
        return (end.value.code, *capsys.readouterr())

    return run
