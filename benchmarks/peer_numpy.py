"""TD(0) and Q-learning in NumPy, with all the seeds taking each step together.

Tables are flat and actions are the leading axis, since NumPy is slow to reduce a short last axis.
"""

import numpy as np

from benchmarks.dense import Dense

BLOCK = 32  # steps whose random numbers are drawn at once


def run_seeds(
    tables: Dense, learner: str, seeds: int, steps: int, alpha: float, epsilon: float
) -> np.ndarray:
    """The estimate of each state's value, one row a seed."""
    states, actions, outcomes = tables.next.shape
    rng = np.random.Generator(np.random.SFC64(0))
    thresholds = tables.cumulative.reshape(-1, outcomes).T[:-1].copy()
    reward, next_state = tables.reward.ravel(), tables.next.ravel().astype(np.intp)
    ends, starts = tables.terminal.astype(bool), tables.start.astype(np.intp)
    table = np.zeros((1 if learner == "td" else actions, seeds * states))
    flat, own = table.ravel(), np.arange(seeds) * states
    # For each set of allowed actions, as bits: its members, repeated to a common length
    bits, places = (
        (1 << np.arange(actions, dtype=np.uint8))[:, None],
        np.lcm.reduce(range(1, actions + 1)),
    )
    sets = ([a for a in range(actions) if mask >> a & 1] for mask in range(2**actions))
    member = np.concatenate([np.resize(np.array(each, np.intp), places) for each in sets])
    everything = 2**actions - 1

    s = rng.choice(starts, seeds)
    for done in range(0, steps, BLOCK):
        shape = min(BLOCK, steps - done), seeds
        place = rng.integers(actions if learner == "td" else places, size=shape)
        luck = rng.random(shape) if outcomes > 1 else None
        restart = rng.choice(starts, shape) if len(starts) > 1 else [starts[0]] * shape[0]
        explore = None if learner == "td" else (rng.random(shape) < epsilon) * everything
        for t in range(shape[0]):
            entry = own + s
            if explore is None:
                a = place[t]
            else:
                rows = table.take(entry, axis=1)
                best = np.bitwise_or.reduce((rows == rows.max(axis=0)) * bits)
                a = member.take((best | explore[t]) * places + place[t])
                entry += a * (seeds * states)
            pair = s * actions + a
            o = pair * outcomes
            for threshold in thresholds:
                o += threshold.take(pair) <= luck[t]
            s2, old = next_state.take(o), flat.take(entry)
            ahead = flat.take(own + s2) if explore is None else table.take(own + s2, axis=1).max(0)
            flat[entry] = old + alpha * (reward.take(o) + tables.gamma * ahead - old)
            s = np.where(ends.take(s2), restart[t], s2)
    return table.max(axis=0).reshape(seeds, states)
