"""Arranging a world for the loop to sample from."""

import math

import numpy as np

from core import limits
from core.arrays import Floats, frozen, indices
from core.dice import Odds
from core.dp import reachable, solve
from core.engine.loop import Environment
from core.experience import Experience
from core.learners.episode import NEGLIGIBLE
from core.mdp import MDP
from core.options import Option
from core.worlds import World

CUTOFF = Option("cutoff", 100_000, "the most steps in one episode", 1, limits.CUTOFF, "integer")

NO_TAPE = Experience(*(frozen(np.zeros(0, kind)) for kind in (int, float, int, bool)))


def default_cutoff(world: World, policy: Floats | None) -> int:
    """Long enough to bias nothing: a random walk on the cliff lasts 6,500 steps on average."""
    if world.blueprint.cutoff is not None and world.horizon is None:
        return world.blueprint.cutoff
    mdp = world.mdp
    if (reachable(mdp, policy) & mdp.terminal).any():
        return int(CUTOFF.default)
    # No episode will end, so waiting gains nothing once γ has made the rest negligible.
    enough = math.log(NEGLIGIBLE) / math.log(mdp.gamma) if 0 < mdp.gamma < 1 else 0
    return min(max(1000, round(5 * enough)), limits.CUTOFF)


def environment(mdp: MDP, cutoff: int, regret: bool) -> Environment:
    starts = np.flatnonzero(mdp.start)
    return Environment(
        first_pair=indices(mdp.first_pair),
        pair_state=indices(mdp.pair_state),
        outcomes=Odds.of(mdp.probability, mdp.first_outcome),
        next_state=indices(mdp.next_state),
        reward=frozen(mdp.reward),
        starts=indices(starts),
        start_odds=Odds.of(mdp.start[starts], np.array([0, len(starts)])),
        loss=frozen(_loss(mdp) if regret else np.zeros(mdp.n_pairs)),
        gamma=mdp.gamma,
        cutoff=cutoff,
        tape=NO_TAPE,
    )


def _loss(mdp: MDP) -> Floats:
    """What each action gives up: V*(s) − Q*(s, a). Where V* is not finite it means nothing."""
    optimum = solve(mdp)
    V = optimum.V[mdp.pair_state]
    counts = np.isfinite(V) & ~optimum.best & ~np.isnan(optimum.Q)
    return np.where(counts, V, 0.0) - np.where(counts, optimum.Q, 0.0)
