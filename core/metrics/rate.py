"""The rate of convergence: how the samples N that an error ε takes grow as ε shrinks.

Linear, N ∝ log 1/ε, is a straight line of log ε against N. Sublinear, N ∝ ε^−exponent, is a
straight line of log ε against log N. A stalled error is a level line. Each verdict must be shown
by the data, beyond the noise of the seeds. Where none is, the rate is unknown.
"""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.metrics.gaps import first

CONFIDENCE = 0.999  # of the interval around a slope
FEWEST_SEEDS = 5  # fewer say too little about their own spread
FLAT = 0.1  # a slower fall of log ε against log N would mean an exponent over 10
ROUND_OFF = 1e-9  # as a share of the largest value: the exact answer is no better than this

# settled: the error has reached 0. none: it has stalled above 0.
Kind = Literal["linear", "sublinear", "settled", "none", "diverged", "unknown"]


@dataclass(frozen=True)
class Rate:
    kind: Kind
    exponent: float | None = None  # if sublinear
    tenfold: float | None = None  # if linear: the samples that divide the error by ten
    sure: bool = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "sure", self.kind != "unknown")


class Fall(NamedTuple):
    """Minus the slope of a line, and how well the seeds agree on it."""

    speed: float
    stderr: float
    margin: float  # half the width of its confidence interval


def rate_of_sweeps(backups: Floats, errors: Floats, scale: float, settled: bool) -> Rate | None:
    """The rate of a DP method, in values of about this scale. None if its error is infinite."""
    if not np.isfinite(errors).all():
        return None
    end = first(errors <= ROUND_OFF * scale)
    N, errors = backups[:end], errors[np.newaxis, :end]
    if len(N) and (thirds := _thirds(N, errors, N[-1] / 3)):
        whole = _fall(N[N[-1] / 3 <= N], errors[:, N[-1] / 3 <= N])
        # Over a short fall every curve looks straight, so a shorter one must be straighter.
        bend = 0.1 * min(1.0, whole.speed * N[-1] / 3)
        if whole.speed > 0 and all(abs(x.speed / whole.speed - 1) < bend for x in thirds):
            return Rate("linear", tenfold=math.log(10) / whole.speed)
    return Rate("settled" if settled else "unknown")


def rate_of_seeds(samples: Ints, errors: Floats, scale: float) -> Rate | None:
    """The rate of the mean error, given a row for each seed. None if it ends at infinity."""
    if not np.isfinite(errors[:, -1]).all():
        return None
    exact = errors.max(axis=0) <= ROUND_OFF * scale
    if exact[-1]:  # an error may also pass through 0 by luck
        return Rate("settled" if exact[-3:].sum() == 3 else "unknown")
    if len(errors) < FEWEST_SEEDS:
        return Rate("unknown")
    usable = np.isfinite(errors).all(axis=0) & ~exact
    N, errors = samples.mean(axis=0)[usable], errors[:, usable]
    return _linear(N, errors) or _stalled(N, errors) or _sublinear(N, errors) or Rate("unknown")


def _linear(N: Floats, errors: Floats) -> Rate | None:
    late = N[-1] / 3 <= N
    if not (thirds := _thirds(N, errors, N[-1] / 3)):
        return None
    whole = _fall(N[late], errors[:, late])
    # A constant α falls just so on the way to its floor, hence the hundredfold.
    far = (whole.speed - whole.margin) * np.ptp(N[late]) > math.log(100)
    if far and all(abs(x.speed / whole.speed - 1) < 0.25 for x in thirds):
        return Rate("linear", tenfold=math.log(10) / whole.speed)
    return None


def _sublinear(N: Floats, errors: Floats) -> Rate | None:
    """A power law that holds while the samples grow at least eightfold. The longest is best."""
    x = np.log(N)
    for factor in (200, 50, 20, 8):
        start = max(x[-1] - math.log(factor), x[0])
        if x[-1] - start < math.log(7.99) or not (thirds := _thirds(x, errors, start)):
            continue
        whole = _fall(x[x >= start], errors[:, x >= start])
        falling = all(t.speed - t.margin > FLAT for t in thirds)
        straight = all(
            abs(t.speed - whole.speed) < max(2.7 * t.stderr, 0.15 * whole.speed) for t in thirds
        )
        if falling and straight and whole.margin < whole.speed / 3:
            return Rate("sublinear", exponent=1 / whole.speed)
    return None


def _stalled(N: Floats, errors: Floats) -> Rate | None:
    """Each seed's error goes up and down about a level that no longer moves.

    A level error is not enough: that is also how a learner looks before it has found a reward.
    """
    for factor in (10, 4, 2):
        late = N[-1] / factor <= N
        x, own = np.log(N[late]), errors[:, late]
        if len(x) < 5 or np.ptp(x) < math.log(factor) / 2:
            continue
        fall = _fall(x, own)
        # From one checkpoint to the next, as a share of the error
        noise = math.sqrt(np.square(np.diff(own)).mean() / 2) / own.mean()
        most = abs(fall.speed) + fall.margin
        if abs(fall.speed) < fall.margin and most < 1.5 * FLAT and most * np.ptp(x) < noise:
            return Rate("none")
    return None


def _thirds(x: Floats, errors: Floats, start: float) -> list[Fall]:
    """The fall in each third of the curve from `start` on, or none if one has too few points."""
    edges = np.linspace(start, x[-1], 4)
    # A third begins at the last point of the one before, so that no drop between them is lost.
    ends = np.maximum(np.searchsorted(x, edges, "right") - 1, 0)
    if (np.diff(ends) < 1).any() or np.sum(x >= start) < 5:
        return []
    return [_fall(x[a : b + 1], errors[:, a : b + 1]) for a, b in pairwise(ends)]


def _fall(x: Floats, errors: Floats) -> Fall:
    """Least squares of the log of the mean error against x, given a row for each seed."""
    from scipy.special import stdtrit  # 0.2 s to import, which a lesson need not wait for

    n, mean = len(errors), errors.mean(axis=0)
    widths = np.gradient(x)  # a stretch counts by its length, however many points it has
    centred = x - np.average(x, weights=widths)
    weights = widths * centred / (widths @ centred**2)
    speed = -float(weights @ (np.log(mean) - math.log(mean[0])))
    if n == 1:
        return Fall(speed, 0.0, 0.0)
    # The points of one seed are not independent, but the seeds are: the delta method.
    shares = errors @ (weights / mean)
    stderr = float(shares.std(ddof=1)) / math.sqrt(n)
    return Fall(speed, stderr, stderr * float(stdtrit(n - 1, (1 + CONFIDENCE) / 2)))
