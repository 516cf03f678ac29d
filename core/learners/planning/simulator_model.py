"""Count, then solve: query every pair equally often, and take the counted model for the world.

    Q(s, a) = Σ p̂(s′, r | s, a) [r + γ max Q(s′, ·)]

It solves this by value iteration after a round, whenever the counts have grown by a twentieth.
"""

from core.agent import compilable
from core.dp.working import spell_outcomes
from core.events import Backup
from core.explain.step import Detail
from core.learners.parts.planner import Planner, keeps_errors
from core.mdp import MDP
from core.parts import Task

# One solve takes at most so many sweeps and, beyond the first sweep, so many pairs' backups.
# A world too large for both is solved by instalments, each going on from the last.
SWEEPS, BACKUPS = 1000, 4_000_000


@compilable
class SimulatorModel(Planner):
    name, title, family, target = "simulator-model", "Sim. model", "simulator", "optimal"
    about = "Queries every state and action, then solves the counts."
    walks, queries = False, True
    forgets = (*Planner.forgets, "solved_at")

    solved_at: int = 0  # the samples in the model at the time

    def prepare(self, task: Task) -> None:
        mdp = task.mdp
        self.most_sweeps = 1 if task.horizon else min(SWEEPS, max(BACKUPS // mdp.n_pairs, 1))
        whole = mdp.gamma == 1 and self.most_sweeps == SWEEPS
        self.afresh = whole or (not task.horizon and keeps_errors(mdp))
        self.sweep.cover(~mdp.terminal, backward=True)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        self.model.record(s, a, r, s2)

    def end_episode(self) -> None:
        """A round of queries counts as an episode."""
        model = self.model
        if model.pairs == len(model.n) and model.samples >= 1.05 * self.solved_at:
            self.solved_at = model.samples
            # A plan from scratch has no instalments, so more rounds must buy it more sweeps.
            self.replan(max(self.most_sweeps, model.samples // len(model.n) if self.afresh else 0))

    def backup(self, s: int) -> float:
        for pair in self.model.pairs_of(s):
            self.Q.entries[pair] = self.model.lookahead(pair, self.gamma, self.V)
        return self.Q.max(s)

    def explain_backup(self, mdp: MDP) -> Backup:
        def spell(a: int, name: str) -> str:
            outcomes = self.model.counted(self.Q.index(self.sweep.state, a))
            read = [(share, r, self.sweep.as_read(self.V, s2)) for s2, r, share in outcomes]
            return spell_outcomes(name, read, self.gamma, self.Q[self.sweep.state, a])

        return self.spell_backup(mdp, "Σ p̂ [r + γ V(s′)]", spell)

    def inspect(self, mdp: MDP, s: int) -> tuple[Detail, ...]:
        return (Detail.of("queries", self.model.n, mdp, s),)
