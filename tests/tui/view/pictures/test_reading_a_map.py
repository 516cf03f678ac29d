"""What a newcomer reads off a picture: its size, colours, arrows, names and legend."""

import re

import numpy as np
import pytest
from textual.color import Color

from tui.themes import PALETTES
from tui.view.draw.canvas import Canvas
from tui.view.pictures import picture_of
from tui.view.pictures.heat import Heat
from tui.view.pictures.sheets import learned, optimal


def alone(board, size, **options):
    canvas, frame = Canvas(*size), board.controller.frame()
    picture = picture_of(frame.world)
    picture.draw(canvas, frame, frame.display.view or picture.layers[0], **options)
    return canvas


def numbers(cell):
    return [float(x) for x in re.findall(r"-?[\d.]+", cell)]


@pytest.mark.parametrize(
    "world", ["gridworld", "four-by-three", "gambler", "execution", "portfolio", "hedging"]
)
@pytest.mark.parametrize("size", [(120, 34), (160, 46)])
def test_a_picture_alone_fills_most_of_the_window(desk, world, size):
    lines = alone(desk(world), size).lines()
    used = [y for y, line in enumerate(lines) if line]
    assert used[-1] - used[0] > 0.6 * size[1]
    assert max(map(len, lines)) > 0.8 * size[0]


@pytest.mark.parametrize("theme", PALETTES)
def test_colour_follows_sign_whatever_the_other_values(theme):
    rng, colours = np.random.default_rng(0), PALETTES[theme].colours
    for _ in range(50):
        values = rng.normal(rng.normal(0, 20), 10 ** rng.uniform(-2, 2), 25)
        heat = Heat.of(values, errors=bool(rng.integers(2)))
        assert (heat.low < 0, heat.high > 0) == (values.min() < 0, values.max() > 0)
        zero = Color.parse(colours[heat.shade(0)])
        for value, shade in zip(values, heat.shades(values), strict=True):
            colour = Color.parse(colours[shade])
            assert (value > 0) == (colour.r > zero.r if theme == "mono" else colour.b > colour.r)


def test_the_legend_gives_both_ends_and_zero(desk):
    assert "value  +0.428     +0.958" in desk("four-by-three", ["value-iteration"]).settle().text()
    assert desk("gridworld").line("value ").split()[:3] == ["value", "-1.98", "0"]


def test_a_cell_with_no_room_for_its_number_still_has_its_sign(desk):
    board = desk("gridworld", ["evaluation", "evaluation:initial=1"]).settle()
    board.show(zoom=True)
    assert [board.cells(name, (40, 10))[0][0] == "-" for name in ("4,4", "0,2")] == [True, False]


def test_evaluation_shows_the_greedy_moves_of_figure_4_1(desk):
    board = desk("small-grid", ["evaluation"])
    board.room.play(steps=3 * 14)
    for name, best in {"0,1": "←", "0,3": "←↓", "1,1": "←↑", "1,2": "←↓", "3,0": "↑→"}.items():
        assert [set(cell) & set("←↑↓→✗") for cell in board.cells(name)] == [set(best)] * 2
    assert "→ greedy move" in board.text()


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
def test_the_four_action_values_stand_at_their_sides(desk, size):
    board = desk("cliff", ["q-learning:alpha=0.5"]).drive("right")
    board.show(view="action-values", zoom=True)
    learnt, *exact = board.cells("3,0", size)  # read as up, left, right, down
    assert numbers(learnt) == [0, 0, -50, 0]
    assert [numbers(cell) for cell in exact] == [[-13, -14, -113, -14]] * (size[0] > 80)


def test_action_values_follow_gymnasiums_order_and_keep_the_secret(desk):
    board = desk("gym:CliffWalking-v1", ["value-iteration"]).settle()
    board.controller.toggle_secrets()
    board.show(view="action-values")
    (cell,) = board.cells("36", (160, 48))
    up, left, right, down = numbers(cell)
    assert up > left == down > right
    assert "↑" in cell


@pytest.mark.parametrize(
    ("world", "words"),
    [
        ("cliff", ["CLIFF: -100, back to the start", "GOAL", "S start", "● agent"]),
        ("windy", ["wind", "▲▲", "goal", "S start"]),
        ("four-by-three", ["GOAL", "PIT", "wall", "start"]),
        ("frozen-lake", ["HOLE", "GOAL", "start"]),
        ("gridworld", ["A jumps to A′ +10", "B jumps to B′ +5"]),
    ],
)
def test_the_landmarks_are_named(desk, world, words):
    text = desk(world).text().lower()
    assert [word for word in words if word.lower() not in text] == []


def test_a_click_names_the_learner_whose_map_it_is(desk):
    canvas = alone(desk("small-grid"), (80, 22))
    actions = [spot.action for spot in canvas.spots() if re.match(r"select\(5\b", spot.action)]
    assert actions == ["select(5, 0)", "select(5, 1)", "select(5)"]


@pytest.mark.parametrize(("size", "sign"), [((80, 22), "╔"), ((30, 6), "[")])
def test_a_cursor_can_stand_on_a_wall_and_any_cell_can_be_clicked(desk, size, sign):
    canvas = alone(desk("four-by-three"), size, cursor=(1, 1))
    y, line = next((y, line) for y, line in enumerate(canvas.lines()) if sign in line)
    assert canvas.action_at(line.index(sign), y) == "point(1, 1)"
    found = {canvas.action_at(x, y) for x in range(size[0]) for y in range(size[1])}
    assert found == {None, *(f"point({r}, {c})" for r in range(3) for c in range(4))}


def test_a_reward_process_has_no_policy(desk, world_file):
    world = world_file(
        'gamma = 0.5\nstart = "a"\nterminal = ["b"]\n'
        'transitions = [{ from = "a", action = "go", to = "b", reward = 1 }]'
    )
    frame = desk(world, ["q-learning"]).controller.frame()
    for sheet in (learned(frame.focus), optimal(frame)):
        assert (sheet.picks(frame, 0), sheet.judged) == ([], False)


def test_alone_at_120_columns_a_five_by_five_grid_has_large_digits(desk):
    board = desk("gridworld", ["evaluation", "value-iteration"]).settle()
    board.show(zoom=True)
    assert "┏━┓" in board.text((120, 36))
    assert [numbers(cell)[0] for cell in board.cells("0,1", (120, 36))] == [8.8, 24.4]
