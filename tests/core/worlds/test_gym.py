import subprocess
import sys
from collections import Counter
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Discrete

from core.dp import solve
from core.errors import InputError
from core.worlds import load_world


class Tiny(gymnasium.Env):
    """Follows the first outcome in its table, and adds `bonus` without saying so."""

    def __init__(self, P, bonus=0.0):
        self.P, self.bonus = P, bonus
        self.observation_space, self.action_space = Discrete(len(P)), Discrete(len(P[0]))

    def reset(self, *, seed=None, options=None):
        self.s = 0
        return 0, {}

    def step(self, action):
        _, self.s, reward, done = self.P[self.s][action][0]
        return self.s, reward + self.bonus, done, False, {}


@pytest.fixture(autouse=True)
def register_tiny(monkeypatch):
    monkeypatch.setitem(gymnasium.registry, "Tiny-v0", EnvSpec("Tiny-v0", Tiny))


def test_taxi():
    world = load_world("gym:Taxi-v4", gamma=1)
    assert solve(world).start_value == pytest.approx(7.93)
    assert (world.mdp.n_states, world.mdp.terminal.sum(), world.blueprint.cutoff) == (500, 4, 200)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (("frozen-lake", {}), ("FrozenLake-v1", {})),
        (("frozen-lake", {"slip": 0}), ("FrozenLake-v1", {"is_slippery": "false"})),
        (("frozen-lake", {"slip": 0.2}), ("FrozenLake-v1", {"success_rate": "4/5"})),
        (("cliff", {"gamma": 0.99}), ("CliffWalking-v1", {})),
        (("cliff", {"gamma": 0.99, "slip": 2 / 3}), ("CliffWalkingSlippery-v1", {})),
    ],
)
def test_our_grids_and_gymnasiums_agree_cell_by_cell(ours, theirs):
    a, b = load_world(ours[0], **ours[1]), load_world(f"gym:{theirs[0]}", **theirs[1])
    mine, other = solve(a), solve(b)
    assert np.array_equal(a.layout.marks, b.layout.marks)
    assert a.layout.rewards == b.layout.rewards
    for s, (row, column) in enumerate(a.layout.positions):
        name, index = a.mdp.states[s], str(b.layout.cells[row, column])
        assert mine.values[name] == pytest.approx(other.values[index])
        if not a.mdp.terminal[s]:
            assert {
                a.layout.directions[a.mdp.actions.index(x)] for x in mine.best_actions[name]
            } == {b.layout.directions[int(x)] for x in other.best_actions[index]}


@pytest.mark.parametrize(
    ("env_id", "settings"),
    [
        ("FrozenLake-v1", {"map_name": "8x8"}),
        ("CliffWalking-v1", {"is_slippery": True}),
        ("Taxi-v4", {"is_rainy": True}),
    ],
)
def test_real_steps_have_the_odds_of_the_table(env_id, settings):
    mdp, env = load_world(f"gym:{env_id}", **settings).mdp, gymnasium.make(env_id, **settings)
    env.action_space.seed(1)
    s, _ = env.reset(seed=1)
    tried, seen = np.zeros(mdp.n_pairs), Counter()
    for _ in range(6000):
        action = env.action_space.sample()
        s2, reward, done, truncated, _ = env.step(action)
        pair = mdp.pair_index(s, str(action))
        [o] = [o for o in mdp.outcomes(pair) if (mdp.next_state[o], mdp.reward[o]) == (s2, reward)]
        assert mdp.terminal[s2] == done
        tried[pair] += 1
        seen[o] += 1
        s = s2
        if done or truncated:
            s, _ = env.reset()
            assert mdp.start[s] > 0
    for p in np.unique(mdp.probability.round(6)):  # pooled, since one pair is tried only rarely
        alike = np.flatnonzero(mdp.probability.round(6) == p)
        n = tried[mdp.outcome_pair[alike]].sum()
        assert abs(sum(seen[o] for o in alike) - n * p) <= 4 * np.sqrt(n * p * (1 - p))


def test_live_rows_after_done_do_not_count():
    world = load_world("gym:Tiny-v0", P={0: {0: [(1, 1, 1, True)]}, 1: {0: [(1, 0, 5, False)]}})
    assert solve(world).values == {"0": 1, "1": 0}


def test_a_state_entered_with_and_without_done():
    P = [[[(1, 1, 1, True)], [(1, 1, 0, False)]], [[(1, 1, 5, True)], [(1, 1, 5, True)]]]
    world = load_world("gym:Tiny-v0", P=P, gamma=1)
    assert solve(world).values == {"0": 5, "1": 5, "done": 0}
    assert solve(world, policy="0").values["0"] == 1


def test_a_typed_list_reaches_the_constructor():
    world = load_world("gym:FrozenLake-v1", desc="SF,HG", reward_schedule="5,0,-1", gamma=1)
    assert solve(world.changed(is_slippery=False)).start_value == pytest.approx(4)
    assert load_world(world.source, desc=["SFG"]).layout.marks.tolist() == [["S", "", "G"]]


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("Taxi-v4", {"fickle_passenger": "true"}, "fickle passenger"),
        ("Tiny-v0", {"P": [[[(1, 0, 1, False)]]], "bonus": 1}, "table does not describe it"),
        ("CartPole-v1", {}, "no transition table"),
        ("Blackjack-v1", {}, "no transition table"),
        ("Taxi-v3", {}, "Did you mean 'Taxi-v4'"),
        ("no_such_module:Env-v0", {}, "No module named"),
        ("FrozenLake-v1", {"is_slipery": False}, "Did you mean 'is_slippery'"),
        ("FrozenLake-v1", {"is_slippery": "no"}, "true or false"),
        ("FrozenLake-v1", {"map_name": "5x5"}, "5x5"),
        ("FrozenLake-v1", {"desc": "FF,FG"}, "no state to start in"),
    ],
)
def test_refusals(name, settings, message):
    with pytest.raises(InputError, match=message):
        load_world(f"gym:{name}", **settings)


def test_without_the_extra_the_message_says_how_to_install_it():
    script = (
        "import sys; sys.modules['gymnasium'] = None\n"
        "from core.worlds import load_world; load_world('cliff'); load_world('gym:Taxi-v4')"
    )
    root = Path(__file__).parents[3]
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=root
    )
    assert 'pip install ".[gym]"' in result.stderr.splitlines()[-1]
