"""The 4×4 grid on which Sutton and Barto show policy evaluation (Example 4.1)."""

from functools import partial

from core.worlds.common import Demo
from core.worlds.grids import SLIP, map_world
from core.worlds.maps import Cell
from core.worlds.world import Blueprint

MAP = [
    "G...",
    "....",
    "....",
    "...G",
]

SMALL_GRID = Blueprint(
    "small-grid",
    "A 4×4 grid with exits in two corners; every move costs 1.",
    partial(map_world, MAP, {"G": Cell(terminal=True)}, step_reward=-1),
    parameters=(SLIP,),
    demo=Demo(("evaluation", "td")),
)
