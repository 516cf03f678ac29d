"""The gambler's problem (Sutton and Barto, Example 4.3). A value is the chance of winning."""

import numpy as np

from core.arrays import frozen
from core.mdp import MDP, check_size
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Capital
from core.worlds.outcomes import columns
from core.worlds.world import Blueprint


def build(p: float, goal: int) -> tuple[MDP, Capital]:
    check_size(goal + 1, goal**2 // 2)
    stakes = np.arange(1, goal // 2 + 1)  # from 1: a stake of 0 ties with the best, and never ends
    capital, stake = np.arange(goal + 1)[:, None, None], stakes[:, None]
    after = capital + stake * np.array([1, -1])
    table = columns(
        stake <= np.minimum(capital, goal - capital),
        next_state=after,
        probability=[p, 1 - p],
        reward=after == goal,
    )
    names = [str(amount) for amount in range(goal + 1)]
    mdp = MDP.from_arrays(
        states=names, actions=names[1 : len(stakes) + 1], **table, terminal=[0, goal]
    )
    return mdp, Capital(goal=goal, stakes=frozen(stakes))


GAMBLER = Blueprint(
    "gambler",
    "Stake on coin flips until you reach the goal or lose all.",
    build,
    parameters=(
        Option("p", 0.4, "the chance of winning a flip", 0, 1),
        Option("goal", 100, "the capital that wins", 2, 2000, "integer", step=1),
    ),
    demo=Demo(("value-iteration",), policy="optimal"),
)
