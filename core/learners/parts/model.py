"""A model counted from experience: how often each pair led to each next state and reward."""

import copy
from typing import ClassVar, NamedTuple, Self

import numpy as np

from core.explain.step import Detail, Step
from core.explain.words import say
from core.matching import GONE, Matching
from core.mdp import MDP
from core.parts import Growing, Part, Task, constant, floats, indices, integers
from core.sampling import Random
from core.tables import PairTable, StateTable
from core.watching import Watched


class Counted(NamedTuple):
    next_state: int
    reward: float
    share: float


class Outcomes(Growing):
    """Those of one pair form a linked list. Number 0 is not used: it ends a list."""

    def __init__(self, task: Task) -> None:
        self.capacity = room = len(task.mdp.reward) + 3  # given moves may bring more
        self.next_state, self.following = integers(room, np.uint32), integers(room, np.uint32)
        self.reward, self.times = floats(room), integers(room)


class CountedModel(Part):
    """It keeps every outcome with its count: the latest alone would be wrong in a random world.

    Where rewards are noisy no two are alike, so an outcome is a next state and its mean reward.
    """

    renews: ClassVar[tuple[str, ...]] = (
        "n",
        "head",
        "tried",
        "outcomes",
        "pairs",
        "samples",
        "first",
        "state",
    )

    outcomes: Outcomes
    pairs: int = 0  # that have been tried
    samples: int = 0

    def __init__(self, task: Task) -> None:
        mdp = task.mdp
        self.first, self.state = indices(mdp.first_pair), indices(mdp.pair_state)
        self.n = integers(mdp.n_pairs)
        self.head = integers(mdp.n_pairs, np.uint32)  # of each pair's list
        self.tried = integers(mdp.n_pairs, np.uint32)
        self.noisy, self.outcomes = constant(mdp.noisy), Outcomes(task)

    def adopt(self, new: Self, world_changed: bool) -> None:
        if world_changed:
            vars(self).update(vars(new))

    def renumber(self, new: Self, match: Matching) -> None:
        """Count again, without the moves from or into a state that has gone."""
        old = copy.copy(self)
        super().renumber(new.copy(), match)
        for pair in old.tried[: old.pairs]:
            i = int(match.pair[pair])
            for s2, r, share in old.counted(pair):
                if GONE not in (i, match.state[s2]):
                    if self.outcomes.full:
                        self.outcomes.double()
                    self._count(i, r, int(match.state[s2]), round(share * old.n[pair]))

    def pairs_of(self, s: int) -> range:
        return range(self.first[s], self.first[s + 1])

    def tries(self, s: int, a: int) -> int:
        return self.n[self.first[s] + a]

    def record(self, s: int, a: int, r: float, s2: int) -> None:
        self._count(self.first[s] + a, r, s2, 1)

    def _count(self, i: int, r: float, s2: int, times: int) -> None:
        seen = self.outcomes
        if self.n[i] == 0:
            self.tried[self.pairs] = i
            self.pairs += 1
        self.n[i] += times
        self.samples += times
        o = self._find(i, r, s2)
        if not o:
            o = seen.size = seen.size + 1
            seen.next_state[o], seen.reward[o] = s2, r
            seen.following[o], self.head[i] = self.head[i], o
        seen.times[o] += times
        if seen.reward[o] != r:
            seen.reward[o] += (r - seen.reward[o]) / seen.times[o]

    def _find(self, i: int, r: float, s2: int) -> int:
        seen, o = self.outcomes, self.head[i]
        while o and not (seen.next_state[o] == s2 and (seen.reward[o] == r or self.noisy[i])):
            o = seen.following[o]
        return o

    def sample(self, rng: Random) -> tuple[int, int, float, int]:
        """(s, a, r, s′): any pair that has been tried, and an outcome as often as it was seen."""
        i = self.tried[rng.integers(self.pairs)]
        s, o = self.state[i], self.draw(i, rng)
        return s, i - self.first[s], self.outcomes.reward[o], self.outcomes.next_state[o]

    def draw(self, i: int, rng: Random) -> int:
        seen, o = self.outcomes, self.head[i]
        if seen.following[o]:
            left = rng.integers(self.n[i])
            for _ in range(2):  # the loop below, begun with no branch for the processor to misguess
                past = int(left >= seen.times[o])
                left, o = left - past * seen.times[o], o + past * (seen.following[o] - o)
            while left >= seen.times[o]:
                left, o = left - seen.times[o], seen.following[o]
        return o

    def lookahead(self, i: int, gamma: float, V: StateTable) -> float:
        """Σ p̂(s′, r | s, a) [r + γ V(s′)], for pair i, which has been tried."""
        seen, o, total = self.outcomes, self.head[i], 0.0
        while o:
            total += seen.times[o] * (seen.reward[o] + gamma * V[seen.next_state[o]])
            o = seen.following[o]
        return total / self.n[i]

    def expected_target(self, i: int, gamma: float, Q: PairTable) -> float:
        """Σ p̂(s′, r | s, a) [r + γ max Q(s′, ·)], for pair i. Untried, it is worth what Q says."""
        seen, o = self.outcomes, self.head[i]
        total = 0.0 if o else Q.entries[i]
        while o:
            target = seen.reward[o] + gamma * Q.max(seen.next_state[o])
            total += seen.times[o] / self.n[i] * target
            o = seen.following[o]
        return total

    def has_seen(self, i: int, r: float, s2: int) -> bool:
        return self._find(i, r, s2) > 0

    def counted(self, pair: int) -> list[Counted]:
        """The outcomes of a pair so far, by next state and reward."""
        seen, o, found = self.outcomes, self.head[pair], []
        while o:
            found.append(Counted(seen.next_state[o], seen.reward[o], seen.times[o] / self.n[pair]))
            o = seen.following[o]
        return sorted(found)

    def _how_often(self, key: str, s: int, a: int, r: float, s2: int) -> str:
        times = self.outcomes.times[self._find(self.first[s] + a, r, s2)]
        return say(key, times=times, tries=self.tries(s, a))

    def remarks(self, step: Step) -> tuple[str, ...]:
        if not step.made:
            return (say("real move", replays=step.due),)
        sample = step.writes[0].sample
        return say("replayed", state=step.mdp.states[sample.s2]), self._how_often(
            "outcome", *sample
        )

    def waiting(self, step: Step) -> str:
        return self._how_often("counted, planning" if step.due else "counted", *step.move)

    def details(self, mdp: MDP, s: int) -> tuple[Detail, ...]:
        return (Detail.of("tried", self.n, mdp, s),)


class WatchedModel(Watched, CountedModel):
    def sample(self, rng: Random) -> tuple[int, int, float, int]:
        return self.log.name(*super().sample(rng))
