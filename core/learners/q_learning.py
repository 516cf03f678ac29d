"""Q-learning: Q(s, a) ← Q(s, a) + α [r + γ max Q(s′, ·) − Q(s, a)].

The target assumes the best next action whatever the agent then does, so it learns the optimal
values while it explores. Sutton and Barto, section 6.5.
"""

from typing import Any, NamedTuple

from core.arrays import Floats
from core.cursor import Cursor
from core.events import Update
from core.kernel import kernel
from core.learners.base import INITIAL, Context, Learner, Task
from core.learners.exploration import EPSILON, Exploration, epsilon_greedy, exploration, max_q
from core.learners.step_size import ALPHA, CONTROL, StepSize, describe, learn, one_step, step_size


class QLearning(NamedTuple):
    Q: Floats
    gamma: float
    step: StepSize
    exploration: Exploration


def create(task: Task) -> QLearning:
    step = step_size(task, task.mdp.n_pairs, CONTROL)
    return QLearning(task.action_values(), task.mdp.gamma, step, exploration(task))


@kernel
def observe(m: Any, c: Cursor, s: int, a: int, r: float, s2: int) -> None:
    c.bootstrap = best = max_q(m.Q, m.exploration.first_pair, s2)
    learn(c, m.Q, a, r + m.gamma * best, m.step)


def describe_update(m: Any, x: Context, r: float, *remarks: str) -> Update:
    """The event for Q-learning's rule, which Dyna-Q and the simulator's version use too."""
    return describe(x, "Q", m.Q, m.step, "r + γ max Q(s′, ·)", one_step(x, r, m.gamma), *remarks)


def explain(m: QLearning, x: Context) -> Update:
    return describe_update(m, x, x.sample.r)


LEARNER = Learner(
    name="q-learning",
    title="Q-learning",
    family="value-based",
    about="Learns from the best next action, whichever it takes.",
    options=(ALPHA, EPSILON, INITIAL),
    target="optimal",
    create=create,
    choose=epsilon_greedy,
    observe=observe,
    explain=explain,
)
