"""Dyna-Q: Q-learning from each real move, and then from moves replayed from a counted model.

A replay takes any pair that has been tried, and draws its outcome from the counts: the last
outcome alone would be wrong in a random world. Sutton and Barto, section 8.2.
"""

from dataclasses import dataclass
from typing import NamedTuple

from core.arrays import Floats
from core.cursor import Cursor, Index
from core.dice import below
from core.events import Update
from core.kernel import kernel
from core.learners.base import INITIAL, Context, Detail, Learner, Task
from core.learners.exploration import EPSILON, Exploration, epsilon_greedy, exploration
from core.learners.model import Model, empty_model, record, replay
from core.learners.q_learning import describe_update
from core.learners.q_learning import observe as q_learning
from core.learners.step_size import ALPHA, CONTROL, StepSize, step_size
from core.mdp import MDP
from core.options import Option
from core.text import count

PLANNING = Option("planning", 10, "the replays after each real move", 0, 10_000, "integer", step=1)


@dataclass(slots=True)
class Replayed:
    outcome: Index = 0


class DynaQ(NamedTuple):
    Q: Floats
    gamma: float
    planning: int
    step: StepSize
    exploration: Exploration
    model: Model
    replayed: Replayed


def create(task: Task) -> DynaQ:
    return DynaQ(
        Q=task.action_values(),
        gamma=task.mdp.gamma,
        planning=task.options["planning"],
        step=step_size(task, task.mdp.n_pairs, CONTROL),
        exploration=exploration(task),
        model=empty_model(task),
        replayed=Replayed(),
    )


@kernel
def observe(m: DynaQ, c: Cursor, s: int, a: int, r: float, s2: int) -> None:
    q_learning(m, c, s, a, r, s2)
    record(m.model, c, a, r, s2)
    c.due = m.planning


@kernel
def update(m: DynaQ, c: Cursor) -> None:
    a = m.model.tried[below(c, m.model.total.pairs)]
    m.replayed.outcome = o = replay(m.model, c, a)
    q_learning(m, c, 0, a, m.model.outcomes.reward[o], m.model.outcomes.next_state[o])


def explain(m: DynaQ, x: Context) -> Update:
    if not x.c.made:
        return describe_update(m, x, x.sample.r, f"a real move; {count(x.c.due, 'replay')} to come")
    seen, o = m.model.outcomes, m.replayed.outcome
    s2, tries = x.mdp.states[seen.next_state[o]], count(m.model.n[x.c.entry], "time")
    return describe_update(
        m,
        x,
        seen.reward[o],
        f"planning: replayed from the model, with s′ = {s2}",
        f"this outcome came {seen.times[o]:,} of {tries}",
    )


def inspect(m: DynaQ, mdp: MDP, s: int) -> tuple[Detail, ...]:
    return (Detail.of("tried", m.model.n, mdp, s),)


LEARNER = Learner(
    name="dyna-q",
    title="Dyna-Q",
    family="model-based",
    about="Q-learning that also replays moves from a counted model.",
    options=(PLANNING, ALPHA, EPSILON, INITIAL),
    target="optimal",
    create=create,
    choose=epsilon_greedy,
    observe=observe,
    update=update,
    explain=explain,
    inspect=inspect,
)
