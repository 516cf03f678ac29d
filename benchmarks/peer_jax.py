"""TD(0) and Q-learning in JAX: `jit` and `scan` for one run, and `vmap` for many seeds.

It is given every advantage: single precision, and a cheap hash in place of JAX's own generator.
"""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.dense import Dense


def uniforms(stream, t):
    """Four numbers in [0, 1) for step t, by MurmurHash3's finaliser."""
    z = stream + (4 * t + jnp.arange(4, dtype=jnp.uint32)) * jnp.uint32(0x9E3779B9)
    z = (z ^ z >> 16) * jnp.uint32(0x85EBCA6B)
    z = (z ^ z >> 13) * jnp.uint32(0xC2B2AE35)
    return ((z ^ z >> 16) >> 8).astype(jnp.float32) * 2.0**-24


def below(u, n):
    return (u * n).astype(jnp.int32)


def one_run(stream, w: Dense, alpha, epsilon, learner: str, steps: int):
    states, actions, outcomes = w.next.shape

    def move(s, a, u):
        o = (w.cumulative[s, a] <= u[2]).sum() if outcomes > 1 else 0
        s2 = w.next[s, a, o]
        restart = w.start[below(u[3], len(w.start))]
        return w.reward[s, a, o], s2, jnp.where(w.terminal[s2], restart, s2)

    # XLA updates a table in place only if each read comes after the write before it. So a step
    # begins with the write that the last one worked out.
    def td(carry, t):
        V, s, entry, value = carry
        V, u = V.at[entry].set(value), uniforms(stream, t)
        r, s2, following = move(s, below(u[0], actions), u)
        return (V, following, s, V[s] + alpha * (r + w.gamma * V[s2] - V[s])), None

    def q_learning(carry, t):
        Q, s, entry, value = carry
        Q, u = Q.at[entry].set(value), uniforms(stream, t)
        row = Q[s]
        allowed = jnp.cumsum((row == row.max()) | (u[0] < epsilon))
        a = (allowed <= below(u[1], allowed[-1])).sum()
        r, s2, following = move(s, a, u)
        value = row[a] + alpha * (r + w.gamma * Q[s2].max() - row[a])
        return (Q, following, (s, a), value), None

    zero, start = jnp.int32(0), w.start[below(uniforms(~stream, jnp.uint32(0))[0], len(w.start))]
    if learner == "td":
        step, first = td, (jnp.zeros(states), start, zero, jnp.float32(0))
    else:
        step, first = (
            q_learning,
            (jnp.zeros((states, actions)), start, (zero, zero), jnp.float32(0)),
        )
    (table, _, entry, value), _ = jax.lax.scan(step, first, jnp.arange(steps, dtype=jnp.uint32))
    return table.at[entry].set(value).reshape(states, -1).max(axis=1)


_one = jax.jit(one_run, static_argnums=(4, 5))


@partial(jax.jit, static_argnums=(4, 5))
def _many(streams, w, alpha, epsilon, learner, steps):
    return jax.vmap(lambda stream: one_run(stream, w, alpha, epsilon, learner, steps))(streams)


def run(tables: Dense, learner: str, steps: int, alpha: float, epsilon: float) -> np.ndarray:
    """The estimate of each state's value after one run. The first call of a kind compiles."""
    return np.asarray(_one(np.uint32(1), tables, alpha, epsilon, learner, steps))


def run_seeds(
    tables: Dense, learner: str, seeds: int, steps: int, alpha: float, epsilon: float
) -> np.ndarray:
    """The same for many seeds: one row each."""
    streams = np.random.default_rng(0).integers(2**32, size=seeds, dtype=np.uint32)
    return np.asarray(_many(streams, tables, alpha, epsilon, learner, steps))
