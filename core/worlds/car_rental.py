"""Jack's car rental (Sutton and Barto, Example 4.2): move cars overnight between two lots.

A state is the cars in each lot at the end of a day. An action is the cars moved from the first
lot to the second, or the other way if it is negative. Cars that find a lot full leave the
business. A reward is the mean for its transition, which changes no value.
"""

from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.mdp import MDP, check_size
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Lots
from core.worlds.world import Blueprint

RENT = 10
REQUESTS, RETURNS = (3, 4), (3, 2)  # a day's mean in each lot
MOST_MOVED = 5


def poisson(mean: float, most: int) -> Floats:
    """The distribution of min(X, most) for a Poisson X."""
    # The tail is summed, since 1 minus the rest would lose it to rounding.
    p = np.exp(-mean) * np.cumprod([1, *(mean / np.arange(1, most + 50))])
    return np.append(p[:most], p[most:].sum())


def day(requests: float, returns: float, cars: int) -> tuple[Floats, Floats]:
    """[morning, evening] for one lot: the chance of that evening, and the mean rentals given it."""
    chance, rentals = np.zeros((2, cars + 1, cars + 1))
    for morning in range(cars + 1):
        for rented, p in enumerate(poisson(requests, morning)):
            left = morning - rented
            evening = p * poisson(returns, cars - left)
            chance[morning, left:] += evening
            rentals[morning, left:] += rented * evening
    return chance, rentals / chance


def build(cost: float, cars: int) -> tuple[MDP, Lots]:
    size, most = cars + 1, min(MOST_MOVED, cars)
    moves = np.arange(-most, most + 1)
    first, second = np.divmod(np.arange(size**2), size)
    state, action = np.nonzero((moves <= first[:, None]) & (-moves <= second[:, None]))
    check_size(size**2, len(state) * size**2)
    moved = moves[action]
    mornings = np.minimum([first[state] - moved, second[state] + moved], cars)
    (p1, rented1), (p2, rented2) = (
        [table[morning] for table in day(requests, returns, cars)]
        for morning, requests, returns in zip(mornings, REQUESTS, RETURNS, strict=True)
    )
    income1 = RENT * rented1 - cost * np.abs(moved)[:, None]
    mdp = MDP.from_arrays(
        states=[f"{a},{b}" for a, b in zip(first, second, strict=True)],
        actions=[str(move) for move in moves],
        state=state.repeat(size**2),
        action=action.repeat(size**2),
        next_state=np.tile(np.arange(size**2), len(state)),
        probability=(p1[:, :, None] * p2[:, None, :]).ravel(),
        reward=(income1[:, :, None] + RENT * rented2[:, None, :]).ravel(),
        gamma=0.9,
    )
    return replace(mdp, policies={"move-none": moved == 0}), Lots(cars=cars, moves=moves)


CAR_RENTAL = Blueprint(
    "car-rental",
    "Move cars overnight between two lots, to meet demand.",
    build,
    parameters=(
        Option("cost", 2.0, "the cost of moving one car", 0, 100, step=0.5),
        Option("cars", 20, "the cars that a lot can hold", 1, 25, "integer", step=1),
    ),
    demo=Demo(("policy-iteration",), policy="move-none"),
)
