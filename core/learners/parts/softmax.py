"""A policy of its own: π(a | s) is proportional to exp H(s, a), and H climbs the policy gradient.

    H(s, b) ← H(s, b) + β × advantage × ([b = a] − π(b | s))     for each action b of s

The textbook also weighs time t by γ^t. As is usual we do not: a table has the same best policy
either way, and late states would hardly learn.
"""

import math
from typing import Self

import numpy as np

from core.agent import option
from core.explain.step import Detail, Step, Write
from core.explain.terms import Entry, Symbol, Term, operands
from core.explain.words import say
from core.matching import GONE, Matching
from core.mdp import MDP
from core.options import Option
from core.parts import Task, floats, indices, row
from core.sampling import Random
from core.tables import Table
from core.text import short, term
from core.watching import Watched

BETA = Option("beta", "auto", "the policy's step size β", 0, 1000, words=("auto",), step=0.005)
BASELINE = option(True, "measure each return against a learnt V(s)")

# `auto` is PACE over the root mean square of the latest advantages, to suit rewards of any size.
PACE, LATEST = 0.01, 100_000


class Preferences(Table):
    options = (BETA,)
    per_pair = ("entries", "pi")

    # These outlive a change of the world: measured anew, they could make β far too large.
    n: int = 0
    mean_square: float = 0.0

    def __init__(self, task: Task) -> None:
        mdp, self.auto = task.mdp, task.options["beta"] == "auto"
        self.beta = 0.0 if self.auto else float(task.options["beta"])
        self.entries, self.first = floats(mdp.n_pairs), indices(mdp.first_pair)
        self.pi = row(np.divide(1, mdp.n_actions[mdp.pair_state]))

    def sample(self, s: int, rng: Random) -> int:
        i, last, u = self.first[s], self.first[s + 1] - 1, rng.random()
        while i < last and u >= self.pi[i]:
            u, i = u - self.pi[i], i + 1
        return i - self.first[s]

    def climb(self, s: int, a: int, advantage: float) -> None:
        """H(s, ·) ← H(s, ·) + β × advantage × ∇ ln π(a | s)"""
        self._shift(s, a, self._next_beta(float(advantage)), advantage)

    def _next_beta(self, advantage: float) -> float:
        if not self.auto:
            return self.beta
        self.n = min(self.n + 1, LATEST)
        self.mean_square += 1 / self.n * (advantage * advantage - self.mean_square)
        return PACE / math.sqrt(self.mean_square) if self.mean_square > 0 else PACE

    def _shift(self, s: int, a: int, beta: float, advantage: float) -> None:
        H, pi, first, stop = self.entries, self.pi, self.first[s], self.first[s + 1]
        top, total = -math.inf, 0.0
        for i in range(first, stop):
            H[i] += beta * advantage * ((1.0 if i == first + a else 0.0) - pi[i])
            top = max(top, H[i])
        for i in range(first, stop):
            pi[i] = math.exp(H[i] - top) if H[i] < top else 1.0  # less the top, lest it overflow
            total += pi[i]
        scale = 1 / total
        for i in range(first, stop):
            pi[i] *= scale

    def renumber(self, new: Self, match: Matching) -> None:
        super().renumber(new, match)
        self.first = new.first
        for s in match.live_state[~match.alike & (match.live_state != GONE)].tolist():
            self._shift(s, 0, 0.0, 0.0)  # its actions have changed, so π must be shared anew

    def spell(self, step: Step, write: Write) -> tuple[str, str]:
        """A climb's step in numbers, and what it did to the action's probability."""
        beta, advantage, pi = map(float, operands(write.target))
        s, a = write.entry.s, write.entry.a or 0
        shift = say(
            "shift",
            action=step.action_name(s, a),
            state=step.mdp.states[s],
            old=short(pi, 4),
            new=short(self.pi[self.first[s] + a], 4),
        )
        return f"{short(write.old)} + {short(beta)} × {term(advantage)} × (1 − {short(pi)})", shift

    def details(self, mdp: MDP, s: int) -> tuple[Detail, ...]:
        chances = Detail.of("probability", self.pi, mdp, s, decides=True)
        return chances, Detail.of("preference", self.entries, mdp, s)


class WatchedPreferences(Watched, Preferences):
    def _shift(self, s: int, a: int, beta: float, advantage: float) -> None:
        i, advantage = self.first[s] + a, float(advantage)
        old, pi = self.entries[i], Term(self.pi[i], Symbol("π(a|s)"))
        super()._shift(s, a, beta, advantage)
        new = old + Term(beta, Symbol("β")) * Term(advantage, Symbol("δ")) * (1 - pi)
        self.log.wrote(Entry(self.label, s, a), old, self.entries[i], new, None, None)
