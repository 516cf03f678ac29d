"""The mazes of Sutton and Barto's chapter 8, where planning pays and a model can go stale."""

from functools import partial

from core.mdp import MDP
from core.options import Option
from core.worlds.common import Demo
from core.worlds.grids import SLIP, map_world
from core.worlds.layouts import Grid
from core.worlds.maps import FLOOR, Cell
from core.worlds.world import Blueprint

MAP = [
    ".......#G",
    "..#....#.",
    "S.#....#.",
    "..#......",
    ".....#...",
    ".........",
]
maze = partial(map_world, kinds={"G": Cell(reward=1, terminal=True)}, step_reward=0, gamma=0.95)


def scaled(slip: float, scale: int) -> tuple[MDP, Grid]:
    """Each cell becomes a square of cells. There is still one start, and one goal in the corner."""
    rows = []
    for line in MAP:
        wide = "".join(mark * scale for mark in line)
        rows.append(wide.replace("S" * scale, "S".ljust(scale, FLOOR)))
        rows[-1] = rows[-1].replace("G" * scale, "G".rjust(scale, FLOOR))
        rows += [wide.replace("S", FLOOR).replace("G", FLOOR)] * (scale - 1)
    return maze(rows, slip=slip)


def walled(wall: str, slip: float) -> tuple[MDP, Grid]:
    return maze(["........G", ".........", ".........", wall, ".........", "...S....."], slip=slip)


def blocking(blocked: int, slip: float) -> tuple[MDP, Grid]:
    return walled(".########" if blocked else "########.", slip)


def shortcut(shortcut: int, slip: float) -> tuple[MDP, Grid]:
    return walled(".#######." if shortcut else ".########", slip)


DYNA_MAZE = Blueprint(
    "dyna-maze",
    "Find the way through a maze, where only the goal pays.",
    scaled,
    parameters=(
        SLIP,
        Option("scale", 1, "the cells along one cell's side", 1, 20, "integer", step=1),
    ),
    demo=Demo(("q-learning:alpha=0.1", "dyna-q:alpha=0.1"), "optimal", "episode_steps", 50),
)
BLOCKING_MAZE = Blueprint(
    "blocking-maze",
    "A maze whose short way is blocked after 1,000 steps.",
    blocking,
    parameters=(
        SLIP,
        Option("blocked", 0, "1 moves the gap to the far end", 0, 1, "integer", step=1),
    ),
    demo=Demo(
        ("dyna-q:alpha=1", "dyna-q-plus:alpha=1,kappa=0.0001"),
        "optimal",
        "total_reward",
        steps=3000,
    ),
    changes=("1000:blocked=1",),
)
SHORTCUT_MAZE = Blueprint(
    "shortcut-maze",
    "A maze in which a shorter way opens after 3,000 steps.",
    shortcut,
    parameters=(SLIP, Option("shortcut", 0, "1 opens the shorter way", 0, 1, "integer", step=1)),
    demo=Demo(
        ("dyna-q:alpha=1,planning=50", "dyna-q-plus:alpha=1,planning=50"),
        "optimal",
        "total_reward",
        steps=6000,
    ),
    changes=("3000:shortcut=1",),
)
