"""Batch TD(0): after each episode, go over all the moves so far until V settles.

It settles where the TD errors of each state sum to 0, whatever the small α. So a sweep here sets
V(s) to the mean of r + γ V(s′) over the batch's moves from s, and equal moves are kept as counts.
That is the certainty-equivalence estimate. Sutton and Barto, section 6.3.
"""

from collections import Counter

from core.agent import compilable
from core.events import Backup
from core.explain.step import Step
from core.explain.words import say
from core.learners.parts.planner import Replanner
from core.learners.parts.policies import Policy
from core.mdp import MDP
from core.parts import IntRow, Task, integers
from core.tables import INITIAL
from core.text import short, term

MOST_SWEEPS = 100_000  # at γ = 1, a batch with a loop and no way out never settles
# Past so many backups, training on sampled episodes waits until the batch has grown by a share.
CHEAP, GROWTH = 2_000_000, 0.05


@compilable
class BatchTD(Replanner):
    name, title, family, target = "batch-td", "Batch TD", "prediction", "v_pi"
    about = "Goes over all the moves so far, until V settles."
    options = (INITIAL,)
    forgets = (*Replanner.forgets, "trained_on", "backups")
    per_state = ("seen",)

    policy: Policy
    seen: IntRow  # the states that it has moved from
    backups: int = 0
    trained_on: int = 0  # the moves in the batch when it was last trained
    told: bool = False  # whether the latest move was given

    def prepare(self, task: Task) -> None:
        self.seen, self.most_sweeps = integers(task.mdp.n_states, bool), MOST_SWEEPS
        self.afresh = False

    def act(self, s: int) -> int:
        return self.policy.sample(s, self.rng)

    def observe(
        self, s: int, a: int, r: float, s2: int, done: bool, told: bool, ends: bool
    ) -> None:
        self.told = told
        self.learn(s, a, r, s2, done)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        self.model.record(s, a, r, s2)
        if not self.seen[s]:
            self.seen[s], self.sweep.order[self.sweep.size] = True, s
            self.sweep.size += 1

    def end_episode(self) -> None:
        grown = self.model.samples >= (1 + GROWTH) * self.trained_on
        if self.told or self.backups < CHEAP or grown:
            self.trained_on = self.model.samples
            self.replan(self.most_sweeps)

    def backup(self, s: int) -> float:
        model = self.model
        total, n = 0.0, 0
        self.backups += 1
        for pair in model.pairs_of(s):
            if model.n[pair]:
                total += model.n[pair] * model.lookahead(pair, self.gamma, self.V)
                n += model.n[pair]
        return total / n if n else self.V[s]

    def explain_backup(self, mdp: MDP) -> Backup:
        sweep, targets = self.sweep, Counter[float]()
        for pair in mdp.pairs(sweep.state):
            for s2, r, share in self.model.counted(pair):
                target = r + self.gamma * sweep.as_read(self.V, s2)
                targets[target] += round(share * self.model.n[pair])
        n, terms = targets.total(), " + ".join(f"{k} × {term(x)}" for x, k in targets.items())
        if len(terms) > 44:
            terms = short(sum(k * x for x, k in targets.items()))
        return sweep.event(
            mdp,
            formula="Σ [r + γ V(s′)] / n",
            numbers=f"[{terms}] / {n}" if n else short(sweep.old),
            remarks=(
                say("batch moves", moves=n, state=mdp.states[sweep.state]),
                say("sweeping" if self.left else "swept", sweep=sweep.current),
            ),
        )

    def explain_wait(self, step: Step) -> str:
        key = "batch trains" if step.due else "batch waits" if step.ended else "batch grows"
        return say(key, moves=self.model.samples, growth=GROWTH)
