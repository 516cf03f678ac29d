"""Worlds large or awkward enough to need the sparse and the compiled methods."""

import numpy as np
import pytest

from core.dp import evaluate_many, occupancy, solve, solve_soft
from core.dp.exact.together import iteration
from core.errors import InputError
from core.mdp import MDP
from core.policy import parse_policy
from core.worlds import load_world
from core.worlds.grids import map_world
from core.worlds.maps import Cell


def table(n, state, action, next_state, probability, reward, gamma=1.0):
    """States 0 to n, where n is terminal. The columns are broadcast against each other."""
    columns = np.broadcast_arrays(state, action, next_state, probability, reward)
    names = "state", "action", "next_state", "probability", "reward"
    return MDP.from_arrays(
        states=[str(s) for s in range(n + 1)],
        actions=["back", "on"],
        terminal=[n],
        gamma=gamma,
        **{name: column.ravel() for name, column in zip(names, columns, strict=True)},
    )


def drifting_walk(n):
    """Each step costs 1, and leads toward the end only one time in three."""
    s = np.arange(n)[:, None]
    return table(n, s, 0, np.maximum(s + np.array([-1, 1]), 0), [2 / 3, 1 / 3], -1)


def field(size, gamma, goal=True):
    cells = np.where(np.random.default_rng(0).random((size, size)) < 0.05, "H", ".")
    cells[-1, -1] = "G"
    kinds = {"H": Cell(-10, goal), "G": Cell(1, goal)}
    return map_world(["".join(r) for r in cells], kinds, step_reward=-0.1, slip=0.2, gamma=gamma)[0]


def assert_bellman(mdp, found, optimal):
    returns = mdp.probability * (mdp.reward + mdp.gamma * found.V[mdp.next_state])
    Q = np.bincount(mdp.outcome_pair, returns)
    close = {"rtol": 0, "atol": 1e-11 * np.abs(found.V).max()}
    np.testing.assert_allclose(mdp.per_state(np.add, found.pi * Q), found.V, **close)
    if optimal:
        np.testing.assert_allclose(mdp.per_state(np.maximum, Q), found.V, **close)


@pytest.mark.parametrize("n", [60, 900])
def test_a_walk_that_takes_two_to_the_n_steps(n):
    times = [sum(3 * (2 ** (k + 1) - 1) for k in range(s, n)) for s in range(n)]
    np.testing.assert_allclose(solve(drifting_walk(n)).V[:n], -np.array(times, float), rtol=1e-11)


def test_values_beyond_floating_point_are_refused():
    with pytest.raises(InputError, match="too large to compute"):
        solve(drifting_walk(1100))


@pytest.mark.parametrize("gamma", [0.99, 1])
def test_a_large_slippery_map(gamma):
    mdp = field(70, gamma)
    assert_bellman(mdp, solve(mdp), optimal=True)
    assert_bellman(mdp, solve(mdp, "random"), optimal=False)
    np.testing.assert_allclose(solve(mdp, solve(mdp).pi).V, solve(mdp).V, rtol=1e-9, atol=1e-9)


def test_a_large_map_that_is_nearly_endless():
    rows = ["." * 40] * 40
    mdp = map_world(rows, {}, step_reward=-1, slip=0.2, gamma=1 - 2**-50)[0]
    np.testing.assert_allclose(solve(mdp, "random").V, -(2.0**50), rtol=1e-11)


def test_a_large_map_without_an_end():
    mdp = field(40, 1, goal=False)
    assert np.isneginf(solve(mdp, "random").V).all()
    np.testing.assert_allclose(occupancy(mdp, parse_policy(mdp, "random")), 1 / 1600, rtol=1e-9)


def test_news_crosses_a_long_chain_numbered_at_random():
    n = 30_000
    number = np.append(np.random.default_rng(0).permutation(n), n)
    s = np.arange(n)[:, None]
    following = np.maximum(s + np.array([-1, 1]), 0)
    found = solve(table(n, number[s], [0, 1], number[following], 1, following == n))
    assert (found.V[:n] == 1).all()
    assert set(found.policy.values()) == {"on"}


def test_a_large_world_whose_moves_jump_anywhere():
    n, rng = 4000, np.random.default_rng(0)
    s, a = np.arange(n)[:, None, None], np.arange(2)[:, None]
    mdp = table(n, s, a, rng.integers(n + 1, size=(n, 2, 4)), 0.25, rng.random((n, 2, 4)), 0.99)
    assert_bellman(mdp, solve(mdp), optimal=True)


def test_a_deep_horizon_approaches_the_endless_task():
    assert solve(load_world("corridor", horizon=3000), "random").values["1@0"] == pytest.approx(6.2)


def test_soft_values_of_a_large_map_are_those_of_plain_iteration():
    mdp, V = field(70, 0.8), np.zeros(70 * 70)
    for _ in range(130):
        Q = np.bincount(mdp.outcome_pair, mdp.probability * (mdp.reward + 0.8 * V[mdp.next_state]))
        V[~mdp.terminal] = 0.7 * Q.reshape(-1, 4).max(axis=1) + 0.3 * Q.reshape(-1, 4).mean(axis=1)
    np.testing.assert_allclose(solve_soft(mdp, 0.3).V, V, rtol=0, atol=1e-9 * np.abs(V).max())


def scattered(n, outcomes, gamma, reward):
    """Two actions, each of which jumps to so many states. `reward` is by state and action."""
    rng, s = np.random.default_rng(n), np.arange(n)[:, None, None]
    targets = rng.integers(n + 1, size=(n, 2, outcomes))
    return table(n, s, [[0], [1]], targets, 1 / outcomes, reward[..., None], gamma)


@pytest.mark.parametrize("outcomes", [8, 150])
def test_policies_iterated_together_have_the_values_of_a_dense_solve(outcomes):
    rng = np.random.default_rng(0)
    reward, first = rng.normal(size=(200, 2)), rng.choice([0, 0.5, 1], (12, 200))
    mdp, policies = scattered(200, outcomes, 0.95, reward), np.stack([first, 1 - first], axis=2)
    P = np.zeros((400, 201))
    np.add.at(P, (mdp.outcome_pair, mdp.next_state), mdp.probability)
    moves = np.einsum("ksa,sat->kst", policies, P[:, :200].reshape(200, 2, 200))
    exact = np.linalg.solve(np.eye(200) - 0.95 * moves, (policies * reward).sum(2)[..., None])
    for values in (iteration(mdp), lambda pi: evaluate_many(mdp, pi)):
        np.testing.assert_allclose(values(policies.reshape(12, -1))[:, :200], exact[..., 0], 1e-9)


def test_a_tiny_value_keeps_its_digits_among_many_policies():
    """`on` leads down a line to the only reward, and `back` jumps anywhere."""
    n, s = 200, np.arange(200)[:, None, None]
    targets = np.where(
        [[True], [False]], np.random.default_rng(0).integers(n, size=(n, 1, 8)), s + 1
    )
    mdp = table(n, s, [[0], [1]], targets, 1 / 8, np.where(targets == n, 1, [[0.01], [0]]), 0.6)
    policies = np.tile([0.0, 1.0], (6, n))
    policies[np.arange(6), 2 * np.arange(6)], policies[np.arange(6), 2 * np.arange(6) + 1] = 1, 0
    assert iteration(mdp) is not None
    np.testing.assert_allclose(evaluate_many(mdp, policies)[:, 10], 0.6**189, rtol=1e-9)


def test_a_crowded_world_with_gamma_near_one_obeys_the_bellman_equation():
    mdp = scattered(200, 150, 0.9999, np.random.default_rng(0).normal(size=(200, 2)))
    V = solve(mdp).V
    Q = np.bincount(mdp.outcome_pair, mdp.probability * (mdp.reward + 0.9999 * V[mdp.next_state]))
    np.testing.assert_allclose(Q.reshape(-1, 2).max(axis=1), V[:200], rtol=1e-13)
