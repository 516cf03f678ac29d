"""Value-iteration sweeps, which carry news across a world far more cheaply than linear solves.

A state's choice changes only when its value really moves. Starting from the values of a policy
that finishes, that never swaps a way out for a tied action that walks into a wall.
"""

import numpy as np

from core.arrays import Floats, Ints
from core.dp.bellman import argmax, expected_next, is_crowded
from core.dp.exact.graph import Graph
from core.dp.exact.kernel import InPlace
from core.dp.exact.routes import edges
from core.mdp import MDP

LARGE = 50_000  # outcomes, from which compiled sweeps repay the time to load them
RISE = 1e-13  # the least relative gain that is surely not round-off


def is_large(mdp: MDP) -> bool:
    return len(mdp.next_state) > LARGE


def settles_slowly(mdp: MDP) -> bool:
    """Whether news gets everywhere at once, so that sweeps would only wait for γ^t to fade."""
    return is_large(mdp) and is_crowded(mdp) and (1 - mdp.gamma) * mdp.n_states < 10


def look_ahead(mdp: MDP, reward: Floats, V: Floats, choice: Ints, sweeps: int) -> Ints:
    """A choice at least as good as the one whose values are V."""
    V, choice = V.copy(), choice.copy()
    if is_large(mdp) or sweeps * mdp.n_states > 60 * LARGE:  # or long, and slow to settle
        sweep_in_place(mdp, reward, V, choice, sweeps, RISE, may_fall=False)
        return choice
    Q_at_last_rise = np.full(mdp.n_pairs, -np.inf)
    live = np.flatnonzero(~mdp.terminal)
    first, n_actions, size = mdp.first_pair[live], mdp.n_actions[live], np.abs(reward)
    size[np.isinf(size)] = 0
    for _ in range(sweeps):
        Q = reward + mdp.gamma * expected_next(mdp, V)
        Q -= RISE * (np.abs(Q) + size)
        best = np.maximum.reduceat(Q, first)
        rose = best > V[live]
        if not rose.any():
            break
        V[live[rose]] = best[rose]
        np.copyto(Q_at_last_rise, Q, where=rose.repeat(n_actions))
    better = argmax(mdp, Q_at_last_rise, Q_at_last_rise > -np.inf)
    return np.where(better >= 0, better, choice)


def sweep_in_place(
    mdp: MDP, reward: Floats, V: Floats, choice: Ints, sweeps: int, tolerance: float, may_fall: bool
) -> bool:
    """Change V and the choice, with about the work of this many sweeps.

    True if a sweep over all the states moved none by more than the tolerance.
    """
    work = InPlace(mdp, reward, V, choice, tolerance, may_fall)
    live = np.flatnonzero(~mdp.terminal)[::-1]
    if work.settles(live, sweeps // 10) or work.settles(live, 1, evaluates=False):
        return True
    # News travels far in one sweep only along the order of the sweep. The states' own order has
    # not served, so go outward from the states that are still moving.
    distance = Graph(mdp.n_states, *edges(mdp, reward > -np.inf)).depths(np.asarray(work.moving))
    return work.settles(live[np.argsort(distance[live], kind="stable")], 2)
