"""The exact answer for a world, remembered: the screen, runs and metrics all ask for it."""

import hashlib
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary, ref

import numpy as np

from core.arguments import checked
from core.arrays import Bools, Floats, frozen
from core.dp.bellman import as_policy, once_per_mdp
from core.dp.exact.evaluate import evaluate_many
from core.dp.exact.optimal import optimum
from core.dp.exact.proof import prove_optimum, prove_values
from core.dp.exact.soft import best_soft_policy
from core.dp.exact.solution import Solution
from core.dp.exact.sweeps import is_large
from core.errors import InputError
from core.mdp import MDP
from core.options import Option
from core.plots.backdrop import Backdrop
from core.policy import PolicyLike, is_optimal, parse_policy
from core.worlds.world import World

OPTIMAL = "optimal"
KEPT = 8  # answers for each MDP
EPSILON = Option("epsilon", 0.1, "the chance of a random action", 0, 1)


@checked
def solve(world: World | MDP, policy: PolicyLike | None = None) -> Solution:
    """The exact values of a policy, or without one the optimal values."""
    mdp = world if isinstance(world, MDP) else world.mdp
    if policy is None or is_optimal(policy):
        return _memory(mdp).recall(world, OPTIMAL, lambda: _optimal(mdp))
    pi = parse_policy(mdp, policy)
    return _memory(mdp).recall(world, hashlib.sha256(pi.data).digest(), lambda: _evaluated(mdp, pi))


@checked
def improvements(world: World | MDP, policy: PolicyLike = "random") -> list[Solution]:
    """The exact values of a policy, and of each that policy iteration makes of it in turn."""
    found = [solve(world, read_policy(world if isinstance(world, MDP) else world.mdp, policy))]
    while True:
        mdp, pi, best = found[-1].mdp, found[-1].pi, found[-1].best
        # A tie is no reason to change, or we might swap between equals for ever.
        tied = mdp.per_state(np.add, best + 0.0)[mdp.pair_state]
        worse = mdp.per_state(np.logical_or, (pi > 0) & ~best)[mdp.pair_state] & (tied > 0)
        greedy = np.where(worse, best / np.maximum(tied, 1), pi)
        if any(np.array_equal(greedy, earlier.pi) for earlier in found):
            return found
        found.append(solve(world, greedy))


def solve_soft(world: World | MDP, epsilon: float) -> Solution:
    """The best values of an agent that must explore: V = (1 − ε) max Q + ε mean Q."""
    mdp, epsilon = world if isinstance(world, MDP) else world.mdp, float(EPSILON.parse(epsilon))
    if epsilon == 0:
        return solve(world)
    return _memory(mdp).recall(world, epsilon, lambda: _soft(mdp, epsilon))


def read_policy(mdp: MDP, policy: PolicyLike) -> Floats:
    """π(a | s) for a policy written in any way, `optimal` included."""
    return solve(mdp).pi if is_optimal(policy) else parse_policy(mdp, policy)


def _evaluated(mdp: MDP, pi: Floats) -> Solution:
    return _proved(mdp, evaluate_many(mdp, pi[None])[0], pi)


def _proved(mdp: MDP, V: Floats, pi: Floats) -> Solution:
    found = Solution.from_values(mdp, V, pi)
    prove_values(mdp, found.V, found.Q, found.pi)
    return found


def _soft(mdp: MDP, epsilon: float) -> Solution:
    pi, Q = best_soft_policy(mdp, epsilon)
    if mdp.gamma < 1 and is_large(mdp):  # where a linear solve would be most of the work
        with suppress(InputError):  # values that nearly cancel need one all the same
            return _proved(mdp, mdp.per_state(np.add, pi * Q), pi)
    return _evaluated(mdp, pi)


def _optimal(mdp: MDP) -> Solution:
    V, choice = optimum(mdp)
    found = Solution.from_values(mdp, V, as_policy(mdp, choice))
    prove_optimum(mdp, found.V, found.Q, found.pi)
    # Where there is no optimal value, it is because the best actions have none.
    best = np.where(np.isnan(V)[mdp.pair_state], np.isnan(found.Q), found.best)
    return replace(found, best=frozen(best | (found.pi > 0)))


class _Memory:
    """The latest answers for one MDP. A Solution would keep its MDP alive, so only its arrays are
    held firmly."""

    def __init__(self) -> None:
        self.arrays: dict[Hashable, tuple[Floats, Floats, Bools, Floats]] = {}
        self.in_use: WeakValueDictionary[Hashable, Solution] = WeakValueDictionary()
        self.lock = threading.Lock()

    def recall(
        self, world: World | MDP, key: Hashable, compute: Callable[[], Solution]
    ) -> Solution:
        with self.lock:
            found, arrays = self.in_use.get((key, ref(world))), self.arrays.get(key)
        if found is None:
            where = Backdrop.of(world)
            found = Solution(where.mdp, *arrays) if arrays else compute()
            found = replace(found, backdrop=where, kind="optimal" if key == OPTIMAL else "policy")
        with self.lock:
            self.arrays.pop(key, None)
            self.arrays[key] = found.V, found.Q, found.best, found.pi
            self.in_use[key, ref(world)] = found
            if len(self.arrays) > KEPT:
                del self.arrays[next(iter(self.arrays))]
        return found


@once_per_mdp
def _memory(mdp: MDP) -> _Memory:
    return _Memory()
