"""Expected SARSA: Q(s, a) ← Q(s, a) + α [r + γ Σ π(a′ | s′) Q(s′, a′) − Q(s, a)].

SARSA's target, without the noise of drawing a′. For an ε-greedy π the sum is
(1 − ε) max Q(s′, ·) + ε mean Q(s′, ·). Sutton and Barto, section 6.6.
"""

from dataclasses import dataclass
from typing import NamedTuple

from core.arrays import Floats
from core.cursor import TERMINATED, Cursor
from core.events import Update
from core.kernel import kernel, pairs
from core.learners.base import INITIAL, Context, Learner, Task
from core.learners.exploration import (
    EPSILON,
    Exploration,
    epsilon_greedy,
    epsilon_in,
    exploration,
    max_q,
)
from core.learners.step_size import ALPHA, CONTROL, StepSize, describe, learn, one_step, step_size
from core.text import short, term


@dataclass(slots=True)
class NextValues:
    top: float = 0.0
    mean: float = 0.0


class ExpectedSarsa(NamedTuple):
    Q: Floats
    gamma: float
    step: StepSize
    exploration: Exploration
    ahead: NextValues


def create(task: Task) -> ExpectedSarsa:
    Q, step = task.action_values(), step_size(task, task.mdp.n_pairs, CONTROL)
    return ExpectedSarsa(Q, task.mdp.gamma, step, exploration(task), NextValues())


@kernel
def observe(m: ExpectedSarsa, c: Cursor, s: int, a: int, r: float, s2: int) -> None:
    actions, added = pairs(m.exploration.first_pair, s2), 0.0
    for a2 in actions:
        added += m.Q[a2]
    m.ahead.top = top = max_q(m.Q, m.exploration.first_pair, s2)
    m.ahead.mean = mean = added / max(len(actions), 1)
    epsilon = epsilon_in(m.exploration, s2)
    c.bootstrap = (1 - epsilon) * top + epsilon * mean
    learn(c, m.Q, a, r + m.gamma * c.bootstrap, m.step)


def explain(m: ExpectedSarsa, x: Context) -> Update:
    epsilon = epsilon_in(m.exploration, x.sample.s2)
    remarks = (
        f"Σ π Q = {short(1 - epsilon)} × {term(m.ahead.top)} + {short(epsilon)}"
        f" × {term(m.ahead.mean)} = {short(x.c.bootstrap)}",
        "that is (1 − ε) max Q(s′, ·) + ε mean Q(s′, ·)",
    ) * (x.c.end != TERMINATED)
    numbers = one_step(x, x.sample.r, m.gamma)
    return describe(x, "Q", m.Q, m.step, "r + γ Σ π Q(s′, ·)", numbers, *remarks)


LEARNER = Learner(
    name="expected-sarsa",
    title="Exp. SARSA",
    family="value-based",
    about="Learns from the mean over the actions it might take next.",
    options=(ALPHA, EPSILON, INITIAL),
    target="on_policy",
    create=create,
    choose=epsilon_greedy,
    observe=observe,
    explain=explain,
)
