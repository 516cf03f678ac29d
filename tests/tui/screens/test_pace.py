"""The header gives the rate that play reaches. Time is the test's own, so nothing waits."""

import re

import pytest

from core import Setup, load_world
from tui.controller import Controller
from tui.screens.watch import WatchScreen


class Clock:
    now = 0.0


class Slow:
    def __init__(self, n_states, seconds=0.0):
        self.V, self.seconds = [0.0] * n_states, seconds

    def learn(self, s, a, r, s2, done):
        Clock.now += self.seconds


@pytest.fixture
def playing(show, monkeypatch):
    monkeypatch.setattr("tui.playback.perf_counter", lambda: Clock.now)
    monkeypatch.setattr("tui.screens.base.FRAME_RATE", 0.001)  # the test gives the frames

    def opened(seconds, speed):
        setup = Setup.of(load_world("corridor"), [Slow])
        learner = setup.learners[0].having({"seconds": seconds})
        return show(WatchScreen(Controller(Setup.of(setup.world, [learner]), speed)))

    return opened


def play(user, seconds):
    """The rate in the header afterwards, and the rate that was made."""
    screen, began = user.app.screen, Clock.now
    steps = screen.controller.moment.lead.steps
    while Clock.now < began + seconds:
        Clock.now += 0.05
        screen.tick()
        if task := screen.controller._worker._awaited:
            task.wait()
            screen.controller._worker.tick()
    screen.redraw()
    made = (screen.controller.moment.lead.steps - steps) / (Clock.now - began)
    return float(re.search(r"playing ([\d.]+)/s", user.text)[1]), made


async def test_a_slow_learner_is_shown_at_the_rate_that_it_reaches(playing):
    async with playing(seconds=0.05, speed=30) as user:
        await user.press("space")
        shown, made = play(user, 4)
        assert made < 20
        assert shown == pytest.approx(made, rel=0.1)


async def test_time_behind_a_dialog_does_not_count_as_slowness(playing):
    async with playing(seconds=0.0, speed=8) as user:
        await user.press("space")
        assert play(user, 1.5)[0] == 8
        Clock.now += 20
        assert [play(user, 0.5)[0] for _ in range(4)] == [8] * 4
