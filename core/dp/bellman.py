"""One step of lookahead, Q(s, a) = Σ p(s′, r | s, a) [r + γ V(s′)], and the rule for ties.

Values may be infinite. NaN stands for "no value exists", and spreads to whatever can lead there.
"""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Bools, Floats, Ints, frozen
from core.mdp import MDP

TIE_TOLERANCE = 1e-9
ROUND_OFF = 1e-15  # of a short sum, as a share of the size of its terms

Result = TypeVar("Result")
Size = TypeVar("Size", float, Floats)


def once_per_mdp(function: Callable[[MDP], Result]) -> Callable[[MDP], Result]:
    """Remember a result for as long as its MDP lives. The result must not refer to the MDP."""
    results: WeakKeyDictionary[MDP, Result] = WeakKeyDictionary()

    @wraps(function)
    def remembered(mdp: MDP) -> Result:
        if mdp not in results:
            results[mdp] = function(mdp)
        return results[mdp]

    return remembered


def is_crowded(mdp: MDP) -> bool:
    """Whether an action can lead to a good part of all the states."""
    return len(mdp.next_state) > mdp.n_pairs * mdp.n_states / 5


def times(weights: ArrayLike, values: ArrayLike) -> Floats:
    """weights × values, where 0 × ∞ = 0: what cannot happen does not count."""
    product: Floats = np.multiply(weights, np.where(np.equal(weights, 0), 0.0, values))
    return product


def weighted_sum(weights: ArrayLike, values: ArrayLike) -> Floats:
    """Σ weights × values over the last axis, where 0 × ∞ = 0 and ∞ − ∞ is NaN."""
    with np.errstate(invalid="ignore"):
        total: Floats = times(weights, values).sum(axis=-1)
    return total


def expected(mdp: MDP, over_outcomes: Floats) -> Floats:
    """The mean over each pair's outcomes."""
    return np.add.reduceat(mdp.probability * over_outcomes, mdp.first_outcome[:-1])


def cancelled(total: Floats, size: Floats) -> Floats:
    """A sum, or exactly 0 if it is only the round-off of terms of this size: 0.1 + 0.2 − 0.3."""
    return np.where(np.abs(total) < ROUND_OFF * size, 0.0, total)


def tidy(values: Floats) -> Floats:
    """Turn 0.16000000000000003 into 0.16, and −0.0 into 0.0. No value moves beyond round-off."""
    size = np.abs(values)
    scale = np.where(size < 1e4, 1e10, 1.0)
    short = np.rint(values * scale) / scale
    with np.errstate(invalid="ignore"):
        return np.where(np.abs(short - values) <= ROUND_OFF * size, short, values) + 0.0


@once_per_mdp
def rewards(mdp: MDP) -> tuple[Floats, Floats]:
    """Each pair's mean reward, and the mean of its absolute value."""
    terms, starts = mdp.probability * mdp.reward, mdp.first_outcome[:-1]
    mean = np.add.reduceat(terms, starts)
    size = np.add.reduceat(np.abs(terms, out=terms), starts)
    return frozen(cancelled(mean, size)), frozen(size)


def expected_next(mdp: MDP, V: Floats) -> Floats:
    """Σ p(s′ | s, a) V(s′) for each pair. Leading dimensions are kept."""
    terms = V.take(mdp.next_state, axis=-1)
    terms *= mdp.probability
    with np.errstate(invalid="ignore"):
        return np.add.reduceat(terms, mdp.first_outcome[:-1], axis=-1)


def action_values(mdp: MDP, V: Floats) -> Floats:
    """Q from V. Leading dimensions are kept."""
    reward = rewards(mdp)[0]
    return cancelled(reward + expected_next(mdp, times(float(mdp.gamma), V)), abs(reward))


def slack(mdp: MDP, values: Floats) -> Floats:
    """`tie_margin` for the values of states."""
    return tie_margin(np.where(np.isfinite(values), np.abs(values), 0), 0.0, rewards(mdp)[1].max())


def tie_margin(size: Size, reward_size: Size | float, largest_reward: float) -> Size:
    """How far a value of this size may be from another that it ties with, each giving half.

    The tolerance is relative to the value, but to no more than the largest reward: with γ near 1
    values are huge, and one step's reward must still tell two actions apart.
    """
    margin: Size = TIE_TOLERANCE / 2 * np.minimum(size, largest_reward) + 10 * ROUND_OFF * size
    return margin + 10 * ROUND_OFF * reward_size


def ties(mdp: MDP, Q: Floats) -> Bools:
    """Every pair that is as good as the best of its state. NaN loses to all but −∞."""
    size = rewards(mdp)[1]
    margin = tie_margin(np.where(np.isfinite(Q), np.abs(Q), 0), size, size.max())
    Q = np.where(np.isnan(Q), -1e308, Q)
    tied: Bools = Q + margin >= mdp.per_state(np.maximum, Q - margin)[..., mdp.pair_state]
    return tied


def argmax(mdp: MDP, score: Floats, allowed: Bools | bool = True) -> Ints:
    """Each state's first allowed pair with the highest score, or −1 if it has none."""
    score = np.where(allowed, score, -np.inf)
    top = mdp.per_state(np.maximum, score)[mdp.pair_state]
    pairs = np.flatnonzero((score == top) & allowed)
    pairs = pairs[np.diff(mdp.pair_state[pairs], prepend=-1) > 0]
    choice = np.full(mdp.n_states, -1)
    choice[mdp.pair_state[pairs]] = pairs
    return choice


def as_policy(mdp: MDP, choice: Ints) -> Floats:
    """The policy that takes the chosen pair in each state, and stops where the choice is −1."""
    pi = np.zeros(mdp.n_pairs)
    pi[choice[choice >= 0]] = 1
    return pi
