"""Eligibility traces. Only the states that have one are listed, so a large world costs no more."""

import math
from typing import Self

import numpy as np

from core.explain.step import Detail
from core.explain.terms import Entry
from core.learners.parts.episode import NEGLIGIBLE
from core.matching import Matching
from core.mdp import MDP
from core.options import Option
from core.parts import Part, Task, floats, indices, integers
from core.tables import ActionValues, Schedule, StepSize, bootstrapping
from core.watching import Watched

LAMBDA = Option("lam", 0.8, "λ, the weight that is left after each move", 0, 1)
TRACES = Option(
    "traces",
    "accumulating",
    "whether a visit adds 1 to the trace or sets it to 1",
    kind="word",
    words=("accumulating", "replacing"),
)


def lambda_schedule(task: Task) -> Schedule:
    """α = auto for a target that looks 1/(1 − λ) moves ahead."""
    lam = task.options["lam"]
    return bootstrapping(task, ahead=1 / (1 - lam) if lam < 1 else math.inf)


class Traces(Part):
    """z[s]. The first `len(z)` of `z.states` are the states with a trace."""

    renews = ("states",)

    count: int = 0
    cleared: bool = False

    def __init__(self, size: int) -> None:
        self.entries = floats(size)
        self.states = integers(size + 1)

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, s: int) -> float:
        return self.entries[s]

    def __setitem__(self, s: int, z: float) -> None:
        if self.entries[s] == 0:
            self.states[self.count] = s
            self.count += 1
        self.entries[s] = z

    def fade(self, factor: float) -> None:
        """z ← factor × z"""
        factor, kept = 0.0 if self.cleared else float(factor), 0
        for i in range(self.count):
            s = self.states[i]
            z = self.entries[s] * factor
            self.entries[s], self.states[kept] = z if z >= NEGLIGIBLE else 0.0, s
            kept += int(z >= NEGLIGIBLE)
        self.count, self.cleared = kept, False

    def share(self, s: int, alpha: float, rule: StepSize) -> float:
        """α z(s), given the α of the latest visit to s. `auto` takes α no larger than 1/z, so that
        it never overshoots."""
        share = (alpha if rule.decays else rule.constant) * self[s]
        return min(share, 1.0) if rule.auto else share

    def clear(self) -> None:
        """z ← 0, as of the next `fade`. Until then the screen can show what the episode left."""
        self.cleared = True

    def renumber(self, new: Self, match: Matching) -> None:
        super().renumber(new, match)
        traced = np.flatnonzero(self.entries)
        np.asarray(self.states)[: len(traced)], self.count = traced, len(traced)

    def in_state(self, s: int) -> float:
        """The trace to show on a state."""
        return self[s]


class StateTraces(Traces):
    per_state = ("entries",)

    def __init__(self, task: Task) -> None:
        super().__init__(task.mdp.n_states)

    def details(self, mdp: MDP, s: int) -> tuple[Detail, ...]:
        return (Detail("trace", (self[s],), per_action=False),)


class PairTraces(Traces):
    """z[i], where i is the index of a pair."""

    per_pair = ("entries",)

    def __init__(self, task: Task) -> None:
        super().__init__(task.mdp.n_pairs)
        self.first = indices(task.mdp.first_pair)

    def in_state(self, s: int) -> float:
        return max(self.entries[self.first[s] : self.first[s + 1]], default=0.0)

    def strongest(self) -> list[int]:
        """The pairs with a trace, the largest first."""
        return sorted(np.flatnonzero(self.entries).tolist(), key=lambda i: -self[i])

    def details(self, mdp: MDP, s: int) -> tuple[Detail, ...]:
        return (Detail.of("trace", self.entries, mdp, s),)


class TracedValues(ActionValues):
    """Action values that all share in one error, each by its trace."""

    per_pair = ("alphas",)

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.alphas = floats(task.mdp.n_pairs)  # each pair's step size, as of its latest visit

    def move_along(self, z: PairTraces, s: int, a: int, target: float) -> None:
        """Q ← Q + α z δ, where δ = target − Q(s, a)"""
        own = self.index(s, a)
        self.alphas[own], delta = self.alpha.next(own), target - self.entries[own]
        for k in range(len(z)):
            self.entries[z.states[k]] += self.share(z, z.states[k]) * delta

    def share(self, z: PairTraces, i: int) -> float:
        return z.share(i, self.alphas[i], self.alpha)


class WatchedTracedValues(Watched, TracedValues):
    def move_along(self, z: PairTraces, s: int, a: int, target: float) -> None:
        old = self.entries[i := self.index(s, a)]
        super().move_along(z, s, a, float(target))
        self.log.wrote(
            Entry(self.label, s, a), old, self.entries[i], target, self.share(z, i), None
        )
