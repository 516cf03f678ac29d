"""The catalogue holds exactly the text that the code asks for."""

import ast
import re
import tomllib
from collections import Counter
from pathlib import Path
from string import Formatter

from typer import Context
from typer.main import get_command

from core import Agent, language
from core.explain.words import PHRASES
from core.learners import FAMILIES, LEARNERS
from core.metrics.catalogue import METRICS, ON_REQUEST
from core.worlds import TOPICS, WORLDS
from core.worlds.common import GAMMA, HORIZON
from core.worlds.layouts import Layout
from tui.cli import app

ROOT = Path(__file__).parents[2]
JAPANESE = language.catalogue("ja")


def marked():
    """The first argument of every `tr` and `later` in the product."""
    for path in [*(ROOT / "core").rglob("*.py"), *(ROOT / "tui").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "later"):
                text = node.args[0]
                assert not isinstance(text, ast.JoinedStr), f"an f-string in {path}:{node.lineno}"
                for choice in (text.body, text.orelse) if isinstance(text, ast.IfExp) else [text]:
                    if isinstance(choice, ast.Constant):
                        yield choice.value
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "unknown":
                yield from (x.value for x in node.args[:1] if isinstance(x, ast.Constant))
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "counted":
                nouns = (x.value for x in node.args[1:] if isinstance(x, ast.Constant))
                yield from ("{n:# " + noun + "}" for noun in nouns)


def described():
    """What the registries hold, which is translated where it is shown."""
    yield from (*TOPICS, *FAMILIES.values(), *PHRASES.values(), Agent.about)
    yield from (GAMMA.about, HORIZON.about)
    for world in WORLDS.values():
        yield from (world.about, *(option.about for option in world.parameters))
    yield from ("cell", *(x.noun for x in (Layout, *Layout.__subclasses__())))
    for learner in LEARNERS.values():
        yield from (learner.about, *(option.about for option in learner.options))
        if learner.title in JAPANESE or re.search("[a-z]", learner.title.replace("Dyna", "")):
            yield learner.title  # initials may stay as they are
    for metric in (*METRICS.values(), *ON_REQUEST.values()):
        yield from (metric.title, metric.about, *[metric.kind] * metric.has_complexity)
    for path in (ROOT / "core/learners").rglob("*.py"):
        yield from re.findall(r'Detail(?:\.of)?\("([a-z ]+)"', path.read_text("utf-8"))


def helps():
    """Every text of --help."""
    root = get_command(app)
    for command in (root, *root.commands.values()):
        yield from (command.help, *(x.help for x in command.get_params(Context(command))))


def test_nothing_is_missing_or_left_over():
    wanted = {*marked(), *described(), *helps()}
    assert sorted(wanted - set(JAPANESE)) == []
    nouns = tomllib.loads((ROOT / "core/language/ja/counts.toml").read_text("utf-8"))
    figures = tomllib.loads((ROOT / "core/language/ja/figures.toml").read_text("utf-8"))
    # A noun is often in a variable, and a figure's script marks nothing.
    assert sorted(set(JAPANESE) - wanted - set(nouns) - set(figures)) == []


def test_each_text_is_translated_once():
    files = (ROOT / "core/language/ja").glob("*.toml")
    seen = Counter(key for file in files for key in tomllib.loads(file.read_text("utf-8")))
    assert [key for key, times in seen.items() if times > 1] == []


def test_a_translation_has_the_same_values_and_no_english_plural():
    def fields(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name is not None}

    assert [key for key, text in JAPANESE.items() if fields(key) != fields(text)] == []
    assert [text for text in JAPANESE.values() if re.search(r"\{\w+:# ", text)] == []


def test_values_are_filled_in_once():
    language.use("ja")
    assert language.tr("Saved {name}.", name="{a}") == "{a} に保存しました。"
    assert language.tr("A user's {own} words") == "A user's {own} words"


def test_counts_and_lists():
    def said():
        return language.counted(1200, "step"), language.listed("abc"), language.listed("abc", 2)

    assert said() == ("1,200 steps", "a, b and c", "a, b and 1 more")
    language.use("ja")
    assert said() == ("1,200 ステップ", "a、b、c", "a、b ほか 1 個")
