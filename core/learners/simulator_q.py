"""Synchronous Q-learning: each round, query every pair once and make Q-learning's update.

All the targets of a round read the values that the last round left, as if the updates were made
at once. Nothing needs exploring, since a simulator answers for any state.
"""

from typing import NamedTuple

from core.arrays import Floats, Indices, indices
from core.cursor import Cursor
from core.events import Update
from core.kernel import kernel
from core.learners.base import INITIAL, Context, Detail, Learner, Task
from core.learners.exploration import max_q
from core.learners.q_learning import describe_update
from core.learners.rounds import ends_round, next_query
from core.learners.step_size import ALPHA, CONTROL, StepSize, learn, step_size
from core.mdp import MDP


class SimulatorQ(NamedTuple):
    Q: Floats
    before: Floats  # max Q(s, ·) when the round began
    gamma: float
    step: StepSize
    first_pair: Indices


def create(task: Task) -> SimulatorQ:
    mdp, step = task.mdp, step_size(task, task.mdp.n_pairs, CONTROL)
    Q, V = task.action_values(), task.state_values()
    return SimulatorQ(Q, V, mdp.gamma, step, indices(mdp.first_pair))


@kernel
def observe(m: SimulatorQ, c: Cursor, s: int, a: int, r: float, s2: int) -> None:
    c.bootstrap = m.before[s2]
    learn(c, m.Q, a, r + m.gamma * m.before[s2], m.step)
    if ends_round(m, c, a):
        for x in range(len(m.before)):
            m.before[x] = max_q(m.Q, m.first_pair, x)


def explain(m: SimulatorQ, x: Context) -> Update:
    where = f"query {x.sample.a + 1:,} of {len(m.Q):,}; max Q is as the last round left it"
    return describe_update(m, x, x.sample.r, where)


def inspect(m: SimulatorQ, mdp: MDP, s: int) -> tuple[Detail, ...]:
    return (Detail.of("queries", m.step.n, mdp, s),)


LEARNER = Learner(
    name="simulator-q",
    title="Sim. Q",
    family="simulator",
    about="Q-learning on queries of every state and action in turn.",
    options=(ALPHA, INITIAL),
    target="optimal",
    create=create,
    choose=next_query,
    observe=observe,
    explain=explain,
    inspect=inspect,
)
