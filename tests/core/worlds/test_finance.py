"""The finance worlds, against their closed forms."""

import numpy as np
import pytest

from core.dp import solve
from core.worlds import load_world


@pytest.mark.parametrize(
    ("settings", "path", "value"),
    [
        ({}, [12, 9, 6, 3, 0], -36),
        ({"permanent": 1}, [12, 9, 6, 3, 0], -90),
        ({"shares": 21, "risk": 1}, [21, 8, 3, 1, 0], -273),
        ({"periods": 1}, [12, 0], -144),
    ],
)
def test_execution(settings, path, value):
    solution = solve(load_world("execution", **settings))
    left = path[:1]
    for t in range(len(path) - 1):
        left.append(left[-1] - int(solution.policy[f"t{t}/q{left[-1]}"]))
    assert (left, solution.start_value) == (path, pytest.approx(value))


def test_the_schedule_describes_every_move():
    world = load_world("execution")
    mdp, layout = world.mdp, world.layout
    s, action = mdp.pair_state[mdp.outcome_pair], mdp.pair_action[mdp.outcome_pair]
    assert np.array_equal(layout.shares[mdp.next_state], layout.shares[s] - layout.sold[action])
    assert np.array_equal(layout.time[mdp.next_state], layout.time[s] + 1)


def test_without_a_cost_the_weights_are_kellys():
    world = load_world("portfolio")
    solution = solve(world)
    for name, regime in zip(world.mdp.states, world.layout.regime, strict=True):
        weight, value = [("0.8", 0.622681), ("0", 0.400295)][regime]
        assert (solution.policy[name], solution.values[name]) == (
            weight,
            pytest.approx(value, abs=5e-7),
        )
    assert world.mdp.start[world.mdp.state_index("bull/0")] == 1


def test_kellys_weight_follows_the_odds():
    assert solve(load_world("portfolio", bull_up=0.6)).policy["bull/0"] == "0.4"  # 2(2p − 1)


def test_a_cost_opens_a_band_with_no_trade():
    policy = solve(load_world("portfolio", cost=0.2)).policy
    kept = [h for h in ("0", "0.2", "0.4", "0.6", "0.8", "1") if policy[f"bull/{h}"] == h]
    assert len(kept) > 1
    assert "0" not in kept


@pytest.mark.parametrize("p", [0.5, 0.1, 0.8])
def test_the_hedge_is_the_delta_at_any_p(p):
    world = load_world("hedging", p=p)
    solution = solve(world)
    deltas = [0.5, 0.25, 0.75, 0, 0.5, 1, 0, 0, 1, 1]
    assert [float(solution.policy[name]) for name in world.mdp.states[:10]] == deltas
    assert world.layout.delta[:10].tolist() == deltas
    assert (solution.start_value, world.layout.call[0]) == (pytest.approx(0), 1.5)


def test_hedging_with_a_cost():
    world = load_world("hedging", cost=0.01)
    assert solve(world).start_value == pytest.approx(-1.2475)
    s, layout = world.mdp.state_index("t2/u0/h0.25"), world.layout
    assert (layout.time[s], layout.ups[s], layout.price[s], layout.held[s]) == (2, 0, 96, 0.25)
