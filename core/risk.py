"""The exact distribution of a policy's return, for questions that its mean cannot answer."""

from dataclasses import dataclass

import numpy as np

from core import limits
from core.arguments import checked
from core.arrays import Floats, Ints, frozen
from core.dp import read_policy
from core.errors import InputError
from core.language import tr
from core.mdp import MDP
from core.options import Option
from core.policy import PolicyLike
from core.worlds import World

LIMIT = Option("limit", 0.0, "the lowest return that is allowed", -1e15, 1e15)
NEGLIGIBLE = 1e-16  # the chance of the episodes still going, when the sum stops
ROUND_OFF = 1e-12  # as a share of the largest reward: returns this close are the same return


@dataclass(frozen=True, eq=False)
class ReturnDistribution:
    returns: Floats  # every return that an episode can have, from the lowest
    chances: Floats
    round_off: float = 0.0

    def below(self, limit: float) -> float:
        """The chance that an episode's return is below the limit. To meet it is no breach."""
        lowest = float(LIMIT.parse(limit)) - self.round_off
        return min(1.0, float(self.chances[self.returns < lowest].sum()))


@checked
def return_distribution(world: World | MDP, policy: PolicyLike = "optimal") -> ReturnDistribution:
    """Follow every episode at once, merging those that agree in state and in return so far."""
    mdp = world if isinstance(world, MDP) else world.mdp
    p = read_policy(mdp, policy)[mdp.outcome_pair] * mdp.probability
    taken = np.flatnonzero(p)  # the outcomes that the policy can have, state by state
    first = np.searchsorted(mdp.pair_state[mdp.outcome_pair[taken]], np.arange(mdp.n_states + 1))
    unit = ROUND_OFF * (float(np.abs(mdp.reward[taken]).max()) or 1.0)

    s = np.flatnonzero(mdp.start)
    G, chance, ended, work = np.zeros(len(s)), mdp.start[s], [], 0
    for t in range(limits.RISK_STEPS):
        branches = first[s + 1] - first[s]
        work += int(branches.sum())
        if work > limits.RISK_BRANCHES:
            break
        parent = np.repeat(np.arange(len(s)), branches)
        o = taken[np.arange(len(parent)) + (first[s + 1] - branches.cumsum())[parent]]
        if mdp.noise is not None and mdp.noise[o].any():
            raise InputError(tr("Normal rewards can be any number, so returns cannot be listed."))
        G = G[parent] + mdp.gamma**t * mdp.reward[o]
        s, G, chance = _merged(mdp.next_state[o], G, chance[parent] * p[o], unit)
        over = mdp.terminal[s]
        ended.append((G[over], chance[over]))
        s, G, chance = s[~over], G[~over], chance[~over]
        if chance.sum() < NEGLIGIBLE:
            G, chance = map(np.concatenate, zip(*ended, strict=True))
            _, G, chance = _merged(np.zeros(len(G), np.int64), G, chance, unit)
            return ReturnDistribution(frozen(G), frozen(chance), unit)
    raise InputError(
        tr(
            "This policy's episodes are too long or too varied to list their returns. "
            "Give the world a short horizon."
        )
    )


def _merged(s: Ints, G: Floats, chance: Floats, unit: float) -> tuple[Ints, Floats, Floats]:
    order = np.lexsort((G, s))
    s, G = s[order], G[order]
    new = np.flatnonzero(np.r_[True, (np.diff(s) != 0) | (np.diff(G) > unit)])
    return s[new], G[new], np.add.reduceat(chance[order], new)
