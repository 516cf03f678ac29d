"""The built-in worlds, and the one way to load any world."""

from os import PathLike
from typing import Any

from core.errors import unknown
from core.worlds.corridor import CORRIDOR
from core.worlds.world import World

WORLDS = {blueprint.name: blueprint for blueprint in (CORRIDOR,)}

__all__ = ["WORLDS", "World", "load_world"]


def load_world(source: str | PathLike[str] = "corridor", /, **settings: Any) -> World:
    """Load a world by name. Settings are its parameters, `gamma` and `start`."""
    name = str(source)
    if name not in WORLDS:
        raise unknown("world", name, WORLDS)
    return WORLDS[name].make(**settings)
