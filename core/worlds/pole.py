"""Cart-pole balancing as a finite table: a gridded model of Gymnasium's CartPole.

A move is one step of the physics from a grid point. It lands between points, so the next state is
drawn from the 16 around it, with the weights of linear interpolation: right on average, but
noisier than the real pole. A state's name counts grid points from the centre, in the order
position, speed, angle, angular speed.
"""

from itertools import product

import numpy as np

from core.arrays import Floats, frozen
from core.mdp import MDP, check_size
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Pole
from core.worlds.world import Blueprint

GRAVITY, CART_MASS, POLE_MASS, HALF_LENGTH, SECONDS = 9.8, 1.0, 0.1, 0.5, 0.02
EDGES = (2.4, 2.0, 0.2095, 2.0)  # of the grid. Past the first or the third, the episode ends
ENDS = ("fallen", "off-track")


def physics(state: Floats, force: Floats) -> Floats:
    """One Euler step of the equations of Barto, Sutton and Anderson (1983), without friction."""
    _, speed, angle, spin = state
    mass, sin, cos = CART_MASS + POLE_MASS, np.sin(angle), np.cos(angle)
    push = (force + POLE_MASS * HALF_LENGTH * spin**2 * sin) / mass
    turn = (GRAVITY * sin - cos * push) / (HALF_LENGTH * (4 / 3 - POLE_MASS * cos**2 / mass))
    acceleration = push - POLE_MASS * HALF_LENGTH * turn * cos / mass
    rates: Floats = np.array([speed, acceleration, spin, turn])
    return state + SECONDS * rates


def build(force: float, cart_points: int, pole_points: int) -> tuple[MDP, Pole]:
    shape = (cart_points, cart_points, pole_points, pole_points)
    n = int(np.prod(shape))
    check_size(n, n * 2 * 16)
    counts = [np.arange(k) - (k - 1) / 2 for k in shape]
    axes = tuple(frozen(count / count[-1] * e) for count, e in zip(counts, EDGES, strict=True))
    state, action = np.divmod(np.arange(2 * n), 2)
    points = np.array(np.meshgrid(*axes, indexing="ij")).reshape(4, n)
    after = physics(points[:, state], np.array([-force, force])[action])

    # [pair, corner], with twice the corners after each axis
    next_state, probability = np.zeros((2 * n, 1), np.int64), np.ones((2 * n, 1))
    for axis, x in zip(axes, after, strict=True):
        place = np.interp(x, axis, np.arange(len(axis)))[:, None]
        below = np.minimum(place.astype(np.int64), len(axis) - 2)
        next_state = next_state * len(axis) + below
        next_state = np.hstack([next_state, next_state + 1])
        probability = np.hstack(
            [probability * (1 - (place - below)), probability * (place - below)]
        )
    for end, i in ((n + 1, 0), (n, 2)):
        out = np.abs(after[i]) > EDGES[i]
        next_state[out], probability[out] = end, np.eye(16)[0]

    names = [",".join(point) for point in product(*([f"{i:g}" for i in c] for c in counts))]
    layout = Pole(axes=axes)
    mdp = MDP.from_arrays(
        states=[*names, *ENDS],
        actions=["left", "right"],
        state=state.repeat(16),
        action=action.repeat(16),
        next_state=next_state.ravel(),
        probability=probability.ravel(),
        reward=np.ones(probability.size),
        terminal=[n, n + 1],
        start=np.arange(n + 2) == layout.nearest([0, 0, 0, 0]),
        gamma=0.99,
    )
    return mdp, layout


POLE = Blueprint(
    "pole",
    "Keep a pole up on a cart: a gridded model of CartPole.",
    build,
    parameters=(
        Option("force", 10.0, "the push, in newtons", 1, 30, step=1),
        Option(
            "cart_points", 5, "grid points for the position and the speed", 2, 9, "integer", step=2
        ),
        Option(
            "pole_points", 9, "grid points for the angle and its speed", 3, 21, "integer", step=2
        ),
    ),
    demo=Demo(("q-learning", "sarsa"), policy="optimal", metric="episode_steps"),
)
