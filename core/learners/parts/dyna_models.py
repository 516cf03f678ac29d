"""The models that the Dyna methods plan with."""

from typing import Self

import numpy as np

from core.explain.step import Step
from core.explain.words import say
from core.learners.parts.model import CountedModel
from core.matching import Matching
from core.options import Option
from core.parts import Task, integers
from core.sampling import Random

MODEL = Option(
    "model",
    "auto",
    "whether to keep all of a pair's outcomes, or only the latest",
    kind="word",
    words=("auto", "counted", "latest"),
)


class Model(CountedModel):
    """The book's model keeps each pair's latest outcome, so it follows a change at once. That is
    right only where nothing is random, and `auto` counts everywhere else."""

    options = (MODEL,)

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        mdp, model = task.mdp, task.options["model"]
        certain = len(mdp.reward) == mdp.n_pairs and mdp.noise is None
        self.latest = model == "latest" or (model == "auto" and certain)

    def adopt(self, new: Self, world_changed: bool) -> None:
        self.latest = new.latest
        super().adopt(new, world_changed)

    def remember(self, s: int, a: int, r: float, s2: int) -> None:
        """Model(s, a) ← r, s′"""
        seen, i = self.outcomes, self.first[s] + a
        o = self.head[i]
        if self.latest and o:
            same = seen.next_state[o] == s2 and seen.reward[o] == r
            seen.next_state[o], seen.reward[o], seen.following[o] = s2, r, 0
            self.n[i] = seen.times[o] = seen.times[o] + 1 if same else 1
        else:
            self.record(s, a, r, s2)

    def remarks(self, step: Step) -> tuple[str, ...]:
        if step.made and self.latest:
            replayed = say("replayed", state=step.mdp.states[step.writes[0].sample.s2])
            return replayed, say("latest outcome")
        return super().remarks(step)


class TimedModel(Model):
    """It knows how long ago each pair was tried. In a state that it has been in, an action that
    was never tried is taken to lead back there, for no reward."""

    per_pair, renews = ("last",), ("visited", "n_visited")

    now: int = 0
    n_visited: int = 0

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.last = integers(task.mdp.n_pairs)  # the step at which each pair was last tried
        self.visited = integers(task.mdp.n_states, np.uint32)

    def renumber(self, new: Self, match: Matching) -> None:
        super().renumber(new, match)
        visited = np.flatnonzero(match.new.per_state(np.add, np.asarray(self.last)))
        np.asarray(self.visited)[: len(visited)], self.n_visited = visited, len(visited)

    def clock(self, s: int, a: int) -> None:
        """Note the time of a real move."""
        known = False
        for i in self.pairs_of(s):
            known = known or self.last[i] > 0
        if not known:
            self.visited[self.n_visited] = s
            self.n_visited += 1
        self.now += 1
        self.last[self.first[s] + a] = self.now

    def tau(self, s: int, a: int) -> int:
        """τ, the real steps since the pair was tried."""
        return self.now - self.last[self.first[s] + a]

    def sample(self, rng: Random) -> tuple[int, int, float, int]:
        """(s, a, r, s′): any state that it has been in, and any action."""
        s = self.visited[rng.integers(self.n_visited)]
        a = rng.integers(self.first[s + 1] - self.first[s])
        if self.tries(s, a) == 0:
            return s, a, 0.0, s
        o = self.draw(self.first[s] + a, rng)
        return s, a, self.outcomes.reward[o], self.outcomes.next_state[o]

    def remarks(self, step: Step) -> tuple[str, ...]:
        if step.made and not self.tries(*step.writes[0].sample[:2]):
            return (say("assumed"),)
        return super().remarks(step)
