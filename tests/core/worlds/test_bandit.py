import io

import numpy as np
import pytest
from scipy import stats

from core import Classroom, InputError, Run, Setup, load_world, solve
from core.compiled import speed
from core.experience import parse_paths, read_experience, write_experience
from core.sampling import Normal, Random

BANDIT = load_world("bandit")
DRIFTING = load_world("bandit", spread=0, drift=0.01)


def test_the_noise_is_normal_out_to_its_tails():
    normal, rng = Normal(), Random(1)
    assert stats.kstest([normal.sample(rng) for _ in range(100_000)], "norm").pvalue > 0.01
    tail = stats.truncnorm(normal.width[1], np.inf)
    assert stats.kstest([normal.tail(rng) for _ in range(5000)], tail.cdf).pvalue > 0.01
    areas = np.array(normal.width)[1:-1] * np.diff(normal.height)[1:]
    assert areas == pytest.approx(normal.width[0] * normal.height[1], rel=1e-9)


def test_each_seed_draws_its_arms_from_a_normal():
    world = load_world("bandit", mean=4)
    values = np.array([world.drawn(seed).mdp.reward for seed in range(300)])
    assert stats.kstest(values.ravel() - 4, "norm").pvalue > 0.01


def test_a_run_the_screen_and_solve_agree_on_the_arms():
    arms = solve(BANDIT.drawn(7)).Q
    room = Classroom(Setup.of(BANDIT))
    room.change(seed=7)
    for world in (Run(BANDIT, seed=7).world, room.now.world, room.now.setup.world):
        assert np.array_equal(solve(world).Q, arms)
    room.change(settings={"mean": 1})
    assert pytest.approx(arms + 1) == solve(room.now.world).Q
    assert not np.array_equal(solve(BANDIT).Q, arms)


def test_rewards_are_the_value_plus_unit_noise():
    run = Run(BANDIT, "q-learning", epsilon=1, seed=3, trail=4096)
    run.advance(steps=4096)
    moves = run.recent(4096)
    assert stats.kstest(moves.reward - run.world.mdp.reward[moves.pair], "norm").pvalue > 0.01


def test_both_speeds_give_the_same_bits(monkeypatch):
    quick, slow = (Run(DRIFTING, "q-learning", seed=2) for _ in range(2))
    assert quick.compile()
    quick.advance(steps=3000)
    monkeypatch.setattr(speed, "enabled", False)
    slow.advance(steps=3000)
    assert np.array_equal(quick.estimates.Q, slow.estimates.Q)
    assert np.array_equal(quick.world.mdp.reward, slow.world.mdp.reward)


def test_the_exact_answer_follows_the_drift_and_steps_back_with_it():
    room = Classroom(Setup.of(DRIFTING.changed(arms=200)))
    room.play(steps=100)
    then = solve(room.now.world).Q
    assert then.std() == pytest.approx(0.01 * 100**0.5, rel=0.2)
    for run in room.runs:
        assert np.array_equal(run.truth.exact(run.estimates).Q, then)
    room.step()
    assert (solve(room.now.world).Q - then).std() == pytest.approx(0.01, rel=0.2)
    room.back()
    room.change(options={"alpha": 0.5})
    room.change(settings={"drift": 0})
    room.play(steps=5)
    assert np.array_equal(solve(room.now.world).Q, then)


def test_dp_is_refused_where_the_arms_drift():
    with pytest.raises(InputError, match="never drift"):
        Run(DRIFTING, "value-iteration")


def test_a_counted_model_keeps_one_mean_for_each_arm():
    run = Run(BANDIT, "dyna-q", paths=["pull:2=1 done", "pull:2=2.5 done", "pull:2=-0.5 done"])
    run.advance()
    assert run.agent.model.counted(1) == [(1, 1.0, 1.0)]


def test_a_typed_path_must_name_a_noisy_reward():
    with pytest.raises(InputError, match="any number"):
        parse_paths(BANDIT, ["pull:2 done"])


def test_driving_pays_noisy_rewards():
    room = Classroom(Setup.of(BANDIT))
    for _ in range(5):
        room.drive("3")
    first, second = (run.recent(5).reward for run in room.runs)
    assert np.array_equal(first, second)
    assert len(set(first)) == 5


def test_noisy_experience_reads_back_whole(tmp_path):
    run, text = Run(BANDIT, "q-learning"), io.StringIO()
    run.advance(steps=50)
    write_experience(BANDIT, [run.recent(50)], text)
    (file := tmp_path / "pulls.csv").write_text(text.getvalue() + "51,pull,1,1.234,done\n")
    assert read_experience(BANDIT, file).reward.tolist() == [*run.recent(50).reward, 1.234]


@pytest.mark.parametrize(
    ("separator", "cells", "rewards"),
    [
        (",", ["1.125", "2.250"], [1.125, 2.25]),
        (",", ['"1,250"', "-0.5"], [1250, -0.5]),
        (";", ["1,250", "-0,5"], [1.25, -0.5]),
        (";", ["1.250", "-1.100,5"], [1250, -1100.5]),
        (";", ["1.250", "3"], None),
        (",", ['"1,250"', "3"], None),
    ],
)
def test_a_noisy_reward_is_read_by_the_files_decimal_mark(tmp_path, separator, cells, rewards):
    rows = [["s", "a", "r", "sp"], *(["pull", "1", cell, "done"] for cell in cells)]
    (file := tmp_path / "pulls.csv").write_text("\n".join(map(separator.join, rows)))
    if rewards is None:
        with pytest.raises(InputError, match=r"line 2.*two ways"):
            read_experience(BANDIT, file)
    else:
        assert read_experience(BANDIT, file).reward.tolist() == rewards
