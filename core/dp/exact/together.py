"""Many policies' values at once, by iteration. Where moves spread quickly over a discounted world,
that is far cheaper than a factorisation for each: one product with the table serves them all."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from core.arrays import Floats
from core.dp.bellman import is_crowded, once_per_mdp, rewards
from core.mdp import MDP
from core.policy import random_policy

Iteration = Callable[[Floats], Floats]

QUICK, PATIENT = 50, 150  # rounds: in which the random policy must settle, and for any other
ERROR = 1e-11  # the most that the residual may allow, as a share of the largest value,
OWN_ERROR = 1e-6  # and of each value: that of a distant goal can be tiny, and still counts


@once_per_mdp
def iteration(mdp: MDP) -> Iteration | None:
    """From [policies, pairs] to [policies, states], with a row of NaN where it proves nothing.

    None if this world is better solved directly, as are small and nearly deterministic ones.
    """
    if mdp.gamma == 1 or len(mdp.next_state) < 2.5 * max(mdp.n_pairs, 1000):
        return None
    from scipy.sparse import csr_array

    table = mdp.gamma * mdp.probability, mdp.next_state.copy(), mdp.first_outcome.copy()
    P: Any = csr_array(table, shape=(mdp.n_pairs, mdp.n_states))
    P, pairs = P.toarray() if is_crowded(mdp) else P, np.arange(mdp.n_pairs)
    per_state = csr_array((np.ones(mdp.n_pairs), (mdp.pair_state, pairs)), shape=P.T.shape)
    values = partial(_values, P, per_state, rewards(mdp)[0], mdp.gamma)
    if np.isnan(values(QUICK, random_policy(mdp)[None])).any():
        return None
    return partial(values, PATIENT)


@np.errstate(all="ignore")  # a column that breaks down fails the proof
def _values(
    P: Any, per_state: Any, reward: Floats, gamma: float, rounds: int, policies: Floats
) -> Floats:
    pi = np.ascontiguousarray(policies.T)

    def A(V: Floats) -> Floats:
        return np.asarray(V - per_state @ (pi * (P @ V)))

    b = per_state @ (pi * reward[:, None])
    V = _bicgstab(A, b, rounds)
    residual, size = np.abs(b - A(V)), np.abs(V)
    error = residual.max(axis=0) / (1 - gamma)
    sure = (error <= OWN_ERROR * size) | ((size == 0) & (residual == 0))
    return np.where((error <= ERROR * size.max(axis=0)) & sure.all(axis=0), V, np.nan).T


def _bicgstab(A: Callable[[Floats], Floats], b: Floats, rounds: int) -> Floats:
    """Solve A x = b for each column (van der Vorst, 1992). SciPy's takes only one at a time."""
    dot = partial(np.einsum, "ij,ij->j")
    shadow = np.sin(np.arange(len(b)) + 1.0)  # any vector will do that shares no pattern with b
    x, r, p, rho = np.zeros_like(b), b, b, shadow @ b
    found, going = np.zeros_like(b), b.any(axis=0)
    for _ in range(rounds):
        v = A(p)
        alpha = rho / (shadow @ v)
        s = r - alpha * v
        t = A(s)
        omega = dot(t, s) / dot(t, t)
        x, r = x + alpha * p + omega * s, s - omega * t
        settled = going & ~(dot(r, r) > 1e-30 * dot(x, x))
        found[:, settled], going = x[:, settled], going & ~settled
        if not going.any():
            break
        before, rho = rho, shadow @ r
        p = r + rho / before * alpha / omega * (p - omega * v)
    return found
