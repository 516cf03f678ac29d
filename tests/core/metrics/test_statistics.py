import math

import numpy as np
import pytest

from core.engine.yardstick import rms
from core.metrics.rate import Rate, fit_rate, rate_of_seeds
from core.metrics.statistics import Complexity, band, complexity

INF, NAN = math.inf, math.nan
N = np.arange(1.0, 51) * 100


def test_a_band_is_made_of_order_statistics():
    found = band(np.random.default_rng(0).permutation(np.arange(1.0, 21))[:, None])
    assert (found.low, found.median, found.mean, found.high) == ([2], [10.5], [10.5], [18])


def test_infinite_seeds_are_kept():
    found = band(np.array([[1, INF], [2, INF], [3, 5], [INF, INF]]))
    assert (found.mean, found.median) == ([INF, INF], [2.5, INF])
    assert (found.low, found.high, found.infinite_share) == ([1, 5], [INF, INF], [0.25, 0.75])


def test_a_seed_without_a_value_is_the_worst_unless_it_is_skipped():
    values = np.array([[1, NAN], [NAN, NAN], [3, NAN]])
    kept, skipped = band(values), band(values, skip_missing=True)
    assert (kept.mean, kept.median, kept.high) == ([None, None], [3, None], [None, None])
    assert (skipped.mean, skipped.median, skipped.high) == ([2, None], [2, None], [3, None])


@pytest.mark.parametrize(
    ("second_seed", "delta", "expected"),
    [
        ([9, 1, 9, 1, 1], 0, Complexity(40, 4, 20)),
        ([9, 1, 9, 1, 1], 0.5, Complexity(10, 1, 10)),
        ([9, 1, 9, 1, 1], 0.49, Complexity(40, 4, 20)),
        ([9, 9, 9, 9, 1], 0, Complexity(None, None, 50)),  # only the last
        ([1, 1, 1, 1, 9], 0, Complexity(None, None, 10)),
        ([INF, NAN, 9, 9, 9], 0, Complexity(None, None, None)),
    ],
)
def test_sample_complexity_by_hand(second_seed, delta, expected):
    values = np.array([[0] * 5, second_seed], dtype=float)
    assert complexity(values, [10, 20, 30, 40, 50], [1, 2, 3, 4, 5], 1, delta) == expected


@pytest.mark.parametrize("exponent", [0.5, 1, 2, 5])
def test_a_power_law_is_sublinear(exponent):
    assert fit_rate(N, 7 * N ** (-1 / exponent)) == Rate("sublinear", pytest.approx(exponent))


@pytest.mark.parametrize("tenfold", [100, 1000, 1e6])
def test_a_geometric_fall_is_linear_however_slow_and_round_off_is_left_out(tenfold):
    errors = np.maximum(10 ** (-N / tenfold), 1e-15)
    assert fit_rate(N, errors, scale=1) == Rate("linear", tenfold=pytest.approx(tenfold))


@pytest.mark.parametrize("errors", [N * 0 + 0.3, N, 0.1 + np.exp(-N / 400), 1 + 0.05 * np.sin(N)])
def test_an_error_that_stops_falling_has_stalled(errors):
    assert fit_rate(N, errors) == Rate("none")


@pytest.mark.parametrize("errors", [[2, 1], [0, 0, 0, 0], [1, 0, 0, 0], [INF] * 4, [3, 2, 1, NAN]])
def test_some_curves_have_no_rate(errors):
    assert fit_rate(N[: len(errors)], np.array(errors, dtype=float)) is None


def test_a_rate_that_noise_may_have_chosen_is_not_sure():
    N = np.tile(np.arange(100, 5100, 100), (4, 1))
    falling, flat = N**-0.5, np.full(N.shape, 0.001)
    assert rate_of_seeds(N, falling, 1) == Rate("sublinear", pytest.approx(2))
    assert not rate_of_seeds(N, np.where([[1], [0], [1], [0]], falling, flat), 1).sure
    assert not rate_of_seeds(N[:1], falling[:1], 1).sure
    assert rate_of_seeds(N, 10 ** (-N / 2000), 1) == Rate("linear", tenfold=pytest.approx(2000))
    assert not rate_of_seeds(N, 10 ** (-N / 20_000), 1).sure  # it has hardly begun to fall


def test_the_rms_of_huge_errors_does_not_overflow():
    errors = np.array([[3e200, 4e200, 0, 0], [3, 4, 0, 0]])
    assert rms(errors) == pytest.approx([2.5e200, 2.5])
    assert rms(np.array([3e200, math.inf]), np.array([1.0, 0.0])) == pytest.approx(3e200)
