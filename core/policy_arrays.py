"""Reading a policy that is given as numbers. Its shape says what they are."""

from typing import Any

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.mdp import MDP, SUM_TOLERANCE, WRITTEN_TOLERANCE
from core.text import listing


def normalised(mdp: MDP, weights: Floats) -> Floats:
    """Act at random where there are no weights. A sum that is 1 already keeps its very bits."""
    total = mdp.per_state(np.add, weights)[mdp.pair_state]
    scale = np.where((np.abs(total - 1) <= SUM_TOLERANCE) | (total == 0), 1, total)
    return np.where(total > 0, weights / scale, 1.0 / mdp.n_actions[mdp.pair_state])


def from_array(mdp: MDP, given: Any) -> Floats:
    try:
        array = np.asarray(given)
    except (TypeError, ValueError):
        array = np.empty(0)
    rows = rows_of(mdp, len(array)) if array.ndim else None
    numbers = array.dtype.kind in "biuf"
    if numbers and rows is not None and array.shape[1:] == (len(mdp.actions),):
        return _from_matrix(mdp, array[rows].astype(np.float64))
    if numbers and array.shape == (mdp.n_pairs,):
        return _over_pairs(mdp, array) if rows is None else _either(mdp, array, array[rows])
    if numbers and array.ndim == 1 and rows is not None:
        return _from_numbers(mdp, array[rows])
    what = f"the shape {array.shape}" if numbers and array.ndim else f"a {type(given).__name__}"
    raise InputError(
        f"Cannot read a policy from {what}. Give an action number for each of the "
        f"{mdp.n_states:,} states, a matrix of shape ({mdp.n_states}, {len(mdp.actions)}), or a "
        f"probability for each of the {mdp.n_pairs:,} (state, action) pairs."
    )


def rows_of(mdp: MDP, n: int) -> np.ndarray | None:
    """Which of n rows is each state's: there may be one for every state, for every state that is
    not terminal, or with a horizon for every state of one time."""
    if n == mdp.n_states:
        return np.arange(n)
    timed = 0 < n < mdp.n_states and mdp.states[n - 1].endswith("@0")
    if timed and mdp.states[n] == mdp.states[0].removesuffix("@0") + "@1":
        return np.arange(mdp.n_states) % n
    return np.cumsum(~mdp.terminal) - 1 if n == (~mdp.terminal).sum() else None


def _either(mdp: MDP, array: np.ndarray, by_state: np.ndarray) -> Floats:
    """As many numbers as there are pairs, and also states."""
    try:
        pi = _over_pairs(mdp, array)
    except InputError:
        if (array % 1 > 0).any():
            raise
        return _from_numbers(mdp, by_state)
    try:
        ambiguous = array.dtype.kind in "iu" and (_from_numbers(mdp, by_state) != pi).any()
    except InputError:
        return pi
    if ambiguous:
        raise InputError(
            f"These {len(array)} whole numbers could be an action for each state, or a probability "
            "for each (state, action) pair. Give a dict or a matrix, or floats for probabilities."
        )
    return pi


def _from_numbers(mdp: MDP, chosen: np.ndarray) -> Floats:
    taken = mdp.pair_action == chosen[mdp.pair_state]
    if (wrong := ~mdp.per_state(np.logical_or, taken) & ~mdp.terminal).any():
        s = int(wrong.argmax())
        offered = [f"{mdp.pair_action[a]} ({mdp.action_name(a)})" for a in mdp.pairs(s)]
        raise InputError(
            f"In state {mdp.states[s]!r}, the policy takes the action number {chosen[s]}. "
            f"The choices are {listing(offered)}."
        )
    return np.asarray(taken, dtype=np.float64)


def _from_matrix(mdp: MDP, matrix: Floats) -> Floats:
    barred = (np.nan_to_num(matrix) != 0) & ~mdp.terminal[:, None]
    barred[mdp.pair_state, mdp.pair_action] = False
    for s, a in np.argwhere(barred)[:1].tolist():
        raise InputError(
            f"The policy gives a probability to {mdp.actions[a]!r}, which the state "
            f"{mdp.states[s]!r} does not offer."
        )
    return _over_pairs(mdp, matrix[mdp.pair_state, mdp.pair_action])


def _over_pairs(mdp: MDP, given: np.ndarray) -> Floats:
    pi = given.astype(np.float64)
    total = mdp.per_state(np.add, np.where((pi >= 0) & (pi <= 2), pi, np.nan))
    if (wrong := ~(np.abs(total - 1) <= WRITTEN_TOLERANCE) & ~mdp.terminal).any():
        raise InputError(
            f"In state {mdp.states[wrong.argmax()]!r}, the policy's probabilities must be "
            "0 or more and sum to 1."
        )
    return normalised(mdp, pi)
