"""Which learner does better than which, seed by seed, where that is more than luck."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints

SIGNIFICANCE = 0.01  # of a two-sided sign test, shared among the pairs of learners

Basis = Literal["end", "sooner"]  # the last value, or when it comes within the tolerance to stay


@dataclass(frozen=True)
class Difference:
    metric: str
    basis: Basis
    better: int  # an index into the learners
    worse: int
    wins: int  # the seeds in which `better` did better
    ties: int
    seeds: int


def differences(
    metric: str, basis: Basis, costs: Mapping[int, Floats], exact: Collection[int], noise: float
) -> Iterator[Difference]:
    """Given each learner's cost in each seed, the pairs that a sign test tells apart.

    The `exact` learners draw nothing at random: their one cost stands for every seed. A smaller
    difference than `noise` is a tie, and NaN counts as the worst.
    """
    from scipy.special import bdtr  # 0.2 s to import, which a lesson need not wait for

    pairs = list(combinations(costs, 2))
    for i, j in pairs:
        a, b = (np.where(np.isnan(costs[k]), np.inf, costs[k]) for k in (i, j))
        wins, losses = int((a + noise < b).sum()), int((b + noise < a).sum())
        seeds = max(len(a), len(b))
        chance = 0 if i in exact and j in exact else 2 * bdtr(min(wins, losses), wins + losses, 0.5)
        if wins != losses and chance <= SIGNIFICANCE / len(pairs):
            better, worse = (i, j) if wins > losses else (j, i)
            ties = seeds - wins - losses
            yield Difference(metric, basis, better, worse, max(wins, losses), ties, seeds)


def samples_to_stay(values: Floats, samples: Ints, tolerance: float, settled: bool) -> Floats:
    """For each seed, the samples from which values[seed, checkpoint] stays within the tolerance."""
    stays = np.logical_and.accumulate((values <= tolerance)[:, ::-1], axis=1)[:, ::-1]
    stays[:, -1] &= settled  # the last checkpoint alone is no evidence of staying
    return np.asarray(np.where(stays, samples, np.inf).min(axis=1))
