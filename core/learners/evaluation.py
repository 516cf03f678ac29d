"""Iterative policy evaluation: V(s) ← Σ π(a | s) Σ p(s′, r | s, a) [r + γ V(s′)], sweep by sweep.

Sutton and Barto, section 4.1.
"""

from typing import NamedTuple

from core.arrays import Floats, frozen
from core.cursor import CONVERGED, Cursor
from core.events import Backup
from core.kernel import kernel
from core.learners.base import INITIAL, Context, Learner, Task
from core.learners.sweeps import (
    IN_PLACE,
    Sweep,
    describe_backup,
    expected,
    new_sweep,
    next_state,
    settled,
    store,
)


class Evaluation(NamedTuple):
    V: Floats
    pi: Floats
    sweep: Sweep


def create(task: Task) -> Evaluation:
    return Evaluation(task.state_values(), frozen(task.policy.copy()), new_sweep(task))


@kernel
def update(m: Evaluation, c: Cursor) -> None:
    s = next_state(m.sweep, m.V, c)
    if store(m.sweep, m.V, c, s, expected(m.sweep, m.pi, s)) and settled(m.sweep):
        c.halt = CONVERGED


def explain(m: Evaluation, x: Context) -> Backup:
    return describe_backup(m, x, m.pi)


LEARNER = Learner(
    name="evaluation",
    title="Eval",
    family="dp",
    about="Sweeps a given policy's Bellman equation until it settles.",
    options=(IN_PLACE, INITIAL),
    target="v_pi",
    follows_policy=True,
    create=create,
    update=update,
    explain=explain,
)
