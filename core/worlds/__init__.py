"""The built-in worlds, and the one way to load any world."""

from os import PathLike
from typing import Any

from core.errors import unknown
from core.worlds.cliff import CLIFF
from core.worlds.corridor import CORRIDOR
from core.worlds.execution import EXECUTION
from core.worlds.four_by_three import FOUR_BY_THREE
from core.worlds.frozen_lake import FROZEN_LAKE
from core.worlds.gambler import GAMBLER
from core.worlds.gridworld import GRIDWORLD
from core.worlds.hedging import HEDGING
from core.worlds.max_bias import MAX_BIAS
from core.worlds.portfolio import PORTFOLIO
from core.worlds.random_walk import RANDOM_WALK
from core.worlds.river_swim import RIVER_SWIM
from core.worlds.small_grid import SMALL_GRID
from core.worlds.windy import WINDY
from core.worlds.world import World

WORLDS = {
    blueprint.name: blueprint
    for blueprint in (
        CORRIDOR,
        RANDOM_WALK,
        SMALL_GRID,
        GRIDWORLD,
        FOUR_BY_THREE,
        WINDY,
        CLIFF,
        FROZEN_LAKE,
        GAMBLER,
        MAX_BIAS,
        RIVER_SWIM,
        EXECUTION,
        PORTFOLIO,
        HEDGING,
    )
}

__all__ = ["WORLDS", "World", "load_world"]


def load_world(source: str | PathLike[str] = "corridor", /, **settings: Any) -> World:
    """Load a world by name. Settings are its parameters, `gamma`, `start` and `horizon`."""
    name = str(source)
    if name not in WORLDS:
        raise unknown("world", name, WORLDS)
    return WORLDS[name].make(**settings)
