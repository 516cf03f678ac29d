"""How much a comparison does: the seeds, the budget, the checkpoints, and their defaults."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core import limits
from core.arrays import Ints
from core.dp import solve, weighted_sum
from core.engine.loop import NEVER
from core.errors import InputError
from core.mdp import MDP
from core.metrics.meter import largest
from core.options import Option

SEEDS = Option("seeds", 100, "runs of each learner", 1, limits.SEEDS, "integer")
CHECKPOINTS = Option("checkpoints", 50, "measurements of a run", 1, limits.CHECKPOINTS, "integer")
THREADS = Option("threads", 1, "seeds played at one time", 1, limits.THREADS, "integer")


@dataclass(frozen=True)
class Budget:
    unit: Literal["steps", "episodes"]  # for DP, backups or sweeps
    amount: int

    @staticmethod
    def given(steps: object, episodes: object) -> "Budget | None":
        if steps is not None and episodes is not None:
            raise InputError("Give steps or episodes, not both.")
        if steps is None and episodes is None:
            return None
        unit: Literal["steps", "episodes"] = "episodes" if steps is None else "steps"
        option = Option(unit, 1, "the budget of one run", 1, limits.STEPS, "integer")
        return Budget(unit, int(option.parse(episodes if steps is None else steps)))

    def stops(self, checkpoints: int) -> Ints:
        """Rows of (steps, episodes, updates): evenly spaced, the last at the budget's end."""
        n = min(checkpoints, self.amount)
        stops = np.full((n, 3), NEVER)
        stops[:, int(self.unit == "episodes")] = [self.amount * k // n for k in range(1, n + 1)]
        return stops


def default_budget(mdp: MDP) -> Budget:
    """In steps, which take a known time however long the episodes are."""
    return Budget("steps", int(_round(min(max(500 * mdp.n_pairs, 20_000), 200_000))))


def most_sweeps(mdp: MDP) -> Budget:
    """Without a budget DP sweeps until it settles, but some values never do."""
    return Budget("episodes", min(max(10**9 // len(mdp.reward), 100), 5000))


def default_tolerance(mdp: MDP) -> float:
    """About a twentieth of the start's optimal value, or if that is 0, of the largest Q*."""
    optimum = solve(mdp)
    start, widest = largest(weighted_sum(mdp.start, np.abs(optimum.V))), largest(optimum.Q)
    return _round((start if start > 1e-9 * widest else widest or 1) / 20)


def batches(seeds: int, most: int) -> list[range]:
    """The seeds in groups that start small, so that first results come soon.

    The groups depend neither on the threads nor on the clock, so not even round-off does.
    """
    most, groups, done = max(1, min(most, seeds // 16)), [], 0
    while done < seeds:
        groups.append(range(done, min(done + min(3 * done + 1, most), seeds)))
        done = groups[-1].stop
    return groups


def _round(x: float) -> float:
    """The nearest of 1, 2, 5, 10, 20 and so on, by ratio."""
    power = math.floor(math.log10(x))
    candidates = (float(f"{digit}e{power}") for digit in (1, 2, 5, 10))
    return min(candidates, key=lambda round_number: abs(math.log(round_number / x)))
