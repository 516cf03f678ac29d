"""Double Q-learning: Q1(s, a) ← Q1(s, a) + α [r + γ Q2(s′, a*) − Q1(s, a)], a* = argmax Q1(s′, ·).

A coin decides which table is Q1. One picks the action and the other values it, so a lucky
estimate does not vouch for itself. It acts on Q, their mean. Sutton and Barto, section 6.7.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.cursor import TERMINATED, Cursor, Index
from core.dice import below
from core.events import Update
from core.kernel import kernel
from core.learners.base import INITIAL, Context, Detail, Learner, Task
from core.learners.exploration import EPSILON, Exploration, epsilon_greedy, exploration, greedy
from core.learners.step_size import ALPHA, CONTROL, StepSize, describe, learn, one_step, step_size
from core.mdp import MDP


@dataclass(slots=True)
class Picked:
    best: Index = 0  # a*


class DoubleQ(NamedTuple):
    Q: Floats
    both: Floats  # Q1, and then Q2
    gamma: float
    step: StepSize
    exploration: Exploration
    picked: Picked


def create(task: Task) -> DoubleQ:
    Q, step = task.action_values(), step_size(task, 2 * task.mdp.n_pairs, CONTROL)
    return DoubleQ(Q, np.tile(Q, 2), task.mdp.gamma, step, exploration(task), Picked())


@kernel
def observe(m: DoubleQ, c: Cursor, s: int, a: int, r: float, s2: int) -> None:
    n = len(m.Q)
    own = n * below(c, 2)  # where the table that learns begins; the other begins at n − own
    c.bootstrap = 0.0
    if c.end != TERMINATED:
        m.picked.best = best = greedy(c, m.both[own:], m.exploration.first_pair, s2)
        c.bootstrap = m.both[n - own + best]
    learn(c, m.both, own + a, r + m.gamma * c.bootstrap, m.step)
    m.Q[a] = (m.both[a] + m.both[n + a]) / 2


def explain(m: DoubleQ, x: Context) -> Update:
    own, other = ("Q1", "Q2") if x.c.entry < len(m.Q) else ("Q2", "Q1")
    why = f"a* = {x.mdp.action_name(m.picked.best)}: {own} picks it, and {other} values it"
    if x.c.end == TERMINATED:
        why = "the episode has ended, so there is no a*"
    numbers = one_step(x, x.sample.r, m.gamma)
    return describe(x, own, m.both, m.step, f"r + γ {other}(s′, a*)", numbers, why)


def inspect(m: DoubleQ, mdp: MDP, s: int) -> tuple[Detail, ...]:
    return Detail.of("Q1", m.both, mdp, s), Detail.of("Q2", m.both[len(m.Q) :], mdp, s)


LEARNER = Learner(
    name="double-q",
    title="Double Q",
    family="value-based",
    about="Two tables: one picks the best action, one values it.",
    options=(ALPHA, EPSILON, INITIAL),
    target="optimal",
    create=create,
    choose=epsilon_greedy,
    observe=observe,
    explain=explain,
    inspect=inspect,
)
