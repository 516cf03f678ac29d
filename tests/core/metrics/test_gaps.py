import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, summarize_gaps
from core.metrics.gaps import needed


def test_the_noisy_gap_hits_early_and_never_stays():
    n = np.arange(1, 2001)
    noise = np.random.default_rng(42).normal(0, 0.02, 2000)
    gaps = np.maximum(0, 0.8 * np.exp(-n / 350) + 0.02 + noise)
    found = summarize_gaps(gaps, tolerance=0.05, delta=0.05, window=200)
    assert (found.first_hit, found.window_hit, found.stays_below) == (830, 1970, None)
    assert found.rmse == pytest.approx(0.2490288, abs=1e-7)
    assert found.regret == pytest.approx(317.25615, abs=1e-5)


def test_by_hand():
    found = summarize_gaps([3, 1, 2, 0, 1, 1], tolerance=1, delta=1 / 3, window=3)
    assert (found.first_hit, found.window_hit, found.stays_below) == (2, 4, 4)
    assert (found.rmse, found.regret) == (pytest.approx(math.sqrt(16 / 6)), 8)


def test_an_infinite_gap_and_a_window_longer_than_the_run():
    found = summarize_gaps([math.inf, 0], window=3)
    assert (found.first_hit, found.window_hit, found.stays_below) == (2, None, 2)
    assert found.rmse == found.regret == math.inf


@given(st.lists(st.integers(0, 3), min_size=1, max_size=12), st.integers(1, 5), st.integers(0, 3))
def test_times_follow_their_definitions(gaps, window, quarters):
    found = summarize_gaps(gaps, tolerance=1, delta=quarters / 4, window=window)
    ok, times = [gap <= 1 for gap in gaps], range(1, len(gaps) + 1)
    good = (
        t for t in times[window - 1 :] if 4 * sum(ok[t - window : t]) >= (4 - quarters) * window
    )
    assert found.first_hit == next((t for t in times if ok[t - 1]), None)
    assert found.window_hit == next(good, None)
    assert found.stays_below == next((t for t in times if all(ok[t - 1 :])), None)


def test_a_share_is_not_lost_to_round_off():
    assert [needed(100, k / 100) for k in range(100)] == list(range(100, 0, -1))


@pytest.mark.parametrize(
    ("gaps", "options", "cause"),
    [
        ([], {}, "one or more"),
        ([[1, 2]], {}, "one or more"),
        (["x"], {}, "one or more"),
        ([1, math.nan], {}, "number 2"),
        ([1], {"window": 0}, "window"),
        ([1], {"delta": 1}, "delta"),
        ([1], {"tolerance": -1}, "tolerance"),
    ],
)
def test_bad_input(gaps, options, cause):
    with pytest.raises(InputError, match=cause):
        summarize_gaps(gaps, **options)


def test_it_is_light_to_import():
    code = "import sys; from core import summarize_gaps; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"scipy", "numba", "core.engine"} & set(loaded.stdout.split())
