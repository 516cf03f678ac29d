"""The examples in the README and in docs/ run, and print what they say."""

import json
import re
import shlex
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from core import limits, load_world
from tui.cli import COMMANDS, main
from tui.keys import COMMON, WATCH

ROOT = Path(__file__).parent.parent
PAGES = {p.name: p.read_text("utf-8") for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
PYTHON = re.compile(r"```python\n(.*?)```(?:\s+prints\s+```text\n(.*?)```)?", re.DOTALL)
PRINTED = {
    line: printed
    for text in PAGES.values()
    for line, printed in re.findall(r"([^\n]*)\n```\s+prints\s+```text\n(.*?)```", text, re.DOTALL)
}
LINES = sorted(
    line
    for text in PAGES.values()
    for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    for line in block.splitlines()
    if line.startswith("valuelab")
)


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", sorted(name for name in PAGES if PYTHON.search(PAGES[name])))
def test_python_examples(page, capsys):
    names = {"__name__": "example"}
    for code, printed in PYTHON.findall(PAGES[page]):
        exec(compile(code, page, "exec"), names)
        output = capsys.readouterr().out
        assert output == printed or not printed


def test_the_notebook():
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    names = {}
    for cell in json.loads(Path("from-arrays.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    pyplot.close(names["ax"].figure)
    P, R, V = names["P"], names["R"], names["best"].V
    assert (R.T + 0.9 * P @ V).max(axis=0) == pytest.approx(V)  # the Bellman equation
    assert (names["lazy"].V < V).all()
    assert {x.title for x in names["result"].learners} <= {x.get_text() for x in names["ax"].texts}
    assert len(names["last"]) == 200


@pytest.mark.parametrize("line", LINES)
def test_commands(line, capsys, monkeypatch):
    served = []
    monkeypatch.setattr("tui.web.server.serve_module", lambda *where: served.append(where))
    arguments = shlex.split(line.partition(" > ")[0], comments=True)[1:]
    with pytest.raises(SystemExit) as end:
        main(arguments)
    out, err = capsys.readouterr()
    # One that opens the screen has checked all its input before it asks for a terminal.
    assert (
        end.value.code == 0 and (out or served or "Saved" in err)
    ) or "needs a terminal" in err, err
    if line in PRINTED:  # a line of three dots stands for any lines
        shown = map(re.escape, PRINTED[line].split("...\n"))
        assert re.fullmatch(r"(?:.*\n)+".join(shown), out), out


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / path if path else page
        assert linked.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8")) if anchor else []
        assert not anchor or anchor in [h.lower().replace(" ", "-") for h in headings], anchor


def test_the_code_names_pages_that_exist():
    code = "".join(f.read_text("utf-8") for p in ("core", "tui") for f in (ROOT / p).rglob("*.py"))
    named = set(re.findall(r"docs/([\w-]+\.md)", code))
    assert named
    assert named <= set(PAGES)


def test_world_files_are_shown_as_they_are_shipped():
    for name in ("machine.toml", "bridge.toml"):
        assert Path(name).read_text("utf-8") in PAGES["worlds.md"]


def test_the_architecture_page_lists_every_folder():
    files = (f for package in ("core", "tui") for f in (ROOT / package).rglob("*.*"))
    folders = {f.parent.relative_to(ROOT).as_posix() for f in files if f.suffix in (".py", ".toml")}
    assert set(re.findall(r"(?m)^\| `([\w/]+)/` \|", PAGES["architecture.md"])) == folders


def test_every_command_key_and_limit_is_documented():
    assert all(f"`valuelab {name}" in PAGES["commands.md"] for name in COMMANDS)
    letters = [b.key for b in (*WATCH, *COMMON) if len(b.key) == 1 and b.key.isalpha()]
    assert all(f"`{letter}`" in PAGES["screen.md"] for letter in letters)
    for name in ("STATES", "TRANSITIONS", "HORIZON", "CUTOFF", "SEEDS", "CHECKPOINTS", "LEARNERS"):
        assert f"| {getattr(limits, name):,}" in PAGES["limits.md"]


def row(page, name):
    """The cells of the first table row about `name`, and the NAME=VALUE pairs in its last."""
    cells = re.search(rf"(?m)^\| `{name}` \| (.*) \|$", PAGES[page])[1].split(" | ")
    return cells, dict(re.findall(r"`(\w+)=?([^`]*)`", re.sub(r"\(or .*?\)", "", cells[-1])))


def test_the_tables_give_the_real_defaults(capsys):
    with pytest.raises(SystemExit):
        main(["list", "--json"])
    listed = json.loads(capsys.readouterr().out)
    for world in listed["worlds"]:
        cells, shown = row("worlds.md", world["name"])
        defaults = {x["name"]: x["default"] for x in world["parameters"]}
        assert [(x, float(Fraction(shown[x]))) for x in shown] == list(defaults.items())
        assert float(cells[1]) == load_world(world["name"]).mdp.gamma
    shared = {"alpha": "auto", "epsilon": "0.1", "initial": "0"}
    for learner in listed["learners"]:
        shown = {x: v or shared[x] for x, v in row("learners.md", learner["name"])[1].items()}
        defaults = {x["name"]: str(x["default"]).lower() for x in learner["options"]}
        assert shown == {x: v.removesuffix(".0") for x, v in defaults.items()}


def test_the_quoted_learner_is_the_real_one():
    quoted = re.search(r"```py\n(.*?)```", PAGES["textbook.md"], re.DOTALL)[1]
    source = (ROOT / "core/learners/td/q_learning.py").read_text("utf-8")
    assert " ".join(quoted.split()) in " ".join(source.split())
