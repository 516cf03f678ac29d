"""A world as dense, padded tables, which is the form that the peers are fastest on."""

from typing import NamedTuple

import numpy as np


class Dense(NamedTuple):
    cumulative: np.ndarray  # these three are [state, action, outcome]
    reward: np.ndarray
    next: np.ndarray
    start: np.ndarray  # equally likely
    terminal: np.ndarray
    gamma: float


def dense(world) -> Dense:
    mdp = world.mdp
    shape = mdp.n_states, mdp.n_actions.max(), np.diff(mdp.first_outcome).max()
    pair = mdp.outcome_pair
    state = mdp.pair_state[pair]
    place = state, pair - mdp.first_pair[state], np.arange(len(pair)) - mdp.first_outcome[pair]
    odds, reward, following = np.zeros(shape), np.zeros(shape), np.zeros(shape, np.int32)
    odds[place], reward[place], following[place] = mdp.probability, mdp.reward, mdp.next_state
    cumulative = odds.cumsum(axis=2)
    cumulative[cumulative > 1 - 1e-9] = 1
    start = np.flatnonzero(mdp.start).astype(np.int32)
    return Dense(cumulative, reward, following, start, mdp.terminal.astype(np.uint8), mdp.gamma)
