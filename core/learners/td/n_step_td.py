"""n-step TD: V(s) ← V(s) + α [G − V(s)], with G = r₁ + γ r₂ + … + γⁿ V(the state n steps on).

Each update comes n − 1 moves late, and the end of an episode brings those that are left.
Sutton and Barto, section 7.1.
"""

from core.agent import Agent, compilable
from core.events import Update
from core.explain.step import Step
from core.explain.words import say
from core.learners.parts.episode import REWARDS_AHEAD, Trajectory, spell_sum
from core.learners.parts.policies import Policy
from core.parts import Task
from core.tables import Schedule, Values, bootstrapping
from core.text import short


@compilable
class NStepTD(Agent):
    name, title, family, target = "n-step-td", "n-step TD", "prediction", "v_pi"
    about = "Waits for n rewards, then trusts its estimate of the rest."

    n: int = REWARDS_AHEAD
    V: Values
    policy: Policy
    episode: Trajectory
    gamma: float

    def act(self, s: int) -> int:
        return self.policy.sample(s, self.rng)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        self.episode.append(s, a, r, s2)
        tau = len(self.episode) - self.n  # the time whose estimate is updated
        if tau >= 0:
            self.update(tau)

    def end_episode(self) -> None:
        T = len(self.episode)
        for tau in range(max(T - self.n + 1, 0), T):
            self.update(tau)
        self.episode.end()

    def update(self, tau: int) -> None:
        S, R, now = self.episode.S, self.episode.R, len(self.episode)
        G = self.V[S[now]]  # 0 if terminal. Through a cut-off we bootstrap as usual.
        for t in range(now, tau, -1):
            G = R[t] + self.gamma * G
        self.V.move_toward(S[tau], G)

    def auto_alpha(self, task: Task) -> Schedule:
        return bootstrapping(task, ahead=task.options["n"])

    def explain(self, step: Step) -> Update:
        write, s2, now = step.writes[0], step.move.s2, len(self.episode)
        moves, G = step.due - step.made + 1 if step.made else self.n, float(write.target)
        terms = list(self.episode.R[now - moves + 1 : now + 1])
        made_of = say("to the end", rewards=moves)
        if not step.mdp.terminal[s2]:
            terms.append(write.old if write.entry.s == s2 else self.V[s2])
            made_of = say("then estimate", rewards=moves, state=step.mdp.states[s2])
        remarks = spell_sum(terms, self.gamma, G), made_of
        return step.update(symbols="G", numbers=short(G), remarks=remarks)

    def explain_wait(self, step: Step) -> str:
        if step.ended:
            return super().explain_wait(step)
        return say("rewards held", n=self.n, held=len(self.episode))
