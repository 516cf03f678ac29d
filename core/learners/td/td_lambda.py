"""TD(λ): each move's error δ = r + γ V(s′) − V(s) goes to all the states visited lately.

    z ← γ λ z,   z(s) ← z(s) + 1,   and for every state x:   V(x) ← V(x) + α z(x) δ

z is the eligibility trace. Where α z is above 1 an update overshoots, and the values can diverge.
Sutton and Barto, section 12.2.
"""

from dataclasses import replace

from core.agent import Agent, compilable, option
from core.events import Update
from core.explain.step import Step
from core.explain.words import say
from core.learners.parts.policies import Policy
from core.learners.parts.traces import LAMBDA, TRACES, StateTraces, lambda_schedule
from core.parts import FloatRow, Task, floats
from core.tables import Schedule, Values
from core.text import setting, short, term


@compilable
class TDLambda(Agent):
    name, title, family, target = "td-lambda", "TD(λ)", "prediction", "v_pi"
    about = "Passes each TD error back along fading traces of visits."
    per_state = ("alpha",)

    lam: float = option(LAMBDA)
    replacing: bool = option(TRACES, read=lambda word: word == "replacing")
    V: Values
    z: StateTraces
    alpha: FloatRow  # each state's step size, as of its latest visit
    policy: Policy
    gamma: float

    def prepare(self, task: Task) -> None:
        self.alpha = floats(task.mdp.n_states)

    def act(self, s: int) -> int:
        return self.policy.sample(s, self.rng)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        V, z = self.V, self.z
        z.fade(self.gamma * self.lam)
        z[s] = 1.0 if self.replacing else z[s] + 1
        self.alpha[s] = V.alpha.next(s)
        delta = r + self.gamma * V[s2] - V[s]
        for i in range(len(z)):
            x = z.states[i]
            V[x] += self.share(x) * delta

    def end_episode(self) -> None:
        self.z.clear()

    def share(self, x: int) -> float:
        """α z(x)"""
        return self.z.share(x, self.alpha[x], self.V.alpha)

    def auto_alpha(self, task: Task) -> Schedule:
        return lambda_schedule(task)

    @property
    def step_size(self) -> str:
        return f"min({self.V.alpha.rule}, 1/z)" if self.V.alpha.auto else self.V.alpha.rule

    def explain(self, step: Step) -> Update:
        (s, _, r, s2), z, names = step.move, self.z, step.mdp.states
        write = next(write for write in step.writes if write.entry.s == s)
        ahead = float(write.reads[1])
        target = r + self.gamma * ahead
        delta = target - write.old
        remarks = [say("shared", delta=delta, states=len(z))]
        for x in sorted(z.states[: len(z)], key=lambda x: -z[x])[:5]:
            if x != s:
                share = self.share(x)
                numbers = {"share": share, "delta": delta, "change": share * delta, "z": z[x]}
                remarks.append(say("traced", state=names[x], **numbers))
        capped = self.V.alpha.auto and self.alpha[s] * z[s] > 1
        alpha = f"1/{short(z[s])}" if capped else short(self.alpha[s])
        error = f"{short(r)} + {setting(self.gamma)} × {term(ahead)} − {term(write.old)}"
        return replace(
            step.update(write, remarks=tuple(remarks)),
            target=target,
            alpha=self.share(s),
            formula=f"V({names[s]}) + α z [r + γ V({names[s2]}) − V({names[s]})]",
            numbers=f"{short(write.old)} + {alpha} × {short(z[s])} × [{error}]",
        )
