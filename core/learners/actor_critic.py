"""One-step actor-critic. After each move, with δ = r + γ V(s′) − V(s):

    the critic   V(s) ← V(s) + α δ
    the actor    H(s, ·) ← H(s, ·) + β δ ∇ ln π(a | s)

Sutton and Barto, section 13.5.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.cursor import Cursor
from core.events import Update
from core.kernel import kernel
from core.learners.base import INITIAL, Context, Learner, Task
from core.learners.softmax import (
    BETA,
    Actor,
    climb,
    follow_softmax,
    inspect,
    new_actor,
    spell_climb,
    spell_shift,
)
from core.learners.step_size import ALPHA, CONTROL, StepSize, describe, learn, one_step, step_size
from core.text import short


class ActorCritic(NamedTuple):
    V: Floats
    H: Floats
    gamma: float
    step: StepSize
    actor: Actor


def create(task: Task) -> ActorCritic:
    mdp, step = task.mdp, step_size(task, task.mdp.n_states, CONTROL)
    return ActorCritic(task.state_values(), np.zeros(mdp.n_pairs), mdp.gamma, step, new_actor(task))


@kernel
def observe(m: ActorCritic, c: Cursor, s: int, a: int, r: float, s2: int) -> None:
    c.bootstrap = m.V[s2]
    target = r + m.gamma * m.V[s2]
    delta = target - m.V[s]
    learn(c, m.V, s, target, m.step)
    climb(m.H, m.actor, s, a, delta)


def explain(m: ActorCritic, x: Context) -> Update:
    _, a, r, s2 = x.sample
    return describe(
        x,
        "V",
        m.V,
        m.step,
        f"r + γ V({x.mdp.states[s2]})",
        one_step(x, r, m.gamma),
        f"actor: δ = {short(m.actor.last.advantage)}, so {spell_shift(m.actor, x.mdp, a)}",
        "H(s, a) ← H(s, a) + β δ (1 − π(a|s))",
        f"= {spell_climb(m.actor)} = {short(m.H[a])}",
    )


LEARNER = Learner(
    name="actor-critic",
    title="Actor-critic",
    family="policy-based",
    about="A TD critic judges each move, and the policy follows it.",
    options=(BETA, ALPHA, INITIAL),
    target="v_pi",
    create=create,
    choose=follow_softmax,
    observe=observe,
    explain=explain,
    inspect=inspect,
)
