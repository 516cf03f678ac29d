"""The 4×3 world of Russell and Norvig (4th edition), where the exit's reward replaces a step's."""

from functools import partial

from core.worlds.common import Demo
from core.worlds.grids import map_world, slip_of, step_reward_of
from core.worlds.maps import Cell
from core.worlds.world import Blueprint

MAP = [
    "...G",
    ".#.H",
    "S...",
]
EXITS = {"G": Cell(reward=1, terminal=True), "H": Cell(reward=-1, terminal=True)}

FOUR_BY_THREE = Blueprint(
    "four-by-three",
    "A slippery 4×3 room with one good exit and one bad one.",
    partial(map_world, MAP, EXITS),
    parameters=(slip_of(0.2), step_reward_of(-0.04)),
    demo=Demo(("value-iteration", "q-learning")),
)
