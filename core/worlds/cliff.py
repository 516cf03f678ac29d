"""Cliff walking (Sutton and Barto, Example 6.6): the shortest path is not the safest."""

from functools import partial

from core.worlds.common import Demo
from core.worlds.grids import SLIP, map_world
from core.worlds.maps import Cell
from core.worlds.world import Blueprint

MAP = [
    "............",
    "............",
    "............",
    "SCCCCCCCCCCG",
]
CELLS = {"C": Cell(reward=-100, to="S"), "G": Cell(terminal=True)}

CLIFF = Blueprint(
    "cliff",
    "Walk along a cliff; a fall costs 100 and sends you back.",
    partial(map_world, MAP, CELLS, step_reward=-1),
    parameters=(SLIP,),
    demo=Demo(
        ("sarsa:alpha=0.5", "q-learning:alpha=0.5"), policy="optimal", metric="return", episodes=500
    ),
)
