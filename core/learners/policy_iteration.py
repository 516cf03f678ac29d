"""Policy iteration: evaluate π, make it greedy for its values, and repeat until it is stable.

Sutton and Barto, section 4.3. An improvement is a sweep too, one state a step.
"""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from core.arrays import Floats
from core.cursor import CONVERGED, Cursor
from core.errors import listing
from core.events import Backup
from core.kernel import kernel
from core.learners.base import INITIAL, Context, Learner, Task
from core.learners.sweeps import (
    IN_PLACE,
    TIED,
    Sweep,
    best,
    describe_backup,
    expected,
    new_sweep,
    next_state,
    settled,
    store,
)
from core.options import Option

THETA = Option("theta", 0.01, "evaluation pauses once a sweep changes no value by more", 0)

# The values of a policy that never finishes do not settle, so it is improved after this many.
MOST_SWEEPS = 100


@dataclass(slots=True)
class Phase:
    starts_over: ClassVar[bool] = True

    sweeps: int = 0  # of evaluation, since the last improvement
    improve_next: bool = False
    improving: bool = False
    evaluated: bool = False  # whether the last evaluation went to full precision
    stable: bool = False  # whether the last improvement has changed nothing
    changed: bool = False  # whether it changed the latest state


class PolicyIteration(NamedTuple):
    V: Floats
    pi: Floats
    q: Floats
    theta: float
    sweep: Sweep
    phase: Phase


def create(task: Task) -> PolicyIteration:
    V, q = task.state_values(), np.zeros(task.mdp.n_pairs)
    theta = task.options["theta"]
    return PolicyIteration(V, task.policy.copy(), q, theta, new_sweep(task), Phase())


@kernel
def improve(m: PolicyIteration, s: int) -> bool:
    """Share π(· | s) among the best actions, and say whether it had to change."""
    pairs = range(m.sweep.model.first_pair[s], m.sweep.model.first_pair[s + 1])
    top = best(m.sweep, m.q, s)
    good_enough = top - TIED * abs(top)
    tied, worse = 0, False
    for a in pairs:
        tied += m.q[a] >= good_enough
        worse |= m.pi[a] > 0 and m.q[a] < good_enough
    if worse:  # a tie is no reason to change, or we might swap between equals for ever
        for a in pairs:
            m.pi[a] = 1 / tied if m.q[a] >= good_enough else 0.0
    return worse


@kernel
def update(m: PolicyIteration, c: Cursor) -> None:
    sweep, phase = m.sweep, m.phase
    s = next_state(sweep, m.V, c)
    phase.improving = phase.improve_next
    if phase.improving:
        phase.changed = improve(m, s)
        phase.stable = not phase.changed and (phase.stable or sweep.at.done == 0)
        if store(sweep, m.V, c, s, m.V[s]):
            phase.improve_next, phase.sweeps = False, 0
            if phase.stable and phase.evaluated:
                c.halt = CONVERGED
    elif store(sweep, m.V, c, s, expected(sweep, m.pi, s)):
        phase.sweeps += 1
        phase.evaluated = settled(sweep)
        # Rough values will do for an improvement. Once π is stable, finish the evaluation.
        rough = sweep.at.delta < m.theta and not phase.stable
        phase.improve_next = phase.evaluated or rough or phase.sweeps == MOST_SWEEPS


def explain(m: PolicyIteration, x: Context) -> Backup:
    if not m.phase.improving:
        return describe_backup(m, x, m.pi)
    backup = describe_backup(m, x, None)
    kept = tuple(x.mdp.action_name(a) for a in x.mdp.pairs(x.c.entry) if m.pi[a] > 0)
    return replace(
        backup,
        table="π",
        formula=f"arg{backup.formula}",
        numbers=f"arg{backup.numbers}",
        greedy=kept,
        outcome=f"{listing(kept, most=4)} ({'changed' if m.phase.changed else 'as before'})",
    )


LEARNER = Learner(
    name="policy-iteration",
    title="PI",
    family="dp",
    about="Evaluates a policy, makes it greedy, and repeats.",
    options=(THETA, IN_PLACE, INITIAL),
    target="optimal",
    follows_policy=True,
    create=create,
    update=update,
    explain=explain,
)
