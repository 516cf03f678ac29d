import math
import random

import pytest

from core import Run, Wait, load_world, solve

CORRIDOR = load_world("corridor")
NEVER_FINISHES = "1=right 2=left 3=right"


def learnt(learner, paths, world=CORRIDOR, **options):
    run = Run(world, learner, paths=paths, **options)
    run.advance()
    return run.values


def test_returns_and_their_mean_by_hand():
    assert learnt("mc", ["1 1 goal"])["1"] == 9.5
    assert learnt("mc:visits=first", ["1 1 goal"])["1"] == 9
    values = learnt("mc", ["1 1 goal", "2 1 1 1 goal"], alpha="1/n")
    assert (values["1"], values["2"]) == (pytest.approx(9.2), 7)


def test_monte_carlo_shows_each_return_and_the_mean():
    *_, first, second = Run(CORRIDOR, "mc", paths="1 1 goal").events()
    assert (first.place, first.remarks[0]) == ("1 of 2", "G = -1 + 10 = 9")
    assert second.numbers == "9 + 1/2 × [10 − 9]"
    assert second.remarks[1].endswith("(9 + 10) / 2 = 9.5")


def test_a_long_discounted_return_is_spelt_with_its_last_term():
    world = load_world("corridor", gamma=0.5)
    events = list(Run(world, "mc", paths="1 " * 10 + "goal").events())
    G = -2 * (1 - 0.5**9) + 10 * 0.5**9
    assert events[10].remarks[0] == f"G = -1 + 0.5 × (-1) + … + 0.5^9 × 10 = {G:.3f}"


def test_td_by_hand():
    # V(2) = 0.5 (−1 + 0), V(3) = 0.5 × 10; then V(2) = −0.5 + 0.5 (−1 + 0.9 × 5 + 0.5)
    values = learnt("td", ["2 3 goal", "2 3"], load_world("corridor", gamma=0.9), alpha=0.5)
    assert (values["2"], values["3"]) == (1.5, 5)


def published_paths(p, episodes, always_left):
    rng = random.Random(0)
    for _ in range(episodes):
        path = [2 if always_left else rng.choice([1, 2])]
        while path[-1] != 4:
            cell = path[-1]
            if not always_left and rng.choice(["left", "right"]) == "right":
                path.append(cell + 1)
            else:
                path.append(cell - 1 if cell > 1 else 4 if rng.random() < p else 1)
        yield " ".join(map(str, path[:-1])) + " goal"


@pytest.mark.parametrize(
    ("p", "expected"),
    [(0.5, (8.973923518604037, 7.921925167076026)), (0.25, (7.129079967083817, 6.005568507736658))],
)
def test_the_published_monte_carlo_runs(p, expected):
    paths = list(published_paths(p, 10_000, always_left=True))
    values = learnt("mc", paths, load_world("corridor", p=p), alpha=0.0005)
    assert (values["1"], values["2"]) == expected


def test_the_published_td_run():
    values = learnt("td", list(published_paths(0.5, 100_000, always_left=False)), alpha=0.0003)
    assert [f"{values[cell]:.8f}" for cell in "123"] == ["6.23110256", "5.79079921", "7.39467171"]


@pytest.mark.parametrize("learner", ["mc", "td"])
@pytest.mark.parametrize("p", [0.25, 0.9])
def test_defaults_converge_and_follow_a_change_of_p(learner, p):
    for seed in range(10):
        run = Run(CORRIDOR, learner, seed=seed)
        run.advance(episodes=100_000)
        assert run.values == pytest.approx({"1": 6.2, "2": 5.8, "3": 7.4, "goal": 0}, abs=0.1)
        run.change(CORRIDOR.changed(p=p))
        run.advance(episodes=100_000)
        assert run.values == pytest.approx(solve(run.world, "random").values, abs=0.1)


def test_under_a_policy_that_never_finishes_monte_carlo_waits_and_td_goes_on():
    mc, td = (Run(CORRIDOR, name, policy=NEVER_FINISHES, alpha=0.1) for name in ("mc", "td"))
    lows = []
    for _ in range(3):
        mc.advance(steps=2500)
        td.advance(steps=2500)
        lows.append(td.values["1"])
    assert set(mc.values.values()) == {0}
    assert lows[2] < lows[1] - 100 < lows[0] - 200
    report = mc.report()
    assert (report.max_error, report.start_gap, report.truncated) == (math.inf, math.inf, 7)
    assert any("learns nothing" in note for note in report.notes)


def test_a_cut_off_gives_monte_carlo_only_the_returns_that_are_as_good_as_whole():
    # 0.5^20 is the first power below 1e-6, so of 25 visits the first 6 count.
    world = load_world("corridor", gamma=0.5, start="1")
    events = list(Run(world, "mc", policy=NEVER_FINISHES, cutoff=25).events(episodes=1))
    assert [event.target for event in events[25:]] == pytest.approx([-2] * 6, abs=2e-6)
    *_, last = Run(CORRIDOR, "mc", policy=NEVER_FINISHES, cutoff=25).events(episodes=1)
    assert last == Wait("cut off after 25 steps: no complete return, so nothing is learnt")


def test_after_a_change_to_1_over_n_the_estimate_is_the_mean_of_the_returns_since():
    world = load_world("corridor")
    run = Run(world, "mc", alpha=0.1, paths=["1 goal", "1 1 1 goal"])
    run.advance(episodes=1)
    run.change(alpha="1/n")
    *_, last = run.events()
    assert run.values["1"] == 9
    assert "mean of the returns: (8 + 9 + 10) / 3 = 9" in last.remarks
