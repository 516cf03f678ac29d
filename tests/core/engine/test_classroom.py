import random

import pytest

from core import Classroom, InputError, Run, Setup, load_world
from core.engine import snapshots
from core.engine.curve import POINTS


def classroom(*learners, **choices):
    return Classroom(Setup.of(load_world("corridor"), learners, **choices))


@pytest.fixture
def state(bits):
    def of(room):
        now = room.now
        runs = [(bits(run), run.move, run.update, run.options) for run in now.runs]
        return runs, repr(now.curves), now.entry, dict(now.setup.world.parameters), list(room.log)

    return of


def test_a_step_is_one_move_or_one_deferred_update():
    room = classroom("mc", "td", policy="left")
    room.tell("1 1 goal")
    mc, td = room.runs
    seen = []
    for _ in range(4):
        room.step()
        seen.append((td.steps, mc.values["1"], getattr(mc.update, "place", "waiting")))
    assert seen == [(1, 0, "waiting"), (2, 0, "waiting"), (2, 9, "1 of 2"), (2, 9.5, "2 of 2")]


def test_finishing_an_episode_stops_before_its_updates():
    room = classroom("mc", "td")
    for episodes in (1, 2):
        room.finish_episode()
        mc, td = room.runs
        assert mc.episodes == td.episodes == episodes
        assert mc.pending == mc.cursor.t > 0


def test_learners_do_not_depend_on_their_neighbours(bits):
    room = classroom("evaluation", "mc", "td", seed=3)
    room.play(episodes=50)
    for run in room.runs[1:]:
        alone = Run(load_world("corridor"), run.spec, seed=3, regret=True)
        alone.advance(episodes=50)
        assert bits(alone) == bits(run)
    assert room.runs[1].report().visits == room.runs[2].report().visits


def test_the_history_does_not_depend_on_how_the_run_was_cut_up():
    stepped, played = classroom("mc", "td"), classroom("mc", "td")
    while stepped.runs[0].steps < 700 or stepped.now.pending:
        stepped.step()
    played.play(steps=700)
    assert stepped.now.curves == played.now.curves
    assert stepped.log == played.log
    assert POINTS / 2 <= len(played.now.curves[0].points) < POINTS


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("learners", [("mc", "td"), ("mc:visits=first", "policy-iteration", "mc")])
def test_every_step_back_and_forward_is_exact(seed, learners, state, monkeypatch):
    monkeypatch.setattr(snapshots, "GAP", 0.0005)  # many snapshots, so that they get thinned
    monkeypatch.setattr(snapshots, "MOST", 5)
    room, rng = classroom(*learners), random.Random(seed)
    single_steps = [room.step] * 14 + [
        room.restart,
        lambda: room.change(settings={"p": rng.random()}),
        lambda: room.change(settings={"gamma": rng.random(), "start": "3"}),
        lambda: room.change(options={"alpha": rng.choice([0.1, "1/n", "auto"])}),
        lambda: room.change(policy=rng.choice(["left", "random"])),
        lambda: room.drive(rng.choice(["left", "right"])),
        lambda: room.tell("2 1 1 goal"),
    ]
    room.play(episodes=3)
    room.finish_episode()
    history = [state(room)]
    for _ in range(60):
        rng.choice(single_steps)()
        history.append(state(room))
    for earlier in reversed(history[:-1]):
        assert room.back()
        assert state(room) == earlier
    for later in history[1:]:
        assert room.step()
        assert state(room) == later


def test_stepping_back_through_a_long_play_retraces_single_steps(bits):
    stepped, played = classroom("mc", "td"), classroom("mc", "td")
    history = [[bits(run) for run in stepped.runs]]
    while stepped.runs[0].episodes < 6 or stepped.now.pending:
        stepped.step()
        history.append([bits(run) for run in stepped.runs])
    played.play(episodes=2)
    played.finish_episode()
    played.play(episodes=3)
    for expected in reversed(history):
        assert [bits(run) for run in played.runs] == expected
        more = played.back()
    assert not more


def test_a_step_back_after_millions_is_exact_and_the_snapshots_are_bounded(bits):
    room = classroom("td")
    room.play(steps=30_000_000)
    room.back()
    run = Run(load_world("corridor"), "td", regret=True)
    run.advance(steps=29_999_999)
    assert bits(room.runs[0]) == bits(run)
    assert len(room.log) == 1
    assert len(room._snapshots) <= snapshots.MOST


def test_playing_on_after_an_undo_does_not_redo_the_change():
    room = classroom("td")
    room.play(steps=5)
    room.restart()
    room.back()
    room.fresh_step()
    room.step()
    assert room.runs[0].steps == 7


def test_a_log_replays_in_another_classroom(bits):
    room = classroom("mc", "td")
    room.play(episodes=20)
    room.change(settings={"p": 0.2})
    room.drive("left")
    room.finish_episode()
    room.step()
    again = Classroom(room.first)
    for entry in room.log:
        again.do(entry)
    assert list(map(bits, again.runs)) == list(map(bits, room.runs))


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda room: room.change(settings={"p": 1.5}), "p must be a number from 0 to 1"),
        (lambda room: room.change(settings={"p": 0.1}, options={"alpha": 2}), "alpha must be"),
        (lambda room: room.change(policy="lefft"), "Did you mean 'left'"),
        (lambda room: room.change(learners=["tdd"]), "Did you mean 'td'"),
        (lambda room: room.change(learners=[]), "at least one"),
        (lambda room: room.tell("1 3"), "no move from '1' to '3'"),
        (lambda room: room.drive("up"), "Unknown action"),
    ],
)
def test_bad_input_leaves_the_classroom_as_it_was(act, message, state):
    room = classroom("mc", "td")
    room.play(steps=7)
    before = state(room)
    with pytest.raises(InputError, match=message):
        act(room)
    assert state(room) == before


def test_a_change_of_p_keeps_estimates_and_restarts_only_auto_step_sizes():
    room = classroom("mc", "mc:alpha=1/n")
    room.play(episodes=100)
    before = [(run.values, run.report().visits) for run in room.runs]
    room.change(settings={"p": 0.25})
    auto, mean = room.runs
    assert [(run.values, run.report().visits) for run in room.runs] == before
    assert (auto.agent.V.alpha.n.obj.sum(), mean.agent.V.alpha.n.obj.sum()) == (0, mean.steps)
    assert room.now.curves[0].changes == (auto.steps,)
    assert auto.update is None  # its old operands would not fit the new settings


def test_another_policy_restarts_the_estimates():
    room = classroom("td")
    room.play(episodes=10)
    room.change(policy="left")
    assert set(room.runs[0].values.values()) == {0}


def test_driving_tells_every_learner_the_same_moves():
    room = classroom("mc", "td:alpha=1")
    room.change(settings={"start": "2"})
    room.drive("right")
    room.drive("right")
    room.play(steps=0)
    mc, td = room.runs
    assert (mc.values["2"], mc.values["3"], td.values["2"], td.values["3"]) == (9, 10, -1, 10)
    assert "not drawn from the policy" in mc.report().notes[0]


def test_a_settled_method_takes_no_more_steps():
    room = classroom("value-iteration")
    room.play(episodes=10_000)
    log = list(room.log)
    assert room.runs[0].converged
    assert not room.step()
    assert room.log == log


def test_a_curve_stays_with_its_state_when_the_start_changes():
    room = Classroom(Setup.of(load_world("gambler"), ["td"]))
    room.play(steps=5)
    room.change(settings={"start": "25"})
    room.play(steps=5)
    assert [point.exact[0] for point in room.now.curves[0].points] == pytest.approx([0.4, 0.4])


@pytest.mark.parametrize("before", ["short episodes", "a quicker learner"])
def test_the_first_slice_of_a_job_is_short_whatever_went_before(before):
    """A slice sized by other work could hold millions of interpreted steps, and freeze the keys."""
    room = Classroom(Setup.of(load_world("corridor")))
    job = room.job()
    if before == "short episodes":
        for _ in range(10):
            room.finish_episode()
    else:
        [run.compile() for run in room.runs]
        for _ in range(10):
            room.work(job)
        room.change(learners=["ucbvi"])
    steps = room.runs[0].steps
    room.work(job)
    assert 0 < room.runs[0].steps - steps <= 100
