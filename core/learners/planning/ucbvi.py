"""UCBVI: plan on the counted model, with a bonus for what is little known, and act greedily.

    Q(s, a) = Σ p̂(s′, r | s, a) [r + γ V(s′)] + c √(ln t / n(s, a)),     V(s) = max Q(s, ·)

t counts all moves. As ln t grows, an action that was unlucky at first is tried again. One that was
never tried is assumed to pay the most imaginable. Azar, Osband and Munos, "Minimax regret bounds
for reinforcement learning" (2017). As there, it knows how large rewards can be; its c is smaller.
"""

import math
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from core.agent import compilable, option
from core.arrays import Floats
from core.events import Backup, Choice
from core.explain.step import Detail
from core.explain.words import say
from core.language import tr
from core.learners.parts.planner import Planner, keeps_errors
from core.matching import Matching
from core.mdp import MDP
from core.options import Option
from core.parts import FloatRow, IntRow, Task, constant, floats, integers

BONUS = Option("bonus", "auto", "c in the bonus c √(ln t / n)", 0, 1e6, words=("auto",), step=0.1)


@compilable
class UCBVI(Planner):
    name, title, family, target = "ucbvi", "UCBVI", "model-based", "optimal"
    about = "Plans on a counted model, with a bonus for the less tried."
    reads_rewards = True
    per_state, renews = ("planned",), ("bonuses",)

    c: float = option(BONUS, read=lambda c: math.nan if c == "auto" else c)
    depth: int = option(20, "without a horizon, the sweeps in a plan", low=1, high=10_000, step=1)
    top_reward: float  # the world's largest, and at least 0
    reach: FloatRow  # from each state, the most steps whose rewards can count
    every: int  # the moves between plans, if the episode goes on for so long
    planned: IntRow  # the states that it has been in; the plan covers no others
    bonuses: FloatRow  # of each pair, in the present plan
    moves: int = 0  # in this episode

    def act(self, s: int) -> int:
        chosen, untried = 0, 0
        for a in range(self.Q.n_actions(s)):
            if self.model.tries(s, a) == 0:
                untried += 1
                chosen = a if self.rng.integers(untried) == 0 else chosen  # each is as likely
        return chosen if untried else self.Q.argmax(s, self.rng)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        self.model.record(s, a, r, s2)
        self.include(s)
        if not done:
            self.include(s2)
        self.moves += 1
        if self.moves % self.every == 0:  # or it could circle for ever on an old plan
            self.cap_and_replan()

    def end_episode(self) -> None:
        self.moves = 0
        self.cap_and_replan()

    def backup(self, s: int) -> float:
        model, best = self.model, -math.inf
        for pair in model.pairs_of(s):
            if self.sweep.number == 0:  # no count changes during a plan
                self.bonuses[pair] = self.bonus(pair)
            if model.n[pair]:
                q = model.lookahead(pair, self.gamma, self.V) + self.bonuses[pair]
            else:
                q = (self.top_reward + self.bonuses[pair]) * self.reach[s]
            self.Q.entries[pair], best = q, max(best, q)
        return best

    def bonus(self, pair: int) -> float:
        t, n = max(self.model.samples, 2), max(self.model.n[pair], 1)
        return self.c * math.sqrt(math.log(t) / n)

    def include(self, s: int) -> None:
        """Add a state to the plan, whose order stays from last to first."""
        if not self.planned[s]:
            order, i = self.sweep.order, self.sweep.size
            while i and order[i - 1] < s:
                order[i], i = order[i - 1], i - 1
            order[i], self.planned[s] = s, True
            self.sweep.size += 1

    def cap_and_replan(self) -> None:
        """Start no value above what can be paid: in a loop, bonuses would pile up for ever."""
        V = self.V.entries
        for i in range(self.sweep.size):
            s = self.sweep.order[i]
            V[s] = min(V[s], self.top_reward * self.reach[s])
        self.replan(self.most_sweeps)

    def prepare(self, task: Task) -> None:
        mdp, horizon = task.mdp, task.horizon
        reach = np.full(mdp.n_states, self.depth if mdp.gamma == 1 else 1 / (1 - mdp.gamma))
        if horizon:
            left = np.arange(horizon, -1, -1).repeat(mdp.n_states // (horizon + 1))
            reach = left if mdp.gamma == 1 else np.minimum(left, reach)
        self.c = _auto_scale(mdp.reward) if math.isnan(self.c) else self.c
        self.top_reward, self.reach = max(float(mdp.reward.max()), 0.0), constant(reach, float)
        self.every, self.most_sweeps = horizon or self.depth, 1 if horizon else self.depth
        self.afresh, self.planned = not horizon and keeps_errors(mdp), integers(mdp.n_states, bool)
        self.bonuses = floats(mdp.n_pairs)

    def adopt(self, new: Self, world_changed: bool) -> None:
        super().adopt(new, world_changed)
        if self.left:  # the rest of the plan must use the new c
            np.asarray(self.bonuses)[:] = [self.bonus(pair) for pair in range(len(self.bonuses))]

    def renumber(self, new: Self, match: Matching) -> None:
        super().renumber(new, match)
        self.sweep.cover(np.asarray(self.planned), backward=True)

    @classmethod
    def cost(cls, mdp: MDP, options: Mapping[str, Any]) -> int:
        return mdp.n_states

    def choice(self, s: int, a: int) -> Choice:
        """It explores when the bonus is what decided."""
        sure = [self.Q.entries[pair] - self.bonus(pair) for pair in self.model.pairs_of(s)]
        return "exploit" if self.model.tries(s, a) and sure[a] >= max(sure) else "explore"

    def explain_backup(self, mdp: MDP) -> Backup:
        def spell(a: int, name: str) -> str:
            s = self.sweep.state
            q, bonus, n = self.Q[s, a], self.bonus(self.Q.index(s, a)), self.model.tries(s, a)
            key = "bonus" if n else "never tried"
            return say(key, action=name, q=q, mean=q - bonus, bonus=bonus, n=n)

        return self.spell_backup(mdp, tr("Σ p̂ [r + γ V(s′)] + bonus"), spell)

    def details(self, mdp: MDP, s: int) -> tuple[Detail, ...]:
        return (Detail("bonus", tuple(map(self.bonus, mdp.pairs(s))), decides=True),)


def _auto_scale(rewards: Floats) -> float:
    """It follows the size of the rewards, but not a rare penalty such as the cliff's."""
    spread = np.ptp([0, np.median(rewards), rewards.max()]) or np.ptp(rewards)
    # Where every move costs, a smaller bonus would not pay for a second try at one that failed.
    return float(max(spread / 3, -2 * rewards.max()))
