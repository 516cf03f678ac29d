"""In Japanese, no dialog, help page or command has an English word that users do not type."""

import json
import re
from pathlib import Path

import pytest
from rich.cells import cell_len

from core import Setup, figures, language, load_world
from core.figures.words import words as figure_words
from core.learners import LEARNERS
from core.metrics.catalogue import METRICS
from core.worlds import WORLDS
from tui.cli import COMMANDS
from tui.comparing import Comparing
from tui.keys import commands
from tui.lessons import BUILT_IN
from tui.screens.base import CanvasScreen
from tui.screens.compare import CompareScreen
from tui.screens.help import HelpScreen
from tui.screens.lesson import LessonScreen
from tui.screens.lesson_menu import Menu
from tui.screens.watch import WatchScreen

KEYS = "Enter Esc Tab Ctrl PgUp PgDn PageUp PageDown space"
NAMES = "valuelab Dyna Sutton Barto Markdown Python Gymnasium CartPole Hoeffding Bernstein Watkins"
VALUES = """random optimal goal pit left right yes no true false none all mean end gamma horizon
seed start occupancy uniform linear log evaluation policy-iteration value-iteration start_mse share
updates dark light projector mono en ja gym toml csv npz png svg pdf py hw MyQ example"""
SYMBOLS = "greedy exponential ln max min argmax done"


def words(text):
    """Initials such as TD and RMS are used in Japanese too."""
    return set(re.findall(r"[A-Za-z][a-z]+", text))


OPTIONS = [o for x in LEARNERS.values() for o in x.options]
OPTIONS += [p for x in WORLDS.values() for p in x.parameters]
TYPED = [*LEARNERS, *WORLDS, *METRICS, *COMMANDS, *BUILT_IN]
TYPED += [f"{o.name} {o.default} {o.words}" for o in OPTIONS]
ALLOWED = words(" ".join([*TYPED, KEYS, NAMES, VALUES, SYMBOLS]))


def english(text):
    return words(re.sub(r"--[a-z-]+", "", text)) - ALLOWED


@pytest.fixture(autouse=True)
def japanese(interpreted, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LC_MESSAGES", "ja_JP.UTF-8")
    language.use("ja")
    with interpreted():
        yield


async def test_the_dialogs_and_help_of_the_main_screen(watch):
    async with watch(size=(80, 70)) as user:
        for keys, title in (
            ("g", "N エピソード実行"),
            ("p", "割引率"),
            ("o", "評価する方策"),
            ("l", "スペースで追加"),
            ("w", "ファイルのパス"),
            ("?", "用語とキー操作"),
            (["m", "enter"], "経路の入力"),
        ):
            await user.press(*keys)
            assert title in user.text
            assert english(user.text) == set()
            await user.press("escape")


async def test_drawing_and_its_refusals(watch):
    async with watch("frozen-lake") as user:
        await user.press("d", "r", "?", "enter")
        assert "マスを '?' にはできません" in user.text
        assert english(user.text) == set()


async def test_the_palette_names_each_of_a_pair_of_keys(watch):
    async with watch() as user:
        named = {name: binding.action for name, binding in commands(user.app.screen)}
        assert (named["p を下げる"], named["p を上げる"]) == ("nudge(-1)", "nudge(1)")
        assert english(" ".join(named)) == set()


@pytest.mark.parametrize(
    ("world", "keys"), [("corridor", ""), ("corridor", "m"), ("cliff", ""), ("cliff", "d")]
)
async def test_a_footer_holds_as_many_keys_as_in_english(watch, world, keys):
    async with watch(world) as user:
        await user.press(*keys)
        offered = {}
        for lang in language.LANGUAGES:
            language.use(lang)
            user.app.screen.redraw()
            offered[lang] = {user.app.screen.widget.canvas.action_at(x, 23) for x in range(80)}
        assert offered["ja"] >= offered["en"]


async def test_a_value_that_does_not_exist(watch, valuelab, tmp_path):
    """A loop that pays +1 and −1 in turn has no total."""
    path = tmp_path / "loop.csv"
    path.write_text("state,action,next_state,probability,reward\nA,x,B,1,1\nB,x,A,1,-1\n")
    async with watch(str(path), ["td"], size=(160, 48)) as user:
        await user.press("n", "n")
        assert "なし" in user.text
        for _ in range(4):
            assert "none" not in user.text
            await user.press("v")
    for command in ("solve", "run --steps 9"):
        status, out, _ = valuelab(*command.split(), path, "--lang", "ja")
        assert (status, "なし" in out, "none" in out) == (0, True, False)


async def test_the_compare_screen(show):
    comparing = Comparing(Setup.of(load_world("corridor")), seeds=3, episodes=4)
    async with show(CompareScreen(comparing)) as user:
        await user.wait()
        assert "明確な差は見られません" in user.text
        for keys in ([], ["right"], ["p"], ["escape", "?"]):
            await user.press(*keys)
            assert english(user.text) == set()


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_is_japanese_and_fits(valuelab, monkeypatch, command):
    monkeypatch.setenv("LC_MESSAGES", "C")
    status, out, _ = valuelab("--lang", "ja", *command.split(), "--help")
    assert (status, english(re.sub("<.*?>", "", out))) == (0, set())
    assert max(map(cell_len, out.splitlines())) <= 80
    flags = set(re.findall(r"^  --[a-z-]+", valuelab(*command.split(), "--help")[1], re.M))
    assert set(re.findall(r"^  --[a-z-]+", out, re.M)) == flags


@pytest.mark.parametrize(
    "command",
    [
        "list",
        "solve",
        "solve --policy random --method evaluation --sweeps 2",
        "run --episodes 2 --trace --learner mc --learner q-learning",
        "compare --seeds 2 --episodes 3 --metric all --learner td --learner value-iteration",
        "sweep --over alpha=0.1,0.5 --learner td --seeds 2 --episodes 3",
        "figure",
        "figure 3.5",
        "figure 4.1",
    ],
)
def test_what_commands_print(valuelab, command):
    status, out, err = valuelab(*command.split())
    assert (status, english(out + err)) == (0, set())


@pytest.mark.parametrize(
    "command",
    [
        "solve lake",
        "solve --p 2",
        "solve --policy 9=left",
        "run --learner td:n=1",
        "run --learner td --epsilon 0.1",
        "run --path 1",
        "compare --steps 1 --episodes 1",
        "sweep",
        "list --lang xx --json",
    ],
)
def test_refusals(valuelab, command):
    status, _, err = valuelab(*command.split())
    assert (status, english(err) - words(command)) == (2, set())


def test_a_verdict(valuelab, tmp_path):
    source = (Path(__file__).parents[1] / "core/checks/agents.py").read_text("utf-8")
    (tmp_path / "hw.py").write_text(source, "utf-8")
    status, out, _ = valuelab("check", f"{tmp_path / 'hw.py'}:ArrayQ", "--like", "sarsa")
    assert (status, "これは Q 学習です" in out) == (1, True)
    assert english(out) <= {"Array", "ring", "stay"}


def test_every_figure_has_a_title():
    for path in figures.scripts().values():
        (title,) = re.findall(r'"((?:Figure|Example) [^"]*)"', path.read_text("utf-8"))
        assert english(figure_words(title)) == set()


def test_json_and_csv_do_not_change(valuelab, tmp_path):
    for lang in language.LANGUAGES:
        valuelab("figure", "4.3", "--csv", tmp_path / f"{lang}.csv", "--lang", lang)
    assert (tmp_path / "ja.csv").read_bytes() == (tmp_path / "en.csv").read_bytes()
    command = "solve", "--policy", "1=right 2=left 3=right", "--json"
    assert json.loads(valuelab(*command)[1])["notes"][0].startswith("The value is −∞")


def test_every_screens_keys_are_described_in_japanese():
    language.use("ja")
    screens = WatchScreen, CompareScreen, LessonScreen, Menu, HelpScreen, CanvasScreen
    described = {key.description for screen in screens for key in screen.BINDINGS} - {""}
    assert "jump to a scene" in described
    assert [text for text in described if language.tr(text) == text] == []
