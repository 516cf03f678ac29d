"""Monte Carlo with exploring starts: each episode begins with any state and action, and is greedy
from there. Q(s, a) then moves toward the return that followed the pair's first visit.

The starts do all the exploring, so it learns the optimal values. Sutton and Barto, section 5.3.
"""

from core.agent import compilable
from core.events import Choice
from core.learners.parts.episode import MonteCarloMethod
from core.parts import Task
from core.tables import ActionValues, Schedule


@compilable
class MonteCarloES(MonteCarloMethod):
    name, title, family, target = "mc-es", "MC ES", "value-based", "optimal"
    about = "Starts anywhere with any action, and is greedy from there."
    exploring_starts = True  # the loop draws S₀

    Q: ActionValues

    def act(self, s: int) -> int:
        if self.episode.is_new():
            return self.rng.integers(self.Q.n_actions(s))  # A₀
        return self.Q.argmax(s, self.rng)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        self.episode.append(s, a, r, s2)

    def end_episode(self) -> None:
        episode, Q = self.episode, self.Q
        episode.end()
        episode.add_up_returns()
        for t in range(len(episode)):
            s, a = episode.S[t], episode.A[t]
            if episode.counts(t) and episode.is_first_visit(Q.index(s, a)):
                Q.move_toward(s, a, episode.G[t])

    def auto_alpha(self, task: Task) -> Schedule:
        # The book averages, with 1/n. One greedy loop would then spoil a value for a long time.
        return Schedule(scale=3)

    def choice(self, s: int, a: int) -> Choice:
        return "explore" if self.episode.is_new() else "exploit"
