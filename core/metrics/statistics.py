"""From one number for each seed and checkpoint to a curve and a sample complexity."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.engine.report import finite_or_infinite
from core.language import tr
from core.metrics.gaps import first, needed, stays_from
from core.text import short


@dataclass(frozen=True)
class Band:
    """One entry a checkpoint. None is where no value exists."""

    mean: list[float | None]
    median: list[float | None]
    low: list[float | None]  # the smallest value that 10% of the seeds do not exceed
    high: list[float | None]  # the same for 90%
    infinite_share: list[float]
    stderr: list[float | None]  # the standard error of the mean; None for a single seed


@dataclass(frozen=True)
class Complexity:
    samples: float | None  # from which 1 − δ of the seeds stay within ε; None is "not reached"
    episodes: float | None  # the same point, in episodes
    first_hit: float | None  # the samples at the first checkpoint where 1 − δ of them are within ε


def band(values: Floats, skip_missing: bool = False) -> Band:
    """Summarise values[seed, checkpoint]. NaN counts as worse than any number, unless skipped."""
    ordered = np.sort(values, axis=0)  # which puts NaN last
    counted = ~np.isnan(values) if skip_missing else np.ones(values.shape, bool)
    n = np.maximum(counted.sum(axis=0), 1)

    def ranked(rank: Ints) -> Floats:
        return np.take_along_axis(ordered, rank[np.newaxis] - 1, axis=0).ravel()

    # Order statistics, since interpolating between a finite and an infinite value gives NaN.
    low, high = ranked((n + 9) // 10), ranked((9 * n + 9) // 10)
    median = (ranked((n + 1) // 2) + ranked(n // 2 + 1)) / 2
    mean = np.where(counted.any(axis=0), values.sum(axis=0, where=counted) / n, np.nan)
    mean = np.clip(mean, ordered[0], ranked(n))  # equal seeds give that very number
    infinite_share = np.isinf(values).mean(axis=0)
    with np.errstate(invalid="ignore", over="ignore"):
        variance = np.square(values - mean).sum(axis=0, where=counted) / (n - 1)
    stderr = _plain(np.sqrt(variance / n))
    return Band(
        _plain(mean), _plain(median), _plain(low), _plain(high), infinite_share.tolist(), stderr
    )


def key_to_means(seeds: int) -> str:
    """What the lines and bands of a plot of means are."""
    return tr("Mean ± standard error of {seeds:# seed}", seeds=seeds) if seeds > 1 else ""


def with_error(mean: float | None, stderr: float | None) -> str:
    return short(mean) if stderr is None else f"{short(mean)} ± {short(stderr)}"


def _plain(curve: Floats) -> list[float | None]:
    return list(map(finite_or_infinite, curve.tolist()))


def quantile(values: Floats, delta: float) -> list[float | None]:
    """At each checkpoint, the smallest value that 1 − δ of the seeds do not exceed."""
    return _plain(np.sort(values, axis=0)[needed(len(values), delta) - 1])


def complexity(
    values: Floats,
    samples: list[float],
    episodes: list[float],
    tolerance: float,
    delta: float,
    settled: bool = False,
) -> Complexity:
    """The sample complexity of values[seed, checkpoint]. Settled values will never change."""
    qualifies = (values <= tolerance).sum(axis=0) >= needed(len(values), delta)
    hit, stays = first(qualifies), stays_from(qualifies)
    first_hit = None if hit is None else samples[hit]
    # The last checkpoint alone is no evidence of staying.
    if stays is None or (stays == len(samples) - 1 and not settled):
        return Complexity(None, None, first_hit)
    return Complexity(samples[stays], episodes[stays], first_hit)
