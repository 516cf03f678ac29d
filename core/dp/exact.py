"""Exact values of a policy and of the optimum."""

from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Bools, Floats
from core.dp.bellman import action_values, first_pairs, ties
from core.dp.solution import Solution
from core.mdp import MDP
from core.policy import Policy, is_optimal, parse_policy, random_policy

if TYPE_CHECKING:
    from core.worlds.world import World


def _matrix(mdp: MDP, pi: Floats) -> tuple[Floats, Floats, Bools]:
    n, w = mdp.n_states, pi[mdp.outcome_pair] * mdp.probability
    s = mdp.pair_state[mdp.outcome_pair]
    P = np.bincount(s * n + mdp.next_state, w, n * n).reshape(n, n)
    reach = (P > 0) | np.eye(n, dtype=bool)
    for _ in range(n.bit_length()):
        reach = (reach.astype(np.float32) @ reach.astype(np.float32)) > 0
    return P, np.bincount(s, w * mdp.reward, n), reach


def _evaluate(mdp: MDP, pi: Floats) -> Floats:
    P, r, reach = _matrix(mdp, pi)
    V = np.zeros(mdp.n_states)
    closed = (reach <= reach.T).all(axis=1) & (mdp.gamma == 1)
    t = ~closed
    V[t] = np.linalg.solve(np.eye(t.sum()) - mdp.gamma * P[np.ix_(t, t)], r[t])
    up, down = (reach[:, closed & x].any(axis=1) for x in (r > 0, r < 0))
    return np.select([up & down, up, down], [np.nan, np.inf, -np.inf], V)


def evaluate_many(mdp: MDP, policies: Floats) -> Floats:
    return np.array([_evaluate(mdp, pi) for pi in policies])


def solve_soft(mdp: MDP, epsilon: float) -> Solution:
    pi = uniform = random_policy(mdp)
    greedy = np.zeros(mdp.n_pairs)
    for _ in range(1000):
        V = _evaluate(mdp, pi)
        best = ties(mdp, action_values(mdp, V))
        if greedy.any() and best[greedy > 0].all():
            break
        kept = best & (greedy > 0)
        greedy = kept * 1.0
        greedy[first_pairs(mdp, best & ~mdp.per_state(np.logical_or, kept)[mdp.pair_state])] = 1
        pi = (1 - epsilon) * greedy + epsilon * uniform
    return Solution.from_values(mdp, V, pi)


def solve(world: "World | MDP", policy: Policy | None = None) -> Solution:
    mdp = world if isinstance(world, MDP) else world.mdp
    if policy is None or is_optimal(policy):
        return solve_soft(mdp, 0)
    pi = parse_policy(mdp, policy)
    return Solution.from_values(mdp, _evaluate(mdp, pi), pi)


def reachable(mdp: MDP, policy: Floats | None = None) -> Bools:
    reach = _matrix(mdp, random_policy(mdp) if policy is None else policy)[2]
    return np.asarray(reach[mdp.start > 0].any(axis=0))


def occupancy(mdp: MDP, policy: Floats) -> Floats:
    P = min(mdp.gamma, 1 - 1e-12) * _matrix(mdp, policy)[0]
    visits = np.linalg.solve(np.eye(mdp.n_states) - P.T, mdp.start) * ~mdp.terminal
    return np.asarray(visits / visits.sum())
