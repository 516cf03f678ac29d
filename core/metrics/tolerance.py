"""The default tolerance ε, which follows the scale of a world's values."""

import math

import numpy as np

from core.arrays import Floats
from core.dp import Solution, occupancy, solve, weighted_sum
from core.mdp import MDP
from core.policy import even_policy, random_policy

PRECISION = 2e-15  # as a share of a value: a smaller difference may be round-off


def default_tolerance(mdp: MDP) -> float:
    """About a twentieth of the start's optimal value, or if that is 0, of the largest Q*.

    Where the discount leaves little of a distant goal, it is less than a learner loses by never
    finding that goal.
    """
    optimum = solve(mdp)
    start, widest = _sizes(mdp)
    # However small, the start's value is real unless it is what is left of rewards that cancel.
    is_real = start > 1e-9 * widest or (
        start > 0 and start > 1e-9 * (_moves(mdp, optimum.pi) @ np.abs(mdp.reward))
    )
    tolerance = min((start if is_real else widest or 1) / 20, _distant_goal(mdp, optimum) / 4)
    return round_number(max(tolerance, 1e-300))


def value_tolerance(mdp: MDP) -> float:
    """The same without the allowance for distant goals, which takes long to find in a large world.

    It suits the rms error of a single run, which is over all the states and not only the start.
    """
    start, widest = _sizes(mdp)
    return round_number(max((start if start > 1e-9 * widest else widest or 1) / 20, 1e-300))


def _sizes(mdp: MDP) -> tuple[float, float]:
    """Of V* at the start, and of the largest Q*."""
    optimum = solve(mdp)
    return largest(weighted_sum(mdp.start, np.abs(optimum.V))), largest(optimum.Q)


def tells_policies_apart(mdp: MDP, tolerance: float) -> bool:
    """Whether a gap of this size is more than the round-off of V*(start)."""
    return tolerance >= PRECISION * _sizes(mdp)[0]


def _distant_goal(mdp: MDP, optimum: Solution) -> float:
    """About what a distant goal adds to V*(start), or ∞ if there is none.

    A goal is an ending that pays more than starting again would, and that has to be sought.
    """
    if mdp.gamma == 1:
        return math.inf
    extra = mdp.reward - weighted_sum(mdp.start, optimum.V)
    is_goal = mdp.terminal[mdp.next_state] & (extra > 0)
    if not is_goal.any():
        return math.inf
    chances = _moves(mdp, optimum.pi)[is_goal]
    if not chances.any():  # so far off, it may be, that all the actions at the start are tied
        chances = _moves(mdp, even_policy(mdp, optimum.best))[is_goal]
    if chances.sum() > 0.25:
        return math.inf
    by_luck = _moves(mdp, random_policy(mdp))[is_goal]
    return float(chances @ extra[is_goal]) if chances.sum() > 2 * by_luck.sum() else math.inf


def _moves(mdp: MDP, pi: Floats) -> Floats:
    """For each transition, the discounted number of times that π makes it from the start."""
    pair = mdp.outcome_pair
    share: Floats = occupancy(mdp, pi)[mdp.pair_state[pair]] * pi[pair] * mdp.probability
    stopping = 1 - mdp.gamma + mdp.gamma * float(share[mdp.terminal[mdp.next_state]].sum())
    return share / (stopping or 1)  # at γ = 1 a policy may never stop


def largest(values: Floats) -> float:
    """The largest finite magnitude."""
    return float(np.max(np.abs(values), initial=0, where=np.isfinite(values)))


def round_number(x: float) -> float:
    """The nearest of 1, 2, 5, 10, 20 and so on, by ratio."""
    power = math.floor(math.log10(x))
    candidates = (float(f"{digit}e{power}") for digit in (1, 2, 5, 10))
    return min(candidates, key=lambda candidate: abs(math.log(candidate / x)))
