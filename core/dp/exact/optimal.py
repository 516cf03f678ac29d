"""The optimal values, and one choice of actions that earns them. proof.py checks both."""

from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.dp.bellman import ROUND_OFF, action_values, argmax, as_policy, rewards
from core.dp.exact.backward import backward, layers
from core.dp.exact.chain import Chain
from core.dp.exact.improve import improve
from core.dp.exact.proof import ACCURACY, largest
from core.dp.exact.routes import lasting, resting, risks, surely_higher, surely_toward, toward
from core.dp.exact.sweeps import is_large, settles_slowly, sweep_in_place
from core.mdp import MDP

BOUND = 3e-10  # relative to |V| + |r|, which is at most 3 max |V|: so sweeps prove 1e-9
NEARLY_ONE = 1 - 1e-10


def optimum(mdp: MDP) -> tuple[Floats, Ints]:
    if table := layers(mdp):
        V = backward(mdp, table)
        return V, argmax(mdp, action_values(mdp, V))
    return _discounted(mdp) if mdp.gamma < 1 else _undiscounted(mdp)


def _discounted(mdp: MDP) -> tuple[Floats, Ints]:
    reward = rewards(mdp)[0]
    on_offer = np.where(mdp.terminal, -np.inf, mdp.per_state(np.maximum, reward))
    typical = np.sort(on_offer[~mdp.terminal])[(~mdp.terminal).sum() // 2]
    wandering = typical / (1 - mdp.gamma)  # the first guess: a typical reward for ever
    V, choice = np.where(mdp.terminal, 0.0, wandering), np.full(mdp.n_states, -1)
    # If a sweep moves no value by more than δ, no value is more than δ / (1 − γ) from V*.
    tolerance = BOUND * (1 - mdp.gamma)
    provable = is_large(mdp) and not settles_slowly(mdp) and tolerance > 5 * ROUND_OFF
    if provable and sweep_in_place(mdp, reward, V, choice, 3000, tolerance, may_fall=True):
        return V, choice
    # Any start will do, but heading for the best reward saves a long world many rounds.
    everything = np.ones(mdp.n_pairs, dtype=bool)
    route = toward(mdp, on_offer == on_offer.max(), everything)
    informed = np.abs(V - wandering) > 1e-9 * abs(wandering)
    choice = np.select([informed, route >= 0], [choice, route], argmax(mdp, reward))
    return improve(mdp, choice, everything)


def _undiscounted(mdp: MDP) -> tuple[Floats, Ints]:
    """Settle from the graph which states are infinite. Policy iteration then does the rest."""
    everything = np.ones(mdp.n_pairs, dtype=bool)
    gain, may_swing = _gaining(mdp)
    rest = resting(mdp, everything)

    # A safe state can make sure of ending, of resting without rewards, or of gaining for ever.
    havens = mdp.terminal | (rest >= 0) | (gain >= 0)
    route = surely_toward(mdp, havens)
    safe = havens | (route >= 0)
    allowed = safe[mdp.pair_state] & ~risks(mdp, ~safe)
    if (gain >= 0).any():
        gain = np.maximum(gain, toward(mdp, gain >= 0, allowed))
    finite = safe & (gain < 0)

    V, choice = _best_finite(mdp, np.where(finite, route, -1), allowed & finite[mdp.pair_state])
    choice = np.select(
        [gain >= 0, ~safe, choice < 0], [gain, argmax(mdp, rewards(mdp)[0]), rest], choice
    )
    V = np.select([gain >= 0, ~safe], [np.inf, -np.inf], V)
    if may_swing or (np.isposinf(V).any() and not safe.all()):
        return _without_value(mdp, V, choice)
    return V, choice


def _best_finite(mdp: MDP, choice: Ints, allowed: Bools) -> tuple[Floats, Ints]:
    """Policy iteration, taken up again wherever the graph shows a gain that it cannot see."""
    V, choice = improve(mdp, choice, allowed)
    while np.isfinite(V).all():
        gap = ACCURACY / 10 * largest(V)
        route = surely_higher(mdp, V, gap, allowed)
        if (route < 0).all():
            break
        before, (V, choice) = V, improve(mdp, np.where(route >= 0, route, choice), allowed)
        if not (V - before > gap / 2).any():
            break
    return V, choice


def _gaining(mdp: MDP) -> tuple[Ints, bool]:
    """A choice for the states that can make sure of a loop that gains, with −1 for the others,
    and whether there may also be a loop whose rewards have a mean of zero.

    Let the agent stop wherever it likes. It then goes on for ever only round a loop that gains.
    """
    reward, size = rewards(mdp)
    gain = stop = np.full(mdp.n_states, -1)
    nowhere = np.zeros_like(mdp.terminal)
    tempting = (size > 0) & (reward >= 0)  # a loop with rewards but none of these must lose
    looping = ~risks(mdp, mdp.terminal)
    while (tempting & looping).any():
        looping = lasting(mdp, looping, nowhere)
        V, choice = improve(mdp, stop, looping)
        if not np.isposinf(V).any():
            shortfall = V[mdp.pair_state] - action_values(mdp, V)
            even = looping & (shortfall <= 1e-9 * (V[mdp.pair_state] + size))
            return gain, bool((tempting & lasting(mdp, even, nowhere)).any())
        gain = np.where(np.isposinf(V), choice, gain)
        gain = np.maximum(gain, surely_toward(mdp, gain >= 0))
        looping = looping & ~risks(mdp, gain >= 0) & (gain < 0)[mdp.pair_state]
    return gain, False


def _without_value(mdp: MDP, V: Floats, choice: Ints) -> tuple[Floats, Ints]:
    """V is the best of the policies that have a value. Where one without a value does better as
    γ nears 1, V is no optimum, and there is none."""
    near, rival = _discounted(replace(mdp, gamma=NEARLY_ONE))
    ahead = near - 1e-6 * (np.abs(near) + rewards(mdp)[1].max()) > V
    if ahead.any():
        ahead &= np.isnan(Chain.of(mdp, as_policy(mdp, rival)).values())
        choice = np.where(ahead, rival, choice)
        V = Chain.of(mdp, as_policy(mdp, choice)).values()
    return V, choice
