"""The update that every sampling learner shares: estimate ← estimate + α (target − estimate)."""

import math
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.cursor import Cursor
from core.events import Update
from core.kernel import kernel
from core.learners.base import Context, Task
from core.options import Option
from core.text import setting, short, term

ALPHA = Option("alpha", "auto", "the step size α", 0, 1, words=("1/n", "auto"))


class Schedule(NamedTuple):
    """At an entry's n-th update, α = (scale / (n + scale − 1))^power. The power is 1 or 3/4."""

    scale: float = 1.0
    power: float = 1.0

    def __str__(self) -> str:
        ratio = "1/n" if self.scale == 1 else f"{self.scale:g}/(n+{self.scale - 1:g})"
        return ratio if self.power == 1 else f"({ratio})^{self.power:g}"


RUNNING_MEAN = Schedule()
# While a policy improves its targets keep moving, so α must fall more slowly than 1/n.
CONTROL = Schedule(scale=4, power=0.75)


class StepSize(NamedTuple):
    n: Ints  # the updates of each entry so far
    constant: float  # α itself, or NaN to follow the schedule
    schedule: Schedule
    starts_over: bool  # whether n goes back to 0 when the world changes

    @property
    def rule(self) -> str:
        return str(self.schedule) if math.isnan(self.constant) else setting(self.constant)


def step_size(task: Task, entries: int, auto: Schedule) -> StepSize:
    """The step size that the option `alpha` asks for, given what `auto` means for this learner."""
    alpha, n = task.options["alpha"], np.zeros(entries, dtype=np.int64)
    if alpha == "auto":
        return StepSize(n, math.nan, Schedule(float(auto.scale), float(auto.power)), True)
    return StepSize(n, math.nan if alpha == "1/n" else alpha, RUNNING_MEAN, False)


def recount(m: Any, before: Any, empty: Any) -> Any:
    """Under a new rule n starts from 0. Otherwise 1/n would not give the mean of anything."""
    if m.step.rule == before.step.rule:
        return m
    return m._replace(**{part: getattr(empty, part) for part in {"step", "board"} & {*m._fields}})


@kernel
def next_alpha(step: StepSize, i: int) -> float:
    step.n[i] += 1
    if not math.isnan(step.constant):
        return step.constant
    scale, power = step.schedule
    alpha: float = scale / (step.n[i] + scale - 1)
    return alpha if power == 1 else math.sqrt(alpha * math.sqrt(alpha))  # far quicker than pow


@kernel
def learn(c: Cursor, table: Floats, i: int, target: float, step: StepSize) -> None:
    """Move `table[i]` toward the target, and leave the operands in the cursor."""
    old, alpha = table[i], next_alpha(step, i)
    table[i] = old + alpha * (target - old)
    c.entry, c.old, c.target, c.alpha = i, old, target, alpha


def describe(
    x: Context, name: str, table: Floats, step: StepSize, formula: str, numbers: str, *remarks: str
) -> Update:
    """The event for the latest `learn`, given its target as a formula and in numbers."""
    mdp, c, i = x.mdp, x.c, int(x.c.entry)
    a = i % mdp.n_pairs  # Double Q keeps two tables end to end
    state = mdp.states[i if name == "V" else int(mdp.pair_state[a])]
    action = None if name == "V" else mdp.action_name(a)
    entry = f"V({state})" if action is None else f"{name}(s, a)"  # three names would not fit a line
    alpha = f"1/{step.n[i]}" if step.rule == "1/n" else short(c.alpha)
    return Update(
        table=name,
        state=state,
        action=action,
        old=float(c.old),
        new=float(table[i]),
        target=float(c.target),
        alpha=float(c.alpha),
        formula=f"{entry} + α [{formula} − {entry}]",
        numbers=f"{short(c.old)} + {alpha} × [{numbers} − {term(c.old)}]",
        remarks=remarks,
        index=c.made or None,
        total=c.due if c.made else None,
    )


def one_step(x: Context, r: float, gamma: float) -> str:
    """The target r + γ × (the estimate of what follows), in numbers."""
    return f"{short(r)} + {setting(gamma)} × {term(x.c.bootstrap)}"
