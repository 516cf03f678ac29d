"""Random keys, clicks and resizes. For a long run: EVENTS=1000 SEEDS=100 pytest -s THIS_FILE"""

import faulthandler
import os
import random
from pathlib import Path
from unicodedata import east_asian_width

import pytest
from textual import events
from textual.geometry import Size

from core import Setup, language
from core.learners import LEARNERS, Spec
from core.worlds import WORLDS
from tests.small_worlds import small_world
from tui.cli.lesson import picker
from tui.controller import Controller
from tui.exports.folder import finish_saving
from tui.lessons import BUILT_IN
from tui.lessons.player import LessonPlayer
from tui.lessons.reading import read_lesson
from tui.screens.base import CanvasScreen
from tui.screens.lesson import LessonScreen
from tui.screens.watch import WatchScreen
from tui.view.draw.canvas import Canvas
from tui.view.layout import draw_screen
from tui.view.views import views

EVENTS, SEEDS = int(os.environ.get("EVENTS", "30")), int(os.environ.get("SEEDS", "16"))
FROZEN = 60  # seconds for one event, after which the test is ended with every thread's stack

KEYS = [
    *"ddd##nnnneefgrmmpolwvvvsshtcxjazzu?+-[].01239",
    "ctrl+p",
    "space",
    "tab",
    "enter",
    "escape",
    "escape",
    "f5",
]
KEYS += ["left", "right", "up", "down", "pageup", "pagedown"] * 3 + ["home", "end", "backspace"]
ANSWERS = [*WORLDS, *LEARNERS, "sarsa q-learning ucbvi", "mc evaluation", "left", "optimal"]
ANSWERS += [
    "0",
    "1",
    "3",
    "1/3",
    "-1",
    "1e-300",
    "1e99",
    "nan",
    "",
    "[/x]",
    "１ ２",
    "1 1 goal",
    "勝ち",
    "goal 10",
    "pit -50",
    "linear:1:0.1:50",
]
OWN = f"{Path(__file__).parents[2]}/docs/examples/hw.py:MyQ"  # for `u` to reload
MAPS = ["cliff", "frozen-lake", "windy", "dyna-maze"]
SIZES = [(80, 24)] * 3 + [(160, 48), (120, 36), (1, 1), (1, 30), (200, 2)]


def random_size(rng):
    return rng.choice([*SIZES, *[(rng.randint(1, 130), rng.randint(1, 45))] * 4])


def random_learners(rng):
    return rng.sample(list(LEARNERS), rng.randint(1, 3))


async def use_at_random(user, rng, count):
    app = user.app
    for _ in range(count):
        faulthandler.dump_traceback_later(FROZEN, exit=True, file=2)
        dice = rng.random()
        if dice < 0.07:
            size = Size(*random_size(rng))
            app._driver._size = size
            app.post_message(events.Resize(size, size))
            await user.pilot.pause(0)
        elif dice < 0.17:
            await user.pilot.click(offset=tuple(rng.randrange(n) for n in app.screen.size))
        elif dice < 0.6 and not isinstance(app.screen, CanvasScreen):
            app.post_message(events.Paste(rng.choice(ANSWERS)))
            await user.press("enter")
        else:
            await user.press(rng.choice(KEYS))
        assert app._exception is None
        if isinstance(app.screen, CanvasScreen):
            assert "nan" not in " ".join(app.screen.widget.canvas.lines()).split()
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tui.app.ValuelabApp.exit", lambda *_, **__: None)  # a click on "q quit"
    monkeypatch.setattr("core.limits.SAVED_MOVES", 2000)  # or the saved folders would fill the disk
    yield
    finish_saving()  # what is still being saved belongs in this folder


def opening(seed, rng):
    """A screen and its first keys. In turn: a world, a lesson, a world with any learners, and one
    of a comparison, the list of lessons, a map to draw on and a user's own agent."""
    turn, kind = divmod(seed, 4)
    world, learners, keys = list(WORLDS)[seed // 2 % len(WORLDS)], None, ""
    if kind == 1:
        lesson = read_lesson(BUILT_IN[turn % len(BUILT_IN)])
        return LessonScreen(LessonPlayer(lesson, language.current())), keys
    if kind == 2:
        learners = random_learners(rng)
    elif kind == 3:
        match turn % 4:
            case 0:
                keys = "c"
            case 1:
                return picker(language.current()), keys
            case 2:
                world, keys = rng.choice(MAPS), "d"
            case 3:
                world, learners = rng.choice(MAPS), [Spec.load(OWN), "sarsa"]
    return WatchScreen(Controller(Setup.of(small_world(world), learners))), keys


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_every_screen_survives(show, seed):
    rng = random.Random(seed)
    language.use("ja" if seed % 5 in (0, 2) else "en")
    screen, keys = opening(seed, rng)
    async with show(screen, ascii_only=seed % 3 == 2) as user:
        await user.press(*keys)
        await use_at_random(user, rng, EVENTS)


@pytest.mark.parametrize("world", WORLDS)
def test_every_view_of_every_world_draws_at_any_size(world):
    rng = random.Random(world)
    for spoken in ("en", "ja", "en"):
        language.use(spoken)
        learners = random_learners(rng)
        controller = Controller(
            Setup.of(small_world(world, horizon=rng.choice([None, None, 3])), learners)
        )
        for view in views(controller.frame()):
            for _ in range(rng.choice([0, 1, 9])):
                controller.step()
            controller.select(rng.choice([None, rng.randrange(controller.world.mdp.n_states)]))
            controller.show(view=view, focus=rng.randrange(3), zoom=rng.random() < 0.25)
            canvas = Canvas(*random_size(rng), ascii_only=rng.random() < 0.3)
            draw_screen(canvas, controller.frame(), [])
            assert all(canvas.measure(canvas.row(y)) == canvas.width for y in range(canvas.height))
            if canvas.ascii_only:  # which leaves Japanese as it is
                others = {x for x in "".join(canvas.lines()) if not x.isascii()}
                assert all(spoken == "ja" and east_asian_width(x) in "WF" for x in others)
            assert "nan" not in " ".join(canvas.lines()).split()
