"""Environments whose play is not their table: each loads as it behaves, or is refused."""

from math import log

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.envs.registration import EnvSpec
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv, TaxiEnv
from gymnasium.spaces import Discrete

from core.dp import solve
from core.errors import InputError
from core.worlds import load_world
from core.worlds.gym import trial
from core.worlds.layouts import Grid

LAKE = 0.5420259  # V*(start) of the 4×4 lake at γ = 0.99


@pytest.fixture
def load(monkeypatch):
    def load(creator, rounds=1, **settings):
        monkeypatch.setattr(trial, "ROUNDS", rounds)  # one, where a short trial shows as much
        monkeypatch.setitem(gymnasium.registry, "Mine-v0", EnvSpec("Mine-v0", creator))
        return load_world("gym:Mine-v0", **settings)

    return load


class Altered(gymnasium.Wrapper):
    """Changes what `step` returns, by a rule that the loader cannot read."""

    def __init__(self, env, change=lambda *result: result):
        super().__init__(env)
        self.change = change

    def step(self, action):
        return self.change(*self.env.step(action))


def starting_in(*states, claimed=(0,)):
    class Lake(FrozenLakeEnv):
        def reset(self, **keywords):
            super().reset(**keywords)
            self.initial_state_distrib = np.bincount(claimed, minlength=16) / len(claimed)
            self.s = int(self.np_random.choice(states))
            return self.s, {}

    return Lake


def stepping_with(success_rate):
    class Lake(FrozenLakeEnv):
        real = FrozenLakeEnv(success_rate=success_rate).P

        def step(self, action):
            shown, self.P = self.P, self.real
            result = super().step(action)
            self.P = shown
            return result

    return Lake


def truncating(when):
    class Lake(FrozenLakeEnv):
        def reset(self, **keywords):
            self.t = 0
            return super().reset(**keywords)

        def step(self, action):
            self.t += 1
            s, r, done, _, info = super().step(action)
            return s, r, done, when(self), info

    return Lake


def test_a_reward_wrapper(load):
    world = load(
        lambda: wrappers.TransformReward(gymnasium.make("FrozenLake-v1"), lambda r: 10 * r)
    )
    assert solve(world).start_value == pytest.approx(10 * LAKE)
    assert (world.layout.rewards, world.horizon) == ({"G": 10}, None)


def test_a_clipped_cliff(load):
    world = load(lambda: wrappers.ClipReward(CliffWalkingEnv(), -5, 0))
    assert world.mdp.reward.min() == -5
    assert list(world.layout.rewards.values()) == [-5]


def test_wrappers_that_renumber_states_and_actions(load):
    def creator():
        env = wrappers.TransformObservation(FrozenLakeEnv(), lambda s: 15 - s, Discrete(16))
        return wrappers.TransformAction(env, lambda a: (a + 1) % 4, Discrete(4))

    world, usual = load(creator), solve(load_world("gym:FrozenLake-v1"))
    solution = solve(world)
    assert solution.values == pytest.approx({str(15 - int(s)): v for s, v in usual.values.items()})
    assert (usual.policy["0"], solution.policy["15"]) == ("0", "3")
    assert solution.start_value == pytest.approx(LAKE)
    assert not isinstance(world.layout, Grid)


def test_a_wrapper_that_takes_actions_away(load):
    world = load(lambda: wrappers.TransformAction(CliffWalkingEnv(), lambda a: 0, Discrete(1)))
    assert solve(world).start_value == pytest.approx(-100)  # up for ever, at −1 a step


def test_a_reset_that_starts_elsewhere(load):
    world = load(starting_in(14))
    assert solve(world).start_value == pytest.approx(0.8628374)
    assert np.argwhere(world.layout.marks == "S").tolist() == [[3, 2]]


def test_a_reset_with_the_odds_that_it_gives(load):
    assert load(starting_in(0, 0, 0, 1, claimed=(0, 0, 0, 1))).mdp.start[:2].tolist() == [
        0.75,
        0.25,
    ]


@pytest.mark.parametrize(
    "creator",
    [
        lambda: wrappers.TimeLimit(FrozenLakeEnv(is_slippery=False), 5),
        lambda: gymnasium.make("FrozenLake-v1", max_episode_steps=5, is_slippery=False),
        lambda: truncating(lambda env: env.t >= 5)(is_slippery=False),
    ],
)
def test_a_time_limit_of_its_own_is_the_horizon(load, creator):
    world = load(creator, gamma=1)
    assert (world.horizon, solve(world).start_value) == (5, 0)  # the goal is six steps away
    assert solve(world.changed(horizon="none")).start_value == pytest.approx(1)


@pytest.mark.parametrize(
    "env",
    [
        lambda: FrozenLakeEnv(map_name="8x8", success_rate=0.99),
        lambda: CliffWalkingEnv(is_slippery=True),
        lambda: TaxiEnv(is_rainy=True),
    ],
)
def test_gymnasiums_own_play_passes_the_trial(load, env):
    world = load(lambda: Altered(env()), rounds=3)
    assert solve(world).start_value == pytest.approx(solve(load(env)).start_value)


def test_a_long_time_limit_inside_step(load):
    assert load(truncating(lambda env: env.t >= 300)).horizon == 300


class Lock(gymnasium.Env):
    """Only thirty right actions in a row reach the prize, which is not the table's."""

    observation_space, action_space = Discrete(31), Discrete(2)

    def __init__(self):
        self.P = [[[(1, 0, 0, False)], [(1, s + 1, 0, s == 29)]] for s in range(30)] + [[]]

    def reset(self, **keywords):
        self.place = 0
        return 0, {}

    def step(self, action):
        _, self.place, _, done = self.P[self.place][action][0]
        return self.place, 7 * done, done, False, {}


def far_goal_pays_double():
    lake = FrozenLakeEnv(desc=["S" + "F" * 39, "H" * 40, "F" * 39 + "G"])
    return Altered(lake, lambda s, r, *rest: (s, 2 * r, *rest))


def ignores_its_argument(wind=0.0):
    return FrozenLakeEnv()


@pytest.mark.parametrize(
    ("creator", "message"),
    [
        (Lock, "state 29 led to 30 with the reward 7"),
        (far_goal_pays_double, "reward 2 .* wrapped in Altered"),
        (
            lambda: Altered(FrozenLakeEnv(), lambda s, r, _, *rest: (s, r, False, *rest)),
            "leaves out",
        ),
        (lambda: wrappers.NormalizeReward(CliffWalkingEnv()), "NormalizeReward"),
        (lambda: wrappers.StickyAction(FrozenLakeEnv(), 0.1), "StickyAction"),
        (
            lambda: wrappers.FlattenObservation(FrozenLakeEnv()),
            "FlattenObservation .* not Discrete",
        ),
        (
            lambda: wrappers.TransformObservation(FrozenLakeEnv(), lambda s: s // 4, Discrete(4)),
            "TransformObservation shows several states as one",
        ),
        (starting_in(0, 1), "reset started in state 1"),
        (starting_in(0, 0, 1, claimed=(0, 1)), "state 0 in 6.*gives it 50.0%"),
        (stepping_with(1), "had the frequencies"),
        (stepping_with(0.4), "had the frequencies"),
        (truncating(lambda env: env.s == 4), "truncated one episode"),
        (lambda: FrozenLakeEnv(map_name=None), "another table each time"),
    ],
)
def test_refusals(load, creator, message):
    with pytest.raises(InputError, match=message):
        load(creator, rounds=1 if creator is far_goal_pays_double else trial.ROUNDS)


def test_an_argument_takes_effect_or_is_refused(load):
    with pytest.raises(InputError, match="wind changes nothing"):
        load(ignores_its_argument, wind=0.3)
    with pytest.raises(InputError, match="is_slipery changes nothing"):
        load(lambda **keywords: FrozenLakeEnv(), is_slipery="false")
    passed_on = load(lambda **keywords: FrozenLakeEnv(**keywords), is_slippery="true")
    assert solve(passed_on).start_value == pytest.approx(LAKE)


def test_right_odds_seldom_gather_evidence():
    """Ville's inequality, at a level that a quick test can see: 1 run in 20 at most."""
    rng, odds = np.random.default_rng(0), [0.9, 0.09, 0.01]
    runs = rng.multinomial(30, odds, size=(200, 20)).cumsum(axis=1).tolist()
    assert sum(any(trial.evidence(n, odds) > log(20) for n in run) for run in runs) <= 10
