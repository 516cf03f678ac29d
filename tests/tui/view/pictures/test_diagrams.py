"""State diagrams: every arrow is labelled, no label is overprinted, bars are to scale."""

import random
import re
from dataclasses import replace

import pytest
from rich.cells import cell_len

from core import MDP, load_world
from core.mdp import Row
from core.worlds.layouts import Chain, Layout
from core.worlds.world import Blueprint
from tui.view.draw.canvas import Canvas
from tui.view.pictures import picture_of

MACHINE = "docs/examples/machine.toml"


def picture(board, size=(78, 21), moving=1.0):
    canvas, frame = Canvas(*size), replace(board.controller.frame(), moving=moving)
    picture_of(frame.world).draw(canvas, frame, "")
    return canvas


def text(board, size=(78, 21), moving=1.0):
    return "\n".join(picture(board, size, moving).lines())


def table(rows, layout, **more):
    return Blueprint("table", "", lambda: (MDP.from_rows(rows, gamma=0.9, **more), layout)).make()


def random_table(rng):
    """Every outcome has a reward of its own, by which its label can be found."""
    stem = rng.choice(["s", "state", "状態", "a rather long name "])
    names = [f"{stem}{s}" for s in range(rng.randint(1, 12))]
    rewards, rows = iter(range(101, 999)), []
    for name in names:
        for action in rng.sample(["go", "wait", "修理", "recharge"], rng.randint(1, 2)):
            chances = rng.choice([[1], [1], [0.25, 0.75]])
            rows += [Row(name, action, rng.choice(names), p, next(rewards)) for p in chances]
    return rows, table(rows, rng.choice([Chain(), Layout()]), states=names)


@pytest.mark.parametrize("seed", range(40))
def test_no_label_is_overprinted_or_left_out_in_silence(desk, seed):
    rng = random.Random(seed)
    rows, world = random_table(rng)
    board = desk(world, ["td"])
    board.room.play(steps=3)
    board.select(focus := rng.choice(world.mdp.states))
    for size in [(78, 9), (158, 45), (rng.randint(50, 160), rng.randint(6, 45))]:
        canvas = picture(board, size, moving=rng.choice([0.3, 0.6, 1]))
        drawn = "\n".join(canvas.lines())
        assert max(map(cell_len, canvas.lines())) <= size[0]
        in_view = {world.mdp.states[int(spot.action[7:-1])] for spot in canvas.spots()}
        found = [row for row in rows if f"+{row.reward}" in drawn]
        assert sorted(re.findall(r"\+\d*", drawn)) == [f"+{row.reward}" for row in found]
        for chance in (0.25, 0.75):
            assert drawn.count(f"{chance:.0%}") == sum(x.probability == chance for x in found)
        for action in world.mdp.actions if world.mdp.n_actions.max() > 1 else []:
            assert drawn.count(action) == sum(row.action == action for row in found)
        missing = [row for row in rows if row.state in in_view and row not in found]
        assert bool(missing) == ("Not all arrows fit" in drawn)
        counted = re.search(r"(\d+) more from", drawn)
        assert sum(row.state == focus for row in missing) == (int(counted[1]) if counted else 0)


def test_the_machine_has_its_actions_odds_and_rewards(desk):
    drawn = text(desk(MACHINE), (158, 30))
    for label in ("80%", "use 20% +3", "66.7%", "use 33.3%", "fix -2"):
        assert label in drawn
    assert "●" in desk(MACHINE).cells("good")[0]
    assert "●" in desk(load_world(MACHINE, p=1)).drive("use").cells("worn")[0]


def test_an_arc_leaves_one_box_and_points_into_the_other(desk):
    canvas = picture(desk("corridor"))
    y = next(y for y, line in enumerate(canvas.lines()) if "▼" in line)
    ends = [canvas.action_at(canvas.lines()[y].index(mark), y) for mark in "┴▼"]
    assert ends == ["select(0)", "select(3)"]
    assert "left, 50% of the time: +10" in "".join(canvas.lines()[:y])


def test_the_corridor_shows_its_values_and_a_figure_on_a_small_screen(desk):
    board = desk("corridor", ["td:initial=2"])
    for cell, exact in zip("123", ["6.20", "5.80", "7.40"], strict=True):
        assert re.search(f"{exact}.*2.00", board.cells(cell)[0])
    assert "╱┃╲" in board.text()
    board = desk("corridor", ["mc:initial=1", "td:initial=2"])
    assert re.search("7.40.*1.00.*2.00", board.cells("3")[0])


@pytest.mark.parametrize("estimate", [3.1, -3.1])
def test_bars_are_to_scale(desk, estimate):
    canvas = picture(desk("corridor", [f"td:initial={estimate}"]), (78, 60))
    box = canvas.spots()[0]
    heights = {
        style: max(
            sum(canvas._chars[y][x] == "█" and canvas._styles[y][x] == style for y in box.y)
            for x in box.x
        )
        for style in ("exact", "series0")
    }
    assert heights["exact"] > 15
    assert heights["series0"] == pytest.approx(heights["exact"] / 2, abs=1)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("corridor", {"p": 0}),
        ("corridor", {"p": 1}),
        ("random-walk", {"p": 1, "left_reward": -1}),
        ("max-bias", {"mean": 1}),
        ("river-swim", {"p": 0.95}),
        (MACHINE, {"p": 0, "repair": 0}),
    ],
)
def test_with_the_secrets_hidden_the_picture_is_that_of_any_parameters(desk, name, settings):
    boards = [desk(load_world(name, **given), ["td:initial=1"]) for given in ({}, settings)]
    assert text(boards[0]) != text(boards[1])
    for board in boards:
        board.controller.toggle_secrets()
    for size in [(78, 8), (158, 45)]:
        first, second = (picture(board, size) for board in boards)
        assert all(first.same_row(second, y) for y in range(size[1]))


def test_a_scene_that_hides_the_table_has_no_values_in_the_picture(desk):
    board = desk("corridor", ["td:initial=2"])
    board.show(hidden=frozenset({"table"}))
    assert not re.search(r"\d\.\d|█", text(board, (78, 9)))


def test_a_reward_process_has_no_actions(desk):
    rows = [Row("a", "left", "b", reward=1), Row("b", "onward", "a", reward=2)]
    board = desk(table(rows, Layout()), ["value-iteration"]).settle()
    assert not re.search("left|onward|action|✗", text(board))
    assert all("◀" not in board.cells(name)[0] for name in "ab")


def test_a_box_shows_the_greedy_action(desk):
    board = desk(MACHINE, ["value-iteration"]).settle()
    assert "use" not in board.cells("good")[0]  # its only action
    assert "fix" in board.cells("worn")[0]


def test_a_long_walk_shows_the_exact_value_of_every_state_when_there_is_room(desk):
    canvas = picture(desk(load_world("random-walk", states=19), ["td:initial=0"]), (118, 44))
    lines = canvas.lines()
    y = next(y for y, line in enumerate(lines) if line.startswith("left"))
    heights = []
    for name in "ABCDEFGHIKLMNOPQRS":  # the agent stands on J
        x = lines[y].index(name)
        heights.append(next(k for k in range(1, y) if canvas._styles[y - k][x] == "exact"))
    assert heights[-1] > 20
    assert heights == sorted(set(heights))  # k/20 rises with every state
