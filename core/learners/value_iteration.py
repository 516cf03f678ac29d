"""Value iteration: V(s) ← max over a of Σ p(s′, r | s, a) [r + γ V(s′)], sweep by sweep.

Sutton and Barto, section 4.4.
"""

from typing import NamedTuple

from core.arrays import Floats
from core.cursor import CONVERGED, Cursor
from core.events import Backup
from core.kernel import kernel
from core.learners.base import INITIAL, Context, Learner, Task
from core.learners.sweeps import (
    IN_PLACE,
    Sweep,
    best,
    describe_backup,
    new_sweep,
    next_state,
    settled,
    store,
)


class ValueIteration(NamedTuple):
    V: Floats
    Q: Floats
    sweep: Sweep


def create(task: Task) -> ValueIteration:
    return ValueIteration(task.state_values(), task.action_values(), new_sweep(task))


@kernel
def update(m: ValueIteration, c: Cursor) -> None:
    s = next_state(m.sweep, m.V, c)
    if store(m.sweep, m.V, c, s, best(m.sweep, m.Q, s)) and settled(m.sweep):
        c.halt = CONVERGED


def explain(m: ValueIteration, x: Context) -> Backup:
    return describe_backup(m, x, None)


LEARNER = Learner(
    name="value-iteration",
    title="VI",
    family="dp",
    about="Sweeps the Bellman equation with a maximum over actions.",
    options=(IN_PLACE, INITIAL),
    target="optimal",
    create=create,
    update=update,
    explain=explain,
)
