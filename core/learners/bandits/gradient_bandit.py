"""The gradient bandit: H(b) ← H(b) + α (r − baseline) ([b = a] − π(b)), for every arm b.

π is the softmax of the preferences H, and the baseline V is the mean of the earlier rewards.
Sutton and Barto, section 2.8.
"""

from dataclasses import replace
from typing import ClassVar

from core.agent import Agent, Estimates, compilable
from core.events import Update
from core.explain.step import Step
from core.explain.terms import operands
from core.explain.words import say
from core.learners.bandits.bandit import sample_averages
from core.learners.parts.softmax import BASELINE, Preferences
from core.parts import Task
from core.tables import ALPHA, CONTROL, INITIAL, StepSize, Values
from core.text import short


class SteppedPreferences(Preferences):
    """In this chapter α is the step size of the preferences."""

    options = (replace(ALPHA, default=0.1, high=100),)
    per_state: ClassVar[tuple[str, ...]] = ("alpha.n",)

    def __init__(self, task: Task) -> None:
        super().__init__(task._replace(options={"beta": 0.0}))
        self.alpha = StepSize(task, task.mdp.n_states, CONTROL)

    def climb(self, s: int, a: int, advantage: float) -> None:
        self._shift(s, a, self.alpha.next(s), advantage)


class Baseline(Values):
    """An average, whatever α is."""

    options = (INITIAL,)  # type: ignore[assignment]

    def __init__(self, task: Task) -> None:
        options = {**task.options, "alpha": "auto"}
        super().__init__(task._replace(options=options, auto_alpha=sample_averages(task.mdp)))


@compilable
class GradientBandit(Agent):
    name, title, family, target = "gradient-bandit", "Gradient", "bandit", "v_pi"
    about = "Makes an arm likelier when it pays more than the average."

    H: SteppedPreferences
    baseline: bool = BASELINE
    V: Baseline
    gamma: float

    def act(self, s: int) -> int:
        return self.H.sample(s, self.rng)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        paid = r if done else r + self.gamma * self.V[s2]
        average = self.V[s] if self.V.alpha.n[s] else paid  # the first is its own baseline
        self.H.climb(s, a, paid - average if self.baseline else paid)
        self.V.move_toward(s, paid)

    def estimates(self) -> Estimates:
        return Estimates(V=self.V.array if self.baseline else None, H=self.H.array)

    def explain(self, step: Step) -> Update:
        climb, mean = step.writes
        (alpha, delta, pi), paid = map(float, operands(climb.target)), float(mean.target)
        numbers, shift = self.H.spell(step, climb)
        r, remarks = "r" if step.mdp.terminal[step.move.s2] else "r + γ V(s′)", [shift]
        if self.baseline:
            V = step.update(mean)
            gain = say("above baseline", r=r, paid=paid, baseline=paid - delta, delta=delta)
            remarks = [gain, shift, say("baseline", entry=V.entry, old=V.old, new=short(V.new))]
        signal = f"[{r} − V(s)]" if self.baseline else r if r == "r" else f"[{r}]"
        return replace(
            step.update(climb, numbers=numbers, remarks=tuple(remarks)),
            target=climb.old + delta,
            alpha=alpha * (1 - pi),
            formula=f"H(s, a) + α {signal} (1 − π(a|s))",
        )
