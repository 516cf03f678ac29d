import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core import MDP, Backup, Classroom, Run, Setup, iterate, load_world, solve
from core.engine.iterate import METHODS
from core.mdp import Row
from core.worlds.layouts import Layout
from core.worlds.world import Blueprint


def world_of(rows, **parts):
    return Blueprint("test", "", lambda: (MDP.from_rows(rows, **parts), Layout())).make()


def test_each_backup_is_an_event_with_its_bellman_sum():
    events = list(Run(load_world("corridor"), "evaluation").events(episodes=2))
    assert all(isinstance(event, Backup) for event in events)
    assert [(e.sweep, e.place, e.new) for e in events[:4]] == [
        (1, "1 of 3", 1.75),
        (1, "2 of 3", -1),
        (1, "3 of 3", 4.5),
        (2, "1 of 3", 1.6875),
    ]
    assert events[3].remarks[0] == "q(left) = 0.5 [10 + 0] + 0.5 [-1 + 1.75] = 5.375"


def test_in_place_a_backup_reads_the_values_of_its_own_sweep():
    _, second = Run(load_world("corridor"), "evaluation:in_place=true").events(steps=2)
    assert second.numbers == "0.5 × 0.75 + 0.5 × (-1)"


def test_two_sweeps_of_the_small_grid():
    values = iterate(load_world("small-grid"), "evaluation", sweeps=2).solution.values
    assert [values[f"0,{column}"] for column in range(4)] == [0, -1.75, -2, -2]


@pytest.mark.parametrize("method", METHODS)
def test_a_loop_paying_1_is_worth_100(method):
    done = iterate(world_of([Row("s", "stay", "s", reward=1)], gamma=0.99), method)
    assert done.converged
    assert done.solution.values["s"] == pytest.approx(100, rel=1e-9)


def test_policy_iteration_stops_on_ties_and_shows_them():
    twins = world_of([Row("s", a, "end", reward=1) for a in "ab"], terminal=["end"])
    for world, state in ((twins, "s"), (load_world("corridor", p="1/3"), "1")):
        done = iterate(world, "policy-iteration")
        assert done.converged
        assert len(done.solution.best_actions[state]) == 2


def test_policy_iteration_recovers_from_a_policy_that_never_finishes():
    done = iterate(load_world("corridor"), "policy-iteration", policy="1=right 2=left 3=right")
    assert done.solution.values == pytest.approx({"1": 9, "2": 9, "3": 10, "goal": 0})


@pytest.mark.parametrize("method", ["policy-iteration", "value-iteration"])
@pytest.mark.parametrize("name", ["frozen-lake", "gambler", "cliff", "windy"])
def test_the_policy_that_a_method_returns_earns_the_optimum(name, method):
    world = load_world(name, gamma=1, **({"slip": 0} if name == "frozen-lake" else {}))
    done = iterate(world, method)
    assert done.converged
    assert pytest.approx(solve(world).V) == solve(world, done.solution.policy).V


def test_with_a_free_loop_value_iteration_says_where_it_is_wrong():
    rows = [Row("a", "stay", "a"), Row("a", "go", "b", reward=1), Row("b", "go", "end", reward=-2)]
    done = iterate(world_of(rows, terminal=["end"]), "value-iteration")
    assert (done.solution.values["a"], done.exact.values["a"]) == (1, 0)
    assert "not on the exact values of a" in done.notes[0]


def test_values_that_fall_for_ever_do_not_hang():
    done = iterate(load_world("corridor", p=0), "evaluation", policy="left")
    assert not done.converged
    assert "had not settled" in done.notes[-1]


@st.composite
def agreeable_worlds(draw):
    """Either γ < 1, or every move loses, so that every endless loop does."""
    gamma = draw(st.sampled_from([0, 0.5, 0.9, 1]))
    rewards = st.integers(-3, -1 if gamma == 1 else 3)
    names = [str(s) for s in range(draw(st.integers(1, 4)))]
    rows = [
        Row(s, str(a), draw(st.sampled_from([*names, "end"])), chance, draw(rewards))
        for s in names
        for a in range(draw(st.integers(1, 3)))
        for chance in draw(st.sampled_from([(1,), (0.5, 0.5), (0.25, 0.75)]))
    ]
    return world_of(rows, terminal=["end"], gamma=gamma)


@settings(max_examples=150)
@given(agreeable_worlds(), st.sampled_from(METHODS), st.booleans())
def test_the_methods_agree_with_the_exact_solver_where_they_must(world, method, in_place):
    exact = solve(world, "random" if method == "evaluation" else None)
    assume(np.isfinite(exact.V).all())
    done = iterate(world, method, in_place=in_place)
    assert done.converged
    assert not done.notes
    assert done.solution.values == pytest.approx(exact.values, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("name", ["cliff", "gambler"])
def test_policy_iteration_begins_with_a_policy_that_it_can_improve(name):
    world = load_world(name)
    assert Run(world, "policy-iteration").report().start_gap > 0
    room = Classroom(Setup.of(world, ["td"]))
    assert room.now.setup.policy == "optimal"
    room.change(learners=["policy-iteration"])
    assert room.now.setup.policy == "random"
    assert Setup.of(world, ["policy-iteration"], policy="optimal").policy == "optimal"
