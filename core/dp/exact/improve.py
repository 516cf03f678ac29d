"""Policy iteration with exact evaluation, sped up by sweeps between the evaluations."""

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.dp.bellman import ROUND_OFF, argmax, as_policy, expected, rewards
from core.dp.exact.chain import Chain, Values
from core.dp.exact.sweeps import RISE, is_large, look_ahead, settles_slowly
from core.errors import InputError
from core.mdp import MDP

FALL = 1e-12  # the least relative loss that is surely not round-off


def improve(mdp: MDP, choice: Ints, allowed: Bools) -> tuple[Floats, Ints]:
    """The best values and choice among the allowed pairs, from a choice that always finishes.

    A state whose choice is −1 stops, with the value 0, until it finds something better. If
    improving closes a loop that gains, the search ends there: V is +∞ in the states it traps.
    """
    reward = np.where(allowed, rewards(mdp)[0], -np.inf)
    now = Chain.of(mdp, as_policy(mdp, choice)).finite_values()
    sweeps = 200 if is_large(mdp) else 30
    # Round-off can swap tied actions for ever, so steps that gain nothing must end the search.
    # But where chances are tiny, a few such steps together can open the way to a large gain.
    delicate = mdp.probability.min() < 1e-6 or 0 < 1 - mdp.gamma < 1e-6
    patience = 12 if delicate else 1
    best, record, stalls, careful = (now.V, choice), now.V, 0, False
    while stalls <= patience:
        better = _greedy(mdp, now, choice, allowed, careful)
        if (better == choice).all():
            return now.V, choice
        if not (stalls or settles_slowly(mdp)):
            ahead = look_ahead(mdp, reward, now.V, choice, sweeps)
            if (ahead != choice).any():
                better, sweeps = ahead, min(2 * sweeps, 1000)
        chain = Chain.of(mdp, as_policy(mdp, better))
        if chain.endless.any():
            if (gaining := chain.endless & np.isposinf(chain.values())).any():
                return np.where(gaining, np.inf, now.V), better
            better = np.where(chain.endless, choice, better)  # round-off closed that loop
            chain = Chain.of(mdp, as_policy(mdp, better))
        try:
            new = chain.finite_values()
        except InputError:
            if careful:
                raise
            new = None
        if new is None or (record - FALL * np.maximum(now.size, new.size) > new.V).any():
            # A true improvement lowers no value. So round-off chose a slightly worse action, and
            # very long episodes added up the loss. From now on, take only the gains that are sure.
            if careful and stalls:
                break
            careful, stalls = True, 1
            continue
        now, choice, stalls = new, better, stalls + 1
        if (now.V - record > RISE * now.size).any():
            best, stalls = (now.V, choice), 0
        record = np.maximum(record, now.V)
    return best


def _greedy(mdp: MDP, values: Values, choice: Ints, allowed: Bools, careful: bool) -> Ints:
    """Switch wherever Q(s, a) − V(s) is above its own round-off, or if careful, above V's too.

    The advantage is summed from differences of values. A gain of 1e-12 a step then still shows
    beside values of any size, and over 1e12 steps it matters.
    """
    (V, rest, _), (reward, size) = values, rewards(mdp)
    here, there = mdp.pair_state[mdp.outcome_pair], mdp.next_state
    rise = mdp.gamma * ((V[there] - V[here]) + (rest[there] - rest[here]))
    fading = (1 - mdp.gamma) * V[mdp.pair_state]
    advantage = reward + expected(mdp, rise) - fading
    noise = 4 * ROUND_OFF * (size + expected(mdp, np.abs(rise)) + np.abs(fading))
    if careful:
        noise += RISE * expected(mdp, values.size[there])
    clear = allowed & (advantage > noise)
    clear[choice[choice >= 0]] = False
    better = argmax(mdp, advantage, clear)
    return np.where(better >= 0, better, choice)
