"""Two ways to list a world's outcomes: as whole arrays, or row by row.

Both make one of outcomes that are alike, so that a Bellman sum has no term twice.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import fsum
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, Ints
from core.errors import InputError
from core.language import tr
from core.mdp import WRITTEN_TOLERANCE, Row

_ROUNDING = 1e-14  # 1 − (0.7 + 0.2 + 0.1) is not 0, but must not become a way out of a loop


class Columns(TypedDict):
    """The five columns that `MDP.from_arrays` takes."""

    state: Ints
    action: Ints
    next_state: Ints
    probability: Floats
    reward: Floats


def columns(
    offered: ArrayLike, *, next_state: ArrayLike, probability: ArrayLike, reward: ArrayLike
) -> Columns:
    """Flatten arrays that broadcast to [state, action, outcome], keeping what is `offered`."""
    keep, s2, p, r = np.broadcast_arrays(offered, next_state, probability, reward)
    p = np.where(keep, p, 0.0)
    for later in range(1, p.shape[-1]):
        for first in range(later):
            alike = (s2[..., first] == s2[..., later]) & (r[..., first] == r[..., later])
            p[..., first] += p[..., later] * alike
            p[..., later] *= ~alike
    possible = p > 0
    state, action = np.divmod(np.flatnonzero(possible) // p.shape[2], p.shape[1])
    return Columns(
        state=state,
        action=action,
        next_state=s2[possible],
        probability=p[possible],
        reward=r[possible] + 0.0,  # a float, and never −0
    )


def added_up(rows: Iterable[Row]) -> list[Row]:
    """The rows, with those that differ only in their probability added together."""
    total: dict[tuple[str, str, str, float, float], float] = defaultdict(float)
    for state, action, next_state, probability, reward, noise in rows:
        total[state, action, next_state, reward + 0.0, noise] += probability
    return [Row(s, a, s2, p, r, noise) for (s, a, s2, r, noise), p in total.items()]


def rest_of(stated: Iterable[float]) -> float:
    """The probability that these leave."""
    rest = 1 - fsum(stated)
    return rest if rest > _ROUNDING else 0.0


def check_rests(pairs: Iterable[tuple[str, str]]) -> None:
    """Given the state and action of each row whose probability is "rest"."""
    for (state, action), n in Counter(pairs).items():
        if n > 1:
            raise InputError(
                tr(
                    'In state {state!r}, action {action!r} has "rest" more than once.',
                    state=state,
                    action=action,
                )
            )


def check_sum(total: float) -> None:
    if not abs(total - 1) <= WRITTEN_TOLERANCE:
        raise InputError(tr("The probabilities sum to {total:.12g}, not 1.", total=total))
