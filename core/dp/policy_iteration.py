"""Policy iteration: evaluate π, make it greedy for its values, and repeat until it is stable.

Sutton and Barto, section 4.3. An improvement is a sweep too, one state a step.
"""

from dataclasses import replace

from core.agent import Estimates, compilable, option
from core.dp.method import Method, PolicyTable
from core.events import Backup
from core.explain.words import say
from core.mdp import MDP
from core.tables import PairTable
from core.text import listing

# The values of a policy that never finishes do not settle, so it is improved after this many.
MOST_SWEEPS = 100
NONE = -1


@compilable
class PolicyIteration(Method):
    name, title, target = "policy-iteration", "PI", "optimal"
    about = "Evaluates a policy, makes it greedy, and repeats."
    forgets = ("improving", "sweeps", "evaluated", "stable", "last_changed")

    theta: float = option(0.01, "evaluation pauses once a sweep changes no value by more", low=0)
    pi: PolicyTable
    q: PairTable

    improving: bool = False
    sweeps: int = 0  # of evaluation, since the last improvement
    evaluated: bool = False  # whether the last evaluation went to full precision
    stable: bool = False  # whether the last improvement changed nothing
    last_changed: int = NONE  # the last state whose policy that improvement changed

    def backup(self, s: int) -> float:
        return self.improve(s) if self.improving else self.evaluate(s)

    def evaluate(self, s: int) -> float:
        v = 0.0
        for a in self.model.actions(s):
            if self.pi[s, a] > 0:
                v += self.pi[s, a] * self.model.q(s, a, self.V)
        return v

    def improve(self, s: int) -> float:
        for a in self.model.actions(s):
            self.q[s, a] = self.model.q(s, a, self.V)
        if self.pi.make_greedy(s, self.q, self.model):
            self.last_changed = s
        return self.V[s]

    def end_sweep(self) -> bool:
        if self.improving:
            self.improving, self.sweeps, self.stable = False, 0, self.last_changed == NONE
            return self.stable and self.evaluated
        self.sweeps, self.evaluated = self.sweeps + 1, self.settled()
        # Rough values will do for an improvement. Once π is stable, finish the evaluation.
        rough = self.sweep.delta < self.theta and not self.stable
        if self.evaluated or rough or self.sweeps == MOST_SWEEPS:
            self.improving, self.last_changed = True, NONE
        return False

    def estimates(self) -> Estimates:
        return super().estimates()._replace(pi=self.pi.array)

    def explain_backup(self, mdp: MDP) -> Backup:
        s, ended = self.sweep.state, self.sweep.done == self.sweep.size
        if not (self.sweeps == 0 if ended else self.improving):
            return self.spell_backup(mdp, self.pi.array)
        backup = self.spell_backup(mdp, None)
        kept = tuple(mdp.action_name(a) for a in mdp.pairs(s) if self.pi.entries[a] > 0)
        key = "policy changed" if self.last_changed == s else "policy kept"
        return replace(
            backup,
            table="π",
            formula=f"arg{backup.formula}",
            numbers=f"arg{backup.numbers}",
            greedy=kept,
            outcome=say(key, actions=listing(kept, most=4)),
        )
