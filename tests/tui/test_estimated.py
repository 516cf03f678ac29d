"""A model that is counted from a log is never called exact, and the screen runs no user's code."""

import json

import pytest

import core
from tui.controller import Controller
from tui.exports.run_files import write_run_files
from tui.screens import questions
from tui.view.draw.canvas import Canvas
from tui.view.layout import draw_screen

LOG = "s,a,r,sp\nA,go,0,B\nB,go,1,end\nA,stop,0,end\nB,go,0,end\n"


@pytest.fixture
def world(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text(LOG)
    return core.load_world("log.csv")


def is_labelled(text):
    return "estimated" in text.lower() and "exact" not in text.lower()


@pytest.mark.parametrize("learner", ["td", "q-learning", "value-iteration"])
def test_the_screen(world, learner):
    controller = Controller(core.Setup.of(world, [learner]))
    controller.room.play(steps=20)
    for size in ((80, 24), (160, 48)):
        canvas = Canvas(*size)
        draw_screen(canvas, controller.frame(), [])
        assert is_labelled("\n".join(canvas.lines()))


async def test_help_and_refusals(world, watch):
    async with watch(world, size=(100, 60)) as user:
        await user.press("?")
        assert "computes the estimated values" in user.text
        assert is_labelled(user.text)
        await user.press("escape", "h", "c")
        assert "give the answer away" in user.text
        assert is_labelled(user.text)


def test_results_and_files(world, tmp_path):
    world.save("saved.toml")
    results = (
        core.solve(core.load_world("saved.toml", horizon=3)),
        core.iterate(world, "value-iteration"),
        core.Run(world, "td").report(),
        core.compare(world, ["value-iteration"], seeds=1),
    )
    for result in results:
        assert is_labelled(repr(result))
        assert is_labelled(result.page().title)
    setup = core.Setup.of(world)
    assert list(write_run_files(Controller(setup).frame(), setup, [], tmp_path)) == []
    assert is_labelled((tmp_path / "values.csv").read_text())


@pytest.mark.parametrize("command", ["solve", "run --steps 9", "compare --steps 9 --seeds 2"])
def test_the_commands(world, command, capsys):
    from tui.cli import app

    app([*command.split(), "log.csv"], standalone_mode=False)
    assert is_labelled(capsys.readouterr().out)
    app([*command.split(), "log.csv", "--json"], standalone_mode=False)
    found = json.loads(capsys.readouterr().out)
    assert (found["learners"][0] if command.startswith("run") else found)["counted"] == 4


def test_a_name_typed_on_the_screen_runs_no_code(world, tmp_path):
    (tmp_path / "mine.py").write_text('open("ran", "w").close()')
    for name in ("mine.py:world", "gym:mine:Pond-v0"):
        with pytest.raises(core.InputError, match="run code"):
            questions._loaded(name, core.Setup.of(world))
    assert not (tmp_path / "ran").exists()
