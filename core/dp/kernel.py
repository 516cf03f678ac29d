"""In-place sweeps for large worlds, compiled. Only they import Numba."""

from numba import njit

from core.arrays import Floats, Indices, Ints


@njit(cache=True, nogil=True, error_model="numpy")  # type: ignore[untyped-decorator]
def sweep(
    order: Indices,
    first_pair: Indices,
    first_outcome: Indices,
    next_state: Indices,
    weight: Floats,
    reward: Floats,
    V: Floats,
    choice: Ints,
    tolerance: float,
    may_fall: bool,
) -> int:
    """Back up each state in turn, and count those that moved by more than the tolerance."""
    moved = 0
    for i in range(len(order)):
        s = order[i]
        best, best_pair = -1e308, first_pair[s]
        for a in range(first_pair[s], first_pair[s + 1]):
            q = reward[a]
            for o in range(first_outcome[a], first_outcome[a + 1]):
                q += weight[o] * V[next_state[o]]
            if q > best:
                best, best_pair = q, a
        change = abs(best - V[s]) if may_fall else best - V[s]
        if change > tolerance * (abs(best) + abs(reward[best_pair])) + 1e-300:
            V[s], choice[s] = best, best_pair
            moved += 1
    return moved
