"""Q-learning: Q(s, a) ← Q(s, a) + α [r + γ max Q(s′, ·) − Q(s, a)].

The target assumes the best next action whatever the agent then does, so it learns the optimal
values while it explores. Sutton and Barto, section 6.5.
"""

from typing import NamedTuple

from core.arrays import Floats
from core.cursor import Cursor
from core.events import Update
from core.kernel import kernel
from core.learners.base import INITIAL, Context, Learner, Task
from core.learners.exploration import EPSILON, Exploration, epsilon_greedy, exploration, max_q
from core.learners.step_size import ALPHA, Schedule, StepSize, describe, learn, step_size
from core.text import setting, short, term


class QLearning(NamedTuple):
    Q: Floats
    gamma: float
    step: StepSize
    exploration: Exploration


def create(task: Task) -> QLearning:
    step = step_size(task, task.mdp.n_pairs, Schedule(power=0.6))
    return QLearning(task.action_values(), task.mdp.gamma, step, exploration(task))


@kernel
def observe(m: QLearning, c: Cursor, s: int, a: int, r: float, s2: int) -> None:
    c.bootstrap = best = max_q(m.Q, m.exploration.first_pair, s2)
    learn(c, m.Q, a, r + m.gamma * best, m.step)


def explain(m: QLearning, x: Context) -> Update:
    formula = f"r + γ max Q({x.mdp.states[x.sample.s2]}, ·)"
    numbers = f"{short(x.sample.r)} + {setting(m.gamma)} × {term(x.c.bootstrap)}"
    return describe(x, "Q", m.Q, m.step, formula, numbers)


LEARNER = Learner(
    name="q-learning",
    title="Q-learning",
    family="value-based",
    about="Learns the best action's value, whichever action it takes next.",
    options=(ALPHA, EPSILON, INITIAL),
    target="optimal",
    create=create,
    choose=epsilon_greedy,
    observe=observe,
    explain=explain,
)
