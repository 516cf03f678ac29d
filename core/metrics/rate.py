"""The rate of convergence: how the samples N that an error ε takes grow as ε shrinks.

Linear, N ∝ log 1/ε, is a straight line of log ε against N. Sublinear, N ∝ ε^−exponent, is a
straight line of log ε against log N. The line that fits better decides.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.metrics.gaps import first

FEWEST = 3  # points: any two lie on both lines
FLAT = -0.1  # a slope of log ε against log N above this would mean an exponent over 10
ROUND_OFF = 1e-9  # as a share of the largest value: the exact answer is no better than this


@dataclass(frozen=True)
class Rate:
    kind: Literal["linear", "sublinear", "none"]  # none: the error has stalled
    exponent: float | None = None  # if sublinear
    tenfold: float | None = None  # if linear: the samples that divide the error by ten
    sure: bool = True  # False if noise may have decided the kind


class Fit(NamedTuple):
    slope: float
    explained: float  # R²


def fit_rate(samples: Floats, errors: Floats, scale: float = 0.0) -> Rate | None:
    """The rate of a curve of errors in values of about this scale. None if it cannot be told."""
    if not np.isfinite(errors).all():
        return None
    exact_from = first(errors <= ROUND_OFF * scale)
    N, log_error = samples[:exact_from], np.log(errors[:exact_from])
    if len(N) < FEWEST:
        return None

    def fits(share: float) -> tuple[Fit, Fit]:
        start = min(int(np.searchsorted(N, (1 - share) * N[-1])), len(N) - FEWEST)
        return _line(N[start:], log_error[start:]), _line(np.log(N[start:]), log_error[start:])

    # The first tenth tells more of the first estimates than of the method.
    (linear, power), (late_linear, late_power) = fits(0.9), fits(0.5)
    # Noise can tip a close call, while a linear rate that is real leaves next to nothing over.
    is_linear = 1 - linear.explained < (1 - power.explained) / 2
    falling = max(power.slope, late_power.slope) < FLAT and late_power.explained > 0.25
    steady = is_linear and late_linear.explained > 0.9999  # however slow
    if max(linear.slope, power.slope) >= 0 or not (falling or steady or exact_from is not None):
        return Rate("none")
    if is_linear:
        return Rate("linear", tenfold=-math.log(10) / linear.slope)
    return Rate("sublinear", exponent=-1 / power.slope)


def rate_of_seeds(samples: Ints, errors: Floats, scale: float) -> Rate | None:
    """The rate of the mean curve, given a row for each seed."""

    def of(seeds: slice) -> Rate | None:
        return fit_rate(samples[seeds].mean(axis=0), errors[seeds].mean(axis=0), scale)

    if (rate := of(slice(None))) is None:
        return None
    halves = [of(slice(i, None, 2)) for i in (0, 1)] if len(errors) > 1 else [None]
    repeats = all(half is not None and half.kind == rate.kind for half in halves)
    # Over a short fall, most curves look straight.
    short = rate.tenfold is not None and rate.tenfold > samples[:, -1].mean()
    return replace(rate, sure=repeats and not short)


def _line(x: Floats, y: Floats) -> Fit:
    """Least squares."""
    if np.ptp(y) < ROUND_OFF:
        return Fit(0.0, 0.0)
    x, y = x - x.mean(), y - y.mean()
    return Fit(float(x @ y / (x @ x)), float((x @ y) ** 2 / ((x @ x) * (y @ y))))
