"""The best ε-soft policy is the optimal policy of a world in which exploring is built in."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from core.arrays import Floats, Ints, offsets
from core.dp.bellman import action_values, as_policy
from core.dp.exact.optimal import optimum
from core.dp.exact.proof import prove_optimum
from core.mdp import MDP
from core.policy import random_policy


def best_soft_policy(mdp: MDP, epsilon: float) -> tuple[Floats, Floats]:
    """π and its action values."""
    exploring = _exploring(mdp, epsilon)
    V, choice = optimum(exploring)
    Q, greedy = action_values(exploring, V), as_policy(exploring, choice)
    prove_optimum(exploring, V, Q, greedy)
    own = exploring.pair_state % 2 == 1
    return (1 - epsilon) * greedy[own] + epsilon * random_policy(mdp), Q[own]


def _exploring(mdp: MDP, epsilon: float) -> MDP:
    """State s becomes two. In 2s + 1 the agent chooses freely among the world's own pairs.

    But each move lands at a gate, 2s, where with chance ε the agent moves at random, and otherwise
    passes on to 2s + 1. One step can so become two, and the new world has a milder discount g.
    A gate ends the episode just often enough that each real move is discounted by γ in all.
    """
    g = math.nextafter((1 + mdp.gamma) / 2, 1)
    share = Fraction(mdp.gamma) / Fraction(g)  # exact, since 1 − γ may be tiny
    at_random, passing = Fraction(epsilon) * share, (1 - Fraction(epsilon)) * share / Fraction(g)
    live, end = np.flatnonzero(~mdp.terminal), 2 * mdp.n_states
    each, unpaid = np.ones(len(live)), np.zeros(len(live))
    state, next_state, p, reward = _random_moves(mdp)
    outcomes: list[tuple[Any, ...]] = [
        (state, 2 * next_state, float(at_random) * p, reward),
        (live, 2 * live + 1, float(passing) * each, unpaid),
        (live, np.full(len(live), end), float(1 - at_random - passing) * each, unpaid),
    ]
    state, next_state, p, reward = map(np.concatenate, zip(*outcomes, strict=True))
    order = np.flatnonzero(p > 0)
    order = order[np.argsort(state[order], kind="stable")]
    # Each gate goes just before its state's own pairs, so that sweeps carry news along the world.
    before = mdp.first_outcome[mdp.first_pair[state[order]]]
    counts = np.bincount(state[order])[live]
    return MDP(
        states=(),
        actions=(),
        first_pair=offsets(np.append(np.column_stack([~mdp.terminal, mdp.n_actions]), 0)),
        pair_action=np.zeros(mdp.n_pairs + len(live), dtype=np.int64),
        first_outcome=offsets(np.insert(np.diff(mdp.first_outcome), mdp.first_pair[live], counts)),
        probability=np.insert(mdp.probability, before, p[order]),
        next_state=np.insert(2 * mdp.next_state, before, next_state[order]),
        reward=np.insert(mdp.reward, before, reward[order]),
        start=np.zeros(end + 1),
        gamma=g,
    )


def _random_moves(mdp: MDP) -> tuple[Ints, Ints, Floats, Floats]:
    """The state, next state, chance and mean reward of each outcome of a random action. Gains and
    losses stay apart: a loop in which they cancel is not one without rewards."""
    state = mdp.pair_state[mdp.outcome_pair]
    key = (state * mdp.n_states + mdp.next_state) * 2 + (mdp.reward < 0)
    order = np.argsort(key, kind="stable")
    starts = np.flatnonzero(np.diff(key[order], prepend=-1))
    p = mdp.probability[order]
    chance, paid = (np.add.reduceat(x, starts) for x in (p, p * mdp.reward[order]))
    state, next_state = state[order[starts]], mdp.next_state[order[starts]]
    return state, next_state, chance / mdp.n_actions[state], paid / chance
