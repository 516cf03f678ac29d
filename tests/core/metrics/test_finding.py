import numpy as np
import pytest

import core
from core.metrics.chart import Chart
from core.metrics.differences import differences, samples_to_stay
from core.metrics.finding import finding


def compared(world, learners=None, **request):
    return core.compare(core.load_world(world), learners, **request)


# Two-sided chances: 7-0 is 2/128, 8-0 is 2/256, 10-1 is 24/2048 and 11-1 is 26/4096.
@pytest.mark.parametrize(
    ("wins", "losses", "clear"), [(7, 0, False), (8, 0, True), (10, 1, False), (11, 1, True)]
)
def test_a_winner_needs_a_chance_below_one_in_a_hundred(wins, losses, clear):
    costs = {0: np.array([1] * wins + [-1] * losses + [0] * 5), 1: np.zeros(wins + losses + 5)}
    found = [(x.better, x.wins, x.ties) for x in differences("regret", "end", costs, (), 0)]
    assert found == [(1, wins, 5)] * clear


def test_equal_learners_are_seldom_told_apart():
    trials = np.random.default_rng(0).normal(size=(1000, 3, 100))
    told = sum(any(differences("regret", "end", dict(enumerate(x)), (), 0)) for x in trials)
    assert told <= 15


def test_staying_takes_more_than_the_last_checkpoint():
    values, samples = np.array([[0, 9, 0, 0], [9, 9, 9, 0]]), np.array([[1, 2, 3, 4]] * 2)
    assert samples_to_stay(values, samples, 1, settled=False).tolist() == [3, np.inf]
    assert samples_to_stay(values, samples, 1, settled=True).tolist() == [3, 4]


def test_the_finding_counts_the_seeds_that_single_runs_show():
    world, learners = core.load_world("corridor"), ["td:alpha=0.5", "td"]
    result = core.compare(world, learners, seeds=20, steps=2000)
    alone = [core.compare(world, learners, seeds=1, seed=i, steps=2000) for i in range(20)]
    ends = [[own.curves["rms_error"].mean[-1] for own in x.learners] for x in alone]
    wins = sum(second < first for first, second in ends)
    text = finding(result, "rms_error")
    assert text.startswith("#2 TD")
    assert text.endswith(f"ends with less error than #1 TD α=0.5 in {wins} of 20 seeds.")
    assert finding(alone[0], "rms_error").startswith("1 seed shows no clear difference")
    assert "no clear difference" in finding(result, "return")


def test_errors_against_different_targets_rank_nobody():
    result = compared("cliff", seeds=10, steps=5000, metrics="rms_error")
    assert not result.differences
    assert "different targets" in finding(result, "rms_error")


@pytest.mark.parametrize(
    ("world", "learners", "metric"),
    [
        ("cliff", ["td"], "rms_error"),
        ("cliff", ["value-iteration", "q-learning"], "rms_error"),
        ("max-bias", ["sarsa", "q-learning"], "regret"),
        ("corridor", ["sarsa", "q-learning"], "return"),
        ("gridworld", ["q-learning"], "start_gap"),  # no episode ends
    ],
)
def test_the_headline(world, learners, metric):
    assert compared(world, learners, seeds=1, steps=500).headline == metric


@pytest.mark.parametrize("delta", [0, 0.05, 0.5])
def test_the_drawn_curve_crosses_the_tolerance_at_the_mark(delta):
    result = compared("corridor", seeds=30, steps=9000, delta=delta)
    for s in Chart.of(result, "rms_error").series:
        assert s.quantile[s.x < s.reached][-1] > result.tolerance
        assert (s.quantile[s.x >= s.reached] <= result.tolerance).all()
