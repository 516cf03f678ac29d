"""What a visitor's screen may open and write."""

import tempfile
import zipfile
from pathlib import Path

import pytest

from core import InputError, Run, load_world, visitor
from core.learners import Spec
from core.worlds import open_world
from tui.cli.choices import RunChoices
from tui.cli.tab import first_screen
from tui.cli.watch import Playing
from tui.lessons.reading import read_lesson

TABLE = "state,action,next_state,probability,reward\nhall,go,end,1,1\n"
AGENT = """
class Mine:
    def __init__(self, log="a.log", rate=1): self.V = {}
    def act(self, state): return 0
    def learn(self, state, action, reward, next_state, done): pass
"""


@pytest.fixture(autouse=True)
def _lecturers_folder(monkeypatch, tmp_path):
    for name in ("home", "tab"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "home")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tab"))
    monkeypatch.setattr(visitor, "_served", None)  # and so it is again after the test
    for name in ("served.csv", "private.csv"):
        Path(name).write_text(TABLE)
    Path("mine.toml").write_text('format = 1\n[[scene]]\nworld = "served.csv"\ncaption = "Hi."')
    visitor.arrive()


def screen(place="", lesson=None, **choices):
    return first_screen(place, RunChoices(**choices), Playing(paused=True), lesson)


@pytest.mark.parametrize(
    "name",
    [
        "private.csv",
        "absent.csv",
        "mine.toml",
        "a.npz",
        "../home",
        "absent/../served.csv",
        "gym:Taxi-v3",
    ],
)
def test_what_was_not_served_is_refused_whether_or_not_it_exists(name):
    screen(world="served.csv")
    with pytest.raises(InputError, match="was not served"):
        open_world(name, {})


def test_no_other_reader_opens_it_either():
    Path("hw.py").write_text(AGENT)
    for read in (
        lambda: read_lesson("mine.toml"),
        lambda: Run(load_world("corridor"), "td", experience="private.csv"),
        lambda: load_world("hw.py:Mine"),
        lambda: Spec.load("hw.py:Mine"),
    ):
        with pytest.raises(InputError, match="was not served"):
            read()


async def test_a_served_lesson_brings_its_files_and_saves_as_a_zip(show, monkeypatch, tmp_path):
    before, sent = sorted(Path().iterdir()), []
    async with show(screen("scene=9&step=x", "mine.toml")) as user:
        await user.wait()
        monkeypatch.setattr(user.app, "open_url", sent.append)
        assert open_world("./served.csv", {}).mdp.states[0] == "hall"
        await user.press("x")
        await user.app.workers.wait_for_complete()
        await user.pilot.pause(0.01)
        assert "Downloading valuelab-served.zip" in user.text
    (path,) = (path for path in (tmp_path / "tab").rglob("*") if path.is_file())
    assert sent == [f"{path.parent.name}/{path.name}"]
    with zipfile.ZipFile(path) as archive:
        assert archive.read("valuelab-served/world-1/served.csv").decode() == TABLE
    assert sorted(Path().iterdir()) == before


def test_a_served_agent_reloads_and_takes_numbers_but_no_new_words():
    Path("hw.py").write_text(AGENT)
    (spec,) = screen(learners=["hw.py:Mine:log=b.log"]).controller.moment.setup.learners
    assert spec.reloaded().having({"rate": "2"}).chosen == {"log": "b.log", "rate": 2}
    with pytest.raises(InputError, match=r"private\.csv was not served"):
        spec.having({"log": "private.csv"})


def test_a_served_function_takes_numbers_but_no_new_words():
    Path("w.py").write_text(
        "import core\ndef make(p=0.5, file='a.csv'): return core.load_world('corridor', p=p)"
    )
    world = screen(world="w.py:make").controller.world
    assert world.changed(p="1/4").parameters["p"] == 0.25
    with pytest.raises(InputError, match="was not served"):
        world.changed(file="private.csv")


def test_a_served_environment_opens_again():
    world = screen(world="gym:FrozenLake-v1", sets=["map_name=8x8"]).controller.world
    assert open_world(world.source, world.settings).mdp.states == world.mdp.states
    with pytest.raises(InputError, match="was not served"):
        world.changed(map_name="private.csv")


async def test_a_visitor_is_sent_to_the_lessons_button_and_not_to_a_command(show):
    async with show(screen(), size=(80, 60)) as user:
        for keys in ("", "?"):
            await user.press(*keys)
            assert "click the Lessons button" in user.text
            assert "valuelab lesson" not in user.text
