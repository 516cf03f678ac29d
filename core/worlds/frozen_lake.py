"""Gymnasium's 4×4 frozen lake. With slip = 2/3, a move goes each of three ways equally often."""

from functools import partial

from core.worlds.common import Demo
from core.worlds.grids import map_world, slip_of
from core.worlds.maps import Cell
from core.worlds.world import Blueprint

MAP = [
    "S...",
    ".H.H",
    "...H",
    "H..G",
]
CELLS = {"H": Cell(terminal=True), "G": Cell(reward=1, terminal=True)}

FROZEN_LAKE = Blueprint(
    "frozen-lake",
    "Cross slippery ice without falling into a hole.",
    partial(map_world, MAP, CELLS, step_reward=0, gamma=0.99),
    parameters=(slip_of(2 / 3, step=1 / 6),),
    demo=Demo(("q-learning", "dyna-q"), metric="start_gap"),
)
