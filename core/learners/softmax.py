"""A policy of its own: π(a | s) is proportional to exp H(s, a), and H climbs the policy gradient.

    H(s, b) ← H(s, b) + β × advantage × ([b = a] − π(b | s))     for each action b of s

The textbook also weighs time t by γ^t. As is usual we do not: a table has the same best policy
either way, and late states would hardly learn.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Floats, Indices, indices
from core.cursor import POLICY, Cursor
from core.dice import uniform
from core.kernel import kernel, pairs
from core.learners.base import Detail, Task
from core.mdp import MDP
from core.options import Option
from core.text import short, term

BETA = Option("beta", "auto", "the policy's step size β", 0, 1000, words=("auto",), step=0.005)

# `auto` is PACE over the root mean square of the latest advantages, to suit rewards of any size.
PACE, LATEST = 0.01, 100_000


@dataclass(slots=True)
class Climb:
    """The operands of the latest step, and the size of the advantages so far.

    That size outlives a change of the world: measured anew, it could make β far too large.
    """

    old: float = 0.0
    pi: float = 0.0
    beta: float = 0.0
    advantage: float = 0.0
    n: int = 0
    mean_square: float = 0.0


class Actor(NamedTuple):
    first_pair: Indices
    pi: Floats  # the softmax of H
    beta: float  # NaN for `auto`
    last: Climb


def new_actor(task: Task) -> Actor:
    mdp, beta = task.mdp, task.options["beta"]
    pi = np.divide(1, mdp.n_actions[mdp.pair_state])
    return Actor(indices(mdp.first_pair), pi, math.nan if beta == "auto" else beta, Climb())


@kernel
def follow_softmax(m: Any, c: Cursor, s: int) -> int:
    c.choice = POLICY
    a, last, u = m.actor.first_pair[s] + 0, m.actor.first_pair[s + 1] - 1, uniform(c)
    while a < last and u >= m.actor.pi[a]:
        u, a = u - m.actor.pi[a], a + 1
    return int(a)


@kernel
def next_beta(actor: Actor, advantage: float) -> float:
    if not math.isnan(actor.beta):
        return actor.beta
    last = actor.last
    last.n = min(last.n + 1, LATEST)
    last.mean_square += 1 / last.n * (advantage * advantage - last.mean_square)
    return PACE / math.sqrt(last.mean_square) if last.mean_square > 0 else PACE


@kernel
def climb(H: Floats, actor: Actor, s: int, a: int, advantage: float) -> None:
    """Make action a likelier in state s if the advantage is positive, and else less likely."""
    pi, last, beta = actor.pi, actor.last, next_beta(actor, advantage)
    last.old, last.pi, last.beta, last.advantage = H[a], pi[a], beta, advantage
    top, added = -math.inf, 0.0
    for b in pairs(actor.first_pair, s):
        H[b] += beta * advantage * ((1.0 if b == a else 0.0) - pi[b])
        top = max(top, H[b])
    for b in pairs(actor.first_pair, s):
        pi[b] = math.exp(H[b] - top) if H[b] < top else 1.0  # less the top, lest it overflow
        added += pi[b]
    scale = 1 / added
    for b in pairs(actor.first_pair, s):
        pi[b] *= scale


def spell_climb(actor: Actor) -> str:
    """The latest step of the preference for the action taken, in numbers."""
    last = actor.last
    step = f"{short(last.beta)} × {term(last.advantage)} × (1 − {short(last.pi)})"
    return f"{short(last.old)} + {step}"


def spell_shift(actor: Actor, mdp: MDP, a: int) -> str:
    name = f"π({mdp.action_name(a)} | {mdp.states[int(mdp.pair_state[a])]})"
    return f"{name} goes from {short(actor.last.pi, 4)} to {short(actor.pi[a], 4)}"


def inspect(m: Any, mdp: MDP, s: int) -> tuple[Detail, ...]:
    return Detail.of("probability", m.actor.pi, mdp, s), Detail.of("preference", m.H, mdp, s)
