"""A model counted from experience: how often each pair led to each next state and reward."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices, Ints
from core.cursor import NEEDS_ROOM, Cursor
from core.dice import below
from core.kernel import kernel
from core.learners.base import Task


class Outcomes(NamedTuple):
    """Those of one pair form a chain. Number 0 is not used: it ends a chain."""

    next_state: Indices
    reward: Floats
    times: Ints
    following: Indices

    @property
    def grows(self) -> bool:
        return True


@dataclass(slots=True)
class Totals:
    pairs: int = 0
    outcomes: int = 0
    samples: int = 0


class Model(NamedTuple):
    n: Ints  # the samples of each pair
    first: Indices  # where each pair's chain begins
    tried: Indices  # its first `total.pairs` are the pairs with a sample
    outcomes: Outcomes
    total: Totals

    @property
    def starts_over(self) -> bool:
        return True


def empty_model(task: Task) -> Model:
    mdp = task.mdp
    first, tried = (np.zeros(mdp.n_pairs, np.uint32) for _ in range(2))
    kinds, room = (np.uint32, np.float64, np.int64, np.uint32), len(mdp.reward) + 2
    outcomes = Outcomes._make(np.zeros(room, kind) for kind in kinds)
    return Model(np.zeros(mdp.n_pairs, np.int64), first, tried, outcomes, Totals())


@kernel
def record(model: Model, c: Cursor, a: int, r: float, s2: int) -> None:
    seen, total = model.outcomes, model.total
    if model.n[a] == 0:
        model.tried[total.pairs] = a
        total.pairs += 1
    model.n[a] += 1
    total.samples += 1

    o = model.first[a]
    while o and not (seen.next_state[o] == s2 and seen.reward[o] == r):
        o = seen.following[o]
    if o:
        seen.times[o] += 1
    else:
        total.outcomes += 1
        new = total.outcomes
        seen.next_state[new], seen.reward[new], seen.times[new] = s2, r, 1
        seen.following[new], model.first[a] = model.first[a], new
        if new + 1 == len(seen.times):
            c.halt = NEEDS_ROOM  # told moves may bring outcomes that this world does not have


@kernel
def replay(model: Model, c: Cursor, a: int) -> int:
    """An outcome of a pair that has been tried, drawn as often as it was seen."""
    seen, o = model.outcomes, model.first[a]
    if seen.following[o]:
        left = below(c, model.n[a])
        while left >= seen.times[o]:
            left, o = left - seen.times[o], seen.following[o]
    return int(o)


@kernel
def lookahead(model: Model, a: int, gamma: float, V: Floats) -> float:
    """Σ p̂(s′, r | s, a) [r + γ V(s′)], for a pair that has been tried."""
    seen, o, added = model.outcomes, model.first[a], 0.0
    while o:
        added += seen.times[o] * (seen.reward[o] + gamma * V[seen.next_state[o]])
        o = seen.following[o]
    return float(added / model.n[a])


class Counted(NamedTuple):
    next_state: int
    reward: float
    share: float


def counted(model: Model, a: int) -> list[Counted]:
    """The outcomes of a pair so far, by next state and reward."""
    seen, o, found = model.outcomes, model.first[a], []
    while o:
        share = float(seen.times[o] / model.n[a])
        found.append(Counted(int(seen.next_state[o]), float(seen.reward[o]), share))
        o = seen.following[o]
    return sorted(found)
