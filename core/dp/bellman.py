"""One step of lookahead, Q(s, a) = Σ p(s′, r | s, a) [r + γ V(s′)], and the rule for ties.

Values may be infinite. NaN stands for "no value exists", and spreads to whatever can lead there.
"""

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Bools, Floats, Ints, reduce_rows
from core.mdp import MDP

TIE_TOLERANCE = 1e-9


def times(weights: ArrayLike, values: ArrayLike) -> Floats:
    """weights × values, where 0 × ∞ = 0: what cannot happen does not count."""
    product: Floats = np.multiply(weights, np.where(np.equal(weights, 0), 0.0, values))
    return product


def weighted_sum(weights: ArrayLike, values: ArrayLike) -> Floats:
    """Σ weights × values over the last axis, where 0 × ∞ = 0 and ∞ − ∞ is NaN."""
    with np.errstate(invalid="ignore"):
        total: Floats = times(weights, values).sum(axis=-1)
    return total


def sum_rows(values: Floats, first: Ints) -> Floats:
    """The sum of each ragged row, where ∞ − ∞ is NaN."""
    with np.errstate(invalid="ignore"):
        return reduce_rows(np.add, values, first)


def action_values(mdp: MDP, V: Floats) -> Floats:
    """Q from V. Leading dimensions are kept."""
    returns = mdp.reward + times(mdp.gamma, V)[..., mdp.next_state]
    return sum_rows(mdp.probability * returns, mdp.first_outcome)


def ties(mdp: MDP, Q: Floats) -> Bools:
    """Every pair that is as good as the best of its state, to within the tolerance."""
    Q = np.where(np.isnan(Q), -np.inf, Q)
    top = mdp.per_state(np.maximum, Q)[..., mdp.pair_state]
    slack = TIE_TOLERANCE * np.where(np.isfinite(top), np.abs(top), 0)
    tied: Bools = top - slack <= Q
    return tied


def first_pairs(mdp: MDP, allowed: Bools) -> Ints:
    """The first allowed pair of each state that has one."""
    pairs = np.flatnonzero(allowed)
    return pairs[np.diff(mdp.pair_state[pairs], prepend=-1) > 0]
