"""What a given policy earns, and where it goes."""

import numpy as np

from core.arrays import Bools, Floats
from core.dp.bellman import tidy
from core.dp.exact.backward import backward, layers
from core.dp.exact.chain import Chain
from core.dp.exact.graph import Graph
from core.dp.exact.routes import edges
from core.dp.exact.together import iteration
from core.mdp import MDP

BATCH = 200_000  # outcomes of all the policies that are solved together: it bounds the memory
SEVERAL = 4  # policies, from which it may pay to iterate on them together


def evaluate_many(mdp: MDP, policies: Floats) -> Floats:
    """The exact values of each policy: an array [policies, pairs] gives [policies, states]."""
    policies = np.asarray(policies, dtype=np.float64)
    first_alike = np.arange(len(policies))
    seen: dict[int, int] = {}
    for i, policy in enumerate(policies):
        content = policy.tobytes()
        j = seen.setdefault(hash(content), i)
        if j != i and policies[j].tobytes() == content:
            first_alike[i] = j
    distinct, place = np.unique(first_alike, return_inverse=True)

    V = np.full((len(distinct), mdp.n_states), np.nan)
    table = layers(mdp)
    if not table and len(distinct) >= SEVERAL and (iterate := iteration(mdp)):
        count = max(SEVERAL, BATCH // mdp.n_pairs)
        for i in range(0, len(distinct), count):
            V[i : i + count] = tidy(iterate(policies[distinct[i : i + count]]))
    left = np.flatnonzero(np.isnan(V[:, 0]))
    width = len(mdp.next_state) // len(table.bounds) if table else len(mdp.next_state)
    count = max(1, min(BATCH // (width + 1), 20 * BATCH // (mdp.n_pairs + mdp.n_states)))
    for i in range(0, len(left), count):
        batch = policies[distinct[left[i : i + count]]]
        values = backward(mdp, table, batch) if table else Chain.of(mdp, batch).values()
        V[left[i : i + count]] = tidy(values).reshape(len(batch), -1)
    return V if len(distinct) == len(policies) else V[place]


def reachable(mdp: MDP, policy: Floats | None = None) -> Bools:
    """The states that an episode can visit, under this policy or else by any actions."""
    if mdp.start.all():
        return np.ones(mdp.n_states, bool)
    state, next_state = edges(mdp, np.ones(mdp.n_pairs, bool) if policy is None else policy > 0)
    return Graph(mdp.n_states, next_state, state).leading_to(mdp.start > 0)


def occupancy(mdp: MDP, policy: Floats) -> Floats:
    """Each non-terminal state's share of the discounted visits from the start.

    If γ = 1 and the policy may never finish, this is the limit as γ nears 1: the long-run share
    of time, which lies wholly in the endless loops.
    """
    visits = np.where(mdp.terminal, 0, Chain.of(mdp, policy).visits(mdp.start).clip(0))
    return tidy(visits / visits.sum())
