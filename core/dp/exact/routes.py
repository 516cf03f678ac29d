"""Where the agent can get to, and where it can stay, when it may choose among `allowed` pairs.

A *choice* is one pair for each state, or −1 for a state that has none.
"""

from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.dp.bellman import argmax, expected, rewards
from core.dp.exact.graph import Graph
from core.mdp import MDP


def edges(mdp: MDP, allowed: Bools) -> tuple[Ints, Ints]:
    """The state and the next state of every outcome of the allowed pairs."""
    counts = np.diff(mdp.first_outcome)
    return mdp.pair_state.repeat(counts * allowed), mdp.next_state[allowed.repeat(counts)]


def risks(mdp: MDP, states: Bools) -> Bools:
    """The pairs that may lead straight to one of these states."""
    return np.logical_or.reduceat(states[mdp.next_state], mdp.first_outcome[:-1])


def moving(mdp: MDP) -> Bools:
    """The pairs that may lead to another state."""
    away = mdp.next_state != mdp.pair_state[mdp.outcome_pair]
    return np.logical_or.reduceat(away, mdp.first_outcome[:-1])


def toward(mdp: MDP, goal: Bools, allowed: Bools) -> Ints:
    """For each state outside the goal that may get there, a pair that may bring it closer."""
    depth = Graph(mdp.n_states, *edges(mdp, allowed)).depths(goal)
    after = np.where(depth < 0, mdp.n_states, depth)[mdp.next_state]
    closer = np.minimum.reduceat(after, mdp.first_outcome[:-1]) < depth[mdp.pair_state]
    return argmax(mdp, -expected(mdp, after.astype(float)), allowed & closer)


def lasting(mdp: MDP, allowed: Bools, goal: Bools) -> Bools:
    """The allowed pairs with which the agent never runs out of allowed pairs, but in the goal."""
    n, need = mdp.n_states, mdp.per_state(np.add, allowed.astype(np.int64))
    bad = (need == 0) & ~goal
    if not (allowed & risks(mdp, bad)).any():
        return allowed
    # A pair is lost with any one of its outcomes, and a state with the last of its pairs.
    pairs, outcomes = np.flatnonzero(allowed), np.flatnonzero(allowed[mdp.outcome_pair])
    graph = Graph(
        n + mdp.n_pairs,
        np.concatenate([mdp.pair_state[pairs], n + mdp.outcome_pair[outcomes]]),
        np.concatenate([n + pairs, mdp.next_state[outcomes]]),
    )
    need = np.concatenate([need, np.ones(mdp.n_pairs, dtype=np.int64)])
    lost = graph.depths(np.concatenate([bad, np.zeros(mdp.n_pairs, dtype=bool)]), need) >= 0
    return allowed & ~lost[n:]


def resting(mdp: MDP, allowed: Bools) -> Ints:
    """For each state that can go on without any reward, to the end or for ever, such a pair."""
    free = lasting(mdp, allowed & (rewards(mdp)[1] == 0), mdp.terminal)
    return argmax(mdp, expected(mdp, mdp.terminal[mdp.next_state].astype(float)), free)


def surely_toward(mdp: MDP, goal: Bools, allowed: Bools | bool = True) -> Ints:
    """For each state outside the goal that can get there with probability 1, a pair that does."""
    allowed = allowed & moving(mdp) & ~goal[mdp.pair_state]
    while True:
        choice = toward(mdp, goal, allowed)
        lost = (choice < 0) & ~goal
        if not (allowed & risks(mdp, lost) & ~lost[mdp.pair_state]).any():
            return choice
        allowed = lasting(mdp, allowed & ~lost[mdp.pair_state], goal)


def surely_higher(mdp: MDP, V: Floats, gap: float, allowed: Bools) -> Ints:
    """For each state that can make sure of a higher value by moves without rewards, such a pair.

    One step of lookahead misses this if it takes many unlikely slips in a row. But where a failed
    try costs nothing, the agent can try for as long as it takes.
    """
    n, finite = mdp.n_states, np.isfinite(V)
    allowed = allowed & (rewards(mdp)[1] == 0) & finite[mdp.pair_state]
    if not allowed.any():
        return np.full(n, -1)
    heights = np.unique(V[finite])
    floors = heights[np.diff(heights, prepend=-np.inf) > gap]  # closer values count as one level
    level = np.where(finite, np.searchsorted(floors, V, side="right"), -1)
    climb = level[mdp.next_state] - level[mdp.pair_state][mdp.outcome_pair]
    allowed &= np.minimum.reduceat(climb, mdp.first_outcome[:-1]) >= 0
    if not (allowed[mdp.outcome_pair] & (climb > 0)).any():
        return np.full(n, -1)
    # Let every move to a higher level lead to one new state, and head for that.
    next_state = np.where(climb > 0, n, mdp.next_state)
    merged = replace(mdp, first_pair=np.append(mdp.first_pair, mdp.n_pairs), next_state=next_state)
    return surely_toward(merged, np.arange(n + 1) == n, allowed)[:n]
