"""REINFORCE: after the episode, H(s, ·) ← H(s, ·) + β [G − V(s)] ∇ ln π(a | s) for each move.

The baseline V(s) is Monte Carlo's estimate. It leaves the mean step as it is, and takes out much
of the noise. Sutton and Barto, sections 13.3 and 13.4.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from core.agent import Aim, Estimates, compilable
from core.events import Update
from core.explain.step import Step
from core.explain.terms import operands
from core.learners.parts.episode import MonteCarloMethod, spell_sum
from core.learners.parts.softmax import BASELINE, Preferences
from core.mdp import MDP
from core.parts import Task
from core.tables import CONTROL, Schedule, Values
from core.text import short, term


@compilable
class Reinforce(MonteCarloMethod):
    name, title, family, target = "reinforce", "REINFORCE", "policy-based", "v_pi"
    about = "After each episode, makes moves that paid well likelier."

    H: Preferences
    baseline: bool = BASELINE
    V: Values
    gamma: float

    def act(self, s: int) -> int:
        return self.H.sample(s, self.rng)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        self.episode.append(s, a, r, s2)

    def end_episode(self) -> None:
        episode = self.episode
        episode.end()
        episode.add_up_returns()
        for t in range(len(episode)):
            if episode.counts(t):
                s, delta = episode.S[t], episode.G[t]
                if self.baseline:
                    delta -= self.V[s]
                    self.V.move_toward(s, episode.G[t])
                self.H.climb(s, episode.A[t], delta)

    def auto_alpha(self, task: Task) -> Schedule:
        return CONTROL

    @classmethod
    def target_in(cls, mdp: MDP, options: Mapping[str, Any]) -> Aim | None:
        return cls.target if options["baseline"] else None

    def estimates(self) -> Estimates:
        return Estimates(V=self.V.array if self.baseline else None, H=self.H.array)

    def explain(self, step: Step) -> Update:
        episode, climb = self.episode, step.writes[-1]
        t, (beta, delta, pi) = step.made - 1, map(float, operands(climb.target))
        numbers, shift = self.H.spell(step, climb)
        G = episode.G[t]
        remarks = [spell_sum(episode.R[t + 1 : len(episode) + 1], self.gamma, G), shift]
        if self.baseline:
            V = step.update()
            gain = f"G − {V.entry} = {short(G)} − {term(V.old)} = {short(delta)}"
            remarks = [remarks[0], gain, shift, f"{V.entry} ← {V.numbers} = {V.result}"]
        return replace(
            step.update(climb, numbers=numbers, remarks=tuple(remarks)),
            target=climb.old + delta,
            alpha=beta * (1 - pi),
            formula=f"H(s, a) + β {'[G − V(s)]' if self.baseline else 'G'} (1 − π(a|s))",
        )
