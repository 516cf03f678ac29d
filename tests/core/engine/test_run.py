import math
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from core import InputError, Move, Run, Update, load_world
from core.experience import parse_paths
from core.sampling import Categorical, Random, scramble

CORRIDOR = load_world("corridor")


def test_the_generator_is_splitmix64():
    # The first outputs of the published algorithm, from the state 1234567
    rng, outputs = Random(0), []
    rng.state = 1234567
    for _ in range(3):
        u = rng.random()
        outputs.append(scramble(rng.state))
        assert u == (outputs[-1] >> 11) / 2**53
    assert outputs == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_draws_follow_the_odds_and_skip_what_cannot_happen():
    odds = Categorical(np.array([1, 0, 0.7, 0, 0.2, 0.1, 0]), np.array([0, 1, 1, 7]))
    rng = Random(1)
    seen = Counter(odds.sample(2, rng) for _ in range(100_000))
    assert {i: n / 100_000 for i, n in seen.items()} == pytest.approx(
        {2: 0.7, 4: 0.2, 5: 0.1}, abs=0.006
    )


@pytest.mark.parametrize("rows", [1, 50, 300_000])  # from a fine guide to none
def test_a_draw_is_the_inverse_of_the_running_totals(rows):
    rng = np.random.default_rng(rows)
    first = np.arange(rows + 1) * 5
    table = rng.dirichlet([0.2] * 5, rows)
    odds, c, twin = Categorical(table.ravel(), first), Random(7), Random(7)
    for row in rng.integers(rows, size=3000).tolist():
        assert odds.sample(row, c) == first[row] + (table[row].cumsum() <= twin.random()).sum()


def test_the_same_seed_gives_the_same_trace_with_episodes_that_differ():
    one, two, other = (list(Run(CORRIDOR, seed=seed).events(episodes=8)) for seed in (5, 5, 6))
    assert one == two != other
    assert len(set(Counter(e.episode for e in one if isinstance(e, Move)).values())) > 1


def test_steps_and_episodes_mean_that_many_more():
    run = Run(CORRIDOR, "mc")
    run.advance(episodes=3)
    run.advance(episodes=4)
    assert (run.episodes, run.pending) == (7, 0)
    steps = run.steps
    assert sum(isinstance(event, Move) for event in run.events(steps=5)) == 5
    assert run.steps == steps + 5


def test_events_are_typed_and_hold_their_operands():
    move, update = Run(CORRIDOR, "td", alpha=0.5, initial=4, paths="2 3").events()
    assert move == Move(1, 1, "2", "right", -1, "3", False, True, "told")
    assert isinstance(update, Update)
    assert (update.state, update.old, update.target, update.alpha, update.new) == (
        "2",
        4,
        3,
        0.5,
        3.5,
    )
    assert str(update) == "V(2) ← V(2) + α [r + γ V(3) − V(2)] = 4 + 0.5 × [-1 + 1 × 4 − 4] = 3.5"


def test_given_episodes_are_all_that_it_learns_from():
    run = Run(CORRIDOR, "td", paths=["1 1 goal", "3 goal"])
    run.advance()
    assert (run.steps, run.episodes) == (3, 2)


def test_recent_moves_come_back_as_experience():
    experience = parse_paths(CORRIDOR, ["1 1 goal", "2 3", "3 goal"])
    run = Run(CORRIDOR, "td", experience=experience)
    run.advance()
    assert all(map(np.array_equal, run.recent(10), experience))


def test_experience_of_another_world_is_refused():
    experience = parse_paths(CORRIDOR, ["1 1 goal"])
    with pytest.raises(InputError, match="does not fit"):
        Run(CORRIDOR, experience=experience._replace(pair=np.array([0, 99])))


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"learner": "dt"}, "Unknown learner 'dt'"),
        ({"learner": "td:alfa=1"}, "Did you mean 'alpha'"),
        ({"learner": "td:0.1"}, "OPTION=VALUE"),
        ({"learner": "td:alpha=1,alpha=0"}, "twice"),
        ({"learner": "mc:visits=frist"}, "Did you mean 'first'"),
        ({"alpha": 1.5}, "alpha must be a number from 0 to 1 or 1/n or auto"),
        ({"alpha": math.nan}, "alpha must be"),
        ({"initial": math.inf}, "initial must be"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"cutoff": 0}, "cutoff must be"),
        ({"lam": 0.5}, "Unknown option of td"),
        ({"learner": "evaluation", "paths": "1 goal"}, "does not learn from"),
    ],
)
def test_bad_choices_are_named(choices, message):
    with pytest.raises(InputError, match=message):
        Run(CORRIDOR, **choices)


def test_a_sampling_run_needs_a_budget():
    with pytest.raises(InputError, match="how far"):
        Run(CORRIDOR).advance()


def test_cell_3_is_left_out_under_always_left():
    run = Run(CORRIDOR, "mc", policy="left")
    run.advance(episodes=2000)
    report = run.report()
    assert (report.unreachable, report.visits["3"], report.start_gap) == (["3"], 0, 0.5)
    assert report.max_error < 0.2


def test_single_steps_import_neither_llvm_nor_scipy():
    script = (
        "import core, sys; room = core.Classroom(core.Setup.of(core.load_world('corridor')));"
        "[room.step() for _ in range(50)]; room.back(); room.runs[0].report();"
        "print([name for name in ('llvmlite', 'scipy') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_short_episodes_do_not_lengthen_the_slices_of_a_long_run():
    run = Run(load_world("corridor"), "td")
    for _ in range(10):
        run.advance(episodes=1)
    steps = run.steps
    next(run.advancing(steps=50_000))
    assert 0 < run.steps - steps <= 100
