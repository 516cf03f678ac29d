"""What a newcomer is told: the first minute, the task, help, the palette and the curves."""

from itertools import pairwise

import pytest
from textual.widgets import Input, OptionList

from core import Classroom, Run, Setup, load_world
from core.worlds import WORLDS
from tui.controller import Controller
from tui.keys import commands
from tui.screens.compare import CompareScreen
from tui.screens.watch import WatchScreen
from tui.view.draw.canvas import Canvas
from tui.view.draw.chart import BLOCKS
from tui.view.frame import Frame
from tui.view.panels.returns import episode_means


def lines(controller, size=(80, 24)):
    canvas = Canvas(*size)
    WatchScreen(controller).draw(canvas)
    return canvas.lines()


def controller_of(world, learners=None, speed=None, **choices):
    return Controller(Setup.of(load_world(world), learners, **choices), speed)


@pytest.fixture
def wait(monkeypatch):
    """Lets seconds pass on a clock of the test's own, at sixteen frames a second."""
    now = [0.0]
    monkeypatch.setattr("tui.playback.perf_counter", lambda: now[0])
    monkeypatch.setattr("tui.playback.BUDGET", 30)

    def waited(controller, seconds):
        for _ in range(int(16 * seconds)):
            now[0] += 1 / 16
            controller.tick()

    return waited


def test_left_alone_it_starts_slowly_and_settles_within_a_minute(wait):
    c = controller_of("corridor")
    c.play()
    wait(c, 8)
    assert [run.steps for run in c.moment.runs] == [16, 16]  # no step went to a replay
    assert not c.moment.pending
    wait(c, 25)
    for run in c.moment.runs:
        assert run.episodes > 3000
        assert run.V[:3] == pytest.approx([6.2, 5.8, 7.4], abs=0.2)
    c.nudge(1)
    assert c.speed == 2


@pytest.mark.parametrize("speed", [None, 4])
def test_a_chosen_speed_holds(wait, speed):
    c = controller_of("corridor", speed=speed)
    c.play()
    if speed is None:
        c.change_speed(1)
    wait(c, 30)
    assert c.moment.lead.steps == 120


@pytest.mark.parametrize("episodes", [10, 5000])
def test_the_sparklines_fall(episodes):
    c = controller_of("corridor")
    c.room.play(episodes=episodes)
    rows = [line for line in lines(c) if line.startswith((" rms error", " log–log"))]
    assert len(rows) == 2
    for row in rows:
        bars = [BLOCKS.index(char) for char in row if char in BLOCKS[1:]]
        assert min(bars[:5]) >= 6
        assert max(bars[-5:]) <= 3


def test_the_sparklines_follow_a_change_closely_however_long_the_run():
    c = controller_of("corridor")
    c.room.play(steps=5000)
    c.nudge(1)
    c.room.play(steps=10)
    curve = c.moment.curves[0]
    assert [point.steps for point in curve.log_spaced[-10:]] == list(range(5000, 5010))
    assert all(point.steps == i * curve.stride for i, point in enumerate(curve.points))


@pytest.mark.parametrize("world", WORLDS)
def test_one_whole_line_says_what_is_being_learnt(world):
    task = lines(controller_of(world))[1]
    assert task.endswith(".")
    assert " V" in task or "the best action" in task


def test_news_leaves_the_picture_as_it_is():
    c = controller_of("corridor")
    before = lines(c)
    c.say("One line.\nAnd another.")
    assert any("6.2" in line for line in before[:9])  # the cells show their values
    assert lines(c)[:9] == before[:9]


async def test_help_explains_the_words_before_the_keys(watch):
    async with watch() as user:
        await user.press("?")
        words = ["Monte Carlo", "Temporal difference", "Dynamic programming", "Vπ", "step size"]
        places = [user.text.index(word) for word in [*words, "play or pause", "quit"]]
        assert places == sorted(places)
        await user.press("down")
        assert "marks a change" in " ".join(user.text.split())


async def test_a_count_that_started_over_is_explained(watch):
    async with watch() as user:
        await user.press("e", "e", "]", "e", "n")
        assert "α = 1/n, n since the change" in user.text
        assert "started over, since the old samples came from another world" in user.text
    async with watch(alpha="1/n") as user:  # this count goes on
        await user.press("e", "e", "]", "e", "n")
        assert "since the" not in user.text


def test_the_footer_offers_the_main_actions_at_80_columns():
    c = controller_of("corridor")
    c.play()
    assert all(hint in lines(c)[-1] for hint in ("o policy", "r restart", "g run N", "q quit"))


async def test_the_palette_runs_an_action_by_name(watch):
    async with watch() as user:
        await user.press("ctrl+p", *"raise p")
        while "Raise p" not in user.text or "Restart" in user.text:
            await user.pilot.pause(0.02)
        await user.press("enter")
        while not isinstance(user.app.screen, WatchScreen):
            await user.pilot.pause(0.02)
        await user.pilot.pause(0.02)
        assert "p = 0.55" in user.text


def test_a_row_of_help_that_names_two_keys_gives_two_commands():
    for screen in (WatchScreen(controller_of("corridor")), CompareScreen(None)):
        named = {name: binding.action for name, binding in commands(screen)}
        lowering = [name for name in named if name.startswith("lower ")]
        assert lowering
        for name in lowering:
            assert named[name] == named[name.replace("lower", "raise")].replace("(1)", "(-1)")


def test_the_picture_grows_with_the_window_and_z_shows_it_alone():
    def rows(c, size):
        canvas = Canvas(*size)
        WatchScreen(c).draw(canvas)
        cells = ((x, y) for y in range(size[1]) for x in range(0, size[0], 3))
        return len({y for x, y in cells if (canvas.action_at(x, y) or "").startswith("select")})

    c = controller_of("gridworld")
    heights = [rows(c, size) for size in ((80, 24), (120, 36), (160, 48))]
    assert all(a < b for a, b in pairwise(heights))
    c = controller_of("gambler")
    before = rows(c, (80, 24))
    c.toggle_zoom()
    assert rows(c, (80, 24)) > before
    assert not any("rms error" in line for line in lines(c))


async def test_the_cliff_shows_both_learners_whole_and_a_click_picks_one(watch):
    async with watch("cliff") as user:
        await user.press("n", "n")
        starts = [line.split("  ")[0].strip() for line in user.text.splitlines()[-10:]]
        assert (starts.count("SARSA"), starts.count("Q-learning")) == (2, 2)
        assert user.text.count(" + 0.5 × [") == 2
        canvas, controller = user.app.screen.widget.canvas, user.app.screen.controller
        cells = ((x, y) for y in range(24) for x in range(80))
        spot = next(cell for cell in cells if canvas.action_at(*cell) == "select(5, 1)")
        await user.pilot.click(offset=spot)
        await user.pilot.pause(0.01)
        assert (controller.display.selected, controller.frame().focus.title) == (5, "Q-learning")


def test_the_curves_of_return_and_length_are_the_episodes_own():
    world = load_world("cliff")
    room = Classroom(Setup.of(world, ["q-learning"]))
    room.play(episodes=30)
    twin, episodes = Run(world, "q-learning", **room.runs[0].options), {}
    for event in twin.events(episodes=30):
        if hasattr(event, "reward"):
            episodes.setdefault(event.episode, []).append(event.reward)
    last, returns, lengths = episode_means(Frame(room.now).focus, 10)
    assert (len(last), last[-1]) == (10, 30)
    for (a, b), G, length in zip(pairwise([0, *map(int, last)]), returns, lengths, strict=True):
        group = [episodes[i + 1] for i in range(a, b)]
        assert pytest.approx(sum(map(sum, group)) / len(group)) == G
        assert length == pytest.approx(sum(map(len, group)) / len(group))


def test_the_curves_take_the_place_of_updates_that_are_too_fast_to_read(wait):
    c = controller_of("cliff", speed=1000)
    c.play()
    wait(c, 2)
    assert any("return per episode" in x and "steps per episode" in x for x in lines(c))
    c.pause()
    assert any("Q(s, a) + α" in line for line in lines(c))


def test_a_reward_process_shows_no_policy():
    c = controller_of("random-walk")
    c.room.play(steps=5)
    c.select(2)
    text = "\n".join(lines(c, (120, 36)))
    assert "exact Q" in text
    assert not any(mark in text for mark in ("policy", "★", "greedy", " a="))


def test_parts_of_a_world_file_that_have_no_effect_are_named(tmp_path, wait):
    path = tmp_path / "maze.toml"
    path.write_text('[grid]\nmap = "S.G"\n[grid.cells]\nG = {terminal = true}\nX = {reward = 5}')
    c = controller_of(str(path))
    c.play()
    wait(c, 1)
    assert any("not on the map" in line for line in lines(c))


async def test_the_palette_turns_pages_only_when_its_list_has_room(watch):
    """It also has none for a moment after it opens, or after a letter is typed."""
    for size, turned in (((80, 24), True), ((80, 2), False)):
        async with watch(size=size) as user:
            await user.press("ctrl+p")
            choices = user.app.screen.query_one(OptionList)
            while choices.highlighted is None:
                await user.pilot.pause(0.02)
            await user.pilot.pause(0.02)
            await user.press("pageup", "pagedown")
            assert (choices.highlighted > 0) == turned


async def test_the_palette_outlives_a_window_that_is_dragged_shut(watch):
    async with watch() as user:
        await user.press("ctrl+p")
        while "undoes anything" not in user.text:
            await user.pilot.pause(0.02)
        for width in (*range(9, 0, -1), 80):
            await user.pilot.resize_terminal(width, 24)
        assert "undoes anything" in user.text


async def test_the_palette_acts_once_on_enter_held_down(watch):
    async with watch() as user:
        await user.press("ctrl+p", *"raise p")
        while "Raise p" not in user.text or "undoes anything" in user.text:
            await user.pilot.pause(0.02)
        palette = user.app.screen
        choices, line = palette.query_one(OptionList), palette.query_one(Input)
        palette.post_message(OptionList.OptionSelected(choices, choices.options[0], 0))
        palette.post_message(Input.Submitted(line, ""))  # on its way as the palette closes
        while "p = 0.5 " in user.text or user.app.screen is palette:
            await user.pilot.pause(0.02)
        await user.pilot.pause(0.02)
        assert "p = 0.55" in user.text


async def test_a_long_row_of_help_is_shown_whole(watch):
    async with watch() as user:
        await user.press("c", "question_mark")
        assert user.line("p ") == "p type the tolerance, δ, seeds, steps …".split()  # noqa: SIM905
        assert user.line("? ") == ["?", "help"]
