"""Value iteration on a counted model, for the learners that count and then solve.

Sweeps work in place, from the last state to the first. Where time is part of the state that is
backward in time, and one sweep is enough.
"""

from collections.abc import Callable
from typing import ClassVar

from core.agent import Estimates
from core.dp.bellman import rewards
from core.dp.exact.routes import lasting, risks
from core.dp.sweeps import Sweeper
from core.dp.working import spell_choice
from core.events import Backup
from core.learners.parts.model import CountedModel
from core.mdp import MDP
from core.tables import PairTable

# A sweep that moves no value by more than this share of the largest ends the plan.
SETTLED = 1e-7


def keeps_errors(mdp: MDP) -> bool:
    """Whether an old error could last for ever: at γ = 1, in a loop whose moves need not cost."""
    if mdp.gamma < 1:
        return False
    endless = lasting(mdp, ~risks(mdp, mdp.terminal), mdp.terminal)
    return bool((rewards(mdp)[0][endless] >= 0).any())


class Replanner(Sweeper):
    """A subclass defines `backup`, and calls `replan` when the model should be solved."""

    plans = True
    forgets: ClassVar[tuple[str, ...]] = ("left",)  # the counts that it was planning with are gone

    model: CountedModel
    gamma: float
    most_sweeps: int
    afresh: bool  # whether each plan starts from V = 0, rather than from the last plan
    sweeps: int = 0  # the most in the present plan
    left: int = 0  # backups in the present sweep

    def replan(self, sweeps: int) -> None:
        sweep = self.sweep
        if self.afresh:
            for i in range(sweep.size):
                self.V.entries[sweep.order[i]] = 0.0  # not an update, so not shown as one
        sweep.number, sweep.done, self.left, self.sweeps = 0, 0, sweep.size, sweeps

    def backups_due(self) -> int:
        return self.left

    def end_backup(self, ends_sweep: bool) -> None:
        sweep = self.sweep
        self.left -= 1
        if ends_sweep and sweep.number < self.sweeps and sweep.delta > SETTLED * sweep.scale:
            self.left = sweep.size


class Planner(Replanner):
    """One whose backups also give Q, which is its estimate."""

    Q: PairTable

    def estimates(self) -> Estimates:
        return Estimates(Q=self.Q.array)

    def spell_backup(self, mdp: MDP, formula: str, spell: Callable[[int, str], str]) -> Backup:
        """The event for the latest backup. `spell(a, name)` gives the working behind Q(s, a)."""
        s, Q = self.sweep.state, self.Q
        names = [mdp.action_name(pair) for pair in mdp.pairs(s)]
        ranked = sorted(range(len(names)), key=lambda a: -Q[s, a])
        choice, numbers = spell_choice({a: Q[s, a] for a in range(len(names))}, None)
        return self.sweep.event(
            mdp,
            formula=f"{choice},  q = {formula}",
            numbers=numbers,
            remarks=tuple(spell(a, names[a]) for a in ranked[:8]),
            greedy=tuple(names[a] for a in ranked if Q[s, a] == self.V[s]),
        )
