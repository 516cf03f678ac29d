"""SARSA: Q(s, a) ← Q(s, a) + α [r + γ Q(s′, a′) − Q(s, a)], where a′ is the action taken next.

So it learns what its own policy is worth, slips and all. Sutton and Barto, section 6.4.

Acting for itself, it picks a′ at once and keeps to it. When the moves are typed or driven, only
the next move shows a′, and the update waits for that.
"""

from dataclasses import dataclass
from typing import NamedTuple

from core.arrays import Floats
from core.cursor import RUNNING, TERMINATED, TOLD, Cursor, Index
from core.events import Update, Wait
from core.kernel import kernel
from core.learners.base import INITIAL, Context, Learner, Task
from core.learners.exploration import EPSILON, Exploration, epsilon_greedy, exploration
from core.learners.step_size import ALPHA, CONTROL, StepSize, describe, learn, one_step, step_size

NONE = -1


@dataclass(slots=True)
class LastMove:
    a: Index = 0
    r: float = 0.0
    s2: Index = 0
    waits: bool = False  # for its update
    a2: int = NONE  # the action picked for the next move,
    how: int = 0  # and whether that explores
    # The reward and the next action in the latest update
    used_r: float = 0.0
    used_a2: int = NONE


class Sarsa(NamedTuple):
    Q: Floats
    gamma: float
    step: StepSize
    exploration: Exploration
    last: LastMove


def create(task: Task) -> Sarsa:
    step = step_size(task, task.mdp.n_pairs, CONTROL)
    return Sarsa(task.action_values(), task.mdp.gamma, step, exploration(task), LastMove())


@kernel
def back_up(m: Sarsa, c: Cursor, a2: int) -> None:
    m.last.used_r, m.last.used_a2 = m.last.r, a2
    c.bootstrap = 0.0 if a2 == NONE else m.Q[a2]
    learn(c, m.Q, m.last.a, m.last.r + m.gamma * c.bootstrap, m.step)


@kernel
def update(m: Sarsa, c: Cursor) -> None:
    """Pick a′, and learn from the last move. After a cut-off a′ is picked but never taken."""
    a2, choice = NONE, c.choice
    if c.end != TERMINATED:
        a2 = epsilon_greedy(m, c, m.last.s2)
    m.last.a2, m.last.how, c.choice = a2, c.choice, choice
    back_up(m, c, a2)


@kernel
def choose(m: Sarsa, c: Cursor, s: int) -> int:
    if c.t == 0 or m.last.waits:
        return epsilon_greedy(m, c, s)
    c.choice = m.last.how
    return m.last.a2


@kernel
def observe(m: Sarsa, c: Cursor, s: int, a: int, r: float, s2: int) -> None:
    last, late = m.last, m.last.waits
    if c.choice == TOLD and c.t > 1 and not late and a != last.a2:
        # The driver has overruled a′. Take the last update back, to make it with the real one.
        m.Q[last.a], m.step.n[last.a], late = c.old, max(m.step.n[last.a] - 1, 0), True
    if late:
        back_up(m, c, a)
    last.a, last.r, last.s2 = a, r, s2
    last.waits = c.choice == TOLD and c.end == RUNNING
    if last.waits:
        last.a2 = a if late else NONE  # only for `explain`: whether this step updated anything
    elif late:
        c.due = 1  # one update a step
    else:
        update(m, c)


@kernel
def finish(m: Sarsa, c: Cursor) -> None:
    if m.last.waits:
        m.last.waits, c.due = False, 1


def explain(m: Sarsa, x: Context) -> Update | Wait:
    last, mdp = m.last, x.mdp
    if last.waits and last.a2 == NONE:
        return Wait("waiting for the next move, to see which action a′ is taken")
    why = "the episode has ended, so there is no a′"
    if (a2 := last.used_a2) != NONE:
        why = f"a′ = {mdp.action_name(a2)} in s′ = {mdp.states[int(mdp.pair_state[a2])]}: "
        if last.waits or x.c.made < x.c.due:
            why += "the move just made"
        else:
            why += "its next move" if x.c.end == RUNNING else "its next move, but for the cut-off"
    return describe(x, "Q", m.Q, m.step, "r + γ Q(s′, a′)", one_step(x, last.used_r, m.gamma), why)


LEARNER = Learner(
    name="sarsa",
    title="SARSA",
    family="value-based",
    about="Learns from the action that it really takes next.",
    options=(ALPHA, EPSILON, INITIAL),
    target="on_policy",
    create=create,
    choose=choose,
    observe=observe,
    finish=finish,
    update=update,
    explain=explain,
)
