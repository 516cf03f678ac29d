"""A classroom lets go of old worlds, and a job that cannot fit is refused before it starts."""

import gc
import weakref

import pytest

from core import Classroom, InputError, Run, Setup, limits, load_world
from core.engine import snapshots
from core.engine.footprint import held, learnt


@pytest.mark.parametrize("reloading", [False, True])
def test_old_worlds_are_let_go_and_every_step_back_is_still_exact(reloading, monkeypatch, bits):
    room = Classroom(Setup.of(load_world("frozen-lake"), ["q-learning"]))
    # As on a large map: every change is worth a snapshot, and there is no room for another world.
    monkeypatch.setattr(snapshots, "GAP", 0)
    monkeypatch.setattr(snapshots, "BYTES", sum(held(room.runs).values()) // 2)
    worlds, history = [], []
    for i in range(1, 8):
        history.append((bits(room.runs[0]), room.now.setup.world.mdp.gamma))
        if reloading:
            room.change(world=load_world("frozen-lake", gamma=i / 10))
        else:
            room.change(settings={"gamma": i / 10})
        room.step()
        worlds.append(weakref.ref(room.now.setup.world.mdp))
    gc.collect()
    assert sum(world() is not None for world in worlds) <= 2
    for then in reversed(history):
        room.back()
        room.back()
        assert (bits(room.runs[0]), room.now.setup.world.mdp.gamma) == then


@pytest.fixture
def free(monkeypatch):
    monkeypatch.setattr(limits, "SMALL_JOB", 0)
    return lambda size: monkeypatch.setattr(limits, "free_memory", lambda: size)


def test_too_many_learners_are_refused_before_they_are_made(free, monkeypatch):
    world = load_world("gambler")
    one = Classroom(Setup.of(world, ["q-learning"]))
    free(20 * learnt(one.runs))
    one.restart()
    made, make = [], Setup.run
    monkeypatch.setattr(Setup, "run", lambda *a, **k: made.append(1) or make(*a, **k))
    with pytest.raises(InputError, match="Not enough memory for 32 learners"):
        one.change(learners=["q-learning"] * 32)
    assert (len(made), len(one.runs)) == (1, 1)
    free(1000)
    with pytest.raises(InputError, match="Not enough memory for a run"):
        Run(world, "q-learning")


def test_an_episode_that_outgrows_the_memory_stops_the_run_and_loses_nothing(free, bits):
    run, whole = (Run(load_world("corridor"), "mc", policy="1=right 2=left") for _ in range(2))
    free(learnt([run]))
    with pytest.raises(InputError, match="Not enough memory for what mc has to remember"):
        run.advance(steps=3000)
    free(10**9)
    run.advance(steps=3000 - run.steps)
    whole.advance(steps=3000)
    assert bits(run) == bits(whole)
