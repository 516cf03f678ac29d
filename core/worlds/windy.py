"""The windy grid (Sutton and Barto, Example 6.5). With gusts = 2/3 the wind is Exercise 6.10's."""

from functools import partial

from core.worlds.common import Demo
from core.worlds.grids import GUSTS, map_world
from core.worlds.maps import Cell
from core.worlds.world import Blueprint

MAP = [
    "..........",
    "..........",
    "..........",
    "S......G..",
    "..........",
    "..........",
    "..........",
]
WIND = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)

WINDY = Blueprint(
    "windy",
    "Cross a grid in an upward wind; every move costs 1.",
    partial(map_world, MAP, {"G": Cell(terminal=True)}, step_reward=-1, wind=WIND),
    parameters=(GUSTS,),
    demo=Demo(
        ("sarsa:alpha=0.5", "dyna-q:alpha=0.5"), policy="optimal", metric="return", episodes=200
    ),
)
