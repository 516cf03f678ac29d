"""What draws many cells at once must agree with what draws one."""

import random

import numpy as np
import pytest

from core import Classroom, Setup, load_world
from tui.themes import PALETTES
from tui.view.draw.canvas import Canvas
from tui.view.frame import Frame
from tui.view.pictures import sheets


@pytest.mark.parametrize("ascii_only", [False, True])
def test_dots_are_puts_even_over_wide_characters(ascii_only):
    rng = random.Random(0)
    cells = [(rng.randrange(8), rng.randrange(5), rng.choice("│●x"), "dim") for _ in range(25)]
    many, single = Canvas(12, 6, ascii_only), Canvas(12, 6, ascii_only)
    for canvas in (many, single):
        canvas.write([[("状a態の価値b", "bold")]] * 6)
    many.part(2, 1, 8).dots(cells)
    for cell in cells:
        single.part(2, 1, 8).put(*cell)
    assert all(many.same_row(single, y) for y in range(6))


def test_stamps_that_do_not_fit_are_left_out():
    stamp, canvas = Canvas(3, 2), Canvas(9, 3)
    stamp.write([[("abc", "")], [("def", "")]])
    canvas.part(1, 1).paste(stamp, stamp, stamp)
    canvas.part(0, 2).paste(stamp)
    assert canvas.lines() == ["", " abcabc", " defdef"]


@pytest.mark.parametrize("steps", [0, 200])
def test_a_maps_picks_are_those_of_each_state(steps):
    world = load_world("cliff")
    room = Classroom(Setup.of(world, ["sarsa", "value-iteration", "reinforce", "td"]))
    room.play(steps=steps)
    frame, states = Frame(room.now), np.flatnonzero(world.mdp.n_actions == 4)
    pairs = world.mdp.first_pair[states, None] + np.arange(4)
    for sheet in [*map(sheets.learned, frame.learners), sheets.optimal(frame)]:
        for s, own, picks, wrong in zip(states, pairs, *sheet.picks_among(pairs), strict=True):
            assert own[picks].tolist() == sheet.picks(frame, s)
            assert wrong == bool(sheet.mistakes(s))


async def test_rows_that_are_kept_take_a_new_theme(watch):
    async with watch() as user:
        await user.press("n", "t")
        strips = user.app.screen._compositor.render_strips()
        papers = {segment.style.bgcolor.name for strip in strips for segment in strip}
        assert PALETTES["light"].colours["ground"] in papers
        assert PALETTES["dark"].colours["ground"] not in papers
