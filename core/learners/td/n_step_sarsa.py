"""n-step SARSA: Q(s, a) ← Q(s, a) + α [G − Q(s, a)], with G = r₁ + γ r₂ + … + γⁿ Q(sₙ, aₙ).

Each update comes n − 1 moves late, and the end of an episode brings those that are left.
Sutton and Barto, section 7.2.
"""

from core.agent import compilable
from core.events import Update
from core.explain.step import Step
from core.explain.words import say
from core.learners.parts.episode import REWARDS_AHEAD, Trajectory, spell_sum
from core.learners.parts.next_action import OnPolicy
from core.learners.parts.policies import EpsilonGreedy
from core.tables import ActionValues
from core.text import short


@compilable
class NStepSarsa(OnPolicy):
    name, title, family = "n-step-sarsa", "n-step SARSA", "value-based"
    about = "SARSA that waits for n rewards before it trusts Q."

    n: int = REWARDS_AHEAD
    Q: ActionValues
    policy: EpsilonGreedy
    episode: Trajectory
    gamma: float

    def choose(self, s: int) -> int:
        return self.policy.sample(self.Q, s, self.rng)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        episode = self.episode
        if not self.held.again:  # a user who drives can overrule a′, and the move comes twice
            episode.append(s, a, r, s2)
        episode.A[len(episode)] = self.next_action(s2, done)
        tau = len(episode) - self.n  # the time whose estimate is updated
        if tau >= 0:
            self.update(tau, len(episode))

    def finish(self) -> None:
        T = len(self.episode)
        for tau in range(max(T - self.n + 1, 0), T):
            self.update(tau, T)
        self.episode.end()

    def update(self, tau: int, now: int) -> None:
        S, A, R = self.episode.S, self.episode.A, self.episode.R
        G = self.Q[S[now], A[now]]  # 0 if terminal
        for t in range(now, tau, -1):
            G = R[t] + self.gamma * G
        self.Q.move_toward(S[tau], A[tau], G)

    def explain(self, step: Step) -> Update:
        write, episode = step.writes[0], self.episode
        # A told move's update can come a step late, with the next one's still to be shown.
        now = len(episode) - (self.late and not step.made and not self.held.due)
        left = step.due - step.made + 1 if step.made and step.ended else self.n
        moves, s, a = min(left, self.n), episode.S[now], episode.A[now]
        terms, G = list(episode.R[now - moves + 1 : now + 1]), float(write.target)
        made_of = say("to the end", rewards=moves)
        if not step.mdp.terminal[s]:
            terms.append(write.old if write.entry[1:3] == (s, a) else self.Q[s, a])
            names = {"state": step.mdp.states[s], "action": step.action_name(s, a)}
            made_of = say("then Q", rewards=moves, **names)
        remarks = spell_sum(terms, self.gamma, G), made_of
        return step.update(symbols="G", numbers=short(G), remarks=remarks)

    def explain_wait(self, step: Step) -> str:
        if step.ended or (self.held.due and len(self.episode) + 1 >= self.n):
            return super().explain_wait(step)
        return say("rewards held", n=self.n, held=len(self.episode) + self.held.due)
