"""Monte Carlo control: after the episode, Q(s, a) ← Q(s, a) + α [G − Q(s, a)] for each visit.

It acts ε-greedily on Q, so the policy improves between episodes. Sutton and Barto, section 5.4.
"""

from core.agent import compilable
from core.learners.parts.episode import EVERY_VISIT, MonteCarloMethod
from core.learners.parts.policies import EpsilonGreedy
from core.parts import Task
from core.tables import ActionValues, Schedule


@compilable
class MonteCarloControl(MonteCarloMethod):
    name, title, family, target = "mc-control", "MC control", "value-based", "on_policy"
    about = "Learns action values from whole returns; acts ε-greedily."

    Q: ActionValues
    policy: EpsilonGreedy
    every_visit: bool = EVERY_VISIT

    def act(self, s: int) -> int:
        return self.policy.sample(self.Q, s, self.rng)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        self.episode.append(s, a, r, s2)

    def end_episode(self) -> None:
        episode, Q = self.episode, self.Q
        episode.end()
        episode.add_up_returns()
        for t in range(len(episode)):
            s, a = episode.S[t], episode.A[t]
            if episode.counts(t) and (self.every_visit or episode.is_first_visit(Q.index(s, a))):
                Q.move_toward(s, a, episode.G[t])

    def auto_alpha(self, task: Task) -> Schedule:
        return Schedule(scale=3)  # not 1/n: the returns of earlier, worse policies must fade
