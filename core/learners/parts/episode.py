"""An episode that is held until it ends: S₀, A₀, R₁, S₁, A₁, R₂, …"""

from collections.abc import Sequence, Sized
from typing import ClassVar, Self

import numpy as np

from core.agent import Agent, option
from core.explain.step import Step
from core.explain.terms import Symbol, operands
from core.explain.words import say
from core.matching import Matching
from core.options import Option
from core.parts import Growing, Task, constant, floats, integers, is_learnt, row
from core.text import setting, short, term, total

VISITS = Option("visits", "every", "which visits count", kind="word", words=("every", "first"))
EVERY_VISIT = option(VISITS, read=lambda word: word == "every")
REWARDS_AHEAD = option(
    4, "the rewards to wait for before bootstrapping", low=1, high=10_000, step=1
)

# After a cut-off, a return counts only if the rewards that it misses weigh less than this.
NEGLIGIBLE = 1e-6


class Trajectory(Growing):
    """`len` gives T, the moves so far. As in the book, R[t + 1] follows S[t] and A[t]."""

    renews: ClassVar[tuple[str, ...]] = ("S", "A", "R")

    over: bool = False

    def __init__(self, task: Task) -> None:
        self.S, self.A = integers(self.capacity), integers(self.capacity)
        self.R = floats(self.capacity)

    def __len__(self) -> int:
        return self.size

    def append(self, s: int, a: int, r: float, s2: int) -> None:
        t = 0 if self.over else self.size
        self.S[t], self.A[t], self.R[t + 1], self.S[t + 1] = s, a, r, s2
        self.size, self.over = t + 1, False

    def is_new(self) -> bool:
        """Whether the next move is the first of an episode."""
        return self.over or self.size == 0

    def end(self) -> None:
        """The next move begins a new episode. Until then, this one can still be read."""
        self.over = True

    def renumber(self, new: Self, match: Matching) -> None:
        """Keep the moves since the last state that has gone, or that has other actions."""
        S = np.asarray(self.S)[: self.size + 1]
        first = self.size if self.over else int(np.flatnonzero(~match.alike[S]).max(initial=-1)) + 1
        first = min(first, self.size)
        timed = {name: x for name, x in vars(self).items() if self._is_timed(name, x)}
        super().renumber(new, match)
        for name, value in timed.items():
            setattr(self, name, row(np.roll(value, -first)))
        self.size -= first
        np.asarray(self.S)[: self.size + 1] = match.state[S[first:]].clip(0)

    def _is_timed(self, name: str, value: Sized) -> bool:
        return is_learnt(value) and len(value) == self.capacity and name != "last_seen"


class Episode(Trajectory):
    """A trajectory with room for the return G[t] that followed each move."""

    symbols = {"G": "G"}  # noqa: RUF012
    renews: ClassVar[tuple[str, ...]] = ("G", "last_seen")

    done: bool = False  # whether its latest move reached a terminal state
    told: bool = False  # whether that move was given
    number: int = 0
    usable: int = 0  # how many of its first moves have a return to learn from

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.G = floats(self.capacity)
        self.gamma = task.mdp.gamma
        self.cutoff, self.counted, self.partial = task.cutoff[:3]
        self.skipped = constant(task.cutoff.skipped)
        self.last_seen = integers(max(task.mdp.n_states, task.mdp.n_pairs))  # in which episode

    def end(self) -> None:
        """Settle which returns count. After a cut-off, those that miss too much do not."""
        whole = self.done or (self.partial and not self.told and self.size >= self.cutoff)
        usable, missing = self.size, 0.0 if whole else self.gamma
        while usable and missing >= NEGLIGIBLE:
            usable, missing = usable - 1, missing * self.gamma
        self.usable = usable if self.told else min(usable, self.counted)
        self.over, self.number = True, self.number + 1

    def add_up_returns(self) -> None:
        """G[t] = R[t + 1] + γ G[t + 1]. mc.py spells this loop out."""
        G = 0.0
        for t in range(self.size - 1, -1, -1):
            self.G[t] = G = self.gamma * G + self.R[t + 1]

    def counts(self, t: int) -> bool:
        """Whether the return from time t can be learnt from, with no bias from the cut-off."""
        return t < self.usable and (
            self.told or not len(self.skipped) or not self.skipped[self.S[t]]
        )

    def is_first_visit(self, entry: int) -> bool:
        """Ask in the order of the visits. `entry` is a state, or the index of a pair."""
        first = self.last_seen[entry] != self.number
        self.last_seen[entry] = self.number
        return first

    def remarks(self, step: Step) -> tuple[str, ...]:
        read = (x.source for x in operands(step.writes[0].target))
        times = [x.place for x in read if isinstance(x, Symbol) and x.place is not None]
        return tuple(spell_sum(self.R[t + 1 : self.size + 1], self.gamma, self.G[t]) for t in times)

    def waiting(self, step: Step) -> str | None:
        if not step.ended:
            return say("held", steps=self.size)
        if step.due:
            return None
        return say("biased") if self.done else say("cut off", steps=self.size)


class MonteCarloMethod(Agent):
    """A learner that waits for the episode's end, and learns from whole returns."""

    needs_returns = True

    episode: Episode

    def observe(
        self, s: int, a: int, r: float, s2: int, done: bool, told: bool, ends: bool
    ) -> None:
        self.episode.done, self.episode.told = done, told
        self.learn(s, a, r, s2, done)


def spell_sum(rewards: Sequence[float], gamma: float, G: float) -> str:
    """Rewards, each discounted once more than the last, and their sum: 'G = -1 + 10 = 9'."""
    length, terms = len(rewards), [short(rewards[0])]
    for k in range(1, length) if length < 8 else [*range(1, 6), length - 1]:
        weight = "" if gamma == 1 else setting(gamma) + (f"^{k} × " if k > 1 else " × ")
        terms.append(weight + term(rewards[k]))
    return f"G = {total(terms, 5 if gamma == 1 else 4)}" + (f" = {short(G)}" if length > 1 else "")
