"""Batch Monte Carlo: after each episode, go over all the episodes so far until V settles.

It settles where the errors G − V(s) of a state sum to 0, which is at the mean of its returns. So
we keep their sum and go straight there. Sutton and Barto, section 6.3.
"""

from dataclasses import replace

from core.agent import compilable, option
from core.events import Update
from core.explain.step import Step
from core.explain.words import say
from core.learners.parts.episode import VISITS, MonteCarloMethod
from core.learners.parts.policies import Policy
from core.parts import FloatRow, IntRow, Task, floats, integers
from core.tables import INITIAL, StateTable
from core.text import short

FIRST_VISITS = replace(VISITS, default="first")


@compilable
class BatchMC(MonteCarloMethod):
    name, title, family, target = "batch-mc", "Batch MC", "prediction", "v_pi"
    about = "Fits V to all the returns so far: it takes their mean."
    options = (FIRST_VISITS, INITIAL)
    forgets = per_state = ("total", "n")

    every_visit: bool = option(FIRST_VISITS, read=lambda word: word == "every")
    V: StateTable
    total: FloatRow  # of each state's returns
    n: IntRow
    policy: Policy

    def prepare(self, task: Task) -> None:
        self.total, self.n = floats(task.mdp.n_states), integers(task.mdp.n_states)

    def act(self, s: int) -> int:
        return self.policy.sample(s, self.rng)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        self.episode.append(s, a, r, s2)

    def end_episode(self) -> None:
        episode = self.episode
        episode.end()
        episode.add_up_returns()
        for t in range(len(episode)):
            s = episode.S[t]
            if episode.counts(t) and (self.every_visit or episode.is_first_visit(s)):
                self.total[s] += episode.G[t]
                self.n[s] += 1
                self.V[s] = self.total[s] / self.n[s]

    def explain(self, step: Step) -> Update:
        s = step.writes[0].entry.s
        event = step.update(remarks=(say("batch mean", returns=self.n[s]),))
        return replace(event, formula="Σ G / n", numbers=f"{short(self.total[s])} / {self.n[s]}")
