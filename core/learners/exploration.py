"""Acting on action values: ε-greedy, with ties broken at random."""

import math
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Floats, Indices, Ints, indices
from core.cursor import EXPLOIT, EXPLORE, Cursor
from core.dice import below, uniform
from core.kernel import kernel
from core.learners.base import Task
from core.options import Option

EPSILON = Option("epsilon", 0.1, "the chance ε of exploring", 0, 1, words=("decay",))


class Exploration(NamedTuple):
    """ε is `constant`, unless it `decays` with the choices made in each state."""

    first_pair: Indices
    constant: float
    decays: bool
    choices: Ints

    @property
    def starts_over(self) -> bool:
        return True


def exploration(task: Task) -> Exploration:
    epsilon, mdp = task.options["epsilon"], task.mdp
    decays = epsilon == "decay"
    choices = np.zeros(mdp.n_states, np.int64)
    return Exploration(indices(mdp.first_pair), 0.0 if decays else epsilon, decays, choices)


@kernel
def max_q(Q: Floats, first_pair: Indices, s: int) -> float:
    """max over a of Q(s, a), which is 0 in a terminal state."""
    first, stop = first_pair[s], first_pair[s + 1]
    top = Q[first] if first < stop else 0.0
    for a in range(first + 1, stop):
        top = max(top, Q[a])
    return float(top)


@kernel
def greedy(c: Cursor, Q: Floats, first_pair: Indices, s: int) -> int:
    """An action with the largest Q(s, a)."""
    chosen = first_pair[s] + 0  # signed, as in `pairs`
    top, tied = Q[chosen], 1
    for a in range(chosen + 1, first_pair[s + 1] + 0):
        if Q[a] > top:
            chosen, top, tied = a, Q[a], 1
        elif Q[a] == top:
            tied += 1
    if tied > 1:  # always taking the first could keep the agent from ever finding a reward
        skip = below(c, tied)
        if tied == first_pair[s + 1] - chosen:  # with nothing between them, as at the start
            return int(chosen + skip)
        while skip:
            chosen += 1
            skip -= int(Q[chosen] == top)
    return int(chosen)


@kernel
def epsilon_in(exploration: Exploration, s: int) -> float:
    """The ε of the next choice in state s. With decay, that of the n-th choice is 1/√n."""
    if exploration.decays:
        return 1 / math.sqrt(exploration.choices[s] + 1)
    return exploration.constant


@kernel
def epsilon_greedy(m: Any, c: Cursor, s: int) -> int:
    first_pair, epsilon = m.exploration.first_pair, epsilon_in(m.exploration, s)
    if m.exploration.decays:
        m.exploration.choices[s] += 1
    if uniform(c) < epsilon:
        c.choice = EXPLORE
        return int(first_pair[s]) + below(c, int(first_pair[s + 1]) - int(first_pair[s]))
    c.choice = EXPLOIT
    return greedy(c, m.Q, first_pair, s)
