"""The 5×5 grid with two jumps and no end (Sutton and Barto, Example 3.5)."""

from functools import partial

from core.worlds.common import Demo
from core.worlds.grids import SLIP, map_world
from core.worlds.maps import Cell
from core.worlds.world import Blueprint

MAP = [
    [".", "A", ".", "B", "."],
    [".", ".", ".", ".", "."],
    [".", ".", ".", "B′", "."],
    [".", ".", ".", ".", "."],
    [".", "A′", ".", ".", "."],
]
CELLS = {
    "A": Cell(reward=10.0, to="A′", leaving=True),
    "B": Cell(reward=5.0, to="B′", leaving=True),
    "A′": Cell(),
    "B′": Cell(),
}

GRIDWORLD = Blueprint(
    "gridworld",
    "An endless 5×5 grid: A jumps to A′ for 10, B to B′ for 5.",
    partial(map_world, MAP, CELLS, step_reward=0, bump=-1.0, gamma=0.9),
    parameters=(SLIP,),
    demo=Demo(("evaluation", "td")),
)
